//! Finds the tallies in a formula.
//!
//! `any(x > 1 for x in a)` becomes a count that is at least 1, `sum(a) % 2` a count of odd items, and the first index of
//! some kind a least value. Equal tallies are written alike, so that each gets one variable.

use itertools::Itertools;
use lastmove_game::Budget;
use lastmove_terms::{Binder, Factor, Formula, Function, Knowledge, Rewrite, Scoped, Set, Symbolic, Term, Var};

use super::tally::{
    COLUMN, INDEX, LARGEST_MODULUS, Tally, always, at_index, has_loop_variable, indices, is_bit, is_inside, item,
    places_read,
};
use crate::heaps::{LENGTH, is_item};

/// The most items after its own that a term may read.
const MOST_REACH: i128 = 3;

/// Rewrites each loop over the list that is a tally. The result is the same for every list without negative items.
pub fn tallied<T: Symbolic>(expression: &T, budget: &Budget) -> T {
    tallied_where(expression, &Formula::TRUE, budget)
}

/// The same, where the result need only be right if `given` holds. That reads no item.
pub fn tallied_where<T: Symbolic>(expression: &T, given: &Formula, budget: &Budget) -> T {
    let search = |factor: &&Factor| if let Factor::First(search) = factor { Some(as_key(search)) } else { None };
    let firsts = expression.factors().iter().filter_map(search).collect();
    expression.rewrite(&mut Tallying { given, firsts, budget })
}

/// A search without the name of its variable.
fn as_key(search: &Scoped<Formula>) -> (Set, Formula) {
    (search.binder.set.clone(), search.body.substitute(search.binder.var, INDEX))
}

struct Tallying<'a> {
    given: &'a Formula,
    /// The searches whose first success is asked for. Whether they succeed is then told by the same tally.
    firsts: Vec<(Set, Formula)>,
    budget: &'a Budget,
}

