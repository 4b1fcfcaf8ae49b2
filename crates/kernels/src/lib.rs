//! Fast ways to solve games whose fields are all integers.
//!
//! [`Kernels`] reads a game's rules as logic, and picks a tuned kernel if they fall into one of its classes. Any
//! other game gets a dense table that is filled by running its rules. `docs/kernels.md` describes each.
//!
//! ```
//! use lastmove_game::{Budget, Goal};
//! use lastmove_kernels::Kernels;
//! use lastmove_rules::Game;
//!
//! let game = Game::from_text("def moves(n):\n    return [n - k for k in (1, 3, 4) if k <= n]")?;
//! let budget = Budget::unlimited();
//! let kernels = Kernels::new(&game).expect("its field is an integer");
//!
//! let table = kernels.table(&[0..=100_000], Goal::Grundy, &budget)?.expect("it fits in memory");
//! assert_eq!(table.get(&[100_000]).and_then(|answer| answer.grundy), Some(3));
//!
//! let period = kernels.period(Goal::Grundy, 1000, &budget)?.expect("a finite set of steps has one");
//! assert_eq!((period.preperiod, period.period, period.at(10u64.pow(18))), (0, 7, 1));
//! # Ok::<(), lastmove_game::Error>(())
//! ```

mod asked;
mod breaking;
mod cells;
mod class;
mod dense;
mod divisors;
mod grid;
mod lanes;
mod memory;
mod period;
mod recurrence;
mod slides;
mod steps;
mod summary;
mod table;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use lastmove_game::{Budget, Goal, Limit, Result, are_words};
use lastmove_rules::Game;

use asked::Asked;
use cells::Play;
use class::{Class, StepRule};
use grid::Grid;
use lanes::Isa;
pub use memory::room;
pub use period::{Period, Theorem};
use steps::Steps;
pub use summary::Summary;
use table::Solution;
pub use table::Table;

/// A box of positions: one range for each parameter of `moves`.
pub type Region = [RangeInclusive<i64>];

/// A smaller table is filled sooner than its rules are classified.
const SMALLEST_TUNED: u64 = 1000;

/// The kernels that apply to one game. They use the threads of the current `rayon` pool.
pub struct Kernels {
    game: Game,
    class: OnceLock<Option<Class>>,
}

impl Kernels {
    /// `None` unless every parameter of `moves` is an `int` or a `bool`, and the game is not for points. The rules are
    /// classified when that is first needed, which can take some milliseconds.
    pub fn new(game: &Game) -> Option<Self> {
        let words = !game.fields().is_empty() && are_words(game.fields());
        (words && !game.scores()).then(|| Self { game: game.clone(), class: OnceLock::new() })
    }

    /// Whether the rules fall into a class with a kernel of its own. A table is then the best way to answer
    /// even one question. Otherwise a table runs the rules on every position below the region, which pays for one
    /// question only once search has met a fair share of [`Kernels::size`] positions.
    pub fn is_tuned(&self, budget: &Budget) -> bool {
        self.class(budget).is_some()
    }

    /// About how many positions a table for `region` holds.
    pub fn size(&self, region: &Region) -> u64 {
        Grid::below(region).map_or(u64::MAX, |grid| grid.len() as u64)
    }

    /// Solves every position of `region` that `valid` accepts, and those that they lead to.
    ///
    /// `None` declines, and search must answer: the table would not fit in memory, moves go too far outside it,
    /// sums have no Grundy values, or the rules fail. When the budget runs out the table keeps what was finished:
    /// see [`Table::stopped`]. Positions are those of `moves`, so a game with `start` must apply that first.
    pub fn table(&self, region: &Region, goal: Goal, budget: &Budget) -> Result<Option<Table>> {
        let asked = Asked::new(&self.game, region).filter(|asked| asked.grid.fields() == self.game.fields().len());
        let Some(asked) = asked else { return Ok(None) };
        let tuned = self.tuned(&asked.grid, goal, budget);
        let play_ends = tuned.is_some();
        let solved = tuned.or_else(|| {
            budget.check().ok()?;
            let grid = Grid::below(&asked.grid.region())?;
            let solution = dense::Job::new(&self.game, &asked, &grid, goal, budget).solve().ok()?;
            Some((grid, solution))
        });
        // A kernel that fails has declined, unless the budget is why.
        let Some((grid, solution)) = solved else { return Ok(budget.check().map(|()| None)?) };
        let valued = self.play(goal) == Play::Values;
        Ok(Some(Table { solution, grid, valued, play_ends, game: self.game.clone() }))
    }

    /// Whether [`Kernels::period`] has a theorem for these rules.
    pub fn may_have_period(&self, budget: &Budget) -> bool {
        match self.class(budget) {
            Some(Class::TakeAndBreak(rules)) => rules.octal_code().is_some(),
            Some(Class::Steps(rule)) => rule.largest.is_some(),
            _ => false,
        }
    }

    /// Computes ever more heaps, up to `most`, until a theorem certifies a period. That of an octal game is always
    /// one of Grundy values. `None` if no theorem applies to the rules, or if that many heaps certify none.
    pub fn period(&self, goal: Goal, most: usize, budget: &Budget) -> Result<Option<Period>> {
        let period = match self.class(budget) {
            Some(Class::TakeAndBreak(rules)) => Period::of_octal(rules, most, budget),
            Some(Class::Steps(rule @ StepRule { largest: Some(largest), .. })) if *largest < most => {
                let steps = rule.steps(&self.game, usize::MAX, budget);
                steps.and_then(|steps| Period::of_steps(&steps, self.play(goal), most, budget))
            }
            _ => Err(Limit::Work),
        };
        match period {
            Err(Limit::Work) => Ok(budget.check().map(|()| None)?),
            period => Ok(period?),
        }
    }

    fn class(&self, budget: &Budget) -> Option<&Class> {
        if self.class.get().is_none() {
            let class = Class::of(&self.game, budget);
            // A verdict that the budget cut short is not kept.
            budget.check().ok()?;
            self.class.get_or_init(|| class);
        }
        self.class.get()?.as_ref()
    }

    fn play(&self, goal: Goal) -> Play {
        match goal {
            _ if self.game.misere() => Play::Misere,
            Goal::Wins | Goal::Score | Goal::Remoteness => Play::Outcomes,
            Goal::Grundy => Play::Values,
        }
    }

    /// `None` where no tuned kernel applies, or where it meets what it cannot handle.
    fn tuned(&self, asked: &Grid, goal: Goal, budget: &Budget) -> Option<(Grid, Solution)> {
        let worthwhile = self.size(&asked.region()) >= SMALLEST_TUNED || self.class.get().is_some();
        let class = worthwhile.then(|| self.class(budget))??;
        let corner = if let Class::Slides(rules) = class { &rules.corner[..] } else { &[0] };
        let grid = asked.down_to(corner)?;
        let (len, play) = (grid.len(), self.play(goal));
        let solution = match class {
            Class::Slides(rules) => rules.solve(&grid, play, budget).ok()?,
            _ if len > Steps::MOST_HEAPS => return None,
            // With so few moves, running the rules is the quicker.
            Class::TakeAndBreak(rules) if rules.breaks.is_empty() => return None,
            Class::TakeAndBreak(rules) => rules.solve(Isa::best(), len, budget),
            Class::Steps(rule) => {
                rule.steps(&self.game, len, budget).ok()?.solve(Isa::best(), len, play, budget).ok()?
            }
            Class::Divisors(rules) => rules.solve(len, play, budget),
        };
        (solution.stopped != Some(Limit::Work)).then_some((grid, solution))
    }
}
