//! `lastmove prove`

use std::io::{self, Write};

use lastmove_game::{Bounds, Error};
use lastmove_rules::Game;
use lastmove_session::{Evidence, Judgement, Refutation, Tried};
use serde_json::{Value, json};

use super::evidence::{write_evidence, write_statement, write_wrapped};
use super::exit::Failure;
use super::options::{Format, GameArgs, LawArgs};
use super::streams::{BAD, Output, STRONG};
use super::{Console, Exit, Result};

/// Prove a claim, or give its smallest counterexample
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove prove divisor 'n % 2 == 0'
  lastmove prove bachet 'n % (K + 1)' --grundy
  lastmove prove mine.py n=1..1e9")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// A Python expression that is true where the player to move wins, or that gives the score or the answer
    /// [default: the file's own law]
    #[arg(allow_hyphen_values = true)]
    claim: Option<String>,
    /// Judge it on these questions alone, such as k=3, n=1..1e9 or alphabet=01
    #[arg(value_name = "RANGE")]
    ranges: Vec<String>,
    #[command(flatten)]
    law: LawArgs,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(mut args: Args, console: &Console) -> Result<Exit> {
    let budget = console.budget(&args.game.limits)?;
    let narrowed = |game: Game| {
        let range = args.claim.take_if(|first| is_range(first, &game));
        let ranges: Vec<String> = range.into_iter().chain(args.ranges).collect();
        Ok(game.within(&Bounds::parse(&ranges, game.question())?, &budget)?)
    };
    let Tried { subject, judgement } = match console.open(&args.game, &budget).and_then(narrowed) {
        Err(Failure::Game(Error::Limit(limit))) => Tried::stopped(args.law.goal(), limit),
        game => lastmove_session::prove(&game?, args.claim.as_deref(), args.law.goal(), &budget)?,
    };
    let mut out = console.output();
    match (&judgement, args.format) {
        (_, Format::Json) => writeln!(out, "{}", object(&judgement))?,
        (Judgement::Holds(evidence), _) => {
            let own = match subject.name() {
                "wins" => "the file's `wins` says so".to_owned(),
                name => format!("what the file's `{name}` gives"),
            };
            write_statement(&mut out, subject, args.claim.as_deref().unwrap_or(&own))?;
            write_evidence(&mut out, evidence)?;
        }
        (Judgement::Refuted(refutation), _) => write_refutation(&mut out, refutation)?,
    }
    out.flush()?;
    Ok(match judgement {
        Judgement::Holds(Evidence { proved: true, .. }) => Exit::Done,
        Judgement::Holds(_) => Exit::Unsettled,
        Judgement::Refuted(_) => Exit::Refuted,
    })
}

/// Whether an argument in the claim's place is a range, so that the claim is the file's own. No such text is Python.
fn is_range(text: &str, game: &Game) -> bool {
    (text.contains("..") || text.contains('='))
        && !text.contains(' ')
        && Bounds::parse(&[text], game.question()).is_ok()
}

fn object(judgement: &Judgement) -> Value {
    match judgement {
        Judgement::Holds(evidence) => {
            json!({"status": evidence.status(), "counterexample": null, "scope": evidence.scope(), "steps": evidence.steps()})
        }
        Judgement::Refuted(Refutation { counterexample, steps, hint }) => {
            json!({"status": "refuted", "counterexample": counterexample.to_string(), "steps": steps, "hint": hint})
        }
    }
}

fn write_refutation(out: &mut Output, refutation: &Refutation) -> io::Result<()> {
    writeln!(out, "{}", out.paint(BAD, "Refuted."))?;
    refutation.steps.iter().try_for_each(|step| write_wrapped(out, "  ", "  ", step))?;
    if let Some(hint) = &refutation.hint {
        writeln!(out, "\n{}", out.paint(STRONG, "Hint"))?;
        write_wrapped(out, "  ", "  ", hint)?;
    }
    Ok(())
}
