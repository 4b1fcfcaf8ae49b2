//! What each of the module's names can mean whenever it is read, from the syntax alone.
//!
//! Python binds a module's names as its statements run, so one name can be a builtin, then an import, then either of
//! two functions. Nearly always, though, a name has been bound for good before any code that could read it runs. This
//! pass finds that out: it follows the statements in order, and notes the names that those so far could have read. A
//! statement that is sure to bind a name that has not been read yet makes its earlier meanings irrelevant.
//!
//! ```python
//! from math import *
//! K = max(1, 2)
//! def gcd(a, b): ...    # `gcd` only ever means this
//! def max(a, b): ...    # `max` has two meanings, since the builtin was read
//! ```
//!
//! A name with several meanings is told apart as the module runs: see [`crate::rebinding`].

use std::collections::{BTreeMap, BTreeSet};

use ruff_python_ast::Stmt;

use crate::library::{self, Import};
use crate::names::{Names, Site, defined_by};
use crate::symbol::{Body, Definition};

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning<'a> {
    /// The builtin, if there is one.
    Unbound,
    Variable,
    Definition(Definition<'a>),
    Import(Import<'a>),
}

/// The names that the code run so far may have read, itself or through the module's functions.
#[derive(Clone, Default)]
pub struct Reach<'a> {
    read: BTreeSet<&'a str>,
    /// For each function that is not reached yet, the names in its body.
    waiting: BTreeMap<&'a str, Vec<&'a str>>,
}

impl<'a> Reach<'a> {
    pub fn contains(&self, name: &str) -> bool {
        self.read.contains(name)
    }

    pub fn read(&mut self, names: impl IntoIterator<Item = &'a str>) {
        let mut names = Vec::from_iter(names);
        while let Some(name) = names.pop() {
            self.read.insert(name);
            names.extend(self.waiting.remove(name).into_iter().flatten());
        }
    }

    /// Notes that reading `name` can lead to reading the `others`.
    pub fn lead(&mut self, name: &'a str, others: impl IntoIterator<Item = &'a str>) {
        self.waiting.entry(name).or_default().extend(others);
        self.read(self.contains(name).then_some(name));
    }

    /// Notes a function, whose body can run once its name has been read.
    pub fn define(&mut self, name: &'a str, definition: Definition<'a>) {
        self.lead(name, Names::of(definition.body()).free(definition));
    }

    /// Follows one of the module's own statements.
    pub fn run(&mut self, stmt: &'a Stmt) {
        let Some((name, definition)) = defined_by(stmt) else {
            return self.read(Names::of_statement(stmt).read());
        };
        definition.evaluated().for_each(|expr| self.read(Names::of(Body::Expression(expr)).read()));
        self.define(name, definition);
    }
}

/// Whether the statement binds `name`, one of those that it may bind, whenever it runs to its end.
fn surely_binds(stmt: &Stmt, name: &str) -> bool {
    let binds = |target: &ruff_python_ast::Expr| Names::of(Body::Expression(target)).bound.contains_key(name);
    match stmt {
        Stmt::FunctionDef(def) => &def.name == name,
        Stmt::Import(_) | Stmt::ImportFrom(_) => true,
        Stmt::Assign(assign) => assign.targets.iter().any(binds),
        Stmt::AnnAssign(assign) => assign.value.is_some() && binds(&assign.target),
        _ => false,
    }
}

/// The meanings of each name that the module with this body, or a function in it, can bind.
pub fn meanings<'a>(body: &'a [Stmt], all: &Names<'a>) -> BTreeMap<&'a str, Vec<Meaning<'a>>> {
    let (mut meanings, mut reach) = (BTreeMap::<_, Vec<_>>::new(), Reach::default());
    let mut add = |name, meaning, replaces: bool| {
        let known = meanings.entry(name).or_insert_with(|| vec![Meaning::Unbound]);
        if replaces {
            known.clear();
        }
        if !known.contains(&meaning) {
            known.push(meaning);
        }
    };
    for stmt in body {
        reach.run(stmt);
        let names = Names::of_statement(stmt);
        let starred = names.stars.iter().flat_map(|&module| library::starred(module));
        let starred = starred.map(|(name, import)| (name, Site::Import(import)));
        let own = names.bound.iter().flat_map(|(&name, sites)| sites.iter().map(move |&site| (name, site)));
        for (name, site) in own.chain(starred) {
            let meaning = match site {
                Site::Annotation => continue,
                Site::Deletion => Meaning::Unbound,
                Site::Value => Meaning::Variable,
                Site::Definition(definition) => Meaning::Definition(definition),
                Site::Import(import) => Meaning::Import(import),
            };
            add(name, meaning, !reach.contains(name) && surely_binds(stmt, name));
        }
    }
    for &name in &all.inner_globals {
        add(name, Meaning::Variable, false);
        add(name, Meaning::Unbound, false);
    }
    meanings
}
