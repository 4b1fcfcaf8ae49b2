//! Bounds on the value of an integer expression. They choose how wide C++'s integers must be, and show where its `/`
//! and `%` agree with Python's.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

/// An end of this many bits stands for no bound at all. The widest integer of an export holds all that is below it.
const UNBOUNDED_BITS: u64 = 250;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: BigInt,
    pub high: BigInt,
    /// Whether Python may hold `True` or `False` here, which `str` tells from 1 and 0.
    pub may_be_bool: bool,
}

fn power_of_two(bits: u64) -> BigInt {
    BigInt::from(1) << bits
}

impl Interval {
    pub fn new(low: impl Into<BigInt>, high: impl Into<BigInt>) -> Self {
        let most = power_of_two(UNBOUNDED_BITS);
        let limit = |end: BigInt| end.clamp(-&most, most.clone());
        Self { low: limit(low.into()), high: limit(high.into()), may_be_bool: false }
    }

    pub fn exactly(n: impl Into<BigInt> + Clone) -> Self {
        Self::new(n.clone(), n)
    }

    pub fn truth() -> Self {
        Self { may_be_bool: true, ..Self::new(0, 1) }
    }

    pub fn word() -> Self {
        Self::new(i64::MIN, i64::MAX)
    }

    /// Of the length of a list, and of a node's number.
    pub fn length() -> Self {
        Self::new(0, i32::MAX)
    }

    /// Of how often a loop can run: no judge waits for more.
    pub fn steps() -> Self {
        Self::new(0, 1i64 << 44)
    }

    fn everything() -> Self {
        Self::new(-power_of_two(UNBOUNDED_BITS), power_of_two(UNBOUNDED_BITS))
    }

    pub fn constant(&self) -> Option<&BigInt> {
        (self.low == self.high && self.is_bounded()).then_some(&self.low)
    }

    pub fn is_bounded(&self) -> bool {
        self.low.bits().max(self.high.bits()) < UNBOUNDED_BITS
    }

    pub fn is_natural(&self) -> bool {
        !self.low.is_negative()
    }

    /// The bits that hold every value in two's complement, apart from the sign.
    pub fn bits(&self) -> u64 {
        [&self.low, &self.high]
            .map(|end| if end.is_negative() { (!end).bits() } else { end.bits() })
            .into_iter()
            .max()
            .unwrap_or(0)
    }

    pub fn join(&self, other: &Self) -> Self {
        Self {
            low: (&self.low).min(&other.low).clone(),
            high: (&self.high).max(&other.high).clone(),
            may_be_bool: self.may_be_bool || other.may_be_bool,
        }
    }

    /// `grown`, without a bound on each side where it has passed this interval.
    pub fn widen(&self, grown: &Self) -> Self {
        let all = Self::everything();
        Self {
            low: if grown.low < self.low { all.low } else { self.low.clone() },
            high: if grown.high > self.high { all.high } else { self.high.clone() },
            may_be_bool: self.may_be_bool || grown.may_be_bool,
        }
    }

    /// The values of `f`, which must be monotone in each argument. A missing bound takes part as a far greater number.
    pub fn corners(&self, other: &Self, f: impl Fn(&BigInt, &BigInt) -> BigInt) -> Self {
        let ends = |interval: &Self| {
            let far = |end: &BigInt, outwards: bool| {
                if outwards && end.bits() >= UNBOUNDED_BITS { end << (2 * UNBOUNDED_BITS) } else { end.clone() }
            };
            [far(&interval.low, interval.low.is_negative()), far(&interval.high, interval.high.is_positive())]
        };
        let (ours, theirs) = (ends(self), ends(other));
        let values = ours.iter().flat_map(|a| theirs.iter().map(|b| Self::exactly(f(a, b))));
        values.reduce(|all, value| all.join(&value)).unwrap_or_else(Self::everything)
    }

    pub fn add(&self, other: &Self) -> Self {
        self.corners(other, |a, b| a + b)
    }

    pub fn neg(&self) -> Self {
        Self::new(-&self.high, -&self.low)
    }

