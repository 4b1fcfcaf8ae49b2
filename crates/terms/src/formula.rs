//! Statements about terms, and the sets that their variables range over.

use std::cmp::Ordering;
use std::ops::{BitAnd, BitOr, Not};
use std::sync::Arc;

use itertools::Itertools;
use lastmove_automata::Automaton;

use crate::{Conditional, Factor, Function, Symbolic, Term, Var};

/// A statement about integers. Build it with the constructors and `&`, `|` and `!`, which keep it in normal form.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Formula {
    Constant(bool),
    Zero(Term),
    /// Every inequality has this form, and so has its negation.
    NonNegative(Term),
    /// The second is a multiple of the first, with any signs. `n % d == 0` becomes this.
    Divides(Term, Term),
    Prime(Term),
    /// The term is a perfect square.
    Square(Term),
    Accepts(Acceptor, Arc<[Term]>),
    /// Never of a constant, an inequality, a negation, a conjunction or a disjunction.
    Not(Arc<Formula>),
    All(Arc<[Formula]>),
    Any(Arc<[Formula]>),
    Exists(Arc<Scoped<Formula>>),
}

/// An automaton inside a formula.
#[derive(Clone, Debug)]
pub struct Acceptor(pub Arc<Automaton>);

/// A variable and what it ranges over.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Binder {
    pub var: Var,
    pub set: Set,
}

/// A term or a formula in the scope of a binder.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Scoped<T> {
    pub binder: Binder,
    pub body: T,
}

/// The values that a variable takes, in their order.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Set {
    /// Python's `range`, with a step that is not zero. It has no `stop` for `itertools.count` or a counting `while`
    /// loop: the guard ends those.
    Range { start: Term, stop: Option<Term>, step: i128 },
    /// 1, b, b², ... for a base b of at least 2: a doubling loop. The guard ends it.
    Powers(u32),
    /// The positive divisors, ascending; none for a number below 1.
    Divisors(Term),
    /// The nodes of the position's tree other than its root: those without children, or those with. `size` and
    /// `degree` are the tree's size and its root's degree.
    Nodes { leaves: bool, size: Term, degree: Term },
    /// All integers. The rules never use this.
    Integers,
}

impl Set {
    pub fn range(start: impl Into<Term>, stop: impl Into<Term>) -> Self {
        Self::Range { start: start.into(), stop: Some(stop.into()), step: 1 }
    }

    /// Whether its values rise (1) or fall (-1), if they are numbers that come in an order.
    pub fn direction(&self) -> Option<i128> {
        match self {
            Self::Range { step, .. } => Some(step.signum()),
            Self::Powers(_) | Self::Divisors(_) => Some(1),
            Self::Nodes { .. } | Self::Integers => None,
        }
    }

    pub fn is_endless(&self) -> bool {
        matches!(self, Self::Range { stop: None, .. } | Self::Powers(_) | Self::Integers)
    }
}

impl Binder {
    pub fn fresh(set: Set) -> Self {
        Self { var: Var::fresh(), set }
    }

    pub fn term(&self) -> Term {
        self.var.into()
    }

    /// What is known of the variable. That is exactly its set for a range or for divisors.
    pub fn constraint(&self) -> Formula {
        let var = self.term();
        match &self.set {
            Set::Range { start, stop, step } => {
                let before = |stop| Formula::gt((stop - &var) * step.signum(), 0);
                Formula::ge((&var - start) * step.signum(), 0)
                    & stop.as_ref().map_or(Formula::TRUE, before)
                    & Formula::divides(*step, &var - start)
            }
            Set::Powers(_) => Formula::ge(var, 1),
            Set::Divisors(n) => Formula::ge(&var, 1) & Formula::le(&var, n) & Formula::divides(&var, n),
            Set::Nodes { .. } | Set::Integers => Formula::TRUE,
        }
    }

    /// The same, and exact for powers too, at the cost of a quantifier.
    pub fn membership(&self) -> Formula {
        if let Set::Powers(base) = self.set { crate::power_of(base, &self.term()) } else { self.constraint() }
    }
}

pub(crate) fn is_square(n: i128) -> bool {
    n >= 0 && n.isqrt().pow(2) == n
}

