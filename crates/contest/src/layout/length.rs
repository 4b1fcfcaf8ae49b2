//! The length of a collection, as an expression in what the input has held before it.

use lastmove_game::{Kind, Operator, Value};
use ruff_python_ast::{self as ast, Expr};
use ruff_text_size::Ranged;

use super::{Dimension, Layout, Part};

/// The longest text after a slot's colon. It bounds the depth of an expression.
const LONGEST_TEXT: usize = 200;

/// An integer expression, with the meaning that it has in Python.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Length {
    Number(i64),
    /// A number that is taken from this variable.
    Of(usize, Measure),
    Abs(Box<Length>),
    Binary(Box<Length>, Operator, Box<Length>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// `n`
    Value,
    /// `len(x)`
    Len,
    /// `len(x[0])`
    Width,
    /// `x[2]` or `x[-1]`
    Item(i64),
    /// `sum(x)`
    Sum,
    /// `min(x)`
    Min,
    /// `max(x)`
    Max,
}

impl Length {
    /// `None` if a `measure` is, or if a step divides by zero or leaves 64 bits.
    pub(crate) fn evaluate(&self, measure: &mut impl FnMut(usize, Measure) -> Option<i64>) -> Option<i64> {
        match *self {
            Self::Number(n) => Some(n),
            Self::Of(variable, what) => measure(variable, what),
            Self::Abs(ref number) => number.evaluate(measure)?.checked_abs(),
            Self::Binary(ref left, operator, ref right) => {
                operator.apply(left.evaluate(measure)?, right.evaluate(measure)?)
            }
        }
    }

    /// The integer variables in it, from left to right.
    pub(super) fn integers(&self) -> Vec<usize> {
        match self {
            Self::Of(variable, Measure::Value) => vec![*variable],
            Self::Abs(number) => number.integers(),
            Self::Binary(left, _, right) => [left.integers(), right.integers()].concat(),
            _ => Vec::new(),
        }
    }

    fn join(self, operator: Operator, right: Self) -> Self {
        match (&self, &right) {
            (&Self::Number(a), &Self::Number(b)) if let Some(n) = operator.apply(a, b) => Self::Number(n),
            _ => Self::Binary(self.into(), operator, right.into()),
        }
    }
}

impl Measure {
    pub(crate) fn of(self, value: &Value) -> Option<i64> {
        let mut numbers = value.items().iter().filter_map(Value::word);
        match self {
            Self::Value => value.word(),
            Self::Len => value.length().map(|len| len as i64),
            Self::Width => Some(value.items().first().and_then(Value::length).unwrap_or(0) as i64),
            Self::Item(index @ 0..) => numbers.nth(index as usize),
            Self::Item(index) => numbers.nth_back(!index as usize),
            Self::Sum => numbers.try_fold(0, i64::checked_add),
            Self::Min => numbers.min(),
            Self::Max => numbers.max(),
        }
    }

    /// The slot that states this number, if a template can have one.
    pub fn part(self) -> Option<Part> {
        match self {
            Self::Value => Some(Part::Body),
            Self::Len => Some(Part::Len),
            Self::Width => Some(Part::Width),
            _ => None,
        }
    }

    pub(super) fn applies_to(self, kind: &Kind) -> bool {
        match (self, kind) {
            (Self::Value, _) => *kind == Kind::Int,
            (Self::Len, _) => kind.has_length(),
            (Self::Width, _) => kind.item().is_some_and(|row| row.has_length() && *row != Kind::Tree),
            // The order in which these are written is lost.
            (Self::Item(_), Kind::Heaps | Kind::Set(_)) => false,
            (_, Kind::Record(kinds)) => kinds.iter().all(|kind| *kind == Kind::Int),
            _ => kind.item() == Some(&Kind::Int),
        }
    }
}

/// The lengths that `text`, from after a slot's colon, gives in terms of the slots that `layout` has so far.
pub(super) fn parse(text: &str, layout: &Layout) -> Result<Vec<Dimension>, String> {
    if text.len() > LONGEST_TEXT {
        return Err(format!("a length is written in more than {LONGEST_TEXT} bytes"));
    }
    let parsed = ruff_python_parser::parse_expression(text)
        .map_err(|error| format!("cannot read the length `{text}`: {}", error.error))?;
    let lengths = parsed.expr().as_tuple_expr().map_or(std::slice::from_ref(parsed.expr()), |tuple| &tuple.elts);
    let dimension = |expr: &Expr| {
        let length = Parser { text, layout }.length(expr)?;
        Ok(Dimension { length, text: text[expr.range()].to_owned(), is_implied: false })
    };
    lengths.iter().map(dimension).collect()
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    text: &'a str,
    layout: &'a Layout,
}

