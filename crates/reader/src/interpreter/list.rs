//! Lists and sets that change.
//!
//! A list is one log for all paths: each piece carries the condition on which it was added. So a branch need not
//! copy it, and what a general round adds is a comprehension over the loop's variable.

use std::rc::Rc;

use lastmove_ir::{Const, Op};
use lastmove_terms::{Binder, Formula, Function, Set, Symbolic, Term};

use super::value::Numeral;
use super::{Container, Interpreter, ItemOrder, Items, Piece, Result, SymbolicValue};

#[derive(Clone)]
pub struct MutableList {
    pub items: Items,
    pub reads: usize,
    pub edits: usize,
    /// The index of each read that looks at one item or replaces it, and how many of the edits are such.
    pub indices: Vec<Term>,
    pub overwrites: usize,
    /// The conditions and the number of loops at the place where it was made.
    pub path: Vec<Formula>,
    pub depth: usize,
    /// A copy stands for it inside another list, so it must not change.
    shared: bool,
}

impl Interpreter<'_> {
    pub(super) fn new_list(&mut self, mut items: Items) -> Result<SymbolicValue> {
        for piece in &mut items.pieces {
            piece.value = self.snapshot(&piece.value, true)?;
        }
        self.weigh(&items.clone().into())?;
        let (path, depth) = (self.state.path.clone(), self.state.binders.len());
        self.state.lists.push(MutableList {
            items,
            reads: 0,
            edits: 0,
            indices: Vec::new(),
            overwrites: 0,
            path,
            depth,
            shared: false,
        });
        Ok(SymbolicValue::List(self.state.lists.len() - 1))
    }

    pub(super) fn edits(&self, value: &SymbolicValue) -> usize {
        if let SymbolicValue::List(id) = value { self.state.lists[*id].edits } else { 0 }
    }

    /// What a collection holds now.
    pub(super) fn items(&mut self, value: &SymbolicValue) -> Result<Rc<Items>> {
        match value {
            SymbolicValue::Items(items) => Ok(items.clone()),
            SymbolicValue::Numeral(Numeral::Decimal, n) => self.digits(n).map(Rc::new),
            SymbolicValue::Other(Const::Str(text)) => {
                let characters = text.chars().map(|c| SymbolicValue::Other(Const::Str(c.to_string().into())));
                self.spend(text.len()).map(|()| Items::of(Container::Tuple, characters).into())
            }
            SymbolicValue::List(id) if self.state.lists[*id].items.class == Container::Iterator => {
                self.stuck("this use of an iterator")
            }
            SymbolicValue::List(id) if self.state.lists[*id].items.class == Container::NodeTable => {
                self.stuck("this use of a dict")
            }
            SymbolicValue::List(id) => {
                let list = &mut self.state.lists[*id];
                list.reads += 1;
                let mut items = list.items.clone();
                for piece in &mut items.pieces {
                    let open = piece.guard.conjuncts().iter().filter(|part| !self.state.path.contains(part));
                    piece.guard = Formula::all(open.cloned());
                }
                let items = Rc::new(items);
                self.weigh(&SymbolicValue::Items(items.clone())).map(|()| items)
            }
            _ => self.stuck("the items of this value"),
        }
    }

    /// Whether the operation may hash something that can change, which raises.
    pub(super) fn hashes_list(&self, op: Op, arguments: &[SymbolicValue]) -> bool {
        fn items<'v>(lists: &'v [MutableList], value: &'v SymbolicValue) -> Option<&'v Items> {
            match value {
                SymbolicValue::Items(items) => Some(items),
                SymbolicValue::List(id) => Some(&lists[*id].items),
                _ => None,
            }
        }
        let items = |value| items(&self.state.lists, value);
        let changes = |value: &SymbolicValue| {
            value.holds(&mut |inner| match inner {
                // A set that another collection holds looks like a frozenset here.
                SymbolicValue::Items(items) => {
                    !matches!(items.class, Container::Tuple | Container::Range | Container::Split)
                }
                _ => matches!(inner, SymbolicValue::List(_)),
            })
        };
        let is_table = |value| items(value).is_none_or(|items| matches!(items.class, Container::Set | Container::Dict));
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
    pub(super) fn snapshot(&mut self, value: &SymbolicValue, share: bool) -> Result<SymbolicValue> {
        Ok(match value {
            _ if !value.holds(&mut |inner| matches!(inner, SymbolicValue::List(_))) => value.clone(),
            SymbolicValue::Choice(choice) => SymbolicValue::choose(
                &choice.test,
                self.snapshot(&choice.then, share)?,
                self.snapshot(&choice.otherwise, share)?,
            ),
            _ => {
                if let SymbolicValue::List(id) = value {
                    self.state.lists[*id].shared |= share;
                }
                let mut items = Rc::unwrap_or_clone(self.items(value)?);
                for piece in &mut items.pieces {
                    piece.value = self.snapshot(&piece.value, share)?;
                }
                items.into()
            }
        })
    }

    /// Takes the next item from an iterator over a fixed list, if it is used on every path since it was made. Only
    /// the last can have a guard.
    pub(super) fn next(&mut self, id: usize) -> Result<Option<Piece>> {
        let list = &self.state.lists[id];
        if list.depth < self.state.binders.len() || self.state.path.iter().any(|part| !list.path.contains(part)) {
            return self.stuck("this use of an iterator");
        }
        let MutableList { items: Items { pieces, .. }, reads, edits, .. } = &mut self.state.lists[id];
        (*reads, *edits) = (*reads + 1, *edits + 1);
        Ok((!pieces.is_empty()).then(|| pieces.remove(0)))
    }

    /// Does `op` if it is a change to a list that can be followed.
    pub(super) fn edit(&mut self, op: Op, id: usize, arguments: &[SymbolicValue]) -> Result<Option<SymbolicValue>> {
        let list = &self.state.lists[id];
        let now = Formula::all(self.state.path.iter().filter(|part| !list.path.contains(part)).cloned());
        let (class, in_loop) = (list.items.class, list.depth < self.state.binders.len());
        let result = match (op, class, arguments) {
            (Op::Next, Container::Iterator, []) => {
                let end = SymbolicValue::Other(Const::Unbound);
                return Ok(Some(
                    self.next(id)?.map_or(end.clone(), |it| SymbolicValue::choose(&it.guard, it.value, end)),
                ));
            }
            (Op::Append, Container::List, [item]) | (Op::SetAdd, Container::Set, [item]) => {
                self.extend(id, &now, &Items::of(class, [item.clone()]))?;
                SymbolicValue::NONE
            }
            (Op::Extend | Op::AddAssign, Container::List, [more])
            | (Op::Update | Op::OrAssign, Container::Set, [more]) => {
                let more = self.items(more)?;
                if op == Op::OrAssign && more.class != Container::Set {
                    return Ok(None);
                }
                self.extend(id, &now, &more)?;
                if matches!(op, Op::Extend | Op::Update) { SymbolicValue::NONE } else { SymbolicValue::List(id) }
            }
            (Op::GetItem, Container::List, [SymbolicValue::Int(index)]) => {
                self.state.lists[id].indices.push(index.clone());
                return Ok(None);
            }
            (Op::SetItem, Container::List, [SymbolicValue::Int(index), _]) if in_loop && self.may_overwrite(id) => {
                let Some((items, result)) = self.rewritten(op, id, &now, arguments)? else { return Ok(None) };
                let list = &mut self.state.lists[id];
                list.indices.push(index.clone());
                (list.items, list.overwrites) = (items, list.overwrites + 1);
                result
            }
            _ if in_loop => return Ok(None),
            (Op::Discard, Container::Set, [item]) | (Op::Remove, Container::Set | Container::List, [item])
                if let Some(items) = self.removed(op, id, &now, item) =>
            {
                self.state.lists[id].items = items;
                SymbolicValue::NONE
            }
            (Op::Remove, Container::List, [item]) if let Some(items) = self.without_own(id, &now, item) => {
                self.state.lists[id].items = items;
                SymbolicValue::NONE
            }
            (_, Container::List, _) if let Some((items, result)) = self.rewritten(op, id, &now, arguments)? => {
                self.state.lists[id].items = items;
                result
            }
            _ => return Ok(None),
        };
        self.state.lists[id].edits += 1;
        if self.state.lists[id].shared { self.stuck("a change to a list that another holds") } else { Ok(Some(result)) }
    }

    pub(super) fn extend(&mut self, id: usize, now: &Formula, more: &Items) -> Result<()> {
        if matches!(more.class, Container::Dict | Container::Split) {
            return self.stuck("the items of this value");
        }
        for piece in &more.pieces {
            let piece = piece.renamed(&[]);
            let binders = [&self.state.binders[self.state.lists[id].depth..], &piece.binders].concat();
            let value = self.snapshot(&piece.value, true)?;
            self.weigh(&value)?;
            self.state.lists[id].items.pieces.push(Piece { binders, guard: now.clone() & piece.guard, value });
        }
        let order = &mut self.state.lists[id].items.order;
        *order = more.order.max(*order);
        Ok(())
    }

    /// The set, or the list without repeats, once the item is taken out where `now` holds.
    fn removed(&mut self, op: Op, id: usize, now: &Formula, item: &SymbolicValue) -> Option<Items> {
        let list = &mut self.state.lists[id];
        list.reads += 1;
        let items = (list.items.class == Container::Set || list.items.are_distinct()).then(|| list.items.clone())?;
        if op == Op::Remove {
            let held = self.contains(&items, item)?;
            self.fail(!held, "remove an item that is missing");
        }
        self.without(&items, &Items { pieces: vec![Piece { guard: now.clone(), ..item.clone().into() }], ..items })
    }

    /// A copy of the position's list once `remove` has taken out one of its own items. An earlier one may be equal and go
    /// in its place, so the order is lost.
    fn without_own(&mut self, id: usize, now: &Formula, item: &SymbolicValue) -> Option<Items> {
        let (mut items, SymbolicValue::Int(item)) = (self.state.lists[id].items.clone(), item) else { return None };
        let ([piece], [index]) = (&mut items.pieces[..], item.as_applied(Function::Item)?) else { return None };
        let [binder @ Binder { set: Set::Range { .. }, .. }] = &piece.binders[..] else { return None };
        let is_held = (binder.constraint() & piece.guard.clone()).substitute(binder.var, index);
        let is_copy = piece.value == SymbolicValue::Int(binder.term().unary(Function::Item));
        if !is_copy || items.order == ItemOrder::Loose || !self.knowledge().shows(&is_held) {
            return None;
        }
        piece.guard = piece.guard.clone() & !(now.clone() & Formula::equal(binder.var, index));
        self.state.lists[id].reads += 1;
        Some(Items { order: ItemOrder::Shuffled, ..items })
    }

    /// The list after a change in place that is made where `now` holds, and the result.
    fn rewritten(
        &mut self,
        op: Op,
        id: usize,
        now: &Formula,
        arguments: &[SymbolicValue],
    ) -> Result<Option<(Items, SymbolicValue)>> {
        let mut items = self.state.lists[id].items.clone();
        self.weigh(&items.clone().into())?;
        let last = SymbolicValue::Int((-1).into());
        let (index, new) = match (op, arguments) {
            (Op::Sort, [keys, reverse]) => {
                let plain = *keys == SymbolicValue::NONE && *now == Formula::TRUE;
                let sorted = match self.truth(reverse)? {
                    Formula::Constant(reverse) if plain => sorted(&items, reverse),
                    _ => None,
                };
                // Numbers can always be compared.
                let by = if *keys == SymbolicValue::NONE { Rc::new(items.clone()) } else { self.items(keys)? };
                let sortable = by.pieces.iter().all(|piece| piece.value.term().is_some());
                items.order = items.order.max(ItemOrder::Shuffled);
                return Ok(sortable.then(|| (sorted.unwrap_or(items), SymbolicValue::NONE)));
            }
            (Op::Reverse, []) if *now == Formula::TRUE => {
                return Ok(self
                    .slice(&items, &SymbolicValue::NONE, &SymbolicValue::NONE, &last)
                    .map(|items| (items, SymbolicValue::NONE)));
            }
            (Op::Insert, [SymbolicValue::Int(index), new]) if *index == 0.into() => {
                items.pieces.insert(0, Piece { guard: now.clone(), ..self.snapshot(new, true)?.into() });
                return Ok(Some((items, SymbolicValue::NONE)));
            }
            (Op::SetItem, [index, new]) => (index, Some(self.snapshot(new, true)?)),
            (Op::DelItem | Op::Pop, [index]) => (index, None),
            (Op::Pop, []) => (&last, None),
            _ => return Ok(None),
        };
        self.state.lists[id].reads += 1;
        let Some((index, old)) = self.item(&items, index) else { return Ok(None) };
        let dense =
            items.dense().map(|(piece, start, step)| Formula::equal(piece.binders[0].var, start + &index * step));
        for (at, piece) in (0..).zip(&mut items.pieces) {
            let here = now.clone() & dense.clone().unwrap_or_else(|| Formula::equal(&index, at));
            match &new {
                Some(new) => piece.value = SymbolicValue::choose(&here, new.clone(), piece.value.clone()),
                None => piece.guard = !here,
            }
        }
        Ok(Some((items, if op == Op::Pop { old } else { SymbolicValue::NONE })))
    }
}

/// Constants are sorted at once, and a few other integers by a network of `min` and `max`.
fn sorted(items: &Items, reverse: bool) -> Option<Items> {
    let integer = |value: &SymbolicValue| if let SymbolicValue::Int(term) = value { Some(term.clone()) } else { None };
    let mut terms: Vec<Term> = items.listed()?.into_iter().map(integer).collect::<Option<_>>()?;
    if items.order == ItemOrder::Loose {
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
    Some(Items::of(Container::List, terms.into_iter().map(SymbolicValue::Int)))
}
