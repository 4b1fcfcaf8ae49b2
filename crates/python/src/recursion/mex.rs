//! The ways of writing "the least number that is not in this collection" that are right for every collection.
//!
//! In a pattern, `S` is the collection, and `M` and `X` are any other names.

use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::module::{Module, Recursion};
use crate::symbol::{Body, Definition};

/// Two statements that leave it in `M`.
const COUNTING: [&str; 3] = [
    "M = 0 while M in S : M += 1",
    "M = 0 while M in S : M = M + 1",
    "M = 0 for X in sorted ( S ) : if X == M : M += 1",
];
/// One that returns it.
const RETURNING: [&str; 2] = ["for M in ALL : if M not in S : return M", "for M in ALL : if not M in S : return M"];
const EXPRESSIONS: [&str; 3] = [
    "next ( M for M in ALL if M not in S )",
    "min ( M for M in range ( len ( S ) + 1 ) if M not in S )",
    "min ( set ( range ( len ( S ) + 1 ) ) - S )",
];
/// What `ALL` stands for: enough numbers, in order.
const NUMBERS: [&str; 5] =
    ["count ( )", "count ( 0 )", "itertools . count ( )", "range ( len ( S ) + 1 )", "range ( len ( S ) + 2 )"];
const LIBRARY: [&str; 8] = ["count", "itertools", "len", "min", "next", "range", "set", "sorted"];

#[derive(Clone, Copy)]
pub struct Patterns<'a> {
    pub module: &'a Module<'a>,
    pub recursion: &'a Recursion<'a>,
}

impl<'a> Patterns<'a> {
    /// The variable that the first two statements set to the mex of `set`.
    pub fn counted(self, body: &[Stmt], set: &'a str) -> Option<&'a str> {
        let [first, second, ..] = body else { return None };
        self.matched(&COUNTING, first.range().cover(second.range()), set)
    }

    pub fn is_returned(self, stmt: &Stmt, set: &'a str) -> bool {
        self.matched(&RETURNING, stmt.range(), set).is_some()
    }

    pub fn is_expression(self, expr: &Expr, set: &'a str) -> bool {
        self.matched(&EXPRESSIONS, expr.range(), set).is_some()
    }

    /// The argument, if this calls a function of the file's that gives its mex.
    pub fn argument(self, expr: &'a Expr) -> Option<&'a Expr> {
        let call = expr.as_call_expr().filter(|call| call.arguments.len() == 1)?;
        let (helper, argument) =
            (self.module.helper(&call.func.as_name_expr()?.id, self.recursion)?, call.arguments.args.first()?);
        self.is_mex(helper, argument.is_generator_expr()).then_some(argument)
    }

    /// A generator can be searched only once, so it must be put into a set first.
    fn is_mex(self, helper: Definition<'a>, takes_generator: bool) -> bool {
        let [mut set] = Vec::from_iter(helper.names())[..] else { return false };
        let mut body = match helper.body() {
            Body::Expression(value) => return !takes_generator && self.is_expression(value, set),
            Body::Statements([Stmt::Expr(doc), rest @ ..]) if doc.value.is_string_literal_expr() => rest,
            Body::Statements(body) => body,
        };
        match body.first().map(|first| self.module.words(first.range())).as_deref() {
            Some(&[copy, "=", "set", "(", of, ")"]) if of == set && self.module.is_standard("set", self.recursion) => {
                (set, body) = (copy, &body[1..]);
            }
            _ if takes_generator => return false,
            _ => {}
        }
        match body {
            [Stmt::Return(only)] => only.value.as_ref().is_some_and(|value| self.is_expression(value, set)),
            [only] => self.is_returned(only, set),
            [_, _, last] => self.counted(body, set).is_some_and(|it| self.words(last.range()) == ["return", it]),
            _ => false,
        }
    }

    /// The tokens in `range`, without the brackets of `while (test):` or `return (value)`.
    fn words(self, range: TextRange) -> Vec<&'a str> {
        let (all, mut words, mut open) = (self.module.words(range), Vec::new(), Vec::new());
        for (at, &word) in all.iter().enumerate() {
            open.extend((word == "(").then_some(words.len()));
            match open.pop_if(|_| word == ")") {
                Some(start @ 1..)
                    if matches!(words[start - 1], "while" | "if" | "return")
                        && all.get(at + 1).is_none_or(|&next| next == ":") =>
                {
                    words.remove(start);
                }
                _ => words.push(word),
            }
        }
        words
    }

    /// What `M` stands for, or else `set`, if the code in `range` has one of these patterns.
    fn matched(self, patterns: &[&str], range: TextRange, set: &'a str) -> Option<&'a str> {
        let words = self.words(range);
        let spellings = patterns.iter().flat_map(|pattern| NUMBERS.map(|numbers| pattern.replace("ALL", numbers)));
        spellings.filter(|pattern| pattern.split(' ').count() == words.len()).find_map(|pattern| {
            let mut bound = vec![("S", set)];
            for (wanted, &word) in pattern.split(' ').zip(&words) {
                let fits = match bound.iter().find(|(placeholder, _)| *placeholder == wanted) {
                    Some(&(_, name)) => word == name,
                    None if matches!(wanted, "M" | "X") => {
                        let is_new = bound.iter().all(|&(_, name)| name != word);
                        bound.push((wanted, word));
                        is_new
                    }
                    None => {
                        word == wanted && (!LIBRARY.contains(&word) || self.module.is_standard(word, self.recursion))
                    }
                };
                if !fits {
                    return None;
                }
            }
            Some(bound.get(1).map_or(set, |&(_, name)| name))
        })
    }
}
