//! How a function takes the fields of a position.

use lastmove_game::Kind;
use lastmove_ir::{Atom, Expr, Op, Stmt, Temp, walk};

use super::code::Held;

pub fn of_kind(kind: &Kind) -> Held {
    match kind {
        Kind::Int => Held::Int,
        Kind::Bool => Held::Bool,
        _ => Held::Val,
    }
}

/// How a law takes a field: as the reader has it, if the law does no more with it than that allows.
pub fn as_read(kind: &Kind, param: Temp, body: &[Stmt]) -> Held {
    let (plain, allowed) = match kind {
        Kind::Tree => (Held::Tree, &[Op::Len, Op::Root, Op::Degree][..]),
        Kind::Heaps | Kind::Sequence(_) if kind.item() == Some(&Kind::Int) => (Held::Row, &[Op::Len, Op::GetItem][..]),
        _ => return of_kind(kind),
    };
    let mut is_plain = true;
    walk(body, &mut |stmt| {
        is_plain &= !stmt.atoms().contains(&Atom::Temp(param))
            || match stmt {
                Stmt::Let(_, Expr::Op(op, atoms), _) => {
                    allowed.contains(op) && !atoms[1..].contains(&Atom::Temp(param))
                }
                _ => matches!(stmt, Stmt::For(..)) && plain == Held::Row,
            };
    });
    if is_plain { plain } else { Held::Val }
}
