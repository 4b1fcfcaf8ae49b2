//! Whether `answer` may change what the rules read.
//!
//! The moves of a position are listed once and remembered, so a board that changes between two calls of `solve` has no
//! meaning. What the rules do to their own data, such as filling a table as they go, is no such change, even where
//! `answer` has called them.

use super::Types;
use crate::{Entry, Expr, GlobalId, Program, Stmt};

impl Types {
    /// A variable of the module that the rules read, and that `answer` may assign to or change the contents of.
    pub fn changed_by_answer(&self, program: &Program) -> Option<GlobalId> {
        let rules = [program.statements(Entry::Moves), program.statements(Entry::Result)].concat();
        let is_the_rules_own = |change: &&Stmt| {
            rules.iter().any(|own| match (change, own) {
                (Stmt::StoreGlobal(a, _), Stmt::StoreGlobal(b, _)) => a == b,
                (Stmt::Let(.., a), Stmt::Let(.., b)) => a == b,
                _ => false,
            })
        };
        let answer = program.statements(Entry::Answer);
        let mut read = rules.iter().filter_map(|stmt| match stmt {
            Stmt::Let(_, Expr::Global(id), _) => Some(*id),
            _ => None,
        });
        read.find(|&id| {
            let objects = Vec::from_iter(self.objects_within(self.global(id)).iter().filter_map(|ty| self.object(ty)));
            let changes_it = |stmt: &&&Stmt| match stmt {
                Stmt::StoreGlobal(stored, _) => *stored == id,
                Stmt::Let(temp, Expr::Op(op, _), _) if op.changes_its_receiver() => {
                    self.object(self.operand(*temp, 0)).is_some_and(|object| objects.contains(&object))
                }
                _ => false,
            };
            !answer.iter().filter(changes_it).all(is_the_rules_own)
        })
    }
}
