//! Periods of one-heap games, and the theorems that make them last for ever.

use lastmove_game::Budget;
use lastmove_game::period::Tail;

use crate::breaking::{Heaps, TakeAndBreak};
use crate::cells::Play;
use crate::decline::Decline;
use crate::lanes::Isa;
use crate::memory;
use crate::steps::Steps;

/// A proof that a one-heap game repeats for ever: heap `n + period` is like heap `n` for all `n >= preperiod`.
/// Both numbers are the least possible.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Period {
    pub preperiod: usize,
    pub period: usize,
    /// Whether `values` are Grundy values. Otherwise they are 1 for a win and 0 for a loss.
    pub grundy: bool,
    /// The entries for heaps `0..preperiod + period`.
    pub values: Vec<u16>,
    /// The repetition was seen for every `n` in `preperiod..checked`, which is all that the theorem asks.
    pub checked: usize,
    pub theorem: Theorem,
}

/// Why a repetition that has lasted long enough goes on for ever.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Theorem {
    /// Guy and Smith's periodicity theorem, for the octal game `code` whose moves take at most `most_taken`.
    GuySmith { code: String, most_taken: usize },
    /// A heap's entry depends only on the entries `steps` below it, so one repeated window as long as the largest
    /// step repeats for ever.
    Window { steps: Vec<usize> },
}

impl Period {
    /// The entry for any heap.
    pub fn at(&self, heap: u64) -> u16 {
        let (preperiod, period) = (self.preperiod as u64, self.period as u64);
        self.values[heap.checked_sub(preperiod).map_or(heap, |past| preperiod + past % period) as usize]
    }

    /// Let moves take at most t, and let heaps n and n + p agree for all n in s..2s + p + t, where s >= 1. From a
    /// larger n + p, the larger part that a move leaves is at least s + p, so taking p from it gives a move from n of
    /// the same value, and the reverse holds too. By induction they agree for ever.
    pub(crate) fn of_octal(rules: &TakeAndBreak, most: usize, budget: &Budget) -> Result<Option<Self>, Decline> {
        let Some(code) = rules.octal_code() else { return Ok(None) };
        let (most_taken, mut heaps) = (rules.most_taken(), Heaps::new(rules, Isa::best(), budget));
        let theorem = Theorem::GuySmith { code, most_taken };
        for len in lengths(most) {
            heaps.extend(len, budget)?;
            let needed = |start: usize, period| 2 * start.max(1) + period + most_taken;
            if let Some(period) = Self::certified(heaps.values(), needed, &theorem, budget)? {
                return Ok(Some(period));
            }
        }
        Ok(None)
    }

    /// `rules` must hold every step of the game.
    pub(crate) fn of_steps(rules: &Steps, play: Play, most: usize, budget: &Budget) -> Result<Option<Self>, Decline> {
        // Without a step, a heap's entry depends on nothing; a window of one then shows what it is.
        let window = rules.steps.last().map_or(1, |&step| step as usize);
        let theorem = Theorem::Window { steps: rules.steps.iter().map(|&step| step as usize).collect() };
        for len in lengths(most.min(Steps::MOST_HEAPS)).filter(|&len| len > window) {
            let mut solution = rules.solve(Isa::best(), len, play, budget)?;
            if let Some(limit) = solution.stopped {
                return Err(limit.into());
            }
            let mut entries = memory::room(len, &mut solution.memory)?;
            for heap in 0..len {
                entries.push(solution.cells.get(heap).try_into().map_err(|_| Decline::ValueTooLarge)?);
            }
            // Only from the floor on does every heap in the window count as a move.
            let needed = |start: usize, _| start.max(rules.floor) + window;
            if let Some(period) = Self::certified(&entries, needed, &theorem, budget)? {
                return Ok(Some(Self { grundy: play == Play::Values, ..period }));
            }
        }
        Ok(None)
    }

