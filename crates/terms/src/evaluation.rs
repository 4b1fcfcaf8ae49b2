//! The values of terms and formulas at one position.

use std::ops::ControlFlow;

use lastmove_game::{Tree, numbers};

use crate::formula::is_square;
use crate::{Binder, Factor, Formula, Function, Knowledge, Set, Symbolic, Term, Var};

/// Values for variables. Its methods give `None` where a number outgrows 128 bits, or a search is too long.
#[derive(Clone, Debug)]
pub struct Assignment {
    vars: Vec<(Var, i128)>,
    /// The items of the position's sequence.
    pub items: Vec<i128>,
    /// For each choice of a move, what it is for each item.
    pub choices: Vec<Vec<i128>>,
    /// The depth, number of children and size of subtree of each node of the position's tree.
    nodes: Vec<[i128; 3]>,
    /// How many more values bound variables may take.
    pub fuel: usize,
}

impl Assignment {
    pub fn new(words: &[i128]) -> Self {
        let vars = (0..).map(Var).zip(words.iter().copied()).collect();
        Self { vars, items: Vec::new(), choices: Vec::new(), nodes: Vec::new(), fuel: 20_000 }
    }

    #[must_use]
    pub fn with_tree(mut self, tree: &Tree) -> Self {
        self.nodes = vec![[0, 0, 1]; tree.size()];
        for (&node, &depth) in tree.order().iter().zip(tree.depths()).skip(1).rev() {
            let (node, parent) = (node as usize, tree.parents()[node as usize] as usize);
            self.nodes[node][0] = depth.into();
            self.nodes[parent][1] += 1;
            self.nodes[parent][2] += self.nodes[node][2];
        }
        self
    }

    pub fn set(&mut self, var: Var, value: i128) {
        self.vars.push((var, value));
    }

    pub fn term(&mut self, term: &Term) -> Option<i128> {
        let add =
            |sum: i128, (factor, times): &(Factor, i128)| sum.checked_add(self.factor(factor)?.checked_mul(*times)?);
        term.parts().iter().try_fold(term.offset(), add)
    }

    pub fn terms(&mut self, terms: &[Term]) -> Option<Vec<i128>> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    fn factor(&mut self, factor: &Factor) -> Option<i128> {
        match factor {
            Factor::Var(var) => self.vars.iter().rfind(|entry| entry.0 == *var).map(|entry| entry.1),
            Factor::Apply(function, arguments) => match (function, &arguments[..]) {
                (Function::Item, [at]) => {
                    Some(usize::try_from(self.term(at)?).ok().and_then(|at| self.items.get(at).copied()).unwrap_or(0))
                }
                (Function::Chosen, [choice, at]) => {
                    let (choice, at) =
                        (usize::try_from(self.term(choice)?).ok()?, usize::try_from(self.term(at)?).ok()?);
                    self.choices.get(choice)?.get(at).copied()
                }
                (Function::Depth | Function::Children | Function::Size, [at]) => {
                    let at = usize::try_from(self.term(at)?).ok()?;
                    match function {
                        Function::Depth => Some(self.nodes.get(at)?[0]),
                        Function::Children => Some(self.nodes.get(at)?[1]),
                        _ => Some(self.nodes.get(at)?[2]),
                    }
                }
                (_, [a, b]) => function.of(&[self.term(a)?, self.term(b)?]),
                _ => function.of(&self.terms(arguments)?),
            },
            Factor::If(choice) => {
                let test = self.holds(&choice.test)?;
                self.term(if test { &choice.then } else { &choice.otherwise })
            }
            Factor::First(search) => {
                let first = &mut |this: &mut Self| this.term(&search.binder.term()).map(ControlFlow::Break);
                Some(self.each(std::slice::from_ref(&search.binder), &search.body, first)?.unwrap_or(0))
            }
            Factor::Fold(function, fold) => {
                // A sum over an endless set is of a term that is zero once its test has failed.
                let tested = match fold.body.as_factor() {
                    Some(Factor::If(choice)) if choice.otherwise == 0.into() && fold.binder.set.is_endless() => {
                        &choice.test
                    }
                    _ => &Formula::TRUE,
                };
                let mut total = None;
                self.for_all(std::slice::from_ref(&fold.binder), tested, &mut |this| {
                    let item = this.term(&fold.body)?;
                    total = Some(total.map_or(Some(item), |total| function.of(&[total, item]))?);
                    Some(())
                })?;
                Some(total.unwrap_or(0))
            }
            Factor::Carried(recurrence) => {
                let mut values = self.terms(&recurrence.first)?;
                self.for_all(std::slice::from_ref(&recurrence.binder), &Formula::TRUE, &mut |this| {
                    recurrence.carried.iter().zip(&values).for_each(|(&var, &value)| this.set(var, value));
                    this.terms(&recurrence.next).map(|next| values = next)
                })?;
                Some(values[0])
            }
        }
    }

