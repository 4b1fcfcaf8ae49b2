//! Expressions. They have no effects, so the loop of a fold can go before the statement that holds it.

use itertools::Itertools;
use num_bigint::BigInt;
use ruff_python_ast::{BoolOp, CmpOp, Expr, ExprCompare, ExprSlice, ExprSubscript, Number, Operator, UnaryOp};
use ruff_text_size::Ranged;

use super::code::{self, Binding, Code, Form, Type};
use super::integer::Integer;
use super::scope::spelling;
use super::{Translation, Translator, indented};

impl<'a> Translator<'a> {
    /// Adds the innermost piece of Python at fault to an error.
    pub(super) fn blame<T>(&self, place: &impl Ranged, result: Translation<T>) -> Translation<T> {
        let source = self.text[place.range()].lines().next().unwrap_or_default();
        result.map_err(|cause| if cause.starts_with("in `") { cause } else { format!("in `{source}`, {cause}") })
    }

    pub(super) fn expr(&mut self, expr: &'a Expr) -> Translation<Code> {
        let code = self.unblamed(expr).and_then(|code| match &code.kind {
            Type::Set(item) => item.check_comparable(false).map(|()| code.clone()),
            _ => Ok(code),
        });
        self.blame(expr, code)
    }

    fn unblamed(&mut self, expr: &'a Expr) -> Translation<Code> {
        match expr {
            _ if self.is_iterator(expr) => {
                Err("an iterator is kept, which Python can use only once; make it a list".into())
            }
            Expr::BooleanLiteral(literal) => Ok(Code::atom(literal.value.to_string(), Type::Bool)),
            Expr::NumberLiteral(literal) if matches!(literal.value, Number::Int(_)) => {
                let digits = self.text[literal.range()].to_lowercase();
                let radixes = [("0x", 16), ("0o", 8), ("0b", 2), ("", 10)].into_iter();
                let n = radixes
                    .filter_map(|(prefix, radix)| BigInt::parse_bytes(digits.strip_prefix(prefix)?.as_bytes(), radix))
                    .next();
                self.integer(&n.ok_or("the number cannot be read")?)
            }
            Expr::StringLiteral(literal) => match literal.value.to_str() {
                text if !text.is_ascii() || text.contains('\0') => Err("the text is not plain ASCII".into()),
                text if text.len() == 1 => Ok(Code::atom(text.chars().map(code::character).join(""), Type::Char)),
                text => Ok(Code::atom(format!("string({})", code::string(text)), Type::Str)),
            },
            Expr::Name(name) => {
                let key = self.scopes.find(&name.id).ok_or("the name is not a variable that C++ can see here")?;
                let kind = self.scopes.kind(key);
                if let Type::Int(interval) = &kind {
                    self.int(*interval);
                }
                Ok(Code::atom(spelling(&name.id), kind))
            }
            Expr::Attribute(member) => match self.expr(&member.value)? {
                tree if matches!(tree.kind, Type::Tree | Type::Unknown) && member.attr.as_str() == "root" => {
                    Ok(Code::small(format!("{}.root", tree.text), Integer::length()))
                }
                _ => Err("there is no such member in C++".into()),
            },
            Expr::BinOp(binary) => {
                let (a, b) = (self.expr(&binary.left)?, self.expr(&binary.right)?);
                self.binary(&a, binary.op, &b)
            }
            Expr::UnaryOp(unary) if unary.op == UnaryOp::Not => Ok(negated(&self.test(&unary.operand)?)),
            Expr::UnaryOp(unary) => {
                let operand = self.expr(&unary.operand)?;
                let (from, sign) = match unary.op {
                    UnaryOp::USub => (0, "-"),
                    UnaryOp::Invert => (-1, "~"),
                    _ => return Ok(operand),
                };
                let difference = self.binary(&Code::integer(&from.into()), Operator::Sub, &operand)?;
                Ok(match difference.binding {
                    Binding::Sum if !operand.narrow => {
                        Code::new(format!("{sign}{}", operand.within(Binding::Atom)), difference.kind, Binding::Prefix)
                    }
                    _ => difference,
                })
            }
            Expr::BoolOp(logic) => self.logic(logic.op, &logic.values, Self::expr),
            Expr::Compare(comparison) => self.comparison(comparison),
            Expr::If(choice) => {
                let test = self.test(&choice.test)?;
                let (a, b) =
                    (self.lazily(|this| this.expr(&choice.body))?, self.lazily(|this| this.expr(&choice.orelse))?);
                choose(&test, &a, &b)
            }
            Expr::Tuple(tuple) => Ok(self.display(&tuple.elts)?.formed(Form::Tuple)),
            Expr::List(list) => self.display(&list.elts),
            Expr::Set(set) => {
                let list = self.display(&set.elts)?;
                Ok(Code::atom(list.text.replacen("vector", "set", 1), Type::set(list.kind.item().unwrap_or_default())))
            }
            Expr::ListComp(_) => self.collect(expr, false),
            Expr::SetComp(_) => self.collect(expr, true),
            Expr::Dict(dict) if dict.is_empty() => Ok(Code::atom("map<Int, Int>{}", Type::map(Type::Unknown))),
            Expr::DictComp(dict) => self.tabulate(dict),
            Expr::Subscript(subscript) => self.subscript(subscript),
            Expr::Call(call) => self.call(expr, call),
            _ => Err("this kind of expression is not translated".into()),
        }
    }

