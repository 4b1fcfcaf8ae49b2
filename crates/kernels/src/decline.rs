//! Why a kernel, or an array of any kind, is not used. Declining is no failure: a slower method takes over.

use lastmove_game::{Error, Limit};

/// Why a table was not made, or not finished, by the method that was tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Decline {
    #[error("a position is not made of `int` and `bool` fields alone")]
    NotWords,
    #[error("the game is played for points")]
    Points,
    #[error("the rules fall into no class")]
    NoClass,
    #[error("a table this small is filled sooner than the rules are classified")]
    SmallTable,
    #[error("no move breaks a heap, and running so few moves is quicker")]
    NoBreaks,
    #[error("the range is empty, or reaches below the least position of the class")]
    OutsideClass,
    #[error("the table has too many positions")]
    TooManyPositions,
    #[error("there are too many moves, or endless ones")]
    TooManyMoves,
    #[error("a move does not lead to a smaller heap")]
    MoveNotDown,
    #[error("a Grundy value is too large for its cells")]
    ValueTooLarge,
    #[error("play reaches more positions outside the table than in it")]
    PlayLeavesTable,
    #[error("play can repeat, and Grundy values are needed")]
    PlayRepeats,
    #[error("a sum has a part without a Grundy value")]
    SumWithoutValue,
    #[error("the rules fail at some position")]
    RulesFail,
    #[error(transparent)]
    Limit(#[from] Limit),
}

impl From<Error> for Decline {
    fn from(error: Error) -> Self {
        match error {
            Error::Limit(limit) => Self::Limit(limit),
            _ => Self::RulesFail,
        }
    }
}

/// Tells a user who asks how a table is being filled.
macro_rules! explain {
    ($($words:tt)*) => {
        tracing::info!(target: "lastmove", $($words)*)
    };
}
pub(crate) use explain;
