//! The hash table behind sets and dicts. It keeps its entries in the order of their insertion, but a set of
//! integers is sorted when it is looped over.
//!
//! A set begins as a [`Mask`], in which the place of a member is the member itself. It gets entries when it first meets
//! a value that a mask cannot hold.

use std::cell::Cell;

use lastmove_ir::Op;

use crate::compare::{hash, matches};
use crate::journal::{Changeable, Journal};
use crate::mask::Mask;
use crate::{Context, Result, Tag, Value, number};

#[derive(Clone, Copy)]
struct Entry {
    hash: u64,
    /// Unbound once the entry is removed.
    key: Value,
    value: Value,
}

const REMOVED: Entry = Entry { hash: 0, key: Value::UNBOUND, value: Value::UNBOUND };
const FIRST_CAPACITY: usize = 8;

/// What a dict does about a missing key, and so which kind of dict it is.
#[derive(Clone, Copy)]
pub enum Missing {
    Fail,
    /// It is a `Counter`.
    Zero,
    /// It is a `defaultdict` with this factory.
    Make(Value),
    /// It fails, and is an `OrderedDict`.
    FailInOrder,
    /// It belongs to a function, which is then called.
    Cache(crate::cache::Policy),
}

pub struct Table {
    entries: Cell<&'static [Cell<Entry>]>,
    /// Open addressing, at most a quarter full: each slot is zero, or one more than the place of an entry.
    slots: Cell<&'static [Cell<u32>]>,
    /// How many entries have been added, and how many of those are left. The last one is never a removed one.
    used: Cell<usize>,
    pub live: Cell<usize>,
    /// All the entries before this place are removed.
    first: Cell<usize>,
    /// The keys before this place are integers that ascend.
    sorted: Cell<usize>,
    /// A table that is a mask has no entries, and any other has an empty mask.
    pub is_mask: Cell<bool>,
    pub mask: Cell<Mask>,
    pub born: Cell<u64>,
    pub missing: Missing,
}

impl Changeable for Table {
    fn born(&self) -> &Cell<u64> {
        &self.born
    }

    fn save_contents(&self, journal: &mut Journal) {
        journal.save(self.entries.get().as_ptr(), self.entries.get().len());
        journal.save(self.slots.get().as_ptr(), self.slots.get().len());
    }
}

