//! What a law speaks of.

use lastmove_game::{Budget, Goal, Outcome, Result};
use lastmove_ir::{Tag, Types};
use lastmove_rules::{Entry, Game};

use crate::claim::with_claim;
use crate::survey::Survey;

/// What a law gives for each question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// What search finds out about its opening.
    Goal(Goal),
    /// The one integer that the file's `answer` prints.
    Answer,
    /// 1 where the player to move wins, 0 for a draw and -1 for a loss.
    Outcome,
}

impl From<Goal> for Subject {
    fn from(goal: Goal) -> Self {
        Self::Goal(goal)
    }
}

impl Subject {
    pub const WINS: Self = Self::Goal(Goal::Wins);
    pub const GRUNDY: Self = Self::Goal(Goal::Grundy);
    pub const SCORE: Self = Self::Goal(Goal::Score);

    /// What to find a law of, unless the user says: the integer that `answer` prints, or the score, or who wins.
    pub fn sought(game: &Game, budget: &Budget) -> Self {
        // If this fails, so will the search for a law of the answer, which can tell the user why.
        if game.has(Entry::Answer) && is_only_or_integer_answer(game, budget).unwrap_or(true) {
            Self::Answer
        } else if game.scores() {
            Self::SCORE
        } else {
            Self::WINS
        }
    }

    /// What a claim speaks of, unless the user says. A truth value says who wins, and a number is what a law would be
    /// [sought](Self::sought) of. Without a claim, it is the file's `score` or else its `wins`.
    pub fn claimed(game: &Game, claim: Option<&str>, budget: &Budget) -> Self {
        let is_truth = |claim| {
            let Ok(claimed) = with_claim(game, claim, Self::Answer.entry(), budget) else { return false };
            let program = claimed.program();
            Types::of(program).returned(program.entries[&Self::Answer.entry()]).must_be(Tag::Bool)
        };
        match claim {
            _ if !game.scores() && !game.has(Entry::Answer) => Self::WINS,
            None if game.has(Entry::Score) || game.scores() && !game.has(Entry::Wins) => Self::SCORE,
            Some(claim) if !is_truth(claim) => Self::sought(game, budget),
            _ => Self::WINS,
        }
    }

    /// The number that one player wants high and the other low.
    pub(crate) fn minimax(game: &Game) -> Self {
        if game.scores() { Self::SCORE } else { Self::Outcome }
    }

    /// The name of a function that states such a law.
    pub fn name(self) -> &'static str {
        match self {
            Self::Goal(goal) => goal.name(),
            Self::Answer => Entry::Answer.name(),
            Self::Outcome => "outcome",
        }
    }

    /// The words that a formula follows.
    pub fn lead(self) -> &'static str {
        match self {
            Self::Goal(goal) => goal.lead(),
            Self::Answer => "The answer is",
            Self::Outcome => "The outcome for the player to move (1 for a win, 0 for a draw, -1 for a loss) is",
        }
    }

    pub(crate) fn is_about_outcome(self) -> bool {
        matches!(self, Self::WINS | Self::Outcome)
    }

    /// What a law of [`Subject::Outcome`] gives.
    pub(crate) fn number_of(outcome: Outcome) -> i64 {
        match outcome {
            Outcome::Win => 1,
            Outcome::Draw => 0,
            Outcome::Loss => -1,
        }
    }

    /// The goal whose values are like this subject's. An answer, like a score, is an integer of either sign.
    pub(crate) fn values_like(self) -> Goal {
        match self {
            Self::Goal(goal) => goal,
            Self::Answer | Self::Outcome => Goal::Score,
        }
    }

    /// The entry that a law is compiled as. Only `grundy` returns any number in any game.
    pub(crate) fn entry(self) -> Entry {
        match self {
            Self::Goal(goal) => Entry::law(goal),
            Self::Answer | Self::Outcome => Entry::Grundy,
        }
    }
}

/// Whether `answer` prints one integer for the first few questions, or there is no opening to speak of in its place.
fn is_only_or_integer_answer(game: &Game, budget: &Budget) -> Result<bool> {
    let mut survey = Survey::new(game, Subject::Answer, budget)?;
    survey.begin()?;
    match survey.valueless {
        Some(question) => Ok(survey.solver.open(&question)?.is_none()),
        None => Ok(true),
    }
}
