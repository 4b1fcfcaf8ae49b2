//! Reads the rules of a game as logic, and proves laws about them for every position.
//!
//! [`Rules`] is the clause form of `moves` and `result`. A [`Prover`] turns a [`Claim`] into obligations, which
//! automata decide. Where the rules use more than automata can do, a short list of trusted lemmas stands in.
//!
//! ```
//! use lastmove_game::Budget;
//! use lastmove_logic::{Claim, Prover};
//! use lastmove_rules::{Entry, Game};
//!
//! let game = Game::from_text(
//!     "
//! def moves(n):
//!     return [n - k for k in range(1, 4) if k <= n]
//!
//! def wins(n):
//!     return n % 4 != 0
//! ",
//! )?;
//! let proof = Prover::new(&game, &Budget::unlimited())?.prove(&Claim::read(&game, Entry::Wins)?)?;
//! assert_eq!(proof.domain(), "for every n >= 0");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The modules fall into four layers, each of which uses those before it:
//!
//! | Layer | Modules |
//! |---|---|
//! | Expressions | `term`, `formula`, `symbolic`, `knowledge`, `evaluation`, `notation` |
//! | Deciding a formula | `decider`, which applies `parameter`, `exponent`, `approximation` (with `lemma`) and `translation` |
//! | Reading a game | `reader`, `layout`, `rules`, `heaps`, `model`, `claim` |
//! | Proving | `prover`, with `domain`, `termination`, `obligation`, `tally` and `sample`; then `proof`, `strategy`, `choice` and `editorial` |
#![forbid(unsafe_code)]

mod approximation;
mod choice;
mod claim;
mod decider;
mod domain;
mod editorial;
mod evaluation;
mod exponent;
mod formula;
mod heaps;
mod knowledge;
mod layout;
mod lemma;
mod model;
mod notation;
mod obligation;
mod obstacle;
mod parameter;
mod proof;
mod prover;
#[cfg(test)]
#[path = "../tests/suite/random.rs"]
mod random;
mod reader;
mod rules;
mod sample;
mod strategy;
mod symbolic;
mod tally;
mod term;
mod termination;
mod translation;

pub use claim::Claim;
pub use decider::is_theorem;
pub use editorial::Section;
pub use evaluation::Assignment;
pub use formula::{Acceptor, Binder, Formula, Set};
pub use lastmove_automata::Var;
pub use obstacle::{Obstacle, Unproved};
pub use proof::{Proof, Theorem};
pub use prover::Prover;
pub use rules::{Clause, Failure, Rules, valid_formula};
pub use symbolic::{Node, Rewrite, Symbolic};
pub use term::{Factor, Function, Term};
