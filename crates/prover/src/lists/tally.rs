//! What a formula says of a whole list, as a few numbers: sums, xors, least and greatest values over its items.
//!
//! `any(x > 1 for x in a)` becomes a count that is at least 1, and `sum(a) % 2` a count of odd items. Equal tallies are
//! written alike, so that each gets one variable.

use itertools::Itertools;
use lastmove_game::Budget;
use lastmove_terms::{Binder, Decider, Factor, Formula, Function, Knowledge, Rewrite, Set, Symbolic, Term, Var};

use crate::heaps::{LENGTH, is_item};

/// The index in a tally.
pub const INDEX: Var = Var(LENGTH.0 - 1);
/// The power of two that picks one column of the items' binary digits.
pub const COLUMN: Var = Var(LENGTH.0 - 2);

/// The largest modulus for the count of ones in a column.
const LARGEST_MODULUS: i128 = 8;

/// The item at an index. It is zero outside the list.
pub fn item(index: impl Into<Term>) -> Term {
    index.into().unary(Function::Item)
}

pub fn indices() -> Set {
    Set::range(0, LENGTH)
}

pub fn is_inside(index: &Term) -> Formula {
    Formula::ge(index, 0) & Formula::lt(index, LENGTH)
}

/// That `test`, which speaks of [`INDEX`], holds at every index.
pub fn everywhere(test: &Formula) -> Formula {
    !Formula::exists(&[Binder { var: INDEX, set: indices() }], !test)
}

/// The indices at which an expression reads the list.
pub fn places_read(expression: &impl Symbolic) -> Vec<Term> {
    expression.factors().into_iter().filter_map(|factor| Some(factor.as_applied(Function::Item)?[0].clone())).collect()
}

/// Whether the variable of some loop around the expression occurs in it.
pub fn has_loop_variable(expression: &impl Symbolic) -> bool {
    let bound = expression.bound();
    expression.has(|factor| matches!(factor, Factor::Var(var) if var.is_fresh() && !bound.contains(var)))
}

/// Whether the formula holds for every list, whatever its items are.
pub fn always(formula: &Formula, budget: &Budget) -> bool {
    let items = formula.factors().into_iter().filter(|factor| is_item(factor));
    let names = items.map(|factor| (factor.clone(), Var::fresh().into())).collect_vec();
    let (formula, length) = (formula.replace(&names), Formula::ge(LENGTH, 0));
    !formula.has(is_item) && Decider::light(budget).refutes(&(length & !formula)) == Ok(true)
}

/// A fold over some indices of the list. That of a sum or an xor goes over all.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tally {
    pub function: Function,
    pub set: Set,
    /// It reads the list only at [`INDEX`].
    pub each: Term,
}

impl Tally {
    pub fn over_all(function: Function, each: Term) -> Self {
        Self { function, set: indices(), each }
    }

    pub fn of(factor: &Factor) -> Option<Self> {
        let Factor::Fold(function, fold) = factor else { return None };
        let tally = || Self { function: *function, set: fold.binder.set.clone(), each: fold.body.clone() };
        (fold.binder.var == INDEX).then(tally)
    }

    pub fn all_in(expression: &impl Symbolic) -> Vec<Self> {
        expression.factors().into_iter().filter_map(Self::of).collect()
    }

    pub fn term(&self) -> Term {
        Term::fold(self.function, self.binder(), self.each.clone())
    }

    fn binder(&self) -> Binder {
        Binder { var: INDEX, set: self.set.clone() }
    }

    /// Whether the item at this index takes part.
    pub fn takes(&self, index: &Term) -> Formula {
        self.binder().constraint().substitute(INDEX, index)
    }

    /// How many items take part.
    pub fn members(&self) -> Term {
        match &self.set {
            Set::Range { start, stop: Some(stop), step } => {
                ((stop - start) * step.signum() + (step.abs() - 1)).binary(Function::Div, step.abs())
            }
            _ => 0.into(),
        }
    }

    /// What `value` gives at this index.
    pub fn of_value(&self, index: &Term, value: &Term) -> Term {
        let own = Factor::Apply(Function::Item, [INDEX.into()].into());
        self.each.replace(&[(own, value.clone()), (Factor::Var(INDEX), index.clone())])
    }

    pub fn at(&self, index: &Term) -> Term {
        self.of_value(index, &item(index))
    }

    /// Whether the order of the items is of no account.
    pub fn is_symmetric(&self) -> bool {
        self.set == indices() && !self.of_value(&INDEX.into(), &Var::fresh().into()).mentions(INDEX)
    }

    pub fn is_extreme(&self) -> bool {
        matches!(self.function, Function::Min | Function::Max)
    }

    /// For the count of ones in a [`COLUMN`], the modulus under which alone it occurs.
    pub fn column_modulus(&self) -> Option<i128> {
        self.each.as_applied(Function::Mod).filter(|_| self.each.mentions(COLUMN))?[1].as_constant()
    }

