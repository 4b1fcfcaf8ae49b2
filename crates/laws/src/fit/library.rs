//! Fills the *library*: tens of thousands of terms, tabulated on a sample of the table.
//!
//! It holds every fold of the grammar, the arithmetic of the cheapest, and *twins*. A feature's twin is the same of the
//! other list, the other letter, the other end or the columns. Where each player has a part of the question, the law
//! nearly always sets a feature against its twin, though neither says much alone.

use itertools::Itertools;
use lastmove_game::{Budget, Limit};

use super::terms::Terms;
use super::{Effort, Fit, FitTable};
use crate::expr::{Expr, Op};

/// So many of the cheapest terms get twins, over all mirrors.
const TWINNED: usize = 4000;
/// So many are halved, since players who take turns at something get half of it each.
const HALVED: usize = 1200;
/// The ways to join a feature and its twin, with their costs.
const JOINS: [(u32, Op); 4] = [(2, Op::Sub), (2, Op::Min), (3, Op::Max), (3, Op::Add)];

/// Adds to the folds that are in `library`, and sorts it. It gives the terms that are built from `features` alone.
pub fn fill(
    library: &mut Terms,
    sample: &mut FitTable,
    features: &[Fit],
    mirrors: &[Vec<(Expr, Expr)>],
    budget: &Budget,
) -> Result<Terms, Limit> {
    library.sort();
    let mut made = Vec::new();
    for mirror in mirrors {
        let twins = library.all.iter().map(|term| (term, term.fit.expr.substituted(mirror)));
        for (term, twin) in twins.filter(|(term, twin)| *twin != term.fit.expr).take(TWINNED / mirrors.len()) {
            budget.check()?;
            let Some(values) = sample.numbers(&twin).filter(|values| *values != term.values) else { continue };
            for (cost, op) in JOINS {
                let joined: Option<_> = term.values.iter().zip(&values).map(|(&x, &y)| op.between(x, y)).collect();
                made.extend(joined.map(|joined| (term.fit.then(cost, |own| own.with(op, &twin)), joined)));
            }
            made.push((Fit::new(term.fit.cost + 1, twin), values));
        }
    }
    for (term, more) in library.first(HALVED).iter().cartesian_product([0, 1]) {
        let halves = term.values.iter().map(|value| (value + more).div_euclid(2)).collect();
        made.push((term.fit.then(3 + more as u32, |it| it.plus(more).with(Op::FloorDiv, 2)), halves));
    }
    made.into_iter().try_for_each(|(fit, values)| library.offer(fit, values))?;

    let plain = Terms::new(sample, features, Effort::Thorough, u32::MAX, budget)?;
    plain.all.iter().try_for_each(|term| library.offer(term.fit.clone(), term.values.clone()))?;
    library.sort();
    Ok(plain)
}
