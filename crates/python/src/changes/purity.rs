//! Whether a function always gives the same.

use std::collections::BTreeSet;

use ruff_python_ast::Stmt;
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::{Scan, root};
use crate::meaning::Reach;
use crate::names::Names;
use crate::symbol::{Body, Definition};

/// What a whole file can change.
#[derive(Default)]
pub struct Changes<'a> {
    /// Some change is not private.
    is_anything: bool,
    /// For each variable that is changed or rebound: the body that owns it, and the last place.
    varying: Vec<(&'a str, TextRange, TextSize)>,
    /// The functions that a loop defines, for which an earlier place can come later.
    looped: Vec<TextRange>,
    /// What reading each function, and each variable of the module, can lead to.
    reach: Reach<'a>,
}

impl<'a> Changes<'a> {
    pub fn of(module: &'a [Stmt]) -> Self {
        let mut changes = Self::default();
        changes.scan(Body::Statements(module), &BTreeSet::new());
        for stmt in module.iter().filter(|stmt| matches!(stmt, Stmt::Assign(_) | Stmt::AnnAssign(_))) {
            let names = Names::of_statement(stmt);
            names.bound.keys().for_each(|name| changes.reach.lead(name, names.read()));
        }
        changes
    }

    fn scan(&mut self, body: Body<'a>, parameters: &BTreeSet<&str>) {
        let (scan, names) = (Scan::of(body), Names::of(body));
        let range = match body {
            Body::Statements(body) => body.iter().map(Ranged::range).reduce(TextRange::cover).unwrap_or_default(),
            Body::Expression(body) => body.range(),
        };
        self.is_anything |= !names.globals.is_empty() || !names.nonlocals.is_empty();
        for &changed in &scan.changed {
            let (name, depth) = root(changed);
            match name.filter(|name| !parameters.contains(name) && scan.holds_new(name, depth)) {
                Some(name) => self.varying.push((name, range, changed.end())),
                None => self.is_anything = true,
            }
        }
        for (&name, places) in &scan.assigned {
            if places.len() > 1 || names.looped.contains(name) || parameters.contains(name) {
                self.varying.push((name, range, places[places.len() - 1].0));
            }
        }
        self.varying.extend(scan.rebound.iter().map(|name| (name.id.as_str(), range, name.end())));
        for (name, definition) in scan.functions {
            self.looped.extend(name.filter(|name| names.looped.contains(name)).map(|_| definition.range()));
            name.into_iter().for_each(|name| self.reach.define(name, definition));
            self.scan(definition.body(), &definition.names().collect());
        }
    }

    /// Whether calling the function again would surely do nothing but give the same result.
    pub fn is_pure(&self, definition: Definition<'a>) -> bool {
        let (mut reach, defined) = (self.reach.clone(), definition.range());
        reach.read(Names::of(definition.body()).free(definition));
        let varies = |&(name, owner, last): &(&str, TextRange, TextSize)| {
            reach.contains(name)
                && owner.contains_range(defined)
                && (last > defined.start() || self.looped.contains(&defined))
        };
        !self.is_anything && !self.varying.iter().any(varies)
    }
}
