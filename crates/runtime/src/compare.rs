//! Truth, equality, order and hashing.

use std::cmp::Ordering;

use crate::table::{Missing, Table};
use crate::{Context, Result, Tag, Value, identity, iterator, number, operator, sequence, tree, view};

pub fn truth(value: Value) -> bool {
    match value.tag() {
        Tag::Unbound | Tag::None => false,
        Tag::Bool | Tag::Int => value.data() != 0,
        Tag::Float => value.float() != Some(0.0),
        _ => sequence::length(value) != Some(0),
    }
}

/// Equality as a collection sees it, for which any value equals itself.
#[inline]
pub fn matches(cx: &mut Context, a: Value, b: Value) -> Result<bool> {
    Ok(a.same(b) || equal(cx, a, b)?)
}

fn all_match(cx: &mut Context, a: &[Value], b: &[Value]) -> Result<bool> {
    Ok(a.len() == b.len() && first_difference(cx, a, b)?.is_none())
}

fn first_difference(cx: &mut Context, a: &[Value], b: &[Value]) -> Result<Option<(Value, Value)>> {
    cx.descend()?;
    for (&x, &y) in a.iter().zip(b) {
        if !matches(cx, x, y)? {
            return Ok(Some((x, y)));
        }
    }
    Ok(None)
}

fn acts_as_set(value: Value) -> bool {
    value.set().is_some() || view::acts_as_set(value)
}

