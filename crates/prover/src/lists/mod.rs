//! Games on a list or a string, whose moves edit it, and whose laws fold it.
//!
//! In staircase Nim the law is that the xor of every other step is not zero. That xor is a *tally*, and a move is an
//! *edit*: it replaces two neighbours. So the new xor is the old one with one term exchanged, and that no move keeps
//! it at zero is a statement about a few integers, whatever the length of the list. For a winning move a *witness*
//! gives the place: a step that has the highest bit of the xor.
//!
//! | Stage | Modules |
//! |---|---|
//! | Reading | `game` for the rules, `step`, `edit` and `after` for a move, `tally` and `tallying` for a law |
//! | Proving | `model` and `domain`, and `induction` with `witness`; `weakening` makes each obligation one on integers |
//! | A move on any subset | `digits` reads it, `ranks` and `kinds` count the items, and `subsets` finds a winning one |
//! | A law that an automaton computes | `regular` |
//! | Without edits or tallies | `short`, for one short length at a time |
//! | Beside the proof | `sample` and `edges`; `editorial` and `wording` |

mod after;
mod digits;
mod domain;
mod edges;
mod edit;
pub mod editorial;
pub mod game;
pub mod induction;
mod kinds;
mod model;
mod ranks;
pub mod regular;
pub mod sample;
pub mod short;
pub mod step;
mod subsets;
pub mod tally;
pub mod tallying;
#[cfg(test)]
mod tests;
pub mod weakening;
pub mod witness;
pub mod wording;

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use lastmove_game::{Budget, Sum};
use lastmove_rules::{Game, Machine};
use lastmove_terms::{Decider, Lemma};

pub use self::domain::is_natural;
use self::game::{ListGame, State};
use self::induction::Pick;
use self::model::exclude_failures;
pub use self::model::{ListModel, values};
use self::regular::Learnt;
use self::sample::Sampler;
use self::subsets::Plan;
use self::tally::settled;
use self::weakening::Region;
use crate::Unproved;
use crate::claim::{Assertion, Reading};
use crate::heaps::LENGTH;
use crate::middle::{self, Table};
use crate::unproved::Result;

/// How many small positions suggest the winning move, and how many are compared with the compiled rules.
pub const EXAMPLES: usize = 300;
const COMPARED: usize = 60;

pub struct ListProver {
    model: Arc<ListModel>,
    machine: Machine,
    decider: Decider,
    /// The lemmas on integers that are behind the model.
    groundwork: BTreeSet<Lemma>,
    /// Small positions and who wins them, once a law for the middle of the game has needed them.
    table: Option<Table>,
    /// The laws that were not proved, since one is often offered again.
    failed: Vec<(Assertion, Unproved)>,
    /// Whether an automaton can follow the moves, once that has been asked.
    is_regular: Option<bool>,
    learnt: Vec<Learnt>,
}

#[derive(Debug)]
pub struct ListProof {
    pub model: Arc<ListModel>,
    /// The law of positions as it can be computed, and in tallies. `result` overrides it.
    law: Assertion,
    tallied: Assertion,
    /// Whether that law was fitted to the positions, and is more than the claim.
    is_fitted: bool,
    spelling: String,
    picks: Vec<Pick>,
    pub lemmas: BTreeSet<Lemma>,
}

impl ListProver {
    pub fn new(game: &Game, budget: &Budget) -> Result<Self> {
        let mut decider = Decider::light(budget);
        let model = ListModel::read(ListGame::of(game, budget)?, &mut decider)?;
        let (mut machine, ListModel { game, asked, domain, .. }) = (crate::sample::machine(game, budget)?, &model);
        let [positions, questions] =
            [&game.position, &game.question].map(|shape| Sampler::new(shape, 4, &model.tests()));
        let (states, valid) = (positions.states(domain, COMPARED), questions.states(asked, COMPARED));
        edges::compare(game, &states, &mut machine, budget)?;
        sample::on_each_board(game, states, &valid, &mut machine, |states, machine| {
            sample::compare_rules(game, states, machine)
        })?;
        let any = Region { facts: game.question.shape() & game.assumed.clone(), everywhere: Vec::new(), ..*asked };
        sample::compare_openings(game, asked, &[valid, questions.states(&any, COMPARED)].concat(), &mut machine)?;
        decider.work = Decider::FULL;
        let groundwork = std::mem::take(&mut decider.lemmas);
        let (table, failed, is_regular, learnt) = Default::default();
        Ok(Self { model: Arc::new(model), machine, decider, groundwork, table, failed, is_regular, learnt })
    }

