//! Finds a game's law, proves or checks it, and answers questions by law or by search.
//!
//! ```
//! use lastmove_game::{Budget, Outcome, Position};
//! use lastmove_laws::{Engine, Finding, Goal, Options, find};
//! use lastmove_rules::Game;
//!
//! let game = Game::from_text("def moves(n):\n    return [n - k for k in (1, 2) if k <= n]")?;
//! let budget = Budget::unlimited();
//! let Finding::Law(law) = find(&game, Goal::Wins, &budget)? else { panic!("no law") };
//! assert_eq!((law.formula.to_string().as_str(), law.evidence.proved), ("n % 3 != 0", true));
//!
//! let mut engine = Engine::new(&game, Options::default(), &budget)?;
//! assert_eq!(engine.outcome(&Position::ints(&[10i64.pow(18)]))?, Outcome::Win);
//! # Ok::<(), lastmove_game::Error>(())
//! ```
#![forbid(unsafe_code)]

mod claim;
mod clues;
mod engine;
mod evidence;
mod expr;
mod fit;
mod inquiry;
mod items;
mod law;
mod lookup;
mod period;
mod question;
mod refutation;
mod statement;
mod subject;
mod survey;
mod words;

pub use claim::{Judgement, prove};
pub use clues::Clues;
pub use engine::{Basis, Engine, Options};
pub use evidence::Evidence;
pub use expr::{Each, Expr, Op};
pub use lastmove_game::Goal;
pub use lastmove_prover::Section;
pub use law::{Finding, Law, Repetition, find};
pub use refutation::Refutation;
pub use subject::Subject;
