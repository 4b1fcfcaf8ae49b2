//! Numbers built from features, cheapest first. Two that agree on every row count as one.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use lastmove_game::{Budget, Limit, Reservation};

use super::{Effort, Fit, FitTable};
use crate::expr::{Expr, Op};

/// An operation on one term, perhaps with a constant.
#[derive(Clone, Copy)]
pub struct Unary {
    pub cost: u32,
    op: Op,
    constant: Option<i64>,
}

const fn plain(cost: u32, op: Op) -> Unary {
    Unary { cost, op, constant: None }
}

const fn with(cost: u32, op: Op, constant: i64) -> Unary {
    Unary { cost, op, constant: Some(constant) }
}

pub const UNARY: [Unary; 21] = [
    with(2, Op::Add, 1),
    with(2, Op::Sub, 1),
    with(3, Op::Mul, 2),
    with(3, Op::FloorDiv, 2),
    with(3, Op::Mod, 2),
    plain(3, Op::Abs),
    with(4, Op::Add, 2),
    with(4, Op::Mod, 3),
    with(4, Op::Mod, 4),
    plain(4, Op::BitLength),
    plain(4, Op::BitCount),
    plain(5, Op::TrailingZeros),
    plain(5, Op::LowBit),
    with(5, Op::FloorDiv, 3),
    with(5, Op::Mul, 3),
    plain(5, Op::OddPart),
    plain(5, Op::Isqrt),
    plain(5, Op::Square),
    plain(6, Op::TriangularRoot),
    plain(6, Op::Golden),
    plain(6, Op::XorBelow),
];

/// Each operation on two terms with its cost, and whether their order matters.
pub const BINARY: [(u32, Op, bool); 11] = [
    (1, Op::Add, false),
    (1, Op::Sub, true),
    (2, Op::Mod, true),
    (2, Op::FloorDiv, true),
    (2, Op::Xor, false),
    (2, Op::Min, false),
    (2, Op::Max, false),
    (3, Op::Mul, false),
    (4, Op::Gcd, false),
    (4, Op::BitAnd, false),
    (5, Op::BitOr, false),
];

impl Unary {
    #[inline]
    pub fn of(self, x: i64) -> Option<i64> {
        self.constant.map_or_else(|| self.op.of(x), |constant| self.op.between(x, constant))
    }

    pub fn applied(self, x: &Expr) -> Expr {
        match (self.op, self.constant) {
            (Op::Add, Some(constant)) => x.plus(constant),
            (Op::Sub, Some(constant)) => x.plus(-constant),
            (Op::Mul, Some(constant)) => Expr::Int(constant).with(Op::Mul, x),
            (Op::FloorDiv, Some(constant)) if let Some([dividend, Expr::Int(first @ 1..)]) = x.as_op(Op::FloorDiv) => {
                dividend.with(Op::FloorDiv, first * constant)
            }
            (op, Some(constant)) => x.with(op, constant),
            (op, None) => x.apply(op),
        }
    }
}

pub struct TabulatedTerm {
    pub fit: Fit,
    pub values: Vec<i64>,
    /// Whether it is read off the question, rather than built from other terms.
    pub is_feature: bool,
    pub least: i64,
    pub greatest: i64,
}

pub struct Terms {
    /// In order of cost. No term is constant.
    pub all: Vec<TabulatedTerm>,
    /// The index of each, by the fingerprint of its values.
    seen: HashMap<u64, usize>,
    memory: Reservation,
}

pub fn fingerprint(values: &[impl std::hash::Hash]) -> u64 {
    FixedState::default().hash_one(values)
}

/// Values stay this small, so that sums and differences of a few need no check.
pub fn is_moderate(value: i64) -> bool {
    value.unsigned_abs() < 1 << 59
}

