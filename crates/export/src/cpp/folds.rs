//! Comprehensions, and the functions such as `sum` and `any` that fold them. Each becomes a loop.

use num_bigint::BigInt;
use ruff_python_ast::{Comprehension, Expr, ExprDictComp, Operator};
use ruff_text_size::Ranged;

use super::code::{Code, Form, Type};
use super::expression::{choose, negated, truth};
use super::integer::Integer;
use super::loops::{Body, Plain};
use super::{Translation, Translator};

/// The name of a fold's running value, in a scope of its own that is known by where the fold's items end.
const RUNNING: &str = "<running>";

/// Combines the running value with an item.
type Combine<'b, 'a> = &'b mut dyn FnMut(&mut Translator<'a>, &Code, &Code) -> Translation<Code>;

impl<'a> Translator<'a> {
    /// Whether `expr` makes its items as they are asked for, and can give them only once.
    pub(super) fn is_iterator(&self, expr: &'a Expr) -> bool {
        expr.is_generator_expr() || matches!(self.library_call(expr), Some(("map", [_, _]) | ("reversed", [_])))
    }

    /// A value that is gone through once, and at once. It may be an iterator.
    pub(super) fn items(&mut self, items: &'a Expr) -> Translation<Code> {
        if self.is_iterator(items) { Ok(self.collect(items, false)?.formed(Form::Other)) } else { self.expr(items) }
    }

    /// Gives `body` each of `items`, building no list for a comprehension. The loops end once `done` is true.
    fn each(&mut self, items: &'a Expr, done: Option<&Code>, body: Body<'_, 'a>) -> Translation<Integer> {
        let (item, clauses) = match (items, self.library_call(items)) {
            (Expr::Generator(all), _) => (&all.elt, &all.generators),
            (Expr::ListComp(all), _) => (&all.elt, &all.generators),
            (_, Some(("map", [function, items]))) => {
                return self.each(items, done, &mut |this, item| {
                    this.apply(function, &[item]).and_then(|item| body(this, item))
                });
            }
            _ => {
                return self
                    .repeat(None, items, false, &mut |this, item| body(this, item).map(|()| this.leave_if(done)));
            }
        };
        self.clauses(clauses, done, &mut |this| this.stored(item).and_then(|item| body(this, item)))
    }

    fn clauses(
        &mut self,
        clauses: &'a [Comprehension],
        done: Option<&Code>,
        body: Plain<'_, 'a>,
    ) -> Translation<Integer> {
        let Some((first, rest)) = clauses.split_first() else { return body(self).map(|()| Integer::exactly(1)) };
        let mut inner = Integer::exactly(1);
        let outer = self.repeat(Some(&first.target), &first.iter, false, &mut |this, _| {
            for condition in &first.ifs {
                let test = this.test(condition)?;
                this.line(format!("if ({}) continue;", negated(&test).text));
            }
            inner = this.clauses(rest, done, body)?;
            this.leave_if(done);
            Ok(())
        })?;
        Ok(Integer::new(0, outer.times(*inner).high().min(Integer::steps().high())))
    }

    fn leave_if(&mut self, done: Option<&Code>) {
        self.pass.lines.extend(done.map(|done| format!("if ({}) break;", done.text)));
    }

    /// Declares the running value of a fold over `items`, with the type that earlier passes found for it.
    fn running(&mut self, wanted: &str, items: &Expr, start: Option<&Code>) -> Translation<Code> {
        let key = (items.end(), RUNNING);
        self.scopes.assign(key, start.map_or(&Type::Unknown, |start| &start.kind))?;
        let (name, kind) = (self.fresh(wanted), self.scopes.kind(key));
        let start = start.map_or("{}".into(), |start| format!(" = {}", start.to(&kind).text));
        self.line(format!("{} {name}{start};", kind.name()));
        Ok(Code::atom(name, kind))
    }

    fn update(&mut self, running: &Code, items: &Expr, value: &Code) -> Translation<()> {
        self.scopes.assign((items.end(), RUNNING), &value.kind)?;
        self.set(&running.text, &value.to(&running.kind));
        Ok(())
    }

    /// The list or the set of `items`.
    pub(super) fn collect(&mut self, items: &'a Expr, is_set: bool) -> Translation<Code> {
        if let (Some(("reversed", [items])), false) = (self.library_call(items), is_set) {
            let items = self.collect(items, false)?;
            return Ok(self.helper("reversed_copy", &[&items], items.kind.clone()));
        }
        let is_lazy = self.is_iterator(items)
            || matches!(items, Expr::ListComp(_) | Expr::SetComp(_))
            || matches!(self.library_call(items), Some(("range", [_, ..])));
        if !is_lazy && !is_set {
            let (lines, list) = self.aside(|this| this.expr(items))?;
            if matches!(list.kind, Type::List(..) | Type::Unknown) {
                self.pass.lines.extend(lines);
                return Ok(list.formed(Form::List));
            }
        }
        // A set comprehension inside a fold is collected twice, so each kind of collection has its own key.
        let key = (items.start(), if is_set { "<set>" } else { "<list>" });
        let collection = if is_set { Type::set } else { Type::list };
        self.scopes.assign(key, &collection(Type::Unknown))?;
        let all = Code::atom(self.fresh(if is_set { "distinct" } else { "items" }), self.scopes.kind(key));
        self.line(format!("{} {};", all.kind.name(), all.text));
        let mut add = |this: &mut Self, item: Code| {
            this.line(format!(
                "{}.{}({});",
                all.text,
                if is_set { "insert" } else { "push_back" },
                item.to(&Type::Str).text
            ));
            this.scopes.assign(key, &collection(item.kind))
        };
        match items {
            Expr::SetComp(set) if is_set => {
                self.clauses(&set.generators, None, &mut |this| this.stored(&set.elt).and_then(|item| add(this, item)))?
            }
            _ => self.each(items, None, &mut add)?,
        };
        Ok(all)
    }

