//! A set of settled positions with their outcomes, which is taken out block by block in the order of the cells.
//!
//! Each block of 64 positions has a word for its losses and one for its wins. Above those is a tree of words, with a bit
//! for each word below that is not zero, so a few positions in a large table are found at once.

use lastmove_game::{Budget, Limit, Reservation};

use super::bands::BAND;
use crate::memory;

pub struct News {
    /// From the words of the blocks, up to a single word.
    levels: Vec<Vec<u64>>,
    _memory: Reservation,
}

/// Positions of one block that have the same outcome.
#[derive(Clone, Copy)]
pub struct Item {
    pub block: usize,
    pub are_won: bool,
    pub bits: u64,
}

impl Item {
    #[inline(always)]
    pub fn of(position: usize, is_won: bool) -> Self {
        Self { block: position / BAND, are_won: is_won, bits: 1 << (position % BAND) }
    }

    #[inline(always)]
    pub fn positions(mut self) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let at = std::num::NonZero::new(self.bits)?.trailing_zeros();
            self.bits &= self.bits - 1;
            Some((self.block * BAND) as u32 + at)
        })
    }
}

/// A walk through the set, one way.
#[derive(Clone, Copy)]
pub struct Walk {
    /// The next word to look at.
    at: usize,
    descends: bool,
}

impl News {
    pub fn new(positions: usize, budget: &Budget) -> Result<Self, Limit> {
        let mut memory = budget.reservation();
        let above = |&len: &usize| (len > 1).then(|| len.div_ceil(64));
        let lens = std::iter::successors(Some(2 * (positions / BAND + 1)), above);
        let levels = lens.map(|len| memory::zeroed(len, &mut memory)).collect::<Result<_, _>>()?;
        Ok(Self { levels, _memory: memory })
    }

    pub fn is_empty(&self) -> bool {
        self.levels[self.levels.len() - 1][0] == 0
    }

    #[inline(always)]
    pub fn add(&mut self, Item { block, are_won, mut bits }: Item) {
        let mut at = 2 * block + usize::from(are_won);
        for level in &mut self.levels {
            let before = level[at];
            level[at] |= bits;
            if before != 0 {
                break;
            }
            (at, bits) = (at / 64, 1 << (at % 64));
        }
    }

    pub fn walk(&self, descends: bool) -> Walk {
        Walk { at: if descends { self.levels[0].len() - 1 } else { 0 }, descends }
    }

    /// Takes out the next item of a walk. What is added ahead of it meanwhile is found too.
    #[inline]
    pub fn take(&mut self, walk: &mut Walk) -> Option<Item> {
        walk.at = self.nearest(*walk)?;
        let (mut at, bits) = (walk.at, std::mem::take(&mut self.levels[0][walk.at]));
        for level in &mut self.levels[1..] {
            level[at / 64] &= !(1 << (at % 64));
            at /= 64;
            if level[at] != 0 {
                break;
            }
        }
        Some(Item { block: walk.at / 2, are_won: walk.at % 2 == 1, bits })
    }

    /// The first word from there on that is not zero.
    #[inline]
    fn nearest(&self, Walk { mut at, descends }: Walk) -> Option<usize> {
        let first = |word: u64| if descends { word.ilog2() } else { word.trailing_zeros() } as usize;
        for (height, level) in self.levels.iter().enumerate().skip(1) {
            let ahead = if descends { u64::MAX >> (63 - at % 64) } else { u64::MAX << (at % 64) };
            if let word @ 1.. = level.get(at / 64)? & ahead {
                let below = self.levels[1..height].iter().rev();
                return Some(below.fold(at / 64 * 64 + first(word), |at, level| 64 * at + first(level[at])));
            }
            at = if descends { (at / 64).checked_sub(1)? } else { at / 64 + 1 };
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_walk_takes_what_lies_ahead_in_order() {
        let mut rng = fastrand::Rng::with_seed(1);
        for positions in [1, 64, 2047, 2048, 200_000] {
            let (mut news, mut plain) = (News::new(positions, &Budget::unlimited()).unwrap(), BTreeSet::new());
            for descends in [false, true, true, false] {
                for (position, is_won) in (0..rng.usize(..300)).map(|_| (rng.usize(..positions), rng.bool())) {
                    news.add(Item::of(position, is_won));
                    plain.insert((position / BAND, is_won, position as u32));
                }
                let mut walk = news.walk(descends);
                let mut items = Vec::from_iter(std::iter::from_fn(|| news.take(&mut walk)));
                if descends {
                    items.reverse();
                }
                let taken = items.iter().flat_map(|item| item.positions().map(|at| (item.block, item.are_won, at)));
                assert!(taken.eq(std::mem::take(&mut plain)) && news.is_empty());
            }
        }
    }
}
