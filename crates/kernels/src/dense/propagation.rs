//! Losses make wins and wins make losses, until nothing more follows.
//!
//! The order does not matter, so each share walks up and down its cells, and follows at once whatever it has settled
//! further on. Neighbours then tend to be settled together, and one look at a band serves them all. The moves of a share
//! start in its own part of the cells, so threads can work at once, and pass on their news when all have run out.

use lastmove_game::{Budget, Limit};
use rayon::prelude::*;

use super::news::{Item, News};
use super::reversal::Reversal;
use crate::cells::{Cell, LOSS, WIN};

/// Less news than this, in items, is not worth waking a thread for.
const LEAST_SHARED: usize = if cfg!(test) { 2 } else { 64 };
/// About how many positions are followed together, so that their cache misses overlap.
const BATCH: u32 = 256;

struct Follower<'a> {
    share: &'a Reversal<'a>,
    /// The settled positions whose moves it has yet to follow back.
    unread: News,
    /// Those that it has settled, and that the others do not know of.
    unsent: News,
    /// Room for a batch: its losses, and its wins.
    batch: [Vec<Item>; 2],
}

/// The cells of each share begin at its place in `firsts`. The `remainder` may own any cell.
pub fn propagate<C: Cell>(
    shares: &[Reversal],
    remainder: Option<&Reversal>,
    cells: &mut [C],
    firsts: &[usize],
    budget: &Budget,
) -> Result<(), Limit> {
    let follower = |share| Follower::new(share, cells, budget);
    let mut followers: Vec<_> = shares.iter().chain(remainder).map(follower).collect::<Result<_, _>>()?;
    loop {
        let together = if pass_on(&mut followers) < LEAST_SHARED { shares.len().max(1) } else { 1 };
        if followers.iter().all(|follower| follower.unread.is_empty()) {
            return Ok(());
        }
        let (own, remainder) = followers.split_at_mut(shares.len());
        let parts = own.par_iter_mut().zip(cut(cells, firsts)).with_min_len(together);
        parts.try_for_each(|(follower, (first, cells))| follower.follow_all(first, cells, budget))?;
        remainder.iter_mut().try_for_each(|follower| follower.follow_all(0, cells, budget))?;
    }
}

/// The cells from each of the ascending `firsts` to the next.
pub fn cut<'a, C>(mut cells: &'a mut [C], firsts: &[usize]) -> Vec<(usize, &'a mut [C])> {
    let mut parts: Vec<_> =
        firsts.iter().rev().filter_map(|&first| Some((first, cells.split_off_mut(first..)?))).collect();
    parts.reverse();
    parts
}

/// Gives each follower the news of the others, and says how many items there were.
fn pass_on(followers: &mut [Follower]) -> usize {
    let mut count = 0;
    for sender in 0..followers.len() {
        let mut walk = followers[sender].unsent.walk(false);
        while let Some(item) = followers[sender].unsent.take(&mut walk) {
            let others = followers.iter_mut().enumerate().filter(|&(reader, _)| reader != sender);
            others.for_each(|(_, follower)| follower.unread.add(item));
            count += 1;
        }
    }
    count
}

impl<'a> Follower<'a> {
    fn new<C: Cell>(share: &'a Reversal, cells: &[C], budget: &Budget) -> Result<Self, Limit> {
        let (mut unread, mut unsent) = (News::new(cells.len(), budget)?, News::new(cells.len(), budget)?);
        for item in share.ends.iter().map(|&end| Item::of(end as usize, cells[end as usize].entry() == WIN)) {
            unread.add(item);
            unsent.add(item);
        }
        Ok(Self { share, unread, unsent, batch: Default::default() })
    }

    /// `cells` begins with that of the position `first`.
    fn follow_all<C: Cell>(&mut self, first: usize, cells: &mut [C], budget: &Budget) -> Result<(), Limit> {
        let mut descends = false;
        while !self.unread.is_empty() {
            let mut walk = self.unread.walk(descends);
            loop {
                budget.check()?;
                let mut count = 0;
                while count < BATCH
                    && let Some(item) = self.unread.take(&mut walk)
                {
                    self.batch[usize::from(item.are_won)].push(item);
                    count += item.bits.count_ones();
                }
                if count == 0 {
                    break;
                }
                self.follow::<C, false>(first, cells);
                self.follow::<C, true>(first, cells);
            }
            descends = !descends;
        }
        Ok(())
    }

    /// Tells the sources of the moves into the batch's wins, or its losses.
    fn follow<C: Cell, const ARE_WON: bool>(&mut self, first: usize, cells: &mut [C]) {
        let Self { share, unread, unsent, batch } = self;
        let mut tell = |source: u32| {
            let cell = &mut cells[source as usize - first];
            let left = *cell;
            if ARE_WON {
                *cell = C::of(left.into() - u32::from(left < C::of(LOSS)));
            }
            if if ARE_WON { left == C::of(1) } else { left < C::of(LOSS) } {
                *cell = C::of(if ARE_WON { LOSS } else { WIN });
                let item = Item::of(source as usize, !ARE_WON);
                unread.add(item);
                unsent.add(item);
            }
        };
        let items = &mut batch[usize::from(ARE_WON)];
        if !items.is_empty() {
            share.bands.visit(items, &mut tell);
            share.parents.visit(items.drain(..).flat_map(Item::positions), &mut tell);
        }
    }
}
