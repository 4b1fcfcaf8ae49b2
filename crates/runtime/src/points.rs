//! What `gain` makes.
//!
//! A game for points has no splits, so a gain is held under [`Tag::Split`]: as its points, and then its position unless
//! it ends the game. `END` is empty as ever, and earns nothing.

use lastmove_game::Outcome;

use crate::format::fail_about;
use crate::{Context, Result, Tag, Value};

/// `gain(points, position)`
pub fn gain(cx: &mut Context, arguments: &[Value]) -> Result {
    let points = match arguments[0].int() {
        Some(points) => points,
        None if arguments[0].is(Tag::Big) => return cx.fail("overflow: these points do not fit in 64 bits"),
        None if arguments[0].is(Tag::Float) => return cx.not_an_int(arguments[0]),
        None => {
            let cause = format!("points are an int, not {}", arguments[0].kind());
            return cx.fail_with(cause, "write `gain(points, position)`");
        }
    };
    let position = arguments.get(1).filter(|position| !position.is(Tag::Unbound));
    let items: &[Value] = match position.map(|&position| (position, position.split())) {
        Some((position, None)) => &[points.into(), position],
        None | Some((_, Some([]))) => &[points.into()],
        Some(_) => {
            return cx.fail_with("a gain leaves a position, not another gain", "add the points up in one `gain`");
        }
    };
    Ok(Value::of_split(cx.arena.copy(items)?))
}

/// The points of what the rules yielded, and the position that it leaves, if any.
#[inline]
pub fn points_and_position(yielded: &Value) -> (i64, &[Value]) {
    match yielded.split() {
        None => (0, std::slice::from_ref(yielded)),
        Some([]) => (0, &[]),
        Some([points, position @ ..]) => (points.data() as i64, position),
    }
}

impl Context {
    /// The points that `result` returned for a game that is over.
    pub(crate) fn stated_points(&mut self, value: Value) -> Result<i64> {
        if let Some([points]) = value.split() {
            return Ok(points.data() as i64);
        }
        let is_outcome =
            |outcome: Outcome| value.text().is_some_and(|text| text.iter().copied().eq(outcome.name().chars()));
        let cause = if [Outcome::Win, Outcome::Loss, Outcome::Draw].into_iter().any(is_outcome) {
            "a game for points has no WIN, LOSE or DRAW: its score says who wins".to_owned()
        } else {
            let given = if value.is(Tag::Split) { "a move" } else { value.kind() };
            format!("in a game for points `result` returns `gain(points)` or None, not {given}")
        };
        self.fail_with(cause, "return `gain(points)`, with what the player to move earns as the game ends")
    }

    /// What `score` returned.
    pub fn score(&mut self, value: Value) -> Result<i64> {
        match value.int() {
            Some(score) => Ok(score),
            None => fail_about(self, value, "was returned, but a score is an int of 64 bits"),
        }
    }
}
