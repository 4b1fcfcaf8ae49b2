//! Reversed moves in bulk. A band is moves from up to 64 neighbouring positions that all change the index by the same
//! amount, with a bit for each. Adding or taking a fixed amount makes them, as does a step on a board, and a band is as
//! small as three other moves.

use lastmove_game::{Budget, Limit, Reservation};

use super::news::Item;
use crate::decline::Decline;
use crate::memory;

pub const BAND: usize = 64;

#[derive(Clone, Copy, Default)]
struct Band {
    /// Those of its first move.
    source: u32,
    target: u32,
    /// Bit `k` is set if the move from `source + k` to `target + k` is one of them.
    moves: u64,
}

pub struct Bands {
    bands: Vec<Band>,
    /// Once they are sorted, where the bands whose first target lies in each block of 64 positions begin.
    starts: Vec<u32>,
    memory: Reservation,
}

impl Bands {
    pub fn new(budget: &Budget) -> Self {
        Self { bands: Vec::new(), starts: Vec::new(), memory: budget.reservation() }
    }

    pub fn add(&mut self, source: usize, target: usize, moves: u64) -> Result<(), Limit> {
        memory::grow(&mut self.bands, 1, &mut self.memory)?;
        self.bands.push(Band { source: source as u32, target: target as u32, moves });
        Ok(())
    }

    /// Makes the bands ready to be searched, by a counting sort.
    pub fn sort(&mut self, positions: usize) -> Result<(), Decline> {
        u32::try_from(self.bands.len()).map_err(|_| Decline::TooManyMoves)?;
        self.starts = memory::filled(0, positions.div_ceil(BAND) + 1, &mut self.memory)?;
        self.bands.iter().for_each(|band| self.starts[band.target as usize / BAND] += 1);
        (1..self.starts.len()).for_each(|block| self.starts[block] += self.starts[block - 1]);
        let sorted = memory::filled(Band::default(), self.bands.len(), &mut self.memory)?;
        for band in std::mem::replace(&mut self.bands, sorted).into_iter().rev() {
            let start = &mut self.starts[band.target as usize / BAND];
            *start -= 1;
            self.bands[*start as usize] = band;
        }
        Ok(self.memory.resize(size_of_val(&self.bands[..]) + size_of_val(&self.starts[..]))?)
    }

    pub fn is_reached(&self, target: usize) -> bool {
        self.near(target / BAND)
            .iter()
            .any(|band| band.moves.unbounded_shr((target as u32).wrapping_sub(band.target)) & 1 == 1)
    }

    /// Gives `visit` the source of each move into one of `targets`.
    #[inline]
    pub fn visit(&self, targets: &[Item], mut visit: impl FnMut(u32)) {
        // Sources are visited many at a time, so that their cache misses overlap.
        let (mut sources, mut count) = ([0; 4 * BAND], 0);
        for &Item { block, bits, .. } in targets {
            // Bit 0 stands for the first position of the block before.
            let window = u128::from(bits) << BAND;
            for band in self.near(block) {
                let mut hits = (window >> (band.target as usize + BAND - block * BAND)) as u64 & band.moves;
                while hits != 0 {
                    sources[count] = band.source + hits.trailing_zeros();
                    (count, hits) = (count + 1, hits & (hits - 1));
                }
                if count + BAND > sources.len() {
                    sources[..std::mem::take(&mut count)].iter().copied().for_each(&mut visit);
                }
            }
        }
        sources[..count].iter().copied().for_each(visit);
    }

    /// The bands that can reach into a block.
    fn near(&self, block: usize) -> &[Band] {
        self.starts
            .get(block + 1)
            .map_or(&[], |&end| &self.bands[self.starts[block.saturating_sub(1)] as usize..end as usize])
    }
}
