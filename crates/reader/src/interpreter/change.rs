//! How the variables of a loop change from one round to the next.

use std::collections::BTreeSet;

use itertools::Itertools;
use lastmove_ir::Local;
use lastmove_terms::{Binder, Conditional, Factor, Formula, Function, Set, Symbolic, Term, Var};

use super::rounds::LoopBody;
use super::{Interpreter, Result, State, SymbolicValue};

/// What one round does to a variable.
pub(super) enum Change {
    Step(Term),
    /// The first round adds `first`, and each later one `rise` more than the last: `total += k`, where `k` counts.
    RisingStep {
        first: Term,
        rise: i128,
    },
    Ratio(u32),
    /// It is divided by this, and rounded down.
    Shrink(u32),
    Fold(Function, Term),
    /// A flag takes this value in the rounds for which the formula holds.
    Flag(bool, Formula),
}

pub(super) struct TrialRound {
    /// The state before the loop, without the variables that change.
    pub(super) before: State,
    pub(super) unknowns: Vec<Var>,
    /// A variable, its unknown, its value before the loop, and its change.
    pub(super) changes: Vec<(Local, Var, SymbolicValue, Change)>,
}

/// `after` as `function(before, x)`: the term x.
fn increment(function: Function, before: Var, after: &Term) -> Option<Term> {
    let inner = |after| increment(function, before, after);
    let found = match (function, after.as_factor()) {
        _ if after.as_var() == Some(before) => 0.into(),
        (_, Some(Factor::If(choice))) => {
            Term::choose(choice.test.clone(), inner(&choice.then)?, inner(&choice.otherwise)?)
        }
        (Function::Add, _) => after - before,
        _ => match after.as_applied(Function::Xor)? {
            [a, b] if a.mentions(before) => inner(a)?.binary(function, b),
            [a, b] => inner(b)?.binary(function, a),
            _ => return None,
        },
    };
    (!found.mentions(before)).then_some(found)
}

/// `after` as the least or the greatest of `before` and a term.
fn extreme(before: Var, after: &Term) -> Option<(Function, &Term)> {
    let (function, a, b) = match after.as_factor()? {
        Factor::Apply(function @ (Function::Min | Function::Max), pair) => (*function, &pair[0], &pair[1]),
        Factor::If(choice) => {
            let Conditional { test, then: a, otherwise: b } = &**choice;
            let says = |high, low| [Formula::ge(high, low), Formula::gt(high, low)].contains(test);
            (if says(a, b) { Function::Max } else { says(b, a).then_some(Function::Min)? }, a, b)
        }
        _ => return None,
    };
    [(a, b), (b, a)].into_iter().find(|pair| pair.0.as_var() == Some(before)).map(|pair| (function, pair.1))
}

/// The value after a loop that folds `by` into `old`.
pub(super) fn folded(function: Function, binder: &Binder, by: &Term, old: &Term) -> Term {
    // Where the old value is that of the round before the first, that round was set apart and is put back.
    if let Set::Range { start, stop: Some(stop), step } = &binder.set
        && by.substitute(binder.var, start - *step) == *old
        && by.mentions(binder.var)
        && (*old != 0.into() || matches!(function, Function::Min | Function::Max))
    {
        let set = Set::Range { start: start - *step, stop: Some(stop.clone()), step: *step };
        let whole = Binder { var: binder.var, set };
        let any = Formula::exists(std::slice::from_ref(&whole), Formula::TRUE);
        return Term::choose(any, Term::fold(function, whole, by.clone()), old.clone());
    }
    let joined = Term::fold(function, binder.clone(), by.clone()).binary(function, old);
    match function {
        Function::Add | Function::Xor => joined,
        _ => Term::choose(Formula::exists(std::slice::from_ref(binder), Formula::TRUE), joined, old.clone()),
    }
}

/// How many rounds of a loop over a range come before the present one.
pub(super) fn rounds_before(binder: &Binder) -> Option<Term> {
    let Set::Range { start, step, .. } = &binder.set else { return None };
    Some(((binder.term() - start) * step.signum()).binary(Function::Div, step.abs()))
}

/// What a running total is when a round begins: the fold of the earlier rounds.
pub(super) fn before_round(binder: &Binder, old: &SymbolicValue, how: &Change) -> Option<Term> {
    let (Set::Range { start, step, .. }, SymbolicValue::Int(old), Change::Fold(function, by)) = (&binder.set, old, how)
    else {
        return None;
    };
    let earlier = Binder::fresh(Set::Range { start: start.clone(), stop: Some(binder.term()), step: *step });
    Some(folded(*function, &earlier, &by.substitute(binder.var, earlier.var), old))
}

