//! What a dict's `keys()`, `values()` and `items()` give: live views, of which the first and the last act as sets.

use lastmove_ir::Op;

use crate::compare::matches;
use crate::table::Table;
use crate::{Context, Result, Tag, Value, collection, iterator};

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Keys,
    Values,
    Items,
}

impl Part {
    /// This part of an entry.
    #[inline(always)]
    pub fn of(self, cx: &mut Context, (key, value): (Value, Value)) -> Result {
        Ok(match self {
            Self::Keys => key,
            Self::Values => value,
            Self::Items => {
                // Written in place: a copy would have to wait for the values to reach memory.
                let pair = cx.arena.slice(2, std::iter::repeat(Value::NONE))?;
                (pair[0], pair[1]) = (key, value);
                Value::of_tuple(pair)
            }
        })
    }
}

pub struct View {
    pub dict: &'static Table,
    pub part: Part,
}

impl View {
    pub fn make(cx: &mut Context, part: Part, of: Value) -> Result {
        let dict = collection::dict(cx, "list the entries of", of)?;
        Ok(Value::of_view(cx.arena.object(Self { dict, part })?))
    }

    /// What it shows just now.
    pub fn items(&self, cx: &mut Context) -> Result<&'static [Value]> {
        let items = cx.arena.slice(self.dict.len(), self.dict.entries().map(|(_, value)| value))?;
        if self.part != Part::Values {
            for (item, entry) in items.iter_mut().zip(self.dict.entries()) {
                *item = self.part.of(cx, entry)?;
            }
        }
        Ok(items)
    }

    pub fn contains(&self, cx: &mut Context, item: Value) -> Result<bool> {
        match (self.part, item.tuple()) {
            (Part::Keys, _) => Ok(self.dict.get(cx, item)?.is_some()),
            (Part::Items, Some(&[key, value])) => {
                self.dict.get(cx, key)?.map_or(Ok(false), |found| matches(cx, found, value))
            }
            (Part::Items, _) => Ok(false),
            (Part::Values, _) => {
                let values = self.items(cx)?;
                Ok(crate::sequence::position(cx, values, item)?.is_some())
            }
        }
    }
}

/// Whether it is a view of keys or of items.
pub fn acts_as_set(value: Value) -> bool {
    value.view().is_some_and(|view| view.part != Part::Values)
}

/// `a | b`, `a & b`, `a - b` or `a ^ b`, where one acts as a set and the other is any iterable.
pub fn combined(cx: &mut Context, op: Op, a: Value, b: Value) -> Result {
    let (view, other) = if acts_as_set(a) { (a, b) } else { (b, a) };
    match view.view() {
        // The view may be much the larger, and may hold values that no set can.
        Some(view) if op == Op::And => {
            let common = Table::new(cx, crate::table::Missing::Fail)?;
            iterator::each(cx, other, |cx, item| match view.contains(cx, item)? {
                true => common.insert(cx, item, Value::NONE),
                false => Ok(()),
            })?;
            Ok(Value::retagged(common, Tag::Set))
        }
        _ => {
            let first = collection::new_set(cx, Tag::Set, Some(a))?;
            first.set().map(|set| collection::combine_sets(cx, op, set, b)).transpose()?;
            Ok(first)
        }
    }
}
