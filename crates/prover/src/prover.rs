//! From claims to proofs.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use lastmove_game::{Budget, Error, Limit, Position, Span};
use lastmove_reader::Clause;
use lastmove_rules::{Game, Machine};
use lastmove_terms::{Decider, Formula, Function, Lemma, Symbolic, Term, Var};

use crate::claim::{Assertion, xor};
use crate::domain::{exclude, exclude_failures, reaches};
use crate::heaps::LENGTH;
use crate::model::Model;
use crate::proof::{Argument, Established};
use crate::termination::FallingQuantity;
use crate::unproved::Result;
use crate::{Claim, Proof, Theorem, Unproved, Window, domain, obligation, sample, termination, window};

/// The most states, over all its values, of the automata for a periodic table.
const LARGEST_TABLE: usize = 1 << 20;

/// Proves laws about one game. It finds the domain and shows that play ends only once, so keep it for many claims.
pub struct Prover {
    model: Arc<Model>,
    machine: Machine,
    decider: Decider,
    domain: Formula,
    measures: Vec<FallingQuantity>,
    /// The lemmas behind the domain and the measures.
    groundwork: BTreeSet<Lemma>,
    theorems: Vec<Theorem>,
}

impl Prover {
    /// Reads the rules and compares them with the compiled ones on small positions. If this fails, so would every proof.
    pub fn new(game: &Game, budget: &Budget) -> Result<Self> {
        let model = Model::read(game.program(), game.misere(), budget);
        budget.check()?;
        let (model, mut decider) = (Arc::new(model?), Decider::light(budget));
        let domain = domain::find(&model, &mut decider)?;
        domain::check(&model, &domain, &mut decider)?;
        let measures = termination::find(&model, &domain, &mut decider)?;
        decider.work = Decider::FULL;
        let mut machine = game.machine(budget).map_err(|error| match error {
            Error::Limit(limit) => limit.into(),
            other => Unproved::because(other.to_string()),
        })?;
        sample::compare_rules(&model, &domain, &mut machine)?;
        sample::compare_openings(&model, &mut machine)?;
        let groundwork = std::mem::take(&mut decider.lemmas);
        Ok(Self { model, machine, decider, domain, measures, groundwork, theorems: Vec::new() })
    }

    /// Whether play is ever in several parts, so that a law about positions has to give Grundy values.
    pub fn needs_grundy(&self) -> bool {
        self.model.has_sums()
    }

    /// Proves a claim about questions. It is compared with every [`Theorem`] that this prover has so far, and tried as
    /// the law of positions where those have the fields of the question, or one heap of it.
    pub fn prove(&mut self, claim: &Claim) -> Result<Proof> {
        let mut stuck = Unproved::because("a law about the positions that `start` leads to is needed first");
        for theorem in self.theorems.clone() {
            match self.conclude(&theorem, claim) {
                Err(why @ Unproved::Stuck { .. }) => stuck = why,
                settled => return settled,
            }
        }
        let Some(words) = self.model.renaming() else { return Err(stuck) };
        match (self.establish(&Claim { law: claim.law.at(&words), ..claim.clone() }), &claim.tallies) {
            (Ok(theorem), _) => self.conclude(&theorem, claim),
            (Err(stuck @ Unproved::Stuck { .. }), Some(tallies)) => {
                let law = Assertion::Tallies(tallies.clone());
                let again = self.prove(&Claim { law, outcome_of_heaps: false, tallies: None, ..claim.clone() });
                again.map_err(|why| if matches!(why, Unproved::Stuck { .. }) { stuck } else { why })
            }
            (Err(why), _) => Err(why),
        }
    }

    /// Proves a law about positions, which are the parameters of `moves`: typically a learnt automaton. A game that
    /// splits needs a Grundy law. Where each move changes one of many heaps, a position is one heap.
    ///
    /// The law need not be right where `result` ends the game, nor at a position without moves that is no question.
    pub fn establish(&mut self, claim: &Claim) -> Result<Theorem> {
        let (model, decider) = (&*self.model, &mut self.decider);
        let rules = &model.rules;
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
                Some(claim.law.except(&(outside & !model.can_move()), model.misere).with_result(rules))
            }
        };
        if let (Err(Unproved::Stuck { .. }), Some(patched)) = (&done, patched) {
            law = patched;
            decider.lemmas.clone_from(&self.groundwork);
            done = obligation::discharge(model, &self.domain, &law, decider).or(done);
        }
        done?;
        let argument = Argument::Induction(self.measures.clone());
        Ok(self.keep(claim.clone(), law, self.domain.clone(), argument))
    }

    fn keep(&mut self, claim: Claim, law: Assertion, domain: Formula, argument: Argument) -> Theorem {
        let (model, lemmas) = (self.model.clone(), std::mem::take(&mut self.decider.lemmas));
        let theorem = Theorem(Arc::new(Established { model, claim, law, domain, argument, lemmas }));
        self.theorems.push(theorem.clone());
        theorem
    }

    /// The premises of the window theorem, if this game meets them.
    pub fn window(&mut self) -> Result<Option<Window>, Limit> {
        window::find(&self.model, &mut self.decider)
    }

    /// Takes on trust that for all n >= 0 the Grundy values (or, without `grundy`, 1 for a win and 0 for a loss) of a
    /// game with one field are `values`, and then their last `period` for ever. `why` is the argument, in full sentences.
    pub fn periodic(&mut self, values: &[u32], period: usize, grundy: bool, why: &str) -> Result<Theorem> {
        let classes = values.iter().max().filter(|_| grundy).map_or(1, |&largest| largest as usize);
        if !(1..=values.len()).contains(&period) || self.model.layout.names.len() != 1 {
            return Err(Unproved::because("a period is a law only for a game with one field"));
        } else if classes > 64 || values.len() * classes > LARGEST_TABLE {
            return Err(Unproved::because("the period is too long to compare with a formula"));
        }
        let claim = Claim::periodic(values, period, grundy);
        let law = claim.law.with_result(&self.model.rules);
        self.decider.lemmas.clear();
        Ok(self.keep(claim, law, Formula::ge(Term::field(0), 0), Argument::Period(why.into())))
    }

    /// The theorem itself as an answer to every question, through `start`.
    pub fn adopt(&mut self, theorem: &Theorem) -> Result<Proof> {
        self.decider.lemmas.clone_from(&theorem.0.lemmas);
        self.check_openings(theorem)?;
        Ok(Proof::new(theorem.clone(), None, std::mem::take(&mut self.decider.lemmas)))
    }

    fn check_openings(&mut self, theorem: &Theorem) -> Result<()> {
        let model = &*self.model;
        assert!(Arc::ptr_eq(&self.model, &theorem.0.model), "the theorem is from this prover");
        if model.has_sums() && matches!(theorem.0.law, Assertion::Wins(_)) {
            return Err(Unproved::because("a game that splits needs a law for its Grundy values"));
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

    /// Proves a claim about questions from a theorem about positions, through `start` and Sprague-Grundy, or refutes it.
    pub fn conclude(&mut self, theorem: &Theorem, claim: &Claim) -> Result<Proof> {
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
        Ok(Proof::new(theorem.clone(), Some(claim.clone()), std::mem::take(&mut self.decider.lemmas)))
    }

    /// The smallest question at which the difference certainly holds, if it is one that can be asked.
    fn counterexample(&mut self, difference: &Formula, claim: &Claim) -> Result<Option<Position>> {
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
