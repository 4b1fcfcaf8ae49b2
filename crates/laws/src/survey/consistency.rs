//! Holds a law against itself, one move deep, on questions of any size.
//!
//! Where positions are questions, a law needs no search to be found out: no move may lead from one of its losses to
//! another, and from each of its wins one must. Likewise a Grundy value must be the mex of those a move away. Random
//! questions are nearly all wins, so the walk that makes them often takes the move that the law calls winning.

use itertools::Itertools;
use lastmove_game::{Error, Outcome, Position, Result, Sum};
use lastmove_rules::{Entry, Listing};

use super::{Survey, landmarks};
use crate::question::{count_numbers, extremes, renumbered};
use crate::statement::Statement;
use crate::{Subject, words};

/// The time is cut into this many parts, so that one question with slow rules costs only one of them.
const ATTEMPTS: u64 = 8;
const MILLISECONDS: u64 = 400;
/// How many walks each part holds, and how many steps each walk.
const WALKS: usize = 12;
const STEPS: usize = 40;
const MOST_MOVES: usize = 3000;

/// Proof that a law is wrong at a question or one move from it.
pub struct Contradiction {
    pub question: Position,
    /// The move that should not be there, if one is the fault.
    pub after: Option<Sum>,
    /// What is amiss, in a sentence.
    pub text: String,
}

/// The questions on which a law was found to agree with itself.
#[derive(Clone, Copy, Default)]
pub struct Agreement {
    pub questions: usize,
    pub number: u64,
    pub length: u64,
}

enum Step {
    Contradicts(Contradiction),
    /// With a move to a position that the law calls lost, if there is one.
    Agrees(Option<Position>),
    Undecided,
}

impl Survey {
    /// A question at which `statement` contradicts itself. [`Survey::agreement`] says how far it did not.
    pub fn contradiction(&mut self, statement: &mut Statement) -> Result<Option<Contradiction>> {
        let game = self.solver.game().clone();
        let is_about_moves = self.subject == Subject::GRUNDY || self.subject.is_about_outcome() && !game.splits();
        self.agreement = Agreement::default();
        if !is_about_moves || game.has(Entry::Start) || game.scores() || self.rows.is_empty() || self.is_exhaustive() {
            return Ok(None);
        }
        let (mut grower, landmarks, may_draw) = (self.grower(), landmarks::all(&game), self.may_draw());
        let mut walk = |survey: &mut Self, statement: &mut Statement| {
            let mut question = survey.rows[grower.rng.usize(..survey.rows.len())].question.clone();
            for _ in 0..STEPS {
                survey.solver.budget().check()?;
                let mut next = grower.changed_question(&question, &game);
                if let Some(&landmark) = grower.rng.choice(&landmarks).filter(|_| grower.rng.u8(..8) == 0) {
                    let place = grower.rng.usize(..=count_numbers(&next));
                    next = renumbered(&next, game.question(), |at, n| if at == place { landmark } else { n });
                }
                if !survey.is_in_scope(&next)? {
                    continue;
                }
                question = next;
                let mut step = survey.step(statement, &question, may_draw)?;
                if let Step::Agrees(Some(loss)) = step {
                    step = survey.step(statement, &loss, may_draw)?;
                }
                if let Step::Contradicts(contradiction) = step {
                    return Ok(Some(contradiction));
                }
            }
            Ok(None)
        };
        for _ in 0..ATTEMPTS {
            let found = self.within(MILLISECONDS / ATTEMPTS, |survey| {
                statement.machine.set_budget(survey.solver.budget());
                let mut walks = (0..WALKS).map(|_| match walk(survey, statement) {
                    // The rules or the law have outgrown their integers.
                    Err(Error::Rules(_)) => Ok(None),
                    found => found,
                });
                walks.find_map(Result::transpose).transpose()
            });
            statement.machine.set_budget(&self.budget);
            if let Some(contradiction) = found?.flatten() {
                return Ok(Some(contradiction));
            }
        }
        Ok(None)
    }

    /// Compares what the law says of a question with what it says of the moves from there.
    fn step(&mut self, statement: &mut Statement, question: &Position, may_draw: bool) -> Result<Step> {
        let (said, (listing, moves)) = (statement.value(question)?, self.solver.machine().moves(question, MOST_MOVES)?);
        let values: Vec<Option<i128>> = moves.iter().map(|after| self.said_of(statement, after)).try_collect()?;
        let is_whole = listing == Listing::Complete && !values.contains(&None);
        let move_to = |value| values.iter().position(|&it| it == Some(value)).map(|at| moves[at].clone());
        let at = words::assignment(self.solver.game().question(), question);
        let contradiction =
            |after, text| Ok(Step::Contradicts(Contradiction { question: question.clone(), after, text }));

        if moves.is_empty() {
            let outcome = self.solver.sum_outcome(&question.clone().into())?;
            let is_right = match self.subject {
                Subject::Outcome => said == i128::from(Subject::number_of(outcome)),
                _ => (outcome == Outcome::Win) == (said != 0),
            };
            if !is_right {
                return contradiction(None, format!("At {at} the game is over, and the claim names the wrong winner."));
            }
        } else if self.subject == Subject::Outcome {
            let best = values.iter().flatten().map(|value| -value).max().unwrap_or(said);
            if best > said || best < said && is_whole {
                return contradiction(
                    move_to(-best),
                    format!("At {at} the claim gives {said}, but by its best move {best}."),
                );
            }
        } else if self.subject == Subject::GRUNDY {
            if let Some(after) = move_to(said) {
                let text = format!("At {at} the claim gives {said}, and it gives the same after the move to {after}.");
                return contradiction(Some(after), text);
            }
            let present: hashbrown::HashSet<i128> = values.iter().flatten().copied().collect();
            if let Some(missing) = (0..said).take_while(|_| is_whole).find(|value| !present.contains(value)) {
                return contradiction(
                    None,
                    format!("At {at} the claim gives {said}, but after no move does it give {missing}."),
                );
            }
        } else if let Some(after) = move_to(0).filter(|_| said == 0 && !may_draw) {
            let text = format!("At {at} the claim is false, and it is false again after the move to {after}.");
            return contradiction(Some(after), text);
        } else if said != 0 && is_whole && move_to(0).is_none() {
            return contradiction(None, format!("At {at} the claim is true, but it is true again after every move."));
        }

        let lost = if self.subject == Subject::Outcome { -1 } else { 0 };
        let loss = move_to(lost).and_then(|after| after.0.into_iter().exactly_one().ok());
        if !is_whole && (loss.is_none() || self.subject == Subject::GRUNDY) {
            return Ok(Step::Undecided);
        }
        let (Agreement { questions, number, length }, extremes) = (self.agreement, extremes(question));
        self.agreement =
            Agreement { questions: questions + 1, number: number.max(extremes.0), length: length.max(extremes.1) };
        Ok(Step::Agrees(loss))
    }

    /// What the law says of the parts that a move leaves, if it speaks of them all.
    fn said_of(&mut self, statement: &mut Statement, after: &Sum) -> Result<Option<i128>> {
        if self.subject.is_about_outcome() && after.len() != 1 {
            return Ok(None);
        }
        let mut xor = 0;
        for part in after.iter() {
            if !self.is_in_scope(part)? {
                return Ok(None);
            }
            xor ^= statement.value(part)?;
        }
        Ok(Some(xor))
    }
}
