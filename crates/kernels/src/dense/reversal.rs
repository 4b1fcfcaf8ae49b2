//! One thread's part of a retrograde analysis: the moves from some of the positions, reversed.

use std::ops::Range;

use lastmove_game::{Outcome, Reservation};
use lastmove_rules::{Listing, Machine};

use super::bands::{BAND, Bands};
use super::gathering::Gathering;
use super::job::{Halt, Job};
use super::parents::Parents;
use crate::cells::{Cell, Entry, LOSS, mark};
use crate::decline::Decline;
use crate::grid::{Indexer, pieces};

/// The most moves listed by one call, so that they stay in the cache.
const BATCH_MOVES: usize = 1 << 14;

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
        for piece in pieces(asked.len(), 1 << 10) {
            job.budget.check()?;
            job.budget.advance(piece.len());
            for stretch in job.stretches(asked.start + piece.start..asked.start + piece.end, &mut machine)? {
                let cells = &mut cells[stretch.start - first..stretch.end - first];
                share.expand_stretch(&mut machine, stretch.start, cells)?;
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
            (Listing::Complete, targets) => self.record(index, targets, 0, self.job.grid.indexer::<0>()),
        }
    }

    /// Tells the sources of the moves into the ascending `targets` that those have this outcome, and returns the ones
    /// that it settles. `cells` begins with that of position `first`.
    pub fn follow<C: Cell>(&self, targets: &[u32], outcome: Outcome, first: usize, cells: &mut [C]) -> Vec<u32> {
        let mut settled = Vec::new();
        let mut tell = |source: u32| {
            let cell = &mut cells[source as usize - first];
            match cell.entry() {
                LOSS.. => {}
                left @ 2.. if outcome == Outcome::Win => *cell = C::of(left - 1),
                _ => {
                    *cell = C::of(mark(outcome.opposite()));
                    settled.push(source);
                }
            }
        };
        for targets in targets.chunks(1 << 12).take_while(|_| self.job.budget.check().is_ok()) {
            self.bands.visit(targets, &mut tell);
            self.parents.visit(targets, &mut tell);
        }
        settled
    }

    /// Expands a stretch whose first position is the grid's `index`.
    fn expand_stretch<C: Cell>(&mut self, machine: &mut Machine, index: usize, cells: &mut [C]) -> Result<(), Halt> {
        let (grid, mut done) = (self.job.grid, 0);
        while done < cells.len() {
            let (ends, words) =
                machine.word_moves_along(&self.job.layout, index + done..index + cells.len(), BATCH_MOVES)?;
            let mut start = 0;
            for ends in ends.chunks(BAND) {
                let (group, cells) = (Group { index: index + done, start, ends, words }, &mut cells[done..]);
                match grid.fields() {
                    1 => self.record_group(group, grid.indexer::<1>(), cells)?,
                    2 => self.record_group(group, grid.indexer::<2>(), cells)?,
                    3 => self.record_group(group, grid.indexer::<3>(), cells)?,
                    _ => self.record_group(group, grid.indexer::<0>(), cells)?,
                }
                (start, done) = (ends[ends.len() - 1] as usize, done + ends.len());
            }
            if let Some(cell) = cells.get_mut(done) {
                *cell = self.expand(machine, index + done, &grid.position(index + done))?;
                done += 1;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn record_group<C: Cell, const FIELDS: usize>(
        &mut self,
        group: Group,
        grid: Indexer<FIELDS>,
        cells: &mut [C],
    ) -> Result<(), Halt> {
        let (fields, mut banded) = (grid.fields(), 0u64);
        let candidates = group.moves().next().filter(|_| group.ends.len() == BAND).unwrap_or_default();
        for (nth, first) in candidates.chunks_exact(fields).take(u64::BITS as usize).enumerate() {
            let Some(first) = grid.index(first) else { continue };
            let target = |moves: &[i64]| grid.index(moves.get(nth * fields..(nth + 1) * fields)?);
            if group.moves().zip(first..).all(|(moves, expected)| target(moves) == Some(expected)) {
                self.bands.add(group.index, first, u64::MAX)?;
                banded |= 1 << nth;
            }
        }
        let leading = banded.trailing_ones();
        for ((index, moves), cell) in (group.index..).zip(group.moves()).zip(cells) {
            let covered = leading > 0 && moves.len() == leading as usize * fields;
            *cell = if covered { C::of(leading) } else { self.record(index, moves, banded, grid)? };
        }
        Ok(())
    }

    /// Records the moves that have no bit in `banded`, and returns the position's cell.
    #[inline(always)]
    fn record<C: Cell, const FIELDS: usize>(
        &mut self,
        index: usize,
        moves: &[i64],
        banded: u64,
        grid: Indexer<FIELDS>,
    ) -> Result<C, Halt> {
        let (fields, count) = (grid.fields(), moves.len() / grid.fields());
        self.gathering.turn_to(index, &mut self.bands, &mut self.parents)?;
        for nth in banded.trailing_ones() as usize..count {
            let target = &moves[nth * fields..][..fields];
            match grid.index(target) {
                _ if banded.unbounded_shr(nth as u32) & 1 == 1 => {}
                Some(target) if !self.is_remainder => {
                    if !self.gathering.take(index, target) {
                        self.parents.add(index as u32, target)?;
                    }
                }
                _ => {
                    self.memory.make_room(&mut self.deferred, 1 + fields)?;
                    self.deferred.push(index as i64);
                    self.deferred.extend_from_slice(target);
                }
            }
        }
        match count as Entry {
            0 => self.end(index, Outcome::of(self.job.game.misere())),
            count if C::fits(count) => Ok(C::of(count)),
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

/// The listed moves of up to [`BAND`] neighbouring positions.
#[derive(Clone, Copy)]
struct Group<'a> {
    /// That of the first position.
    index: usize,
    /// Where its moves start in `words`.
    start: usize,
    ends: &'a [u32],
    words: &'a [i64],
}

impl<'a> Group<'a> {
    #[inline(always)]
    fn moves(mut self) -> impl Iterator<Item = &'a [i64]> {
        self.ends.iter().map(move |&end| &self.words[std::mem::replace(&mut self.start, end as usize)..end as usize])
    }
}