    /// `total` with `amount` put in or, for a `sign` of -1, taken out.
    pub fn joined(&self, total: Term, amount: Term, sign: i128) -> Term {
        if self.function == Function::Add { total + amount * sign } else { total.binary(Function::Xor, amount) }
    }

    /// The same as [`Tally::of_value`], up to the modulus of a column.
    pub fn share(&self, index: &Term, value: &Term) -> Term {
        let amount = self.of_value(index, value);
        match (self.column_modulus(), amount.as_applied(Function::Mod)) {
            (Some(_), Some([bit, _])) => bit.clone(),
            _ => amount,
        }
    }
}

/// Rewrites each loop over the list that is a tally. The result is the same for every list without negative items.
pub fn tallied<T: Symbolic>(expression: &T, budget: &Budget) -> T {
    expression.rewrite(&mut Tallying(budget))
}

struct Tallying<'a>(&'a Budget);

impl Tallying<'_> {
    fn fold(&self, function: Function, binder: &Binder, body: &Term) -> Option<Term> {
        let Set::Range { start, stop: Some(stop), step } = &binder.set else { return None };
        let shift = (places_read(body).into_iter().exactly_one().ok()? - binder.var).as_constant()?;
        let set = Set::Range { start: start + shift, stop: Some(stop + shift), step: *step };
        let mut tally = Tally { function, set, each: body.substitute(binder.var, Term::from(INDEX) - shift) };
        let (inside, taken) = (is_inside(&INDEX.into()), tally.takes(&INDEX.into()));
        let is_nested = !Tally::all_in(body).is_empty() || body.mentions(INDEX) || tally.set.mentions(INDEX);
        let is_closed = !has_loop_variable(&tally.term()) && !tally.set.has(is_item) && !is_nested;
        if !is_closed || !always(&taken.implies(inside.clone()), self.0) {
            return None;
        }
        let mut open = Knowledge::of([&inside]).simplify(&taken).conjuncts().iter().map(as_remainder).collect_vec();
        for at in (0..open.len()).rev() {
            let part = open.remove(at);
            if !always(&(inside.clone() & Formula::all(open.clone())).implies(part.clone()), self.0) {
                open.insert(at, part);
            }
        }
        let open = Formula::all(open);
        if open == Formula::TRUE || !tally.is_extreme() {
            tally = Tally::over_all(function, Term::choose(open, tally.each, 0.into()));
        }
        Some(match function {
            Function::Add => self.sum(&tally.each),
            Function::Xor if is_bit(&tally.each) => self.sum(&tally.each).modulo(2),
            _ => tally.term(),
        })
    }

    /// The sum over all items, with a tally for each part of the term.
    fn sum(&self, each: &Term) -> Term {
        let part = |(factor, times): &(Factor, i128)| match self.simplest(factor) {
            Some(simpler) => self.sum(&simpler) * *times,
            None => Tally::over_all(Function::Add, factor.clone().into()).term() * *times,
        };
        each.parts().iter().fold(Term::from(LENGTH) * each.offset(), |sum, each| sum + part(each))
    }

    /// One spelling for a test and its opposite, and for the ways to ask whether an item is odd.
    fn simplest(&self, factor: &Factor) -> Option<Term> {
        let (term, odd) = (Term::from(factor.clone()), item(INDEX).modulo(2));
        let is = |other: &Term| is_bit(&term) && term != *other && always(&Formula::equal(&term, other), self.0);
        if let Some(parity) = [odd.clone(), -odd + 1].into_iter().find(is) {
            return Some(parity);
        }
        let Factor::If(choice) = factor else { return None };
        let (then, otherwise) = (choice.then.as_constant()?, choice.otherwise.as_constant()?);
        let count = match &choice.test {
            Formula::NonNegative(term) if term.parts()[0].1 < 0 => -Term::from(!&choice.test) + 1,
            _ if (then, otherwise) == (1, 0) => return None,
            test => test.clone().into(),
        };
        Some(count * (Term::from(then) - otherwise) + otherwise)
    }

    /// A term with the same remainder, in which sums are of remainders.
    fn residue(&self, term: &Term, modulus: &Term) -> Term {
        let part = |(factor, times): &(Factor, i128)| match Tally::of(factor) {
            Some(Tally { function: Function::Add, each, .. })
                if !is_bit(&each) && each.as_applied(Function::Mod).is_none() =>
            {
                self.sum(&each.modulo(modulus)) * *times
            }
            _ => Term::from(factor.clone()) * *times,
        };
        match modulus.as_constant() {
            Some(2..) => term.parts().iter().fold(term.offset().into(), |sum, each| sum + part(each)),
            _ => term.clone(),
        }
    }

    /// A search through the binary digits, whose body counts the ones in each column up to a modulus.
    fn columns(&self, bit: &Binder, body: &Formula) -> Option<Formula> {
        let Set::Range { start, stop: Some(stop), step: 1 } = &bit.set else { return None };
        let mut counts = ColumnCounts { bit: bit.var, absent: false };
        let counted = body.rewrite(&mut counts);
        if *start != 0.into() || counted.mentions(bit.var) || !counted.mentions(COLUMN) || body.mentions(COLUMN) {
            return None;
        }
        let (most, largest) = (Var::fresh(), Tally::over_all(Function::Max, item(INDEX)).term());
        let bound = match (stop.as_constant(), stop.as_applied(Function::BitLength)) {
            (Some(bits @ 0..=100), _) => Formula::lt(COLUMN, 1 << bits),
            // Beyond the largest item no column has a one.
            (_, Some([size])) => {
                let size = size.replace(&[(largest.as_factor()?.clone(), most.into())]);
                let is_large = (Formula::ge(LENGTH, 1) & Formula::ge(most, 0)).implies(Formula::ge(size, most));
                counts.absent = true;
                (always(&is_large, self.0) && body.rewrite(&mut counts) == Formula::FALSE).then_some(Formula::TRUE)?
            }
            _ => return None,
        };
        Some(Formula::exists(&[Binder { var: COLUMN, set: Set::Powers(2) }], bound & counted))
    }
}

