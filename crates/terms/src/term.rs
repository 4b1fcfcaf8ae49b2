//! Integer expressions in a normal form: a constant plus multiples of factors.

use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use lastmove_game::{Operator, numbers};
use num_integer::Integer;

use crate::{Binder, Formula, Recurrence, Scoped, Set, Symbolic, Var};

/// An unbounded integer. Like factors are collected and constants are folded, so `n - (k + 1) + 1` equals `n - k`.
///
/// Every term has a value. Where Python would raise, the reader records a failure instead.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term {
    parts: Vec<(Factor, i128)>,
    offset: i128,
}

/// What is left of a term once sums and constant multiples are taken apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Factor {
    Var(Var),
    Apply(Function, Arc<[Term]>),
    If(Arc<Conditional<Term>>),
    /// The first value of the variable, in the order of its set, for which the formula holds; zero if there is none.
    First(Arc<Scoped<Formula>>),
    /// The sum, xor, least or greatest of the term over all values of the variable; zero if there are none.
    Fold(Function, Arc<Scoped<Term>>),
    /// What a loop leaves in the first of the variables that it carries.
    Carried(Arc<Recurrence>),
}

/// `then if test else otherwise`
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Conditional<T> {
    pub test: Formula,
    pub then: T,
    pub otherwise: T,
}

/// Each means what it does in Python.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Function {
    /// Only a sum whose coefficients outgrow 128 bits is left like this.
    Add,
    Mul,
    /// Zero for a divisor of zero.
    Div,
    /// The dividend for a divisor of zero.
    Mod,
    /// Zero for a negative exponent. Shifts are written with it, and a square is a [`Function::Mul`].
    Pow,
    And,
    Or,
    Xor,
    Min,
    Max,
    Gcd,
    Abs,
    /// Zero for a negative number.
    Isqrt,
    BitLength,
    BitCount,
    /// How many primes a number has, with their repeats. Zero below 2.
    Omega,
    /// The item at this index of the position's sequence. Zero outside it.
    Item,
    /// What a move chooses for the item at an index: the number of the choice, and the index.
    Chosen,
    /// The depth of this node of the position's tree.
    Depth,
    /// How many children this node has.
    Children,
    /// How many nodes the subtree of this node has.
    Size,
}

impl Function {
    /// `None` where the value outgrows 128 bits, or depends on the position.
    pub fn of(self, arguments: &[i128]) -> Option<i128> {
        Some(match (self, arguments) {
            (Self::Add, &[a, b]) => Operator::Add.apply_wide(a, b)?,
            (Self::Mul, &[a, b]) => Operator::Multiply.apply_wide(a, b)?,
            (Self::Div, [_, 0]) | (Self::Pow, [_, ..0]) => 0,
            (Self::Mod, &[a, 0]) => a,
            (Self::Div, &[a, b]) => Operator::FloorDivide.apply_wide(a, b)?,
            (Self::Mod, &[a, b]) => Operator::Modulo.apply_wide(a, b)?,
            (Self::Pow, &[a, b]) => Operator::Power.apply_wide(a, b)?,
            (Self::And, &[a, b]) => Operator::And.apply_wide(a, b)?,
            (Self::Or, &[a, b]) => Operator::Or.apply_wide(a, b)?,
            (Self::Xor, &[a, b]) => Operator::Xor.apply_wide(a, b)?,
            (Self::Min, &[a, b]) => Operator::Min.apply_wide(a, b)?,
            (Self::Max, &[a, b]) => Operator::Max.apply_wide(a, b)?,
            (Self::Gcd, &[a, b]) => a.checked_abs()?.gcd(&b.checked_abs()?),
            (Self::Abs, &[a]) => a.checked_abs()?,
            (Self::Isqrt, &[a]) => a.max(0).isqrt(),
            (Self::BitLength, &[a]) => (128 - a.unsigned_abs().leading_zeros()).into(),
            (Self::BitCount, &[a]) => a.unsigned_abs().count_ones().into(),
            (Self::Omega, &[..2]) => 0,
            (Self::Omega, &[a]) => numbers::factorise(a.try_into().ok()?).len() as i128,
            _ => return None,
        })
    }
}

impl Term {
    /// The variable for word `index` of a position. Where all fields are integers, that is field `index`.
    pub fn field(index: usize) -> Self {
        Var(index as u64).into()
    }

    /// The factors in order, each with a coefficient that is not zero.
    pub fn parts(&self) -> &[(Factor, i128)] {
        &self.parts
    }

    /// The constant that is added to the parts.
    pub fn offset(&self) -> i128 {
        self.offset
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.parts.is_empty().then_some(self.offset)
    }

