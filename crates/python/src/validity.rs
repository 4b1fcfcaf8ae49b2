//! What CPython parses but will not compile, such as `*a, *b = items` or a `nonlocal` without a variable.
//!
//! Ruff knows the rules, and asks this walk about the scopes. The whole file is checked, used or not, as in CPython.

use std::cell::OnceCell;

use lastmove_game::Fault;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, PythonVersion, Stmt};
use ruff_python_parser::semantic_errors::{
    LazyImportContext, SemanticSyntaxChecker, SemanticSyntaxContext, SemanticSyntaxError, SemanticSyntaxErrorKind,
};
use ruff_text_size::{Ranged, TextRange};

use crate::names::Names;
use crate::symbol::{Body, Definition};
use crate::{Result, syntax};

/// The names of a function are gathered again for each one around it.
const DEEPEST_FUNCTIONS: usize = 200;

pub fn check(text: &str, body: &[Stmt]) -> Result<()> {
    let mut walk = Walk { checker: SemanticSyntaxChecker::new(), scopes: Scopes { text, ..Scopes::default() } };
    walk.within(Kind::Module, Names::of(Body::Statements(body)), |walk| walk.visit_body(body));
    walk.scopes.first_fault.take().map_or(Ok(()), |fault| Err(fault.into()))
}

#[derive(Clone, Copy)]
enum Kind<'a> {
    Module,
    Class,
    Function(Definition<'a>),
    Comprehension { is_lazy: bool },
}

struct Scope<'a> {
    kind: Kind<'a>,
    names: Names<'a>,
    in_loop: bool,
}

impl Scope<'_> {
    fn has_parameter(&self, name: &str) -> bool {
        let Kind::Function(definition) = self.kind else { return false };
        definition.parameters().is_some_and(|parameters| parameters.includes(name))
    }
}

#[derive(Default)]
struct Scopes<'a> {
    text: &'a str,
    /// The innermost is last.
    open: Vec<Scope<'a>>,
    first_fault: OnceCell<Fault>,
}

impl<'a> Scopes<'a> {
    fn innermost(&self) -> &Scope<'a> {
        &self.open[self.open.len() - 1]
    }

    /// The innermost scope that is no comprehension.
    fn owner(&self) -> Kind<'a> {
        let mut kinds = self.open.iter().map(|scope| scope.kind);
        kinds.rfind(|kind| !matches!(kind, Kind::Comprehension { .. })).unwrap_or(Kind::Module)
    }

    /// Ruff leaves the misuse of a `nonlocal` name to its caller.
    fn check_nonlocal(&self, name: &str, used: TextRange) {
        let names = &self.innermost().names;
        let Some(declared) = names.nonlocals.get(name) else { return };
        let kind = if names.globals.contains_key(name) {
            SemanticSyntaxErrorKind::NonlocalAndGlobal(name.to_owned())
        } else if used.start() < declared.start() {
            SemanticSyntaxErrorKind::LoadBeforeNonlocalDeclaration { name: name.to_owned(), start: declared.start() }
        } else {
            return;
        };
        self.report_semantic_error(SemanticSyntaxError { kind, range: used, python_version: self.python_version() });
    }
}

struct Walk<'a> {
    checker: SemanticSyntaxChecker,
    scopes: Scopes<'a>,
}

impl<'a> Walk<'a> {
    fn within(&mut self, kind: Kind<'a>, names: Names<'a>, visit: impl FnOnce(&mut Self)) {
        self.scopes.open.push(Scope { kind, names, in_loop: false });
        visit(self);
        self.scopes.open.pop();
    }

    fn function(&mut self, definition: Definition<'a>) {
        definition.evaluated().for_each(|expr| self.visit_expr(expr));
        if self.scopes.open.len() > DEEPEST_FUNCTIONS {
            let cause = format!("functions are nested more than {DEEPEST_FUNCTIONS} deep");
            self.scopes.first_fault.get_or_init(|| Fault::new(syntax::span(definition.range()), cause));
            return;
        }
        // A lambda declares nothing, and holds no function that does.
        let names = if let Definition::Def(_) = definition { Names::of(definition.body()) } else { Names::default() };
        self.within(Kind::Function(definition), names, |walk| match definition.body() {
            Body::Statements(body) => walk.visit_body(body),
            Body::Expression(body) => walk.visit_expr(body),
        });
    }

    fn looping(&mut self, body: &'a [Stmt], otherwise: &'a [Stmt]) {
        let at = self.scopes.open.len() - 1;
        let outer = std::mem::replace(&mut self.scopes.open[at].in_loop, true);
        self.visit_body(body);
        self.scopes.open[at].in_loop = outer;
        self.visit_body(otherwise);
    }

