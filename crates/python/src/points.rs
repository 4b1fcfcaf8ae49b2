//! Whether a file is a game for points.

use lastmove_game::Fault;
use lastmove_ir::{self as ir, Atom, Const, Entry, Op, Program};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, ExprContext, Parameter, Stmt};

use crate::Result;
use crate::names::is_main_guard;

/// The entries that can make a move or a result.
const RULES: [Entry; 4] = [Entry::Module, Entry::Start, Entry::Moves, Entry::Result];

/// Whether the rules in `program`, which was translated from `module`, call lastmove's `gain`. It fails if they also
/// call `split`.
pub fn is_for_points(program: &Program, module: &[Stmt]) -> Result<bool> {
    let statements: Vec<_> = RULES.into_iter().flat_map(|entry| program.statements(entry)).collect();
    // A constant can switch off the only `gain`, which then leaves no trace in the IR. The game is still for points.
    let mut mentions = Mentions::default();
    mentions.visit_body(module);
    let is_called = mentions.is_called && mentions.is_imported && !mentions.is_rebound;
    if !is_called && !statements.iter().any(|stmt| uses(stmt, Op::Gain)) {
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

/// What the text of a file does with the name `gain`.
#[derive(Default)]
struct Mentions {
    is_imported: bool,
    is_called: bool,
    /// The file has a `gain` of its own somewhere, so only the IR can tell which one a call means.
    is_rebound: bool,
}

impl Visitor<'_> for Mentions {
    fn visit_stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::If(branch) if is_main_guard(&branch.test) => return,
            Stmt::FunctionDef(def) => self.is_rebound |= &def.name == "gain",
            Stmt::ImportFrom(import) if import.module.as_ref().is_some_and(|module| module == "lastmove") => {
                self.is_imported |= import.names.iter().any(|alias| matches!(alias.name.as_str(), "gain" | "*"));
            }
            _ => {}
        }
        visitor::walk_stmt(self, stmt);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        let is_named = |expr: &Expr, name: &str| expr.as_name_expr().is_some_and(|expr| expr.id == name);
        match expr {
            Expr::Call(call) => self.is_called |= is_named(&call.func, "gain"),
            Expr::Name(name) => self.is_rebound |= name.id == "gain" && name.ctx != ExprContext::Load,
            Expr::Attribute(member) if &member.attr == "gain" && is_named(&member.value, "lastmove") => {
                (self.is_imported, self.is_called) = (true, true);
            }
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }

    fn visit_parameter(&mut self, parameter: &Parameter) {
        self.is_rebound |= &parameter.name == "gain";
    }
}
