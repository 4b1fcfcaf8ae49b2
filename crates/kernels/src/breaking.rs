//! Grundy values of take-and-break games: octal games, Grundy's game and their like.
//!
//! Heap `n` has about `n / 2` splits for each way of breaking, so the plain loop is quadratic. [`filter`] runs that
//! loop 32 splits at a step; [`sparse`] avoids most of it where the values allow.

mod filter;
mod rules;
mod space;
mod sparse;

use std::ops::Range;

use lastmove_game::{Budget, Reservation};

use crate::cells::Cells;
use crate::decline::Decline;
use crate::lanes::Isa;
use crate::memory;
use crate::solution::{Solution, limit_reached};
pub use rules::{Break, TakeAndBreak};
use sparse::Sparse;

impl TakeAndBreak {
    /// The values of heaps `0..len`.
    pub fn solve(&self, isa: Isa, len: usize, budget: &Budget) -> Result<Solution, Decline> {
        let mut heaps = Heaps::new(self, isa, budget);
        let stopped = limit_reached(heaps.extend(len, budget))?;
        let method = if heaps.sparse.is_some() { "sparse space" } else { "bit-table filter" };
        Ok(Solution { cells: Cells::Shorts(heaps.values), memory: heaps.memory, method, stopped })
    }
}

/// The values of heaps `0..n`, for a growing `n`.
pub struct Heaps<'a> {
    rules: &'a TakeAndBreak,
    isa: Isa,
    values: Vec<u16>,
    memory: Reservation,
    /// No value is this power of two or more.
    bound: usize,
    sparse: Option<Sparse<'a>>,
    /// The heap at which to look again for a sparse space.
    review: usize,
    /// How many heaps to guess at once. It doubles while the guesses hold.
    stride: usize,
}

/// Below this heap the filter costs less than preparing witnesses.
const FIRST_REVIEW: usize = if cfg!(test) { 256 } else { 4096 };
const STRIDES: Range<usize> = 64..1 << 15;
/// What the two methods cost a counted budget.
const STEPS_A_GUESSED_HEAP: u64 = 200;
const BREAKS_A_STEP: u64 = 16;

impl<'a> Heaps<'a> {
    pub fn new(rules: &'a TakeAndBreak, isa: Isa, budget: &Budget) -> Self {
        let (review, memory) = (FIRST_REVIEW.max(2 * rules.most_taken() + 4), budget.reservation());
        Self { rules, isa, values: vec![0], memory, bound: 1, sparse: None, review, stride: STRIDES.start }
    }

    pub fn values(&self) -> &[u16] {
        &self.values
    }

    /// Computes values until there are `len`. Those computed before a failure stay.
    pub fn extend(&mut self, len: usize, budget: &Budget) -> Result<(), Decline> {
        while self.values.len() < len {
            budget.check()?;
            let start = self.values.len();
            if start >= self.review {
                self.sparse = Sparse::plan(self.rules, &self.values, self.bound, self.sparse.take(), budget)?;
                self.review = start + start / 2;
            }
            memory::grow(&mut self.values, (len - start).min(STRIDES.end), &mut self.memory)?;
            self.advance(len, budget)?;
            self.raise_bound(start);
            budget.advance(self.values.len() - start);
        }
        Ok(())
    }

    /// Takes in the values from heap `start` on.
    fn raise_bound(&mut self, start: usize) {
        let fresh = self.values[start..].iter().fold(0, |all, &value| all | usize::from(value));
        if fresh >= self.bound {
            self.bound = (fresh + 1).next_power_of_two();
            // The new bit may belong in the mask.
            self.review = if self.sparse.is_some() { 0 } else { self.review };
        }
    }

