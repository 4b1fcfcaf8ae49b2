//! Solves the positions asked about in ascending order, going depth first wherever a move leads to an unknown one.

use std::time::{Duration, Instant};

use lastmove_game::Reservation;
use lastmove_rules::Machine;
use rayon::prelude::*;

use super::job::{Halt, Job};
use super::numbering::Numbering;
use super::tally::{Counting, Known, Moves, Tally};
use super::window::Window;
use crate::cells::{Cell, Entry, OPEN, UNKNOWN};
use crate::decline::Decline;
use crate::grid::{Run, pieces};
use crate::memory;

/// Positions handled between two looks at the clock.
const BATCH: usize = 128;

/// With more moves than this from each position, a call for each costs little more.
const FEW_MOVES: usize = 16;

/// A batch that takes one thread longer than this is worth sharing, and so are the next few.
const SLOW: Duration = Duration::from_micros(if cfg!(test) { 0 } else { 50 });
const SHARED_BATCHES: u32 = 32;

/// `FIELDS` is the game's number of fields, or 0 for any.
pub struct Sweep<'a, const FIELDS: usize> {
    job: &'a Job<'a>,
    counting: Counting,
    numbering: Numbering<'a>,
    machine: Machine,
    /// One for each thread, made when first needed.
    thread_machines: Vec<Machine>,
    tally: Tally,
    window: Window,
    /// The positions to be solved, the last first. The open ones are a line of play.
    stack: Vec<usize>,
    scratch: Reservation,
}

impl<'a, const FIELDS: usize> Sweep<'a, FIELDS> {
    pub fn new(job: &'a Job) -> Result<Self, Halt> {
        Ok(Self {
            job,
            counting: Counting::new(job),
            numbering: Numbering::new(job.grid, job.budget),
            machine: job.game.machine(job.budget)?,
            thread_machines: Vec::new(),
            tally: Tally::default(),
            window: Window::new(job.budget),
            stack: Vec::new(),
            scratch: job.budget.reservation(),
        })
    }

    /// Fills in the cells. After [`Halt::CellsTooNarrow`] it can be called again with wider ones.
    pub fn run<C: Cell>(&mut self, cells: &mut Vec<C>, memory: &mut Reservation) -> Result<(), Halt> {
        for index in self.stack.drain(..) {
            if cells[index].entry() == OPEN {
                cells[index] = C::of(UNKNOWN);
            }
        }
        let mut shared = 0;
        for batch in pieces(self.job.asked.grid.len(), BATCH) {
            self.job.budget.check()?;
            self.job.budget.advance(batch.len());
            let (began, full) = (Instant::now(), batch.len() == BATCH);
            let runs = self.job.asked.runs(batch, Some(&mut self.machine))?;
            if shared > 0 && full {
                self.solve_together(&runs, cells, memory)?;
                shared -= 1;
            } else {
                runs.into_iter().try_for_each(|run| self.solve_run(run, cells, memory))?;
                // The window does more than threads could, and needs the positions in order.
                let slid = std::mem::take(&mut self.window.answers_given) >= BATCH / 2;
                let slow = !slid && began.elapsed() >= SLOW;
                shared = if slow && rayon::current_num_threads() > 1 { SHARED_BATCHES } else { 0 };
            }
        }
        Ok(())
    }

    fn solve_run<C: Cell>(&mut self, mut run: Run, cells: &mut Vec<C>, memory: &mut Reservation) -> Result<(), Halt> {
        let mut first = self.job.start_of(&run)?;
        if run.len > 1 && cells[first].entry() == UNKNOWN {
            let solved = self.solve_from_one_listing(&run, first, cells)?;
            first += solved;
            run.skip(solved);
        }
        for index in first..first + run.len {
            if cells[index].entry() == UNKNOWN {
                let known = Known::<C, FIELDS>::new(self.counting, &self.numbering, cells);
                self.tally.list(self.job, &mut self.machine, &run.first, known, Some(&mut self.window))?;
                self.conclude(index, cells, memory)?;
            }
            run.skip(1);
        }
        Ok(())
    }

    /// Solves the start of a run from one listing, for as long as moves are few and lead to known positions.
    fn solve_from_one_listing<C: Cell>(&mut self, run: &Run, first: usize, cells: &mut [C]) -> Result<usize, Halt> {
        let (ends, words) = self.machine.word_moves_along(&run.first, run.len, FEW_MOVES * run.len)?;
        let (mut start, grid) = (0, self.job.grid.indexer::<FIELDS>());
        for (solved, &end) in ends.iter().enumerate() {
            let known = Known { counting: self.counting, grid, numbering: &self.numbering, cells };
            self.tally.begin(Moves::Listed(&words[start..end as usize]), known)?;
            let Some(entry) = self.tally.entry(self.counting) else { return Ok(solved) };
            settle(&mut cells[first + solved], entry)?;
            start = end as usize;
        }
        Ok(ends.len())
    }

