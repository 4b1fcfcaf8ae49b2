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
//! | Proving | `domain`, and `induction` with `witness`; `weakening` turns each obligation into one on integers |
//! | A move on any subset | `digits` reads it, `ranks` and `kinds` count the items, and `subsets` finds a winning one |
//! | A law that an automaton computes | `regular` |
//! | Without edits or tallies | `short`, for one short length at a time |
//! | Beside the proof | `sample`, `edges` and `editorial` |

mod after;
mod digits;
mod domain;
mod edges;
mod edit;
pub mod editorial;
pub mod game;
pub mod induction;
mod kinds;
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

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use lastmove_game::{Budget, Position, Span, Sum};
use lastmove_reader::RuleFailure;
use lastmove_rules::{Game, Machine};
use lastmove_terms::{Decider, Factor, Formula, Function, Lemma, Rewrite, Symbolic, Term, Var};

use self::domain::Measure;
pub use self::domain::is_natural;
use self::game::{ListGame, Move, Shape, State};
use self::induction::{Induction, Pick};
use self::regular::Learnt;
use self::sample::Sampler;
use self::step::{Goal, Step};
use self::tally::{ByTally, COLUMN, INDEX, Tally, item, settled};
use self::tallying::tallied;
use self::weakening::Region;
use self::witness::Witness;
use crate::Unproved;
use crate::claim::{Assertion, Reading};
use crate::heaps::LENGTH;
use crate::middle::{self, Table};
use crate::obligation::{
    ESCAPES, KEEPS_VALUE, MAY_DRAW, MISERE_VALUES, MISSES_VALUE, NEGATIVE_VALUE, NO_MOVE_LEFT, NO_WINNING_MOVE,
    WIN_VALUES,
};
use crate::play::Play;
use crate::unproved::Result;

/// How many small positions suggest the winning move, and how many are compared with the compiled rules.
pub const EXAMPLES: usize = 300;
const COMPARED: usize = 60;
/// How many positions a law for the middle of the game is fitted to, if it has no other fields, and their greatest length.
const FITTED: usize = 600;
const LONGEST_FITTED: usize = 11;
/// A plan for a move on a subset is cheap to try on a long list, and only there do some of them fail.
const LONGEST_PLANNED: usize = 16;

/// All that is known of a game before any law.
#[derive(Debug)]
pub struct ListModel {
    game: ListGame,
    asked: Region,
    openings: Vec<Step>,
    /// It holds every position that play reaches, the endings included.
    domain: Region,
    steps: Vec<Step>,
    measures: Vec<Measure>,
    /// Where `result` says `WIN`, and `LOSE`, in tallies.
    won: Formula,
    lost: Formula,
}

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

/// The ends of `Heaps` are the least and the greatest, which is what a move can be seen to change.
struct SortedEnds;

impl Rewrite for SortedEnds {
    fn factor(&mut self, factor: &Factor) -> Term {
        match factor.as_applied(Function::Item) {
            Some([index]) if *index == 0.into() => Tally::over_all(Function::Min, item(INDEX)).term(),
            Some([index]) if index + 1 == LENGTH.into() => Tally::over_all(Function::Max, item(INDEX)).term(),
            _ => factor.descend(self),
        }
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        formula.descend(self)
    }
}

fn in_tallies<T: Symbolic>(expression: &T, shape: &Shape, budget: &Budget) -> T {
    let tallied = tallied(expression, budget);
    if shape.is_sorted() { tallied.rewrite(&mut SortedEnds) } else { tallied }
}

impl Assertion {
    fn in_tallies(&self, shape: &Shape, budget: &Budget) -> Self {
        match self {
            Self::Grundy(value) => Self::Grundy(in_tallies(value, shape, budget)),
            _ => Self::Wins(in_tallies(&self.winning(), shape, budget)),
        }
    }

    /// Refuses a law that has a loop which is no tally, before any work is spent on it.
    fn check_tallies(&self) -> Result<()> {
        let (law, mut is_whole) = (self.winning(), true);
        law.find(&mut |node| {
            is_whole &= node.binder().is_none_or(|binder| {
                let reads = |place: &Term| place.mentions(binder.var);
                [INDEX, COLUMN].contains(&binder.var) || !tally::places_read(&law).iter().any(reads)
            });
            false
        });
        let reason = "the law is not made of sums, counts, xors and extremes of items and their neighbours";
        if is_whole { Ok(()) } else { Err(Unproved::because(reason)) }
    }
}

fn exclude_failures(region: &Region, failures: &[RuleFailure], decider: &mut Decider) -> Result<()> {
    failures.iter().try_for_each(|failure| {
        let (when, reason) = (digits::opened(&failure.when, decider.budget()), failure.obstacle().reason);
        let shown = region.exclude(&when, failure.span, &reason, decider);
        shown.or_else(|_| region.exclude(&tallied(&when, decider.budget()), failure.span, &reason, decider))
    })
}

