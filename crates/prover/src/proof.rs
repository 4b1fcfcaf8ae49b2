//! What has been proved, as data.

use std::collections::BTreeSet;
use std::sync::Arc;

use lastmove_game::{Budget, Limit, Position, Sum};
use lastmove_reader::RuleFailure;
use lastmove_terms::{Assignment, Formula, Lemma};

use crate::branches::TreeProof;
use crate::claim::{Assertion, WordClaim};
use crate::domain::Choices;
use crate::editorial::DECIDED;
use crate::lists::ListProof;
use crate::lists::editorial::REDUCED;
use crate::lists::regular::RegularProof;
use crate::lists::regular::editorial::COMPARED;
use crate::lists::short::ShortProof;
use crate::model::Model;
use crate::termination::FallingQuantity;
use crate::{Section, scores, winning_move};

/// A proved law about positions. Clones are cheap, and can be sent to other threads.
#[derive(Clone, Debug)]
pub struct Theorem(pub(crate) Arc<Established>);

#[derive(Debug)]
pub(crate) struct Established {
    pub model: Arc<Model>,
    /// The law as it was given.
    pub claim: WordClaim,
    /// The same with the endings put right. It is true of the domain, and of the endings reached from there.
    pub law: Assertion,
    pub domain: Formula,
    pub argument: Argument,
    pub lemmas: BTreeSet<Lemma>,
}

#[derive(Debug)]
pub(crate) enum Argument {
    Induction {
        measures: Vec<FallingQuantity>,
        choices: Choices,
    },
    /// A periodicity theorem, with its argument.
    Period(String),
}

/// A proved claim about questions. Clones are cheap, and can be sent to other threads.
#[derive(Clone, Debug)]
pub struct Proof(Arc<Reduction>);

#[derive(Debug)]
enum Reduction {
    Words(WordProof),
    List(ListProof),
    Regular(RegularProof),
    Short(Box<ShortProof>),
    Tree(TreeProof),
}

#[derive(Debug)]
pub(crate) struct WordProof {
    pub(crate) theorem: Arc<Established>,
    /// `None` where the theorem itself is the answer.
    pub(crate) claim: Option<WordClaim>,
    pub(crate) lemmas: BTreeSet<Lemma>,
}

impl Established {
    /// The Grundy value or the score of one part or, for a law of outcomes, 1 for a win and 0 for a loss.
    pub fn value(&self, words: &[i128]) -> Option<i128> {
        let (mut at, rules) = (Assignment::new(words), &self.model.rules);
        if at.holds(&self.domain) != Some(true) {
            // Outside the domain only `result` is known, and nothing has shown that it does not fail there.
            let ended = match self.law {
                Assertion::Score(_) => at.holds(&rules.over())?,
                Assertion::Wins(_) => at.holds(&rules.lost)? || at.holds(&rules.won)?,
                Assertion::Grundy(_) | Assertion::Tallies(_) => at.holds(&rules.lost)?,
            };
            if !ended || !RuleFailure::none_applies(&rules.failures, &mut at) {
                return None;
            }
        }
        match &self.law {
            Assertion::Grundy(value) | Assertion::Score(value) => at.term(value),
            Assertion::Wins(wins) => at.holds(wins).map(i128::from),
            Assertion::Tallies(tallies) => tallies.value(&[words.to_vec()]).map(i128::from),
        }
    }

    pub fn total(&self, parts: &[Vec<i128>]) -> Option<i128> {
        match (&self.law, parts) {
            (Assertion::Wins(_), []) => Some(self.model.misere.into()),
            (Assertion::Score(_), []) => scores::at_end(&self.model).as_constant(),
            (Assertion::Wins(_) | Assertion::Score(_), [_, _, ..]) => None,
            (Assertion::Tallies(tallies), _) => {
                let within = parts.iter().all(|words| Assignment::new(words).holds(&self.domain) == Some(true));
                tallies.value(parts).filter(|_| within).map(i128::from)
            }
            _ => parts.iter().try_fold(0, |total, words| Some(total ^ self.value(words)?)),
        }
    }
}

impl WordProof {
    pub fn new(theorem: Theorem, claim: Option<WordClaim>, lemmas: BTreeSet<Lemma>) -> Self {
        Self { theorem: theorem.0, claim, lemmas }
    }

    fn covers(&self, question: &Position) -> bool {
        let model = &self.theorem.model;
        let assumed = |words: &Vec<i128>| Assignment::new(words).holds(&model.assumed) == Some(true);
        model.assumed == Formula::TRUE
            || model.question.parts(question, &[]).is_some_and(|parts| parts.iter().all(assumed))
    }
}

impl From<WordProof> for Proof {
    fn from(proof: WordProof) -> Self {
        Self(Arc::new(Reduction::Words(proof)))
    }
}

impl From<ListProof> for Proof {
    fn from(proof: ListProof) -> Self {
        Self(Arc::new(Reduction::List(proof)))
    }
}

