//! The table of small positions.

use lastmove_game::period::Tail;
use lastmove_game::{Budget, Goal, Kind, Limit, Position, Result};
use lastmove_rules::Game;
use lastmove_session::{Options, Preview, Session, Topic, Verdict};
use serde::{Deserialize, Serialize};

use crate::names::{Outcome, Quantity, digits};
use crate::picture::Picture;

/// For no axes, one and two: the size that suits a screen, if we choose it, and the most rows that a browser draws
/// without delay.
const LAYOUTS: [(Option<u64>, usize); 3] = [(None, 1000), (Some(59), 10_000), (Some(20), 101 * 101)];

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "TableDetails"))]
pub struct Details {
    size: Option<u64>,
    #[serde(default)]
    grundy: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Table {
    rows: Vec<Row>,
    quantity: Option<Quantity>,
    /// The names of the one or two integer fields that place each row, or none.
    axes: Vec<String>,
    size: Option<u64>,
    period: Option<usize>,
    spelling: Option<String>,
    /// Why rows are missing.
    unfinished: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[cfg_attr(test, ts(optional_fields))]
struct Row {
    picture: Picture,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<Vec<String>>,
    /// A table of answers has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
}

pub fn answer(game: &Game, details: Details, budget: &Budget) -> Result<Table> {
    let fields = game.question();
    let placed = fields.len() <= 2 && fields.iter().all(|field| field.kind == Kind::Int);
    let axes: Vec<_> = fields.iter().filter(|_| placed).map(|field| field.name.clone()).collect();
    let (usual, most) = LAYOUTS[axes.len()];
    let largest = if axes.len() == 2 { most.isqrt() } else { most } as u64 - 1;

    let topic = Topic::of(game, Goal::grundy_if(details.grundy))?;
    let mut session = Session::new(game, Options::default(), budget)?;
    let Preview { size, spelling, rows, stopped, is_reduced } = match details.size {
        Some(size) => session.preview(Some(size.min(largest)), topic, most)?,
        None => session.quick_preview(usual, topic, most)?,
    };
    let unfinished = match stopped {
        None if is_reduced => {
            let size = size.unwrap_or(0);
            Some(format!(
                "the table stops at size {size}, as the next is slow: a hard game, or an endless loop. A size that you type gets longer."
            ))
        }
        None => (details.size > Some(largest)).then(|| format!("the page's table stops at size {largest}.")),
        Some(_) if rows.len() == most => Some(format!("the page's table stops at {most} positions.")),
        Some(limit @ Limit::Candidates) => Some(format!("{limit}.")),
        Some(limit) if rows.is_empty() => {
            Some(format!("{limit} with no position settled. Is there an endless loop, or endless play?"))
        }
        Some(limit) => Some(format!("{limit}, so the rest of the table is unknown.")),
    };

    let row = |(position, verdict): &(Position, Verdict)| {
        let value = verdict.printed.as_ref().map(|lines| lines.join("\n")).or_else(|| digits(verdict.number(topic)));
        let at = position.words().filter(|_| placed).map(|words| words.iter().map(i64::to_string).collect());
        Ok(Row { picture: Picture::plain(position)?, at, outcome: verdict.outcome().map(Outcome::from), value })
    };
    let period = if axes.len() == 1 { period(&rows, budget) } else { None };
    let rows = rows.iter().map(row).collect::<Result<_>>()?;
    Ok(Table { rows, quantity: Quantity::of(topic), axes, size, period, spelling, unfinished })
}

/// The period with which the rows of one integer end, if `valid` leaves no gaps among them.
fn period(rows: &[(Position, Verdict)], budget: &Budget) -> Option<usize> {
    let n = |(position, _): &(Position, Verdict)| position[0].word();
    let gapless = n(rows.last()?)?.abs_diff(n(&rows[0])?) == rows.len() as u64 - 1;
    let results: Vec<_> = rows.iter().map(|(_, verdict)| (verdict.answer, &verdict.printed)).collect();
    Some(Tail::evident(&results, budget).ok()?.filter(|_| gapless)?.period)
}