impl ListModel {
    fn read(game: ListGame, decider: &mut Decider) -> Result<Self> {
        let budget = &decider.budget().clone();
        let read = |moves: &[Move], shape: &Shape| -> Result<Vec<Step>> {
            moves.iter().map(|rule| Step::read(rule, &shape.shape(), budget)).collect()
        };
        let (openings, steps) = (read(&game.openings, &game.question)?, read(&game.moves, &game.position)?);
        let asked = domain::of_questions(&game.known, game.question.is_sorted(), budget);
        exclude_failures(&asked, &game.start_failures, decider)?;

        let domain = domain::find(&game, &asked, &openings, &steps, decider)?;
        exclude_failures(&domain, &game.endings.failures, decider)?;
        let [won, lost, drawn] = [&game.endings.won, &game.endings.lost, &game.endings.drawn]
            .map(|it| in_tallies(it, &game.position, budget));
        domain.exclude(&drawn, Span::default(), MAY_DRAW, decider)?;
        let measures = domain::measures(&game, &domain, &steps, decider);
        let model = Self { game, asked, openings, domain, steps, measures: Vec::new(), won, lost };
        let measures = measures.or_else(|why| regular::termination::measures(&model, budget).ok_or(why))?;
        Ok(Self { measures, ..model })
    }

    pub fn covers(&self, question: &Position) -> bool {
        let is_assumed = |state: State| {
            state.items.iter().all(|&item| item >= 0) && state.assignment().holds(&self.game.assumed) == Some(true)
        };
        self.game.question.state(question, &[]).is_some_and(is_assumed)
    }

    /// Whether a position lies in the domain.
    fn has(&self, state: &State) -> bool {
        state.assignment().holds(&self.domain.formula()) == Some(true)
    }

    /// What a law of the domain gives: the Grundy value, or else 1 for a win and 0 for a loss. `None` is `END`.
    fn value_of(&self, state: Option<&State>, law: impl Fn(&State) -> Option<i128>) -> Option<i128> {
        state.map_or(Some(self.game.misere.into()), |state| self.has(state).then(|| law(state))?)
    }

    fn value(&self, sum: &Sum, law: impl Fn(&State) -> Option<i128>) -> Option<i128> {
        match &sum[..] {
            [] => self.value_of(None, law),
            [only] => self.value_of(Some(&self.game.position.state(only, &[])?), law),
            _ => None,
        }
    }

    fn winning_move(&self, from: &Sum, law: impl Fn(&State) -> Option<i128>) -> Option<Sum> {
        self.value(from, &law)?;
        self.game.move_to(from, |after| self.value_of(after, &law) == Some(0))
    }

    fn has_choices(&self) -> bool {
        self.steps.iter().any(Step::has_choices)
    }

    fn playing(&self) -> Formula {
        !&self.won & !&self.lost
    }

    fn with_result(&self, law: &Assertion) -> Assertion {
        law.except(&self.lost, false).except(&self.won, true)
    }

    /// The formulas in which the rules test a position.
    fn tests(&self) -> Vec<Formula> {
        let guards = self.steps.iter().map(Step::is_legal);
        guards.chain([self.won.clone(), self.lost.clone(), self.domain.formula(), self.asked.formula()]).collect()
    }

    /// The claim, said of an item that a field points to in the place of each of its extremes. Where the last move
    /// bars a heap, it matters whether that is the greatest.
    fn of_marked_items(&self, claim: &Formula) -> Vec<Formula> {
        let is_mark = |&word: &usize| {
            let marks = |step: &Step| {
                let mark = step.rule.target.as_ref().and_then(|target| target.words[word].as_var());
                mark.is_some_and(|var| step.indices().contains(&var))
            };
            self.steps.iter().any(marks)
        };
        let of_item = |word: usize| {
            let mark = Term::field(word);
            claim.rewrite(&mut ByTally(|tally: &Tally| if tally.is_extreme() { tally.at(&mark) } else { tally.term() }))
        };
        self.game.position.layout.indices().filter(is_mark).map(of_item).collect()
    }

    /// Small positions in play, and who wins them.
    fn table(&self, machine: &mut Machine) -> Result<Table> {
        let (game, shape, mut table) = (&self.game, &self.game.position, Table::new());
        let sampler = |shape| Sampler { longest: LONGEST_FITTED, ..Sampler::new(shape, 3, &self.tests()) };
        let states = sampler(shape).states(&self.domain, FITTED * (1 + 2 * shape.words().len().min(2)));
        let questions = sampler(&game.question).states(&self.asked, COMPARED);
        sample::on_each_board(game, states, &questions, machine, |states, machine| {
            let rows = states.iter().filter(|state| game.ending(state) == Some(None));
            let rows = rows.filter_map(|state| Some((shape.position(state)?, state.assignment())));
            table.extend(Play::new(machine, game.misere).of_outcomes().table(rows)?);
            Ok(())
        })?;
        Ok(table)
    }