    fn claimed(&mut self, claim: &Reading) -> Result<(Assertion, Assertion)> {
        let (question, budget) = (&self.model.game.question, self.decider.budget().clone());
        let law = match &claim.law {
            Assertion::Grundy(value) => Assertion::Grundy(question.own(value)),
            law => Assertion::Wins(question.own(&law.winning())),
        };
        let tallied = law.in_tallies(question, &budget);
        if !self.model.has_choices() {
            tallied.check_tallies()?;
        }
        self.decider.lemmas.clone_from(&self.groundwork);
        let failures = claim.failures.iter().map(|failure| question.failure(failure)).collect_vec();
        exclude_failures(&self.model.asked, &failures, &mut self.decider)?;
        Ok((law, tallied))
    }

    /// Tries the claim as the law of all positions.
    pub fn prove(&mut self, claim: &Reading, spelling: &str) -> Result<ListProof> {
        let (law, tallied) = self.claimed(claim)?;
        let game = &self.model.game;
        let law = match &law {
            Assertion::Grundy(value) => game.passed_on(value).map(Assertion::Grundy),
            _ => game.passed_on(&law.winning()).map(Assertion::Wins),
        };
        let law =
            law.ok_or_else(|| Unproved::because("a law about the positions that `start` leads to is needed first"))?;
        self.attempt(law, &tallied, spelling)
    }

    /// Fits a law to all positions, from the quantities in the claim and the rules, and proves the claim from that.
    pub fn prove_in_play(&mut self, claim: &Reading, spelling: &str) -> Result<Option<ListProof>> {
        let (_, tallied @ Assertion::Wins(_)) = self.claimed(claim)? else { return Ok(None) };
        let model = self.model.clone();
        let (shape, claimed) = (&model.game.position, model.game.passed_on(&tallied.winning()));
        if self.table.is_none() {
            self.table = Some(model.table(&mut self.machine)?);
        }
        let quantities = [shape.words(), vec![LENGTH.into()]].concat();
        let law = self.table.as_ref().zip(claimed).and_then(|(table, claimed)| {
            middle::fit(table, &claimed, &[model.tests(), model.of_marked_items(&claimed)].concat(), &quantities)
        });
        let Some(law) = law else { return Ok(None) };
        Ok(Some(ListProof { is_fitted: true, ..self.attempt(Assertion::Wins(law), &tallied, spelling)? }))
    }

    fn attempt(&mut self, law: Assertion, claim: &Assertion, spelling: &str) -> Result<ListProof> {
        let (model, decider) = (self.model.clone(), &mut self.decider);
        let tallied = law.in_tallies(&model.game.position, decider.budget());
        model.conclude(&model.with_result(&tallied), claim, decider)?;
        if let Some((_, why)) = self.failed.iter().find(|(failed, _)| *failed == tallied) {
            return Err(why.clone());
        }
        let picks =
            model.discharge(&tallied, decider).inspect_err(|why| self.failed.push((tallied.clone(), why.clone())))?;
        let lemmas = std::mem::take(&mut decider.lemmas);
        Ok(ListProof { model, law, tallied, is_fitted: false, spelling: spelling.into(), picks, lemmas })
    }
}

impl ListProof {
    pub fn gives_values(&self) -> bool {
        matches!(self.law, Assertion::Grundy(_))
    }

    fn value_of(&self, state: &State) -> Option<i128> {
        let mut at = state.assignment();
        let value = settled(&self.law.with_result(&self.model.game.endings).value(), &mut at);
        at.term(&value)
    }

    pub fn value(&self, sum: &Sum) -> Option<i128> {
        self.model.value(sum, |state| self.value_of(state))
    }

    pub fn winning_move(&self, from: &Sum) -> Option<Sum> {
        let (model, law) = (&self.model, |state: &State| self.value_of(state));
        let planned = |plan: &Plan| {
            let state = model.game.in_play(from).filter(|state| model.has(state))?;
            let is_loss = |after: Option<&State>| model.value_of(after, law) == Some(0);
            model.game.sum(plan.play(&model.steps, &state, is_loss)?.as_ref())
        };
        self.picks.iter().filter_map(Pick::plan).find_map(planned).or_else(|| model.winning_move(from, law))
    }
}
