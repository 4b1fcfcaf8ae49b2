//! The errors of every crate, and the places in a game file that they point at.

use crate::Limit;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question has no answer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// Nothing is wrong, but the budget ran out: the answer is unknown.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// The game file was refused, or failed as it ran.
    #[error(transparent)]
    Rules(#[from] Box<Fault>),
    /// A position, an argument or a judge's input is wrong. The text names the place and the cause.
    #[error("{0}")]
    Input(String),
}

/// A range of bytes in a game file. The default is nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn is_nowhere(self) -> bool {
        self == Self::default()
    }
}

/// Something wrong in a game file.
#[derive(Clone, Debug, Default, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub message: String,
    pub span: Span,
    /// What to write instead.
    pub help: Option<String>,
    /// The call that failed, such as `moves(5)`, for a failure at run time.
    pub call: Option<String>,
    /// What else is refused in the same file.
    pub others: Vec<Fault>,
}

impl Fault {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { message: message.into(), span, ..Self::default() }
    }

    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Rules(Box::new(fault))
    }
}
