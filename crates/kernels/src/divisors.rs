//! Games that move by the divisors of one heap.
//!
//! No heap is factorised. With one factor of `n = d * q` fixed, the heap, the target and each test are linear in the
//! other, so a sieve lists the moves of a whole segment of heaps row by row. Threads list segments; one solves them.

use std::ops::Range;

use lastmove_game::{Budget, Limit, Reservation};
use rayon::prelude::*;

use crate::cells::{Cell, Cells, Play, UNKNOWN};
use crate::decline::Decline;
use crate::grid::pieces;
use crate::memory;
use crate::solution::{Solution, limit_reached};

/// What it costs a counted budget to list one move and to look it up.
const STEPS_A_MOVE: u64 = 12;

/// `n·heap + d·divisor + q·quotient + constant`. Small coefficients keep it within 64 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinearForm {
    pub heap: i16,
    pub divisor: i16,
    pub quotient: i16,
    pub constant: i32,
}

/// The moves to `target`, one for each way to write the heap as `d * q` that passes every test.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Family {
    /// Whether `d` is any positive divisor. Otherwise it is 1.
    pub any_divisor: bool,
    pub not_negative: Vec<LinearForm>,
    pub tests: Vec<Test>,
    pub target: LinearForm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Test {
    pub of: LinearForm,
    pub property: Property,
    pub expected: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Zero,
    MultipleOf(u32),
    /// Only of the heap or one of its factors.
    Prime,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Divisors {
    pub families: Vec<Family>,
    /// 0 if the empty heap has no move. Otherwise 1, and the empty heap is left unknown.
    pub least: usize,
}

const SEGMENT: usize = if cfg!(test) { 100 } else { 1 << 14 };

impl Divisors {
    /// The entries of heaps `0..len`, for a `len` of 32 bits. It declines at a move that does not
    /// lead down within them, or at a value of 64.
    pub fn solve(&self, len: usize, play: Play, budget: &Budget) -> Result<Solution, Decline> {
        let (mut cells, mut memory) = (Vec::new(), budget.reservation());
        let stopped = limit_reached(self.extend(&mut cells, len, play, &mut memory, budget))?;
        cells.iter_mut().take(self.least).for_each(|cell| *cell = u8::of(UNKNOWN));
        Ok(Solution { cells: Cells::Bytes(cells), memory, method: "divisor sieve", stopped })
    }

    fn extend(
        &self,
        cells: &mut Vec<u8>,
        len: usize,
        play: Play,
        memory: &mut Reservation,
        budget: &Budget,
    ) -> Result<(), Decline> {
        let mut scratch = budget.reservation();
        let needs_primes =
            self.families.iter().flat_map(|family| &family.tests).any(|test| test.property == Property::Prime);
        let primes = primes(if needs_primes { len } else { 0 }, &mut scratch, budget)?;
        // A segment must dwarf the number of its rows.
        let mut segments = pieces(len, SEGMENT.max(4 * len.isqrt()));
        let wave = || -> Vec<Segment> { (0..2 * rayon::current_num_threads()).map(|_| Segment::new(budget)).collect() };
        let (mut listed, mut next) = (wave(), wave());
        loop {
            next.iter_mut().for_each(|moves| moves.heaps = segments.next().unwrap_or_default());
            let (solved, listing) = rayon::join(
                || listed.iter().try_for_each(|moves| moves.solve(cells, play, memory, budget)),
                || next.par_iter_mut().try_for_each(|moves| moves.list(self, &primes)),
            );
            solved.and(listing)?;
            if cells.len() == len {
                return Ok(());
            }
            std::mem::swap(&mut listed, &mut next);
        }
    }

    /// Visits the rows of moves from `heaps`.
    fn rows(&self, heaps: &Range<usize>, mut visit: impl FnMut(&Family, Row)) {
        let (start, last) = (heaps.start.max(1) as i64, heaps.end as i64 - 1);
        for fixed in 1..=last.max(0).isqrt() {
            let (least, most) = ((start + fixed - 1) / fixed, last / fixed);
            for family in self.families.iter().filter(|family| family.any_divisor || fixed == 1) {
                // The fixed factor is the smaller, and a square is listed once.
                for fixed_is_quotient in [false, true].into_iter().take(1 + usize::from(family.any_divisor)) {
                    let running = least.max(fixed + i64::from(fixed_is_quotient))..most + 1;
                    let row = family.not_negative.iter().fold(Row { fixed, fixed_is_quotient, running }, Row::clip);
                    if !row.running.is_empty() {
                        visit(family, row);
                    }
                }
            }
        }
    }
}

/// The factorisations that share one factor.
struct Row {
    fixed: i64,
    fixed_is_quotient: bool,
    running: Range<i64>,
}

impl Row {
    /// A form as the slope and intercept of a line in the running factor.
    #[inline]
    fn line(&self, form: &LinearForm) -> (i64, i64) {
        let (fixed, running) =
            if self.fixed_is_quotient { (form.quotient, form.divisor) } else { (form.divisor, form.quotient) };
        let slope = i64::from(form.heap) * self.fixed + i64::from(running);
        (slope, i64::from(fixed) * self.fixed + i64::from(form.constant))
    }

    /// Keeps the part in which the form is not negative.
    #[inline]
    fn clip(mut self, form: &LinearForm) -> Self {
        let (slope, intercept) = self.line(form);
        let Range { start, end } = &mut self.running;
        match slope {
            _ if slope * *start + intercept >= 0 && slope * *end + intercept >= 0 => {}
            0 => *end = *start,
            1.. => *start = (*start).max(-intercept.div_euclid(slope)),
            _ => *end = (*end).min(intercept.div_euclid(-slope) + 1),
        }
        self
    }

    /// Visits each move as a heap and a target.
    #[inline]
    fn moves(&self, family: &Family, primes: &[bool], mut visit: impl FnMut(usize, i64)) {
        let (slope, intercept) = self.line(&family.target);
        let passes = |test: &Test, running: i64| {
            let (slope, intercept) = self.line(&test.of);
            let value = slope * running + intercept;
            let holds = match test.property {
                Property::Zero => value == 0,
                Property::MultipleOf(modulus) => value % i64::from(modulus) == 0,
                Property::Prime => primes[value as usize],
            };
            holds == test.expected
        };
        for running in self.running.clone() {
            if family.tests.iter().all(|test| passes(test, running)) {
                visit((self.fixed * running) as usize, slope * running + intercept);
            }
        }
    }
}

/// The moves of a segment of heaps.
struct Segment {
    heaps: Range<usize>,
    /// For each heap, where its targets end.
    ends: Vec<u32>,
    /// Its tail is left from an earlier segment.
    targets: Vec<u32>,
    memory: Reservation,
}

impl Segment {
    fn new(budget: &Budget) -> Self {
        Self { heaps: 0..0, ends: Vec::new(), targets: Vec::new(), memory: budget.reservation() }
    }

    /// A counting sort by heap, which sieves twice.
    fn list(&mut self, rules: &Divisors, primes: &[bool]) -> Result<(), Decline> {
        let first = self.heaps.start;
        self.ends.clear();
        self.memory.make_room(&mut self.ends, self.heaps.len())?;
        self.ends.resize(self.heaps.len(), 0);
        let ends = &mut self.ends[..];
        rules.rows(&self.heaps, |family, row| row.moves(family, primes, |heap, _| ends[heap - first] += 1));
        let total = ends.iter_mut().try_fold(0u32, |total, count| total.checked_add(std::mem::replace(count, total)));

        let more = (total.ok_or(Decline::TooManyMoves)? as usize).saturating_sub(self.targets.len());
        self.memory.make_room(&mut self.targets, more)?;
        self.targets.resize(self.targets.len() + more, 0);
        let (targets, least) = (&mut self.targets[..], rules.least as i64);
        rules.rows(&self.heaps, |family, row| {
            row.moves(family, primes, |heap, target| {
                let end = &mut ends[heap - first];
                targets[*end as usize] = if (least..heap as i64).contains(&target) { target as u32 } else { u32::MAX };
                *end += 1;
            });
        });
        Ok(())
    }

    fn solve(&self, cells: &mut Vec<u8>, play: Play, memory: &mut Reservation, budget: &Budget) -> Result<(), Decline> {
        budget.check()?;
        memory::grow(cells, self.heaps.len(), memory)?;
        let mut start = 0;
        for &end in &self.ends {
            let mut seen = 0u64;
            for &target in &self.targets[start as usize..end as usize] {
                seen |= 1 << cells.get(target as usize).ok_or(Decline::MoveNotDown)?;
            }
            if seen == u64::MAX {
                return Err(Decline::ValueTooLarge);
            }
            cells.push(play.number(seen.trailing_ones(), start == end) as u8);
            start = end;
        }
        budget.advance(self.heaps.len());
        budget.spend(u64::from(start) * STEPS_A_MOVE);
        Ok(())
    }
}

/// The sieve of Eratosthenes.
fn primes(len: usize, memory: &mut Reservation, budget: &Budget) -> Result<Vec<bool>, Limit> {
    let mut primes = memory::filled(true, len + 2, memory)?;
    primes[..2].fill(false);
    for p in 2..=len.isqrt() {
        budget.check()?;
        if primes[p] {
            primes[p * p..].iter_mut().step_by(p).for_each(|prime| *prime = false);
        }
    }
    Ok(primes)
}
