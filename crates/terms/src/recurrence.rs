//! A loop in which each round computes some variables from their values in the round before.

use crate::{Binder, Factor, Rewrite, Set, Subexpression, Symbolic, Term, Var};

/// Variables that a loop carries along, such as the state of an automaton that reads a string.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Recurrence {
    /// The variable of the loop.
    pub binder: Binder,
    pub carried: Vec<Var>,
    /// Their values before the first round.
    pub first: Vec<Term>,
    /// Their values after a round. Only these terms are in the scope of the variables.
    pub next: Vec<Term>,
}

/// Terms in the scope of several binders, of which the first is the outermost.
#[derive(Clone)]
struct Nested {
    binders: Vec<Binder>,
    terms: Vec<Term>,
}

impl Symbolic for Nested {
    fn find<'a>(&'a self, test: &mut dyn FnMut(Subexpression<'a>) -> bool) -> bool {
        self.binders.iter().any(|binder| binder.set.find(test)) || self.terms.iter().any(|term| term.find(test))
    }

    fn rewrite(&self, how: &mut impl Rewrite) -> Self {
        let [outer, inner @ ..] = &self.binders[..] else {
            return Self { binders: Vec::new(), terms: self.terms.iter().map(|term| term.rewrite(how)).collect() };
        };
        let (outer, mut scope) = how.bound(outer, &Self { binders: inner.to_vec(), terms: self.terms.clone() });
        scope.binders.insert(0, outer);
        scope
    }
}

impl Symbolic for Recurrence {
    fn find<'a>(&'a self, test: &mut dyn FnMut(Subexpression<'a>) -> bool) -> bool {
        self.binder.set.find(test) || self.first.iter().chain(&self.next).any(|term| term.find(test))
    }

    fn rewrite(&self, how: &mut impl Rewrite) -> Self {
        let carried = self.carried.iter().map(|&var| Binder { var, set: Set::Integers });
        let binders = [self.binder.clone()].into_iter().chain(carried).collect();
        let Nested { binders, terms } = Nested { binders, terms: self.next.clone() }.rewrite(how);
        Self {
            binder: binders[0].clone(),
            carried: binders[1..].iter().map(|binder| binder.var).collect(),
            first: self.first.iter().map(|term| term.rewrite(how)).collect(),
            next: terms,
        }
    }
}

impl Recurrence {
    /// What the loop leaves in one of its variables. Those that it does not depend on are dropped.
    pub fn last(&self, wanted: usize) -> Term {
        let (mut needed, mut done) = (vec![wanted], 0);
        while let Some(&reader) = needed.get(done) {
            for (at, &var) in self.carried.iter().enumerate() {
                if self.next[reader].mentions(var) && !needed.contains(&at) {
                    needed.push(at);
                }
            }
            done += 1;
        }
        let own = Self {
            binder: self.binder.clone(),
            carried: needed.iter().map(|&at| self.carried[at]).collect(),
            first: needed.iter().map(|&at| self.first[at].clone()).collect(),
            next: needed.iter().map(|&at| self.next[at].clone()).collect(),
        };
        Factor::Carried(own.into()).into()
    }

    /// The values after the round in which the loop's variable is `index`, given those before it.
    pub fn round(&self, index: &Term, before: &[Term]) -> Vec<Term> {
        let vars = self.carried.iter().chain([&self.binder.var]).map(|&var| Factor::Var(var));
        let pairs: Vec<_> = vars.zip(before.iter().chain([index]).cloned()).collect();
        self.next.iter().map(|term| term.replace(&pairs)).collect()
    }
}
