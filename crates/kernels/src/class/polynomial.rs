//! Shows that a term is never negative, by a polynomial that lies below it.
//!
//! Every variable is a natural number. A polynomial is then never negative if it has no negative coefficient over the
//! falling powers `1, j, j(j - 1), ...`, as none of those is. That shows more than ordinary powers do:
//! `j² - j` is `j(j - 1)`.
//!
//! Sums and products of variables are polynomials as they stand, and so is a quotient that is always exact. Any other
//! `a // c` lies between `(a - c + 1) / c` and `a / c`, and a power with a variable exponent lies above a line. As the
//! term is an integer, it is enough for the polynomial below it to stay above -1.

use std::collections::BTreeMap;

use lastmove_terms::{Factor, Function, Term, Var};

/// Larger polynomials are not worked out.
const MOST_DEGREE: usize = 16;
const MOST_MONOMIALS: usize = 256;

/// Whether `term` is evidently not negative while `naturals` are not. Any other variable may be any integer.
pub fn is_natural(term: &Term, naturals: &[Var]) -> bool {
    Bounds::of(term, naturals).lower.is_some_and(|lower| lower.is_at_least(1 - lower.denominator))
}

/// A sum of products of variables, over a positive denominator.
#[derive(Clone, PartialEq)]
struct Polynomial {
    /// Each product is sorted, and repeats a variable for its powers.
    numerators: BTreeMap<Vec<Var>, i128>,
    denominator: i128,
}

impl Polynomial {
    fn constant(value: i128) -> Self {
        Self::fraction(value, 1)
    }

    fn fraction(numerator: i128, denominator: i128) -> Self {
        Self { numerators: [(Vec::new(), numerator)].into(), denominator }
    }

    fn variable(var: Var) -> Self {
        Self { numerators: [(vec![var], 1)].into(), denominator: 1 }
    }

    /// `None` if it is too large, or if one of the numerators is.
    fn collect(monomials: impl IntoIterator<Item = (Vec<Var>, Option<i128>)>, denominator: i128) -> Option<Self> {
        let mut numerators = BTreeMap::new();
        for (mut vars, numerator) in monomials {
            if vars.len() > MOST_DEGREE || numerators.len() > MOST_MONOMIALS {
                return None;
            }
            vars.sort();
            let sum: &mut i128 = numerators.entry(vars).or_default();
            *sum = sum.checked_add(numerator?)?;
        }
        Some(Self { numerators, denominator })
    }

    fn scaled_numerators(&self, by: i128) -> impl Iterator<Item = (Vec<Var>, Option<i128>)> {
        self.numerators.iter().map(move |(vars, numerator)| (vars.clone(), numerator.checked_mul(by)))
    }

    fn plus(&self, other: &Self) -> Option<Self> {
        let monomials = self.scaled_numerators(other.denominator).chain(other.scaled_numerators(self.denominator));
        Self::collect(monomials, self.denominator.checked_mul(other.denominator)?)
    }

    fn times(&self, other: &Self) -> Option<Self> {
        let monomials = self.numerators.iter().flat_map(|(left, &numerator)| {
            other.scaled_numerators(numerator).map(move |(right, product)| ([&left[..], &right].concat(), product))
        });
        Self::collect(monomials, self.denominator.checked_mul(other.denominator)?)
    }

    /// The same polynomial, where a variable that occurs `k` times stands for its `k`th falling power.
    fn in_falling_powers(&self) -> Option<Self> {
        let mut sum = Self::constant(0);
        for (vars, &numerator) in &self.numerators {
            let monomial = vars.iter().try_fold(Self::constant(numerator), |product, &var| product.falling_times(var));
            sum = sum.plus(&monomial?)?;
        }
        Some(Self { denominator: self.denominator, ..sum })
    }

    /// `j` times its `k`th falling power is the next falling power, plus `k` times this one.
    fn falling_times(&self, var: Var) -> Option<Self> {
        let monomials = self.numerators.iter().flat_map(|(vars, &numerator)| {
            let power = vars.iter().filter(|&&other| other == var).count() as i128;
            [([&vars[..], &[var]].concat(), Some(numerator)), (vars.clone(), numerator.checked_mul(power))]
        });
        Self::collect(monomials, self.denominator)
    }

    /// Whether its values are all integers. A `k`th falling power is a multiple of `k!`, so this can be read off.
    fn is_integral(&self) -> bool {
        let is_whole = |(vars, &numerator): (&Vec<Var>, &i128)| {
            let mut factors = vars.chunk_by(|a, b| a == b).flat_map(|power| 1..=power.len() as i128);
            factors.try_fold(numerator, i128::checked_mul).is_some_and(|product| product % self.denominator == 0)
        };
        self.in_falling_powers().is_some_and(|falling| falling.numerators.iter().all(is_whole))
    }

    /// Whether its numerator is evidently never below `least`, which is not positive.
    fn is_at_least(&self, least: i128) -> bool {
        let is_enough = |(vars, &numerator): (&Vec<Var>, &i128)| numerator >= if vars.is_empty() { least } else { 0 };
        self.in_falling_powers().is_some_and(|falling| falling.numerators.iter().all(is_enough))
    }
}

/// Polynomials between which a term lies, where they are known.
#[derive(Clone, Default)]
struct Bounds {
    lower: Option<Polynomial>,
    upper: Option<Polynomial>,
}

impl Bounds {
    fn exactly(polynomial: Option<Polynomial>) -> Self {
        Self { lower: polynomial.clone(), upper: polynomial }
    }

