//! Loops over ranges and collections, and their variables.

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{One, Signed};
use ruff_python_ast::{Expr, Operator};
use ruff_text_size::{Ranged, TextSize};

use super::code::{Binding, Code, Type};
use super::integer::Integer;
use super::scope::{Extent, spelling};
use super::{Translation, Translator, Width};
use crate::words;

/// Writes the statements that take one item.
pub type Body<'b, 'a> = &'b mut dyn FnMut(&mut Translator<'a>, Code) -> Translation<()>;
pub type Plain<'b, 'a> = &'b mut dyn FnMut(&mut Translator<'a>) -> Translation<()>;

impl<'a> Translator<'a> {
    /// Declares a variable of the innermost scope.
    pub(super) fn bind(&mut self, name: &'a str, value: &Code) -> Translation<()> {
        let declaration = self.loop_variable(name, &value.kind)?;
        let kind = self.scopes.find(name).map(|key| self.scopes.kind(key)).unwrap_or_default();
        self.line(format!("{declaration} = {};", value.to(&kind).text));
        Ok(())
    }

    /// The declaration of a loop's variable or a parameter, which joins the innermost scope.
    pub(super) fn loop_variable(&mut self, name: &'a str, kind: &Type) -> Translation<String> {
        let key = self.scopes.declare(name);
        self.scopes.assign(key, kind)?;
        let is_parameter = self.scopes.innermost().extent == Extent::Function;
        self.scopes.mark(key, !is_parameter, false)?;
        let (kind, variable) = (self.scopes.kind(key), self.scopes.variable(key));
        Ok(format!(
            "{} {}",
            if variable.is_reassigned || variable.is_mutated { kind.name() } else { kind.borrowed() },
            spelling(name)
        ))
    }

    /// Evaluates `value` now, into a new variable.
    pub(super) fn keep(&mut self, wanted: &str, value: &Code) -> Code {
        let name = self.fresh(wanted);
        self.line(format!("{} {name} = {};", value.kind.name(), value.text));
        Code::atom(name, value.kind.clone())
    }

    /// `value`, or a variable that holds it if it would be slow or wrong to evaluate it inside a loop over `target`.
    pub(super) fn steady(&mut self, wanted: &str, value: Code, target: Option<&Expr>, may_change: bool) -> Code {
        let read = words(&value.text);
        let is_hidden = target
            .is_some_and(|target| words(&self.text[target.range()]).iter().any(|name| read.contains(&spelling(name))));
        let is_simple = read.len() == 1 && !is_hidden && (!may_change || value.narrow);
        if is_simple { value } else { self.keep(wanted, &value) }
    }

    /// Writes `for target in items`, and returns how often it can run. Its variables go in a scope of their own.
    /// Without a target, `body` gets each item. In a `for` statement, the body `may_change` variables.
    pub(super) fn repeat(
        &mut self,
        target: Option<&'a Expr>,
        items: &'a Expr,
        may_change: bool,
        body: Body<'_, 'a>,
    ) -> Translation<Integer> {
        let name = target.and_then(Expr::as_name_expr).map(|name| name.id.as_str());
        let start = target.map_or(items.start(), Ranged::start);
        match (self.library_call(items), target) {
            (Some(("range", arguments @ [_, ..])), None | Some(Expr::Name(_))) => {
                return self.count(name, start, arguments, may_change, body);
            }
            (Some((function @ ("zip" | "enumerate"), arguments)), Some(target @ Expr::Tuple(targets))) => {
                return self.zip(function == "enumerate", arguments, target, &targets.elts, may_change, body);
            }
            _ => {}
        }
        let list = self.items(items)?.to(&Type::Str);
        let kind = list.kind.item().ok_or("it loops over something that is no collection")?;
        let list = if self.may_vanish(items) { self.keep("items", &list) } else { list };
        // A variable that the body assigns to may need a wider type than the items have.
        let name = name.filter(|&name| !self.scopes.variable((start, name)).is_reassigned);
        self.scopes.enter(start, Extent::Inner);
        let (declaration, item) = match name {
            Some(name) => (self.loop_variable(name, &kind)?, spelling(name)),
            None => {
                let item = self.fresh("item");
                (format!("{} {item}", kind.borrowed()), item)
            }
        };
        let item = Code::atom(item, kind);
        self.block(&format!("for ({declaration} : {})", list.text), |this| {
            target.filter(|_| name.is_none()).map_or(Ok(()), |target| this.unpack(target, &item))?;
            body(this, item)
        })?;
        self.scopes.open.pop();
        Ok(Integer::length())
    }

