//! Reduces a recursive function to [`steps`](super::steps).
//!
//! Any variable that looks as if it held the result is first taken for a flag. One that then turns up outside a test
//! is an ordinary variable after all, and the function is read again.

use std::collections::BTreeSet;

use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use ruff_python_ast::{self as ast, BoolOp, CmpOp, Expr, Operator, Stmt, UnaryOp};
use ruff_text_size::{Ranged, TextRange};

use super::memo::{Memo, truth};
use super::mex::Patterns;
use super::module::{Module, Recursion};
use super::refuse;
use super::steps::{Action, FOR_EVER, Function, Step, Test};
use crate::Result;
use crate::names::Names;
use crate::symbol::Body;

/// In tokens. It bounds the depth of what follows.
const LONGEST: usize = 4000;

struct Parser<'a> {
    module: &'a Module<'a>,
    recursion: &'a Recursion<'a>,
    memo: Option<&'a Memo<'a>>,
    flags: BTreeSet<&'a str>,
    /// The flag for the memo's entry.
    entry: String,
    /// The variable that collects the values of the options, for a mex.
    options: Option<&'a str>,
    is_mex: bool,
    /// Whether a result is compared with a number, or the like.
    is_numeric: bool,
    /// A result that may be neither 0 nor 1.
    loose: Option<TextRange>,
    /// The variables of the comprehensions that are open.
    targets: Vec<&'a str>,
}

pub fn parse<'a>(module: &'a Module<'a>, recursion: &'a Recursion<'a>, memo: Option<&'a Memo<'a>>) -> Result<Function> {
    let (definition, range) = (recursion.definition, recursion.definition.range());
    if module.words(recursion.stmt.range()).len() > LONGEST {
        return refuse(range, "it is too long");
    }
    if definition.parameters().is_none_or(|parameters| parameters.len() != definition.positional()) {
        return refuse(range, "it needs a plain parameter for each field of a position");
    }
    let mut parser = Parser {
        module,
        recursion,
        memo,
        flags: BTreeSet::new(),
        entry: module.fresh("stored"),
        options: None,
        is_mex: false,
        is_numeric: false,
        loose: None,
        targets: Vec::new(),
    };
    if let Body::Statements(body) = definition.body() {
        parser.visit_body(body);
    }
    parser.flags.retain(|&name| !recursion.is_parameter(name) && recursion.is_local(name));
    let mut steps = loop {
        (parser.is_numeric, parser.loose, parser.targets) = (false, None, Vec::new());
        let flags = parser.flags.len();
        let steps = match definition.body() {
            Body::Statements(body) => parser.block(body),
            Body::Expression(value) => parser.delivered(value, &|test| vec![Action::Return(test)]),
        };
        if parser.flags.len() == flags {
            break steps?;
        }
    };
    steps.push(Step { action: Action::Return(Test::Nothing), range });
    let Parser { is_mex, entry, loose, .. } = parser;
    let is_numeric = parser.is_numeric || is_mex;
    if let Some(range) = loose.filter(|_| is_numeric) {
        return refuse(range, "it reads its results as numbers, and this one may be neither 0 nor 1");
    }
    let seeds = memo.map(|memo| memo.seeds.clone()).unwrap_or_default();
    let parameters = parameters(module, recursion, memo.map(|memo| memo.name));
    Ok(Function { parameters, steps, entry, seeds, is_mex, is_numeric, range })
}

/// The function's parameters, but for the memo, as `moves` has them.
pub fn parameters(module: &Module<'_>, recursion: &Recursion<'_>, memo: Option<&str>) -> String {
    let fields = recursion.definition.named().filter(|parameter| Some(parameter.name().as_str()) != memo);
    Vec::from_iter(fields.map(|field| module.text(&field.parameter))).join(", ")
}

/// The head of the loop of one clause of a comprehension.
pub fn head(module: &Module<'_>, target: &Expr, source: &Expr) -> String {
    let target = if module.text(target).contains('\n') { module.operand(target) } else { module.text(target).into() };
    format!("for {target} in {}", module.operand(source))
}

