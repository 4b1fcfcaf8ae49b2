//! The module, its functions and their statements.

use std::collections::HashSet;
use std::slice;

use itertools::Itertools;
use ruff_python_ast::{Expr, Parameters, Stmt, StmtFor, StmtFunctionDef, StmtIf};
use ruff_text_size::{Ranged, TextSize};

use super::assignment::declaration;
use super::code::Type;
use super::expression::{aliases, negated};
use super::scope::{Extent, spelling};
use super::{Translation, Translator, braced, indented};
use crate::names::Names;

/// The variable that stands for a function's result.
pub const RETURNED: &str = "<returned>";

/// Each parameter's name and default.
pub fn parameters(parameters: &Parameters) -> Translation<Vec<(&str, Option<&Expr>)>> {
    if parameters.vararg.is_some() || parameters.kwarg.is_some() || !parameters.kwonlyargs.is_empty() {
        return Err("it has parameters that are not positional".into());
    }
    Ok(parameters
        .iter_non_variadic_params()
        .map(|parameter| (parameter.name().as_str(), parameter.default()))
        .collect())
}

impl<'a> Translator<'a> {
    /// `fields` are the types that `wins` is called with.
    pub(super) fn module(&mut self, body: &'a [Stmt], fields: &[Type]) -> Translation<()> {
        // No function begins past the end of the text, so the module's variables are apart from every function's.
        self.scopes.enter(TextSize::of(self.text), Extent::Function);
        self.scopes.innermost().functions = body.iter().filter_map(Stmt::as_function_def_stmt).collect();
        let wins = self.scopes.function("wins").ok_or("`wins` is not a function")?;
        for ((name, _), kind) in parameters(&wins.parameters)?.into_iter().zip(fields) {
            self.scopes.assign((wins.start(), name), kind)?;
        }
        // The names that are used by what has been written so far.
        let mut used = HashSet::new();
        for stmt in body.iter().filter(|stmt| !stmt.is_function_def_stmt()) {
            used.extend(Names::of(slice::from_ref(stmt)).read);
            let written = self.constant(stmt);
            self.blame(stmt, written)?;
        }
        for function in self.scopes.innermost().functions.clone() {
            if self.scopes.function(&function.name).is_some_and(|last| !std::ptr::eq(last, function)) {
                continue;
            }
            let taken = self.pass.taken.clone();
            let (result, parameters, body) = self.function(function)?;
            let head = format!("{result} {}({parameters})", spelling(&function.name));
            if used.contains(function.name.as_str()) {
                self.pass.prototypes.push(format!("{head};"));
            }
            used.extend(Names::of(&function.body).read);
            self.pass.lines.extend([String::new()].into_iter().chain(braced(&head, &body)));
            self.pass.taken = taken;
        }
        self.scopes.open.pop();
        Ok(())
    }

    fn constant(&mut self, stmt: &'a Stmt) -> Translation<()> {
        let (target, value) = match stmt {
            Stmt::Assign(assign) if assign.targets.len() == 1 => (&assign.targets[0], Some(&*assign.value)),
            Stmt::AnnAssign(assign) => (&*assign.target, assign.value.as_deref()),
            Stmt::Import(_) | Stmt::ImportFrom(_) => return self.statement(stmt, true),
            _ => return Err("only constants and functions are translated outside a function".into()),
        };
        let (Expr::Name(name), Some(value)) = (target, value) else { return Err("it is no plain constant".into()) };
        if self.scopes.find(&name.id).is_some() {
            return Err("a constant is assigned twice".into());
        }
        let value = self.lazily(|this| this.expr(value))?;
        let key = self.scopes.declare(&name.id);
        self.scopes.assign(key, &value.kind)?;
        self.scopes.mark(key, true, false)?;
        self.line(declaration(&format!("const {}", value.kind.name()), &spelling(&name.id), &value));
        Ok(())
    }

