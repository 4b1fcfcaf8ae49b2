//! Writes an `if` that only chooses a value as a conditional expression.

use lastmove_ir::{Expr, Local, Stmt, Temp};

use super::{Writer, reads_twice};
use crate::cpp::code::Code;
use crate::cpp::tidy::is_pure;

impl Writer<'_> {
    /// The variable and its one load, if these statements begin with a conditional expression.
    pub(super) fn choice_at(&self, stmts: &[Stmt]) -> Option<(Local, Temp)> {
        let [Stmt::If(_, then, otherwise), Stmt::Let(temp, Expr::Load(local), _), ..] = stmts else { return None };
        let counts = &self.tidy.counts;
        let is_private = counts.loads.get(local) == Some(&1) && counts.stores.get(local) == Some(&2);
        (is_private && self.is_expression(then, *local) && self.is_expression(otherwise, *local))
            .then_some((*local, *temp))
    }

    fn is_expression(&self, mut stmts: &[Stmt], result: Local) -> bool {
        loop {
            stmts = match stmts {
                [Stmt::Store(local, _)] => return *local == result,
                [Stmt::Declare(_), rest @ ..] if self.declares_a_choice(&stmts[0], rest) => rest,
                [Stmt::Let(temp, expr @ (Expr::Load(_) | Expr::Global(_) | Expr::Op(..)), _), rest @ ..]
                    if self.uses(*temp) == 1 && is_pure(&self.unit.types, *temp, expr) && !reads_twice(expr) =>
                {
                    rest
                }
                _ if self.choice_at(stmts).is_some_and(|(_, temp)| self.uses(temp) == 1) => &stmts[2..],
                _ => return false,
            }
        }
    }

    fn declares_a_choice(&self, declaration: &Stmt, rest: &[Stmt]) -> bool {
        let loads = |pair: &[Stmt]| match (declaration, pair) {
            (Stmt::Declare(own), [Stmt::If(..), Stmt::Let(_, Expr::Load(local), _)]) => own == local,
            _ => false,
        };
        rest.windows(2).any(loads)
    }

    /// The expression that a statement found by [`Self::choice_at`] stores in `local`.
    pub(super) fn choice(&mut self, stmt: &Stmt, local: Local) -> Code {
        let test = self.value(&stmt.atoms()[0]).truth();
        let [then, otherwise] = stmt.blocks().map(|mut branch| {
            loop {
                let (temp, code, length) = match (branch, self.choice_at(branch)) {
                    (_, Some((inner, temp))) => (temp, self.choice(&branch[0], inner), 2),
                    ([Stmt::Let(temp, expr, span), ..], _) => (*temp, self.expression(*temp, expr, *span), 1),
                    ([Stmt::Store(_, value)], _) => return self.value(value),
                    _ => {
                        branch = &branch[1..];
                        continue;
                    }
                };
                self.pending.push((temp, self.narrowed(temp, code)));
                branch = &branch[length..];
            }
        });
        Code::choice(&test, &then, &otherwise, self.held_in(local))
    }
}