/// `i % 2 == 1` for `(i - 1) % 2 == 0`.
fn as_remainder(test: &Formula) -> Formula {
    match test {
        Formula::Divides(modulus, term) if let Some(modulus @ 1..) = modulus.as_constant() => {
            Formula::equal((term - term.offset()).modulo(modulus), (-term.offset()).rem_euclid(modulus))
        }
        _ => test.clone(),
    }
}

pub fn is_bit(term: &Term) -> bool {
    Knowledge::default().shows(&(Formula::ge(term, 0) & Formula::le(term, 1)))
}

impl Rewrite for Tallying<'_> {
    fn factor(&mut self, factor: &Factor) -> Term {
        if Tally::of(factor).is_some() {
            return factor.clone().into();
        }
        let term = factor.descend(self);
        match term.as_factor() {
            Some(Factor::Fold(function, fold)) => self.fold(*function, &fold.binder, &fold.body).unwrap_or(term),
            Some(Factor::Apply(Function::Mod, pair)) => self.residue(&pair[0], &pair[1]).modulo(&pair[1]),
            _ => term,
        }
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        let formula = formula.descend(self);
        match &formula {
            Formula::Divides(modulus, term) => Formula::divides(modulus, self.residue(term, modulus)),
            Formula::Exists(search) => {
                let count = self.fold(Function::Add, &search.binder, &search.body.clone().into());
                let some = count.map(|count| Formula::ge(count, 1));
                some.or_else(|| self.columns(&search.binder, &search.body)).unwrap_or(formula)
            }
            _ => formula,
        }
    }
}

/// Replaces `sum(x >> bit & 1 for x in a)` where only its remainder matters: by a tally, or by zero if `absent`.
struct ColumnCounts {
    bit: Var,
    absent: bool,
}

impl ColumnCounts {
    fn count(&self, term: &Term, modulus: &Term) -> Option<Term> {
        let Factor::Fold(Function::Add, fold) = term.as_factor()? else { return None };
        let power = Term::from(2).binary(Function::Pow, self.bit);
        let is_count =
            fold.binder.set == indices() && fold.body == item(fold.binder.var).binary(Function::Div, power).modulo(2);
        if !is_count || !(2..=LARGEST_MODULUS).contains(&modulus.as_constant()?) {
            return None;
        }
        let one = Term::from(Formula::unequal(item(INDEX).binary(Function::And, COLUMN), 0));
        Some(if self.absent { 0.into() } else { Tally::over_all(Function::Add, one.modulo(modulus)).term() })
    }
}

impl Rewrite for ColumnCounts {
    fn factor(&mut self, factor: &Factor) -> Term {
        match factor.as_applied(Function::Mod) {
            Some([term, modulus]) if let Some(count) = self.count(term, modulus) => count.modulo(modulus),
            _ => factor.descend(self),
        }
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        match formula {
            Formula::Divides(modulus, term) if let Some(count) = self.count(term, modulus) => {
                Formula::divides(modulus, count)
            }
            _ => formula.descend(self),
        }
    }
}

/// Puts a term in the place of each tally.
pub struct ByTally<F>(pub F);

impl<F: FnMut(&Tally) -> Term> Rewrite for ByTally<F> {
    fn factor(&mut self, factor: &Factor) -> Term {
        match Tally::of(factor) {
            Some(tally) => self.0(&tally),
            None => factor.descend(self),
        }
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        formula.descend(self)
    }
}
