//! Terms and formulas as a person would write them: `n >= k` for the normal form `n - k >= 0`.

use std::collections::HashMap;

use itertools::Itertools;

use crate::{Binder, Conditional, Factor, Formula, Function, Infix, Python, Scoped, Set, Term, Var};

/// The names of variables.
pub struct Notation<'a>(pub &'a HashMap<Var, String>);

impl Notation<'_> {
    /// Its name is that of the position's sequence.
    pub const SEQUENCE: Var = Var(u32::MAX as u64 - 16);
    /// It has a name if that sequence is a string, whose items are written as letters.
    pub const TEXT: Var = Var(u32::MAX as u64 - 17);

    /// A value that an item of the sequence may have.
    pub fn item(&self, value: &Term) -> String {
        let letter = value.as_constant().and_then(|code| char::from_u32(code.try_into().ok()?));
        match letter.filter(|letter| self.0.contains_key(&Self::TEXT) && letter.is_ascii_graphic() && *letter != '`') {
            Some(letter) => format!("{letter:?}"),
            None => self.term(value),
        }
    }

    pub fn term(&self, term: &Term) -> String {
        self.sum(term).to_string()
    }

    pub fn formula(&self, formula: &Formula) -> String {
        self.test(formula).to_string()
    }

    pub fn var(&self, var: Var) -> String {
        self.0.get(&var).cloned().unwrap_or_else(|| "x".into())
    }

    /// One word, or a tuple of them.
    pub fn words(&self, words: &[Term]) -> String {
        match words {
            [only] => self.term(only),
            _ => Python::tuple(words.iter().map(|word| self.sum(word))).to_string(),
        }
    }

    /// A part that is added comes first, if there is one: `3 - k`.
    fn sum(&self, term: &Term) -> Python {
        let mut parts = term.parts().iter().map(|(factor, times)| (Some(self.factor(factor)), *times)).collect_vec();
        if term.offset() != 0 || parts.is_empty() {
            parts.push((None, term.offset()));
        }
        if let Some(at) = parts.iter().position(|(_, times)| *times > 0) {
            parts[..=at].rotate_right(1);
        }

        let multiple = |factor: &Option<Python>, times: i128| match (factor, times) {
            (None, _) => Python::integer(times),
            (Some(factor), 1) => factor.clone(),
            (Some(factor), -1) => factor.minus(),
            (Some(factor), _) => Python::integer(times).infix(Infix::Mul, factor),
        };
        let (first, times) = &parts[0];
        parts[1..].iter().fold(multiple(first, *times), |sum, (factor, times)| {
            sum.infix(if *times < 0 { Infix::Sub } else { Infix::Add }, &multiple(factor, times.abs()))
        })
    }

    fn factor(&self, factor: &Factor) -> Python {
        match factor {
            Factor::Var(var) => Python::atom(self.var(*var)),
            Factor::If(choice) => {
                let Conditional { test, then, otherwise } = &**choice;
                self.test(test).choose(&self.sum(then), &self.sum(otherwise))
            }
            Factor::First(search) => {
                let Scoped { binder, body: test } = &**search;
                Python::call("next", [self.each(&self.sum(&binder.term()), binder, Some(test))])
            }
            Factor::Fold(function, fold) => {
                let Scoped { binder, body: item } = &**fold;
                Python::call(&name(*function), [self.each(&self.sum(item), binder, None)])
            }
            Factor::Carried(recurrence) => {
                Python::call("last", [self.each(&self.sum(&recurrence.next[0]), &recurrence.binder, None)])
            }
            Factor::Apply(function, arguments) => match (function, &arguments[..]) {
                (Function::Mul, [a, b]) if a == b => self.sum(a).infix(Infix::Pow, &Python::integer(2)),
                (_, [a, b]) if let Some(operator) = infix(*function) => self.sum(a).infix(operator, &self.sum(b)),
                (Function::Item, [index]) => Python::atom(self.var(Self::SEQUENCE)).subscript([Some(self.sum(index))]),
                (Function::BitLength, [a]) => self.sum(a).method("bit_length", []),
                (Function::BitCount, [a]) => self.sum(a).method("bit_count", []),
                _ => self.call(&name(*function), arguments.iter()),
            },
        }
    }

    fn call<'t>(&self, function: &str, arguments: impl IntoIterator<Item = &'t Term>) -> Python {
        Python::call(function, arguments.into_iter().map(|argument| self.sum(argument)))
    }

    /// A generator of `item` for the values of the binder.
    fn each(&self, item: &Python, binder: &Binder, filter: Option<&Formula>) -> Python {
        let set = match &binder.set {
            Set::Range { start, stop, step } => {
                let step = (*step != 1).then(|| Term::from(*step));
                self.call(if stop.is_some() { "range" } else { "count" }, [start].into_iter().chain(stop).chain(&step))
            }
            Set::Powers(base) => Python::call("powers", [Python::integer(*base)]),
            Set::Divisors(n) => self.call("divisors", [n]),
            Set::Nodes { leaves, .. } => Python::atom(if *leaves { "leaves" } else { "inner_nodes" }),
            Set::Integers => Python::atom("integers"),
        };
        item.for_each(&self.var(binder.var), &set, filter.map(|filter| self.test(filter)))
    }

    /// `term` against zero, with the negative parts moved to the right.
    fn compare(&self, term: &Term, operator: Infix) -> Python {
        let positive = term.parts().iter().filter(|(_, times)| *times > 0);
        let left = positive.fold(Term::from(0), |sum, (factor, times)| sum + Term::from(factor.clone()) * *times);
        let right = &left - term;
        let (left, operator, right) = match operator {
            Infix::Ge if left.parts().is_empty() => (&right - right.offset(), Infix::Le, Term::from(-right.offset())),
            Infix::Ge if right.offset() == 1 && !right.parts().is_empty() => (left, Infix::Gt, right - 1),
            _ => (left, operator, right),
        };
        let is_letter = left.as_applied(Function::Item).is_some() && right.as_constant().is_some_and(|code| code > 0);
        self.sum(&left).infix(operator, &if is_letter { Python::atom(self.item(&right)) } else { self.sum(&right) })
    }

    fn test(&self, formula: &Formula) -> Python {
        let join = |parts: &[Formula], operator| {
            let joined = parts.iter().map(|part| self.test(part)).reduce(|all, part| all.infix(operator, &part));
            joined.unwrap_or_else(|| Python::truth(operator == Infix::And))
        };
        let remainder = |d, n: &Term, operator| self.sum(&n.modulo(d)).infix(operator, &Python::integer(0));
        match formula {
            Formula::Constant(truth) => Python::truth(*truth),
            Formula::Zero(term) => self.compare(term, Infix::Eq),
            Formula::NonNegative(term) => self.compare(term, Infix::Ge),
            Formula::Divides(d, n) => remainder(d, n, Infix::Eq),
            Formula::Prime(n) => self.call("is_prime", [n]),
            Formula::Square(n) => self.call("is_square", [n]),
            Formula::Accepts(_, terms) => self.call("accepts", terms.iter()),
            Formula::Not(inner) => match &**inner {
                Formula::Zero(term) => self.compare(term, Infix::Ne),
                Formula::Divides(d, n) => remainder(d, n, Infix::Ne),
                other => self.test(other).negated(),
            },
            Formula::All(parts) => join(parts, Infix::And),
            Formula::Any(parts) => join(parts, Infix::Or),
            Formula::Exists(search) => {
                let Scoped { binder, body: test } = &**search;
                Python::call("any", [self.each(&self.test(test), binder, None)])
            }
        }
    }
}

fn infix(function: Function) -> Option<Infix> {
    Some(match function {
        Function::Add => Infix::Add,
        Function::Mul => Infix::Mul,
        Function::Div => Infix::FloorDiv,
        Function::Mod => Infix::Mod,
        Function::Pow => Infix::Pow,
        Function::And => Infix::BitAnd,
        Function::Or => Infix::BitOr,
        Function::Xor => Infix::Xor,
        _ => return None,
    })
}

/// The name under which the function is called.
fn name(function: Function) -> String {
    if function == Function::Add { "sum".into() } else { format!("{function:?}").to_lowercase() }
}
