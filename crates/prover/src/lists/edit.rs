//! A move as an edit: the new list is stretches of the old one, and some new items.
//!
//! Most edits are *local*: the old list is cut at a few places, and all other items are kept. `a[:i] + (x,) + a[i + 1:]`
//! removes the item at `i` and adds `x`. One that drops or changes a whole stretch, as `a[:i] + a[j:]` does, is not.

use itertools::Itertools;
use lastmove_game::Budget;
use lastmove_terms::{Binder, Factor, Formula, Function, Knowledge, Set, Subexpression, Symbolic, Term, Var};

use super::digits::{is_chosen, reads_list};
use super::game::{Move, Run, Target};
use super::tally::{INDEX, Tally, always, has_loop_variable, is_inside, item, places_read};
use super::tallying::tallied_where;
use crate::heaps::{LENGTH, is_item};

/// The most places that one move may cut.
const MOST_PLACES: usize = 4;

/// An index of the old list, and whether it is one that lies inside and has not been named before.
#[derive(Clone, Debug)]
pub struct Removed {
    pub index: Term,
    pub counts: Formula,
}

#[derive(Clone, Debug)]
pub struct Added {
    pub present: Formula,
    pub value: Term,
    /// Its index in the new list, if the order is known.
    pub index: Term,
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub target: Target,
    /// What holds of the words, the length and the move's variables, whatever the items are.
    pub given: Formula,
    /// If it is not local, nothing is listed as removed or added.
    pub is_local: bool,
    /// Whether the move chooses something for every item.
    pub has_choices: bool,
    pub removed: Vec<Removed>,
    pub added: Vec<Added>,
    /// The index at which each run begins and then the length, if the order of the new list is known.
    pub offsets: Option<Vec<Term>>,
    pub length: Term,
    /// Whether it is local, the length stays, and each item that is kept stays at its index.
    pub in_place: bool,
    pub budget: Budget,
}

/// Each index, and the condition that it lies inside the list and differs from those before it.
pub fn distinct(places: &[Term]) -> Vec<Removed> {
    let removed = |(at, index): (usize, &Term)| Removed {
        index: index.clone(),
        counts: is_inside(index) & differs(index, &places[..at]),
    };
    places.iter().enumerate().map(removed).collect()
}

pub fn differs(index: &Term, others: &[Term]) -> Formula {
    Formula::all(others.iter().map(|other| Formula::unequal(index, other)))
}

impl Run {
    /// For a run over a range: whether it has an item for this value of its variable, and which.
    fn at(&self, index: &Term) -> Option<(Formula, Term)> {
        let binder = self.binders.first()?;
        let present = (binder.constraint() & self.guard.clone()).substitute(binder.var, index);
        Some((present, self.value.substitute(binder.var, index)))
    }

    /// The values of its variable that its guard or its value singles out.
    fn exceptions(&self) -> Vec<Term> {
        let (Some(binder), mut found) = (self.binders.first(), Vec::new()) else { return Vec::new() };
        (self.value.clone() + self.guard.clone()).find(&mut |node| {
            if let Subexpression::Formula(Formula::Zero(term)) = node
                && term.coefficient(binder.var).abs() == 1
            {
                found.push(binder.term() - term * term.coefficient(binder.var));
            }
            false
        });
        found.retain(|place| !place.mentions(binder.var) && !place.has(is_item));
        found
    }

    /// The same items, as two runs without a guard if this one only skips a place, as `pop` makes it do.
    fn without_gap(&self, holds: impl Fn(Formula) -> bool) -> Vec<Self> {
        let (Some((start, stop)), [gap]) = (self.range(), &self.exceptions()[..]) else { return vec![self.clone()] };
        let var = self.binders[0].var;
        if self.guard != Formula::unequal(var, gap) || !holds(Formula::le(start, gap) & Formula::lt(gap, stop)) {
            return vec![self.clone()];
        }
        let part = |set| Self { binders: vec![Binder { var, set }], guard: Formula::TRUE, value: self.value.clone() };
        vec![part(Set::range(start, gap)), part(Set::range(gap + 1, stop))]
    }
}

/// The few indices of the old list apart from which these runs keep each item once, and have no other.
fn places_cut(runs: &[Run], holds: impl Fn(Formula) -> bool) -> Option<Vec<Term>> {
    let is_kept = |index: &Term, places: &[Term]| {
        let copies = runs.iter().filter_map(|run| run.at(index)).collect_vec();
        let count = copies.iter().fold(Term::from(0), |count, copy| count + copy.0.clone());
        let same = copies.iter().map(|(present, value)| present.implies(Formula::equal(value, item(index))));
        holds(differs(index, places).implies(Formula::equal(count, is_inside(index)) & Formula::all(same)))
    };
    let (other, mut places) = (Term::from(Var::fresh()), runs.iter().flat_map(Run::exceptions).unique().collect_vec());
    let beside =
        |far: i128| runs.iter().filter_map(Run::range).flat_map(move |(start, stop)| [stop + far, start - 1 - far]);
    let mut gaps = (0..MOST_PLACES as i128).flat_map(beside).filter(|gap| !gap.has(is_item));
    while !is_kept(&other, &places) {
        places.push(gaps.find(|gap| !is_kept(gap, &places))?);
        if places.len() > MOST_PLACES {
            return None;
        }
    }
    Some(places)
}

