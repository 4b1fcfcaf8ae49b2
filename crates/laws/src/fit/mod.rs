//! Fits the cheapest formula to a table.
//!
//! Every piece of a formula has a cost, roughly the surprise of meeting it in an editorial. [`features`] lists the
//! numbers that can be read off a question, with the [`grammar`] for those of sequences. [`terms`] combines them,
//! [`atoms`] turns terms into bit sets over the table, and [`cases`] and [`values`] search for the cheapest combination
//! that matches every row. [`shortening`] then takes out of it what does nothing.
//!
//! That search takes a few hundred features. Two things choose them from far more: [`peeling`] looks through a whole
//! [`library`] for those that settle one case each, and [`summaries`] for a few on which alone the target depends.

mod atoms;
mod cases;
mod features;
mod grammar;
mod library;
mod linear;
mod peeling;
mod periodic;
mod screen;
mod shortening;
mod summaries;
mod terms;
#[cfg(test)]
mod tests;
mod values;
mod views;

use std::ops::Add;

use itertools::Itertools;
use lastmove_game::{Budget, Field, Limit, Value};

use crate::Goal;
use crate::expr::{Evaluated, Expr, NamesInSight, Op};
use atoms::Atoms;
pub use features::{Constants, Features, LoopNames};
pub use periodic::Periodic;
use terms::Terms;

/// A formula and its cost.
#[derive(Clone, Debug)]
pub struct Fit {
    pub cost: u32,
    pub expr: Expr,
}

impl Fit {
    pub fn new(cost: u32, expr: Expr) -> Self {
        Self { cost, expr }
    }

    /// A formula made from this one at some extra cost.
    pub fn then(&self, cost: u32, build: impl FnOnce(&Expr) -> Expr) -> Self {
        Self::new(self.cost + cost, build(&self.expr))
    }
}

/// The cost of writing a constant.
fn cost_of(constant: i64) -> u32 {
    64 - constant.unsigned_abs().leading_zeros() + u32::from(constant < 0)
}

/// How many bits it takes to say which rows are of which kind, given how many there are of each.
pub fn information(counts: impl IntoIterator<Item = u32>) -> f64 {
    let weigh = |count: u32| f64::from(count) * f64::from(count.max(1)).log2();
    let (total, parts) =
        counts.into_iter().fold((0, 0.0), |(total, parts), count| (total + count, parts + weigh(count)));
    weigh(total) - parts
}

/// How hard to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Some milliseconds: short formulas of few terms.
    Glance,
    /// Up to about a second.
    Thorough,
    /// Some seconds, most of them spent on long terms about sequences.
    Exhaustive,
}

impl Effort {
    /// The most terms to build, and the most that a formula may cost.
    fn limits(self) -> (usize, u32) {
        match self {
            Self::Glance => (120, 24),
            Self::Thorough | Self::Exhaustive => (5000, 64),
        }
    }
}

/// Questions with the number that a formula must give for each.
pub struct FitTable {
    rows: Vec<NamesInSight>,
    target: Vec<i64>,
    sample: Vec<(NamesInSight, i64)>,
}

/// A sample has this many rows whose target is zero, as many others, and as many from the end of the table, where the
/// counterexamples are.
const SAMPLED: usize = 56;

