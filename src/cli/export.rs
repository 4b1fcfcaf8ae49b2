//! `lastmove export`

use std::io::Write;
use std::path::PathBuf;

use lastmove_export::{Export, Language, export};
use lastmove_files::write_files;
use lastmove_game::Bounds;

use super::options::GameArgs;
use super::{Console, Exit, Result};

/// Print a one-file solution to submit
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lastmove export divisor --lang cpp > solution.cpp
  lastmove export wythoff a=0..1e9 b=0..1e9 --lang cpp")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The problem's limits, such as n=1..1e9. They let C++ use narrower integers
    #[arg(value_name = "RANGE")]
    ranges: Vec<String>,
    /// The language to write
    #[arg(long, value_enum, default_value_t)]
    lang: Lang,
    /// Write to this file instead of printing
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Let --out overwrite a file
    #[arg(long, requires = "out")]
    force: bool,
    /// Also export a law that is checked but not proved
    #[arg(long)]
    trust: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Lang {
    /// C++17
    #[default]
    #[value(alias = "c++")]
    Cpp,
    /// Python 3
    #[value(alias = "py")]
    Python,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let budget = console.budget(&args.game.limits)?;
    let game = console.open(&args.game, &budget)?;
    let language = match args.lang {
        Lang::Cpp => Language::Cpp,
        Lang::Python => Language::Python,
    };
    let reason = match export(&game, language, &Bounds::parse(&args.ranges, game.question())?, args.trust, &budget)? {
        Export::Program(program) if let Some(path) = args.out => {
            write_files(&[(path, &program)], args.force)?;
            return Ok(Exit::Done);
        }
        Export::Program(program) => {
            let mut out = console.output();
            out.write_all(program.as_bytes())?;
            out.flush()?;
            return Ok(Exit::Done);
        }
        Export::Unproved(evidence) => {
            format!("the law is {}. Pass --trust to export it all the same.", evidence.scope())
        }
        Export::Draws => "the game has draws, and a law only says when the first player wins.".into(),
        Export::NoLaw => "no law was found. If you know one, write it as `wins` in the game file.".into(),
    };
    console.note(format!("Nothing was exported: {reason}"));
    Ok(Exit::Unsettled)
}
