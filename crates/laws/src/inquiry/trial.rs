//! Holds a statement against search and the prover.

use std::time::Duration;

use lastmove_game::{Budget, Kind, Outcome, Position, Result, Span};
use lastmove_prover::{Proof, Prover, ShortLists, Unproved};
use lastmove_reader::Obstacle;
use lastmove_rules::Entry;

use super::Inquiry;
use crate::fit::Effort;
use crate::statement::Statement;
use crate::survey::Contradiction;
use crate::{Evidence, Expr, Section, Subject, words};

/// How long search gets for one question at which a law is in doubt.
const SUSPECT_MILLISECONDS: u64 = 100;

/// How many questions are grown around the counterexamples to earlier formulas, and for how long.
const FRESH_ROWS: usize = 3000;
const FRESH_MILLISECONDS: u64 = 500;
/// So many wrong rows are enough to fit the next formula to.
const MOST_MISTAKES: usize = 48;

pub enum Trial {
    Proved(Proof),
    /// It is wrong on these rows of the survey.
    Wrong(Vec<usize>),
    /// It differs from a proved law at this question.
    Refuted(Position),
    Stands,
}

impl Inquiry {
    /// The rows on which `statement` is wrong, in the first round up to `rounds` that has any.
    pub fn check(&mut self, statement: &mut Statement, rounds: usize) -> Result<Vec<usize>> {
        let mut checked = 0;
        loop {
            let wrong = self.survey.mistakes(statement, checked, MOST_MISTAKES)?;
            checked = self.survey.rows.len();
            if !wrong.is_empty() || self.survey.rounds >= rounds || !self.survey.advance()? {
                return Ok(wrong);
            }
        }
    }

    /// Holds `statement` against all that search can reach, and then against itself. The rows on which it is wrong are
    /// none if it stands, or if it contradicts itself where search cannot say which side is wrong.
    pub fn attack(&mut self, statement: &mut Statement) -> Result<(Vec<usize>, Option<Contradiction>)> {
        let mut wrong = self.check(statement, usize::MAX)?;
        if wrong.is_empty() {
            // A formula that was mended to fit some rows has yet to show that it is right around them.
            let known = self.survey.rows.len();
            self.survey.grow_from(self.counterexamples.clone(), FRESH_ROWS, FRESH_MILLISECONDS)?;
            wrong = self.survey.mistakes(statement, known, MOST_MISTAKES)?;
        }
        if wrong.is_empty() {
            wrong = self.attack_short_lists(statement)?;
        }
        if !wrong.is_empty() {
            return Ok((wrong, None));
        }
        let Some(contradiction) = self.survey.contradiction(statement)? else { return Ok((wrong, None)) };
        let known = self.survey.rows.len();
        for suspect in contradiction.after.iter().flat_map(|after| after.iter()).chain([&contradiction.question]) {
            self.survey.within(SUSPECT_MILLISECONDS, |survey| survey.ask_if_valid(suspect.clone()))?;
        }
        Ok((self.survey.mistakes(statement, known, usize::MAX)?, Some(contradiction)))
    }

    /// Proves the statement for each short length, and has search look at a list where that fails.
    fn attack_short_lists(&mut self, statement: &mut Statement) -> Result<Vec<usize>> {
        let known = self.survey.rows.len();
        let claim = (self.subject == Subject::WINS).then(|| statement.claim().ok()).flatten();
        let ShortLists { longest_proved, doubtful } =
            claim.map(|claim| ShortLists::tried(&self.game, &claim, &self.budget)).unwrap_or_default();
        statement.longest_proved = longest_proved;
        if let Some(suspect) = doubtful {
            self.survey.within(SUSPECT_MILLISECONDS, |survey| survey.ask_if_valid(suspect))?;
        }
        self.survey.mistakes(statement, known, 1)
    }

    /// The rows on which a formula is wrong, among the small questions or else within its own rarer cases.
    pub fn attack_cases(&mut self, statement: &mut Statement, formula: &Expr) -> Result<Vec<usize>> {
        let wrong = self.check(statement, 2)?;
        if !wrong.is_empty() || self.survey.is_exhaustive() {
            return Ok(wrong);
        }
        self.survey.attack_cases(statement, formula, &self.fields, MOST_MISTAKES)
    }

    /// The first wrong row once a limit has cut a round short. The rows that came in last are not compared yet, and
    /// that takes little time, so it gets a moment beyond the budget.
    pub fn recheck(&self, statement: &mut Statement) -> Option<Vec<usize>> {
        statement.machine.set_budget(&Budget::new(Some(Duration::from_millis(300)), self.budget.memory_limit()));
        self.survey.mistakes(statement, 0, 1).ok()
    }

