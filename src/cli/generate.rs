//! `lastmove gen`

use std::collections::HashSet;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use lastmove_contest::{Order, Package, Suite, plural};
use lastmove_files::write_files;
use lastmove_game::{Bounds, Error};
use lastmove_laws::Basis;

use super::exit::Failure;
use super::options::EngineArgs;
use super::words::source;
use super::{Console, Exit, Result};

/// Write tests and their answers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lastmove gen divisor --out tests n=1..1e9 --cases 10000
  lastmove gen leaves --out problem tree=1..1000 --layout kattis")]
pub struct Args {
    #[command(flatten)]
    engine: EngineArgs,
    /// The problem's limits, such as n=1..1e9 or 'len(heaps)=1..100'
    #[arg(value_name = "RANGE")]
    ranges: Vec<String>,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How the files are named
    #[arg(long, value_enum, default_value_t)]
    layout: Naming,
    /// How many tests to write
    #[arg(long, visible_alias = "count", value_name = "N", default_value = "20")]
    tests: NonZeroUsize,
    /// How many cases each test holds, unless TEST_COUNT is False
    #[arg(long, value_name = "N", default_value = "10")]
    cases: NonZeroUsize,
    /// Another seed gives other tests
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Overwrite files that exist
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Naming {
    /// NAME.in and NAME.out, for online-judge-tools
    #[default]
    Oj,
    /// NAME.in and NAME.ans in data/sample and data/secret, as in a Kattis problem package
    Kattis,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let mut engine = console.engine(&args.engine)?;
    let game = engine.game().clone();
    let (layout, bounds) = (console.layout(&game)?, Bounds::parse(&args.ranges, game.question())?);
    let order = Order { tests: args.tests.get(), cases: args.cases.get(), seed: args.seed };
    let suite = Suite::generate(&mut engine, &layout, &bounds, order).inspect_err(|error| {
        if matches!(error, Error::Limit(_)) {
            console.note("No file was written. Where there is no proved law, give ranges that search can reach.");
        }
    })?;
    let package = match args.layout {
        Naming::Oj => Package::Oj,
        Naming::Kattis => Package::Kattis,
    };
    let tests: Vec<_> = suite.files(package).into_iter().map(|(path, text)| (args.out.join(path), text)).collect();
    refuse_leftovers(&args.out, &tests)?;
    write_files(&tests, args.force)?;

    let mut out = console.output();
    let (tests, cases) = (plural(suite.tests.len(), "test"), plural(suite.answers.total(), "case"));
    writeln!(out, "Wrote {tests} to {}: {cases} ({}).", args.out.display(), suite.answers)?;
    writeln!(out, "The answers came from {}.", source(suite.basis))?;
    if let Some(alphabets) = &suite.alphabets {
        writeln!(out, "Strings are spelt with {alphabets}.")?;
    }
    if suite.basis == Basis::Search && args.ranges.is_empty() {
        writeln!(out, "With no law, the questions were kept small. Give ranges to go further.")?;
    }
    if suite.tests.len() < order.tests {
        writeln!(out, "That is fewer than {}: no more distinct questions were found within the ranges.", order.tests)?;
    }
    out.flush()?;
    Ok(Exit::Done)
}

/// Tests that an earlier run left in `folder` would pass for part of the new set, though other rules may have answered
/// them. Only their names say where they came from, which is too little to delete a file on.
fn refuse_leftovers(folder: &Path, tests: &[(PathBuf, &str)]) -> Result<()> {
    let replaced: HashSet<_> = tests.iter().map(|(path, _)| path).collect();
    let mut leftovers = Suite::files_in(folder);
    leftovers.retain(|path| !replaced.contains(path));
    let Some(first) = leftovers.first() else { return Ok(()) };
    Err(Failure::input(format!(
        "{} holds {} of an earlier run that this one would not replace, such as {}; \
         remove the earlier tests, or choose another folder",
        folder.display(),
        plural(leftovers.len(), "file"),
        first.display()
    )))
}