    pub fn holds(&mut self, formula: &Formula) -> Option<bool> {
        Some(match formula {
            Formula::Constant(truth) => *truth,
            Formula::Zero(term) => self.term(term)? == 0,
            Formula::NonNegative(term) => self.term(term)? >= 0,
            Formula::Divides(d, n) => Function::Mod.of(&[self.term(n)?, self.term(d)?])? == 0,
            Formula::Prime(n) => numbers::is_prime(self.term(n)?.try_into().ok()?),
            Formula::Square(n) => is_square(self.term(n)?),
            Formula::Accepts(acceptor, terms) => acceptor.0.contains(&self.terms(terms)?),
            Formula::Not(inner) => !self.holds(inner)?,
            Formula::All(parts) | Formula::Any(parts) => {
                let all = matches!(formula, Formula::All(_));
                for part in parts.iter() {
                    if self.holds(part)? != all {
                        return Some(!all);
                    }
                }
                all
            }
            Formula::Exists(quantified) => {
                let found = &mut |_: &mut Self| Some(ControlFlow::Break(()));
                self.each(std::slice::from_ref(&quantified.binder), &quantified.body, found)?.is_some()
            }
        })
    }

    /// Visits all values of the binders that satisfy the guard, in order.
    pub fn for_all(
        &mut self,
        binders: &[Binder],
        guard: &Formula,
        visit: &mut dyn FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.each::<()>(binders, guard, &mut |this| visit(this).map(ControlFlow::Continue)).map(drop)
    }

    /// Visits the values of the binders that satisfy the guard, in order, until `visit` breaks with a result.
    pub fn each<T>(
        &mut self,
        binders: &[Binder],
        guard: &Formula,
        visit: &mut dyn FnMut(&mut Self) -> Option<ControlFlow<T>>,
    ) -> Option<Option<T>> {
        let [binder, inner @ ..] = binders else {
            return if self.holds(guard)? { visit(self).map(ControlFlow::break_value) } else { Some(None) };
        };
        let own = |part: &&Formula| !inner.iter().any(|other| part.mentions(other.var));
        let own: Vec<&Formula> = guard.conjuncts().iter().filter(own).collect();
        let (mut values, outer) = (self.values(binder, &own)?.peekable(), self.vars.len());
        let mut ends = Vec::new();
        if let (true, Some(&first)) = (binder.set.is_endless(), values.peek()) {
            let known = Knowledge::of([&Formula::ge((binder.term() - first) * binder.set.direction()?, 0)]);
            ends.extend(own.iter().filter(|part| known.persists(&!**part, binder)));
        }
        let search = || {
            for value in values {
                self.fuel = self.fuel.checked_sub(1)?;
                self.vars.truncate(outer);
                self.set(binder.var, value);
                if ends.iter().any(|part: &&Formula| self.holds(part) == Some(false)) {
                    return Some(None);
                } else if let Some(found) = self.each(inner, guard, visit)? {
                    return Some(Some(found));
                }
            }
            (!binder.set.is_endless()).then_some(None)
        };
        let found = { search }();
        self.vars.truncate(outer);
        found
    }

    /// The binder's values, leaving out some that fail a test in `guard`.
    fn values(&mut self, binder: &Binder, guard: &[&Formula]) -> Option<Box<dyn Iterator<Item = i128>>> {
        let divisors = |n: i128| Some(numbers::divisors(n.try_into().ok()?).into_iter().map(i128::from));
        Some(match &binder.set {
            &Set::Range { ref start, ref stop, step } => {
                let start = self.term(start)?;
                let stop = if let Some(stop) = stop { self.term(stop)? } else { i128::MAX * step.signum() };
                let dividend = guard.iter().find_map(|part| match part {
                    Formula::Divides(d, n) if d.as_var() == Some(binder.var) && !n.mentions(binder.var) => self.term(n),
                    _ => None,
                });
                match dividend.filter(|&n| n > 0 && start > 0 && step > 0 && !binder.set.is_endless()) {
                    Some(n) => {
                        Box::new(divisors(n)?.filter(move |d| (start..stop).contains(d) && (d - start) % step == 0))
                    }
                    None => {
                        let all = std::iter::successors(Some(start), move |value| value.checked_add(step));
                        Box::new(all.take_while(move |&value| if step > 0 { value < stop } else { value > stop }))
                    }
                }
            }
            &Set::Powers(base) => Box::new(std::iter::successors(Some(1), move |p: &i128| p.checked_mul(base.into()))),
            Set::Divisors(n) => Box::new(divisors(self.term(n)?)?),
            Set::Nodes { .. } if self.nodes.is_empty() => return None,
            Set::Nodes { leaves, .. } => {
                let wanted = (0..).zip(&self.nodes).filter(|(_, node)| node[0] > 0 && (node[1] == 0) == *leaves);
                Box::new(wanted.map(|(at, _)| at).collect::<Vec<_>>().into_iter())
            }
            Set::Integers => return None,
        })
    }
}

/// Every shape of tree up to this size, to try a formula on.
pub fn small_trees(largest: usize) -> Vec<Tree> {
    let (mut all, mut grown) = (vec![Tree::from_parents(vec![0], None)], 0);
    while all[grown].size() < largest {
        let parents = all[grown].parents().to_vec();
        for parent in 0..parents.len() as u32 {
            let tree = Tree::from_parents([&parents[..], &[parent]].concat(), None);
            if !all.contains(&tree) {
                all.push(tree);
            }
        }
        grown += 1;
    }
    all
}
