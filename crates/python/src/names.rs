//! What a body of code binds and how it uses names, from its syntax alone.

use std::collections::{BTreeMap, BTreeSet};

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, ExprContext, Stmt};

use crate::symbol::{Body, Definition};

/// One place that binds a name.
#[derive(Clone, Copy)]
pub enum Site<'a> {
    Value,
    Definition(Definition<'a>),
    Import,
}

/// The facts about one function's body, or the module's.
#[derive(Default)]
pub struct Names<'a> {
    /// Each site, and whether it is outside every loop and branch.
    pub bound: BTreeMap<&'a str, Vec<(Site<'a>, bool)>>,
    pub globals: BTreeSet<&'a str>,
    pub nonlocals: BTreeSet<&'a str>,
    /// Names that functions inside this one declare `global`, and `nonlocal`.
    pub inner_globals: BTreeSet<&'a str>,
    pub inner_nonlocals: BTreeSet<&'a str>,
    pub yields: bool,
    pub returns: usize,
    /// Whether the code, nested functions included, might change a collection.
    pub mutates: bool,
    /// How often each name is read. A read that can be repeated or put off counts as two.
    reads: BTreeMap<&'a str, usize>,
    blocks: usize,
    loops: usize,
    functions: usize,
}

impl<'a> Names<'a> {
    pub fn of(body: Body<'a>) -> Self {
        let mut names = Self::default();
        match body {
            Body::Statements(statements) => names.visit_body(statements),
            Body::Expression(expr) => names.visit_expr(expr),
        }
        names
    }

    /// The variables of a comprehension.
    pub fn of_targets(clauses: &'a [ast::Comprehension]) -> Self {
        let mut names = Self::default();
        clauses.iter().for_each(|clause| names.visit_expr(&clause.target));
        names
    }

    pub fn is_read_once(&self, name: &str) -> bool {
        self.reads.get(name).is_none_or(|&reads| reads == 1)
    }

    fn bind(&mut self, name: &'a str, site: Site<'a>) {
        if self.functions == 0 {
            self.bound.entry(name).or_default().push((site, self.blocks <= 1));
        }
    }

    fn function(&mut self, definition: Definition<'a>) {
        let defaults = definition.named().filter_map(|parameter| parameter.default.as_deref());
        defaults.for_each(|default| self.visit_expr(default));
        self.functions += 1;
        match definition.body() {
            Body::Statements(statements) => self.visit_body(statements),
            Body::Expression(expr) => self.visit_expr(expr),
        }
        self.functions -= 1;
    }

    fn repeated(&mut self, visit: impl FnOnce(&mut Self)) {
        self.loops += 1;
        visit(self);
        self.loops -= 1;
    }

    fn comprehension(&mut self, results: &[&'a Expr], clauses: &'a [ast::Comprehension]) {
        clauses.iter().take(1).for_each(|first| self.visit_expr(&first.iter));
        self.repeated(|this| {
            let sources = clauses.iter().skip(1).map(|clause| &clause.iter);
            let tests = clauses.iter().flat_map(|clause| &clause.ifs);
            sources.chain(tests).chain(results.iter().copied()).for_each(|expr| this.visit_expr(expr));
        });
    }

    fn statement(&mut self, stmt: &'a Stmt) {
        let nested = self.functions > 0;
        match stmt {
            Stmt::FunctionDef(def) => {
                self.bind(&def.name, Site::Definition(Definition::Def(def)));
                self.function(Definition::Def(def));
            }
            Stmt::Assign(assign) if let Some((name, definition)) = named_lambda(assign) => {
                self.bind(name, Site::Definition(definition));
                self.function(definition);
            }
            Stmt::Import(ast::StmtImport { names, .. }) | Stmt::ImportFrom(ast::StmtImportFrom { names, .. }) => {
                names.iter().for_each(|alias| self.bind(alias.asname.as_ref().unwrap_or(&alias.name), Site::Import));
            }
            Stmt::Global(ast::StmtGlobal { names, .. }) | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                let declared = match (stmt.is_global_stmt(), nested) {
                    (true, true) => &mut self.inner_globals,
                    (true, false) => &mut self.globals,
                    (false, true) => &mut self.inner_nonlocals,
                    (false, false) => &mut self.nonlocals,
                };
                declared.extend(names.iter().map(ast::Identifier::as_str));
            }
            Stmt::If(test) if is_main_guard(&test.test) => {
                test.elif_else_clauses.iter().for_each(|clause| self.visit_elif_else_clause(clause));
            }
            Stmt::For(each) => {
                self.visit_expr(&each.iter);
                self.visit_expr(&each.target);
                self.repeated(|this| this.visit_body(&each.body));
                self.visit_body(&each.orelse);
            }
            Stmt::While(_) => self.repeated(|this| visitor::walk_stmt(this, stmt)),
            _ => {
                self.returns += usize::from(stmt.is_return_stmt() && !nested);
                self.mutates |= stmt.is_aug_assign_stmt();
                visitor::walk_stmt(self, stmt);
            }
        }
    }
}

impl<'a> Visitor<'a> for Names<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        self.blocks += 1;
        self.statement(stmt);
        self.blocks -= 1;
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(name) if name.ctx == ExprContext::Load => {
                *self.reads.entry(&name.id).or_default() += if self.loops + self.functions > 0 { 2 } else { 1 };
            }
            Expr::Name(name) => self.bind(&name.id, Site::Value),
            Expr::Lambda(lambda) => self.function(Definition::Lambda(lambda)),
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => self.comprehension(&[elt], generators),
            Expr::DictComp(dict) => {
                let results: Vec<_> = dict.key.as_deref().into_iter().chain([&*dict.value]).collect();
                self.comprehension(&results, &dict.generators);
            }
            _ => {
                self.yields |= self.functions == 0 && matches!(expr, Expr::Yield(_) | Expr::YieldFrom(_));
                self.mutates |= match expr {
                    Expr::Subscript(item) => item.ctx != ExprContext::Load,
                    Expr::Attribute(_) => true,
                    _ => false,
                };
                visitor::walk_expr(self, expr);
            }
        }
    }
}

/// Recognises `name = lambda ...`, which is a definition like any other.
pub fn named_lambda(assign: &ast::StmtAssign) -> Option<(&str, Definition<'_>)> {
    match (&assign.targets[..], &*assign.value) {
        ([Expr::Name(name)], Expr::Lambda(lambda)) => Some((&name.id, Definition::Lambda(lambda))),
        _ => None,
    }
}

/// Whether `test` is `__name__ == ...`, whose block the compiler skips.
pub fn is_main_guard(test: &Expr) -> bool {
    let Expr::Compare(test) = test else { return false };
    matches!(&*test.left, Expr::Name(name) if name.id == "__name__") && *test.ops == [ast::CmpOp::Eq]
}
