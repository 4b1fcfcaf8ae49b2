//! Sets of consecutive integers, and arithmetic on them.
//!
//! Each operation gives an interval that holds every result of Python's operation on members of its operands. Where
//! Python raises, as for a divisor of zero, there is no result to hold.

use std::fmt::{self, Display, Formatter};
use std::ops::RangeInclusive;

pub use ethnum::I256;

/// An end of this many bits stands for no bound at all. The widest integer of an export holds all that is below it.
const UNBOUNDED_BITS: u32 = 250;
const INFINITY: I256 = I256::from_words(1 << (UNBOUNDED_BITS - 128), 0);
const MINUS_INFINITY: I256 = I256::from_words(-1 << (UNBOUNDED_BITS - 128), 0);

/// Where a bound that keeps moving comes to rest: at the ends of signs, of truth values and of machine words.
const RESTING_PLACES: [i64; 5] = [i64::MIN, -1, 0, 1, i64::MAX];

/// The integers from one to another, both included. Either end can be missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    low: I256,
    high: I256,
}

impl Interval {
    pub const EMPTY: Self = Self { low: INFINITY, high: MINUS_INFINITY };
    pub const ALL: Self = Self { low: MINUS_INFINITY, high: INFINITY };
    pub const NATURAL: Self = Self { low: I256::ZERO, high: INFINITY };
    pub const WORD: Self = Self::between(i64::MIN, i64::MAX);
    pub const TRUTH: Self = Self::between(0, 1);
    /// Of anything that is held in memory.
    pub const LENGTH: Self = Self::between(0, 1 << 56);

    const fn between(low: i64, high: i64) -> Self {
        Self { low: I256::new(low as i128), high: I256::new(high as i128) }
    }

    /// An end beyond 250 bits is dropped.
    pub fn new(low: impl Into<I256>, high: impl Into<I256>) -> Self {
        let low = low.into().clamp(MINUS_INFINITY, INFINITY - 1);
        let high = high.into().clamp(MINUS_INFINITY + 1, INFINITY);
        if low > high { Self::EMPTY } else { Self { low, high } }
    }

    pub fn exactly(n: impl Into<I256> + Copy) -> Self {
        Self::new(n, n)
    }

    pub fn of_big(n: &num_bigint::BigInt) -> Self {
        let is_negative = n.sign() == num_bigint::Sign::Minus;
        if n.bits() > UNBOUNDED_BITS.into() {
            return Self::exactly(if is_negative { MINUS_INFINITY } else { INFINITY });
        }
        let (mut bytes, digits) = ([if is_negative { u8::MAX } else { 0 }; 32], n.to_signed_bytes_le());
        bytes[..digits.len()].copy_from_slice(&digits);
        Self::exactly(I256::from_le_bytes(bytes))
    }

    /// The least member, or `-2 ** 250` if there is no bound.
    pub fn low(self) -> I256 {
        self.low
    }

    /// The greatest member, or `2 ** 250` if there is no bound.
    pub fn high(self) -> I256 {
        self.high
    }

    /// The members that fit 64 bits.
    pub fn words(self) -> RangeInclusive<i64> {
        let words = self.meet(Self::WORD);
        if words.is_empty() { RangeInclusive::new(1, 0) } else { words.low.as_i64()..=words.high.as_i64() }
    }

