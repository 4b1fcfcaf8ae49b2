//! What a body of code binds and how it uses names, from its syntax alone.

use std::collections::{BTreeMap, BTreeSet};

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, ExprContext, Stmt};
use ruff_text_size::TextRange;

use crate::library::Import;
use crate::symbol::{Body, Definition};

/// One place that binds a name.
#[derive(Clone, Copy)]
pub enum Site<'a> {
    Value,
    Definition(Definition<'a>),
    Import(Import<'a>),
    Deletion,
    /// `name: type`, which makes the name a function's own but gives it no value.
    Annotation,
}

/// The facts about one function's body, or the module's.
#[derive(Default)]
pub struct Names<'a> {
    pub bound: BTreeMap<&'a str, Vec<Site<'a>>>,
    /// Those that are bound inside a loop.
    pub looped: BTreeSet<&'a str>,
    /// The functions that are defined outside every block, and before their names are read.
    pub defined_in_time: BTreeSet<&'a str>,
    /// The modules that are imported with `*`.
    pub stars: Vec<&'a str>,
    /// The names declared `global`, and `nonlocal`, each with its first declaration.
    pub globals: BTreeMap<&'a str, TextRange>,
    pub nonlocals: BTreeMap<&'a str, TextRange>,
    /// Names that functions inside this one declare `global`, and `nonlocal`.
    pub inner_globals: BTreeSet<&'a str>,
    pub inner_nonlocals: BTreeSet<&'a str>,
    pub yields: bool,
    pub returns: usize,
    /// How often each name is read. A read that can be repeated or put off counts as two.
    reads: BTreeMap<&'a str, usize>,
    loops: usize,
}

impl<'a> Names<'a> {
    pub fn of(body: Body<'a>) -> Self {
        let mut names = Self::default();
        match body {
            Body::Statements(statements) => {
                for stmt in statements {
                    let defined = defined_by(stmt).map(|(name, _)| name);
                    names.defined_in_time.extend(defined.filter(|name| !names.reads.contains_key(name)));
                    names.visit_stmt(stmt);
                }
            }
            Body::Expression(expr) => names.visit_expr(expr),
        }
        names
    }

    pub fn of_statement(stmt: &'a Stmt) -> Self {
        Self::of(Body::Statements(std::slice::from_ref(stmt)))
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

    /// The names that the code reads, nested functions included.
    pub fn read(&self) -> impl Iterator<Item = &'a str> {
        self.reads.keys().copied()
    }

    fn note_read(&mut self, name: &'a str) {
        *self.reads.entry(name).or_default() += if self.loops > 0 { 2 } else { 1 };
    }

