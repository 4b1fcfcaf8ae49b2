//! The values that generated code works on, and every operation of the IR on them, with Python's meaning.
//!
//! Generated code does the common cases inline and calls [`native`] for the rest, so this crate is the one
//! definition of each operation and of each error.
//!
//! # Memory
//!
//! Values live in the arena of a [`Context`], and nothing is freed while a function of the game runs. The arena is
//! emptied between calls. What a call stores in an object that is older than it (a cache, say) is copied out of the
//! arena or, if it can change, makes all that the call made be kept. So a [`Value`] is valid until its context's next
//! [`Context::finish`], and must not be kept past it or be shown to another context. The references that values hand
//! out are written `'static` for want of a name for that time, so this crate is for the JIT alone.

// This crate is the boundary with generated code. The blocks are in `value`, `arena`, `journal`, `list`, `sink`,
// `solution`, `question`, `iterator` and `natives`.
#![allow(unsafe_code)]

mod arena;
mod cache;
mod collection;
mod compare;
mod context;
mod convert;
mod copy;
mod deque;
mod format;
mod identity;
mod iterator;
mod journal;
mod key;
mod lasting;
mod list;
mod mask;
mod meter;
mod natives;
mod number;
mod operator;
mod points;
mod question;
mod range;
mod sequence;
mod sink;
mod solution;
mod sort;
mod table;
mod text;
mod totals;
mod tree;
mod value;
mod view;

pub use arena::Constants;
pub use context::{Context, Status, offsets};
pub use format::abridged;
pub use iterator::{Code, FRAME_START, Routine};
pub use key::{KeyMoves, read_words};
pub use natives::{Native, Service, native};
pub use question::Question;
pub use sink::{Form, WIDEST_MOVE};
pub use solution::{Request, Solve};
pub use totals::LARGEST_MODEST;
pub use value::{Tag, Value};

type Result<T = Value> = std::result::Result<T, Status>;
