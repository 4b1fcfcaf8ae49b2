//! `lastmove new`

use std::io::Write;
use std::path::PathBuf;

use lastmove_contest::STARTER;
use lastmove_files::write_files;

use super::exit::Failure;
use super::{Console, Exit, Result};

/// Write a commented starter game file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lastmove new mine")]
pub struct Args {
    /// The file to write; `.py` is added if it is missing
    name: PathBuf,
    /// Overwrite the file if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let mut path = args.name;
    if path.extension().is_none_or(|extension| extension != "py") && !path.add_extension("py") {
        return Err(Failure::input(format!("{} is not the name of a file", path.display())));
    }
    write_files(&[(path.clone(), STARTER)], args.force)?;
    let (mut out, path) = (console.output(), path.display());
    writeln!(out, "Wrote {path}. Put your rules in it, then try:\n  lastmove table {path}\n  lastmove find {path}")?;
    out.flush()?;
    Ok(Exit::Done)
}
