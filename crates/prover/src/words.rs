//! Proves laws of a game whose positions are a few integers, or a sum of such. [`crate::Prover`] describes the methods.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use lastmove_game::{Budget, Limit, Position, Span};
use lastmove_reader::Clause;
use lastmove_rules::{Game, Machine};
use lastmove_terms::{Assignment, Decider, Formula, Function, Knowledge, Lemma, Symbolic, Term, Var};

use crate::claim::{Assertion, WordClaim, xor};
use crate::domain::{exclude, exclude_everywhere, exclude_failures, reaches};
use crate::heaps::LENGTH;
use crate::middle::{self, Table};
use crate::model::Model;
use crate::obligation::MAY_DRAW;
use crate::play::Play;
use crate::proof::{Argument, Established, WordProof};
use crate::termination::FallingQuantity;
use crate::unproved::Result;
use crate::{Theorem, Unproved, Window, domain, obligation, sample, scores, termination, window};

/// The most states, over all its values, of the automata for a periodic table.
const LARGEST_TABLE: usize = 1 << 20;

const NEEDS_VALUES: &str = "a game that splits needs a law for its Grundy values";

/// How many positions a law for the middle of the game is fitted to, and the most values of one field among them.
const FITTED: usize = 9000;
const WIDEST: usize = 160;

/// What a prover's laws say of a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stakes {
    /// Who wins, or the Grundy value. No play may be drawn.
    LastMove,
    /// An [`Assertion::Score`].
    Score,
}

pub struct WordProver {
    stakes: Stakes,
    model: Arc<Model>,
    machine: Machine,
    decider: Decider,
    domain: Formula,
    measures: Vec<FallingQuantity>,
    /// The lemmas behind the domain and the measures.
    groundwork: BTreeSet<Lemma>,
    theorems: Vec<Theorem>,
    /// Small positions and who wins them, once a law for the middle of the game has needed them.
    table: Option<Table>,
}

impl WordProver {
    pub fn new(game: &Game, stakes: Stakes, budget: &Budget) -> Result<Self> {
        let model = Model::read(game.program(), game.misere(), budget);
        budget.check()?;
        let (model, mut decider) = (Arc::new(model?), Decider::light(budget));
        if stakes == Stakes::Score && model.has_sums() {
            return Err(Unproved::because("scores and draws are proved only of a game that is never in several parts"));
        }
        let domain = domain::find(&model, &mut decider)?;
        domain::check(&model, &domain, &mut decider)?;
        if stakes == Stakes::LastMove {
            exclude_everywhere(&mut decider, &model, &domain, &model.rules.drawn, Span::default(), MAY_DRAW)?;
        }
        let measures = termination::find(&model, &domain, &mut decider)?;
        decider.work = Decider::FULL;
        let mut machine = sample::machine(game, budget)?;
        sample::compare_rules(&model, &domain, &mut machine)?;
        sample::compare_edges(&model, &domain, &mut machine, budget)?;
        sample::compare_openings(&model, &mut machine)?;
        let groundwork = std::mem::take(&mut decider.lemmas);
        Ok(Self { stakes, model, machine, decider, domain, measures, groundwork, theorems: Vec::new(), table: None })
    }

    pub fn needs_grundy(&self) -> bool {
        self.model.has_sums()
    }

    pub fn flags(&self) -> Vec<usize> {
        let (known, words) = (Knowledge::of([&self.domain]), self.model.layout.terms());
        let is_flag = |word: &Term| known.at_least(word, 0) && known.at_least(&-word, -1);
        words[..self.model.layout.own_words()].iter().positions(is_flag).collect()
    }

