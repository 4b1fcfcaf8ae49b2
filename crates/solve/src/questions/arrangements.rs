//! Sequences of one length over sorted items, in dictionary order.

use std::hash::Hash;

use itertools::Itertools;

/// What holds between the items of a sequence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Order {
    /// No item is less than the one before.
    pub rising: bool,
    /// No item is greater than the one before.
    pub falling: bool,
    pub distinct: bool,
}

impl Order {
    /// As much of this order as holds between `items`.
    pub fn kept_by<T: Ord + Hash>(self, items: &[T]) -> Self {
        Self {
            rising: self.rising && items.is_sorted(),
            falling: self.falling && items.iter().rev().is_sorted(),
            distinct: self.distinct && items.iter().all_unique(),
        }
    }
}

pub struct Arrangements<T> {
    items: Vec<T>,
    /// The indices of the items of which each sequence must hold one, if it must.
    marked: Option<Vec<usize>>,
    len: usize,
    order: Order,
    chosen: Vec<usize>,
    begun: bool,
}

impl<T> Arrangements<T> {
    /// With `marked`, only the sequences that hold an item whose flag is set.
    pub fn new(items: Vec<(T, bool)>, len: usize, order: Order, marked: bool) -> Self {
        let marked = marked.then(|| (0..items.len()).filter(|&at| items[at].1).collect());
        let impossible = order.distinct && len > items.len()
            || marked.as_ref().is_some_and(|marked: &Vec<_>| len == 0 || marked.is_empty());
        Self {
            items: items.into_iter().map(|(item, _)| item).collect(),
            marked,
            len,
            order,
            chosen: Vec::new(),
            begun: impossible,
        }
    }

    /// The first index from `from` on that can follow those chosen.
    fn following(&self, from: usize) -> Option<usize> {
        let (Order { rising, falling, distinct }, before) = (self.order, self.chosen.last().copied());
        let left = self.len - self.chosen.len() - 1;
        let room = if distinct { left } else { 0 };
        let low = from.max(before.filter(|_| rising).unwrap_or(0)).max(if falling { room } else { 0 });
        let end =
            before.filter(|_| falling).map_or(self.items.len() - if rising { room } else { 0 }, |before| before + 1);
        let free = |at: &usize| !distinct || !self.chosen.contains(at);
        match &self.marked {
            Some(marked) if left == 0 && self.chosen.iter().all(|at| marked.binary_search(at).is_err()) => {
                marked[marked.partition_point(|&at| at < low)..].first().copied().filter(|&at| at < end)
            }
            _ => (low..end).find(free),
        }
    }
}

impl<T: Clone> Iterator for Arrangements<T> {
    type Item = Vec<T>;

    fn next(&mut self) -> Option<Vec<T>> {
        let mut from = if std::mem::replace(&mut self.begun, true) { self.chosen.pop()? + 1 } else { 0 };
        while self.chosen.len() < self.len {
            from = match self.following(from) {
                Some(at) => {
                    self.chosen.push(at);
                    0
                }
                None => self.chosen.pop()? + 1,
            };
        }
        Some(self.chosen.iter().map(|&at| self.items[at].clone()).collect())
    }
}

#[cfg(test)]
mod tests {
    use itertools::{iproduct, repeat_n};

    use super::*;

    #[test]
    fn every_order_agrees_with_a_filter() {
        let both = [false, true];
        for (rising, falling, distinct, marked, len) in iproduct!(both, both, both, both, 0..6) {
            let fits = |row: &Vec<i32>| {
                (!rising || row.is_sorted())
                    && (!falling || row.iter().rev().is_sorted())
                    && (!distinct || row.iter().all_unique())
                    && (!marked || row.iter().any(|item| item % 3 == 0))
            };
            let items = (0..4).map(|item| (item, item % 3 == 0)).collect();
            let found = Arrangements::new(items, len, Order { rising, falling, distinct }, marked).collect_vec();
            assert_eq!(found, repeat_n(0..4, len).multi_cartesian_product().filter(fits).collect_vec());
        }
    }
}
