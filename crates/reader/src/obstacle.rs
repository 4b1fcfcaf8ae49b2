//! Why the rules cannot be read.

use lastmove_game::Span;

/// What stopped a translation or a proof. The law is then at best "checked".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct Obstacle {
    /// A clause without a capital or a full stop, such as "the prover cannot follow `sorted`".
    pub reason: String,
    /// The place in the game file, or nowhere.
    pub span: Span,
}

impl Obstacle {
    pub fn new(span: Span, reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), span }
    }

    /// One that no single place in the file is the cause of.
    pub fn because(reason: impl Into<String>) -> Self {
        Self::new(Span::default(), reason)
    }
}
