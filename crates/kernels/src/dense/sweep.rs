//! Solves the positions asked about in the order of their cells, going depth first wherever a move leads to an unknown one.
//!
//! In a large table the rules are compiled as its loop, which settles every position whose moves all lead to known
//! numbers. Any other position has its moves listed, and tallied here.

mod diagonals;
mod pace;

use std::ops::Range;
use std::time::{Duration, Instant};

use lastmove_game::Reservation;
use lastmove_rules::{Filler, SharedCells, Step};
use rayon::prelude::*;

use super::job::{Halt, Job};
use super::numbering::Numbering;
use super::tally::{Counting, Known, Moves, Tally};
use super::window::Window;
use super::worker::Worker;
use crate::cells::{Cell, Entry, LOSS, OPEN, UNKNOWN};
use crate::decline::Decline;
use crate::memory;
use pace::Pace;

/// Positions handled between two looks at the clock: the fewest, and the most where they are quick.
const BATCH: usize = Filler::MOST_PENDING;
const LONGEST_BATCH: usize = 1 << 15;

/// When the compiled loop has settled nothing this many times in a row, the rest of the batch does without it.
const MOST_MISSES: usize = 3;

/// With more moves than this from each position, a call for each costs little more.
const FEW_MOVES: usize = 16;

/// A batch that takes one thread longer than this may be worth sharing.
const SLOW: Duration = Duration::from_micros(if cfg!(test) { 0 } else { 80 });

/// `FIELDS` is the game's number of fields, or 0 for any.
pub struct Sweep<'a, const FIELDS: usize> {
    job: &'a Job<'a>,
    counting: Counting,
    numbering: Numbering<'a>,
    /// That of the compiled loop, if the table has one.
    step: Option<Step>,
    lead: Worker,
    /// One for each thread, made when first needed.
    workers: Vec<Worker>,
    tally: Tally,
    window: Window,
    /// The positions to be solved, the last first. The open ones are a line of play.
    stack: Vec<usize>,
    /// How many positions have had to wait for others.
    descents: usize,
    scratch: Reservation,
}

