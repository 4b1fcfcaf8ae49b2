//! Chooses how a table is filled: by the kernel of the rules' class, else by running the rules, else not at all.
//!
//! Each choice, and each reason for passing a method over, is a `tracing` event with the target `lastmove`.

use std::sync::OnceLock;

use lastmove_game::{Budget, Goal, Result, are_words};
use lastmove_rules::Game;

use crate::asked::Asked;
use crate::cells::Play;
use crate::class::{Class, StepRule};
use crate::decline::{Decline, explain};
use crate::dense;
use crate::grid::{Grid, Order, Region};
use crate::lanes::Isa;
use crate::period::Period;
use crate::solution::Solution;
use crate::steps::Steps;
use crate::table::Table;

/// A smaller table is filled sooner than its rules are classified.
const SMALLEST_TUNED: u64 = 1000;

/// The kernels that apply to one game. They use the threads of the current `rayon` pool.
pub struct Kernels {
    game: Game,
    class: OnceLock<Option<Class>>,
    order: Vec<(usize, bool)>,
}

impl Kernels {
    /// `None` unless every parameter of `moves` is an `int` or a `bool`, and the game is not for points. The rules are
    /// classified when that is first needed, which can take some milliseconds.
    pub fn new(game: &Game) -> Option<Self> {
        if let Err(decline) = fits_an_array(game) {
            explain!("no kernel and no dense table: {decline}");
            return None;
        }
        let order = (0..game.fields().len()).map(|field| (field, false)).collect();
        Some(Self { game: game.clone(), class: OnceLock::new(), order })
    }

    /// Sets the order in which a table is filled by running the rules. Any order gives the same answers, and the quickest
    /// is one in which moves lead to earlier positions. At first every field counts up, and the last is the fastest.
    ///
    /// # Panics
    /// If `order` does not name each field once.
    pub fn fill_in(&mut self, order: &Order) {
        let names = |field| order.iter().any(|&(named, _)| named == field);
        assert!(order.len() == self.order.len() && (0..order.len()).all(names));
        self.order = order.to_vec();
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
    /// After a [`Decline`], search must answer. When the budget runs out the table keeps what was finished: see
    /// [`Table::stopped`]. Positions are those of `moves`, so a game with `start` must apply that first.
    pub fn table(&self, region: &Region, goal: Goal, budget: &Budget) -> Result<Result<Table, Decline>> {
        let table = self.by_best_method(region, goal, budget);
        match &table {
            Ok(table) => explain!("a table of {} positions: {}", table.grid.len(), table.method()),
            Err(decline) => {
                budget.check()?;
                explain!("no dense table, so search takes over: {decline}");
            }
        }
        Ok(table)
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
            _ => Ok(None),
        };
        match period {
            Ok(Some(period)) => return Ok(Some(period)),
            Ok(None) => {}
            Err(Decline::Limit(limit)) => return Err(limit.into()),
            Err(decline) => explain!("no period: {decline}"),
        }
        budget.check()?;
        Ok(None)
    }

    fn class(&self, budget: &Budget) -> Option<&Class> {
        if self.class.get().is_none() {
            let verdict = Class::of(&self.game, budget);
            // A verdict that the budget cut short is not kept.
            budget.check().ok()?;
            self.class.get_or_init(|| {
                verdict.sentences(self.game.source()).for_each(|sentence| explain!("{sentence}"));
                verdict.class
            });
        }
        self.class.get()?.as_ref()
    }

    fn play(&self, goal: Goal) -> Play {
        match goal {
            _ if self.game.misere() => Play::Misere,
            Goal::Grundy => Play::Values,
            Goal::Wins | Goal::Score | Goal::Remoteness => Play::Outcomes,
        }
    }

    fn by_best_method(&self, region: &Region, goal: Goal, budget: &Budget) -> Result<Table, Decline> {
        if region.len() != self.game.fields().len() {
            return Err(Decline::NotWords);
        }
        let asked = Asked::new(&self.game, region).ok_or(Decline::TooManyPositions)?;
        let by_kernel = self.by_kernel(&asked.grid, goal, budget);
        let play_ends = by_kernel.is_ok();
        let (grid, solution) = by_kernel.or_else(|decline| {
            budget.check()?;
            explain!("no kernel for this table: {decline}");
            self.by_running_the_rules(asked, goal, budget)
        })?;
        let has_values = self.play(goal) == Play::Values;
        Ok(Table { solution, grid, has_values, play_ends, game: self.game.clone() })
    }

    fn by_kernel(&self, asked: &Grid, goal: Goal, budget: &Budget) -> Result<(Grid, Solution), Decline> {
        if self.class.get().is_none() && self.size(&asked.region()) < SMALLEST_TUNED {
            return Err(Decline::SmallTable);
        }
        let class = self.class(budget).ok_or(Decline::NoClass)?;
        let corner = if let Class::Slides(rules) = class { &rules.corner[..] } else { &[0] };
        let grid = asked.down_to(corner).ok_or(Decline::OutsideClass)?;
        let (len, play) = (grid.len(), self.play(goal));
        let solution = match class {
            Class::Slides(rules) => rules.solve(&grid, play, budget)?,
            _ if len > Steps::MOST_HEAPS => return Err(Decline::TooManyPositions),
            Class::TakeAndBreak(rules) if rules.breaks.is_empty() => return Err(Decline::NoBreaks),
            Class::TakeAndBreak(rules) => rules.solve(Isa::best(), len, budget)?,
            Class::Steps(rule) => rule.steps(&self.game, len, budget)?.solve(Isa::best(), len, play, budget)?,
            Class::Divisors(rules) => rules.solve(len, play, budget)?,
        };
        Ok((grid, solution))
    }

    fn by_running_the_rules(&self, asked: Asked, goal: Goal, budget: &Budget) -> Result<(Grid, Solution), Decline> {
        let grid = Grid::below(&asked.grid.region()).ok_or(Decline::TooManyPositions)?;
        let (asked, grid) = (asked.in_order(&self.order), grid.in_order(&self.order));
        let solution = dense::solve(&dense::Job::new(&self.game, &asked, &grid, goal, budget)?)?;
        Ok((grid, solution))
    }
}

fn fits_an_array(game: &Game) -> Result<(), Decline> {
    if game.fields().is_empty() || !are_words(game.fields()) {
        return Err(Decline::NotWords);
    }
    if game.scores() { Err(Decline::Points) } else { Ok(()) }
}