    fn constant(value: i128) -> Self {
        Self::exactly(Some(Polynomial::constant(value)))
    }

    fn of(term: &Term, naturals: &[Var]) -> Self {
        term.parts().iter().fold(Self::constant(term.offset()), |sum, (factor, times)| {
            let part = match factor {
                Factor::Var(var) if naturals.contains(var) => Self::exactly(Some(Polynomial::variable(*var))),
                Factor::Apply(function, arguments) => Self::of_function(*function, arguments, naturals),
                _ => Self::default(),
            };
            sum.combine(&part.scaled(*times, 1), Polynomial::plus)
        })
    }

    fn of_function(function: Function, arguments: &[Term], naturals: &[Var]) -> Self {
        let [left, right] = arguments else { return Self::default() };
        let (first, second) = (Self::of(left, naturals), Self::of(right, naturals));
        match (function, right.as_constant()) {
            (Function::Mul, _) => first.times(&second),
            (Function::Div, Some(by @ 1..)) => {
                let quotient = first.scaled(1, by);
                if quotient.exact().is_some_and(Polynomial::is_integral) {
                    return quotient;
                }
                let lost = Self { lower: Some(Polynomial::constant(1 - by)), ..Self::constant(0) };
                first.combine(&lost, Polynomial::plus).scaled(1, by)
            }
            (Function::Mod, Some(by @ 1..)) => Self { lower: Some(Polynomial::constant(0)), ..Self::constant(by - 1) },
            (Function::Pow, Some(exponent)) if (0..=MOST_DEGREE as i128).contains(&exponent) => {
                (0..exponent).fold(Self::constant(1), |power, _| power.times(&first))
            }
            (Function::Pow, _) => Self { lower: below_power(left, right, naturals), upper: None },
            _ => Self::default(),
        }
    }

    fn exact(&self) -> Option<&Polynomial> {
        self.lower.as_ref().filter(|_| self.lower == self.upper)
    }

    /// Combines the lower bounds, and the upper ones.
    fn combine(&self, other: &Self, how: fn(&Polynomial, &Polynomial) -> Option<Polynomial>) -> Self {
        let both = |a: &Option<Polynomial>, b: &Option<Polynomial>| how(a.as_ref()?, b.as_ref()?);
        Self { lower: both(&self.lower, &other.lower), upper: both(&self.upper, &other.upper) }
    }

    fn scaled(&self, numerator: i128, denominator: i128) -> Self {
        let by = Self::exactly(Some(Polynomial::fraction(numerator, denominator)));
        let Self { lower, upper } = self.combine(&by, Polynomial::times);
        if numerator < 0 { Self { lower: upper, upper: lower } } else { Self { lower, upper } }
    }

    fn times(&self, other: &Self) -> Self {
        let is_natural = |bounds: &Self| bounds.lower.as_ref().is_some_and(|lower| lower.is_at_least(0));
        if self.exact().is_some() && other.exact().is_some() || is_natural(self) && is_natural(other) {
            return self.combine(other, Polynomial::times);
        }
        Self::default()
    }
}

/// By Bernoulli's inequality, `b^(c + e) >= b^c (1 + (b - 1)e)` for `b >= 1` and natural `c` and `e`. It is used with
/// the exponent's constant as `c`.
fn below_power(base: &Term, exponent: &Term, naturals: &[Var]) -> Option<Polynomial> {
    let constant = exponent.offset().max(0);
    let varying = exponent - constant;
    if !is_natural(&(base - 1), naturals) || !is_natural(&varying, naturals) {
        return None;
    }
    Bounds::of(&(base.binary(Function::Pow, constant) * ((base - 1) * varying + 1)), naturals).lower
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use lastmove_terms::Assignment;

    use super::*;

    fn random_term(rng: &mut fastrand::Rng, depth: u32) -> Term {
        if depth == 0 {
            return Term::field(rng.usize(..2)) * rng.i128(0..3) + rng.i128(-1..4);
        }
        let [a, b] = [(); 2].map(|()| {
            let depth = rng.u32(..depth);
            random_term(rng, depth)
        });
        match rng.u8(..8) {
            0 => a + b,
            1 | 2 => a - b,
            3 => a * b,
            4 => a.binary(Function::Div, rng.i128(1..7)),
            5 => a.modulo(rng.i128(1..7)),
            6 => a.binary(Function::Pow, rng.i128(0..4)),
            _ => a.binary(Function::Pow, random_term(rng, 0)),
        }
    }

    #[test]
    fn what_is_called_natural_is_never_negative() {
        let (mut rng, mut shown) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..6000 {
            let term = random_term(&mut rng, 3) - random_term(&mut rng, 1) * rng.i128(0..2);
            if is_natural(&term, &[Var(0), Var(1)]) {
                shown += 1;
                for (a, b) in (0..6).cartesian_product(0..6) {
                    assert!(
                        Assignment::new(&[a, b]).term(&term).is_none_or(|value| value >= 0),
                        "{term:?} at {a}, {b}"
                    );
                }
            }
        }
        assert!(shown > 600, "{shown}");
    }

    #[test]
    fn a_triangular_number_is_at_least_its_side() {
        let side = Term::field(0) + 1;
        let triangle = (&side * (&side + 1)).binary(Function::Div, 2);
        assert!(is_natural(&(&triangle - &side), &[Var(0)]));
        assert!(!is_natural(&(&triangle - &side - 1), &[Var(0)]));
        assert!(!is_natural(&(&triangle - &side), &[]));
    }
}
