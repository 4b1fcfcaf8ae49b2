//! Python's operators on two integers, for integers of a fixed width.

use num_integer::Integer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    FloorDivide,
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Min,
    Max,
}

macro_rules! apply {
    ($name:ident, $int:ty) => {
        /// What Python gives; or `None` if it raises, or gives anything but an integer of this width.
        #[inline]
        pub fn $name(self, a: $int, b: $int) -> Option<$int> {
            match self {
                Self::Add => a.checked_add(b),
                Self::Subtract => a.checked_sub(b),
                Self::Multiply => a.checked_mul(b),
                Self::FloorDivide => a.checked_div(b).map(|_| Integer::div_floor(&a, &b)),
                Self::Modulo => a.checked_rem(b).map(|_| a.mod_floor(&b)),
                Self::Power => a.checked_pow(b.try_into().ok()?),
                Self::ShiftLeft => a.checked_mul(<$int>::checked_pow(2, b.try_into().ok()?)?),
                Self::ShiftRight => (b >= 0).then(|| a >> b.min((<$int>::BITS - 1).into())),
                Self::And => Some(a & b),
                Self::Or => Some(a | b),
                Self::Xor => Some(a ^ b),
                Self::Min => Some(a.min(b)),
                Self::Max => Some(a.max(b)),
            }
        }
    };
}

impl Operator {
    apply!(apply, i64);
    apply!(apply_wide, i128);
}
