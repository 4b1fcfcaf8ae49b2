//! Solves two-player games from their rules: who wins, the formula, and its proof.
//!
//! A [`Game`] is a compiled game file. An [`Engine`] answers questions about it, by search or by a law that it has
//! proved, and [`laws::find`] gives the law itself. All work is done within a [`Budget`]. A [`Session`] wraps
//! the engine, and gives whole answers as the command line and the page show them.
//!
//! ```
//! use lastmove::laws::{self, Finding, Goal};
//! use lastmove::solve::{self, Detail};
//! use lastmove::{Budget, Engine, Game, Outcome, notation};
//!
//! let game = Game::from_text(
//!     "
//! def moves(n):
//!     for take in (1, 2, 3):
//!         if take <= n:
//!             yield n - take
//! ",
//! )?;
//! let budget = Budget::unlimited();
//! let mut engine = Engine::new(&game, laws::Options::default(), &budget)?;
//!
//! // Who wins, also far beyond any search.
//! let far = notation::position("10**18", game.question())?;
//! assert_eq!(engine.outcome(&far)?, Outcome::Loss);
//!
//! // How to win.
//! let opening = engine.opening(&notation::position("10", game.question())?)?;
//! let explanation = solve::explain(&mut engine, &opening, Detail::default())?;
//! let winning: Vec<_> = explanation.winning_moves().map(|play| play.to.to_string()).collect();
//! assert_eq!(winning, ["8"]);
//!
//! // Why.
//! let Finding::Law(law) = laws::find(&game, Goal::Wins, &budget)? else { panic!("this game has a law") };
//! assert_eq!(law.formula.to_string(), "n % 4 != 0");
//! assert!(law.evidence.proved);
//! # Ok::<(), lastmove::Error>(())
//! ```
//!
//! The built-in games come from the [`catalog`]:
//!
//! ```
//! use lastmove::{Budget, Engine, Game, Outcome, Position, Settings, Tree, Value, catalog};
//!
//! let budget = Budget::unlimited();
//! let game = Game::compile(catalog::named("leaves")?, &Settings::default(), &budget)?;
//! let tree = Tree::from_edges(&[(2, 1), (3, 1)], 1)?;
//! let outcome = Engine::new(&game, Default::default(), &budget)?.outcome(&Position(vec![Value::Tree(tree)]))?;
//! assert_eq!((outcome, game.player(outcome)), (Outcome::Loss, "Ashish"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

#[doc(hidden)]
pub mod cli;

pub use lastmove_game::{
    Bounds, Budget, Error, Fault, Field, Goal, Kind, Limit, Outcome, Position, Reservation, Result, Sum, Tree,
    TreeError, Value, notation,
};
pub use lastmove_laws::{self as laws, Basis, Engine};
pub use lastmove_plot as plot;
pub use lastmove_rules::{Entry, Game, Listing, Machine, Settings, Source, catalog};
pub use lastmove_session::{self as session, Session};
pub use lastmove_solve::{self as solve, Answer, Region, Solver};
