//! The constants by which a game file states its judge's formats.

use lastmove_game::Structures;
use lastmove_ir::{Const, Data};
use lastmove_rules::Game;
use ruff_python_ast::Expr;
use ruff_python_ast::helpers::any_over_body;

/// The constants of the same names. The default is a count of cases, each one's fields in order, and bare answers.
#[derive(Clone, Copy, Debug)]
pub struct Format<'a> {
    pub header: Option<&'a str>,
    pub input: Option<&'a str>,
    pub until: Option<&'a str>,
    pub output: Option<&'a str>,
    pub test_count: bool,
    /// What a question must be beyond its types.
    pub structures: Option<&'a Structures>,
}

impl Default for Format<'_> {
    fn default() -> Self {
        Self { header: None, input: None, until: None, output: None, test_count: true, structures: None }
    }
}

impl<'a> Format<'a> {
    /// The file's format, and a note for each string of the right name that is taken to be something else.
    ///
    /// `HEADER`, `UNTIL` and `OUTPUT` are common names. One that the file itself reads is its own business, and so is
    /// a title or a file's name where a template would have slots.
    pub(super) fn of(game: &'a Game) -> (Self, Vec<String>) {
        let mut notes = Vec::new();
        let mut setting = |name: &str, has_form: fn(&str) -> bool| {
            let text = string(game, name)?;
            let reason = match (is_read(game, name), has_form(text)) {
                (true, _) => "the game file uses it",
                (_, false) => "it has no slot in braces",
                _ => return Some(text),
            };
            notes.push(format!("`{name}` is not taken as part of the judge's format, since {reason}"));
            None
        };
        let format = Self {
            header: setting("HEADER", |text| text.contains('{') || text.trim().is_empty()),
            input: game.input(),
            until: setting("UNTIL", |_| true),
            output: setting("OUTPUT", |text| text.contains('{')),
            test_count: game.test_count(),
            structures: Some(&game.program().structures),
        };
        (format, notes)
    }
}

fn string<'a>(game: &'a Game, name: &str) -> Option<&'a str> {
    match game.program().globals.iter().find(|global| global.name == name)?.value.as_ref()? {
        Data::Const(Const::Str(text)) => Some(text),
        _ => None,
    }
}

fn is_read(game: &Game, name: &str) -> bool {
    let reads = |expr: &Expr| expr.as_name_expr().is_some_and(|found| found.id == name && found.ctx.is_load());
    ruff_python_parser::parse_module(game.source().text()).is_ok_and(|module| any_over_body(module.suite(), reads))
}
