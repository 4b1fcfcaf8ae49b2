//! `moves` compiled as the inner loop of a table.
//!
//! The code runs along the cells, row after row. Each `yield` looks up the position that it leaves and takes the table's
//! [`Step`] on the spot, so no list of moves is written. A move that cannot be counted so, because it is not in plain
//! sight or its position has no number yet, goes to the runtime's list as usual. The code then returns with that cell
//! unsettled, as it does where `result` ends the game. It also returns now and then for the arena to be emptied.

mod cells;
mod hoisting;
mod layout;
mod lean;
mod masking;
mod rows;
mod steps;

pub use cells::{SharedCells, TableCell};

pub(crate) use layout::Axis;
pub use layout::Layout;
pub(crate) use lean::{Doubt, Lean};
pub(crate) use rows::TableLoop;

/// The score of a cell that is not known. It is the greatest, so that one such move makes the best worth unknown too.
pub const UNKNOWN_SCORE: i64 = i64::MAX;

/// No cell holds less than the opposite of this, and a move to one that holds more is unknown. Points as modest can then
/// be set against a score without a check.
pub(crate) const LARGEST_SCORE: i64 = (1 << 62) - 1;

/// In a table of outcomes or Grundy values, this many of the greatest values of a cell are marks, and not numbers.
pub const CELL_MARKS: u32 = 5;

/// Beside that of the row, the code counts through this many fields before it returns.
const OUTER_FIELDS: usize = 3;

/// How the moves of a position make its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// The most that a move earns, less the score that it leaves.
    Score,
    /// 1 as soon as a move leads to a 0, and otherwise 0. Under misère play, 1 too if there is no move.
    Outcome { misere: bool },
    /// The mex, as the first zero in a word of bits. No number in the table may pass [`Step::LARGEST_SMALL`].
    SmallMex,
    /// The mex, as the first number that no move has stamped in an array of bytes.
    Mex,
    /// The number of moves, for retrograde analysis. No cell is read: each move is written down as its two cells.
    Trace,
}

impl Step {
    /// Such numbers and their nim sums stay clear of a word's top bits, which the marks then fall on.
    pub const LARGEST_SMALL: u32 = 31;
}

/// All that the code of a table depends on. The size of the table is no part of it, so one compilation serves many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub step: Step,
    pub cell_bytes: usize,
    /// The field that changes along a row, and whether it counts down.
    pub along: usize,
    pub counts_down: bool,
    /// The fields that the code moves on from one row to the next, from the fastest.
    pub outer: [Option<usize>; OUTER_FIELDS],
    /// Whether every field is from 0 to 2^31 - 1. Most arithmetic on them then needs no checks.
    pub is_small: bool,
    /// Whether every field starts at zero.
    pub is_from_zero: bool,
    /// Whether the code only sorts the moves of one cell into those that it counts and those that it lists. Otherwise a
    /// mex does not list a move to a mark, but only finds out that there has been one.
    pub sifts: bool,
    pub copies: Copies,
    /// The other field of the layout's wall.
    pub wall: Option<usize>,
}

impl Shape {
    /// How the field changes from one cell of a row to the next.
    pub fn step_along(self) -> i64 {
        if self.counts_down { -1 } else { 1 }
    }

    /// Whether each cell of the lean copy comes just after one that the code has stored, and whose value it may need.
    pub fn has_previous(self) -> bool {
        self.copies == Copies::LeanRows && !self.sifts && self.step != Step::Trace
    }

    /// The least value of a cell that is a mark.
    pub fn first_mark(self) -> i64 {
        (1 << (8 * self.cell_bytes)) - i64::from(CELL_MARKS)
    }

    /// The largest number that may be stored, if the step can come to a larger one.
    pub fn largest(self) -> Option<i64> {
        match self.step {
            Step::Score | Step::Outcome { .. } => None,
            Step::SmallMex => Some(Step::LARGEST_SMALL.into()),
            Step::Mex | Step::Trace => Some(self.first_mark() - 1),
        }
    }
}

/// Which copies of the rules a table is large enough to pay for: see [`lean`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Copies {
    Careful,
    /// A lean one too. Its rows are too short for checks to be taken out of them.
    LeanCells,
    LeanRows,
}

/// The arguments that follow the fields. The code keeps the fields and `Row` at the first unsettled cell.
#[derive(Clone, Copy)]
pub(crate) enum Slot {
    /// The address that the row's cell for 0 has, or would have.
    Row,
    /// The value of the field at which to leave this row, and how many cells are to be filled after that.
    End,
    Left,
    /// That of the wall.
    LeastLead,
    /// For sifting a mex: the bytes of the cells just before this one, which other threads are still working on.
    Pending,
    /// The address of the array for [`Step::Mex`], and the stamp of the first cell. Each next cell has one more.
    Stamps,
    Stamp,
    /// For [`Step::Trace`]: where the next move is written, and where the room for them ends.
    Trace,
    TraceEnd,
    /// A [`Pause`].
    Pause,
    /// What the moves that it did count come to.
    Partial,
}

impl Slot {
    pub const COUNT: usize = 11;
}

/// What the code has to say of the cell at which it has returned.
#[derive(Clone, Copy)]
pub(crate) enum Pause {
    /// It has not begun on it.
    Untouched,
    /// It has run all the moves, and cannot settle it.
    Counted,
    Over,
}

/// After those come these, for each field.
#[derive(Clone, Copy)]
pub(crate) enum AxisSlot {
    Low,
    Len,
    /// In bytes.
    Stride,
    /// The value that comes first in the order of the cells.
    First,
}

impl AxisSlot {
    pub const COUNT: usize = 4;
}