    /// Takes the cheap steps first: the small questions, a direct proof, one by way of a learnt theorem, and more
    /// questions.
    pub fn try_statement(&mut self, statement: &mut Statement, spelt: &str) -> Result<Trial> {
        let mut wrong = self.check(statement, 1)?;
        if wrong.is_empty() {
            let mut trial = self.prove(statement, spelt)?;
            // Grundy values say more of a game that splits, so they come first there.
            let splits = self.prover.as_ref().is_some_and(Prover::needs_grundy);
            if matches!(trial, Trial::Stands) && !splits {
                trial = self.prove_in_play(statement, spelt)?;
            }
            if matches!(trial, Trial::Stands) && self.seek_theorem(Effort::Glance)? {
                trial = self.prove(statement, spelt)?;
            }
            if matches!(trial, Trial::Stands) && splits {
                trial = self.prove_in_play(statement, spelt)?;
            }
            if matches!(trial, Trial::Stands) {
                trial = self.prove_by_automaton(statement, spelt)?;
            }
            let Trial::Stands = trial else { return Ok(trial) };
            wrong = self.check(statement, 2)?;
        }
        Ok(if wrong.is_empty() { Trial::Stands } else { Trial::Wrong(wrong) })
    }

    /// Asks the prover, and then search about the place where the prover got stuck.
    pub fn prove(&mut self, statement: &mut Statement, spelt: &str) -> Result<Trial> {
        let Some(prover) = &mut self.prover else { return Ok(Trial::Stands) };
        // The lines of a claim are not those of the game file.
        let is_in_file = statement.game.source().text() == self.game.source().text();
        let claim = statement.claim().map_err(|Obstacle { reason, span }| Obstacle {
            reason,
            span: if is_in_file { span } else { Span::default() },
        });
        let result = claim.map_err(Unproved::from).and_then(|claim| prover.prove(&claim.spelled(spelt)));
        let known = self.survey.rows.len();
        match &result {
            Err(Unproved::Refuted(question)) => return Ok(Trial::Refuted(question.clone())),
            Err(Unproved::Stuck { near: Some(near), .. }) if !self.game.has(Entry::Start) => {
                self.survey.within(SUSPECT_MILLISECONDS, |survey| survey.ask_if_valid(near.clone()))?;
            }
            _ => {}
        }
        let wrong = self.survey.mistakes(statement, known, 1)?;
        let otherwise = if wrong.is_empty() { Trial::Stands } else { Trial::Wrong(wrong) };
        Ok(self.noted(result)?.map_or(otherwise, Trial::Proved))
    }

    /// Asks the prover to find the law of the positions in the middle of the game, and to prove the statement from that.
    fn prove_in_play(&mut self, statement: &Statement, spelt: &str) -> Result<Trial> {
        let Some(prover) = &mut self.prover else { return Ok(Trial::Stands) };
        let Ok(claim) = statement.claim() else { return Ok(Trial::Stands) };
        match prover.prove_in_play(&claim.spelled(spelt)) {
            Err(Unproved::Refuted(question)) => Ok(Trial::Refuted(question)),
            result => Ok(self.noted(result)?.flatten().map_or(Trial::Stands, Trial::Proved)),
        }
    }

    /// Asks the prover for an automaton that reads the positions, and then search about a question at which it differs.
    fn prove_by_automaton(&mut self, statement: &mut Statement, spelt: &str) -> Result<Trial> {
        let Some(prover) = &mut self.prover else { return Ok(Trial::Stands) };
        let Some(Ok(claim)) = prover.is_regular().then(|| statement.claim()) else { return Ok(Trial::Stands) };
        match prover.prove_by_automaton(&claim.spelled(spelt)) {
            Err(Unproved::Stuck { near: Some(question), .. }) => {
                self.survey.within(SUSPECT_MILLISECONDS, |survey| survey.ask_if_valid(question))?;
                let wrong = self.survey.mistakes(statement, 0, MOST_MISTAKES)?;
                Ok(if wrong.is_empty() { Trial::Stands } else { Trial::Wrong(wrong) })
            }
            result => Ok(self.noted(result)?.flatten().map_or(Trial::Stands, Trial::Proved)),
        }
    }

    /// What is proved of a statement about a list that has no whole proof.
    pub fn partial_proof(&self, statement: &Statement) -> Option<Section> {
        let (length, list) = (statement.longest_proved?, self.game.question().first()?);
        let items = if list.kind == Kind::Str { "any letters" } else { "items of any size from zero up" };
        let text = format!(
            "It is proved for `len({}) <= {length}`, with {items}. That says nothing of longer ones, and no question is \
             answered by it.",
            list.name
        );
        Some(Section::new("What is proved", text))
    }

    /// How far a statement that has stood is checked, and why it is not proved.
    pub fn evidence(&self) -> Evidence {
        let (extent, beyond) = (self.survey.extent(), self.survey.beyond());
        let more = beyond.map(|beyond| format!(", and on {beyond}")).unwrap_or_default();
        let checked = format!("It agrees with search on {extent}{more}. {}", self.survey.coverage());
        let mut sections = vec![Section::new("How it was checked", checked)];

        if let Some(draw) = self.survey.rows.iter().find(|row| row.outcome == Some(Outcome::Draw))
            && self.subject == Subject::WINS
        {
            let at = words::assignment(self.game.question(), &draw.question);
            let text = format!("Where it is false, the game is lost or drawn. The first draw is at {at}.");
            sections.push(Section::new("Draws", text));
        }
        if let Some(Obstacle { reason, span }) = &self.obstacle {
            let text = match span.is_nowhere() {
                true => format!("The proof stopped because {reason}."),
                false => format!("At line {}, {reason}.", self.game.source().line(*span)),
            };
            sections.push(Section::new("Why it is not proved", text));
        }
        Evidence { proved: false, extent: Some(format!("on {extent}")), sections }
    }
}
