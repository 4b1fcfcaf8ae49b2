//! Fast ways to solve games whose fields are all integers.
//!
//! [`Kernels`] reads a game's rules as logic, and picks a tuned kernel if they fall into one of its classes. Any
//! other game gets a dense table that is filled by running its rules. `docs/kernels.md` describes each.
//!
//! ```
//! use lastmove_game::{Budget, Goal};
//! use lastmove_kernels::Kernels;
//! use lastmove_rules::Game;
//!
//! let game = Game::from_text("def moves(n):\n    return [n - k for k in (1, 3, 4) if k <= n]")?;
//! let budget = Budget::unlimited();
//! let kernels = Kernels::new(&game).expect("its field is an integer");
//!
//! let table = kernels.table(&[0..=100_000], Goal::Grundy, &budget)?.expect("it fits in memory");
//! assert_eq!(table.get(&[100_000]).and_then(|answer| answer.grundy), Some(3));
//!
//! let period = kernels.period(Goal::Grundy, 1000, &budget)?.expect("a finite set of steps has one");
//! assert_eq!((period.preperiod, period.period, period.at(10u64.pow(18))), (0, 7, 1));
//! # Ok::<(), lastmove_game::Error>(())
//! ```
//!
//! The modules form layers, each of which uses only those before it:
//!
//! | Layer | Modules |
//! |---|---|
//! | Arrays and vectors | `memory`, `grid`, `lanes`, `sets`, `decline` |
//! | What a table holds | `cells`, `solution`, `summary`, `recurrence`, `valid`, `asked` |
//! | The methods | `steps`, `slides`, `breaking`, `divisors`, `dense` |
//! | What they apply to, and give | `class`, `period`, `table` |
//! | The choice among them | `choice` |

mod asked;
mod breaking;
mod cells;
mod choice;
mod class;
mod decline;
mod dense;
mod divisors;
mod grid;
mod lanes;
mod memory;
mod period;
mod recurrence;
mod sets;
mod slides;
mod solution;
mod steps;
mod summary;
mod table;
#[cfg(test)]
mod tests;
mod valid;

pub use choice::Kernels;
pub use decline::Decline;
pub use grid::{Order, Region};
pub use memory::room;
pub use period::{Period, Theorem};
pub use summary::Summary;
pub use table::Table;
