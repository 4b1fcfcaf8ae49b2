//! The scores of a box of positions, filled in one pass.
//!
//! A cell is known if every move from it leads to an earlier cell that is known. Any other stays unknown, as does one
//! where the rules fail or the score overflows. Play may never reach it, and if it does the search says what is wrong.

use lastmove_game::{Budget, Reservation};
use lastmove_rules::{Machine, read_words};

use super::layout::{Axis, Layout, MOST_FIELDS, MOST_MOVES, cell};
use crate::search::keys::Key;

/// No score is this low.
const UNKNOWN: i64 = i64::MIN;
/// The rules are run on up to this many positions at once, or on fewer if their moves would pass [`BATCH_WORDS`].
const BATCH_POSITIONS: usize = 256;
/// About what the first-level cache holds.
const BATCH_WORDS: usize = 2048;

pub struct ScoreTable {
    layout: Layout,
    /// The cells that the pass has reached.
    scores: Vec<i64>,
    _held: Reservation,
}

impl ScoreTable {
    /// Fills the cells until the budget stops. `None` if they would take over half of the memory that is left.
    pub fn fill(machine: &mut Machine, layout: Layout, budget: &Budget) -> Option<Self> {
        let (cells, width) = (layout.cells(), layout.axes.len());
        if cells > budget.memory_limit().saturating_sub(budget.memory_used()) / 2 / size_of::<i64>() {
            return None;
        }
        let mut held = budget.reservation();
        let mut table = Self { scores: lastmove_kernels::room(cells, &mut held).ok()?, layout, _held: held };
        let (mut rows, mut batch) = (Vec::new(), 1);
        while table.scores.len() < cells && budget.check().is_ok() {
            table.next_positions(batch, &mut rows);
            let Ok((ends, words)) = machine.point_moves(&rows, MOST_MOVES) else { break };
            match width {
                1 => table.add_cells::<1>(ends, words),
                2 => table.add_cells::<2>(ends, words),
                3 => table.add_cells::<3>(ends, words),
                4 => table.add_cells::<4>(ends, words),
                _ => table.add_cells::<0>(ends, words),
            }
            if ends.is_empty() {
                table.scores.push(UNKNOWN);
            }
            batch = (BATCH_WORDS * ends.len() / (words.len() + 1)).clamp(1, BATCH_POSITIONS);
            budget.advance(ends.len());
        }
        Some(table)
    }

    pub fn get(&self, key: Key) -> Option<i64> {
        let position = &mut [0; MOST_FIELDS][..self.layout.axes.len()];
        read_words(key.bytes, position);
        let score = *self.scores.get(cell(&self.layout.axes, self.layout.origin, position)?)?;
        (score != UNKNOWN).then_some(score)
    }

    /// Replaces `rows` by the positions of the next `count` cells, or of all that are left.
    fn next_positions(&self, count: usize, rows: &mut Vec<i64>) {
        let Layout { axes, order, .. } = &self.layout;
        let (width, inner) = (axes.len(), order[0]);
        let (mut next, end) = (self.scores.len(), self.layout.cells().min(self.scores.len() + count));
        rows.resize((end - next) * width, 0);
        let mut rest = &mut rows[..];
        while next < end {
            let steps_along = |axis: &Axis| next / axis.stride.unsigned_abs() % axis.len as usize;
            let run = (axes[inner].len as usize - steps_along(&axes[inner])).min(end - next);
            let these;
            (these, rest) = rest.split_at_mut(run * width);
            for (field, axis) in axes.iter().enumerate() {
                let steps = steps_along(axis) as i64;
                let mut word = axis.low + if axis.stride > 0 { steps } else { axis.len as i64 - 1 - steps };
                let step = if field == inner { axis.stride.signum() as i64 } else { 0 };
                for place in these[field..].iter_mut().step_by(width) {
                    *place = word;
                    word = word.wrapping_add(step);
                }
            }
            next += run;
        }
    }

    /// Adds a cell for each position of a listing. `WIDTH` is the number of fields, or 0 if it is not a constant.
    #[inline(never)]
    fn add_cells<const WIDTH: usize>(&mut self, ends: &[u32], words: &[i64]) {
        let axes = if WIDTH == 0 { &self.layout.axes[..] } else { &self.layout.axes[..WIDTH] };
        let (origin, first, mut start) = (self.layout.origin, self.scores.len(), 0);
        self.scores.resize(first + ends.len(), UNKNOWN);
        let scores = &mut self.scores[..];
        for (own, &end) in (first..).zip(ends) {
            let moves = &words[std::mem::replace(&mut start, end as usize)..end as usize];
            let (mut best, mut is_known) = (if moves.is_empty() { 0 } else { UNKNOWN }, true);
            each_move(moves, axes.len(), |points, position| {
                let tabled = |position| cell(axes, origin, position).and_then(|cell| scores.get(cell).copied());
                let left = position.map_or(0, |position| tabled(position).unwrap_or(UNKNOWN));
                let (worth, overflows) = points.overflowing_sub(left);
                is_known &= left != UNKNOWN && !overflows;
                best = best.max(worth);
            });
            if is_known {
                scores[own] = best;
            }
        }
    }
}

/// Visits the moves that [`Machine::point_moves`] has written: the points of each, and the position that it leaves.
#[inline(always)]
pub fn each_move<'a>(mut words: &'a [i64], width: usize, mut visit: impl FnMut(i64, Option<&'a [i64]>)) {
    while let [count, points, rest @ ..] = words {
        if *count == 0 {
            visit(*points, None);
            words = rest;
        } else {
            let position;
            (position, words) = rest.split_at(width);
            visit(*points, Some(position));
        }
    }
}
