//! What is known on one way through a function, and what a test adds to that.
//!
//! A test narrows the types of its operands, of what those were computed from, and of each variable that still holds
//! one of them. After `t1 = n; t2 = t1 + 1; t3 = t2 > 5; if t3:` the variable `n` is at least 5.

use std::rc::Rc;

use super::flow::Flow;
use super::numbers::{opposite, satisfying};
use super::types::Type;
use crate::{Atom, Expr, Interval, Op, Tag, Tags, Temp};

/// How many definitions a test is followed back through, and how many narrowed temps a path remembers.
const FURTHEST_BACK: u8 = 12;
const MOST_NARROWED: usize = 48;

#[derive(Clone, Default, PartialEq)]
pub struct Fact {
    pub ty: Type,
    /// A temp that has the same value.
    pub same: Option<Temp>,
}

#[derive(Clone, Default)]
pub struct Path {
    /// The locals that are in scope, in the order of their declarations.
    pub locals: Vec<Rc<Fact>>,
    /// The temps of which more is known here than where they were defined.
    pub narrowed: Vec<(Temp, Rc<Fact>)>,
}

impl Path {
    pub fn narrowed(&self, temp: Temp) -> Option<&Rc<Fact>> {
        self.narrowed.iter().rfind(|(other, _)| *other == temp).map(|(_, fact)| fact)
    }

    /// Forgets all that speaks of these temps.
    pub fn forget(&mut self, is_gone: impl Fn(Temp) -> bool) {
        self.narrowed.retain(|(temp, _)| !is_gone(*temp));
        for fact in self.locals.iter_mut().filter(|fact| fact.same.is_some_and(&is_gone)) {
            Rc::make_mut(fact).same = None;
        }
    }
}

