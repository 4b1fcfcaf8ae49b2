//! The dict or list in which a recursion keeps its results.
//!
//! It can be left out if it is only ever touched at the key of the position in hand, and that key is the whole position.
//! What the module puts into it beforehand are base cases.

use ruff_python_ast::helpers::any_over_body;
use ruff_python_ast::{self as ast, CmpOp, Expr, ExprContext, Stmt};
use ruff_text_size::Ranged;

use super::module::{Module, Recursion};
use super::refuse;
use super::steps::Test;
use crate::Result;
use crate::names::Names;
use crate::symbol::Body;

const MOST_SEEDS: usize = 64;

pub struct Memo<'a> {
    pub name: &'a str,
    module: &'a Module<'a>,
    recursion: &'a Recursion<'a>,
    /// The subscripts that lead to this position's entry.
    key: Vec<&'a Expr>,
    /// What stands for "not yet known": `None`, or in a list perhaps a negative number.
    blank: &'a str,
    is_list: bool,
    /// Each a test of the position, and the value there. An earlier one counts before a later one.
    pub seeds: Vec<(String, bool)>,
}

/// `name[a][b]` as the name and its subscripts.
fn subscripts(mut expr: &Expr) -> Option<(&str, Vec<&Expr>)> {
    let mut key = Vec::new();
    while let Expr::Subscript(item) = expr {
        key.insert(0, &*item.slice);
        expr = &item.value;
    }
    Some((&*expr.as_name_expr()?.id, key)).filter(|(_, key)| !key.is_empty())
}

/// The value of `True`, `False`, 1 or 0.
pub fn truth(expr: &Expr) -> Option<bool> {
    match expr {
        Expr::BooleanLiteral(literal) => Some(literal.value),
        Expr::NumberLiteral(literal) => literal.value.as_int()?.as_u8().filter(|&n| n < 2).map(|n| n == 1),
        _ => None,
    }
}

/// What a list such as `[[-1] * m for _ in range(n)]` is filled with.
fn filling(expr: &Expr) -> Option<&Expr> {
    match expr {
        Expr::ListComp(each) => filling(&each.elt).or(Some(&each.elt)),
        Expr::BinOp(ast::ExprBinOp { left, op: ast::Operator::Mult, .. }) => match &left.as_list_expr()?.elts[..] {
            [only] => Some(only),
            _ => None,
        },
        _ => None,
    }
}

impl<'a> Memo<'a> {
    /// The first thing not of the function's own making into which it stores.
    pub fn of(module: &'a Module<'a>, recursion: &'a Recursion<'a>) -> Result<Option<Self>> {
        let Body::Statements(body) = recursion.definition.body() else { return Ok(None) };
        let Some((name, key)) = Self::first_store(body, recursion) else { return Ok(None) };
        let mut memo = Self { name, module, recursion, key, blank: "None", is_list: false, seeds: Vec::new() };
        memo.check_key(body)?;
        memo.read_contents()?;
        Ok(Some(memo))
    }

    pub fn first_store(body: &'a [Stmt], recursion: &Recursion<'_>) -> Option<(&'a str, Vec<&'a Expr>)> {
        let is_outer = |name: &str| recursion.is_parameter(name) || !recursion.is_local(name);
        let is_rebuilt = |name: &str| body.iter().any(|stmt| assigned(stmt, name).is_some());
        let mut stores = Stores(Vec::new());
        ast::visitor::Visitor::visit_body(&mut stores, body);
        stores.0.into_iter().filter_map(subscripts).find(|(name, _)| is_outer(name) && !is_rebuilt(name))
    }

