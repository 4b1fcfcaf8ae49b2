//! The front door of lastmove: questions go in, and plain data comes out.
//!
//! A [`Session`] owns the engine of one game, and decides how its time is shared between an answer and the
//! explanation of it. The command line and the page only render what it returns. Nothing here prints, reads a
//! terminal or knows the name of an option.
//!
//! ```
//! use lastmove_game::{Budget, Outcome, Position};
//! use lastmove_rules::Game;
//! use lastmove_session::{Options, Request, Session};
//!
//! let game = Game::from_text("def moves(n):\n    return [n - k for k in (1, 2, 3) if k <= n]")?;
//! let mut session = Session::new(&game, Options::default(), &Budget::unlimited())?;
//!
//! let solution = session.solve(&Position::ints(&[10]), &Request::default())?;
//! assert_eq!(solution.verdict.outcome(), Some(Outcome::Win));
//! assert_eq!(solution.winning_moves().map(|play| play.to.to_string()).collect::<Vec<_>>(), ["8"]);
//! # Ok::<(), lastmove_game::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Answer one question, or many | [`Session::ask`], [`Batch`] |
//! | Say why | [`Session::solve`] |
//! | Tabulate | [`Session::table`], [`Session::summary`], [`Session::preview`], [`Session::plot`] |
//! | Play | [`Match`], [`suggest_opening`] |
//! | Find or prove a law | [`find`], [`prove`] |
//! | Do any of that for many games | [`Family`] |
//! | Take a problem to a submission | [`Session::check_sample`], [`export`] |
#![forbid(unsafe_code)]

mod advice;
mod batch;
mod choice;
mod contest;
mod drawing;
mod family;
mod law;
mod memory;
mod opening;
mod play;
mod plot;
mod question;
mod restate;
mod session;
mod solution;
mod table;
mod validity;
mod verdict;

pub use advice::Advice;
pub use batch::{Batch, Settled};
pub use choice::typed_move;
pub use contest::export;
pub use drawing::{Cell, Drawing, Edge, Effect, Network, Placement, Role, Way};
pub use family::{Allowance, Family, MOST_THREADS, STACK};
pub use lastmove_contest::{Comparison, Difference, SampleCase, Standing};
pub use lastmove_export::{Export, Language};
pub use lastmove_laws::{Basis, Clues, Evidence, Finding, Judgement, Law, Options, Refutation, Section, Subject};
pub use lastmove_solve::{Choice, Explanation, Line, LineEnd, Move, Region, Summary};
pub use law::{Found, Tried, find, find_within, prove};
pub use memory::default_memory;
pub use opening::{example, suggest_opening};
pub use play::{Hint, Match, Mistake, Prospect, Side, Totals};
pub use question::{read_question, read_sum};
pub use restate::Restate;
pub use session::Session;
pub use solution::{Request, Solution};
pub use table::{Axis, Counts, Preview, axes};
pub use verdict::{Topic, Verdict};