    pub(super) fn tabulate(&mut self, dict: &'a ExprDictComp) -> Translation<Code> {
        let key = (dict.start(), "<map>");
        self.scopes.assign(key, &Type::map(Type::Unknown))?;
        let table = Code::atom(self.fresh("table"), self.scopes.kind(key));
        self.line(format!("{} {};", table.kind.name(), table.text));
        self.clauses(&dict.generators, None, &mut |this| {
            let (index, value) =
                (this.key(dict.key.as_deref().ok_or("it unpacks a dictionary")?)?, this.stored(&dict.value)?);
            this.line(format!("{}[{index}] = {};", table.text, value.to(&Type::Str).text));
            this.scopes.assign(key, &Type::map(value.kind))
        })?;
        Ok(table)
    }

    pub(super) fn sum(&mut self, items: &'a Expr, start: Option<&'a Expr>) -> Translation<Code> {
        let total = self.running("total", items, Some(&Code::integer(&BigInt::ZERO)))?;
        let mut terms = Integer::exactly(0);
        let count = self.each(items, None, &mut |this, term| {
            terms = Type::Int(terms).join(&term.kind)?.interval().ok_or("only integers are summed")?;
            let sum =
                this.growing(&total, "+", &term, total.kind.interval().unwrap_or_else(Integer::word), "checked_add");
            this.set(&total.text, &sum);
            Ok(())
        })?;
        self.scopes.assign((items.end(), RUNNING), &Type::Int(terms.times(*count).into()))?;
        start.map_or(Ok(total.clone()), |start| {
            self.expr(start).and_then(|start| self.binary(&start, Operator::Add, &total))
        })
    }

    /// `any` or `all`.
    pub(super) fn quantify(&mut self, any: bool, items: &'a Expr) -> Translation<Code> {
        let result =
            self.running(if any { "some" } else { "every" }, items, Some(&Code::atom((!any).to_string(), Type::Bool)))?;
        let done = if any { result.clone() } else { negated(&result) };
        self.each(items, Some(&done), &mut |this, item| this.update(&result, items, &truth(&item)))?;
        Ok(result)
    }

    /// `next`
    pub(super) fn first(&mut self, items: &'a Expr, default: Option<&'a Expr>) -> Translation<Code> {
        if !items.is_generator_expr() {
            return Err("`next` is translated only for a generator expression".into());
        }
        let default = default.map(|default| self.stored(default)).transpose()?;
        let (first, found) =
            (self.running("first", items, default.as_ref())?, self.keep("found", &Code::atom("false", Type::Bool)));
        self.each(items, Some(&found), &mut |this, item| {
            this.line(format!("{} = true;", found.text));
            this.update(&first, items, &item)
        })?;
        Ok(first)
    }

    /// `min` or `max`.
    pub(super) fn best(&mut self, name: &str, items: &'a Expr, default: Option<&'a Expr>) -> Translation<Code> {
        let default = default.map(|default| self.stored(default)).transpose()?;
        self.fold(
            if name == "min" { "least" } else { "most" },
            items,
            default.as_ref(),
            true,
            &mut |this, best, item| this.extreme(name, best, item),
        )
    }

    pub(super) fn reduce(&mut self, function: &'a Expr, items: &'a Expr, start: Option<Code>) -> Translation<Code> {
        self.fold("total", items, start.as_ref(), start.is_none(), &mut |this, total, item| {
            this.apply(function, &[total.clone(), item.clone()])
        })
    }

    /// With `from_first`, the first item replaces `start` rather than being combined with it.
    fn fold(
        &mut self,
        wanted: &str,
        items: &'a Expr,
        start: Option<&Code>,
        from_first: bool,
        combine: Combine<'_, 'a>,
    ) -> Translation<Code> {
        let running = self.running(wanted, items, start)?;
        let begun = from_first.then(|| self.keep("begun", &Code::atom("false", Type::Bool)));
        self.each(items, None, &mut |this, item| {
            let Some(begun) = &begun else {
                return combine(this, &running, &item).and_then(|next| this.update(&running, items, &next));
            };
            let item = this.steady("term", item, None, false);
            let next = choose(begun, &this.lazily(|this| combine(this, &running, &item))?, &item)?;
            this.update(&running, items, &next)?;
            this.line(format!("{} = true;", begun.text));
            Ok(())
        })?;
        Ok(running)
    }
}