    /// Those that are not the function's own, if these are the names of its body.
    pub fn free(&self, definition: Definition<'a>) -> Vec<&'a str> {
        let is_declared = |name: &str| {
            self.globals.contains_key(name) || self.nonlocals.contains_key(name) || self.inner_globals.contains(name)
        };
        let is_own = |name: &str| self.bound.contains_key(name) || definition.names().any(|own| own == name);
        self.read().filter(|name| is_declared(name) || !is_own(name)).collect()
    }

    fn bind(&mut self, name: &'a str, site: Site<'a>) {
        self.bound.entry(name).or_default().push(site);
        self.looped.extend((self.loops > 0).then_some(name));
    }

    /// Takes in the facts about a function or a class, which reads `free` from here.
    fn enclose(&mut self, inner: &Self, free: Vec<&'a str>) {
        self.repeated(|this| free.into_iter().for_each(|name| this.note_read(name)));
        self.inner_globals.extend(inner.globals.keys().chain(&inner.inner_globals));
        self.inner_nonlocals.extend(inner.nonlocals.keys().chain(&inner.inner_nonlocals));
    }

    fn function(&mut self, definition: Definition<'a>) {
        definition.evaluated().for_each(|expr| self.visit_expr(expr));
        let inner = Self::of(definition.body());
        self.enclose(&inner, inner.free(definition));
    }

    fn repeated(&mut self, visit: impl FnOnce(&mut Self)) {
        self.loops += 1;
        visit(self);
        self.loops -= 1;
    }

    fn comprehension(&mut self, results: &[&'a Expr], clauses: &'a [ast::Comprehension]) {
        clauses.iter().take(1).for_each(|first| self.visit_expr(&first.iter));
        let own = Self::of_targets(clauses).bound.into_keys();
        let outer_reads: Vec<_> = own.map(|name| (name, self.reads.get(name).copied())).collect();
        self.repeated(|this| {
            let sources = clauses.iter().skip(1).map(|clause| &clause.iter);
            let tests = clauses.iter().flat_map(|clause| &clause.ifs);
            sources.chain(tests).chain(results.iter().copied()).for_each(|expr| this.visit_expr(expr));
        });
        for (name, reads) in outer_reads {
            self.reads.remove(name);
            self.reads.extend(reads.map(|reads| (name, reads)));
        }
    }
}

impl<'a> Visitor<'a> for Names<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            _ if let Some((name, definition)) = defined_by(stmt) => {
                self.bind(name, Site::Definition(definition));
                self.function(definition);
            }
            Stmt::ClassDef(class) => {
                self.bind(&class.name, Site::Value);
                let inner = Self::of(Body::Statements(&class.body));
                self.enclose(&inner, inner.read().collect());
            }
            Stmt::Import(_) | Stmt::ImportFrom(_) => {
                for (_, name, import) in Import::all_in(stmt) {
                    match name {
                        "*" => self.stars.push(import.module),
                        _ => self.bind(name, Site::Import(import)),
                    }
                }
            }
            Stmt::Global(ast::StmtGlobal { names, .. }) | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                let declared = if stmt.is_global_stmt() { &mut self.globals } else { &mut self.nonlocals };
                names.iter().for_each(|name| _ = declared.entry(name).or_insert(name.range));
            }
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: None, .. }) if let Expr::Name(name) = &**target => {
                self.bind(&name.id, Site::Annotation);
            }
            Stmt::AugAssign(assign) => {
                assign.target.as_name_expr().into_iter().for_each(|name| self.note_read(&name.id));
                visitor::walk_stmt(self, stmt);
            }
            Stmt::If(test) if is_main_guard(&test.test) => {
                test.elif_else_clauses.iter().for_each(|clause| self.visit_elif_else_clause(clause));
            }
            Stmt::For(each) => {
                self.visit_expr(&each.iter);
                self.repeated(|this| {
                    this.visit_expr(&each.target);
                    this.visit_body(&each.body);
                });
                self.visit_body(&each.orelse);
            }
            Stmt::While(_) => self.repeated(|this| visitor::walk_stmt(this, stmt)),
            _ => {
                self.returns += usize::from(stmt.is_return_stmt());
                visitor::walk_stmt(self, stmt);
            }
        }
    }

    fn visit_except_handler(&mut self, handler: &'a ast::ExceptHandler) {
        let ast::ExceptHandler::ExceptHandler(ast::ExceptHandlerExceptHandler { name, .. }) = handler;
        name.iter().for_each(|name| self.bind(name, Site::Value));
        visitor::walk_except_handler(self, handler);
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(name) if name.ctx == ExprContext::Load => self.note_read(&name.id),
            Expr::Name(name) if name.ctx == ExprContext::Del => {
                self.note_read(&name.id);
                self.bind(&name.id, Site::Deletion);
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
                self.yields |= matches!(expr, Expr::Yield(_) | Expr::YieldFrom(_));
                visitor::walk_expr(self, expr);
            }
        }
    }
}

/// The name and the function of a `def`, or of `name = lambda ...`, which is a definition like any other.
pub fn defined_by(stmt: &Stmt) -> Option<(&str, Definition<'_>)> {
    match stmt {
        Stmt::FunctionDef(def) => Some((&def.name, Definition::Def(def))),
        Stmt::Assign(assign)
            if let ([Expr::Name(name)], Expr::Lambda(lambda)) = (&assign.targets[..], &*assign.value) =>
        {
            Some((&name.id, Definition::Lambda(lambda)))
        }
        _ => None,
    }
}

/// Whether `test` is `__name__ == "__main__"`, whose block the compiler skips.
pub fn is_main_guard(test: &Expr) -> bool {
    let Expr::Compare(test) = test else { return false };
    let ([ast::CmpOp::Eq], [right]) = (&*test.ops, &*test.comparators) else { return false };
    [(&*test.left, right), (right, &*test.left)].iter().any(|sides| match sides {
        (Expr::Name(name), Expr::StringLiteral(text)) => name.id == "__name__" && text.value.to_str() == "__main__",
        _ => false,
    })
}