    /// The type of the result, the parameters and the body.
    fn function(&mut self, function: &'a StmtFunctionDef) -> Translation<(String, String, Vec<String>)> {
        if !function.decorator_list.is_empty() {
            return Err(format!("`{}` has a decorator", function.name));
        }
        self.scopes.enter(function.start(), Extent::Function);
        self.scopes.innermost().assigned = Names::of(&function.body).stored;
        let mut declared = Vec::new();
        for (name, _) in self.blame(function, parameters(&function.parameters))? {
            let kind = self.scopes.kind((function.start(), name));
            declared.push(self.loop_variable(name, &kind)?);
        }
        let (lines, ()) = self.aside(|this| this.body(&function.body, true))?;
        let hoisted = self.scopes.open.pop().map(|scope| scope.hoisted).unwrap_or_default();
        let returned = self.scopes.kind((function.start(), RETURNED));
        if !always_returns(&function.body) {
            return Err(format!("`{}` may end without a `return`", function.name));
        }
        Ok((returned.name(), declared.join(", "), [hoisted, lines].concat()))
    }

    fn body(&mut self, body: &'a [Stmt], is_outermost: bool) -> Translation<()> {
        body.iter().try_for_each(|stmt| {
            let written = self.statement(stmt, is_outermost);
            self.blame(stmt, written)
        })
    }

    /// With `is_outermost`, it is directly in its function, so what it declares stays in sight to the end.
    fn statement(&mut self, stmt: &'a Stmt, is_outermost: bool) -> Translation<()> {
        match stmt {
            Stmt::Pass(_) | Stmt::Assert(_) | Stmt::Import(_) => {}
            Stmt::Break(_) => self.line("break;"),
            Stmt::Continue(_) => self.line("continue;"),
            Stmt::ImportFrom(import) => {
                for alias in &import.names {
                    match (import.module.as_deref(), alias.name.as_str(), alias.asname.as_deref()) {
                        // It is not the builtin, and gives a float.
                        (Some("math"), "pow" | "*", name) => self.imported.insert(name.unwrap_or("pow"), "math.pow"),
                        (_, original, name) => self.imported.insert(name.unwrap_or(original), original),
                    };
                }
            }
            Stmt::Expr(expr) if expr.value.is_literal_expr() => {}
            Stmt::Expr(expr) => {
                self.mutation(expr.value.as_call_expr().ok_or("this kind of statement is not translated")?)?
            }
            Stmt::Return(exit) => {
                let returned = exit.value.as_deref().ok_or("it returns None")?;
                // A variable of an outer function lives on beside the result.
                let is_outer = !aliases(returned).into_iter().all(|name| self.scopes.is_local(name));
                let value = if is_outer { self.stored(returned)? } else { self.expr(returned)? };
                let key = (self.scopes.own_start(), RETURNED);
                self.scopes.assign(key, &value.kind)?;
                let value = value.to(&self.scopes.kind(key));
                self.line(format!("return {};", value.text));
            }
            Stmt::Assign(assign) => {
                let is_constant = assign.value.is_literal_expr();
                if assign.targets.len() > 1 && !is_constant {
                    return Err("it assigns one value to several names".into());
                }
                assign.targets.iter().try_for_each(|target| self.assignment(target, &assign.value, is_outermost))?;
            }
            Stmt::AnnAssign(assign) => {
                assign.value.iter().try_for_each(|value| self.assignment(&assign.target, value, is_outermost))?
            }
            Stmt::AugAssign(assign) => self.augmented(assign)?,
            Stmt::If(branches) => self.branches(branches)?,
            Stmt::For(each) if each.orelse.is_empty() => self.for_loop(each)?,
            Stmt::While(each) if each.orelse.is_empty() => {
                let (mut before, test) = self.aside(|this| this.test(&each.test))?;
                let head = format!("while ({})", if before.is_empty() { &test.text } else { "true" });
                before.extend((!before.is_empty()).then(|| format!("if ({}) break;", negated(&test).text)));
                self.block(&head, |this| {
                    this.pass.lines.extend(before);
                    this.body(&each.body, false)
                })?;
            }
            Stmt::FunctionDef(function) if is_outermost => {
                self.scopes.innermost().functions.push(function);
                let (result, parameters, body) = self.function(function)?;
                self.line(format!(
                    "function<{result}({parameters})> {} = [&]({parameters}) -> {result} {{",
                    spelling(&function.name)
                ));
                self.pass.lines.extend(indented(&body).chain(["};".into()]));
            }
            _ => return Err("this kind of statement is not translated".into()),
        }
        Ok(())
    }

