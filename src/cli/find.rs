//! `lastmove find`

use std::io::{self, Write};

use lastmove_game::{Bounds, Budget, Error, Limit};
use lastmove_rules::Game;
use lastmove_session::{Clues, Finding, Found, Law, Subject};
use serde_json::{Value, json};

use super::evidence::{write_evidence, write_statement, write_wrapped};
use super::exit::Failure;
use super::options::{Format, GameArgs, LawArgs};
use super::streams::{BAD, FAINT, Output, STRONG};
use super::sweep::{self, Row};
use super::words::brief;
use super::{Console, Exit, Result};

/// A longer formula is a table, which only `--python` prints.
const LONGEST_FORMULA: usize = 1200;

/// Find the law of a game, and prove it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove find divisor
  lastmove find 0.77 --grundy
  lastmove find bachet --set K=1..9
  lastmove find mine.py --python")]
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
    if args.game.is_family() {
        return family(&args, console);
    }
    let budget = console.budget(&args.game.limits)?;
    let found = match console.open(&args.game, &budget) {
        Err(Failure::Game(Error::Limit(limit))) => Found::stopped(limit),
        game => args.find(&game?, &budget)?,
    };
    let Found { finding, stopped } = &found;
    let mut out = console.output();
    match (finding, args.format) {
        (_, Format::Json) => writeln!(out, "{}", object(finding))?,
        (Finding::Law(law), _) if args.python => write!(out, "# {}\n{}", law.evidence.scope(), law.source)?,
        (Finding::Nothing(clues), _) if args.python => console.note(format!("No law found. {}", clues.summary)),
        (Finding::Law(law), _) => write_law(&mut out, law)?,
        (Finding::Nothing(clues), _) => write_clues(&mut out, clues)?,
    }
    out.flush()?;
    if let Some(limit) = stopped {
        console.note(format!("The work ended early: {limit}."));
    }
    Ok(exit(&found))
}

impl Args {
    fn find(&self, game: &Game, budget: &Budget) -> Result<Found, Error> {
        lastmove_session::find_within(game, &Bounds::parse(&self.ranges, game.question())?, self.law.goal(), budget)
    }
}

fn exit(Found { finding, stopped }: &Found) -> Exit {
    if stopped.is_none() && matches!(finding, Finding::Law(_)) { Exit::Done } else { Exit::Unsettled }
}

fn family(args: &Args, console: &Console) -> Result<Exit> {
    if args.python {
        return Err(Failure::input("--python prints one law; for a family, --format json has the `source` of each"));
    }
    let work = |game: &Game, budget: &Budget, _| {
        let found = args.find(game, budget)?;
        let mut row = Row { object: object(&found.finding), text: line(&found.finding), exit: exit(&found) };
        if let Some(limit) = found.stopped {
            (row.object["reason"], row.text) = (limit.to_string().into(), format!("{} ({limit})", row.text));
        }
        Ok(row)
    };
    let unknown = |limit: Limit| json!({"status": "none", "source": null, "reason": limit.to_string()});
    sweep::run(&args.game, args.format, console, work, unknown)
}

/// A finding in one line, for a row of a family.
fn line(finding: &Finding) -> String {
    let Finding::Law(law) = finding else { return "no law found".into() };
    let period = law.period.map(|it| {
        let saltus = if it.saltus == 0 { String::new() } else { format!(" and saltus {}", it.saltus) };
        format!("period {}{saltus} from {}  ", it.period, it.preperiod)
    });
    format!("{:7}  {}{}", law.evidence.status(), period.unwrap_or_default(), brief(&law.formula))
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
