//! A finished table, as the rest of lastmove reads it.

use std::ops::Range;

use lastmove_game::{Answer, Budget, Limit, Result};
use lastmove_rules::Game;
use rayon::prelude::*;

use crate::asked::Asked;
use crate::cells::{self, LOSS};
use crate::grid::{Grid, Region, pieces};
use crate::solution::Solution;
use crate::summary::Summary;

/// The answers for a box of positions.
pub struct Table {
    pub(crate) solution: Solution,
    pub(crate) grid: Grid,
    /// Whether numbers are reported as Grundy values.
    pub(crate) has_values: bool,
    /// The moves of a tuned kernel all lead down.
    pub(crate) play_ends: bool,
    pub(crate) game: Game,
}

impl Table {
    /// `None` for a position that the table does not settle, which search may still answer.
    pub fn get(&self, position: &[i64]) -> Option<Answer> {
        let entry = self.solution.cells.get(self.index(position)?);
        let grundy = (self.has_values && entry < LOSS).then_some(entry.into());
        Some(Answer { grundy, ..cells::outcome(entry)?.into() })
    }

    /// Counts the positions of `region` that `valid` accepts, far faster than one [`Table::get`] for each.
    /// For a game with `start` it counts every position. `None` unless the table settles them all.
    pub fn summary(&self, region: &Region, budget: &Budget) -> Result<Option<Summary>> {
        let asked = Asked::new(&self.game, region).filter(|_| region.len() == self.grid.fields());
        let Some(asked) = asked.map(|asked| asked.in_order(self.grid.order())) else { return Ok(None) };
        let share = |share: Range<usize>| -> Result<Option<Summary>> {
            let (mut machine, mut total) = (asked.machine(&self.game, budget)?, Summary::default());
            for piece in pieces(share.len(), Summary::PIECE) {
                budget.check()?;
                let piece = share.start + piece.start..share.start + piece.end;
                let Some(stretches) = asked.stretches(piece, &self.grid, machine.as_mut())? else { return Ok(None) };
                for stretch in stretches {
                    let Some(counts) = Summary::of(&self.solution.cells, stretch) else { return Ok(None) };
                    total = total.merged(counts);
                }
            }
            Ok(Some(total))
        };
        let size = asked.grid.len().div_ceil(rayon::current_num_threads()).max(32 * Summary::PIECE);
        let shares: Vec<_> = pieces(asked.grid.len(), size).collect();
        let totals: Option<Vec<Summary>> = shares.into_par_iter().map(share).collect::<Result<_>>()?;
        let total = totals.map(|totals| totals.into_iter().fold(Summary::default(), Summary::merged));
        Ok(total
            .map(|total| if self.has_values { total } else { Summary { grundy_sum: 0, grundy_max: None, ..total } }))
    }

    /// The limit that cut the work short, if one did.
    pub fn stopped(&self) -> Option<Limit> {
        self.solution.stopped
    }

    /// The kernel's name in words, such as "sparse space".
    pub fn method(&self) -> &'static str {
        self.solution.method
    }

    /// Whether all play from the settled positions is known to end.
    pub fn play_ends(&self) -> bool {
        self.play_ends
    }

    fn index(&self, position: &[i64]) -> Option<usize> {
        if position.len() == self.grid.fields() { self.grid.index(position) } else { None }
    }
}
