//! `solve --positions`: one position a line.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use lastmove_game::{Error, Kind, Limit, notation};
use lastmove_laws::Engine;
use lastmove_rules::decode;

use super::Args;
use crate::cli::exit::Failure;
use crate::cli::options::Format;
use crate::cli::rows::{Json, Rows, Text};
use crate::cli::{Console, Exit, Result, question};

const LONGEST_LINE: usize = 64 << 20;

pub fn run(args: &Args, path: &Path, engine: &mut Engine, console: &Console) -> Result<Exit> {
    let input = console.input(path)?;
    let name = input.name().to_owned();
    let unreadable = |error| Failure::input(format!("cannot read {name}: {error}"));
    let mut reader = BufReader::with_capacity(1 << 16, decoded(input).map_err(unreadable)?);
    let mut rows: Box<dyn Rows> = match args.format {
        Format::Text => Box::new(Text::new(console.output(), None, args.grundy)),
        Format::Json => Box::new(Json::new(console.output(), args.grundy)),
    };
    let (game, budget) = (engine.game().clone(), engine.budget().clone());
    // A string without quotes may begin with `#`.
    let has_comments = game.question().first().is_none_or(|field| field.kind != Kind::Str);
    let (mut bytes, mut reached) = (Vec::new(), None);
    for number in 1.. {
        let wrong = |cause: &str| Failure::input(format!("line {number} of {name}: {cause}"));
        if !reader.buffer().contains(&b'\n') {
            // The writer of a pipe may be waiting for the answers so far.
            rows.flush()?;
        }
        bytes.clear();
        match reader.by_ref().take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut bytes).map_err(unreadable)? {
            0 => break,
            length if length > LONGEST_LINE => return Err(wrong("the line is longer than 64 MiB")),
            _ => {}
        }
        let line = str::from_utf8(&bytes).map_err(|_| wrong("this is not UTF-8; save the file as UTF-8"))?.trim();
        if line.is_empty() || has_comments && line.starts_with('#') {
            continue;
        }
        if line.contains('\r') {
            return Err(wrong("a carriage return alone does not end a line; save the file with LF or CRLF"));
        }
        let question = notation::position(line, game.question()).map_err(|error| wrong(&error.to_string()))?;
        let verdict = match engine.answer(&question, args.grundy) {
            Ok(verdict) => Some(verdict),
            Err(Error::Limit(limit)) if limit != Limit::Interrupt => {
                if limit == Limit::Memory {
                    budget.stop(limit);
                }
                reached.get_or_insert(limit);
                None
            }
            Err(Error::Input(cause)) => return Err(wrong(&cause)),
            Err(error) => return Err(error.into()),
        };
        rows.row(&question, verdict)?;
        if budget.check() == Err(Limit::Interrupt) {
            return Err(Limit::Interrupt.into());
        }
    }
    rows.flush()?;
    let Some(limit) = reached else { return Ok(Exit::Done) };
    console.note(format!("Some positions are unknown: {limit}.\n{}", question::advice(limit, engine)));
    Ok(Exit::Unsettled)
}

fn decoded(input: impl Read + 'static) -> io::Result<Box<dyn Read>> {
    let mut input = BufReader::new(input);
    // The decoder waits for three bytes, which would leave a first line of `5` in a pipe unanswered.
    Ok(if input.fill_buf()?.first().is_none_or(u8::is_ascii) { Box::new(input) } else { Box::new(decode(input)) })
}
