//! A set of integers from 0 to 63, as the bits of one word.

use lastmove_ir::Op;

use crate::{Tag, Value};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Mask(pub u64);

impl Mask {
    pub const EMPTY: Self = Self(0);
    /// The least integer that cannot be a member.
    pub const END: usize = u64::BITS as usize;

    /// The set of this one integer, if it fits.
    #[inline]
    pub fn of(member: i64) -> Option<Self> {
        ((member as u64) < Self::END as u64).then(|| Self(1 << member))
    }

    /// The same for a value. `True` does not fit, since it must come back as itself.
    #[inline]
    pub fn of_value(member: Value) -> Option<Self> {
        Self::of(member.data() as i64).filter(|_| member.is(Tag::Int))
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub fn includes(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    /// The least member that is `from` or more.
    #[inline]
    pub fn next(self, from: usize) -> Option<usize> {
        (from < Self::END).then(|| Self(self.0 >> from << from).members().next()).flatten()
    }

    /// In ascending order.
    #[inline]
    pub fn members(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let least = std::num::NonZero::new(self.0)?.trailing_zeros();
            self.0 &= self.0 - 1;
            Some(least as usize)
        })
    }

    /// The result of `|`, `&`, `-` or `^`.
    #[inline]
    pub fn combined(self, op: Op, other: Self) -> Option<Self> {
        Some(Self(match op {
            Op::Or => self.0 | other.0,
            Op::And => self.0 & other.0,
            Op::Sub => self.0 & !other.0,
            Op::Xor => self.0 ^ other.0,
            _ => return None,
        }))
    }
}