    /// Refuses a key that does not determine all that the function goes on to read.
    fn check_key(&self, body: &'a [Stmt]) -> Result<()> {
        let (recursion, place) = (self.recursion, self.key[0].range());
        let mut parts = Vec::new();
        let mut waiting = self.key.clone();
        while let Some(part) = waiting.pop() {
            match part {
                Expr::Tuple(tuple) => waiting.extend(&tuple.elts),
                Expr::Call(call) if self.is_conversion(call) => waiting.push(&call.arguments.args[0]),
                Expr::Name(name) if recursion.is_parameter(&name.id) => parts.push(name.id.as_str()),
                Expr::Name(name)
                    if recursion.names.bound.get(name.id.as_str()).is_some_and(|sites| sites.len() == 1)
                        && let Some(value) = body.iter().find_map(|stmt| assigned(stmt, &name.id))
                        && value.end() < name.start() =>
                {
                    waiting.push(value);
                }
                _ => return refuse(place, format!("`{}` is changed here, and is no memo of the position", self.name)),
            }
        }
        if let Some(missing) = recursion.definition.names().find(|&name| name != self.name && !parts.contains(&name)) {
            return refuse(place, format!("the memo's key leaves out `{missing}`"));
        }
        // The function may begin by putting its parameters in order.
        let is_field = |name: &&str| recursion.is_parameter(name) && *name != self.name;
        let is_opening = |stmt: &&Stmt| {
            let names = Names::of_statement(stmt);
            names.bound.keys().all(is_field) && !names.read().any(|name| name == self.name || name == recursion.name)
        };
        let mut rest = body.iter().filter(|stmt| !self.is_creation(stmt)).skip_while(is_opening);
        match rest.find(|stmt| Names::of_statement(stmt).bound.keys().any(is_field)) {
            Some(stmt) => refuse(stmt.range(), "a parameter changes here, and with it the memo's key"),
            None => Ok(()),
        }
    }

    fn is_conversion(&self, call: &ast::ExprCall) -> bool {
        let is_tuple = call.func.as_name_expr().is_some_and(|name| name.id == "tuple");
        is_tuple && call.arguments.args.len() == 1 && self.module.is_standard("tuple", self.recursion)
    }

    /// Whether this is `if memo is None: memo = {}`.
    pub fn is_creation(&self, stmt: &Stmt) -> bool {
        stmt.is_if_stmt()
            && self.module.words(stmt.range()) == ["if", self.name, "is", "None", ":", self.name, "=", "{", "}"]
    }

    fn read_contents(&mut self) -> Result<()> {
        let (module, name) = (self.module, self.name);
        if let Some(parameter) = self.recursion.definition.named().find(|parameter| parameter.name() == name) {
            let default = parameter.default().filter(|default| !default.is_none_literal_expr());
            return default.map_or(Ok(()), |value| self.start_from(value));
        }
        let mut is_made = false;
        for stmt in module.body.iter().filter(|&stmt| !std::ptr::eq(stmt, self.recursion.stmt)) {
            let seeded = stmt.as_assign_stmt().and_then(|assign| {
                let keys = assign.targets.iter().map(|it| subscripts(it).filter(|it| it.0 == name).map(|it| it.1));
                Some((keys.collect::<Option<Vec<_>>>()?, &*assign.value))
            });
            if let Some(value) = assigned(stmt, name).filter(|_| !is_made) {
                is_made = true;
                self.start_from(value)?;
            } else if let Some((keys, value)) = seeded {
                keys.iter().try_for_each(|key| self.seed(key, value))?;
            } else if Names::of_statement(stmt).bound.contains_key(name)
                || module.effects(stmt, None).changed.contains(name)
            {
                // To empty a memo that began empty changes no result.
                let is_store = |expr: &Expr| subscripts(expr).is_some_and(|it| it.0 == name);
                let words = module.words(stmt.range());
                let mut uses = words.iter().enumerate().filter(|it| *it.1 == name).map(|(at, _)| &words[at + 1..]);
                let only_clears = uses.all(|rest| rest.starts_with(&[".", "clear", "("]));
                if !only_clears || !self.seeds.is_empty() || any_over_body(std::slice::from_ref(stmt), is_store) {
                    return refuse(stmt.range(), format!("its memo `{name}` is also changed here"));
                }
            }
        }
        if is_made { Ok(()) } else { refuse(self.key[0].range(), format!("the file never makes `{name}`")) }
    }

    fn start_from(&mut self, value: &'a Expr) -> Result<()> {
        let is_blank = |filling: &&Expr| matches!(self.module.text(*filling), "None" | "-1" | "-2");
        match value {
            Expr::Dict(dict) if dict.items.iter().all(|item| item.key.is_some()) && self.key.len() == 1 => {
                dict.items.iter().try_for_each(|item| self.seed(&Vec::from_iter(&item.key), &item.value))
            }
            _ if self.module.text(value) == "dict()" && self.key.len() == 1 => Ok(()),
            _ if let Some(blank) = filling(value).filter(is_blank) => {
                (self.blank, self.is_list) = (self.module.text(blank), true);
                Ok(())
            }
            _ => refuse(value.range(), "a memo must start as a dict, or as a list of `None` or -1"),
        }
    }

