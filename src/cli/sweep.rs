//! `--set K=1..9`: a command's result for each game of a family, one a line.

use std::io::Write;

use itertools::Itertools;
use lastmove_game::{Budget, Error, Limit};
use lastmove_rules::Game;
use lastmove_session::{Allowance, Family};
use serde_json::{Value, json};

use super::json::set_number;
use super::options::{Format, GameArgs};
use super::{Console, Exit, Result};

/// What a command has to say about one game.
pub struct Row {
    /// The object that it prints for a single game.
    pub object: Value,
    pub text: String,
    pub exit: Exit,
}

/// Runs `work` on each game, with its budget and its number of threads. A game that fails gets a row like any other,
/// and `unknown` makes that of one which a limit has stopped.
pub fn run(
    args: &GameArgs,
    format: Format,
    console: &Console,
    work: impl Fn(&Game, &Budget, usize) -> lastmove_game::Result<Row> + Sync,
    unknown: impl Fn(Limit) -> Value,
) -> Result<Exit> {
    let family = Family::new(console.source(args)?, args.settings(), args.ranges())?;
    let budget = &console.budget(&args.limits.untimed())?;
    let allowance = Allowance { budget, time: args.limits.time, threads: args.limits.threads() };
    let (mut out, mut exit) = (console.output(), Exit::Done);
    family.sweep(allowance, work, |values, row| -> Result<()> {
        let (set, label) = constants(&family, values);
        let failure = row.as_ref().err().filter(|error| !matches!(error, Error::Limit(_))).cloned();
        let row = row.unwrap_or_else(|error| match error {
            Error::Limit(limit) => {
                Row { object: unknown(limit), text: format!("unknown: {limit}"), exit: Exit::Unsettled }
            }
            _ => Row { object: json!({"error": error.to_string()}), text: format!("error: {error}"), exit: Exit::Bad },
        });
        match (format, row.object) {
            (Format::Json, Value::Object(mut object)) => {
                object.shift_insert(0, "set".into(), set);
                writeln!(out, "{}", Value::Object(object))?;
            }
            _ => writeln!(out, "{label}  {}", row.text)?,
        }
        out.flush()?;
        // The first fault is shown with its line. Those that follow are nearly always the same.
        if let Some(fault @ Error::Rules(_)) = failure.filter(|_| exit != Exit::Bad) {
            console.report(&fault.into());
        }
        if exit != Exit::Bad && row.exit != Exit::Done {
            exit = row.exit;
        }
        Ok(())
    })?;
    Ok(exit)
}

/// The values of the constants: as an object, and as text that is equally wide for every game.
fn constants(family: &Family, values: &[i64]) -> (Value, String) {
    let mut set = json!({});
    let mut words = family.ranges().iter().zip(values).map(|((name, range), &value)| {
        set_number(&mut set, name, Some(value.into()));
        let width = range.start().to_string().len().max(range.end().to_string().len());
        format!("{name}={value:<width$}")
    });
    let label = words.join(" ");
    (set, label)
}