    /// The one factor that this term equals.
    pub fn as_factor(&self) -> Option<&Factor> {
        match &self.parts[..] {
            [(factor, 1)] if self.offset == 0 => Some(factor),
            _ => None,
        }
    }

    pub fn as_var(&self) -> Option<Var> {
        if let Factor::Var(var) = self.as_factor()? { Some(*var) } else { None }
    }

    /// The arguments, if this term is exactly an application of `function`.
    pub fn as_applied(&self, function: Function) -> Option<&[Term]> {
        self.as_factor()?.as_applied(function)
    }

    /// The multiple of `var` among the parts. It may occur inside other factors as well.
    pub fn coefficient(&self, var: Var) -> i128 {
        self.parts.iter().find(|part| part.0 == Factor::Var(var)).map_or(0, |part| part.1)
    }

    pub fn apply(function: Function, arguments: impl Into<Vec<Term>>) -> Self {
        let mut arguments: Vec<Term> = arguments.into();
        let constants: Option<Vec<i128>> = arguments.iter().map(Self::as_constant).collect();
        if let Some(value) = constants.and_then(|constants| function.of(&constants)) {
            return value.into();
        }
        if matches!(function, Function::And | Function::Or | Function::Xor | Function::Min | Function::Max) {
            arguments.sort_by_key(|argument| argument.parts.is_empty());
        }
        Self::shortcut(function, &arguments).unwrap_or_else(|| Factor::Apply(function, arguments.into()).into())
    }

    fn shortcut(function: Function, arguments: &[Term]) -> Option<Self> {
        let [a, b] = arguments else { return None };
        Some(match (function, b.as_constant()) {
            (Function::Add, _) => a + b,
            (Function::Mul, _) => a * b,
            (Function::Div | Function::Pow, Some(1)) | (Function::Or | Function::Xor, Some(0)) => a.clone(),
            (Function::Mod, Some(1)) | (Function::And, Some(0)) => 0.into(),
            (Function::Pow, Some(0)) => 1.into(),
            (Function::Pow, Some(2)) => a * a,
            (Function::And, Some(mask @ 1..0x1_0000_0000)) if mask & (mask + 1) == 0 => a.modulo(mask + 1),
            (Function::Min | Function::Max, _) => {
                let less = (a - b).as_constant()? < 0;
                if less == (function == Function::Min) { a.clone() } else { b.clone() }
            }
            _ => return None,
        })
    }

    pub fn binary(&self, function: Function, other: impl Into<Term>) -> Self {
        Self::apply(function, [self.clone(), other.into()])
    }

    pub fn unary(&self, function: Function) -> Self {
        Self::apply(function, [self.clone()])
    }

    pub fn modulo(&self, modulus: impl Into<Term>) -> Self {
        self.binary(Function::Mod, modulus)
    }

    /// `then if test else otherwise`
    pub fn choose(test: Formula, then: Self, otherwise: Self) -> Self {
        match test {
            Formula::Constant(false) => otherwise,
            _ if test == Formula::TRUE || then == otherwise => then,
            Formula::Not(inner) => Self::choose((*inner).clone(), otherwise, then),
            // A compound factor of both branches is written once, or a chain of updates would double at each step.
            _ if then.parts.iter().any(|part| part.0.is_compound() && otherwise.parts.contains(part)) => {
                let shared = then.parts.iter().filter(|part| otherwise.parts.contains(part));
                let shared = Self { parts: shared.cloned().collect(), offset: 0 };
                let rest = Conditional { test, then: then - &shared, otherwise: otherwise - &shared };
                Self::from(Factor::If(Arc::new(rest))) + shared
            }
            _ => Factor::If(Arc::new(Conditional { test, then, otherwise })).into(),
        }
    }

    pub fn first(binder: Binder, test: Formula) -> Self {
        Factor::First(Arc::new(Scoped { binder, body: test })).into()
    }

    pub fn fold(function: Function, binder: Binder, item: Self) -> Self {
        match &binder.set {
            _ if item == 0.into() => item,
            Set::Range { stop: Some(_), .. }
                if matches!(function, Function::Min | Function::Max) && item.parts.is_empty() =>
            {
                Self::choose(Formula::exists(&[binder], Formula::TRUE), item, 0.into())
            }
            // A number has as many primes, with their repeats, as it has divisors that are powers of one prime.
            Set::Divisors(n) if function == Function::Add && item.tests_for_one_prime(binder.var) => {
                n.unary(Function::Omega)
            }
            _ => Factor::Fold(function, Arc::new(Scoped { binder, body: item })).into(),
        }
    }

