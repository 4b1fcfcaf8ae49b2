//! The mex of a few ranges of the table, kept up to date as they slide.
//!
//! Where a move takes up to half the heap, say, one heap leads to the same positions as the last but for one or two at
//! each end. Counting only those in and out makes the table linear in place of quadratic.

use std::collections::BTreeSet;
use std::ops::Range;

use lastmove_game::{Budget, Reservation};
use smallvec::SmallVec;

use super::progressions::Progression;
use crate::cells::{Cell, Entry, LOSS};

/// The most cells that may come and go from one position to the next.
const MOST_CHANGED: usize = 32;
/// Catching up with ranges costs several walks over them, so it waits until they have slid this many times in a row.
const LEAST_STREAK: usize = if cfg!(test) { 2 } else { 32 };

type Ranges = SmallVec<[Range<usize>; 4]>;

pub struct Window {
    /// The ranges last asked about, and how many times in a row they were near those before.
    latest: Ranges,
    streak: usize,
    /// Ranges that hold only numbers, which never change.
    counted: Ranges,
    /// How often each number occurs in them.
    counts: Vec<u32>,
    /// The numbers whose count is zero.
    missing: BTreeSet<Entry>,
    /// How many answers it has given.
    pub answers_given: usize,
    memory: Reservation,
}

impl Window {
    pub fn new(budget: &Budget) -> Self {
        let (latest, counted, counts, missing) = Default::default();
        Self { latest, streak: 0, counted, counts, missing, answers_given: 0, memory: budget.reservation() }
    }

    /// The least number that these moves miss. `None` if they are better walked, or if one leads to no number.
    pub fn mex<C: Cell>(&mut self, moves: &[Progression], cells: &[C]) -> Option<Entry> {
        let ranges = moves.iter().map(Progression::as_range).collect::<Option<Ranges>>()?;
        let changed = without(&ranges, &self.latest).chain(without(&self.latest, &ranges)).map(|range| range.len());
        self.streak = if changed.sum::<usize>() <= MOST_CHANGED { self.streak + 1 } else { 0 };
        self.latest.clone_from(&ranges);
        if self.streak < LEAST_STREAK || ranges.is_empty() {
            return None;
        }

        let entering = || without(&ranges, &self.counted).flat_map(|range| &cells[range]).map(|cell| cell.entry());
        let largest = entering().max().unwrap_or(0);
        let grows = largest as usize >= self.counts.len();
        // A number has a count and may be in the set, and both containers may be half empty.
        if largest >= LOSS || grows && self.memory.resize(4 * size_of::<Entry>() * (largest as usize + 1)).is_err() {
            self.streak = 0;
            return None;
        }
        if grows {
            self.missing.extend(self.counts.len() as Entry..=largest);
            self.counts.resize(largest as usize + 1, 0);
        }
        for number in entering() {
            self.counts[number as usize] += 1;
            if self.counts[number as usize] == 1 {
                self.missing.remove(&number);
            }
        }
        for number in without(&self.counted, &ranges).flat_map(|range| &cells[range]).map(|cell| cell.entry()) {
            self.counts[number as usize] -= 1;
            if self.counts[number as usize] == 0 {
                self.missing.insert(number);
            }
        }
        (self.counted, self.answers_given) = (ranges, self.answers_given + 1);
        Some(self.missing.first().copied().unwrap_or(self.counts.len() as Entry))
    }
}

/// What is left of each of `ranges` without the one at the same place in `others`.
fn without(ranges: &[Range<usize>], others: &[Range<usize>]) -> impl Iterator<Item = Range<usize>> {
    ranges.iter().enumerate().flat_map(|(place, &Range { start, end })| {
        let other = others.get(place).cloned().unwrap_or_default();
        [start..other.start.clamp(start, end), other.end.clamp(start, end)..end]
    })
}
