//! Boxes of positions, and the numbering that lays them out in an array.

use std::ops::{Range, RangeInclusive};

use smallvec::SmallVec;

/// A box of positions: one range for each parameter of `moves`.
pub type Region = [RangeInclusive<i64>];

/// The fields of one position.
pub type Words = SmallVec<[i64; 4]>;

/// A box of positions, numbered in order with the last field fastest.
#[derive(Clone, Debug)]
pub struct Grid {
    axes: SmallVec<[Axis; 4]>,
    len: usize,
}

#[derive(Clone, Copy, Debug)]
struct Axis {
    low: i64,
    side: usize,
}

impl Grid {
    /// `None` if the positions are too many to number.
    pub fn new(region: &Region) -> Option<Self> {
        let axis = |range: &RangeInclusive<i64>| {
            let side = (i128::from(*range.end()) + 1 - i128::from(*range.start())).max(0);
            Some(Axis { low: *range.start(), side: side.try_into().ok()? })
        };
        let axes: SmallVec<_> = region.iter().map(axis).collect::<Option<_>>()?;
        let len = axes.iter().try_fold(1, |len: usize, axis: &Axis| len.checked_mul(axis.side))?;
        (len < usize::MAX / 16).then_some(Self { axes, len })
    }

    /// The grid with these sides that starts at zero.
    pub fn of_sides(sides: &[usize]) -> Option<Self> {
        Self::new(&sides.iter().map(|&side| 0..=side as i64 - 1).collect::<Vec<_>>())
    }

    /// The region and all that lies between it and zero, which is where play most often goes.
    pub fn below(region: &Region) -> Option<Self> {
        Self::new(&region.iter().map(|range| 0.min(*range.start())..=0.max(*range.end())).collect::<Vec<_>>())
    }

    pub fn region(&self) -> Vec<RangeInclusive<i64>> {
        let last = |axis: &Axis| axis.low.wrapping_add(axis.side as i64 - 1);
        self.axes.iter().map(|axis| axis.low..=last(axis)).collect()
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn fields(&self) -> usize {
        self.axes.len()
    }

    pub fn sides(&self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        self.axes.iter().map(|axis| axis.side)
    }

    /// This grid stretched down to `corner`, if it is not empty and has nothing below that.
    pub fn down_to(&self, corner: &[i64]) -> Option<Self> {
        let range = |(range, &low): (RangeInclusive<i64>, &i64)| (low <= *range.start()).then(|| low..=*range.end());
        let region: Vec<_> = self.region().into_iter().zip(corner).map(range).collect::<Option<_>>()?;
        Self::new(&region).filter(|_| self.len > 0)
    }

    #[inline(always)]
    pub fn index(&self, position: &[i64]) -> Option<usize> {
        index(&self.axes, position)
    }

    /// `FIELDS` is the grid's number of fields, or 0 for any.
    pub fn indexer<const FIELDS: usize>(&self) -> Indexer<'_, FIELDS> {
        Indexer { copies: std::array::from_fn(|field| self.axes[field]), axes: &self.axes }
    }

    pub fn position(&self, mut index: usize) -> Words {
        let mut position = Words::from_elem(0, self.fields());
        for (word, axis) in position.iter_mut().zip(&self.axes).rev() {
            *word = axis.low + (index % axis.side) as i64;
            index /= axis.side;
        }
        position
    }

    /// Cuts a range of indices into runs.
    pub fn runs(&self, mut indices: Range<usize>) -> impl Iterator<Item = Run> {
        std::iter::from_fn(move || {
            let side = self.axes.last().filter(|_| !indices.is_empty())?.side;
            let run = Run { first: self.position(indices.start), len: indices.len().min(side - indices.start % side) };
            indices.start += run.len;
            Some(run)
        })
    }
}

/// Numbers positions as a grid does. With the number of fields a constant, the axes stay in registers.
#[derive(Clone, Copy)]
pub struct Indexer<'a, const FIELDS: usize> {
    copies: [Axis; FIELDS],
    axes: &'a [Axis],
}

impl<const FIELDS: usize> Indexer<'_, FIELDS> {
    #[inline(always)]
    pub fn fields(&self) -> usize {
        if FIELDS == 0 { self.axes.len() } else { FIELDS }
    }

    #[inline(always)]
    pub fn index(&self, position: &[i64]) -> Option<usize> {
        index(if FIELDS == 0 { self.axes } else { &self.copies }, position)
    }
}

#[inline(always)]
fn index(axes: &[Axis], position: &[i64]) -> Option<usize> {
    axes.iter().zip(position).try_fold(0, |index, (axis, &word)| {
        let along = word.wrapping_sub(axis.low) as u64;
        (along < axis.side as u64).then(|| index * axis.side + along as usize)
    })
}

/// Positions that differ only in the last field, which counts up. They are neighbours in any grid that holds them.
#[derive(Clone, Debug)]
pub struct Run {
    pub first: Words,
    pub len: usize,
}

impl Run {
    pub fn last(&self) -> Words {
        let mut rest = self.clone();
        rest.skip(self.len - 1);
        rest.first
    }

    /// Drops the first `count` positions.
    #[inline]
    pub fn skip(&mut self, count: usize) {
        self.len -= count;
        if let Some(last) = self.first.last_mut() {
            *last = last.wrapping_add(count as i64);
        }
    }
}

/// Cuts `0..len` into ranges of `size`, the last perhaps shorter.
pub fn pieces(len: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len).step_by(size).map(move |start| start..len.min(start + size))
}
