//! Answers for whole regions.

use std::ops::ControlFlow;

use lastmove_game::{Error, Goal, Limit, Position, Result};
use lastmove_kernels::Kernels;
use lastmove_rules::Entry;
use lastmove_solve::{Answer, Questions, Region, Solver, Summary};

use super::{Basis, Engine};

impl Engine {
    /// As [`Solver::table`].
    pub fn table(
        &mut self,
        region: &Region,
        goal: Goal,
        mut row: impl FnMut(&Position, Answer, Basis) -> ControlFlow<()>,
    ) -> Result<()> {
        let (goal, mut given) = (self.attainable(goal), 0);
        // Search starts over after each look for a law, and passes over the rows that are given already.
        while !self.has_law(goal) {
            let search = |solver: &mut Solver| {
                let mut met = 0;
                solver.table(region, goal, |question, answer| {
                    met += 1;
                    if met <= given {
                        return ControlFlow::Continue(());
                    }
                    given = met;
                    row(question, answer, Basis::Search)
                })
            };
            if self.patiently(goal, || reach(region), search)?.is_some() {
                return Ok(());
            }
        }
        for (question, index) in Questions::table(self.game(), region, &self.budget)?.zip(0..) {
            let question = question?;
            if index >= given {
                let (answer, basis) = self.by_law(&question, goal)?.map_or_else(|| self.answer(&question, goal), Ok)?;
                if row(&question, answer, basis).is_break() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// As [`Solver::summary`].
    pub fn summary(&mut self, region: &Region, goal: Goal) -> Result<(Summary, Basis)> {
        let mut counted = (Summary::default(), Basis::Search);
        self.count(region, goal, &mut counted).map(|()| counted)
    }

    /// As [`Solver::count`].
    pub fn count(&mut self, region: &Region, goal: Goal, (counted, weakest): &mut (Summary, Basis)) -> Result<()> {
        let (goal, in_stages) = (self.attainable(goal), self.budget.has_time_limit());
        if !self.options.search_only && self.suits_a_kernel(region) {
            match self.solver.count(region, goal, in_stages, counted) {
                Err(Error::Limit(Limit::Memory)) => self.solver.forget(),
                ending => return ending,
            }
        }
        while !self.has_law(goal) {
            let search = |solver: &mut Solver| solver.count(region, goal, in_stages, counted);
            if self.patiently(goal, || reach(region), search)?.is_some() {
                return Ok(());
            }
        }
        *counted = Summary::default();
        self.table(region, goal, |_, answer, basis| {
            counted.add(answer);
            *weakest = basis.max(*weakest);
            ControlFlow::Continue(())
        })
    }

    /// Whether a tuned kernel counts the region faster than a law, which is asked once for each row.
    fn suits_a_kernel(&self, region: &Region) -> bool {
        let ranges = region.words(self.game().question()).filter(|_| !self.game().has(Entry::Start));
        ranges.is_some_and(|ranges| {
            let rows =
                ranges.iter().fold(1u64, |rows, range| rows.saturating_mul(range.end().abs_diff(*range.start())));
            let is_dense = |kernels: Kernels| kernels.is_tuned(&self.budget) && kernels.size(&ranges) / 4 <= rows;
            rows > 100_000 && !self.game().splits() && Kernels::new(self.game()).is_some_and(is_dense)
        })
    }
}

/// The largest number in the region.
fn reach(region: &Region) -> u64 {
    region.bounds.reach().max(region.size.unwrap_or(0))
}
