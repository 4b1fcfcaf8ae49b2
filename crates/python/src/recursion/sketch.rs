//! A guess at how a recursion that could not be read would look as `moves`: its loops and tests, with a `yield` for each
//! call of itself. It is only ever shown to the user.

use std::collections::BTreeSet;

use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{BoolOp, Expr, Stmt};

use super::code::{self, Code, Spelling};
use super::memo::Memo;
use super::module::{Module, Recursion};
use super::parser::{comprehension, head, parameters};
use crate::names::Names;
use crate::symbol::Body;

/// In lines. More would bury the error.
const LONGEST: usize = 40;

struct Sketch<'a> {
    module: &'a Module<'a>,
    name: &'a str,
    memo: Option<&'a str>,
    /// The function, its memo, and the variables that hold its results.
    dropped: BTreeSet<&'a str>,
    code: Vec<Code>,
}

pub fn advice<'a>(module: &'a Module<'a>, recursion: &'a Recursion<'a>) -> String {
    let mut sketch =
        Sketch { module, name: recursion.name, memo: None, dropped: [recursion.name].into(), code: Vec::new() };
    match recursion.definition.body() {
        Body::Expression(value) => sketch.visit_expr(value),
        Body::Statements(body) => {
            let asks = |name: &&str| module.text(recursion.stmt).contains(&format!("return {name}["));
            sketch.memo = Memo::first_store(body, recursion).map(|store| store.0).filter(asks);
            sketch.dropped.extend(sketch.memo);
            StatementVisitor::visit_body(&mut Results(&mut sketch.dropped), body);
            sketch.code = sketch.block(body);
        }
    }
    let spelling = Spelling { end: "END".into(), split: "split".into() };
    let text = code::function("moves", &parameters(module, recursion, sketch.memo), sketch.code, &spelling);
    let lines = text.lines().take(LONGEST).chain(text.lines().nth(LONGEST).map(|_| "    ..."));
    format!(
        "write `moves`, which yields each position that is one move away, with all that a move changes as its \
         parameters. Say in `result` where play is over, and with `gain` what a move earns. A guess, to be \
         checked:\n\n{}",
        Vec::from_iter(lines).join("\n")
    )
}

/// Adds the variables that are computed from those in the set.
struct Results<'a, 's>(&'s mut BTreeSet<&'a str>);

impl<'a> StatementVisitor<'a> for Results<'a, '_> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        if matches!(stmt, Stmt::If(_) | Stmt::For(_) | Stmt::While(_)) {
            return statement_visitor::walk_stmt(self, stmt);
        }
        let names = Names::of_statement(stmt);
        if names.read().any(|name| self.0.contains(name)) {
            let receiver = stmt.as_expr_stmt().and_then(|it| it.value.as_call_expr()?.func.as_attribute_expr());
            self.0.extend(receiver.and_then(|method| method.value.as_name_expr()).map(|name| name.id.as_str()));
            self.0.extend(names.bound.keys());
        }
    }
}

impl<'a> Sketch<'a> {
    fn is_plain(&self, expr: &Expr) -> bool {
        !Names::of(Body::Expression(expr)).read().any(|name| self.dropped.contains(name))
    }

    fn written(&mut self, write: impl FnOnce(&mut Self)) -> Vec<Code> {
        let outer = std::mem::take(&mut self.code);
        write(self);
        std::mem::replace(&mut self.code, outer)
    }

    fn block(&mut self, body: &'a [Stmt]) -> Vec<Code> {
        self.written(|this| body.iter().for_each(|stmt| this.statement(stmt)))
    }

    fn statement(&mut self, stmt: &'a Stmt) {
        let names = Names::of_statement(stmt);
        match stmt {
            Stmt::If(first) => {
                let mut otherwise = Vec::new();
                let later = first.elif_else_clauses.iter().take(LONGEST).map(|it| (it.test.as_ref(), &it.body));
                for (test, body) in [(Some(&*first.test), &first.body)].into_iter().chain(later).rev() {
                    let then = self.block(body);
                    otherwise = match test {
                        Some(test) => self.written(|this| this.choice(test, then, otherwise)),
                        None => then,
                    };
                }
                self.code.extend(otherwise);
            }
            Stmt::For(each) => self.repeat(head(self.module, &each.target, &each.iter), &each.iter, &each.body),
            Stmt::While(each) => {
                self.repeat(format!("while {}", self.module.operand(&each.test)), &each.test, &each.body)
            }
            Stmt::Return(_) if !names.read().any(|name| name == self.name) => self.code.push(Code::Return),
            _ if names.read().chain(names.bound.keys().copied()).any(|name| self.dropped.contains(name)) => {
                visitor::walk_stmt(self, stmt);
            }
            _ => self.code.push(Code::Line(self.module.text(stmt).into())),
        }
    }

    fn choice(&mut self, test: &'a Expr, then: Vec<Code>, otherwise: Vec<Code>) {
        if self.is_plain(test) {
            return self.code.extend(code::branch(&self.module.operand(test), then, otherwise));
        }
        self.visit_expr(test);
        self.code.extend([then, otherwise].into_iter().filter(|side| side.iter().any(Code::has_move)).flatten());
    }

    fn repeat(&mut self, head: String, source: &Expr, body: &'a [Stmt]) {
        let body = self.block(body);
        if body.iter().any(Code::has_move) || self.is_plain(source) {
            self.code.push(Code::Loop(head, body, Vec::new()));
        }
    }

    /// Writes the moves in `inner`, under those of the tests that are plain.
    fn guarded(&mut self, tests: &'a [Expr], inner: impl FnOnce(&mut Self)) {
        let mut moves = self.written(inner);
        for test in tests.iter().rev() {
            moves = self.written(|this| this.choice(test, moves, Vec::new()));
        }
        self.code.extend(moves.into_iter().filter(Code::has_move));
    }

    fn clauses(&mut self, clauses: &'a [ruff_python_ast::Comprehension], item: &'a Expr) {
        let [first, rest @ ..] = clauses else { return self.visit_expr(item) };
        let body = self.written(|this| this.guarded(&first.ifs, |this| this.clauses(rest, item)));
        let each = Code::Loop(head(self.module, &first.target, &first.iter), body, Vec::new());
        self.code.extend(Some(each).filter(Code::has_move));
    }
}

impl<'a> Visitor<'a> for Sketch<'a> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Call(call) if call.func.as_name_expr().is_some_and(|name| name.id == self.name) => {
                let arguments = call.arguments.args.iter().chain(call.arguments.keywords.iter().map(|it| &it.value));
                let fields = arguments.map(|it| self.module.operand(it)).filter(|it| Some(it.as_str()) != self.memo);
                self.code.push(Code::Move(vec![Vec::from_iter(fields).join(", ")]));
            }
            Expr::BoolOp(all) if all.op == BoolOp::And => self.guarded(&all.values, |_| {}),
            Expr::If(choice) => {
                let then = self.written(|this| this.visit_expr(&choice.body));
                let otherwise = self.written(|this| this.visit_expr(&choice.orelse));
                self.choice(&choice.test, then, otherwise);
            }
            _ if let Some((item, clauses)) = comprehension(expr) => self.clauses(clauses, item),
            _ => visitor::walk_expr(self, expr),
        }
    }
}
