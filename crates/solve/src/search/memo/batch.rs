//! Looks up all the moves of a position together, which is where a search spends its time.

use std::sync::atomic::Ordering::{Acquire, Relaxed};

use prefetch_index::prefetch_index;

use super::{Fact, Memo, NAME, Probe, SHORT, mix_short, scale};
use crate::search::keys::{INLINE, Moves};

/// The most keys that are looked up at once.
pub const BATCH: usize = 64;
/// How many slots are tried for all the keys of a batch together.
const PASSES: usize = 6;

/// Room for the lookups of one batch.
pub struct Probes([Probe; BATCH]);

impl Default for Probes {
    fn default() -> Self {
        Self([Probe::default(); BATCH])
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
    ///
    /// All their slots are fetched before any is read, so the cache misses overlap. Then each pass takes every key
    /// that is still being looked for one slot further, with no branch on what it finds there.
    #[inline]
    pub fn get_all(&self, moves: &impl Moves, first: usize, probes: &mut Probes, facts: &mut [F]) {
        if !moves.key(first).is_inline() {
            return self.get_all_long(moves, first, probes, facts);
        }
        let (slots, len, mut longest) = (&self.slots[..], facts.len(), 0);
        for ((head, bytes), probe) in moves.heads(first..first + len).zip(&mut probes.0) {
            let (low, name) = (head as u64, (head >> 64) as u64 | SHORT);
            *probe = Probe { start: scale(mix_short(low, name), slots.len()), low, name };
            prefetch_index(slots, probe.start);
            // The next passes may run into the following cache line.
            prefetch_index(slots, probe.start + 2);
            longest = bytes.max(longest);
        }
        if longest > INLINE {
            return self.get_all_long(moves, first, probes, facts);
        }
        let goes_on = |probe: &Probe, step: usize, fact: &mut F| {
            let Some(slot) = slots.get(probe.start + step) else { return true };
            let high = slot.high.load(Acquire);
            *fact = slot.fact(high);
            ((high & NAME ^ probe.name) | (slot.low.load(Relaxed) ^ probe.low) != 0) & (high != 0)
        };
        let pairs = probes.0[..len].iter().zip(&mut *facts).rev();
        let mut open = pairs.fold(0, |open, (probe, fact)| 2 * open + u64::from(goes_on(probe, 0, fact)));
        for step in 1..PASSES {
            if open & open.wrapping_sub(1) == 0 {
                break;
            }
            open = ones(open).fold(0, |open, at| open | u64::from(goes_on(&probes.0[at], step, &mut facts[at])) << at);
        }
        for at in ones(open) {
            facts[at] = self.read(probes.0[at], &[]);
        }
    }

    #[inline(never)]
    fn get_all_long(&self, moves: &impl Moves, first: usize, probes: &mut Probes, facts: &mut [F]) {
        let probes = &mut probes.0[..facts.len()];
        for (probe, part) in probes.iter_mut().zip(first..) {
            *probe = self.probe(moves.key(part));
            prefetch_index(&self.slots, probe.start);
        }
        for probe in &*probes {
            let slot = &self.slots[probe.start];
            prefetch_index(
                &self.arena,
                if slot.high.load(Relaxed) & NAME == probe.name { slot.low.load(Relaxed) as usize } else { 0 },
            );
        }
        for ((fact, &probe), part) in facts.iter_mut().zip(&*probes).zip(first..) {
            *fact = self.read(probe, moves.key(part).bytes);
        }
    }
}
