//! Writes Python expressions, with the parentheses that they need and a few that help the reader.
//!
//! Whoever prints a formula builds it from the leaves up. Each piece remembers how tightly it binds, so the piece
//! around it can tell whether to enclose it. Few readers know how `and` ranks against `or`, or a bit operation against
//! anything, so those are always spelt out: `(a % 2) ^ b` and `a or (b and c)`.

use std::fmt::{self, Display};

use itertools::Itertools;

/// The text of one Python expression.
#[derive(Clone, Debug)]
pub struct Python {
    text: String,
    binding: Precedence,
    /// The outermost operator, if it stands between two operands.
    operator: Option<Infix>,
}

/// How tightly Python binds, from the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Generator,
    Conditional,
    Or,
    And,
    Not,
    Comparison,
    Bits,
    Sum,
    Product,
    Sign,
    Power,
    /// A number in digits. It differs from an atom only before a dot.
    Number,
    Atom,
}

/// An operator that stands between its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Infix {
    Or,
    And,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    In,
    NotIn,
    BitOr,
    Xor,
    BitAnd,
    Shr,
    Add,
    Sub,
    Mul,
    FloorDiv,
    Mod,
    Pow,
}

impl Infix {
    fn spelling(self) -> (&'static str, Precedence) {
        match self {
            Self::Or => ("or", Precedence::Or),
            Self::And => ("and", Precedence::And),
            Self::Eq => ("==", Precedence::Comparison),
            Self::Ne => ("!=", Precedence::Comparison),
            Self::Lt => ("<", Precedence::Comparison),
            Self::Le => ("<=", Precedence::Comparison),
            Self::Gt => (">", Precedence::Comparison),
            Self::Ge => (">=", Precedence::Comparison),
            Self::In => ("in", Precedence::Comparison),
            Self::NotIn => ("not in", Precedence::Comparison),
            Self::BitOr => ("|", Precedence::Bits),
            Self::Xor => ("^", Precedence::Bits),
            Self::BitAnd => ("&", Precedence::Bits),
            Self::Shr => (">>", Precedence::Bits),
            Self::Add => ("+", Precedence::Sum),
            Self::Sub => ("-", Precedence::Sum),
            Self::Mul => ("*", Precedence::Product),
            Self::FloorDiv => ("//", Precedence::Product),
            Self::Mod => ("%", Precedence::Product),
            Self::Pow => ("**", Precedence::Power),
        }
    }

    /// The loosest that its left and its right operand may bind without parentheses.
    fn operands(self) -> [Precedence; 2] {
        match self.spelling().1 {
            Precedence::Or | Precedence::And => [Precedence::Not; 2],
            Precedence::Comparison => [Precedence::Bits; 2],
            Precedence::Bits => [Precedence::Sign; 2],
            Precedence::Sum if self == Self::Add => [Precedence::Sum; 2],
            Precedence::Sum => [Precedence::Sum, Precedence::Product],
            Precedence::Product => [Precedence::Product, Precedence::Sign],
            _ => [Precedence::Number; 2],
        }
    }

    /// Whether a chain of it needs no parentheses, however it is grouped.
    fn chains(self) -> bool {
        matches!(self, Self::Or | Self::And | Self::BitOr | Self::Xor | Self::BitAnd)
    }
}

impl Python {
    fn new(binding: Precedence, text: String) -> Self {
        Self { text, binding, operator: None }
    }

    /// The text, in parentheses unless it binds at least as tightly as `least`.
    fn within(&self, least: Precedence) -> String {
        if self.binding < least { format!("({self})") } else { self.text.clone() }
    }

    /// A name, or a literal that needs no parentheses.
    pub fn atom(text: impl Into<String>) -> Self {
        Self::new(Precedence::Atom, text.into())
    }

    pub fn integer(n: impl Into<i128>) -> Self {
        let n = n.into();
        Self::new(if n < 0 { Precedence::Sign } else { Precedence::Number }, n.to_string())
    }

