//! `table --summary`

use std::io::Write;

use itertools::Itertools;
use lastmove_game::{Budget, Error, Limit};
use lastmove_rules::Game;
use lastmove_session::{Basis, Counts, Session};
use serde_json::{Value, json};

use super::{Args, Format};
use crate::cli::exit::Failure;
use crate::cli::json::set_number;
use crate::cli::streams::{DOUBTFUL, Output};
use crate::cli::sweep::{self, Row};
use crate::cli::{Console, Exit, Result, options};

/// Returns the least sure basis, or `None` if there was no position. At a limit it prints what was counted, and fails.
pub fn write(counts: &Counts, format: Format, mut out: Output) -> Result<Option<Basis>> {
    let (entries, is_partial) = (counts.entries(), counts.stopped.is_some());
    match format {
        Format::Json => writeln!(out, "{}", object(counts))?,
        Format::Csv => {
            let (name, mark) = if is_partial { (",partial", ",True") } else { ("", "") };
            writeln!(out, "{}{name}", entries.iter().map(|&(name, _)| name).join(","))?;
            writeln!(out, "{}{mark}", entries.iter().map(|&(_, number)| text(number, "")).join(","))?;
        }
        _ => {
            if is_partial {
                writeln!(out, "{}: the first rows only", out.paint(DOUBTFUL, "partial"))?;
            }
            let width = entries.iter().map(|(name, _)| name.len()).fold("positions  ".len(), usize::max);
            for &(name, number) in &entries {
                writeln!(out, "{:width$} {}", name.replace('_', " "), text(number, "none"))?;
            }
        }
    }
    out.flush()?;
    counts.stopped.map_or(Ok((counts.summary.positions > 0).then_some(counts.basis)), |limit| Err(limit.into()))
}

pub fn sweep(args: &Args, console: &Console) -> Result<Exit> {
    let format = match args.format {
        Format::Text => options::Format::Text,
        Format::Json => options::Format::Json,
        _ => return Err(Failure::input("the rows of a family are text or JSON")),
    };
    let work = |game: &Game, budget: &Budget, threads| -> Result<Row, Error> {
        let mut session = Session::new(game, args.engine.options_for(threads), budget)?;
        let counts = session.summary(&session.region(&args.ranges, args.size)?, args.goal.goal())?;
        let entry = |(name, number): (&str, _)| format!("{} {}", name.replace('_', " "), text(number, "none"));
        let marks = [(counts.stopped.is_some(), " (partial)"), (counts.basis == Basis::Trusted, " (trusted)")];
        let marks = marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)).join("");
        let text = counts.entries().into_iter().map(entry).join(", ") + &marks;
        Ok(Row { object: object(&counts), text, exit: counts.stopped.map_or(Exit::Done, |_| Exit::Unsettled) })
    };
    let unknown = |limit: Limit| json!({"positions": 0, "partial": true, "reason": limit.to_string()});
    sweep::run(&args.engine.game, format, console, work, unknown)
}

fn text(number: Option<i128>, absent: &str) -> String {
    number.map_or(absent.into(), |number| number.to_string())
}

fn object(counts: &Counts) -> Value {
    let mut object = json!({});
    counts.entries().into_iter().for_each(|(name, number)| set_number(&mut object, name, number));
    if let Some(limit) = counts.stopped {
        (object["partial"], object["reason"]) = (true.into(), limit.to_string().into());
    }
    object
}
