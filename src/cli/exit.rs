//! How a command ends.

use std::io;

use lastmove_game::{Error, Limit};

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Answered, proved or passed.
    Done = 0,
    /// A claim was refuted, or a solution or sample disagrees.
    Refuted = 1,
    /// Bad arguments, game file or input.
    Bad = 2,
    /// A limit was reached, or nothing was found or proved.
    Unsettled = 3,
}

/// Why a command stopped early. The console prints it and picks the exit code.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Game(#[from] Error),
    /// Standard output failed. An error about any other file should be a [`Failure::input`] that names the file.
    #[error(transparent)]
    Output(#[from] io::Error),
}

impl Failure {
    /// A wrong argument or input. The message names the place and the cause.
    pub fn input(message: impl Into<String>) -> Self {
        Self::Game(Error::Input(message.into()))
    }
}

impl From<Limit> for Failure {
    fn from(limit: Limit) -> Self {
        Self::Game(limit.into())
    }
}
