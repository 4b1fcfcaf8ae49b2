//! The hash table of positions, which all threads read and write without locks.
//!
//! A slot is two words: a short key, or a long one that [`packing`] has made short, and 22 bits of a [`Fact`]. Any other
//! key lies in an arena, and the slot has its place and 39 bits of its hash. A fact that needs more room adds to the
//! slot. Probing is linear from the cache line that the high bits of the hash pick, so growing the table is one pass
//! through both copies. It grows only between rounds of work, when one thread has it alone.

mod batch;
mod packing;

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use lastmove_game::{Budget, Limit, Reservation};

use super::keys::{INLINE, Key};
pub use batch::{BATCH, Probes, ones};
use packing::{PACKED_BITS, Packing};

const KEY_BITS: u32 = 8 * (INLINE as u32 - 8);
const SHORT: u64 = 1 << KEY_BITS;
const LONG: u64 = 2 << KEY_BITS;
/// Beside `LONG`, that the key is in the slot all the same.
const PACKED: u64 = 1 << (PACKED_BITS - 64);
const HASH_BITS: u32 = KEY_BITS - 1;
const _: () = assert!(PACKED == 1 << HASH_BITS);
/// The second word of a slot that a thread is filling.
const FILLING: u64 = SHORT | LONG;
/// How many bits of a [`Fact`] lie beside the key.
pub const FACT_BITS: u32 = 22;
const FACT_SHIFT: u32 = 64 - FACT_BITS;
const NAME: u64 = (1 << FACT_SHIFT) - 1;

/// How many slots a key's search starts with. Without an extra part, they fill a cache line.
const BUCKET: usize = 4;

/// How many slots a thread claims at once.
const CLAIMED_SLOTS: usize = 32;
/// How many words of the arena a thread claims at once.
const CLAIMED_WORDS: usize = 256;

/// What a memo holds of each position. The default is that nothing is known, and its bits are zero.
pub trait Fact: Copy + Default {
    /// What a slot holds beyond [`FACT_BITS`].
    type Extra: Default;
    /// What the facts of one memo have in common.
    type Shared: Default;

    fn load(bits: u32, extra: &Self::Extra) -> Self;

    /// Writes the extra part, and returns the bits.
    fn store(self, extra: &Self::Extra) -> u32;

    /// What is known once `news` is added.
    fn and(self, news: Self) -> Self;
}

#[derive(Default)]
struct Slot<Extra> {
    low: AtomicU64,
    /// Zero while the slot is empty.
    high: AtomicU64,
    extra: Extra,
}

impl<Extra> Slot<Extra> {
    /// The fact in this slot, whose second word is `high`.
    #[inline(always)]
    fn fact<F: Fact<Extra = Extra>>(&self, high: u64) -> F {
        F::load((high >> FACT_SHIFT) as u32, &self.extra)
    }

    #[inline]
    fn amend<F: Fact<Extra = Extra>>(&self, change: impl Fn(F) -> F) {
        let changed = |high: u64| high & NAME | u64::from(change(self.fact(high)).store(&self.extra)) << FACT_SHIFT;
        let _ = self.high.fetch_update(Release, Relaxed, |high| Some(changed(high)));
    }
}

/// Keeps what threads write off the cache lines that they only read.
#[derive(Default)]
#[repr(align(128))]
struct Claimed {
    slots: AtomicUsize,
    words: AtomicUsize,
}

/// All threads read its fields all the time, so nothing that changes may share their cache lines.
#[repr(align(128))]
pub struct Memo<F: Fact> {
    slots: Vec<Slot<F::Extra>>,
    /// How many slots may be filled.
    room: usize,
    arena: Vec<AtomicU64>,
    packing: Packing,
    claimed: Box<Claimed>,
    pub shared: F::Shared,
    held: Reservation,
}

/// The room that one thread has claimed and not yet used.
#[derive(Default)]
pub struct Claim {
    slots: usize,
    words: Range<usize>,
}

/// The table must grow before it takes a key that needs this many words of the arena.
#[derive(Clone, Copy, Debug)]
pub struct Crowded(usize);

/// Where a key's search starts, and the two words of its slot apart from the fact. `low` is not used for one in the arena.
#[derive(Clone, Copy, Default)]
struct Probe {
    start: usize,
    low: u64,
    name: u64,
}

#[inline]
fn is_in_arena(name: u64) -> bool {
    name & (LONG | PACKED) == LONG
}

#[inline]
fn mix(low: u64, name: u64) -> u64 {
    if is_in_arena(name) {
        return name << (64 - HASH_BITS);
    }
    mix_short(low, name)
}

