//! The words that the page compares with.

use lastmove_game::Goal;
use lastmove_session::Topic;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Win,
    Loss,
    Draw,
}

impl From<lastmove_game::Outcome> for Outcome {
    fn from(outcome: lastmove_game::Outcome) -> Self {
        match outcome {
            lastmove_game::Outcome::Win => Self::Win,
            lastmove_game::Outcome::Loss => Self::Loss,
            lastmove_game::Outcome::Draw => Self::Draw,
        }
    }
}

/// What the value in a table's row is.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Quantity {
    Grundy,
    Score,
    Answer,
}

impl Quantity {
    pub fn of(topic: Topic) -> Option<Self> {
        match topic {
            Topic::Opening(Goal::Grundy) => Some(Self::Grundy),
            Topic::Opening(Goal::Score) => Some(Self::Score),
            Topic::Opening(Goal::Wins | Goal::Remoteness) => None,
            Topic::Printed => Some(Self::Answer),
        }
    }
}

/// A number from a game travels as text, since it may not fit a double.
pub fn digits(number: Option<impl Into<i128>>) -> Option<String> {
    number.map(|number| number.into().to_string())
}
