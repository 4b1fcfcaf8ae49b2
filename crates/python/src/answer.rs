//! Whether a file's `answer` is one for lastmove to call.
//!
//! The name is a common one, and a function that has it for another reason may hold any Python at all. So it is read
//! only in a file that uses lastmove's `solve`.

use std::collections::HashSet;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, Stmt};

use crate::names::{Names, is_main_guard};

/// The attributes of what `solve` returns.
pub const SOLUTION_PARTS: [&str; 5] = ["wins", "outcome", "grundy", "score", "remoteness"];

pub const PASSED_OVER: &str = "`answer` is not used, since it does not call lastmove's `solve`";

/// Whether the module with this body and these names uses lastmove's `solve`.
pub fn uses_solve(body: &[Stmt], names: &Names<'_>) -> bool {
    let mut found = Mentions::default();
    found.visit_body(body);
    found.imported_as.iter().any(|name| found.names.contains(name))
        || found.imports_all && found.names.contains("solve") && !names.bound.contains_key("solve")
        || found.imports_module && found.reads_attribute
}

#[derive(Default)]
struct Mentions<'a> {
    /// `from lastmove import solve`
    imported_as: Vec<&'a str>,
    /// `from lastmove import *`
    imports_all: bool,
    /// `import lastmove`
    imports_module: bool,
    names: HashSet<&'a str>,
    reads_attribute: bool,
}

impl<'a> Visitor<'a> for Mentions<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::If(test) if is_main_guard(&test.test) => {}
            Stmt::Import(import) => self.imports_module |= import.names.iter().any(|alias| &alias.name == "lastmove"),
            Stmt::ImportFrom(import) if import.module.as_ref().is_some_and(|module| module == "lastmove") => {
                let solves = import.names.iter().filter(|alias| &alias.name == "solve");
                self.imported_as.extend(solves.map(|alias| alias.asname.as_ref().unwrap_or(&alias.name).as_str()));
                self.imports_all |= import.names.iter().any(|alias| &alias.name == "*");
            }
            _ => visitor::walk_stmt(self, stmt),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(name) => _ = self.names.insert(&name.id),
            Expr::Attribute(attribute) => self.reads_attribute |= &attribute.attr == "solve",
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }
}
