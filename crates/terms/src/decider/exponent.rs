//! Exact rewritings of `bit_length`, `bit_count`, powers and quotients.
//!
//! No automaton relates x to its number of bits, but one does relate it to two to that power. That stand-in keeps
//! the order, so lengths can be compared with each other and with constants.

use lastmove_automata::{Automaton, Numeration};

use super::lemma::power_of;
use crate::symbolic::Room;
use crate::{Binder, Factor, Formula, Function, Rewrite, Set, Symbolic, Term, Var};

/// The largest constant that a length or a count is compared with, and the largest modulus.
const FARTHEST: i128 = 120;
const LARGEST_MODULUS: i128 = 16;

#[derive(Default)]
pub struct Exponents(Room);

fn is_count(factor: &Factor) -> bool {
    matches!(factor, Factor::Apply(Function::BitLength | Function::BitCount, _))
}

fn two_to(exponent: impl Into<Term>) -> Term {
    Term::from(2).binary(Function::Pow, exponent)
}

/// The x and c of a factor that is `2 ** (x.bit_length() + c)`.
pub fn stand_in(factor: &Factor) -> Option<(&Term, i128)> {
    let [base, exponent] = factor.as_applied(Function::Pow)? else { return None };
    let [(length, 1)] = exponent.parts() else { return None };
    let fits = base.as_constant() == Some(2) && exponent.offset().abs() <= FARTHEST;
    Some((&length.as_applied(Function::BitLength).filter(|_| fits)?[0], exponent.offset()))
}

/// `x % modulus`, for a modulus that is a stand-in and never zero.
fn low_bits(x: &Term, modulus: &Term) -> Option<Term> {
    stand_in(modulus.as_factor()?).filter(|&(_, c)| c >= 0).map(|_| x.binary(Function::And, modulus - 1))
}

/// That `test` holds of the state that `step` reaches after as many steps as `x` has ones.
fn ones(x: &Term, step: impl Fn(i128) -> i128, test: impl Fn(i128) -> bool) -> Formula {
    let next = |&count: &i128, digits: &[u8]| if digits[0] == 1 { step(count) } else { count };
    let automaton = Automaton::of_naturals(Numeration::BINARY, 1, 0, next, |&count| test(count));
    Formula::accepts(&automaton, [x.unary(Function::Abs)])
}

/// `term >= 0`
fn non_negative(term: &Term) -> Option<Formula> {
    if let [(quotient, times @ (1 | -1))] = term.parts()
        && let Some([a, b]) = quotient.as_applied(Function::Div)
        && b.as_constant().is_some_and(|b| b > 0)
    {
        return Some(if *times > 0 {
            Formula::ge(a, b * -term.offset())
        } else {
            Formula::lt(a, b * term.offset() + b)
        });
    }
    let c = Some(term.offset()).filter(|c| c.abs() <= FARTHEST)?;
    match term.parts() {
        [(Factor::Apply(Function::BitCount, x), times @ (1 | -1))] => {
            Some(ones(&x[0], |count| (count + 1).min(c.abs() + 1), |count| count * times + c >= 0))
        }
        [(Factor::Apply(Function::BitLength, x), times @ (1 | -1))] => {
            let size = x[0].unary(Function::Abs);
            Some(match times {
                1 => Formula::ge(size, two_to(-c - 1)),
                _ => Formula::lt(size, two_to(c)),
            })
        }
        [(high, 1), (low, -1)] | [(low, -1), (high, 1)] if c.abs() <= 8 => {
            high.as_applied(Function::BitLength).and(low.as_applied(Function::BitLength))?;
            Some(Formula::ge(two_to(high.clone()) * two_to(c.max(0)), two_to(low.clone()) * two_to((-c).max(0))))
        }
        _ => None,
    }
}

/// `term % modulus == 0`
fn multiple(modulus: &Term, term: &Term) -> Option<Formula> {
    let modulus = modulus.as_constant().filter(|modulus| (2..=LARGEST_MODULUS).contains(modulus))?;
    let [(count @ Factor::Apply(function, x), times @ (1 | -1))] = term.parts() else { return None };
    let c = (term.offset() * times).rem_euclid(modulus);
    match function {
        Function::BitCount => Some(ones(&x[0], |count| (count + 1) % modulus, |count| (count + c) % modulus == 0)),
        Function::BitLength => Some(power_of(1 << modulus, &two_to(Term::from(count.clone()) + c))),
        _ => None,
    }
}

/// The same statement with a choice that holds a count taken out of the atom.
fn by_cases(formula: &Formula, term: &Term, room: &mut Room) -> Option<Formula> {
    let (factor, choice) = term.parts().iter().find_map(|(factor, _)| match factor {
        Factor::If(choice) if term.has(is_count) => Some((factor, choice)),
        _ => None,
    })?;
    if !room.take(2, formula) {
        return None;
    }
    let case = |value: &Term| formula.replace(&[(factor.clone(), value.clone())]);
    Some(Formula::choose(choice.test.clone(), case(&choice.then), case(&choice.otherwise)))
}