    fn display(&mut self, items: &'a [Expr]) -> Translation<Code> {
        let codes: Vec<_> = items.iter().map(|item| self.stored(item)).try_collect()?;
        Code::list(&codes)
    }

    /// A value that is about to be kept under another name, or inside a list.
    pub(super) fn stored(&mut self, expr: &'a Expr) -> Translation<Code> {
        self.share(expr)?;
        self.expr(expr)
    }

    /// Records that the list which `expr` may name gets another name.
    pub(super) fn share(&mut self, expr: &'a Expr) -> Translation<()> {
        let keys = aliases(expr).into_iter().filter_map(|name| self.scopes.find(name)).collect_vec();
        keys.into_iter().try_for_each(|key| self.scopes.mark(key, true, false))
    }

    /// An expression that may not be evaluated at all. Any statements that it needs go in a lambda with it.
    pub(super) fn lazily(&mut self, write: impl FnOnce(&mut Self) -> Translation<Code>) -> Translation<Code> {
        let (mut lines, code) = self.aside(write)?;
        if lines.is_empty() {
            return Ok(code);
        }
        lines.push(format!("return {};", code.text));
        let captures = if self.scopes.open.len() > 1 { "&" } else { "" };
        Ok(Code::atom(
            format!("[{captures}]() -> {} {{\n{}\n}}()", code.kind.name(), indented(&lines).join("\n")),
            code.kind,
        ))
    }

    /// The truth of a value.
    pub(super) fn test(&mut self, expr: &'a Expr) -> Translation<Code> {
        match expr {
            Expr::BoolOp(logic) => self.logic(logic.op, &logic.values, Self::test),
            _ => self.expr(expr).map(|code| truth(&code)),
        }
    }

