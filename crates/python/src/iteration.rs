//! Loops over iterables, with generators and comprehensions fused into the code that consumes them.

use std::rc::Rc;

use lastmove_game::Span;
use lastmove_ir::{self as ir, Atom, Iterable, Op, Stmt, walk};
use ruff_python_ast::{self as ast, Expr};

use crate::Result;
use crate::expression::plain_display;
use crate::lowering::{Frame, Lowering};
use crate::names::Names;
use crate::symbol::{Consumer, Symbol};

/// Whether the code surely changes no dict, and lets no other code run.
fn only_computes(block: &[Stmt]) -> bool {
    use Op::*;
    let mut is_plain = true;
    walk(block, &mut |stmt| {
        is_plain &= match stmt {
            Stmt::Let(_, ir::Expr::Op(op, _), _) => {
                matches!(op, Add | Sub | Mul | Mod | And | Xor | Min | Max | Eq | Ne | Lt | Le | Gt | Ge | Bool | Not)
            }
            _ => !matches!(stmt, Stmt::Let(_, ir::Expr::Function(..), _) | Stmt::For(..) | Stmt::Yield(..)),
        };
    });
    is_plain
}

impl<'a> Lowering<'a> {
    /// Gives each item of `items` to the consumer.
    pub fn each(&mut self, items: Symbol<'a>, consumer: &Consumer<'a>, span: Span) -> Result<()> {
        let over = match items {
            Symbol::Lazy(produce) if self.may_inline() => return self.nested(span, |this| produce(this, consumer)),
            Symbol::Tuple(items) if consumer.moves || items.len() <= 1 => {
                return items.iter().try_for_each(|item| (consumer.take)(self, item.clone(), span));
            }
            Symbol::Range(bounds) => Iterable::Range(bounds),
            other => Iterable::Items(self.atom(other, span)?),
        };
        let item = self.temp();
        let body = self.block(span, |this| (consumer.take)(this, Atom::Temp(item).into(), span))?;
        let over = match over {
            // A copy is the faster to go through, as in `sum(counts.values())`.
            Iterable::Items(Atom::Temp(view)) if self.views.contains_key(&view) && only_computes(&body) => {
                Iterable::Items(self.op(Op::ToTuple, [Atom::Temp(view)], span))
            }
            over => over,
        };
        self.emit(Stmt::For(item, over, body, span));
        Ok(())
    }

    /// What [`Op::Next`] gives for an iterator that nothing else reads, by a loop that stops at its first item.
    pub fn first(&mut self, items: Symbol<'a>, span: Span) -> Result<Atom> {
        let found = self.op(Op::List, [], span);
        self.labelled(span, |this, done| {
            let found = found.clone();
            let take = Consumer::new(move |this, item, _| {
                let item = this.atom(item, span)?;
                this.op(Op::Append, [found.clone(), item], span);
                this.leave(done);
                Ok(())
            });
            this.each(items, &take, span)
        })?;
        let found = self.op(Op::Iter, [found], span);
        Ok(self.op(Op::Next, [found], span))
    }

    pub fn each_of(&mut self, expr: &'a Expr, consumer: &Consumer<'a>, frame: &Frame<'a>) -> Result<()> {
        let items = self.iterable(expr, frame)?;
        self.each(items, consumer, frame.span(expr))
    }