/// The item and the clauses of a comprehension or a generator expression.
pub fn comprehension(expr: &Expr) -> Option<(&Expr, &[ast::Comprehension])> {
    match expr {
        Expr::ListComp(ast::ExprListComp { elt, generators, .. })
        | Expr::SetComp(ast::ExprSetComp { elt, generators, .. })
        | Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => Some((elt, generators)),
        _ => None,
    }
}

fn name_of(expr: &Expr) -> Option<&str> {
    expr.as_name_expr().map(|name| name.id.as_str())
}

/// The receiver, the method and the one argument of a statement such as `seen.add(x)`.
fn method_call(stmt: &Stmt) -> Option<(&str, &str, &Expr)> {
    let call = stmt.as_expr_stmt()?.value.as_call_expr().filter(|call| call.arguments.len() == 1)?;
    let method = call.func.as_attribute_expr()?;
    Some((name_of(&method.value)?, &method.attr, call.arguments.args.first()?))
}

/// The targets and the value of an assignment, and its operator if it has one.
fn assignment(stmt: &Stmt) -> Option<(&[Expr], Option<Operator>, &Expr)> {
    match stmt {
        Stmt::Assign(assign) => Some((&assign.targets, None, &assign.value)),
        Stmt::AnnAssign(assign) => Some((std::slice::from_ref(&assign.target), None, assign.value.as_deref()?)),
        Stmt::AugAssign(assign) => Some((std::slice::from_ref(&assign.target), Some(assign.op), &assign.value)),
        _ => None,
    }
}

/// Finds the flags and the collection of options.
impl<'a> StatementVisitor<'a> for Parser<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        let recurs = |value| Names::of(Body::Expression(value)).read().any(|name| name == self.recursion.name);
        if let Some((targets, _, value)) = assignment(stmt) {
            let names = targets.iter().filter_map(name_of);
            if recurs(value) && self.is_collection(value) {
                self.options = self.options.or(names.into_iter().next());
            } else if self.depends(value) || value.is_boolean_literal_expr() {
                self.flags.extend(names);
            }
            self.flags.extend(name_of(value).filter(|_| targets.iter().any(|target| self.is_entry(target))));
        } else if let Some((receiver, ..)) = method_call(stmt).filter(|call| recurs(call.2)) {
            self.options = self.options.or(Some(receiver));
        } else if let Stmt::Return(ast::StmtReturn { value: Some(value), .. }) = stmt {
            self.flags.extend(name_of(value));
        }
        statement_visitor::walk_stmt(self, stmt);
    }
}