    fn seed(&mut self, key: &[&Expr], value: &Expr) -> Result<()> {
        let is_literal = |part: &&Expr| !part.is_slice_expr() && Names::of(Body::Expression(part)).read().count() == 0;
        let tuple = |parts: &[&Expr]| match &Vec::from_iter(parts.iter().map(|it| self.module.operand(it)))[..] {
            [only] => only.clone(),
            parts => format!("({})", parts.join(", ")),
        };
        match truth(value).filter(|_| key.len() == self.key.len() && key.iter().all(is_literal)) {
            Some(_) if self.seeds.len() == MOST_SEEDS => {
                refuse(value.range(), format!("its memo starts with more than {MOST_SEEDS} entries, so empty it first"))
            }
            Some(truth) => {
                self.seeds.insert(0, (format!("{} == {}", tuple(&self.key), tuple(key)), truth));
                Ok(())
            }
            None => refuse(value.range(), "a memo can start only with `True`, `False`, 0 or 1, under a literal key"),
        }
    }

    fn is_key(&self, key: &[&Expr]) -> bool {
        let text = |part: &&Expr| match part {
            Expr::Tuple(tuple) => tuple.iter().flat_map(|it| self.module.words(it.range())).collect(),
            _ => self.module.words(part.range()),
        };
        let is_same =
            |(one, other): (&&Expr, &&Expr)| one.is_tuple_expr() == other.is_tuple_expr() && text(one) == text(other);
        key.len() == self.key.len() && key.iter().zip(&self.key).all(is_same)
    }

    pub fn is_itself(&self, expr: &Expr) -> bool {
        expr.as_name_expr().is_some_and(|name| name.id == self.name)
    }

    /// Whether this is `memo[key]` or `memo.get(key)`.
    pub fn is_entry(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Call(call) if let Expr::Attribute(method) = &*call.func => {
                let arguments = Vec::from_iter(call.arguments.args.iter());
                &method.attr == "get" && self.is_itself(&method.value) && !self.is_list && self.is_key(&arguments)
            }
            _ => subscripts(expr).is_some_and(|(name, key)| name == self.name && self.is_key(&key)),
        }
    }

    /// The meaning of a comparison that asks whether the entry is there.
    pub fn lookup(&self, left: &Expr, op: CmpOp, right: &Expr) -> Option<Test> {
        let is_member = !self.is_list && self.is_itself(right) && self.is_key(&[left]);
        let is_blank = self.is_entry(left) && self.module.text(right) == self.blank;
        let is_sign = self.is_entry(left) && self.blank != "None" && self.module.text(right) == "0";
        let is_stored = match op {
            CmpOp::In | CmpOp::NotIn if is_member => op == CmpOp::In,
            CmpOp::IsNot | CmpOp::NotEq if is_blank => true,
            CmpOp::Is | CmpOp::Eq if is_blank => false,
            CmpOp::GtE | CmpOp::Lt if is_sign => op == CmpOp::GtE,
            _ => return None,
        };
        Some(if is_stored { Test::IsStored } else { Test::IsStored.negated() })
    }
}

/// The value, if this assigns to `name` alone.
pub fn assigned<'a>(stmt: &'a Stmt, name: &str) -> Option<&'a Expr> {
    let is_name = |target: &Expr| target.as_name_expr().is_some_and(|target| target.id == name);
    match stmt {
        Stmt::Assign(assign) if matches!(&assign.targets[..], [only] if is_name(only)) => Some(&assign.value),
        Stmt::AnnAssign(assign) if is_name(&assign.target) => assign.value.as_deref(),
        _ => None,
    }
}

/// The items that are assigned to.
struct Stores<'a>(Vec<&'a Expr>);

impl<'a> ast::visitor::Visitor<'a> for Stores<'a> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Subscript(item) if item.ctx == ExprContext::Store => self.0.push(expr),
            _ => ast::visitor::walk_expr(self, expr),
        }
    }
}