    /// Whether C++ may give `items` as a reference to a list that changes or ends while a loop runs over it.
    fn may_vanish(&mut self, items: &'a Expr) -> bool {
        match items {
            Expr::Name(name) => self.scopes.find(&name.id).is_some_and(|key| self.scopes.variable(key).is_reassigned),
            Expr::Subscript(item) => !item.slice.is_slice_expr(),
            Expr::Call(call) => {
                matches!(self.library(&call.func), Some("min" | "max" | "list" | "tuple"))
                    || call.func.as_attribute_expr().is_some_and(|method| &method.attr == "copy")
            }
            _ => matches!(items, Expr::If(_) | Expr::BoolOp(_)),
        }
    }

    /// A loop over `zip(arguments)`, or with `is_counted` over `enumerate(arguments)`. `targets` are in `target`.
    fn zip(
        &mut self,
        is_counted: bool,
        arguments: &'a [Expr],
        target: &'a Expr,
        targets: &'a [Expr],
        may_change: bool,
        body: Body<'_, 'a>,
    ) -> Translation<Integer> {
        let (lists, first) = arguments.split_at(if is_counted { arguments.len().min(1) } else { arguments.len() });
        let first = first.first().map(|first| self.expr(first)).transpose()?;
        let lists: Vec<_> = lists
            .iter()
            .map(|list| self.collect(list, false).map(|list| self.steady("items", list, Some(target), may_change)))
            .try_collect()?;
        let first = first.map(|first| self.steady("first", first, Some(target), may_change));
        let index = Code::small(self.fresh("i"), Integer::length());
        let test = lists.iter().map(|list| format!("{} < int({}.size())", index.text, list.text)).join(" && ");
        self.within(target.start(), &format!("for (int {0} = 0; {test}; {0}++)", index.text), &mut |this| {
            let counter =
                first.as_ref().map_or(Ok(index.clone()), |first| this.binary(&index, Operator::Add, first))?;
            let item = |list: &Code| {
                Code::atom(format!("{}[{}]", list.text, index.text), list.kind.item().unwrap_or_default())
            };
            let values = is_counted.then_some(counter).into_iter().chain(lists.iter().map(item));
            targets.iter().zip(values).try_for_each(|(target, value)| this.unpack(target, &value))?;
            body(this, Code::unknown())
        })?;
        Ok(Integer::length())
    }

    fn within(&mut self, start: TextSize, head: &str, body: Plain<'_, 'a>) -> Translation<()> {
        self.scopes.enter(start, Extent::Inner);
        self.block(head, body)?;
        self.scopes.open.pop();
        Ok(())
    }

    /// Declares the names of a loop's target.
    fn unpack(&mut self, target: &'a Expr, value: &Code) -> Translation<()> {
        match target {
            Expr::Name(name) if name.id == "_" => Ok(()),
            Expr::Name(name) => self.bind(&name.id, value),
            Expr::Tuple(targets) => {
                targets.iter().enumerate().try_for_each(|(at, target)| self.unpack(target, &element(value, at)?))
            }
            _ => Err("this kind of target is not translated".into()),
        }
    }

