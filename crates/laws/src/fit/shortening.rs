//! Shortens a formula that fits, so that it reads as a person would write it.
//!
//! The search joins pieces that were each chosen alone. So a part may do nothing where it ends up, such as a term that
//! is 0 on every row of its case, and the table says which parts those are. And views are composed from the inside, as
//! in `[ord(x) for x in s[::-1]][0]`, which a few identities turn into `ord(s[-1])`.

use std::sync::Arc;

use lastmove_game::{Budget, Limit};

use super::{Fit, FitTable};
use crate::Goal;
use crate::expr::{Each, Expr, Op};

impl FitTable {
    /// `fit` in fewer words. It keeps its cost, which is that of finding it.
    pub(super) fn shortened(&mut self, goal: Goal, fit: Fit, budget: &Budget) -> Result<Fit, Limit> {
        let mut expr = fit.expr;
        loop {
            budget.check()?;
            match with_a_part_less(&expr).into_iter().find(|shorter| self.matches(goal, shorter)) {
                Some(shorter) => expr = shorter,
                None => return Ok(Fit::new(fit.cost, tidied(&expr))),
            }
        }
    }

    fn matches(&mut self, goal: Goal, expr: &Expr) -> bool {
        let as_target = |value: i64| if goal == Goal::Wins { (value != 0).into() } else { value };
        let mut rows = self.rows.iter_mut().zip(&self.target);
        rows.all(|(row, &wanted)| expr.value(row).and_then(|value| value.int()).map(as_target) == Some(wanted))
    }
}

/// Each way to leave out one summand, test or branch. Sequences stay as they are.
fn with_a_part_less(expr: &Expr) -> Vec<Expr> {
    use Op::{Add, And, Eq, Ge, Gt, If, Le, Lt, Max, Min, Mod, Mul, Ne, Or, Sub, Xor};
    let Expr::Op(op, parts) = expr else { return Vec::new() };
    let mut found = match op {
        Add | Xor | Min | Max | And | Or => parts.to_vec(),
        Sub => parts[..1].to_vec(),
        If => parts[1..].to_vec(),
        Mul | Mod | Eq | Ne | Lt | Le | Gt | Ge => Vec::new(),
        _ => return Vec::new(),
    };
    for (at, part) in parts.iter().enumerate() {
        found.extend(with_a_part_less(part).into_iter().map(|shorter| {
            let mut parts = parts.to_vec();
            parts[at] = shorter;
            Expr::op(*op, parts)
        }));
    }
    found
}

/// The same formula, with the identities applied from the inside out.
pub(super) fn tidied(expr: &Expr) -> Expr {
    match expr {
        Expr::Op(op, parts) => {
            let whole = Expr::op(*op, parts.iter().map(tidied));
            identity(&whole).map_or(whole, |plainer| tidied(&plainer))
        }
        Expr::Each(each) => Expr::Each(Arc::new(Each { over: tidied(&each.over), ..(**each).clone() })),
        _ => expr.clone(),
    }
}

fn identity(expr: &Expr) -> Option<Expr> {
    let Expr::Op(op, parts) = expr else { return None };
    let (first, rest) = parts.split_first()?;
    let of = |items: &Expr| Expr::op(*op, [items].into_iter().chain(rest).cloned());
    let reversed = match first.as_op(Op::Stride) {
        Some([items, Expr::Int(-1), Expr::Int(-1)]) => Some(items),
        _ => None,
    };
    Some(match (op, rest, first.as_plain_map(), reversed) {
        (Op::Len, [], Some(map), _) => of(&map.over),
        (Op::Len | Op::Sum | Op::Count, _, _, Some(items)) => of(items),
        (Op::Item, [Expr::Int(at)], _, Some(items)) => items.with(Op::Item, -1 - at),
        (Op::Item, [_], Some(map), _) => map.term.replaced(&Expr::Name(map.item.clone()), &of(&map.over)),
        (Op::Slice | Op::Stride, _, Some(map), _) => Expr::Each(Arc::new(Each { over: of(&map.over), ..map.clone() })),
        (Op::Sum, [], Some(map), _) => match map.term.as_op(Op::Eq)? {
            [Expr::Name(item), letter @ Expr::Char(_)] if *item == map.item && !map.over.uses(&[Op::Distinct]) => {
                map.over.with(Op::Count, letter)
            }
            _ => return None,
        },
        (Op::Eq | Op::Ne, [Expr::Int(0)], ..) => {
            let [items, wanted] = first.as_op(Op::Count)? else { return None };
            let items = items.as_op(Op::Sorted).map_or(items, |unsorted| &unsorted[0]);
            wanted.with(if *op == Op::Eq { Op::NotIn } else { Op::In }, items)
        }
        _ => return None,
    })
}
