//! Recognises games that move by divisors: each clause is read as tests and a target that are linear in the heap,
//! a divisor of it and their quotient.

use lastmove_reader::Clause;
use lastmove_terms::{Factor, Formula, Function, Set, Symbolic, Term, Var};

use super::inequality::{Rising, bounds, conditions, unfolded};
use super::{HEAP, Relation, listed};
use crate::divisors::{Divisors, Family, Form, Property, Test};

pub fn recognise(relation: &Relation) -> Option<Divisors> {
    let families: Vec<Family> = relation.clauses.iter().map(read).collect::<Option<_>>()?;
    families.iter().find(|family| family.any_divisor)?;
    // Every number divides 0, so the families say nothing of it.
    let least = usize::from(!listed(&mut relation.sampler()?, &[0], 1).is_some_and(<[i64]>::is_empty));
    Some(Divisors { families, least })
}

fn read(clause: &Clause) -> Option<Family> {
    let conditions = conditions(clause);
    let divisor = match &clause.binders[..] {
        [] => Var::fresh(),
        [binder] if matches!(binder.set, Set::Range { .. } | Set::Divisors(_)) => binder.var,
        _ => return None,
    };
    let (divides, any_divisor) = (Formula::divides(divisor, HEAP), !clause.binders.is_empty());
    let positive = bounds(conditions.conjuncts(), divisor).0.is_some_and(|least| least >= 1);
    if any_divisor && !(positive && conditions.conjuncts().contains(&divides)) {
        return None;
    }
    let factors = Factors { divisor, quotient: Var::fresh() };
    let mut family = Family { any_divisor, target: factors.form(clause.parts.first()?.first()?)?, ..Family::default() };
    let conditions = unfolded(&factors.named(&conditions), &|term| Rising { var: divisor, least: 1 }.is_natural(term));
    for conjunct in conditions.conjuncts().iter().filter(|&conjunct| *conjunct != divides) {
        match conjunct {
            Formula::NonNegative(term) => family.not_negative.push(factors.sign(term)?),
            Formula::Not(inner) => family.tests.push(factors.test(inner, false)?),
            _ => family.tests.push(factors.test(conjunct, true)?),
        }
    }
    Some(family)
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

    fn form(&self, term: &Term) -> Option<Form> {
        let (term, vars) = (self.named(term), [HEAP, self.divisor, self.quotient]);
        let linear = term.parts().iter().all(|(factor, _)| vars.iter().any(|&var| *factor == Factor::Var(var)));
        let [heap, divisor, quotient] = vars.map(|var| term.coefficient(var).try_into().ok().filter(|_| linear));
        Some(Form { heap: heap?, divisor: divisor?, quotient: quotient?, constant: term.offset().try_into().ok()? })
    }

    /// A form that is negative, zero or positive as the term is. Trial division compares `d * d` with the heap,
    /// which is to compare `d` with the quotient.
    fn sign(&self, term: &Term) -> Option<Form> {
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
