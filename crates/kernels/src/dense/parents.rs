//! Reversed moves, one by one, at about five bytes each.

use lastmove_game::{Budget, Limit, Reservation};

use super::bands::BAND;
use crate::decline::Decline;
use crate::memory;

/// The moves of a game reversed, built in one pass: the moves into each position are a linked list.
pub struct Parents {
    /// For each position, the link to its latest move.
    heads: Vec<Link>,
    pages: Vec<Page>,
    /// How many slots of the last page are taken.
    taken: usize,
    memory: Reservation,
}

/// Sixteen times a page's number, counting from 1, plus a slot. Zero ends a list.
type Link = u32;

const SLOTS: usize = 12;
const SIDE_BY_SIDE: usize = 128;

/// Moves arrive in the order of their sources' blocks, so a byte names each and twelve fill a cache line.
struct Page {
    base: u32,
    sources: [u8; SLOTS],
    next: [Link; SLOTS],
}

impl Parents {
    pub fn new(positions: usize, budget: &Budget) -> Result<Self, Limit> {
        let mut memory = budget.reservation();
        let heads = memory::zeroed(positions, &mut memory)?;
        Ok(Self { heads, pages: Vec::new(), taken: SLOTS, memory })
    }

    /// Makes room for one more position.
    pub fn widen(&mut self) -> Result<(), Limit> {
        memory::grow(&mut self.heads, 1, &mut self.memory).map(|()| self.heads.push(0))
    }

    /// Fetches what adding a move to `target` will need.
    #[inline(always)]
    pub fn expect(&self, target: usize) {
        prefetch_index::prefetch_index(&self.heads, target);
    }

    #[inline(always)]
    pub fn add(&mut self, source: u32, target: usize) -> Result<(), Decline> {
        let near = |page: &Page| source.wrapping_sub(page.base) <= u8::MAX.into();
        if self.taken == SLOTS || !self.pages.last().is_some_and(near) {
            if self.pages.len() + 1 >= (Link::MAX / 16) as usize {
                return Err(Decline::TooManyMoves);
            }
            memory::grow(&mut self.pages, 1, &mut self.memory)?;
            self.pages.push(Page { base: source - source % BAND as u32, sources: [0; SLOTS], next: [0; SLOTS] });
            self.taken = 0;
        }
        let (number, slot) = (self.pages.len(), self.taken);
        let page = &mut self.pages[number - 1];
        page.next[slot] = std::mem::replace(&mut self.heads[target], (16 * number + slot) as Link);
        page.sources[slot] = (source - page.base) as u8;
        self.taken = slot + 1;
        Ok(())
    }

    pub fn is_reached(&self, target: usize) -> bool {
        self.heads[target] != 0
    }

    /// Gives `visit` the source of each move into one of `targets`.
    ///
    /// Nearly every link is a cache miss, so the lists are walked side by side and their misses overlap.
    pub fn visit(&self, mut targets: impl Iterator<Item = u32>, mut visit: impl FnMut(u32)) {
        if self.pages.is_empty() {
            return;
        }
        let (mut links, mut sources, mut are_more) = ([0; SIDE_BY_SIDE], [0; SIDE_BY_SIDE], true);
        while are_more {
            let (mut count, mut taken) = (0, 0);
            for target in targets.by_ref().take(SIDE_BY_SIDE) {
                links[count] = self.heads.get(target as usize).copied().unwrap_or(0);
                (count, taken) = (count + usize::from(links[count] != 0), taken + 1);
            }
            are_more = taken == SIDE_BY_SIDE;
            while count > 0 {
                let walking = std::mem::take(&mut count);
                for (link, source) in links[..walking].iter_mut().zip(&mut sources) {
                    let (page, slot) = (&self.pages[*link as usize / 16 - 1], *link as usize % 16);
                    (*link, *source) = (page.next[slot], page.base + u32::from(page.sources[slot]));
                }
                for list in 0..walking {
                    visit(sources[list]);
                    links[count] = links[list];
                    count += usize::from(links[list] != 0);
                }
            }
        }
    }
}
