//! Answers for whole regions.

use std::ops::{ControlFlow, RangeInclusive};
use std::time::Duration;

use lastmove_game::{Bounds, Error, Field, Goal, Kind, Limit, Position, Result};
use lastmove_laws::Basis;
use lastmove_solve::{Questions, Region, Summary};

use crate::verdict::goal_in;
use crate::{Session, Topic, Verdict};

/// How long a preview tries each size, where none is asked for.
const QUICK: Duration = Duration::from_millis(250);

/// An integer field that takes more than one value in a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    /// Its place among the question's fields.
    pub index: usize,
    pub name: String,
    pub values: RangeInclusive<i64>,
}

/// The fields that vary in a region, if those are integers and no other field is a collection.
pub fn axes(fields: &[Field], region: &Region) -> Option<Vec<Axis>> {
    let extents = region.words(fields)?.into_iter().enumerate();
    let varying = extents.filter(|(_, values)| values.start() < values.end() || fields.len() == 1);
    let axis = |(index, values): (usize, _)| {
        (fields[index].kind == Kind::Int).then(|| Axis { index, name: fields[index].name.clone(), values })
    };
    varying.map(axis).collect()
}

/// A table that is small enough to hold.
#[derive(Clone, Debug)]
pub struct Preview {
    pub size: Option<u64>,
    /// Such as `the alphabet 'a-z'`, where the questions hold strings.
    pub spelling: Option<String>,
    pub rows: Vec<(Position, Verdict)>,
    /// Why rows are missing. [`Limit::Work`] stands for the cap on rows.
    pub stopped: Option<Limit>,
    /// Whether the size is less than usual, because the next one was too slow.
    pub is_reduced: bool,
}

/// What a table comes to.
#[derive(Clone, Copy, Debug)]
pub struct Counts {
    pub summary: Summary,
    pub goal: Goal,
    pub basis: Basis,
    /// The limit that has left all but the first rows uncounted.
    pub stopped: Option<Limit>,
}

impl Counts {
    /// The numbers that bear on the goal, each with its name.
    pub fn entries(&self) -> Vec<(&'static str, Option<i128>)> {
        let summary @ Summary { positions, wins, losses, draws, .. } = self.summary;
        let counts = [("positions", positions), ("wins", wins), ("losses", losses), ("draws", draws)];
        let mut entries = counts.map(|(name, count)| (name, Some(count.into()))).to_vec();
        match self.goal {
            Goal::Wins => {}
            Goal::Grundy => entries.extend([
                ("grundy_sum", summary.grundy_sum.try_into().ok()),
                ("grundy_max", summary.grundy_max.map(i128::from)),
            ]),
            Goal::Score => entries.extend([
                ("score_sum", Some(summary.score_sum)),
                ("score_min", summary.score_min.map(i128::from)),
                ("score_max", summary.score_max.map(i128::from)),
            ]),
            Goal::Remoteness => entries.extend([
                ("remoteness_sum", summary.remoteness_sum.try_into().ok()),
                ("remoteness_max", summary.remoteness_max.map(i128::from)),
            ]),
        }
        entries
    }
}

impl Session {
    /// The questions within `ranges`, such as `a=0..20`, and up to `size`. What those leave open is about a screenful.
    pub fn region(&self, ranges: &[String], size: Option<u64>) -> Result<Region> {
        Region { bounds: Bounds::parse(ranges, self.game().question())?, size }.or_default(self.game(), self.budget())
    }

    /// Gives `row` each question of the region with its verdict, as it is found, so the rows before an error are good.
    /// Returns the least sure basis, or `None` if the region holds no question.
    pub fn table<E: From<Error>>(
        &mut self,
        region: &Region,
        topic: Topic,
        mut row: impl FnMut(&Position, Verdict) -> Result<(), E>,
    ) -> Result<Option<Basis>, E> {
        let mut least_sure = None;
        let mut row = |question: &Position, verdict: Verdict| {
            least_sure = least_sure.max(Some(verdict.basis));
            row(question, verdict)
        };
        match topic {
            Topic::Opening(goal) => {
                let mut taken = Ok(());
                let ending = self.engine.table(region, goal, |question, answer, basis| {
                    let Err(failure) = row(question, Verdict::of(answer, basis)) else {
                        return ControlFlow::Continue(());
                    };
                    taken = Err(failure);
                    ControlFlow::Break(())
                });
                taken?;
                ending?;
            }
            Topic::Printed => {
                for question in Questions::table(self.game(), region, self.budget())? {
                    let question = question?;
                    row(&question, self.ask(&question, topic)?)?;
                }
            }
        }
        Ok(least_sure)
    }

    /// The counts of a table of openings, and much faster where a kernel applies. A limit is no error.
    pub fn summary(&mut self, region: &Region, goal: Goal) -> Result<Counts> {
        let (goal, mut counted) = (goal_in(self.game(), goal)?, (Summary::default(), Basis::Search));
        let stopped = match self.engine.count(region, goal, &mut counted) {
            Err(Error::Limit(limit)) => Some(limit),
            ending => ending.map(|()| None)?,
        };
        Ok(Counts { summary: counted.0, goal, basis: counted.1, stopped })
    }

    /// At most `most_rows` of the table up to `size`. A limit is no error: it gives the rows settled by then.
    pub fn preview(&mut self, size: Option<u64>, topic: Topic, most_rows: usize) -> Result<Preview> {
        self.preview_within(None, size, topic, most_rows)
    }

    /// The preview of the `usual` size, or in a game too hard for that, the largest that comes quickly. Rules that are
    /// slow from the very first position get all the time there is.
    pub fn quick_preview(&mut self, usual: Option<u64>, topic: Topic, most_rows: usize) -> Result<Preview> {
        let first = self.preview_within(Some(QUICK), usual, topic, most_rows)?;
        if first.stopped != Some(Limit::Time) {
            return Ok(first);
        }
        let mut best = None;
        for size in 1..=first.size.or(usual).unwrap_or(0) {
            let next = self.preview_within(Some(QUICK), Some(size), topic, most_rows)?;
            if next.stopped.is_some() {
                best = best.map(|best| Preview { is_reduced: true, ..best });
                break;
            }
            best = Some(next);
        }
        best.filter(|best| !best.rows.is_empty()).map_or_else(|| self.preview(usual, topic, most_rows), Ok)
    }

    fn preview_within(
        &mut self,
        time: Option<Duration>,
        size: Option<u64>,
        topic: Topic,
        most_rows: usize,
    ) -> Result<Preview> {
        let (region, mut rows) = (self.region(&[], size)?, Vec::new());
        let keep = |question: &Position, verdict| {
            if rows.len() == most_rows {
                return Err(Error::Limit(Limit::Work));
            }
            rows.push((question.clone(), verdict));
            Ok(())
        };
        let stopped = match self.within(&self.budget().slice(time), |session| session.table(&region, topic, keep)) {
            Ok(_) => None,
            Err(Error::Limit(limit)) => Some(limit),
            Err(error) => return Err(error),
        };
        Ok(Preview {
            size: region.size,
            spelling: region.spelling(self.game().question()),
            rows,
            stopped,
            is_reduced: false,
        })
    }
}
