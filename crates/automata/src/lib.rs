//! Decides first-order arithmetic with finite automata, and learns an automaton from a table.
//!
//! A set of integer tuples is an automaton that reads their digits side by side, most significant first. Linear
//! comparisons, residues and bit operations are small automata; and, or, not and exists are product, complement and
//! projection. See Shallit, *The Logical Approach to Automatic Sequences*, for the theory.
//!
//! ```
//! use lastmove_automata::{AutomataSolver, Automatic, Linear, Numeration, Var};
//! use lastmove_game::Budget;
//!
//! // The largest number that is no sum of sixes, nines and twenties is 43.
//! let [n, a, b, c] = [0, 1, 2, 3].map(Var);
//! let sum = Automatic::eq(n, Linear::from(a) * 6 + Linear::from(b) * 9 + Linear::from(c) * 20);
//! let naturals = Automatic::all([a, b, c].map(|x| Automatic::ge(x, 0)));
//! let payable = Automatic::exists([a, b, c], Automatic::all([naturals, sum]));
//! let unpayable_from = |least| Automatic::all([Automatic::ge(n, least), !payable.clone()]);
//! let mut solver = AutomataSolver::new(Numeration::BINARY, &Budget::unlimited());
//! assert_eq!(solver.witness(&unpayable_from(44))?, None);
//! assert_eq!(solver.witness(&unpayable_from(38))?.map(|found| found.get(n)), Some(43));
//! # Ok::<(), lastmove_automata::Undecided>(())
//! ```
//!
//! A [`WordAutomaton`] reads a string of any length instead, and is learnt by [`learn_words`].
#![forbid(unsafe_code)]

mod atoms;
mod automaton;
mod dfa;
mod formula;
mod learner;
mod linear;
mod numeration;
mod quantifiers;
mod queries;
mod solver;
mod table;
mod words;
mod work;

pub use automaton::Automaton;
pub use formula::{Automatic, BitOp, Connective};
pub use learner::learn;
pub use linear::{Linear, Var};
pub use numeration::Numeration;
pub use queries::{Teacher, learn_words};
pub use solver::{AutomataSolver, Undecided, Witness};
pub use words::{Output, WordAutomaton};
pub use work::Allowance;