impl Formula {
    pub const TRUE: Self = Self::Constant(true);
    pub const FALSE: Self = Self::Constant(false);

    pub fn equal(a: impl Into<Term>, b: impl Into<Term>) -> Self {
        let difference = a.into() - b;
        if let Some(value) = difference.as_constant() {
            return Self::Constant(value == 0);
        }
        if difference.offset() % difference.content() != 0 {
            return Self::FALSE;
        }
        let difference = difference.divided(difference.content());
        if let Some([n, d]) = difference.as_applied(Function::Mod) {
            return Self::divides(d, n);
        }
        let square = |(factor, times): &(Factor, i128)| {
            let [root, again] = factor.as_applied(Function::Mul)? else { return None };
            let n = &root.as_applied(Function::Isqrt)?[0];
            (root == again && (root * root - n) * *times == difference).then(|| Self::square(n))
        };
        let special = difference.parts().iter().find_map(square);
        special.or_else(|| Self::by_cases(&difference, |case| Self::equal(case, 0))).unwrap_or(Self::Zero(difference))
    }

    pub fn unequal(a: impl Into<Term>, b: impl Into<Term>) -> Self {
        !Self::equal(a, b)
    }

    pub fn ge(a: impl Into<Term>, b: impl Into<Term>) -> Self {
        let difference = a.into() - b;
        match difference.as_constant() {
            Some(value) => Self::Constant(value >= 0),
            None => Self::by_cases(&difference, |case| Self::ge(case, 0))
                .unwrap_or_else(|| Self::NonNegative(difference.divided(difference.content().abs()))),
        }
    }

    pub fn le(a: impl Into<Term>, b: impl Into<Term>) -> Self {
        Self::ge(b, a)
    }

    pub fn gt(a: impl Into<Term>, b: impl Into<Term>) -> Self {
        Self::ge(a.into() - 1, b)
    }

    pub fn lt(a: impl Into<Term>, b: impl Into<Term>) -> Self {
        Self::gt(b, a)
    }

    /// An atom about a choice with a constant branch is a choice of atoms.
    fn by_cases(term: &Term, atom: impl Fn(Term) -> Self) -> Option<Self> {
        let [(Factor::If(choice), times)] = term.parts() else { return None };
        let Conditional { test, then, otherwise } = &**choice;
        then.as_constant().or(otherwise.as_constant())?;
        let case = |value: &Term| atom(value * *times + term.offset());
        Some(Self::choose(test.clone(), case(then), case(otherwise)))
    }

    pub fn divides(d: impl Into<Term>, n: impl Into<Term>) -> Self {
        let (d, n) = (d.into(), n.into());
        match (d.as_constant().map(i128::abs), n.as_constant()) {
            (Some(0), _) => Self::equal(n, 0),
            (Some(1), _) | (_, Some(0)) => Self::TRUE,
            (Some(d), Some(n)) => Self::Constant(n % d == 0),
            (Some(d), None) => Self::Divides(d.into(), n),
            _ if d == n => Self::TRUE,
            _ => Self::Divides(d, n),
        }
    }

    pub fn prime(n: Term) -> Self {
        match n.as_constant().and_then(|n| i64::try_from(n).ok()) {
            Some(n) => Self::Constant(lastmove_game::numbers::is_prime(n)),
            None => Self::Prime(n),
        }
    }

    pub fn square(n: &Term) -> Self {
        n.as_constant().map_or_else(|| Self::Square(n.clone()), |n| Self::Constant(is_square(n)))
    }

