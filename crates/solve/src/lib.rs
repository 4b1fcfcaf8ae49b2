//! Searches a game's positions: outcomes, Grundy values, scores, tables and explanations.
//!
//! ```
//! use lastmove_game::{Budget, Goal, Outcome, Position};
//! use lastmove_rules::Game;
//! use lastmove_solve::{Detail, Region, Solver, explain};
//!
//! let game = Game::from_text("def moves(n):\n    return [n - d for d in range(1, n) if n % d == 0]")?;
//! let mut solver = Solver::new(&game, &Budget::unlimited())?;
//! let six = Position::ints(&[6]);
//! assert_eq!(solver.outcome(&six)?, Outcome::Win);
//!
//! let why = explain(&mut solver, &six.into(), Detail::default())?;
//! let winning: Vec<_> = why.winning_moves().map(|play| &play.description).collect();
//! assert_eq!(winning, ["subtract 1", "subtract 3"]);
//!
//! assert_eq!(solver.summary(&Region::up_to(100), Goal::Wins)?.wins, 50);
//! # Ok::<(), lastmove_game::Error>(())
//! ```

mod dense;
mod description;
mod drift;
mod explanation;
mod instance;
mod moves;
mod narrowing;
mod oracle;
mod parts;
mod play;
mod points;
mod questions;
mod reach;
mod search;
mod solver;
mod table;
mod turns;

pub use explanation::{Choice, Detail, Explanation, explain};
pub use lastmove_game::{Answer, Goal};
pub use lastmove_kernels::Summary;
pub use moves::{Move, moves};
pub use oracle::{Oracle, answer};
pub use play::{Line, LineEnd, best_move, line};
pub use questions::{Questions, Region, mentioned_numbers, mentioned_strings, trees};
pub use solver::{Options, Solver};
