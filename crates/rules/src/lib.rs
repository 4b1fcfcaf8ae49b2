//! Loads a game file, compiles it to machine code, and runs its functions.
//!
//! ```
//! use lastmove_game::{Budget, Position};
//! use lastmove_rules::Game;
//!
//! let game = Game::from_text("def moves(n):\n    return [n - k for k in (1, 3) if k <= n]")?;
//! let mut machine = game.machine(&Budget::unlimited())?;
//! let (_, moves) = machine.moves(&Position::ints(&[5]), usize::MAX)?;
//! assert_eq!(moves, [Position::ints(&[4]).into(), Position::ints(&[2]).into()]);
//! # Ok::<(), lastmove_game::Error>(())
//! ```

pub mod catalog;
mod game;
mod settings;
mod source;
mod within;

pub use game::Game;
pub use lastmove_ir::Entry;
pub use lastmove_jit::{
    CELL_MARKS, Filler, KeyMoves, Layout, Listing, Machine, Question, Request, SharedCells, Sifted, Solve, Step,
    TableCell, UNKNOWN_SCORE, Unsettled, point_moves, read_words,
};
pub use lastmove_python::{is_main_guard, names_in};
pub use settings::{Overrides, Settings};
pub use source::{Source, decode};
