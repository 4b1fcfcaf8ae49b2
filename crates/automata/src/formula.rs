//! The formulas that automata decide. Equal parts hash alike, so that each is compiled once.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Not;
use std::sync::Arc;

use foldhash::fast::FixedState;

use crate::{Automaton, Linear, Var};

/// A statement about integers. Clones share their parts, and an [`crate::AutomataSolver`] compiles each part once.
///
/// Constructors fold what is constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Automatic(Arc<SharedFormula>);

#[derive(Debug, PartialEq, Eq)]
struct SharedFormula {
    /// Computed once, so that hashing a formula does not walk it.
    hash: u64,
    free: Vec<Var>,
    node: Connective,
}

impl Hash for SharedFormula {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

/// The outermost part of an [`Automatic`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Connective {
    Constant(bool),
    Zero(Linear),
    NonNegative(Linear),
    /// The modulus is at least 2.
    Divisible(Linear, i128),
    /// The operation on the first two gives the third.
    Bits(BitOp, [Linear; 3]),
    /// The sum is a power of this base.
    Power(Linear, u32),
    Member(Arc<Automaton>, Vec<Linear>),
    Not(Automatic),
    All(Vec<Automatic>),
    Any(Vec<Automatic>),
    Exists(Vec<Var>, Automatic),
}

/// Python's `&`, `|` and `^`, on integers of both signs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BitOp {
    And,
    Or,
    Xor,
}

impl BitOp {
    pub fn apply(self, a: i128, b: i128) -> i128 {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
        }
    }
}

impl Automatic {
    fn new(node: Connective) -> Self {
        let of_sums = |sums: &[Linear]| sums.iter().flat_map(Linear::terms).map(|term| term.0).collect();
        let mut free: Vec<Var> = match &node {
            Connective::Constant(_) => Vec::new(),
            Connective::Zero(sum)
            | Connective::NonNegative(sum)
            | Connective::Divisible(sum, _)
            | Connective::Power(sum, _) => of_sums(std::slice::from_ref(sum)),
            Connective::Bits(_, sums) => of_sums(sums),
            Connective::Member(_, sums) => of_sums(sums),
            Connective::Not(inner) => inner.free().to_vec(),
            Connective::All(parts) | Connective::Any(parts) => parts.iter().flat_map(Self::free).copied().collect(),
            Connective::Exists(bound, inner) => {
                inner.free().iter().copied().filter(|var| !bound.contains(var)).collect()
            }
        };
        free.sort_unstable();
        free.dedup();
        Self(Arc::new(SharedFormula { hash: FixedState::default().hash_one(&node), free, node }))
    }

    pub fn node(&self) -> &Connective {
        &self.0.node
    }

    /// The variables that no quantifier binds, in order.
    pub fn free(&self) -> &[Var] {
        &self.0.free
    }

    pub fn constant(truth: bool) -> Self {
        Self::new(Connective::Constant(truth))
    }

    fn atom(sum: Linear, holds: impl Fn(i128) -> bool, node: impl Fn(Linear) -> Connective) -> Self {
        sum.as_constant().map_or_else(|| Self::new(node(sum)), |value| Self::constant(holds(value)))
    }

    pub fn eq(a: impl Into<Linear>, b: impl Into<Linear>) -> Self {
        Self::atom(a.into() - b, |value| value == 0, Connective::Zero)
    }

    pub fn ge(a: impl Into<Linear>, b: impl Into<Linear>) -> Self {
        Self::atom(a.into() - b, |value| value >= 0, Connective::NonNegative)
    }

    pub fn lt(a: impl Into<Linear>, b: impl Into<Linear>) -> Self {
        Self::ge(b.into() - 1, a)
    }

    /// `sum` is a multiple of `modulus`, which may have any sign. Zero's only multiple is zero.
    pub fn divisible(sum: impl Into<Linear>, modulus: i128) -> Self {
        match modulus.saturating_abs() {
            0 => Self::eq(sum, 0),
            1 => Self::constant(true),
            modulus => Self::atom(sum.into(), |value| value % modulus == 0, |sum| Connective::Divisible(sum, modulus)),
        }
    }

    /// `a op b == result`. It is decided in base 2 only.
    pub fn bits(op: BitOp, a: impl Into<Linear>, b: impl Into<Linear>, result: impl Into<Linear>) -> Self {
        let (a, b) = (a.into(), b.into());
        match a.as_constant().zip(b.as_constant()) {
            Some((a, b)) => Self::eq(result, op.apply(a, b)),
            None => Self::new(Connective::Bits(op, [a, b, result.into()])),
        }
    }

