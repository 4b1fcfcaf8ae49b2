//! `solve --positions`: one position a line.

use std::path::Path;
use std::time::Instant;

use lastmove_game::{Error, Field, Kind, Limit, Sum};
use lastmove_session::{Batch, Topic, read_sum};

use super::Args;
use crate::cli::exit::Failure;
use crate::cli::lines::Lines;
use crate::cli::options::Format;
use crate::cli::rows::{Json, SumRows, Text};
use crate::cli::{Console, Exit, Result, advice};

/// The most bytes that are read past a line that is held. A byte can become about a hundred in memory.
const READ_AHEAD: usize = 1 << 20;

pub fn run(args: &Args, path: &Path, console: &Console) -> Result<Exit> {
    let deadline = args.engine.game.limits.time.and_then(|time| Instant::now().checked_add(time));
    let mut session = console.session(&args.engine)?;
    let (game, budget) = (session.game().clone(), session.budget().clone());
    let (topic, memory) = (Topic::of(&game, args.goal.goal())?, budget.memory_limit());
    let mut lines = Lines::new(console.input(path)?, memory)?;
    let rows: Box<dyn SumRows> = match args.format {
        Format::Text => Box::new(Text::new(console.output(), None, topic)),
        Format::Json => Box::new(Json::new(console.output(), topic)),
    };
    let mut printer = Printer { rows, reached: None };
    let (mut batch, mut read_ahead) = (Batch::new(&mut session, topic, deadline), 0);
    let ending = loop {
        // The writer of a pipe may be waiting for the answer that is held.
        if batch.is_held_up() && (read_ahead > READ_AHEAD.min(memory / 256) || !lines.is_ready()?) {
            batch.settle(true)?;
        }
        printer.print(&mut batch)?;
        budget.check().or_else(|limit| if limit == Limit::Interrupt { Err(limit) } else { Ok(()) })?;
        let line = match lines.next(|| printer.rows.flush()) {
            Ok(Some(line)) => line,
            ending => break ending.map(drop),
        };
        read_ahead = if batch.is_held_up() { read_ahead + line.len() + 1 } else { 0 };
        match question(line.trim(), game.question(), memory).and_then(|it| it.map_or(Ok(()), |it| batch.ask(it))) {
            Ok(()) => {}
            Err(Error::Input(cause)) => break Err(lines.wrong(&cause)),
            Err(error) => break Err(error.into()),
        }
    };
    batch.settle(false)?;
    printer.print(&mut batch)?;
    printer.rows.flush()?;
    drop(batch);
    match (ending, printer.reached) {
        // With no position to print, not even a row of `unknown` can follow.
        (Err(Failure::Game(Error::Limit(limit))), _) if limit != Limit::Interrupt => {
            console.note(format!("Positions are unknown from {} on: {limit} in reading it.", lines.place()));
        }
        (Err(failure), _) => return Err(failure),
        (Ok(()), None) => return Ok(Exit::Done),
        (Ok(()), Some(limit)) => {
            console.note(format!("Some positions are unknown: {limit}.\n{}", advice::after(limit, &session)));
        }
    }
    Ok(Exit::Unsettled)
}

struct Printer {
    rows: Box<dyn SumRows>,
    /// The first limit that has left a row unknown.
    reached: Option<Limit>,
}

impl Printer {
    fn print(&mut self, batch: &mut Batch<'_>) -> Result<()> {
        while let Some((question, verdict)) = batch.take() {
            self.reached = self.reached.or(verdict.as_ref().err().copied());
            self.rows.sum_row(&question, verdict.as_ref().ok())?;
        }
        Ok(())
    }
}

/// `None` for a blank line or a comment.
fn question(line: &str, fields: &[Field], memory: usize) -> lastmove_game::Result<Option<Sum>> {
    if line.is_empty() || line.starts_with('#') && !begins_with_text(&fields[0].kind) {
        return Ok(None);
    }
    if line.contains('\r') {
        return Err(Error::Input("a carriage return alone does not end a line; save the file with LF or CRLF".into()));
    }
    read_sum(line, fields, memory).map(Some)
}

/// Whether the first word of such a value is a string, which needs no quotes and so may begin with `#`.
fn begins_with_text(kind: &Kind) -> bool {
    match kind {
        Kind::Str => true,
        Kind::Record(kinds) => kinds.first().is_some_and(begins_with_text),
        _ => kind.item().is_some_and(begins_with_text),
    }
}