    pub fn mul(&self, other: &Self) -> Self {
        self.corners(other, |a, b| a * b)
    }

    pub fn abs(&self) -> Self {
        let least = [&self.low, &-&self.high, &BigInt::ZERO].into_iter().max().cloned().unwrap_or_default();
        Self::new(least, self.high.abs().max(self.low.abs()))
    }

    pub fn floor_div(&self, divisor: &Self) -> Self {
        if divisor.is_natural() && !divisor.high.is_zero() {
            let divisor = Self::new(divisor.low.clone().max(1.into()), divisor.high.clone());
            return self.corners(&divisor, num_integer::Integer::div_floor);
        }
        self.join(&self.neg()).join(&Self::exactly(0))
    }

    pub fn floor_mod(&self, divisor: &Self) -> Self {
        if !divisor.is_natural() {
            return divisor.join(&Self::exactly(0));
        }
        let below = divisor.add(&Self::exactly(-1)).high.max(BigInt::ZERO);
        Self::new(0, if self.is_natural() { below.min(self.high.clone()) } else { below })
    }

    /// Of `|` and `^`.
    pub fn bitwise(&self, other: &Self) -> Self {
        let bound = power_of_two(self.bits().max(other.bits()));
        let low = if self.is_natural() && other.is_natural() { BigInt::ZERO } else { -&bound };
        Self { may_be_bool: self.may_be_bool && other.may_be_bool, ..Self::new(low, bound - 1) }
    }

    pub fn and(&self, other: &Self) -> Self {
        let natural = [self, other].into_iter().filter(|interval| interval.is_natural());
        let any = self.bitwise(other);
        match natural.map(|interval| &interval.high).min() {
            Some(high) => Self { may_be_bool: any.may_be_bool, ..Self::new(0, high.clone()) },
            None => any,
        }
    }

    pub fn pow(&self, exponent: &Self) -> Self {
        let times = exponent.high.to_u8().map_or(u32::from(u8::MAX), u32::from);
        let most = self.abs().high.max(1.into()).pow(times);
        let is_even = exponent.constant().is_some() && times.is_multiple_of(2);
        Self::new(if self.is_natural() || is_even { BigInt::ZERO } else { -&most }, most)
    }

    pub fn shr(&self, count: &Self) -> Self {
        let by =
            |a: &BigInt, count: &BigInt| a >> count.clamp(&BigInt::ZERO, &UNBOUNDED_BITS.into()).to_u64().unwrap_or(0);
        self.corners(count, by)
    }

    pub fn isqrt(&self) -> Self {
        self.abs().join(&Self::exactly(0)).corners(&Self::exactly(0), |n, _| n.sqrt())
    }
}

#[cfg(test)]
mod tests {
    use num_integer::Integer;

    use super::*;

    #[test]
    fn every_result_lies_in_its_interval() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut pick = || {
            let (n, spread) = (rng.i64(-40..40), rng.i64(1..30));
            let mut end = |side: i64| {
                if rng.u8(..8) == 0 { power_of_two(300) * side } else { (n + side * rng.i64(0..spread)).into() }
            };
            (BigInt::from(n), Interval::new(end(-1), end(1)))
        };
        for _ in 0..5000 {
            let ((a, x), (b, y)) = (pick(), pick());
            let mut results =
                vec![(&a + &b, x.add(&y)), (&a * &b, x.mul(&y)), (a.abs(), x.abs()), (&a & &b, x.and(&y))];
            results.extend([(&a ^ &b, x.bitwise(&y)), (&a | &b, x.bitwise(&y)), (a.abs().sqrt(), x.isqrt())]);
            if !b.is_zero() {
                results.extend([(a.div_floor(&b), x.floor_div(&y)), (a.mod_floor(&b), x.floor_mod(&y))]);
            }
            if let Some(count) = b.to_u32() {
                results.extend([(a.pow(count), x.pow(&y)), (&a >> count, x.shr(&y))]);
            }
            for (at, (value, interval)) in results.iter().enumerate() {
                assert!((&interval.low..=&interval.high).contains(&value), "{at}: {a} in {x:?}, {b} in {y:?}");
            }
        }
    }
}
