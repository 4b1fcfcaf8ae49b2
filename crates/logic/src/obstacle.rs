//! Why a law is not proved.

use lastmove_game::{Limit, Position, Span};

pub type Result<T, E = Unproved> = std::result::Result<T, E>;

/// What stopped a translation or a proof. The law is then at best "checked".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct Obstacle {
    /// A clause without a capital or a full stop, such as "the prover cannot follow `sorted`".
    pub reason: String,
    /// The place in the game file, or nowhere.
    pub span: Span,
}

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

impl Obstacle {
    pub(crate) fn new(span: Span, reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), span }
    }

    /// One that no single place in the file is the cause of.
    pub(crate) fn because(reason: impl Into<String>) -> Self {
        Self::new(Span::default(), reason)
    }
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
