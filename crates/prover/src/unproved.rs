//! Why a law is not proved.

use lastmove_game::{Limit, Position, Span};
use lastmove_reader::Obstacle;
use lastmove_terms::NoVerdict;

pub type Result<T, E = Unproved> = std::result::Result<T, E>;

/// Why there is no proof.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unproved {
    /// The claim differs from a proved law, and this is the smallest valid question at which it does.
    #[error("the claim is false at {0}")]
    Refuted(Position),
    /// An obligation was not met. That is no counterexample yet, but `near` is where to look for one.
    #[error("{obstacle}")]
    Stuck { obstacle: Obstacle, near: Option<Position> },
    /// The budget ran out. Never [`Limit::Work`], which is `Stuck`.
    #[error(transparent)]
    Limit(#[from] Limit),
}

impl Unproved {
    pub(crate) fn at(span: Span, reason: impl Into<String>) -> Self {
        Obstacle::new(span, reason).into()
    }

    pub(crate) fn because(reason: impl Into<String>) -> Self {
        Obstacle::because(reason).into()
    }
}

impl From<Obstacle> for Unproved {
    fn from(obstacle: Obstacle) -> Self {
        Self::Stuck { obstacle, near: None }
    }
}

impl From<NoVerdict> for Unproved {
    fn from(why: NoVerdict) -> Self {
        match why {
            NoVerdict::OutOfReach(reason) => Self::because(reason),
            NoVerdict::Limit(limit) => limit.into(),
        }
    }
}
