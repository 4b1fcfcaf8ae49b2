//! Boxes of positions, and the numbering that lays them out in an array.

use std::ops::{Range, RangeInclusive};

use smallvec::SmallVec;

/// A box of positions: one range for each parameter of `moves`.
pub type Region = [RangeInclusive<i64>];

/// The fields of one position.
pub type Words = SmallVec<[i64; 4]>;

/// Each field once, from the most significant, with whether it counts down.
pub type Order = [(usize, bool)];

/// A box of positions, numbered in a lexicographic order.
#[derive(Clone, Debug)]
pub struct Grid {
    axes: SmallVec<[Axis; 4]>,
    order: SmallVec<[(usize, bool); 4]>,
    /// The index of the corner at which every field is least.
    origin: usize,
    len: usize,
}

#[derive(Clone, Copy, Debug)]
struct Axis {
    low: i64,
    side: usize,
    /// How far the index moves as the field grows by 1. It wraps for a field that counts down.
    stride: usize,
}

impl Grid {
    /// Every field counts up, and the last is the fastest. `None` if the positions are too many to number.
    pub fn new(region: &Region) -> Option<Self> {
        let axis = |range: &RangeInclusive<i64>| {
            let side = (i128::from(*range.end()) + 1 - i128::from(*range.start())).max(0);
            Some(Axis { low: *range.start(), side: side.try_into().ok()?, stride: 0 })
        };
        let axes: SmallVec<_> = region.iter().map(axis).collect::<Option<_>>()?;
        let len = axes.iter().try_fold(1, |len: usize, axis: &Axis| len.checked_mul(axis.side))?;
        let order = Vec::from_iter((0..axes.len()).map(|field| (field, false)));
        (len < usize::MAX / 16).then(|| Self { axes, order: SmallVec::new(), origin: 0, len }.in_order(&order))
    }

    /// The same box, numbered in this order.
    pub fn in_order(mut self, order: &Order) -> Self {
        (self.order, self.origin) = (order.into(), 0);
        let mut distance = 1usize;
        for &(field, counts_down) in order.iter().rev().filter(|_| self.len > 0) {
            let axis = &mut self.axes[field];
            axis.stride = if counts_down { distance.wrapping_neg() } else { distance };
            self.origin += if counts_down { distance * (axis.side - 1) } else { 0 };
            distance *= axis.side;
        }
        self
    }

    pub fn order(&self) -> &Order {
        &self.order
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

    /// From that of the most significant field.
    pub fn sides(&self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        self.order.iter().map(|&(field, _)| self.axes[field].side)
    }

    /// Whether the two are numbered in one order, and differ at most in the range of its first field.
    pub fn has_rows_of(&self, other: &Self) -> bool {
        let (own, others) = (self.region(), other.region());
        self.order == other.order && self.order.iter().skip(1).all(|&(field, _)| own[field] == others[field])
    }

    /// This grid stretched down to `corner`, if it is not empty and has nothing below that.
    pub fn down_to(&self, corner: &[i64]) -> Option<Self> {
        let range = |(range, &low): (RangeInclusive<i64>, &i64)| (low <= *range.start()).then(|| low..=*range.end());
        let region: Vec<_> = self.region().into_iter().zip(corner).map(range).collect::<Option<_>>()?;
        Self::new(&region).filter(|_| self.len > 0)
    }

    #[inline(always)]
    pub fn index(&self, position: &[i64]) -> Option<usize> {
        index(&self.axes, self.origin, position)
    }

    /// `FIELDS` is the grid's number of fields, or 0 for any.
    pub fn indexer<const FIELDS: usize>(&self) -> Indexer<'_, FIELDS> {
        Indexer { copies: std::array::from_fn(|field| self.axes[field]), axes: &self.axes, origin: self.origin }
    }

    pub fn position(&self, mut index: usize) -> Words {
        let mut position = Words::from_elem(0, self.fields());
        for &(field, counts_down) in self.order.iter().rev() {
            let Axis { low, side, .. } = self.axes[field];
            position[field] = low + if counts_down { side - 1 - index % side } else { index % side } as i64;
            index /= side;
        }
        position
    }

    /// Cuts a range of indices into runs.
    pub fn runs(&self, mut indices: Range<usize>) -> impl Iterator<Item = Run> {
        std::iter::from_fn(move || {
            let &(field, counts_down) = self.order.last().filter(|_| !indices.is_empty())?;
            let side = self.axes[field].side;
            let len = indices.len().min(side - indices.start % side);
            let run = Run { first: self.position(indices.start), len, field, step: if counts_down { -1 } else { 1 } };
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
    origin: usize,
}

impl<const FIELDS: usize> Indexer<'_, FIELDS> {
    #[inline(always)]
    pub fn fields(&self) -> usize {
        if FIELDS == 0 { self.axes.len() } else { FIELDS }
    }

    #[inline(always)]
    pub fn index(&self, position: &[i64]) -> Option<usize> {
        index(if FIELDS == 0 { self.axes } else { &self.copies }, self.origin, position)
    }
}

#[inline(always)]
fn index(axes: &[Axis], origin: usize, position: &[i64]) -> Option<usize> {
    axes.iter().zip(position).try_fold(origin, |index, (axis, &word)| {
        let along = word.wrapping_sub(axis.low) as u64;
        (along < axis.side as u64).then(|| index.wrapping_add(axis.stride.wrapping_mul(along as usize)))
    })
}

/// Positions that differ only in the fastest field. They are neighbours in any grid of the same order that holds them.
#[derive(Clone, Debug)]
pub struct Run {
    pub first: Words,
    pub len: usize,
    field: usize,
    step: i64,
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
        self.first[self.field] = self.first[self.field].wrapping_add(self.step * count as i64);
    }

    /// Takes off the first `count` positions.
    pub fn split_off(&mut self, count: usize) -> Self {
        let taken = Self { len: count, ..self.clone() };
        self.skip(count);
        taken
    }

    /// Appends the fields of each position.
    pub fn write(mut self, words: &mut Vec<i64>) {
        while self.len > 0 {
            words.extend_from_slice(&self.first);
            self.skip(1);
        }
    }
}

/// Cuts `0..len` into ranges of `size`, the last perhaps shorter.
pub fn pieces(len: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len).step_by(size).map(move |start| start..len.min(start + size))
}
