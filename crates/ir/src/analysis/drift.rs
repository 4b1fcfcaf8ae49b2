//! Bounds on counters and running sums.
//!
//! `total += x` grows in every round, so no interval holds it from one round to the next. But if a loop only ever adds
//! to a variable, the variable stays within its first value plus each addend times how often it can be added.

use std::collections::HashSet;

use super::flow::Flow;
use super::types::Type;
use crate::{Atom, Expr, Interval, Local, Op, Stmt, Tags, Temp};

/// How many rounds a loop over `range(start, stop, step)` can have.
pub fn rounds_of_range(start: &Type, stop: &Type, step: &Type) -> Interval {
    let span = stop.values.minus(start.values);
    if step.values.is_natural() { span } else { span.abs() }.and_below().meet(Interval::NATURAL)
}

struct Sum {
    local: Local,
    /// The temps that hold the variable, plus whatever has been added since it was loaded.
    totals: HashSet<Temp>,
    drift: Interval,
}

impl Flow<'_> {
    /// How far the loop can move the variable, if it only adds integers to it.
    pub fn drift(&self, whole_loop: &Stmt, local: Local) -> Option<Interval> {
        let mut sum = Sum { local, totals: HashSet::new(), drift: Interval::exactly(0) };
        self.add_up(whole_loop, Interval::TRUTH, &mut sum)?;
        Some(sum.drift).filter(|drift| drift.is_bounded())
    }

    /// `times` is how often the statement can run.
    fn add_up(&self, stmt: &Stmt, mut times: Interval, sum: &mut Sum) -> Option<()> {
        let is_total = |atom: &Atom| atom.temp().is_some_and(|temp| sum.totals.contains(&temp));
        match stmt {
            Stmt::Let(temp, Expr::Load(local), _) if *local == sum.local => _ = sum.totals.insert(*temp),
            Stmt::Let(temp, Expr::Op(op, atoms), _) if matches!(op.plain(), Op::Add | Op::Sub) => {
                let addend = match op.plain() {
                    _ if is_total(&atoms[0]) => self.types.operand(*temp, 1),
                    Op::Add if is_total(&atoms[1]) => self.types.operand(*temp, 0),
                    _ => return Some(()),
                };
                if addend.must_be(Tags::INTEGER) {
                    let step = if op.plain() == Op::Sub { addend.values.negated() } else { addend.values };
                    sum.drift = sum.drift.plus(step.join(Interval::exactly(0)).times(times));
                    sum.totals.insert(*temp);
                }
            }
            Stmt::Store(local, value) if *local == sum.local && !is_total(value) => return None,
            Stmt::For(item, ..) => times = times.times(self.rounds[*item].unwrap_or(Interval::exactly(0))),
            Stmt::Loop(..) => times = Interval::NATURAL,
            _ => {}
        }
        stmt.blocks().into_iter().flatten().try_for_each(|inner| self.add_up(inner, times, sum))
    }
}
