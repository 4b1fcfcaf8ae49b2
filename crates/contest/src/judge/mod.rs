//! Answers a judge's input as a solution would.
//!
//! There are two ways through an input. Where every answer is a player's name, [`blocks`] takes thousands of cases at a
//! time, and spends a few instructions on each once a law is known. Scores, the file's own `answer`, and cases with a
//! board each go through [`cases`], one at a time.

mod blocks;
mod cases;

use std::io::Read;
use std::time::Duration;

use lastmove_game::{Error, Goal, Result};
use lastmove_laws::Engine;
use lastmove_rules::{Entry, Game};
use lastmove_solve::Oracle;

use crate::Layout;
use crate::input::{Batch, Reader};

/// How long `start` is given to show whether it stores a board.
const PATIENCE: Duration = Duration::from_millis(100);

/// How [`judge`] reads. Neither option changes an answer.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// How many threads share a long input that a law answers, or cases with boards of their own.
    pub threads: usize,
    /// Stops after the last case, for input that is being typed. Otherwise anything after it is an error.
    pub typed: bool,
}

/// Reads `input` as a stream and passes the answers, as whole lines, to `write`, in order and in large pieces.
///
/// An error comes after the answers to all the cases before it.
pub fn judge<E: From<Error> + Send>(
    engine: &mut Engine,
    layout: &Layout,
    input: impl Read + Send,
    reading: Reading,
    write: impl FnMut(&[u8]) -> Result<(), E> + Send,
) -> Result<(), E> {
    let threads = if reading.typed || !layout.holds_many() { 1 } else { reading.threads };
    let (reader, reading) = (Reader::new(layout, input, engine.budget()), Reading { threads, ..reading });
    let mut first = reader.batch();
    while reader.fill(&mut first) && first.count == 0 && first.error.is_none() && !first.is_last {}

    let may_have_boards = threads > 1 && may_have_boards(engine, layout, &first);
    if prints_a_name(engine.game()) && !may_have_boards {
        blocks::judge(engine, layout, &reader, first, reading, write)
    } else {
        cases::judge(engine, layout, &reader, first, reading, write)
    }
}

/// Whether all that is printed for a case is who wins it.
pub fn prints_a_name(game: &Game) -> bool {
    !game.has(Entry::Answer) && !game.prints_score()
}

/// Runs `start` on the first case. Whatever goes wrong here will do so again when that case is answered.
fn may_have_boards(engine: &mut Engine, layout: &Layout, batch: &Batch) -> bool {
    if !engine.game().has(Entry::Start) || engine.law(Goal::Wins).is_some() {
        return false;
    }
    let Some(Ok(first)) = batch.peek(layout, engine.budget()) else { return false };
    let whole = engine.budget().clone();
    engine.set_budget(&whole.slice(Some(PATIENCE)));
    let solver = engine.solver();
    let opened = solver.check_valid(&first.question).and_then(|()| solver.open(&first.question));
    engine.set_budget(&whole);
    engine.has_board() || matches!(opened, Err(Error::Limit(_)))
}
