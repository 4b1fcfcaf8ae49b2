//! Compiles the IR to machine code with Cranelift, and runs it.
//!
//! Where the IR's analysis knows a value's type, the code is what a C compiler would write, and a check that its
//! intervals rule out is left out. Elsewhere the common case is tested for inline and the runtime does the rest. So
//! no program is refused for its types.
//!
//! Each function is first compiled on the bet that integers fit in 64 bits. A call that loses the bet is run again
//! by code that makes none. If a call that ends early has changed the module's data, that is restored first.

// This crate is the boundary with generated code. The blocks are in `code`, `machine` and `table::cells`.
#![allow(unsafe_code)]

mod arithmetic;
mod builder;
mod checks;
mod code;
mod compiled;
mod copies;
mod emitter;
mod loops;
mod machine;
mod moves;
mod operation;
mod sequence;
mod sets;
mod statement;
mod table;
mod text;
mod variables;

pub use compiled::Compiled;
pub use lastmove_runtime::{KeyMoves, Question, Request, Solve, read_words};
pub use machine::{Filler, Listing, Machine, Sifted, Unsettled, point_moves};
pub use table::{CELL_MARKS, Layout, SharedCells, Step, TableCell, UNKNOWN_SCORE};