    /// The automaton accepts these arguments, one for each of its tracks.
    pub fn accepts(automaton: &Arc<Automaton>, arguments: impl IntoIterator<Item = Term>) -> Self {
        let arguments: Arc<[Term]> = arguments.into_iter().collect();
        match arguments.iter().map(Term::as_constant).collect::<Option<Vec<_>>>() {
            Some(constants) => Self::Constant(automaton.contains(&constants)),
            None => Self::Accepts(Acceptor(automaton.clone()), arguments),
        }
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
            match (&part, all) {
                (&Self::Constant(truth), _) if truth == all => {}
                (Self::Constant(_), _) => return part,
                (Self::All(inner), true) | (Self::Any(inner), false) => flat.extend_from_slice(inner),
                _ => flat.push(part),
            }
        }
        if flat.len() > 16 {
            flat = flat.into_iter().unique().collect();
        } else {
            let mut seen = Vec::with_capacity(flat.len());
            for part in flat {
                if !matches!(part, Self::All(_) | Self::Any(_)) && !seen.is_empty() && seen.contains(&!&part) {
                    return Self::Constant(!all);
                }
                if !seen.contains(&part) {
                    seen.push(part);
                }
            }
            flat = seen;
        }
        match flat.len() {
            0 => Self::Constant(all),
            1 => flat.swap_remove(0),
            _ if all => Self::All(flat.into()),
            _ => Self::Any(flat.into()),
        }
    }

    /// The disjunction, where a case need not repeat that the earlier ones failed: `a or (not a and b)` is `a or b`.
    pub fn either(cases: impl IntoIterator<Item = Self>) -> Self {
        let (mut kept, mut failed) = (Vec::new(), Vec::new());
        for case in cases {
            let case = Self::all(case.conjuncts().iter().filter(|&part| !failed.contains(part)).cloned());
            failed.extend_from_slice((!&case).conjuncts());
            kept.push(case);
        }
        Self::any(kept)
    }

    /// `then if test else otherwise`
    pub fn choose(test: Self, then: Self, otherwise: Self) -> Self {
        match (then, otherwise) {
            (then, otherwise) if then == otherwise => then,
            (then, otherwise) if then == test => test | otherwise,
            (then, otherwise) if otherwise == test => test & then,
            (Self::Constant(true), otherwise) => test | otherwise,
            (then, Self::Constant(true)) => !test | then,
            (then, otherwise) => (test.clone() & then) | (!test & otherwise),
        }
    }

    #[must_use]
    pub fn implies(&self, conclusion: Self) -> Self {
        !self | conclusion
    }

    #[must_use]
    pub fn iff(&self, other: &Self) -> Self {
        Self::choose(self.clone(), other.clone(), !other)
    }

    /// The first binder is the outermost.
    pub fn exists(binders: &[Binder], body: Self) -> Self {
        binders.iter().rev().fold(body, |body, binder| {
            let (inside, outside): (Vec<_>, Vec<_>) =
                body.conjuncts().iter().cloned().partition(|part| part.mentions(binder.var));
            let quantified = match (&binder.set, inside.is_empty()) {
                (set, true) if set.is_endless() => Self::TRUE,
                (Set::Range { start, stop: Some(stop), step }, true) => Self::gt((stop - start) * step.signum(), 0),
                _ => Self::Exists(Arc::new(Scoped { binder: binder.clone(), body: Self::all(inside) })),
            };
            Self::all(outside) & quantified
        })
    }

    /// The formulas that this one says are all true: none for `TRUE`, and itself if it is no conjunction.
    pub fn conjuncts(&self) -> &[Self] {
        match self {
            Self::Constant(true) => &[],
            Self::All(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn disjuncts(&self) -> &[Self] {
        match self {
            Self::Constant(false) => &[],
            Self::Any(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }
}

impl Not for &Formula {
    type Output = Formula;

    fn not(self) -> Formula {
        match self {
            Formula::Constant(truth) => Formula::Constant(!truth),
            Formula::NonNegative(term) => Formula::NonNegative(-term - 1),
            Formula::Not(inner) => (**inner).clone(),
            Formula::All(parts) => Formula::Any(parts.iter().map(Not::not).collect()),
            Formula::Any(parts) => Formula::All(parts.iter().map(Not::not).collect()),
            _ => Formula::Not(Arc::new(self.clone())),
        }
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        !&self
    }
}

impl BitAnd for Formula {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::all([self, other])
    }
}

impl BitOr for Formula {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::any([self, other])
    }
}

impl PartialEq for Acceptor {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Acceptor {}

impl std::hash::Hash for Acceptor {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl Ord for Acceptor {
    fn cmp(&self, other: &Self) -> Ordering {
        Arc::as_ptr(&self.0).cmp(&Arc::as_ptr(&other.0))
    }
}

impl PartialOrd for Acceptor {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
