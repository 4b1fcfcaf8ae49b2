//! What a program may assume of its input: the ranges that its user gave, and the plain bounds in the game's `valid`.

use std::ops::RangeInclusive;

use itertools::Itertools;
use lastmove_contest::layout::holds;
use lastmove_game::{Bounds, Field, Kind};
use lastmove_ir::{Const, Data};
use lastmove_rules::{Entry, Game};
use ruff_python_ast::{BoolOp, CmpOp, Expr, Stmt, UnaryOp};

use super::excerpt::Module;
use super::{Claim, Translation};

/// The integers in one field.
pub struct Domain {
    pub range: RangeInclusive<i64>,
    /// Whether a valid input may hold a negative one, of which the law does not speak. The reader must stop there.
    pub is_guarded: bool,
    /// The range in words, if it says more than `valid` does.
    pub assumed: Option<String>,
}

pub fn of(game: &Game, claim: &Claim, rules: &Module, bounds: &Bounds) -> Translation<Vec<Domain>> {
    let valid = rules.body.iter().filter_map(Stmt::as_function_def_stmt).rfind(|function| &function.name == "valid");
    let domain = |(at, Field { name, kind }): (usize, &Field)| {
        let (mut range, given) = ((i64::MIN, i64::MAX), bounds.integers(game.question(), at));
        if let Some(valid) = valid
            && let Some(parameter) = valid.parameters.iter_non_variadic_params().nth(at)
            && let Some(Stmt::Return(exit)) = valid.body.iter().find(|stmt| !stmt.is_expr_stmt())
            && let Some(condition) = &exit.value
        {
            let subject = Subject { rules, name: parameter.name(), kind, parameters: &valid.parameters };
            subject.narrow(condition, &mut range);
        }
        if let Some(given) = &given {
            range = (range.0.max(*given.start()), range.1.min(*given.end()));
        }
        // Without `valid` a law speaks of integers from 0, and so does every period and every proof about heaps.
        let is_natural =
            !game.has(Entry::Valid) || claim.omits_negatives || claim.evidence.proved && kind.item().is_some();
        let is_guarded = is_natural && range.0 < 0 && holds(kind, &Kind::Int);
        let range = if is_guarded { 0 } else { range.0 }..=range.1;
        let assumed = match given {
            Some(_) if is_guarded => {
                return Err(format!("it speaks only of `{name}` from 0; give a range such as {name}=0..1e9"));
            }
            _ if range.is_empty() => return Err(format!("no valid `{name}` is within its range")),
            Some(_) => Some(format!("{} <= {name} <= {}", range.start(), range.end())),
            None => is_guarded.then(|| format!("{name} >= 0")),
        };
        Ok(Domain { range, is_guarded, assumed })
    };
    game.question().iter().enumerate().map(domain).collect()
}

/// An integer, or a list of them, that `valid` speaks of.
#[derive(Clone, Copy)]
struct Subject<'a> {
    rules: &'a Module<'a>,
    name: &'a str,
    kind: &'a Kind,
    /// These hide the module's constants.
    parameters: &'a ruff_python_ast::Parameters,
}

impl Subject<'_> {
    /// Narrows the least and the greatest of its integers to what `condition` implies.
    fn narrow(self, condition: &Expr, range: &mut (i64, i64)) {
        match condition {
            Expr::BoolOp(all) if all.op == BoolOp::And => all.values.iter().for_each(|part| self.narrow(part, range)),
            Expr::Call(call) if is_name(&call.func, "all") && self.kind.item() == Some(&Kind::Int) => {
                if let [Expr::Generator(each)] = &*call.arguments.args
                    && let [clause] = &*each.generators
                    && let (Expr::Name(item), true) =
                        (&clause.target, is_name(&clause.iter, self.name) && clause.ifs.is_empty())
                {
                    Subject { name: &item.id, kind: &Kind::Int, ..self }.narrow(&each.elt, range);
                }
            }
            Expr::Compare(chain) => {
                let terms = [&*chain.left].into_iter().chain(&chain.comparators).collect_vec();
                for [i, j] in (0..terms.len()).array_combinations() {
                    let ops = &chain.ops[i..j];
                    // The terms between may be floats, so several strict steps count as one.
                    let gap = i64::from(ops.iter().any(|op| matches!(op, CmpOp::Lt | CmpOp::Gt)));
                    let directions =
                        [([CmpOp::Lt, CmpOp::LtE, CmpOp::Eq], i, j), ([CmpOp::Gt, CmpOp::GtE, CmpOp::Eq], j, i)];
                    for (_, less, more) in
                        directions.into_iter().filter(|(allowed, ..)| ops.iter().all(|op| allowed.contains(op)))
                    {
                        if let Some(low) = self.constant(terms[less]).filter(|_| self.is_end(terms[more], "min")) {
                            range.0 = range.0.max(low.saturating_add(gap));
                        }
                        if let Some(high) = self.constant(terms[more]).filter(|_| self.is_end(terms[less], "max")) {
                            range.1 = range.1.min(high.saturating_sub(gap));
                        }
                    }
                }
            }
            _ => {}
        }
    }

    /// Whether `expr` is the least (`min`) or the greatest (`max`) of its integers.
    fn is_end(self, expr: &Expr, end: &str) -> bool {
        match (expr, self.kind) {
            (Expr::Name(name), Kind::Int) => name.id == self.name,
            (Expr::Subscript(item), Kind::Heaps) => {
                is_name(&item.value, self.name) && self.constant(&item.slice) == Some(if end == "min" { 0 } else { -1 })
            }
            (Expr::Call(call), _) if is_name(&call.func, end) && self.kind.item() == Some(&Kind::Int) => {
                matches!(&*call.arguments.args, [list] if is_name(list, self.name))
                    && call.arguments.find_keyword("key").is_none()
            }
            _ => false,
        }
    }

    fn constant(self, expr: &Expr) -> Option<i64> {
        match expr {
            Expr::NumberLiteral(number) => number.value.as_int()?.as_i64(),
            Expr::UnaryOp(minus) if minus.op == UnaryOp::USub => self.constant(&minus.operand)?.checked_neg(),
            Expr::BinOp(power) if power.op.is_pow() => {
                self.constant(&power.left)?.checked_pow(self.constant(&power.right)?.try_into().ok()?)
            }
            Expr::Name(name) if name.id != self.name && !self.parameters.includes(&name.id) => {
                match self.rules.value(&name.id)? {
                    Data::Const(Const::Int(n)) => Some(*n),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

fn is_name(expr: &Expr, name: &str) -> bool {
    expr.as_name_expr().is_some_and(|found| found.id == name)
}
