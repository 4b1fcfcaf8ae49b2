//! One thread's part of a retrograde analysis: the moves from some of the positions, reversed.

use std::ops::Range;

use lastmove_game::{Outcome, Reservation};
use lastmove_rules::{Filler, Listing, Machine, Step};

use super::bands::Bands;
use super::gathering::Gathering;
use super::job::{Halt, Job};
use super::parents::Parents;
use crate::cells::{Cell, Entry, mark};
use crate::decline::Decline;
use crate::grid::pieces;

pub struct Reversal<'a> {
    job: &'a Job<'a>,
    pub bands: Bands,
    gathering: Gathering,
    /// The moves that are in no band.
    pub parents: Parents,
    /// The wins and losses that have no move.
    pub ends: Vec<u32>,
    /// The moves that are not in `parents` yet: each a source's index, then a target's fields.
    pub deferred: Vec<i64>,
    /// Whether every move is deferred, as its target may need expanding. Otherwise those that leave the grid are.
    is_remainder: bool,
    memory: Reservation,
}

impl<'a> Reversal<'a> {
    fn new(job: &'a Job, is_remainder: bool) -> Result<Self, Halt> {
        let (parents, memory) = (Parents::new(job.grid.len(), job.budget)?, job.budget.reservation());
        Ok(Self {
            job,
            bands: Bands::new(job.budget),
            gathering: Gathering::new(),
            parents,
            ends: Vec::new(),
            deferred: Vec::new(),
            is_remainder,
            memory,
        })
    }

    /// Expands some of the positions asked about. `cells` begins with that of the grid's position `first`.
    pub fn of<C: Cell>(job: &'a Job, asked: Range<usize>, first: usize, cells: &mut [C]) -> Result<Self, Halt> {
        let (mut share, mut machine) = (Self::new(job, false)?, job.game.machine(job.budget)?);
        let mut tracer = Filler::new::<C>(job.layout.clone(), Step::Trace, 0).filter(|_| job.is_worth_compiling());
        for piece in pieces(asked.len(), 1 << 12) {
            job.budget.check()?;
            job.budget.advance(piece.len());
            for stretch in job.stretches(asked.start + piece.start..asked.start + piece.end, &mut machine)? {
                let cells = &mut cells[stretch.start - first..stretch.end - first];
                share.expand_stretch(&mut machine, tracer.as_mut(), stretch.start, cells)?;
            }
        }
        share.gathering.hand_over(&mut share.bands, &mut share.parents)?;
        Ok(share)
    }

    pub fn reaches(&self, target: usize) -> bool {
        self.parents.is_reached(target) || self.bands.is_reached(target)
    }

    /// The part for all positions that were not asked about. It takes over the deferred moves.
    pub fn after(job: &'a Job, shares: &mut [Reversal]) -> Result<Self, Halt> {
        let mut remainder = Self::new(job, true)?;
        for share in shares {
            remainder.memory.make_room(&mut remainder.deferred, share.deferred.len())?;
            remainder.deferred.append(&mut share.deferred);
        }
        Ok(remainder)
    }

    /// Lists a position's moves and returns its cell.
    pub fn expand<C: Cell>(&mut self, machine: &mut Machine, index: usize, position: &[i64]) -> Result<C, Halt> {
        match machine.word_moves(position, self.job.most_moves())? {
            (Listing::Cut, _) => Err(Decline::TooManyMoves.into()),
            (Listing::Over(outcome), _) => self.end(index, outcome),
            (Listing::Complete, targets) => self.record(index, targets),
        }
    }

    /// Expands a stretch whose first position is the grid's `index`.
    fn expand_stretch<C: Cell>(
        &mut self,
        machine: &mut Machine,
        mut tracer: Option<&mut Filler>,
        mut index: usize,
        mut cells: &mut [C],
    ) -> Result<(), Halt> {
        while !cells.is_empty() {
            if let Some(tracer) = &mut tracer {
                let (filled, moves) = machine.trace_cells(tracer, index, cells)?;
                self.gathering.add_all(moves, &mut self.bands, &mut self.parents)?;
                let counts = cells.split_off_mut(..filled).unwrap_or_default();
                if counts.iter().fold(false, |any, &count| any | (count == C::of(0))) {
                    for (stuck, cell) in (index..).zip(counts).filter(|(_, count)| **count == C::of(0)) {
                        *cell = self.cell(stuck, 0)?;
                    }
                }
                index += filled;
            }
            if let Some(cell) = cells.split_off_first_mut() {
                *cell = self.expand(machine, index, &self.job.grid.position(index))?;
                index += 1;
            }
        }
        Ok(())
    }

    /// Records the moves to these positions, and returns the cell of the one that they are from.
    fn record<C: Cell>(&mut self, index: usize, targets: &[i64]) -> Result<C, Halt> {
        let fields = self.job.grid.fields();
        for target in targets.chunks_exact(fields) {
            match self.job.grid.index(target) {
                Some(target) if !self.is_remainder => {
                    self.gathering.add_all(&[[index as u32, target as u32]], &mut self.bands, &mut self.parents)?;
                }
                _ => {
                    self.memory.make_room(&mut self.deferred, 1 + fields)?;
                    self.deferred.push(index as i64);
                    self.deferred.extend_from_slice(target);
                }
            }
        }
        self.cell(index, (targets.len() / fields) as Entry)
    }

    /// The cell of a position that has this many moves.
    fn cell<C: Cell>(&mut self, index: usize, moves: Entry) -> Result<C, Halt> {
        match moves {
            0 => self.end(index, Outcome::of(self.job.game.misere())),
            _ if C::fits(moves) => Ok(C::of(moves)),
            _ => Err(Halt::CellsTooNarrow),
        }
    }

    fn end<C: Cell>(&mut self, index: usize, outcome: Outcome) -> Result<C, Halt> {
        if outcome != Outcome::Draw {
            self.memory.make_room(&mut self.ends, 1)?;
            self.ends.push(index as u32);
        }
        Ok(C::of(mark(outcome)))
    }
}
