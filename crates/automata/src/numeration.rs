//! The digits that automata read: those of a base, or of Zeckendorf's system.

use std::fmt;

/// A way to write integers as digits.
///
/// A number is a sign and then digits, most significant first. In a base, a negative number is in complement form:
/// in base 2 that is two's complement, so bit operations mean what they do in Python. In Zeckendorf's system a
/// negative x has the digits of -1 - x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Numeration {
    /// A base from 2 to 36.
    Base(u8),
    /// Sums of 1, 2, 3, 5, 8, ... with no two neighbours.
    Zeckendorf,
}

impl Numeration {
    pub const BINARY: Self = Self::Base(2);

    /// How many digits there are.
    pub fn radix(self) -> usize {
        match self {
            Self::Base(base) => base.into(),
            Self::Zeckendorf => 2,
        }
    }

    /// The value of each place from the units up, as far as 128 bits go. The natural numbers with at most k digits
    /// are those below weight k.
    pub fn weights(self) -> impl Iterator<Item = i128> {
        let step = move |&(before, weight): &(i128, i128)| match self {
            Self::Base(base) => Some((weight, weight.checked_mul(base.into())?)),
            Self::Zeckendorf => Some((weight, weight.checked_add(before)?)),
        };
        std::iter::successors(Some((1, 1)), step).map(|pair| pair.1)
    }

    /// The digit that may be repeated after the sign without changing the number.
    pub(crate) fn padding(self, negative: bool) -> u8 {
        match self {
            Self::Base(base) if negative => base - 1,
            _ => 0,
        }
    }

    /// The digits of `n` that follow its sign, most significant first and without padding.
    pub fn digits(self, n: i128) -> Vec<u8> {
        let mut rest = if n < 0 { !n } else { n };
        let weights: Vec<i128> = self.weights().take_while(|&weight| weight <= rest).collect();
        let digit = |weight: &i128| {
            let digit = (rest / weight) as u8;
            rest %= weight;
            digit.abs_diff(self.padding(n < 0))
        };
        weights.iter().rev().map(digit).collect()
    }

    /// The number with this sign and these digits, unless it outgrows 128 bits.
    pub(crate) fn value(self, negative: bool, digits: &[u8]) -> Option<i128> {
        let (mut weights, mut sum) = (self.weights(), 0i128);
        for digit in digits.iter().rev() {
            sum = sum.checked_add(weights.next()?.checked_mul(digit.abs_diff(self.padding(negative)).into())?)?;
        }
        Some(if negative { !sum } else { sum })
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Base(base) => write!(f, "base {base}"),
            Self::Zeckendorf => f.write_str("Zeckendorf digits"),
        }
    }
}
