//! `solve --positions`: one position a line.

use std::path::Path;

use lastmove_game::{Error, Kind, Limit, Position, notation};
use lastmove_session::{Session, Topic};

use super::Args;
use crate::cli::exit::Failure;
use crate::cli::lines::Lines;
use crate::cli::options::Format;
use crate::cli::rows::{Json, Rows, Text};
use crate::cli::{Console, Exit, Result, advice};

pub fn run(args: &Args, path: &Path, session: &mut Session, console: &Console) -> Result<Exit> {
    let (budget, mut reached) = (session.budget().clone(), None);
    let topic = Topic::of(session.game(), args.goal.goal())?;
    let mut lines = Lines::new(console.input(path)?, budget.memory_limit());
    let mut rows: Box<dyn Rows> = match args.format {
        Format::Text => Box::new(Text::new(console.output(), None, topic)),
        Format::Json => Box::new(Json::new(console.output(), topic)),
    };
    loop {
        let question = match next_question(&mut lines, session, &mut *rows) {
            Ok(Some(question)) => question,
            Ok(None) => break,
            // With no position to print, not even a row of `unknown` can follow.
            Err(Failure::Game(Error::Limit(limit))) => {
                rows.flush()?;
                console.note(format!("Positions are unknown from {} on: {limit} in reading it.", lines.place()));
                return Ok(Exit::Unsettled);
            }
            Err(failure) => return Err(failure),
        };
        let verdict = match session.ask_in_batch(&question, topic) {
            Err(Error::Input(cause)) => return Err(lines.wrong(&cause)),
            verdict => verdict?,
        };
        reached = reached.or(verdict.as_ref().err().copied());
        rows.row(&question, verdict.as_ref().ok())?;
        if budget.check() == Err(Limit::Interrupt) {
            return Err(Limit::Interrupt.into());
        }
    }
    rows.flush()?;
    let Some(limit) = reached else { return Ok(Exit::Done) };
    console.note(format!("Some positions are unknown: {limit}.\n{}", advice::after(limit, session)));
    Ok(Exit::Unsettled)
}

/// Passes over blank lines and comments. The writer of a pipe may be waiting for the `rows` so far, so they are
/// flushed before each read.
fn next_question(lines: &mut Lines, session: &Session, rows: &mut dyn Rows) -> Result<Option<Position>> {
    let fields = session.game().question();
    let has_comments = !begins_with_text(&fields[0].kind);
    while let Some(line) = lines.next(|| rows.flush())?.map(str::trim) {
        if line.is_empty() || has_comments && line.starts_with('#') {
            continue;
        }
        if line.contains('\r') {
            return Err(lines.wrong("a carriage return alone does not end a line; save the file with LF or CRLF"));
        }
        return match notation::position_within(line, fields, session.budget().memory_limit()) {
            Err(Error::Input(cause)) => Err(lines.wrong(&cause)),
            question => Ok(Some(question?)),
        };
    }
    Ok(None)
}

/// Whether the first word of such a value is a string, which needs no quotes and so may begin with `#`.
fn begins_with_text(kind: &Kind) -> bool {
    match kind {
        Kind::Str => true,
        Kind::Record(kinds) => kinds.first().is_some_and(begins_with_text),
        _ => kind.item().is_some_and(begins_with_text),
    }
}
