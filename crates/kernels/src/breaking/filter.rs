//! The mex of all a heap's splits, 32 at a step.
//!
//! The values not yet seen are a bit table in registers. After the first few hundred splits almost every value is
//! one already seen, so a vector of them is tested against the table and only the new ones are written back.
//! A processor that cannot do that quickly marks every split's value in an array.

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

/// The least value that is not computed, as tables keep their marks just above.
const TOO_LARGE: u16 = u16::MAX - BitTable::SPAN + 1;

/// Computes the values up to heap `end`, or declines at one that nears 16 bits. Those so far are below `bound`, which
/// is a power of two.
pub fn extend(
    isa: Isa,
    rules: &TakeAndBreak,
    values: &mut Vec<u16>,
    end: usize,
    mut bound: usize,
    budget: &Budget,
) -> Result<(), Decline> {
    let start = values.len();
    if matches!(isa, Isa::Portable(_)) {
        for seen in each_heap(rules, start..end, budget, |heap| Seen::begin(rules, values, heap, bound))? {
            let value = seen.finish(rules, values, start, bound).ok_or(Decline::ValueTooLarge)?;
            bound = bound.max((usize::from(value) + 1).next_power_of_two());
            values.push(value);
        }
        return Ok(());
    }
    let begin = |heap| vectorised!(isa, |lanes| Mex::begin(lanes, rules, values, heap));
    for mex in each_heap(rules, start..end, budget, begin)? {
        let value = vectorised!(isa, |lanes| mex.finish(lanes, rules, values, start));
        values.push(value.ok_or(Decline::ValueTooLarge)?);
    }
    Ok(())
}

/// Begins the heaps of a batch on every thread. Splits whose parts are all known do not wait for the batch.
fn each_heap<T: Send>(
    rules: &TakeAndBreak,
    heaps: Range<usize>,
    budget: &Budget,
    begin: impl Fn(usize) -> T + Sync,
) -> Result<Vec<T>, Limit> {
    let splits_per_heap = heaps.start * rules.breaks.len() + OVERHEAD_IN_SPLITS;
    let heaps = heaps.into_par_iter().with_min_len(SPLITS_PER_TASK / splits_per_heap + 1);
    heaps.map(|heap| budget.check().map(|()| begin(heap))).collect()
}

/// Whether some move from `heap` has this value.
#[inline(always)]
pub fn reaches(rules: &TakeAndBreak, values: &[u16], heap: usize, value: u16) -> bool {
    if rules.unbroken(values, heap).any(|option| option == value) {
        return true;
    }
    for cut in &rules.breaks {
        let splits = Splits::new(values, heap.saturating_sub(cut.taken), cut.smaller_parts(heap));
        for (smaller, larger) in splits.rows() {
            if xors(smaller, larger, value).iter().fold(false, |found, &split| found | (split == 0)) {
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

    fn next_span(&mut self) -> Option<()> {
        self.base = Some(self.base + BitTable::SPAN).filter(|&base| base < TOO_LARGE)?;
        self.missing = BitTable::FULL;
        Some(())
    }

    /// Strikes out the splits whose larger part lies in `from..values.len()`.
    #[inline(always)]
    fn strike_splits(&mut self, lanes: impl Lanes, rules: &TakeAndBreak, values: &[u16], from: usize) {
        let mut run = 8 * ROW;
        for cut in &rules.breaks {
            let (rest, Range { mut start, end }) = cut.with_larger_part(self.heap, from..values.len());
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

/// The search for one heap's value, with a byte for each value.
struct Seen {
    heap: usize,
    marks: Vec<u8>,
}

impl Seen {
    /// Marks the splits into heaps that `values` holds.
    fn begin(rules: &TakeAndBreak, values: &[u16], heap: usize, bound: usize) -> Self {
        let mut seen = Self { heap, marks: vec![0; bound] };
        seen.mark_splits(rules, values, 0);
        seen
    }

    /// Marks the other moves, given that [`Seen::begin`] knew `known` heaps.
    fn finish(mut self, rules: &TakeAndBreak, values: &[u16], known: usize, bound: usize) -> Option<u16> {
        self.marks.resize(bound, 0);
        self.mark_splits(rules, values, known);
        rules.unbroken(values, self.heap).for_each(|value| self.marks[usize::from(value)] = 1);
        let least = memchr::memchr(0, &self.marks).unwrap_or(bound);
        u16::try_from(least).ok().filter(|&least| least < TOO_LARGE)
    }

    /// Marks the splits whose larger part lies in `from..values.len()`.
    fn mark_splits(&mut self, rules: &TakeAndBreak, values: &[u16], from: usize) {
        // The mask changes no value, and shows the compiler that no index needs a check.
        let mask = self.marks.len().checked_sub(1).expect("the bound is positive");
        let marks = &mut self.marks[..=mask];
        for cut in &rules.breaks {
            let (rest, parts) = cut.with_larger_part(self.heap, from..values.len());
            if parts.is_empty() {
                continue;
            }
            let splits = Splits::new(values, rest, parts);
            for (smaller, larger) in splits.rows() {
                for value in xors(smaller, larger, 0) {
                    marks[usize::from(value) & mask] = 1;
                }
            }
            splits.remainder().for_each(|value| marks[usize::from(value)] = 1);
        }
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
