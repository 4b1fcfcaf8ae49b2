//! What a formula says of the list after a move, in terms of the list before it.
//!
//! There are three ways to a new tally:
//!
//! - *By exchange*, where a few items change and either their order is of no account or all others stay in place. The
//!   new total is the old one, less the terms that go, plus those that come.
//! - *By stretches*, for any other sum. The new list is some stretches of the old one and some new items, so its sum is
//!   theirs. After `a[:i] + a[j:]` it is `P(i) + P(len(a)) - P(j)`, where `P(k)` is the old sum of the first k items.
//! - *By definition*, for any other extreme: some new item has that value, and none goes beyond it.
//!
//! A move that chooses something for every item goes by [`ranks`] instead.

use itertools::Itertools;
use lastmove_terms::{Binder, Factor, Formula, Function, Knowledge, Rewrite, Set, Symbolic, Term, Var};

use super::edit::{Added, Edit, Removed, differs, distinct};
use super::game::Run;
use super::ranks::{self, Ranked};
use super::tally::{COLUMN, INDEX, Tally, always, at_index, item};
use super::tallying::tallied_where;
use crate::heaps::LENGTH;

impl Edit {
    /// A formula whose loops are tallies, said of the position after a legal move, in terms of the position before it.
    /// Where it has a least or a greatest value, the result may be weaker.
    pub fn after(&self, formula: &Formula) -> Option<Formula> {
        let (unknowns, facts, formula) = self.after_with_unknowns(formula)?;
        Some(Formula::exists(&unknowns, facts & formula))
    }

    /// The same in parts: the variables that stand for extremes and their places, what holds of those, and the rest.
    pub fn after_with_unknowns(&self, formula: &Formula) -> Option<(Vec<Binder>, Formula, Formula)> {
        let by_ranks = || {
            let Ranked { unknowns, facts, formula, is_whole } = ranks::after(&self.target, formula);
            is_whole.then_some((unknowns, facts, formula))
        };
        if self.has_choices {
            return by_ranks();
        }
        let (extremes, unknowns, facts) = Default::default();
        let mut after = After { edit: self, extremes, unknowns, facts, is_lost: false };
        let formula = formula.rewrite(&mut after);
        match after.is_lost {
            false => Some((after.unknowns, Formula::all(after.facts), formula)),
            true => (self.is_local && self.removed.is_empty()).then(by_ranks)?,
        }
    }

    /// Something about one index of the new list, which reads that list as `items` says and has no tally.
    fn at_new<T: Symbolic>(&self, expression: &T, index: &Term, items: &[Term]) -> T {
        let words = (0..).map(Var).zip(self.target.words.iter().cloned()).chain([(LENGTH, self.length.clone())]);
        let words = words.map(|(var, new)| (Factor::Var(var), new));
        expression.replace(&at_index(index, items).into_iter().chain(words).collect_vec())
    }

    /// What a tally of the new list has at an index.
    fn new_term(&self, tally: &Tally, index: &Term) -> Option<Term> {
        let items: Vec<Term> =
            (0..=tally.reach()).map(|ahead| self.item_at(&(index + ahead))).collect::<Option<_>>()?;
        Some(self.at_new(&tally.each, index, &items))
    }

    /// Each run, with the index in the new list of its item. That is left zero if it is of no account to the tally.
    fn placed_runs(&self, tally: &Tally) -> Option<Vec<(&Run, Term)>> {
        let placed = |(at, run): (usize, &Run)| match run.range() {
            _ if tally.is_symmetric() => Some(0.into()),
            Some((start, _)) => Some(&self.offsets.as_ref()?[at] + run.binders[0].var - start),
            None => Some(self.offsets.as_ref()?[at].clone()),
        };
        self.target.runs.iter().enumerate().map(|run| Some((run.1, placed(run)?))).collect()
    }
}

struct After<'a> {
    edit: &'a Edit,
    /// The new value of each extreme that has been met.
    extremes: Vec<(Tally, Term)>,
    /// The variables that those speak of, and what is known of them.
    unknowns: Vec<Binder>,
    facts: Vec<Formula>,
    is_lost: bool,
}

fn only(test: Formula, amount: Term) -> Term {
    Term::choose(test, amount, 0.into())
}

