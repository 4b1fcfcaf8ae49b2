//! The little algebra that takes the bounds of a loop to one form, however they were written.

use lastmove_reader::Clause;
use lastmove_terms::{Factor, Formula, Function, Symbolic, Term, Var};

use super::HEAP;

/// All that a clause asks of the fields and its bound variables, apart from being a power.
pub fn conditions(clause: &Clause) -> Formula {
    Formula::all(clause.binders.iter().map(|binder| binder.constraint())) & clause.guard.clone()
}

/// The least and the greatest value that the conjuncts evidently allow a variable.
pub fn bounds(conjuncts: &[Formula], var: Var) -> (Option<i128>, Option<i128>) {
    let bound = |conjunct: &Formula, sign: i128| match conjunct {
        Formula::NonNegative(term) if term.parts() == [(Factor::Var(var), sign)] => Some(-sign * term.offset()),
        Formula::Prime(term) if sign == 1 && term.as_var() == Some(var) => Some(2),
        _ => None,
    };
    let each = |sign| conjuncts.iter().filter_map(move |conjunct| bound(conjunct, sign));
    let excluded = |value: &i128| conjuncts.contains(&Formula::unequal(var, *value));
    (each(1).max().and_then(|least| (least..=least.checked_add(64)?).find(|value| !excluded(value))), each(-1).min())
}

/// Rewrites inequalities about a `min`, quotient, root or length of the heap as inequalities about the heap, which
/// is not negative. `natural` must hold only of terms that are not negative.
pub fn unfolded(formula: &Formula, natural: &impl Fn(&Term) -> bool) -> Formula {
    let unfold = |conjunct: &Formula| match conjunct {
        Formula::NonNegative(term) => term.parts().iter().find_map(|part| unfold_part(term, part, natural)),
        _ => (*conjunct == Formula::unequal(HEAP, 0)).then(|| Formula::ge(HEAP, 1)),
    };
    let each = |conjunct: &Formula| unfold(conjunct).map_or_else(|| conjunct.clone(), |new| unfolded(&new, natural));
    Formula::all(formula.conjuncts().iter().map(each))
}

/// An equivalent of `term >= 0` in which this part of it is taken apart.
fn unfold_part(term: &Term, (factor, times): &(Factor, i128), natural: &impl Fn(&Term) -> bool) -> Option<Formula> {
    let (whole, heap) = (Term::from(factor.clone()), Term::from(HEAP));
    let Factor::Apply(function, arguments) = factor else { return None };
    // The inequality is `times * factor >= least`.
    let least = &whole * *times - term;
    let is_natural = |term: &Term| natural(term) || (term - &heap).as_constant().is_some_and(|more| more >= 0);
    Some(match (function, &arguments[..], *times) {
        (Function::Min, [a, b], 1..) | (Function::Max, [a, b], ..0) => {
            Formula::ge(a * *times, &least) & Formula::ge(b * *times, &least)
        }
        _ if !whole.mentions(HEAP) => return None,
        (Function::Div, [a, by], 1) if by.as_constant()? > 0 => Formula::ge(a, &least * by),
        (Function::Div, [a, by], -1) if by.as_constant()? > 0 => Formula::lt(a, (-&least + 1) * by),
        (Function::Isqrt, [a], 1) if natural(&least) && is_natural(a) => Formula::ge(a, &least * &least),
        (Function::BitLength, [a], 1) if natural(&(&least - 1)) && is_natural(a) => {
            Formula::ge(a, Term::from(2).binary(Function::Pow, &least - 1))
        }
        _ => return None,
    })
}

/// A variable that is at least `least`.
#[derive(Clone, Copy)]
pub struct Rising {
    pub var: Var,
    pub least: i128,
}

/// `slope * j + intercept`, where `j` counts up from the variable's least value.
type Line = (i128, i128);

impl Rising {
    /// Whether the term is evidently never negative.
    pub fn is_natural(self, term: &Term) -> bool {
        self.natural_line(term).is_some()
    }

    fn natural_line(self, term: &Term) -> Option<Line> {
        self.line_below(term).filter(|&(slope, intercept)| slope >= 0 && intercept >= 0)
    }

    /// A line that the term is never below.
    fn line_below(self, term: &Term) -> Option<Line> {
        term.parts().iter().try_fold((0, term.offset()), |(slope, intercept): Line, (factor, times)| {
            let (a, b) = match factor {
                Factor::Var(var) if *var == self.var => (1, self.least),
                Factor::Apply(function, arguments) if *times > 0 => self.line_below_function(*function, arguments)?,
                _ => return None,
            };
            Some((slope.checked_add(a.checked_mul(*times)?)?, intercept.checked_add(b.checked_mul(*times)?)?))
        })
    }

    fn line_below_function(self, function: Function, arguments: &[Term]) -> Option<Line> {
        // (aj + b)(cj + d) >= (ac + ad + bc)j + bd, as j² >= j.
        let product = |(a, b): Line, (c, d): Line| {
            Some((a.checked_mul(c.checked_add(d)?)?.checked_add(b.checked_mul(c)?)?, b.checked_mul(d)?))
        };
        let [left, right] = arguments else { return None };
        let (line, (slope, intercept)) = (self.natural_line(left)?, self.natural_line(right)?);
        match (function, left.as_constant(), right.as_constant()) {
            (Function::Mul, ..) => product(line, (slope, intercept)),
            (Function::Div, _, Some(by @ 1..)) => Some((line.0 / by, line.1 / by)),
            (Function::Pow, _, Some(exponent @ 0..64)) => {
                (0..exponent).try_fold((0, 1), |power, _| product(power, line))
            }
            // b^(sj) >= 1 + sj, by Bernoulli's inequality.
            (Function::Pow, Some(base @ 2..), _) => {
                product((0, base.checked_pow(intercept.try_into().ok()?)?), (slope, 1))
            }
            _ => None,
        }
    }
}
