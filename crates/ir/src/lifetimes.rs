//! How long each temp and local is needed.

use std::collections::HashMap;

use crate::{Atom, Expr, Local, Stmt, Temp};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name {
    Temp(Temp),
    Local(Local),
}

impl Name {
    fn defined_by(stmt: &Stmt) -> Option<Self> {
        match *stmt {
            Stmt::Let(temp, ..) => Some(Self::Temp(temp)),
            Stmt::Declare(local) => Some(Self::Local(local)),
            _ => None,
        }
    }
}

/// For each temp and local, how deep its own block is, and the last statement of that block which needs it.
#[derive(Default)]
pub struct Lifetimes(HashMap<Name, (usize, usize)>);

/// The operands of a temp that is not computed until it is used.
type Deferred<'a> = &'a dyn Fn(Temp) -> &'a [Atom];

impl Lifetimes {
    pub fn of(body: &[Stmt], deferred: Deferred) -> Self {
        let mut lifetimes = Self::default();
        lifetimes.scan(body, &mut Vec::new(), deferred);
        lifetimes
    }

    /// The place in its block of the last statement that needs what `stmt` defines, if it defines anything.
    pub fn end(&self, stmt: &Stmt) -> Option<usize> {
        Some(self.0.get(&Name::defined_by(stmt)?)?.1)
    }

    /// `path` holds the place of the present statement in each enclosing block.
    fn scan(&mut self, block: &[Stmt], path: &mut Vec<usize>, deferred: Deferred) {
        for (at, stmt) in block.iter().enumerate() {
            path.push(at);
            if let Stmt::Let(_, Expr::Load(local), _) | Stmt::Store(local, _) = *stmt {
                self.need(Name::Local(local), path);
            }
            let is_deferred = matches!(*stmt, Stmt::Let(temp, ..) if !deferred(temp).is_empty());
            let mut atoms = Vec::from_iter(stmt.atoms().iter().filter(|_| !is_deferred));
            while let Some(atom) = atoms.pop() {
                if let Atom::Temp(temp) = *atom {
                    self.need(Name::Temp(temp), path);
                    atoms.extend(deferred(temp));
                }
            }
            self.0.extend(Name::defined_by(stmt).map(|name| (name, (path.len() - 1, at))));
            stmt.blocks().into_iter().for_each(|inner| self.scan(inner, path, deferred));
            path.pop();
        }
    }

    fn need(&mut self, name: Name, path: &[usize]) {
        self.0.entry(name).and_modify(|(depth, end)| *end = path[*depth]);
    }
}
