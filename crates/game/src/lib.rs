//! The vocabulary that every other part of lastmove speaks: positions, trees, outcomes, budgets and errors.
//!
//! ```
//! use lastmove_game::{Position, Tree, Value};
//!
//! let path = Tree::from_edges(&[(1, 2), (2, 3)], 1)?;
//! let relabelled = Tree::from_edges(&[(7, 9), (9, 8)], 8)?;
//! assert_eq!(path, relabelled);
//! assert_eq!(Position::from(vec![Value::Int(3), Value::Bool(true)]).to_string(), "(3, True)");
//! # Ok::<(), lastmove_game::TreeError>(())
//! ```

mod alphabet;
mod bounds;
mod budget;
mod error;
mod goal;
pub mod notation;
pub mod numbers;
mod operator;
mod outcome;
pub mod period;
mod pieces;
mod place;
mod position;
pub mod shape;
mod structure;
mod text;
mod tree;

pub use alphabet::Alphabet;
pub use bounds::{Bounds, Extent, Total};
pub use budget::{Budget, Limit, Reservation, Stopwatch, check_room_for_stack};
pub use error::{Error, Fault, Result, Span};
pub use goal::Goal;
pub use operator::Operator;
pub use outcome::{Answer, Outcome};
pub use place::Place;
pub use position::{Field, Kind, Position, Sum, Value, are_words};
pub use structure::{Breach, Graph, Structure, Structures};
pub use text::{abridged, did_you_mean, quote};
pub use tree::{Tree, TreeError};
