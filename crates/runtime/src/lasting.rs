//! Storing into a set or dict from an earlier call, such as a cache, without keeping all that this call made.

use crate::journal::Changeable;
use crate::mask::Mask;
use crate::table::Table;
use crate::{Context, Result, Tag, Value};

/// A value made of more than this is not worth copying.
const LARGEST_COPY: usize = 1000;

impl Context {
    /// Runs `allocate` on the arena that is never emptied, if it is for an object from an earlier call.
    pub(crate) fn for_object<T>(&mut self, object: &impl Changeable, allocate: impl FnOnce(&mut Self) -> T) -> T {
        if object.born().get() == self.call {
            return allocate(self);
        }
        std::mem::swap(&mut self.arena, &mut self.lasting);
        let allocated = allocate(self);
        std::mem::swap(&mut self.arena, &mut self.lasting);
        allocated
    }

    /// `value`, or a copy that cannot be told from it, fit to be stored in `object`.
    #[inline]
    pub(crate) fn outliving(&mut self, object: &impl Changeable, value: Value) -> Result {
        if object.born().get() == self.call || value.tag() < Tag::Big {
            Ok(value)
        } else if can_be_copied(value, &mut { LARGEST_COPY }) {
            self.for_object(object, |cx| copy(cx, value))
        } else {
            self.touch(object);
            Ok(value)
        }
    }
}

fn can_be_copied(value: Value, left: &mut usize) -> bool {
    let Some(less) = left.checked_sub(1) else { return false };
    *left = less;
    match (value.tuple().or(value.split()), value.set()) {
        (Some(items), _) => items.iter().all(|&item| can_be_copied(item, left)),
        (_, Some(set)) => {
            value.is(Tag::FrozenSet)
                && set.entries().all(|(member, held)| held.is(Tag::None) && can_be_copied(member, left))
        }
        _ => value.tag() <= Tag::Str,
    }
}

fn copy(cx: &mut Context, value: Value) -> Result {
    if let Some(items) = value.tuple().or(value.split()) {
        let items = cx.arena.copy(items)?;
        for item in items.iter_mut() {
            *item = copy(cx, *item)?;
        }
        Ok(if value.is(Tag::Split) { Value::of_split(items) } else { Value::of_tuple(items) })
    } else if let Some(set) = value.set() {
        let members = Table::of_mask(cx, Mask::EMPTY)?;
        set.entries()
            .try_for_each(|(member, _)| copy(cx, member).and_then(|member| members.insert(cx, member, Value::NONE)))?;
        Ok(Value::retagged(members, Tag::FrozenSet))
    } else if let Some(text) = value.text() {
        // A constant lasts anyway, and `is` can tell it from a copy.
        Ok(if cx.has_made(value) { Value::of_text(cx.arena.copy(text)?) } else { value })
    } else {
        value.big().filter(|_| value.is(Tag::Big)).map_or(Ok(value), |n| Ok(cx.arena.big(&n)?))
    }
}