    fn logic(
        &mut self,
        op: BoolOp,
        operands: &'a [Expr],
        read: fn(&mut Self, &'a Expr) -> Translation<Code>,
    ) -> Translation<Code> {
        let mut all = read(self, &operands[0])?;
        for (at, operand) in operands.iter().enumerate().skip(1) {
            // `choose` writes `all` twice, so from here the rest nests on the right, or the text would keep doubling.
            let rest = if all.kind == Type::Bool { std::slice::from_ref(operand) } else { &operands[at..] };
            let next = self.lazily(|this| this.logic(op, rest, read))?;
            all = match (&all.kind, &next.kind, op) {
                (Type::Bool, Type::Bool, _) => all.infix(if op.is_and() { "&&" } else { "||" }, &next, Type::Bool),
                (.., BoolOp::And) => choose(&truth(&all), &next, &all)?,
                (.., BoolOp::Or) => choose(&truth(&all), &all, &next)?,
            };
            if rest.len() > 1 {
                break;
            }
        }
        Ok(all)
    }

    fn comparison(&mut self, comparison: &'a ExprCompare) -> Translation<Code> {
        let mut left = match (&*comparison.left, &*comparison.ops, &*comparison.comparators) {
            // Whether a remainder is zero does not depend on how the quotient is rounded.
            (Expr::BinOp(modulo), [CmpOp::Eq | CmpOp::NotEq], [zero])
                if modulo.op == Operator::Mod && &self.text[zero.range()] == "0" =>
            {
                let (a, b) = (self.expr(&modulo.left)?, self.expr(&modulo.right)?);
                match (a.kind.interval(), b.kind.interval()) {
                    (Some(_), Some(divisor)) if divisor.is_natural() => {
                        a.infix("%", &b, Type::Int(divisor.join(&divisor.negated().into())))
                    }
                    _ => self.binary(&a, Operator::Mod, &b)?,
                }
            }
            (item, &[op @ (CmpOp::In | CmpOp::NotIn)], [items]) => {
                let item = self.expr(item)?;
                if let Some(("range", arguments @ [_, ..])) = self.library_call(items) {
                    let is_in = self.is_in_range(&item, arguments)?;
                    return Ok(if op == CmpOp::In { is_in } else { negated(&is_in) });
                }
                let items = self.items(items)?;
                return self.compare(&item, op, &items);
            }
            (left, ..) => self.expr(left)?,
        };
        let mut all: Option<Code> = None;
        for (&op, right) in comparison.ops.iter().zip(&comparison.comparators) {
            let right = if all.is_some() { self.lazily(|this| this.expr(right))? } else { self.expr(right)? };
            let holds = self.compare(&left, op, &right)?;
            (all, left) = (Some(all.map_or(holds.clone(), |all| all.infix("&&", &holds, Type::Bool))), right);
        }
        Ok(all.unwrap_or(left))
    }

    fn compare(&mut self, a: &Code, op: CmpOp, b: &Code) -> Translation<Code> {
        if matches!(op, CmpOp::In | CmpOp::NotIn) {
            let (count, none) = match (&a.kind, &b.kind) {
                (_, Type::Char | Type::Str) => (
                    Code::atom(format!("{}.find({})", b.to(&Type::Str).within(Binding::Atom), a.text), Type::Unknown),
                    "string::npos",
                ),
                (key, Type::Map(_)) => {
                    key.join(&Type::Bool)?;
                    (Code::atom(format!("{}.count({})", b.within(Binding::Atom), a.text), Type::Unknown), "0")
                }
                _ => (self.occurrences("count_of", b, a)?, "0"),
            };
            return Ok(count.infix(
                if op == CmpOp::In { "!=" } else { "==" },
                &Code::atom(none, Type::Unknown),
                Type::Bool,
            ));
        }
        let kind = a.kind.join(&b.kind)?;
        if matches!(op, CmpOp::Is | CmpOp::IsNot) {
            return Err(format!("`{op}` is not translated"));
        }
        kind.check_comparable(!matches!(op, CmpOp::Eq | CmpOp::NotEq))?;
        Ok(a.to(&kind).infix(op.as_str(), &b.to(&kind), Type::Bool))
    }

    /// `count_of` or `index_of`.
    pub(super) fn occurrences(&mut self, helper: &'static str, items: &Code, item: &Code) -> Translation<Code> {
        let held = items.kind.item().ok_or("it looks inside something that is no collection")?;
        let both = held.join(&item.kind)?;
        both.check_comparable(false)?;
        if both.name() != held.name() && held != Type::Unknown {
            return Err("it looks for a string of several characters".into());
        }
        let items = items.to(&Type::Str);
        Ok(match items.kind {
            Type::Set(_) => Code::small(
                format!("int({}.count({}))", items.within(Binding::Atom), item.to(&held).text),
                Integer::new(0, 1),
            ),
            _ => self.helper(helper, &[&items, &item.to(&held)], Type::Int(Integer::length())),
        })
    }

    fn subscript(&mut self, subscript: &'a ExprSubscript) -> Translation<Code> {
        let items = self.expr(&subscript.value)?.to(&Type::Str);
        if let Type::Map(value) = &items.kind {
            let key = self.key(&subscript.slice)?;
            return Ok(Code::atom(format!("{}.at({key})", items.within(Binding::Atom)), (**value).clone()));
        }
        let item = items
            .kind
            .item()
            .filter(|_| !matches!(items.kind, Type::Set(_)))
            .ok_or("only a list or a string is indexed")?;
        if let Expr::Slice(slice) = &*subscript.slice {
            return self.slice(&items, slice);
        }
        let index = self.expr(&subscript.slice)?;
        Ok(match (index.kind.interval(), index.constant()) {
            (_, Some(last)) if last == BigInt::from(-1) => {
                Code::atom(format!("{}.back()", items.within(Binding::Atom)), item)
            }
            (Some(interval), _) if interval.is_natural() => {
                Code::atom(format!("{}[{}]", items.within(Binding::Atom), self.native(&index).text), item)
            }
            _ => self.helper("at", &[&items, &self.native(&index)], item),
        })
    }

    pub(super) fn key(&mut self, key: &'a Expr) -> Translation<String> {
        let key = self.expr(key)?;
        key.kind.join(&Type::Bool).map(|_| key.text).or(Err("only integers are translated as keys".into()))
    }

    fn slice(&mut self, items: &Code, slice: &'a ExprSlice) -> Translation<Code> {
        let step = slice.step.as_deref().map_or(Ok(Code::integer(&1.into())), |step| self.expr(step))?;
        let step =
            step.constant().and_then(|step| i32::try_from(&step).ok()).ok_or("the step of the slice is no constant")?;
        if (step, &slice.lower, &slice.upper) == (-1, &None, &None) {
            return Ok(self.helper("reversed_copy", &[items], items.kind.clone()));
        }
        let (first, last) = if step > 0 { (0, i32::MAX) } else { (-1, -i32::MAX) };
        let mut end =
            |end: Option<&'a Expr>, default: i32| end.map_or(Ok(Code::integer(&default.into())), |end| self.expr(end));
        let (from, to) = (end(slice.lower.as_deref(), first)?, end(slice.upper.as_deref(), last)?);
        Ok(self.helper("slice_of", &[items, &from, &to, &Code::integer(&step.into())], items.kind.clone()))
    }
}

/// The variables whose very list `expr` may evaluate to.
pub fn aliases(expr: &Expr) -> Vec<&str> {
    match expr {
        Expr::Name(name) => vec![&name.id],
        Expr::If(choice) => [aliases(&choice.body), aliases(&choice.orelse)].concat(),
        Expr::BoolOp(logic) => logic.values.iter().flat_map(aliases).collect(),
        _ => Vec::new(),
    }
}

pub fn truth(code: &Code) -> Code {
    match code.kind {
        Type::Bool => code.clone(),
        Type::Unknown | Type::Int(_) => code.infix("!=", &Code::integer(&BigInt::ZERO), Type::Bool),
        Type::Char | Type::Tree => Code::atom("true", Type::Bool),
        _ => Code::new(format!("!{}.empty()", code.within(Binding::Atom)), Type::Bool, Binding::Prefix),
    }
}

pub fn negated(test: &Code) -> Code {
    Code::new(format!("!{}", test.within(Binding::Prefix)), Type::Bool, Binding::Prefix)
}

pub fn choose(test: &Code, a: &Code, b: &Code) -> Translation<Code> {
    let kind = a.kind.join(&b.kind)?;
    let [test, a_text, b_text] = [test, a, b].map(|code| code.to(&kind).within(Binding::Logic("")));
    Ok(Code {
        narrow: a.narrow && b.narrow,
        ..Code::new(format!("{test} ? {a_text} : {b_text}"), kind, Binding::Choice)
    })
}
