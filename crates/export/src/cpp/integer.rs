//! What is known of an integer expression. Its interval chooses how wide C++'s integers must be, and shows where its
//! `/` and `%` agree with Python's.

use std::ops::Deref;

use lastmove_ir::{I256, Interval};
use num_bigint::BigInt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    pub values: Interval,
    /// Whether Python may hold `True` or `False` here, which `str` tells from 1 and 0.
    pub may_be_bool: bool,
}

impl Deref for Integer {
    type Target = Interval;

    fn deref(&self) -> &Interval {
        &self.values
    }
}

impl From<Interval> for Integer {
    fn from(values: Interval) -> Self {
        Self { values, may_be_bool: false }
    }
}

impl Integer {
    pub fn new(low: impl Into<I256>, high: impl Into<I256>) -> Self {
        Interval::new(low, high).into()
    }

    pub fn exactly(n: impl Into<BigInt>) -> Self {
        Interval::of_big(&n.into()).into()
    }

    pub fn truth() -> Self {
        Self { values: Interval::TRUTH, may_be_bool: true }
    }

    pub fn word() -> Self {
        Interval::WORD.into()
    }

    /// Of the length of a list, and of a node's number.
    pub fn length() -> Self {
        Self::new(0, i32::MAX)
    }

    /// Of how often a loop can run: no judge waits for more.
    pub fn steps() -> Self {
        Self::new(0, 1i64 << 44)
    }

    pub fn constant(&self) -> Option<BigInt> {
        (self.low() == self.high()).then(|| BigInt::from_signed_bytes_le(&self.low().to_le_bytes()))
    }

    /// The result of an operation that gives one of its operands.
    pub fn either(&self, other: &Self, values: Interval) -> Self {
        Self { values, may_be_bool: self.may_be_bool || other.may_be_bool }
    }

    /// The result of `&`, `|` or `^`.
    pub fn bitwise(&self, other: &Self, values: Interval) -> Self {
        Self { values, may_be_bool: self.may_be_bool && other.may_be_bool }
    }

    pub fn join(&self, other: &Self) -> Self {
        self.either(other, self.values.join(other.values))
    }

    /// Has no bound on each side where `grown` has passed it.
    pub fn widen(&self, grown: &Self) -> Self {
        let values = if grown.low() < self.low() { self.and_below() } else { self.values };
        self.either(grown, if grown.high() > self.high() { values.and_above() } else { values })
    }
}