    pub fn prove(&mut self, claim: &WordClaim) -> Result<WordProof> {
        let mut stuck = Unproved::because("a law about the positions that `start` leads to is needed first");
        for theorem in self.theorems.clone() {
            match self.conclude(&theorem, claim) {
                Err(why @ Unproved::Stuck { .. }) => stuck = why,
                settled => return settled,
            }
        }
        let Some(words) = self.model.renaming() else { return Err(stuck) };
        match (self.establish(&WordClaim { law: claim.law.at(&words), ..claim.clone() }), &claim.tallies) {
            (Ok(theorem), _) => self.conclude(&theorem, claim),
            (Err(stuck @ Unproved::Stuck { .. }), Some(tallies)) => {
                let law = Assertion::Tallies(tallies.clone());
                let again = self.prove(&WordClaim { law, outcome_of_heaps: false, tallies: None, ..claim.clone() });
                again.map_err(|why| if matches!(why, Unproved::Stuck { .. }) { stuck } else { why })
            }
            (Err(stuck @ Unproved::Stuck { .. }), None)
                if let Some(value) = self.xor_of_fields(&claim.law.at(&words)) =>
            {
                match self.establish(&WordClaim::grundy(value)) {
                    Err(Unproved::Stuck { .. }) => Err(stuck),
                    theorem => self.conclude(&theorem?, claim),
                }
            }
            (Err(why), _) => Err(why),
        }
    }

    /// The xor that a law of outcomes tests against zero, if each move changes one of its terms.
    fn xor_of_fields(&self, law: &Assertion) -> Option<Term> {
        let Assertion::Wins(wins) = law else { return None };
        let Formula::Zero(value) = !wins else { return None };
        obligation::independent_terms(&value, &self.model.rules.clauses).map(|_| value)
    }

    pub fn prove_in_play(&mut self, claim: &WordClaim) -> Result<Option<WordProof>> {
        let model = self.model.clone();
        let is_plain =
            model.question.sequence.is_none() && model.layout.tree.is_none() && model.layout.board.is_empty();
        let has_more_positions = self.domain != model.asked || model.has_start;
        let (Assertion::Wins(wins), true) = (&claim.law, is_plain && has_more_positions) else { return Ok(None) };
        if self.table.is_none() {
            let playing = self.domain.clone() & !model.rules.over();
            let row = |words: Vec<i128>| {
                let mut at = Assignment::new(&words);
                at.holds(&playing)?.then_some((model.layout.position(&words)?, at))
            };
            let positions = self.smallest_words().filter_map(row);
            self.table = Some(Play::new(&mut self.machine, model.misere).table(positions)?);
        }
        let guards = model.rules.clauses.iter().map(|clause| clause.guard.clone());
        let tests = guards
            .chain([model.rules.won.clone(), model.rules.lost.clone(), model.passed_on(&model.asked)])
            .collect_vec();
        let fit = |table| middle::fit(table, &model.passed_on(wins), &tests, &model.layout.terms());
        let Some(law) = self.table.as_ref().and_then(fit) else { return Ok(None) };
        let theorem = self.induct(&WordClaim { is_fitted: true, ..WordClaim::wins(law) })?;
        self.conclude(&theorem, claim).map(Some)
    }

    /// About [`FITTED`] rows of words: all values of each word that has few, and the smallest of the others.
    fn smallest_words(&self) -> impl Iterator<Item = Vec<i128>> + use<> {
        let known = Knowledge::of([&self.domain]);
        let bounds = self.model.layout.terms().into_iter().map(|word| {
            let least = (-1..=2).rev().find(|&least| known.at_least(&word, least)).unwrap_or(-domain::SMALL);
            (least, (least..=domain::SMALL).find(|&most| known.at_least(&-&word, -most)))
        });
        let bounds = bounds.collect_vec();
        let ranges = |side: usize| {
            bounds.iter().map(move |&(least, most)| least..most.map_or(least + side as i128, |it| it + 1))
        };
        let rows = |side: usize| ranges(side).fold(1, |rows: usize, range| rows.saturating_mul(range.count()));
        let side = (2..=WIDEST).take_while(|&side| rows(side) <= FITTED).last().unwrap_or(0);
        ranges(side).collect_vec().into_iter().multi_cartesian_product().take(FITTED)
    }

