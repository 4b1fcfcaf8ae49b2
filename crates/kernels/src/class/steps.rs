//! Recognises subtraction games.
//!
//! Each clause must come to this: for all values of its variables that satisfy conditions free of the heap `n`,
//! subtract a step of at least 1 if that leaves at least the floor. The steps are then the same from every heap, so
//! those up to some size are exactly the moves that one heap of that size lists.
//!
//! A clause may ask more of the heap, so long as that follows. In `for k in range(1, n + 1): if k * k <= n`, the step
//! is `k * k` and the floor is 0; the loop also asks that `n >= k`, which follows from `n >= k * k`.

use lastmove_game::Budget;
use lastmove_reader::Clause;
use lastmove_rules::Game;
use lastmove_terms::{Formula, Set, Symbolic, Term, Var};

use super::inequality::{LowerBounds, change_of_variable, conditions, greatest_value, least_value};
use super::relation::{HEAP, Mismatch, Relation};
use crate::decline::Decline;
use crate::memory;
use crate::steps::Steps;

/// The most steps of a clause that are worked out to find the largest.
const MOST_EVALUATED: i128 = 1 << 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StepRule {
    /// The least heap that a move may leave.
    pub floor: usize,
    /// No step is larger, if there are evidently finitely many.
    pub largest: Option<usize>,
    /// Whether each step is a linear function of bound variables.
    pub is_linear: bool,
}

impl StepRule {
    /// The steps that heaps below `len` can take.
    pub fn steps(&self, game: &Game, len: usize, budget: &Budget) -> Result<Steps, Decline> {
        let heap = self.largest.map_or(len, |largest| len.min(self.floor + largest)) as i64;
        let mut machine = game.machine(budget)?;
        let (_, targets) = machine.word_moves(&[heap], usize::MAX)?;
        let mut steps = memory::room(targets.len(), &mut budget.reservation())?;
        steps.extend(targets.iter().map(|&target| (heap - target) as u32));
        steps.sort_unstable();
        steps.dedup();
        Ok(Steps { floor: self.floor, steps })
    }
}

pub fn recognise(relation: &Relation) -> Result<StepRule, Mismatch> {
    relation.require_one_heap()?;
    relation.require_no_splits()?;
    let (first, others) = relation.clauses.split_first().ok_or(Mismatch::because("there is no move"))?;
    let mut all = read(first)?;
    for clause in others {
        let rule = read(clause)?;
        if rule.floor != all.floor {
            let reason = format!("one move may leave as few as {}, and another as few as {}", all.floor, rule.floor);
            return Err(Mismatch::at(clause.span, reason));
        }
        all.largest = all.largest.zip(rule.largest).map(|(a, b)| a.max(b));
        all.is_linear &= rule.is_linear;
    }
    if relation.is_bounded {
        all.largest = None;
    }
    Ok(all)
}

fn read(clause: &Clause) -> Result<StepRule, Mismatch> {
    let mismatch = |reason: &'static str| Mismatch::at(clause.span, reason);
    let subtraction = Subtraction::of(clause).ok_or(mismatch("the amount taken depends on the heap"))?;
    let (step, bounds) = (&subtraction.step, subtraction.lower_bounds());
    if !bounds.is_natural(&(step - 1)) {
        return Err(mismatch("it is not evident that the move takes at least 1"));
    }

    let conditions = bounds.unfold(&subtraction.conditions);
    let on_heap = || conditions.conjuncts().iter().filter(|conjunct| conjunct.mentions(HEAP));
    let floor = on_heap().filter_map(|conjunct| floor_of(conjunct, step, &bounds)).max();
    let floor = floor.and_then(|floor| u16::try_from(floor).ok());
    let is_allowed = |&floor: &u16| !conditions.conjuncts().contains(&Formula::unequal(HEAP, step + i128::from(floor)));
    let floor = floor.and_then(|least| (least..=u16::MAX).find(is_allowed));
    let floor = floor.ok_or(mismatch("the move is not simply allowed whenever it leaves enough"))?;

    let fitting = bounds.and(HEAP, step + i128::from(floor));
    if !on_heap().all(|conjunct| fitting.show(conjunct)) {
        return Err(mismatch("the move may be missing from a heap that is large enough for it"));
    }
    Ok(StepRule { floor: floor.into(), largest: subtraction.largest(), is_linear: subtraction.is_linear() })
}

