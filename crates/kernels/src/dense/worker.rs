//! One thread's machine, with the rules compiled as the table's own loop.

use std::ops::Range;

use lastmove_game::{Outcome, Reservation};
use lastmove_rules::{Filler, Machine, SharedCells, Sifted, Step, Unsettled};

use super::job::{Halt, Job};
use super::tally::{Counting, Tally};
use crate::cells::Cell;

/// Outcomes stop at the first winning move. So where more moves than this have to be listed, they are listed afresh in
/// growing numbers.
const MOST_LISTED_FOR_OUTCOME: usize = 512;

/// It has cache lines to itself, since its thread writes to it all the time.
#[repr(align(128))]
pub struct Worker {
    pub machine: Machine,
    /// Those of its share of a batch, which are kept for their room.
    pub tallies: Vec<Tally>,
    pub tallies_held: Reservation,
    /// For each step and width of cell that has been asked for.
    fillers: Vec<((Step, usize), Option<Filler>)>,
}

impl Worker {
    pub fn new(job: &Job) -> Result<Self, Halt> {
        let (machine, tallies_held) = (job.game.machine(job.budget)?, job.budget.reservation());
        Ok(Self { machine, tallies: Vec::new(), tallies_held, fillers: Vec::new() })
    }

    /// Solves a range of cells in order, for as long as every move leads to a known number. It returns the first cell
    /// that is left.
    pub fn fill<C: Cell>(
        &mut self,
        job: &Job,
        step: Step,
        cells: SharedCells<C>,
        range: Range<usize>,
    ) -> Result<usize, Halt> {
        let (machine, Some(filler)) = self.with_filler::<C>(job, step) else { return Ok(range.start) };
        let counting = Counting::new(job);
        let settle = |_, unsettled: Unsettled| match unsettled {
            Unsettled::Over(Outcome::Loss, _) => Some(C::of(0)),
            Unsettled::Over(outcome, _) => Some(C::of(counting.entry(outcome))),
            Unsettled::Counted(..) | Unsettled::Failed => None,
        };
        Ok(machine.fill_cells(filler, cells, range, settle)?)
    }

    /// Counts the moves of one position that lead to a known number, and lists the others. So many cells just before
    /// it are `pending`.
    pub fn sift<C: Cell>(
        &mut self,
        job: &Job,
        step: Step,
        cells: &[C],
        index: usize,
        pending: usize,
    ) -> Result<Option<Sifted<'_>>, Halt> {
        let step = if step == Step::SmallMex { Step::Mex } else { step };
        let (machine, Some(filler)) = self.with_filler::<C>(job, step) else { return Ok(None) };
        Ok(machine.sift_moves(filler, cells, index, pending)?)
    }

    fn with_filler<C: Cell>(&mut self, job: &Job, step: Step) -> (&mut Machine, Option<&mut Filler>) {
        let kind = (step, size_of::<C>());
        let at = self.fillers.iter().position(|(made, _)| *made == kind).unwrap_or_else(|| {
            let most_listed = if job.needs_values() { job.most_moves() } else { MOST_LISTED_FOR_OUTCOME };
            self.fillers.push((kind, Filler::new::<C>(job.layout.clone(), step, most_listed)));
            self.fillers.len() - 1
        });
        (&mut self.machine, self.fillers[at].1.as_mut())
    }
}
