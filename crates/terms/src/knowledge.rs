//! Quick, incomplete reasoning from bounds: enough to see that `d` in `range(1, n)` is not zero.

use std::cell::Cell;

use num_integer::Integer;

use crate::{Binder, Factor, Formula, Function, Rewrite, Set, Symbolic, Term};

/// How many inequalities may be chained, and how many of the latest are tried.
const CHAIN: u8 = 2;
const MOST_BOUNDS: usize = 24;
/// The most nodes of a term that is reasoned about, and the most steps for one question.
const LARGEST: usize = 64;
const MOST_STEPS: usize = 400;

/// Formulas that are taken to be true.
#[derive(Clone, Debug, Default)]
pub struct Knowledge {
    facts: Vec<Formula>,
    /// Terms that are not negative.
    bounds: Vec<Term>,
    steps: Cell<usize>,
}

impl Knowledge {
    pub fn of<'a>(facts: impl IntoIterator<Item = &'a Formula>) -> Self {
        facts.into_iter().fold(Self::default(), Self::and)
    }

    #[must_use]
    pub fn and(mut self, formula: &Formula) -> Self {
        for fact in formula.conjuncts() {
            match fact {
                _ if fact.exceeds(LARGEST) => {}
                Formula::NonNegative(term) => self.bound(term.clone(), CHAIN),
                Formula::Zero(term) => self.bounds.extend([term.clone(), -term]),
                Formula::Not(inner) if let Formula::Zero(term) = &**inner => {
                    let side = [term.clone(), -term].into_iter().find(|side| self.at_least(side, 0));
                    self.bounds.extend(side.map(|side| side - 1));
                }
                _ => {}
            }
            self.facts.push(fact.clone());
        }
        self
    }

    /// `k <= min(a, b)` also gives `k <= a` and `k <= b`.
    fn bound(&mut self, term: Term, depth: u8) {
        for (factor, times) in term.parts().iter().filter(|_| depth > 0) {
            for argument in factor.as_applied(if *times > 0 { Function::Min } else { Function::Max }).unwrap_or(&[]) {
                self.bound(&term + (argument - factor.clone()) * *times, depth - 1);
            }
        }
        self.bounds.push(term);
    }

    pub fn at_least(&self, term: &Term, least: i128) -> bool {
        self.steps.set(0);
        !term.exceeds(LARGEST) && (0..=CHAIN).any(|chain| self.least(term, chain).is_some_and(|bound| bound >= least))
    }

    /// A lower bound.
    fn least(&self, term: &Term, chain: u8) -> Option<i128> {
        self.steps.update(|steps| steps + 1);
        if self.steps.get() > MOST_STEPS {
            return None;
        }
        let part = |sum: i128, (factor, times): &(Factor, i128)| {
            let bound = if *times > 0 { self.floor(factor, chain) } else { self.ceiling(factor, chain) };
            sum.checked_add(bound?.checked_mul(*times)?)
        };
        let mut best = term.parts().iter().try_fold(term.offset(), part);
        for bound in self.bounds.iter().rev().take(if chain > 0 { MOST_BOUNDS } else { 0 }) {
            let multiple = term.parts().iter().find_map(|(factor, times)| {
                let (_, known) = bound.parts().iter().find(|part| part.0 == *factor)?;
                (times % known == 0 && times / known > 0).then(|| times / known)
            });
            best = best.max(multiple.and_then(|multiple| self.least(&(term - bound * multiple), chain - 1)));
        }
        best
    }

    fn most(&self, term: &Term, chain: u8) -> Option<i128> {
        self.least(&-term, chain)?.checked_neg()
    }

    fn floor(&self, factor: &Factor, chain: u8) -> Option<i128> {
        let least = |term| self.least(term, chain);
        let natural = |term| least(term).filter(|&bound| bound >= 0);
        match factor {
            Factor::Var(_) | Factor::Fold(..) | Factor::Carried(_) => None,
            Factor::If(choice) => least(&choice.then).min(least(&choice.otherwise)),
            Factor::First(search) => matches!(search.binder.set, Set::Powers(_) | Set::Divisors(_)).then_some(0),
            Factor::Apply(function, arguments) => match (function, &arguments[..]) {
                (Function::Mul, [a, b]) => {
                    natural(a).zip(natural(b)).and_then(|(a, b)| a.checked_mul(b)).or((a == b).then_some(0))
                }
                (Function::Div, [a, b]) => match b.as_constant() {
                    Some(b @ 1..) => Some(Integer::div_floor(&least(a)?, &b)),
                    _ => natural(a).and(natural(b)).map(|_| 0),
                },
                (Function::Mod, [_, b]) => (least(b)? > 0).then_some(0),
                (Function::Pow, [a, b]) => natural(a).map(|a| (a > 0 && natural(b).is_some()).into()),
                (Function::And, [a, b]) => natural(a).or(natural(b)).map(|_| 0),
                (Function::Or | Function::Xor, [a, b]) => natural(a).and(natural(b)).map(|_| 0),
                (Function::Min, [a, b]) => least(a).min(least(b)),
                (Function::Max, [a, b]) => least(a).max(least(b)),
                (Function::Isqrt | Function::BitLength | Function::Abs, [a]) => function.of(&[natural(a).unwrap_or(0)]),
                (Function::Gcd | Function::BitCount | Function::Omega, _) => Some(0),
                // These are applied to no root and, apart from the depth, to no leaf.
                (Function::Depth | Function::Children, _) => Some(1),
                (Function::Size, _) => Some(2),
                _ => None,
            },
        }
    }

    fn ceiling(&self, factor: &Factor, chain: u8) -> Option<i128> {
        let most = |term| self.most(term, chain);
        match factor {
            Factor::If(choice) => Some(most(&choice.then)?.max(most(&choice.otherwise)?)),
            Factor::Apply(function, arguments) => match (function, &arguments[..]) {
                (Function::Div, [a, b]) => Some(Integer::div_floor(&most(a)?, &b.as_constant().filter(|&b| b > 0)?)),
                (Function::Mod, [_, b]) => b.as_constant().filter(|&b| b > 0).map(|b| b - 1),
                (Function::Min, [a, b]) => most(a).into_iter().chain(most(b)).min(),
                (Function::Max, [a, b]) => Some(most(a)?.max(most(b)?)),
                _ => None,
            },
            _ => None,
        }
    }

    /// An expression that equals this one wherever the facts hold.
    pub fn simplify<T: Symbolic>(&self, expression: &T) -> T {
        expression.rewrite(&mut &*self)
    }

    pub fn shows(&self, formula: &Formula) -> bool {
        self.simplify(formula) == Formula::TRUE
    }

    /// Whether, once true, the formula stays true for all later values of the binder.
    pub fn persists(&self, formula: &Formula, binder: &Binder) -> bool {
        match formula {
            _ if !formula.mentions(binder.var) => true,
            Formula::NonNegative(term) => self.growth(term, binder).is_some(),
            Formula::All(parts) | Formula::Any(parts) => parts.iter().all(|part| self.persists(part, binder)),
            Formula::Exists(search) => !search.binder.set.mentions(binder.var) && self.persists(&search.body, binder),
            _ => false,
        }
    }

    /// Whether the formula is true for all but the first few values of an endless binder.
    pub fn arrives(&self, formula: &Formula, binder: &Binder) -> bool {
        match formula {
            Formula::NonNegative(term) => self.growth(term, binder) == Some(Growth::Unbounded),
            Formula::All(parts) => parts.iter().all(|part| self.arrives(part, binder)),
            Formula::Any(parts) => parts.iter().any(|part| self.arrives(part, binder)),
            _ => *formula == Formula::TRUE,
        }
    }

    /// How the term rises as the binder goes through its set, or `None` if it may fall.
    fn growth(&self, term: &Term, binder: &Binder) -> Option<Growth> {
        let rising = |term: &Term| self.growth(term, binder);
        let part = |(factor, times): &(Factor, i128)| match factor {
            _ if !Term::from(factor.clone()).mentions(binder.var) => Some(Growth::Bounded),
            Factor::Var(_) => (binder.set.direction()? == times.signum()).then_some(Growth::Unbounded),
            Factor::Apply(function, arguments) if *times > 0 => match (function, &arguments[..]) {
                (Function::Mul, [a, b]) if self.at_least(a, 0) && self.at_least(b, 0) => {
                    let (left, right) = (rising(a)?, rising(b)?);
                    let by = |growth: Growth, other| if self.at_least(other, 1) { growth } else { Growth::Bounded };
                    Some(left.min(right).max(by(left, b)).max(by(right, a)))
                }
                (Function::Div, [a, b]) if b.as_constant()? > 0 => rising(a),
                (Function::Pow, [a, b]) if a.as_constant().is_some_and(|a| a > 1) => rising(b),
                (Function::Pow, [a, b]) if b.as_constant()? > 0 && self.at_least(a, 0) => rising(a),
                (Function::Isqrt, [a]) => rising(a),
                (Function::Min, [a, b]) => Some(rising(a)?.min(rising(b)?)),
                (Function::Max, [a, b]) => Some(rising(a)?.max(rising(b)?)),
                _ => None,
            },
            _ => None,
        };
        term.parts().iter().try_fold(Growth::Bounded, |growth, each| Some(growth.max(part(each)?)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Growth {
    /// It never falls, and that is all that is known.
    Bounded,
    Unbounded,
}

impl Rewrite for &Knowledge {
    fn factor(&mut self, factor: &Factor) -> Term {
        let term = factor.descend(self);
        let Some(Factor::Apply(function, arguments)) = term.as_factor() else { return term };
        let ordered = |low: &Term, high: &Term| self.at_least(&(high - low), 0);
        match (function, &arguments[..]) {
            (Function::Min, [a, _]) | (Function::Max, [_, a]) if ordered(&arguments[0], &arguments[1]) => a.clone(),
            (Function::Min, [_, b]) | (Function::Max, [b, _]) if ordered(&arguments[1], &arguments[0]) => b.clone(),
            (Function::Abs, [a]) if self.at_least(a, 0) => a.clone(),
            _ => term,
        }
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        let formula = formula.descend(self);
        match &formula {
            Formula::Constant(_) => formula,
            _ if self.facts.contains(&formula) => Formula::TRUE,
            _ if self.facts.contains(&!&formula) => Formula::FALSE,
            Formula::NonNegative(term) if self.at_least(term, 0) => Formula::TRUE,
            Formula::NonNegative(term) | Formula::Zero(term) if self.at_least(&-term, 1) => Formula::FALSE,
            Formula::Zero(term) if self.at_least(term, 1) => Formula::FALSE,
            _ => formula,
        }
    }

    fn bound<T: Symbolic>(&mut self, binder: &Binder, scope: &T) -> (Binder, T) {
        let binder = Binder { var: binder.var, set: binder.set.rewrite(self) };
        // Facts about an outer variable of the same name say nothing of this one.
        let outer = Knowledge::of(self.facts.iter().filter(|fact| !fact.mentions(binder.var)));
        let scope = outer.and(&binder.constraint()).simplify(scope);
        (binder, scope)
    }
}
