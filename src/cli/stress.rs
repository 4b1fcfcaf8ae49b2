//! `lastmove stress`

use std::ffi::OsString;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;
use lastmove_contest::{Difference, Effort, Failure, Report, Solution, Verdict, plural, stress};
use lastmove_files::write_files;
use lastmove_game::{Bounds, quote};
use lastmove_laws::Basis;
use serde_json::json;

use super::options::{EngineArgs, Format, seconds};
use super::streams::{BAD, DOUBTFUL, GOOD, Output};
use super::words::{MOST_LINES, WIDEST_LINE, listing, source};
use super::{Console, Exit, Result};

/// Test a solution against the truth, and print the smallest input on which it fails
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lastmove stress leaves -- ./solution
  lastmove stress nim heaps=1..1e9 'len(heaps)=1..50' -- python3 solution.py")]
pub struct Args {
    #[command(flatten)]
    engine: EngineArgs,
    /// The problem's limits, such as n=1..1e9 or 'len(heaps)=1..100'
    #[arg(value_name = "RANGE")]
    ranges: Vec<String>,
    /// The solution, with its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
    /// How long one run of the solution may take
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "2")]
    timeout: Duration,
    /// The most cases in most inputs; a range such as cases=1..1e4 adds fuller ones
    #[arg(long, value_name = "N", default_value = "100")]
    cases: NonZeroUsize,
    /// About how many inputs to try [default: 100, or 500 where an input is one case]
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroUsize>,
    /// Another seed gives other random questions
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Let --save overwrite a file
    #[arg(long, requires = "save")]
    force: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    console.outlive_termination();
    let mut engine = console.engine(&args.engine)?;
    let game = engine.game().clone();
    let (layout, bounds) = (console.layout(&game)?, Bounds::parse(&args.ranges, game.question())?);
    let solution =
        Solution { program: args.command[0].clone(), arguments: args.command[1..].to_vec(), timeout: args.timeout };
    let runs = args.runs.map_or(if layout.holds_many() { 100 } else { 500 }, usize::from);
    let report =
        stress(&mut engine, &layout, &bounds, &solution, Effort { runs, cases: args.cases.get(), seed: args.seed })?;

    let mut out = console.output();
    let exit = match &report.failure {
        Some(failure) => {
            let (saved, replay) = match replay(failure, &solution, &args) {
                Ok(replay) => (Ok(()), replay),
                Err(error) => (Err(error), failure.replay(&solution)),
            };
            failed(failure, &replay, &args, &mut out)?;
            out.flush()?;
            saved.map(|()| Exit::Refuted)?
        }
        None => {
            passed(&report, args.format, &mut out)?;
            if report.stopped.is_some() { Exit::Unsettled } else { Exit::Done }
        }
    };
    out.flush()?;
    Ok(exit)
}

/// A shell command that runs the solution on the failing input. An input too long to show is kept in a file.
fn replay(failure: &Failure, solution: &Solution, args: &Args) -> Result<String> {
    let is_long = failure.input.lines().count() > MOST_LINES || failure.input.len() > 4 * WIDEST_LINE;
    let path = match &args.save {
        Some(path) => write_files(&[(path.clone(), &failure.input)], args.force).map(|()| path.clone())?,
        None if is_long => failure.keep_input()?,
        None => return Ok(failure.replay(solution)),
    };
    Ok(solution.reading(&path))
}

fn failed(failure: &Failure, replay: &str, args: &Args, out: &mut Output) -> Result<()> {
    let Failure { verdict, input, expected, output, errors, minimal, .. } = failure;
    let cases = failure.questions().len();
    let place = |case: usize| if cases > 1 { format!(" in case {}", case + 1) } else { String::new() };
    let (kind, heading, detail) = match verdict {
        Verdict::Wrong(Difference::Wrong { case, .. }) => ("wrong", "Wrong answer", place(*case)),
        Verdict::Wrong(Difference::Capitals { case, .. }) => {
            ("wrong", "Wrong answer", format!("{}: it differs only in upper and lower case", place(*case)))
        }
        Verdict::Wrong(Difference::Missing { case }) => ("wrong", "No answer", place(*case)),
        Verdict::Wrong(Difference::Extra { found }) => (
            "wrong",
            "Too much output",
            format!(": {} follows the answer", quote(&found.chars().take(40).collect::<String>())),
        ),
        Verdict::Crashed(status) => ("crash", "Crash", format!(" ({status})")),
        Verdict::TimedOut => ("timeout", "Timeout", format!(": still running after {} s", args.timeout.as_secs_f64())),
        Verdict::Flooded => ("flood", "Flood of output", String::new()),
    };
    if args.format == Format::Json {
        let start = output.chars().take(expected.len() + 1000).collect::<String>();
        let message = format!("{heading}{detail}");
        let object = json!({"status": "failed", "input": input, "verdict": kind, "message": message, "expected": expected,
            "output": start, "stderr": errors, "minimal": minimal, "replay": replay});
        return Ok(writeln!(out, "{object}")?);
    }
    writeln!(out, "{}{detail}.", out.paint(BAD, heading))?;
    if cases > 1 && *minimal {
        writeln!(out, "It takes {cases} cases in one input to show. Is something kept from one case to the next?")?;
    }
    writeln!(out, "{}:", if *minimal { "Smallest failing input" } else { "Failing input (shrinking was cut short)" })?;
    write!(out, "{}Expected:\n{}Got:\n{}", listing(input), listing(expected), listing(output))?;
    if !errors.trim().is_empty() {
        let last_lines = errors.lines().tail(MOST_LINES / 2).join("\n");
        write!(out, "Standard error ends with:\n{}", listing(&last_lines))?;
    }
    Ok(writeln!(out, "Replay:\n    {replay}")?)
}

fn passed(report: &Report, format: Format, out: &mut Output) -> Result<()> {
    let Report { basis, runs, answers, smallest, largest, missed, stopped, alphabets, .. } = report;
    let cases = answers.total();
    if format == Format::Json {
        let object = json!({"status": "passed", "input": null, "cases": cases, "runs": runs, "basis": basis.name(),
            "complete": stopped.is_none(), "alphabets": alphabets});
        return Ok(writeln!(out, "{object}")?);
    }
    let heading = if stopped.is_some() { out.paint(DOUBTFUL, "Passed so far") } else { out.paint(GOOD, "Passed") };
    writeln!(out, "{heading}: {} in {} ({answers}).", plural(cases, "case"), plural(*runs, "run"))?;
    let largest = largest.as_ref().map(ToString::to_string).filter(|text| text.len() <= 60);
    let reach = largest.map(|largest| format!(", and others up to {largest}")).unwrap_or_default();
    writeln!(out, "They include the {smallest} smallest questions{reach}. The truth came from {}.", source(*basis))?;
    if let Some(alphabets) = alphabets {
        writeln!(out, "Strings were spelt with {alphabets}.")?;
    }
    if *basis == Basis::Search || *missed > 0 {
        let skipped =
            if *missed > 0 { format!(", and {} took it too long", plural(*missed, "question")) } else { String::new() };
        writeln!(out, "Only questions within reach of search were asked{skipped}.")?;
    }
    Ok(stopped.map_or(Ok(()), |limit| writeln!(out, "The test is incomplete: {limit}."))?)
}
