//! The operations on numbers. Each gives `None` where Python would raise or the value outgrows 64 bits.

use lastmove_game::Operator;
use lastmove_game::numbers::{gcd, is_prime};

use super::Op;

fn is_square(n: i64) -> Option<bool> {
    Some(n.checked_isqrt()?.pow(2) == n)
}

impl Op {
    #[inline]
    pub(crate) fn of(self, a: i64) -> Option<i64> {
        let five_squared = || a.checked_mul(a)?.checked_mul(5);
        Some(match self {
            Self::Neg => a.checked_neg()?,
            Self::Square => a.checked_mul(a)?,
            Self::Abs => a.checked_abs()?,
            Self::Isqrt => a.checked_isqrt()?,
            Self::BitLength => (64 - a.unsigned_abs().leading_zeros()).into(),
            Self::BitCount => a.unsigned_abs().count_ones().into(),
            Self::LowBit => a & a.checked_neg()?,
            Self::TrailingZeros if a == 0 => -1,
            Self::TrailingZeros => a.trailing_zeros().into(),
            Self::OddPart => a.checked_shr(a.trailing_zeros())?,
            Self::Golden => (a + five_squared()?.isqrt()).div_euclid(2),
            Self::TriangularRoot => ((a.checked_mul(8)? + 1).checked_isqrt()? - 1) / 2,
            Self::XorBelow => [0, a.checked_sub(1)?, 1, a][a.rem_euclid(4) as usize],
            Self::Digit => char::from_u32(a.try_into().ok()?)?.to_digit(10)?.into(),
            Self::Ord => a,
            Self::IsPrime => is_prime(a).into(),
            Self::IsSquare => is_square(a)?.into(),
            Self::IsFibonacci => {
                (is_square(five_squared()?.checked_add(4)?)? || is_square(five_squared()? - 4)?).into()
            }
            Self::IsPowerOfTwo => (a & a.checked_sub(1)? == 0).into(),
            Self::Not => (a == 0).into(),
            _ => return None,
        })
    }

    #[inline]
    pub(crate) fn between(self, a: i64, b: i64) -> Option<i64> {
        let by = |operator: Operator| operator.apply(a, b);
        Some(match self {
            Self::Add => by(Operator::Add)?,
            Self::Sub => by(Operator::Subtract)?,
            Self::Mul => by(Operator::Multiply)?,
            Self::FloorDiv => by(Operator::FloorDivide)?,
            Self::Mod => by(Operator::Modulo)?,
            Self::BitAnd => by(Operator::And)?,
            Self::BitOr => by(Operator::Or)?,
            Self::Xor => by(Operator::Xor)?,
            Self::Shr => by(Operator::ShiftRight)?,
            Self::Min => by(Operator::Min)?,
            Self::Max => by(Operator::Max)?,
            Self::Gcd => gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok()?,
            Self::Eq => (a == b).into(),
            Self::Ne => (a != b).into(),
            Self::Lt => (a < b).into(),
            Self::Le => (a <= b).into(),
            Self::Gt => (a > b).into(),
            Self::Ge => (a >= b).into(),
            _ => return None,
        })
    }
}