    /// Finds a repetition that runs to the end of `entries`, and past the heap `needed(preperiod, period)`.
    ///
    /// A period that is certified is a multiple of the game's least one, which the same tail has too. As each tail
    /// comes with its least period, they are equal.
    fn certified(
        entries: &[u16],
        needed: impl Fn(usize, usize) -> usize,
        theorem: &Theorem,
        budget: &Budget,
    ) -> Result<Option<Self>, Decline> {
        let is_long_enough = |tail: &Tail| needed(tail.start, tail.period) + tail.period <= entries.len();
        let Some(tail) = Tail::all(entries, budget)?.find(is_long_enough) else { return Ok(None) };
        let Tail { start: preperiod, period } = tail.reduced(entries);
        let values = entries[..preperiod + period].to_vec();
        let checked = needed(preperiod, period);
        Ok(Some(Self { preperiod, period, grundy: true, values, checked, theorem: theorem.clone() }))
    }
}

/// The numbers of heaps after which to look for a period.
fn lengths(most: usize) -> impl Iterator<Item = usize> {
    let most = most.min(u32::MAX as usize);
    std::iter::successors(Some(most.min(256)), move |&len| (len < most).then(|| most.min(len + len / 2)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::breaking::tests::octal;

    fn published(code: &str, most: usize) -> Option<(usize, usize)> {
        let period = Period::of_octal(&octal(code), most, &Budget::unlimited()).unwrap()?;
        Some((period.preperiod, period.period))
    }

    #[test]
    fn the_published_octal_periods_are_certified() {
        let table = [
            ("0.77", 71, 12),
            ("0.137", 52, 34),
            ("0.45", 498, 20),
            ("0.156", 3479, 349),
            ("0.356", 7315, 142),
            ("0.644", 3256, 442),
            ("0.127", 46578, 4),
        ];
        for (code, preperiod, period) in table {
            assert_eq!(published(code, 1 << 20), Some((preperiod, period)), "{code}");
        }
    }

    #[test]
    fn one_heap_too_few_certifies_nothing() {
        let needed = 2 * 71 + 2 * 12 + 2;
        assert_eq!((published("0.77", needed - 1), published("0.77", needed)), (None, Some((71, 12))));
    }

    #[test]
    fn certified_periods_last_and_are_least() {
        let (mut rng, budget) = (fastrand::Rng::with_seed(4), Budget::unlimited());
        let check = |period: &Period, entry: &dyn Fn(usize) -> u16| {
            let Period { preperiod, period: length, .. } = *period;
            assert!((0..4000).all(|heap| period.at(heap as u64) == entry(heap)), "{period:?}");
            assert!(preperiod == 0 || entry(preperiod - 1) != entry(preperiod - 1 + length), "{period:?}");
            let repeats = |by: usize| (preperiod..preperiod + length).all(|heap| entry(heap) == entry(heap + by));
            assert!(!(1..length).any(repeats), "{period:?}");
        };
        let mut certified = 0;
        for _ in 0..200 {
            let rules = octal(&format!("{}.{:o}", 4 * rng.u8(..2), rng.u16(..0o1000)));
            if let Some(period) = Period::of_octal(&rules, rng.usize(..400), &budget).unwrap() {
                let mut heaps = Heaps::new(&rules, Isa::best(), &budget);
                heaps.extend(4000, &budget).unwrap();
                check(&period, &|heap| heaps.values()[heap]);
                certified += 1;
            }
            let rules = Steps { floor: rng.usize(..4), steps: (1..25).filter(|_| rng.u8(..6) == 0).collect() };
            let play = [Play::Values, Play::Outcomes, Play::Misere][rng.usize(..3)];
            if let Some(period) = Period::of_steps(&rules, play, rng.usize(..400), &budget).unwrap() {
                let cells = rules.solve(Isa::best(), 4000, play, &budget).unwrap().cells;
                check(&period, &|heap| cells.get(heap) as u16);
                certified += 1;
            }
        }
        assert!(certified > 200, "{certified}");
    }
}
