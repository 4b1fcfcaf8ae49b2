//! Terms and formulas written as Python.

use std::collections::HashMap;

use itertools::Itertools;

use crate::{Binder, Factor, Formula, Function, Set, Term, Var};

/// How tightly an expression binds, as in Python.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Choice,
    Or,
    And,
    Comparison,
    Bits,
    Sum,
    Product,
    Atom,
}

type Text = (Level, String);

fn within((level, text): Text, least: Level) -> String {
    if level < least { format!("({text})") } else { text }
}

/// The names of variables.
pub struct Notation<'a>(pub &'a HashMap<Var, String>);

impl Notation<'_> {
    pub fn term(&self, term: &Term) -> String {
        self.sum(term).1
    }

    pub fn formula(&self, formula: &Formula) -> String {
        self.test(formula).1
    }

    pub fn var(&self, var: Var) -> String {
        self.0.get(&var).cloned().unwrap_or_else(|| "x".into())
    }

    /// One word, or a tuple of them.
    pub fn words(&self, words: &[Term]) -> String {
        match words {
            [only] => self.term(only),
            _ => format!("({})", words.iter().map(|word| self.term(word)).join(", ")),
        }
    }

    fn sum(&self, term: &Term) -> Text {
        if let Some(factor) = term.as_factor() {
            return self.factor(factor);
        }
        let part = |(factor, times): &(Factor, i128)| match times.abs() {
            1 => (*times < 0, within(self.factor(factor), Level::Product)),
            size => (*times < 0, format!("{size} * {}", within(self.factor(factor), Level::Atom))),
        };
        let offset = (term.offset() != 0 || term.parts().is_empty())
            .then(|| (term.offset() < 0, term.offset().abs().to_string()));
        let mut parts: Vec<(bool, String)> = term.parts().iter().map(part).chain(offset).collect();
        if let Some(at) = parts.iter().position(|part| !part.0) {
            parts[..=at].rotate_right(1);
        }
        let (negative, first) = &parts[0];
        let first = if *negative && first.contains(['/', '%']) { format!("({first})") } else { first.clone() };
        let rest = parts[1..].iter().map(|(negative, text)| format!(" {} {text}", if *negative { '-' } else { '+' }));
        let text = format!("{}{first}{}", if *negative { "-" } else { "" }, rest.format(""));
        let level = match (parts.len(), term.as_constant()) {
            (_, Some(0..)) => Level::Atom,
            (1, _) => Level::Product,
            _ => Level::Sum,
        };
        (level, text)
    }

    fn factor(&self, factor: &Factor) -> Text {
        let atom = |text| (Level::Atom, text);
        let operand = |term, level| within(self.sum(term), level);
        match factor {
            Factor::Var(var) => atom(self.var(*var)),
            Factor::If(choice) => {
                let (then, otherwise) = (operand(&choice.1, Level::Or), self.term(&choice.2));
                (Level::Choice, format!("{then} if {} else {otherwise}", self.formula(&choice.0)))
            }
            Factor::First(search) => {
                let (var, each) = (self.var(search.0.var), self.binder(&search.0));
                atom(format!("next({var} {each} if {})", self.formula(&search.1)))
            }
            Factor::Fold(function, fold) => {
                let name =
                    if *function == Function::Add { "sum".into() } else { format!("{function:?}").to_lowercase() };
                atom(format!("{name}({} {})", self.term(&fold.1), self.binder(&fold.0)))
            }
            Factor::Apply(function, arguments) => {
                let infix = |level, sign, left, right| {
                    (level, format!("{} {sign} {}", operand(&arguments[0], left), operand(&arguments[1], right)))
                };
                let bits = |sign| {
                    let chained =
                        |term: &Term| if term.as_applied(*function).is_some() { Level::Bits } else { Level::Product };
                    infix(Level::Bits, sign, chained(&arguments[0]), chained(&arguments[1]))
                };
                let method = |name| atom(format!("{}.{name}()", operand(&arguments[0], Level::Atom)));
                match function {
                    Function::Add => infix(Level::Sum, "+", Level::Sum, Level::Product),
                    Function::Mul => infix(Level::Product, "*", Level::Product, Level::Atom),
                    Function::Div => infix(Level::Product, "//", Level::Product, Level::Atom),
                    Function::Mod => infix(Level::Product, "%", Level::Product, Level::Atom),
                    Function::Pow => infix(Level::Product, "**", Level::Atom, Level::Atom),
                    Function::And => bits("&"),
                    Function::Or => bits("|"),
                    Function::Xor => bits("^"),
                    Function::BitLength => method("bit_length"),
                    Function::BitCount => method("bit_count"),
                    _ => {
                        let name = format!("{function:?}").to_lowercase();
                        atom(format!("{name}({})", arguments.iter().map(|argument| self.term(argument)).join(", ")))
                    }
                }
            }
        }
    }

    fn binder(&self, binder: &Binder) -> String {
        let set = match &binder.set {
            Set::Range { start, stop, step } => {
                let bounds = [Some(self.term(start)), stop.as_ref().map(|stop| self.term(stop))];
                let all = bounds.into_iter().flatten().chain((*step != 1).then(|| step.to_string())).join(", ");
                format!("{}({all})", if stop.is_some() { "range" } else { "count" })
            }
            Set::Powers(base) => format!("powers({base})"),
            Set::Divisors(n) => format!("divisors({})", self.term(n)),
            Set::Nodes { leaves, .. } => if *leaves { "leaves" } else { "inner_nodes" }.into(),
            Set::Integers => "integers".into(),
        };
        format!("for {} in {set}", self.var(binder.var))
    }

    /// `term sign 0`, with the negative parts moved to the right.
    fn compare(&self, term: &Term, sign: &str) -> Text {
        let positive = term.parts().iter().filter(|part| part.1 > 0);
        let left = positive.fold(Term::from(0), |sum, (factor, times)| sum + Term::from(factor.clone()) * *times);
        let right = &left - term;
        let (left, sign, right) = match sign {
            ">=" if left.parts().is_empty() => (&right - right.offset(), "<=", Term::from(-right.offset())),
            ">=" if right.offset() == 1 && !right.parts().is_empty() => (left, ">", right - 1),
            _ => (left, sign, right),
        };
        let [left, right] = [left, right].map(|side| within(self.sum(&side), Level::Bits));
        (Level::Comparison, format!("{left} {sign} {right}"))
    }

    fn test(&self, formula: &Formula) -> Text {
        let join = |parts: &[Formula], level, word| {
            (level, parts.iter().map(|part| within(self.test(part), Level::Comparison)).join(word))
        };
        let remainder = |d, n: &Term, sign| (Level::Comparison, format!("{} {sign} 0", self.term(&n.modulo(d))));
        match formula {
            Formula::Constant(truth) => (Level::Atom, if *truth { "True" } else { "False" }.into()),
            Formula::Zero(term) => self.compare(term, "=="),
            Formula::NonNegative(term) => self.compare(term, ">="),
            Formula::Divides(d, n) => remainder(d, n, "=="),
            Formula::Prime(n) => (Level::Atom, format!("is_prime({})", self.term(n))),
            Formula::Square(n) => (Level::Atom, format!("is_square({})", self.term(n))),
            Formula::Accepts(_, terms) => {
                (Level::Atom, format!("accepts({})", terms.iter().map(|term| self.term(term)).join(", ")))
            }
            Formula::Not(inner) => match &**inner {
                Formula::Zero(term) => self.compare(term, "!="),
                Formula::Divides(d, n) => remainder(d, n, "!="),
                other => (Level::Comparison, format!("not {}", self.formula(other))),
            },
            Formula::All(parts) => join(parts, Level::And, " and "),
            Formula::Any(parts) => join(parts, Level::Or, " or "),
            Formula::Exists(search) => {
                (Level::Atom, format!("any({} {})", self.formula(&search.1), self.binder(&search.0)))
            }
        }
    }
}
