//! How the variables of a loop change from one round to the next.

use std::collections::BTreeSet;

use itertools::Itertools;
use lastmove_ir::Local;
use lastmove_terms::{Binder, Factor, Formula, Function, Set, Symbolic, Term, Var};

use super::rounds::Round;
use super::{Reader, Result, Run, Value};

/// What one round does to a variable.
pub(super) enum Change {
    Step(Term),
    Ratio(u32),
    /// It is divided by this, and rounded down.
    Shrink(u32),
    Fold(Function, Term),
    /// A flag takes this value in the rounds for which the formula holds.
    Flag(bool, Formula),
}

pub(super) struct Trial {
    /// The state before the loop, without the variables that change.
    pub(super) before: Run,
    pub(super) unknowns: Vec<Var>,
    /// A variable, its unknown, its value before the loop, and its change.
    pub(super) changes: Vec<(Local, Var, Value, Change)>,
}

/// `after` as `function(before, x)`: the term x.
fn increment(function: Function, before: Var, after: &Term) -> Option<Term> {
    let inner = |after| increment(function, before, after);
    let found = match (function, after.as_factor()) {
        _ if after.as_var() == Some(before) => 0.into(),
        (_, Some(Factor::If(choice))) => Term::choose(choice.0.clone(), inner(&choice.1)?, inner(&choice.2)?),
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
            let (test, a, b) = &**choice;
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

/// `newer` is a variable made just before the loop, and `unknowns` stand for the values before the round.
fn change(unknown: Var, before: &Value, after: &Value, newer: Var, unknowns: &[Var]) -> Option<Change> {
    let is_unknown = |factor: &Factor| matches!(factor, Factor::Var(var) if unknowns.contains(var));
    match (before, after) {
        (Value::Int(_), Value::Int(after)) => {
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
        (Value::Bool(_), Value::Bool(after)) => match [0, 1].map(|flag| after.substitute(unknown, flag)) {
            [raised, Formula::Constant(true)] if !raised.has(is_unknown) => Some(Change::Flag(true, raised)),
            [Formula::Constant(false), kept] if !kept.has(is_unknown) => Some(Change::Flag(false, !kept)),
            _ => None,
        },
        _ => None,
    }
}

pub(super) fn with_unknown(value: &Value, unknown: Var) -> Value {
    match value {
        Value::Int(_) => Value::Int(unknown.into()),
        Value::Bool(_) => Value::Bool(Formula::ge(unknown, 1)),
        other => other.clone(),
    }
}

/// The bound variable of a `while` loop: its first counter, or the power by which it multiplies.
pub(super) fn counter<'c>(changes: impl Iterator<Item = (&'c Value, &'c Change)> + Clone) -> Binder {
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

pub(super) fn after_rounds(old: &Value, how: &Change, rounds: Option<&Term>) -> Option<Term> {
    match how {
        Change::Step(by) => Some(old.term()? + by * rounds?),
        Change::Ratio(ratio) => Some(old.term()? * Term::from(i128::from(*ratio)).binary(Function::Pow, rounds?)),
        Change::Shrink(ratio) => {
            Some(old.term()?.binary(Function::Div, Term::from(i128::from(*ratio)).binary(Function::Pow, rounds?)))
        }
        Change::Fold(..) | Change::Flag(..) => None,
    }
}

impl<'a> Reader<'a> {
    /// Finds how a round changes the variables. Those whose change is not understood lose their values.
    pub(super) fn trial(
        &mut self,
        given: Option<&Binder>,
        newer: Var,
        changing: &BTreeSet<Local>,
        round: Round<'_, 'a>,
    ) -> Result<Trial> {
        let mut before = self.run.clone();
        let carried: Vec<(Local, Value)> =
            changing.iter().filter_map(|local| Some((*local, before.locals.get(local)?.clone()))).collect();
        let mut unknowns: Vec<Var> = carried.iter().map(|_| Var::fresh()).collect();
        // Two guesses stand until a round refutes them: that a flag stays as it is, and that variables with one
        // computed value keep one.
        let mut steady: Vec<bool> =
            carried.iter().map(|pair| matches!(pair.1, Value::Bool(Formula::Constant(_)))).collect();
        let first_twin = |(at, (_, old)): (usize, &(Local, Value))| {
            let computed = matches!(old, Value::Int(term) if term.has(Factor::is_compound));
            carried.iter().position(|other| computed && other.1 == *old).unwrap_or(at)
        };
        let mut twins: Vec<usize> = carried.iter().enumerate().map(first_twin).collect();
        loop {
            let trial = |(at, (_, old)): (usize, &(Local, Value))| {
                if steady[at] { old.clone() } else { with_unknown(old, unknowns[twins[at]]) }
            };
            let starts: Vec<Value> = carried.iter().enumerate().map(trial).collect();
            self.run.binders.push(given.cloned().unwrap_or_else(|| Binder::fresh(Set::Integers)));
            self.run.locals.extend(carried.iter().map(|pair| pair.0).zip(starts.clone()));
            if !carried.is_empty() {
                round(self)?;
            }
            let after = std::mem::replace(&mut self.run, before.clone());
            let end = |at: usize| {
                if after.live { after.locals.get(&carried[at].0).unwrap_or(&Value::Missing) } else { &starts[at] }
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
            let mut changes = Vec::new();
            for (at, (local, old)) in carried.iter().enumerate().filter(|&(at, _)| *end(at) != starts[at]) {
                before.locals.remove(local);
                let found = change(unknowns[at], old, end(at), newer, &unknowns);
                changes.extend(found.map(|how| (*local, unknowns[at], old.clone(), how)));
            }
            self.run.locals.clone_from(&before.locals);
            return Ok(Trial { before, unknowns, changes });
        }
    }
}
