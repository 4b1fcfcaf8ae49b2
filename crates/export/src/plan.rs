//! What a solver must allow for, read from the rules.

use lastmove_ir::{Atom, Const, Entry, Expr, Op, Program, Stmt, Types};

/// What must be undone between two cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reset {
    /// All cases share one table.
    Nothing,
    /// `answer` leaves something in the module, which the rules do not depend on.
    Module,
    /// `start` stores a board, so no position carries over.
    Board,
}

pub struct Plan {
    /// Whether play can be in several parts at once.
    pub has_sums: bool,
    pub reset: Reset,
    /// Whether a case can change a list, set or dict of the module's own, which then has to run again.
    pub changes_objects: bool,
    /// Whether a case can assign to a variable that the module gave a first value.
    pub changes_variables: bool,
    /// Whether a trial has met an integer outside 64 bits.
    pub outgrows_a_word: bool,
}

/// The most parts of the `split` that a statement makes, if it makes one.
pub fn split_size(stmt: &Stmt) -> Option<usize> {
    match stmt {
        Stmt::Let(_, Expr::Op(Op::Split, parts), _) => Some(parts.len()),
        _ => stmt.atoms().contains(&Atom::Const(Const::Op(Op::Split))).then_some(usize::MAX),
    }
}

impl Plan {
    pub fn of(program: &Program) -> Self {
        let types = Types::of(program);
        let mut lasting = Vec::new();
        for stmt in program.statements(Entry::Module) {
            if let Stmt::StoreGlobal(_, value) = stmt {
                lasting.extend(types.objects_within(&types.atom(value)).iter().filter_map(|ty| types.object(ty)));
            }
        }
        // What a function of the module has captured is not among those, but is known to escape.
        let has_closures =
            program.statements(Entry::Module).iter().any(|stmt| matches!(stmt, Stmt::Let(_, Expr::Function(..), _)));
        let changes_an_object = |stmt: &&Stmt| match stmt {
            Stmt::Let(temp, Expr::Op(op, _), _) => {
                let target = types.operand(*temp, 0);
                let is_lasting = types.object(target).is_some_and(|object| lasting.contains(&object));
                (op.changes_its_receiver() || *op == Op::GetItem && types.fills_itself(target))
                    && (is_lasting || has_closures && types.escapes(target))
            }
            _ => false,
        };
        let changes_objects = |entry| program.statements(entry).iter().any(changes_an_object);
        let stores = |entry| {
            changes_objects(entry) || program.statements(entry).iter().any(|stmt| matches!(stmt, Stmt::StoreGlobal(..)))
        };
        let entries = [Entry::Moves, Entry::Result, Entry::Start, Entry::Answer];
        let mut statements = entries.into_iter().chain([Entry::Module]).flat_map(|entry| program.statements(entry));
        Self {
            has_sums: statements.any(|stmt| split_size(stmt) > Some(1)),
            reset: match (stores(Entry::Start), stores(Entry::Answer)) {
                (true, _) => Reset::Board,
                (_, true) if types.changed_by_answer(program).is_some() => Reset::Board,
                (_, true) => Reset::Module,
                _ => Reset::Nothing,
            },
            changes_variables: program
                .statements(Entry::Module)
                .iter()
                .any(|stmt| matches!(stmt, Stmt::StoreGlobal(id, _) if program.globals[id.index()].reassigned)),
            changes_objects: entries.into_iter().any(changes_objects),
            outgrows_a_word: false,
        }
    }
}
