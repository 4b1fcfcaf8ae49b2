//! Which cell of a table holds which position.

use std::ops::Range;

use super::OUTER_FIELDS;

/// One field of a table.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Axis {
    pub low: i64,
    pub len: u64,
    /// How far the cell moves as the field grows by 1. It is negative for a field that counts down.
    pub stride: isize,
}

impl Axis {
    /// How many values come before `word` in the order of the cells, if it is on the axis.
    #[inline]
    fn rank(self, word: i64) -> Option<usize> {
        let offset = Some(word.wrapping_sub(self.low) as u64).filter(|&offset| offset < self.len)?;
        Some(if self.stride > 0 { offset } else { self.len - 1 - offset } as usize)
    }

    #[inline]
    pub fn word(self, rank: usize) -> i64 {
        self.low.wrapping_add(if self.stride > 0 { rank as u64 } else { self.len - 1 - rank as u64 } as i64)
    }
}

/// A box of positions, numbered in a lexicographic order.
#[derive(Clone, Debug)]
pub struct Layout {
    axes: Vec<Axis>,
    /// The fields, from the one that changes fastest.
    order: Vec<usize>,
    cells: usize,
    wall: Option<Wall>,
}

/// Cuts off the start of each row, as `i <= j` does for the intervals of a row of stones. The cells behind it are
/// neither written nor read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wall {
    pub field: usize,
    /// The least that the field along the row may be ahead of that one, in the direction that it counts.
    pub least_lead: i64,
}

impl Layout {
    /// `ranges` has the least and the greatest value of each field. `order` has each field once, from the most
    /// significant, with whether it counts down. `None` if there are no cells, or more than any memory holds.
    pub fn new(ranges: &[(i64, i64)], order: &[(usize, bool)]) -> Option<Self> {
        let (mut axes, mut cells) = (vec![Axis::default(); ranges.len()], 1isize);
        for &(field, counts_down) in order.iter().rev() {
            let (low, high) = ranges[field];
            let len = isize::try_from(high.checked_sub(low)?).ok().filter(|&len| len >= 0)?.checked_add(1)?;
            axes[field] = Axis { low, len: len as u64, stride: if counts_down { -cells } else { cells } };
            cells = cells.checked_mul(len).filter(|&cells| cells < isize::MAX / 8)?;
        }
        assert!(!axes.is_empty() && order.len() == axes.len() && axes.iter().all(|axis| axis.len > 0));
        Some(Self {
            axes,
            order: order.iter().rev().map(|&(field, _)| field).collect(),
            cells: cells as usize,
            wall: None,
        })
    }

    /// Leaves out the positions whose fastest field is less than `least_lead` ahead of `field`, in the direction that it
    /// counts. Numbers beyond 32 bits get no such wall.
    pub fn with_wall(self, field: usize, least_lead: i64) -> Self {
        let is_short = |word: i64| i32::try_from(word).is_ok();
        let fits = self.axes.iter().all(|axis| is_short(axis.low) && is_short(axis.len as i64)) && is_short(least_lead);
        Self { wall: (fits && field != self.along()).then_some(Wall { field, least_lead }), ..self }
    }

    /// The most significant field. A *slab* is all the cells with one value of it.
    pub fn slowest(&self) -> usize {
        self.order[self.order.len() - 1]
    }

    pub fn slabs(&self) -> usize {
        self.axes[self.slowest()].len as usize
    }

    /// The box of just these slabs, of which there must be some.
    pub(crate) fn part(&self, slabs: Range<usize>) -> Self {
        let (mut part, axis) = (self.clone(), self.axes[self.slowest()]);
        let low = axis.word(slabs.start).min(axis.word(slabs.end - 1));
        part.axes[self.slowest()] = Axis { low, len: slabs.len() as u64, ..axis };
        Self { cells: slabs.len() * axis.stride.unsigned_abs(), ..part }
    }

    /// The whole box, if this is not it.
    pub fn without_wall(&self) -> Option<Self> {
        self.wall.map(|_| Self { wall: None, ..self.clone() })
    }

    pub(crate) fn wall(&self) -> Option<Wall> {
        self.wall
    }

    /// How many cells of its row are behind the wall, from a position of the box on.
    #[inline]
    pub(crate) fn behind_wall(&self, position: &[i64]) -> usize {
        let Some(Wall { field, least_lead }) = self.wall else { return 0 };
        let lead = (position[self.along()] - position[field]) * self.axes[self.along()].stride as i64;
        ((least_lead - lead).max(0) as usize).min(self.left_in_row(position))
    }

    pub(crate) fn axes(&self) -> &[Axis] {
        &self.axes
    }

    pub fn fields(&self) -> usize {
        self.axes.len()
    }

    pub fn cells(&self) -> usize {
        self.cells
    }

    /// The cell of a position, if it has one.
    #[inline]
    pub fn cell(&self, position: &[i64]) -> Option<usize> {
        let add = |cell, (axis, &word): (&Axis, _)| Some(cell + axis.rank(word)? * axis.stride.unsigned_abs());
        self.axes.iter().zip(position).try_fold(0, add).filter(|_| self.behind_wall(position) == 0)
    }

    /// Writes the position of a cell.
    pub(crate) fn locate(&self, mut cell: usize, position: &mut [i64]) {
        for &field in &self.order {
            let axis = self.axes[field];
            position[field] = axis.word(cell % axis.len as usize);
            cell /= axis.len as usize;
        }
    }

    /// The field that changes along a row.
    pub(crate) fn along(&self) -> usize {
        self.order[0]
    }

    /// The fields that compiled code may move on from row to row. A wall must be stepped over at each.
    pub(crate) fn outer(&self) -> [Option<usize>; OUTER_FIELDS] {
        std::array::from_fn(|nth| self.order.get(1 + nth).copied().filter(|_| self.wall.is_none()))
    }

    /// How many cells there are from this position on, until a field changes that is not [`Layout::outer`].
    #[inline]
    pub(crate) fn left_in_run(&self, position: &[i64]) -> usize {
        let later = |field: usize| {
            let axis = self.axes[field];
            axis.rank(position[field]).map_or(0, |rank| (axis.len as usize - 1 - rank) * axis.stride.unsigned_abs())
        };
        self.left_in_row(position) + self.outer().into_iter().flatten().map(later).sum::<usize>()
    }

    /// Moves a position that is just past the end of its row to the start of the next.
    #[inline]
    pub(crate) fn wrap(&self, position: &mut [i64]) {
        let axis = self.axes[self.along()];
        if axis.rank(position[self.along()]).is_none() {
            position[self.along()] = axis.word(axis.len as usize - 1);
            self.advance(position, 1);
        }
    }

    /// How many cells its row has from this position on.
    #[inline]
    pub(crate) fn left_in_row(&self, position: &[i64]) -> usize {
        let axis = self.axes[self.along()];
        axis.rank(position[self.along()]).map_or(0, |rank| axis.len as usize - rank)
    }

    /// Moves on by `count` cells, at most to the start of the next row.
    #[inline]
    pub(crate) fn advance(&self, position: &mut [i64], mut count: usize) {
        for &field in &self.order {
            let axis = self.axes[field];
            let rank = axis.rank(position[field]).unwrap_or_default() + count;
            if rank < axis.len as usize {
                position[field] = axis.word(rank);
                return;
            }
            (position[field], count) = (axis.word(0), 1);
        }
    }
}
