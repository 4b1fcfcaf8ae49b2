//! Tables and their counts, from the kernels where those apply and otherwise row by row.

use std::ops::{ControlFlow, RangeInclusive};
use std::time::{Duration, Instant};

use lastmove_game::{Budget, Goal, Position, Result};
use lastmove_rules::Entry;
use tracing::info;

use crate::search::TABLE_SHARE;
use crate::{Answer, Questions, Region, Solver, Summary};

/// The kernels make a long table in stages, each this many times longer than the last, so that rows come early.
const STAGE_GROWTH: i128 = 16;
/// The fewest positions in a stage.
const FIRST_STAGE: i128 = 1 << 12;
/// Fewer scores are searched sooner than a table is compiled.
const LEAST_SCORE_TABLE: i128 = 1 << 14;

impl Solver {
    /// Gives `row` each question of [`Questions::table`] with its answer, until it breaks. Rows come as they are
    /// found, so those before an error are good.
    pub fn table(
        &mut self,
        region: &Region,
        goal: Goal,
        mut row: impl FnMut(&Position, Answer) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut questions = Questions::table(self.game(), region, self.budget())?;
        let ranges = self.kernel_box(&questions, goal);
        let direct = self.suits_kernels(goal);
        let (mut question, mut staged) = (Position(Vec::new()), None);
        let (score_box, started, mut rows) = (self.score_box(&questions), self.budget().stopwatch(), 0);
        while questions.advance(&mut question)? {
            rows += 1;
            if let Some((ranges, _)) = score_box.as_ref().filter(|(_, due)| *due == rows) {
                self.instance.search.tabulate_scores(ranges, started.elapsed() * TABLE_SHARE as u32)?;
            }
            let mut known =
                self.instance.dense.as_ref().filter(|_| direct).and_then(|dense| dense.get(&question, goal));
            if known.is_none()
                && let (Some(dense), Some(ranges), first @ Some(word)) =
                    (&mut self.instance.dense, &ranges, question.first().and_then(|value| value.word()))
                && first > staged
            {
                let stage = stage(ranges, word);
                staged = Some(*stage[0].end());
                dense.tabulate(stage, goal, &mut self.instance.search)?;
                known = dense.get(&question, goal);
            }
            let answer = match known {
                Some(answer) => self.check_turns(|| question.clone().into()).map(|()| answer)?,
                None => self.start(&question).and_then(|opening| crate::oracle::answer(self, &opening, goal))?,
            };
            if row(&question, answer).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The counts of [`Solver::table`], and much faster where a kernel applies.
    pub fn summary(&mut self, region: &Region, goal: Goal) -> Result<Summary> {
        let mut summary = Summary::default();
        self.count(region, goal, false, &mut summary).map(|()| summary)
    }

    /// The same, but after an error `counted` holds the counts of the first rows, unless it held more before. A kernel
    /// counts all its rows or none, so where a limit is likely it should go `in_stages`.
    pub fn count(&mut self, region: &Region, goal: Goal, in_stages: bool, counted: &mut Summary) -> Result<()> {
        let region = region.or_default(self.game(), self.budget())?;
        let mut questions = Questions::table(self.game(), &region, self.budget())?;
        let mut keep = |summary: Summary| *counted = std::cmp::max_by_key(*counted, summary, |it| it.positions);
        if let Some(ranges) = self.kernel_box(&questions, goal) {
            let mut part = if in_stages { stage(&ranges, *ranges[0].start()) } else { ranges.clone() };
            let mut took = Duration::MAX;
            while let Some(dense) = &mut self.instance.dense {
                let began = Instant::now();
                let summary = dense.summary(part.clone(), goal, &mut self.instance.search)?;
                let before = std::mem::replace(&mut took, began.elapsed());
                if let Some(summary) = summary {
                    if let Some(first) = questions.next().transpose()? {
                        self.check_turns(|| first.into())?;
                    }
                    keep(summary);
                }
                let next = match summary {
                    Some(_) if part == ranges => return Ok(()),
                    None if part == ranges => break,
                    Some(_) => stage(&ranges, part[0].end() + 1),
                    // Play may leave a stage, and yet stay in the whole.
                    None => ranges.clone(),
                };
                let is_last_but_one = next != ranges && stage(&ranges, next[0].end() + 1) == ranges;
                part = if is_last_but_one && two_more_fit(before, took, self.budget()) { ranges.clone() } else { next };
            }
        }
        let mut summary = Summary::default();
        let ending = self.table(&region, goal, |_, answer| {
            summary.add(answer);
            ControlFlow::Continue(())
        });
        keep(summary);
        ending
    }

    /// In a game for points whose questions are a large box of positions: the box, and the row at which search has paid
    /// for a table of them all.
    fn score_box(&self, questions: &Questions) -> Option<(Vec<RangeInclusive<i64>>, i128)> {
        let suits = self.game().scores() && self.instance.uses_tables && !self.game().has(Entry::Start);
        let ranges = questions.ranges().filter(|ranges| suits && cells(ranges) >= LEAST_SCORE_TABLE)?;
        Some((ranges.to_vec(), cells(ranges) / i128::from(TABLE_SHARE)))
    }

    /// Whether the questions are positions, and what is asked of them is something that the kernels compute.
    fn suits_kernels(&self, goal: Goal) -> bool {
        matches!(goal, Goal::Wins | Goal::Grundy) && !self.game().has(Entry::Start)
    }

    /// The box of a table whose questions are positions of words, unless it is a speck in the table that the kernels
    /// would make for it. Those few questions may be quick to search.
    fn kernel_box(&self, questions: &Questions, goal: Goal) -> Option<Vec<RangeInclusive<i64>>> {
        let (dense, ranges) = (self.instance.dense.as_ref()?, questions.ranges().filter(|ranges| cells(ranges) > 0)?);
        let obstacle = if !self.suits_kernels(goal) {
            "the kernels know no `start`, and find only outcomes and Grundy values"
        } else if i128::from(dense.size(ranges)) / 64 > cells(ranges) {
            "its rows would be a speck in the table that they depend on"
        } else {
            return Some(ranges.to_vec());
        };
        info!(target: "lastmove", "no dense table for the whole range: {obstacle}");
        None
    }
}

/// Whether the stage after the next is likely to end in time, to judge by what the last two took. The next, which is a
/// fair share of all the work, is then left out.
fn two_more_fit(before: Duration, latest: Duration, budget: &Budget) -> bool {
    let growth = latest.div_duration_f64(before).max(STAGE_GROWTH as f64);
    budget.time_left().is_none_or(|left| latest.as_secs_f64() * growth * growth < left.as_secs_f64())
}

fn width(range: &RangeInclusive<i64>) -> i128 {
    (i128::from(*range.end()) - i128::from(*range.start()) + 1).max(0)
}

fn cells(ranges: &[RangeInclusive<i64>]) -> i128 {
    ranges.iter().map(width).fold(1, i128::saturating_mul)
}

/// The smallest stage of the box whose first field reaches `word`.
fn stage(ranges: &[RangeInclusive<i64>], word: i64) -> Vec<RangeInclusive<i64>> {
    let (start, mut len) = (*ranges[0].start(), width(&ranges[0]));
    let least = width(&(start..=word)).max(FIRST_STAGE / cells(&ranges[1..]));
    while len / STAGE_GROWTH >= least {
        len /= STAGE_GROWTH;
    }
    [&[start..=(i128::from(start) + len - 1) as i64], &ranges[1..]].concat()
}
