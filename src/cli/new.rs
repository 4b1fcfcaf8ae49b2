//! `lastmove new`

use std::io::Write;
use std::path::PathBuf;

use lastmove_contest::{Shell, Starter};
use lastmove_files::write_files;

use super::exit::Failure;
use super::{Console, Exit, Result};

/// Write a commented starter game file
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lastmove new mine\n  lastmove new cards --points")]
pub struct Args {
    /// The file to write; `.py` is added if it is missing
    name: PathBuf,
    /// Start from a game on a board that the input gives
    #[arg(long)]
    board: bool,
    /// Start from a game for points, which has a board too
    #[arg(long)]
    points: bool,
    /// Overwrite the file if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let mut path = args.name;
    if path.extension().is_none_or(|extension| extension != "py") && !path.add_extension("py") {
        return Err(Failure::input(format!("{} is not the name of a file", path.display())));
    }
    let starter = match (args.points, args.board) {
        (true, _) => Starter::Points,
        (_, true) => Starter::Board,
        _ => Starter::Plain,
    };
    write_files(&[(path.clone(), starter.text())], args.force)?;
    let mut out = console.output();
    writeln!(out, "Wrote {}. Put your rules in it, then try:", path.display())?;
    let path = Shell::NATIVE.word(&path.to_string_lossy());
    match starter.example() {
        Some(example) => writeln!(out, "  lastmove solve {path} {example}\n  lastmove judge {path} sample.in")?,
        None => writeln!(out, "  lastmove table {path}\n  lastmove find {path}")?,
    }
    out.flush()?;
    Ok(Exit::Done)
}
