//! Lets the user's code run on CPython 3.8 and on PyPy, which judges still have.

use itertools::Itertools;
use ruff_python_ast::Expr;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_text_size::Ranged;

use crate::excerpt::Module;
use crate::{Translation, snippets, words};

/// The functions of later versions that `code` may name, as statements that add them to their modules.
pub fn additions(code: &str) -> String {
    let words = words(code);
    let parts = snippets::pick(include_str!("additions.py"), "# part: ", |name| words.contains(name));
    parts.iter().map(|part| format!("{part}\n\n")).join("")
}

/// The code with each `n.bit_count()` written as a count of digits.
pub fn without_bit_count(code: &str) -> Translation<String> {
    let mut edits = Edits { code, found: Vec::new() };
    edits.visit_body(&Module::parse(code, None)?.body);
    let mut text = code.to_owned();
    for (start, end, replacement) in edits.found.into_iter().sorted().rev() {
        text.replace_range(start..end, replacement);
    }
    Ok(text)
}

struct Edits<'a> {
    code: &'a str,
    found: Vec<(usize, usize, &'static str)>,
}

impl Visitor<'_> for Edits<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        if let Expr::Call(call) = expr
            && let Expr::Attribute(method) = &*call.func
            && method.attr.as_str() == "bit_count"
            && call.arguments.is_empty()
            && let Some(dot) = self.code[..method.attr.start().to_usize()].rfind('.')
        {
            let start = call.start().to_usize();
            self.found.extend([(start, start, "bin("), (dot, call.end().to_usize(), ").count(\"1\")")]);
        }
        visitor::walk_expr(self, expr);
    }
}
