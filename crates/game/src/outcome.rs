//! What a question is answered with.

use std::fmt;

/// How perfect play ends for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    Win,
    Loss,
    /// The rules say so, or both players can keep the game going for ever.
    Draw,
}

/// What is known of one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    pub outcome: Outcome,
    /// `None` if it was not asked for, or if the position has none.
    pub grundy: Option<u64>,
    /// The points of the player to move less the opponent's. `None` unless the game is for points.
    pub score: Option<i64>,
    /// How many moves perfect play lasts. `None` if it was not asked for, or for a draw.
    pub remoteness: Option<u64>,
}

impl Answer {
    /// The answer in a game for points.
    pub fn of_score(score: i64) -> Self {
        Self { score: Some(score), ..Outcome::of_score(score).into() }
    }
}

impl From<Outcome> for Answer {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, grundy: None, score: None, remoteness: None }
    }
}

impl Outcome {
    /// A win if `wins`, else a loss.
    pub fn of(wins: bool) -> Self {
        if wins { Self::Win } else { Self::Loss }
    }

    /// A lead in points wins, and a tie is a draw.
    pub fn of_score(score: i64) -> Self {
        if score == 0 { Self::Draw } else { Self::of(score > 0) }
    }

    /// The same ending, seen by the other player.
    pub fn opposite(self) -> Self {
        match self {
            Self::Win => Self::Loss,
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
        }
    }

    /// The word in output, which is also the value of `WIN`, `LOSE` or `DRAW` in a game file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Loss => "loss",
            Self::Draw => "draw",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
