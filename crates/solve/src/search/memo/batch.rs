//! Looks up all the moves of a position together, which is where a search spends its time.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use prefetch_index::prefetch_index;

use super::{BUCKET, Fact, Memo, NAME, Probe, SHORT, is_in_arena, mix_short, start};
use crate::search::keys::{INLINE, Moves};

/// The most keys that are looked up at once.
pub const BATCH: usize = 64;

/// Room for the lookups of one batch.
pub struct Probes {
    each: [Probe; BATCH],
    uses_arena: bool,
    /// Whether they are those of the next lookup already. They hold only until the table grows.
    pub are_fetched: bool,
}

impl Default for Probes {
    fn default() -> Self {
        Self { each: [Probe::default(); BATCH], uses_arena: false, are_fetched: false }
    }
}

/// The places of the set bits, ascending.
#[inline]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = std::num::NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(at as usize)
    })
}

impl<F: Fact> Memo<F> {
    /// Looks up a run of at most [`BATCH`] parts.
    #[inline]
    pub fn get_all(&self, moves: &impl Moves, first: usize, probes: &mut Probes, facts: &mut [F]) {
        if !probes.are_fetched {
            self.fetch_all(moves, first..first + facts.len(), probes);
        }
        probes.are_fetched = false;
        self.read_all(moves, first, probes, facts);
    }

    /// Asks for the slots of all the parts at once, so that the cache misses overlap.
    #[inline]
    pub fn fetch_all(&self, moves: &impl Moves, parts: Range<usize>, probes: &mut Probes) {
        let slots = &self.slots[..];
        (probes.uses_arena, probes.are_fetched) = (false, true);
        for (((head, bytes), probe), part) in moves.heads(parts.clone()).zip(&mut probes.each).zip(parts) {
            if bytes <= INLINE {
                let (low, name) = (head as u64, (head >> 64) as u64 | SHORT);
                *probe = Probe { start: start(mix_short(low, name), slots), low, name };
            } else {
                *probe = self.probe(moves.key(part));
                probes.uses_arena |= is_in_arena(probe.name);
            }
            prefetch_index(slots, probe.start);
        }
    }

    /// Looks up the parts that have been fetched. Each key's bucket is read whole, with no branch on what is in it. Few
    /// keys have to be looked for further.
    #[inline]
    fn read_all(&self, moves: &impl Moves, first: usize, probes: &Probes, facts: &mut [F]) {
        let (slots, uses_arena, probes) = (&self.slots[..], probes.uses_arena, &probes.each[..facts.len()]);
        if uses_arena {
            return self.read_all_from_arena(moves, first, probes, facts);
        }
        let mut open = 0;
        for (probe, fact) in probes.iter().zip(&mut *facts).rev() {
            let bucket = &slots[probe.start..][..BUCKET];
            let (mut found, mut place, mut last) = (0, &bucket[0], 0);
            for slot in bucket {
                last = slot.high.load(Acquire);
                let is_it = (last & NAME ^ probe.name) | (slot.low.load(Relaxed) ^ probe.low) == 0;
                (found, place) = (select_unpredictable(is_it, last, found), select_unpredictable(is_it, slot, place));
            }
            *fact = place.fact(found);
            // Slots are taken in order, so a bucket whose last is empty has sent no key on.
            let goes_on = (found == 0) & (last != 0);
            open = 2 * open + u64::from(goes_on);
            prefetch_index(slots, probe.start + usize::from(goes_on) * BUCKET);
        }
        for at in ones(open) {
            facts[at] = self.read(probes[at], &[]);
        }
    }

    #[inline(never)]
    fn read_all_from_arena(&self, moves: &impl Moves, first: usize, probes: &[Probe], facts: &mut [F]) {
        for probe in probes {
            let place = self.slots[probe.start..][..BUCKET].iter().fold(0, |place, slot| {
                select_unpredictable(slot.high.load(Relaxed) & NAME == probe.name, slot.low.load(Relaxed), place)
            });
            prefetch_index(&self.arena, place as usize);
        }
        for ((fact, &probe), part) in facts.iter_mut().zip(probes).zip(first..) {
            *fact = self.read(probe, moves.key(part).bytes);
        }
    }
}
