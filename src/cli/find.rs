//! `lastmove find`

use std::io::{self, Write};

use lastmove_game::{Bounds, Error};
use lastmove_session::{Clues, Evidence, Finding, Found, Law, Section, Subject};
use serde_json::{Value, json};

use super::exit::Failure;
use super::options::{Format, GameArgs, LawArgs};
use super::streams::{BAD, DOUBTFUL, FAINT, GOOD, Output, STRONG};
use super::{Console, Exit, Result};

const WIDTH: usize = 100;
/// A longer formula is a table, which only `--python` prints.
const LONGEST_FORMULA: usize = 1200;

/// Find the law of a game, and prove it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove find divisor
  lastmove find 0.77 --grundy
  lastmove find mine.py --python > law.py")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Seek a law for these questions alone, such as k=3, n=1..1e9 or alphabet=01
    #[arg(value_name = "RANGE")]
    ranges: Vec<String>,
    #[command(flatten)]
    law: LawArgs,
    /// Print the law alone, as a Python function
    #[arg(long, conflicts_with = "format")]
    python: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let budget = console.budget(&args.game.limits)?;
    let Found { finding, stopped } = match console.open(&args.game, &budget) {
        Err(Failure::Game(Error::Limit(limit))) => Found::stopped(limit),
        game => {
            let game = game?;
            let bounds = Bounds::parse(&args.ranges, game.question())?;
            lastmove_session::find_within(&game, &bounds, args.law.goal(), &budget)?
        }
    };
    let mut out = console.output();
    match (&finding, args.format) {
        (_, Format::Json) => writeln!(out, "{}", object(&finding))?,
        (Finding::Law(law), _) if args.python => write!(out, "# {}\n{}", law.evidence.scope(), law.source)?,
        (Finding::Nothing(clues), _) if args.python => console.note(format!("No law found. {}", clues.summary)),
        (Finding::Law(law), _) => write_law(&mut out, law)?,
        (Finding::Nothing(clues), _) => write_clues(&mut out, clues)?,
    }
    out.flush()?;
    if let Some(limit) = stopped {
        console.note(format!("The work ended early: {limit}."));
    }
    Ok(if stopped.is_none() && matches!(finding, Finding::Law(_)) { Exit::Done } else { Exit::Unsettled })
}

fn object(finding: &Finding) -> Value {
    match finding {
        Finding::Nothing(clues) => {
            let lines: serde_json::Map<_, _> =
                clues.lines.iter().map(|(label, line)| (label.clone(), json!(line))).collect();
            json!({"status": "none", "source": null, "summary": clues.summary, "clues": lines})
        }
        Finding::Law(Law { source, evidence, period, draws, .. }) => {
            let mut object = json!({"status": evidence.status(), "source": source});
            if let Some(period) = period {
                (object["period"], object["preperiod"]) = (period.period.into(), period.preperiod.into());
                object["saltus"] = period.saltus.into();
            }
            (object["scope"], object["steps"], object["draws"]) =
                (json!(evidence.scope()), json!(evidence.steps()), json!(draws));
            object
        }
    }
}

fn write_law(out: &mut Output, law: &Law) -> io::Result<()> {
    let formula = law.formula.to_string();
    let is_table = formula.len() > LONGEST_FORMULA;
    write_statement(out, law.subject, if is_table { "a table, which --python prints" } else { &formula })?;
    if let Some(period) = law.period.filter(|_| law.subject == Subject::GRUNDY) {
        let saltus = if period.saltus == 0 { String::new() } else { format!(" and saltus {}", period.saltus) };
        writeln!(out, "The values have period {}{saltus} from heap {} on.", period.period, period.preperiod)?;
    }
    write_evidence(out, &law.evidence)?;
    // A formula that calls a function of its own is whole only with it.
    if !is_table && law.formula.needs_definitions() {
        writeln!(out, "\n{}", out.paint(STRONG, "In Python"))?;
        law.source.lines().try_for_each(|line| writeln!(out, "{}", format!("  {line}").trim_end()))?;
    }
    Ok(())
}

pub fn write_statement(out: &mut Output, subject: Subject, formula: &str) -> io::Result<()> {
    writeln!(out, "{}\n", subject.lead())?;
    write_wrapped(out, "    ", "    ", &out.paint(STRONG, formula).to_string())?;
    writeln!(out)
}

pub fn write_evidence(out: &mut Output, evidence: &Evidence) -> io::Result<()> {
    let mut scope = evidence.scope();
    scope.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    writeln!(out, "{}", out.paint(if evidence.proved { GOOD } else { DOUBTFUL }, scope + "."))?;
    for Section { title, text, items } in &evidence.sections {
        writeln!(out, "\n{}", out.paint(STRONG, title))?;
        if !text.is_empty() {
            write_wrapped(out, "  ", "  ", text)?;
        }
        items.iter().try_for_each(|item| write_wrapped(out, "  - ", "    ", item))?;
    }
    Ok(())
}

pub fn write_wrapped(out: &mut Output, first: &str, later: &str, text: &str) -> io::Result<()> {
    let options = textwrap::Options::new(WIDTH).initial_indent(first).subsequent_indent(later);
    writeln!(out, "{}", textwrap::fill(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation)))
}

fn write_clues(out: &mut Output, clues: &Clues) -> io::Result<()> {
    writeln!(out, "{}", out.paint(BAD, "No law found."))?;
    write_wrapped(out, "", "", &clues.summary)?;
    let width = clues.lines.iter().map(|(label, _)| label.len()).max();
    if let Some(width) = width {
        writeln!(out)?;
        for (label, line) in &clues.lines {
            writeln!(out, "  {}  {line}", out.paint(FAINT, format!("{label:width$}")))?;
        }
        writeln!(out, "\n`lastmove table` shows more, and with --plot as a picture. `lastmove prove` tests a guess.")?;
    }
    Ok(())
}
