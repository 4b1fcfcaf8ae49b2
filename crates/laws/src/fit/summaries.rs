//! Finds a few summaries of a question that decide the target, where no formula in them was found.

use hashbrown::HashMap;
use itertools::Itertools;
use lastmove_game::{Budget, Limit};

use super::terms::Terms;
use super::{Effort, Features, FitTable};
use crate::Goal;
use crate::expr::{Expr, Op};

/// So many of the cheapest features are tried, each with its parity, in sets of at most [`MOST_TOGETHER`].
const CANDIDATES: usize = 24;
const MOST_TOGETHER: usize = 3;
/// Summaries that tell nearly all rows apart would decide anything, so each class must hold this many on average.
const ROWS_A_CLASS: usize = 4;

impl FitTable {
    /// The fewest summaries such that rows which agree on them agree on the target, and of those the coarsest.
    pub fn summaries(&mut self, goal: Goal, features: &Features, budget: &Budget) -> Result<Option<Vec<Expr>>, Limit> {
        let features = features.chosen(self.sample(goal), Effort::Glance, budget)?;
        let terms = Terms::new(self, &features, Effort::Glance, u32::MAX, budget)?;
        let mut columns = Vec::new();
        for term in terms.all.into_iter().filter(|term| term.is_feature).take(CANDIDATES) {
            columns.push((term.fit.expr.with(Op::Mod, 2), term.values.iter().map(|value| value & 1).collect_vec()));
            columns.push((term.fit.expr, term.values));
        }
        let classes = |set: &[&(Expr, Vec<i64>)]| {
            let mut seen = HashMap::new();
            for (row, &target) in self.target.iter().enumerate() {
                let class: [_; MOST_TOGETHER] = std::array::from_fn(|at| set.get(at).map(|column| column.1[row]));
                if *seen.entry(class).or_insert(target) != target {
                    return None;
                }
            }
            Some(seen.len()).filter(|classes| classes * ROWS_A_CLASS <= self.target.len())
        };
        for count in 1..=MOST_TOGETHER {
            budget.check()?;
            let deciding = columns.iter().combinations(count).filter_map(|set| Some((classes(&set)?, set)));
            if let Some((_, set)) = deciding.min_by_key(|(classes, _)| *classes) {
                return Ok(Some(set.into_iter().map(|(summary, _)| summary.clone()).collect()));
            }
        }
        Ok(None)
    }
}