    /// `sum` is one of 1, `base`, `base`², ... for a `base` of at least 2. It is decided where `base` is a power of
    /// the numeration's base.
    pub fn power(sum: impl Into<Linear>, base: u32) -> Self {
        let holds = |value: i128| value > 0 && i128::from(base).pow(value.ilog(base.into())) == value;
        Self::atom(sum.into(), holds, |sum| Connective::Power(sum, base))
    }

    /// The automaton accepts these arguments, one for each track. It is decided in the automaton's numeration only.
    pub fn member(automaton: &Arc<Automaton>, arguments: impl IntoIterator<Item = impl Into<Linear>>) -> Self {
        let arguments: Vec<Linear> = arguments.into_iter().map(Into::into).collect();
        assert_eq!(arguments.len(), automaton.arity(), "one argument for each track");
        Self::new(Connective::Member(automaton.clone(), arguments))
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, false)
    }

    fn join(parts: impl IntoIterator<Item = Self>, all: bool) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match (part.node(), all) {
                (&Connective::Constant(truth), _) if truth == all => {}
                (Connective::Constant(_), _) => return part,
                (Connective::All(inner), true) | (Connective::Any(inner), false) => flat.extend_from_slice(inner),
                _ => flat.push(part),
            }
        }
        match flat.len() {
            0 => Self::constant(all),
            1 => flat.swap_remove(0),
            _ => Self::new(if all { Connective::All(flat) } else { Connective::Any(flat) }),
        }
    }

    /// The solver moves each quantifier inward and substitutes equations, so the caller need not.
    pub fn exists(vars: impl IntoIterator<Item = Var>, body: Self) -> Self {
        let mut vars: Vec<Var> = vars.into_iter().filter(|var| body.free().contains(var)).collect();
        vars.sort_unstable();
        vars.dedup();
        if vars.is_empty() { body } else { Self::new(Connective::Exists(vars, body)) }
    }

    /// This formula with each free variable for which `with` gives a sum replaced by it, all at once. Bound
    /// variables are renamed where they would capture one.
    #[must_use]
    pub(crate) fn substitute(&self, with: &dyn Fn(Var) -> Option<Linear>) -> Self {
        if self.free().iter().all(|&var| with(var).is_none()) {
            return self.clone();
        }
        let sum = |sum: &Linear| sum.substitute(&with);
        match self.node() {
            Connective::Constant(_) => self.clone(),
            Connective::Zero(a) => Self::eq(sum(a), 0),
            Connective::NonNegative(a) => Self::ge(sum(a), 0),
            Connective::Divisible(a, modulus) => Self::divisible(sum(a), *modulus),
            Connective::Bits(op, [a, b, result]) => Self::bits(*op, sum(a), sum(b), sum(result)),
            Connective::Power(a, base) => Self::power(sum(a), *base),
            Connective::Member(automaton, arguments) => Self::member(automaton, arguments.iter().map(sum)),
            Connective::Not(inner) => !inner.substitute(with),
            Connective::All(parts) => Self::all(parts.iter().map(|part| part.substitute(with))),
            Connective::Any(parts) => Self::any(parts.iter().map(|part| part.substitute(with))),
            Connective::Exists(bound, inner) => {
                let images: Vec<Linear> = self.free().iter().filter_map(|&var| with(var)).collect();
                let captures = |var: Var| images.iter().any(|image| image.coefficient(var) != 0);
                let rename = |&var: &Var| if captures(var) { Var::fresh() } else { var };
                let renamed: Vec<Var> = bound.iter().map(rename).collect();
                let body = inner.substitute(&|var| match bound.iter().position(|&other| other == var) {
                    Some(at) => (renamed[at] != var).then(|| renamed[at].into()),
                    None => with(var),
                });
                Self::exists(renamed, body)
            }
        }
    }
}

impl Not for Automatic {
    type Output = Self;

    fn not(self) -> Self {
        match self.node() {
            Connective::Constant(truth) => Self::constant(!truth),
            Connective::Not(inner) => inner.clone(),
            Connective::NonNegative(sum) => Self::lt(sum, 0),
            _ => Self::new(Connective::Not(self)),
        }
    }
}
