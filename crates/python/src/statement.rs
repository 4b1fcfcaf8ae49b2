//! Statements and control flow.

use lastmove_game::Span;
use lastmove_ir::{self as ir, Atom, Op};
use ruff_python_ast::{self as ast, Expr, Stmt};

use crate::lowering::{Frame, Lowering, Returned};
use crate::symbol::{Consumer, Definition, Symbol};
use crate::{Result, field, names};

impl<'a> Lowering<'a> {
    pub fn body(&mut self, body: &'a [Stmt], frame: &Frame<'a>) -> Result<()> {
        for stmt in body {
            if !self.is_unreachable() {
                let written = self.statement(stmt, frame);
                self.go_on_after(written)?;
            }
        }
        Ok(())
    }

    pub fn statement(&mut self, stmt: &'a Stmt, frame: &Frame<'a>) -> Result<()> {
        let span = frame.span(stmt);
        let refuse = |keyword: &str, cause, instead| {
            let first_word = ruff_text_size::TextRange::at(span.start.into(), (keyword.len() as u32).into());
            frame.refuse(&first_word, cause, instead)
        };
        match stmt {
            Stmt::Expr(stmt) => self.effect(&stmt.value, frame),
            Stmt::Assign(assign) => match names::defined_by(stmt) {
                Some((name, definition)) => self.definition(name, definition, frame),
                None => self.assignment(&assign.targets, &assign.value, frame),
            },
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => {
                self.assignment(std::slice::from_ref(target), value, frame)
            }
            Stmt::AugAssign(assign) => self.augmented(assign, frame),
            Stmt::Delete(delete) => delete.targets.iter().try_for_each(|target| self.delete(target, frame)),
            Stmt::If(stmt) => self.conditional(&stmt.test, &stmt.body, &stmt.elif_else_clauses, frame),
            Stmt::For(each) => self.for_loop(each, frame),
            Stmt::While(repeat) => self.while_loop(repeat, frame),
            Stmt::Break(_) | Stmt::Continue(_) => {
                let (end, next) = frame.looping.expect("the syntax is checked, so this is inside a loop");
                self.leave(if stmt.is_break_stmt() { end } else { next });
                Ok(())
            }
            Stmt::Return(stmt) => self.return_statement(stmt, frame),
            Stmt::Assert(assert) => {
                let holds = self.test(&assert.test, frame)?;
                let fail = |this: &mut Self| {
                    let message = match &assert.msg {
                        Some(detail) => this.with_detail("the assertion failed", detail, span, frame)?,
                        None => Atom::str("the assertion failed"),
                    };
                    this.op(Op::Fail, [message], span);
                    Ok(())
                };
                self.branch(holds, span, |_| Ok(()), fail)
            }
            Stmt::FunctionDef(def) if def.is_async => refuse("async", "`async` is not supported", "use a plain `def`"),
            Stmt::FunctionDef(def) => self.definition(&def.name, Definition::Def(def), frame),
            Stmt::Import(_) | Stmt::ImportFrom(_) => self.import(stmt, frame),
            Stmt::Pass(_) | Stmt::Global(_) | Stmt::Nonlocal(_) | Stmt::AnnAssign(_) | Stmt::TypeAlias(_) => Ok(()),
            Stmt::ClassDef(class) => frame.refuse(&class.name, "classes are not supported", "use tuples and functions"),
            Stmt::Try(_) => refuse("try", "an exception cannot be caught", "test for the case with `if`"),
            Stmt::Raise(raise) => self.raise(raise, frame),
            Stmt::With(_) => refuse("with", "`with` is not supported", "a game file has no files to open"),
            Stmt::Match(_) => refuse("match", "`match` is not supported", "use `if` and `elif`"),
            Stmt::IpyEscapeCommand(_) => frame.refuse(stmt, "this is a notebook command", "remove it"),
        }
    }

    /// Nothing catches an exception, so only its name and its text matter.
    fn raise(&mut self, raise: &'a ast::StmtRaise, frame: &Frame<'a>) -> Result<()> {
        let span = frame.span(raise);
        let call = raise.exc.as_deref().and_then(Expr::as_call_expr);
        let class =
            call.map(|call| &*call.func).or(raise.exc.as_deref()).and_then(field::word).unwrap_or("an exception");
        let message = match call.and_then(|call| call.arguments.args.first()) {
            Some(detail) => self.with_detail(&format!("{class} is raised"), detail, span, frame)?,
            None => Atom::str(&format!("{class} is raised")),
        };
        self.op(Op::Fail, [message], span);
        Ok(())
    }

