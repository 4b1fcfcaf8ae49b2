//! Makes a move whether or not its test holds, and discounts it if not.
//!
//! A test such as `if mask >> i & 1` follows no pattern, and each wrong guess by the processor costs more than ten moves.
//! So where all that it guards is some arithmetic and a `yield`, a [lean](super::lean) copy takes no branch. While the
//! test fails no check bails, the cell that is read is the position's own, and its number is swapped for one that
//! changes nothing.

use cranelift_codegen::ir::InstBuilder;
use lastmove_ir::{Atom, Const, Expr, Op, Stmt, Tags};

use super::hoisting::is_test_of_bits;
use super::{Doubt, Step};
use crate::emitter::{Emitter, Result, Word};

/// A longer branch costs more than the wrong guesses.
const MOST_STATEMENTS: usize = 12;

impl Step {
    /// A number that a move can reach to no effect.
    pub(super) fn idle_number(self) -> Option<i64> {
        match self {
            Self::Outcome { misere: false } => Some(1),
            Self::SmallMex => Some(i64::from(Self::LARGEST_SMALL) + 2),
            // The place before the stamps is a pending cell's, which only sifting looks at.
            Self::Mex => Some(-1),
            _ => None,
        }
    }
}

impl<'a> Emitter<'a> {
    /// Writes an `if` in this way, and says whether it could.
    pub fn masked_move(&mut self, test: Word, [then, otherwise]: [&'a [Stmt]; 2]) -> Result<bool> {
        let (Some(table), Some(_), false) = (self.state.table, self.bail(), self.is_checked) else { return Ok(false) };
        let (branch, truth) = if otherwise.is_empty() { (then, true) } else { (otherwise, false) };
        let [lets @ .., Stmt::Yield(yielded, _)] = branch else { return Ok(false) };
        let suits = table.shape.step.idle_number().is_some() && !table.shape.sifts && (truth || then.is_empty());
        let is_brief = lets.len() < MOST_STATEMENTS && lets.iter().all(|stmt| self.is_harmless(stmt));
        let is_in_sight = self.fields_in_sight(yielded).is_some();
        if !(suits && is_brief && is_in_sight && is_test_of_bits(self.b.func, test)) {
            return Ok(false);
        }
        self.state.mask = Some((test, truth));
        self.doubt(Doubt::Nested);
        self.block(branch)?;
        self.end_doubt(Doubt::Nested);
        self.state.mask = None;
        Ok(true)
    }

    /// Whether the statement is written inline, and can be run on any words.
    fn is_harmless(&self, stmt: &Stmt) -> bool {
        use Op::*;
        let Stmt::Let(temp, Expr::Op(op, atoms), _) = stmt else { return false };
        let is_total = match (op.plain(), &atoms[..]) {
            (Tuple, _) => self.state.deferred.contains_key(temp),
            (FloorDiv | Mod, [_, divisor]) => matches!(divisor, Atom::Const(Const::Int(1..))),
            (op, _) => matches!(op, Add | Sub | Mul | Shl | Shr | And | Or | Xor | Neg | Invert | Min | Max),
        };
        let is_word = |atom: &Atom| self.tags(atom).may_be(Tags::WORD) && self.tags(atom).must_be(Tags::INTEGER);
        is_total && self.is_lean(stmt) && atoms.iter().all(is_word) && !self.types.temp(*temp).is_never()
    }

    /// The word, or the `idle` one while the test of a masked move fails.
    pub fn unless_masked(&mut self, word: Word, idle: impl FnOnce(&mut Self) -> Word) -> Word {
        let Some((test, truth)) = self.state.mask else { return word };
        let idle = idle(self);
        if truth { self.b.ins().select(test, word, idle) } else { self.b.ins().select(test, idle, word) }
    }
}
