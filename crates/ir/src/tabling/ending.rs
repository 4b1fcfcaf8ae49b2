//! Joins `result` and `moves` into one function, so that a table's loop makes no call for each position.
//!
//! ```text
//! def result(n):                       def moves(n):
//!     if n == 7:                           if n == 7:
//!         return WIN           ==>             return True
//! def moves(n):                            yield n - 1
//!     yield n - 1
//! ```

use std::collections::HashMap;

use super::Names;
use crate::passes::editor::{rewrite, substitute, walk_mut};
use crate::{Atom, Block, Expr, Function, Op, Stmt};

pub fn join(mut result: Function, moves: &mut Function, names: &mut Names) {
    let fields: HashMap<_, _> =
        result.params.iter().copied().zip(moves.params.iter().copied().map(Atom::Temp)).collect();
    walk_mut(&mut result.body, &mut |stmt| substitute(stmt, &fields));
    return_early(&mut result.body);

    let plays_on = names.label();
    rewrite(&mut result.body, &mut |stmt, block| match stmt {
        Stmt::Return(outcome) if outcome == Atom::NONE => block.push(Stmt::Leave(plays_on)),
        Stmt::Return(outcome) => {
            let is_none = names.temp();
            block.push(Stmt::Let(is_none, Expr::Op(Op::Is, vec![outcome, Atom::NONE]), result.span));
            block.push(Stmt::If(Atom::Temp(is_none), vec![Stmt::Leave(plays_on)], Vec::new()));
            block.push(Stmt::Return(Atom::bool(true)));
        }
        other => block.push(other),
    });
    moves.body.insert(0, Stmt::Block(plays_on, result.body));
}

/// Where a function ends by returning the variable that a block stores as it is left, returns there instead.
fn return_early(body: &mut Block) {
    let [.., Stmt::Block(label, inner), Stmt::Let(loaded, Expr::Load(local), _), Stmt::Return(returned)] =
        &mut body[..]
    else {
        return;
    };
    if *returned != Atom::Temp(*loaded) {
        return;
    }
    inner.push(Stmt::Leave(*label));
    rewrite(inner, &mut |stmt, block| match (&stmt, block.last()) {
        (Stmt::Leave(left), Some(Stmt::Store(stored, value))) if left == label && stored == local => {
            block.push(Stmt::Return(value.clone()));
        }
        _ => block.push(stmt),
    });
}
