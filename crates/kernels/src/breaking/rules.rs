//! The rules of a take-and-break game.

use std::ops::Range;

/// A move takes a fixed number of counters from a heap, and leaves the rest as no heap, one or two.
/// The empty heap has no move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TakeAndBreak {
    /// The heaps that may be taken whole.
    pub wholes: Vec<usize>,
    /// The amounts that may be taken, leaving one heap that is not empty.
    pub takes: Vec<usize>,
    pub breaks: Vec<Break>,
}

/// Takes some counters, perhaps none, and leaves two heaps that are not empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Break {
    pub taken: usize,
    /// Whether the two heaps must differ.
    pub unequal: bool,
}

impl Break {
    /// The sizes that the smaller part of `heap` can have.
    pub fn smaller_parts(self, heap: usize) -> Range<usize> {
        1..heap.saturating_sub(self.taken + usize::from(self.unequal)) / 2 + 1
    }

    /// What is left of `heap` to split, and the smaller parts that go with a `larger` part in this range.
    pub fn with_larger_part(self, heap: usize, larger: Range<usize>) -> (usize, Range<usize>) {
        let (rest, parts) = (heap.saturating_sub(self.taken), self.smaller_parts(heap));
        let beside = |larger| (rest + 1).saturating_sub(larger);
        (rest, parts.start.max(beside(larger.end))..parts.end.min(beside(larger.start)))
    }
}

impl TakeAndBreak {
    pub fn most_taken(&self) -> usize {
        let broken = self.breaks.iter().map(|cut| &cut.taken);
        self.wholes.iter().chain(&self.takes).chain(broken).copied().max().unwrap_or(0)
    }

    pub fn count_moves(&self, heap: usize) -> usize {
        let splits: usize = self.breaks.iter().map(|cut| cut.smaller_parts(heap).len()).sum();
        splits + self.takes.iter().filter(|&&taken| taken < heap).count() + usize::from(self.wholes.contains(&heap))
    }

    /// The code of the game, such as `0.77`, if it is an octal game.
    pub fn octal_code(&self) -> Option<String> {
        let mut digits = vec![b'0'; self.most_taken().max(1) + 1];
        self.wholes.iter().for_each(|&heap| digits[heap] |= 1);
        self.takes.iter().for_each(|&taken| digits[taken] |= 2);
        self.breaks.iter().for_each(|cut| digits[cut.taken] |= 4);
        digits.insert(1, b'.');
        self.breaks.iter().all(|cut| !cut.unequal).then(|| digits.into_iter().map(char::from).collect())
    }

    /// The values of the moves from `heap` that do not break it.
    pub fn unbroken(&self, values: &[u16], heap: usize) -> impl Iterator<Item = u16> {
        let taken = self.takes.iter().filter(move |&&taken| taken < heap).map(move |taken| values[heap - taken]);
        taken.chain(self.wholes.contains(&heap).then_some(0))
    }
}