/// Both must act as sets.
fn is_subset(cx: &mut Context, a: Value, b: Value) -> Result<bool> {
    if let Some((a, b)) = a.mask().zip(b.mask()) {
        return Ok(b.includes(a));
    }
    cx.descend()?;
    if sequence::length(a) > sequence::length(b) {
        return Ok(false);
    }
    let part = a.view().map_or(view::Part::Keys, |view| view.part);
    for entry in a.table().or(a.view().map(|view| view.dict)).into_iter().flat_map(Table::entries) {
        let member = part.of(cx, entry)?;
        if !operator::contains(cx, b, member)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether each entry of `a` passes `test` with that of `b`, where a counter has 0 for a missing one.
fn all_entries(
    cx: &mut Context,
    a: &Table,
    b: &Table,
    test: impl Fn(&mut Context, Value, Value) -> Result<bool>,
) -> Result<bool> {
    cx.descend()?;
    let missing = (a.is_counter() && b.is_counter()).then(|| Value::from(0i64));
    for (key, value) in a.entries() {
        if !b.get(cx, key)?.or(missing).map_or(Ok(false), |other| test(cx, value, other))? {
            return Ok(false);
        }
    }
    Ok(true)
}

#[inline]
pub fn equal(cx: &mut Context, a: Value, b: Value) -> Result<bool> {
    match (a.tag(), b.tag()) {
        (Tag::Node, Tag::Node) | (Tag::Int, Tag::Int) => Ok(a.same(b)),
        _ if let Some((a, b)) = a.tuple().zip(b.tuple()) => all_match(cx, a, b),
        _ if let Some((a, b)) = a.text().zip(b.text()) => Ok(a.iter().eq(b)),
        _ => equal_others(cx, a, b),
    }
}

fn equal_others(cx: &mut Context, a: Value, b: Value) -> Result<bool> {
    if let Some(order) = number::compare(a, b) {
        return Ok(order == Some(Ordering::Equal));
    }
    if acts_as_set(a) && acts_as_set(b) {
        return Ok(sequence::length(a) == sequence::length(b) && is_subset(cx, a, b)?);
    }
    if a.tag() != b.tag() {
        // A label can be any positive number, but -1 or 0 for "no parent" is safe.
        let is_label = |node: Value, n: Value| node.is(Tag::Node) && n.int().is_some_and(|n| n > 0);
        if is_label(a, b) || is_label(b, a) {
            return cx.fail_with("cannot compare a tree's node with a number", tree::OPAQUE);
        }
        return Ok(false);
    }
    if let Some((a, b)) = a.items().or(a.split()).zip(b.items().or(b.split())) {
        all_match(cx, a, b)
    } else if let Some((a, b)) = a.dict().zip(b.dict()) {
        if let (Missing::FailInOrder, Missing::FailInOrder) = (a.missing, b.missing) {
            for ((ours, _), (theirs, _)) in a.entries().zip(b.entries()) {
                if !matches(cx, ours, theirs)? {
                    return Ok(false);
                }
            }
        }
        Ok(all_entries(cx, a, b, matches)?
            && all_entries(cx, b, a, |_, _, _| Ok(true))?
            && (!a.is_counter() || all_entries(cx, b, a, matches)?))
    } else if let Some((a, b)) = a.range().zip(b.range()) {
        Ok(a.normal() == b.normal())
    } else if let Some((a, b)) = a.tree().zip(b.tree()) {
        Ok(a.size == b.size && a.depths(cx)?.eq(b.depths(cx)?))
    } else if a.is(Tag::Ranked) {
        Ok(order(cx, a, b)? == Some(Ordering::Equal))
    } else {
        identity::identical(cx, a, b)
    }
}

/// `None` where neither is less and they are not equal, as for two sets.
#[inline]
pub fn order(cx: &mut Context, a: Value, b: Value) -> Result<Option<Ordering>> {
    match a.int().zip(b.int()) {
        Some((a, b)) => Ok(Some(a.cmp(&b))),
        None => order_others(cx, a, b),
    }
}

fn order_others(cx: &mut Context, a: Value, b: Value) -> Result<Option<Ordering>> {
    let inclusion = |at_most, at_least| match (at_most, at_least) {
        (true, true) => Some(Ordering::Equal),
        (true, false) => Some(Ordering::Less),
        (false, true) => Some(Ordering::Greater),
        (false, false) => None,
    };
    if let Some(order) = number::compare(a, b) {
        Ok(order)
    } else if let Some((a, b)) = a.text().zip(b.text()) {
        Ok(Some(a.cmp(b)))
    } else if let Some((x, y)) = a.items().zip(b.items()).filter(|_| a.tag() == b.tag()) {
        first_difference(cx, x, y)?.map_or(Ok(Some(x.len().cmp(&y.len()))), |(x, y)| order(cx, x, y))
    } else if acts_as_set(a) && acts_as_set(b) {
        Ok(inclusion(is_subset(cx, a, b)?, is_subset(cx, b, a)?))
    } else if let Some((a, b)) = a.dict().zip(b.dict()).filter(|(a, b)| a.is_counter() && b.is_counter()) {
        let at_most = |cx: &mut Context, x, y| Ok(order(cx, x, y)?.is_some_and(Ordering::is_le));
        let mut within = |a, b| {
            Ok::<_, crate::Status>(
                all_entries(cx, a, b, at_most)? && all_entries(cx, b, a, |cx, y, x| at_most(cx, x, y))?,
            )
        };
        Ok(inclusion(within(a, b)?, within(b, a)?))
    } else if let (Some(&[compare, a]), Some(&[_, b])) = (a.ranked(), b.ranked()) {
        let sign = iterator::call(cx, compare, &[a, b])?;
        order(cx, sign, 0i64.into())
    } else {
        operator::unsupported(cx, "<", a, b)
    }
}

#[inline]
pub fn less(cx: &mut Context, a: Value, b: Value) -> Result<bool> {
    Ok(order(cx, a, b)? == Some(Ordering::Less))
}

#[inline]
fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash.rotate_left(23) ^ word) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// Equal values have equal hashes. A value that can change has none.
#[inline]
pub fn hash(cx: &mut Context, value: Value) -> Result<u64> {
    match value.tag() {
        Tag::None | Tag::Bool | Tag::Int | Tag::Node => Ok(mix(0, value.data())),
        _ => hash_others(cx, value),
    }
}

fn hash_others(cx: &mut Context, value: Value) -> Result<u64> {
    cx.descend()?;
    if let Some(text) = value.text() {
        Ok(text.iter().fold(1, |hash, &c| mix(hash, c.into())))
    } else if let Some(items) = value.tuple().or(value.split()) {
        items.iter().try_fold(2, |all, &item| Ok(mix(all, hash(cx, item)?)))
    } else if let Some(set) = value.set().filter(|_| value.is(Tag::FrozenSet)) {
        set.entries().try_fold(3u64, |all, (member, _)| Ok(all.wrapping_add(mix(4, hash(cx, member)?))))
    } else if let Some(tree) = value.tree() {
        Ok(tree.depths(cx)?.fold(5, |hash, depth| mix(hash, depth.into())))
    } else if let Some(range) = value.range() {
        Ok(range.normal().iter().fold(6, |hash, &word| mix(hash, word as u64)))
    } else if let Some(whole) = value.big().or_else(|| value.float().and_then(number::exact_integer)) {
        Ok(i64::try_from(&whole).map_or_else(|_| whole.iter_u64_digits().fold(7, mix), |n| mix(0, n as u64)))
    } else if let Some(identity) = value.closure().and_then(|closure| closure.identity) {
        Ok(mix(8, identity.data()))
    } else if matches!(value.tag(), Tag::List | Tag::Deque | Tag::View | Tag::Set | Tag::Dict | Tag::Ranked) {
        let cause =
            format!("{} can change, so it cannot be a member of a set or a key of a dict or cache", value.kind());
        cx.fail_with(cause, "make a tuple or a frozenset of it")
    } else {
        Ok(mix(0, value.data()))
    }
}
