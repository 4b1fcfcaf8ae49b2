//! A file without `moves` whose recursive function says who wins, or gives the Grundy value.
//!
//! ```python
//! def win(n):                              # def moves(n):
//!     for k in (1, 3, 4):                  #     for k in (1, 3, 4):
//!         if k <= n and not win(n - k):    #         if k <= n:
//!             return True                  #             yield n - k
//!     return False
//! ```
//!
//! Run the function on the pretence that every call of itself returns true, and call the arguments of those calls the
//! moves. If it then returns true, there is also a move that ends the game. A real run is the same until some call
//! returns false. So the function says who wins that game if, *once a call has returned false, every path returns true*.
//! That is a matter of its few truth variables, and is checked over all paths, with every other test going both ways.
//! A function that returns the mex of its own values is read likewise. A memo is checked to be no more than a memo, and
//! is then left out.
//!
//! [`parser`] reduces the function to [`steps`], [`paths`] checks those, and [`rules`] writes them as Python that is
//! appended to the file. All that follows sees an ordinary game file. Where a check fails, [`sketch`] gives a guess.

mod code;
mod memo;
mod mex;
mod module;
mod parser;
mod paths;
mod rules;
mod sketch;
mod steps;

use lastmove_game::Fault;
use ruff_text_size::TextRange;

use crate::{Result, syntax};
use module::{Module, Recursion};

/// A recursion that has been read as a game.
pub struct Reading {
    /// The file with its rules appended. What it held before is where it was.
    pub text: String,
    /// What the user should be told.
    pub note: String,
}

/// `None` if the file defines `moves`, has no recursion, or is no Python.
pub fn read(text: &str) -> Result<Option<Reading>> {
    let Some(parsed) = module::parse(text) else { return Ok(None) };
    let original = Module::new(text, &parsed);
    let recursions = original.recursions();
    if recursions.is_empty() {
        let Some(name) = original.inner_recursion().filter(|_| !original.may_mean_moves()) else { return Ok(None) };
        let cause = format!("the game has no `moves`, and they cannot be read from `{name}`, which is inside a block");
        let help = "define it at the top level, without `self`; what it reads must be its parameters or constants";
        return Err(refusal(name.range, cause).help(help).into());
    }
    let renamed = original.with_entries_free(&recursions);
    let Some(parsed) = module::parse(&renamed) else { return Ok(None) };
    let module = Module::new(&renamed, &parsed);

    let (candidates, mut readings, mut refusals) = (module.recursions(), Vec::new(), Vec::new());
    for (recursion, Recursion { name, .. }) in candidates.iter().zip(&recursions) {
        match rules_of(&module, recursion) {
            Ok(rules) => readings.push((name, recursion, rules)),
            Err(fault) => refusals.push((name, recursion, fault)),
        }
    }
    match (&readings[..], refusals.pop()) {
        ([(name, _, rules)], _) => Ok(Some(Reading {
            text: format!("{}\n\n# The rules that lastmove has read from `{name}`.\n{rules}", ended(&renamed)),
            note: format!(
                "the file has no `moves`, so the moves were read from the calls that `{name}` makes of itself"
            ),
        })),
        ([(first, ..), (second, recursion, _), ..], _) => {
            let cause = format!("the game has no function `moves`, and both `{first}` and `{second}` describe a game");
            Err(refusal(recursion.definition.range(), cause).help("keep one of them in the file").into())
        }
        ([], Some((name, recursion, fault))) if !original.may_mean_moves() => {
            let cause = format!("the game has no `moves`, and they cannot be read from `{name}`: {}", fault.message);
            Err(Fault::new(fault.span, cause).help(sketch::advice(&module, recursion)).into())
        }
        ([], _) => Ok(None),
    }
}

fn rules_of(module: &Module<'_>, recursion: &Recursion<'_>) -> Result<String> {
    let memo = memo::Memo::of(module, recursion)?;
    module.check_is_pure(recursion, memo.as_ref().map(|memo| memo.name))?;
    let function = parser::parse(module, recursion, memo.as_ref())?;
    paths::check(&function)?;
    rules::write(module, &function)
}

fn ended(text: &str) -> String {
    format!("{text}{}", if text.ends_with('\n') { "" } else { "\n" })
}

fn refusal(range: TextRange, cause: impl Into<String>) -> Fault {
    Fault::new(syntax::span(range), cause)
}

fn refuse<T>(range: TextRange, cause: impl Into<String>) -> Result<T> {
    Err(refusal(range, cause).into())
}
