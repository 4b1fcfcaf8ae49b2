//! Operations that read collections and make new ones.

use lastmove_ir::{Const, Op};

use super::value::Numeral;
use super::{Class, Items, Order, Piece, Reader, Result, Value};
use crate::{Binder, Factor, Formula, Function, Set, Symbolic, Term};

/// The most items that are written out one by one.
const LONGEST: usize = 256;

impl Reader<'_> {
    pub(super) fn of_collection(&mut self, op: Op, arguments: &[Value]) -> Result<Option<Value>> {
        let (items, rest) = match (op, arguments) {
            (Op::ToTuple | Op::ToList | Op::ToSet, []) => (Items::of(Class::Tuple, []).into(), arguments),
            (Op::Spread, [Value::Other(Const::Op(op)), all]) => {
                let all = self.items(all)?;
                return Ok(match all.fixed() {
                    Some(all) if op.signature().accepts(all.len()) => {
                        Some(self.operate(*op, all.into_iter().cloned().collect())?)
                    }
                    _ => (*op == Op::Split && all.order < Order::Loose && all.class != Class::Dict)
                        .then(|| Items { class: Class::Split, ..(*all).clone() }.into()),
                });
            }
            (Op::ToSet | Op::ToList | Op::ToTuple, [first @ Value::Numeral(Numeral::Decimal, _)]) => {
                (self.items(first)?, &[][..])
            }
            (_, [first @ (Value::Items(_) | Value::List(_)), rest @ ..]) => (self.items(first)?, rest),
            _ => return Ok(None),
        };
        let retyped = |class| Items { class, ..(*items).clone() };
        let copied = |class| written_out(&items).map_or_else(|| retyped(class), |all| Items::of(class, all));
        let sequence = matches!(items.class, Class::Tuple | Class::List | Class::Range);
        let made = match (op, rest) {
            _ if items.class == Class::Split => None,
            (Op::GetItem | Op::Contains, [key]) if items.class == Class::Dict => {
                return Ok(self.look_up(op, &items, key));
            }
            _ if items.class == Class::Dict => None,
            (Op::ToTuple | Op::Seal, []) => Some(copied(Class::Tuple)),
            (Op::ToList, []) => Some(copied(Class::List)),
            (Op::Iter, []) => {
                // An iterator would see a change to its list.
                self.snapshot(&arguments[0], true)?;
                return written_out(&items).map(|all| self.new_list(Items::of(Class::Iterator, all))).transpose();
            }
            (Op::Mul, [Value::Int(times)]) if matches!(items.class, Class::Tuple | Class::List) => {
                let times = times.as_constant().and_then(|times| usize::try_from(times).ok());
                let times = times.filter(|times| times.saturating_mul(items.pieces.len().max(1)) <= LONGEST);
                times.map(|times| Items { pieces: vec![items.pieces.clone(); times].concat(), ..*items })
            }
            (Op::Copy, []) if items.class == Class::List => Some(retyped(Class::List)),
            (Op::ToSet, []) => Some(Items { order: Order::Loose, ..retyped(Class::Set) }),
            (Op::Unpack, [count, Value::Bool(Formula::Constant(false))]) => {
                let fits = |all: &Vec<Value>| count.term() == Some((all.len() as i128).into());
                written_out(&items).filter(fits).map(|all| Items::of(Class::Tuple, all))
            }
            (Op::Count, [wanted]) if sequence && items.order < Order::Loose => {
                let mut count = |sum: Term, piece: &Piece| {
                    let piece = piece.renamed(&[]);
                    let guard = self.equal(&piece.value, wanted)? & piece.guard;
                    Some(sum + Piece { guard, ..piece }.count())
                };
                return Ok(items.pieces.iter().try_fold(0.into(), &mut count).map(Value::Int));
            }
            (Op::Lt | Op::Le | Op::Gt | Op::Ge, [other @ (Value::Items(_) | Value::List(_))]) => {
                let other = self.items(other)?;
                let (low, high) = if matches!(op, Op::Lt | Op::Le) { (&items, &other) } else { (&other, &items) };
                return Ok(precedes(low, high, matches!(op, Op::Le | Op::Ge)).map(Value::Bool));
            }
            (Op::Len, []) => return Ok(self.length(&items).map(Value::Int)),
            (Op::GetItem, [index]) if sequence => return Ok(self.item(&items, index).map(|found| found.1)),
            (Op::GetSlice, [start, stop, step]) if sequence => self.slice(&items, start, stop, step),
            (Op::Contains, [wanted]) => {
                let within = |piece: &Piece| {
                    let piece = piece.renamed(&[]);
                    Some(member(&piece, wanted).unwrap_or(piece.exists(self.equal(&piece.value, wanted)?)))
                };
                let ways: Option<Vec<_>> = items.pieces.iter().map(within).collect();
                return Ok(ways.map(|ways| Value::Bool(Formula::any(ways))));
            }
            (Op::Add | Op::AddAssign | Op::Or, [other @ (Value::Items(_) | Value::List(_))]) => {
                let other = self.items(other)?;
                let order = match (op, items.class) {
                    (Op::Add | Op::AddAssign, Class::Tuple) | (Op::Add, Class::List) => Some(Order::Exact),
                    (Op::Or, Class::Set) => Some(Order::Loose),
                    _ => None,
                };
                order.filter(|_| other.class == items.class).map(|order| Items {
                    class: items.class,
                    order: order.max(items.order).max(other.order),
                    pieces: [&items.pieces[..], &other.pieces].concat(),
                })
            }
            _ => None,
        };
        made.map(
            |made| if matches!(made.class, Class::List | Class::Set) { self.new_list(made) } else { Ok(made.into()) },
        )
        .transpose()
    }

    fn length(&self, items: &Items) -> Option<Term> {
        let counted = || items.pieces.iter().fold(Term::from(0), |sum, piece| sum + piece.count());
        let length = super::tree::number_of_nodes(items).unwrap_or_else(counted);
        (items.order < Order::Loose).then(|| self.simplify(&length))
    }

    /// `items[index]`, with the index counted from the front.
    pub(super) fn item(&mut self, items: &Items, index: &Value) -> Option<(Term, Value)> {
        let (index, length) = (index.term()?, self.length(items)?);
        let outside = Formula::lt(&index + &length, 0) | Formula::ge(&index, &length);
        let index = self.simplify(&Term::choose(Formula::lt(&index, 0), &index + length, index));
        let value = if let Some((piece, start, step)) = items.dense() {
            piece.value.replace(&[(Factor::Var(piece.binders[0].var), start + &index * step)])
        } else {
            cases((0..).zip(items.fixed()?).map(|(at, value)| (Formula::equal(&index, at), value)))?
        };
        self.fail(outside, "use an index that is out of range");
        Some((index, value))
    }

    fn look_up(&mut self, op: Op, dict: &Items, wanted: &Value) -> Option<Value> {
        let mut entries = Vec::new();
        for entry in dict.fixed()? {
            let Value::Items(pair) = entry else { return None };
            entries.push((self.equal(&pair.pieces[0].value, wanted)?, &pair.pieces[1].value));
        }
        let found = Formula::any(entries.iter().map(|entry| entry.0.clone()));
        if op == Op::Contains {
            return Some(Value::Bool(found));
        }
        self.fail(!found, "look up a key that is missing");
        cases(entries.into_iter())
    }

    fn slice(&mut self, items: &Items, start: &Value, stop: &Value, step: &Value) -> Option<Items> {
        let optional = |bound: &Value| if *bound == Value::NONE { Some(None) } else { bound.term().map(Some) };
        let (start, stop) = (optional(start)?, optional(stop)?);
        let step = optional(step)?
            .map_or(Some(1), |step| step.as_constant())
            .filter(|step| (1..1 << 32).contains(&step.abs()))?;
        let mut items = items.clone();
        if step == -1 && start.is_none() && stop.is_none() && items.dense().is_none() {
            items.pieces.reverse();
            if items.pieces.iter().any(|piece| !piece.binders.is_empty()) {
                items.order = items.order.max(Order::Shuffled);
            }
            return Some(items);
        }
        if step == 1 && start.is_none() && stop.is_none() {
            return Some(items);
        }
        (items.order == Order::Exact).then_some(())?;
        if let [Piece { binders, guard: guard @ Formula::Constant(true), .. }] = &mut items.pieces[..]
            && let ([Binder { var, set: Set::Divisors(n) }], 1) = (&binders[..], step)
        {
            // The first divisor is 1, and the last is the number.
            let constant = |bound: Option<Term>| bound.map_or(Some(None), |bound| bound.as_constant().map(Some));
            let (low, high) = match (constant(start)?, constant(stop)?) {
                (low @ (None | Some(0 | 1)), high @ (None | Some(-1))) => (low.unwrap_or(0), high.unwrap_or(0)),
                _ => return None,
            };
            *guard = (Formula::Constant(low == 0) | Formula::gt(*var, 1))
                & (Formula::Constant(high == 0) | Formula::lt(*var, n));
            return Some(items);
        }
        let length = self.length(&items)?;
        // Going backwards, both bounds lie one lower.
        let (least, most) = if step > 0 { (Term::from(0), length.clone()) } else { (Term::from(-1), &length - 1) };
        let clamp = |bound: Term| {
            let from_end = (&bound + &length).binary(Function::Max, &least);
            self.simplify(&Term::choose(Formula::lt(&bound, 0), from_end, bound.binary(Function::Min, &most)))
        };
        let (first, last) = if step > 0 { (&least, &most) } else { (&most, &least) };
        let (from, to) = (start.map_or(first.clone(), clamp), stop.map_or(last.clone(), clamp));
        if let Some((_, origin, stride)) = items.dense() {
            let (start, stop) = (origin + from * stride, Some(origin + to * stride));
            items.pieces[0].binders[0].set = Set::Range { start, stop, step: stride.checked_mul(step)? };
        } else {
            items.fixed()?;
            let index = Binder::fresh(Set::Range { start: from, stop: Some(to), step });
            for (at, piece) in (0..).zip(&mut items.pieces) {
                piece.guard = index.constraint().substitute(index.var, at);
            }
            items.pieces.retain(|piece| piece.guard != Formula::FALSE);
            if step < 0 {
                items.pieces.reverse();
            }
        }
        Some(items)
    }
}

