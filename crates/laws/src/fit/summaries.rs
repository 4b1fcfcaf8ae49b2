//! Finds a few summaries of a question that decide the target, such as its length and how many items are odd.
//!
//! The game is then a table over a few integers. A fit in those alone gets far deeper than one that shares its effort
//! among hundreds of features, and where it finds no formula the summaries are still worth showing.
//!
//! Each feature parts the rows into classes. Sets of features are tried in full, since none need say anything alone.
//! Nearly every set puts two rows that differ into one class within its first few dozen, and is dropped there.

use hashbrown::HashMap;
use itertools::Itertools;
use lastmove_game::{Budget, Limit};

use super::terms::is_moderate;
use super::{Effort, Fit, FitTable};
use crate::Goal;
use crate::expr::{Expr, Op};

/// So many of the cheapest features are tried, in sets of at most [`MOST_TOGETHER`].
const CANDIDATES: usize = 130;
const MOST_TOGETHER: usize = 3;
/// A count of items ranks as if it cost so much less.
const COUNTS_FIRST: u32 = 3;
/// Summaries that tell nearly all rows apart would decide anything, so each class must hold this many on average.
const ROWS_A_CLASS: usize = 3;
/// The fit takes so many features that follow from the summaries, at the cost of a field or a little more.
const FOCUSED: usize = 7;

/// For each row, the number of its class. Classes are numbered as they first appear.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Partition {
    classes: Vec<u32>,
    count: usize,
}

impl Partition {
    fn of<T: std::hash::Hash + Eq>(values: impl IntoIterator<Item = T>) -> Self {
        let mut numbers = HashMap::new();
        let mut number = |value| {
            let next = numbers.len() as u32;
            *numbers.entry(value).or_insert(next)
        };
        let classes = values.into_iter().map(&mut number).collect();
        Self { classes, count: numbers.len() }
    }

    fn meet(&self, other: &Self) -> Self {
        Self::of(self.classes.iter().zip(&other.classes))
    }
}

#[derive(Clone)]
struct Summary {
    fit: Fit,
    parts: Partition,
}

/// The target that each class of two partitions together was seen with, and in which trial.
#[derive(Default)]
struct Ledger {
    cells: Vec<(u32, i64)>,
    trial: u32,
}

impl Ledger {
    /// How many classes the two make together, if that is below `most` and each has one target.
    fn deciding(&mut self, a: &Partition, b: &Partition, target: &[i64], most: usize) -> Option<usize> {
        self.cells.resize(self.cells.len().max(a.count * b.count), (0, 0));
        self.trial += 1;
        let mut count = 0;
        for (&first, &second, &wanted) in itertools::izip!(&a.classes, &b.classes, target) {
            let cell = &mut self.cells[first as usize * b.count + second as usize];
            if cell.0 != self.trial {
                (*cell, count) = ((self.trial, wanted), count + 1);
            }
            if cell.1 != wanted || count >= most {
                return None;
            }
        }
        Some(count)
    }
}

impl FitTable {
    /// The summaries among `features` that decide the target in the fewest classes, each cut to its parity if that will do.
    pub fn summaries(&mut self, features: &[Fit], budget: &Budget) -> Result<Option<Vec<Expr>>, Limit> {
        let candidates = self.candidates(features, budget)?;
        let Some(mut set) = self.deciding(&candidates, budget)? else { return Ok(None) };
        for at in 0..set.len() {
            let mut coarser = set.clone();
            coarser[at] = self.summary(&set[at].fit.then(0, |it| it.with(Op::Mod, 2))).unwrap_or(set[at].clone());
            let classes = self.together(&coarser);
            if coarser[at].parts != set[at].parts && classes.meet(&Partition::of(&self.target)) == classes {
                set = coarser;
            }
        }
        Ok(Some(set.into_iter().map(|summary| summary.fit.expr).collect()))
    }

    /// As [`FitTable::fit`], in the few `features` that follow from the summaries, if there are such.
    pub fn fit_summaries(&mut self, goal: Goal, features: &[Fit], budget: &Budget) -> Result<Option<Fit>, Limit> {
        let candidates = self.candidates(features, budget)?;
        let Some(set) = self.deciding(&candidates, budget)? else { return Ok(None) };
        let classes = self.together(&set);
        let following = candidates.iter().filter(|it| classes.meet(&it.parts) == classes).map(|it| (3, it));
        let focus = set.iter().map(|it| (2, it)).chain(following).unique_by(|(_, it)| &it.fit.expr).take(FOCUSED);
        let focus = focus.map(|(cost, it)| Fit::new(cost, it.fit.expr.clone())).collect_vec();
        let naming: u32 = set.iter().map(|it| it.fit.cost.saturating_sub(2)).sum();
        Ok(self.fit(goal, &focus, Effort::Thorough, u32::MAX, budget)?.map(|fit| fit.then(naming, Expr::clone)))
    }

    fn summary(&mut self, feature: &Fit) -> Option<Summary> {
        let column = self.column(&feature.expr).filter(|column| column.iter().copied().all(is_moderate))?;
        Some(Summary { fit: feature.clone(), parts: Partition::of(column) })
    }

    fn candidates(&mut self, features: &[Fit], budget: &Budget) -> Result<Vec<Summary>, Limit> {
        let is_count = |expr: &Expr| match expr.as_op(Op::Sum) {
            Some([Expr::Each(each)]) => {
                each.term.is_truth() || matches!(each.term.as_op(Op::Mod), Some([_, Expr::Int(2)]))
            }
            _ => false,
        };
        let rank = |fit: &&Fit| fit.cost.saturating_sub(if is_count(&fit.expr) { COUNTS_FIRST } else { 0 });
        let (most, mut found) = (self.target.len() / ROWS_A_CLASS, Vec::new());
        for feature in features.iter().sorted_by_key(rank).unique_by(|fit| &fit.expr) {
            budget.check()?;
            if found.len() < CANDIDATES {
                found.extend(self.summary(feature).filter(|it| (2..most).contains(&it.parts.count)));
            }
        }
        Ok(found)
    }

    fn together(&self, set: &[Summary]) -> Partition {
        set.iter().fold(Partition::of(self.target.iter().map(|_| ())), |all, it| all.meet(&it.parts))
    }

    /// The fewest candidates that decide the target, unless one more does so in half the classes.
    fn deciding(&self, candidates: &[Summary], budget: &Budget) -> Result<Option<Vec<Summary>>, Limit> {
        let distinct = candidates.iter().unique_by(|it| &it.parts).collect_vec();
        let (mut most, mut best, mut ledger) = (self.target.len() / ROWS_A_CLASS, None, Ledger::default());
        for others in 0..MOST_TOGETHER {
            most = if best.is_some() { most / 2 } else { most };
            for first in (0..distinct.len()).combinations(others) {
                budget.check()?;
                let classes = first.iter().fold(self.together(&[]), |all, &at| all.meet(&distinct[at].parts));
                let later = first.last().map_or(0, |at| at + 1)..if classes.count < most { distinct.len() } else { 0 };
                for last in later {
                    if let Some(count) = ledger.deciding(&classes, &distinct[last].parts, &self.target, most) {
                        (most, best) = (count, Some([&first[..], &[last]].concat()));
                    }
                }
            }
        }
        Ok(best.map(|set| set.into_iter().map(|at| distinct[at].clone()).collect()))
    }
}