impl From<RegularProof> for Proof {
    fn from(proof: RegularProof) -> Self {
        Self(Arc::new(Reduction::Regular(proof)))
    }
}

impl From<ShortProof> for Proof {
    fn from(proof: ShortProof) -> Self {
        Self(Arc::new(Reduction::Short(proof.into())))
    }
}

impl From<TreeProof> for Proof {
    fn from(proof: TreeProof) -> Self {
        Self(Arc::new(Reduction::Tree(proof)))
    }
}

impl Proof {
    /// Whether the proof speaks of this question, given that `valid` accepts it. Without `valid`, negative numbers are
    /// left out, and so always are negative heaps and items.
    pub fn covers(&self, question: &Position) -> bool {
        match &*self.0 {
            Reduction::Words(proof) => proof.covers(question),
            Reduction::List(ListProof { model, .. }) | Reduction::Regular(RegularProof { model, .. }) => {
                model.covers(question)
            }
            Reduction::Short(proof) => proof.covers(question),
            Reduction::Tree(_) => true,
        }
    }

    /// The questions that the claim is proved for, such as "for every n >= 1".
    pub fn domain(&self) -> String {
        match &*self.0 {
            Reduction::Words(proof) => proof.domain(),
            Reduction::List(ListProof { model, .. }) | Reduction::Regular(RegularProof { model, .. }) => {
                model.questions()
            }
            Reduction::Short(proof) => proof.domain(),
            Reduction::Tree(_) => "for every tree".into(),
        }
    }

    /// The editorial. It works out what each move does and looks for a winning one, which takes some milliseconds.
    pub fn sections(&self, budget: &Budget) -> Vec<Section> {
        let of_folds = || Some(format!("{REDUCED} {DECIDED}"));
        let (mut sections, lemmas, method) = match &*self.0 {
            Reduction::Words(proof) => (proof.sections(budget), &proof.lemmas, proof.method()),
            Reduction::List(proof) => (proof.sections(budget), &proof.lemmas, of_folds()),
            Reduction::Regular(proof) => (proof.sections(), &proof.lemmas, Some(COMPARED.to_owned())),
            Reduction::Short(proof) => (proof.sections(), &proof.lemmas, Some(DECIDED.to_owned())),
            Reduction::Tree(proof) => (proof.sections(), &proof.lemmas, of_folds()),
        };
        if !lemmas.is_empty() {
            sections.push(Section::new("Lemmas relied on", "").listing(lemmas.iter().map(|lemma| lemma.statement())));
        }
        sections.extend(method.map(|text| Section::new("How it was checked", text)));
        sections
    }

    /// The Grundy value or the score of a sum or, for a law of outcomes, 1 for a win and 0 for a loss.
    fn value(&self, sum: &Sum) -> Option<i128> {
        match &*self.0 {
            Reduction::Words(proof) => proof.theorem.total(&proof.theorem.model.parts(sum, &[])?),
            Reduction::List(proof) => proof.value(sum),
            Reduction::Regular(proof) => proof.value(sum),
            Reduction::Short(proof) => proof.wins(sum).map(i128::from),
            Reduction::Tree(proof) => proof.value(sum),
        }
    }

    /// Whether the player to move wins a sum of positions, if the proof speaks of it. It need not be a valid question.
    pub fn wins(&self, sum: &Sum) -> Option<bool> {
        Some(self.value(sum)? > 0)
    }

    /// The score of a position, if the proof is one of scores and speaks of it.
    pub fn score(&self, sum: &Sum) -> Option<i64> {
        let gives_scores =
            matches!(&*self.0, Reduction::Words(proof) if matches!(proof.theorem.law, Assertion::Score(_)));
        if gives_scores { self.value(sum)?.try_into().ok() } else { None }
    }

    /// The Grundy value of a sum, if the proof is one of Grundy values and speaks of it.
    pub fn grundy(&self, sum: &Sum) -> Option<u64> {
        let gives_values = match &*self.0 {
            Reduction::Words(proof) => matches!(proof.theorem.law, Assertion::Grundy(_)),
            Reduction::List(proof) => proof.gives_values(),
            Reduction::Regular(proof) => proof.gives_values(),
            Reduction::Short(_) => false,
            Reduction::Tree(proof) => proof.gives_values(),
        };
        if gives_values { self.value(sum)?.try_into().ok() } else { None }
    }

    /// A winning move from what `start` or a move has left, however many moves there are: the whole sum after it.
    /// `None` if it is no win, if no move was found, or for a tree, whose moves can be listed. In a game for points it is
    /// a move that is worth the score, whatever that is.
    pub fn winning_move(&self, from: &Sum, budget: &Budget) -> Result<Option<Sum>, Limit> {
        let found = match &*self.0 {
            Reduction::Words(proof) => winning_move::find(&proof.theorem, from, budget),
            Reduction::List(proof) => proof.winning_move(from),
            Reduction::Regular(proof) => proof.winning_move(from),
            Reduction::Short(proof) => proof.winning_move(from),
            Reduction::Tree(_) => None,
        };
        budget.check().map(|()| found)
    }
}
