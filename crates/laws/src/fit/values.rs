//! Searches for the cheapest number that matches a column: one term, or a few chosen among by conditions.

use hashbrown::HashMap;
use itertools::Itertools;
use lastmove_game::{Budget, Limit};

use super::atoms::Atoms;
use super::cases::ConditionSearch;
use super::linear::{Sums, envelope};
use super::terms::{BINARY, TabulatedTerm, Terms, UNARY};
use super::{Effort, Fit, cost_of};
use crate::expr::{Expr, Op};

const MOST_CASES: usize = 5;
/// So many of the cheapest terms may be the value of a case, and any feature may.
const CASE_TERMS: usize = 1500;

pub fn fit(terms: &Terms, target: &[i64], effort: Effort, limit: u32, budget: &Budget) -> Result<Option<Fit>, Limit> {
    if let Ok(&value) = target.iter().all_equal_value() {
        return Ok(Some(Fit::new(cost_of(value), Expr::Int(value))));
    }
    let mut single = one_term(terms, target, limit, budget)?;
    if effort > Effort::Glance {
        let rows = (0..target.len()).collect_vec();
        let joined =
            Sums::new(&terms.all, terms, target, budget)?.solve(&rows).into_iter().chain(envelope(&terms.all, target));
        single = single.into_iter().chain(joined).filter(|fit| fit.cost < limit).min_by_key(|fit| fit.cost);
    }
    Ok(by_cases(terms, target, effort, single.as_ref().map_or(limit, |fit| fit.cost), budget)?.or(single))
}

/// Tries one more operation on top of the terms. Nearly every try fails on its first rows, so none is stored.
fn one_term(terms: &Terms, target: &[i64], limit: u32, budget: &Budget) -> Result<Option<Fit>, Limit> {
    let mut best: Option<Fit> = None;
    let mut offer = |cost: u32, value: &dyn Fn(usize) -> Option<i64>, expr: &dyn Fn() -> Expr| {
        let matches = || target.iter().enumerate().all(|(row, &wanted)| value(row) == Some(wanted));
        if cost < best.as_ref().map_or(limit, |best| best.cost) && matches() {
            best = Some(Fit::new(cost, expr()));
        }
    };
    let modulus = target.iter().max().map_or(1, |greatest| greatest.saturating_add(1));
    for (rank, TabulatedTerm { fit, values, .. }) in terms.all.iter().enumerate() {
        budget.check()?;
        let offset = target[0].saturating_sub(values[0]);
        offer(fit.cost + 2 * cost_of(offset), &|row| values[row].checked_add(offset), &|| fit.expr.plus(offset));
        for (op, constant) in [(Op::Mod, modulus), (Op::Min, modulus - 1)] {
            let value = |row: usize| op.between(values[row], constant);
            offer(fit.cost + 1 + cost_of(constant), &value, &|| fit.expr.with(op, constant));
        }
        for unary in UNARY {
            offer(fit.cost + unary.cost, &|row| unary.of(values[row]), &|| unary.applied(&fit.expr));
        }
        for (other, (cost, op, _)) in terms.first(rank.min(40)).iter().cartesian_product(BINARY) {
            let (cost, x, y) = (fit.cost + other.fit.cost + cost, &fit.expr, &other.fit.expr);
            offer(cost, &|row| op.between(other.values[row], values[row]), &|| y.with(op, x));
            offer(cost, &|row| op.between(values[row], other.values[row]), &|| x.with(op, y));
        }
        // A sawtooth that climbs one step for every `width` of the term.
        for (period, width) in (3..40).cartesian_product(2..8).filter(|_| rank < 8) {
            let value = |row: usize| Some(values[row].rem_euclid(period) / width);
            let expr = || fit.expr.with(Op::Mod, period).with(Op::FloorDiv, width);
            offer(fit.cost + 2 + cost_of(period) + cost_of(width), &value, &expr);
        }
    }
    Ok(best)
}

/// A term plus a constant, and the rows on which that is right.
struct ValueCase {
    fit: Fit,
    right: Vec<bool>,
}

/// Covers the rows with a few cases, greedily, and then fits the conditions that choose among them.
fn by_cases(terms: &Terms, target: &[i64], effort: Effort, limit: u32, budget: &Budget) -> Result<Option<Fit>, Limit> {
    let zero = TabulatedTerm {
        fit: Fit::new(0, Expr::Int(0)),
        values: vec![0; target.len()],
        is_feature: false,
        least: 0,
        greatest: 0,
    };
    let (mut cases, mut open) = (Vec::new(), (0..target.len()).collect_vec());
    while !open.is_empty() {
        budget.check()?;
        let commonest = |term: &TabulatedTerm| {
            let mut counts: HashMap<i64, u32> = HashMap::new();
            open.iter().take(256).for_each(|&row| *counts.entry(target[row] - term.values[row]).or_default() += 1);
            let worth = |(offset, count)| (count * 1000 / (12 + term.fit.cost + 2 * cost_of(offset)), offset);
            counts.into_iter().map(worth).max().unwrap_or_default()
        };
        let scored = terms
            .all
            .iter()
            .enumerate()
            .filter(|(rank, term)| *rank < CASE_TERMS || term.is_feature)
            .map(|it| it.1)
            .chain([&zero])
            .map(|term| (commonest(term), term));
        let best = scored.max_by_key(|((worth, _), term)| (*worth, !term.fit.cost));
        let Some(((_, offset), term)) = best.filter(|_| cases.len() < MOST_CASES) else { return Ok(None) };
        let right = target.iter().zip(&term.values).map(|(wanted, value)| wanted - value == offset).collect_vec();
        open.retain(|&row| !right[row]);
        cases.push(ValueCase { fit: term.fit.then(2 * cost_of(offset), |expr| expr.plus(offset)), right });
    }

    // The rarest case is tested first. A row on which a later case is right too may go either way.
    let mut open = vec![true; target.len()];
    let mut spent: u32 = cases.iter().map(|case| case.fit.cost + 2).sum();
    let mut branches = Vec::new();
    while let Some(case) = cases.pop() {
        if cases.is_empty() {
            let choose = |rest, (test, value): (Expr, Expr)| test.choose(value, rest);
            return Ok(
                Some(Fit::new(spent, branches.into_iter().rev().fold(case.fit.expr, choose))).filter(|_| spent < limit)
            );
        }
        let needed = (0..target.len()).map(|row| cases.iter().all(|later| !later.right[row])).collect_vec();
        let atoms = Atoms::new(terms, &needed, budget)?;
        let (mut search, mut test) = (ConditionSearch::new(&atoms, &needed, Effort::Glance, budget), None::<Fit>);
        for depth in 0..if effort == Effort::Glance { 1 } else { 2 } {
            let limit = test.as_ref().map_or(limit.saturating_sub(spent), |test| test.cost);
            test = search.fit(|row| open[row] && (needed[row] || !case.right[row]), limit, depth)?.or(test);
        }
        let Some(test) = test else { break };
        // Rows that may go either way stay open, which asks a little more of the later tests than is needed.
        (0..target.len()).filter(|&row| needed[row]).for_each(|row| open[row] = false);
        spent += test.cost;
        branches.push((test.expr, case.fit.expr));
    }
    Ok(None)
}