/// A search for an exponent as a search for the power.
fn over_powers(binder: &Binder, body: &Formula) -> Option<Formula> {
    let Set::Range { start, stop, step: 1 } = &binder.set else { return None };
    let start = start.as_constant().filter(|start| (0..=8).contains(start))?;
    let base = body.factors().into_iter().find_map(|factor| match factor.as_applied(Function::Pow)? {
        [base, exponent] if exponent.as_var() == Some(binder.var) => u32::try_from(base.as_constant()?).ok(),
        _ => None,
    });
    let power = Binder::fresh(Set::Powers(base.filter(|&base| base > 1)?));
    let raised = |exponent| Term::from(i128::from(base.unwrap_or(2))).binary(Function::Pow, exponent);
    let body = body.replace(&[(raised(binder.term()).as_factor()?.clone(), power.term())]);
    let body = if stop.is_none() && !body.mentions(binder.var) {
        Formula::ge(power.var, raised(start.into())) & body
    } else if base == Some(2) {
        (binder.constraint() & body).substitute(binder.var, power.term().unary(Function::BitLength) - 1)
    } else {
        return None;
    };
    Some(Formula::exists(&[power], body))
}

/// The same search over powers of two, with bits picked by `&` rather than by division.
fn with_masks(binder: &Binder, body: &Formula) -> Option<Formula> {
    struct Masks(Term);

    impl Masks {
        fn bit(&self, quotient: &Term, modulus: &Term) -> Option<Formula> {
            let [x, power] = quotient.as_applied(Function::Div).filter(|_| *modulus == 2.into())? else { return None };
            (*power == self.0).then(|| Formula::unequal(x.binary(Function::And, power), 0))
        }
    }

    impl Rewrite for Masks {
        fn factor(&mut self, factor: &Factor) -> Term {
            match factor.as_applied(Function::Mod) {
                Some([x, modulus]) if let Some(bit) = self.bit(x, modulus) => bit.into(),
                Some([x, modulus]) if *modulus == self.0 => x.binary(Function::And, modulus - 1),
                _ => factor.descend(self),
            }
        }

        fn formula(&mut self, formula: &Formula) -> Formula {
            match formula {
                Formula::Divides(modulus, x) if let Some(bit) = self.bit(x, modulus) => !bit,
                Formula::Divides(modulus, x) if *modulus == self.0 => {
                    Formula::equal(x.binary(Function::And, modulus - 1), 0)
                }
                _ => formula.descend(self),
            }
        }
    }

    let doubling =
        matches!(binder.set, Set::Powers(base) if base.is_power_of_two()) && !body.bound().contains(&binder.var);
    let masked = doubling.then(|| body.rewrite(&mut Masks(binder.term()))).filter(|masked| masked != body)?;
    Some(Formula::exists(std::slice::from_ref(binder), masked))
}

/// A term in `var` for every natural number, of a kind that can be compared with `term`, and the condition on `var`.
pub fn natural_like(term: &Term, var: Var) -> (Term, Formula) {
    fn is_length(term: &Term) -> bool {
        term.parts().iter().any(|(factor, _)| match factor {
            Factor::If(choice) => is_length(&choice.then) || is_length(&choice.otherwise),
            _ => factor.as_applied(Function::BitLength).is_some(),
        })
    }
    if is_length(term) {
        (Term::from(var).unary(Function::BitLength) - 1, power_of(2, &var.into()))
    } else {
        (var.into(), Formula::ge(var, 0))
    }
}

impl Rewrite for Exponents {
    fn factor(&mut self, factor: &Factor) -> Term {
        let residues = |term: &Term, modulus: &Term| {
            let mut all = 1..modulus.as_constant()?;
            multiple(modulus, term)?;
            all.try_fold(0.into(), |rest, r| Some(Term::choose(multiple(modulus, &(term - r))?, r.into(), rest)))
        };
        let term = factor.descend(self);
        let Some([x, modulus]) = term.as_applied(Function::Mod) else { return term };
        low_bits(x, modulus).or_else(|| residues(x, modulus)).unwrap_or(term)
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        let split = match formula {
            Formula::Exists(search) => {
                over_powers(&search.binder, &search.body).or_else(|| with_masks(&search.binder, &search.body))
            }
            Formula::Zero(term) | Formula::NonNegative(term) => by_cases(formula, term, &mut self.0),
            _ => None,
        };
        if let Some(split) = split {
            return self.formula(&split);
        }
        let formula = formula.descend(self);
        let rewritten = match &formula {
            Formula::NonNegative(term) => non_negative(term),
            Formula::Zero(term) => non_negative(term).zip(non_negative(&-term)).map(|(above, below)| above & below),
            Formula::Divides(modulus, x) if let Some(rest) = low_bits(x, modulus) => Some(Formula::equal(rest, 0)),
            Formula::Divides(modulus, term) => multiple(modulus, term),
            _ => None,
        };
        rewritten.unwrap_or(formula)
    }
}
