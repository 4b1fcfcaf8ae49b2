//! Refutes a formula which says that no divisor, or no number with some remainder, will do.
//!
//! "From this win no move leads to a loss" is such a formula. A person refutes it by naming the move: divide by the odd
//! part, or leave `a % b`. So some [`Choice`]s are suggested for each search, small values show which of them are
//! needed, and the search is replaced by those few cases. What is left goes to [`division`].
//!
//! The small values only select. That a divisor of each kind exists is a lemma, and the rest is proved.

use itertools::Itertools;
use lastmove_game::numbers;

use super::division::{self, all, as_division, as_factorised, constants, is_power_of_two, omega};
use super::{Decider, Lemma, NoVerdict};
use crate::{Assignment, Binder, Factor, Formula, Function, Scoped, Set, Subexpression, Symbolic, Term, Var};

/// How many values are drawn, and how many that meet the rest of the formula are kept.
const DRAWS: usize = 4000;
const MOST_EXAMPLES: usize = 400;
/// Each draw takes its values from zero up to one of these.
const SCALES: [i128; 5] = [4, 8, 16, 50, 400];
const MOST_CHOICES: usize = 6;

/// A way to choose the value of a variable that a formula searches through.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Value(Term),
    /// Any divisor of `of` that passes `test`, which speaks of the variable. There is one where `premise` holds.
    Divisor {
        of: Term,
        premise: Formula,
        test: Formula,
    },
}

/// The divisors of `n` that the lemma supplies, as values of `var`. One kind has each of `counts` for its `omega`.
fn divisors(var: Var, n: &Term, counts: &[Term], constants: &[i128]) -> Vec<Choice> {
    let (mut choices, own) = (Vec::new(), Term::from(var));
    let (cofactor, is_odd) = (n.binary(Function::Div, var), |term: &Term| !Formula::divides(2, term));
    let mut add = |premise: Formula, test: Formula| {
        choices.push(Choice::Divisor { of: n.clone(), premise: Formula::ge(n, 1) & premise, test });
    };
    for (one, other) in [(&own, &cofactor), (&cofactor, &own)] {
        for &constant in [1, 2].iter().chain(constants) {
            add(Formula::divides(constant, n), Formula::equal(one, constant));
        }
        add(Formula::TRUE, is_odd(one) & is_power_of_two(other));
        for count in [1.into()].iter().chain(counts) {
            add(Formula::ge(count, 0) & Formula::le(count, omega(n)), Formula::equal(omega(one), count));
        }
        let is_odd_prime = Formula::prime(one.clone()) & is_odd(one);
        add(!is_power_of_two(n), is_odd_prime.clone());
        let twice_odd = Formula::divides(4, n - 2) & Formula::ge(n, 6);
        add(twice_odd, Formula::equal(omega(one), 2) & is_odd(other));
        for &prime in constants.iter().filter(|&&constant| numbers::is_prime(constant as i64)) {
            let has_another = is_odd(n) & Formula::gt(n, prime) & !Formula::divides(prime * prime, n);
            add(has_another, is_odd_prime.clone() & Formula::unequal(one, prime));
        }
    }
    choices
}

