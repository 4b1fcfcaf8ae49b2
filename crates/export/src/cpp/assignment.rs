//! Assignments, and changes to a collection in place.
//!
//! C++ copies a list where Python gives it a second name. The two agree as long as no list that may have two names is
//! changed, so a variable is marked when it is shared and when it is changed, and may not be both.

use itertools::Itertools;
use ruff_python_ast::{Expr, ExprCall, Operator, StmtAugAssign};

use super::code::{Binding, Code, Type};
use super::expression::aliases;
use super::loops::element;
use super::scope::{Key, spelling};
use super::{Translation, Translator, Width};
use crate::names::Names;

impl<'a> Translator<'a> {
    pub(super) fn assignment(&mut self, target: &'a Expr, value: &'a Expr, is_outermost: bool) -> Translation<()> {
        let is_fresh = |this: &Self, value: &'a Expr| match value {
            Expr::Call(call) => {
                this.library(&call.func).is_some_and(|name| !["min", "max", "next", "reduce"].contains(&name))
            }
            Expr::Subscript(subscript) => subscript.slice.is_slice_expr(),
            _ => aliases(value).is_empty() && !matches!(value, Expr::If(_) | Expr::BoolOp(_)),
        };
        match (target, value) {
            (Expr::Tuple(targets), Expr::Tuple(values)) if targets.len() == values.len() => {
                let mut codes = Vec::new();
                for (at, value) in values.iter().enumerate() {
                    // A value that reads an earlier target is saved before that one changes.
                    let (code, names) = (self.stored(value)?, Names::within(value));
                    let calls_closure = names.has_call && !self.scopes.local().all(|scope| scope.functions.is_empty());
                    let is_stale = |target: &Expr| {
                        calls_closure || target.as_name_expr().is_none_or(|name| names.read.contains(name.id.as_str()))
                    };
                    codes.push(if targets.elts[..at].iter().any(is_stale) { self.keep("saved", &code) } else { code });
                }
                let mut each = targets.iter().zip(values).zip(codes);
                each.try_for_each(|((target, value), code)| {
                    self.store(target, &code, is_fresh(self, value), is_outermost)
                })
            }
            (Expr::Tuple(targets), _) => {
                let list = self.items(value)?;
                let list = self.keep("parts", &list);
                targets
                    .iter()
                    .enumerate()
                    .try_for_each(|(at, target)| self.store(target, &element(&list, at)?, false, is_outermost))
            }
            _ => {
                let code = self.stored(value)?;
                self.store(target, &code, is_fresh(self, value), is_outermost)
            }
        }
    }

    fn store(&mut self, target: &'a Expr, value: &Code, is_fresh: bool, is_outermost: bool) -> Translation<()> {
        let name = match target {
            Expr::Name(name) => name.id.as_str(),
            Expr::Subscript(item) if matches!(self.expr(&item.value)?.kind, Type::Map(_)) => {
                let (table, key) = (self.changed(&item.value, Type::map(value.kind.clone()))?, self.key(&item.slice)?);
                self.set(&format!("{table}[{key}]"), &value.to(&Type::Str));
                return Ok(());
            }
            Expr::Subscript(item) if !item.slice.is_slice_expr() => {
                let (list, index) =
                    (self.changed(&item.value, Type::list(value.kind.clone()))?, self.expr(&item.slice)?);
                let place = match (self.native(&index), index.kind.interval()) {
                    (index, Some(interval)) if interval.is_natural() => format!("{list}[{}]", index.text),
                    (index, _) if index.text == "-1" => format!("{list}.back()"),
                    (index, _) => format!("{list}[({} + {list}.size()) % {list}.size()]", index.within(Binding::Sum)),
                };
                self.set(&place, &value.to(&Type::Str));
                return Ok(());
            }
            _ => return Err("this kind of target is not translated".into()),
        };
        let known = self.scopes.local().find(|scope| scope.variables.contains(&name)).map(|scope| scope.start);
        let key: Key = (known.unwrap_or(self.scopes.own_start()), name);
        self.scopes.assign(key, &value.kind)?;
        self.scopes.mark(key, !is_fresh, false)?;
        let kind = self.scopes.kind(key);
        match self.scopes.local().last() {
            Some(function) if known.is_none() => {
                function.variables.push(name);
                if is_outermost {
                    self.line(declaration(&kind.name(), &spelling(name), &value.to(&kind)));
                    return Ok(());
                }
                if kind == Type::Tree {
                    return Err("a tree is first assigned inside a block".into());
                }
                function.hoisted.push(format!("{} {}{{}};", kind.name(), spelling(name)));
            }
            _ => self.scopes.mark_reassigned(key),
        }
        self.set(&spelling(name), &value.to(&kind));
        Ok(())
    }

    /// Writes an assignment, with a compound operator where that says the same.
    pub(super) fn set(&mut self, place: &str, value: &Code) {
        let operation = value.operation.as_deref().filter(|[left, ..]| left == place && self.width != Width::Wide);
        self.line(match operation {
            Some([_, operator, right]) => format!("{place} {operator}= {right};"),
            None => format!("{place} = {};", value.text),
        });
    }

    pub(super) fn augmented(&mut self, assign: &'a StmtAugAssign) -> Translation<()> {
        let (old, step) = (self.expr(&assign.target)?, self.expr(&assign.value)?);
        let key = assign.target.as_name_expr().and_then(|name| self.scopes.find(&name.id));
        if let (Some(key), Some(total), Some(interval), Operator::Add | Operator::Sub) =
            (key, old.kind.interval(), step.kind.interval(), assign.op)
        {
            let (operator, checked) =
                if assign.op == Operator::Add { ("+", "checked_add") } else { ("-", "checked_sub") };
            self.scopes.accumulate(key, &if assign.op == Operator::Add { interval } else { interval.negated().into() });
            self.scopes.mark_reassigned(key);
            let new = self.growing(&old, operator, &step, total, checked);
            self.set(&old.text, &new);
            return Ok(());
        }
        let new = self.binary(&old, assign.op, &step)?;
        if matches!(old.kind, Type::List(..)) {
            self.changed(&assign.target, new.kind.clone())?;
        }
        self.store(&assign.target, &new, true, false)
    }

    /// The name of a list or set that is changed in place, to hold a value of this type.
    fn changed(&mut self, list: &'a Expr, kind: Type) -> Translation<String> {
        let name = list.as_name_expr().ok_or("it changes a list inside another")?.id.as_str();
        let key = self.scopes.find(name).ok_or("it changes something that is not a variable")?;
        // A call would have an effect, and the loop of a fold could no longer go before it.
        if !self.scopes.is_local(name) {
            return Err(format!("`{name}` is changed by a function that it does not belong to"));
        }
        if self.pass.walked.iter().any(|walked| walked == name) {
            return Err(format!("`{name}` is changed inside a loop over it"));
        }
        self.scopes.mark(key, false, true)?;
        self.scopes.assign(key, &kind)?;
        Ok(spelling(name))
    }

    pub(super) fn mutation(&mut self, call: &'a ExprCall) -> Translation<()> {
        let method = call
            .func
            .as_attribute_expr()
            .filter(|_| call.arguments.keywords.is_empty())
            .ok_or("its result is not used")?;
        let arguments: Vec<_> = call.arguments.args.iter().map(|argument| self.stored(argument)).try_collect()?;
        let (kind, line) = match (method.attr.as_str(), &arguments[..]) {
            ("append", [item]) => {
                (Type::list(item.kind.clone()), format!("@.push_back({});", item.to(&Type::Str).text))
            }
            ("add", [item]) => (Type::set(item.kind.clone()), format!("@.insert({});", item.to(&Type::Str).text)),
            ("pop", []) => (Type::list(Type::Unknown), "@.pop_back();".into()),
            (name @ ("sort" | "reverse"), []) => (Type::list(Type::Unknown), format!("{name}(@.begin(), @.end());")),
            (name, _) => return Err(format!("the method `{name}` is not translated")),
        };
        let list = self.changed(&method.value, kind)?;
        if &method.attr == "sort" {
            self.expr(&method.value)?.kind.check_comparable(true)?;
        }
        self.line(line.replacen('@', &list, 2 - arguments.len()));
        Ok(())
    }
}

/// Declares a variable. A literal list does not repeat its type.
pub fn declaration(kind: &str, name: &str, value: &Code) -> String {
    match value.items() {
        Some("{}") => format!("{kind} {name};"),
        items => format!("{kind} {name} = {};", items.unwrap_or(&value.text)),
    }
}