impl Table {
    pub fn new(cx: &mut Context, missing: Missing) -> Result<&'static Self> {
        Self::make(cx, missing, None)
    }

    #[inline]
    pub fn of_mask(cx: &mut Context, members: Mask) -> Result<&'static Self> {
        Self::make(cx, Missing::Fail, Some(members))
    }

    #[inline]
    fn make(cx: &mut Context, missing: Missing, mask: Option<Mask>) -> Result<&'static Self> {
        Ok(cx.arena.object(Self::without_entries(cx.call, missing, mask))?)
    }

    #[inline]
    pub fn without_entries(born: u64, missing: Missing, mask: Option<Mask>) -> Self {
        let (entries, slots, used, live, first, sorted) = Default::default();
        let (is_mask, mask, born) = (mask.is_some().into(), mask.unwrap_or_default().into(), born.into());
        Self { entries, slots, used, live, first, sorted, is_mask, mask, born, missing }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.as_mask().map_or(self.live.get(), Mask::len)
    }

    #[inline]
    pub fn as_mask(&self) -> Option<Mask> {
        self.is_mask.get().then(|| self.mask.get())
    }

    /// Applies `|`, `&`, `-` or `^` in place, if this is a mask and there is another. It says whether it has.
    #[inline]
    pub fn combine(&self, cx: &mut Context, op: Op, other: Option<Mask>) -> bool {
        let Some(result) = self.as_mask().zip(other).and_then(|(own, other)| own.combined(op, other)) else {
            return false;
        };
        self.change(cx);
        self.mask.set(result);
        true
    }

    /// Gives a mask entries for its members. The rules cannot tell, so it is no change.
    #[inline]
    pub fn spread(&self, cx: &mut Context) -> Result<()> {
        self.as_mask().map_or(Ok(()), |mask| self.spread_mask(cx, mask))
    }

    fn spread_mask(&self, cx: &mut Context, mask: Mask) -> Result<()> {
        cx.preserve(self);
        if mask != Mask::EMPTY {
            self.start_afresh(cx, mask.len())?;
        }
        self.is_mask.set(false);
        self.mask.set(Mask::EMPTY);
        for key in mask.members().map(Value::from) {
            self.push(Entry { hash: hash(cx, key)?, key, value: Value::NONE });
        }
        Ok(())
    }

    pub fn is_counter(&self) -> bool {
        matches!(self.missing, Missing::Zero)
    }

    /// The keys and values, each read when it is reached.
    pub fn entries(&self) -> impl Iterator<Item = (Value, Value)> + use<> {
        let entries = self.entries.get()[self.first.get()..self.used.get()].iter().map(Cell::get);
        let entries = entries.filter(|entry| !entry.key.is(Tag::Unbound)).map(|entry| (entry.key, entry.value));
        self.mask.get().members().map(|member| (member.into(), Value::NONE)).chain(entries)
    }

    /// The place of the first entry at or after `from`.
    #[inline(always)]
    pub fn next_place(&self, from: usize) -> Option<usize> {
        if let Some(mask) = self.as_mask() {
            return mask.next(from);
        }
        (from.max(self.first.get())..self.used.get()).find(|&at| !self.entry(at).0.is(Tag::Unbound))
    }

    /// The key and the value at a place.
    #[inline(always)]
    pub fn entry(&self, at: usize) -> (Value, Value) {
        if self.is_mask.get() {
            return (at.into(), Value::NONE);
        }
        let Entry { key, value, .. } = self.entries.get()[at].get();
        (key, value)
    }

    pub fn first_key(&self) -> Option<Value> {
        self.next_place(0).map(|at| self.entry(at).0)
    }

    /// The place after the last entry. It is the same as long as the same keys are in the same places.
    pub fn end(&self) -> usize {
        if self.is_mask.get() { Mask::END } else { self.used.get() }
    }

    /// Whether its first keys have been sorted.
    pub fn was_sorted(&self) -> bool {
        self.sorted.get() > 0
    }

    /// Puts the members of a set in ascending order if they are all integers, and says whether they are.
    #[inline]
    pub fn sort(&self, cx: &mut Context) -> bool {
        self.sorted.get() == self.used.get() || self.sort_anew(cx)
    }

    fn sort_anew(&self, cx: &mut Context) -> bool {
        if !self.entries().all(|(key, _)| matches!(key.tag(), Tag::Bool | Tag::Int | Tag::Big)) {
            return false;
        }
        cx.preserve(self);
        if !self.entries().is_sorted_by(|a, b| number::order_of_integers(a.0, b.0).is_lt()) {
            self.rearrange(|entries| entries.sort_unstable_by(|a, b| number::order_of_integers(a.key, b.key)));
        }
        self.sorted.set(self.used.get());
        true
    }

    /// Drops the removed entries, and gives the others a new order, in the memory that they are in.
    fn rearrange(&self, order: impl FnOnce(&mut [Entry])) {
        let all = self.entries.get()[..self.used.get()].iter().map(Cell::get);
        let mut entries = Vec::from_iter(all.filter(|entry| !entry.key.is(Tag::Unbound)));
        order(&mut entries);
        self.slots.get().iter().for_each(|slot| slot.set(0));
        self.reset_counts();
        entries.into_iter().for_each(|entry| self.push(entry));
    }

    fn reset_counts(&self) {
        [&self.used, &self.live, &self.first, &self.sorted].into_iter().for_each(|count| count.set(0));
    }

    /// Makes room for one more entry, with no new memory if many were removed. Nothing may be looping over the table.
    pub fn make_room(&self, cx: &mut Context) -> Result<()> {
        self.change(cx);
        match self.entries.get().len() {
            capacity if self.used.get() < capacity => {}
            capacity if self.len() < capacity - capacity / 3 => self.rearrange(|_| {}),
            _ => self.refill(cx, self)?,
        }
        Ok(())
    }

    /// The value of the key, whose entry becomes the last.
    pub fn renew(&self, cx: &mut Context, key: Value) -> Result<Option<Value>> {
        let hash = hash(cx, key)?;
        self.make_room(cx)?;
        let Some(place) = self.find(cx, hash, key)? else { return Ok(None) };
        let entry = place.replace(Entry { hash, ..REMOVED });
        self.live.set(self.live.get() - 1);
        self.trim();
        self.push(entry);
        Ok(Some(entry.value))
    }

    /// To be called before it changes. A cache is in order at every moment, so a call that stops early spoils nothing.
    #[inline]
    fn change(&self, cx: &mut Context) {
        if let Missing::Cache(_) = self.missing { cx.preserve(self) } else { cx.change(self) }
    }

    pub fn last_key(&self) -> Option<Value> {
        self.entries.get()[..self.used.get()].last().map(|entry| entry.get().key)
    }

    #[inline]
    fn find(&self, cx: &mut Context, hash: u64, key: Value) -> Result<Option<&'static Cell<Entry>>> {
        let (slots, mut at) = (self.slots.get(), hash as usize);
        while let Some(slot @ 1..) = slots.get(at & slots.len().wrapping_sub(1)).map(Cell::get) {
            let entry = &self.entries.get()[slot as usize - 1];
            if entry.get().hash == hash && matches(cx, entry.get().key, key)? {
                return Ok(Some(entry));
            }
            at = at.wrapping_add(1);
        }
        Ok(None)
    }

    #[inline]
    pub fn get(&self, cx: &mut Context, key: Value) -> Result<Option<Value>> {
        if let Some(mask) = self.as_mask().filter(|_| key.is(Tag::Int)) {
            return Ok(Mask::of_value(key).is_some_and(|one| mask.includes(one)).then_some(Value::NONE));
        }
        self.spread(cx)?;
        let hash = hash(cx, key)?;
        Ok(self.find(cx, hash, key)?.map(|entry| entry.get().value))
    }

    #[inline]
    pub fn insert(&self, cx: &mut Context, key: Value, value: Value) -> Result<()> {
        if self.combine(cx, Op::Or, Mask::of_value(key)) {
            return Ok(());
        }
        self.spread(cx)?;
        let hash = hash(cx, key)?;
        let value = cx.outliving(self, value)?;
        self.change(cx);
        if let Some(entry) = self.find(cx, hash, key)? {
            entry.set(Entry { value, ..entry.get() });
            return Ok(());
        }
        if self.used.get() == self.entries.get().len() {
            self.refill(cx, self)?;
        }
        let key = cx.outliving(self, key)?;
        self.push(Entry { hash, key, value });
        Ok(())
    }

    /// Adds an entry for which there is room.
    #[inline(always)]
    fn push(&self, entry: Entry) {
        self.entries.get()[self.used.get()].set(entry);
        self.used.set(self.used.get() + 1);
        self.live.set(self.live.get() + 1);
        self.slot(entry.hash, 0).set(self.used.get() as u32);
    }

    /// The first slot from that of `hash` on that holds `content`, as one must.
    #[inline]
    fn slot(&self, hash: u64, content: u32) -> &Cell<u32> {
        let (slots, mut at) = (self.slots.get(), hash as usize);
        while slots[at & (slots.len() - 1)].get() != content {
            at = at.wrapping_add(1);
        }
        &slots[at & (slots.len() - 1)]
    }

    /// Drops the removed entries at both ends, so that taking the first or the last again and again takes linear
    /// time. The newest entry's slot can be emptied, since no other was put beyond it on its account.
    fn trim(&self) {
        let removed = |at: usize| Some(self.entries.get()[at].get()).filter(|entry| entry.key.is(Tag::Unbound));
        while let Some(last) = self.used.get().checked_sub(1).and_then(removed) {
            self.slot(last.hash, self.used.get() as u32).set(0);
            self.used.set(self.used.get() - 1);
        }
        self.sorted.set(self.sorted.get().min(self.used.get()));
        self.first.set((self.first.get()..self.used.get()).find(|&at| removed(at).is_none()).unwrap_or(0));
    }

    /// Replaces the entries with those of `source`, with room to spare. `source` is this table, unless this is new.
    fn refill(&self, cx: &mut Context, source: &Self) -> Result<()> {
        let old = &source.entries.get()[..source.used.get()];
        self.change(cx);
        self.start_afresh(cx, source.len())?;
        old.iter().map(Cell::get).filter(|entry| !entry.key.is(Tag::Unbound)).for_each(|entry| self.push(entry));
        Ok(())
    }

    /// Drops the entries, and takes new memory for more than `count`.
    fn start_afresh(&self, cx: &mut Context, count: usize) -> Result<()> {
        let capacity = (count + count / 2 + 1).next_power_of_two().max(FIRST_CAPACITY);
        u32::try_from(capacity).map_err(|_| crate::Status::OutOfMemory)?;
        let entries = cx.for_object(self, |cx| cx.arena.slice(capacity, std::iter::repeat(Cell::new(REMOVED))))?;
        let slots = cx.for_object(self, |cx| cx.arena.slice(4 * capacity, std::iter::repeat(Cell::new(0))))?;
        self.reset_counts();
        self.entries.set(entries);
        self.slots.set(slots);
        Ok(())
    }

    pub fn copy(&self, cx: &mut Context, missing: Missing) -> Result<&'static Self> {
        let copy = Self::make(cx, missing, self.as_mask())?;
        let (entries, slots) = (self.entries.get(), self.slots.get());
        if entries.len() > FIRST_CAPACITY.max(4 * self.live.get()) {
            copy.refill(cx, self)?;
        } else if !entries.is_empty() {
            // Nothing is hashed again.
            copy.entries.set(cx.arena.slice(entries.len(), entries.iter().cloned())?);
            copy.slots.set(cx.arena.slice(slots.len(), slots.iter().cloned())?);
            copy.used.set(self.used.get());
            copy.live.set(self.live.get());
            copy.first.set(self.first.get());
        }
        Ok(copy)
    }

    /// Removes the key, and gives the value that it had.
    pub fn remove(&self, cx: &mut Context, key: Value) -> Result<Option<Value>> {
        if self.is_mask.get() && key.is(Tag::Int) {
            return Ok(self.get(cx, key)?.inspect(|_| _ = self.combine(cx, Op::Sub, Mask::of_value(key))));
        }
        self.spread(cx)?;
        let hash = hash(cx, key)?;
        let Some(entry) = self.find(cx, hash, key)? else { return Ok(None) };
        self.change(cx);
        let value = entry.replace(Entry { hash, ..REMOVED }).value;
        self.live.set(self.live.get() - 1);
        self.trim();
        // Otherwise a loop over a small table could pass over any number of removed entries.
        if self.used.get() > 64 + 8 * self.len() {
            self.refill(cx, self)?;
        }
        Ok(Some(value))
    }

    pub fn clear(&self, cx: &mut Context) {
        self.change(cx);
        self.reset_counts();
        self.entries.set(&[]);
        self.slots.set(&[]);
        self.mask.set(Mask::EMPTY);
    }
}
