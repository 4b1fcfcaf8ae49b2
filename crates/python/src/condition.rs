//! Truth tests, `and` and `or`, and comparisons.

use lastmove_game::Span;
use lastmove_ir::{Atom, Op};
use ruff_python_ast::{self as ast, BoolOp, CmpOp, Expr, UnaryOp};

use crate::Result;
use crate::expression::plain_display;
use crate::lowering::{Frame, Lowering};
use crate::symbol::Symbol;

/// `x in (a, b)` becomes `x == a or x == b` up to this many items.
const LONGEST_CHAIN: usize = 64;

impl<'a> Lowering<'a> {
    /// Whether `expr` is true, as a `bool`.
    pub fn test(&mut self, expr: &'a Expr, frame: &Frame<'a>) -> Result<Atom> {
        let span = frame.span(expr);
        match expr {
            Expr::BoolOp(chain) => {
                let operand = |this: &mut Self, at: usize| this.test(&chain.values[at], frame);
                self.short_circuit(chain.op, 0..chain.values.len(), span, &operand)
            }
            Expr::Compare(_) | Expr::UnaryOp(ast::ExprUnaryOp { op: UnaryOp::Not, .. }) => self.value(expr, frame),
            _ => {
                let value = self.value(expr, frame)?;
                Ok(self.op(Op::Bool, [value], span))
            }
        }
    }

    /// Joins the operands at `places` with `and` or `or`.
    pub fn short_circuit(
        &mut self,
        op: BoolOp,
        places: std::ops::Range<usize>,
        span: Span,
        operand: &dyn Fn(&mut Self, usize) -> Result<Atom>,
    ) -> Result<Atom> {
        let first = operand(self, places.start)?;
        if places.len() == 1 {
            return Ok(first);
        }
        let test = self.op(Op::Bool, [first.clone()], span);
        let stop = |_: &mut Self| Ok(first.into());
        let go_on = |this: &mut Self| Ok(this.short_circuit(op, places.start + 1..places.end, span, operand)?.into());
        let chosen = match op {
            BoolOp::And => self.choose(test, span, go_on, stop)?,
            BoolOp::Or => self.choose(test, span, stop, go_on)?,
        };
        self.atom(chosen, span)
    }

    pub fn comparison(
        &mut self,
        left: Symbol<'a>,
        ops: &'a [CmpOp],
        rights: &'a [Expr],
        span: Span,
        frame: &Frame<'a>,
    ) -> Result<Atom> {
        let (op, negated) = match ops[0] {
            CmpOp::Eq => (Op::Eq, false),
            CmpOp::NotEq => (Op::Ne, false),
            CmpOp::Lt => (Op::Lt, false),
            CmpOp::LtE => (Op::Le, false),
            CmpOp::Gt => (Op::Gt, false),
            CmpOp::GtE => (Op::Ge, false),
            CmpOp::Is | CmpOp::IsNot => (Op::Is, ops[0] == CmpOp::IsNot),
            CmpOp::In | CmpOp::NotIn => (Op::Contains, ops[0] == CmpOp::NotIn),
        };
        let listed = plain_display(&rights[0]).filter(|items| (1..=LONGEST_CHAIN).contains(&items.len()));
        let mut right = Atom::NONE;
        let holds = if let (Op::Contains, Some(items), 1) = (op, listed, ops.len()) {
            let (left, items) = (self.atom(left, span)?, self.values(items, frame)?);
            let equal = |this: &mut Self, at: usize| Ok(this.op(Op::Eq, [left.clone(), items[at].clone()], span));
            self.short_circuit(BoolOp::Or, 0..items.len(), span, &equal)?
        } else {
            right = self.value(&rights[0], frame)?;
            match (op, left) {
                (Op::Is, Symbol::Function(_) | Symbol::Method(..)) if right == Atom::NONE => Atom::bool(false),
                (op, left) => {
                    let (left, right) = (self.atom(left, span)?, right.clone());
                    self.op(op, if op == Op::Contains { [right, left] } else { [left, right] }, span)
                }
            }
        };
        let holds = if negated { self.op(Op::Not, [holds], span) } else { holds };
        if ops.len() == 1 {
            return Ok(holds);
        }
        let rest = |this: &mut Self| Ok(this.comparison(right.into(), &ops[1..], &rights[1..], span, frame)?.into());
        let all = self.choose(holds, span, rest, |_| Ok(Atom::bool(false).into()))?;
        self.atom(all, span)
    }
}