impl<'a, const FIELDS: usize> Sweep<'a, FIELDS> {
    pub fn new(job: &'a Job) -> Result<Self, Halt> {
        let step = if job.needs_values() { Step::SmallMex } else { Step::Outcome { misere: job.game.misere() } };
        Ok(Self {
            job,
            counting: Counting::new(job),
            numbering: Numbering::new(job.grid, job.budget),
            step: (job.is_worth_compiling() && !job.is_best_walked()).then_some(step),
            lead: Worker::new(job)?,
            workers: Vec::new(),
            tally: Tally::default(),
            window: Window::new(job.budget),
            stack: Vec::new(),
            descents: 0,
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
        if self.solve_by_diagonals(cells, memory)? {
            return Ok(());
        }
        let (mut next, mut size, mut pace) = (0, BATCH, Pace::default());
        while next < self.job.asked.grid.len() {
            let batch = next..self.job.asked.grid.len().min(next + size);
            next = batch.end;
            self.job.budget.check()?;
            self.job.budget.advance(batch.len());
            let (began, full) = (Instant::now(), batch.len() == BATCH);
            let stretches = self.job.stretches(batch, &mut self.lead.machine)?;
            if pace.is_sharing() && full {
                self.hire_workers()?;
                let began = Instant::now();
                self.solve_together(stretches, cells, memory)?;
                pace.note_shared(began.elapsed());
                continue;
            }
            stretches.into_iter().try_for_each(|stretch| self.solve_stretch(stretch, cells, memory))?;
            // The window does more than threads could, and needs the positions in order.
            let slid = std::mem::take(&mut self.window.answers_given) >= BATCH / 2;
            let took = began.elapsed();
            let slow = took >= SLOW;
            if slow && !slid && size == BATCH && rayon::current_num_threads() > 1 {
                pace.note_alone(took);
            }
            size = (if slow { size / 2 } else { 2 * size }).clamp(BATCH, LONGEST_BATCH);
        }
        Ok(())
    }

    fn solve_stretch<C: Cell>(
        &mut self,
        Range { start: mut own, end }: Range<usize>,
        cells: &mut Vec<C>,
        memory: &mut Reservation,
    ) -> Result<(), Halt> {
        let (mut misses, mut next_listing) = (0, own);
        while own < end {
            if cells[own].entry() != UNKNOWN {
                own += 1;
                continue;
            }
            if let Some(step) = self.step.filter(|_| misses < MOST_MISSES) {
                let reached = self.lead.fill(self.job, step, SharedCells::new(cells), own..end)?;
                (misses, own) = (if reached == own { misses + 1 } else { 0 }, reached);
            } else if own >= next_listing && end - own > 1 {
                next_listing = end.min(own + BATCH);
                own += self.solve_from_one_listing(own..next_listing, cells)?;
                if own == next_listing {
                    continue;
                }
            }
            if own < end && cells[own].entry() == UNKNOWN {
                let (known, position) =
                    (Known::<C, FIELDS>::new(self.counting, &self.numbering, cells), self.job.grid.position(own));
                self.tally.list(self.job, &mut self.lead.machine, &position, known, Some(&mut self.window))?;
                self.conclude(own, cells, memory)?;
            }
        }
        Ok(())
    }

    /// Solves the start of a stretch from one listing, for as long as moves are few and lead to known positions.
    fn solve_from_one_listing<C: Cell>(&mut self, stretch: Range<usize>, cells: &mut [C]) -> Result<usize, Halt> {
        let (first, most_moves) = (stretch.start, FEW_MOVES * stretch.len());
        let (ends, words) = self.lead.machine.word_moves_along(&self.job.layout, stretch, most_moves)?;
        let (mut start, grid) = (0, self.job.grid.indexer::<FIELDS>());
        for (solved, &end) in ends.iter().enumerate() {
            let known = Known { counting: self.counting, grid, numbering: &self.numbering, cells };
            self.tally.begin(Moves::Listed(&words[start..end as usize]), known)?;
            let Some(entry) = self.tally.entry(self.counting) else { return Ok(solved) };
            settle(&mut cells[first + solved], entry, &mut self.step)?;
            start = end as usize;
        }
        Ok(ends.len())
    }

    fn hire_workers(&mut self) -> Result<(), Halt> {
        if self.workers.is_empty() {
            let (job, threads) = (self.job, rayon::current_num_threads());
            self.workers = (0..threads).into_par_iter().map(|_| Worker::new(job)).collect::<Result<_, _>>()?;
        }
        Ok(())
    }

    /// Every thread tallies the moves that lead out of the batch. Those within it wait, and are counted in order.
    fn solve_together<C: Cell>(
        &mut self,
        stretches: Vec<Range<usize>>,
        cells: &mut Vec<C>,
        memory: &mut Reservation,
    ) -> Result<(), Halt> {
        let (job, step, threads) = (self.job, self.step, self.workers.len());
        let indices = Vec::from_iter(stretches.into_iter().flatten().filter(|&index| cells[index].entry() == UNKNOWN));
        let known = Known::<C, FIELDS>::new(self.counting, &self.numbering, cells);
        let share = |(thread, worker): (usize, &mut Worker)| -> Result<(), Halt> {
            let (mut tallies, mut bytes) = (std::mem::take(&mut worker.tallies), 0);
            tallies.resize_with(BATCH.div_ceil(threads), Tally::default);
            for (tally, &index) in tallies.iter_mut().zip(indices.iter().skip(thread).step_by(threads)) {
                let pending = (index - indices[0]).min(BATCH);
                match step.map_or(Ok(None), |step| worker.sift(job, step, known.cells, index, pending))? {
                    Some(sifted) => tally.begin_sifted(sifted, known)?,
                    None => tally.list(job, &mut worker.machine, &job.grid.position(index), known, None)?,
                }
                bytes += tally.bytes();
                // All threads would meet at the budget's count, were it told of each position.
                if bytes > worker.tallies_held.bytes() {
                    worker.tallies_held.resize(2 * bytes)?;
                }
            }
            worker.tallies = tallies;
            Ok(())
        };
        self.workers.par_iter_mut().enumerate().try_for_each(share)?;
        for (turn, &index) in indices.iter().enumerate() {
            if cells[index].entry() != UNKNOWN {
                continue;
            }
            let tally = &mut self.workers[turn % threads].tallies[turn / threads];
            let known = Known::<C, FIELDS>::new(self.counting, &self.numbering, cells);
            let is_whole = tally.retry(index, known)?;
            match tally.entry(self.counting).filter(|_| is_whole) {
                Some(entry) => settle(&mut cells[index], entry, &mut self.step)?,
                None => {
                    self.tally.list(job, &mut self.lead.machine, &job.grid.position(index), known, None)?;
                    self.conclude(index, cells, memory)?;
                }
            }
        }
        Ok(())
    }

    /// Solves the position whose moves have just been tallied.
    #[inline(always)]
    fn conclude<C: Cell>(&mut self, index: usize, cells: &mut Vec<C>, memory: &mut Reservation) -> Result<(), Halt> {
        match self.tally.entry(self.counting) {
            Some(entry) => settle(&mut cells[index], entry, &mut self.step),
            None => self.descend(index, cells, memory),
        }
    }

    /// The stack holds no moves: a position's are listed again once those that it waited for are solved.
    fn descend<C: Cell>(&mut self, index: usize, cells: &mut Vec<C>, memory: &mut Reservation) -> Result<(), Halt> {
        self.descents += 1;
        self.stack.push(index);
        self.open(index, cells, memory)?;
        while let Some(&top) = self.stack.last() {
            if cells[top].entry() < OPEN {
                self.stack.pop();
                continue;
            }
            self.job.budget.check()?;
            let known = Known::<C, FIELDS>::new(self.counting, &self.numbering, cells);
            self.tally.list(self.job, &mut self.lead.machine, &self.numbering.position(top), known, None)?;
            match self.tally.entry(self.counting) {
                Some(entry) => {
                    settle(&mut cells[top], entry, &mut self.step)?;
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
fn settle<C: Cell>(cell: &mut C, entry: Entry, step: &mut Option<Step>) -> Result<(), Halt> {
    if entry > Step::LARGEST_SMALL && entry < LOSS && *step == Some(Step::SmallMex) {
        *step = Some(Step::Mex);
    }
    if !C::fits(entry) {
        return Err(Halt::CellsTooNarrow);
    }
    *cell = C::of(entry);
    Ok(())
}
