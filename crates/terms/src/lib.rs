//! Terms and formulas about integers: building, rewriting, evaluating, printing and deciding them.
//!
//! A [`Term`] is an unbounded integer and a [`Formula`] a statement about terms. Both are kept in a normal form, so
//! the usual spellings of one expression are equal. Nothing here knows of games.
//!
//! ```
//! use lastmove_game::Budget;
//! use lastmove_terms::{Assignment, Formula, Term, is_theorem};
//!
//! let n = Term::field(0);
//! assert_eq!(&n - (&n + 1) + 1, Term::from(0));
//! assert_eq!(Assignment::new(&[-7]).term(&n.modulo(4)), Some(1));
//!
//! // Of two neighbours, one is even.
//! let either = Formula::divides(2, &n) | Formula::divides(2, &n + 1);
//! assert!(is_theorem(&either, &Budget::unlimited()));
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Search or rewrite an expression | [`Symbolic`] |
//! | Compute it at one position | [`Assignment`] |
//! | Print it as Python | [`Notation`], which writes with [`Python`] as the laws do |
//! | Simplify it quickly, from bounds | [`Knowledge`] |
//! | Decide it for all integers | [`Decider`] |
#![forbid(unsafe_code)]

mod decider;
mod evaluation;
mod formula;
mod knowledge;
mod notation;
mod python;
mod recurrence;
mod symbolic;
mod term;

pub use decider::{Choice, Decider, Lemma, NoVerdict, is_theorem, natural_like, numeration, power_of, tree_shape};
pub use evaluation::{Assignment, small_trees};
pub use formula::{Acceptor, Binder, Formula, Scoped, Set};
pub use knowledge::Knowledge;
pub use lastmove_automata::Var;
pub use notation::Notation;
pub use python::{Infix, Python};
pub use recurrence::Recurrence;
pub use symbolic::{Rewrite, Subexpression, Symbolic};
pub use term::{Conditional, Factor, Function, Term};
