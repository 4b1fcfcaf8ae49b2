//! Lists, and the operations that change them.

use std::cell::Cell;

use crate::journal::{Changeable, Journal};
use crate::sequence::{place, slice_places};
use crate::{Context, Result, Tag, Value, iterator};

#[repr(C)]
pub struct List {
    pub items: Cell<*mut Value>,
    pub length: Cell<usize>,
    pub capacity: Cell<usize>,
    pub born: Cell<u64>,
}

impl Changeable for List {
    fn born(&self) -> &Cell<u64> {
        &self.born
    }

    fn save_contents(&self, journal: &mut Journal) {
        journal.save(self.items.get(), self.length.get());
    }
}

impl List {
    #[inline]
    pub fn holding(cx: &Context, items: &'static mut [Value]) -> Self {
        let (length, items) = (Cell::new(items.len()), Cell::new(items.as_mut_ptr()));
        Self { items, capacity: length.clone(), length, born: Cell::new(cx.call) }
    }

    #[inline]
    pub fn of(cx: &mut Context, items: &'static mut [Value]) -> Result {
        let list = Self::holding(cx, items);
        Ok(Value::of_list(cx.arena.object(list)?))
    }

    #[inline]
    pub fn copied(cx: &mut Context, items: &[Value]) -> Result {
        let items = cx.arena.copy(items)?;
        Self::of(cx, items)
    }

    pub fn empty(cx: &mut Context) -> Result<&'static Self> {
        let (items, length, capacity) = (Cell::new(cx.arena.raw(0)?), Cell::new(0), Cell::new(0));
        Ok(cx.arena.object(Self { items, length, capacity, born: Cell::new(cx.call) })?)
    }

    /// The items, which must not be held while the list might change.
    #[inline]
    pub fn items(&self) -> &'static [Value] {
        // SAFETY: the first `length` items are always written, and the arena frees nothing during a call.
        unsafe { std::slice::from_raw_parts(self.items.get(), self.length.get()) }
    }

    /// Runs `change`, which must not look at the list by another way.
    #[inline]
    pub fn change<T>(&self, cx: &mut Context, change: impl FnOnce(&mut [Value]) -> T) -> T {
        cx.change(self);
        // SAFETY: as for `items`, and no two lists share their items.
        change(unsafe { std::slice::from_raw_parts_mut(self.items.get(), self.length.get()) })
    }

    /// Replaces an item that is in the list. A question that sets a few items of the module's long list saves only
    /// those, until the journal has grown to where saving the whole list costs about as much.
    #[inline]
    pub fn set(&self, cx: &mut Context, at: usize, item: Value) {
        const ITEMS_FOR_EACH_ENTRY: usize = 8;
        assert!(at < self.length.get());
        let slot = self.items.get().wrapping_add(at);
        if self.born.get() < cx.checkpoint_call && cx.journal.len() < self.length.get() / ITEMS_FOR_EACH_ENTRY {
            cx.journal.save(slot, 1);
            cx.mid_change = true;
        } else {
            cx.change(self);
        }
        cx.note_stored(self, item);
        // SAFETY: the assertion keeps the slot inside the list.
        unsafe { slot.write(item) };
    }

    #[inline]
    fn reserve(&self, cx: &mut Context, length: usize) -> Result<()> {
        if length > self.capacity.get() {
            let capacity = length.max(2 * self.capacity.get()).max(8);
            let room = cx.arena.raw::<Value>(capacity)?;
            // SAFETY: the room is fresh, and larger than the items.
            unsafe { room.copy_from_nonoverlapping(self.items.get(), self.length.get()) };
            cx.touch(self);
            self.items.set(room);
            self.capacity.set(capacity);
        }
        Ok(())
    }

    #[inline]
    pub fn push(&self, cx: &mut Context, item: Value) -> Result<()> {
        let length = self.length.get();
        self.reserve(cx, length + 1)?;
        cx.touch_with(self, item);
        // SAFETY: there is room for one more.
        unsafe { self.items.get().add(length).write(item) };
        self.length.set(length + 1);
        Ok(())
    }

    /// Replaces the items at `places`, which are in the list, with `new`, which are not the list's own.
    pub fn splice(&self, cx: &mut Context, places: std::ops::Range<usize>, new: &[Value]) -> Result<()> {
        let length = self.length.get();
        assert!(places.start <= places.end && places.end <= length);
        self.reserve(cx, length - places.len() + new.len())?;
        cx.change(self);
        new.iter().for_each(|&item| cx.touch_with(self, item));
        if places.start == 0 && new.is_empty() {
            // So that a list can serve as a queue.
            self.items.set(self.items.get().wrapping_add(places.end));
            self.capacity.set(self.capacity.get() - places.end);
        } else {
            // SAFETY: the assertion and the reservation keep both copies inside the list's room.
            unsafe {
                let start = self.items.get().add(places.start);
                start.add(new.len()).copy_from(start.add(places.len()), length - places.end);
                start.copy_from(new.as_ptr(), new.len());
            }
        }
        self.length.set(length - places.len() + new.len());
        Ok(())
    }

    /// The items of `iterable`, copied if they are this list's.
    fn foreign(&self, cx: &mut Context, iterable: Value) -> Result<&'static [Value]> {
        match iterable.growable() {
            Some(other) if std::ptr::eq(other, self) => Ok(cx.arena.copy(self.items())?),
            _ => iterator::all(cx, iterable),
        }
    }
}

