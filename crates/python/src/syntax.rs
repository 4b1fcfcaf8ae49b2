//! Parsing, and the limits on how deep a syntax tree may be.

use lastmove_game::{Fault, Span};
use ruff_python_ast::token::{TokenKind, Tokens};
use ruff_python_ast::{Expr, ModModule, Suite};
use ruff_python_parser::Parsed;
use ruff_text_size::{Ranged, TextRange};

use crate::Result;

/// CPython's own limit.
const DEEPEST_BRACKETS: usize = 200;
/// Tokens in one expression, not counting the earlier items of the lists and calls that are open.
const LONGEST_EXPRESSION: usize = 2000;

pub fn span(range: TextRange) -> Span {
    Span { start: range.start().into(), end: range.end().into() }
}

pub fn module(text: &str) -> Result<Suite> {
    parsed(text).map(Parsed::into_suite)
}

pub fn parsed(text: &str) -> Result<Parsed<ModModule>> {
    let parsed = ruff_python_parser::parse_module(text).map_err(|error| {
        let fault = Fault::new(span(error.location), format!("syntax error: {}", error.error));
        let odd = text[error.location].chars().next().filter(|c| !c.is_ascii() || *c == '\0');
        match odd {
            Some('\0') => fault.help("save the file as UTF-8"),
            Some(c) => fault.help(format!("U+{:04X} is no Python: type it again with plain keys", u32::from(c))),
            None => fault,
        }
    })?;
    check_depth(parsed.tokens())?;
    Ok(parsed)
}

/// Parses the value of `--set name=value`.
pub fn constant(name: &str, value: &str) -> Result<Expr> {
    let refuse = |cause: String| Fault::new(Span::default(), format!("cannot read the value for {name}: {cause}"));
    let parsed = ruff_python_parser::parse_expression(value.trim()).map_err(|error| refuse(error.error.to_string()))?;
    check_depth(parsed.tokens()).map_err(|fault| refuse(fault.message))?;
    Ok(parsed.into_expr())
}

fn check_depth(tokens: &Tokens) -> Result<()> {
    let (mut length, mut open) = (0, Vec::new());
    for token in tokens.iter() {
        length += 1;
        match token.kind() {
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => open.push(length),
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => length = open.pop().unwrap_or(0),
            TokenKind::Comma | TokenKind::Newline | TokenKind::Semi => length = open.last().copied().unwrap_or(0),
            TokenKind::Comment | TokenKind::NonLogicalNewline => length -= 1,
            _ => {}
        }
        let cause = if open.len() > DEEPEST_BRACKETS {
            format!("brackets are nested more than {DEEPEST_BRACKETS} deep")
        } else if length > LONGEST_EXPRESSION {
            format!("this expression is longer than {LONGEST_EXPRESSION} tokens")
        } else {
            continue;
        };
        return Err(Fault::new(span(token.range()), cause).help("compute it in several steps").into());
    }
    Ok(())
}
