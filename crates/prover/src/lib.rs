//! Proves laws about a game for every position, and words the proof.
//!
//! A [`Prover`] takes the rules as `lastmove_reader` gives them and turns a [`Claim`] into obligations, which
//! `lastmove_terms` decides.
//!
//! ```
//! use lastmove_game::Budget;
//! use lastmove_prover::{Claim, Prover};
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
//! | Stage | Modules |
//! |---|---|
//! | The game and the claim | `model` and `claim`, with `heaps` for a game on many heaps; `sample` holds the model against the compiled rules |
//! | Proving | `prover`, with `domain`, `termination`, `obligation` and `tally`; `window` for periods |
//! | Using a proof | `proof` and `winning_move` for answers and winning moves; `editorial`, `strategy` and `section` for its words |
#![forbid(unsafe_code)]

mod claim;
mod domain;
mod editorial;
mod heaps;
mod model;
mod obligation;
mod proof;
mod prover;
#[cfg(test)]
#[path = "../tests/suite/random.rs"]
mod random;
mod sample;
mod section;
mod strategy;
mod tally;
mod termination;
mod unproved;
mod window;
mod winning_move;

pub use claim::Claim;
pub use proof::{Proof, Theorem};
pub use prover::Prover;
pub use section::Section;
pub use unproved::Unproved;
pub use window::Window;
