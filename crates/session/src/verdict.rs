//! What is asked about a question, and what comes back.

use lastmove_game::{Answer, Error, Goal, Outcome, Result};
use lastmove_laws::Basis;
use lastmove_rules::{Entry, Game};

/// What to find out about each question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// How play goes from its opening.
    Opening(Goal),
    /// The lines of the file's `answer`.
    Printed,
}

impl Topic {
    /// What a user who asks for `goal` means. One who asks for no more than [`Goal::Wins`] gets what the game is
    /// about: its `answer` if it has one, and else its score if it is played for points.
    pub fn of(game: &Game, goal: Goal) -> Result<Self> {
        match goal {
            Goal::Wins if game.has(Entry::Answer) => Ok(Self::Printed),
            _ => goal_in(game, goal).map(Self::Opening),
        }
    }

    /// The same, whether or not the file has an `answer`.
    pub fn of_opening(game: &Game, goal: Goal) -> Result<Self> {
        goal_in(game, goal).map(Self::Opening)
    }

    /// The name of what a verdict holds beside an outcome or in its place, if anything.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Opening(Goal::Wins) => None,
            Self::Opening(goal) => Some(goal.name()),
            Self::Printed => Some("answer"),
        }
    }
}

/// The goal that stands for `asked` in this game.
pub(crate) fn goal_in(game: &Game, asked: Goal) -> Result<Goal> {
    match asked {
        Goal::Wins if game.scores() => Ok(Goal::Score),
        Goal::Grundy if game.scores() => {
            Err(Error::Input("a game for points has a score, and no Grundy values".into()))
        }
        _ => Ok(asked),
    }
}

/// The answer to one question. It holds `answer`, `printed` or both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// How play goes from the opening.
    pub answer: Option<Answer>,
    /// The lines of the file's `answer`.
    pub printed: Option<Vec<String>>,
    /// The least sure thing that it rests on.
    pub basis: Basis,
}

impl Verdict {
    #[inline]
    pub(crate) fn of(answer: Answer, basis: Basis) -> Self {
        Self { answer: Some(answer), printed: None, basis }
    }

    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        Some(self.answer?.outcome)
    }

    /// The Grundy value, score or remoteness, or what `answer` prints where that is one integer.
    #[inline]
    pub fn number(&self, topic: Topic) -> Option<i128> {
        match (topic, self.printed.as_deref()) {
            (Topic::Opening(Goal::Wins), _) => None,
            (Topic::Opening(Goal::Grundy), _) => self.answer?.grundy.map(i128::from),
            (Topic::Opening(Goal::Score), _) => self.answer?.score.map(i128::from),
            (Topic::Opening(Goal::Remoteness), _) => self.answer?.remoteness.map(i128::from),
            // `007` and `+1` are text.
            (Topic::Printed, Some([line])) => line.parse().ok().filter(|number: &i128| number.to_string() == *line),
            (Topic::Printed, _) => None,
        }
    }
}