    pub fn truth(truth: bool) -> Self {
        Self::atom(if truth { "True" } else { "False" })
    }

    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        match items.into_iter().exactly_one() {
            Ok(only) => Self::atom(format!("({only},)")),
            Err(items) => Self::atom(format!("({})", items.format(", "))),
        }
    }

    /// A list of these items or, of one generator, a list comprehension.
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::atom(format!("[{}]", arguments(items)))
    }

    pub fn call(function: &str, values: impl IntoIterator<Item = Self>) -> Self {
        Self::atom(format!("{function}({})", arguments(values)))
    }

    /// `name=self`, as an argument of a call.
    #[must_use]
    pub fn keyword(&self, name: &str) -> Self {
        Self::atom(format!("{name}={}", self.within(Precedence::Conditional)))
    }

    #[must_use]
    pub fn attribute(&self, name: &str) -> Self {
        Self::atom(format!("{}.{name}", self.within(Precedence::Atom)))
    }

    #[must_use]
    pub fn method(&self, name: &str, values: impl IntoIterator<Item = Self>) -> Self {
        Self::call(&self.attribute(name).text, values)
    }

    /// `self[a]`, `self[a:b]` or `self[a:b:c]`, in which a bound may be left out.
    #[must_use]
    pub fn subscript(&self, bounds: impl IntoIterator<Item = Option<Self>>) -> Self {
        let bounds = bounds.into_iter().map(|bound| bound.map(|bound| bound.text).unwrap_or_default());
        Self::atom(format!("{}[{}]", self.within(Precedence::Atom), bounds.format(":")))
    }

    #[must_use]
    pub fn infix(&self, operator: Infix, right: &Self) -> Self {
        let operand = |side: &Self, least| match side.operator == Some(operator) && operator.chains() {
            true => side.text.clone(),
            false => side.within(least),
        };
        let (sign, binding) = operator.spelling();
        let [least_left, least_right] = operator.operands();
        let text = format!("{} {sign} {}", operand(self, least_left), operand(right, least_right));
        Self { text, binding, operator: Some(operator) }
    }

    /// `-self`
    #[must_use]
    pub fn minus(&self) -> Self {
        Self::new(Precedence::Sign, format!("-{}", self.within(Precedence::Power)))
    }

    /// `not self`
    #[must_use]
    pub fn negated(&self) -> Self {
        Self::new(Precedence::Not, format!("not {}", self.within(Precedence::Sign)))
    }

    /// `then if self else otherwise`
    #[must_use]
    pub fn choose(&self, then: &Self, otherwise: &Self) -> Self {
        let (then, test) = (then.within(Precedence::Not), self.within(Precedence::Or));
        Self::new(Precedence::Conditional, format!("{then} if {test} else {otherwise}"))
    }

    /// `self for item in items if filter`
    #[must_use]
    pub fn for_each(&self, item: &str, items: &Self, filter: Option<Self>) -> Self {
        let filter = filter.map(|filter| format!(" if {}", filter.within(Precedence::Or))).unwrap_or_default();
        let (term, items) = (self.within(Precedence::Or), items.within(Precedence::Or));
        Self::new(Precedence::Generator, format!("{term} for {item} in {items}{filter}"))
    }
}

/// A generator needs parentheses of its own only beside other arguments.
fn arguments(values: impl IntoIterator<Item = Python>) -> String {
    match values.into_iter().exactly_one() {
        Ok(only) => only.text,
        Err(values) => values.map(|value| value.within(Precedence::Conditional)).join(", "),
    }
}

impl Display for Python {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::Infix::*;
    use super::*;

    #[test]
    fn parentheses_stand_where_python_or_a_reader_needs_them() {
        let [a, b, c] = ["a", "b", "c"].map(Python::atom);
        let cases = [
            (a.infix(Sub, &b.infix(Add, &c)), "a - (b + c)"),
            (a.infix(Add, &b.infix(Sub, &c)), "a + b - c"),
            (a.infix(Mul, &b.infix(FloorDiv, &c)), "a * (b // c)"),
            (a.infix(Xor, &b.infix(Xor, &c)), "a ^ b ^ c"),
            (a.infix(Shr, &b.infix(Shr, &c)), "a >> (b >> c)"),
            (a.infix(Mod, &b).infix(Xor, &c), "(a % b) ^ c"),
            (a.infix(Lt, &b).infix(Eq, &c), "(a < b) == c"),
            (a.infix(Or, &b.negated().infix(And, &c)), "a or (not b and c)"),
            (Python::integer(-2).infix(Pow, &a.infix(Pow, &b)), "(-2) ** (a ** b)"),
            (a.infix(Mod, &b).minus(), "-(a % b)"),
            (Python::integer(5).method("bit_length", []), "(5).bit_length()"),
            (Python::call("max", [a.for_each("a", &b, None)]), "max(a for a in b)"),
            (Python::call("max", [a.for_each("a", &b, None), c.keyword("default")]), "max((a for a in b), default=c)"),
        ];
        for (written, expected) in cases {
            assert_eq!(written.to_string(), expected);
        }
    }
}
