//! A move as an edit: the old list is cut at a few places, and all other items are kept.
//!
//! `a[:i] + (x,) + a[i + 1:]` removes the item at `i` and adds `x`. So the sum afterwards is the sum before, less
//! `a[i]`, plus `x`, and likewise for an xor. A greatest value is that of the new items and of one item that is left.

use itertools::Itertools;
use lastmove_game::Budget;
use lastmove_terms::{Binder, Factor, Formula, Function, Knowledge, Rewrite, Set, Subexpression, Symbolic, Term, Var};

use super::game::{Move, Run, Target};
use super::tally::{COLUMN, INDEX, Tally, always, has_loop_variable, is_inside, item, places_read};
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
    target: Target,
    pub removed: Vec<Removed>,
    pub added: Vec<Added>,
    /// The index at which each run begins, if the order of the new list is known.
    offsets: Option<Vec<Term>>,
    pub length: Term,
    /// Whether the length stays, and each item that is kept stays at its index.
    pub in_place: bool,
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

    fn range(&self) -> Option<(&Term, &Term)> {
        match &self.binders[..] {
            [Binder { set: Set::Range { start, stop: Some(stop), step: 1 }, .. }] => Some((start, stop)),
            _ => None,
        }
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
}

impl Edit {
    /// `shape` is what holds of the position before the move. It is `None` if the move is no edit.
    pub fn read(step: &Move, shape: &Formula, budget: &Budget) -> Option<Self> {
        let all = Formula::ge(LENGTH, 0)
            & Formula::all(step.binders.iter().map(Binder::constraint))
            & step.guard.clone()
            & shape.clone();
        let given = Formula::all(all.conjuncts().iter().filter(|part| !part.has(is_item)).cloned());
        let holds = |formula: Formula| always(&given.implies(formula), budget);
        let target = step.target.clone()?;
        let long = target.runs.iter().filter(|run| !run.binders.is_empty()).collect_vec();
        let ranges: Vec<(&Term, &Term)> = long.iter().map(|run| run.range()).collect::<Option<_>>()?;

        // That an index which is none of the places is kept once if it lies inside, and else not at all.
        let is_kept = |index: &Term, places: &[Term]| {
            let copies = long.iter().filter_map(|run| run.at(index)).collect_vec();
            let count = copies.iter().fold(Term::from(0), |count, copy| count + copy.0.clone());
            let same = copies.iter().map(|(present, value)| present.implies(Formula::equal(value, item(index))));
            holds(differs(index, places).implies(Formula::equal(count, is_inside(index)) & Formula::all(same)))
        };
        let (other, mut places) =
            (Term::from(Var::fresh()), long.iter().flat_map(|run| run.exceptions()).unique().collect_vec());
        let gaps = (0..MOST_PLACES as i128)
            .flat_map(|far| ranges.iter().flat_map(move |&(start, stop)| [stop + far, start - 1 - far]));
        let mut gaps = gaps.filter(|gap| !gap.has(is_item));
        while !is_kept(&other, &places) {
            places.push(gaps.find(|gap| !is_kept(gap, &places))?);
            if places.len() > MOST_PLACES {
                return None;
            }
        }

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
        added.retain(|new| new.present != Formula::FALSE);
        let mut removed = distinct(&places);
        removed.iter_mut().for_each(|old| old.counts = settled(old.counts.clone()));
        removed.retain(|old| old.counts != Formula::FALSE);

        let shorter = removed.iter().fold(Term::from(LENGTH), |length, old| length - old.counts.clone());
        let length = added.iter().fold(shorter, |length, new| length + new.present.clone());
        let keeps_length = holds(Formula::equal(&length, LENGTH));
        let in_place = is_dense && keeps_length && holds(stays);
        let length = if keeps_length { LENGTH.into() } else { length };
        Some(Self { target, removed, added, offsets: is_dense.then_some(offsets), length, in_place })
    }

    /// The item at an index of the new list.
    pub fn item_at(&self, index: &Term) -> Option<Term> {
        let offsets = self.offsets.as_ref()?;
        let mut value = Term::from(0);
        for (at, run) in self.target.runs.iter().enumerate().rev() {
            let here = match run.range() {
                Some((start, _)) => run.at(&(index - &offsets[at] + start))?.1,
                None => run.value.clone(),
            };
            value = Term::choose(Formula::lt(index, &offsets[at + 1]), here, value);
        }
        Some(Term::choose(Formula::lt(index, 0), 0.into(), value))
    }

    /// A formula whose loops are tallies, said of the position after the move, in terms of the position before it.
    /// Where it has a least or a greatest value, the result may be weaker.
    pub fn after(&self, formula: &Formula) -> Option<Formula> {
        let mut after = After { edit: self, extremes: Vec::new(), is_lost: false };
        let formula = formula.rewrite(&mut after);
        let (binders, facts): (Vec<_>, Vec<_>) = after.extremes.into_iter().map(|it| (it.1, it.2)).unzip();
        let formula = Formula::exists(&binders, Formula::all(facts) & formula);
        (!after.is_lost).then_some(formula)
    }