/// `newer` is a variable made just before the loop, and `unknowns` stand for the values before the round.
pub(super) fn change(
    unknown: Var,
    before: &SymbolicValue,
    after: &SymbolicValue,
    newer: Var,
    unknowns: &[Var],
) -> Option<Change> {
    let is_unknown = |factor: &Factor| matches!(factor, Factor::Var(var) if unknowns.contains(var));
    match (before, after) {
        (SymbolicValue::Int(_), SymbolicValue::Int(after)) => {
            let ratio = u32::try_from(after.coefficient(unknown)).ok().filter(|&ratio| ratio > 1);
            if let Some(ratio) = ratio.filter(|&ratio| *after == Term::from(unknown) * i128::from(ratio)) {
                return Some(Change::Ratio(ratio));
            }
            if let Some([dividend, by]) = after.as_applied(Function::Div)
                && dividend.as_var() == Some(unknown)
            {
                return u32::try_from(by.as_constant()?).ok().filter(|&by| by > 1).map(Change::Shrink);
            }
            if let Some((function, by)) = extreme(unknown, after) {
                return (!by.has(is_unknown)).then(|| Change::Fold(function, by.clone()));
            }
            let mut folds = [Function::Add, Function::Xor].into_iter();
            let (function, by) = folds.find_map(|function| Some((function, increment(function, unknown, after)?)))?;
            if function == Function::Add && !by.has(|factor| matches!(factor, Factor::Var(var) if *var > newer)) {
                return Some(Change::Step(by));
            }
            (!by.has(is_unknown)).then_some(Change::Fold(function, by))
        }
        (SymbolicValue::Bool(_), SymbolicValue::Bool(after)) => {
            match [0, 1].map(|flag| after.substitute(unknown, flag)) {
                [raised, Formula::Constant(true)] if !raised.has(is_unknown) => Some(Change::Flag(true, raised)),
                [Formula::Constant(false), kept] if !kept.has(is_unknown) => Some(Change::Flag(false, !kept)),
                _ => None,
            }
        }
        _ => None,
    }
}

/// A variable that gains the same amount in each round: its first value, and that amount.
type Counter = (Var, Term, Term);

/// The change of a variable to which a round adds a linear function of the `counters`.
fn rising_step(unknown: Var, after: &SymbolicValue, newer: Var, counters: &[Counter]) -> Option<Change> {
    let SymbolicValue::Int(after) = after else { return None };
    let mut invariant = after - unknown;
    let (mut first, mut rise) = (Term::from(0), Term::from(0));
    for (counter, start, step) in counters {
        let times = invariant.coefficient(*counter);
        invariant = invariant - Term::from(*counter) * times;
        (first, rise) = (first + start * times, rise + step * times);
    }
    if invariant.has(|factor| matches!(factor, Factor::Var(var) if *var > newer)) {
        return None;
    }
    Some(Change::RisingStep { first: first + invariant, rise: rise.as_constant().filter(|&rise| rise != 0)? })
}

pub(super) fn with_unknown(value: &SymbolicValue, unknown: Var) -> SymbolicValue {
    match value {
        SymbolicValue::Int(_) => SymbolicValue::Int(unknown.into()),
        SymbolicValue::Bool(_) => SymbolicValue::Bool(Formula::ge(unknown, 1)),
        other => other.clone(),
    }
}

/// The bound variable of a `while` loop: its first counter, or the power by which it multiplies.
pub(super) fn counter<'c>(changes: impl Iterator<Item = (&'c SymbolicValue, &'c Change)> + Clone) -> Binder {
    let mut ratios = changes.clone().filter_map(|(_, how)| {
        if let Change::Ratio(ratio) | Change::Shrink(ratio) = how { Some(*ratio) } else { None }
    });
    let mut steps = changes.filter_map(|(old, how)| if let Change::Step(by) = how { Some((old, by)) } else { None });
    let counting = steps.clone().find_map(|(old, by)| old.term().zip(by.as_constant().filter(|&by| by != 0)));
    Binder::fresh(match ratios.all_equal_value() {
        Ok(ratio) if steps.next().is_none() => Set::Powers(ratio),
        _ => {
            let (start, step) = counting.unwrap_or((0.into(), 1));
            Set::Range { start, stop: None, step }
        }
    })
}

pub(super) fn after_rounds(old: &SymbolicValue, how: &Change, rounds: Option<&Term>) -> Option<Term> {
    match how {
        Change::Step(by) => Some(old.term()? + by * rounds?),
        Change::RisingStep { first, rise } => {
            // The sign stays outside, so that the product can be seen to grow.
            let (rounds, sign) = (rounds?, rise.signum());
            let first_and_last = first * 2 + (rounds - 1) * *rise;
            Some(old.term()? + (rounds * (first_and_last * sign)).binary(Function::Div, 2) * sign)
        }
        Change::Ratio(ratio) => Some(old.term()? * Term::from(i128::from(*ratio)).binary(Function::Pow, rounds?)),
        Change::Shrink(ratio) => {
            Some(old.term()?.binary(Function::Div, Term::from(i128::from(*ratio)).binary(Function::Pow, rounds?)))
        }
        Change::Fold(..) | Change::Flag(..) => None,
    }
}

