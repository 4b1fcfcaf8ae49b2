//! `lastmove list`

use std::io::Write;

use lastmove_rules::catalog::BUILT_INS;
use serde_json::json;

use super::options::Format;
use super::streams::STRONG;
use super::{Console, Exit, Result};

/// List the built-in games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lastmove list")]
pub struct Args {
    /// How to print the list
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let mut out = console.output();
    let width = BUILT_INS.iter().map(|game| game.name.len()).max().unwrap_or(0);
    for game in BUILT_INS {
        let (name, summary) = (game.name, game.summary());
        match args.format {
            Format::Text => writeln!(out, "{:width$}  {summary}", out.paint(STRONG, name))?,
            Format::Json => writeln!(out, "{}", json!({"name": name, "summary": summary, "example": game.example}))?,
        }
    }
    if args.format == Format::Text {
        writeln!(
            out,
            "\nAn octal or hexadecimal code (0.77, 0.3F) or a subtraction set (subtract:1,3,4) is a game too."
        )?;
        writeln!(out, "`lastmove show GAME` prints a game's file, to read or to start your own from.")?;
    }
    out.flush()?;
    Ok(Exit::Done)
}