impl Parser<'_> {
    fn length(self, expr: &Expr) -> Result<Length, String> {
        match expr {
            Expr::NumberLiteral(number) if let Some(n) = number.value.as_int().and_then(ast::Int::as_i64) => {
                Ok(Length::Number(n))
            }
            Expr::Name(_) => self.measure(expr, Measure::Value, expr),
            Expr::UnaryOp(minus) if minus.op.is_u_sub() => {
                Ok(Length::Number(0).join(Operator::Subtract, self.length(&minus.operand)?))
            }
            Expr::BinOp(binary) => {
                let operator = match binary.op {
                    ast::Operator::Add => Operator::Add,
                    ast::Operator::Sub => Operator::Subtract,
                    ast::Operator::Mult => Operator::Multiply,
                    ast::Operator::FloorDiv => Operator::FloorDivide,
                    ast::Operator::Mod => Operator::Modulo,
                    ast::Operator::Pow => Operator::Power,
                    ast::Operator::LShift => Operator::ShiftLeft,
                    ast::Operator::RShift => Operator::ShiftRight,
                    ast::Operator::BitAnd => Operator::And,
                    ast::Operator::BitOr => Operator::Or,
                    ast::Operator::BitXor => Operator::Xor,
                    ast::Operator::Div | ast::Operator::MatMult => return Err(self.unsupported(expr)),
                };
                Ok(self.length(&binary.left)?.join(operator, self.length(&binary.right)?))
            }
            Expr::Subscript(item) if let Length::Number(index) = self.length(&item.slice)? => {
                self.measure(&item.value, Measure::Item(index), expr)
            }
            Expr::Call(call) if let (Expr::Name(name), []) = (&*call.func, &*call.arguments.keywords) => {
                self.call(&name.id, &call.arguments.args, expr)
            }
            _ => Err(self.unsupported(expr)),
        }
    }

    fn call(self, function: &str, arguments: &[Expr], whole: &Expr) -> Result<Length, String> {
        match (function, arguments) {
            ("len", [Expr::Subscript(row)]) if self.length(&row.slice)? == Length::Number(0) => {
                self.measure(&row.value, Measure::Width, whole)
            }
            ("len", [list]) => self.measure(list, Measure::Len, whole),
            ("sum", [list]) => self.measure(list, Measure::Sum, whole),
            ("min", [list]) => self.measure(list, Measure::Min, whole),
            ("max", [list]) => self.measure(list, Measure::Max, whole),
            ("min" | "max", [first, others @ ..]) => {
                let operator = if function == "min" { Operator::Min } else { Operator::Max };
                others.iter().try_fold(self.length(first)?, |all, next| Ok(all.join(operator, self.length(next)?)))
            }
            ("abs", [number]) => Ok(Length::Abs(self.length(number)?.into())),
            _ => Err(self.unsupported(whole)),
        }
    }

    fn measure(self, subject: &Expr, measure: Measure, whole: &Expr) -> Result<Length, String> {
        let name = subject.as_name_expr().ok_or_else(|| self.unsupported(whole))?.id.as_str();
        let (layout, text) = (self.layout, &self.text[whole.range()]);
        let is_known = |&variable: &usize| {
            layout.is_filled(variable) || measure.part().is_some_and(|part| layout.has(variable, part))
        };
        let variable = layout.named(name).filter(is_known);
        let variable =
            variable.ok_or_else(|| format!("a length cannot use `{text}` without a slot that comes earlier"))?;
        match &layout.variable(variable).kind {
            kind if measure.applies_to(kind) => Ok(Length::Of(variable, measure)),
            kind => Err(format!("`{name}` is of type {kind}, so `{text}` cannot be part of a length")),
        }
    }

    fn unsupported(self, expr: &Expr) -> String {
        format!(
            "cannot use `{}` in a length; use integers, + - * // % ** << >> & | ^, len, sum, min, max, abs and x[0]",
            &self.text[expr.range()]
        )
    }
}
