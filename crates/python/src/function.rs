//! Functions: inlined where possible, and otherwise called, cached or made into values.

use std::rc::Rc;

use lastmove_game::{Fault, Span};
use lastmove_ir::{Arity, Atom, Const, Expr, Op, Use};
use ruff_python_ast::Stmt;

use crate::Result;
use crate::call::Arguments;
use crate::lowering::{Exit, Frame, Lowering, Purpose, Returned};
use crate::names::Names;
use crate::scope::Binding;
use crate::symbol::{Body, Consumer, DefinitionId, Function, Symbol};

/// One call that is about to be inlined.
#[derive(Clone)]
pub struct Call<'a> {
    function: Rc<Function<'a>>,
    names: Rc<Names<'a>>,
    /// One for each parameter.
    values: Vec<Symbol<'a>>,
    span: Span,
    /// The functions that are being inlined around it.
    outer: Rc<[DefinitionId]>,
}

impl<'a> Call<'a> {
    pub fn new(function: &Rc<Function<'a>>, values: Vec<Symbol<'a>>, span: Span, outer: &[DefinitionId]) -> Self {
        let names = Rc::new(Names::of(function.definition.body()));
        Self { function: function.clone(), names, values, span, outer: outer.into() }
    }
}

impl<'a> Lowering<'a> {
    pub fn call_function(
        &mut self,
        function: &Rc<Function<'a>>,
        values: Vec<Symbol<'a>>,
        span: Span,
        frame: &Frame<'a>,
    ) -> Result<Symbol<'a>> {
        let in_library = self.scope(function.scope).library.is_some();
        if in_library && let Some(known) = self.shortcut(function.definition.name(), &values, span, frame)? {
            return Ok(known);
        }
        if in_library || !frame.calls.contains(&function.definition.id()) && self.may_inline() {
            return self.inline(Call::new(function, values, span, &frame.calls));
        }
        let values = self.atoms(values, span)?;
        self.call_outlined(function, values, span).map(Symbol::Atom)
    }

    /// The value of a call of the library, where what is known of its arguments gives another way to it.
    fn shortcut(
        &mut self,
        name: &str,
        values: &[Symbol<'a>],
        span: Span,
        frame: &Frame<'a>,
    ) -> Result<Option<Symbol<'a>>> {
        Ok(Some(match (name, values) {
            ("reversed", [Symbol::Range([start, stop, Atom::Const(Const::Int(1))])]) => {
                let [start, stop] = [stop, start].map(|bound| self.op(Op::Sub, [bound.clone(), Atom::int(1)], span));
                let backwards = Symbol::Range([start, stop, Atom::int(-1)]);
                Symbol::Lazy(Rc::new(move |this, consumer| this.each(backwards.clone(), consumer, span)))
            }
            ("reversed", [Symbol::Atom(Atom::Temp(view))]) if let Some((op, dict)) = self.views.get(view).cloned() => {
                let builtins = self.library("builtins")?;
                let reverse = self.look_up(&format!("_reversed_{}", op.signature().name()), builtins, span)?;
                self.call(reverse, vec![dict.into()].into(), span, frame)?
            }
            ("_product", [_]) | ("_choices", [_, _, Symbol::Atom(Atom::Const(Const::Int(1)))])
                if self.purpose == Purpose::Proof =>
            {
                let itertools = self.library("itertools")?;
                let by_digits = self.look_up(&format!("{name}_by_digits"), itertools, span)?;
                self.call(by_digits, values.iter().take(2).cloned().collect::<Vec<_>>().into(), span, frame)?
            }
            ("sum", [_, Symbol::Atom(Atom::Const(Const::Str(_)))]) => {
                return Err(Fault::new(span, "`sum` cannot add strings").help("write `\"\".join(...)`").into());
            }
            _ => return Ok(None),
        }))
    }

    pub fn call_outlined(&mut self, function: &Rc<Function<'a>>, values: Vec<Atom>, span: Span) -> Result<Atom> {
        let key = (function.definition.id(), function.scope);
        if !self.outlined.contains_key(&key) {
            let id = self.declare_function(function.definition.name(), values.len(), Arity::default());
            self.outlined.insert(key, id);
            self.define_function(id, span, |this, params| this.inline(Call::new(function, params, span, &[])))?;
        }
        Ok(self.compute(Expr::Function(Use::Call, self.outlined[&key], values), span))
    }

    /// A function or a method with its receiver, as a value.
    pub fn closure(&mut self, callee: Symbol<'a>, span: Span) -> Result<Atom> {
        let (name, defaults, rest, calls): (_, &[_], _, Rc<[_]>) = match &callee {
            Symbol::Function(function) => {
                let definition = function.definition;
                let defaults = &function.defaults[..definition.positional()];
                // Marked as being inlined, so that a function which names itself is written only once.
                (definition.name(), defaults, definition.rest().is_some(), Rc::new([definition.id()]))
            }
            _ => ("method", &[], true, Rc::new([])),
        };
        let optional = defaults.iter().flatten().count() as u32;
        let arity = Arity { required: defaults.len() as u32 - optional, optional, rest };
        let id = self.declare_function(name, defaults.len() + usize::from(rest), arity);
        let scope = self.library("builtins")?;
        self.define_function(id, span, |this, params| {
            let mut params = this.atoms(params, span)?;
            let spread = params.pop_if(|_| rest);
            let frame = Frame { calls, ..Frame::new(scope, Some(span)) };
            if matches!(&callee, Symbol::Function(function) if function.cache.is_some()) {
                return this.call_as_given(&callee, params.split_at(arity.required as usize), spread, span, &frame);
            }
            let argument = |(param, default): (Atom, &Option<Atom>)| match default {
                Some(default) => this.op(Op::Default, [param, default.clone()], span).into(),
                None => param.into(),
            };
            let positional = params.into_iter().zip(defaults).map(argument).collect();
            let given = Arguments { positional, spread, keywords: Vec::new() };
            this.call(callee.clone(), given, span, &frame)
        })?;
        let closure = self.compute(Expr::Function(Use::Closure, id, Vec::new()), span);
        Ok(match &callee {
            Symbol::Function(function) if let Some(identity) = function.identity.clone() => {
                self.op(Op::Named, [closure, identity], span)
            }
            _ => closure,
        })
    }

    /// The value of the call.
    pub fn inline(&mut self, call: Call<'a>) -> Result<Symbol<'a>> {
        let span = call.span;
        if call.names.yields {
            return Ok(Symbol::Lazy(Rc::new(move |this, consumer| this.inline_items(&call, consumer))));
        }
        match call.function.definition.body() {
            Body::Expression(result) => {
                let frame = self.enter(&call)?;
                self.expression(result, &frame)
            }
            Body::Statements([first @ .., Stmt::Return(last)]) if call.names.returns == 1 => {
                let frame = self.enter(&call)?;
                self.body(first, &frame)?;
                last.value.as_ref().map_or(Ok(Symbol::NONE), |result| self.expression(result, &frame))
            }
            Body::Statements(_) => {
                let result = self.local("result");
                let store = Consumer::new(move |this, value, span| this.store(result, value, span));
                self.inline_into(&call, Returned::Whole(store), None)?;
                Ok(self.compute(Expr::Load(result), span).into())
            }
        }
    }

    /// Gives the consumer each item that the call yields, or each item of the collection that it returns.
    pub fn inline_items(&mut self, call: &Call<'a>, consumer: &Consumer<'a>) -> Result<()> {
        match call.names.yields {
            true => self.inline_into(call, Returned::Ignored, Some(consumer.clone())),
            false => self.inline_into(call, Returned::Items(consumer.clone()), None),
        }
    }

    pub fn inline_into(&mut self, call: &Call<'a>, value: Returned<'a>, yields: Option<Consumer<'a>>) -> Result<()> {
        let frame = self.enter(call)?;
        self.labelled(call.span, |this, label| {
            let frame = Frame { exit: Some(Exit { label, value: value.clone() }), yields, ..frame };
            match call.function.definition.body() {
                Body::Expression(result) => this.give_back(Some(result), &value, &frame),
                Body::Statements(body) => this.body(body, &frame).and_then(|()| this.give_back(None, &value, &frame)),
            }
        })
    }

    /// Opens the call's scope and binds its parameters.
    fn enter(&mut self, call: &Call<'a>) -> Result<Frame<'a>> {
        let Call { function, names, span, .. } = call;
        let parameters: Vec<_> = function.definition.names().collect();
        let scope = self.open_scope(function.scope, names, &parameters);
        // The library is written to use an iterator only once on each path.
        let in_library = self.scope(scope).library.is_some();
        for (name, value) in parameters.into_iter().zip(call.values.iter().cloned()) {
            if names.inner_nonlocals.contains(name) && !names.bound.contains_key(name) {
                self.declare(scope, name);
            }
            let value = match value {
                _ if self.scope(scope).bindings.contains_key(name) => {
                    self.bind(name, value, scope, *span)?;
                    continue;
                }
                Symbol::Lazy(_) if !in_library && !names.is_read_once(name) => self.atom(value, *span)?.into(),
                value => value,
            };
            self.scope(scope).bindings.insert(name, Binding::Fixed(value));
        }
        let calls = call.outer.iter().copied().chain([function.definition.id()]).collect();
        Ok(Frame { calls, ..Frame::new(scope, in_library.then_some(*span)) })
    }
}