impl Terms {
    pub fn new(
        table: &mut FitTable,
        features: &[Fit],
        effort: Effort,
        limit: u32,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let mut terms = Self::empty(budget);
        let most = effort.limits().0;
        // `starts[cost]` is the index of the first term that costs that much.
        let mut starts = vec![0];
        for cost in 0..limit.min(21) {
            let is_full = terms.all.len() >= most;
            for feature in features.iter().filter(|it| it.cost == cost && (!is_full || effort > Effort::Glance)) {
                budget.check()?;
                let known = terms.all.len();
                terms.add(cost, table.column(&feature.expr), |_| feature.expr.clone())?;
                terms.all[known..].iter_mut().for_each(|term| term.is_feature = true);
            }
            let costing =
                |cost: Option<u32>| cost.map_or(0..0, |cost| starts[cost as usize]..starts[cost as usize + 1]);
            for unary in UNARY {
                for at in costing(cost.checked_sub(unary.cost)) {
                    if terms.all.len() < most {
                        let values = column(terms.all[at].values.iter(), |&x| unary.of(x));
                        terms.add(cost, values, |all| unary.applied(&all[at].fit.expr))?;
                    }
                }
            }
            for (own, op, ordered) in BINARY {
                for left in (1..cost.saturating_sub(own)).rev() {
                    for (a, b) in itertools::iproduct!(costing(Some(left)), costing(Some(cost - own - left))) {
                        if terms.all.len() < most && (a < b || ordered && a > b) {
                            budget.check()?;
                            let pairs = terms.all[a].values.iter().zip(&terms.all[b].values);
                            let values = column(pairs, |(&x, &y)| op.between(x, y));
                            terms.add(cost, values, |all| all[a].fit.expr.with(op, &all[b].fit.expr))?;
                        }
                    }
                }
            }
            starts.push(terms.all.len());
        }
        Ok(terms)
    }

    /// No terms yet. Whoever [offers](Self::offer) some sorts them afterwards.
    pub fn empty(budget: &Budget) -> Self {
        Self { all: Vec::new(), seen: HashMap::new(), memory: budget.reservation() }
    }

    /// Adds a term, or gives its formula to a costlier one that agrees with it.
    pub fn offer(&mut self, fit: Fit, values: Vec<i64>) -> Result<(), Limit> {
        match self.seen.get(&fingerprint(&values)) {
            Some(&at) => {
                self.all
                    .get_mut(at)
                    .filter(|old| old.fit.cost > fit.cost)
                    .into_iter()
                    .for_each(|old| old.fit = fit.clone());
                Ok(())
            }
            None => self.add(fit.cost, Some(values), |_| fit.expr),
        }
    }

    /// Puts the cheapest first again.
    pub fn sort(&mut self) {
        self.all.sort_by_key(|term| term.fit.cost);
        self.seen = self.all.iter().enumerate().map(|(at, term)| (fingerprint(&term.values), at)).collect();
    }

    /// Adds a term, unless it is constant, fails on some row, or agrees with one that is there.
    fn add(
        &mut self,
        cost: u32,
        values: Option<Vec<i64>>,
        expr: impl FnOnce(&[TabulatedTerm]) -> Expr,
    ) -> Result<(), Limit> {
        let Some(values) = values else { return Ok(()) };
        let Entry::Vacant(slot) = self.seen.entry(fingerprint(&values)) else { return Ok(()) };
        let (least, greatest) = values.iter().fold((i64::MAX, i64::MIN), |(lo, hi), &x| (lo.min(x), hi.max(x)));
        if least < greatest && is_moderate(least) && is_moderate(greatest) {
            slot.insert(self.all.len());
            self.memory.resize(self.memory.bytes() + size_of_val(&values[..]))?;
            self.all.push(TabulatedTerm {
                fit: Fit::new(cost, expr(&self.all)),
                values,
                is_feature: false,
                least,
                greatest,
            });
        }
        Ok(())
    }

    /// The cheapest `count` terms.
    pub fn first(&self, count: usize) -> &[TabulatedTerm] {
        &self.all[..count.min(self.all.len())]
    }
}

fn column<T>(rows: impl ExactSizeIterator<Item = T>, value: impl Fn(T) -> Option<i64>) -> Option<Vec<i64>> {
    let mut values = Vec::with_capacity(rows.len());
    for row in rows {
        values.push(value(row)?);
    }
    Some(values)
}
