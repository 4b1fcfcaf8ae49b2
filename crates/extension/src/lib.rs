//! `lastmove._native`: the engine and the program, as Python loads them.
//!
//! Text and numbers go in, and tuples, dicts and bytes come out. The types that users see are written in Python, in
//! `python/lastmove`, where `_native.pyi` declares what is here.
#![cfg(feature = "python")]
#![forbid(unsafe_code)]

mod calls;
mod errors;
mod game;
mod laws;
mod rows;
mod values;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use lastmove::{Source, catalog};
use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<game::Game>()?;
    module.add_function(wrap_pyfunction!(open_game, module)?)?;
    module.add_function(wrap_pyfunction!(read_file, module)?)?;
    module.add_function(wrap_pyfunction!(run_program, module)?)
}

/// The name and the text of a built-in game, a code or a file.
#[pyfunction]
fn open_game(name: &str) -> PyResult<(String, String)> {
    named(catalog::open(name))
}

#[pyfunction]
fn read_file(path: PathBuf) -> PyResult<(String, String)> {
    named(Source::read(&path))
}

fn named(source: lastmove::Result<Source>) -> PyResult<(String, String)> {
    let source = source.map_err(|error| errors::InputError::new_err(error.to_string()))?;
    Ok((source.name().into(), source.text().into()))
}

/// Runs the `lastmove` program. `again` is the command that would start it afresh.
#[pyfunction]
fn run_program(py: Python<'_>, arguments: Vec<OsString>, again: Vec<OsString>) -> u8 {
    let again = again.split_first().map(|(program, arguments)| {
        let mut command = Command::new(program);
        command.args(arguments);
        command
    });
    py.detach(|| lastmove::cli::main(arguments, again))
}