    /// The only member, if it fits 64 bits.
    pub fn constant(self) -> Option<i64> {
        if self.low == self.high { self.low.try_into().ok() } else { None }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_bounded(self) -> bool {
        self.low != MINUS_INFINITY && self.high != INFINITY
    }

    pub fn is_natural(self) -> bool {
        self.low >= 0
    }

    pub fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn contains(self, n: i64) -> bool {
        Self::exactly(n).is_within(self)
    }

    /// The bits that hold every member in two's complement, apart from the sign.
    pub fn bits(self) -> u32 {
        let bits = |end: I256| 256 - if end < 0 { !end } else { end }.leading_zeros();
        if self.is_empty() { 0 } else { bits(self.low).max(bits(self.high)) }
    }

    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn meet(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    /// A join that can be repeated only a few times before nothing changes.
    pub fn widen(self, other: Self) -> Self {
        if self.is_empty() {
            return other;
        }
        let (mut wide, places) = (self, RESTING_PLACES.map(I256::from));
        if other.low < self.low {
            wide.low = places.into_iter().rfind(|&place| place <= other.low).unwrap_or(MINUS_INFINITY);
        }
        if other.high > self.high {
            wide.high = places.into_iter().find(|&place| place >= other.high).unwrap_or(INFINITY);
        }
        wide
    }

    /// The integers that are at most some member.
    pub fn and_below(self) -> Self {
        if self.is_empty() { self } else { Self { low: MINUS_INFINITY, ..self } }
    }

    /// The integers that are at least some member.
    pub fn and_above(self) -> Self {
        if self.is_empty() { self } else { Self { high: INFINITY, ..self } }
    }

    /// The members but `n`, as far as an interval can say so.
    pub fn without(self, n: i64) -> Self {
        let n = I256::from(n);
        Self::new(if self.low == n { n + 1 } else { self.low }, if self.high == n { n - 1 } else { self.high })
    }

    /// The values of `f`, which must be monotone in each argument and take care of missing ends.
    fn corners(self, other: Self, f: impl Fn(I256, I256) -> I256) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let [a, b, c, d] =
            [f(self.low, other.low), f(self.low, other.high), f(self.high, other.low), f(self.high, other.high)];
        Self::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    pub fn plus(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let sum = |a, b, missing| if a == missing || b == missing { missing } else { a + b };
        Self::new(sum(self.low, other.low, MINUS_INFINITY), sum(self.high, other.high, INFINITY))
    }

    pub fn shifted(self, by: i64) -> Self {
        self.plus(Self::exactly(by))
    }

    pub fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.negated())
    }

    pub fn times(self, other: Self) -> Self {
        self.corners(other, I256::saturating_mul)
    }

    pub fn abs(self) -> Self {
        self.meet(Self::NATURAL).join(self.negated().meet(Self::NATURAL))
    }

    pub fn min(self, other: Self) -> Self {
        self.corners(other, Ord::min)
    }

    pub fn max(self, other: Self) -> Self {
        self.corners(other, Ord::max)
    }

    fn positive(self) -> Self {
        self.meet(Self::NATURAL).without(0)
    }

    pub fn floor_div(self, divisor: Self) -> Self {
        let quotient = |a: I256, b| if a.abs() == INFINITY { a } else { a.div_euclid(b) };
        let by_negative = self.negated().corners(divisor.negated().positive(), quotient);
        self.corners(divisor.positive(), quotient).join(by_negative)
    }

    pub fn floor_mod(self, divisor: Self) -> Self {
        let rest = |a: Self, divisor: Self| match divisor.positive() {
            _ if a.is_empty() => a,
            divisor if a.is_natural() && a.high < divisor.low && !divisor.is_empty() => a,
            divisor if a.is_natural() => divisor.shifted(-1).min(a).and_below().meet(Self::NATURAL),
            divisor => divisor.shifted(-1).and_below().meet(Self::NATURAL),
        };
        rest(self, divisor).join(rest(self.negated(), divisor.negated()).negated())
    }

    /// Of `|` and `^`.
    pub fn bitwise(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let is_bounded = self.is_bounded() && other.is_bounded();
        let bound = I256::ONE << if is_bounded { self.bits().max(other.bits()) } else { UNBOUNDED_BITS + 1 };
        Self::new(if self.is_natural() && other.is_natural() { I256::ZERO } else { -bound }, bound - 1)
    }

    pub fn and(self, other: Self) -> Self {
        let masks = [self, other].into_iter().filter(|mask| mask.is_natural());
        masks.fold(self.bitwise(other), |result, mask| result.meet(Self::new(0, mask.high)))
    }

    pub fn pow(self, exponent: Self) -> Self {
        let exponent = exponent.meet(Self::NATURAL);
        let power = |base: I256, times: I256| base.saturating_pow(times.min(UNBOUNDED_BITS.into()).as_u32());
        let most = self.abs().max(Self::exactly(1)).corners(exponent, power);
        let is_even = exponent.constant().is_some_and(|times| times % 2 == 0);
        match self {
            _ if self.low >= 1 || most.is_empty() => most,
            _ if self.is_natural() || is_even => most.join(Self::exactly(0)),
            _ => most.join(most.negated()),
        }
    }

