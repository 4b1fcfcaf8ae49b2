//! The contest workflow: reads and writes judges' formats, checks samples, stresses solutions and makes tests.
//!
//! ```
//! use lastmove_contest::{Layout, Reading, judge};
//! use lastmove_game::{Budget, Error};
//! use lastmove_laws::{Engine, Options};
//! use lastmove_rules::Game;
//!
//! let game = Game::from_text("def moves(n):\n    yield from range(max(n - 3, 0), n)")?;
//! let mut engine = Engine::new(&game, Options::default(), &Budget::unlimited())?;
//! let mut output = Vec::new();
//! let reading = Reading { threads: 1, typed: false };
//! judge(&mut engine, &Layout::of(&game)?, &b"2\n7\n8\n"[..], reading, |lines| {
//!     output.extend_from_slice(lines);
//!     Ok::<(), Error>(())
//! })?;
//! assert_eq!(output, b"First\nSecond\n");
//! # Ok::<(), Error>(())
//! ```

mod case;
mod difference;
mod input;
mod judge;
pub mod layout;
mod questions;
mod sample;
mod shell;
mod starters;
mod stress;
mod suite;
mod turns;

pub use case::Case;
pub use difference::Difference;
pub use input::plural;
pub use judge::{Reading, judge, prints_a_name};
pub use layout::Layout;
pub use questions::Tally;
pub use sample::{Comparison, SampleCase, Standing, compare};
pub use shell::Shell;
pub use starters::Starter;
pub use stress::{Effort, Failure, Report, Solution, Verdict, stress};
pub use suite::{Order, Package, Suite, Test};
