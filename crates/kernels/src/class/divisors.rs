//! Recognises games that move by divisors: each clause is read as tests and a target that are linear in the heap,
//! a divisor of it and their quotient.

use lastmove_reader::Clause;
use lastmove_terms::{Factor, Formula, Function, Set, Symbolic, Term, Var};

use super::inequality::{LowerBounds, conditions, least_value};
use super::relation::{HEAP, Mismatch, Relation};
use crate::divisors::{Divisors, Family, LinearForm, Property, Test};

/// The most families that the `or`s of one clause may be taken apart into.
const MOST_CASES: usize = 16;

pub fn recognise(relation: &Relation) -> Result<Divisors, Mismatch> {
    relation.require_one_heap()?;
    relation.require_no_splits()?;
    let mut families = Vec::new();
    for clause in &relation.clauses {
        let mismatch = |reason| Mismatch::at(clause.span, reason);
        for case in cases(&conditions(clause)).ok_or(mismatch("the move has too many conditions joined by `or`"))? {
            families.push(read(clause, &case).map_err(mismatch)?);
        }
    }
    if !families.iter().any(|family| family.any_divisor) {
        return Err(Mismatch::because("no loop is over the divisors of the heap"));
    }
    // Every number divides 0, so the families say nothing of it.
    let zero_is_stuck = relation.sampler()?.moves(&[0], 1).is_ok_and(<[i64]>::is_empty);
    Ok(Divisors { families, least: usize::from(!zero_is_stuck) })
}

/// Formulas without `or`, one of which holds exactly where this one does. They may overlap, as a move that is listed
/// twice does no harm.
fn cases(formula: &Formula) -> Option<Vec<Formula>> {
    let mut all = match formula {
        Formula::Any(parts) => parts.iter().map(cases).collect::<Option<Vec<_>>>()?.concat(),
        Formula::All(parts) => parts.iter().try_fold(vec![Formula::TRUE], |earlier, part| {
            let later = cases(part).filter(|later| earlier.len() * later.len() <= MOST_CASES)?;
            Some(earlier.iter().flat_map(|a| later.iter().map(|b| a.clone() & b.clone())).collect())
        })?,
        _ => vec![formula.clone()],
    };
    all.retain(|case| *case != Formula::FALSE);
    Some(all).filter(|all| all.len() <= MOST_CASES)
}

/// The moves of a clause under one case of its conditions, or why they are no family.
fn read(clause: &Clause, case: &Formula) -> Result<Family, &'static str> {
    const NO_DIVISORS: &str = "the loop is not over the divisors of the heap";
    let divisor = match &clause.binders[..] {
        [] => Var::fresh(),
        [binder] if matches!(binder.set, Set::Range { .. } | Set::Divisors(_)) => binder.var,
        [_] => return Err(NO_DIVISORS),
        _ => return Err("the move lies within two loops"),
    };
    let divides = Formula::divides(divisor, HEAP);
    let any_divisor = !clause.binders.is_empty();
    let is_positive = least_value(case.conjuncts(), divisor).is_some_and(|least| least >= 1);
    if any_divisor && !(is_positive && case.conjuncts().contains(&divides)) {
        return Err(NO_DIVISORS);
    }

    let factors = Factors { divisor, quotient: Var::fresh() };
    let target = clause.parts.first().and_then(|part| factors.form(part.first()?));
    let target = target.ok_or("the heap that is left is not linear in the heap, the divisor and their quotient")?;
    let mut family = Family { any_divisor, target, ..Family::default() };

    const UNKNOWN_TEST: &str = "a condition is no comparison, residue or test for a prime";
    let bounds = LowerBounds::default().and(HEAP, 0).and(divisor, 1);
    for conjunct in bounds.unfold(&factors.named(case)).conjuncts().iter().filter(|&conjunct| *conjunct != divides) {
        match conjunct {
            Formula::NonNegative(term) => family.not_negative.push(factors.sign(term).ok_or(UNKNOWN_TEST)?),
            Formula::Not(inner) => family.tests.push(factors.test(inner, false).ok_or(UNKNOWN_TEST)?),
            _ => family.tests.push(factors.test(conjunct, true).ok_or(UNKNOWN_TEST)?),
        }
    }
    Ok(family)
}

/// Two positive variables whose product is the heap.
struct Factors {
    divisor: Var,
    quotient: Var,
}

impl Factors {
    fn named<T: Symbolic>(&self, expression: &T) -> T {
        let quotient = Factor::Apply(Function::Div, [HEAP.into(), self.divisor.into()].into());
        expression.replace(&[(quotient, self.quotient.into())])
    }

    fn form(&self, term: &Term) -> Option<LinearForm> {
        let (term, vars) = (self.named(term), [HEAP, self.divisor, self.quotient]);
        let linear = term.parts().iter().all(|(factor, _)| vars.iter().any(|&var| *factor == Factor::Var(var)));
        let [heap, divisor, quotient] = vars.map(|var| term.coefficient(var).try_into().ok().filter(|_| linear));
        Some(LinearForm {
            heap: heap?,
            divisor: divisor?,
            quotient: quotient?,
            constant: term.offset().try_into().ok()?,
        })
    }

    /// A form that is negative, zero or positive as the term is. Trial division compares `d * d` with the heap,
    /// which is to compare `d` with the quotient.
    fn sign(&self, term: &Term) -> Option<LinearForm> {
        let (d, q) = (Term::from(self.divisor), Term::from(self.quotient));
        let scaled = |sign: i128| (*term == (Term::from(HEAP) - &d * &d) * sign).then(|| (&q - &d) * sign);
        self.form(&scaled(1).or_else(|| scaled(-1)).unwrap_or_else(|| term.clone()))
    }

    fn test(&self, atom: &Formula, expected: bool) -> Option<Test> {
        let is_factor = |term: &Term| term.as_var().is_some();
        let (of, property) = match atom {
            Formula::Zero(term) => match (term - term.offset()).as_applied(Function::Mod) {
                Some([of, by]) if (0..by.as_constant()?).contains(&-term.offset()) => {
                    return self.test(&Formula::Divides(by.clone(), of + term.offset()), expected);
                }
                _ => (self.sign(term)?, Property::Zero),
            },
            Formula::Prime(term) if is_factor(term) => (self.form(term)?, Property::Prime),
            Formula::Divides(by, term) => (self.form(term)?, Property::MultipleOf(by.as_constant()?.try_into().ok()?)),
            _ => return None,
        };
        Some(Test { of, property, expected })
    }
}
