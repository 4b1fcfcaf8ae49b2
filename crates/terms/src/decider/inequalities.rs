//! Solves linear equations and inequalities in integers, however many variables they have.
//!
//! One variable is eliminated at a time, as in Pugh's Omega test. An equation is solved for a variable whose coefficient
//! is 1, which Euclid's algorithm brings about. Otherwise each lower bound of a variable is added to each upper bound
//! (Fourier and Motzkin). That may leave no integer between the bounds. But if there is a solution, there is one in which
//! the variable cannot be lowered, so that some lower bound `a * x + t >= 0` is an equation `a * x + t == r` with r < a.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::nogoods::Reasons;
use crate::{Factor, Term, Var};

/// Two numbers of this size can be multiplied, and a few such products added.
const LARGEST: u128 = 1 << 61;

/// A variable that is missing is zero.
pub type Values = BTreeMap<Var, i128>;

/// That a sum of multiples of variables is zero, or at least zero.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub sum: Term,
    pub is_equation: bool,
    pub reasons: Reasons,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsolved {
    /// The constraints that have only these reasons contradict each other.
    Impossible(Reasons),
    /// The steps ran out, or a number grew too large.
    OutOfWork,
}

type Result<T> = std::result::Result<T, Unsolved>;

fn variables(sum: &Term) -> impl Iterator<Item = (Var, i128)> {
    sum.parts()
        .iter()
        .filter_map(|(factor, times)| if let Factor::Var(var) = factor { Some((*var, *times)) } else { None })
}

fn value(sum: &Term, values: &Values) -> Result<i128> {
    let add =
        |total: i128, (var, times): (Var, i128)| total.checked_add(values.get(&var).unwrap_or(&0).checked_mul(times)?);
    variables(sum).try_fold(sum.offset(), add).ok_or(Unsolved::OutOfWork)
}

impl Constraint {
    /// The same with coefficients that have no common factor, or `None` if it always holds.
    pub fn reduced(self) -> Result<Option<Self>> {
        let is_moderate = |(factor, times): &(Factor, i128)| !factor.is_compound() && times.unsigned_abs() <= LARGEST;
        if self.sum.offset().unsigned_abs() > LARGEST || !self.sum.parts().iter().all(is_moderate) {
            return Err(Unsolved::OutOfWork);
        }
        let divisor = self.sum.content().abs();
        match self.sum.as_constant() {
            Some(0) => Ok(None),
            Some(1..) if !self.is_equation => Ok(None),
            Some(_) => Err(Unsolved::Impossible(self.reasons)),
            None if divisor == 1 => Ok(Some(self)),
            None if self.is_equation && self.sum.offset() % divisor != 0 => Err(Unsolved::Impossible(self.reasons)),
            None => Ok(Some(Self { sum: self.sum.divided(divisor), ..self })),
        }
    }
}

/// Values near zero that meet all the constraints, which must be [reduced](Constraint::reduced).
pub fn solve(constraints: Vec<Constraint>, steps: &mut u64) -> Result<Values> {
    *steps = steps.checked_sub(1 + constraints.len() as u64).ok_or(Unsolved::OutOfWork)?;
    let equations = constraints.iter().filter(|constraint| constraint.is_equation);
    let pivots = equations.flat_map(|equation| variables(&equation.sum).map(move |pivot| (equation, pivot)));
    match pivots.min_by_key(|(_, (_, times))| times.abs()) {
        Some((equation, (var, _))) => {
            let equation = equation.clone();
            by_equation(constraints, &equation, var, steps)
        }
        None => by_bounds(constraints, steps),
    }
}

/// Solves the equation for `var`, or else changes that variable so that the other coefficients become smaller than its.
fn by_equation(constraints: Vec<Constraint>, equation: &Constraint, var: Var, steps: &mut u64) -> Result<Values> {
    let pivot = equation.sum.coefficient(var);
    let (shift, reasons) = if pivot.abs() == 1 {
        (&equation.sum * -pivot, equation.reasons)
    } else {
        let others = variables(&equation.sum).filter(|(other, _)| *other != var);
        (
            others.fold(Term::from(0), |sum, (other, times)| sum - Term::from(other) * times.div_euclid(pivot)),
            Reasons::NONE,
        )
    };
    let mut shifted = Vec::with_capacity(constraints.len());
    for old in constraints {
        match old.sum.coefficient(var) {
            0 => shifted.push(old),
            times => {
                let new = Constraint { sum: &old.sum + &shift * times, reasons: old.reasons | reasons, ..old };
                shifted.extend(new.reduced()?);
            }
        }
    }
    let mut values = solve(shifted, steps)?;
    values.insert(var, value(&(shift + var), &values)?);
    Ok(values)
}

