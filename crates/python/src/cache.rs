//! `@cache` and `@lru_cache`.

use std::rc::Rc;

use lastmove_game::{Fault, Span};
use lastmove_ir::{Atom, Const, Op};
use ruff_python_ast::{self as ast, Expr};

use crate::Result;
use crate::call::Arguments;
use crate::changes::Changes;
use crate::lowering::{Frame, Lowering};
use crate::symbol::{Definition, Function, Symbol};

/// The `maxsize` of a bare `@lru_cache`.
const USUAL_SIZE: i64 = 128;

/// Whether every call gives just one argument, which can then be the key itself.
fn has_bare_keys(definition: Definition<'_>) -> bool {
    let required = definition.named().filter(|parameter| parameter.default.is_none());
    definition.names().count() == 1 && required.count() == 1
}

impl<'a> Lowering<'a> {
    /// The new cache that a decorator makes for the function.
    pub fn decorate(
        &mut self,
        definition: Definition<'a>,
        with: &'a ast::Decorator,
        frame: &Frame<'a>,
    ) -> Result<Atom> {
        let call = with.expression.as_call_expr();
        let decorator = self.callee(call.map_or::<&Expr, _>(&with.expression, |call| &call.func), frame)?;
        self.new_cache(decorator, call, definition, frame.span(with), frame)
    }

    fn new_cache(
        &mut self,
        decorator: Symbol<'a>,
        call: Option<&'a ast::ExprCall>,
        definition: Definition<'a>,
        span: Span,
        frame: &Frame<'a>,
    ) -> Result<Atom> {
        let name = match &decorator {
            Symbol::Either(either) => {
                let frame = frame.clone();
                let cache = move |this: &mut Self, one| Ok(this.new_cache(one, call, definition, span, &frame)?.into());
                return self.chosen(&either.map(cache), span);
            }
            Symbol::Function(function) if self.scope(function.scope).library.is_some() => function.definition.name(),
            _ => "",
        };
        let mut settings = match (name, &decorator, call) {
            ("cache", _, None) => vec![Atom::NONE, Atom::bool(false)],
            ("lru_cache", _, None) => vec![Atom::int(USUAL_SIZE), Atom::bool(false)],
            ("lru_cache", Symbol::Function(lru_cache), Some(call)) => {
                let given = self.arguments(call, frame)?;
                let values = self.match_arguments(lru_cache, given, span)?;
                self.atoms(values, span)?
            }
            _ => {
                let fault = Fault::new(span, "the only decorators supported are `@cache` and `@lru_cache`");
                return Err(fault.help("call the decorating function yourself").into());
            }
        };
        // Where nothing could tell, it is faster never to forget.
        let module = self.module_body;
        if settings[0] != Atom::NONE && self.changes.get_or_init(|| Changes::of(module)).is_pure(definition) {
            settings[0] = Atom::NONE;
        }
        settings.push(Atom::bool(has_bare_keys(definition)));
        Ok(self.op(Op::Cache, settings, span))
    }

    /// Passes on the parameters of a closure, but not the optional ones that were left out: a default that is given makes
    /// another key.
    pub fn call_as_given(
        &mut self,
        callee: &Symbol<'a>,
        (required, optional): (&[Atom], &[Atom]),
        spread: Option<Atom>,
        span: Span,
        frame: &Frame<'a>,
    ) -> Result<Symbol<'a>> {
        let with_all = |this: &mut Self| {
            let optional = optional.iter().map(|param| this.op(Op::Default, [param.clone(), Atom::NONE], span));
            let positional = required.iter().cloned().chain(optional).map(Symbol::Atom).collect();
            this.call(callee.clone(), Arguments { positional, spread, keywords: Vec::new() }, span, frame)
        };
        let Some((last, others)) = optional.split_last() else { return with_all(self) };
        self.maybe_missing.extend(last.temp());
        let is_left_out = self.op(Op::Is, [last.clone(), Atom::Const(Const::Unbound)], span);
        self.choose(
            is_left_out,
            span,
            |this| this.call_as_given(callee, (required, others), None, span, frame),
            with_all,
        )
    }

    /// Calls a function unless its cache has the result. As in CPython, the key is the arguments as they are given.
    pub fn call_cached(
        &mut self,
        function: &Rc<Function<'a>>,
        cache: Atom,
        mut given: Arguments<'a>,
        span: Span,
    ) -> Result<Symbol<'a>> {
        let missing = Atom::Const(Const::Unbound);
        let positional = self.atoms(std::mem::take(&mut given.positional), span)?;
        given.positional = positional.iter().cloned().map(Symbol::Atom).collect();
        let (mut parts, spread) = (Vec::new(), given.spread.clone());
        for (keyword, value) in &mut given.keywords {
            let atom = self.atom(value.clone(), span)?;
            *value = atom.clone().into();
            // No argument is the operation that makes a cache, so that marks a keyword.
            parts.extend([Atom::Const(Const::Op(Op::Cache)), Atom::str(keyword), atom]);
        }
        parts.extend(positional);
        let values = self.match_arguments(function, given, span)?;
        let values = self.atoms(values, span)?;
        let key = match spread {
            _ if has_bare_keys(function.definition) => values[0].clone(),
            Some(spread) => self.prepend(parts, spread, span),
            None => self.op(Op::Tuple, parts, span),
        };
        let cached = self.op(Op::Get, [cache.clone(), key.clone(), missing.clone()], span);
        let is_new = self.op(Op::Is, [cached.clone(), missing], span);
        let compute = |this: &mut Self| {
            let value = this.call_outlined(function, values, span)?;
            this.op(Op::SetItem, [cache, key, value.clone()], span);
            Ok(value.into())
        };
        self.choose(is_new, span, compute, |_| Ok(cached.into()))
    }
}