/// The items one by one, if they are fixed or a short range.
pub(super) fn written_out(items: &Items) -> Option<Vec<Value>> {
    let Some((piece, start, step)) = items.dense() else { return Some(items.fixed()?.into_iter().cloned().collect()) };
    let count = piece.count().as_constant().filter(|&count| count <= LONGEST as i128)?;
    let item = |at| piece.value.replace(&[(Factor::Var(piece.binders[0].var), start + Term::from(step) * at)]);
    Some((0..count).map(item).collect())
}

/// Python's order on two tuples, or two lists, of numbers.
fn precedes(low: &Items, high: &Items, or_equal: bool) -> Option<Formula> {
    (low.class == high.class && matches!(low.class, Class::Tuple | Class::List)).then_some(())?;
    let (low, high) = (low.fixed()?, high.fixed()?);
    let tied = Formula::Constant(low.len() < high.len() + usize::from(or_equal));
    low.iter().zip(&high).try_rfold(tied, |later, (a, b)| {
        let (a, b) = (a.term()?, b.term()?);
        Some(Formula::lt(&a, &b) | (Formula::equal(a, b) & later))
    })
}

/// Membership without a quantifier, where the items are the numbers of a range or the divisors themselves.
fn member(piece: &Piece, wanted: &Value) -> Option<Formula> {
    let [binder @ Binder { set: Set::Range { .. } | Set::Divisors(_), .. }] = &piece.binders[..] else { return None };
    let test = (binder.constraint() & piece.guard.clone()).substitute(binder.var, wanted.term()?);
    (piece.value == Value::Int(binder.term())).then_some(test)
}

/// The value of the one case that holds. Cases with the same value are joined, to keep a long table shallow.
fn cases<'v>(all: impl Iterator<Item = (Formula, &'v Value)>) -> Option<Value> {
    let mut groups: Vec<(Vec<Formula>, &Value)> = Vec::new();
    for (test, value) in all.filter(|case| case.0 != Formula::FALSE) {
        match groups.iter_mut().find(|group| group.1 == value) {
            Some(group) => group.0.push(test),
            None => groups.push((vec![test], value)),
        }
    }
    groups.sort_by_key(|group| group.0.len());
    let last = groups.pop().filter(|_| groups.len() < super::DEEPEST)?.1.clone();
    Some(
        groups.into_iter().rfold(last, |rest, (tests, value)| Value::choose(&Formula::any(tests), value.clone(), rest)),
    )
}
