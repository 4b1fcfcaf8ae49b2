//! What a question asks for.

/// What is to be found out about a position, by search, in a table or by a law.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Goal {
    /// Whether the player to move wins. Every other goal settles this too.
    #[default]
    Wins,
    /// The Grundy value, where there is one.
    Grundy,
    /// In a game for points, those of the player to move less the opponent's.
    Score,
    /// How many moves play lasts when the winner hurries and the loser delays.
    Remoteness,
}

impl Goal {
    /// The goal of a `--grundy` switch.
    pub fn grundy_if(is_asked: bool) -> Self {
        if is_asked { Self::Grundy } else { Self::Wins }
    }

    /// The word in output, and the name of the function that states such a law in a game file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wins => "wins",
            Self::Grundy => "grundy",
            Self::Score => "score",
            Self::Remoteness => "remoteness",
        }
    }

    /// The words that a formula follows.
    pub fn lead(self) -> &'static str {
        match self {
            Self::Wins => "The player to move wins exactly when",
            Self::Grundy => "The Grundy value is",
            Self::Score => "The score is",
            Self::Remoteness => "The remoteness is",
        }
    }
}
