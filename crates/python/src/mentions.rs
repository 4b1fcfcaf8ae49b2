//! Whether a file uses a name of the module `lastmove`, from its syntax alone.

use std::collections::HashSet;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, ExprContext, Parameter, Stmt};

use crate::names::is_main_guard;

/// Whether the module with this body reads `lastmove.member`, under any name.
///
/// `from lastmove import *` counts only if the file binds nothing of that name itself, as an older file well may.
pub fn uses_member(body: &[Stmt], member: &str) -> bool {
    let mut found = Mentions { member, ..Mentions::default() };
    found.visit_body(body);
    found.imported_as.iter().any(|name| found.read.contains(name))
        || found.imports_all && found.read.contains(member) && !found.is_bound
        || found.imports_module && found.reads_attribute
}

#[derive(Default)]
struct Mentions<'a> {
    member: &'a str,
    /// `from lastmove import member`
    imported_as: Vec<&'a str>,
    /// `from lastmove import *`
    imports_all: bool,
    /// `import lastmove`
    imports_module: bool,
    read: HashSet<&'a str>,
    /// Whether a function, a variable or a parameter has the member's name.
    is_bound: bool,
    reads_attribute: bool,
}

impl<'a> Visitor<'a> for Mentions<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::If(test) if is_main_guard(&test.test) => return,
            Stmt::Import(import) => self.imports_module |= import.names.iter().any(|alias| &alias.name == "lastmove"),
            Stmt::ImportFrom(import) if import.module.as_ref().is_some_and(|module| module == "lastmove") => {
                let aliases = import.names.iter().filter(|alias| &alias.name == self.member);
                self.imported_as.extend(aliases.map(|alias| alias.asname.as_ref().unwrap_or(&alias.name).as_str()));
                self.imports_all |= import.names.iter().any(|alias| &alias.name == "*");
            }
            Stmt::FunctionDef(def) => self.is_bound |= &def.name == self.member,
            _ => {}
        }
        visitor::walk_stmt(self, stmt);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(name) if name.ctx == ExprContext::Load => _ = self.read.insert(&name.id),
            Expr::Name(name) => self.is_bound |= name.id == self.member,
            Expr::Attribute(attribute) => self.reads_attribute |= &attribute.attr == self.member,
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }

    fn visit_parameter(&mut self, parameter: &'a Parameter) {
        self.is_bound |= &parameter.name == self.member;
    }
}
