//! Recognises subtraction games.
//!
//! Each clause must come to this: for the `k` that satisfy conditions free of the heap `n`, subtract `step(k) >= 1`
//! if that leaves at least the floor. The steps are then the same from every heap, so those up to some size are
//! exactly the moves that one heap of that size lists.

use lastmove_game::{Budget, Limit};
use lastmove_reader::Clause;
use lastmove_rules::Game;
use lastmove_terms::{Formula, Set, Symbolic, Term, Var};

use super::inequality::{Rising, bounds, conditions, unfolded};
use super::{HEAP, Relation, listed};
use crate::memory;
use crate::steps::Steps;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StepRule {
    pub floor: usize,
    /// No step is larger, if there are evidently finitely many.
    pub largest: Option<usize>,
    /// Whether each step is a bound variable's linear function.
    pub linear: bool,
}

impl StepRule {
    /// The steps that heaps below `len` can take.
    pub fn steps(&self, game: &Game, len: usize, budget: &Budget) -> Result<Steps, Limit> {
        let heap = self.largest.map_or(len, |largest| len.min(self.floor + largest));
        let mut machine = game.machine(budget).map_err(|_| Limit::Work)?;
        let targets = listed(&mut machine, &[heap as i64], usize::MAX).ok_or(Limit::Work)?;
        let mut steps = memory::room(targets.len(), &mut budget.reservation())?;
        steps.extend(targets.iter().map(|&target| (heap as i64 - target) as u32));
        steps.sort_unstable();
        steps.dedup();
        Ok(Steps { floor: self.floor, steps })
    }
}

pub fn recognise(relation: &Relation) -> Option<StepRule> {
    let mut rules = relation.clauses.iter().map(read);
    let first = rules.next()??;
    rules.try_fold(first, |all, rule| {
        let StepRule { floor, largest, linear } = rule.filter(|rule| rule.floor == all.floor)?;
        Some(StepRule { floor, largest: largest.zip(all.largest).map(|(a, b)| a.max(b)), linear: linear && all.linear })
    })
}

fn read(clause: &Clause) -> Option<StepRule> {
    let (var, step, conditions) = by_step(clause)?;
    let conditions = unfolded(&conditions, &|_| false);
    let (least, most) = if step.mentions(var) { bounds(conditions.conjuncts(), var) } else { (Some(0), Some(0)) };
    // With a constant step the variable, if there is one, is unbounded: no evidence may rest on it.
    let rising = Rising { var: if step.mentions(var) { var } else { Var::fresh() }, least: least? };
    let conditions = unfolded(&conditions, &|term| rising.is_natural(term));

    // Each condition on the heap must say that it is at least some threshold.
    let threshold = |conjunct: &Formula| match conjunct {
        Formula::NonNegative(term) => Some(Term::from(HEAP) - term).filter(|threshold| !threshold.mentions(HEAP)),
        _ => None,
    };
    let on_heap = conditions.conjuncts().iter().filter(|conjunct| conjunct.mentions(HEAP));
    let thresholds: Vec<Term> = on_heap.map(threshold).collect::<Option<_>>()?;
    let floor = thresholds.iter().filter_map(|threshold| (threshold - &step).as_constant()).max()?;
    let implied = |threshold: &Term| rising.is_natural(&(&step + floor - threshold));
    if !rising.is_natural(&(&step - 1)) || !thresholds.iter().all(implied) {
        return None;
    }

    let linear = step.parts().iter().all(|(factor, _)| !factor.is_compound());
    let largest = most.and_then(|most| {
        // A linear step that is never below 1 cannot fall.
        let least = if linear { most } else { rising.least };
        let steps = (most.saturating_sub(least) < 1 << 12).then_some(least..=most)?;
        steps.map(|k| step.substitute(var, k).as_constant()).try_fold(0, |largest, step| Some(step?.max(largest)))
    });
    let largest = largest.and_then(|largest| u32::try_from(largest).ok()).map(|largest| largest as usize);
    Some(StepRule { floor: u16::try_from(floor).ok()?.into(), largest, linear })
}

/// The clause as a variable, a step that is free of the heap, and the conditions on both.
fn by_step(clause: &Clause) -> Option<(Var, Term, Formula)> {
    let [target] = &clause.parts[..] else { return None };
    let step = Term::from(HEAP) - target.first()?;
    let binder = match &clause.binders[..] {
        [] => return step.as_constant().map(|_| (Var::fresh(), step, clause.guard.clone())),
        [binder] => binder,
        _ => return None,
    };
    let (var, sign) = (binder.var, step.coefficient(binder.var));
    let rest = &step - Term::from(var) * sign;
    match binder.set {
        // A loop over targets becomes one over steps.
        Set::Range { .. } if sign.abs() == 1 && !rest.mentions(var) => {
            let taken = Var::fresh();
            Some((taken, taken.into(), conditions(clause).substitute(var, (Term::from(taken) - rest) * sign)))
        }
        Set::Range { .. } | Set::Powers(_) if !step.mentions(HEAP) => Some((var, step, conditions(clause))),
        _ => None,
    }
}
