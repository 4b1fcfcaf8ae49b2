//! Expressions.

use std::rc::Rc;
use std::sync::Arc;

use lastmove_game::{Fault, Span};
use lastmove_ir::{Atom, Const, Op};
use num_bigint::BigInt;
use ruff_python_ast::{self as ast, Expr, Number, Operator, UnaryOp};

use crate::Result;
use crate::lowering::{Frame, Lowering};
use crate::symbol::{Consumer, Definition, Symbol};

/// The attributes of what `solve` returns.
const SOLUTION_PARTS: [&str; 5] = ["wins", "outcome", "grundy", "score", "remoteness"];

/// CPython's own limit.
const MOST_DIGITS: usize = 4300;

pub fn operator(op: Operator, span: Span) -> Result<Op> {
    Ok(match op {
        Operator::Add => Op::Add,
        Operator::Sub => Op::Sub,
        Operator::Mult => Op::Mul,
        Operator::Div => Op::TrueDiv,
        Operator::Mod => Op::Mod,
        Operator::Pow => Op::Pow,
        Operator::LShift => Op::Shl,
        Operator::RShift => Op::Shr,
        Operator::BitOr => Op::Or,
        Operator::BitXor => Op::Xor,
        Operator::BitAnd => Op::And,
        Operator::FloorDiv => Op::FloorDiv,
        Operator::MatMult => return Err(Fault::new(span, "the operator `@` is not supported").into()),
    })
}

fn integer(literal: &ast::Int) -> Option<Const> {
    if let Some(small) = literal.as_i64() {
        return Some(Const::Int(small));
    }
    let text = literal.to_string().replace('_', "").to_lowercase();
    let prefixed = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find(|(prefix, _)| text.starts_with(prefix));
    let (digits, radix) = prefixed.map_or((&text[..], 10), |(_, radix)| (&text[2..], radix));
    let big = (digits.len() <= MOST_DIGITS).then(|| BigInt::parse_bytes(digits.as_bytes(), radix))??;
    Some(Const::Big(Arc::new(big)))
}

/// The items of a tuple, list or set display without a `*`.
pub fn plain_display(expr: &Expr) -> Option<&[Expr]> {
    let (Expr::Tuple(ast::ExprTuple { elts, .. })
    | Expr::List(ast::ExprList { elts, .. })
    | Expr::Set(ast::ExprSet { elts, .. })) = expr
    else {
        return None;
    };
    (!elts.iter().any(Expr::is_starred_expr)).then_some(elts)
}

impl<'a> Lowering<'a> {
    pub fn value(&mut self, expr: &'a Expr, frame: &Frame<'a>) -> Result<Atom> {
        let symbol = self.expression(expr, frame)?;
        self.atom(symbol, frame.span(expr))
    }

    pub fn values(&mut self, exprs: &'a [Expr], frame: &Frame<'a>) -> Result<Vec<Atom>> {
        exprs.iter().map(|expr| self.value(expr, frame)).collect()
    }

