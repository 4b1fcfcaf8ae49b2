//! Whether a file is a game for points.

use lastmove_game::Fault;
use lastmove_ir::{self as ir, Atom, Const, Entry, Op, Program};
use ruff_python_ast::Stmt;

use crate::Result;
use crate::mentions::uses_member;

/// The entries that can make a move or a result.
const RULES: [Entry; 4] = [Entry::Module, Entry::Start, Entry::Moves, Entry::Result];

/// Whether the rules in `program`, which was translated from `module`, call lastmove's `gain`. It fails if they also
/// call `split`.
pub fn is_for_points(program: &Program, module: &[Stmt]) -> Result<bool> {
    let statements: Vec<_> = RULES.into_iter().flat_map(|entry| program.statements(entry)).collect();
    // A constant can switch off the only `gain`, which then leaves no trace in the IR. The game is still for points.
    if !uses_member(module, "gain") && !statements.iter().any(|stmt| uses(stmt, Op::Gain)) {
        return Ok(false);
    }
    for stmt in statements {
        if let ir::Stmt::Let(_, expr, span) = stmt
            && uses(stmt, Op::Split)
            && !matches!(expr, ir::Expr::Op(Op::Split, parts) if parts.is_empty())
        {
            let fault =
                Fault::new(*span, "a game for points cannot `split`, since the scores of its parts do not add up");
            return Err(fault.help("keep all the parts in one position, such as a tuple or `Heaps`").into());
        }
    }
    Ok(true)
}

/// Whether the statement runs `op`, or takes it as a value.
fn uses(stmt: &ir::Stmt, op: Op) -> bool {
    matches!(stmt, ir::Stmt::Let(_, ir::Expr::Op(run, _), _) if *run == op)
        || stmt.atoms().contains(&Atom::Const(Const::Op(op)))
}
