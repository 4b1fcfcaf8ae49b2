//! Gathers a set of numbers for each of 64 neighbouring heaps, from rows that hold one member for each.
//!
//! [`in_registers`] is the quicker way, but takes a pass over the rows for each 64 possible members. [`Marks`] takes
//! one pass however large they are, with a store for each member. [`Lanes::MOST_PASSES`] says which to use.

use std::borrow::Borrow;

use crate::lanes::{Bytes, Lanes, WIDTH};

/// For each lane, one word of its set.
pub type Sets = [u64; WIDTH];

/// The members below 64.
#[inline(always)]
pub fn in_registers(lanes: impl Lanes, rows: impl Iterator<Item = Bytes>) -> Sets {
    let mut planes = [[0; WIDTH]; 8];
    for row in rows {
        lanes.insert(&mut planes, &row);
    }
    let mut sets = [[0; 8]; WIDTH];
    for (lane, set) in sets.iter_mut().enumerate() {
        for (byte, plane) in set.iter_mut().zip(&planes) {
            *byte = plane[lane];
        }
    }
    sets.map(u64::from_le_bytes)
}

/// For each lane, a byte for each number.
pub struct Marks(Vec<u8>);

impl Marks {
    /// Empty sets, whose members must be below `64 * words`.
    pub fn new(words: usize) -> Self {
        Self(vec![0; Self::size(words)])
    }

    pub fn size(words: usize) -> usize {
        WIDTH * (64 * words).next_power_of_two()
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn insert<T: Copy + Into<u32>>(&mut self, rows: impl Iterator<Item = impl Borrow<[T; WIDTH]>>) {
        let marks = &mut self.0[..];
        let span = marks.len() / WIDTH;
        let mask = span.checked_sub(1).expect("a set has a word");
        for row in rows {
            for (lane, &member) in row.borrow().iter().enumerate() {
                // SAFETY: the index is at most `(WIDTH - 1) * span + span - 1`. Checking it doubles the time.
                unsafe { *marks.get_unchecked_mut(lane * span + (member.into() as usize & mask)) = 1 };
            }
        }
    }

    /// Moves the 64 numbers from `64 * word` out of each set.
    #[inline(always)]
    pub fn take(&mut self, lanes: impl Lanes, word: usize) -> Sets {
        let words = self.0.len() / WIDTH / 64;
        let marks = self.0.as_chunks_mut().0;
        let mut sets = [0; WIDTH];
        for (lane, set) in sets.iter_mut().enumerate() {
            *set = !lanes.zeros(&std::mem::replace(&mut marks[lane * words + word], [0; 64]));
        }
        sets
    }
}