impl<'a> Parser<'a> {
    fn patterns(&self) -> Patterns<'a> {
        Patterns { module: self.module, recursion: self.recursion }
    }

    fn is_entry(&self, expr: &Expr) -> bool {
        self.memo.is_some_and(|memo| memo.is_entry(expr))
    }

    /// The function itself, its memo or its options.
    fn is_special(&self, name: &str) -> bool {
        name == self.recursion.name || Some(name) == self.options || self.memo.is_some_and(|memo| memo.name == name)
    }

    fn depends(&self, expr: &Expr) -> bool {
        Names::of(Body::Expression(expr)).read().any(|name| self.is_special(name) || self.flags.contains(name))
    }

    /// The flag that this reads or sets.
    fn flag(&self, expr: &Expr) -> Option<String> {
        let named = name_of(expr).filter(|name| self.flags.contains(name)).map(String::from);
        named.or_else(|| self.is_entry(expr).then(|| self.entry.clone()))
    }

    /// The arguments, if this calls one of these builtins.
    fn builtin(&self, expr: &'a Expr, names: &[&str]) -> Option<&'a [Expr]> {
        let call = expr.as_call_expr().filter(|call| call.arguments.keywords.is_empty())?;
        let name = name_of(&call.func).filter(|name| names.contains(name))?;
        self.module.is_standard(name, self.recursion).then_some(&call.arguments.args)
    }

    fn is_collection(&self, expr: &'a Expr) -> bool {
        match expr {
            Expr::BinOp(both) => self.is_collection(&both.left) && self.is_collection(&both.right),
            Expr::List(_) | Expr::Set(_) | Expr::ListComp(_) | Expr::SetComp(_) => true,
            _ => self.builtin(expr, &["set", "list", "frozenset"]).is_some(),
        }
    }

    /// Admits code that is kept as it is.
    fn admit(&mut self, names: &Names<'a>, range: TextRange) -> Result<()> {
        let mut mentioned = names.read().chain(names.bound.keys().copied());
        mentioned.try_for_each(|name| match name {
            _ if name == self.recursion.name => refuse(range, "this uses its result for more than who wins, or a mex"),
            _ if self.is_special(name) => refuse(range, format!("this use of `{name}` is not understood")),
            _ => {
                self.flags.remove(name);
                Ok(())
            }
        })
    }

    fn plain(&mut self, expr: &'a Expr) -> Result<String> {
        self.admit(&Names::of(Body::Expression(expr)), expr.range())?;
        Ok(self.module.operand(expr))
    }

    fn block(&mut self, mut body: &'a [Stmt]) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        while let [stmt, rest @ ..] = body {
            let counted = self.options.and_then(|set| self.patterns().counted(body, set));
            if let Some(name) = counted.filter(|name| self.flags.contains(name)) {
                steps.push(Step { action: Action::Set(name.into(), Test::Mex), range: stmt.range() });
                (self.is_mex, body) = (true, &rest[1..]);
            } else {
                steps.extend(self.statement(stmt)?);
                body = rest;
            }
        }
        Ok(steps)
    }

    fn statement(&mut self, stmt: &'a Stmt) -> Result<Vec<Step>> {
        let range = stmt.range();
        let action = match stmt {
            _ if self.memo.is_some_and(|memo| memo.is_creation(stmt)) => return Ok(Vec::new()),
            _ if self.options.is_some_and(|set| self.patterns().is_returned(stmt, set)) => {
                self.is_mex = true;
                Action::Return(Test::Mex)
            }
            _ if let Some(steps) = self.assignment(stmt)? => return Ok(steps),
            _ if let Some((receiver, method, argument)) = method_call(stmt)
                && Some(receiver) == self.options =>
            {
                return match method {
                    "add" | "append" => self.option(argument),
                    "update" | "extend" => self.options_in(argument),
                    _ => refuse(range, "this uses its result for more than who wins, or a mex"),
                };
            }
            Stmt::Return(ast::StmtReturn { value: Some(value), .. }) => {
                return self.delivered(value, &|test| vec![Action::Return(test)]);
            }
            Stmt::Return(_) => Action::Return(Test::Nothing),
            Stmt::If(first) => {
                let mut otherwise = Vec::new();
                for clause in first.elif_else_clauses.iter().rev() {
                    let then = self.block(&clause.body)?;
                    otherwise = match &clause.test {
                        Some(test) => {
                            vec![Step {
                                action: Action::If(self.test(test, false)?, then, otherwise),
                                range: test.range(),
                            }]
                        }
                        None => then,
                    };
                }
                let action = Action::If(self.test(&first.test, false)?, self.block(&first.body)?, otherwise);
                return Ok(vec![Step { action, range: first.test.range() }]);
            }
            Stmt::For(each) => {
                self.plain(&each.target).and(self.plain(&each.iter))?;
                let head = head(self.module, &each.target, &each.iter);
                Action::Loop { head, body: self.block(&each.body)?, otherwise: self.block(&each.orelse)? }
            }
            Stmt::While(each) => {
                let (mut body, otherwise) = (self.block(&each.body)?, self.block(&each.orelse)?);
                match self.test(&each.test, false)? {
                    Test::Plain(test) => Action::Loop { head: format!("while {test}"), body, otherwise },
                    test if otherwise.is_empty() => {
                        let leave = vec![Step { action: Action::Break, range }];
                        body.insert(0, Step { action: Action::If(test, Vec::new(), leave), range: each.test.range() });
                        Action::Loop { head: FOR_EVER.into(), body, otherwise }
                    }
                    _ => return refuse(each.test.range(), "this loop is not understood"),
                }
            }
            Stmt::Break(_) => Action::Break,
            Stmt::Continue(_) => Action::Continue,
            // The function is pure, so it assigns to no global.
            Stmt::Global(_) | Stmt::Pass(_) => return Ok(Vec::new()),
            Stmt::Expr(doc) if doc.value.is_literal_expr() => return Ok(Vec::new()),
            Stmt::FunctionDef(_) | Stmt::ClassDef(_) | Stmt::Try(_) | Stmt::With(_) | Stmt::Match(_) => {
                return refuse(range, "it holds a block other than `if`, `for` and `while`");
            }
            _ => {
                self.admit(&Names::of_statement(stmt), range)?;
                Action::Plain(self.module.text(stmt).into())
            }
        };
        Ok(vec![Step { action, range }])
    }

    /// `None` unless this assigns to flags or to the options.
    fn assignment(&mut self, stmt: &'a Stmt) -> Result<Option<Vec<Step>>> {
        let Some((targets, op, value)) = assignment(stmt) else { return Ok(None) };
        if matches!(targets, [only] if name_of(only).is_some_and(|name| Some(name) == self.options)) {
            let added = self.options_in(value)?;
            return Ok(match op {
                None => Some(
                    [Step { action: Action::ClearOptions, range: stmt.range() }].into_iter().chain(added).collect(),
                ),
                Some(Operator::BitOr | Operator::Add) => Some(added),
                Some(_) => None,
            });
        }
        let Some(flags) = targets.iter().map(|target| self.flag(target)).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let old = || Test::Flag(flags[0].clone());
        let set = |test: Test| {
            let test = match op {
                Some(Operator::BitOr) => test.or(old()),
                Some(_) => test.and(old()),
                None => test,
            };
            let copies = flags[1..].iter().map(|flag| Action::Set(flag.clone(), old()));
            [Action::Set(flags[0].clone(), test)].into_iter().chain(copies).collect()
        };
        match op {
            None | Some(Operator::BitOr | Operator::BitAnd) => {
                self.is_numeric |= op.is_some();
                self.delivered(value, &set).map(Some)
            }
            Some(_) => Ok(None),
        }
    }

    /// The steps that work out a result and hand it to `receive`.
    fn delivered(&mut self, value: &'a Expr, receive: &dyn Fn(Test) -> Vec<Action>) -> Result<Vec<Step>> {
        let step = |action| Step { action, range: value.range() };
        let (mut steps, test) = match value {
            Expr::If(choice) if self.depends(value) => {
                let (then, otherwise) =
                    (self.delivered(&choice.body, receive)?, self.delivered(&choice.orelse, receive)?);
                return Ok(vec![step(Action::If(self.test(&choice.test, false)?, then, otherwise))]);
            }
            _ if self.options.is_some_and(|set| self.patterns().is_expression(value, set)) => (Vec::new(), Test::Mex),
            _ if let Some(argument) = self.patterns().argument(value).filter(|_| self.depends(value)) => {
                match name_of(argument).is_some_and(|name| Some(name) == self.options) {
                    true => (Vec::new(), Test::Mex),
                    false if self.options.is_some() => {
                        return refuse(value.range(), "this mex leaves out some options");
                    }
                    false => (
                        [step(Action::ClearOptions)].into_iter().chain(self.options_in(argument)?).collect(),
                        Test::Mex,
                    ),
                }
            }
            _ => (Vec::new(), self.test(value, true)?),
        };
        self.is_mex |= matches!(test, Test::Mex);
        steps.extend(receive(test).into_iter().map(step));
        Ok(steps)
    }

    /// Where the expression `is_result`, its value is kept, and not only its truth.
    fn test(&mut self, expr: &'a Expr, is_result: bool) -> Result<Test> {
        Ok(match expr {
            _ if let Some(value) = truth(expr) => Test::Known(value),
            Expr::NoneLiteral(_) => Test::Nothing,
            _ if !self.depends(expr) => {
                self.loose = self.loose.or((is_result && !self.is_truth(expr)).then_some(expr.range()));
                Test::Plain(self.plain(expr)?)
            }
            _ if let Some(flag) = self.flag(expr) => Test::Flag(flag),
            _ if let Some(position) = self.call(expr)? => Test::Call(position),
            Expr::UnaryOp(not) if not.op == UnaryOp::Not => self.test(&not.operand, false)?.negated(),
            Expr::BoolOp(all) => {
                let join = if all.op == BoolOp::And { Test::and } else { Test::or };
                let tests = all.values.iter().map(|it| self.test(it, is_result)).collect::<Result<Vec<_>>>()?;
                tests.into_iter().rev().reduce(|rest, first| join(first, rest)).unwrap_or(Test::Nothing)
            }
            Expr::If(choice) => {
                let (then, otherwise) = (self.test(&choice.body, is_result)?, self.test(&choice.orelse, is_result)?);
                Test::Choice(Box::new([self.test(&choice.test, false)?, then, otherwise]))
            }
            Expr::BinOp(ast::ExprBinOp { left, op: Operator::Sub, right, .. }) if truth(left) == Some(true) => {
                self.equals(right, false)?
            }
            Expr::Compare(ast::ExprCompare { left, ops, comparators, .. })
                if let ([op], [right]) = (&ops[..], &comparators[..])
                    && let Some(test) = self.comparison(left, *op, right)? =>
            {
                test
            }
            _ if let Some([value]) = self.builtin(expr, &["bool"]) => self.test(value, false)?,
            _ if let Some([value]) = self.builtin(expr, &["int"]) => self.equals(value, true)?,
            _ if let Some([items]) = self.builtin(expr, &["any"]) => {
                self.any(items, &|this, it| this.test(it, false))?
            }
            _ if let Some([items]) = self.builtin(expr, &["all"]) => {
                self.any(items, &|this, item| Ok(this.test(item, false)?.negated()))?.negated()
            }
            _ => Test::Plain(self.plain(expr)?),
        })
    }

    /// Whether a plain expression is surely `True` or `False`.
    fn is_truth(&self, expr: &'a Expr) -> bool {
        match expr {
            Expr::BoolOp(all) => all.values.iter().all(|value| self.is_truth(value)),
            Expr::UnaryOp(unary) => unary.op == UnaryOp::Not,
            _ => {
                expr.is_compare_expr() || truth(expr).is_some() || self.builtin(expr, &["all", "any", "bool"]).is_some()
            }
        }
    }

    fn equals(&mut self, result: &'a Expr, value: bool) -> Result<Test> {
        self.is_numeric = true;
        self.test(result, true).map(|test| if value { test } else { test.negated() })
    }

    fn comparison(&mut self, left: &'a Expr, op: CmpOp, right: &'a Expr) -> Result<Option<Test>> {
        Ok(Some(match (op, truth(left), truth(right)) {
            _ if let Some(lookup) = self.memo.and_then(|memo| memo.lookup(left, op, right)) => lookup,
            (CmpOp::Eq | CmpOp::NotEq, _, Some(value)) => self.equals(left, value == (op == CmpOp::Eq))?,
            (CmpOp::In | CmpOp::NotIn, Some(value), _) => {
                let is_in = self.any(right, &|this, item| this.equals(item, value))?;
                if op == CmpOp::In { is_in } else { is_in.negated() }
            }
            _ => return Ok(None),
        }))
    }

    /// Whether some item of a collection passes `test`.
    fn any(&mut self, items: &'a Expr, test: &dyn Fn(&mut Self, &'a Expr) -> Result<Test>) -> Result<Test> {
        if let Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. }) = items {
            return elts.iter().rev().try_fold(Test::Known(false), |rest, item| Ok(test(self, item)?.or(rest)));
        }
        let Some((item, clauses)) = comprehension(items) else { return self.plain(items).map(Test::Plain) };
        let (open, heads) = (self.targets.len(), self.open(clauses)?);
        let mut found = test(self, item)?;
        for (clause, head) in clauses.iter().zip(heads).rev() {
            for filter in clause.ifs.iter().rev() {
                found = self.test(filter, false)?.and(found);
            }
            found = Test::Any(head, Box::new(found));
        }
        self.targets.truncate(open);
        Ok(found)
    }

    /// The heads of the loops for these clauses, whose variables become the function's own.
    fn open(&mut self, clauses: &'a [ast::Comprehension]) -> Result<Vec<String>> {
        for name in Names::of_targets(clauses).bound.into_keys() {
            let is_read = self.recursion.names.read().any(|read| read == name);
            if is_read || self.recursion.is_parameter(name) || self.targets.contains(&name) {
                return refuse(clauses[0].range(), format!("it has two variables called `{name}`, so rename this one"));
            }
            self.targets.push(name);
        }
        clauses.iter().map(|it| self.plain(&it.iter).map(|_| head(self.module, &it.target, &it.iter))).collect()
    }

    /// The position, if this is a call of the function itself.
    fn call(&mut self, expr: &'a Expr) -> Result<Option<String>> {
        let Some(call) = expr.as_call_expr().filter(|call| name_of(&call.func) == Some(self.recursion.name)) else {
            return Ok(None);
        };
        let (mut fields, mut given) = (Vec::new(), 0);
        for (at, parameter) in self.recursion.definition.named().enumerate() {
            let argument = call.arguments.find_argument_value(parameter.name(), at);
            given += usize::from(argument.is_some());
            let memo = self.memo.filter(|memo| parameter.name() == memo.name);
            match (argument, parameter.default().filter(|default| default.is_literal_expr())) {
                _ if memo.is_some_and(|memo| argument.is_none_or(|argument| memo.is_itself(argument))) => {}
                (Some(value), _) | (None, Some(value)) if memo.is_none() => fields.push(self.plain(value)?),
                _ => return refuse(call.range(), format!("this call does not plainly give `{}`", parameter.name())),
            }
        }
        if given != call.arguments.len() {
            return refuse(call.range(), "the arguments of this call are not one for each parameter");
        }
        Ok(Some(if fields.len() == 1 { fields.concat() } else { format!("({})", fields.join(", ")) }))
    }

    /// The steps that add a collection of values to the options.
    fn options_in(&mut self, values: &'a Expr) -> Result<Vec<Step>> {
        let parts: Vec<Result<Vec<Step>>> = match values {
            Expr::List(ast::ExprList { elts, .. }) | Expr::Set(ast::ExprSet { elts, .. }) => {
                elts.iter().map(|value| self.option(value)).collect()
            }
            Expr::BinOp(ast::ExprBinOp { left, op: Operator::BitOr | Operator::Add, right, .. }) => {
                vec![self.options_in(left), self.options_in(right)]
            }
            _ if let Some(inner @ ([] | [_])) = self.builtin(values, &["set", "list", "frozenset"]) => {
                inner.iter().map(|values| self.options_in(values)).collect()
            }
            _ if let Some((value, clauses)) = comprehension(values) => {
                let (open, heads, range) = (self.targets.len(), self.open(clauses)?, values.range());
                let mut body = self.option(value)?;
                for (clause, head) in clauses.iter().zip(heads).rev() {
                    for filter in clause.ifs.iter().rev() {
                        body = vec![Step {
                            action: Action::If(Test::Plain(self.plain(filter)?), body, Vec::new()),
                            range,
                        }];
                    }
                    body = vec![Step { action: Action::Loop { head, body, otherwise: Vec::new() }, range }];
                }
                self.targets.truncate(open);
                return Ok(body);
            }
            _ => return refuse(values.range(), "this is no collection of its own results"),
        };
        Ok(parts.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// The step that adds one value, an xor of the function's results, to the options.
    fn option(&mut self, value: &'a Expr) -> Result<Vec<Step>> {
        let (mut waiting, mut parts) = (vec![value], Vec::new());
        while let Some(term) = waiting.pop() {
            match term {
                Expr::BinOp(xor) if xor.op == Operator::BitXor => waiting.extend([&*xor.right, &*xor.left]),
                _ if truth(term) == Some(false) => {}
                _ if let Some(position) = self.call(term)? => parts.push(position),
                _ => return refuse(value.range(), "this is neither its result for a mex, nor an xor of such results"),
            }
        }
        Ok(vec![Step { action: Action::AddOption(parts), range: value.range() }])
    }
}
