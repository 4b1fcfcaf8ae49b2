//! The little algebra that takes the bounds of a loop to one form, however they were written.

use lastmove_reader::Clause;
use lastmove_terms::{Factor, Formula, Function, Symbolic, Term, Var};

use super::polynomial;
use super::relation::HEAP;

/// How many values in a row may be excluded by `!=` at the start of a loop.
const MOST_EXCLUDED: i128 = 64;

/// All that a clause asks of the fields and its bound variables, apart from being a power.
pub fn conditions(clause: &Clause) -> Formula {
    Formula::all(clause.binders.iter().map(|binder| binder.constraint())) & clause.guard.clone()
}

/// The least value that the conjuncts evidently allow a variable.
pub fn least_value(conjuncts: &[Formula], var: Var) -> Option<i128> {
    let bound = |conjunct: &Formula| match conjunct {
        Formula::NonNegative(term) if term.parts() == [(Factor::Var(var), 1)] => Some(-term.offset()),
        Formula::Prime(term) if term.as_var() == Some(var) => Some(2),
        _ => None,
    };
    let least = conjuncts.iter().filter_map(bound).max()?;
    (least..=least.checked_add(MOST_EXCLUDED)?).find(|&value| !conjuncts.contains(&Formula::unequal(var, value)))
}

/// The greatest value that the conjuncts evidently allow a variable.
pub fn greatest_value(conjuncts: &[Formula], var: Var) -> Option<i128> {
    let bound = |conjunct: &Formula| match conjunct {
        Formula::NonNegative(term) if term.parts() == [(Factor::Var(var), -1)] => Some(term.offset()),
        Formula::Zero(term) if term.parts() == [(Factor::Var(var), 1)] => Some(-term.offset()),
        Formula::Any(cases) => {
            cases.iter().try_fold(i128::MIN, |most, case| Some(most.max(greatest_value(case.conjuncts(), var)?)))
        }
        _ => None,
    };
    conjuncts.iter().filter_map(bound).min()
}

/// A new variable that stands for `value`, and what `var` is in terms of it.
/// `None` unless `value` is `var` or its negative, plus a term without it.
pub fn change_of_variable(var: Var, value: &Term) -> Option<(Var, Term)> {
    let sign = value.coefficient(var);
    let rest = value - Term::from(var) * sign;
    if sign.abs() != 1 || rest.mentions(var) {
        return None;
    }
    let new = Var::fresh();
    Some((new, (Term::from(new) - rest) * sign))
}

/// Lower bounds on some variables, from which inequalities are shown.
///
/// Where `k >= 1`, `k` is replaced by `j + 1` for a natural `j`, and what is left is a question about polynomials.
#[derive(Clone, Default)]
pub struct LowerBounds {
    /// Each variable, as its bound plus one of the `naturals`.
    replacements: Vec<(Factor, Term)>,
    naturals: Vec<Var>,
}

impl LowerBounds {
    /// Adds that `var >= least`, in place of any earlier bound. `least` may mention the variables that came before.
    #[must_use]
    pub fn and(self, var: Var, least: impl Into<Term>) -> Self {
        self.and_stepping(var, least, 1)
    }

    /// The same for a variable that exceeds `least` by a multiple of the positive `stride`.
    #[must_use]
    pub fn and_stepping(mut self, var: Var, least: impl Into<Term>, stride: i128) -> Self {
        let excess = Var::fresh();
        let value = least.into().replace(&self.replacements) + Term::from(excess) * stride;
        self.replacements.retain(|(factor, _)| *factor != Factor::Var(var));
        self.replacements.push((Factor::Var(var), value));
        self.naturals.push(excess);
        self
    }

    /// Whether the term is evidently never negative.
    pub fn is_natural(&self, term: &Term) -> bool {
        polynomial::is_natural(&term.replace(&self.replacements), &self.naturals)
    }

    /// Whether the formula is evidently true.
    pub fn show(&self, formula: &Formula) -> bool {
        match formula {
            Formula::Constant(truth) => *truth,
            Formula::NonNegative(term) => self.is_natural(term),
            Formula::Not(inner) if let Formula::Zero(term) = &**inner => {
                self.is_natural(&(term - 1)) || self.is_natural(&(-term - 1))
            }
            Formula::All(parts) => parts.iter().all(|part| self.show(part)),
            Formula::Any(parts) => parts.iter().any(|part| self.show(part)),
            _ => false,
        }
    }

    /// Rewrites inequalities about a `min`, quotient, root or length of the heap as inequalities about the heap, which
    /// must have a bound of zero or more. The result is equivalent wherever these bounds hold.
    pub fn unfold(&self, formula: &Formula) -> Formula {
        let unfolded = |conjunct: &Formula| match conjunct {
            Formula::NonNegative(term) => term.parts().iter().find_map(|part| self.unfold_part(term, part)),
            _ if *conjunct == Formula::unequal(HEAP, 0) => Some(Formula::ge(HEAP, 1)),
            _ => None,
        };
        let each = |conjunct: &Formula| unfolded(conjunct).map_or_else(|| conjunct.clone(), |new| self.unfold(&new));
        Formula::all(formula.conjuncts().iter().map(each))
    }

    /// An equivalent of `term >= 0` in which this part of it is taken apart.
    fn unfold_part(&self, term: &Term, (factor, times): &(Factor, i128)) -> Option<Formula> {
        let Factor::Apply(function, arguments) = factor else { return None };
        let whole = Term::from(factor.clone());
        // The inequality is `times * factor >= least`.
        let least = &whole * *times - term;
        Some(match (function, &arguments[..], *times) {
            (Function::Min, [a, b], 1..) | (Function::Max, [a, b], ..0) => {
                Formula::ge(a * *times, &least) & Formula::ge(b * *times, &least)
            }
            _ if !whole.mentions(HEAP) => return None,
            (Function::Div, [a, by], 1) if by.as_constant()? > 0 => Formula::ge(a, &least * by),
            (Function::Div, [a, by], -1) if by.as_constant()? > 0 => Formula::lt(a, (-&least + 1) * by),
            (Function::Isqrt, [a], 1) if self.is_natural(&least) && self.is_natural(a) => {
                Formula::ge(a, &least * &least)
            }
            (Function::BitLength, [a], 1) if self.is_natural(&(&least - 1)) && self.is_natural(a) => {
                Formula::ge(a, Term::from(2).binary(Function::Pow, &least - 1))
            }
            _ => return None,
        })
    }
}
