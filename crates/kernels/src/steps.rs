//! Subtraction games: the same steps, finitely many or not, from every heap.
//!
//! Outcomes come from the [`sieve`]. Values are a [`Recurrence`] for as long as they fit a byte, and come from
//! [`batches`] after.

mod batches;
mod sieve;

use lastmove_game::{Budget, Limit};

use crate::cells::{Cell, Cells, Play, widened};
use crate::grid::pieces;
use crate::lanes::{Isa, WIDTH};
use crate::memory;
use crate::recurrence::{ABSENT, Offset, Recurrence};
use crate::solution::Solution;

/// The budget is checked after this many moves or this many heaps, whichever come first.
const MOVES_PER_CHECK: usize = 1 << 26;
const MOST_HEAPS_PER_CHECK: usize = 1 << 12;

/// A move subtracts one of the `steps`, and must leave at least `floor`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Steps {
    pub floor: usize,
    /// Ascending and positive. Those too large for the heaps asked about may be left out.
    pub steps: Vec<u32>,
}

impl Steps {
    /// The most heaps that a table may have.
    pub const MOST_HEAPS: usize = (u32::MAX - (1 << 24)) as usize;

    /// The entries of heaps `0..len`.
    pub fn solve(&self, isa: Isa, len: usize, play: Play, budget: &Budget) -> Result<Solution, Limit> {
        if play != Play::Values {
            return sieve::outcomes(&self.steps, self.floor, len, play == Play::Misere, budget);
        }
        let (mut memory, floor) = (budget.reservation(), self.floor.min(len));
        let mut recurrence = Recurrence::new(budget.reservation());
        self.steps.iter().try_for_each(|&distance| recurrence.add(Offset { distance, key: 0 }))?;
        (0..floor).try_for_each(|_| recurrence.push(ABSENT))?;
        let mut stopped = None;
        let heaps_per_check = (MOVES_PER_CHECK / (self.steps.len() + 1)).clamp(1, MOST_HEAPS_PER_CHECK);
        for piece in pieces(len, heaps_per_check.next_multiple_of(WIDTH)) {
            stopped = budget.check().and_then(|()| recurrence.extend(isa, piece.end)).err();
            if recurrence.codes().len() < piece.end {
                break;
            }
            budget.advance(piece.len());
            budget.spend((piece.len() * self.steps.len() / WIDTH) as u64);
        }
        let small = recurrence.codes()[floor..].iter().take_while(|&&value| u8::fits(value.into())).count();
        let small = &recurrence.codes()[floor..][..small];
        let mut bytes = memory::room(floor + small.len(), &mut memory)?;
        bytes.resize(floor, 0);
        bytes.extend_from_slice(small);
        if stopped.is_some() || bytes.len() == len {
            return Ok(Solution { cells: Cells::Bytes(bytes), memory, method: "steps, 64 heaps at once", stopped });
        }
        drop(recurrence);

        let method = "steps, in batches of heaps";
        let mut shorts = widened(bytes, &mut memory)?;
        let stopped = batches::extend(isa, self, &mut shorts, len, &mut memory, budget).err();
        if stopped.is_some() || shorts.len() == len {
            return Ok(Solution { cells: Cells::Shorts(shorts), memory, method, stopped });
        }
        let mut words = widened(shorts, &mut memory)?;
        let stopped = batches::extend(isa, self, &mut words, len, &mut memory, budget).err();
        Ok(Solution { cells: Cells::Words(words), memory, method, stopped })
    }

    /// How many of the steps are at most `most`.
    fn steps_up_to(&self, most: usize) -> usize {
        self.steps.partition_point(|&step| step as usize <= most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(rules: &Steps, len: usize, play: Play) -> Vec<u32> {
        let (mut entries, mut seen_at) = (Vec::<u32>::new(), vec![usize::MAX; rules.steps.len() + 2]);
        for heap in 0..len {
            let steps = rules.steps.iter().take_while(|&&step| rules.floor + step as usize <= heap);
            let moves = steps.inspect(|&&step| seen_at[entries[heap - step as usize] as usize] = heap).count();
            entries.push(play.number(seen_at.iter().position(|&at| at != heap).unwrap() as u32, moves == 0));
        }
        entries
    }

    #[test]
    fn random_sets_match_the_plain_loop() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..120 {
            let (largest, count) = (1 << rng.u32(1..14), 1 << rng.u32(..11));
            let mut steps: Vec<u32> = (0..rng.u32(..=count)).map(|_| rng.u32(1..largest)).collect();
            steps.sort_unstable();
            steps.dedup();
            let (rules, len) = (Steps { floor: rng.usize(..100).saturating_sub(60), steps }, rng.usize(1..9000));
            for play in [Play::Values, Play::Outcomes, Play::Misere] {
                let expected = plain(&rules, len, play);
                for isa in Isa::all() {
                    let cells = rules.solve(isa, len, play, &Budget::unlimited()).unwrap().cells;
                    let wrong = (0..len).find(|&heap| cells.get(heap) != expected[heap]);
                    assert_eq!(wrong, None, "{rules:?} {play:?} {isa:?}");
                }
            }
        }
    }

    #[test]
    fn batches_match_the_plain_loop_and_stop_at_a_full_cell() {
        let (mut rng, budget) = (fastrand::Rng::with_seed(4), Budget::unlimited());
        let mut full = 0;
        for _ in 0..40 {
            let (largest, gap) = (1 << rng.u32(6..13), 1 << rng.u32(..4));
            let steps = (1..largest).filter(|_| rng.u32(..gap) == 0).collect();
            let (rules, len) = (Steps { floor: rng.usize(..50), steps }, rng.usize(100..5000));
            let expected = plain(&rules, len, Play::Values);
            let small = expected.iter().take_while(|&&value| u8::fits(value)).count();
            full += usize::from(small < len);
            for isa in Isa::all() {
                let (mut bytes, mut memory) = (vec![0u8; rules.floor], budget.reservation());
                batches::extend(isa, &rules, &mut bytes, len, &mut memory, &budget).unwrap();
                assert_eq!(bytes.len(), small);

                let mut words: Vec<u32> = widened(bytes, &mut memory).unwrap();
                batches::extend(isa, &rules, &mut words, len, &mut memory, &budget).unwrap();
                assert_eq!(words, expected, "{rules:?} {isa:?}");
            }
        }
        assert!(full >= 3, "only {full} games outgrew a byte");
    }
}