    pub fn shift_left(self, count: Self) -> Self {
        self.times(Self::exactly(2).pow(count))
    }

    pub fn shift_right(self, count: Self) -> Self {
        self.floor_div(Self::exactly(2).pow(count))
    }

    pub fn isqrt(self) -> Self {
        let square = self.meet(Self::NATURAL);
        match i128::try_from(square.high) {
            _ if square.is_empty() => square,
            Ok(high) => Self::new(square.low.as_i128().isqrt(), high.isqrt()),
            Err(_) if square.is_bounded() => Self::new(0, I256::ONE << square.bits().div_ceil(2)),
            Err(_) => Self::NATURAL,
        }
    }

    /// Of `bit_length` and `bit_count`.
    pub fn bit_counts(self) -> Self {
        if self.is_bounded() { Self::new(0, self.abs().bits()) } else { Self::LENGTH }
    }
}

impl From<RangeInclusive<i64>> for Interval {
    fn from(range: RangeInclusive<i64>) -> Self {
        Self::new(*range.start(), *range.end())
    }
}

impl Display for Interval {
    /// Such as `0..9`, `1..` or `-2^63..2^63-1`. An end that is near a large power of two is written by it.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let end = |n: I256| {
            let bits = 255 - (n.abs() + n.abs() / 2 + 1).leading_zeros();
            let (sign, off) = (if n < 0 { "-" } else { "" }, n - (n.signum() << bits));
            match off {
                _ if n.abs() == INFINITY => String::new(),
                _ if bits < 20 || off.abs() > 99 => n.to_string(),
                I256::ZERO => format!("{sign}2^{bits}"),
                _ => format!("{sign}2^{bits}{:+}", off.as_i64()),
            }
        };
        match self {
            _ if self.is_empty() => f.write_str("none"),
            _ if self.low == self.high => f.write_str(&end(self.low)),
            _ => write!(f, "{}..{}", end(self.low), end(self.high)),
        }
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;
    use num_integer::Integer;

    use super::*;

    #[test]
    fn every_result_lies_in_its_interval() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut pick = || {
            let scale = rng.choice([0, 0, 0, 60, 124, 245, 260]).unwrap_or(0u32);
            let n = BigInt::from(rng.i64(-40..40)) << scale;
            let mut end = |side: i64| {
                let far = if rng.u8(..8) == 0 { 300u32 } else { 0 };
                Interval::of_big(&(&n + (BigInt::from(side * rng.i64(0..30)) << far)))
            };
            let interval = end(-1).join(end(1));
            (n, interval)
        };
        for _ in 0..5000 {
            let ((a, x), (b, y)) = (pick(), pick());
            let size = BigInt::from(a.magnitude().clone());
            let mut results = vec![(&a + &b, x.plus(y)), (&a - &b, x.minus(y)), (&a * &b, x.times(y))];
            results.extend([(&a & &b, x.and(y)), (&a ^ &b, x.bitwise(y)), (&a | &b, x.bitwise(y))]);
            results.extend([(size.sqrt(), x.abs().isqrt()), (size, x.abs()), (a.bits().into(), x.bit_counts())]);
            results.extend([
                ((&a).min(&b).clone(), x.min(y)),
                ((&a).max(&b).clone(), x.max(y)),
                (b.clone(), x.widen(y)),
            ]);
            if b != BigInt::ZERO {
                results.extend([(a.div_floor(&b), x.floor_div(y)), (a.mod_floor(&b), x.floor_mod(y))]);
            }
            if let Ok(count) = u32::try_from(&b) {
                results.extend([
                    (a.pow(count), x.pow(y)),
                    (&a >> count, x.shift_right(y)),
                    (&a << count, x.shift_left(y)),
                ]);
            }
            for (at, (value, interval)) in results.iter().enumerate() {
                assert!(Interval::of_big(value).is_within(*interval), "{at}: {a} in {x}, {b} in {y}: {interval}");
            }
        }
    }

    #[test]
    fn large_ends_are_written_by_powers_of_two() {
        let written = [Interval::WORD, Interval::NATURAL, Interval::new(-3, 1_000_000), Interval::exactly(0)];
        assert_eq!(written.map(|interval| interval.to_string()), ["-2^63..2^63-1", "0..", "-3..1000000", "0"]);
    }
}
