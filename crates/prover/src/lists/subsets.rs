//! Winning moves that choose something for every item at once.
//!
//! A [`Plan`] does one thing to the items that pass a test, or to so many of them, and another to the rest: lower half of
//! the heaps above the least to the least, and leave the others. Small positions show which plans to try. It is then
//! enough to refute that the position is won and yet each plan fails. The one lemma is that of n items that pass a test,
//! any number up to n can be picked.

use std::collections::HashMap;
use std::ops::ControlFlow;

use itertools::Itertools;
use lastmove_terms::{Binder, Factor, Formula, Function, Rewrite, Subexpression, Symbolic, Term};

use super::digits::{choices_in, chosen, is_chosen};
use super::game::{Move, State};
use super::step::{Goal, Step};
use super::tally::{INDEX, Tally, everywhere, has_loop_variable, indices, item, of_one_item};
use crate::heaps::{LENGTH, is_item};
use crate::unproved::Result;

/// The most choices that a move may make for each item.
const MOST_CHOICES: usize = 2;
const LARGEST_MODULUS: i128 = 8;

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
pub struct Choosing<'a>(pub &'a [Term]);

impl Rewrite for Choosing<'_> {
    fn factor(&mut self, factor: &Factor) -> Term {
        match factor.as_applied(Function::Chosen) {
            Some([choice, index]) if let Some(own) = choice.as_constant().and_then(|it| self.0.get(it as usize)) => {
                own.substitute(INDEX, index.rewrite(self))
            }
            _ => factor.descend(self),
        }
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        formula.descend(self)
    }
}

/// The values of a term at each index. The tallies in it are computed once.
fn at_each(term: &Term, state: &State) -> Option<Vec<i128>> {
    let mut at = state.assignment();
    let known = |tally: Tally| Some((tally.term().as_factor()?.clone(), at.term(&tally.term())?.into()));
    let term = term.replace(&Tally::all_in(term).into_iter().filter_map(known).collect_vec());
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

impl Parts {
    /// Those that the law and a move's guard suggest, the simplest first.
    fn suggested_by(law: &Formula, rule: &Move) -> Self {
        let (own, all) = (item(INDEX), Term::from(law.clone()) + rule.guard.clone());
        let [least, greatest] = [Function::Min, Function::Max].map(|it| Tally::over_all(it, own.clone()).term());
        let (mut tests, mut moduli, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
        all.find(&mut |node| {
            if let Subexpression::Formula(test @ (Formula::Zero(_) | Formula::NonNegative(_) | Formula::Divides(..))) =
                node
            {
                let of_item = of_one_item(&test.clone().into()).map(|(test, _)| Formula::ge(test, 1));
                tests.extend(of_item.into_iter().flat_map(|test| [!&test, test]));
            }
            match node {
                Subexpression::Formula(Formula::Divides(modulus, _)) => moduli.extend(modulus.as_constant()),
                Subexpression::Factor(Factor::Apply(Function::Mod, pair)) => moduli.extend(pair[1].as_constant()),
                // A bound on how many items are chosen is often met.
                Subexpression::Formula(Formula::Zero(term) | Formula::NonNegative(term)) => {
                    let is_size = |(factor, _): &&(Factor, i128)| {
                        matches!(factor, Factor::Fold(..)) && Term::from(factor.clone()).has(is_chosen)
                    };
                    if let Some((factor, times @ (1 | -1))) = term.parts().iter().find(is_size) {
                        sizes.push(Term::from(factor.clone()) - term * *times);
                    }
                }
                Subexpression::Factor(_) | Subexpression::Formula(_) => {}
            }
            false
        });
        let moduli = moduli.into_iter().filter(|it| (2..=LARGEST_MODULUS).contains(it)).unique().collect_vec();
        let remainders = moduli.iter().map(|&modulus| own.modulo(modulus)).collect_vec();
        let tests = [Formula::TRUE].into_iter().chain(remainders.iter().map(|it| Formula::ge(it, 1))).chain(tests);
        let by_rank = [
            Formula::gt(&own, &least),
            Formula::equal(&own, &least),
            Formula::equal(&own, &greatest),
            Formula::lt(&own, &greatest),
        ];

        let tallies = Tally::all_in(law).into_iter().filter(|it| it.function == Function::Add).map(|it| it.term());
        let totals = tallies.chain([LENGTH.into()]).collect_vec();
        let excesses = itertools::iproduct!([0, 1], &totals, &moduli)
            .map(|(less, total, &modulus)| (total - less).modulo(modulus));
        sizes.retain(|size| !has_loop_variable(size) && !size.has(|factor| is_chosen(factor) || is_item(factor)));
        let counts =
            sizes.into_iter().chain([1, 2].map(Term::from)).chain(excesses).chain(totals.iter().map(|total| total - 1));

        // A choice is an amount that is taken as often as one that is left.
        let amounts = [0.into(), 1.into(), least].into_iter().chain(remainders.iter().cloned()).collect_vec();
        let choices = amounts.iter().cloned().chain(amounts.iter().map(|amount| &own - amount));
        let choices = choices
            .flat_map(|choice| [choice.clone(), choice - 1])
            .filter(|it| it.as_constant().is_none_or(|it| it >= 0));
        Self {
            tests: tests.chain(by_rank).chain([Formula::ge(&own, 1)]).unique().collect(),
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
pub fn plans(steps: &[Step], step: usize, goal: &Goal, states: &[&State]) -> Vec<(Plan, Vec<usize>)> {
    let (rule, count) = (&steps[step].rule, choices_in(&steps[step].rule));
    if !(1..=MOST_CHOICES).contains(&count) {
        return Vec::new();
    }
    let Parts { tests, counts, choices } = Parts::suggested_by(&goal.test, rule);
    let trial = |&state| Trial { state, values: HashMap::new(), verdicts: HashMap::new() };
    let mut trials = states.iter().map(trial).collect_vec();

    // A choice between yes and no has only those two.
    let is_flag = |choice: usize| rule.guard.conjuncts().contains(&everywhere(&Formula::lt(chosen(choice, INDEX), 2)));
    let ways = (0..count).map(|choice| choices[..if is_flag(choice) { 2 } else { choices.len() }].to_vec());
    let ways = ways.multi_cartesian_product().collect_vec();
    let keeps = |way: &&Vec<Term>| {
        let runs = rule.target.iter().flat_map(|target| &target.runs).map(|run| run.rewrite(&mut Choosing(way)));
        runs.into_iter()
            .any(|run| run.guard == Formula::TRUE && run.binders.first().is_some_and(|it| run.value == item(it.var)))
    };
    let resting = ways.iter().find(keeps).map_or(&ways[..2], std::slice::from_ref);

    let mut found = Vec::new();
    for (count, test, others, picked) in itertools::iproduct!(counts, tests, resting, &ways) {
        let plan = Plan { step, test, count, picked: picked.clone(), others: others.clone() };
        let solved = trials.iter_mut().positions(|trial| trial.succeeds(&plan, rule, goal)).collect_vec();
        let is_enough = solved.len() == states.len();
        found.extend((!solved.is_empty()).then_some((plan, solved)));
        if is_enough {
            break;
        }
    }
    found
}
