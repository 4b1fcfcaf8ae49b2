//! Makes a formula about quotients, remainders and primes linear, so that [`cases`](super::cases) can refute it.
//!
//! Each such value gets a variable, and the formula is told some facts that tie those together. Nearly all come from
//! one idea: `a - a % m` is the multiple of m that `a // m` counts, and two multiples of m lie in the order of their
//! counts, at least m apart. Primes are known through `omega`, the number of a number's primes with their repeats: it
//! is 1 for a prime, and that of a product is the sum of those of its factors.
//!
//! The facts are written about the real operations, so the tests can simply compute them.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use lastmove_game::numbers;

use super::lemma::{self, Lemma};
use crate::{Factor, Formula, Function, Knowledge, Rewrite, Subexpression, Symbolic, Term, Var};

/// The largest constant of a formula whose divisors are worked out, and the most such constants.
const LARGEST_CONSTANT: i128 = 10_000;
const MOST_CONSTANTS: usize = 8;

/// That `product` is `count` times a modulus.
#[derive(Clone, PartialEq)]
struct Multiple {
    count: Term,
    product: Term,
}

pub fn omega(n: &Term) -> Term {
    n.unary(Function::Omega)
}

/// That `n`, which is positive, is a power of two.
pub fn is_power_of_two(n: &Term) -> Formula {
    Formula::equal(n.binary(Function::And, n - 1), 0)
}

/// The dividend and the divisor, if the node divides by something that is no constant.
pub fn as_division(node: Subexpression<'_>) -> Option<(&Term, &Term)> {
    let (dividend, divisor) = match node {
        Subexpression::Factor(Factor::Apply(Function::Div | Function::Mod, pair)) => (&pair[0], &pair[1]),
        Subexpression::Formula(Formula::Divides(divisor, dividend)) => (dividend, divisor),
        _ => return None,
    };
    divisor.as_constant().is_none().then_some((dividend, divisor))
}

/// The number whose primes the node speaks of.
pub fn as_factorised(node: Subexpression<'_>) -> Option<&Term> {
    match node {
        Subexpression::Factor(Factor::Apply(Function::Omega, n)) => Some(&n[0]),
        Subexpression::Formula(Formula::Prime(n)) => Some(n),
        _ => None,
    }
}

/// The n of `n & (n - 1)`.
fn as_tested_for_power(node: Subexpression<'_>) -> Option<&Term> {
    let Subexpression::Factor(Factor::Apply(Function::And, pair)) = node else { return None };
    (&pair[0] - &pair[1] == 1.into()).then_some(&pair[0])
}

/// The two factors of a product. A square is left to the lemmas on the golden ratio.
fn as_product(node: Subexpression<'_>) -> Option<(&Term, &Term)> {
    let Subexpression::Factor(Factor::Apply(Function::Mul, pair)) = node else { return None };
    (pair[0] != pair[1]).then_some((&pair[0], &pair[1]))
}

/// What `pick` finds in the formula, each once.
pub fn all<'f, T: PartialEq>(formula: &'f Formula, pick: impl Fn(Subexpression<'f>) -> Option<T>) -> Vec<T> {
    let mut found = Vec::new();
    formula.find(&mut |node| {
        found.extend(pick(node).filter(|new| !found.contains(new)));
        false
    });
    found
}

/// The numbers above 2 that the formula singles out, as in `n == 34`.
pub fn constants(formula: &Formula) -> Vec<i128> {
    let constant = |node| match node {
        Subexpression::Formula(Formula::Zero(term)) if term.parts().len() == 1 => Some(term.offset().abs()),
        _ => None,
    };
    all(formula, constant).into_iter().filter(|it| (3..=LARGEST_CONSTANT).contains(it)).take(MOST_CONSTANTS).collect()
}

/// How two multiples of a positive `modulus` are related.
fn compared(modulus: &Term, first: &Multiple, second: &Multiple) -> Formula {
    let (steps, gap) = (&first.count - &second.count, &first.product - &second.product);
    let exactly = |count: i128| Formula::equal(&steps, count) & Formula::equal(&gap, modulus * count);
    let beyond = |sign: i128| Formula::ge(&steps * sign, 2) & Formula::ge(&gap * sign, modulus * 2);
    Formula::any([exactly(0), exactly(1), exactly(-1), beyond(1), beyond(-1)])
}