    /// Every thread tallies the moves that lead out of the batch. Those within it wait, and are counted in order.
    fn solve_together<C: Cell>(
        &mut self,
        runs: &[Run],
        cells: &mut Vec<C>,
        memory: &mut Reservation,
    ) -> Result<(), Halt> {
        let (job, threads) = (self.job, rayon::current_num_threads());
        if self.thread_machines.is_empty() {
            let machines = (0..threads).into_par_iter().map(|_| job.game.machine(job.budget));
            self.thread_machines = machines.collect::<Result<_, _>>()?;
        }
        let indices = runs.iter().filter_map(|run| job.grid.index(&run.first).map(|first| first..first + run.len));
        let indices: Vec<usize> = indices.flatten().filter(|&index| cells[index].entry() == UNKNOWN).collect();
        let known = Known::<C, FIELDS>::new(self.counting, &self.numbering, cells);
        let share = |(thread, machine): (usize, &mut Machine)| -> Result<_, Halt> {
            let (mut tally, mut tallies, mut held) = (Tally::default(), Vec::new(), job.budget.reservation());
            for &index in indices.iter().skip(thread).step_by(threads) {
                tally.list(job, machine, &job.grid.position(index), known, None)?;
                held.resize(held.bytes() + tally.bytes())?;
                tallies.push(tally.clone());
            }
            Ok((tallies, held))
        };
        let mut shares: Vec<_> =
            self.thread_machines.par_iter_mut().enumerate().map(share).collect::<Result<_, _>>()?;
        for (turn, &index) in indices.iter().enumerate() {
            if cells[index].entry() == UNKNOWN {
                std::mem::swap(&mut self.tally, &mut shares[turn % threads].0[turn / threads]);
                self.tally.retry(Known::<C, FIELDS>::new(self.counting, &self.numbering, cells))?;
                self.conclude(index, cells, memory)?;
            }
        }
        Ok(())
    }

    /// Solves the position whose moves have just been tallied.
    #[inline(always)]
    fn conclude<C: Cell>(&mut self, index: usize, cells: &mut Vec<C>, memory: &mut Reservation) -> Result<(), Halt> {
        match self.tally.entry(self.counting) {
            Some(entry) => settle(&mut cells[index], entry),
            None => self.descend(index, cells, memory),
        }
    }

    /// The stack holds no moves: a position's are listed again once those that it waited for are solved.
    fn descend<C: Cell>(&mut self, index: usize, cells: &mut Vec<C>, memory: &mut Reservation) -> Result<(), Halt> {
        self.stack.push(index);
        self.open(index, cells, memory)?;
        while let Some(&top) = self.stack.last() {
            if cells[top].entry() < OPEN {
                self.stack.pop();
                continue;
            }
            self.job.budget.check()?;
            let known = Known::<C, FIELDS>::new(self.counting, &self.numbering, cells);
            self.tally.list(self.job, &mut self.machine, &self.numbering.position(top), known, None)?;
            match self.tally.entry(self.counting) {
                Some(entry) => {
                    settle(&mut cells[top], entry)?;
                    if top % BATCH == 0 {
                        self.job.budget.advance(BATCH);
                    }
                }
                None => self.open(top, cells, memory)?,
            }
        }
        Ok(())
    }

    /// Stacks the positions that the tally waits for.
    fn open<C: Cell>(&mut self, index: usize, cells: &mut Vec<C>, memory: &mut Reservation) -> Result<(), Halt> {
        cells[index] = C::of(OPEN);
        let height = self.stack.len();
        self.scratch.make_room(&mut self.stack, self.tally.other_moves.waiting.len())?;
        let moves = self.counting.moves(&self.tally.other_moves.waiting);
        for position in moves.flat_map(|(_, parts)| parts.chunks_exact(self.counting.fields)) {
            let target = self.numbering.admit(position)?;
            if target == cells.len() {
                memory::grow(cells, 1, memory)?;
                cells.push(C::of(UNKNOWN));
            }
            match cells[target].entry() {
                OPEN => return Err(Decline::PlayRepeats.into()),
                UNKNOWN => self.stack.push(target),
                _ => {}
            }
        }
        // The farthest is solved first: the others often lead to it, and would each stack it again.
        self.stack[height..].sort_unstable_by_key(|&target| target.abs_diff(index));
        Ok(())
    }
}

#[inline(always)]
fn settle<C: Cell>(cell: &mut C, entry: Entry) -> Result<(), Halt> {
    if !C::fits(entry) {
        return Err(Halt::CellsTooNarrow);
    }
    *cell = C::of(entry);
    Ok(())
}