    /// Whether this is `len(prime_factors(var)) == 1`.
    fn tests_for_one_prime(&self, var: Var) -> bool {
        let [prime] = self.bound()[..] else { return false };
        let primes = Scoped {
            binder: Binder { var: prime, set: Set::Divisors(var.into()) },
            body: Formula::prime(prime.into()).into(),
        };
        *self == Formula::equal(Factor::Fold(Function::Add, Arc::new(primes)), 1).into()
    }

    /// The greatest common divisor of the coefficients, with the sign of the first.
    pub(crate) fn content(&self) -> i128 {
        let divisor = self.parts.iter().fold(0, |divisor: i128, part| divisor.gcd(&part.1));
        self.parts.first().map_or(1, |first| divisor * first.1.signum())
    }

    /// Divides each coefficient exactly, and rounds the offset down.
    pub(crate) fn divided(&self, divisor: i128) -> Self {
        let parts = self.parts.iter().map(|(factor, times)| (factor.clone(), times / divisor)).collect();
        Self { parts, offset: Integer::div_floor(&self.offset, &divisor) }
    }

    fn sum(&self, other: &Self) -> Option<Self> {
        let mut parts = self.parts.clone();
        for (factor, times) in &other.parts {
            match parts.binary_search_by(|part| part.0.cmp(factor)) {
                Ok(at) => parts[at].1 = moderate(parts[at].1.checked_add(*times))?,
                Err(at) => parts.insert(at, (factor.clone(), *times)),
            }
        }
        parts.retain(|part| part.1 != 0);
        Some(Self { parts, offset: moderate(self.offset.checked_add(other.offset))? })
    }

    fn scaled(&self, by: i128) -> Option<Self> {
        let part = |(factor, times): &(Factor, i128)| Some((factor.clone(), moderate(times.checked_mul(by))?));
        let parts = self.parts.iter().filter(|_| by != 0).map(part).collect::<Option<_>>()?;
        Some(Self { parts, offset: moderate(self.offset.checked_mul(by))? })
    }

    fn product(&self, other: &Self) -> Option<Self> {
        match (self.as_constant(), other.as_constant()) {
            (Some(by), _) => other.scaled(by),
            (_, Some(by)) => self.scaled(by),
            _ => {
                let scale = |term: &Self| term.content().gcd(&term.offset) * term.content().signum();
                let mut pair = [self.divided(scale(self)), other.divided(scale(other))];
                pair.sort();
                Self::from(Factor::Apply(Function::Mul, pair.into())).scaled(scale(self).checked_mul(scale(other))?)
            }
        }
    }
}

/// No coefficient is `i128::MIN`, so each can be negated.
fn moderate(value: Option<i128>) -> Option<i128> {
    value.filter(|&value| value != i128::MIN)
}

impl Factor {
    pub fn as_applied(&self, function: Function) -> Option<&[Term]> {
        match self {
            Self::Apply(applied, arguments) if *applied == function => Some(arguments),
            _ => None,
        }
    }

    pub fn is_compound(&self) -> bool {
        !matches!(self, Self::Var(_))
    }
}

impl From<Factor> for Term {
    fn from(factor: Factor) -> Self {
        Self { parts: vec![(factor, 1)], offset: 0 }
    }
}

impl From<Var> for Term {
    fn from(var: Var) -> Self {
        Factor::Var(var).into()
    }
}

impl From<&Term> for Term {
    fn from(term: &Term) -> Self {
        term.clone()
    }
}

impl From<i128> for Term {
    fn from(offset: i128) -> Self {
        match offset {
            i128::MIN => Self::from(-i128::MAX) - 1,
            _ => Self { parts: Vec::new(), offset },
        }
    }
}

impl From<Formula> for Term {
    fn from(test: Formula) -> Self {
        Self::choose(test, 1.into(), 0.into())
    }
}

macro_rules! arithmetic {
    ($($term:ty)*) => {$(
        impl<T: Into<Term>> Add<T> for $term {
            type Output = Term;

            fn add(self, other: T) -> Term {
                let other = other.into();
                self.sum(&other).unwrap_or_else(|| Factor::Apply(Function::Add, [self.into(), other].into()).into())
            }
        }

        impl<T: Into<Term>> Sub<T> for $term {
            type Output = Term;

            fn sub(self, other: T) -> Term {
                self.add(other.into().neg())
            }
        }

        impl<T: Into<Term>> Mul<T> for $term {
            type Output = Term;

            fn mul(self, other: T) -> Term {
                let other = other.into();
                self.product(&other).unwrap_or_else(|| Factor::Apply(Function::Mul, [self.into(), other].into()).into())
            }
        }

        impl Neg for $term {
            type Output = Term;

            fn neg(self) -> Term {
                self * -1
            }
        }
    )*};
}

arithmetic!(Term & Term);