/// What follows where `divisor` times `cofactor` is `n`, and all three are positive.
fn of_factors(n: &Term, divisor: &Term, cofactor: &Term, constants: &[i128]) -> Formula {
    let even = |term: &Term| Formula::divides(2, term);
    let mut facts = vec![even(n).iff(&(even(divisor) | even(cofactor)))];
    for (one, other) in [(divisor, cofactor), (cofactor, divisor)] {
        facts.push(Formula::divides(4, n).iff(&Formula::divides(4, other)) | even(one));
        facts.push(Formula::ge(one, 3).implies(Formula::ge(n, other * 3)));
        let small = [1, 2].iter().chain(constants);
        facts.extend(small.map(|&small| Formula::equal(one, small).implies(Formula::equal(n, other * small))));
    }
    for &constant in constants {
        let known = numbers::divisors(constant as i64).into_iter().map(i128::from);
        let ways = known.map(|known| Formula::equal(divisor, known) & Formula::equal(cofactor, constant / known));
        facts.push(Formula::equal(n, constant).implies(Formula::any(ways)));
    }
    Formula::all(facts)
}

fn of_omega(n: &Term, constants: &[i128]) -> Formula {
    let (count, (follows, suffices)) = (omega(n), lemma::prime(n));
    let is_prime = Formula::equal(&count, 1);
    let mut facts = vec![
        Formula::ge(&count, 0),
        Formula::ge(&count, 1).iff(&Formula::ge(n, 2)),
        is_prime.implies(follows),
        suffices.implies(is_prime),
    ];
    let near = constants.iter().flat_map(|constant| constant - 1..=constant + 1).unique();
    facts.extend(near.map(|near| Formula::equal(n, near).implies(Formula::equal(&count, omega(&near.into())))));
    Formula::all(facts)
}

/// A power of two is a small one, or a multiple of the next.
fn of_power(n: &Term, constants: &[i128]) -> Formula {
    let next = constants.iter().map(|&it| 1 << it.ilog2()).fold(4, i128::max);
    let is_small = Formula::any((0..=next.ilog2()).map(|exponent| Formula::equal(n, 1 << exponent)));
    let follows = (Formula::ge(n, 1) & is_power_of_two(n)).implies(is_small.clone() | Formula::divides(2 * next, n));
    follows & is_small.implies(is_power_of_two(n))
}

/// Facts about the quotients, remainders, products, primes and powers of two in a formula, and the lemmas that they come from.
pub fn facts(formula: &Formula) -> (Formula, BTreeSet<Lemma>) {
    let (bound, constants) = (formula.bound(), constants(formula));
    let is_closed = |term: &Term| !bound.iter().any(|&var| term.mentions(var));
    let closed = |pairs: Vec<(&Term, &Term)>| {
        let pairs = pairs.into_iter().filter(|(a, b)| is_closed(a) && is_closed(b));
        pairs.map(|(a, b)| (a.clone(), b.clone())).collect_vec()
    };
    let mut factorised = all(formula, as_factorised).into_iter().filter(|n| is_closed(n)).cloned().collect_vec();
    let mut powers = all(formula, as_tested_for_power).into_iter().filter(|n| is_closed(n)).cloned().collect_vec();
    let (has_primes, mut facts, mut multiples) = (!factorised.is_empty() || !powers.is_empty(), Vec::new(), Vec::new());

    for (dividend, modulus) in closed(all(formula, as_division)) {
        let (count, remainder) = (dividend.binary(Function::Div, &modulus), dividend.modulo(&modulus));
        let is_positive = Formula::ge(&modulus, 1);
        facts.push(is_positive.implies(Formula::ge(&remainder, 0) & Formula::lt(&remainder, &modulus)));
        if has_primes {
            let adds_up = Formula::equal(omega(&dividend), omega(&modulus) + omega(&count));
            let is_exact = is_positive & Formula::ge(&dividend, 1) & Formula::divides(&modulus, &dividend);
            facts.push(is_exact.implies(adds_up & of_factors(&dividend, &modulus, &count, &constants)));
            if !powers.is_empty() {
                let are_powers = is_power_of_two(&modulus) & is_power_of_two(&count);
                facts.push(is_exact.implies(is_power_of_two(&dividend).iff(&are_powers)));
                powers.extend([dividend.clone(), modulus.clone(), count.clone()]);
            }
            factorised.extend([dividend.clone(), modulus.clone(), count.clone()]);
        }
        multiples.push((modulus, Multiple { count, product: dividend - remainder }));
    }
    for (a, b) in closed(all(formula, as_product)) {
        let product = &a * &b;
        multiples.push((a.clone(), Multiple { count: b.clone(), product: product.clone() }));
        multiples.push((b, Multiple { count: a, product }));
    }
    for (at, (modulus, multiple)) in multiples.iter().enumerate() {
        let first = Multiple { count: 1.into(), product: modulus.clone() };
        let others = multiples[..at].iter().filter(|other| other.0 == *modulus).map(|other| &other.1);
        let orders = [&first].into_iter().chain(others).map(|other| compared(modulus, multiple, other));
        facts.push(Formula::ge(modulus, 1).implies(Formula::all(orders)));
    }

    for n in factorised.clone() {
        if let Some([whole, part]) = n.as_applied(Function::Div).filter(|pair| pair[1].as_constant() > Some(0)) {
            let adds_up = Formula::equal(omega(whole), omega(part) + omega(&n));
            facts.push((Formula::ge(whole, 1) & Formula::divides(part, whole)).implies(adds_up));
            factorised.push(whole.clone());
        }
    }
    facts.extend(factorised.iter().unique().map(|n| of_omega(n, &constants)));
    facts.extend(powers.iter().unique().map(|n| of_power(n, &constants)));
    let lemmas = [(!multiples.is_empty(), Lemma::Multiples), (has_primes, Lemma::Omega), (has_primes, Lemma::Prime)];
    (Formula::all(facts), lemmas.into_iter().filter_map(|(is_used, lemma)| is_used.then_some(lemma)).collect())
}