    /// The start, the stop and the step of `range(arguments)`.
    fn ends(&mut self, arguments: &'a [Expr]) -> Translation<Vec<Code>> {
        let mut ends: Vec<_> = arguments.iter().map(|argument| self.expr(argument)).try_collect()?;
        if ends.len() == 1 {
            ends.insert(0, Code::integer(&BigInt::ZERO));
        }
        ends.push(Code::integer(&1.into()));
        Ok(ends)
    }

    /// `item in range(arguments)`
    pub(super) fn is_in_range(&mut self, item: &Code, arguments: &'a [Expr]) -> Translation<Code> {
        item.kind.join(&Type::Bool)?;
        let ends = self.ends(arguments)?;
        let step = ends[2].constant().ok_or("the step of the range is no constant")?;
        let [from, to] = if step.is_positive() { [">=", "<"] } else { ["<=", ">"] };
        let between =
            item.infix(from, &ends[0], Type::Bool).infix("&&", &item.infix(to, &ends[1], Type::Bool), Type::Bool);
        if step.magnitude().is_one() {
            return Ok(between);
        }
        let offset = self.binary(item, Operator::Sub, &ends[0])?;
        let remainder = self.binary(&offset, Operator::Mod, &ends[2])?;
        Ok(between.infix("&&", &remainder.infix("==", &Code::integer(&BigInt::ZERO), Type::Bool), Type::Bool))
    }

    /// A loop over `range(arguments)`.
    fn count(
        &mut self,
        name: Option<&'a str>,
        start: TextSize,
        arguments: &'a [Expr],
        may_change: bool,
        body: Body<'_, 'a>,
    ) -> Translation<Integer> {
        let ends = self.ends(arguments)?;
        let (Some(from), Some(to), Some(step)) =
            (ends[0].kind.interval(), ends[1].kind.interval(), ends[2].kind.interval())
        else {
            self.gap();
            return Ok(Integer::steps());
        };
        let is_ascending = step.is_natural();
        if !is_ascending && step.high() > 0 {
            return Err("the sign of the range's step is not known".into());
        }
        let values = match is_ascending {
            true => Integer::new(from.low(), to.shifted(-1).high().max(from.low())),
            false => Integer::new(to.shifted(1).low().min(from.high()), from.high()),
        };
        self.int(values.plus(*step).into());

        let is_hidden = |code: &Code| name.is_some_and(|name| words(&code.text).contains(&spelling(name)));
        let is_direct = name.is_some_and(|name| name != "_" && !self.scopes.variable((start, name)).is_reassigned)
            && !ends.iter().any(is_hidden);
        let counter = name.filter(|_| is_direct).map_or_else(|| self.fresh("i"), spelling);
        let (to, step) = (
            self.steady("stop", ends[1].clone(), None, may_change),
            self.steady("step", ends[2].clone(), None, may_change),
        );
        let advance = match (self.width, &*step.text) {
            (Width::Wide, _) => format!("{counter} = {counter} + {}", step.text),
            (_, "1") => format!("{counter}++"),
            _ => format!("{counter} += {}", step.text),
        };
        let head = format!(
            "for (Int {counter} = {}; {counter} {} {}; {advance})",
            ends[0].text,
            if is_ascending { "<" } else { ">" },
            to.within(Binding::Sum)
        );
        let counter = Code::atom(counter, Type::Int(values));
        self.within(start, &head, &mut |this| {
            match name {
                Some("_") | None => {}
                Some(name) if is_direct => drop(this.loop_variable(name, &counter.kind)?),
                Some(name) => this.bind(name, &counter)?,
            }
            body(this, counter.clone())
        })?;
        Ok(Integer::new(0, (values.high() - values.low() + 1).min(Integer::steps().high())))
    }
}

/// Item `at` of a list or a string.
pub fn element(list: &Code, at: usize) -> Translation<Code> {
    let item = list.kind.item().filter(|_| !matches!(list.kind, Type::Set(_))).ok_or("only a list is unpacked")?;
    Ok(Code::atom(format!("{}[{at}]", list.within(Binding::Atom)), item))
}
