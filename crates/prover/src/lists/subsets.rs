//! Winning moves that choose something for every item at once.
//!
//! A [`Plan`] does one thing to the items that pass a test, or to so many of them, and another to the rest: lower half of
//! the heaps above the least to the least, and leave the others. Small positions show which plans to try. It is then
//! enough to refute that the position is won and yet each plan fails. The one lemma is that of n items that pass a test,
//! any number up to n can be picked.

use std::collections::HashMap;
use std::ops::ControlFlow;

use itertools::Itertools;
use lastmove_game::Budget;
use lastmove_terms::{Binder, Factor, Formula, Function, Knowledge, Rewrite, Subexpression, Symbolic, Term};

use super::digits::{choices_in, chosen, is_chosen};
use super::game::{Move, Run, State};
use super::step::{Goal, Step};
use super::tally::{INDEX, Tally, has_loop_variable, indices, is_inside, item, item_tests, remainders, settled};
use crate::heaps::{LENGTH, is_item};
use crate::unproved::Result;

/// The most choices that a move may make for each item.
const MOST_CHOICES: usize = 2;
const MOST_PLANS: usize = 20_000;

/// How to make the choices of one kind of move. Its terms speak of the item at [`INDEX`].
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub step: usize,
    pub test: Formula,
    /// How many of the items that pass the test are picked, unless all are.
    pub count: Option<Term>,
    /// The choices for an item that is picked, and for any other.
    pub picked: Vec<Term>,
    pub others: Vec<Term>,
}

/// Puts terms about the item at [`INDEX`] in the place of the choices.
struct Choosing<'a>(&'a [Term]);

/// What a move with one run does to the item at [`INDEX`] for these choices: when it stays, and what it becomes.
pub fn fate(rule: &Move, choices: &[Term]) -> Option<(Formula, Term)> {
    let [run] = &rule.target.as_ref()?.runs[..] else { return None };
    let run = run.rewrite(&mut Choosing(choices)).substitute(run.binders.first()?.var, INDEX);
    let Run { guard, value, .. } = Knowledge::of([&is_inside(&INDEX.into())]).simplify(&run);
    Some((guard, value))
}

impl Rewrite for Choosing<'_> {
    fn factor(&mut self, factor: &Factor) -> Term {
        match factor.as_applied(Function::Chosen) {
            Some([choice, index]) if let Some(own) = choice.as_constant().and_then(|it| self.0.get(it as usize)) => {
                let index = index.rewrite(self);
                Term::choose(is_inside(&index), own.substitute(INDEX, &index), 0.into())
            }
            _ => factor.descend(self),
        }
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        formula.descend(self)
    }
}

/// The values of a term at each index.
fn at_each(term: &Term, state: &State) -> Option<Vec<i128>> {
    let mut at = state.assignment();
    let term = settled(term, &mut at);
    let (index, mut values) = ([Binder { var: INDEX, set: indices() }], Vec::new());
    at.for_all(&index, &Formula::TRUE, &mut |at| at.term(&term).map(|value| values.push(value)))?;
    Some(values)
}

/// What a move leaves with these choices, if they are legal for some values of its variables. `None` is `END`.
fn made(
    rule: &Move,
    state: &State,
    choices: Vec<Vec<i128>>,
    mut is_good: impl FnMut(Option<&State>) -> bool,
) -> Option<Option<State>> {
    let mut at = state.assignment();
    at.choices = choices;
    let rule = settled(rule, &mut at);
    let good = at.each(&rule.binders, &rule.guard, &mut |at| {
        let after = if let Some(target) = &rule.target { Some(target.state(at)?) } else { None };
        Some(if is_good(after.as_ref()) { ControlFlow::Break(after) } else { ControlFlow::Continue(()) })
    });
    good?
}

