//! The names that Python statements use, as their own scope sees them.

use std::collections::HashSet;

use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{Alias, Comprehension, Expr, Parameters, Stmt};

/// The variables of a function, a lambda or a comprehension inside the statements are left out. So are annotations,
/// which an export never evaluates.
#[derive(Default)]
pub struct Names<'a> {
    pub read: HashSet<&'a str>,
    /// Assigned, defined or imported.
    pub stored: HashSet<&'a str>,
    /// Named by a `global` statement, at any depth.
    pub globals: HashSet<&'a str>,
    /// The two names of each `name.member`.
    pub members: HashSet<(&'a str, &'a str)>,
    pub has_call: bool,
    /// Whether a function uses itself or a later one. Every cycle of calls has such a step.
    pub may_recurse: bool,
    pub imports_lastmove: bool,
}

impl<'a> Names<'a> {
    pub fn of(body: &'a [Stmt]) -> Self {
        let mut names = Self::default();
        names.visit_body(body);
        names
    }

    pub fn within(expr: &'a Expr) -> Self {
        let mut names = Self::default();
        names.visit_expr(expr);
        names
    }

    /// Takes in an inner scope, whose variables are `own`.
    fn absorb(&mut self, inner: Self, own: &HashSet<&str>) {
        self.read.extend(inner.read.into_iter().filter(|name| !own.contains(name)).chain(inner.globals.clone()));
        self.globals.extend(inner.globals);
        self.members.extend(inner.members);
        self.has_call |= inner.has_call;
        self.may_recurse |= inner.may_recurse;
        self.imports_lastmove |= inner.imports_lastmove;
    }

    fn function(&mut self, parameters: Option<&'a Parameters>, body: Self) {
        let mut own = body.stored.clone();
        for parameter in parameters.into_iter().flat_map(Parameters::iter) {
            own.insert(parameter.name());
            parameter.default().inspect(|default| self.visit_expr(default));
        }
        self.absorb(body, &own);
    }

    fn comprehension(&mut self, whole: &'a Expr, clauses: &'a [Comprehension]) {
        let own = clauses.iter().flat_map(|clause| Self::within(&clause.target).stored).collect();
        let mut inner = Self::default();
        walk_expr(&mut inner, whole);
        // The first iterable is evaluated outside, and `:=` assigns outside.
        self.visit_expr(&clauses[0].iter);
        self.stored.extend(inner.stored.difference(&own));
        self.absorb(inner, &own);
    }
}

impl<'a> Visitor<'a> for Names<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::FunctionDef(function) => {
                function.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                self.function(Some(&function.parameters), Self::of(&function.body));
                self.stored.insert(&function.name);
                self.may_recurse |= self.read.contains(function.name.as_str());
                return;
            }
            Stmt::Global(global) => self.globals.extend(global.names.iter().map(|name| name.as_str())),
            Stmt::Import(import) => self.imports_lastmove |= import.names.iter().any(|alias| &alias.name == "lastmove"),
            Stmt::ImportFrom(import) => self.imports_lastmove |= import.module.as_deref() == Some("lastmove"),
            _ => {}
        }
        walk_stmt(self, stmt);
        if let Stmt::Assign(assign) = stmt
            && let ([Expr::Name(name)], Expr::Lambda(_)) = (&assign.targets[..], &*assign.value)
        {
            self.may_recurse |= self.read.contains(name.id.as_str());
        }
    }

    fn visit_alias(&mut self, alias: &'a Alias) {
        self.stored.insert(alias.asname.as_ref().unwrap_or(&alias.name));
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Lambda(lambda) => return self.function(lambda.parameters.as_deref(), Self::within(&lambda.body)),
            Expr::Generator(all) => return self.comprehension(expr, &all.generators),
            Expr::ListComp(all) => return self.comprehension(expr, &all.generators),
            Expr::SetComp(all) => return self.comprehension(expr, &all.generators),
            Expr::DictComp(all) => return self.comprehension(expr, &all.generators),
            Expr::Name(name) if name.ctx.is_store() => drop(self.stored.insert(&name.id)),
            Expr::Name(name) => drop(self.read.insert(&name.id)),
            Expr::Attribute(member) if let Expr::Name(name) = &*member.value => {
                self.members.insert((&name.id, &member.attr));
            }
            Expr::Call(_) => self.has_call = true,
            _ => {}
        }
        walk_expr(self, expr);
    }
}
