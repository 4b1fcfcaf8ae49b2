//! `lastmove export`

use std::io::Write;
use std::path::PathBuf;

use lastmove_export::{Export, Language, Leeway, export};
use lastmove_files::write_files;
use lastmove_game::Bounds;

use super::options::GameArgs;
use super::{Console, Exit, Result};

/// Print a one-file solution to submit
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lastmove export divisor --lang cpp --out solution.cpp
  lastmove export wythoff a=0..1e9 b=0..1e9 --lang cpp
  lastmove export game.py n=1..1e5 --lang python")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The problem's limits, such as n=1..1e9. A solver is tried at them, and they let C++ use narrower integers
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
    /// Export a law that is checked but not proved, where search is not known to reach the limits
    #[arg(long)]
    trust: bool,
    /// Export a solver even if it does not reach the limits
    #[arg(long)]
    insist: bool,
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
    console.layout(&game)?;
    let (bounds, leeway) =
        (Bounds::parse(&args.ranges, game.question())?, Leeway { trust: args.trust, insist: args.insist });
    let program = match export(&game, language, &bounds, leeway, &budget)? {
        Export::Law(program) => program,
        Export::Solver(program, reach) => {
            console.note(format!("The program is the rules and a solver; {reach}."));
            program
        }
        Export::OutOfReach(reach, checked) => {
            let law = match checked {
                Some(evidence) => format!("There is a law that is {}: pass --trust to export it", evidence.scope()),
                None => "No law was found: write one as `wins` in the game file".into(),
            };
            console.note(format!("Nothing was exported: {reach}.\n{law}, or pass --insist for the solver."));
            return Ok(Exit::Unsettled);
        }
    };
    match args.out {
        Some(path) => write_files(&[(path, &program)], args.force)?,
        None => {
            let mut out = console.output();
            out.write_all(program.as_bytes())?;
            out.flush()?;
        }
    }
    Ok(Exit::Done)
}
