//! Reads the rules of a game as formulas, so that the moves of all positions are known at once.
//!
//! [`Rules`] has a [`Clause`] for each `yield`, and a [`RuleFailure`] for each way in which the rules can raise. Wherever no
//! failure applies, the clauses are exactly the moves. What cannot be read exactly is an [`Obstacle`], never a guess.
//!
//! ```
//! use lastmove_reader::Rules;
//! use lastmove_rules::Game;
//! use lastmove_terms::Notation;
//!
//! let game = Game::from_text("def moves(n):\n    return [n - k for k in range(1, 4) if k <= n]")?;
//! let rules = Rules::read(game.program())?;
//! let (clause, notation) = (&rules.clauses[0], Notation(&rules.names));
//! assert_eq!(notation.words(&clause.parts[0]), "n - k");
//! assert_eq!(notation.formula(&clause.guard), "n >= k");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A game on a sequence or a string has no clauses of its own. [`read`] gives what its functions yield, for the prover to reduce.
#![forbid(unsafe_code)]

mod interpreter;
mod layout;
mod obstacle;
mod rules;

pub use interpreter::{Behaviour, Container, Event, ItemOrder, Items, Piece, SymbolicValue, TreePart, read};
pub use layout::{SequenceField, WordLayout};
pub use obstacle::Obstacle;
pub use rules::{Clause, RuleFailure, Rules, fields_of, push_words, read_answer, read_moves, valid_formula, words_of};