    /// The value of an expression that is only iterated, for which a list display need not be built.
    pub fn iterable(&mut self, expr: &'a Expr, frame: &Frame<'a>) -> Result<Symbol<'a>> {
        match plain_display(expr) {
            Some(items) if expr.is_list_expr() => self.tuple(items, frame),
            _ => self.expression(expr, frame),
        }
    }

    /// Gives the consumer each move of what `moves` returns, which can be `None`.
    pub fn each_returned(&mut self, expr: &'a Expr, consumer: &Consumer<'a>, frame: &Frame<'a>) -> Result<()> {
        let span = frame.span(expr);
        if let Expr::If(choice) = expr {
            let test = self.test(&choice.test, frame)?;
            let each = |branch| move |this: &mut Self| this.each_returned(branch, consumer, frame);
            return self.branch(test, span, each(&choice.body), each(&choice.orelse));
        }
        let items = self.iterable(expr, frame)?;
        let none = match &items {
            Symbol::Atom(atom) => self.op(Op::Is, [atom.clone(), Atom::NONE], span),
            _ => Atom::bool(false),
        };
        self.branch(none, span, |_| Ok(()), |this| this.each(items, consumer, span))
    }

    /// A new collection, made by `empty`, to which `add` has added each item.
    pub fn collect(&mut self, items: Symbol<'a>, empty: Op, add: Op, span: Span) -> Result<Atom> {
        let collection = self.op(empty, [], span);
        let target = collection.clone();
        let consumer = Consumer::new(move |this, item, span| {
            let item = this.atom(item, span)?;
            this.op(add, [target.clone(), item], span);
            Ok(())
        });
        self.each(items, &consumer, span)?;
        Ok(collection)
    }

    /// An iterable that is about to be read to its end.
    pub fn whole(&mut self, items: Symbol<'a>, span: Span) -> Result<Atom> {
        match items {
            Symbol::Lazy(_) => self.collect(items, Op::List, Op::Append, span),
            _ => self.atom(items, span),
        }
    }

    /// The iterator of `result`, or of the pair of it and `second`. As in Python, the first iterable is evaluated
    /// now and the rest when items are asked for.
    pub fn comprehension(
        &mut self,
        clauses: &'a [ast::Comprehension],
        result: &'a Expr,
        second: Option<&'a Expr>,
        frame: &Frame<'a>,
    ) -> Result<Symbol<'a>> {
        let first = self.iterable(&clauses[0].iter, frame)?;
        let outer = frame.clone();
        Ok(Symbol::Lazy(Rc::new(move |this, consumer| {
            let scope = this.open_scope(outer.scope, &Names::of_targets(clauses), &[]);
            let frame = Frame { calls: outer.calls.clone(), ..Frame::new(scope, outer.site) };
            let (inner, consumer) = (frame.clone(), consumer.clone());
            let finish = Consumer::new(move |this, _, span| match second {
                None => this.give(result, &consumer, &inner),
                Some(second) => {
                    let pair = [this.value(result, &inner)?.into(), this.value(second, &inner)?.into()];
                    (consumer.take)(this, Symbol::Tuple(Rc::new(pair)), span)
                }
            });
            this.clauses(first.clone(), clauses, &finish, &frame)
        })))
    }

    /// Runs `finish` for each choice of the clauses' variables, given the first clause's `items`.
    fn clauses(
        &mut self,
        items: Symbol<'a>,
        clauses: &'a [ast::Comprehension],
        finish: &Consumer<'a>,
        frame: &Frame<'a>,
    ) -> Result<()> {
        let (finish, inner) = (finish.clone(), frame.clone());
        let round = Consumer::new(move |this, item, _| {
            this.assign(&clauses[0].target, item, &inner)?;
            this.filtered(&clauses[0].ifs, &clauses[1..], &finish, &inner)
        });
        self.each(items, &round, frame.span(&clauses[0].iter))
    }

    fn filtered(
        &mut self,
        tests: &'a [Expr],
        clauses: &'a [ast::Comprehension],
        finish: &Consumer<'a>,
        frame: &Frame<'a>,
    ) -> Result<()> {
        match (tests, clauses) {
            ([test, tests @ ..], _) => {
                let holds = self.test(test, frame)?;
                self.branch(holds, frame.span(test), |this| this.filtered(tests, clauses, finish, frame), |_| Ok(()))
            }
            ([], [next, ..]) => {
                let items = self.iterable(&next.iter, frame)?;
                self.clauses(items, clauses, finish, frame)
            }
            ([], []) => (finish.take)(self, Symbol::NONE, frame.site.unwrap_or_default()),
        }
    }
}
