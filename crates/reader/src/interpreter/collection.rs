//! Operations that read collections and make new ones.

use lastmove_ir::{Const, Op};
use lastmove_terms::{Binder, Formula, Function, Set, Symbolic, Term};

use super::value::Numeral;
use super::{Container, Interpreter, ItemOrder, Items, Piece, Result, SymbolicValue};

/// The most items that are written out one by one.
const LONGEST: usize = 256;

impl Interpreter<'_> {
    pub(super) fn of_collection(&mut self, op: Op, arguments: &[SymbolicValue]) -> Result<Option<SymbolicValue>> {
        let converts = matches!(op, Op::ToTuple | Op::ToList | Op::ToSet | Op::ToFrozenSet);
        let (items, rest) = match (op, arguments) {
            (_, []) if converts => (Items::of(Container::Tuple, []).into(), arguments),
            (_, [first @ SymbolicValue::Numeral(Numeral::Decimal, _)]) if converts => (self.items(first)?, &[][..]),
            (_, [first @ SymbolicValue::Other(Const::Str(_)), rest @ ..])
                if converts || matches!(op, Op::Len | Op::GetItem) =>
            {
                (self.items(first)?, rest)
            }
            (Op::Spread, [SymbolicValue::Other(Const::Op(op)), all]) => return self.spread(*op, all),
            (_, [first @ (SymbolicValue::Items(_) | SymbolicValue::List(_)), rest @ ..]) => (self.items(first)?, rest),
            _ => return Ok(None),
        };
        let other = match rest {
            [other @ (SymbolicValue::Items(_) | SymbolicValue::List(_))] => Some(self.items(other)?),
            _ => None,
        };
        let made = match (items.class, op) {
            (Container::Split, _) => None,
            (Container::Dict, _) => return Ok(self.of_dict(op, &items, rest)),
            (_, Op::Iter) => {
                // An iterator would see a change to its list.
                self.snapshot(&arguments[0], true)?;
                match &items.pieces[..] {
                    [only] if only.binders.is_empty() => Some(Items { class: Container::Iterator, ..(*items).clone() }),
                    _ => written_out(&items).map(|all| Items::of(Container::Iterator, all)),
                }
            }
            _ if let Some(answer) = self.answer(op, &items, rest, other.as_deref()) => return Ok(Some(answer)),
            _ if let Some(other) = other => self.combined(op, &items, &other),
            _ => self.derived(op, &items, rest),
        };
        // A set that cannot change, and one that is made from it, may be a frozenset.
        let frozen = op == Op::ToFrozenSet || !converts && matches!(arguments[0], SymbolicValue::Items(_));
        Ok(match made {
            Some(made) if made.class == Container::Set && frozen => Some(made.into()),
            Some(made) if matches!(made.class, Container::List | Container::Set | Container::Iterator) => {
                Some(self.new_list(made)?)
            }
            made => made.map(SymbolicValue::from),
        })
    }

    /// `op(*all)`
    fn spread(&mut self, op: Op, all: &SymbolicValue) -> Result<Option<SymbolicValue>> {
        let all = self.items(all)?;
        Ok(match all.fixed() {
            Some(all) if op.signature().accepts(all.len()) => {
                Some(self.operate(op, all.into_iter().cloned().collect())?)
            }
            _ => (op == Op::Split && all.order < ItemOrder::Loose && all.class != Container::Dict)
                .then(|| Items { class: Container::Split, ..(*all).clone() }.into()),
        })
    }

    /// Operations that give a number, a truth value or an item. `other` is the one argument, if that is a collection.
    fn answer(
        &mut self,
        op: Op,
        items: &Items,
        rest: &[SymbolicValue],
        other: Option<&Items>,
    ) -> Option<SymbolicValue> {
        match (op, rest) {
            (Op::Len, []) if items.class == Container::Set && items.order == ItemOrder::Loose => {
                self.count_different(items).map(SymbolicValue::Int)
            }
            (Op::Len, []) => self.length(items).map(SymbolicValue::Int),
            (Op::GetItem, [index]) if items.is_sequence() => self.item(items, index).map(|found| found.1),
            // In a string these look for a whole string, which is an item only if it is one letter.
            (Op::Contains | Op::Count, [wanted]) if items.class == Container::Text && wanted.code().is_none() => None,
            (Op::Contains, [wanted]) => self.contains(items, wanted).map(SymbolicValue::Bool),
            (Op::Count, [wanted]) if items.is_sequence() && items.order < ItemOrder::Loose => {
                let equal = self.filtered(items, |this, item| this.equal(item, wanted))?;
                Some(SymbolicValue::Int(equal.count()))
            }
            (Op::Index, [wanted]) if matches!(items.class, Container::Tuple | Container::List) => {
                self.index_of(&Items::of(items.class, [wanted.clone()]), items, None)
            }
            (Op::Le | Op::Ge, _) if items.class == Container::Set && other?.class == Container::Set => {
                let (inner, outer) = if op == Op::Le { (items, other?) } else { (other?, items) };
                self.is_subset(inner, outer).map(SymbolicValue::Bool)
            }
            (Op::Lt | Op::Le, _) => precedes(items, other?, op == Op::Le).map(SymbolicValue::Bool),
            (Op::Gt | Op::Ge, _) => precedes(other?, items, op == Op::Ge).map(SymbolicValue::Bool),
            _ => None,
        }
    }

    /// Operations that make a collection from one.
    fn derived(&mut self, op: Op, items: &Items, rest: &[SymbolicValue]) -> Option<Items> {
        let retyped = |class| Items { class, ..items.clone() };
        let copied = |class| written_out(items).map_or_else(|| retyped(class), |all| Items::of(class, all));
        match (op, rest) {
            (Op::ToTuple | Op::Seal, []) => Some(copied(Container::Tuple)),
            (Op::ToList, []) => Some(copied(Container::List)),
            (Op::ToSet | Op::ToFrozenSet, []) => Some(Items { order: ItemOrder::Loose, ..retyped(Container::Set) }),
            (Op::Copy, []) if items.class == Container::List => Some(items.clone()),
            (Op::Mul, [SymbolicValue::Int(times)]) if matches!(items.class, Container::Tuple | Container::List) => {
                let Some(times) = times.as_constant() else { return repeated(items, times) };
                let times = usize::try_from(times).ok()?;
                (times.saturating_mul(items.pieces.len().max(1)) <= LONGEST)
                    .then(|| Items { pieces: vec![items.pieces.clone(); times].concat(), ..*items })
            }
            (Op::Unpack, [count, SymbolicValue::Bool(Formula::Constant(at_least))]) => {
                let count = usize::try_from(count.term()?.as_constant()?).ok()?;
                let fits = |all: &Vec<SymbolicValue>| all.len() == count || *at_least && all.len() > count;
                written_out(items).filter(fits).map(|all| Items::of(Container::Tuple, all))
            }
            (Op::GetSlice, [start, stop, step]) if items.is_sequence() => self.slice(items, start, stop, step),
            _ => None,
        }
    }

    /// Operations that make a collection from two.
    fn combined(&mut self, op: Op, items: &Items, other: &Items) -> Option<Items> {
        let joined = |order: ItemOrder| Items {
            class: items.class,
            order: order.max(items.order).max(other.order),
            pieces: [&items.pieces[..], &other.pieces].concat(),
        };
        // A method takes any iterable, and an operator only its own type.
        let is_method = matches!(op, Op::Union | Op::Intersection | Op::Difference);
        if other.class != items.class && !(is_method && other.is_sequence()) {
            return None;
        }
        match (op, items.class) {
            (Op::Add | Op::AddAssign, Container::Tuple) | (Op::Add, Container::List) => Some(joined(ItemOrder::Exact)),
            (Op::Or | Op::Union, Container::Set) => Some(joined(ItemOrder::Loose)),
            // Of `True` and 1, Python keeps the one in the smaller set.
            (Op::And | Op::Intersection, Container::Set) if !items.hold_truth() && !other.hold_truth() => {
                self.filtered(items, |this, item| this.contains(other, item))
            }
            (Op::Sub | Op::Difference, Container::Set) => self.without(items, other),
            _ => None,
        }
    }

    pub(super) fn without(&mut self, items: &Items, other: &Items) -> Option<Items> {
        self.filtered(items, |this, item| Some(!this.contains(other, item)?))
    }

    /// The items of which `test` holds.
    fn filtered(
        &mut self,
        items: &Items,
        test: impl Fn(&mut Self, &SymbolicValue) -> Option<Formula>,
    ) -> Option<Items> {
        let restrict = |piece: &Piece| {
            let piece = piece.renamed(&[]);
            Some(Piece { guard: test(self, &piece.value)? & piece.guard, ..piece })
        };
        Some(Items { pieces: items.pieces.iter().map(restrict).collect::<Option<_>>()?, ..*items })
    }

    pub(super) fn contains(&mut self, items: &Items, wanted: &SymbolicValue) -> Option<Formula> {
        let within = |piece: &Piece| {
            let piece = piece.renamed(&[]);
            member(&piece, wanted).or_else(|| Some(piece.exists(self.equal(&piece.value, wanted)?)))
        };
        items.pieces.iter().map(within).collect::<Option<Vec<_>>>().map(Formula::any)
    }

    fn length(&self, items: &Items) -> Option<Term> {
        let length = super::tree::number_of_nodes(items).unwrap_or_else(|| items.count());
        (items.order < ItemOrder::Loose).then(|| self.simplify(&length))
    }

    /// `items[index]`, with the index counted from the front.
    pub(super) fn item(&mut self, items: &Items, index: &SymbolicValue) -> Option<(Term, SymbolicValue)> {
        let (index, length) = (index.term()?, self.length(items)?);
        let outside = Formula::lt(&index + &length, 0) | Formula::ge(&index, &length);
        let index = self.simplify(&Term::choose(Formula::lt(&index, 0), &index + length, index));
        let value = if let Some(value) = items.nth(&index) {
            value
        } else {
            cases((0..).zip(items.fixed()?).map(|(at, value)| (Formula::equal(&index, at), value)))?
        };
        self.fail(outside, "use an index that is out of range");
        Some((index, value))
    }

    /// Only a constant is read as a dict.
    fn of_dict(&mut self, op: Op, dict: &Items, rest: &[SymbolicValue]) -> Option<SymbolicValue> {
        let entries = dict.entries()?;
        let [wanted, default @ ..] = rest else {
            return match op {
                Op::Items => Some(Items { class: Container::View, ..dict.clone() }.into()),
                Op::Values => {
                    Some(Items::of(Container::View, entries.iter().map(|[_, value]| (*value).clone())).into())
                }
                _ => None,
            };
        };
        let tests: Vec<Formula> = entries.iter().map(|[key, _]| self.equal(key, wanted)).collect::<Option<_>>()?;
        let found = Formula::any(tests.clone());
        let stored = tests.into_iter().zip(entries.iter().map(|[_, value]| *value));
        match op {
            Op::Contains => Some(SymbolicValue::Bool(found)),
            Op::Get => cases(stored.chain([(!found, default.first().unwrap_or(&SymbolicValue::NONE))])),
            Op::GetItem => {
                self.fail(!found, "look up a key that is missing");
                cases(stored)
            }
            _ => None,
        }
    }

    pub(super) fn slice(
        &mut self,
        items: &Items,
        start: &SymbolicValue,
        stop: &SymbolicValue,
        step: &SymbolicValue,
    ) -> Option<Items> {
        let optional =
            |bound: &SymbolicValue| if *bound == SymbolicValue::NONE { Some(None) } else { bound.term().map(Some) };
        let (start, stop) = (optional(start)?, optional(stop)?);
        let step = optional(step)?
            .map_or(Some(1), |step| step.as_constant())
            .filter(|step| (1..1 << 32).contains(&step.abs()))?;
        let mut items = items.clone();
        if step == -1 && start.is_none() && stop.is_none() && items.dense().is_none() {
            items.pieces.reverse();
            if items.pieces.iter().any(|piece| !piece.binders.is_empty()) {
                items.order = items.order.max(ItemOrder::Shuffled);
            }
            return Some(items);
        }
        if step == 1 && start.is_none() && stop.is_none() {
            return Some(items);
        }
        if items.order != ItemOrder::Exact {
            return None;
        }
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
        // Going forwards, a start beyond the end takes nothing as it is.
        let begin = |start: Term| if step > 0 && self.knowledge().at_least(&start, 0) { start } else { clamp(start) };
        let (from, to) = (start.map_or(first.clone(), begin), stop.map_or(last.clone(), clamp));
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

/// `items * times`, for one item.
pub(super) fn repeated(items: &Items, times: &Term) -> Option<Items> {
    let [only] = items.fixed()?[..] else { return None };
    let piece = Piece { binders: vec![Binder::fresh(Set::range(0, times))], ..only.clone().into() };
    Some(Items { pieces: vec![piece], ..*items })
}

/// The items one by one, if they are fixed or a short range.
pub(super) fn written_out(items: &Items) -> Option<Vec<SymbolicValue>> {
    let Some((piece, ..)) = items.dense() else { return Some(items.fixed()?.into_iter().cloned().collect()) };
    let count = piece.count().as_constant().filter(|&count| count <= LONGEST as i128)?;
    (0..count).map(|at| items.nth(&at.into())).collect()
}

/// Python's order on two tuples, or two lists, of numbers.
fn precedes(low: &Items, high: &Items, or_equal: bool) -> Option<Formula> {
    if low.class != high.class || !matches!(low.class, Container::Tuple | Container::List) {
        return None;
    }
    let (low, high) = (low.fixed()?, high.fixed()?);
    let tied = Formula::Constant(low.len() < high.len() + usize::from(or_equal));
    low.iter().zip(&high).try_rfold(tied, |later, (a, b)| {
        let (a, b) = (a.term()?, b.term()?);
        Some(Formula::lt(&a, &b) | (Formula::equal(a, b) & later))
    })
}

/// Membership without a quantifier, where the items are the numbers of a range or the divisors themselves.
fn member(piece: &Piece, wanted: &SymbolicValue) -> Option<Formula> {
    let [binder @ Binder { set: Set::Range { .. } | Set::Divisors(_), .. }] = &piece.binders[..] else { return None };
    let test = (binder.constraint() & piece.guard.clone()).substitute(binder.var, wanted.term()?);
    (piece.value == SymbolicValue::Int(binder.term())).then_some(test)
}

/// The value of the one case that holds. Cases with the same value are joined, to keep a long table shallow.
fn cases<'v>(all: impl Iterator<Item = (Formula, &'v SymbolicValue)>) -> Option<SymbolicValue> {
    let mut groups: Vec<(Vec<Formula>, &SymbolicValue)> = Vec::new();
    for (test, value) in all.filter(|case| case.0 != Formula::FALSE) {
        match groups.iter_mut().find(|group| group.1 == value) {
            Some(group) => group.0.push(test),
            None => groups.push((vec![test], value)),
        }
    }
    groups.sort_by_key(|group| group.0.len());
    let last = groups.pop().filter(|_| groups.len() < super::DEEPEST)?.1.clone();
    Some(
        groups
            .into_iter()
            .rfold(last, |rest, (tests, value)| SymbolicValue::choose(&Formula::any(tests), value.clone(), rest)),
    )
}