impl Flow<'_> {
    pub fn fact<'p>(&'p self, path: &'p Path, temp: Temp) -> &'p Fact {
        path.narrowed(temp).unwrap_or(&self.definitions[temp].fact)
    }

    pub fn type_on(&self, path: &Path, atom: &Atom) -> Type {
        match atom {
            Atom::Temp(temp) => self.fact(path, *temp).ty.clone(),
            Atom::Const(constant) => Type::of_constant(constant),
        }
    }

    pub fn remember(&self, path: &mut Path, temp: Temp, fact: Rc<Fact>) {
        path.narrowed.retain(|(other, _)| *other != temp);
        if path.narrowed.len() == MOST_NARROWED {
            // Parameters and the items of loops are read all through a function, and other temps seldom.
            let oldest = path.narrowed.iter().position(|(other, _)| self.definitions[*other].expr.is_some());
            path.narrowed.remove(oldest.unwrap_or(0));
        }
        path.narrowed.push((temp, fact));
    }

    pub fn join_facts(&mut self, a: &Rc<Fact>, b: &Rc<Fact>) -> Rc<Fact> {
        if Rc::ptr_eq(a, b) {
            return a.clone();
        }
        Rc::new(Fact { ty: self.types.heap.join(&a.ty, &b.ty), same: a.same.filter(|_| a.same == b.same) })
    }

    /// One path that stands for all of these, if there are any.
    pub fn merged(&mut self, paths: Vec<Path>) -> Option<Path> {
        paths.into_iter().reduce(|a, b| {
            let locals = a.locals.iter().zip(&b.locals).map(|(a, b)| self.join_facts(a, b)).collect();
            let in_both = |(temp, fact): &(Temp, Rc<Fact>)| Some((*temp, self.join_facts(fact, b.narrowed(*temp)?)));
            Path { locals, narrowed: a.narrowed.iter().filter_map(in_both).collect() }
        })
    }

    /// The path, on the condition that `test` has this truth value; or `None` if it cannot.
    pub fn assuming(&mut self, mut path: Path, test: &Atom, truth: bool) -> Option<Path> {
        let ty = self.type_on(&path, test).when(truth);
        self.narrow(&mut path, test, &ty, FURTHEST_BACK).then_some(path)
    }

    /// The same, for a comparison of two values.
    pub fn comparing(&mut self, mut path: Path, op: Op, a: &Atom, b: &Atom) -> Option<Path> {
        self.compare(&mut path, op, a, b, FURTHEST_BACK).then_some(path)
    }

    /// Notes that `atom` is of the type `within`, and says whether it can be.
    fn narrow(&mut self, path: &mut Path, atom: &Atom, within: &Type, reach: u8) -> bool {
        let before = self.type_on(path, atom);
        let ty = before.meet(within);
        let (&Atom::Temp(temp), false, 1..) = (atom, ty.is_never() || ty == before, reach) else {
            return !ty.is_never();
        };
        for local in path.locals.iter_mut().filter(|local| local.same == Some(temp)) {
            *local = Rc::new(Fact { ty: local.ty.meet(&ty), same: local.same });
        }
        let same = self.fact(path, temp).same;
        self.remember(path, temp, Rc::new(Fact { ty: ty.clone(), same }));
        match (same, self.definitions[temp].expr) {
            (Some(same), _) => self.narrow(path, &Atom::Temp(same), &ty, reach - 1),
            (_, Some(Expr::Op(op, atoms))) if ty.must_be(Tags::INTEGER) => {
                self.narrow_operands(path, *op, atoms, ty.values, reach - 1)
            }
            _ => true,
        }
    }

    /// Notes that an operation gave one of these integers.
    fn narrow_operands(&mut self, path: &mut Path, op: Op, atoms: &[Atom], result: Interval, reach: u8) -> bool {
        let types: Vec<_> = atoms.iter().map(|atom| self.type_on(path, atom)).collect();
        let (truth, are_integers) =
            (result.constant().map(|n| n != 0), types.iter().all(|ty| ty.must_be(Tags::INTEGER)));
        let mut narrow = |this: &mut Self, at: usize, ty: Type| this.narrow(path, &atoms[at], &ty, reach);
        match (op.plain(), &types[..], truth) {
            (Op::Bool | Op::Not, [a], Some(truth)) => narrow(self, 0, a.when(truth == (op == Op::Bool))),
            (Op::Is, [a, b], Some(truth)) if matches!(b.tags.single(), Some(Tag::None | Tag::Unbound)) => {
                narrow(self, 0, if truth { a.only(b.tags) } else { a.without(b.tags) })
            }
            (Op::Contains, [within, a], Some(true)) if !within.may_be(Tag::Str) => {
                let item = self.types.heap.item(within);
                narrow(self, 1, equal_to(a, &item))
            }
            (Op::Len, [a], _) if !a.may_be(Tags::MUTABLE) => narrow(self, 0, a.sized(result)),
            (Op::Add, [a, b], _) if are_integers => {
                narrow(self, 0, a.within(result.minus(b.values))) && narrow(self, 1, b.within(result.minus(a.values)))
            }
            (Op::Sub, [a, b], _) if are_integers => {
                narrow(self, 0, a.within(result.plus(b.values))) && narrow(self, 1, b.within(a.values.minus(result)))
            }
            (Op::Min | Op::Max, _, _) if are_integers => {
                let side = if op == Op::Min { result.and_above() } else { result.and_below() };
                types.iter().enumerate().all(|(at, ty)| narrow(self, at, ty.within(side)))
            }
            (Op::FloorDiv, [a, b], _) if are_integers && b.values.low() > 0 => {
                narrow(self, 0, a.within(result.join(result.shifted(1)).times(b.values)))
            }
            (_, [_, _], Some(truth)) if let Some(opposite) = opposite(op) => {
                let is_decided = are_integers || matches!(op, Op::Eq | Op::Ne);
                !(truth || is_decided)
                    || self.compare(path, if truth { op } else { opposite }, &atoms[0], &atoms[1], reach)
            }
            _ => true,
        }
    }

    fn compare(&mut self, path: &mut Path, op: Op, a: &Atom, b: &Atom, reach: u8) -> bool {
        let (x, y) = (self.type_on(path, a), self.type_on(path, b));
        let [x, y] = match op {
            _ if x.must_be(Tags::INTEGER) && y.must_be(Tags::INTEGER) => {
                let [first, second] = satisfying(op, x.values, y.values);
                [x.within(first), y.within(second)]
            }
            Op::Eq => [equal_to(&x, &y), equal_to(&y, &x)],
            _ => return true,
        };
        self.narrow(path, a, &x, reach) && self.narrow(path, b, &y, reach)
    }
}

/// The part of `ty` that can be equal to something in `other`.
fn equal_to(ty: &Type, other: &Type) -> Type {
    match ty.tags | other.tags {
        both if both.must_be(Tags::INTEGER) => ty.within(other.values),
        both if both.must_be(Tag::Str) => ty.meet(other),
        _ => ty.clone(),
    }
}
