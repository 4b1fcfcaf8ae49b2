//! Decides first-order arithmetic with finite automata, and learns an automaton from a table.
//!
//! A set of integer tuples is an automaton that reads their digits side by side, most significant first. Linear
//! comparisons, residues and bit operations are small automata; and, or, not and exists are product, complement and
//! projection. See Shallit, *The Logical Approach to Automatic Sequences*, for the theory.
//!
//! ```
//! use lastmove_automata::{Formula, Linear, Numeration, Solver, Var};
//! use lastmove_game::Budget;
//!
//! // The largest number that is no sum of sixes, nines and twenties is 43.
//! let [n, a, b, c] = [0, 1, 2, 3].map(Var);
//! let sum = Formula::eq(n, Linear::from(a) * 6 + Linear::from(b) * 9 + Linear::from(c) * 20);
//! let naturals = Formula::all([a, b, c].map(|x| Formula::ge(x, 0)));
//! let payable = Formula::exists([a, b, c], Formula::all([naturals, sum]));
//! let unpayable_from = |least| Formula::all([Formula::ge(n, least), !payable.clone()]);
//! let mut solver = Solver::new(Numeration::BINARY, &Budget::unlimited());
//! assert_eq!(solver.witness(&unpayable_from(44))?, None);
//! assert_eq!(solver.witness(&unpayable_from(38))?.map(|found| found.get(n)), Some(43));
//! # Ok::<(), lastmove_automata::Undecided>(())
//! ```
#![forbid(unsafe_code)]

mod atoms;
mod automaton;
mod dfa;
mod formula;
mod learner;
mod linear;
mod numeration;
mod quantifiers;
mod solver;
mod work;

pub use automaton::Automaton;
pub use formula::{Automatic, BitOp, Connective};
pub use learner::learn;
pub use linear::{Linear, Var};
pub use numeration::Numeration;
pub use solver::{AutomataSolver, Undecided, Witness};
