//! Picks, from very many features, the few that say something of the target.
//!
//! A feature is looked at through *lenses*: its residue, or how it compares with a plain *yardstick* such as the
//! length. Each lens sorts the rows into classes, and its score is the number of bits that the target still takes
//! once the class is known, plus the feature's cost. Each lens keeps its own best, so that a parity which explains
//! little alone is not crowded out by many features that all say "it is large".

use itertools::Itertools;

use super::{Effort, Fit, information};
use crate::Goal;

const MOST_YARDSTICKS: usize = 4;
/// How many features each lens keeps.
const KEPT: usize = 5;
/// In an exhaustive fit, so many of the best cost no more than [`FAVOURED_COST`], which lets arithmetic build on them.
const FAVOURED: usize = 8;
const FAVOURED_COST: u32 = 4;
const CELLS: usize = 64;

/// The cell for a feature's value, a yardstick's and the target's.
type Lens = fn(i64, i64, i64) -> i64;

/// Two cells make a class, one for each truth.
const ON_TRUTHS: [Lens; 5] = [
    |x, by, truth| 2 * (2 * (x & 3) + (by & 1)) + truth,
    |x, by, truth| 2 * ((x - by) & 3) + truth,
    |x, by, truth| 2 * ((x - by).clamp(-2, 3) + 2) + truth,
    |x, by, truth| 2 * (2 * ((2 * x - by).signum() + 1) + (by & 1)) + truth,
    |x, by, truth| 2 * (x - by).rem_euclid(3) + truth,
];

/// What is left of the target. All cells make one class.
const ON_NUMBERS: [Lens; 5] = [
    |x, by, target| target - by - x,
    |x, by, target| target - by + x,
    |x, by, target| target + by - x,
    |x, by, target| target + by - 2 * x,
    |x, by, target| 2 * (target - by) - x,
];

pub struct Screen {
    target: Vec<i64>,
    goal: Goal,
    /// The first is zero.
    yardsticks: Vec<Vec<i64>>,
    /// For each yardstick and lens, the best features with their scores, ascending.
    best: Vec<Vec<(f64, Fit)>>,
}

impl Screen {
    pub fn new(target: Vec<i64>, goal: Goal, plainest: impl Iterator<Item = Vec<i64>>) -> Self {
        let varying = plainest.filter(|column| !column.iter().all_equal()).unique().take(MOST_YARDSTICKS);
        let yardsticks = [vec![0; target.len()]].into_iter().chain(varying).collect_vec();
        Self { best: vec![Vec::new(); yardsticks.len() * ON_TRUTHS.len()], target, goal, yardsticks }
    }

    pub fn offer(&mut self, column: &[i64], cost: u32, feature: impl Fn() -> Fit) {
        let (lenses, class) = if self.goal == Goal::Wins { (ON_TRUTHS, 2) } else { (ON_NUMBERS, CELLS) };
        for ((yardstick, lens), best) in self.yardsticks.iter().cartesian_product(lenses).zip(&mut self.best) {
            let mut cells = [0; CELLS];
            for (&x, &by, &target) in itertools::izip!(column, yardstick, &self.target) {
                cells[lens(x, by, target) as usize % CELLS] += 1;
            }
            let mixed = cells.chunks(class).map(|class| class.iter().copied().filter(|&count| count > 0));
            let left: f64 = mixed.filter(|counts| counts.clone().count() > 1).map(information).sum();
            let score = left + f64::from(cost);
            let place = best.partition_point(|other| other.0 <= score);
            if place < KEPT {
                best.insert(place, (score, feature()));
                best.truncate(KEPT);
            }
        }
    }

    pub fn chosen(self, effort: Effort) -> Vec<Fit> {
        // The leaders of the lenses come before the runners-up.
        let ranked = self.best.into_iter().flat_map(|best| best.into_iter().enumerate());
        let ranked = ranked.sorted_by(|a, b| a.0.cmp(&b.0).then(a.1.0.total_cmp(&b.1.0)));
        let mut chosen = ranked.map(|(_, (_, fit))| fit).unique_by(|fit| fit.expr.clone()).collect_vec();
        if effort == Effort::Exhaustive {
            chosen.iter_mut().take(FAVOURED).for_each(|fit| fit.cost = fit.cost.min(FAVOURED_COST));
        }
        chosen
    }
}
