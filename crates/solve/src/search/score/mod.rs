//! The score of a game for points.
//!
//! [`Minimax`] goes first, as it visits only what it needs. Where the fields are words, a table of every position in a
//! box is some thirty times as quick for each. So one is filled once the search has listed a fair share of the box. The
//! search then goes on with the table's help, which nearly always means that it is done.

mod layout;
mod table;

use std::ops::RangeInclusive;
use std::slice;
use std::time::Duration;

use itertools::Itertools;
use lastmove_game::{Budget, Error, Fault, Limit, Position, Result, Span, are_words};
use tracing::info;

use super::keys::Key;
use super::lister::Space;
use super::minimax::{Minimax, Payoff, Progress};
use super::{QUANTUM, Search};
use crate::drift::MOST_FIELDS;
use table::{Plan, ScoreTable};

/// A table is filled when search has listed one position for this many of its cells.
pub const TABLE_SHARE: u64 = 128;
/// Playing games out to find the box may list this many times as many moves as the search has, each far more cheaply.
const PLAYOUT_SHARE: u64 = 16;
/// A table for a box of questions may have this many cells for each.
const CELLS_A_ROW: u64 = 16;
/// A table may always take this long.
const LEAST_TABLE_TIME: Duration = Duration::from_millis(200);

/// What is known of the scores on one board.
pub struct Scores {
    minimax: Minimax,
    table: ScoreTable,
    /// The size of the last table that search had paid for, and that settled its question. The questions of one run are
    /// much alike, so on later boards a table of about that size does not wait for search.
    paid_cells: usize,
}

impl Scores {
    fn new(budget: &Budget) -> Self {
        Self {
            minimax: Minimax::new(Payoff::Points, Space::Positions, budget),
            table: ScoreTable::new(budget),
            paid_cells: 0,
        }
    }

    /// Forgets the scores, for another board.
    pub fn clear(&mut self, budget: &Budget) {
        self.minimax = Self::new(budget).minimax;
        self.table.clear();
    }
}

/// How far one question has got with a table of its own.
enum TableStage {
    /// The search is too short to have paid for a look at the box.
    Unplanned,
    Planned(Plan),
    /// There has been a table, or none can help.
    Done,
}

impl Search {
    /// The score of a position. `None` if that takes more than `allowed` work. `with_table` lets a table be made.
    pub fn score(&mut self, position: &Position, allowed: u64, with_table: bool) -> Result<Option<i64>> {
        let key = self.lead.machine.key(position)?;
        let root = Key::new(&key);
        let mut scores = self.take_scores();
        let mut score = Ok(scores.table.get(root).or(scores.minimax.value(root)));
        if score == Ok(None) && allowed > 0 {
            let words = position.words().filter(|_| with_table && are_words(self.game.fields()));
            score = self.search_score(&mut scores, root, words, allowed);
            scores.minimax.end(self.budget());
        }
        self.scores = Some(scores);
        score
    }

    fn search_score(
        &mut self,
        Scores { minimax, table, paid_cells }: &mut Scores,
        root: Key,
        words: Option<Vec<i64>>,
        allowed: u64,
    ) -> Result<Option<i64>> {
        let (started, mut stage) = (self.budget().stopwatch(), TableStage::Unplanned);
        if self.work == 0 {
            info!(target: "lastmove", "search begins, by minimax with a hash table, for `score`");
        }
        minimax.begin(root, self.budget())?;
        while minimax.work < allowed {
            let before = minimax.work;
            let until = (before + (2 * QUANTUM).max(before / 4)).min(allowed);
            let progress = minimax.run(&mut self.lead, until, |key| table.get(key));
            self.count_work(minimax.work - before);
            match progress? {
                Progress::Finished(score) => return Ok(Some(score)),
                Progress::Loop(key) => return Err(loop_in_a_game_for_points(&self.lead.machine.position(&key)?)),
                Progress::TooWide => return Err(Limit::Work.into()),
                Progress::OutOfWork => {}
            }
            let Some(words) = &words else { continue };
            if let TableStage::Unplanned = stage {
                stage = layout::plan(
                    &mut self.lead.machine,
                    self.game.fields(),
                    slice::from_ref(words),
                    PLAYOUT_SHARE * minimax.work,
                )?;
            }
            let TableStage::Planned(plan @ Plan { layout, .. }) = &stage else { continue };
            let is_paid_for = layout.cells() as u64 / TABLE_SHARE <= minimax.listed;
            if is_paid_for || layout.cells() / 2 <= *paid_cells {
                let searching_all =
                    started.elapsed() * u32::try_from(layout.cells() as u64 / minimax.listed).unwrap_or(u32::MAX);
                self.fill_table(table, plan, searching_all);
                if let Some(score) = table.get(root) {
                    *paid_cells = if is_paid_for { layout.cells() } else { *paid_cells };
                    return Ok(Some(score));
                }
                (stage, *paid_cells) = (plan.safer().map_or(TableStage::Done, TableStage::Planned), 0);
            }
        }
        Ok(None)
    }

    /// Fills a table around these positions, if one of about their number suits them. Searching them all would take
    /// about `searching_all`.
    pub fn tabulate_scores(&mut self, ranges: &[RangeInclusive<i64>], searching_all: Duration) -> Result<()> {
        if ranges.len() > MOST_FIELDS {
            return Ok(());
        }
        let count = |range: &RangeInclusive<i64>| range.end().abs_diff(*range.start()).saturating_add(1);
        let positions = ranges.iter().map(count).fold(1, u64::saturating_mul);
        let corners = ranges.iter().map(|range| [*range.start(), *range.end()].into_iter().dedup().collect_vec());
        let corners = corners.multi_cartesian_product().collect_vec();
        let work = positions.saturating_mul(PLAYOUT_SHARE);
        if let TableStage::Planned(Plan { layout, .. }) =
            layout::plan(&mut self.lead.machine, self.game.fields(), &corners, work)?
            && layout.cells() as u64 / CELLS_A_ROW <= positions
        {
            let mut scores = self.take_scores();
            self.fill_table(&mut scores.table, &Plan { layout, reach: None }, searching_all);
            self.scores = Some(scores);
        }
        Ok(())
    }

    /// The box holds positions that play never reaches, where the rules may well run for ever. So a table gets only as
    /// long as searching all its cells would take.
    fn fill_table(&mut self, table: &mut ScoreTable, plan: &Plan, searching_all: Duration) {
        let budget = self.budget().clone();
        self.lead.set_budget(&budget.slice(Some(LEAST_TABLE_TIME + searching_all)));
        table.fill(&mut self.lead.machine, plan, &self.lead.budget);
        self.lead.set_budget(&budget);
    }

    fn take_scores(&mut self) -> Box<Scores> {
        self.scores.take().unwrap_or_else(|| Box::new(Scores::new(self.budget())))
    }
}

fn loop_in_a_game_for_points(position: &Position) -> Error {
    let cause = format!("play can return to {position}, and a game for points with a loop has no score");
    Fault::new(Span::default(), cause)
        .help("make all play end, as with a field that counts the moves or the passes")
        .into()
}
