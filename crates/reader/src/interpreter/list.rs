//! Lists and sets that change.
//!
//! A list is one log for all paths: each piece carries the condition on which it was added. So a branch need not
//! copy it, and what a general round adds is a comprehension over the loop's variable.

use std::rc::Rc;

use lastmove_ir::{Const, Op};
use lastmove_terms::{Formula, Function, Term};

use super::value::Numeral;
use super::{Class, Items, Order, Piece, Reader, Result, Value};

#[derive(Clone)]
pub struct List {
    pub items: Items,
    pub reads: usize,
    pub edits: usize,
    /// The conditions and the number of loops at the place where it was made.
    path: Vec<Formula>,
    depth: usize,
    /// A copy stands for it inside another list, so it must not change.
    shared: bool,
}

impl Reader<'_> {
    pub(super) fn new_list(&mut self, mut items: Items) -> Result<Value> {
        for piece in &mut items.pieces {
            piece.value = self.snapshot(&piece.value, true)?;
        }
        self.weigh(&items.clone().into())?;
        let (path, depth) = (self.run.path.clone(), self.run.binders.len());
        self.run.lists.push(List { items, reads: 0, edits: 0, path, depth, shared: false });
        Ok(Value::List(self.run.lists.len() - 1))
    }

    pub(super) fn edits(&self, value: &Value) -> usize {
        if let Value::List(id) = value { self.run.lists[*id].edits } else { 0 }
    }

    /// What a collection holds now.
    pub(super) fn items(&mut self, value: &Value) -> Result<Rc<Items>> {
        match value {
            Value::Items(items) => Ok(items.clone()),
            Value::Numeral(Numeral::Decimal, n) => self.digits(n).map(Rc::new),
            Value::Other(Const::Str(text)) => {
                let characters = text.chars().map(|c| Value::Other(Const::Str(c.to_string().into())));
                self.spend(text.len()).map(|()| Items::of(Class::Tuple, characters).into())
            }
            Value::List(id) if self.run.lists[*id].items.class == Class::Iterator => {
                self.stuck("this use of an iterator")
            }
            Value::List(id) => {
                let list = &mut self.run.lists[*id];
                list.reads += 1;
                let mut items = list.items.clone();
                for piece in &mut items.pieces {
                    let open = piece.guard.conjuncts().iter().filter(|part| !self.run.path.contains(part));
                    piece.guard = Formula::all(open.cloned());
                }
                let items = Rc::new(items);
                self.weigh(&Value::Items(items.clone())).map(|()| items)
            }
            _ => self.stuck("the items of this value"),
        }
    }

    /// Whether the operation may hash something that can change, which raises.
    pub(super) fn hashes_list(&self, op: Op, arguments: &[Value]) -> bool {
        fn items<'v>(lists: &'v [List], value: &'v Value) -> Option<&'v Items> {
            match value {
                Value::Items(items) => Some(items),
                Value::List(id) => Some(&lists[*id].items),
                _ => None,
            }
        }
        let items = |value| items(&self.run.lists, value);
        let changes = |value: &Value| {
            value.holds(&mut |inner| match inner {
                Value::Items(items) => matches!(items.class, Class::List | Class::Dict),
                _ => matches!(inner, Value::List(_)),
            })
        };
        let is_table = |value| items(value).is_none_or(|items| matches!(items.class, Class::Set | Class::Dict));
        match (op, arguments) {
            (Op::ToSet | Op::ToFrozenSet, [all])
            | (Op::Update | Op::Union | Op::Intersection | Op::Difference, [_, all]) => {
                items(all).is_some_and(|all| all.pieces.iter().any(|piece| changes(&piece.value)))
            }
            (Op::SetAdd | Op::Discard | Op::Remove | Op::Contains | Op::Get | Op::GetItem, [table, key, ..]) => {
                changes(key) && is_table(table)
            }
            _ => false,
        }
    }

    /// The value with a copy for each list in it. With `share`, the copies have to stay true.
    pub(super) fn snapshot(&mut self, value: &Value, share: bool) -> Result<Value> {
        Ok(match value {
            _ if !value.holds(&mut |inner| matches!(inner, Value::List(_))) => value.clone(),
            Value::Choice(choice) => {
                Value::choose(&choice.0, self.snapshot(&choice.1, share)?, self.snapshot(&choice.2, share)?)
            }
            _ => {
                if let Value::List(id) = value {
                    self.run.lists[*id].shared |= share;
                }
                let mut items = Rc::unwrap_or_clone(self.items(value)?);
                for piece in &mut items.pieces {
                    piece.value = self.snapshot(&piece.value, share)?;
                }
                items.into()
            }
        })
    }

    /// Takes the next item from an iterator over a fixed list, if it is used on every path since it was made.
    pub(super) fn next(&mut self, id: usize) -> Result<Option<Value>> {
        let list = &self.run.lists[id];
        if list.depth < self.run.binders.len() || self.run.path.iter().any(|part| !list.path.contains(part)) {
            return self.stuck("this use of an iterator");
        }
        let List { items: Items { pieces, .. }, reads, edits, .. } = &mut self.run.lists[id];
        (*reads, *edits) = (*reads + 1, *edits + 1);
        Ok((!pieces.is_empty()).then(|| pieces.remove(0).value))
    }

    /// Does `op` if it is a change to a list that can be followed.
    pub(super) fn edit(&mut self, op: Op, id: usize, arguments: &[Value]) -> Result<Option<Value>> {
        let list = &self.run.lists[id];
        let now = Formula::all(self.run.path.iter().filter(|part| !list.path.contains(part)).cloned());
        let (class, in_loop) = (list.items.class, list.depth < self.run.binders.len());
        let result = match (op, class, arguments) {
            (Op::Append, Class::List, [item]) | (Op::SetAdd, Class::Set, [item]) => {
                self.extend(id, &now, &Items::of(class, [item.clone()]))?;
                Value::NONE
            }
            (Op::Extend | Op::AddAssign, Class::List, [more]) | (Op::Update | Op::OrAssign, Class::Set, [more]) => {
                let more = self.items(more)?;
                if op == Op::OrAssign && more.class != Class::Set {
                    return Ok(None);
                }
                self.extend(id, &now, &more)?;
                if matches!(op, Op::Extend | Op::Update) { Value::NONE } else { Value::List(id) }
            }
            _ if in_loop => return Ok(None),
            (Op::Discard, Class::Set, [item]) | (Op::Remove, Class::Set | Class::List, [item])
                if let Some(items) = self.removed(op, id, &now, item) =>
            {
                self.run.lists[id].items = items;
                Value::NONE
            }
            (_, Class::List, _) if let Some((items, result)) = self.rewritten(op, id, &now, arguments)? => {
                self.run.lists[id].items = items;
                result
            }
            _ => return Ok(None),
        };
        self.run.lists[id].edits += 1;
        if self.run.lists[id].shared { self.stuck("a change to a list that another holds") } else { Ok(Some(result)) }
    }

    fn extend(&mut self, id: usize, now: &Formula, more: &Items) -> Result<()> {
        if matches!(more.class, Class::Dict | Class::Split) {
            return self.stuck("the items of this value");
        }
        for piece in &more.pieces {
            let piece = piece.renamed(&[]);
            let binders = [&self.run.binders[self.run.lists[id].depth..], &piece.binders].concat();
            let value = self.snapshot(&piece.value, true)?;
            self.weigh(&value)?;
            self.run.lists[id].items.pieces.push(Piece { binders, guard: now.clone() & piece.guard, value });
        }
        let order = &mut self.run.lists[id].items.order;
        *order = more.order.max(*order);
        Ok(())
    }

    /// The set, or the list without repeats, once the item is taken out where `now` holds.
    fn removed(&mut self, op: Op, id: usize, now: &Formula, item: &Value) -> Option<Items> {
        let list = &mut self.run.lists[id];
        list.reads += 1;
        let items = (list.items.class == Class::Set || list.items.are_distinct()).then(|| list.items.clone())?;
        if op == Op::Remove {
            let held = self.contains(&items, item)?;
            self.fail(!held, "remove an item that is missing");
        }
        self.without(&items, &Items { pieces: vec![Piece { guard: now.clone(), ..item.clone().into() }], ..items })
    }

    /// The list after a change in place that is made where `now` holds, and the result.
    fn rewritten(&mut self, op: Op, id: usize, now: &Formula, arguments: &[Value]) -> Result<Option<(Items, Value)>> {
        let mut items = self.run.lists[id].items.clone();
        self.weigh(&items.clone().into())?;
        let last = Value::Int((-1).into());
        let (index, new) = match (op, arguments) {
            (Op::Sort, [keys, reverse]) => {
                let plain = *keys == Value::NONE && *now == Formula::TRUE;
                let sorted = match self.truth(reverse)? {
                    Formula::Constant(reverse) if plain => sorted(&items, reverse),
                    _ => None,
                };
                // Numbers can always be compared.
                let by = if *keys == Value::NONE { Rc::new(items.clone()) } else { self.items(keys)? };
                let sortable = by.pieces.iter().all(|piece| piece.value.term().is_some());
                items.order = items.order.max(Order::Shuffled);
                return Ok(sortable.then(|| (sorted.unwrap_or(items), Value::NONE)));
            }
            (Op::Reverse, []) if *now == Formula::TRUE => {
                return Ok(self.slice(&items, &Value::NONE, &Value::NONE, &last).map(|items| (items, Value::NONE)));
            }
            (Op::Insert, [Value::Int(index), new]) if *index == 0.into() => {
                items.pieces.insert(0, Piece { guard: now.clone(), ..self.snapshot(new, true)?.into() });
                return Ok(Some((items, Value::NONE)));
            }
            (Op::SetItem, [index, new]) => (index, Some(self.snapshot(new, true)?)),
            (Op::DelItem | Op::Pop, [index]) => (index, None),
            (Op::Pop, []) => (&last, None),
            _ => return Ok(None),
        };
        self.run.lists[id].reads += 1;
        let Some((index, old)) = self.item(&items, index) else { return Ok(None) };
        let dense =
            items.dense().map(|(piece, start, step)| Formula::equal(piece.binders[0].var, start + &index * step));
        for (at, piece) in (0..).zip(&mut items.pieces) {
            let here = now.clone() & dense.clone().unwrap_or_else(|| Formula::equal(&index, at));
            match &new {
                Some(new) => piece.value = Value::choose(&here, new.clone(), piece.value.clone()),
                None => piece.guard = !here,
            }
        }
        Ok(Some((items, if op == Op::Pop { old } else { Value::NONE })))
    }
}

/// Constants are sorted at once, and a few other integers by a network of `min` and `max`.
fn sorted(items: &Items, reverse: bool) -> Option<Items> {
    let integer = |value: &Value| if let Value::Int(term) = value { Some(term.clone()) } else { None };
    let mut terms: Vec<Term> = items.listed()?.into_iter().map(integer).collect::<Option<_>>()?;
    if items.order == Order::Loose {
        return None;
    } else if terms.iter().all(|term| term.as_constant().is_some()) {
        terms.sort_by_key(Term::as_constant);
    } else if terms.len() <= 4 {
        for at in (1..terms.len()).rev().flat_map(|end| 0..end) {
            let [low, high] = [Function::Min, Function::Max].map(|function| terms[at].binary(function, &terms[at + 1]));
            (terms[at], terms[at + 1]) = (low, high);
        }
    } else {
        return None;
    }
    if reverse {
        terms.reverse();
    }
    Some(Items::of(Class::List, terms.into_iter().map(Value::Int)))
}
