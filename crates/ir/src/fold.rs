//! Operations on constants, so that `10**9 + 7` is a number and a test of `key is None` leaves no branch.

use lastmove_game::Operator;

use crate::{Atom, Const, Op};

impl Op {
    /// The operator on two integers that this is, if it is one.
    #[inline]
    pub fn operator(self) -> Option<Operator> {
        Some(match self {
            Op::Add => Operator::Add,
            Op::Sub => Operator::Subtract,
            Op::Mul => Operator::Multiply,
            Op::FloorDiv => Operator::FloorDivide,
            Op::Mod => Operator::Modulo,
            Op::Pow => Operator::Power,
            Op::Shl => Operator::ShiftLeft,
            Op::Shr => Operator::ShiftRight,
            Op::And => Operator::And,
            Op::Or => Operator::Or,
            Op::Xor => Operator::Xor,
            Op::Min => Operator::Min,
            Op::Max => Operator::Max,
            _ => return None,
        })
    }
}

/// The result, where it is sure and cheap to compute.
pub fn fold(op: Op, arguments: &[Atom]) -> Option<Const> {
    let is_singleton = |constant: &Const| matches!(constant, Const::None | Const::Unbound);
    Some(match (op, arguments) {
        (Op::Bool, [Atom::Const(a)]) => Const::Bool(truth(a)?),
        (Op::Not, [Atom::Const(a)]) => Const::Bool(!truth(a)?),
        (Op::Pos, &[Atom::Const(Const::Int(a))]) => Const::Int(a),
        (Op::Neg, [Atom::Const(Const::Int(a))]) => Const::Int(a.checked_neg()?),
        (Op::Abs, [Atom::Const(Const::Int(a))]) => Const::Int(a.checked_abs()?),
        (Op::Is, [Atom::Const(a), Atom::Const(b)]) if is_singleton(b) => Const::Bool(a == b),
        (Op::Eq | Op::Ne, [Atom::Const(Const::Str(a)), Atom::Const(Const::Str(b))]) => {
            Const::Bool((a == b) == (op == Op::Eq))
        }
        (Op::Len, [Atom::Const(Const::Str(text))]) => Const::Int(text.chars().count() as i64),
        (Op::Mul, [Atom::Const(Const::Str(text)), Atom::Const(Const::Int(times @ 0..=16))]) if text.len() <= 16 => {
            Const::Str(text.repeat(*times as usize).into())
        }
        (_, &[Atom::Const(Const::Int(a)), Atom::Const(Const::Int(b))]) => match op {
            Op::Eq => Const::Bool(a == b),
            Op::Ne => Const::Bool(a != b),
            Op::Lt => Const::Bool(a < b),
            Op::Le => Const::Bool(a <= b),
            Op::Gt => Const::Bool(a > b),
            Op::Ge => Const::Bool(a >= b),
            _ => Const::Int(op.plain().operator()?.apply(a, b)?),
        },
        _ => return None,
    })
}

fn truth(constant: &Const) -> Option<bool> {
    match *constant {
        Const::None => Some(false),
        Const::Bool(b) => Some(b),
        Const::Int(n) => Some(n != 0),
        _ => None,
    }
}
