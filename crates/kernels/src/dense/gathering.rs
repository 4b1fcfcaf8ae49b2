//! Gathers the moves from one block of 64 positions into bands, by how much they change the index.

use super::bands::{BAND, Bands};
use super::parents::Parents;
use crate::decline::Decline;

/// The size of the hash table, which is kept at most half full. A byte names a slot.
const SLOTS: usize = 256;
/// Fewer moves are followed sooner one by one, and take little more room.
const LEAST_BAND: u32 = 8;
/// After a block with no band, this many are not looked at. The moves of a random graph make none.
const BLOCKS_SKIPPED: usize = 32;
/// How many moves ahead the list of a scattered one is fetched.
const LOOKAHEAD: usize = 32;

pub struct Gathering {
    block: usize,
    /// The first block that is worth looking at.
    resumes: usize,
    /// A change of index, which wraps, and a bit for each position of the block that has such a move.
    slots: Box<[(u32, u64); SLOTS]>,
    taken: Vec<u8>,
}

impl Gathering {
    pub fn new() -> Self {
        Self { block: 0, resumes: 0, slots: Box::new([(0, 0); SLOTS]), taken: Vec::new() }
    }

    /// Adds moves, each a source and a target, in the order of their sources.
    pub fn add_all(&mut self, moves: &[[u32; 2]], bands: &mut Bands, parents: &mut Parents) -> Result<(), Decline> {
        let mut rest = moves;
        while let Some(&[first, _]) = rest.first() {
            if first as usize / BAND != self.block {
                self.hand_over(bands, parents)?;
                self.block = first as usize / BAND;
            }
            let is_skipped = self.block < self.resumes;
            rest = &rest[if is_skipped { 0 } else { self.take_familiar(rest) }..];
            let Some((&[source, target], later)) = rest.split_first() else { break };
            if source as usize / BAND == self.block {
                if is_skipped || !self.take(source, target) {
                    later.get(LOOKAHEAD).into_iter().for_each(|&[_, target]| parents.expect(target as usize));
                    parents.add(source, target as usize)?;
                }
                rest = later;
            }
        }
        Ok(())
    }

    /// Takes the first moves for as long as they are of this block and join a band in its first slot. Most do.
    #[inline(never)]
    fn take_familiar(&mut self, moves: &[[u32; 2]]) -> usize {
        let (start, slots) = ((self.block * BAND) as u32, &mut *self.slots);
        let joins = |&&[source, target]: &&[u32; 2]| {
            let (change, place) = (target.wrapping_sub(source), source.wrapping_sub(start));
            let slot = &mut slots[usize::from(first_slot(change))];
            let joins = place < BAND as u32 && slot.0 == change && slot.1 != 0 && slot.1 >> place == 0;
            joins.then(|| slot.1 |= 1 << place).is_some()
        };
        moves.iter().take_while(joins).count()
    }

    /// Whether it has taken the move. It takes none twice.
    #[inline(always)]
    fn take(&mut self, source: u32, target: u32) -> bool {
        let (change, bit) = (target.wrapping_sub(source), 1 << (source as usize % BAND));
        let mut at = first_slot(change);
        loop {
            let slot = &mut self.slots[usize::from(at)];
            if slot.1 == 0 {
                if 2 * self.taken.len() == SLOTS {
                    return false;
                }
                self.taken.push(at);
                slot.0 = change;
            }
            if slot.0 == change {
                let is_new = slot.1 & bit == 0;
                slot.1 |= bit;
                return is_new;
            }
            at = at.wrapping_add(1);
        }
    }

    /// Passes on the moves that it holds.
    pub fn hand_over(&mut self, bands: &mut Bands, parents: &mut Parents) -> Result<(), Decline> {
        let count = |&at: &u8| self.slots[usize::from(at)].1.count_ones();
        // Moves that are kept one by one need a list head for every position, which a few of them do not pay for.
        let is_regular = self.taken.iter().map(count).sum::<u32>() >= LEAST_BAND * self.taken.len() as u32;
        if self.taken.len() >= BAND / 4 && self.taken.iter().all(|at| count(at) < LEAST_BAND) {
            self.resumes = self.block + 1 + BLOCKS_SKIPPED;
        }
        for at in self.taken.drain(..) {
            let (change, mut moves) = std::mem::take(&mut self.slots[usize::from(at)]);
            let is_band = is_regular || moves.count_ones() >= LEAST_BAND;
            while moves != 0 {
                let source = (self.block * BAND) as u32 + moves.trailing_zeros();
                let target = source.wrapping_add(change) as usize;
                if is_band {
                    bands.add(source as usize, target, moves >> moves.trailing_zeros())?;
                    break;
                }
                parents.add(source, target)?;
                moves &= moves - 1;
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn first_slot(change: u32) -> u8 {
    (change.wrapping_mul(0x9e37_79b1) >> 24) as u8
}