#[inline]
fn mix_short(low: u64, name: u64) -> u64 {
    let product = u128::from(low ^ 0x243f_6a88_85a3_08d3) * u128::from(name ^ 0x9e37_79b9_7f4a_7c15);
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// The first slot of the bucket that a hash picks. The last bucket is whole, wherever in a line the slots begin.
#[inline(always)]
fn start<S>(hash: u64, slots: &[S]) -> usize {
    let skew = (slots.as_ptr().addr() / size_of::<S>()).wrapping_neg() % BUCKET;
    ((u128::from(hash) * (slots.len() / BUCKET - 1) as u128) >> 64) as usize * BUCKET + skew
}

/// The words of at least eight bytes, the last padded with zeros.
#[inline]
fn words(bytes: &[u8]) -> impl Iterator<Item = u64> {
    let (whole, rest) = bytes.as_chunks();
    let last = bytes.last_chunk().filter(|_| !rest.is_empty());
    let last = last.map(|&last| u64::from_le_bytes(last) >> (64 - 8 * rest.len()));
    whole.iter().map(|&word| u64::from_le_bytes(word)).chain(last)
}

impl<F: Fact> Memo<F> {
    pub fn new(budget: &Budget) -> Self {
        let (arena, packing, claimed, shared) = Default::default();
        Self {
            slots: Vec::from_iter((0..2 * BUCKET).map(|_| Slot::default())),
            room: 0,
            arena,
            packing,
            claimed,
            shared,
            held: budget.reservation(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.held.bytes()
    }

    #[inline]
    fn probe(&self, key: Key) -> Probe {
        let head = if key.is_inline() { key.head | u128::from(SHORT) << 64 } else { self.long_head(key.bytes) };
        let (low, name) = (head as u64, (head >> 64) as u64);
        Probe { start: start(mix(low, name), &self.slots), low, name }
    }

    #[inline(never)]
    fn long_head(&self, bytes: &[u8]) -> u128 {
        let hashed = || u128::from(foldhash::quality::FixedState::default().hash_one(bytes) >> (64 - HASH_BITS)) << 64;
        self.packing.pack(bytes).map_or_else(hashed, |packed| packed | u128::from(PACKED) << 64)
            | u128::from(LONG) << 64
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> F {
        self.read(self.probe(key), key.bytes)
    }

    #[inline(always)]
    fn read(&self, probe: Probe, bytes: &[u8]) -> F {
        let (slot, high) = self.find(probe, bytes);
        slot.fact(high)
    }

    /// The key's slot or the empty one that ends its run, with the second word. Only a key in the arena needs `bytes`.
    #[inline(always)]
    fn find(&self, Probe { start: mut at, low: short, name }: Probe, bytes: &[u8]) -> (&Slot<F::Extra>, u64) {
        loop {
            let slot = &self.slots[at];
            let high = slot.high.load(Acquire);
            let low = slot.low.load(Relaxed);
            let same = high & NAME == name
                && if is_in_arena(name) { self.arena_holds(low as usize, bytes) } else { low == short };
            if same || high == 0 {
                return (slot, high);
            }
            if high == FILLING {
                std::thread::yield_now();
            } else {
                at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
            }
        }
    }

    #[inline(never)]
    fn arena_holds(&self, start: usize, bytes: &[u8]) -> bool {
        let stored = self.arena.get(start..start + bytes.len().div_ceil(8));
        stored.is_some_and(|stored| stored.iter().zip(words(bytes)).all(|(stored, word)| stored.load(Relaxed) == word))
    }

    /// Changes what is known of a position that is in the table.
    #[inline]
    pub fn update(&self, key: Key, change: impl Fn(F) -> F) {
        if let (slot, 1..) = self.find(self.probe(key), key.bytes) {
            slot.amend(change);
        }
    }

    /// Adds `news` to what is known of any position.
    #[inline]
    pub fn insert(&self, key: Key, news: F, claim: &mut Claim) -> Result<(), Crowded> {
        let probe = self.probe(key);
        let len = if is_in_arena(probe.name) { key.bytes.len().div_ceil(8) } else { 0 };
        loop {
            let (slot, high) = self.find(probe, key.bytes);
            if high != 0 {
                slot.amend(|known: F| known.and(news));
                return Ok(());
            }
            if claim.slots == 0 || claim.words.len() < len {
                self.renew(claim, len).ok_or(Crowded(len))?;
            }
            if slot.high.compare_exchange(0, FILLING, Acquire, Relaxed).is_ok() {
                let start = claim.words.start;
                if len > 0 {
                    self.arena[start..].iter().zip(words(key.bytes)).for_each(|(cell, word)| cell.store(word, Relaxed));
                }
                (claim.slots, claim.words.start) = (claim.slots - 1, start + len);
                slot.low.store(if len == 0 { probe.low } else { start as u64 }, Relaxed);
                slot.high.store(probe.name | u64::from(news.store(&slot.extra)) << FACT_SHIFT, Release);
                return Ok(());
            }
        }
    }

    #[cold]
    fn renew(&self, claim: &mut Claim, len: usize) -> Option<()> {
        let take = |counter: &AtomicUsize, more: usize, most: usize| {
            counter.fetch_update(Relaxed, Relaxed, |used| Some(used + more).filter(|&used| used <= most)).ok()
        };
        if claim.slots == 0 {
            claim.slots = take(&self.claimed.slots, CLAIMED_SLOTS, self.room).map(|_| CLAIMED_SLOTS)?;
        }
        if claim.words.len() < len {
            let more = len * CLAIMED_WORDS.div_ceil(len);
            claim.words = take(&self.claimed.words, more, self.arena.len()).map(|start| start..start + more)?;
        }
        Some(())
    }

    /// Inserts, growing the table if it must.
    pub fn record(&mut self, key: Key, news: F, claim: &mut Claim, budget: &Budget) -> Result<(), Limit> {
        while let Err(crowded) = self.insert(key, news, claim) {
            self.grow(crowded, budget)?;
        }
        Ok(())
    }

    pub fn grow(&mut self, Crowded(len): Crowded, budget: &Budget) -> Result<(), Limit> {
        let wanted = *self.claimed.words.get_mut() + 2 * CLAIMED_WORDS.max(len);
        if len > 0 && wanted > self.arena.len() {
            // The allocator moves a large block without copying it, so small steps are cheap.
            let more = wanted + wanted / 4 - self.arena.len();
            self.held.resize(self.held.bytes() + 8 * more)?;
            self.arena.try_reserve_exact(more).map_err(|_| Limit::Memory)?;
            self.arena.resize_with(self.arena.len() + more, AtomicU64::default);
        }
        if *self.claimed.slots.get_mut() + CLAIMED_SLOTS > self.room {
            self.make_room(budget)?;
        }
        Ok(())
    }

    /// Grows to a larger table or, where memory is short, fills this one further.
    fn make_room(&mut self, budget: &Budget) -> Result<(), Limit> {
        let len = self.slots.len();
        let free = budget.memory_limit().saturating_sub(budget.memory_used()) / size_of::<Slot<F::Extra>>();
        // Both tables are held for a moment, so the last one can be large only if the one before it is small.
        let wanted = (len * if len < 1 << 19 { 4 } else { 2 }).max(256);
        let larger = if free / 3 < wanted && free > wanted {
            (free - free / 4).max(wanted)
        } else {
            wanted.min(free - free / 8)
        };
        if larger > len + len / 4 && self.rebuild(larger).is_ok() {
            self.room = larger / 4 * 3;
        } else if self.room < len / 16 * 15 {
            self.room = len / 16 * 15;
        } else {
            return Err(Limit::Memory);
        }
        Ok(())
    }

    fn rebuild(&mut self, len: usize) -> Result<(), Limit> {
        let mut slots = lastmove_kernels::room(len, &mut self.held)?;
        slots.resize_with(len, Slot::default);
        for old in std::mem::replace(&mut self.slots, slots) {
            let (low, high) = (old.low.into_inner(), old.high.into_inner());
            if high != 0 {
                let mut at = start(mix(low, high & NAME), &self.slots);
                while *self.slots[at].high.get_mut() != 0 {
                    at = if at + 1 == len { 0 } else { at + 1 };
                }
                self.slots[at] = Slot { low: low.into(), high: high.into(), extra: old.extra };
            }
        }
        self.held.resize(len * size_of::<Slot<F::Extra>>() + 8 * self.arena.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::knowledge::Knowledge;

    /// Short and long keys, of which none is a prefix of another.
    fn key(n: u32) -> Vec<u8> {
        let len = 5 + n as usize % 23;
        let mut bytes = vec![0; len];
        bytes[0] = len as u8;
        bytes[len - 4..].copy_from_slice(&n.to_le_bytes());
        bytes
    }

    #[test]
    fn threads_that_insert_the_same_keys_lose_nothing() {
        let budget = Budget::unlimited();
        let (mut memo, mut next) = (Memo::<Knowledge>::new(&budget), [0; 4]);
        loop {
            let fill = |memo: &Memo<Knowledge>, next: &mut u32, thread: u32| {
                let mut claim = Claim::default();
                (*next..20_000).try_for_each(|n| {
                    *next = n;
                    memo.insert(Key::new(&key(n)), Knowledge::won_beside(1 << thread), &mut claim)
                })
            };
            let crowded: Vec<_> = std::thread::scope(|scope| {
                let memo = &memo;
                let threads: Vec<_> =
                    next.iter_mut().zip(0..).map(|(next, t)| scope.spawn(move || fill(memo, next, t))).collect();
                threads.into_iter().filter_map(|thread| thread.join().unwrap().err()).collect()
            });
            if crowded.is_empty() {
                break;
            }
            crowded.into_iter().for_each(|crowded| memo.grow(crowded, &budget).unwrap());
        }
        for n in 0..25_000 {
            assert_eq!(memo.get(Key::new(&key(n))).wins(), if n < 20_000 { 15 } else { 0 });
        }
    }

    #[test]
    fn large_values_come_back() {
        let memo = Memo::<Knowledge>::new(&Budget::unlimited());
        use crate::search::knowledge::LARGE;
        for value in [0, LARGE - 1, LARGE, 1 << 21, u32::MAX] {
            let entry = Knowledge::with_grundy(memo.code(value as usize).unwrap());
            assert_eq!(memo.value(entry.grundy().unwrap()), value);
        }
    }
}