impl FitTable {
    /// The rows are shuffled, so that the first few tell most wrong formulas from the right one.
    pub fn new<'a>(fields: &[Field], rows: impl Iterator<Item = (&'a [Value], i64)>) -> Self {
        let names: Vec<std::sync::Arc<str>> = fields.iter().map(|field| field.name.as_str().into()).collect();
        let scope = |question: &[Value]| names.iter().cloned().zip(question.iter().map(Evaluated::from)).collect();
        let mut rows: Vec<(NamesInSight, i64)> = rows.map(|(question, value)| (scope(question), value)).collect();
        let (rng, last) = (&mut fastrand::Rng::with_seed(0), rows.len().saturating_sub(SAMPLED));
        let mut drawn =
            |is_zero: bool| rng.choose_multiple(rows[..last].iter().filter(|row| (row.1 == 0) == is_zero), SAMPLED);
        let sample = [drawn(true), drawn(false)].concat().into_iter().chain(&rows[last..]).cloned().collect_vec();
        fastrand::Rng::with_seed(0).shuffle(&mut rows);
        let (rows, target) = rows.into_iter().unzip();
        Self { rows, target, sample }
    }

    /// The items of `expr` in every row, if they are numbers, with the row's target.
    pub fn sequences(&mut self, expr: &Expr) -> Option<Vec<(Vec<i64>, i64)>> {
        let items = |row: &mut NamesInSight| match expr.value(row)? {
            Evaluated::Seq(items) => items.iter().map(Evaluated::int).collect::<Option<_>>(),
            _ => None,
        };
        self.rows.iter_mut().map(items).zip(&self.target).map(|(items, &target)| Some((items?, target))).collect()
    }

    /// The value of `expr` in every row, if it has one.
    fn column(&mut self, expr: &Expr) -> Option<Vec<i64>> {
        self.rows.iter_mut().map(|row| expr.value(row)?.int()).collect()
    }

    /// The one field that varies with its values, if that is an integer.
    fn only_number(&mut self) -> Option<(Expr, Vec<i64>)> {
        let first = self.rows.first()?;
        let mut varying = (0..first.len()).filter(|&at| self.rows.iter().any(|row| row[at].1 != first[at].1));
        let name = Expr::Name(first[varying.next().filter(|_| varying.next().is_none())?].0.clone());
        self.column(&name).map(|column| (name, column))
    }

    /// The features that are worth this effort, cheapest first.
    pub fn choose(&self, goal: Goal, features: &Features, effort: Effort, budget: &Budget) -> Result<Vec<Fit>, Limit> {
        let (mut chosen, mut library) = (features.found.clone(), Terms::empty(budget));
        chosen.retain(|feature| !features.leaves_out(|| feature.clone()));
        if !self.is_fit_for_terms() {
            return Ok(chosen);
        }
        chosen.extend(views::features(features, self.sample(), goal, effort, &mut library, budget)?);
        if effort == Effort::Exhaustive {
            let mut sample = self.sample();
            let plain = library::fill(&mut library, &mut sample, &chosen, &features.mirrors, budget)?;
            chosen.extend(peeling::suggestions(&library, &plain, &sample.target, goal, budget)?);
        }
        chosen.sort_by_key(|feature| feature.cost);
        Ok(chosen)
    }

    /// The cheapest formula in these features, below `limit`, for the target. That is 0 or 1 where the goal is to say
    /// who wins.
    pub fn fit(
        &mut self,
        goal: Goal,
        features: &[Fit],
        effort: Effort,
        limit: u32,
        budget: &Budget,
    ) -> Result<Option<Fit>, Limit> {
        let found = match goal {
            _ if !self.is_fit_for_terms() => None,
            Goal::Wins => self.condition(features, effort, limit, budget)?,
            _ => self.number(features, effort, limit, budget)?,
        };
        found.map(|fit| self.shortened(goal, fit, budget)).transpose()
    }

    fn is_fit_for_terms(&self) -> bool {
        !self.rows.is_empty() && self.target.iter().copied().all(terms::is_moderate)
    }

    /// A few rows, on which the grammar is enumerated.
    fn sample(&self) -> Self {
        let (rows, target) = self.sample.iter().cloned().unzip();
        Self { rows, target, sample: Vec::new() }
    }

    /// The cheapest truth value, below `limit`, that is true exactly where the target is not zero.
    fn condition(
        &mut self,
        features: &[Fit],
        effort: Effort,
        limit: u32,
        budget: &Budget,
    ) -> Result<Option<Fit>, Limit> {
        let (terms, limit) = (Terms::new(self, features, effort, limit, budget)?, limit.min(effort.limits().1));
        let truths: Vec<bool> = self.target.iter().map(|&value| value != 0).collect();
        let atoms = Atoms::new(&terms, &truths, budget)?;
        let mut search = cases::ConditionSearch::new(&atoms, &truths, effort, budget);
        let only = self.only_number();

        // Small cases are often irregular, so a formula may skip those below a bound and list its exceptions.
        let mut bounds = vec![i64::MIN];
        if let Some((_, numbers)) = &only {
            let sorted: Vec<i64> = itertools::sorted(numbers.iter().copied()).collect();
            bounds.extend(
                [4, 40, sorted.len() / 2].into_iter().filter(|&at| 2 * at <= sorted.len()).map(|at| sorted[at]),
            );
        }
        let mut best: Option<Fit> = None;
        for depth in 0..search.deepest() {
            for &bound in &bounds {
                let limit = best.as_ref().map_or(limit, |best| best.cost);
                let cares = |row: usize| only.as_ref().is_none_or(|(_, numbers)| numbers[row] >= bound);
                let Some(mut found) = search.fit(cares, limit, depth)? else { continue };
                if let Some((number, numbers)) = &only {
                    let Some(said) = self.column(&found.expr) else { continue };
                    let wrong = (0..truths.len()).filter(|&row| (said[row] != 0) != truths[row]);
                    found = with_exceptions(&found, number, wrong.map(|row| (numbers[row], truths[row])).collect());
                }
                best = Some(found).filter(|found| found.cost < limit).or(best);
            }
        }
        Ok(best)
    }

    /// The cheapest number, below `limit`, that equals the target.
    fn number(&mut self, features: &[Fit], effort: Effort, limit: u32, budget: &Budget) -> Result<Option<Fit>, Limit> {
        let terms = Terms::new(self, features, effort, limit, budget)?;
        values::fit(&terms, &self.target, effort, limit.min(effort.limits().1), budget)
    }
}

/// `fit`, but with the given truth at each of these values of `number`.
fn with_exceptions(fit: &Fit, number: &Expr, mut exceptions: Vec<(i64, bool)>) -> Fit {
    exceptions.sort_unstable();
    let listed = |truth: bool| {
        let members: Vec<i64> = exceptions.iter().filter(|it| it.1 == truth).map(|it| it.0).collect();
        number.among(&members)
    };
    let cost = exceptions.iter().map(|it| 2 + cost_of(it.0) / 3).reduce(Add::add).map_or(0, |cost| cost + 4);
    fit.then(cost, |expr| listed(true).or(&listed(false).negated().and(expr)))
}

/// The xor of `term` over the items of `collection`, for each of which `item` stands.
pub fn xor_over(collection: &Expr, item: &str, term: &Expr) -> Expr {
    let name = Expr::name(item);
    let terms = if *term == name { collection.clone() } else { collection.each(item, |x| term.replaced(&name, x)) };
    terms.apply(Op::XorAll)
}
