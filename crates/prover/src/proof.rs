//! What has been proved, as data.

use std::collections::BTreeSet;
use std::sync::Arc;

use lastmove_automata::Numeration;
use lastmove_game::{Budget, Limit, Position, Sum};
use lastmove_reader::RuleFailure;
use lastmove_terms::{Assignment, Formula, Lemma, numeration};

use crate::claim::Assertion;
use crate::model::Model;
use crate::termination::FallingQuantity;
use crate::{Claim, winning_move};

/// A proved law about positions. Clones are cheap, and can be sent to other threads.
#[derive(Clone, Debug)]
pub struct Theorem(pub(crate) Arc<Established>);

#[derive(Debug)]
pub(crate) struct Established {
    pub model: Arc<Model>,
    /// The law as it was given.
    pub claim: Claim,
    /// The same with the endings put right. It is true of the domain, and of the endings reached from there.
    pub law: Assertion,
    pub domain: Formula,
    pub argument: Argument,
    pub lemmas: BTreeSet<Lemma>,
}

#[derive(Debug)]
pub(crate) enum Argument {
    Induction(Vec<FallingQuantity>),
    /// A periodicity theorem, with its argument.
    Period(String),
}

/// A proved claim about questions. Clones are cheap, and can be sent to other threads.
#[derive(Clone, Debug)]
pub struct Proof {
    pub(crate) theorem: Arc<Established>,
    /// `None` where the theorem itself is the answer.
    pub(crate) claim: Option<Arc<Claim>>,
    pub(crate) lemmas: BTreeSet<Lemma>,
}

impl Established {
    /// The Grundy value of one part or, for a law of outcomes, 1 for a win and 0 for a loss.
    pub fn value(&self, words: &[i128]) -> Option<i128> {
        let (mut at, rules) = (Assignment::new(words), &self.model.rules);
        if at.holds(&self.domain) != Some(true) {
            // Outside the domain only `result` is known, and nothing has shown that it does not fail there.
            let ended = at.holds(&rules.lost)? || (matches!(self.law, Assertion::Wins(_)) && at.holds(&rules.won)?);
            if !ended || !RuleFailure::none_applies(&rules.failures, &mut at) {
                return None;
            }
        }
        match &self.law {
            Assertion::Grundy(value) => at.term(value),
            Assertion::Wins(wins) => at.holds(wins).map(i128::from),
            Assertion::Tallies(tallies) => tallies.value(&[words.to_vec()]).map(i128::from),
        }
    }

    pub fn total(&self, parts: &[Vec<i128>]) -> Option<i128> {
        match (&self.law, parts) {
            (Assertion::Wins(_), []) => Some(self.model.misere.into()),
            (Assertion::Wins(_), [_, _, ..]) => None,
            (Assertion::Tallies(tallies), _) => {
                let within = parts.iter().all(|words| Assignment::new(words).holds(&self.domain) == Some(true));
                tallies.value(parts).filter(|_| within).map(i128::from)
            }
            _ => parts.iter().try_fold(0, |total, words| Some(total ^ self.value(words)?)),
        }
    }
}

impl Proof {
    pub(crate) fn new(theorem: Theorem, claim: Option<Claim>, lemmas: BTreeSet<Lemma>) -> Self {
        Self { theorem: theorem.0, claim: claim.map(Arc::new), lemmas }
    }

    /// Whether the proof speaks of this question, given that `valid` accepts it. Without `valid`, negative numbers are
    /// left out, and so always are negative heaps.
    pub fn covers(&self, question: &Position) -> bool {
        let model = &self.theorem.model;
        let assumed = |words: &Vec<i128>| Assignment::new(words).holds(&model.assumed) == Some(true);
        model.assumed == Formula::TRUE
            || model.question.parts(question, &[]).is_some_and(|parts| parts.iter().all(assumed))
    }

    /// The digits in which the law was checked.
    pub fn numeration(&self) -> Numeration {
        numeration(&(self.theorem.law.winning() & self.theorem.model.can_move()))
    }

    /// The statements of the trusted lemmas that it relies on.
    pub fn lemmas(&self) -> Vec<&'static str> {
        self.lemmas.iter().map(|lemma| lemma.statement()).collect()
    }

    /// Whether the player to move wins a sum of positions, if the proof speaks of it. It need not be a valid question.
    pub fn wins(&self, sum: &Sum) -> Option<bool> {
        Some(self.theorem.total(&self.theorem.model.parts(sum, &[])?)? != 0)
    }

    /// The Grundy value of a sum, if the proof is one of Grundy values and speaks of it.
    pub fn grundy(&self, sum: &Sum) -> Option<u64> {
        if !matches!(self.theorem.law, Assertion::Grundy(_)) {
            return None;
        }
        self.theorem.total(&self.theorem.model.parts(sum, &[])?)?.try_into().ok()
    }

    /// A winning move from what `start` or a move has left, however many moves there are: the whole sum after it.
    /// `None` if it is a loss, if no move was found, or for a tree, whose moves can be listed.
    pub fn winning_move(&self, from: &Sum, budget: &Budget) -> Result<Option<Sum>, Limit> {
        let found = winning_move::find(&self.theorem, from, budget);
        budget.check().map(|()| found)
    }
}
