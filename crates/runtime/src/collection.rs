//! Sets, dicts and counters.

use lastmove_ir::Op;

use crate::compare::{less, truth};
use crate::format::fail_about;
use crate::mask::Mask;
use crate::sequence::{self, optional};
use crate::table::{Missing, Table};
use crate::{Context, Result, Tag, Value, iterator, list, operator};

#[inline]
pub fn new_set(cx: &mut Context, tag: Tag, iterable: Option<Value>) -> Result {
    if let Some(other) = iterable.and_then(Value::set) {
        return Ok(Value::retagged(other.copy(cx, Missing::Fail)?, tag));
    }
    let table = Table::of_mask(cx, Mask::EMPTY)?;
    iterable.map(|iterable| add_all(cx, table, iterable)).transpose()?;
    Ok(Value::retagged(table, tag))
}

fn add_all(cx: &mut Context, set: &Table, iterable: Value) -> Result<()> {
    if iterable.is(Tag::Iterator) {
        // It may look at the members that it has given so far.
        return iterator::each(cx, iterable, |cx, member| set.insert(cx, member, Value::NONE));
    }
    iterator::in_any_order(cx, iterable)?
        .iter()
        .try_for_each(|&member| cx.poll().and_then(|()| set.insert(cx, member, Value::NONE)))
}

/// A set can be looked for in a set, as the frozenset with its members.
pub fn as_member(item: Value) -> Value {
    item.set().map_or(item, |set| Value::retagged(set, Tag::FrozenSet))
}

/// The set that `what` is done to, which must be able to change.
pub fn set(cx: &mut Context, what: &str, value: Value) -> Result<&'static Table> {
    value.set().filter(|_| value.is(Tag::Set)).map_or_else(|| cx.cannot(what, value), Ok)
}

pub fn dict(cx: &mut Context, what: &str, value: Value) -> Result<&'static Table> {
    value.dict().map_or_else(|| cx.cannot(what, value), Ok)
}

/// Applies `|`, `&`, `-` or `^` to `set` in place.
pub fn combine_sets(cx: &mut Context, op: Op, set: &'static Table, iterable: Value) -> Result<()> {
    if set.combine(cx, op, iterable.mask()) {
        return Ok(());
    }
    if op == Op::Or {
        return add_all(cx, set, iterable);
    }
    let other = match iterable.set() {
        Some(other) if !std::ptr::eq(other, set) => other,
        _ => new_set(cx, Tag::Set, Some(iterable))?.set().unwrap_or(set),
    };
    for (member, _) in if op == Op::And { set.entries() } else { other.entries() } {
        let leaves = op != Op::And || other.get(cx, member)?.is_none();
        if leaves && set.remove(cx, member)?.is_none() && op == Op::Xor {
            set.insert(cx, member, Value::NONE)?;
        }
    }
    Ok(())
}

/// The set that `op` makes of the first argument and the others in turn.
pub fn combined_sets(cx: &mut Context, op: Op, arguments: &[Value]) -> Result {
    let Some(first) = arguments[0].set() else { return cx.cannot("use a method of sets on", arguments[0]) };
    let result = first.copy(cx, Missing::Fail)?;
    arguments[1..].iter().try_for_each(|&other| combine_sets(cx, op, result, other))?;
    Ok(Value::retagged(result, arguments[0].tag()))
}

/// Applies `+`, `-`, `|` or `&` to `counter` in place, keeping the positive counts.
pub fn combine_counters(cx: &mut Context, op: Op, counter: &Table, other: &Table) -> Result<()> {
    let (zero, other) = (Value::from(0i64), other.copy(cx, Missing::Zero)?);
    for (key, _) in other.entries() {
        let count = counter.get(cx, key)?.unwrap_or(zero);
        counter.insert(cx, key, count)?;
    }
    for (key, a) in counter.entries() {
        let b = other.get(cx, key)?.unwrap_or(zero);
        let count = match op {
            Op::Or => operator::extreme(cx, Op::Max, &[a, b])?,
            Op::And => operator::extreme(cx, Op::Min, &[a, b])?,
            _ => operator::binary(cx, op, a, b)?,
        };
        if less(cx, zero, count)? { counter.insert(cx, key, count)? } else { _ = counter.remove(cx, key)? }
    }
    Ok(())
}

pub fn new_dict(cx: &mut Context, missing: Missing, contents: Option<Value>) -> Result {
    let table = Table::new(cx, missing)?;
    contents.map(|contents| update_dict(cx, Op::Add, table, contents)).transpose()?;
    Ok(Value::of_dict(table))
}

/// Sets the pairs of `source` in a dict; or, in a counter, applies `op` to the counts of its items.
pub fn update_dict(cx: &mut Context, op: Op, dict: &Table, source: Value) -> Result<()> {
    let put = |cx: &mut Context, key, mut value| {
        if dict.is_counter() {
            let before = dict.get(cx, key)?.unwrap_or(0i64.into());
            value = operator::binary(cx, op, before, value)?;
        }
        dict.insert(cx, key, value)
    };
    match source.dict() {
        Some(other) => other.entries().try_for_each(|(key, value)| put(cx, key, value)),
        None if dict.is_counter() => iterator::each(cx, source, |cx, key| put(cx, key, 1i64.into())),
        None => iterator::each(cx, source, |cx, pair| match *iterator::all(cx, pair)? {
            [key, value] => put(cx, key, value),
            _ => fail_about(cx, pair, "is not a pair of a key and a value"),
        }),
    }
}

pub fn update(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    arguments[1..].iter().try_for_each(|&source| match arguments[0].dict() {
        Some(dict) => update_dict(cx, Op::Add, dict, source),
        None => set(cx, "update", arguments[0]).and_then(|set| add_all(cx, set, source)),
    })
}