    /// That some item of the new list fails a test of [`INDEX`] which speaks only of that item and the words.
    pub fn breaks(&self, test: &Formula) -> Option<Formula> {
        let tally = Tally::over_all(Function::Add, self.renamed(&Term::from(!test))?);
        let fails = |run: &Run| {
            Formula::exists(&run.binders, run.guard.clone() & Formula::ge(tally.of_value(&0.into(), &run.value), 1))
        };
        let is_plain = tally.is_symmetric() && places_read(test) == [INDEX.into()] && Tally::all_in(test).is_empty();
        is_plain.then(|| Formula::any(self.target.runs.iter().map(fails)))
    }

    /// The expression with the words and the length that the move leaves, if those are the same for all its moves.
    fn renamed<T: Symbolic>(&self, expression: &T) -> Option<T> {
        let words = (0..).map(Var).zip(self.target.words.iter().cloned()).chain([(LENGTH, self.length.clone())]);
        let pairs = words.filter(|pair| expression.mentions(pair.0)).map(|(var, new)| (Factor::Var(var), new));
        let pairs = pairs.collect_vec();
        pairs.iter().all(|(_, new)| !new.has(is_item) && !has_loop_variable(new)).then(|| expression.replace(&pairs))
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

struct After<'a> {
    edit: &'a Edit,
    /// For each least or greatest value: the index of an item that has it among those that are kept, and what is
    /// known of that.
    extremes: Vec<(Tally, Binder, Formula)>,
    is_lost: bool,
}

impl After<'_> {
    fn tally(&mut self, tally: &Tally) -> Option<Term> {
        let edit = self.edit;
        let set = if tally.is_symmetric() {
            tally.set.clone()
        } else {
            edit.renamed(&tally.set).filter(|_| edit.in_place)?
        };
        let old = Tally { function: tally.function, set, each: edit.renamed(&tally.each)? };
        if old.is_extreme() {
            return Some(self.extreme(&old, tally.is_symmetric()));
        }
        let only = |test: &Formula, amount: Term| Term::choose(test.clone(), amount, 0.into());
        let less = edit.removed.iter().fold(old.term(), |total, Removed { index, counts }| {
            old.joined(total, only(counts, old.share(index, &item(index))), -1)
        });
        Some(edit.added.iter().fold(less, |total, Added { present, value, index }| {
            old.joined(total, only(present, old.share(index, value)), 1)
        }))
    }

    fn extreme(&mut self, old: &Tally, is_symmetric: bool) -> Term {
        let gone = |Removed { index, counts }: &Removed| {
            counts.clone() & if is_symmetric { Formula::TRUE } else { old.takes(index) }
        };
        let removed = &self.edit.removed;
        let mut some = Formula::ge(removed.iter().fold(old.members(), |count, it| count - gone(it)), 1);
        if !self.extremes.iter().any(|known| known.0 == *old) {
            let (kept, places) =
                (Binder::fresh(Set::Integers), removed.iter().map(|it| it.index.clone()).collect_vec());
            let attains = |index: &Term| Formula::equal(old.at(index), old.term());
            let went = Formula::any(removed.iter().map(|it| gone(it) & attains(&it.index)));
            let facts = old.takes(&kept.term()) & differs(&kept.term(), &places) & (attains(&kept.term()) | went);
            self.extremes.push((old.clone(), kept, some.implies(facts)));
        }
        let kept = self.extremes.iter().find(|known| known.0 == *old);
        let mut best = kept.map(|known| old.at(&known.1.term())).unwrap_or_default();
        for Added { present, value, index } in &self.edit.added {
            let present = present.clone() & if is_symmetric { Formula::TRUE } else { old.takes(index) };
            let new = old.of_value(index, value);
            let joined = Term::choose(some.clone(), best.binary(old.function, &new), new);
            (best, some) = (Term::choose(present.clone(), joined, best), some | present);
        }
        Term::choose(some, best, 0.into())
    }
}

impl Rewrite for After<'_> {
    fn factor(&mut self, factor: &Factor) -> Term {
        let new = match factor {
            Factor::Var(LENGTH) => Some(self.edit.length.clone()),
            Factor::Var(var) if let Some(word) = self.edit.target.words.get(var.0 as usize) => Some(word.clone()),
            Factor::Apply(Function::Item, index) => {
                let index = index[0].rewrite(self);
                self.edit.item_at(&index)
            }
            _ if let Some(tally) = Tally::of(factor) => self.tally(&tally),
            _ => Some(factor.descend(self)),
        };
        self.is_lost |= new.is_none();
        new.unwrap_or_default()
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        formula.descend(self)
    }

    /// A loop gets a new variable, so that it captures none of the move's.
    fn bound<T: Symbolic>(&mut self, binder: &Binder, scope: &T) -> (Binder, T) {
        let var = if binder.var == COLUMN { COLUMN } else { Var::fresh() };
        let scope = if var == COLUMN { scope.clone() } else { scope.substitute(binder.var, var) };
        (Binder { var, set: binder.set.rewrite(self) }, scope.rewrite(self))
    }
}
