//! Answers an input block by block, where each answer is a player's name.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use lastmove_game::{Error, Goal, Outcome, Result};
use lastmove_laws::Engine;
use lastmove_rules::Game;

use super::Reading;
use crate::Layout;
use crate::input::{Batch, Reader};
use crate::turns::Turns;

/// An input of fewer blocks is over before another thread would help.
const BLOCKS_ALONE: u64 = 6;

pub fn judge<E: From<Error> + Send>(
    engine: &mut Engine,
    layout: &Layout,
    reader: &Reader,
    first: Batch,
    reading: Reading,
    write: impl FnMut(&[u8]) -> Result<(), E> + Send,
) -> Result<(), E> {
    let names = Names::of(engine.game(), layout);
    let (output, over) = (Turns::new(first.number, (write, Ok(()))), AtomicBool::new(false));
    let work = |engine: &mut Engine, filled: Option<Batch>, after_batch: &mut dyn FnMut(&Engine, u64)| {
        let (mut is_filled, mut outcomes, mut text) = (filled.is_some(), Vec::new(), Vec::new());
        let mut batch = filled.unwrap_or_else(|| reader.batch());
        while std::mem::take(&mut is_filled) || !over.load(Relaxed) && reader.fill(&mut batch) {
            let error = answer(engine, layout, &batch, &mut outcomes).err().or(batch.error.take());
            let lines = names.spell(batch.before, &outcomes, &mut text);
            output.take(batch.number, |(write, ending)| {
                if ending.is_ok() {
                    *ending = write(lines).and(error.map_or(Ok(()), |error| Err(error.into())));
                }
                over.fetch_or(ending.is_err() || reading.typed && batch.is_last, Relaxed);
            });
            after_batch(engine, batch.number);
        }
    };
    thread::scope(|scope| {
        let mut helpers = reading.threads.saturating_sub(1);
        // Search stays on one engine, whose memory all the cases share.
        work(engine, Some(first), &mut |engine, block| {
            if helpers > 0 && block >= BLOCKS_ALONE && engine.law(Goal::Wins).is_some() {
                helpers -= 1;
                // A helper that cannot start is not needed: the threads that run take all the blocks.
                if let Ok(mut fork) = engine.fork() {
                    let help = move || work(&mut fork, None, &mut |_, _| {});
                    let stack = engine.budget().stack_for_each(reading.threads);
                    drop(thread::Builder::new().stack_size(stack).spawn_scoped(scope, help));
                }
            }
        });
    });
    output.into_inner().1
}

/// Leaves in `outcomes` those of the cases before the first error.
fn answer(engine: &mut Engine, layout: &Layout, batch: &Batch, outcomes: &mut Vec<Outcome>) -> Result<()> {
    outcomes.clear();
    if let Some(rows) = batch.rows(layout) {
        let by_rows = engine.outcomes_of_rows(rows, outcomes);
        // The slow way says which case is at fault.
        if !matches!(by_rows, Err(Error::Input(_))) {
            return by_rows;
        }
        outcomes.clear();
    }
    batch.each(layout, &engine.budget().clone(), |question, _| {
        engine.outcome(&question).map(|outcome| outcomes.push(outcome))
    })
}

/// The line for each outcome.
struct Names<'a> {
    layout: &'a Layout,
    players: [String; 3],
}

impl<'a> Names<'a> {
    fn of(game: &Game, layout: &'a Layout) -> Self {
        Self {
            layout,
            players: [Outcome::Win, Outcome::Loss, Outcome::Draw].map(|outcome| game.player(outcome).into()),
        }
    }

    /// The lines for `outcomes`, which come after `before` other cases.
    fn spell<'t>(&self, before: u64, outcomes: &[Outcome], text: &'t mut Vec<u8>) -> &'t [u8] {
        const SHORT: usize = 16;
        let lines = self.players.each_ref().map(|player| self.layout.output(1, player) + "\n");
        if self.layout.output.is_numbered() || lines.iter().any(|line| line.len() > SHORT) {
            text.clear();
            for (case, &outcome) in (before + 1..).zip(outcomes) {
                self.layout.output.write_line(case, &self.players[outcome as usize], text);
            }
            return text;
        }
        // A copy of a fixed size is one instruction, with no branch on the outcome.
        let padded = lines.each_ref().map(|line| {
            let bytes: [u8; SHORT] = std::array::from_fn(|at| line.as_bytes().get(at).copied().unwrap_or(0));
            (bytes, line.len())
        });
        text.resize(text.len().max(SHORT * outcomes.len()), 0);
        let (text, mut end) = (&mut text[..], 0);
        for &outcome in outcomes {
            let (bytes, len) = &padded[outcome as usize];
            text[end..end + SHORT].copy_from_slice(bytes);
            end += len;
        }
        &text[..end]
    }
}
