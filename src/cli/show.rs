//! `lastmove show`

use std::io::Write;

use lastmove_rules::catalog;

use super::options::GameArgs;
use super::{Console, Exit, Result};

/// Print a game's file, or what it is compiled to
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove show wythoff
  lastmove show 0.137 > mine.py
  lastmove show mine.py --ir")]
#[command(mut_arg("set", |set| set.requires("ir")), mut_arg("misere", |misere| misere.requires("ir")))]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Print the rules as the compiler sees them, with each value's type and range
    #[arg(long)]
    ir: bool,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let text = match args.ir {
        true => console.open(&args.game, &console.budget(&args.game.limits)?)?.listing(),
        false => {
            // A file is shown even if it is refused.
            let source = catalog::open(&args.game.name)?;
            source.with_rules().map_or(source, |(whole, _)| whole).text().to_owned()
        }
    };
    let mut out = console.output();
    out.write_all(text.as_bytes())?;
    out.flush()?;
    Ok(Exit::Done)
}
