//! `moves` compiled as the inner loop of a table.
//!
//! The code runs along the cells, row after row. Each `yield` looks up the position that it leaves and takes the table's
//! [`Step`] on the spot, so no list of moves is written. A move that cannot be counted so, because it is not in plain
//! sight or its position has no number yet, goes to the runtime's list as usual. The code then returns with that cell
//! unsettled, as it does where `result` ends the game. It also returns now and then for the arena to be emptied.

mod cells;
mod layout;
mod rows;
mod steps;

pub use cells::{SharedCells, TableCell};

pub(crate) use layout::Axis;
pub use layout::Layout;
pub(crate) use rows::TableLoop;

/// The score of a cell that is not known. It is the greatest, so that one such move makes the best worth unknown too.
pub const UNKNOWN_SCORE: i64 = i64::MAX;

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
    /// Whether every field starts at zero and is below 2^31. Most arithmetic on them then needs no checks.
    pub is_small: bool,
    /// Whether every move to a mark is listed. Otherwise a mex only finds out that there has been one.
    pub lists_marks: bool,
    /// The other field of the layout's wall.
    pub wall: Option<usize>,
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
    /// The largest number that may be stored.
    Largest,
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
