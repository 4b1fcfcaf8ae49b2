//! The operators that mean different things for different types.

use lastmove_ir::Op;

use crate::compare::{less, matches};
use crate::table::{Missing, Table};
use crate::{Context, Result, Tag, Value, collection, iterator, list, number, sequence, text, tree, view};

#[cold]
pub fn unsupported<T>(cx: &mut Context, sign: &str, a: Value, b: Value) -> Result<T> {
    let cause = format!("`{sign}` cannot be used between {} and {}", a.kind(), b.kind());
    match (a.tag(), b.tag()) {
        (Tag::Node, _) | (_, Tag::Node) => cx.fail_with(cause, tree::OPAQUE),
        (Tag::Tuple, Tag::List) | (Tag::List, Tag::Tuple) => {
            cx.fail_with(cause, "convert one, with `tuple(...)` or `list(...)`")
        }
        (Tag::Tuple, Tag::Int) if sign == "+" => cx.fail_with(cause, "a tuple of one item is written `(x,)`"),
        _ => cx.fail(cause),
    }
}

fn sign(op: Op) -> &'static str {
    match op {
        Op::Add => "+",
        Op::Sub => "-",
        Op::Mul => "*",
        Op::TrueDiv => "/",
        Op::FloorDiv => "//",
        Op::Mod => "%",
        Op::Pow => "**",
        Op::Shl => "<<",
        Op::Shr => ">>",
        Op::And => "&",
        Op::Or => "|",
        _ => "^",
    }
}

#[inline]
pub fn add(cx: &mut Context, a: Value, b: Value) -> Result {
    if let Some((first, second)) = a.tuple().zip(b.tuple()) {
        Ok(if second.is_empty() { a } else { Value::of_tuple(cx.arena.join(first, second)?) })
    } else if let Some((first, second)) = a.text().zip(b.text()) {
        Ok(Value::of_text(cx.arena.join_text(first, second)?))
    } else if let Some((first, second)) = a.growable().zip(b.growable()).filter(|_| a.tag() == b.tag()) {
        let items = cx.arena.join(first.items(), second.items())?;
        sequence::like(cx, a, items)
    } else {
        arithmetic(cx, Op::Add, a, b)
    }
}

#[inline]
pub fn binary(cx: &mut Context, op: Op, a: Value, b: Value) -> Result {
    match number::small(op, a, b) {
        Some(result) => Ok(result),
        None if op == Op::Add => add(cx, a, b),
        None if let Some(mask) = a.mask().zip(b.mask()).and_then(|(a, b)| a.combined(op, b)) => {
            Ok(Value::retagged(Table::of_mask(cx, mask)?, a.tag()))
        }
        None => arithmetic(cx, op, a, b),
    }
}

fn arithmetic(cx: &mut Context, op: Op, a: Value, b: Value) -> Result {
    let repeats = |value: Value| op == Op::Mul && matches!(value.tag(), Tag::Str | Tag::Tuple | Tag::List | Tag::Deque);
    if number::is_number(a) && number::is_number(b) {
        number::binary(cx, op, a, b)
    } else if let (true, Some(times)) = (repeats(a), b.clamped()) {
        sequence::repeat(cx, a, times)
    } else if let (true, Some(times)) = (repeats(b), a.clamped()) {
        sequence::repeat(cx, b, times)
    } else if let (Op::Mod, Some(template)) = (op, a.text()) {
        crate::format::percent(cx, template, b)
    } else if matches!(op, Op::Or | Op::And | Op::Sub | Op::Xor) && (view::acts_as_set(a) || view::acts_as_set(b)) {
        view::combined(cx, op, a, b)
    } else if let Some(table) = a.table() {
        // A special dict on the right has its say before a plain one on the left.
        let missing = match (table.missing, b.dict().map(|other| other.missing)) {
            (Missing::Fail, Some(special @ (Missing::Make(_) | Missing::FailInOrder))) => special,
            (own, _) => own,
        };
        let copy = Value::retagged(table.copy(cx, missing)?, a.tag());
        change_table(cx, op, copy, b)
    } else {
        unsupported(cx, sign(op), a, b)
    }
}

