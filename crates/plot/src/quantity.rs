//! What a plot's numbers are, and the words and colours that go with that.

use crate::palette::{Colour, LOSS, ZERO};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quantity {
    #[default]
    Grundy,
    Score,
    Remoteness,
    /// What a file's `answer` prints.
    Answer,
}

impl Quantity {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Grundy => "Grundy value",
            Self::Score => "score",
            Self::Remoteness => "remoteness",
            Self::Answer => "answer",
        }
    }

    pub(crate) fn heading(self) -> &'static str {
        match self {
            Self::Grundy => "Grundy values",
            Self::Score => "Scores",
            Self::Remoteness => "Lengths of perfect play",
            Self::Answer => "Answers",
        }
    }

    /// What a value below zero, zero itself and a value above it mean.
    pub(crate) fn meanings(self) -> [&'static str; 3] {
        match self {
            Self::Grundy => ["below 0", "0, a loss", "above 0, a win"],
            Self::Score => ["below 0, a loss", "0, a draw", "above 0, a win"],
            Self::Remoteness | Self::Answer => ["below 0", "0", "above 0"],
        }
    }

    pub(crate) fn colour_of_zero(self) -> Colour {
        if self == Self::Grundy { LOSS } else { ZERO }
    }
}
