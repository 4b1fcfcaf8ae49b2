//! Calls: matching arguments to parameters, and the primitives that the translation knows more about.

use std::rc::Rc;

use lastmove_game::{Fault, Span};
use lastmove_ir::{Atom, Const, Op};
use ruff_python_ast::{self as ast, Expr};

use crate::Result;
use crate::lowering::{Frame, Lowering};
use crate::symbol::{Consumer, Function, Symbol};

#[derive(Clone, Default)]
pub struct Arguments<'a> {
    pub positional: Vec<Symbol<'a>>,
    /// A tuple of more positional arguments, whose length is not known.
    pub spread: Option<Atom>,
    pub keywords: Vec<(&'a str, Symbol<'a>)>,
}

impl<'a> From<Vec<Symbol<'a>>> for Arguments<'a> {
    fn from(positional: Vec<Symbol<'a>>) -> Self {
        Self { positional, ..Self::default() }
    }
}

/// Puts each keyword argument in the slot of the parameter with its name.
fn place_keywords<'a>(
    function: &str,
    names: &[&str],
    slots: &mut Vec<Option<Symbol<'a>>>,
    keywords: Vec<(&str, Symbol<'a>)>,
    span: Span,
) -> Result<()> {
    for (keyword, value) in keywords {
        let Some(at) = names.iter().position(|&name| name == keyword) else {
            return Err(Fault::new(span, format!("`{function}` takes no argument named `{keyword}`")).into());
        };
        slots.resize(slots.len().max(at + 1), None);
        if slots[at].replace(value).is_some() {
            return Err(Fault::new(span, format!("`{function}` is given `{keyword}` twice")).into());
        }
    }
    Ok(())
}

