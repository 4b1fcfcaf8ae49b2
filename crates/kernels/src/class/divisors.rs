//! Recognises games that move by divisors: each clause is read as tests and a target that are linear in the heap,
//! a divisor of it and their quotient.

use lastmove_reader::Clause;
use lastmove_terms::{Binder, Factor, Formula, Function, Set, Symbolic, Term, Var};

use super::inequality::{LowerBounds, change_of_variable, conditions, least_value};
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
        for case in
            cases(&respelt(&conditions(clause))).ok_or(mismatch("the move has too many conditions joined by `or`"))?
        {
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

/// An equivalent formula, in which divisibility and primes have one spelling each.
fn respelt(formula: &Formula) -> Formula {
    match formula {
        Formula::All(parts) => Formula::all(parts.iter().map(respelt)),
        Formula::Any(parts) => Formula::any(parts.iter().map(respelt)),
        Formula::Not(inner) => !respelt(inner),
        Formula::Divides(by, multiple) if multiple + by == HEAP.into() => Formula::divides(by, HEAP),
        Formula::Zero(term) => multiplied_back(formula, term).unwrap_or_else(|| formula.clone()),
        Formula::Exists(search) => trial_division(&search.binder, &search.body).unwrap_or_else(|| formula.clone()),
        _ => formula.clone(),
    }
}

/// `n // d * d == n` says that `d` divides `n`.
fn multiplied_back(equation: &Formula, term: &Term) -> Option<Formula> {
    let [n, d] = term.factors().into_iter().find_map(|factor| factor.as_applied(Function::Div))? else { return None };
    (*equation == Formula::equal(n.binary(Function::Div, d) * d, n)).then(|| Formula::divides(d, n))
}

/// A number has a divisor from 2 up to its root, its half or just below itself exactly when it is composite.
fn trial_division(trial: &Binder, test: &Formula) -> Option<Formula> {
    let Formula::Divides(by, n) = test else { return None };
    let stops = [n.unary(Function::Isqrt) + 1, n.binary(Function::Div, 2) + 1, n.clone()];
    let is_trial = *by == trial.term() && stops.into_iter().any(|stop| trial.set == Set::range(2, stop));
    is_trial.then(|| Formula::ge(n, 2) & !Formula::prime(n.clone()))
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
    let var = match &clause.binders[..] {
        [] => Var::fresh(),
        [binder] if matches!(binder.set, Set::Range { .. } | Set::Divisors(_)) => binder.var,
        [_] => return Err(NO_DIVISORS),
        _ => return Err("the move lies within two loops"),
    };
    let [target] = &clause.parts.concat()[..] else { return Err("a move does not leave one heap") };

    // A loop over what is left, with a test such as `n % (n - left) == 0`, becomes one over what is taken.
    let change = case.conjuncts().iter().find_map(|conjunct| match conjunct {
        Formula::Divides(by, multiple) if *multiple == HEAP.into() => change_of_variable(var, by),
        _ => None,
    });
    let (divisor, value) = change.unwrap_or((var, var.into()));
    let (case, target) = (case.substitute(var, &value), target.substitute(var, &value));

    let divides = Formula::divides(divisor, HEAP);
    let any_divisor = !clause.binders.is_empty();
    let is_positive = least_value(case.conjuncts(), divisor).is_some_and(|least| least >= 1);
    if any_divisor && !(is_positive && case.conjuncts().contains(&divides)) {
        return Err(NO_DIVISORS);
    }

    let factors = Factors { divisor, quotient: Var::fresh() };
    let target = factors.form(&target);
    let target = target.ok_or("the heap that is left is not linear in the heap, the divisor and their quotient")?;
    let mut family = Family { any_divisor, target, ..Family::default() };

    const UNKNOWN_TEST: &str = "a condition is no comparison, residue or test for a prime";
    let bounds = LowerBounds::default().and(HEAP, 0).and(divisor, 1);
    for conjunct in bounds.unfold(&factors.named(&case)).conjuncts().iter().filter(|&conjunct| *conjunct != divides) {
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
