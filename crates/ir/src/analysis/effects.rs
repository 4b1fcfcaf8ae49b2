//! What an operation can do beside giving its result.

use std::sync::Arc;

use super::{Type, Types};
use crate::{Expr, Interval, Iterable, Op, Stmt, Tag, Tags};

/// Integers of this many bits, and counts and exponents up to it, are far from what the runtime refuses as too large.
const MODEST_BITS: i64 = 4096;

/// The values that can always be compared for equality.
const PLAIN: Tags = Tags::of(&[Tag::None, Tag::Bool, Tag::Int, Tag::Big, Tag::Str, Tag::Tuple, Tag::FrozenSet]);

impl Types {
    /// Whether the statement itself, apart from its blocks, may fail or never end. Running out of memory is no failure.
    pub fn may_fail(&self, stmt: &Stmt) -> bool {
        match stmt {
            Stmt::Let(temp, Expr::Load(_), _) => self.may_be_unassigned(*temp),
            Stmt::Let(temp, Expr::Op(op, atoms), _) => {
                !self.succeeds(*op, &Vec::from_iter((0..atoms.len()).map(|at| self.operand(*temp, at))))
            }
            Stmt::Let(_, Expr::Function(how, ..), _) => *how == crate::Use::Call,
            Stmt::For(_, Iterable::Range(bounds), ..) => {
                !bounds.iter().all(|bound| self.atom(bound).must_be(Tags::INTEGER))
                    || self.atom(&bounds[2]).values().contains(0)
            }
            Stmt::For(_, Iterable::Items(items), ..) => !self.is_plainly_iterable(&self.atom(items)),
            Stmt::Let(_, Expr::Global(_), _) | Stmt::Loop(..) | Stmt::Yield(..) => true,
            _ => false,
        }
    }

    fn is_plainly_iterable(&self, ty: &Type) -> bool {
        ty.must_be(Tags::SEQUENCE | Tag::Range) || ty.must_be(Tags::TABLE) && !self.is_changed(ty)
    }

    /// Whether a value can be a member of a set, and is equal only to values that are the same position.
    pub fn is_hashable(&self, ty: &Type) -> bool {
        self.is_made_of(ty, PLAIN | Tag::Tree | Tag::Split)
    }

    /// Whether a value, and all in it, has one of these tags.
    fn is_made_of(&self, ty: &Type, tags: Tags) -> bool {
        let (mut level, containers) = (ty.clone(), Tags::of(&[Tag::Tuple, Tag::Split, Tag::FrozenSet]));
        // No type spells out more levels than this, but a frozenset's can hold itself.
        for _ in 0..8 {
            if !level.must_be(tags) || level.is_never() {
                break;
            }
            level = self.item(&level.only(containers));
        }
        level.is_never()
    }

    fn succeeds(&self, op: Op, operands: &[&Type]) -> bool {
        let all = |tags: Tags| operands.iter().all(|operand| operand.must_be(tags));
        let is_modest = |count: &Type| count.values().is_within(Interval::new(0, MODEST_BITS));
        let (are_integers, are_alike) =
            (all(Tags::INTEGER), [Tag::Str, Tag::Tuple, Tag::List].into_iter().any(|tag| all(tag.into())));
        match (op.plain(), operands) {
            (Op::Tuple | Op::List | Op::Split | Op::Cell | Op::StoreCell | Op::Default, _) => true,
            (Op::Is, [_, b]) => b.must_be(Tags::of(&[Tag::None, Tag::Unbound])),
            (Op::Bool | Op::Not, _) => all(Tags::NUMBER | Tags::SEQUENCE | Tags::TABLE | Tag::None),
            (Op::Add, _) => are_integers || are_alike,
            (Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor | Op::Neg | Op::Pos | Op::Invert | Op::Abs, _) => {
                are_integers
            }
            (Op::Min | Op::Max | Op::BitLength | Op::BitCount | Op::Gcd, _) | (Op::Int, [_]) => are_integers,
            (Op::FloorDiv | Op::Mod, [_, b]) => are_integers && !b.values().contains(0),
            (Op::Shr, [_, b]) | (Op::Isqrt, [b]) => are_integers && b.values().is_natural(),
            (Op::Shl | Op::Pow, [_, b]) => are_integers && is_modest(b),
            (Op::Lt | Op::Le | Op::Gt | Op::Ge, _) => are_integers || all(Tag::Str.into()),
            (Op::Eq | Op::Ne, _) => operands.iter().all(|operand| self.is_made_of(operand, PLAIN)),
            (Op::Contains, [a, b]) => {
                !a.may_be(Tag::Str)
                    && self.is_plainly_iterable(a)
                    && self.is_made_of(b, PLAIN)
                    && self.is_made_of(&self.item(a), PLAIN)
            }
            (Op::Format, [n, spec]) => {
                let is_binary = |specs: &[_]| specs.iter().all(|spec: &Arc<str>| matches!(&**spec, "b" | "#b"));
                n.must_be(Tags::INTEGER) && spec.must_be(Tag::Str) && spec.texts().is_some_and(is_binary)
            }
            (Op::Len, _) => all(Tags::SEQUENCE | Tags::TABLE | Tag::Tree),
            (Op::Range, _) => are_integers && operands.get(2).is_none_or(|step| !step.values().contains(0)),
            (Op::Seal | Op::ToTuple | Op::ToList, _) => operands.iter().all(|items| self.is_plainly_iterable(items)),
            (Op::ToSet | Op::ToFrozenSet | Op::Dict, []) => true,
            (Op::Append, [list, _]) => list.must_be(Tag::List),
            (Op::Extend, [list, items]) => list.must_be(Tag::List) && self.is_plainly_iterable(items),
            (Op::SetAdd, [set, member]) => set.must_be(Tag::Set) && self.is_hashable(member),
            (Op::Unpack, [a, count, _]) => a.must_be(Tag::Tuple) && self.length(a) == count.values(),
            (Op::GetItem, [a, index]) => {
                let least = self.length(a).low();
                let is_inside = index.values().is_within(Interval::new(-least, least - 1));
                a.must_be(Tags::SEQUENCE) && index.must_be(Tags::INTEGER) && is_inside
            }
            (Op::GetSlice, [a, start, stop, step]) => {
                let is_bound = |bound: &&&Type| bound.must_be(Tags::INTEGER | Tag::None);
                a.must_be(Tags::SEQUENCE) && [start, stop, step].iter().all(is_bound) && !step.values().contains(0)
            }
            _ => false,
        }
    }
}