    /// The first iterable belongs to the enclosing scope.
    fn comprehension(&mut self, whole: &Expr, clauses: &'a [ast::Comprehension], results: &[&'a Expr]) {
        self.visit_expr(&clauses[0].iter);
        self.within(Kind::Comprehension { is_lazy: whole.is_generator_expr() }, Names::default(), |walk| {
            let sources = clauses[1..].iter().map(|clause| &clause.iter);
            let others = clauses.iter().flat_map(|clause| clause.ifs.iter().chain([&clause.target]));
            sources.chain(others).chain(results.iter().copied()).for_each(|expr| walk.visit_expr(expr));
        });
    }
}

impl<'a> Visitor<'a> for Walk<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        self.checker.visit_stmt(stmt, &self.scopes);
        match stmt {
            Stmt::FunctionDef(def) => self.function(Definition::Def(def)),
            Stmt::ClassDef(class) => {
                self.within(Kind::Class, Names::of(Body::Statements(&class.body)), |walk| walk.visit_body(&class.body));
            }
            Stmt::For(each) => {
                self.visit_expr(&each.iter);
                self.visit_expr(&each.target);
                self.looping(&each.body, &each.orelse);
            }
            Stmt::While(repeat) => {
                self.visit_expr(&repeat.test);
                self.looping(&repeat.body, &repeat.orelse);
            }
            Stmt::Nonlocal(declared) => {
                declared.names.iter().for_each(|name| self.scopes.check_nonlocal(name, name.range));
            }
            _ => visitor::walk_stmt(self, stmt),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        self.checker.visit_expr(expr, &self.scopes);
        match expr {
            Expr::Name(name) => self.scopes.check_nonlocal(&name.id, name.range()),
            Expr::Lambda(lambda) => self.function(Definition::Lambda(lambda)),
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                self.comprehension(expr, generators, &[elt]);
            }
            Expr::DictComp(dict) => {
                let results: Vec<_> = dict.key.as_deref().into_iter().chain([&*dict.value]).collect();
                self.comprehension(expr, &dict.generators, &results);
            }
            _ => visitor::walk_expr(self, expr),
        }
    }
}

impl SemanticSyntaxContext for Scopes<'_> {
    fn report_semantic_error(&self, error: SemanticSyntaxError) {
        self.first_fault.get_or_init(|| Fault::new(syntax::span(error.range), format!("syntax error: {error}")));
    }

    fn source(&self) -> &str {
        self.text
    }

    fn python_version(&self) -> PythonVersion {
        PythonVersion::PY312
    }

    fn global(&self, name: &str) -> Option<TextRange> {
        self.innermost().names.globals.get(name).copied()
    }

    fn has_nonlocal_binding(&self, name: &str) -> bool {
        let enclosing = self.open.iter().rev().skip(1).filter(|scope| matches!(scope.kind, Kind::Function(_)));
        let mut visible = enclosing.take_while(|scope| !scope.names.globals.contains_key(name));
        visible.any(|scope| scope.has_parameter(name) || scope.names.bound.contains_key(name))
    }

    fn is_bound_parameter(&self, name: &str) -> bool {
        self.innermost().has_parameter(name)
    }

    fn in_module_scope(&self) -> bool {
        matches!(self.innermost().kind, Kind::Module)
    }

    fn in_function_scope(&self) -> bool {
        matches!(self.innermost().kind, Kind::Function(_))
    }

    fn in_loop_context(&self) -> bool {
        self.innermost().in_loop
    }

    fn in_yield_allowed_context(&self) -> bool {
        self.in_function_scope()
    }

    fn in_generator_context(&self) -> bool {
        self.open.iter().any(|scope| matches!(scope.kind, Kind::Comprehension { is_lazy: true }))
    }

    fn in_class_body_comprehension(&self) -> bool {
        matches!((self.innermost().kind, self.owner()), (Kind::Comprehension { .. }, Kind::Class))
    }

    fn in_async_context(&self) -> bool {
        matches!(self.owner(), Kind::Function(Definition::Def(def)) if def.is_async)
    }

    fn in_await_allowed_context(&self) -> bool {
        self.in_async_context() || self.in_generator_context()
    }

    fn in_sync_comprehension(&self) -> bool {
        false
    }

    fn in_notebook(&self) -> bool {
        false
    }

    fn future_annotations_or_stub(&self) -> bool {
        false
    }

    fn lazy_import_context(&self) -> Option<LazyImportContext> {
        None
    }
}