/// Writes each product with a factor that is 0 or 1 as a choice.
pub struct BitProducts;

impl Rewrite for BitProducts {
    fn factor(&mut self, factor: &Factor) -> Term {
        let is_bit = |term: &Term| Knowledge::default().shows(&(Formula::ge(term, 0) & Formula::le(term, 1)));
        let mut sides = as_product(Subexpression::Factor(factor)).into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        match sides.find(|(bit, _)| is_bit(bit)) {
            Some((bit, other)) => Term::choose(Formula::ge(bit, 1), other.rewrite(self), 0.into()),
            None => factor.descend(self),
        }
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        formula.descend(self)
    }
}

/// The formula with a variable for each value that [`facts`] speaks of. It can be true if the formula can.
pub fn with_variables(formula: &Formula) -> Formula {
    formula.rewrite(&mut Naming { bound: formula.bound(), names: HashMap::new() })
}

struct Naming {
    bound: Vec<Var>,
    names: HashMap<Factor, Var>,
}

impl Rewrite for Naming {
    fn factor(&mut self, factor: &Factor) -> Term {
        let (node, term) = (Subexpression::Factor(factor), Term::from(factor.clone()));
        let is_named = as_division(node).or(as_product(node)).is_some()
            || as_factorised(node).or(as_tested_for_power(node)).is_some();
        if is_named && !self.bound.iter().any(|&var| term.mentions(var)) {
            return (*self.names.entry(factor.clone()).or_insert_with(Var::fresh)).into();
        }
        factor.descend(self)
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        match formula {
            Formula::Prime(n) => Formula::equal(omega(n).rewrite(self), 1),
            Formula::Divides(d, n) if d.as_constant().is_none() => Formula::equal(n.modulo(d).rewrite(self), 0),
            _ => formula.descend(self),
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;
    use crate::Assignment;

    #[test]
    fn the_facts_hold_of_all_small_numbers() {
        let [a, b, m] = [0, 1, 2].map(Term::field);
        let terms = [a.modulo(&m), b.binary(Function::Div, &m), &b * &m, omega(&a.binary(Function::Div, 2))];
        let mentions = terms.map(|term| Formula::ge(term, 1));
        let formula = Formula::all(mentions)
            & Formula::prime(b)
            & is_power_of_two(&a)
            & Formula::equal(&a, 12)
            & Formula::equal(m, 35);
        let (facts, _) = facts(&formula);
        for (a, b, m) in iproduct!(-6..75, (-3..14).chain(33..37), -2..38) {
            assert_eq!(Assignment::new(&[a, b, m]).holds(&facts), Some(true), "at {a}, {b} and {m}");
        }
    }
}
