//! The built-in games, and what a GAME argument means.

mod shorthand;

use std::path::Path;

use lastmove_game::{Error, Result, did_you_mean};

use crate::Entry::{Grundy, Wins};
use crate::{Entry, Game, Source};

/// A game file that is part of the program.
#[derive(Debug)]
pub struct BuiltIn {
    pub name: &'static str,
    /// A position worth asking about, as it is typed.
    pub example: &'static str,
    pub text: &'static str,
    /// The laws in the file, of `wins` and `grundy`, that the test suite proves from its rules.
    pub proved: &'static [Entry],
}

impl BuiltIn {
    pub fn source(&self) -> Source {
        Source::new(self.name, self.text)
    }

    /// The first line of the docstring.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_matches('"')
    }
}

macro_rules! built_ins {
    ($(($name:literal, $example:literal, $proved:expr),)*) => {
        &[$(BuiltIn {
            name: $name,
            example: $example,
            text: include_str!(concat!("games/", $name, ".py")),
            proved: &$proved,
        }),*]
    };
}

pub const BUILT_INS: &[BuiltIn] = built_ins![
    ("divisor", "6", [Wins]),
    ("leaves", "1-2 1-3 3-4 root=1", [Wins]),
    ("nim", "3 4 5", [Wins, Grundy]),
    ("misere-nim", "1 1 3", []),
    ("bachet", "21", [Wins, Grundy]),
    ("wythoff", "7 10", [Wins]),
    ("euclid", "25 7", [Wins]),
    ("fibonacci-nim", "20", [Wins]),
    ("empty-and-divide", "6 9", [Wins]),
    ("subtract-a-square", "29", []),
    ("kayles", "12", []),
    ("dawsons-chess", "13", []),
    ("grundy", "12", []),
    ("laskers-nim", "7", [Grundy]),
    ("moores-nim", "2 3 4 5", [Wins]),
    ("staircase-nim", "2 1 3", [Wins]),
    ("mock-turtles", "1 4 6", []),
    ("green-hackenbush", "1-2 2-3 2-4 1-5 5-6", [Grundy]),
    ("chomp", "5 5 5", []),
    ("cram", "3 4", []),
    ("domineering", "3 4", []),
    ("toads-and-frogs", "TT..FF", []),
    ("tic-tac-toe", ".........", []),
    ("graph-token", "4 1 1-2 2-3 3-4 1-3", []),
    ("geography", "4 1 1-2 2-3 3-1 1-4 4-2", []),
    ("stick-game", "10 1 3 4", []),
    ("coins-in-a-row", "4 5 1 3", []),
    ("cards-from-the-top", "1 2 3 7", []),
    ("dots-and-boxes", "2 2", []),
];

/// The text of a built-in game, an octal code or a subtraction set. It reads no file.
pub fn named(name: &str) -> Result<Source> {
    lookup(name).unwrap_or_else(|| Err(unknown(name)))
}

/// The text of a built-in game, an octal code, a subtraction set or else a file.
///
/// A name means the same in every folder: a file that is called `nim` is opened as `./nim`.
pub fn open(name: &str) -> Result<Source> {
    lookup(name).unwrap_or_else(|| {
        let script = format!("{name}.py");
        if Path::new(&script).is_file() {
            Err(Error::Input(format!("no game is called `{name}`; did you mean `{script}`?")))
        } else if Path::new(name).exists() || name.contains(['.', '/', '\\']) {
            Source::read(name.as_ref())
        } else {
            Err(unknown(name))
        }
    })
}

/// Whether `game` is an unchanged built-in whose `law`, `wins` or `grundy`, the test suite proves.
pub fn is_proved(game: &Game, law: Entry) -> bool {
    let settings = game.settings();
    let is_this =
        |built_in: &BuiltIn| built_in.proved.contains(&law) && built_in.source().text() == game.source().text();
    settings.constants.is_empty() && !settings.misere && BUILT_INS.iter().any(is_this)
}

fn lookup(name: &str) -> Option<Result<Source>> {
    let spelling = name.to_ascii_lowercase().replace('_', "-");
    match BUILT_INS.iter().find(|built_in| built_in.name == spelling) {
        Some(built_in) => Some(Ok(built_in.source())),
        None => Some(shorthand::expand(name)?.map(|text| Source::new(name, &text))),
    }
}

fn unknown(name: &str) -> Error {
    Error::Input(match did_you_mean(name, BUILT_INS.iter().map(|built_in| built_in.name)) {
        Some(advice) => format!("no game is called `{name}`; {advice}"),
        None => format!("no game or file is called `{name}`; `lastmove list` shows the built-in games"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_gets_a_suggestion() {
        let error = |name| open(name).unwrap_err().to_string();
        assert_eq!(error("wytoff"), "no game is called `wytoff`; did you mean `wythoff`?");
        assert_eq!(error("hackenbush"), "no game is called `hackenbush`; did you mean `green-hackenbush`?");
        assert!(error("absent.py").starts_with("cannot read absent.py: "));
        assert_eq!(open("Misere_Nim").unwrap().name(), "misere-nim");
    }

    #[test]
    fn a_name_alone_never_reads_a_file() {
        assert!(open("Cargo.toml").is_ok());
        assert!(named("Cargo.toml").is_err());
    }
}
