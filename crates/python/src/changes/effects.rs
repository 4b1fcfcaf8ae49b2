//! Which of the module's variables a statement can change.

use std::collections::BTreeSet;

use ruff_python_ast::Stmt;

use super::{Scan, root};
use crate::library;
use crate::names::Names;
use crate::symbol::{Body, Definition};

/// What one of the module's statements, and the functions in it, can do to the module's variables.
#[derive(Default)]
pub struct Effects<'a> {
    /// Those that are changed in place, or that a function assigns to.
    pub changed: BTreeSet<&'a str>,
    /// It may change anything that it can get at.
    pub is_unknown: bool,
    pub has_functions: bool,
    spared: Option<&'a str>,
}

impl<'a> Effects<'a> {
    /// A function of a `foreign` module is taken to change its arguments, and an unknown method its receiver.
    pub fn of_statement(stmt: &'a Stmt, module: &Scan<'a>, foreign: &BTreeSet<&str>) -> Self {
        let mut effects = Self::default();
        effects.add(Body::Statements(std::slice::from_ref(stmt)), None, module, foreign);
        effects
    }

    /// The same, where a change to the contents of `spared` is not counted.
    pub fn apart_from(spared: Option<&'a str>, stmt: &'a Stmt, module: &Scan<'a>) -> Self {
        let mut effects = Self { spared, ..Self::default() };
        effects.add(Body::Statements(std::slice::from_ref(stmt)), None, module, &BTreeSet::new());
        effects
    }

    fn add(&mut self, body: Body<'a>, within: Option<Definition<'a>>, module: &Scan<'a>, foreign: &BTreeSet<&str>) {
        let (scan, names) = (Scan::of(body), Names::of(body));
        self.changed.extend(names.globals.keys().filter(|&name| names.bound.contains_key(name)));
        let methods = scan.calls.iter().filter_map(|call| call.func.as_attribute_expr());
        let receivers =
            methods.filter(|method| !library::is_method(&method.attr)).filter_map(|method| root(&method.value).0);
        self.changed.extend(receivers.filter(|name| within.is_none() && module.assigned.contains_key(name)));
        let calls = scan.calls.iter().filter(|call| root(&call.func).0.is_some_and(|name| foreign.contains(name)));
        let handed_over = calls.flat_map(|call| &call.arguments.args).filter(|argument| root(argument).0.is_some());
        for (name, depth) in scan.changed.iter().copied().chain(handed_over).map(root) {
            let is_parameter = |name| within.is_some_and(|function| function.names().any(|own| own == name));
            match name {
                Some(_) if name == self.spared => {}
                Some(name) if is_parameter(name) => self.is_unknown = true,
                Some(name)
                    if within.is_some() && names.bound.contains_key(name) && !names.globals.contains_key(name) =>
                {
                    self.is_unknown |= !scan.holds_new(name, depth);
                }
                // It may be a variable of an enclosing function.
                Some(name) if !module.assigned.contains_key(name) => {
                    self.is_unknown |= within.is_some();
                    self.changed.insert(name);
                }
                Some(name) if module.may_hold_changeable(name) => {
                    self.is_unknown |= !module.holds_new(name, depth);
                    self.changed.insert(name);
                }
                Some(_) => {}
                None => self.is_unknown = true,
            }
        }
        for (_, function) in scan.functions {
            self.has_functions = true;
            self.add(function.body(), Some(function), module, foreign);
        }
    }
}