impl Plan {
    /// The choices at a position, where the first items that pass the test are picked, or else the last.
    fn choices(&self, from_last: bool, mut values: impl FnMut(&Term) -> Option<Vec<i128>>) -> Option<Vec<Vec<i128>>> {
        let mut is_picked = values(&self.test.clone().into())?;
        if let Some(count) = &self.count {
            let (passing, wanted) = (is_picked.iter().sum::<i128>(), values(count)?.first().copied().unwrap_or(0));
            let spare = usize::try_from(passing - wanted).ok().filter(|_| wanted >= 0)?;
            let places = is_picked.iter().positions(|&passes| passes == 1).collect_vec();
            let dropped = if from_last { &places[..spare] } else { &places[places.len() - spare..] };
            dropped.iter().for_each(|&at| is_picked[at] = 0);
        }
        let choice = |(picked, other): (&Term, &Term)| {
            let each = itertools::izip!(&is_picked, values(picked)?, values(other)?);
            Some(each.map(|(&is_picked, picked, other)| if is_picked == 1 { picked } else { other }).collect())
        };
        self.picked.iter().zip(&self.others).map(choice).collect()
    }

    /// The move that it makes from a position of any size, if that passes the test. `None` is `END`.
    pub fn play(
        &self,
        steps: &[Step],
        state: &State,
        is_good: impl FnMut(Option<&State>) -> bool,
    ) -> Option<Option<State>> {
        made(&steps[self.step].rule, state, self.choices(false, |term| at_each(term, state))?, is_good)
    }

    /// A formula that holds if no move meets the goal. `mark` is the number of a choice that nothing else uses.
    pub fn fails(&self, steps: &[Step], goal: &Goal, mark: usize) -> Result<Formula> {
        let is_marked = if self.count.is_some() { Formula::ge(chosen(mark, INDEX), 1) } else { Formula::TRUE };
        let is_picked = self.test.clone() & is_marked;
        let choices = self.picked.iter().zip(&self.others);
        let choices = choices.map(|(picked, other)| Term::choose(is_picked.clone(), picked.clone(), other.clone()));
        let misses = steps[self.step].misses(goal)?.rewrite(&mut Choosing(&choices.collect_vec()));
        let misses = Knowledge::default().simplify(&misses);
        let Some(count) = &self.count else { return Ok(misses) };
        let [passing, picked] =
            [self.test.clone(), is_picked].map(|test| Tally::over_all(Function::Add, test.into()).term());
        Ok((Formula::ge(count, 0) & Formula::le(count, passing)).implies(Formula::equal(picked, count) & misses))
    }
}

/// What plans are put together from.
struct Parts {
    tests: Vec<Formula>,
    counts: Vec<Option<Term>>,
    choices: Vec<Term>,
}

/// The numbers that a guard compares a count of chosen items with. Such a bound is often met.
fn sizes(guard: &Formula) -> Vec<Term> {
    let is_count = |(factor, _): &&(Factor, i128)| matches!(factor, Factor::Fold(_, fold) if fold.body.has(is_chosen));
    let size = |part: &Formula| {
        let (Formula::Zero(term) | Formula::NonNegative(term)) = part else { return None };
        let (count, times) = term.parts().iter().find(is_count).filter(|(_, times)| times.abs() == 1)?;
        Some(Term::from(count.clone()) - term * *times).filter(|size| !has_loop_variable(size) && !size.has(is_chosen))
    };
    guard.conjuncts().iter().filter_map(size).collect()
}

/// By how much the two sides of each equation between totals in a law differ, either way.
fn imbalances(law: &Formula) -> Vec<Term> {
    let mut found = Vec::new();
    law.find(&mut |node| {
        if let Subexpression::Formula(Formula::Zero(term)) = node
            && !Tally::all_in(term).is_empty()
            && !has_loop_variable(term)
            && term.parts().iter().all(|(factor, _)| !is_item(factor))
        {
            found.extend([term.clone(), -term]);
        }
        false
    });
    found
}