/// The list, or the deque's, that `what` is done to.
#[inline]
pub fn target(cx: &mut Context, what: &str, value: Value) -> Result<&'static List> {
    match value.growable() {
        Some(list) => Ok(list),
        None if matches!(value.tag(), Tag::Tuple | Tag::Str) => cx.fail_with(
            format!("cannot {what} {}, which never changes", value.kind()),
            "make a list of it first, with `list(...)`",
        ),
        None => cx.cannot(what, value),
    }
}

/// The same for what a deque cannot do.
pub fn plain_target(cx: &mut Context, what: &str, value: Value) -> Result<&'static List> {
    if value.is(Tag::Deque) { cx.cannot(what, value) } else { target(cx, what, value) }
}

#[inline]
pub fn append(cx: &mut Context, to: Value, item: Value) -> Result<()> {
    target(cx, "append to", to)?.push(cx, item)?;
    to.deque().map_or(Ok(()), |deque| deque.trim(cx))
}

pub fn extend(cx: &mut Context, to: Value, iterable: Value) -> Result<()> {
    let list = target(cx, "extend", to)?;
    if iterable.is(Tag::Iterator) {
        // It may look at the items that it has given so far.
        return iterator::each(cx, iterable, |cx, item| append(cx, to, item));
    }
    let new = list.foreign(cx, iterable)?;
    list.splice(cx, list.length.get()..list.length.get(), new)?;
    to.deque().map_or(Ok(()), |deque| deque.trim(cx))
}

pub fn set_slice(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let list = plain_target(cx, "assign to a slice of", arguments[0])?;
    let new = list.foreign(cx, arguments[4])?;
    let places = slice_places(cx, arguments[0], &arguments[1..4])?;
    if places.step == 1 {
        return list.splice(cx, places.start as usize..places.start as usize + places.count(), new);
    }
    if new.len() != places.count() {
        return cx.fail(format!("cannot assign {} items to a slice of {}", new.len(), places.count()));
    }
    places.places().zip(new).try_for_each(|(at, &item)| list.splice(cx, at..at + 1, &[item]))
}

pub fn delete_slice(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let list = plain_target(cx, "delete from", arguments[0])?;
    let places = slice_places(cx, arguments[0], &arguments[1..])?;
    if places.step == 1 {
        return list.splice(cx, places.start as usize..places.start as usize + places.count(), &[]);
    }
    let kept = list.items().iter().zip(0..).filter(|&(_, at)| !places.holds(at)).map(|(&item, _)| item);
    let kept = cx.arena.slice(list.length.get(), kept)?;
    list.splice(cx, 0..list.length.get(), kept)
}

pub fn insert(cx: &mut Context, into: Value, index: Value, item: Value) -> Result<()> {
    let list = target(cx, "insert into", into)?;
    if into.deque().is_some_and(|deque| deque.longest == list.length.get()) {
        return cx.fail("cannot insert into a deque that is full");
    }
    cx.int(index)?;
    let at = slice_places(cx, into, &[index])?.start as usize;
    list.splice(cx, at..at, &[item])
}

pub fn pop(cx: &mut Context, from: Value, index: Value) -> Result {
    let list = target(cx, "remove from", from)?;
    let at = place(cx, from, index)?;
    let item = list.items()[at];
    list.splice(cx, at..at + 1, &[]).map(|()| item)
}
