//! The table of small positions.

use std::ops::ControlFlow;
use std::time::Duration;

use lastmove_game::period::Tail;
use lastmove_game::{Budget, Error, Goal, Kind, Limit, Position, Result};
use lastmove_laws::{Engine, Options};
use lastmove_rules::Game;
use lastmove_solve::{Answer, Region};
use serde::{Deserialize, Serialize};

use crate::picture::Picture;

/// For no axes, one and two: the size that suits a screen, if we choose it, and the most rows that a browser draws
/// without delay.
const LAYOUTS: [(Option<u64>, u64); 3] = [(None, 1000), (Some(59), 10_000), (Some(20), 101 * 101)];
const QUICK: Duration = Duration::from_millis(250);

#[derive(Deserialize)]
pub struct Details {
    size: Option<u64>,
    #[serde(default)]
    grundy: bool,
}

#[derive(Serialize)]
pub struct Table {
    rows: Vec<Row>,
    /// The names of the one or two integer fields that place each row, or none.
    axes: Vec<String>,
    size: Option<u64>,
    period: Option<usize>,
    /// Why rows are missing.
    unfinished: Option<String>,
}

#[derive(Serialize)]
struct Row {
    picture: Picture,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<Vec<String>>,
    outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<String>,
}

/// The answers within one region.
struct Attempt {
    size: Option<u64>,
    answers: Vec<(Position, Answer)>,
    /// `Limit::Work` stands for the cap on rows.
    stopped: Option<Limit>,
}

pub fn answer(game: &Game, details: Details, budget: &Budget) -> Result<Table> {
    let fields = game.question();
    let placed = fields.len() <= 2 && fields.iter().all(|field| field.kind == Kind::Int);
    let axes: Vec<_> = fields.iter().filter(|_| placed).map(|field| field.name.clone()).collect();
    let (usual, most) = LAYOUTS[axes.len()];
    let largest = if axes.len() == 2 { most.isqrt() } else { most } - 1;

    let mut engine = Engine::new(game, Options::default(), budget)?;
    let mut attempt = |size: Option<u64>, time: Option<Duration>| {
        let region = Region { size, ..Region::default() }.or_default(game, budget)?;
        engine.set_budget(&budget.slice(time));
        Attempt::of(&mut engine, &region, Goal::grundy_if(details.grundy), most)
    };
    let Attempt { size, answers, stopped } = match details.size {
        Some(size) => attempt(Some(size.min(largest)), None)?,
        None => quick_attempt(usual, attempt)?,
    };
    let unfinished = match stopped {
        None => (details.size > Some(largest)).then(|| format!("the page's table stops at size {largest}.")),
        Some(_) if answers.len() as u64 == most => Some(format!("the page's table stops at {most} positions.")),
        Some(limit) if answers.is_empty() => {
            Some(format!("{limit} with no position settled. Is there an endless loop, or endless play?"))
        }
        Some(limit) => Some(format!("{limit}, so the rest of the table is unknown.")),
    };

    let row = |(position, answer): &(Position, Answer)| {
        let (outcome, grundy) = (answer.outcome.name(), answer.grundy.map(|value| value.to_string()));
        let at = position.words().filter(|_| placed).map(|words| words.iter().map(i64::to_string).collect());
        Ok(Row { picture: Picture::plain(position)?, at, outcome, grundy })
    };
    let rows = answers.iter().map(row).collect::<Result<Vec<_>>>()?;
    let period = if axes.len() == 1 { period(&answers, budget) } else { None };
    Ok(Table { rows, axes, size, period, unfinished })
}

impl Attempt {
    fn of(engine: &mut Engine, region: &Region, goal: Goal, most: u64) -> Result<Self> {
        let (mut answers, mut stopped) = (Vec::new(), None);
        let ending = engine.table(region, goal, |position, answer, _| {
            if answers.len() as u64 == most {
                stopped = Some(Limit::Work);
                return ControlFlow::Break(());
            }
            answers.push((position.clone(), answer));
            ControlFlow::Continue(())
        });
        match ending {
            Err(Error::Limit(limit)) => stopped = Some(limit),
            other => other?,
        }
        Ok(Self { size: region.size, answers, stopped })
    }
}

/// The table of the usual size, or in a game too hard for that, the largest that comes quickly. Rules that are slow
/// from the very first position get all the time there is.
fn quick_attempt(
    usual: Option<u64>,
    mut attempt: impl FnMut(Option<u64>, Option<Duration>) -> Result<Attempt>,
) -> Result<Attempt> {
    let first = attempt(usual, Some(QUICK))?;
    if first.stopped != Some(Limit::Time) {
        return Ok(first);
    }
    let mut best = None;
    for size in 1..=first.size.or(usual).unwrap_or(0) {
        let next = attempt(Some(size), Some(QUICK))?;
        if next.stopped.is_some() {
            break;
        }
        best = Some(next);
    }
    best.filter(|best| !best.answers.is_empty()).map_or_else(|| attempt(usual, None), Ok)
}

/// The period with which the rows of one integer end, if `valid` leaves no gaps among them.
fn period(answers: &[(Position, Answer)], budget: &Budget) -> Option<usize> {
    let n = |(position, _): &(Position, Answer)| position[0].word();
    let gapless = n(answers.last()?)?.abs_diff(n(&answers[0])?) == answers.len() as u64 - 1;
    let results: Vec<_> = answers.iter().map(|(_, answer)| (answer.outcome.name(), answer.grundy)).collect();
    Some(Tail::evident(&results, budget).ok()?.filter(|_| gapless)?.period)
}