/// Values of `var` at which `term` may equal `target`. Where there are many, they are those around `around`.
fn solutions(var: Var, term: &Term, target: &Term, around: &Term) -> Vec<Term> {
    let varying = term.parts().iter().filter(|(factor, _)| Term::from(factor.clone()).mentions(var));
    let Ok((factor, times @ (1 | -1))) = varying.exactly_one() else { return Vec::new() };
    let target = (target - term) * *times + factor.clone();
    match factor {
        Factor::Var(_) => vec![target],
        Factor::Apply(Function::Div, pair) if !pair[1].mentions(var) => {
            solutions(var, &pair[0], &(target * &pair[1]), around)
        }
        Factor::Apply(Function::Mod, pair) if !pair[1].mentions(var) => {
            let (there, modulus) = (pair[0].substitute(var, around), &pair[1]);
            let near = &there - there.modulo(modulus) + target;
            [0, -1, 1]
                .into_iter()
                .flat_map(|turns| solutions(var, &pair[0], &(&near + modulus * turns), around))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The choices that are worth a try for a search, the plainest first.
fn suggested(search: &Scoped<Formula>, free: &[Var], constants: &[i128]) -> Vec<Choice> {
    let (var, whole) = (search.binder.var, whole(search));
    let (first, last) = match &search.binder.set {
        Set::Range { start, stop, step } => (Some(start.clone()), stop.as_ref().map(|stop| stop - step.signum())),
        _ => (None, None),
    };
    let mut values = first.into_iter().chain(last.clone()).collect_vec();
    let zero = |node| match node {
        Subexpression::Formula(Formula::Zero(term)) => Some(term.clone()),
        Subexpression::Formula(Formula::Divides(modulus, term)) => Some(term.modulo(modulus)),
        _ => None,
    };
    let zeros = all(&whole, zero);
    for around in [0.into()].into_iter().chain(last) {
        values.extend(zeros.iter().flat_map(|term| solutions(var, term, &0.into(), &around)));
    }
    let counts = free.iter().filter(|free| free.is_fresh()).map(|&free| free.into()).collect_vec();
    let of_divisors = whole.conjuncts().iter().flat_map(|part| match part {
        Formula::Divides(d, n) if d.as_var() == Some(var) && !n.mentions(var) => divisors(var, n, &counts, constants),
        _ => Vec::new(),
    });
    values.into_iter().unique().map(Choice::Value).chain(of_divisors).collect()
}

fn is_beyond_automata(node: Subexpression<'_>) -> bool {
    as_division(node).is_some() || as_factorised(node).is_some()
}

type Instead<'a> = &'a mut dyn FnMut(&Scoped<Formula>) -> Formula;

/// Puts what `instead` gives in the place of each search that is said to fail and that automata cannot make. `holds` is
/// false under a negation.
fn grounded(formula: &Formula, holds: bool, instead: Instead<'_>) -> Formula {
    match formula {
        Formula::Not(inner) => !grounded(inner, !holds, instead),
        Formula::All(parts) => Formula::all(parts.iter().map(|part| grounded(part, holds, instead))),
        Formula::Any(parts) => Formula::any(parts.iter().map(|part| grounded(part, holds, instead))),
        Formula::Exists(search) if !holds && is_exact(search) && whole(search).find(&mut is_beyond_automata) => {
            instead(search)
        }
        _ => formula.clone(),
    }
}

/// Gives a variable of its own to each value that is said to exist.
fn opened(formula: &Formula) -> Formula {
    match formula {
        Formula::All(parts) => Formula::all(parts.iter().map(opened)),
        Formula::Any(parts) => Formula::any(parts.iter().map(opened)),
        Formula::Exists(search) if is_exact(search) => {
            opened(&whole(search).substitute(search.binder.var, Var::fresh()))
        }
        _ => formula.clone(),
    }
}

/// All that a search asks of its variable, if it [is exact](is_exact).
fn whole(search: &Scoped<Formula>) -> Formula {
    search.binder.constraint() & search.body.clone()
}

/// Whether its binder's constraint says exactly what is searched through.
fn is_exact(search: &Scoped<Formula>) -> bool {
    matches!(search.binder.set, Set::Range { .. } | Set::Divisors(_))
}

impl Choice {
    /// That the search succeeds at the chosen value, whichever divisor that is.
    fn succeeds(&self, search: &Scoped<Formula>) -> Formula {
        let (var, whole) = (search.binder.var, whole(search));
        match self {
            Self::Value(value) => whole.substitute(var, value),
            Self::Divisor { of, premise, test } => {
                let divisor = Binder { var, set: Set::Divisors(of.clone()) };
                premise.clone() & !Formula::exists(&[divisor], test.clone() & !whole)
            }
        }
    }

    /// What follows if the search fails.
    fn fails(&self, search: &Scoped<Formula>) -> Formula {
        let (var, missed) = (search.binder.var, !whole(search));
        match self {
            Self::Value(value) => missed.substitute(var, value),
            Self::Divisor { of, premise, test } => {
                let divisor = Binder { var, set: Set::Divisors(of.clone()) };
                premise.implies((divisor.constraint() & test.clone() & missed).substitute(var, Var::fresh()))
            }
        }
    }
}

/// Small values of the free variables at which the formula holds. Some are near multiples of the constants.
fn examples(formula: &Formula, free: &[Var], constants: &[i128]) -> Vec<Assignment> {
    let rng = &mut fastrand::Rng::with_seed(0);
    let draw = |_| {
        let scale = SCALES[rng.usize(..SCALES.len())];
        let value = |_| match rng.choice(constants).filter(|_| rng.u8(..3) == 0) {
            Some(constant) => constant * rng.i128(1..=scale.min(20)) + rng.i128(-2..=2) / 2,
            None => rng.i128(0..=scale),
        };
        free.iter().map(value).collect_vec()
    };
    let example = |values: Vec<i128>| {
        let mut at = Assignment::new(&[]);
        free.iter().zip(values).for_each(|(&var, value)| at.set(var, value));
        at.clone().holds(formula)?.then_some(at)
    };
    (0..DRAWS).map(draw).unique().filter_map(example).take(MOST_EXAMPLES).collect()
}

/// A few choices, each with its search, of which one succeeds in every example that needs one.
fn needed(formula: &Formula, searches: &[Scoped<Formula>]) -> Option<Vec<(usize, Choice)>> {
    let (bound, constants) = (formula.bound(), constants(formula));
    let variable = |node| if let Subexpression::Factor(&Factor::Var(var)) = node { Some(var) } else { None };
    let free = all(formula, variable).into_iter().filter(|var| !bound.contains(var)).collect_vec();
    let examples = examples(&grounded(formula, true, &mut |_| Formula::FALSE), &free, &constants);

    let mut candidates = Vec::new();
    for (at, search) in searches.iter().enumerate() {
        for choice in suggested(search, &free, &constants) {
            let only = &mut |other: &Scoped<Formula>| Formula::Constant(other == search) & choice.succeeds(other);
            let is_open = grounded(formula, true, only);
            let solved = examples.iter().map(|example| example.clone().holds(&is_open) == Some(false)).collect_vec();
            candidates.push((at, choice, solved));
        }
    }
    let (mut open, mut chosen) = ((0..examples.len()).collect_vec(), Vec::new());
    while !open.is_empty() {
        let gain = |solved: &[bool]| open.iter().filter(|&&example| solved[example]).count();
        let (at, choice, solved) = candidates.iter().rev().max_by_key(|candidate| gain(&candidate.2))?;
        if gain(solved) == 0 || chosen.len() == MOST_CHOICES {
            return None;
        }
        open.retain(|&example| !solved[example]);
        chosen.push((*at, choice.clone()));
    }
    Some(chosen)
}

impl Decider {
    /// Shows that a formula about quotients, remainders or primes is never true, where [`Decider::suspect`] cannot. It
    /// gives the choices that this took, each with the variable that it is a value for.
    pub fn refute_by_choices(&mut self, formula: &Formula) -> Result<Option<Vec<(Var, Choice)>>, NoVerdict> {
        let (formula, mut searches) = (&formula.rewrite(&mut division::BitProducts), Vec::new());
        let plain = grounded(formula, true, &mut |search| {
            searches.push(search.clone());
            Formula::FALSE
        });
        if searches.is_empty() && !opened(&plain).find(&mut is_beyond_automata) {
            return Ok(None);
        }
        let chosen = if searches.is_empty() { Some(Vec::new()) } else { needed(formula, &searches) };
        let Some(chosen) = chosen else { return Ok(None) };
        let cases = grounded(formula, true, &mut |search| {
            let own = chosen.iter().filter(|(at, _)| searches[*at] == *search);
            !Formula::all(own.map(|(_, choice)| choice.fails(search)))
        });
        let cases = opened(&cases);
        let (facts, lemmas) = division::facts(&cases);
        if !self.refutes(&division::with_variables(&(cases & facts)))? {
            return Ok(None);
        }
        let has_divisor = chosen.iter().any(|(_, choice)| matches!(choice, Choice::Divisor { .. }));
        self.lemmas.extend(lemmas.into_iter().chain(has_divisor.then_some(Lemma::SomeDivisor)));
        Ok(Some(chosen.into_iter().map(|(at, choice)| (searches[at].binder.var, choice)).collect()))
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;
    use lastmove_game::Budget;

    use super::*;

    #[test]
    fn there_is_a_divisor_of_each_kind() {
        let ([n, count], var) = ([0, 1].map(Term::field), Var::fresh());
        for choice in divisors(var, &n, std::slice::from_ref(&count), &[3, 4, 17]) {
            let Choice::Divisor { of, premise, test } = choice else { unreachable!() };
            let lemma = premise.implies(Formula::exists(&[Binder { var, set: Set::Divisors(of) }], test));
            let counts = if lemma.mentions(Var(1)) { -1..8 } else { 0..1 };
            for (n, count) in iproduct!(-5..1000, counts) {
                assert_eq!(Assignment::new(&[n, count]).holds(&lemma), Some(true), "at {n} and {count}: {lemma:?}");
            }
        }
    }

    /// The formulas hold, if at all, only beyond the values that suggest the choices.
    #[test]
    fn random_searches_are_refuted_only_if_they_never_fail() {
        let (n, mut refuted) = (Term::field(0), 0);
        for seed in 0..60 {
            let (rng, divisor) = (&mut fastrand::Rng::with_seed(seed), Binder::fresh(Set::Divisors(n.clone())));
            let sides = [divisor.term(), n.binary(Function::Div, divisor.var)];
            let mut test = |term: &Term| {
                let test = match rng.u8(..4) {
                    0 => Formula::prime(term.clone()),
                    1 => Formula::divides(rng.i128(2..5), term),
                    2 => Formula::ge(term, rng.i128(2..5)),
                    _ => Formula::equal(omega(term), rng.i128(0..3)),
                };
                if rng.bool() { test } else { !test }
            };
            let search = Formula::exists(&[divisor], test(&sides[0]) & test(&sides[1]));
            let formula = Formula::ge(&n, 1) & test(&n) & test(&n) & !search;
            let far = formula.clone() & Formula::ge(&n, 500);
            for (formula, values) in [(formula, 1..600), (far, 500..1100)] {
                if let Ok(Some(_)) = Decider::light(&Budget::unlimited()).refute_by_choices(&formula) {
                    assert_eq!(values.clone().find(|&n| Assignment::new(&[n]).holds(&formula) != Some(false)), None);
                    refuted += 1;
                }
            }
        }
        assert!(refuted > 15, "{refuted}");
    }
}