impl<'a> Interpreter<'a> {
    /// Finds how a round changes the variables. Those whose change is not understood lose their values.
    pub(super) fn trial(
        &mut self,
        given: Option<&Binder>,
        newer: Var,
        changing: &BTreeSet<Local>,
        round: LoopBody<'_, 'a>,
    ) -> Result<TrialRound> {
        let mut before = self.state.clone();
        let carried: Vec<(Local, SymbolicValue)> =
            changing.iter().filter_map(|local| Some((*local, before.locals.get(local)?.clone()))).collect();
        let mut unknowns: Vec<Var> = carried.iter().map(|_| Var::fresh()).collect();
        // Two guesses stand until a round refutes them: that a flag stays as it is, and that variables with one
        // computed value keep one.
        let mut steady: Vec<bool> =
            carried.iter().map(|pair| matches!(pair.1, SymbolicValue::Bool(Formula::Constant(_)))).collect();
        let first_twin = |(at, (_, old)): (usize, &(Local, SymbolicValue))| {
            let computed = matches!(old, SymbolicValue::Int(term) if term.has(Factor::is_compound));
            carried.iter().position(|other| computed && other.1 == *old).unwrap_or(at)
        };
        let mut twins: Vec<usize> = carried.iter().enumerate().map(first_twin).collect();
        loop {
            let trial = |(at, (_, old)): (usize, &(Local, SymbolicValue))| {
                if steady[at] { old.clone() } else { with_unknown(old, unknowns[twins[at]]) }
            };
            let starts: Vec<SymbolicValue> = carried.iter().enumerate().map(trial).collect();
            self.state.binders.push(given.cloned().unwrap_or_else(|| Binder::fresh(Set::Integers)));
            self.state.locals.extend(carried.iter().map(|pair| pair.0).zip(starts.clone()));
            if !carried.is_empty() {
                round(self)?;
            }
            let after = std::mem::replace(&mut self.state, before.clone());
            let end = |at: usize| {
                if after.live {
                    after.locals.get(&carried[at].0).unwrap_or(&SymbolicValue::Missing)
                } else {
                    &starts[at]
                }
            };
            let all = || 0..carried.len();
            let still_steady: Vec<bool> = all().map(|at| steady[at] && *end(at) == starts[at]).collect();
            let twin =
                |at: usize| all().find(|&other| twins[other] == twins[at] && end(other) == end(at)).unwrap_or(at);
            let still_twins: Vec<usize> = all().map(twin).collect();
            if still_steady != steady || still_twins != twins {
                (steady, twins) = (still_steady, still_twins);
                continue;
            }
            unknowns = twins.iter().map(|&twin| unknowns[twin]).collect();
            let changed = all().filter(|&at| *end(at) != starts[at]);
            let found = changed.map(|at| (at, change(unknowns[at], &carried[at].1, end(at), newer, &unknowns)));
            let found: Vec<(usize, Option<Change>)> = found.collect();

            let mut counters: Vec<Counter> = Vec::new();
            if let Some(Binder { var, set: Set::Range { start, step, .. } }) = given {
                counters.push((*var, start.clone(), (*step).into()));
            }
            for (at, how) in &found {
                if let (Some(Change::Step(by)), SymbolicValue::Int(old)) = (how, &carried[*at].1) {
                    counters.push((unknowns[*at], old.clone(), by.clone()));
                }
            }

            // What a round adds to a total may depend on a counter, such as that of `enumerate`.
            let counted = counters.iter().filter(|counter| unknowns.contains(&counter.0));
            let counted = counted.filter_map(|(counter, first, step)| {
                Some((Factor::Var(*counter), first + step * rounds_before(given?)?))
            });
            let (counted, mut changes): (Vec<_>, _) = (counted.collect(), Vec::new());
            for (at, how) in found {
                let (local, old) = &carried[at];
                before.locals.remove(local);
                let is_number = matches!(old, SymbolicValue::Int(_));
                let how = rising_step(unknowns[at], end(at), newer, &counters).filter(|_| is_number).or(how);
                let how = how.or_else(|| change(unknowns[at], old, &end(at).replace(&counted), newer, &unknowns));
                changes.extend(how.map(|how| (*local, unknowns[at], old.clone(), how)));
            }
            self.state.locals.clone_from(&before.locals);
            return Ok(TrialRound { before, unknowns, changes });
        }
    }
}