impl Tallying<'_> {
    fn always(&self, formula: &Formula) -> bool {
        always(&self.given.implies(formula.clone()), self.budget)
    }

    /// The lesser or the greater of two terms, as one of them if possible.
    fn extreme(&self, function: Function, a: &Term, b: &Term) -> Term {
        let beats = |one: &Term, other: &Term| {
            self.always(&if function == Function::Min { Formula::le(one, other) } else { Formula::ge(one, other) })
        };
        [(a, b), (b, a)]
            .into_iter()
            .find(|it| beats(it.0, it.1))
            .map_or_else(|| a.binary(function, b), |it| it.0.clone())
    }

    /// The end of a slice, without the bounds that can never apply.
    fn settled(&self, end: &Term) -> Term {
        let part = |(factor, times): &(Factor, i128)| match factor {
            Factor::Apply(function @ (Function::Min | Function::Max), pair) => {
                self.extreme(*function, &self.settled(&pair[0]), &self.settled(&pair[1])) * *times
            }
            _ => Term::from(factor.clone()) * *times,
        };
        end.parts().iter().fold(end.offset().into(), |sum, each| sum + part(each))
    }

    fn fold(&self, function: Function, binder: &Binder, body: &Term) -> Option<Term> {
        let Set::Range { start, stop: Some(stop), step } = &binder.set else { return None };
        if let (Function::Add, Some(each)) = (function, body.as_constant()) {
            let members = Tally { function, set: binder.set.clone(), each: 1.into() }.members();
            return Some(self.extreme(Function::Max, &members, &0.into()) * each);
        }
        let shifts: Option<Vec<i128>> = places_read(body).iter().map(|it| (it - binder.var).as_constant()).collect();
        let (shift, last) = shifts?.into_iter().minmax().into_option()?;
        let set = Set::Range { start: start + shift, stop: Some(stop + shift), step: *step };
        let each = body.substitute(binder.var, Term::from(INDEX) - shift).rewrite(&mut IndexRemainders);
        let (tally, reach) = (Tally { function, set, each }, last.checked_sub(shift)?);

        let is_nested = !Tally::all_in(body).is_empty() || body.mentions(INDEX) || tally.set.mentions(INDEX);
        let is_closed = !has_loop_variable(&tally.each) && !tally.set.has(is_item) && !is_nested;
        let (index, taken) = (Term::from(INDEX), tally.takes(&INDEX.into()));
        let is_near = Formula::ge(&index + reach, 0) & Formula::lt(&index, LENGTH);
        if !is_closed
            || reach > if tally.is_extreme() { 0 } else { MOST_REACH }
            || !self.always(&taken.implies(is_near))
        {
            return None;
        }
        // A term that reads beyond an end of the list is written out.
        let edges = (1..=reach).flat_map(|back| {
            let at_end = Term::from(LENGTH) - back;
            [(Term::from(-back), Formula::TRUE), (at_end.clone(), Formula::ge(at_end, 0))]
        });
        let edges = edges.map(|(index, is_new)| (is_new & tally.takes(&index), index));
        let edges = edges.filter(|(is_taken, _)| !self.always(&!is_taken));
        let edges = edges.map(|(is_taken, index)| Term::choose(is_taken, tally.at(&index), 0.into()));
        let fits = Formula::ge(&index, 0) & Formula::lt(index + reach, LENGTH);
        let each = if reach > 0 { Knowledge::of([&fits]).simplify(&tally.each) } else { tally.each.clone() };
        let inner = self.inside(Tally { each, ..tally.clone() }, &(taken & fits))?;
        Some(edges.fold(inner, |total, edge| tally.joined(total, edge, 1)))
    }

    /// The fold over the indices at which `taken` holds, all of which are inside the list.
    fn inside(&self, tally: Tally, taken: &Formula) -> Option<Term> {
        let inside = is_inside(&INDEX.into());
        let mut open = Knowledge::of([&inside]).simplify(taken).conjuncts().iter().map(as_remainder).collect_vec();
        for at in (0..open.len()).rev() {
            let part = open.remove(at);
            if !self.always(&(inside.clone() & Formula::all(open.clone())).implies(part.clone())) {
                open.insert(at, part);
            }
        }
        if tally.is_extreme() {
            let tally = if open.is_empty() { Tally::over_all(tally.function, tally.each) } else { tally };
            return Some(tally.term()).filter(|term| !has_loop_variable(term));
        }
        let is_sum = tally.function == Function::Add || is_bit(&tally.each);
        let (mut low, mut high, mut others) = (Term::from(0), Term::from(LENGTH), Vec::new());
        for part in open {
            let bound = if let Formula::NonNegative(term) = &part { Some(term).filter(|_| is_sum) } else { None };
            match bound.map(|term| (term.coefficient(INDEX), term - Term::from(INDEX) * term.coefficient(INDEX))) {
                Some((1, rest)) if !rest.mentions(INDEX) => {
                    low = self.extreme(Function::Max, &self.settled(&-rest), &low)
                }
                Some((-1, rest)) if !rest.mentions(INDEX) => {
                    high = self.extreme(Function::Min, &self.settled(&(rest + 1)), &high)
                }
                _ => others.push(part),
            }
        }
        let each = Term::choose(Formula::all(others), tally.each, 0.into());
        if has_loop_variable(&each) {
            return None;
        } else if !is_sum {
            return Some(Tally::over_all(Function::Xor, each).term());
        }
        let low = if low == 0.into() { low } else { self.extreme(Function::Min, &low, &high) };
        let sum = self.sum(&each, &high) - self.sum(&each, &low);
        Some(if tally.function == Function::Xor { sum.modulo(2) } else { sum })
    }

    /// Whether a search succeeds, and if so where it first does. Its tally has the end of the range for a failure.
    fn first(&self, search: &Scoped<Formula>) -> Option<(Formula, Term)> {
        let Scoped { binder: Binder { var, set: Set::Range { start, stop, step } }, body } = search else {
            return None;
        };
        if let (None, 1) = (stop, step) {
            // A `while` loop has the end of its range in its test.
            let end = |part: &Formula| match part {
                Formula::NonNegative(term) => Some(Term::from(*var) - term).filter(|end| !end.mentions(*var)),
                _ => None,
            };
            let (at, end) = body.disjuncts().iter().enumerate().find_map(|(at, part)| Some((at, end(part)?)))?;
            let others = body.disjuncts().iter().enumerate().filter(|part| part.0 != at).map(|part| part.1.clone());
            let binder = Binder { var: *var, set: Set::range(start, &end) };
            let (succeeds, first) = self.first(&Scoped { binder, body: Formula::any(others) })?;
            return Some((Formula::TRUE, Term::choose(succeeds, first, self.extreme(Function::Max, &end, start))));
        }
        let (stop, function) = (stop.as_ref()?, if *step > 0 { Function::Min } else { Function::Max });
        let first = self.fold(function, &search.binder, &Term::choose(body.clone(), (*var).into(), stop.clone()))?;
        Some((Formula::gt((stop - start) * step.signum(), 0) & Formula::unequal(&first, stop), first))
    }

    /// The sum over the indices below `stop`, with a tally for each part of the term.
    fn sum(&self, each: &Term, stop: &Term) -> Term {
        if stop.as_constant().is_some_and(|stop| stop <= 0) {
            return 0.into();
        }
        let part = |(factor, times): &(Factor, i128)| match self.simplest(factor) {
            Some(simpler) => self.sum(&simpler, stop) * *times,
            None => {
                Tally { function: Function::Add, set: Set::range(0, stop), each: factor.clone().into() }.term() * *times
            }
        };
        let is_plain = each.offset() == 0 || *stop == LENGTH.into();
        let members = if is_plain { stop.clone() } else { self.extreme(Function::Max, stop, &0.into()) };
        each.parts().iter().fold(members * each.offset(), |sum, each| sum + part(each))
    }

    /// One spelling for a test and its opposite, and for the ways to ask whether an item is odd.
    fn simplest(&self, factor: &Factor) -> Option<Term> {
        let (term, odd) = (Term::from(factor.clone()), item(INDEX).modulo(2));
        let is = |other: &Term| is_bit(&term) && term != *other && always(&Formula::equal(&term, other), self.budget);
        if let Some(parity) = [odd.clone(), -odd + 1].into_iter().find(is) {
            return Some(parity);
        }
        let Factor::If(choice) = factor else { return None };
        // `9 if x == 5 else 2 * x` is `2 * x`, less one for each 5.
        if let (Formula::Zero(test), None) = (&choice.test, choice.otherwise.as_constant())
            && test - test.offset() == item(INDEX)
            && let special = at_index(&INDEX.into(), &[(-test.offset()).into()])
            && let Some(extra) = (&choice.then - &choice.otherwise).replace(&special).as_constant()
        {
            return Some(Term::from(choice.test.clone()) * extra + &choice.otherwise);
        }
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
            Some(ref tally)
                if let (Function::Add, Some(stop)) = (tally.function, tally.stop())
                    && !is_bit(&tally.each)
                    && tally.each.as_applied(Function::Mod).is_none() =>
            {
                self.sum(&tally.each.modulo(modulus), stop) * *times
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
                (always(&is_large, self.budget) && body.rewrite(&mut counts) == Formula::FALSE)
                    .then_some(Formula::TRUE)?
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

/// Writes each test of the index's remainder as [`as_remainder`] does, wherever a move has shifted it to.
struct IndexRemainders;

impl Rewrite for IndexRemainders {
    fn factor(&mut self, factor: &Factor) -> Term {
        factor.descend(self)
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        let is_index = |term: &Term| term - term.offset() == INDEX.into();
        match formula {
            Formula::Divides(_, term) if is_index(term) => as_remainder(formula),
            Formula::Zero(term)
                if let Some([index, modulus]) = (term - term.offset()).as_applied(Function::Mod)
                    && is_index(index)
                    && modulus.as_constant().is_some_and(|modulus| (0..modulus).contains(&-term.offset())) =>
            {
                as_remainder(&Formula::divides(modulus, index + term.offset()))
            }
            _ => formula.descend(self),
        }
    }
}

impl Rewrite for Tallying<'_> {
    fn factor(&mut self, factor: &Factor) -> Term {
        if Tally::of(factor).is_some() {
            return factor.clone().into();
        }
        let term = factor.descend(self);
        match term.as_factor() {
            Some(Factor::Fold(function, fold)) => self.fold(*function, &fold.binder, &fold.body).unwrap_or(term),
            Some(Factor::First(search)) if let Some((succeeds, first)) = self.first(search) => {
                Term::choose(succeeds, first, 0.into())
            }
            Some(Factor::Apply(Function::Mod, pair)) => self.residue(&pair[0], &pair[1]).modulo(&pair[1]),
            _ => term,
        }
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        let is_first = matches!(formula, Formula::Exists(search) if self.firsts.contains(&as_key(search)));
        let formula = formula.descend(self);
        match &formula {
            Formula::Exists(search) if is_first && let Some((succeeds, _)) = self.first(search) => succeeds,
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
