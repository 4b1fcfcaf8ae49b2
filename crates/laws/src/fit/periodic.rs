//! Sequences that repeat from some point on, and their formulas.

use itertools::Itertools;
use lastmove_game::Budget;
use lastmove_game::period::Tail;

use super::terms::is_moderate;
use super::{Fit, cost_of, with_exceptions};
use crate::expr::{Expr, Op};
use crate::{Goal, Repetition};

/// The values of a function from `first` on. The last `period` of them repeat for ever, greater by `saltus` each time.
pub struct Periodic {
    pub first: i64,
    pub values: Vec<i64>,
    pub period: usize,
    pub saltus: i64,
}

impl Periodic {
    /// The shortest description of `values`, if they repeat over their last two thirds and at least three times.
    pub fn guess(first: i64, values: &[i64]) -> Option<Self> {
        if !values.iter().copied().all(is_moderate) {
            return None;
        }
        // Values repeat with a saltus exactly where their differences repeat.
        let differences = values.iter().tuple_windows().map(|(a, b)| b - a).collect_vec();
        let (len, budget) = (values.len(), Budget::unlimited());
        let Tail { start, period } =
            Tail::all(&differences, &budget).ok()?.min_by_key(|tail| tail.start + tail.period)?;
        let (values, saltus) = (values[..start + period].to_vec(), values[start + period] - values[start]);
        (3 * start <= len && start + 3 * period <= len).then_some(Self { first, values, period, saltus })
    }

    pub fn repetition(&self) -> Repetition {
        let preperiod = self.first + (self.values.len() - self.period) as i64;
        Repetition { preperiod: preperiod.try_into().unwrap_or(0), period: self.period, saltus: self.saltus }
    }

    /// The same sequence with the least period and then the least preperiod. It must have no saltus.
    pub fn reduced(mut self) -> Self {
        let tail = Tail { start: self.values.len() - self.period, period: self.period };
        let Tail { start, period } = tail.reduced(&self.values);
        self.values.truncate(start + period);
        Self { period, ..self }
    }

    /// The repeating values by residue, less their saltus, and the earlier values that differ from them.
    fn parts(&self) -> (Vec<i64>, Vec<(i64, i64)>) {
        let (entries, period) = (|| (self.first..).zip(self.values.iter().copied()), self.period as i64);
        let mut cycle = vec![0; self.period];
        let level = |n: i64, value: i64| value.saturating_sub(self.saltus.saturating_mul(n.div_euclid(period)));
        entries().for_each(|(n, value)| cycle[n.rem_euclid(period) as usize] = level(n, value));
        let exceptions =
            entries().filter(|&(n, value)| cycle[n.rem_euclid(period) as usize] != level(n, value)).collect();
        (cycle, exceptions)
    }

    /// The value at `n`, which must be 0 or 1 where the goal is to say who wins.
    pub fn formula(&self, goal: Goal, n: &Expr) -> Fit {
        if goal == Goal::Wins { self.condition(n) } else { self.number(n) }
    }

    fn condition(&self, n: &Expr) -> Fit {
        let (cycle, exceptions) = self.parts();
        let residues = (0..).zip(&cycle).filter(|entry| *entry.1 != 0).map(|entry| entry.0).collect_vec();
        let cost = 3 + cost_of(self.period as i64) + residues.len().min(self.period - residues.len()) as u32;
        let exceptions = exceptions.into_iter().map(|(n, value)| (n, value != 0)).collect();
        with_exceptions(&Fit::new(cost, n.leaves(self.period as i64, &residues)), n, exceptions)
    }

    fn number(&self, n: &Expr) -> Fit {
        let ((cycle, exceptions), residue) = (self.parts(), n.with(Op::Mod, self.period as i64));
        let repeating = match cycle[..] {
            [only] => Fit::new(1, Expr::Int(only)),
            _ if cycle.iter().copied().eq(0..self.period as i64) => Fit::new(3 + cost_of(self.period as i64), residue),
            _ => Fit::new(8 + 2 * self.period as u32, Expr::Ints(cycle.into()).with(Op::Item, residue)),
        };
        let rounds = if self.period == 1 { n.clone() } else { n.with(Op::FloorDiv, self.period as i64) };
        let repeating = match self.saltus {
            0 => repeating,
            1 => repeating.then(4, |level| rounds.with(Op::Add, level)),
            saltus => repeating.then(6, |level| Expr::Int(saltus).with(Op::Mul, rounds).with(Op::Add, level)),
        };
        match exceptions[..] {
            [] => repeating,
            [(at, value)] => repeating.then(6, |rest| n.with(Op::Eq, at).choose(value, rest)),
            [.., (last, _)] => {
                let early = &self.values[..=(last - self.first) as usize];
                let listed = Expr::Ints(early.into()).with(Op::Item, n.plus(-self.first));
                repeating.then(8 + 2 * early.len() as u32, |rest| n.with(Op::Le, last).choose(listed, rest))
            }
        }
    }
}
