//! What arithmetic and comparisons give.

use super::types::Type;
use crate::{Interval, Op, Tag, Tags};

/// The integers that `op` can give for these integers, of any size; or `None` if it is no operation on integers.
pub fn integer_result(op: Op, operands: &[Interval]) -> Option<Interval> {
    Some(match (op.plain(), operands) {
        (Op::Add, &[a, b]) => a.plus(b),
        (Op::Sub, &[a, b]) => a.minus(b),
        (Op::Mul, &[a, b]) => a.times(b),
        (Op::FloorDiv, &[a, b]) => a.floor_div(b),
        (Op::Mod, &[a, b]) => a.floor_mod(b),
        (Op::Pow, &[a, b]) => a.pow(b),
        (Op::Pow, &[_, _, modulus]) => Interval::ALL.floor_mod(modulus),
        (Op::Shl, &[a, b]) => a.shift_left(b),
        (Op::Shr, &[a, b]) => a.shift_right(b),
        (Op::And, &[a, b]) => a.and(b),
        (Op::Or | Op::Xor, &[a, b]) => a.bitwise(b),
        (Op::Neg, &[a]) => a.negated(),
        (Op::Invert, &[a]) => a.negated().shifted(-1),
        (Op::Abs, &[a]) => a.abs(),
        (Op::Pos | Op::Int | Op::Floor | Op::Ceil | Op::Round, &[a]) => a,
        (Op::Isqrt, &[a]) => a.isqrt(),
        (Op::BitLength | Op::BitCount, &[a]) => a.bit_counts(),
        (Op::Min, _) => operands.iter().copied().reduce(Interval::min)?,
        (Op::Max, _) => operands.iter().copied().reduce(Interval::max)?,
        (Op::Gcd, _) => operands.iter().fold(Interval::exactly(0), |all, one| all.join(one.abs())),
        _ => return None,
    })
}

/// The comparison that holds of two integers just when `op` does not.
pub fn opposite(op: Op) -> Option<Op> {
    let pairs = [(Op::Lt, Op::Ge), (Op::Le, Op::Gt), (Op::Eq, Op::Ne)];
    pairs.into_iter().find_map(|(a, b)| if op == a { Some(b) } else { (op == b).then_some(a) })
}

/// The members of `a` and of `b` for which the comparison can hold.
pub fn satisfying(op: Op, a: Interval, b: Interval) -> [Interval; 2] {
    let unequal = |a: Interval, b: Interval| b.constant().map_or(a, |n| a.without(n));
    match op {
        Op::Lt => [a.meet(b.shifted(-1).and_below()), b.meet(a.shifted(1).and_above())],
        Op::Le => [a.meet(b.and_below()), b.meet(a.and_above())],
        Op::Gt | Op::Ge => {
            let [b, a] = satisfying(if op == Op::Gt { Op::Lt } else { Op::Le }, b, a);
            [a, b]
        }
        Op::Eq => [a.meet(b); 2],
        _ => [unequal(a, b), unequal(b, a)],
    }
}

/// Whether the comparison can hold of these values.
pub fn may_hold(op: Op, a: &Type, b: &Type) -> bool {
    let both = |tags: Tags| a.must_be(tags) && b.must_be(tags);
    match op {
        _ if both(Tags::INTEGER) => !satisfying(op, a.values, b.values)[0].is_empty(),
        Op::Eq if both(Tag::Str.into()) => !a.meet(b).is_never(),
        Op::Eq if both(Tag::Tuple.into()) => !a.length.meet(b.length).is_empty(),
        Op::Lt | Op::Le | Op::Gt | Op::Ge if both(Tag::Tuple.into()) => match (a.record(), b.record()) {
            (Some([a, ..]), Some([b, ..])) => {
                may_hold(if matches!(op, Op::Lt | Op::Le) { Op::Le } else { Op::Ge }, a, b) || may_hold(Op::Eq, a, b)
            }
            _ => true,
        },
        _ => true,
    }
}