/// A floor `f` such that the condition implies `n - step >= f`.
fn floor_of(condition: &Formula, step: &Term, bounds: &LowerBounds) -> Option<i128> {
    let Formula::NonNegative(term) = condition else { return None };
    let (left, times) = (Term::from(HEAP) - step, term.coefficient(HEAP));
    match times {
        1 => (left - term).as_constant(),
        // The step's divisor was multiplied out, as in `k * (k + 1) <= 2 * n`.
        2.. if bounds.is_natural(&(left * times - term)) => Some(0),
        _ => None,
    }
}

/// A clause as a step that is free of the heap.
struct Subtraction {
    /// The bound variables, the outermost first.
    vars: Vec<Var>,
    step: Term,
    conditions: Formula,
}

impl Subtraction {
    fn of(clause: &Clause) -> Option<Self> {
        let [target] = &clause.parts[..] else { return None };
        let mut vars: Vec<Var> = clause.binders.iter().map(|binder| binder.var).collect();
        let (mut step, mut conditions) = (Term::from(HEAP) - target.first()?, conditions(clause));

        // A loop over targets becomes one over steps.
        if let Some(binder) = clause.binders.last().filter(|binder| matches!(binder.set, Set::Range { .. }))
            && let Some((taken, value)) = change_of_variable(binder.var, &step)
        {
            conditions = conditions.substitute(binder.var, value);
            *vars.last_mut()? = taken;
            step = taken.into();
        }
        if step.mentions(HEAP) {
            return None;
        }
        Some(Self { vars, step, conditions: LowerBounds::default().and(HEAP, 0).unfold(&conditions) })
    }

    /// What the conditions that are free of the heap say of each variable, in terms of the outer ones.
    fn lower_bounds(&self) -> LowerBounds {
        let conjuncts = self.conditions.conjuncts();
        let mut bounds = LowerBounds::default().and(HEAP, 0);
        for (at, &var) in self.vars.iter().enumerate() {
            let by_outer = |conjunct: &Formula| {
                let Formula::NonNegative(term) = conjunct else { return None };
                let least = Term::from(var) - term;
                let is_outer = !least.mentions(HEAP) && !self.vars[at..].iter().any(|&inner| least.mentions(inner));
                Some(least).filter(|least| is_outer && least.as_constant().is_none())
            };
            let constant = least_value(conjuncts, var).map(Term::from);
            if let Some(least) = conjuncts.iter().find_map(by_outer).or(constant) {
                let stride = |conjunct: &Formula| match conjunct {
                    Formula::Divides(by, excess) if *excess == Term::from(var) - &least => by.as_constant(),
                    _ => None,
                };
                let stride = conjuncts.iter().find_map(stride).map_or(1, i128::abs);
                bounds = bounds.and_stepping(var, least, stride);
            }
        }
        bounds
    }

    fn is_linear(&self) -> bool {
        self.step.parts().iter().all(|(factor, _)| !factor.is_compound())
    }

    /// A bound on the step, which must be evidently positive.
    fn largest(&self) -> Option<usize> {
        let varying: Vec<Var> = self.vars.iter().copied().filter(|&var| self.step.mentions(var)).collect();
        let largest = match varying[..] {
            [] => self.step.as_constant()?,
            [var] => {
                let greatest = greatest_value(self.conditions.conjuncts(), var)?;
                // A linear step that is never below 1 cannot fall.
                let least = if self.is_linear() { greatest } else { least_value(self.conditions.conjuncts(), var)? };
                if greatest.saturating_sub(least) >= MOST_EVALUATED {
                    return None;
                }
                let mut steps = (least..=greatest).map(|value| self.step.substitute(var, value).as_constant());
                steps.try_fold(0, |largest, step| Some(step?.max(largest)))?
            }
            _ => return None,
        };
        u32::try_from(largest).ok().map(|largest| largest as usize)
    }
}
