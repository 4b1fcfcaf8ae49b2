//! Commented game files to start from.

/// What kind of game a starter is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Starter {
    Plain,
    /// Played on a board that the input gives.
    Board,
    /// Played for points.
    Points,
}

impl Starter {
    pub fn text(self) -> &'static str {
        match self {
            Self::Plain => include_str!("plain.py"),
            Self::Board => include_str!("board.py"),
            Self::Points => include_str!("points.py"),
        }
    }

    /// A question worth asking first, as it is typed in a shell, where a table of the smallest says little.
    pub fn example(self) -> Option<&'static str> {
        match self {
            Self::Plain => None,
            Self::Board => Some("3 1 1-2 2-3 1-3"),
            Self::Points => Some("4 5 1 3"),
        }
    }
}
