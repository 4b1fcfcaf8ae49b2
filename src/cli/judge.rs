//! `lastmove judge`

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use lastmove_contest::{Comparison, Difference, Layout, Reading, compare, judge, plural};
use lastmove_game::{Outcome, quote};
use lastmove_rules::Game;

use super::exit::Failure;
use super::options::EngineArgs;
use super::streams::{BAD, GOOD, Output};
use super::stress::listing;
use super::{Console, Exit, Result};

/// Read a contest's input and print its output
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lastmove judge leaves sample.in
  lastmove judge mine.py sample.in --expect sample.out")]
pub struct Args {
    #[command(flatten)]
    engine: EngineArgs,
    /// The contest's input [default: standard input]
    #[arg(default_value = "-", hide_default_value = true)]
    file: PathBuf,
    /// Compare with this answer instead of printing, and say what would match
    #[arg(long, value_name = "FILE")]
    expect: Option<PathBuf>,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let mut engine = console.engine(&args.engine)?;
    let game = engine.game().clone();
    let (layout, options) = (Layout::of(&game)?, engine.options());
    layout.notes().iter().for_each(|note| console.note(format!("note: {note}")));
    let (input, mut out) = (console.input(&args.file)?, console.output());
    let is_standard = args.file == Path::new("-");

    let Some(expected) = &args.expect else {
        let threads = args.engine.game.limits.threads();
        let reading = Reading { threads, typed: is_standard && io::stdin().is_terminal() };
        judge(&mut engine, &layout, input, reading, |lines| {
            Ok::<_, Failure>(out.write_all(lines).and_then(|()| out.flush())?)
        })?;
        return Ok(Exit::Done);
    };
    if is_standard && *expected == args.file {
        return Err(Failure::input("the input and the expected answer cannot both be standard input"));
    }
    let comparison = compare(&mut engine, options, &layout, input, console.input(expected)?)?;
    report(&comparison, &game, &mut out)?;
    out.flush()?;
    Ok(if comparison.difference.is_some() { Exit::Refuted } else { Exit::Done })
}

fn report(comparison: &Comparison, game: &Game, out: &mut Output) -> io::Result<()> {
    let Comparison { cases, difference, hints } = comparison;
    let all = plural(cases.len(), "case");
    let Some(difference) = difference else {
        return writeln!(out, "{}: {all}.", out.paint(GOOD, "The rules match the sample"));
    };
    let heading = out.paint(BAD, "The rules do not match the sample");
    let (at, says) = match difference {
        Difference::Wrong { case, found } => (*case, found.escape_debug().to_string()),
        Difference::Capitals { case, found } => (*case, format!("{found}, which differs only in upper and lower case")),
        Difference::Missing { case } => (*case, "nothing: its answers end before this case".into()),
        Difference::Extra { found } => {
            return writeln!(out, "{heading}: the input has {all}, but the answer goes on with {}.", quote(found));
        }
    };
    let case = &cases[at];
    writeln!(out, "{heading}. Case {} of {}, at line {}:", at + 1, cases.len(), case.line)?;
    write!(out, "{}", listing(&case.text))?;
    let position = case.question.to_string();
    if position.len() <= 200 && position != case.text {
        writeln!(out, "Read as          {position}")?;
    }
    let meaning = match case.outcome {
        Outcome::Win => "the first player wins",
        Outcome::Loss => "the first player loses",
        Outcome::Draw => "a draw",
    };
    writeln!(out, "The rules say    {} ({meaning})\nThe sample says  {says}", game.player(case.outcome))?;
    hints.iter().try_for_each(|hint| writeln!(out, "{hint}"))
}