/// The variable whose elimination adds the fewest constraints, among those for which it is exact if there are any.
fn cheapest(constraints: &[Constraint]) -> Option<Var> {
    // For each side, how many bounds there are, and whether one has a coefficient other than 1.
    let mut sides: BTreeMap<Var, [(i64, bool); 2]> = BTreeMap::new();
    for (var, times) in constraints.iter().flat_map(|constraint| variables(&constraint.sum)) {
        let (count, is_scaled) = &mut sides.entry(var).or_default()[usize::from(times > 0)];
        (*count, *is_scaled) = (*count + 1, *is_scaled || times.abs() > 1);
    }
    let cost = |&(_, [(upper, a), (lower, b)]): &(Var, [(i64, bool); 2])| (a && b, lower * upper - lower - upper);
    sides.into_iter().min_by_key(cost).map(|(var, _)| var)
}

fn by_bounds(mut constraints: Vec<Constraint>, steps: &mut u64) -> Result<Values> {
    constraints.sort_by(|a, b| (&a.sum, a.reasons).cmp(&(&b.sum, b.reasons)));
    constraints.dedup_by(|looser, tighter| looser.sum.parts() == tighter.sum.parts());
    let Some(var) = cheapest(&constraints) else { return Ok(Values::new()) };
    let lower = constraints.extract_if(.., |bound| bound.sum.coefficient(var) > 0).collect_vec();
    let upper = constraints.extract_if(.., |bound| bound.sum.coefficient(var) < 0).collect_vec();
    let is_scaled = |bounds: &[Constraint]| bounds.iter().any(|bound| bound.sum.coefficient(var).abs() > 1);
    let others = (is_scaled(&lower) && is_scaled(&upper)).then(|| constraints.clone());

    *steps = steps.checked_sub((lower.len() * upper.len()) as u64).ok_or(Unsolved::OutOfWork)?;
    for (low, high) in lower.iter().cartesian_product(&upper) {
        let sum = &low.sum * -high.sum.coefficient(var) + &high.sum * low.sum.coefficient(var);
        constraints.extend(Constraint { sum, is_equation: false, reasons: low.reasons | high.reasons }.reduced()?);
    }
    let mut values = solve(constraints, steps)?;

    let (mut least, mut most) = (i128::MIN, i128::MAX);
    for bound in lower.iter().chain(&upper) {
        let (rest, times) = (value(&bound.sum, &values)?, bound.sum.coefficient(var));
        let reach = rest.div_euclid(times.abs());
        (least, most) = if times > 0 { (least.max(-reach), most) } else { (least, most.min(reach)) };
    }
    if least <= most {
        values.insert(var, 0.clamp(least, most));
        return Ok(values);
    }

    let all = [others.ok_or(Unsolved::OutOfWork)?, lower.clone(), upper].concat();
    let mut reasons = Reasons::NONE;
    for low in &lower {
        for slack in 0..low.sum.coefficient(var) {
            let tight = Constraint { sum: &low.sum - slack, is_equation: true, reasons: low.reasons };
            match solve(all.iter().cloned().chain([tight]).collect(), steps) {
                Err(Unsolved::Impossible(more)) => reasons |= more | low.reasons,
                settled => return settled,
            }
        }
    }
    Err(Unsolved::Impossible(reasons))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_systems_agree_with_brute_force() {
        let (rng, mut impossible) = (&mut fastrand::Rng::with_seed(1), 0);
        let vars = [0, 1, 2].map(Var);
        let points = vars.map(|_| -4..=4).into_iter().multi_cartesian_product();
        let points = points.map(|point| vars.into_iter().zip(point).collect::<Values>()).collect_vec();
        for _ in 0..1500 {
            let walls = vars.iter().flat_map(|&var| [Term::from(4) + var, Term::from(4) - var]);
            let mut all = walls.map(|sum| Constraint { sum, is_equation: false, reasons: Reasons::NONE }).collect_vec();
            for reason in 0..rng.u32(1..6) {
                let sum =
                    vars.iter().fold(Term::from(rng.i128(-9..10)), |sum, &var| sum + Term::from(var) * rng.i128(-5..6));
                all.push(Constraint { sum, is_equation: rng.u8(..5) == 0, reasons: Reasons::of(reason as usize) });
            }
            let meets = |values: &Values, reasons: Option<Reasons>| {
                let mut blamed = all.iter().filter(|it| reasons.is_none_or(|reasons| it.reasons | reasons == reasons));
                blamed.all(|it| value(&it.sum, values).is_ok_and(|sum| sum == 0 || sum > 0 && !it.is_equation))
            };
            let reduced = all.iter().cloned().map(Constraint::reduced).flatten_ok().try_collect();
            match reduced.and_then(|reduced| solve(reduced, &mut 1_000_000)) {
                Ok(values) => assert!(meets(&values, None), "{all:?}"),
                Err(Unsolved::Impossible(reasons)) => {
                    assert!(!points.iter().any(|point| meets(point, Some(reasons))), "{all:?}");
                    impossible += 1;
                }
                Err(Unsolved::OutOfWork) => panic!("{all:?}"),
            }
        }
        assert!((200..1300).contains(&impossible), "{impossible}");
    }
}