    pub fn establish(&mut self, claim: &WordClaim) -> Result<Theorem> {
        match (&claim.law, self.model.rules.clauses.iter().find(|clause| clause.parts.len() > 1)) {
            (Assertion::Wins(_), Some(clause)) => Err(Unproved::at(clause.span, NEEDS_VALUES)),
            _ => self.induct(claim),
        }
    }

    fn induct(&mut self, claim: &WordClaim) -> Result<Theorem> {
        let (model, decider) = (&*self.model, &mut self.decider);
        let rules = &model.rules;
        if (self.stakes == Stakes::Score) != matches!(claim.law, Assertion::Score(_)) {
            return Err(Unproved::because("a claim of a score and one of the last move need different provers"));
        }
        decider.attend_to(&claim.law.winning());
        decider.lemmas.clone_from(&self.groundwork);
        let mut law = claim.law.with_result(rules);
        let mut done = obligation::discharge(model, &self.domain, &law, decider);
        let patched = match &claim.law {
            Assertion::Tallies(tallies) => {
                model.nonempty.then(|| Assertion::Tallies(tallies.except_empty(model.misere)))
            }
            // The words of a tree do not tell whether it has a move.
            _ if self.domain == model.asked || model.layout.tree.is_some() => None,
            _ => {
                let outside = if model.has_start { Formula::TRUE } else { !&model.asked };
                let is_stuck = outside & !model.can_move();
                let law = match &claim.law {
                    Assertion::Score(score) => {
                        Assertion::Score(Term::choose(is_stuck, scores::at_end(model), score.clone()))
                    }
                    law => law.except(&is_stuck, model.misere),
                };
                Some(law.with_result(rules))
            }
        };
        if let (Err(Unproved::Stuck { .. }), Some(patched)) = (&done, patched) {
            law = patched;
            decider.lemmas.clone_from(&self.groundwork);
            done = obligation::discharge(model, &self.domain, &law, decider).or(done);
        }
        let argument = Argument::Induction { measures: self.measures.clone(), choices: done? };
        Ok(self.keep(claim.clone(), law, self.domain.clone(), argument))
    }

    fn keep(&mut self, claim: WordClaim, law: Assertion, domain: Formula, argument: Argument) -> Theorem {
        let (model, lemmas) = (self.model.clone(), std::mem::take(&mut self.decider.lemmas));
        let theorem = Theorem(Arc::new(Established { model, claim, law, domain, argument, lemmas }));
        self.theorems.push(theorem.clone());
        theorem
    }

    pub fn window(&mut self) -> Result<Option<Window>, Limit> {
        if self.stakes == Stakes::Score { Ok(None) } else { window::find(&self.model, &mut self.decider) }
    }

    pub fn periodic(&mut self, values: &[u32], period: usize, grundy: bool, why: &str) -> Result<Theorem> {
        let classes = values.iter().max().filter(|_| grundy).map_or(1, |&largest| largest as usize);
        if !(1..=values.len()).contains(&period) || self.model.layout.names.len() != 1 || self.stakes == Stakes::Score {
            return Err(Unproved::because("a period is a law only for a game for the last move with one field"));
        } else if classes > 64 || values.len() * classes > LARGEST_TABLE {
            return Err(Unproved::because("the period is too long to compare with a formula"));
        }
        let claim = WordClaim::periodic(values, period, grundy);
        let law = claim.law.with_result(&self.model.rules);
        self.decider.lemmas.clear();
        Ok(self.keep(claim, law, Formula::ge(Term::field(0), 0), Argument::Period(why.into())))
    }

    pub fn adopt(&mut self, theorem: &Theorem) -> Result<WordProof> {
        self.decider.lemmas.clone_from(&theorem.0.lemmas);
        self.check_openings(theorem)?;
        Ok(WordProof::new(theorem.clone(), None, std::mem::take(&mut self.decider.lemmas)))
    }

