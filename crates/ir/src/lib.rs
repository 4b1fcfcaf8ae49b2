//! One small language for the rules of a game. The code generator and the prover both read it.
//!
//! Control flow is structured, so a loop over a range stays visible. Each [`Temp`] is defined once, before every
//! use of it; only a [`Local`] changes. The front end inlines helpers, generators and comprehensions wherever it
//! can, so most entries are one function without calls. Every [`Op`] means what it means in Python, on unbounded
//! integers.
//!
//! [`Types`] says what each value can be, and [`Bounds`] what `valid` allows of a question. [`Program::optimised`]
//! makes the ways of writing one game converge.

#![forbid(unsafe_code)]

mod analysis;
mod descent;
mod draws;
mod fold;
mod interval;
mod lifetimes;
mod narrowing;
mod op;
mod passes;
mod print;
mod program;
mod tabling;
mod tag;

pub use analysis::{Bounds, Object, Precision, Type, Types, integer_result};
pub use fold::fold;
pub use interval::{I256, Interval};
pub use lifetimes::Lifetimes;
pub use op::{Op, Signature};
pub use program::*;
pub use tag::{Tag, Tags};
