//! The positions of a region that `valid` accepts.

use std::ops::Range;

use lastmove_game::{Budget, Result};
use lastmove_rules::{Entry, Game, Machine};

use crate::grid::{Grid, Order, Region, Run};
use crate::valid::valid_box;

pub struct Asked {
    /// A box around them.
    pub grid: Grid,
    /// Whether `valid` must be run on each position of the box.
    pub must_run_valid: bool,
}

impl Asked {
    /// With a `start`, `valid` speaks of questions and not of positions, so it is ignored.
    pub fn new(game: &Game, region: &Region) -> Option<Self> {
        if !game.has(Entry::Valid) || game.has(Entry::Start) {
            return Some(Self { grid: Grid::new(region)?, must_run_valid: false });
        }
        let exact = valid_box(game, region);
        Some(Self { grid: Grid::new(exact.as_deref().unwrap_or(region))?, must_run_valid: exact.is_none() })
    }

    /// The same positions, in the order of a table's cells.
    pub fn in_order(self, order: &Order) -> Self {
        Self { grid: self.grid.in_order(order), ..self }
    }

    /// What [`Asked::runs`] needs on a thread that has no machine of its own.
    pub fn machine(&self, game: &Game, budget: &Budget) -> Result<Option<Machine>> {
        self.must_run_valid.then(|| game.machine(budget)).transpose()
    }

    /// The indices in `table` of the valid positions among some of the box, in as few ranges as can be. `None` if one of
    /// them is not there.
    pub fn stretches(
        &self,
        indices: Range<usize>,
        table: &Grid,
        machine: Option<&mut Machine>,
    ) -> Result<Option<Vec<Range<usize>>>> {
        if table.order() != self.grid.order() {
            return Ok(None);
        }
        let stretch = |first: &[i64], last: &[i64]| Some(table.index(first)?..table.index(last)? + 1);
        if !self.must_run_valid && !indices.is_empty() && self.grid.has_rows_of(table) {
            let whole = stretch(&self.grid.position(indices.start), &self.grid.position(indices.end - 1));
            return Ok(whole.map(|whole| vec![whole]));
        }
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for run in self.runs(indices, machine)? {
            let Some(next) = stretch(&run.first, &run.last()) else { return Ok(None) };
            match stretches.last_mut() {
                Some(before) if before.end == next.start => before.end = next.end,
                _ => stretches.push(next),
            }
        }
        Ok(Some(stretches))
    }

    /// The valid positions among some of the box, in order.
    fn runs(&self, indices: Range<usize>, machine: Option<&mut Machine>) -> Result<Vec<Run>> {
        let Some(machine) = machine.filter(|_| self.must_run_valid) else {
            return Ok(self.grid.runs(indices).collect());
        };
        let (mut runs, mut rows, mut answers) = (Vec::new(), Vec::new(), Vec::new());
        for mut rest in self.grid.runs(indices) {
            rows.clear();
            answers.clear();
            rest.clone().write(&mut rows);
            machine.ask_rows(Entry::Valid, &rows, &mut answers)?;
            for alike in answers.chunk_by(|a, b| a == b) {
                let run = rest.split_off(alike.len());
                runs.extend(alike[0].then_some(run));
            }
        }
        Ok(runs)
    }
}
