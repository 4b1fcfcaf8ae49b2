//! Translates a game file into the IR, or refuses it with the place and the cause.
//!
//! The translation is a partial evaluation. Whatever is known while compiling (which function a name means, the
//! shape of a tuple, a generator that is consumed where it is made) is held as a [`symbol::Symbol`] and leaves no
//! trace in the IR. So `sum(x for x in xs)` becomes one loop, and functions remain only for recursion and for
//! functions and generators that are stored. Only code that the rules can reach is read.

#![forbid(unsafe_code)]

mod assignment;
mod cache;
mod call;
mod capture;
mod changes;
mod condition;
mod entry;
mod expression;
mod f_string;
mod field;
mod function;
mod identity;
mod iteration;
mod library;
mod lowering;
mod meaning;
mod mentions;
mod names;
mod points;
mod rebinding;
mod recursion;
mod scope;
mod script;
mod statement;
mod structure;
mod symbol;
mod syntax;
mod validity;

use lastmove_game::{Fault, Span, check_room_for_stack};
use lastmove_ir::{Global, Program};
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;

pub use library::names_in;
use lowering::{Lowering, Purpose};
pub use names::is_main_guard;
pub use recursion::Reading;

type Result<T> = std::result::Result<T, Box<Fault>>;

/// The size of the largest game file, in bytes.
pub const LARGEST_FILE: usize = 1 << 20;

/// A game file in the IR.
pub struct Translation {
    pub program: Program,
    /// The module's docstring, or nothing.
    pub doc: String,
}

/// Translates `text`, in which each of `constants` replaces a module constant by a Python expression.
///
/// Without `globals` only the module's own statements are translated. Run them, and pass the globals with their
/// values to translate the rules too.
pub fn translate(
    text: &str,
    constants: &[(String, String)],
    globals: Option<Vec<Global>>,
) -> lastmove_game::Result<Translation> {
    translation(text, constants, globals, Purpose::Play)
}

/// The same, with the file's `show`.
pub fn translate_with_show(
    text: &str,
    constants: &[(String, String)],
    globals: Option<Vec<Global>>,
) -> lastmove_game::Result<Translation> {
    translation(text, constants, globals, Purpose::Picture)
}

/// The same rules, with `product` and `combinations` written so that the prover can read them for any length. What
/// those give comes in no fixed order.
pub fn translate_for_proof(
    text: &str,
    constants: &[(String, String)],
    globals: Option<Vec<Global>>,
) -> lastmove_game::Result<Translation> {
    translation(text, constants, globals, Purpose::Proof)
}

/// The rules of a file that has no `moves` but a recursive function that describes a game: see [`Reading`].
pub fn read_recursion(text: &str) -> lastmove_game::Result<Option<Reading>> {
    with_stack(text, &[], || Ok(recursion::read(text)?))
}

fn with_stack<T>(
    text: &str,
    constants: &[(String, String)],
    work: impl FnOnce() -> lastmove_game::Result<T>,
) -> lastmove_game::Result<T> {
    if text.len() > LARGEST_FILE {
        return Err(Fault::new(Span::default(), "the game file is larger than 1 MiB, the limit").into());
    }
    // A syntax tree is walked and dropped by recursion, and can be as deep as its text is long.
    let length = text.len() + constants.iter().map(|(_, value)| value.len()).sum::<usize>();
    let stack = (512 << 10) + 256 * length;
    check_room_for_stack(stack)?;
    stacker::maybe_grow(stack, stack, work)
}

fn translation(
    text: &str,
    constants: &[(String, String)],
    globals: Option<Vec<Global>>,
    purpose: Purpose,
) -> lastmove_game::Result<Translation> {
    with_stack(text, constants, || {
        let body = syntax::module(text)?;
        validity::check(text, &body)?;
        let parse = |(name, value): &(String, String)| Ok((name.clone(), syntax::constant(name, value)?));
        let constants = constants.iter().map(parse).collect::<Result<Vec<_>>>()?;
        let doc = match body.first() {
            Some(Stmt::Expr(first)) if let Expr::StringLiteral(doc) = &*first.value => doc.value.to_str().trim(),
            _ => "",
        };
        let lower = |body, globals| {
            let mut lowering = Lowering::default();
            lowering.purpose = purpose;
            lowering.module(body, &constants, globals)
        };
        let (whole, needed);
        let mut program = match lower(&body, globals.clone()) {
            // It is the module that is refused, and not the rules.
            Err(_) if globals.is_none() || lower(&body, None).is_err() => {
                whole = Vec::from_iter(body.iter().zip(script::needed(&body)));
                needed = Vec::from_iter(whole.iter().filter(|part| part.1).map(|part| part.0.clone()));
                let skipped = whole.iter().filter(|part| !part.1).map(|part| syntax::span(part.0.range())).collect();
                Program { skipped, ..lower(&needed, globals)? }
            }
            program => program?,
        };
        capture::pass_captures(&mut program);
        Ok(Translation { program, doc: doc.to_owned() })
    })
}
