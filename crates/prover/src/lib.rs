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
//! | For | Modules |
//! |---|---|
//! | Every game | `prover` picks the reduction; `claim`, `proof`, `section` and `unproved` are what goes in and comes out |
//! | A few integers | `words`, with `model`, `multiples`, `domain`, `termination` and `obligation`; `window` for periods |
//! | Points, or three outcomes | The same, with `scores` |
//! | A sum of heaps | The same, with `heaps` and `tally` |
//! | A list or a string | `lists` |
//! | A law that folds a tree | `branches` |
//! | The middle of the game | `middle` guesses its law from what `play` finds |
//! | Beside a proof | `sample` holds the model against the compiled rules; `winning_move` finds a move; `editorial`, `effect` and `strategy` find the words |
#![forbid(unsafe_code)]

mod branches;
mod claim;
mod domain;
mod editorial;
mod effect;
mod heaps;
mod lists;
mod middle;
mod model;
mod multiples;
mod obligation;
mod play;
mod proof;
mod prover;
#[cfg(test)]
#[path = "../tests/suite/random.rs"]
mod random;
mod sample;
mod scores;
mod section;
mod strategy;
mod tally;
mod termination;
mod unproved;
mod window;
mod winning_move;
mod words;

pub use claim::Claim;
pub use proof::{Proof, Theorem};
pub use prover::{Prover, ShortLists};
pub use section::Section;
pub use unproved::Unproved;
pub use window::Window;
