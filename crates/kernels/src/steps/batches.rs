//! Grundy values of a subtraction game, however large they grow.
//!
//! Heaps are solved in batches. Most steps reach behind the batch, to values that are known, so threads share them:
//! for a block of neighbouring heaps such a step reads one row of the table, and [`sets`] gathers the rows. One thread
//! then goes through the batch with the few steps that are left, and takes the first value that neither kind reaches.

use std::ops::Range;

use lastmove_game::{Budget, Limit, Reservation};
use rayon::prelude::*;

use super::Steps;
use crate::cells::Cell;
use crate::lanes::{Isa, Lanes, WIDTH, vectorised};
use crate::memory;
use crate::sets::{self, Marks, Sets};

/// What the moves cost a counted budget.
const MOVES_A_STEP: u64 = 4;

/// A batch is so short that at most one step in this many stays within it.
const STEPS_PER_NEAR_STEP: usize = 12;
/// The most words of sets that a batch keeps, unless one block needs more.
const MOST_WORDS: usize = 1 << 17;
/// Fewer moves than this are not worth handing to another thread.
const MOVES_PER_TASK: usize = if cfg!(test) { 1 << 12 } else { 1 << 17 };

/// Computes values until there are `len`, or until one does not fit a cell. There are `rules.floor` or more already.
pub fn extend<C: Cell>(
    isa: Isa,
    rules: &Steps,
    values: &mut Vec<C>,
    len: usize,
    memory: &mut Reservation,
    budget: &Budget,
) -> Result<(), Limit> {
    let mut scratch = budget.reservation();
    // No value is more than the number of steps.
    let mut reached_by = memory::filled(u32::MAX, rules.steps.len() + 1, &mut scratch)?;
    let mut largest = values.iter().max().map_or(0, |&value| value.into());
    while values.len() < len {
        let batch = Batch::new(rules, values.len()..len, largest, budget)?;
        let sets = batch.gather(isa, values, budget)?;
        memory::grow(values, batch.heaps.len(), memory)?;
        for (first, sets) in batch.heaps.clone().step_by(WIDTH).zip(sets.chunks(batch.words)) {
            budget.check()?;
            let far = batch.far_steps(first);
            for (lane, heap) in (first..len).take(WIDTH).enumerate() {
                for steps in [&rules.steps[..far.start], &rules.steps[far.end..]] {
                    let left = &values[rules.floor..heap];
                    for &step in steps {
                        let Some(value) = left.get(left.len().wrapping_sub(step as usize)) else { break };
                        reached_by[(*value).into() as usize] = heap as u32;
                    }
                }
                let value = first_gap(sets.iter().map(|sets| sets[lane]), |value| reached_by[value] == heap as u32);
                if value > C::LARGEST {
                    return Ok(());
                }
                largest = largest.max(value);
                values.push(C::of(value));
            }
        }
        budget.advance(batch.heaps.len());
        budget.spend((batch.heaps.len() * rules.steps_up_to(batch.heaps.end)) as u64 / MOVES_A_STEP);
    }
    Ok(())
}

/// The least number that is not in the set of bits, and is not `reached` either.
fn first_gap(mut words: impl Iterator<Item = u64>, reached: impl Fn(usize) -> bool) -> u32 {
    let mut first = 0;
    loop {
        let mut gaps = !words.next().unwrap_or(0);
        while gaps != 0 {
            let gap = first + gaps.trailing_zeros();
            if !reached(gap as usize) {
                return gap;
            }
            gaps &= gaps - 1;
        }
        first += 64;
    }
}

struct Batch<'a> {
    rules: &'a Steps,
    heaps: Range<usize>,
    /// The words in a set of the values before the batch.
    words: usize,
    blocks_per_task: usize,
    _memory: Reservation,
}

impl<'a> Batch<'a> {
    /// The first of the `unsolved` heaps, given the `largest` value before them.
    fn new(rules: &'a Steps, unsolved: Range<usize>, largest: u32, budget: &Budget) -> Result<Self, Limit> {
        let words = largest as usize / 64 + 1;
        let moves = rules.steps_up_to(unsolved.start - rules.floor);
        let near = rules.steps.get(moves / STEPS_PER_NEAR_STEP).map_or(0, |&step| step as usize);
        let blocks = (near.min(MOST_WORDS / words) / WIDTH).max(1);
        let heaps = unsolved.start..unsolved.end.min(unsolved.start + blocks * WIDTH);
        let bytes = blocks * words * size_of::<Sets>() + blocks.min(rayon::current_num_threads()) * Marks::size(words);
        let blocks_per_task = MOVES_PER_TASK / (WIDTH * (moves + 1)) + 1;
        Ok(Self { rules, heaps, words, blocks_per_task, _memory: budget.reserve(bytes)? })
    }

    /// The indices of the steps that every heap of the block from `first` may take, and that lead behind the batch.
    fn far_steps(&self, first: usize) -> Range<usize> {
        let end = self.rules.steps_up_to(first - self.rules.floor);
        end.min(self.rules.steps_up_to(first + WIDTH - 1 - self.heaps.start))..end
    }

    /// For each block and word, the values that the far steps reach.
    fn gather<C: Cell>(&self, isa: Isa, values: &[C], budget: &Budget) -> Result<Vec<Sets>, Limit> {
        let gather = |marks: &mut Option<Marks>, (block, sets): (usize, &mut [Sets])| {
            let first = self.heaps.start + block * WIDTH;
            let steps = &self.rules.steps[self.far_steps(first)];
            vectorised!(isa, |lanes| gather_block(lanes, values, first, steps, marks, sets));
            budget.check()
        };
        let mut sets = vec![[0; WIDTH]; self.heaps.len().div_ceil(WIDTH) * self.words];
        let blocks = sets.par_chunks_mut(self.words).enumerate().with_min_len(self.blocks_per_task);
        blocks.try_for_each_init(|| None, gather)?;
        Ok(sets)
    }
}

/// Fills `sets` with the values that `steps` reach from the block that starts at heap `first`.
#[inline(always)]
fn gather_block<C: Cell, L: Lanes>(
    lanes: L,
    values: &[C],
    first: usize,
    steps: &[u32],
    marks: &mut Option<Marks>,
    sets: &mut [Sets],
) {
    let row = |&step: &u32| values[first - step as usize..].first_chunk::<WIDTH>().expect("the step is a far one");
    if sets.len() > L::MOST_PASSES {
        let marks = marks.get_or_insert_with(|| Marks::new(sets.len()));
        marks.insert::<C>(steps.iter().map(row));
        for (word, sets) in sets.iter_mut().enumerate() {
            *sets = marks.take(lanes, word);
        }
        return;
    }
    for (word, sets) in sets.iter_mut().enumerate() {
        let members = steps.iter().map(row).map(
            #[inline(always)]
            |row| {
                let mut members = [0; WIDTH];
                for (member, &value) in members.iter_mut().zip(row) {
                    // So few words hold no value beyond 16 bits.
                    *member = (value.into() as u16 ^ (64 * word) as u16).min(u8::MAX.into()) as u8;
                }
                members
            },
        );
        *sets = sets::in_registers(lanes, members);
    }
}
