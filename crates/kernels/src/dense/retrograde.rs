//! Outcomes where play can repeat, working back from the ends.
//!
//! A position that is not settled holds the number of its moves that are not known to lead to a win. It loses when
//! that reaches zero, and wins when a move leads to a loss. What is never settled is a draw.

use std::ops::Range;

use lastmove_game::Reservation;
use rayon::prelude::*;

use super::job::{Halt, Job};
use super::numbering::Numbering;
use super::propagation::{cut, propagate};
use super::reversal::Reversal;
use crate::cells::{Cell, DRAW, LOSS, OPEN, UNKNOWN};
use crate::decline::Decline;
use crate::grid::pieces;
use crate::memory;
use crate::solution::Solution;

/// Each share needs a list head for every position, so more would cost more memory than they save time.
const MOST_SHARES: usize = 4;
const LEAST_SHARE: usize = if cfg!(test) { 16 } else { 1 << 16 };

pub fn solve<C: Cell>(job: &Job) -> Result<Solution, Halt> {
    // Positions outside the grid can double the count.
    if job.grid.len() > (u32::MAX / 4) as usize {
        return Err(Decline::TooManyPositions.into());
    }
    let mut memory = job.budget.reservation();
    let mut cells = memory::filled(C::of(UNKNOWN), job.grid.len(), &mut memory)?;

    let asked = &job.asked.grid;
    let size = asked.len().div_ceil(rayon::current_num_threads().min(MOST_SHARES)).max(LEAST_SHARE);
    let ranges: Vec<Range<usize>> = pieces(asked.len(), size).collect();
    let firsts = ranges.iter().map(|range| job.grid.index(&asked.position(range.start)));
    let firsts: Vec<usize> = firsts.collect::<Option<_>>().ok_or(Decline::PlayLeavesTable)?;
    let expand = |(asked, (first, cells))| Reversal::of(job, asked, first, cells);
    let mut shares: Vec<_> =
        ranges.into_par_iter().zip(cut(&mut cells, &firsts)).map(expand).collect::<Result<_, _>>()?;
    // One at a time, since a sort holds its bands twice.
    shares.iter_mut().try_for_each(|share| share.bands.sort(job.grid.len()))?;

    let remainder = expand_reached(job, &mut shares, &mut cells, &mut memory)?;
    propagate(&shares, remainder.as_ref(), &mut cells, &firsts, job.budget)?;
    // Returning this much memory takes a while.
    shares.into_par_iter().for_each(drop);
    let draw = |cell: &mut C| *cell = if *cell < C::of(LOSS) { C::of(DRAW) } else { *cell };
    cells.par_chunks_mut(LEAST_SHARE).for_each(|cells| cells.iter_mut().for_each(draw));
    Ok(Solution { cells: C::store(cells), memory, method: "retrograde analysis", stopped: None })
}

/// Expands the positions that moves lead to but that were not asked about, if there are any.
fn expand_reached<'a, C: Cell>(
    job: &'a Job,
    shares: &mut [Reversal],
    cells: &mut Vec<C>,
    memory: &mut Reservation,
) -> Result<Option<Reversal<'a>>, Halt> {
    let (mut pending, mut scratch) = (Vec::new(), job.budget.reservation());
    if cells.iter().fold(false, |any, &cell| any | (cell == C::of(UNKNOWN))) {
        for (index, cell) in cells.iter_mut().enumerate().filter(|(_, cell)| **cell == C::of(UNKNOWN)) {
            if shares.iter().any(|share| share.reaches(index)) {
                *cell = C::of(OPEN);
                scratch.make_room(&mut pending, 1)?;
                pending.push(index);
            }
        }
    }
    if pending.is_empty() && shares.iter().all(|share| share.deferred.is_empty()) {
        return Ok(None);
    }
    let mut remainder = Reversal::after(job, shares)?;
    let (mut numbering, mut machine) = (Numbering::new(job.grid, job.budget), job.game.machine(job.budget)?);
    loop {
        job.budget.check()?;
        for deferred in remainder.deferred.chunks_exact(1 + job.grid.fields()) {
            let target = numbering.admit(&deferred[1..])?;
            if target == cells.len() {
                memory::grow(cells, 1, memory)?;
                cells.push(C::of(UNKNOWN));
                remainder.parents.widen()?;
            }
            remainder.parents.add(deferred[0] as u32, target)?;
            if cells[target].entry() == UNKNOWN {
                cells[target] = C::of(OPEN);
                scratch.make_room(&mut pending, 1)?;
                pending.push(target);
            }
        }
        remainder.deferred.clear();
        let Some(index) = pending.pop() else { return Ok(Some(remainder)) };
        cells[index] = remainder.expand(&mut machine, index, &numbering.position(index))?;
    }
}
