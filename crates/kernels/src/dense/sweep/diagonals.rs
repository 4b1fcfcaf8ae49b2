//! Solves a table of several fields on several threads, as a wave.
//!
//! A row here is all the positions with one value of the most significant field. Each row is cut into the same few
//! pieces. Where moves take each field one way, a piece needs only pieces that lie above it or to its left. So those of
//! one diagonal can be filled at once:
//!
//! ```text
//! row 0:   0 1 2 3
//! row 1:   1 2 3 4
//! row 2:   2 3 4 5
//! ```
//!
//! Nothing is assumed. A thread stops at a move to a position that is not known, and the rest of its piece is solved
//! afterwards in the usual way. Where that is the rule, the wave is given up.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use lastmove_game::Reservation;
use lastmove_rules::{SharedCells, Step};
use rayon::prelude::*;

use super::{SLOW, Sweep};
use crate::cells::{Cell, UNKNOWN};
use crate::dense::job::Halt;
use crate::dense::worker::Worker;

/// Several for each thread even out their work.
const PIECES_A_THREAD: usize = 4;
const LEAST_PIECE: usize = if cfg!(test) { 4 } else { 48 };
/// The wave is given up when threads have left most of this many diagonals in a row.
const MOST_SETBACKS: usize = 4;
/// Or when this many more positions than there were diagonals have had to wait for others.
const SPARE_DESCENTS: usize = 16;

impl<const FIELDS: usize> Sweep<'_, FIELDS> {
    /// Whether it has solved the whole table.
    pub(super) fn solve_by_diagonals<C: Cell>(
        &mut self,
        cells: &mut Vec<C>,
        memory: &mut Reservation,
    ) -> Result<bool, Halt> {
        let (job, threads) = (self.job, rayon::current_num_threads());
        let rows = job.asked.grid.sides().next().unwrap_or(0);
        let width = job.asked.grid.len() / rows.max(1);
        let across = (width / LEAST_PIECE).min(PIECES_A_THREAD * threads);
        if self.step.is_none() || threads == 1 || across < 2 || rows < 2 * across {
            return Ok(false);
        }
        let (mut setbacks, mut is_slow) = (0, false);
        for diagonal in 0..rows + across - 1 {
            job.budget.check()?;
            let (began, mut pieces) = (Instant::now(), Vec::new());
            for column in (0..across).rev().filter(|&column| diagonal.wrapping_sub(column) < rows) {
                let edge = |column: usize| width / across * column + (width % across).min(column);
                let row = (diagonal - column) * width;
                let asked = row + edge(column)..row + edge(column + 1);
                job.budget.advance(asked.len());
                pieces.push(job.stretches(asked, &mut self.lead.machine)?);
            }
            if let Some(step) = self.step.filter(|_| is_slow) {
                let count = |pieces: &[Vec<Range<usize>>]| pieces.iter().flatten().map(Range::len).sum::<usize>();
                let asked = count(&pieces);
                pieces = self.fill_together(step, &pieces, cells)?;
                setbacks = if 2 * count(&pieces) > asked { setbacks + 1 } else { 0 };
            }
            pieces.into_iter().flatten().try_for_each(|stretch| self.solve_stretch(stretch, cells, memory))?;
            is_slow = began.elapsed() >= SLOW / 2;
            if setbacks == MOST_SETBACKS || self.descents > diagonal + SPARE_DESCENTS {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Has the threads fill what they can of each piece, and returns what is left.
    fn fill_together<C: Cell>(
        &mut self,
        step: Step,
        pieces: &[Vec<Range<usize>>],
        cells: &mut [C],
    ) -> Result<Vec<Vec<Range<usize>>>, Halt> {
        self.hire_workers()?;
        let (job, cells, next) = (self.job, SharedCells::new(cells), AtomicUsize::new(0));
        let work = |worker: &mut Worker| {
            let mut left = Vec::new();
            while let Some(piece) = pieces.get(next.fetch_add(1, Relaxed)) {
                for Range { start, end } in piece.iter().cloned() {
                    let start = (start..end).find(|&index| cells.get(index).entry() == UNKNOWN).unwrap_or(end);
                    let reached = if start < end { worker.fill(job, step, cells, start..end)? } else { end };
                    left.extend((reached < end).then_some(reached..end));
                }
            }
            Ok(left)
        };
        self.workers.par_iter_mut().map(work).collect()
    }
}