    /// Shows that a law in tallies is true of the whole domain, wherever `result` does not end the game.
    fn discharge(&self, law: &Assertion, decider: &mut Decider) -> Result<Vec<Pick>> {
        let (shape, playing, misere) = (&self.game.position, self.playing(), self.game.misere);
        let mut induction = Induction { region: &self.domain, steps: &self.steps, decider };
        let mut sampler = Sampler::new(shape, 8, &[self.tests(), vec![law.winning()]].concat());
        if self.has_choices() {
            sampler.longest = LONGEST_PLANNED;
        }
        let samples = sampler.states(&self.domain, EXAMPLES);
        let sum = Tally::over_all(Function::Add, item(INDEX)).term();
        let tests = [law.winning(), playing.clone(), Formula::ge(sum, 1), self.domain.facts.clone()];
        let witnesses = |less: &Term| Witness::suggested_by(&tests, less);

        if let Assertion::Grundy(value) = &self.with_result(law) {
            if misere {
                return Err(Unproved::because(MISERE_VALUES));
            }
            induction.exclude(&self.won, Span::default(), WIN_VALUES)?;
            let other = Term::field(sampler.words);
            return values(&mut induction, &self.steps, &playing, value, &other, &witnesses(&other), &samples);
        }
        let (wins, witnesses) = (law.winning(), witnesses(&0.into()));
        let (losing, to_loss) = (playing.clone() & !&wins, Goal::new(!self.with_result(law).winning(), !misere));
        induction.avoids(&losing, &to_loss, ESCAPES)?;
        let mut winning = playing & wins;
        if misere {
            induction.reaches(&losing, &Goal::new(Formula::TRUE, true), &witnesses, &samples, NO_MOVE_LEFT)?;
            let some_move = |step: &Step| Formula::exists(&step.rule.binders, step.rule.guard.clone());
            winning = winning & Formula::any(self.steps.iter().map(some_move));
        }
        induction.reaches(&winning, &to_loss, &witnesses, &samples, NO_WINNING_MOVE)
    }

    /// Shows that the claim is what the law says of each opening. Both are in tallies.
    fn conclude(&self, law: &Assertion, claim: &Assertion, decider: &mut Decider) -> Result<()> {
        let mut openings = Induction { region: &self.asked, steps: &self.openings, decider };
        let reason = "the claim may not be a law of the position that a question opens at";
        if let (Assertion::Grundy(value), Assertion::Grundy(claimed)) = (law, claim) {
            let other = Term::from(Var::fresh());
            let differs = Goal { test: Formula::unequal(value, &other), at_end: Formula::unequal(&other, 0) };
            return openings.avoids(&Formula::equal(claimed, other), &differs, reason);
        }
        let to_loss = Goal::new(!law.winning(), !self.game.misere);
        openings.avoids(&claim.winning(), &to_loss, reason)?;
        openings.avoids(&!claim.winning(), &to_loss.opposite(), reason)
    }
}

/// Shows that `value` is the Grundy value. The induction has at least all the moves, and `sure` has only real ones.
/// `other` is the word after those of a position.
pub fn values(
    induction: &mut Induction<'_>,
    sure: &[Step],
    playing: &Formula,
    value: &Term,
    other: &Term,
    witnesses: &[Witness],
    samples: &[State],
) -> Result<Vec<Pick>> {
    induction.exclude(&(playing.clone() & Formula::lt(value, 0)), Span::default(), NEGATIVE_VALUE)?;
    let to_other = Goal { test: Formula::equal(value, other), at_end: Formula::equal(other, 0) };
    induction.avoids(&(playing.clone() & to_other.test.clone()), &to_other, KEEPS_VALUE)?;

    let with_smaller = |(at, state): (usize, &State)| {
        let smaller = (at as i128).checked_rem(state.assignment().term(value)?)?;
        Some(State { words: [&state.words[..], &[smaller]].concat(), items: state.items.clone() })
    };
    let samples = samples.iter().enumerate().filter_map(with_smaller).collect_vec();
    let from = playing.clone() & Formula::ge(other, 0) & Formula::lt(other, value);
    Induction { steps: sure, region: induction.region, decider: induction.decider }.reaches(
        &from,
        &to_other,
        witnesses,
        &samples,
        MISSES_VALUE,
    )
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
        let planned = || {
            let state = model.game.in_play(from).filter(|state| model.has(state))?;
            let is_loss = |after: Option<&State>| model.value_of(after, law) == Some(0);
            let mut plans = self.picks.iter().filter_map(Pick::plan);
            model.game.sum(plans.find_map(|plan| plan.play(&model.steps, &state, is_loss))?.as_ref())
        };
        planned().or_else(|| model.winning_move(from, law))
    }
}