impl<'a> Lowering<'a> {
    pub fn call_expression(&mut self, call: &'a ast::ExprCall, frame: &Frame<'a>) -> Result<Symbol<'a>> {
        let callee = self.callee(&call.func, frame)?;
        let arguments = self.arguments(call, frame)?;
        self.call(callee, arguments, frame.span(call), frame)
    }

    pub fn arguments(&mut self, call: &'a ast::ExprCall, frame: &Frame<'a>) -> Result<Arguments<'a>> {
        let (mut arguments, span) = (Arguments::default(), frame.span(call));
        for argument in &call.arguments.args {
            match (argument, &arguments.spread) {
                (_, Some(list)) => self.add_item(list, argument, frame)?,
                (Expr::Starred(starred), None) => match self.expression(&starred.value, frame)? {
                    Symbol::Tuple(items) => arguments.positional.extend_from_slice(&items),
                    items => arguments.spread = Some(self.primitive(Op::ToList, vec![items], span)?),
                },
                _ => arguments.positional.push(self.expression(argument, frame)?),
            }
        }
        arguments.spread = arguments.spread.map(|list| self.op(Op::Seal, [list], span));
        for keyword in &call.arguments.keywords {
            let Some(name) = &keyword.arg else {
                return frame.refuse(keyword, "`**` arguments are not supported", "name each argument");
            };
            arguments.keywords.push((name, self.expression(&keyword.value, frame)?));
        }
        Ok(arguments)
    }

    pub fn call(
        &mut self,
        callee: Symbol<'a>,
        mut given: Arguments<'a>,
        span: Span,
        frame: &Frame<'a>,
    ) -> Result<Symbol<'a>> {
        match callee {
            Symbol::Method(method, receiver) => {
                given.positional.insert(0, receiver.into());
                self.call((*method).clone(), given, span, frame)
            }
            Symbol::Either(either) => {
                let frame = frame.clone();
                let called = either.map(move |this, callee| this.call(callee, given.clone(), span, &frame));
                self.chosen(&called, span).map(Symbol::Atom)
            }
            Symbol::Atom(Atom::Const(Const::Op(op))) if given.spread.is_none() => self.call_primitive(op, given, span),
            Symbol::Function(function) if self.resolve_spread(&function, &mut given, span)? => {
                if let Some(cache) = function.cache.clone() {
                    return self.call_cached(&function, cache, given, span);
                }
                let values = self.match_arguments(&function, given, span)?;
                self.call_function(&function, values, span, frame)
            }
            _ if !given.keywords.is_empty() => {
                let fault = Fault::new(span, "keyword arguments need a function that is called by its own name");
                Err(fault.help("give the arguments by position").into())
            }
            callee => {
                let callee = self.atom(callee, span)?;
                let mut values = self.atoms(given.positional, span)?;
                let Some(spread) = given.spread else {
                    values.insert(0, callee);
                    return Ok(self.op(Op::Apply, values, span).into());
                };
                let all = self.prepend(values, spread, span);
                Ok(self.op(Op::Spread, [callee, all], span).into())
            }
        }
    }

    pub fn prepend(&mut self, first: Vec<Atom>, rest: Atom, span: Span) -> Atom {
        if first.is_empty() {
            return rest;
        }
        let first = self.op(Op::Tuple, first, span);
        self.op(Op::Add, [first, rest], span)
    }

    /// Whether the parameters that `*arguments` fills are known. If so, it is left to fill only `*args`.
    fn resolve_spread(&mut self, function: &Function<'a>, given: &mut Arguments<'a>, span: Span) -> Result<bool> {
        let Some(spread) = given.spread.clone() else { return Ok(true) };
        let open = function.defaults[..function.definition.positional()].get(given.positional.len()..).unwrap_or(&[]);
        if function.definition.rest().is_some() {
            return Ok(open.is_empty());
        }
        if open.iter().any(Option::is_some) || !given.keywords.is_empty() {
            return Ok(false);
        }
        given.spread = None;
        given.positional.extend(self.unpack(spread.into(), open.len(), None, span)?);
        Ok(true)
    }

    /// The value of each parameter, `*args` last.
    pub fn match_arguments(
        &mut self,
        function: &Function<'a>,
        given: Arguments<'a>,
        span: Span,
    ) -> Result<Vec<Symbol<'a>>> {
        let (definition, Arguments { mut positional, spread, keywords }) = (function.definition, given);
        let (name, count) = (definition.name(), positional.len());
        let extra = positional.split_off(definition.positional().min(count));
        if !extra.is_empty() && definition.rest().is_none() {
            let cause = format!("`{name}` is given {count} arguments, but takes at most {}", positional.len());
            return Err(Fault::new(span, cause).into());
        }
        let names: Vec<_> = definition.named().map(|parameter| parameter.name().as_str()).collect();
        let by_position = definition.parameters().map_or(0, |parameters| parameters.posonlyargs.len());
        if let Some((keyword, _)) = keywords.iter().find(|keyword| names[..by_position].contains(&keyword.0)) {
            return Err(Fault::new(span, format!("`{name}` takes `{keyword}` only by position")).into());
        }
        let mut slots: Vec<_> = positional.into_iter().map(Some).collect();
        slots.resize(names.len(), None);
        place_keywords(name, &names, &mut slots, keywords, span)?;
        let mut values = Vec::new();
        for ((slot, default), parameter) in slots.into_iter().zip(&function.defaults).zip(names) {
            let missing = || Fault::new(span, format!("`{name}` needs the argument `{parameter}`"));
            values.push(slot.or_else(|| default.clone().map(Symbol::Atom)).ok_or_else(missing)?);
        }
        if definition.rest().is_some() {
            let in_library = self.scope(function.scope).library.is_some();
            values.push(match spread {
                None if in_library || !extra.iter().any(|item| matches!(item, Symbol::Lazy(_))) => {
                    Symbol::Tuple(Rc::from(extra))
                }
                None => self.atom(Symbol::Tuple(Rc::from(extra)), span)?.into(),
                Some(spread) => {
                    let extra = self.atoms(extra, span)?;
                    self.prepend(extra, spread, span).into()
                }
            });
        }
        Ok(values)
    }

    fn call_primitive(&mut self, op: Op, given: Arguments<'a>, span: Span) -> Result<Symbol<'a>> {
        if matches!(op, Op::Dict | Op::OrderedDict | Op::Counter)
            && given.positional.is_empty()
            && !given.keywords.is_empty()
        {
            let table = self.op(op, [], span);
            for (key, value) in given.keywords {
                self.primitive(Op::SetItem, vec![table.clone().into(), Atom::str(key).into(), value], span)?;
            }
            return Ok(table.into());
        }
        let signature = op.signature();
        let names: Vec<_> = signature.params().collect();
        let mut slots: Vec<_> = given.positional.into_iter().map(Some).collect();
        place_keywords(signature.name(), &names, &mut slots, given.keywords, span)?;
        if !signature.accepts(slots.len()) {
            let receiver = usize::from(signature.path.starts_with('.'));
            let (name, count) = (signature.name(), slots.len().saturating_sub(receiver));
            let fault = Fault::new(span, format!("`{name}` cannot be called with {count} arguments"));
            return Err(fault.help(format!("it is `{name}({})`", names[receiver..].join(", "))).into());
        }
        let values: Vec<_> = slots.into_iter().map(|slot| slot.unwrap_or(Symbol::NONE)).collect();
        Ok(match (op, &values[..]) {
            (Op::Len, [Symbol::Tuple(items)]) => Atom::int(items.len() as i64).into(),
            (Op::Range, _) => Symbol::Range(match &self.atoms(values, span)?[..] {
                [start, stop, step] => [start.clone(), stop.clone(), step.clone()],
                [start, stop] => [start.clone(), stop.clone(), Atom::int(1)],
                bounds => [Atom::int(0), bounds[0].clone(), Atom::int(1)],
            }),
            _ => self.primitive(op, values, span)?.into(),
        })
    }

    fn primitive(&mut self, op: Op, values: Vec<Symbol<'a>>, span: Span) -> Result<Atom> {
        if let [items @ Symbol::Lazy(_)] = &values[..] {
            match op {
                Op::ToList => return self.whole(items.clone(), span),
                Op::ToSet => return self.collect(items.clone(), Op::ToSet, Op::SetAdd, span),
                Op::ToTuple => return self.whole(items.clone(), span).map(|list| self.op(Op::Seal, [list], span)),
                Op::Next => return self.first(items.clone(), span),
                _ => {}
            }
        }
        // An iterator may look at the collection that it is filling, so each item is added as it comes.
        if let (Op::Extend | Op::Update | Op::Subtract, [target, items @ Symbol::Lazy(_)]) = (op, &values[..]) {
            let target = self.atom(target.clone(), span)?;
            let add = Consumer::new(move |this, item, _| {
                let (op, item) = if op == Op::Extend { (Op::Append, item) } else { (op, Symbol::Tuple([item].into())) };
                let item = this.atom(item, span)?;
                this.op(op, [target.clone(), item], span);
                Ok(())
            });
            return self.each(items.clone(), &add, span).map(|()| Atom::NONE);
        }
        let mut names = op.signature().params();
        let value = |value| match names.next() {
            Some("iterable") => self.whole(value, span),
            _ => self.atom(value, span),
        };
        let values = values.into_iter().map(value).collect::<Result<Vec<_>>>()?;
        Ok(self.op(op, values, span))
    }
}
