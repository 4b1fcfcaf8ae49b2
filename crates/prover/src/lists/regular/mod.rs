//! Regular laws: those that a finite automaton computes as it reads a string, or a list of few kinds of item.
//!
//! A move leaves stretches of the old string and some new letters, so the law's value after it is a run of the law's
//! automaton over those. That is again something that an automaton can compute from the old string, with a mark at each
//! place that the move names. Folding the marks away gives the values that the moves reach, and so the value that the
//! rules demand. The law is true if the two automata agree, since play ends.
//!
//! Where the claim is no such law of all positions, one is learnt from search. The string on which the automata differ
//! shows what to ask next. See Neider and Topcu, *An automaton learning approach to solving safety games over infinite
//! graphs* (TACAS 2016).
//!
//! | Module | Job |
//! |---|---|
//! | `alphabet` | Sorts the items into letters |
//! | `compiler`, `loops` | Turn terms into automata |
//! | `induction` | Looks one move ahead |
//! | `learning` | Finds the law of all positions |
//! | `termination` | Shows that play ends, where tallies cannot |
//! | `editorial` | Words the proof |

mod alphabet;
mod compiler;
pub mod editorial;
mod induction;
mod learning;
mod loops;
pub mod termination;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use lastmove_automata::WordAutomaton;
use lastmove_game::{Limit, Sum};
use lastmove_reader::Obstacle;
use lastmove_terms::{Formula, Lemma};

use self::alphabet::Alphabet;
use self::induction::{Induction, Verdict};
use super::game::State;
use super::{ListModel, ListProver};
use crate::Unproved;
use crate::claim::{Assertion, Reading};
use crate::unproved::Result;

/// The most states of a law of positions. A claim with more may still follow from one, or be refuted by it.
const MOST_STATES: usize = 64;

/// The values of positions.
#[derive(Clone, Debug)]
pub struct RegularLaw {
    alphabet: Alphabet,
    /// Each way that the other fields can be, as the words of a position.
    cases: Vec<Vec<i128>>,
    /// It gives a value for each case. That need not be there, nor be right, outside the domain.
    automaton: WordAutomaton<Vec<Option<i128>>>,
    /// Whether those are Grundy values, and not 1 for a win and 0 for a loss.
    gives_values: bool,
}

/// The law that learning has found and proved, if any, for an alphabet and a kind of value.
pub type Learnt = ((Alphabet, bool), Option<RegularLaw>);

#[derive(Debug)]
pub struct RegularProof {
    pub model: Arc<ListModel>,
    law: RegularLaw,
    /// Whether the law was learnt, and is more than the claim.
    is_learnt: bool,
    /// Whether every move from a win leads to a loss.
    is_forced: bool,
    spelling: String,
    pub lemmas: BTreeSet<Lemma>,
}

impl RegularLaw {
    fn value(&self, state: &State) -> Option<i128> {
        let case = self.cases.iter().position(|words| *words == state.words)?;
        self.automaton.value(&self.alphabet.word(&state.items)?)[case]
    }
}

impl ListProver {
    /// Whether an automaton can follow the moves.
    pub fn is_regular(&mut self) -> bool {
        let (model, budget) = (&self.model, self.decider.budget());
        *self.is_regular.get_or_insert_with(|| {
            Induction::new(model, &0.into(), false, budget).is_some_and(|mut it| it.follows_moves() == Ok(true))
        })
    }

    /// Proves a claim from a regular law of positions. It is `None` if that tells nothing about the claim.
    pub fn prove_by_automaton(&mut self, claim: &Reading, spelling: &str) -> Result<Option<RegularProof>> {
        let attempt = if self.is_regular() { self.regular_proof(claim, spelling) } else { Ok(None) };
        self.decider.budget().check()?;
        if matches!(attempt, Err(Unproved::Limit(Limit::Work))) { Ok(None) } else { attempt }
    }

    fn regular_proof(&mut self, claim: &Reading, spelling: &str) -> Result<Option<RegularProof>> {
        let (model, budget) = (self.model.clone(), self.decider.budget().clone());
        let (question, gives_values) = (&model.game.question, matches!(claim.law, Assertion::Grundy(_)));
        let claimed = question.own(&claim.law.value());
        let fails = question.own(&Formula::any(claim.failures.iter().map(|failure| failure.when.clone())));
        let Some(mut induction) = Induction::new(&model, &(&claimed + fails.clone()), gives_values, &budget) else {
            return Ok(None);
        };
        let Some(answers) = induction.answers(&claimed, &fails)? else { return Ok(None) };

        let direct = model.game.passed_on(&claimed).map(|value| induction.law(&value)).transpose()?;
        let direct = match direct {
            Some(law) if law.automaton.values().len() <= MOST_STATES && induction.mistake(&law)?.is_none() => Some(law),
            _ => None,
        };
        let is_learnt = direct.is_none();
        let law = if is_learnt { self.learnt_law(&mut induction)? } else { direct };
        let Some(law) = law else { return Ok(None) };
        match induction.conclude(&law, &answers)? {
            Verdict::Agree => {
                let (is_forced, lemmas) = (induction.is_forced(&law)?, self.groundwork.clone());
                Ok(Some(RegularProof {
                    model: model.clone(),
                    law,
                    is_learnt,
                    is_forced,
                    spelling: spelling.into(),
                    lemmas,
                }))
            }
            Verdict::Differ(state) => Err(Unproved::Stuck {
                obstacle: Obstacle::because("the claim may not be the law that an automaton gives"),
                near: question.position(&state),
            }),
            Verdict::Unknown => Ok(None),
        }
    }

    fn learnt_law(&mut self, induction: &mut Induction<'_>) -> Result<Option<RegularLaw>> {
        let key = induction.kind_of_law();
        if let Some((_, law)) = self.learnt.iter().find(|(known, _)| *known == key) {
            return Ok(law.clone());
        }
        let law = learning::learn(induction, &mut self.machine)?;
        self.learnt.push((key, law.clone()));
        Ok(law)
    }
}

impl RegularProof {
    pub fn gives_values(&self) -> bool {
        self.law.gives_values
    }

    pub fn value(&self, sum: &Sum) -> Option<i128> {
        self.model.value(sum, |state| self.law.value(state))
    }

    pub fn winning_move(&self, from: &Sum) -> Option<Sum> {
        self.model.winning_move(from, |state| self.law.value(state))
    }

    /// Positions of the domain with these letters.
    fn states(&self, word: &[usize]) -> Vec<State> {
        let state = |words: &Vec<i128>| State { words: words.clone(), items: self.law.alphabet.items(word) };
        self.law.cases.iter().map(state).filter(|state| self.model.has(state)).collect_vec()
    }
}