impl Parts {
    /// Those that the law and a move's guard suggest, the simplest first.
    fn suggested_by(law: &Formula, guard: &Formula) -> Self {
        let (own, both) = (item(INDEX), Term::from(law.clone()) + guard.clone());
        let [least, greatest] = [Function::Min, Function::Max].map(|it| Tally::over_all(it, own.clone()).term());
        let moduli = remainders(&both).into_iter().map(|(modulus, _)| modulus).unique().collect_vec();

        let given = item_tests(&both).into_iter().chain(moduli.iter().map(|&modulus| Formula::divides(modulus, &own)));
        let by_rank = [Formula::equal(&own, &least), Formula::equal(&own, &greatest), Formula::equal(&own, 0)];
        let tests = given.chain(by_rank).flat_map(|test| [!&test, test]);

        let tallies = Tally::all_in(law).into_iter().filter(|it| it.function == Function::Add).map(|it| it.term());
        let totals = tallies.chain([LENGTH.into()]).collect_vec();
        let excesses = itertools::iproduct!([0, 1], &totals, &moduli).map(|(less, all, &by)| (all - less).modulo(by));
        let counts = sizes(guard).into_iter().chain([1, 2].map(Term::from)).chain(excesses).chain(imbalances(law));
        let counts = counts.chain(totals.iter().map(|all| all - 1));

        // A choice is an amount that is taken as often as one that is left, and may count from 1.
        let amounts = [0.into(), 1.into(), least].into_iter().chain(moduli.iter().map(|&it| own.modulo(it)));
        let choices = amounts.flat_map(|amount| [&own - &amount, amount]).flat_map(|choice| [&choice - 1, choice]);
        let choices = choices.filter(|choice| choice.as_constant().is_none()).sorted_by_key(|it| it.offset().abs());
        Self {
            tests: [Formula::TRUE].into_iter().chain(tests).unique().collect(),
            counts: [None].into_iter().chain(counts.unique().map(Some)).collect(),
            choices: [0.into(), 1.into()].into_iter().chain(choices).unique().collect(),
        }
    }
}

/// A small position, with what has been computed there.
struct Trial<'a> {
    state: &'a State,
    values: HashMap<Term, Option<Vec<i128>>>,
    verdicts: HashMap<Vec<Vec<i128>>, bool>,
}

impl Trial<'_> {
    /// Whether the plan meets the goal, whichever end it picks from.
    fn succeeds(&mut self, plan: &Plan, rule: &Move, goal: &Goal) -> bool {
        let state = self.state;
        let is_good = |after: Option<&State>| {
            let Some(after) = after else { return state.assignment().holds(&goal.at_end) == Some(true) };
            let words = [&after.words[..], &state.words[after.words.len()..]].concat();
            State { words, items: after.items.clone() }.assignment().holds(&goal.test) == Some(true)
        };
        [false, true].into_iter().take(1 + usize::from(plan.count.is_some())).all(|from_last| {
            let values = |term: &Term| self.values.entry(term.clone()).or_insert_with(|| at_each(term, state)).clone();
            plan.choices(from_last, values).is_some_and(|choices| {
                *self.verdicts.entry(choices).or_insert_with_key(|it| made(rule, state, it.clone(), is_good).is_some())
            })
        })
    }
}

/// The plans for one kind of move, the simplest first, each with the positions from which it meets the goal.
pub fn plans(steps: &[Step], step: usize, goal: &Goal, states: &[&State], budget: &Budget) -> Vec<(Plan, Vec<usize>)> {
    let (rule, count) = (&steps[step].rule, choices_in(&steps[step].rule));
    if !(1..=MOST_CHOICES).contains(&count) {
        return Vec::new();
    }
    let Parts { tests, counts, choices } = Parts::suggested_by(&goal.test, &rule.guard);
    let trial = |&state| Trial { state, values: HashMap::new(), verdicts: HashMap::new() };
    let mut trials = states.iter().map(trial).collect_vec();

    // A choice between yes and no has only those two.
    let is_flag = |choice: usize| {
        rule.guard.conjuncts().iter().any(
            |part| matches!(!part, Formula::Exists(it) if it.body == Formula::ge(chosen(choice, it.binder.var), 2)),
        )
    };
    let ways = (0..count).map(|choice| choices[..if is_flag(choice) { 2 } else { choices.len() }].to_vec());
    let ways = ways.multi_cartesian_product().collect_vec();
    let keeps = |way: &&Vec<Term>| fate(rule, way) == Some((Formula::TRUE, item(INDEX)));
    let resting = ways.iter().find(keeps).map_or(&ways[..2], std::slice::from_ref);

    let mut found = Vec::new();
    for (count, test, others, picked) in itertools::iproduct!(counts, tests, resting, &ways).take(MOST_PLANS) {
        let plan = Plan { step, test, count, picked: picked.clone(), others: others.clone() };
        let solved = trials.iter_mut().positions(|trial| trial.succeeds(&plan, rule, goal)).collect_vec();
        let is_enough = solved.len() == states.len();
        found.extend((!solved.is_empty()).then_some((plan, solved)));
        if is_enough || budget.check().is_err() {
            break;
        }
    }
    found
}
