//! Tests of the contest workflow.

mod cases;
mod fixtures;
mod formats;
mod generate;
mod reader;
#[cfg(unix)]
mod stress;

use fixtures::{bounds, command, engine, game};
