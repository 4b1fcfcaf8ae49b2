//! Python's literals, with the arithmetic and the constructors that people use to write them.

use super::cursor::{Cursor, Read, TOO_LARGE, mistake};
use super::term::{Form, Term};
use crate::{Operator, Tree};

const DEEPEST: usize = 100;
/// The most items that `*` and `range` may make in one position.
const MOST_MADE: usize = 1 << 22;

/// 10^18 is 24 in Python, which nobody who types it means.
pub const NO_POWER: &str = "write a power with `**`, as in 10**18";

/// Each operator with its precedence. One that begins with another comes first.
const OPERATORS: [(&str, u8); 10] =
    [("**", POWER), ("//", 4), ("<<", 2), (">>", 2), ("*", 4), ("%", 4), ("/", 4), ("+", 3), ("-", 3), ("^", 1)];
const SIGN: u8 = 5;
const POWER: u8 = 6;

impl Cursor<'_> {
    /// Reads one expression. Among `words`, `3 -4` is two numbers rather than a difference.
    pub fn expression(&mut self, words: bool) -> Read<Term> {
        self.operation(0, words)
    }

    /// Precedence climbing over the operators that bind at least as tightly as `lowest`.
    fn operation(&mut self, lowest: u8, words: bool) -> Read<Term> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return mistake(self.at, format!("this is nested more than {DEEPEST} deep"));
        }
        let mut left = self.operand(words)?;
        while let Some((operator, precedence)) = self.operator(words).filter(|&(_, precedence)| precedence >= lowest) {
            let at = self.at;
            self.at += operator.len();
            let right = self.operation(if precedence == POWER { SIGN } else { precedence + 1 }, words)?;
            left.form = self.apply(left.form, operator, right.form, at)?;
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operator(&mut self, words: bool) -> Option<(&'static str, u8)> {
        let first = self.peek().filter(|byte| b"*/<>%+-^".contains(byte))?;
        let is_sign = matches!(first, b'+' | b'-') && !self.rest()[1..].starts_with(char::is_whitespace);
        let found = OPERATORS.into_iter().find(|(operator, _)| self.rest().starts_with(operator));
        found.filter(|_| !(words && is_sign && self.follows_space()))
    }

    fn operand(&mut self, words: bool) -> Read<Term> {
        self.hold(1)?;
        let (first, at) = (self.peek(), self.at);
        let form = match first {
            Some(b'0'..=b'9') => Form::Int(self.number()?),
            Some(quote @ (b'\'' | b'"')) => Form::Str(self.string(quote.into())?),
            _ if self.eat("(") => match self.items(")")? {
                (mut items, false) if items.len() == 1 => items.remove(0).form,
                (items, _) => Form::List(items),
            },
            _ if self.eat("[") => Form::List(self.items("]")?.0),
            _ if self.eat("{") => Form::Set(self.items("}")?.0),
            _ if let Some(sign) = ["-", "+"].into_iter().find(|sign| self.eat(sign)) => {
                let operand = self.operation(SIGN, words)?;
                self.apply(Form::Int(0), sign, operand.form, at)?
            }
            _ => self.name()?,
        };
        Ok(Term { at, form })
    }

    /// The items before `close`, and whether there was a comma.
    fn items(&mut self, close: &str) -> Read<(Vec<Term>, bool)> {
        let (open, mut items, mut comma) = (self.at - 1, Vec::new(), false);
        while !self.eat(close) {
            if self.peek().is_none() {
                return mistake(open, "this bracket is never closed");
            }
            items.push(self.expression(false)?);
            if self.eat(",") {
                comma = true;
            } else if !(self.follows_space() || self.rest().starts_with(close) || self.rest().is_empty()) {
                return self.expected(&format!("`,` or `{close}`"));
            }
        }
        Ok((items, comma))
    }

    fn name(&mut self) -> Read<Form> {
        let at = self.at;
        match self.word() {
            "True" | "true" => Ok(Form::Int(1)),
            "False" | "false" => Ok(Form::Int(0)),
            "Tree" if self.eat("(") => {
                let tree = self.tree()?;
                if self.eat(")") { Ok(Form::Tree(tree)) } else { self.expected("`)`") }
            }
            "range" if self.eat("(") => self.range(at),
            name @ ("tuple" | "list" | "Heaps" | "frozenset" | "set") if self.eat("(") => {
                let (mut arguments, is_set) = (self.items(")")?.0, name.ends_with("set"));
                let items = match arguments.pop().map(|term| term.form) {
                    None => Vec::new(),
                    Some(Form::List(items)) if arguments.is_empty() => items,
                    Some(Form::Set(items)) if arguments.is_empty() && is_set => items,
                    _ => return mistake(at, format!("{name} takes one list, as in {name}([1, 2])")),
                };
                Ok(if is_set { Form::Set(items) } else { Form::List(items) })
            }
            _ => {
                self.at = at;
                self.expected("a number, a string in quotes or a tuple")
            }
        }
    }

    /// The arguments of `Tree`.
    fn tree(&mut self) -> Read<Tree> {
        self.eat_label("edges");
        let Term { at, form } = self.expression(false)?;
        let (Form::List(edges) | Form::Set(edges)) = form else { return mistake(at, "expected a list of edges") };
        let mut root = 1;
        if self.eat(",") && self.peek() != Some(b')') {
            self.eat_label("root");
            root = self.expression(false)?.integer()?;
        }
        tree(&edges, root, at)
    }

    fn range(&mut self, at: usize) -> Read<Form> {
        let bounds: Vec<i128> =
            self.items(")")?.0.iter().map(|term| term.integer().map(i128::from)).collect::<Read<_>>()?;
        let (start, stop, step) = match bounds[..] {
            [stop] => (0, stop, 1),
            [start, stop] => (start, stop, 1),
            [start, stop, step] if step != 0 => (start, stop, step),
            _ => return mistake(at, "range takes one to three integers, and a step that is not 0"),
        };
        let count = self.make(-Operator::FloorDivide.apply_wide(start - stop, step).unwrap_or(0), 1, at)?;
        self.hold(count)?;
        Ok(Form::List((0..count).map(|index| Term { at, form: Form::Int(start + step * index as i128) }).collect()))
    }

    /// Accounts for `count` copies of something of this weight.
    fn make(&mut self, count: i128, weight: usize, at: usize) -> Read<usize> {
        let count = usize::try_from(count.max(0)).unwrap_or(usize::MAX);
        self.made = self.made.saturating_add(count.saturating_mul(weight.max(1)));
        if self.made > MOST_MADE { mistake(at, format!("this makes more than {MOST_MADE} items")) } else { Ok(count) }
    }

    fn apply(&mut self, left: Form, operator: &str, right: Form, at: usize) -> Read<Form> {
        Ok(match (left, operator, right) {
            (Form::Int(a), _, Form::Int(b)) => Form::Int(arithmetic(a, operator, b).or_else(|why| mistake(at, why))?),
            (Form::Str(a), "+", Form::Str(b)) => Form::Str(a + &b),
            (Form::List(mut a), "+", Form::List(b)) => {
                a.extend(b);
                Form::List(a)
            }
            (Form::Str(text), "*", Form::Int(count)) | (Form::Int(count), "*", Form::Str(text)) => {
                Form::Str(text.repeat(self.make(count, text.len(), at)?))
            }
            (Form::List(items), "*", Form::Int(count)) | (Form::Int(count), "*", Form::List(items)) => {
                let weight = items.iter().map(Term::weight).sum();
                let count = self.make(count, weight, at)?;
                self.hold(count * weight)?;
                Form::List(items.iter().cycle().take(count * items.len()).cloned().collect())
            }
            _ => return mistake(at, format!("`{operator}` does not apply to these values")),
        })
    }
}

/// The tree with these edges, which start at byte `at`.
pub fn tree(edges: &[Term], root: i64, at: usize) -> Read<Tree> {
    Tree::from_edges(&edges.iter().map(Term::edge).collect::<Read<Vec<_>>>()?, root)
        .or_else(|error| mistake(error.edge().map_or(at, |edge| edges[edge].at), error.to_string()))
}

fn arithmetic(a: i128, operator: &str, b: i128) -> Result<i128, &'static str> {
    let operator = match operator {
        "+" => Operator::Add,
        "-" => Operator::Subtract,
        "*" => Operator::Multiply,
        "^" => return Err(NO_POWER),
        "/" => return Err("write `//` to divide integers"),
        "//" | "%" if b == 0 => return Err("this divides by zero"),
        "//" => Operator::FloorDivide,
        "%" => Operator::Modulo,
        _ if b < 0 => return Err("a power or a shift cannot be negative"),
        "**" => Operator::Power,
        "<<" => Operator::ShiftLeft,
        _ => Operator::ShiftRight,
    };
    operator.apply_wide(a, b).ok_or(TOO_LARGE)
}
