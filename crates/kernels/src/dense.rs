//! Tables for any game of words, by running its rules: memoised search whose memo is an array.
//!
//! Only the positions asked about and those they lead to are expanded, as in hashed search. Whatever goes wrong
//! here, a fault in the rules included, the kernel declines, and search finds out whether it matters.

mod bands;
mod gathering;
mod job;
mod news;
mod numbering;
mod parents;
mod progressions;
mod propagation;
mod retrograde;
mod reversal;
mod sweep;
mod tally;
mod window;
mod worker;

use lastmove_game::{Limit, Reservation};

use crate::cells::{Cell, UNKNOWN, widened};
use crate::decline::Decline;
use crate::memory;
use crate::solution::Solution;
use job::Halt;
pub use job::Job;
use sweep::Sweep;

/// Solves positions after those they lead to or, if play turns out to repeat, by retrograde analysis.
pub fn solve(job: &Job) -> Result<Solution, Decline> {
    let swept = match job.grid.fields() {
        1 => in_order::<1>(job),
        2 => in_order::<2>(job),
        3 => in_order::<3>(job),
        _ => in_order::<0>(job),
    };
    let play_repeats = matches!(swept, Err(Halt::Declined(Decline::PlayRepeats)));
    if !play_repeats || job.needs_values() || job.game.splits() {
        return Ok(swept?);
    }
    match retrograde::solve::<u8>(job) {
        Err(Halt::CellsTooNarrow) => Ok(retrograde::solve::<u32>(job)?),
        in_bytes => Ok(in_bytes?),
    }
}

/// Sweeps the table in cells as narrow as the values allow.
fn in_order<const FIELDS: usize>(job: &Job) -> Result<Solution, Halt> {
    let mut memory = job.budget.reservation();
    let mut sweep = Sweep::<FIELDS>::new(job)?;

    let mut bytes = memory::filled(u8::of(UNKNOWN), job.grid.len(), &mut memory)?;
    let halt = sweep.run(&mut bytes, &mut memory).err();
    if halt != Some(Halt::CellsTooNarrow) {
        return finish(bytes, memory, halt);
    }

    let mut shorts: Vec<u16> = widened(bytes, &mut memory)?;
    let halt = sweep.run(&mut shorts, &mut memory).err();
    if halt != Some(Halt::CellsTooNarrow) {
        return finish(shorts, memory, halt);
    }

    let mut words: Vec<u32> = widened(shorts, &mut memory)?;
    let halt = sweep.run(&mut words, &mut memory).err();
    finish(words, memory, halt)
}

/// Keeps the cells, unless search may do better with what is left of the budget.
fn finish<C: Cell>(cells: Vec<C>, memory: Reservation, halt: Option<Halt>) -> Result<Solution, Halt> {
    let stopped = match halt {
        None => None,
        Some(Halt::Declined(Decline::Limit(limit @ (Limit::Time | Limit::Interrupt)))) => Some(limit),
        Some(halt) => return Err(halt),
    };
    Ok(Solution { cells: C::store(cells), memory, method: "dense table", stopped })
}