fn change_table(cx: &mut Context, op: Op, a: Value, b: Value) -> Result {
    match (op, a.set().zip(b.set()), a.dict().zip(b.dict())) {
        (Op::Or | Op::And | Op::Sub | Op::Xor, Some((set, _)), _) => collection::combine_sets(cx, op, set, b)?,
        (Op::Or | Op::And | Op::Sub | Op::Add, _, Some((x, y))) if x.is_counter() && y.is_counter() => {
            collection::combine_counters(cx, op, x, y)?;
        }
        (Op::Or, _, Some((x, y))) if !x.is_counter() => {
            y.entries().try_for_each(|(key, value)| x.insert(cx, key, value))?
        }
        _ => return unsupported(cx, sign(op), a, b),
    }
    Ok(a)
}

/// An augmented assignment with the operator `op`.
pub fn in_place(cx: &mut Context, op: Op, a: Value, b: Value) -> Result {
    match (a.growable(), op) {
        (Some(_), Op::Add) => list::extend(cx, a, b).map(|()| a),
        (Some(list), Op::Mul) => {
            let repeated = binary(cx, op, a, b)?.items().unwrap_or_default();
            list.splice(cx, 0..list.length.get(), repeated).map(|()| a)
        }
        _ if matches!(a.tag(), Tag::Set | Tag::Dict) && !b.is(Tag::View) => change_table(cx, op, a, b),
        _ => binary(cx, op, a, b),
    }
}

pub fn unary(cx: &mut Context, op: Op, value: Value) -> Result {
    match value.dict().filter(|dict| dict.is_counter() && matches!(op, Op::Pos | Op::Neg)) {
        Some(_) => {
            let empty = collection::new_dict(cx, Missing::Zero, None)?;
            change_table(cx, if op == Op::Pos { Op::Add } else { Op::Sub }, empty, value)
        }
        None => number::unary(cx, op, value),
    }
}

/// The first of the least or greatest values.
pub fn extreme(cx: &mut Context, op: Op, values: &[Value]) -> Result {
    values[1..].iter().try_fold(values[0], |best, &value| {
        let better = if op == Op::Min { less(cx, value, best)? } else { less(cx, best, value)? };
        Ok(if better { value } else { best })
    })
}

pub fn contains(cx: &mut Context, within: Value, item: Value) -> Result<bool> {
    if let Some(items) = within.items() {
        Ok(sequence::position(cx, items, item)?.is_some())
    } else if let Some(table) = within.table() {
        Ok(table.get(cx, if within.is(Tag::Dict) { item } else { collection::as_member(item) })?.is_some())
    } else if let Some(view) = within.view() {
        view.contains(cx, item)
    } else if within.is(Tag::Str) {
        Ok(text::find(cx, Op::Find, &[within, item])?.is_some())
    } else if let Some((range, n)) = within.range().zip(item.int()) {
        Ok(range.holds(n))
    } else {
        let items = iterator::iterate(cx, within)?;
        while let Some(other) = items.next(cx)? {
            if matches(cx, other, item)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The function that stands for the value's type, such as `int`.
pub fn type_of(cx: &mut Context, value: Value) -> Result<Op> {
    Ok(match value.tag() {
        Tag::Bool => Op::Bool,
        Tag::Int | Tag::Big => Op::Int,
        Tag::Float => Op::Float,
        Tag::Str => Op::Str,
        Tag::Tuple => Op::ToTuple,
        Tag::List => Op::ToList,
        Tag::Deque => Op::Deque,
        Tag::Set => Op::ToSet,
        Tag::FrozenSet => Op::ToFrozenSet,
        Tag::Range => Op::Range,
        Tag::Tree => Op::Tree,
        _ => match value.dict().map(|dict| dict.missing) {
            Some(Missing::Fail | Missing::Cache(_)) => Op::Dict,
            Some(Missing::FailInOrder) => Op::OrderedDict,
            Some(Missing::Zero) => Op::Counter,
            Some(Missing::Make(_)) => Op::DefaultDict,
            None => return cx.cannot("take the type of", value),
        },
    })
}

pub fn is_instance(cx: &mut Context, value: Value, types: Value) -> Result<bool> {
    if let Some(types) = types.tuple() {
        cx.descend()?;
        return types.iter().try_fold(false, |found, &one| Ok(found || is_instance(cx, value, one)?));
    }
    match types.op() {
        None => cx.fail("isinstance() can only test for the built-in types and `Tree`"),
        Some(Op::Int) => Ok(matches!(value.tag(), Tag::Bool | Tag::Int | Tag::Big | Tag::Node)),
        Some(Op::Dict) => Ok(value.is(Tag::Dict)),
        wanted => Ok(type_of(cx, value).ok() == wanted),
    }
}
