//! `collections.deque`: a list that equals no list, cannot be sliced, and may have a greatest length.

use crate::list::{self, List};
use crate::sequence::optional;
use crate::{Context, Result, Value};

/// Generated code reads it as its list.
#[repr(C)]
pub struct Deque {
    pub list: List,
    /// Its `maxlen`, or `usize::MAX`.
    pub longest: usize,
}

impl Deque {
    /// A deque of the last `longest` of the items.
    pub fn of(cx: &mut Context, items: &[Value], longest: usize) -> Result {
        let items = cx.arena.copy(&items[items.len().saturating_sub(longest)..])?;
        let list = List::holding(cx, items);
        Ok(Value::of_deque(cx.arena.object(Self { list, longest })?))
    }

    /// `deque(iterable, maxlen)`
    pub fn make(cx: &mut Context, arguments: &[Value]) -> Result {
        let longest = match optional(arguments, 1).map(|longest| cx.int(longest)).transpose()? {
            Some(..0) => return cx.fail("the `maxlen` of a deque cannot be negative"),
            longest => longest.map_or(usize::MAX, |longest| longest as usize),
        };
        // A call that gives only `maxlen` has `None` for the items.
        let items = optional(arguments, 0).map_or(Ok(&[][..]), |items| crate::iterator::all(cx, items))?;
        Self::of(cx, items, longest)
    }

    /// Drops the first items, as many as there are too many.
    #[inline]
    pub fn trim(&self, cx: &mut Context) -> Result<()> {
        match self.list.length.get().saturating_sub(self.longest) {
            0 => Ok(()),
            excess => self.list.splice(cx, 0..excess, &[]),
        }
    }
}

#[inline]
fn deque(cx: &mut Context, what: &str, value: Value) -> Result<&'static Deque> {
    value.deque().map_or_else(|| cx.cannot(what, value), Ok)
}

pub fn append_left(cx: &mut Context, to: Value, item: Value) -> Result<()> {
    let Deque { list, longest } = deque(cx, "use `appendleft` on", to)?;
    list.splice(cx, 0..0, &[item])?;
    list.splice(cx, list.length.get().min(*longest)..list.length.get(), &[])
}

#[inline]
pub fn pop_left(cx: &mut Context, from: Value) -> Result {
    deque(cx, "use `popleft` on", from)?;
    list::pop(cx, from, 0i64.into())
}