    pub fn expression(&mut self, expr: &'a Expr, frame: &Frame<'a>) -> Result<Symbol<'a>> {
        match self.callee(expr, frame)? {
            Symbol::Either(either) => self.chosen(&either, frame.span(expr)).map(Symbol::Atom),
            known => Ok(known),
        }
    }

    /// An expression that is about to be called or to give an attribute, and so can be left as a [`Symbol::Either`].
    pub fn callee(&mut self, expr: &'a Expr, frame: &Frame<'a>) -> Result<Symbol<'a>> {
        let span = frame.span(expr);
        self.nested(span, |this| match expr {
            Expr::Name(name) => this.look_up(&name.id, frame.scope, span),
            Expr::Call(call) => this.call_expression(call, frame),
            Expr::Attribute(attribute) => {
                let owner = this.callee(&attribute.value, frame)?;
                this.attribute(owner, attribute, frame)
            }
            Expr::Lambda(lambda) => this.function(Definition::Lambda(lambda), frame).map(Symbol::Function),
            Expr::Generator(each) => this.comprehension(&each.generators, &each.elt, None, frame),
            Expr::Tuple(_) if let Some(items) = plain_display(expr) => this.tuple(items, frame),
            Expr::If(choice) => {
                let test = this.test(&choice.test, frame)?;
                let branch = |expr| move |this: &mut Self| this.expression(expr, frame);
                this.choose(test, span, branch(&choice.body), branch(&choice.orelse))
            }
            Expr::Subscript(item) => match (this.expression(&item.value, frame)?, &*item.slice) {
                (
                    Symbol::Tuple(ref items),
                    Expr::NumberLiteral(ast::ExprNumberLiteral { value: Number::Int(at), .. }),
                ) if let Some(item) = at.as_usize().and_then(|at| items.get(at)) => Ok(item.clone()),
                (of, index) => Ok(this.subscript(of, index, frame)?.get(this, span).into()),
            },
            _ => this.computed(expr, span, frame).map(Symbol::Atom),
        })
    }

    /// A tuple can be used twice, so an iterator in it must be a real one.
    pub fn tuple(&mut self, items: &'a [Expr], frame: &Frame<'a>) -> Result<Symbol<'a>> {
        let item = |expr| match self.expression(expr, frame)? {
            lazy @ Symbol::Lazy(_) => self.atom(lazy, frame.span(expr)).map(Symbol::Atom),
            other => Ok(other),
        };
        Ok(Symbol::Tuple(items.iter().map(item).collect::<Result<_>>()?))
    }

    /// The expressions of which nothing is known before they run, unless they are constants.
    fn computed(&mut self, expr: &'a Expr, span: Span, frame: &Frame<'a>) -> Result<Atom> {
        Ok(match expr {
            Expr::NoneLiteral(_) => Atom::NONE,
            Expr::BooleanLiteral(literal) => Atom::bool(literal.value),
            Expr::StringLiteral(literal) => Atom::str(literal.value.to_str()),
            Expr::NumberLiteral(literal) => match &literal.value {
                Number::Int(n) => Atom::Const(integer(n).ok_or(Fault::new(span, "this number has too many digits"))?),
                Number::Float(x) => Atom::Const(Const::Float(*x)),
                Number::Complex { .. } => frame.refuse(expr, "complex numbers are not supported", "use a pair")?,
            },
            Expr::BinOp(binary) => {
                let operands = [self.value(&binary.left, frame)?, self.value(&binary.right, frame)?];
                self.op(operator(binary.op, span)?, operands, span)
            }
            Expr::UnaryOp(unary) => {
                let (op, operand) = match unary.op {
                    UnaryOp::Not => (Op::Not, self.test(&unary.operand, frame)?),
                    UnaryOp::Invert => (Op::Invert, self.value(&unary.operand, frame)?),
                    UnaryOp::UAdd => (Op::Pos, self.value(&unary.operand, frame)?),
                    UnaryOp::USub => (Op::Neg, self.value(&unary.operand, frame)?),
                };
                self.op(op, [operand], span)
            }
            Expr::BoolOp(chain) => {
                let operand = |this: &mut Self, at: usize| this.value(&chain.values[at], frame);
                self.short_circuit(chain.op, 0..chain.values.len(), span, &operand)?
            }
            Expr::Compare(chain) => {
                let left = self.expression(&chain.left, frame)?;
                self.comparison(left, &chain.ops, &chain.comparators, span, frame)?
            }
            Expr::Named(named) => {
                let value = self.value(&named.value, frame)?;
                self.assign(&named.target, value.clone().into(), frame)?;
                value
            }
            Expr::List(list) => self.list(&list.elts, span, frame)?,
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::Set(ast::ExprSet { elts, .. }) => {
                let items = self.list(elts, span, frame)?;
                self.op(if expr.is_set_expr() { Op::ToSet } else { Op::Seal }, [items], span)
            }
            Expr::Dict(display) => {
                let dict = self.op(Op::Dict, [], span);
                for item in &display.items {
                    let key = item.key.as_ref().map(|key| self.value(key, frame)).transpose()?;
                    let op = if key.is_some() { Op::SetItem } else { Op::Update };
                    let operands = [Some(dict.clone()), key, Some(self.value(&item.value, frame)?)];
                    self.op(op, operands.into_iter().flatten().collect::<Vec<_>>(), span);
                }
                dict
            }
            Expr::ListComp(each) => {
                let items = self.comprehension(&each.generators, &each.elt, None, frame)?;
                self.collect(items, Op::List, Op::Append, span)?
            }
            Expr::SetComp(each) => {
                let items = self.comprehension(&each.generators, &each.elt, None, frame)?;
                self.collect(items, Op::ToSet, Op::SetAdd, span)?
            }
            Expr::DictComp(ast::ExprDictComp { key: Some(key), value, generators, .. }) => {
                let items = self.comprehension(generators, key, Some(value), frame)?;
                let dict = self.op(Op::Dict, [], span);
                let target = dict.clone();
                let insert = Consumer::new(move |this, pair, _| {
                    let pair = this.unpack(pair, 2, None, span)?;
                    let operands = this.atoms([target.clone().into()].into_iter().chain(pair), span)?;
                    this.op(Op::SetItem, operands, span);
                    Ok(())
                });
                self.each(items, &insert, span)?;
                dict
            }
            Expr::FString(text) => self.f_string(text, span, frame)?,
            Expr::Yield(_) | Expr::YieldFrom(_) => {
                frame.refuse(expr, "`yield` must be a statement of its own in a function", "put it on its own line")?
            }
            Expr::Starred(_) => frame.refuse(expr, "`*` cannot be used here", "put it in a tuple, a list or a call")?,
            Expr::BytesLiteral(_) => frame.refuse(expr, "bytes are not supported", "use a string or a list")?,
            Expr::Slice(_) => frame.refuse(expr, "a slice must be the only index", "write `a[i][j:k]`")?,
            _ => return Err(Fault::new(span, "this kind of expression is not supported").into()),
        })
    }

    /// A new list of the items of a display.
    fn list(&mut self, items: &'a [Expr], span: Span, frame: &Frame<'a>) -> Result<Atom> {
        let (plain, rest) = items.split_at(items.iter().position(Expr::is_starred_expr).unwrap_or(items.len()));
        let plain = self.values(plain, frame)?;
        let list = self.op(Op::List, plain, span);
        rest.iter().try_for_each(|item| self.add_item(&list, item, frame))?;
        Ok(list)
    }

    /// Appends `item` to `list`, or extends it with `*item`.
    pub fn add_item(&mut self, list: &Atom, item: &'a Expr, frame: &Frame<'a>) -> Result<()> {
        let span = frame.span(item);
        let (op, value) = match item {
            Expr::Starred(starred) => {
                let items = self.expression(&starred.value, frame)?;
                (Op::Extend, self.whole(items, span)?)
            }
            _ => (Op::Append, self.value(item, frame)?),
        };
        self.op(op, [list.clone(), value], span);
        Ok(())
    }

    fn attribute(
        &mut self,
        owner: Symbol<'a>,
        attribute: &'a ast::ExprAttribute,
        frame: &Frame<'a>,
    ) -> Result<Symbol<'a>> {
        let (name, span) = (attribute.attr.as_str(), frame.span(&attribute.attr));
        let class = match &owner {
            Symbol::Either(either) => {
                let frame = frame.clone();
                let either = either.map(move |this, owner| this.attribute(owner, attribute, &frame));
                return Ok(Symbol::Either(Rc::new(either)));
            }
            Symbol::Module(module) => return self.required_member(module, name, span),
            _ if SOLUTION_PARTS.contains(&name) => {
                return self.call(owner, vec![Atom::str(name).into()].into(), frame.span(attribute), frame);
            }
            Symbol::Atom(Atom::Const(Const::Op(op))) => Some(op.signature().name()),
            Symbol::Function(function) if let ("cache_clear", Some(cache)) = (name, &function.cache) => {
                return Ok(Symbol::Method(Rc::new(Op::Clear.into()), cache.clone()));
            }
            Symbol::Function(function) => Some(function.definition.name()),
            _ => None,
        };
        if let Some(class) = class {
            // `dict.fromkeys`, or a method without its receiver, such as `str.isdigit`.
            return match self.member("_methods", &format!("{class}_{name}"), span)? {
                Some(function) => Ok(function),
                None => self.required_member("_methods", name, span),
            };
        }
        let owner = self.atom(owner, span)?;
        Ok(match name {
            "root" => self.op(Op::Root, [owner], frame.span(attribute)).into(),
            _ => Symbol::Method(Rc::new(self.required_member("_methods", name, span)?), owner),
        })
    }
}
