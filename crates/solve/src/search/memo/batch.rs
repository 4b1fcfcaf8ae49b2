//! Looks up all the moves of a position together, which is where a search spends its time.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use prefetch_index::prefetch_index;

use super::{Fact, Memo, NAME, Probe, SHORT, is_in_arena, mix_short, scale};
use crate::search::keys::{INLINE, Moves};

/// The most keys that are looked up at once.
pub const BATCH: usize = 64;
/// How many slots are tried for all the keys of a batch together.
const PASSES: usize = 6;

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
                *probe = Probe { start: scale(mix_short(low, name), slots.len()), low, name };
            } else {
                *probe = self.probe(moves.key(part));
                probes.uses_arena |= is_in_arena(probe.name);
            }
            prefetch_index(slots, probe.start);
            // The next passes may run into the following cache line.
            prefetch_index(slots, probe.start + 2);
        }
    }

    /// Looks up the parts that have been fetched. Each pass takes every key that is
    /// still being looked for one slot further, with no branch on what it finds there.
    #[inline]
    fn read_all(&self, moves: &impl Moves, first: usize, probes: &Probes, facts: &mut [F]) {
        let (slots, uses_arena, probes) = (&self.slots[..], probes.uses_arena, &probes.each[..facts.len()]);
        if uses_arena {
            return self.read_all_from_arena(moves, first, probes, facts);
        }
        let goes_on = |probe: &Probe, step: usize, fact: &mut F| {
            let Some(slot) = slots.get(probe.start + step) else { return true };
            let high = slot.high.load(Acquire);
            *fact = slot.fact(high);
            ((high & NAME ^ probe.name) | (slot.low.load(Relaxed) ^ probe.low) != 0) & (high != 0)
        };
        let pairs = probes.iter().zip(&mut *facts).rev();
        let mut open = pairs.fold(0, |open, (probe, fact)| 2 * open + u64::from(goes_on(probe, 0, fact)));
        for step in 1..PASSES {
            if open & open.wrapping_sub(1) == 0 {
                break;
            }
            open = ones(open).fold(0, |open, at| open | u64::from(goes_on(&probes[at], step, &mut facts[at])) << at);
        }
        for at in ones(open) {
            facts[at] = self.read(probes[at], &[]);
        }
    }

    #[inline(never)]
    fn read_all_from_arena(&self, moves: &impl Moves, first: usize, probes: &[Probe], facts: &mut [F]) {
        for probe in probes {
            let slot = &self.slots[probe.start];
            prefetch_index(
                &self.arena,
                if slot.high.load(Relaxed) & NAME == probe.name { slot.low.load(Relaxed) as usize } else { 0 },
            );
        }
        for ((fact, &probe), part) in facts.iter_mut().zip(probes).zip(first..) {
            *fact = self.read(probe, moves.key(part).bytes);
        }
    }
}
