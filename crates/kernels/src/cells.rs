//! What a table stores for each position, in as few bits as its values allow.

use lastmove_game::{Limit, Outcome, Reservation};
use lastmove_rules::{CELL_MARKS, TableCell};

use crate::memory;

/// A number, or one of the marks below. A number is a Grundy value or, where a table has none, 1 for a win and 0 for
/// a loss.
pub type Entry = u32;

pub const UNKNOWN: Entry = Entry::MAX;
/// Being solved: its moves are still being followed.
pub const OPEN: Entry = UNKNOWN - 1;
/// The outcomes of a position that has no number.
pub const DRAW: Entry = UNKNOWN - 2;
pub const WIN: Entry = UNKNOWN - 3;
pub const LOSS: Entry = UNKNOWN - 4;

// Compiled rules tell a mark from a number too.
const _: () = assert!(UNKNOWN - LOSS + 1 == CELL_MARKS);

pub fn outcome(entry: Entry) -> Option<Outcome> {
    match entry {
        OPEN.. => None,
        DRAW => Some(Outcome::Draw),
        0 | LOSS => Some(Outcome::Loss),
        _ => Some(Outcome::Win),
    }
}

pub fn mark(outcome: Outcome) -> Entry {
    match outcome {
        Outcome::Win => WIN,
        Outcome::Loss => LOSS,
        Outcome::Draw => DRAW,
    }
}

/// An [`Entry`] cut down to its low bits, so that the marks stay at the top.
pub trait Cell: Copy + Ord + Send + Sync + Into<Entry> + TableCell {
    /// The largest number that fits.
    const LARGEST: Entry;

    fn of(entry: Entry) -> Self;

    fn store(cells: Vec<Self>) -> Cells;

    #[inline(always)]
    fn entry(self) -> Entry {
        let bits = self.into();
        if bits > Self::LARGEST { bits + (LOSS - 1 - Self::LARGEST) } else { bits }
    }

    #[inline(always)]
    fn fits(entry: Entry) -> bool {
        entry <= Self::LARGEST || entry >= LOSS
    }
}

macro_rules! cells {
    ($($cell:ty => $variant:ident),*) => {$(
        impl Cell for $cell {
            const LARGEST: Entry = LOSS as Self as Entry - 1;

            #[inline(always)]
            fn of(entry: Entry) -> Self {
                entry as Self
            }

            fn store(cells: Vec<Self>) -> Cells {
                Cells::$variant(cells)
            }
        }
    )*};
}

cells!(u8 => Bytes, u16 => Shorts, u32 => Words);

/// The entries of a grid's first positions. Those past the end are unknown.
pub enum Cells {
    /// The numbers 0 and 1, for this many positions.
    Bits(Vec<u64>, usize),
    Bytes(Vec<u8>),
    Shorts(Vec<u16>),
    Words(Vec<u32>),
}

impl Cells {
    pub fn get(&self, index: usize) -> Entry {
        let entry = match self {
            Self::Bits(bits, len) => (index < *len).then(|| (bits[index / 64] >> (index % 64)) as Entry & 1),
            Self::Bytes(cells) => cells.get(index).map(|cell| cell.entry()),
            Self::Shorts(cells) => cells.get(index).map(|cell| cell.entry()),
            Self::Words(cells) => cells.get(index).copied(),
        };
        entry.unwrap_or(UNKNOWN)
    }
}

/// The same entries in wider cells. `memory` then counts those alone.
pub fn widened<Narrow: Cell, Wide: Cell>(cells: Vec<Narrow>, memory: &mut Reservation) -> Result<Vec<Wide>, Limit> {
    let mut wide = memory::room(cells.len(), memory)?;
    wide.extend(cells.iter().map(|cell| Wide::of(cell.entry())));
    memory.resize(size_of_val(&wide[..]))?;
    Ok(wide)
}

/// What a kernel that handles all three computes for a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Play {
    Values,
    Outcomes,
    Misere,
}

impl Play {
    /// The number of a position, given the least number that its moves miss and whether it has none.
    #[inline(always)]
    pub fn number(self, mex: Entry, stuck: bool) -> Entry {
        match self {
            Self::Values => mex,
            Self::Outcomes => mex.min(1),
            Self::Misere => Entry::from(mex > 0 || stuck),
        }
    }
}