    fn check_openings(&mut self, theorem: &Theorem) -> Result<()> {
        let model = &*self.model;
        assert!(Arc::ptr_eq(&self.model, &theorem.0.model), "the theorem is from this prover");
        let opens_in_parts = model.question.sequence.is_some() || model.openings.iter().any(|it| it.parts.len() > 1);
        if opens_in_parts && matches!(theorem.0.law, Assertion::Wins(_)) {
            return Err(Unproved::because(NEEDS_VALUES));
        }
        for opening in model.openings.iter().filter(|_| theorem.0.domain != self.domain) {
            let outside = model.asked.clone() & reaches(opening, &!&theorem.0.domain);
            exclude(
                &mut self.decider,
                &model.question,
                &outside,
                opening.span,
                "a question may lie outside the period",
            )?;
        }
        Ok(())
    }

    pub fn conclude(&mut self, theorem: &Theorem, claim: &WordClaim) -> Result<WordProof> {
        self.decider.lemmas.clone_from(&theorem.0.lemmas);
        self.check_openings(theorem)?;
        let model = self.model.clone();
        let differs = |claimed: &Assertion| difference(&theorem.0, claimed);
        let per_heap = model.question.sequence.is_some();
        let difference = differs(&claim.law).filter(|_| !per_heap || !matches!(claim.law, Assertion::Wins(_)));
        let difference = difference.ok_or_else(|| Unproved::because("a law for the Grundy values is needed first"))?;
        let reason = "the prover cannot show that the claim agrees with the proved law";
        if let Err(stuck) = exclude(&mut self.decider, &model.question, &difference, Span::default(), reason) {
            let outcomes = claim.outcome_of_heaps.then(|| differs(&Assertion::Wins(claim.law.winning()))).flatten();
            return Err(self.counterexample(&outcomes.unwrap_or(difference), claim)?.map_or(stuck, Unproved::Refuted));
        }
        exclude_failures(&mut self.decider, &model, &claim.failures)?;
        Ok(WordProof::new(theorem.clone(), Some(claim.clone()), std::mem::take(&mut self.decider.lemmas)))
    }

    /// The smallest question at which the difference certainly holds, if it is one that can be asked.
    fn counterexample(&mut self, difference: &Formula, claim: &WordClaim) -> Result<Option<Position>> {
        let question = &self.model.question;
        let fits = |word| Formula::le(Term::from(word).unary(Function::Abs), i128::from(i64::MAX));
        let safe = claim.failures.iter().map(|failure| !&failure.when);
        let words = || question.indices().map(|word| Var(word as u64));
        let askable = Formula::all(safe.chain(words().map(fits))).substitute(LENGTH, 1);
        let Some(found) = self.decider.example(&(difference.clone() & askable))? else { return Ok(None) };
        let position = question.position(&words().map(|word| found.get(word)).collect_vec());
        Ok(position.filter(|position| self.machine.valid(position) == Ok(true)))
    }
}

/// The questions at which `claimed` differs from the theorem at their opening. `None` if the two cannot be compared.
fn difference(theorem: &Established, claimed: &Assertion) -> Option<Formula> {
    let model = &theorem.model;
    let at = |opening: &Clause| {
        let differs = match (claimed, &theorem.law) {
            (Assertion::Grundy(claimed), Assertion::Grundy(value)) => {
                Formula::unequal(claimed, xor(value, &opening.parts))
            }
            (Assertion::Score(claimed), Assertion::Score(score)) => {
                Formula::unequal(claimed, scores::of_parts(model, score, &opening.parts))
            }
            (Assertion::Score(_), _) | (_, Assertion::Score(_)) => return None,
            (Assertion::Tallies(_), _) if *claimed == theorem.claim.law && model.opens_as_asked() => Formula::FALSE,
            (Assertion::Tallies(_), _) | (_, Assertion::Tallies(_)) | (Assertion::Grundy(_), Assertion::Wins(_)) => {
                return None;
            }
            (Assertion::Wins(claimed), law) => match law.wins(&opening.parts, model.misere)? {
                wins if wins == *claimed => Formula::FALSE,
                wins => !claimed.iff(&wins),
            },
        };
        Some(opening.guard.clone() & differs)
    };
    Some(model.asked.clone() & Formula::any(model.openings.iter().map(at).collect::<Option<Vec<_>>>()?))
}
