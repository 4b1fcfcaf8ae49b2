//! The mex of all a heap's splits, 32 at a step.
//!
//! The values not yet seen are a bit table in registers. After the first few hundred splits almost every value is
//! one already seen, so a vector of them is tested against the table and only the new ones are written back.

use std::ops::Range;

use lastmove_game::{Budget, Limit};
use rayon::prelude::*;

use super::rules::TakeAndBreak;
use crate::decline::Decline;
use crate::lanes::{BitTable, Isa, Lanes, Shorts, WIDTH, vectorised};

/// How many heaps are shared among the threads at once.
pub const BATCH: usize = 128;

/// Splits in a vector.
const ROW: usize = WIDTH / 2;

/// The most splits tested before the table is brought up to date.
const LONGEST_RUN: usize = 4096;

/// Fewer splits than this are not worth handing to another thread.
const SPLITS_PER_TASK: usize = 1 << 19;
/// What a heap costs besides its splits.
const OVERHEAD_IN_SPLITS: usize = 1024;

/// Computes the values up to heap `end`, or declines at one that nears 16 bits.
pub fn extend(
    isa: Isa,
    rules: &TakeAndBreak,
    values: &mut Vec<u16>,
    end: usize,
    budget: &Budget,
) -> Result<(), Decline> {
    let start = values.len();
    // Splits whose parts are all known do not wait for the heaps of this batch.
    let early = |heap| {
        budget.check()?;
        Ok(vectorised!(isa, |lanes| Mex::begin(lanes, rules, values, heap)))
    };
    let splits_per_heap = start * rules.breaks.len() + OVERHEAD_IN_SPLITS;
    let heaps_per_task = SPLITS_PER_TASK / splits_per_heap + 1;
    let begun: Result<Vec<Mex>, Limit> = (start..end).into_par_iter().with_min_len(heaps_per_task).map(early).collect();
    for mex in begun? {
        let value = vectorised!(isa, |lanes| mex.finish(lanes, rules, values, start));
        values.push(value.ok_or(Decline::ValueTooLarge)?);
    }
    Ok(())
}

/// Whether some move from `heap` has this value.
#[inline(always)]
pub fn reaches(lanes: impl Lanes, rules: &TakeAndBreak, values: &[u16], heap: usize, value: u16) -> bool {
    if rules.unbroken(values, heap).any(|option| option == value) {
        return true;
    }
    for cut in &rules.breaks {
        let splits = Splits::new(values, heap.saturating_sub(cut.taken), cut.smaller_parts(heap));
        for (smaller, larger) in splits.rows() {
            let mut differ = [0; ROW];
            for (differ, split) in differ.iter_mut().zip(xors(smaller, larger, value)) {
                *differ = if split == 0 { 0 } else { u16::MAX };
            }
            if lanes.zeros(bytemuck::cast_ref(&differ)) != 0 {
                return true;
            }
        }
        if splits.remainder().any(|split| split == value) {
            return true;
        }
    }
    false
}

/// The search for one heap's value, one table's span of values at a time.
struct Mex {
    heap: usize,
    /// All values below this have been seen.
    base: u16,
    /// Those not yet seen, less `base`.
    missing: BitTable,
}

impl Mex {
    /// Strikes out the splits into heaps that `values` holds.
    #[inline(always)]
    fn begin(lanes: impl Lanes, rules: &TakeAndBreak, values: &[u16], heap: usize) -> Self {
        let mut mex = Self { heap, base: 0, missing: BitTable::FULL };
        loop {
            mex.strike_splits(lanes, rules, values, 0);
            if mex.missing.least().is_some() || mex.next_span().is_none() {
                return mex;
            }
        }
    }

    /// Strikes out the other moves, given that [`Mex::begin`] knew `known` heaps.
    #[inline(always)]
    fn finish(mut self, lanes: impl Lanes, rules: &TakeAndBreak, values: &[u16], mut known: usize) -> Option<u16> {
        loop {
            self.strike_splits(lanes, rules, values, known);
            rules.unbroken(values, self.heap).for_each(|value| self.missing.remove(value ^ self.base));
            if let Some(least) = self.missing.least() {
                return Some(self.base + least);
            }
            self.next_span()?;
            known = 0;
        }
    }

    /// The last span is left out, as tables keep their marks there.
    fn next_span(&mut self) -> Option<()> {
        self.base = Some(self.base + BitTable::SPAN).filter(|&base| base < u16::MAX - BitTable::SPAN)?;
        self.missing = BitTable::FULL;
        Some(())
    }

    /// Strikes out the splits whose larger part lies in `from..values.len()`.
    #[inline(always)]
    fn strike_splits(&mut self, lanes: impl Lanes, rules: &TakeAndBreak, values: &[u16], from: usize) {
        let mut run = 8 * ROW;
        for cut in &rules.breaks {
            let (rest, parts) = (self.heap.saturating_sub(cut.taken), cut.smaller_parts(self.heap));
            let mut start = parts.start.max((rest + 1).saturating_sub(values.len()));
            let end = parts.end.min((rest + 1).saturating_sub(from));
            while start < end {
                // Runs end on a whole vector, so that the smaller parts are read from whole cache lines.
                let stop = end.min((start + run) / ROW * ROW);
                self.strike_run(lanes, &Splits::new(values, rest, start..stop));
                (start, run) = (stop, LONGEST_RUN.min(2 * run));
            }
        }
    }

    #[inline(always)]
    fn strike_run(&mut self, lanes: impl Lanes, splits: &Splits) {
        const ROOM: usize = 512;
        let (mut new_values, mut count) = ([0; ROOM + ROW], 0);
        let table = self.missing;
        for (smaller, larger) in splits.rows() {
            if count >= ROOM {
                new_values[..count].iter().for_each(|&value| self.missing.remove(value));
                count = 0;
            }
            if let Some(kept) = new_values[count..].first_chunk_mut() {
                count += lanes.keep(&table, &xors(smaller, larger, self.base), kept);
            }
        }
        new_values[..count].iter().for_each(|&value| self.missing.remove(value));
        splits.remainder().for_each(|value| self.missing.remove(value ^ self.base));
    }
}

/// The values of the two parts of some splits. The first smaller part goes with the last larger part.
struct Splits<'a> {
    smaller: &'a [u16],
    larger: &'a [u16],
}

impl<'a> Splits<'a> {
    #[inline(always)]
    fn new(values: &'a [u16], sum: usize, smaller: Range<usize>) -> Self {
        Self { larger: &values[sum + 1 - smaller.end..sum + 1 - smaller.start], smaller: &values[smaller] }
    }

    #[inline(always)]
    fn rows(&self) -> impl Iterator<Item = (&'a Shorts, &'a Shorts)> {
        self.smaller.as_chunks().0.iter().zip(self.larger.as_rchunks().1.iter().rev())
    }

    /// The values of the splits that fill no row.
    #[inline(always)]
    fn remainder(&self) -> impl Iterator<Item = u16> {
        let (smaller, larger) = (self.smaller.as_chunks::<ROW>().1, self.larger.as_rchunks::<ROW>().0);
        smaller.iter().zip(larger.iter().rev()).map(|(a, b)| a ^ b)
    }
}

#[inline(always)]
fn xors(smaller: &Shorts, larger: &Shorts, key: u16) -> Shorts {
    let mut xors = [0; ROW];
    for lane in 0..ROW {
        xors[lane] = smaller[lane] ^ larger[ROW - 1 - lane] ^ key;
    }
    xors
}