impl Edit {
    /// `shape` is what holds of the position before the move. It is `None` if a run does not go through a range in order.
    pub fn read(step: &Move, shape: &Formula, budget: &Budget) -> Option<Self> {
        let all = Formula::ge(LENGTH, 0)
            & Formula::all(step.binders.iter().map(Binder::constraint))
            & step.guard.clone()
            & shape.clone();
        let given = Formula::all(all.conjuncts().iter().filter(|&part| !reads_list(part)).cloned());
        let holds = |formula: Formula| always(&given.implies(formula), budget);
        let mut target = step.target.clone()?;
        if target.runs.iter().any(|run| !run.binders.is_empty() && run.range().is_none()) {
            return None;
        }
        if !target.is_sorted {
            target.runs = target.runs.iter().flat_map(|run| run.without_gap(holds)).collect();
        }
        let has_choices = step.has(is_chosen);
        let cut = if has_choices { None } else { places_cut(&target.runs, holds) };
        let (is_local, places) = (cut.is_some(), cut.unwrap_or_default());

        let known = Knowledge::of([&given]);
        let settled = |test: Formula| {
            let test = known.simplify(&test);
            let open = Formula::all(test.conjuncts().iter().filter(|&part| !holds(part.clone())).cloned());
            if holds(!&open) { Formula::FALSE } else { open }
        };
        let is_dense = !target.is_sorted && target.runs.iter().all(|run| run.guard == Formula::TRUE);
        let (mut offsets, mut added, mut stays) = (vec![Term::from(0)], Vec::new(), Formula::TRUE);
        for run in &target.runs {
            let offset = offsets[offsets.len() - 1].clone();
            let Some((start, stop)) = run.range() else {
                added.push(Added { present: run.guard.clone(), value: run.value.clone(), index: offset.clone() });
                offsets.push(offset + 1);
                continue;
            };
            for (at, place) in places.iter().enumerate() {
                let (present, value) = run.at(place)?;
                let present = settled(present & differs(place, &places[..at]));
                added.push(Added { present, value: known.simplify(&value), index: &offset + place - start });
            }
            stays = stays & Formula::lt(start, stop).implies(Formula::equal(&offset, start));
            offsets.push(offset + known.simplify(&(stop - start).binary(Function::Max, 0)));
        }
        added.retain(|new| is_local && new.present != Formula::FALSE);
        let mut removed = distinct(&places);
        removed.iter_mut().for_each(|old| old.counts = settled(old.counts.clone()));
        removed.retain(|old| old.counts != Formula::FALSE);

        let length = if is_local {
            let shorter = removed.iter().fold(Term::from(LENGTH), |length, old| length - old.counts.clone());
            added.iter().fold(shorter, |length, new| length + new.present.clone())
        } else {
            tallied_where(&target.length(), &given, budget)
        };
        let keeps_length = (is_local || !length.has(is_item)) && holds(Formula::equal(&length, LENGTH));
        let in_place = is_local && is_dense && keeps_length && holds(stays);
        let length = if keeps_length { LENGTH.into() } else { length };
        let (offsets, budget) = (is_dense.then_some(offsets), budget.clone());
        Some(Self { target, given, is_local, has_choices, removed, added, offsets, length, in_place, budget })
    }

    /// The item at an index of the new list.
    pub fn item_at(&self, index: &Term) -> Option<Term> {
        Some(self.target.item_at(self.offsets.as_ref()?, index))
    }

    /// That some item of the new list fails a test of [`INDEX`] which speaks only of that item and the words. If the
    /// old items all `passed` it, their copies are not looked at again.
    pub fn breaks(&self, test: &Formula, passed: bool) -> Option<Formula> {
        let tally = Tally::over_all(Function::Add, self.renamed(&Term::from(!test))?);
        let is_same = passed && tally.each == (!test).into();
        let is_new = |run: &&Run| !is_same || run.value.as_applied(Function::Item).is_none();
        let fails = |run: &Run| {
            Formula::exists(&run.binders, run.guard.clone() & Formula::ge(tally.of_value(&0.into(), &run.value), 1))
        };
        let is_plain = tally.is_symmetric() && places_read(test) == [INDEX.into()] && Tally::all_in(test).is_empty();
        is_plain.then(|| Formula::any(self.target.runs.iter().filter(is_new).map(fails)))
    }

    /// The expression with the words and the length that the move leaves, if those are the same for all its moves.
    pub fn renamed<T: Symbolic>(&self, expression: &T) -> Option<T> {
        let words = (0..).map(Var).zip(self.target.words.iter().cloned()).chain([(LENGTH, self.length.clone())]);
        let pairs = words.filter(|pair| expression.mentions(pair.0)).map(|(var, new)| (Factor::Var(var), new));
        let pairs = pairs.collect_vec();
        pairs.iter().all(|(_, new)| !reads_list(new) && !has_loop_variable(new)).then(|| expression.replace(&pairs))
    }

    /// That the last item which changes falls or, without `last`, the first. No list of one length does so for ever.
    pub fn falls_in_order(&self, last: bool) -> Option<Formula> {
        let change = |old: &Removed| Some(self.item_at(&old.index)? - item(&old.index));
        let changes: Vec<Term> = self.removed.iter().map(change).collect::<Option<_>>()?;
        let places = || self.removed.iter().zip(&changes);
        let decides = |(old, change): (&Removed, &Term)| {
            let outranks = |other: &Term| Formula::gt((other - &old.index) * if last { 1 } else { -1 }, 0);
            let rises = |(other, change): (&Removed, &Term)| {
                other.counts.clone() & outranks(&other.index) & Formula::gt(change, 0)
            };
            old.counts.clone() & Formula::lt(change, 0) & !Formula::any(places().map(rises))
        };
        self.in_place.then(|| Formula::any(places().map(decides)))
    }
}
