//! `lastmove judge`

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use lastmove_contest::{Comparison, Difference, Reading, SampleCase, Standing, compare, judge, plural};
use lastmove_game::{Limit, Outcome, abridged, quote};

use super::exit::Failure;
use super::options::EngineArgs;
use super::streams::{BAD, DOUBTFUL, GOOD, Output};
use super::words::listing;
use super::{Console, Exit, Result};

/// The most characters of a case or an answer that are shown in one line.
const WIDEST: usize = 200;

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
    let layout = console.layout(engine.game())?;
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
    let mut told = String::new();
    let so_far = |comparison: &Comparison| {
        let matched = numbers(&comparison.cases, |standing| standing == Standing::Matched);
        let waiting = numbers(&comparison.cases, |standing| standing == Standing::NotReached(Limit::Time));
        if !matched.is_empty() && std::mem::replace(&mut told, matched.clone()) != matched {
            console.note(format!("Matched so far: {matched}. Still searching: {waiting}. Ctrl-C stops."));
        }
    };
    let comparison = compare(&mut engine, &layout, input, console.input(expected)?, so_far)?;
    let exit = match &comparison.difference {
        Some(difference) => report_difference(&comparison, difference, &mut out).map(|()| Exit::Refuted)?,
        None => report_agreement(&comparison.cases, &mut out)?,
    };
    out.flush()?;
    Ok(exit)
}

/// The numbers of the cases of some standing, as in `cases 1-3, 7`, or nothing.
fn numbers(cases: &[SampleCase], is_wanted: impl Fn(Standing) -> bool) -> String {
    const MOST_RUNS: usize = 20;
    let numbers = cases.iter().positions(|case| is_wanted(case.standing)).map(|at| at + 1).collect_vec();
    let mut runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let shown = runs.by_ref().take(MOST_RUNS).join(", ");
    match numbers.len() {
        0 => shown,
        1 => format!("case {shown}"),
        count if runs.next().is_some() => format!("cases {shown}, ... ({count} in all)"),
        _ => format!("cases {shown}"),
    }
}

fn report_agreement(cases: &[SampleCase], out: &mut Output) -> io::Result<Exit> {
    let (all, matched) = (plural(cases.len(), "case"), cases.iter().filter(|case| case.standing == Standing::Matched));
    let matched = matched.count();
    if matched == cases.len() {
        writeln!(out, "{}: {all}.", out.paint(GOOD, "The rules match the sample"))?;
        return Ok(Exit::Done);
    }
    let heading = if matched == 0 { "No case could be compared" } else { "The rules match part of the sample" };
    writeln!(out, "{}: {matched} of {all}.", out.paint(DOUBTFUL, heading))?;
    let limits = [Limit::Time, Limit::Memory, Limit::Interrupt, Limit::Work].map(Standing::NotReached);
    for standing in [Standing::Matched].into_iter().chain(limits).chain([Standing::NotCompared]) {
        let numbers = numbers(cases, |found| found == standing);
        match standing {
            _ if numbers.is_empty() => {}
            Standing::Matched => writeln!(out, "Matched       {numbers}")?,
            Standing::NotReached(limit) => writeln!(out, "Not reached   {numbers}: {limit}")?,
            Standing::NotCompared => writeln!(out, "Not compared  {numbers}: unknown answers stand before and after")?,
        }
    }
    Ok(Exit::Unsettled)
}

fn report_difference(comparison: &Comparison, difference: &Difference, out: &mut Output) -> io::Result<()> {
    let Comparison { cases, hints, .. } = comparison;
    let all = plural(cases.len(), "case");
    let heading = out.paint(BAD, "The rules do not match the sample");
    let (at, says) = match difference {
        Difference::Wrong { case, found } => (*case, abridged(found, WIDEST).escape_debug().to_string()),
        Difference::Capitals { case, found } => {
            (*case, format!("{}, which differs only in upper and lower case", abridged(found, WIDEST)))
        }
        Difference::Missing { case } => (*case, "nothing: its answers end before this case".into()),
        Difference::Extra { found } => {
            return writeln!(out, "{heading}: the input has {all}, but the answer goes on with {}.", quote(found));
        }
    };
    let case = &cases[at];
    writeln!(out, "{heading}. Case {} of {}, at line {}:", at + 1, cases.len(), case.line)?;
    write!(out, "{}", listing(&case.text))?;
    let position = case.question.to_string();
    if position.len() <= WIDEST && position != case.text {
        writeln!(out, "Read as          {position}")?;
    }
    let meaning = match case.outcome {
        Some(Outcome::Win) => " (the first player wins)",
        Some(Outcome::Loss) => " (the first player loses)",
        Some(Outcome::Draw) => " (a draw)",
        None => "",
    };
    let printed = case.printed.as_deref().unwrap_or_default();
    let tokens = abridged(&printed.split_ascii_whitespace().join(" "), WIDEST);
    writeln!(out, "The rules say    {}{meaning}\nThe sample says  {says}", tokens.replace(char::is_control, "?"))?;
    if let Difference::Wrong { found, .. } = difference
        && let Some(place) = first_difference(printed, found)
    {
        writeln!(out, "{place}")?;
    }
    hints.iter().try_for_each(|hint| writeln!(out, "{hint}"))
}

/// Where an answer of several lines, or a long one, first departs from the tokens that the sample has for it.
fn first_difference(printed: &str, found: &str) -> Option<String> {
    if printed.len() <= WIDEST && !printed.contains('\n') {
        return None;
    }
    let lines = printed.lines().zip(1..);
    let tokens = lines.flat_map(|(text, line)| text.split_ascii_whitespace().zip(1..).map(move |token| (line, token)));
    let ((line, (ours, word)), theirs) =
        tokens.zip(found.split(' ')).find(|((_, (ours, _)), theirs)| ours != theirs)?;
    let same = ours.chars().zip(theirs.chars()).take_while(|(a, b)| a == b).count();
    Some(format!("They first differ in line {line} of the answer, at character {} of word {word}.", same + 1))
}
