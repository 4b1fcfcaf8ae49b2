//! Finds the repetition with which a sequence ends.
//!
//! A *border* of a word is a proper prefix that is also a suffix, and a word's least period is its length less its
//! longest border. Knuth, Morris and Pratt's failure function gives the longest border of every prefix in linear time.
//! Run from the end, it gives the least period of every tail:
//!
//! ```
//! use lastmove_game::Budget;
//! use lastmove_game::period::Tail;
//!
//! let items = [7, 1, 2, 1, 2, 1, 2];
//! let tails: Vec<Tail> = Tail::all(&items, &Budget::unlimited())?.collect();
//! assert_eq!(tails[5], Tail { start: 1, period: 2 });
//! assert_eq!(tails[6], Tail { start: 0, period: 7 });
//! # Ok::<(), lastmove_game::Limit>(())
//! ```
//!
//! A repetition is only an observation. Whether it lasts is for a theorem to say.

use crate::{Budget, Limit};

/// The items from `start` to the end of a sequence, each of which equals the one `period` after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tail {
    pub start: usize,
    pub period: usize,
}

impl Tail {
    /// Every tail of `items` with its least period, the shortest first. It takes four bytes an item.
    pub fn all<T: PartialEq>(items: &[T], budget: &Budget) -> Result<impl Iterator<Item = Self>, Limit> {
        let len = items.len();
        u32::try_from(len).map_err(|_| Limit::Memory)?;
        let mut memory = budget.reservation();
        let mut borders: Vec<u32> = Vec::new();
        memory.make_room(&mut borders, len)?;

        let mut border = 0;
        Ok((0..len).rev().map(move |start| {
            // The iterator owns the reservation, as it does the borders.
            let _ = &memory;
            let extends = |border: usize| items[start] == items[len - 1 - border];
            while border > 0 && !extends(border) {
                border = borders[border - 1] as usize;
            }
            border += usize::from(start + 1 < len && extends(border));
            borders.push(border as u32);
            Self { start, period: len - start - border }
        }))
    }

    /// The longest tail that covers at least half of `items` and three whole periods: one that a reader would see.
    pub fn evident<T: PartialEq>(items: &[T], budget: &Budget) -> Result<Option<Self>, Limit> {
        let is_evident = |tail: &Self| 2 * tail.start <= items.len() && tail.start + 3 * tail.period <= items.len();
        Ok(Self::all(items, budget)?.filter(is_evident).last())
    }

    /// The least period, and then the least start, of the sequence in which this tail repeats for ever. The tail must
    /// hold one whole period.
    #[must_use]
    pub fn reduced<T: PartialEq>(self, items: &[T]) -> Self {
        let cycle = &items[self.start..][..self.period];
        let repeats = |&step: &usize| self.period.is_multiple_of(step) && cycle[step..] == cycle[..self.period - step];
        let period = (1..self.period).find(repeats).unwrap_or(self.period);
        let last_exception = (0..self.start).rfind(|&at| items[at] != items[at + period]);
        Self { start: last_exception.map_or(0, |at| at + 1), period }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(tail: &Tail, items: &[u8]) -> bool {
        (tail.start + tail.period..items.len()).all(|at| items[at] == items[at - tail.period])
    }

    #[test]
    fn tails_agree_with_trying_every_start_and_period() {
        let (mut rng, budget) = (fastrand::Rng::with_seed(1), Budget::unlimited());
        for _ in 0..3000 {
            let cycle: Vec<u8> = (0..rng.usize(1..7)).map(|_| rng.u8(..2)).collect();
            let lead: Vec<u8> = (0..rng.usize(..8)).map(|_| rng.u8(..2)).collect();
            let first = |count| lead.iter().chain(cycle.iter().cycle()).copied().take(count).collect::<Vec<_>>();
            let items = first(rng.usize(..32));
            let len = items.len();
            let tails_from = |start| (1..=len).map(move |period| Tail { start, period });

            let least = (0..len).rev().filter_map(|start| tails_from(start).find(|tail| holds(tail, &items)));
            assert!(Tail::all(&items, &budget).unwrap().eq(least), "{items:?}");

            let mut long = (0..=len / 2).flat_map(tails_from).filter(|tail| tail.start + 3 * tail.period <= len);
            assert_eq!(Tail::evident(&items, &budget), Ok(long.find(|tail| holds(tail, &items))), "{items:?}");

            let mut by_period = (1..7).flat_map(|period| (0..8).map(move |start| Tail { start, period }));
            let reduced = Tail { start: lead.len(), period: cycle.len() }.reduced(&first(lead.len() + cycle.len()));
            let many = first(40);
            assert_eq!(Some(reduced), by_period.find(|tail| holds(tail, &many)), "{many:?}");
        }
    }

    #[test]
    fn the_borders_are_counted_while_they_live() {
        let budget = Budget::unlimited();
        let tails = Tail::all(&[0; 1000], &budget).unwrap();
        assert!(budget.memory_used() >= 4000);
        drop(tails);
        assert_eq!(budget.memory_used(), 0);
    }
}