    fn with_detail(&mut self, message: &str, detail: &'a Expr, span: Span, frame: &Frame<'a>) -> Result<Atom> {
        let detail = self.value(detail, frame)?;
        let detail = self.op(Op::Str, [detail], span);
        Ok(self.op(Op::Add, [Atom::str(&format!("{message}: ")), detail], span))
    }

    /// An expression whose value is not used.
    fn effect(&mut self, expr: &'a Expr, frame: &Frame<'a>) -> Result<()> {
        let span = frame.span(expr);
        match (expr, &frame.yields) {
            (Expr::Yield(ast::ExprYield { value: Some(value), .. }), Some(consumer)) => {
                self.give(value, consumer, frame)
            }
            (Expr::Yield(_), Some(consumer)) => (consumer.take)(self, Symbol::NONE, span),
            (Expr::YieldFrom(from), Some(consumer)) => self.each_of(&from.value, consumer, frame),
            (Expr::EllipsisLiteral(_), _) => Ok(()),
            _ => self.expression(expr, frame).map(drop),
        }
    }

    pub fn give(&mut self, expr: &'a Expr, consumer: &Consumer<'a>, frame: &Frame<'a>) -> Result<()> {
        let span = frame.span(expr);
        if let (Expr::If(choice), true) = (expr, consumer.moves) {
            let test = self.test(&choice.test, frame)?;
            let give = |branch| move |this: &mut Self| this.give(branch, consumer, frame);
            return self.branch(test, span, give(&choice.body), give(&choice.orelse));
        }
        let value = self.expression(expr, frame)?;
        (consumer.take)(self, value, span)
    }

    fn return_statement(&mut self, stmt: &'a ast::StmtReturn, frame: &Frame<'a>) -> Result<()> {
        let exit = frame.exit.as_ref().expect("the syntax is checked, so this is inside a function");
        self.give_back(stmt.value.as_deref(), &exit.value, frame)?;
        self.leave(exit.label);
        Ok(())
    }

    pub fn give_back(&mut self, value: Option<&'a Expr>, to: &Returned<'a>, frame: &Frame<'a>) -> Result<()> {
        match (value, to) {
            (Some(value), Returned::Ignored) => self.effect(value, frame),
            (Some(value), Returned::Whole(consumer)) => self.give(value, consumer, frame),
            (Some(value), Returned::Items(consumer)) => self.each_returned(value, consumer, frame),
            (None, Returned::Whole(consumer)) => (consumer.take)(self, Symbol::NONE, frame.site.unwrap_or_default()),
            (None, _) => Ok(()),
        }
    }

    fn conditional(
        &mut self,
        test: &'a Expr,
        body: &'a [Stmt],
        others: &'a [ast::ElifElseClause],
        frame: &Frame<'a>,
    ) -> Result<()> {
        let holds = self.test(test, frame)?;
        let otherwise = |this: &mut Self| match others {
            [] => Ok(()),
            [ast::ElifElseClause { test: None, body, .. }, ..] => this.body(body, frame),
            [ast::ElifElseClause { test: Some(test), body, .. }, others @ ..] => {
                this.conditional(test, body, others, frame)
            }
        };
        self.branch(holds, frame.span(test), |this| this.body(body, frame), otherwise)
    }

    fn round(&mut self, body: &'a [Stmt], end: ir::Label, span: Span, frame: &Frame<'a>) -> Result<()> {
        self.labelled(span, |this, next| this.body(body, &Frame { looping: Some((end, next)), ..frame.clone() }))
    }

    fn for_loop(&mut self, each: &'a ast::StmtFor, frame: &Frame<'a>) -> Result<()> {
        let span = frame.span(&*each.iter);
        self.labelled(span, |this, end| {
            let inner = frame.clone();
            let round = Consumer::new(move |this, item, _| {
                this.assign(&each.target, item, &inner)?;
                this.round(&each.body, end, span, &inner)
            });
            let items = this.iterable(&each.iter, frame)?;
            this.each(items, &round, span)?;
            this.body(&each.orelse, frame)
        })
    }

    fn while_loop(&mut self, repeat: &'a ast::StmtWhile, frame: &Frame<'a>) -> Result<()> {
        let span = frame.span(&*repeat.test);
        self.labelled(span, |this, end| {
            let round = this.block(span, |this| {
                let holds = this.test(&repeat.test, frame)?;
                let finish = |this: &mut Self| this.body(&repeat.orelse, frame).map(|()| this.leave(end));
                this.branch(holds, span, |_| Ok(()), finish)?;
                this.round(&repeat.body, end, span, frame)
            })?;
            this.emit(ir::Stmt::Loop(round, span));
            Ok(())
        })
    }
}
