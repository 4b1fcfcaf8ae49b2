//! Long tables that the rules spell out, such as `[(0, 7), (3, 9), ...]`. All the rows of one share a type, so that a
//! pass over it costs little more than a pass over one row.

use super::heap::Heap;
use super::types::Type;
use crate::{Atom, Const, Expr, Interval, Op, Stmt};

/// Each of fewer rows than this has a type of its own.
const FEWEST_ROWS: usize = 64;

/// Consecutive statements that each make a tuple, or each a list, of the same number of constants.
pub struct Table {
    pub rows: usize,
    pub columns: Vec<Type>,
}

/// The operation and the cells of a row.
pub fn row(stmt: &Stmt) -> Option<(Op, &[Atom])> {
    let Stmt::Let(_, Expr::Op(op @ (Op::Tuple | Op::List), cells), _) = stmt else { return None };
    cells.iter().all(|cell| cell.temp().is_none()).then_some((*op, cells))
}

impl Table {
    /// The table that `block` begins with.
    pub fn at_start_of(block: &[Stmt], heap: &mut Heap) -> Option<Self> {
        let (op, first) = row(block.first()?)?;
        let rows = block.iter().map_while(row).take_while(|row| row.0 == op && row.1.len() == first.len());
        let count = Some(rows.clone().count()).filter(|&count| count >= FEWEST_ROWS)?;
        let column = |at: usize| {
            let (mut integers, mut others) = (Interval::EMPTY, Type::NEVER);
            for (_, cells) in rows.clone() {
                match &cells[at] {
                    Atom::Const(Const::Int(n)) => integers = integers.join(Interval::exactly(*n)),
                    Atom::Const(other) => others = heap.join(&others, &Type::of_constant(other)),
                    Atom::Temp(_) => unreachable!("a row holds only constants"),
                }
            }
            heap.join(&others, &Type::integer(integers))
        };
        Some(Self { rows: count, columns: (0..first.len()).map(column).collect() })
    }
}
