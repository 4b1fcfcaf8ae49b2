//! `moves` compiled as the inner loop of a table.
//!
//! The code runs along a row of cells. Each `yield` looks up the position that it leaves and takes the table's [`Step`]
//! on the spot, so no list of moves is written. A move that cannot be counted so, because it is not in plain sight or
//! its position has no number yet, goes to the runtime's list as usual. The code then returns with that cell unsettled.
//! It also returns after a cell that has allocated, so that the arena can be emptied.

mod cells;
mod code;
mod layout;

pub use cells::{SharedCells, TableCell};
pub(crate) use code::TableLoop;
pub(crate) use layout::Axis;
pub use layout::Layout;

/// The score of a cell that is not known. It is the greatest, so that one such move makes the best worth unknown too.
pub const UNKNOWN_SCORE: i64 = i64::MAX;

/// In a table of outcomes or Grundy values, this many of the greatest values of a cell are marks, and not numbers.
pub const CELL_MARKS: u32 = 5;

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
    /// Whether every field starts at zero and is below 2^31. Most arithmetic on them then needs no checks.
    pub is_small: bool,
    /// Whether every move to a mark is listed. Otherwise a mex only finds out that there has been one.
    pub lists_marks: bool,
    /// The other field of the layout's wall.
    pub wall: Option<usize>,
}

/// The arguments that follow the fields. The code keeps the field along the row at the first unsettled cell.
#[derive(Clone, Copy)]
pub(crate) enum Slot {
    /// The address that the row's cell for 0 has, or would have.
    Row,
    /// The value of the field to stop at.
    End,
    /// That of the wall.
    LeastLead,
    /// The largest number that may be stored.
    Largest,
    /// The address of the array for [`Step::Mex`], and the stamp of the first cell. Each next cell has one more.
    Stamps,
    Stamp,
    /// The code sets it when it has run all the moves of a cell, and cannot settle it.
    IsUnsettled,
    /// What the moves that it did count come to.
    Partial,
}

impl Slot {
    pub const COUNT: usize = 8;
}

/// After those come these, for each field.
#[derive(Clone, Copy)]
pub(crate) enum AxisSlot {
    Low,
    Len,
    /// In bytes.
    Stride,
}

impl AxisSlot {
    pub const COUNT: usize = 3;
}