pub fn subtract(cx: &mut Context, counter: Value, source: Value) -> Result<()> {
    match counter.dict().filter(|dict| dict.is_counter()) {
        Some(counter) => update_dict(cx, Op::Sub, counter, source),
        None => cx.cannot("subtract counts from", counter),
    }
}

fn no_such_key<T>(cx: &mut Context, key: Value) -> Result<T> {
    fail_about(cx, key, "is not a key of the dict")
}

pub fn get_item(cx: &mut Context, of: Value, key: Value) -> Result {
    let Some(dict) = of.dict() else { return sequence::item(cx, of, key) };
    match (dict.get(cx, key)?, dict.missing) {
        (Some(value), _) => Ok(value),
        (None, Missing::Fail | Missing::FailInOrder | Missing::Cache(_)) => no_such_key(cx, key),
        (None, Missing::Zero) => Ok(0i64.into()),
        (None, Missing::Make(factory)) => {
            let value = iterator::call(cx, factory, &[])?;
            dict.insert(cx, key, value).map(|()| value)
        }
    }
}

#[inline]
pub fn get(cx: &mut Context, of: Value, key: Value) -> Result<Option<Value>> {
    let dict = dict(cx, "get a key from", of)?;
    if let Missing::Cache(policy) = dict.missing { policy.get(cx, dict, key) } else { dict.get(cx, key) }
}

pub fn set_item(cx: &mut Context, of: Value, key: Value, value: Value) -> Result<()> {
    if let Some(dict) = of.dict() {
        return match dict.missing {
            Missing::Cache(policy) => policy.insert(cx, dict, key, value),
            _ => dict.insert(cx, key, value),
        };
    }
    let list = list::target(cx, "assign to an item of", of)?;
    let at = sequence::place(cx, of, key)?;
    list.set(cx, at, value);
    Ok(())
}

pub fn delete_item(cx: &mut Context, of: Value, key: Value) -> Result<()> {
    match of.dict() {
        Some(dict) if dict.remove(cx, key)?.is_none() && !dict.is_counter() => no_such_key(cx, key),
        Some(_) => Ok(()),
        None => list::pop(cx, of, key).map(drop),
    }
}

pub fn pop(cx: &mut Context, arguments: &[Value]) -> Result {
    match (arguments[0].tag(), &arguments[1..]) {
        (Tag::Dict, &[key, ref default @ ..]) => {
            let removed = dict(cx, "pop from", arguments[0])?.remove(cx, key)?;
            removed.or(default.first().copied()).map_or_else(|| no_such_key(cx, key), Ok)
        }
        (Tag::Set, []) => {
            let set = set(cx, "pop from", arguments[0])?;
            // CPython too goes on from where it popped last, and so takes what was added since only later.
            set.spread(cx)?;
            if !set.was_sorted() {
                set.sort(cx);
            }
            let Some(member) = set.first_key() else { return cx.fail("cannot pop from an empty set") };
            set.remove(cx, member).map(|_| member)
        }
        (Tag::Deque, [_, ..]) => cx.cannot("pop an item by its index from", arguments[0]),
        _ => list::pop(cx, arguments[0], optional(arguments, 1).unwrap_or((-1i64).into())),
    }
}

pub fn pop_item(cx: &mut Context, arguments: &[Value]) -> Result {
    let dict = dict(cx, "pop an item from", arguments[0])?;
    let key = match (arguments.get(1), dict.missing) {
        (Some(&last), Missing::FailInOrder) if !truth(last) => dict.first_key(),
        (None, _) | (_, Missing::FailInOrder) => dict.last_key(),
        _ => return cx.fail("only the `popitem` of an OrderedDict takes `last`"),
    };
    let Some(key) = key else { return cx.fail("cannot pop from an empty dict") };
    let value = dict.remove(cx, key)?.unwrap_or(Value::NONE);
    Ok(Value::of_tuple(cx.arena.copy(&[key, value])?))
}

#[inline]
pub fn remove(cx: &mut Context, from: Value, item: Value) -> Result {
    if let Some(tree) = from.tree() {
        return tree.without(cx, item);
    }
    if !from.is(Tag::Set) {
        list::target(cx, "remove from", from)?;
        let at = sequence::index(cx, &[from, item])?;
        list::pop(cx, from, at.into())?;
    } else if set(cx, "remove from", from)?.remove(cx, as_member(item))?.is_none() {
        return fail_about(cx, item, "is not in the set");
    }
    Ok(Value::NONE)
}

pub fn clear(cx: &mut Context, value: Value) -> Result<()> {
    match value.table().filter(|_| !value.is(Tag::FrozenSet)) {
        Some(table) => table.clear(cx),
        None => list::target(cx, "clear", value).and_then(|list| list.splice(cx, 0..list.length.get(), &[]))?,
    }
    Ok(())
}

pub fn copy(cx: &mut Context, value: Value) -> Result {
    match value.table() {
        Some(table) => Ok(Value::retagged(table.copy(cx, table.missing)?, value.tag())),
        None => {
            let items = list::target(cx, "copy", value)?.items();
            let items = cx.arena.copy(items)?;
            sequence::like(cx, value, items)
        }
    }
}

pub fn set_default(cx: &mut Context, arguments: &[Value]) -> Result {
    let dict = dict(cx, "set a default in", arguments[0])?;
    let default = optional(arguments, 2).unwrap_or(Value::NONE);
    dict.get(cx, arguments[1])?.map_or_else(|| dict.insert(cx, arguments[1], default).map(|()| default), Ok)
}
