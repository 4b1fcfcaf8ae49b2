//! Variables, and sums of their multiples.

use std::ops::{Add, Mul, Neg, Sub};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A variable that ranges over all integers, of both signs. Number them below 2^32, or use [`Var::fresh`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub u64);

impl Var {
    const FIRST_FRESH: u64 = 1 << 32;

    /// A variable that is greater than every other so far.
    pub fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(Var::FIRST_FRESH);
        Self(NEXT.fetch_add(1, Relaxed))
    }

    pub fn is_fresh(self) -> bool {
        self.0 >= Self::FIRST_FRESH
    }
}

/// A sum of multiples of variables, and a constant.
///
/// Arithmetic never wraps: a sum whose numbers outgrow 128 bits is marked, and no formula that holds it is decided.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Linear {
    terms: Vec<(Var, i128)>,
    constant: i128,
    overflowed: bool,
}

impl Linear {
    /// Each variable with its coefficient, which is not zero, in the order of the variables.
    pub fn terms(&self) -> &[(Var, i128)] {
        &self.terms
    }

    pub fn constant(&self) -> i128 {
        self.constant
    }

    pub fn coefficient(&self, var: Var) -> i128 {
        self.terms.iter().find(|term| term.0 == var).map_or(0, |term| term.1)
    }

    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    pub fn as_constant(&self) -> Option<i128> {
        (self.terms.is_empty() && !self.overflowed).then_some(self.constant)
    }

    pub fn as_var(&self) -> Option<Var> {
        match self.terms[..] {
            [(var, 1)] if self.constant == 0 && !self.overflowed => Some(var),
            _ => None,
        }
    }

    /// This sum with each variable for which `with` gives a sum replaced by it, all at once.
    #[must_use]
    pub fn substitute(&self, with: &impl Fn(Var) -> Option<Linear>) -> Self {
        let start = Self { terms: Vec::new(), ..*self };
        self.terms.iter().fold(start, |sum, &(var, times)| sum + with(var).unwrap_or_else(|| var.into()) * times)
    }

    fn marked() -> Self {
        Self { overflowed: true, ..Self::default() }
    }

    fn checked_add(mut self, other: &Self) -> Option<Self> {
        self.overflowed |= other.overflowed;
        self.constant = self.constant.checked_add(other.constant)?;
        for &(var, times) in &other.terms {
            match self.terms.binary_search_by_key(&var, |term| term.0) {
                Ok(at) => self.terms[at].1 = self.terms[at].1.checked_add(times)?,
                Err(at) => self.terms.insert(at, (var, times)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        Some(self)
    }

    fn checked_mul(mut self, factor: i128) -> Option<Self> {
        self.constant = self.constant.checked_mul(factor)?;
        for term in &mut self.terms {
            term.1 = term.1.checked_mul(factor)?;
        }
        self.terms.retain(|term| term.1 != 0);
        Some(self)
    }
}

impl From<Var> for Linear {
    fn from(var: Var) -> Self {
        Self { terms: vec![(var, 1)], ..Self::default() }
    }
}

impl From<&Linear> for Linear {
    fn from(sum: &Linear) -> Self {
        sum.clone()
    }
}

impl From<i128> for Linear {
    fn from(constant: i128) -> Self {
        Self { constant, ..Self::default() }
    }
}

impl<T: Into<Linear>> Add<T> for Linear {
    type Output = Self;

    fn add(self, other: T) -> Self {
        self.checked_add(&other.into()).unwrap_or_else(Self::marked)
    }
}

impl<T: Into<Linear>> Sub<T> for Linear {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self.add(other.into().neg())
    }
}

impl Mul<i128> for Linear {
    type Output = Self;

    fn mul(self, factor: i128) -> Self {
        self.checked_mul(factor).unwrap_or_else(Self::marked)
    }
}

impl Neg for Linear {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1
    }
}