impl After<'_> {
    fn tally(&mut self, tally: &Tally) -> Option<Term> {
        let edit = self.edit;
        let old = || Some(Tally { set: edit.renamed(&tally.set)?, each: edit.renamed(&tally.each)?, ..*tally });
        let old = match (edit.is_local, tally.is_symmetric()) {
            (true, true) => edit.renamed(&tally.each).map(|each| Tally { each, ..tally.clone() }),
            _ if edit.in_place => old(),
            _ => None,
        };
        if !tally.is_extreme() {
            return old.map_or_else(|| self.by_stretches(tally), |old| by_exchange(edit, &old));
        }
        if let Some((_, known)) = self.extremes.iter().find(|known| known.0 == *tally) {
            return Some(known.clone());
        }
        let value = match old {
            Some(old) => self.extreme_by_exchange(&old, tally.is_symmetric()),
            None => self.extreme_by_definition(tally)?,
        };
        self.extremes.push((tally.clone(), value.clone()));
        Some(value)
    }

    fn by_stretches(&mut self, tally: &Tally) -> Option<Term> {
        let (edit, reach, stop) = (self.edit, tally.reach(), tally.stop()?);
        let is_inside = Formula::le(stop, 0) | Formula::le(stop + reach, LENGTH);
        if tally.function != Function::Add || tally.each.mentions(COLUMN) || !always(&is_inside, &edit.budget) {
            return None;
        }
        let (stop, mut total) = (stop.rewrite(self), Term::from(0));
        for (at, (run, index)) in edit.placed_runs(tally)?.into_iter().enumerate() {
            if tally.is_symmetric() {
                let each = only(run.guard.clone(), edit.at_new(&tally.each, &index, std::slice::from_ref(&run.value)));
                total = total + run.binders.iter().rfold(each, |sum, it| Term::fold(Function::Add, it.clone(), sum));
                continue;
            }
            let [first, next] = [at, at + 1].map(|at| edit.offsets.as_ref().map(|offsets| &offsets[at]));
            let (first, next) = first.zip(next)?;
            if let Some((start, _)) = run.range() {
                let var = run.binders[0].var;
                let items = (0..=reach).map(|ahead| run.value.substitute(var, Term::from(var) + ahead)).collect_vec();
                let end = start - first + (next - reach).binary(Function::Min, &stop);
                let inner = Binder { var, set: Set::range(start, end) };
                total = total + Term::fold(Function::Add, inner, edit.at_new(&tally.each, &index, &items));
            }
            // These read items of a later run too.
            for back in 1..=if run.range().is_some() { reach } else { 1 } {
                let index = next - back;
                let is_taken = Formula::ge(&index, first) & Formula::lt(&index, &stop);
                total = total + only(is_taken, edit.new_term(tally, &index)?);
            }
        }
        Some(tallied_where(&Knowledge::of([&edit.given]).simplify(&total), &edit.given, &edit.budget))
    }

    /// It is that of the new items and of one old item: the best of those that are kept.
    fn extreme_by_exchange(&mut self, old: &Tally, is_symmetric: bool) -> Term {
        let takes = |index: &Term| if is_symmetric { Formula::TRUE } else { old.takes(index) };
        let gone = |Removed { index, counts }: &Removed| counts.clone() & takes(index);
        let (removed, kept) = (&self.edit.removed, Binder::fresh(Set::Integers));
        let mut some = Formula::ge(removed.iter().fold(old.members(), |count, it| count - gone(it)), 1);
        let places = removed.iter().map(|it| it.index.clone()).collect_vec();
        let attains = |index: &Term| Formula::equal(old.at(index), old.term());
        let went = Formula::any(removed.iter().map(|it| gone(it) & attains(&it.index)));
        let is_kept = |index: &Term| old.takes(index) & differs(index, &places);
        let (mut best, other) = (old.at(&kept.term()), Binder::fresh(Set::Integers));
        let is_better = is_kept(&other.term()) & Formula::gt((old.at(&other.term()) - &best) * old.direction(), 0);
        let is_best = attains(&kept.term()) | (went & !Formula::exists(&[other], is_better));
        self.facts.push(some.implies(is_kept(&kept.term()) & is_best));
        self.unknowns.push(kept);
        for Added { present, value, index } in &self.edit.added {
            let (present, new) = (present.clone() & takes(index), old.of_value(index, value));
            let joined = Term::choose(some.clone(), best.binary(old.function, &new), new);
            (best, some) = (Term::choose(present.clone(), joined, best), some | present);
        }
        only(some, best)
    }

    fn extreme_by_definition(&mut self, tally: &Tally) -> Option<Term> {
        let (edit, [best, place]) = (self.edit, [(); 2].map(|()| Binder::fresh(Set::Integers)));
        let (mut attained, mut exceeded) = (Vec::new(), Vec::new());
        for (run, index) in edit.placed_runs(tally)? {
            let takes = if tally.is_symmetric() { Formula::TRUE } else { tally.takes(&INDEX.into()) };
            let is_member = run.guard.clone() & edit.at_new(&takes, &index, &[]);
            let margin = edit.at_new(&tally.each, &index, std::slice::from_ref(&run.value)) - best.var;
            let attains = is_member.clone() & Formula::equal(&margin, 0);
            attained.push(
                run.binders.iter().fold(attains, |it, own| (own.constraint() & it).substitute(own.var, place.var)),
            );
            exceeded.push(Formula::exists(&run.binders, is_member & Formula::gt(margin * tally.direction(), 0)));
        }
        let some = Formula::ge(tally.members().rewrite(self), 1);
        let facts = Formula::choose(some, Formula::any(attained), Formula::equal(best.var, 0));
        self.facts.push(facts & !Formula::any(exceeded));
        self.unknowns.extend([best.clone(), place]);
        Some(best.term())
    }
}

/// The new value of a sum or an xor. `old` is the same fold of the old list, with the new words and the new length.
fn by_exchange(edit: &Edit, old: &Tally) -> Option<Term> {
    let takes = |index: &Term| if old.is_prefix() { old.takes(index) } else { Formula::TRUE };
    let mut total = old.term();
    if old.reach() > 0 {
        let readers = edit.removed.iter().cartesian_product(0..=old.reach()).map(|(it, back)| &it.index - back);
        for Removed { index, counts } in distinct(&readers.collect_vec()) {
            let items: Option<Vec<_>> = (0..=old.reach()).map(|ahead| edit.item_at(&(&index + ahead))).collect();
            let is_taken = counts & takes(&index);
            total = old.joined(total, only(is_taken.clone(), old.at(&index)), -1);
            total = old.joined(total, only(is_taken, old.of_values(&index, &items?)), 1);
        }
        return Some(total);
    }
    for Removed { index, counts } in &edit.removed {
        total = old.joined(total, only(counts.clone() & takes(index), old.share(index, &item(index))), -1);
    }
    for Added { present, value, index } in &edit.added {
        total = old.joined(total, only(present.clone() & takes(index), old.share(index, value)), 1);
    }
    Some(total)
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