    /// Computes at least one more value.
    fn advance(&mut self, len: usize, budget: &Budget) -> Result<(), Decline> {
        let start = self.values.len();
        let mut batch = filter::BATCH;
        if let Some(sparse) = &mut self.sparse {
            let end = len.min(start + self.stride);
            sparse.extend(self.isa, &mut self.values, end, budget)?;
            budget.spend((self.values.len() - start) as u64 * STEPS_A_GUESSED_HEAP);
            let held = self.values.len() == end;
            self.stride = if held { STRIDES.end.min(2 * self.stride) } else { STRIDES.start };
            if held || self.values.len() > start + STRIDES.start {
                return Ok(());
            }
            // Rare values are coming thick, and each wastes a block of guesses. That outweighs a few small heaps.
            batch = (FIRST_REVIEW * filter::BATCH / start).clamp(1, filter::BATCH);
        }
        let end = len.min(self.values.len() + batch);
        self.raise_bound(start);
        budget.spend(((end - self.values.len()) * end * self.rules.breaks.len()) as u64 / BREAKS_A_STEP);
        filter::extend(self.isa, self.rules, &mut self.values, end, self.bound, budget)?;
        if let Some(sparse) = &mut self.sparse
            && !sparse.catch_up(&self.values)?
        {
            self.sparse = None;
        }
        Ok(())
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn octal(code: &str) -> TakeAndBreak {
        let digits: Vec<u8> = code.bytes().filter(u8::is_ascii_digit).collect();
        let with = |bit: u8| (0..digits.len()).filter(|&taken| digits[taken] & bit != 0).collect::<Vec<_>>();
        let breaks = with(4).into_iter().map(|taken| Break { taken, unequal: false }).collect();
        TakeAndBreak { wholes: with(1), takes: with(2), breaks }
    }

    fn plain(rules: &TakeAndBreak, len: usize) -> Vec<u16> {
        let (mut values, mut seen) = (Vec::<u16>::new(), vec![usize::MAX; 1 << 16]);
        for heap in 0..len {
            rules.unbroken(&values, heap).for_each(|value| seen[usize::from(value)] = heap);
            for cut in rules.breaks.iter().filter(|cut| cut.taken < heap) {
                let rest = heap - cut.taken;
                for part in (1..=rest / 2).filter(|part| !cut.unequal || 2 * part != rest) {
                    seen[usize::from(values[part] ^ values[rest - part])] = heap;
                }
            }
            values.push(seen.iter().position(|&at| at != heap).unwrap() as u16);
        }
        values
    }

    /// Whether the sparse-space method was in use at the end.
    fn check(rules: &TakeAndBreak, len: usize) -> bool {
        let (expected, budget) = (plain(rules, len), Budget::unlimited());
        let run = |isa| {
            let mut heaps = Heaps::new(rules, isa, &budget);
            heaps.extend(len / 3, &budget).and_then(|()| heaps.extend(len, &budget)).unwrap();
            let wrong = (0..len).find(|&heap| heaps.values[heap] != expected[heap]);
            assert_eq!(wrong, None, "{rules:?} with {isa:?}");
            heaps.sparse.is_some()
        };
        Isa::all().filter(|&isa| run(isa)).count() > 0
    }

    #[test]
    fn random_games_match_the_plain_loop() {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut sparse = 0;
        for _ in 0..150 {
            let digits: String = (0..rng.usize(1..6)).map(|_| rng.digit(8)).collect();
            let mut rules = octal(&format!("{}.{digits}", [0, 0, 0, 4][rng.usize(..4)]));
            rules.breaks.iter_mut().for_each(|cut| cut.unequal = rng.u8(..5) == 0);
            sparse += usize::from(check(&rules, rng.usize(1500..3000)));
        }
        assert!((20..130).contains(&sparse), "{sparse} games of 150 were sparse");
    }

    #[test]
    fn sparse_games_match_the_plain_loop_past_their_rare_values() {
        for code in ["0.16", "0.56", "0.127", "0.354", "0.376", "0.6"] {
            assert!(check(&octal(code), 21_000), "{code} has a sparse space");
        }
    }

    #[test]
    fn values_past_one_bit_table_match_the_plain_loop() {
        let rules = TakeAndBreak { wholes: (1..2200).collect(), takes: (1..2200).collect(), ..octal("4.0") };
        assert!(plain(&rules, 2300).iter().any(|&value| value > 2048));
        check(&rules, 2300);
    }

    #[test]
    fn codes_are_spelt_back() {
        for code in ["0.77", "0.007", "4.0", "4.21"] {
            assert_eq!(octal(code).octal_code().as_deref(), Some(code));
        }
    }
}
