//! Loops along a list whose variables change in no simple way, as the state of an automaton does.
//!
//! One round is run with an unknown for each such variable. What it leaves in them is a [`Recurrence`]. In all that the
//! round did, each unknown then stands for what the recurrence gives after the earlier rounds.
//!
//! Such a loop may also overwrite a list item by item, as `for i in chosen: b[i] -= 1` does. If each round touches only
//! the item at its own index, then what one general round does to that item is what the loop does to each.

use std::collections::BTreeSet;

use itertools::Itertools;
use lastmove_ir::Local;
use lastmove_terms::{Binder, Factor, Formula, Recurrence, Set, Symbolic, Term, Var};

use super::list::MutableList;
use super::rounds::LoopBody;
use super::value::Numeral;
use super::{Event, Interpreter, Items, Piece, Result, State, SymbolicValue};

/// The value as a number, if it has the type of `old`.
fn as_number(old: &SymbolicValue, value: &SymbolicValue) -> Option<Term> {
    match (old, value) {
        (SymbolicValue::Int(_), SymbolicValue::Int(_)) | (SymbolicValue::Bool(_), SymbolicValue::Bool(_)) => {
            value.term()
        }
        _ => old.code().and(value.code()),
    }
}

/// The value of the type of `old` that a number stands for.
fn as_value(old: &SymbolicValue, number: Term) -> SymbolicValue {
    match old {
        SymbolicValue::Int(_) => SymbolicValue::Int(number),
        SymbolicValue::Bool(_) => SymbolicValue::Bool(Formula::ge(number, 1)),
        _ => SymbolicValue::Numeral(Numeral::Letter, number),
    }
}

fn replace_in(binders: &mut [Binder], guard: &mut Formula, pairs: &[(Factor, Term)]) {
    binders.iter_mut().for_each(|binder| binder.set = binder.set.replace(pairs));
    *guard = guard.replace(pairs);
}

/// What a loop leaves in a list, given what one round does, if that touches only the item at its own index.
fn overwritten(list: &MutableList, old: &MutableList, binder: &Binder) -> Option<Items> {
    let touched = &list.indices[old.indices.len()..];
    let is_own = touched.iter().all(|index| *index == binder.term())
        && list.reads - old.reads == touched.len()
        && list.edits - old.edits == list.overwrites - old.overwrites;
    let ((new, start, step), (old, ..)) = (list.items.dense()?, old.items.dense()?);
    let index = new.binders[0].term();
    let value = new.value.replace(&[(Factor::Var(binder.var), index.clone())]);
    let value = SymbolicValue::choose(&binder.constraint().substitute(binder.var, index), value, old.value.clone());
    let is_indexed = *start == 0.into() && step == 1 && new.binders == old.binders;
    (is_own && is_indexed).then(|| Items { pieces: vec![Piece { value, ..new.clone() }], ..list.items })
}

impl State {
    /// Replaces factors in all that has happened since `before`.
    fn replace_since(&mut self, before: &Self, pairs: &[(Factor, Term)]) {
        for Event { binders, guard, what, .. } in &mut self.yields[before.yields.len()..] {
            replace_in(binders, guard, pairs);
            *what = what.replace(pairs);
        }
        for Event { binders, guard, .. } in &mut self.failures[before.failures.len()..] {
            replace_in(binders, guard, pairs);
        }
        for (list, _) in self.lists.iter_mut().zip(&before.lists).filter(|(list, old)| list.edits > old.edits) {
            for piece in &mut list.items.pieces {
                replace_in(&mut piece.binders, &mut piece.guard, pairs);
                piece.value = piece.value.replace(pairs);
            }
        }
        for jump in &mut self.jumps[before.jumps.len()..] {
            jump.path.iter_mut().for_each(|condition| *condition = condition.replace(pairs));
            jump.locals.values_mut().for_each(|value| *value = value.replace(pairs));
        }
    }
}

impl<'a> Interpreter<'a> {
    /// Whether the one loop around this place, of those that began after the list was made, may overwrite it.
    pub(super) fn may_overwrite(&self, id: usize) -> bool {
        let is_allowed = |binder: &Binder| self.state.overwriting.contains(&binder.var);
        matches!(&self.state.binders[self.state.lists[id].depth..], [only] if is_allowed(only))
    }

    /// Runs a loop over a range as a recurrence in the numbers, truth values and letters that it assigns.
    pub(super) fn carrying(
        &mut self,
        binder: &Binder,
        changing: &BTreeSet<Local>,
        round: LoopBody<'_, 'a>,
    ) -> Result<()> {
        let (Set::Range { start, stop: Some(_), step }, Some(_)) = (&binder.set, self.layout.sequence) else {
            return self.stuck("this loop");
        };
        let (span, before) = (self.span, self.state.clone());
        let assigned = || before.locals.iter().filter(|(local, _)| changing.contains(local));
        let (numbers, first): (Vec<_>, Vec<_>) =
            assigned().filter_map(|(local, old)| Some(((*local, old), as_number(old, old)?))).unzip();
        let carried = numbers.iter().map(|_| Var::fresh()).collect_vec();
        for (&(local, old), &unknown) in numbers.iter().zip(&carried) {
            self.state.locals.insert(local, as_value(old, unknown.into()));
        }
        self.state.binders.push(binder.clone());
        self.state.overwriting.push(binder.var);
        let known = self.knowledge();
        round(self)?;
        self.span = span;
        if !self.state.live {
            return self.stuck("this loop");
        }

        // A variable that no number can stand for has to stay as it is. Otherwise no round may read what is in it.
        let end = |local: &Local| self.state.locals.get(local).unwrap_or(&SymbolicValue::Missing);
        let is_followed = |local: &Local, old: &SymbolicValue| match as_number(old, old) {
            Some(_) => as_number(old, end(local)).is_some(),
            None => end(local) == old,
        };
        if let Some((lost, _)) = assigned().find(|(local, old)| !is_followed(local, old)) {
            self.state = before.clone();
            self.state.locals.remove(lost);
            return self.carrying(binder, changing, round);
        }
        let next = numbers.iter().filter_map(|(local, old)| as_number(old, end(local))).collect();
        let whole = Recurrence { binder: binder.clone(), carried, first, next };

        let earlier = Binder::fresh(Set::Range { start: start.clone(), stop: Some(binder.term()), step: *step });
        let next = whole.next.iter().map(|term| term.substitute(binder.var, earlier.var)).collect();
        let earlier = Recurrence { binder: earlier, next, ..whole.clone() };
        let so_far = whole.carried.iter().enumerate().map(|(at, &unknown)| (Factor::Var(unknown), earlier.last(at)));
        self.state.replace_since(&before, &so_far.collect_vec());
        self.state.overwriting.clone_from(&before.overwriting);
        let is_whole = known.at_least(&binder.term(), 0) && self.state.jumps.len() == before.jumps.len();
        for (list, old) in self.state.lists.iter_mut().zip(&before.lists).filter(|it| it.0.overwrites > it.1.overwrites)
        {
            let Some(items) = overwritten(list, old, binder).filter(|_| is_whole) else {
                return self.stuck("this loop");
            };
            (list.items, list.reads) = (items, old.reads);
            list.indices.truncate(old.indices.len());
        }
        let leaves = self.close(&before, binder, &known, &[], &[])?;

        self.state.locals.clone_from(&before.locals);
        for (at, &(local, old)) in numbers.iter().enumerate() {
            self.state.locals.insert(local, as_value(old, whole.last(at)));
        }
        self.assume(&!Formula::exists(std::slice::from_ref(binder), leaves));
        Ok(())
    }
}