    fn branches(&mut self, branches: &'a StmtIf) -> Translation<()> {
        let test = self.test(&branches.test)?;
        let head = format!("if ({})", test.text);
        if branches.elif_else_clauses.is_empty() {
            return self.block(&head, |this| this.body(&branches.body, false));
        }
        let mut arms = vec![(format!("{head} {{"), &branches.body)];
        for clause in &branches.elif_else_clauses {
            let test = clause.test.as_ref().map(|test| self.lazily(|this| this.test(test))).transpose()?;
            arms.push((test.map_or("} else {".into(), |test| format!("}} else if ({}) {{", test.text)), &clause.body));
        }
        for (head, body) in arms {
            let (lines, ()) = self.aside(|this| this.body(body, false))?;
            self.pass.lines.extend([head].into_iter().chain(indented(&lines)));
        }
        self.line("}");
        Ok(())
    }

    fn for_loop(&mut self, each: &'a StmtFor) -> Translation<()> {
        // Python's loop variable outlives its loop, and C++'s does not.
        let own = self.scopes.own_start();
        for name in Names::within(&each.target).stored.into_iter().filter(|&name| name != "_").sorted() {
            if self.scopes.is_local(name) || self.scopes.kind((own, name)) != Type::Unknown {
                return Err(format!("`{name}` is a loop's variable and is also assigned outside the loop"));
            }
        }
        let mut walked = aliases(&each.iter);
        // Python's iterators read their lists and variables as the loop goes, and C++'s are computed before it.
        if self.is_iterator(&each.iter) || matches!(self.library_call(&each.iter), Some(("zip" | "enumerate", _))) {
            walked.extend(Names::within(&each.iter).read);
            let assigned = Names::of(&each.body).stored;
            if let Some(name) = walked.iter().filter(|&name| assigned.contains(name)).min() {
                return Err(format!("`{name}` is assigned inside a loop whose items depend on it"));
            }
        }
        let outer = self.pass.walked.len();
        self.pass.walked.extend(walked.into_iter().map(str::to_owned));
        self.repeat(Some(&each.target), &each.iter, true, &mut |this, _| this.body(&each.body, false))?;
        self.pass.walked.truncate(outer);
        Ok(())
    }
}

fn always_returns(body: &[Stmt]) -> bool {
    match body.last() {
        Some(Stmt::If(branches)) => {
            let others = &branches.elif_else_clauses;
            others.last().is_some_and(|last| last.test.is_none())
                && always_returns(&branches.body)
                && others.iter().all(|clause| always_returns(&clause.body))
        }
        Some(Stmt::While(each)) => {
            each.test.as_boolean_literal_expr().is_some_and(|test| test.value) && !breaks(&each.body)
        }
        last => last.is_some_and(Stmt::is_return_stmt),
    }
}

/// Whether the body of a loop has a `break` that leaves it.
fn breaks(body: &[Stmt]) -> bool {
    body.iter().any(|stmt| match stmt {
        Stmt::If(branches) => {
            breaks(&branches.body) || branches.elif_else_clauses.iter().any(|clause| breaks(&clause.body))
        }
        _ => stmt.is_break_stmt(),
    })
}
