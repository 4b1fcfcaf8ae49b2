//! Calls of the law's own functions, of the library, and of methods.

use std::cell::Cell;

use itertools::Itertools;
use num_bigint::BigInt;
use ruff_python_ast::helpers::any_over_body;
use ruff_python_ast::{Expr, ExprCall, Operator, Stmt, StmtFunctionDef};
use ruff_text_size::Ranged;

use super::code::{Binding, Code, Form, Type};
use super::expression::truth;
use super::integer::Integer;
use super::scope::{Extent, spelling};
use super::statement::{RETURNED, parameters};
use super::{Translation, Translator};

impl<'a> Translator<'a> {
    /// The library function that `expr` names, without its module.
    pub(super) fn library(&self, expr: &'a Expr) -> Option<&'a str> {
        let is_free = |name: &'a str| self.scopes.find(name).is_none() && self.scopes.function(name).is_none();
        match expr {
            Expr::Name(name) if is_free(&name.id) => {
                Some(self.imported.get(name.id.as_str()).copied().unwrap_or(&name.id))
            }
            Expr::Attribute(member) if member.value.as_name_expr().is_some_and(|module| is_free(&module.id)) => {
                Some(if &member.attr == "pow" { "math.pow" } else { &member.attr })
            }
            _ => None,
        }
    }

    /// The name and the arguments, if `expr` calls a library function without keywords.
    pub(super) fn library_call(&self, expr: &'a Expr) -> Option<(&'a str, &'a [Expr])> {
        let call = expr.as_call_expr().filter(|call| call.arguments.keywords.is_empty())?;
        Some((self.library(&call.func)?, &call.arguments.args))
    }

    pub(super) fn call(&mut self, whole: &'a Expr, call: &'a ExprCall) -> Translation<Code> {
        let arguments = &*call.arguments.args;
        let keyword = match &*call.arguments.keywords {
            [] => None,
            [only] => Some((only.arg.as_deref().unwrap_or_default(), &only.value)),
            _ => return Err("it has several keyword arguments".into()),
        };
        match (self.library(&call.func), arguments, keyword) {
            (Some("sum"), [items, start @ ..], None) => self.sum(items, start.first()),
            (Some(name @ ("any" | "all")), [items], None) => self.quantify(name == "any", items),
            (Some(name @ ("min" | "max")), [items], None | Some(("default", _))) => {
                self.best(name, items, keyword.map(|(_, value)| value))
            }
            (Some("next"), [items, default @ ..], None) => self.first(items, default.first()),
            (Some("reduce"), [function, items, start @ ..], None) => {
                let start = start.first().map(|start| self.stored(start)).transpose()?;
                self.reduce(function, items, start)
            }
            (Some("gcd"), [Expr::Starred(items)], None) => {
                self.reduce(&call.func, &items.value, Some(Code::integer(&BigInt::ZERO)))
            }
            (Some("list"), [items], None) => self.collect(items, false),
            (Some("tuple"), [items], None) => Ok(self.collect(items, false)?.formed(Form::Tuple)),
            (Some("set" | "frozenset"), [items], None) => self.collect(items, true),
            (Some("range"), [_, ..], None) => {
                let ends: Vec<_> = arguments.iter().map(|end| self.expr(end)).try_collect()?;
                if ends.iter().filter_map(|end| end.kind.interval()).any(|end| end.bits() > 24) {
                    return Err("a range that may be long is kept, which C++ would have to list".into());
                }
                Ok(self.collect(whole, false)?.formed(Form::Other))
            }
            (Some("sorted"), [items], None | Some(("reverse", Expr::BooleanLiteral(_)))) => {
                let items = self.collect(items, false)?;
                items.kind.check_comparable(true)?;
                let sorted = self.helper("sorted_copy", &[&items], items.kind.clone());
                let reverse =
                    keyword.and_then(|(_, value)| value.as_boolean_literal_expr()).is_some_and(|literal| literal.value);
                Ok(if reverse { self.helper("reversed_copy", &[&sorted], items.kind) } else { sorted })
            }
            (Some("len"), [Expr::Call(inner)], None)
                if let (Expr::Attribute(method), [node]) = (&*inner.func, &*inner.arguments.args)
                    && method.attr.as_str() == "subtree" =>
            {
                let node = self.expr(node)?;
                self.method(&method.value, "subtree_size", &[node])
            }
            (_, _, Some((keyword, _))) => Err(format!("the argument `{keyword}` is not translated")),
            (library, ..) => {
                let own = call.func.as_name_expr().and_then(|name| self.scopes.function(&name.id));
                let value = |(at, argument)| match own {
                    Some(function) if reads_once(function, at) => self.items(argument),
                    _ => self.expr(argument),
                };
                let values: Vec<_> = arguments.iter().enumerate().map(value).try_collect()?;
                let result = match &*call.func {
                    Expr::Attribute(method) if library.is_none() => {
                        self.method(&method.value, &method.attr, &values)?
                    }
                    function => self.apply(function, &values)?,
                };
                // The result may be one of the arguments.
                if result.kind.is_collection() {
                    arguments.iter().try_for_each(|argument| self.share(argument))?;
                }
                Ok(result)
            }
        }
    }

    /// Calls a function of the law, a lambda or a library function on values.
    pub(super) fn apply(&mut self, function: &'a Expr, arguments: &[Code]) -> Translation<Code> {
        if let Some(name) = self.library(function) {
            return self.builtin(name, arguments);
        }
        match function {
            Expr::Name(name) => self.own(self.scopes.function(&name.id).ok_or("a variable is called")?, arguments),
            Expr::Lambda(lambda) => {
                let names = lambda.parameters.as_deref().map_or(Ok(Vec::new()), parameters)?;
                if names.len() != arguments.len() {
                    return Err("a lambda is not given all its arguments".into());
                }
                self.scopes.enter(lambda.start(), Extent::Inner);
                let result = self.lazily(|this| {
                    // Each argument is read before any parameter can hide a name in it.
                    let copies = arguments.iter().map(|argument| this.keep("argument", argument)).collect_vec();
                    for ((name, _), argument) in names.into_iter().zip(&copies) {
                        this.bind(name, argument)?;
                    }
                    this.expr(&lambda.body)
                });
                self.scopes.open.pop();
                result
            }
            _ => Err("this kind of call is not translated".into()),
        }
    }

    fn own(&mut self, function: &'a StmtFunctionDef, arguments: &[Code]) -> Translation<Code> {
        let mut texts = Vec::new();
        for (at, (name, default)) in parameters(&function.parameters)?.into_iter().enumerate() {
            let argument = match (arguments.get(at), default) {
                (Some(argument), _) => argument.clone(),
                (_, Some(default)) if default.is_literal_expr() => self.expr(default)?,
                _ => return Err(format!("`{name}` is not given")),
            };
            self.scopes.assign((function.start(), name), &argument.kind)?;
            self.scopes.mark((function.start(), name), argument.items().is_none(), false)?;
            texts.push(argument.to(&self.scopes.kind((function.start(), name))).text);
        }
        let kind = self.scopes.kind((function.start(), RETURNED));
        // For an argument of a type of `std`, C++ looks there too, and would prefer `std::move` to the law's `move`.
        let is_global = self.scopes.open[0].functions.iter().any(|global| std::ptr::eq(*global, function));
        let has_rival = arguments.iter().any(|argument| argument.kind.interval().is_none());
        let space = if is_global && has_rival && &function.name != "wins" { "law::" } else { "" };
        Ok(Code::atom(format!("{space}{}({})", spelling(&function.name), texts.join(", ")), kind))
    }

    fn builtin(&mut self, name: &str, arguments: &[Code]) -> Translation<Code> {
        if arguments.iter().any(|argument| argument.kind == Type::Unknown) {
            return Ok(self.gap());
        }
        let operators =
            [("add", Operator::Add), ("sub", Operator::Sub), ("mul", Operator::Mult), ("pow", Operator::Pow)];
        let bitwise = [("xor", Operator::BitXor), ("or_", Operator::BitOr), ("and_", Operator::BitAnd)];
        if let (Some((_, operator)), [a, b]) =
            (operators.iter().chain(&bitwise).find(|(known, _)| *known == name), arguments)
        {
            return self.binary(a, *operator, b);
        }
        let interval = arguments.first().and_then(|first| first.kind.interval());
        Ok(match (name, arguments, interval) {
            ("min" | "max", [first, rest @ ..], _) if !rest.is_empty() => {
                rest.iter().try_fold(first.clone(), |a, b| self.extreme(name, &a, b))?
            }
            ("list", [], _) => Code::list(&[])?,
            ("tuple", [], _) => Code::list(&[])?.formed(Form::Tuple),
            ("set" | "frozenset", [], _) => Code::atom("set<Int>{}", Type::set(Type::Unknown)),
            ("bool", [value], _) => truth(value),
            ("len", [tree], _) if tree.kind == Type::Tree => {
                Code::small(format!("{}.size", tree.text), Integer::length())
            }
            ("len", [items], None) => {
                Code::small(format!("int({}.size())", items.to(&Type::Str).within(Binding::Atom)), Integer::length())
            }
            ("ord", [letter], None) => {
                Code::small(format!("int({}[0])", letter.to(&Type::Str).within(Binding::Atom)), Integer::new(0, 127))
            }
            ("int", [digit], _) if digit.kind == Type::Char => {
                Code::small(format!("({} - '0')", digit.within(Binding::Sum)), Integer::new(0, 9))
            }
            ("int", [n], Some(interval)) => {
                Code { kind: Type::Int(Integer { may_be_bool: false, ..interval }), ..n.clone() }
            }
            ("str", [_], Some(Integer { may_be_bool: true, .. })) => {
                return Err("it makes text of what may be True or False".into());
            }
            ("str", [n], Some(interval)) => {
                self.int(interval.abs().into());
                self.helper("decimal", &[n], Type::Str)
            }
            ("abs", [n], Some(interval)) => {
                let kind = self.int(interval.abs().into());
                self.helper("absolute", &[n], kind)
            }
            ("isqrt", [n], Some(interval)) => self.helper("isqrt", &[n], Type::Int(interval.isqrt().into())),
            ("gcd", [first, rest @ ..], Some(_)) if !rest.is_empty() => {
                rest.iter().try_fold(first.clone(), |a, b| {
                    let both = a.kind.join(&b.kind)?.interval().ok_or("it takes integers")?;
                    let kind = self.int(Integer::new(0, both.abs().high()));
                    Translation::Ok(self.helper("gcd_of", &[&a, b], kind))
                })?
            }
            ("divmod", [a, b], _) => {
                Code::list(&[self.binary(a, Operator::FloorDiv, b)?, self.binary(a, Operator::Mod, b)?])?
                    .formed(Form::Tuple)
            }
            ("is_prime" | "prime_factors" | "divisors", [n], Some(interval)) => {
                let n = self.word(n, &interval);
                match name {
                    "is_prime" => self.helper("is_prime", &[&n], Type::Bool),
                    "divisors" => self.helper("divisors", &[&n], Type::list(Type::Int(Integer::new(1, i64::MAX)))),
                    _ => self.helper("prime_factors", &[&n], Type::list(Type::Int(Integer::new(2, i64::MAX)))),
                }
            }
            ("pow", [_, exponent, modulus], Some(_))
                if modulus.kind.interval().is_some_and(|modulus| modulus.is_natural()) =>
            {
                let words = arguments
                    .iter()
                    .map(|n| self.word(n, &n.kind.interval().unwrap_or_else(Integer::word)))
                    .collect_vec();
                let is_natural = exponent.kind.interval().is_some_and(|exponent| exponent.is_natural());
                let name = if is_natural { "power_mod" } else { "signed_power_mod" };
                let power = self.helper(name, &words.iter().collect_vec(), Type::Int(Integer::new(0, i64::MAX)));
                Code { narrow: true, ..power }.widened()
            }
            _ => return Err(format!("`{name}` is not translated for these arguments")),
        })
    }

    /// An argument for a helper that takes a `long long`. One that may not fit is checked as the program runs.
    fn word(&mut self, n: &Code, interval: &Integer) -> Code {
        if interval.bits() <= 63 {
            return self.native(n);
        }
        self.pass.has_unbounded = true;
        self.helper("checked_word", &[n], n.kind.clone())
    }

    fn method(&mut self, receiver: &'a Expr, name: &str, arguments: &[Code]) -> Translation<Code> {
        let bits = Type::Int(Integer::new(0, 256));
        if let (Some(("bin", [n])), "count", [digit]) = (self.library_call(receiver), name, arguments)
            && digit.text == "'1'"
        {
            let n = self.expr(n)?;
            return Ok(self.helper("bit_count", &[&n], bits));
        }
        let receiver = self.expr(receiver)?;
        let nodes = Type::list(Type::Int(Integer::length()));
        let member = format!("{}.{name}", receiver.text);
        if receiver.kind == Type::Tree && name != "degree" {
            self.pass.helpers.insert("Tree");
        }
        Ok(match (&receiver.kind, name, arguments) {
            (Type::Unknown, ..) => self.gap(),
            (Type::Int(interval), "bit_length" | "bit_count", []) => {
                let bits = if interval.is_bounded() { Type::Int(Integer::new(0, interval.bits() + 1)) } else { bits };
                self.helper(if name == "bit_length" { "bit_length" } else { "bit_count" }, &[&receiver], bits)
            }
            (Type::Tree, "degree" | "depth" | "parent" | "subtree_size", [node]) => {
                Code::small(format!("{member}[{}]", self.native(node).text), Integer::length())
            }
            (Type::Tree, "children", [node]) => Code::atom(format!("{member}[{}]", self.native(node).text), nodes),
            (Type::Tree, "nodes" | "leaves", []) => Code::atom(member, nodes),
            (Type::Tree, "edges", []) => {
                Code::atom(member, Type::list(Type::List(Box::new(Type::Int(Integer::length())), Form::Tuple)))
            }
            (_, "count", [item]) => self.occurrences("count_of", &receiver, item)?,
            (_, "index", [item]) => self.occurrences("index_of", &receiver, item)?,
            (Type::List(..) | Type::Set(_), "copy", []) => receiver,
            _ => return Err(format!("the method `{name}` is not translated")),
        })
    }
}

/// Whether a function goes through its parameter `at` once and has no other use for it, so that it may be an iterator.
fn reads_once(function: &StmtFunctionDef, at: usize) -> bool {
    let Some(name) = function.parameters.iter().nth(at).map(|parameter| parameter.name().as_str()) else {
        return false;
    };
    let is_it = |expr: &Expr| expr.as_name_expr().is_some_and(|found| found.id == name);
    let is_copy = |expr: &Expr| match expr {
        Expr::Call(call) if let (Expr::Name(callee), [items]) = (&*call.func, &*call.arguments.args) => {
            ["set", "frozenset", "list", "tuple", "sorted", "sum"].contains(&callee.id.as_str()) && is_it(items)
        }
        _ => false,
    };
    let uses = Cell::new(0);
    any_over_body(&function.body, &|expr: &Expr| {
        uses.set(uses.get() + usize::from(is_it(expr)));
        false
    });
    uses.get() == 1
        && function.body.iter().any(|stmt| match stmt {
            Stmt::For(each) => is_it(&each.iter),
            Stmt::Assign(assign) => is_copy(&assign.value),
            Stmt::Return(exit) => exit.value.as_deref().is_some_and(is_copy),
            _ => false,
        })
}
