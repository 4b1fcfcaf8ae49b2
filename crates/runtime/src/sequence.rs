//! What tuples, lists, ranges and strings have in common: lengths, indexing, slicing and searching.

use crate::compare::matches;
use crate::deque::Deque;
use crate::list::List;
use crate::range::Range;
use crate::{Context, Result, Tag, Value, iterator};

/// An argument that was given and is not `None`.
pub fn optional(arguments: &[Value], at: usize) -> Option<Value> {
    arguments.get(at).copied().filter(|value| !value.is(Tag::None))
}

#[inline]
pub fn length(value: Value) -> Option<usize> {
    match value.tag() {
        Tag::Str | Tag::Tuple => Some(value.length()),
        Tag::List | Tag::Deque => value.growable().map(|list| list.length.get()),
        Tag::View => value.view().map(|view| view.dict.len()),
        Tag::Range => value.range().map(Range::count),
        Tag::Tree => value.tree().map(|tree| tree.size),
        _ => value.table().map(crate::table::Table::len),
    }
}

/// The length of something that has places.
fn indexable(cx: &mut Context, what: &str, value: Value) -> Result<i64> {
    match length(value).filter(|_| matches!(value.tag(), Tag::Str | Tag::Tuple | Tag::List | Tag::Deque | Tag::Range)) {
        Some(length) if length < 1 << 62 => Ok(length as i64),
        Some(_) => cx.fail("overflow: this range is too long"),
        None => cx.cannot(what, value),
    }
}

/// The place that `index` names in `of`.
pub fn place(cx: &mut Context, of: Value, index: Value) -> Result<usize> {
    let (length, index) = (indexable(cx, "index", of)?, cx.int(index)?);
    let at = if index < 0 { index + length } else { index };
    if (0..length).contains(&at) {
        return Ok(at as usize);
    }
    cx.fail(format!("index {index} is out of range for {} of length {length}", of.kind()))
}

pub fn item(cx: &mut Context, of: Value, index: Value) -> Result {
    let at = place(cx, of, index)?;
    let character = || of.text().map(|text| Value::of_text(&text[at..=at]));
    let item = of.items().map(|items| items[at]).or_else(character);
    Ok(item.or_else(|| of.range().map(|range| range.at(at).into())).unwrap_or(Value::NONE))
}

/// The places that a slice with these bounds takes from `of`.
pub fn slice_places(cx: &mut Context, of: Value, bounds: &[Value]) -> Result<Range> {
    let length = indexable(cx, "slice", of)?;
    let mut bound = |at| optional(bounds, at).map(|n| n.clamped().map_or_else(|| cx.not_an_int(n), Ok)).transpose();
    let (start, stop, step) = (bound(0)?, bound(1)?, bound(2)?.unwrap_or(1));
    if step == 0 {
        return cx.fail("the step of a slice cannot be 0");
    }
    let (low, high) = if step > 0 { (0, length) } else { (-1, length - 1) };
    let clamp = |n: i64| (if n < 0 { n + length } else { n }).clamp(low, high);
    let (first, last) = if step > 0 { (low, high) } else { (high, low) };
    Ok(Range { start: start.map_or(first, clamp), stop: stop.map_or(last, clamp), step })
}

pub fn slice(cx: &mut Context, arguments: &[Value]) -> Result {
    fn take<T: Copy>(cx: &mut Context, items: &[T], places: &Range) -> Result<&'static mut [T]> {
        Ok(match places.step {
            1 => cx.arena.copy(&items[places.start as usize..][..places.count()])?,
            _ => cx.arena.slice(places.count(), places.places().map(|at| items[at]))?,
        })
    }
    let of = arguments[0];
    if of.is(Tag::Deque) {
        return cx.cannot("slice", of);
    }
    let places = slice_places(cx, of, &arguments[1..])?;
    if let Some(text) = of.text() {
        Ok(Value::of_text(take(cx, text, &places)?))
    } else if let Some(range) = of.range() {
        let at = |place: i64| range.step.checked_mul(place)?.checked_add(range.start);
        match (at(places.start), at(places.stop), range.step.checked_mul(places.step)) {
            (Some(start), Some(stop), Some(step)) => {
                Ok(Value::of_range(cx.arena.object(Range { start, stop, step })?))
            }
            _ => cx.fail("overflow: the bounds of this range do not fit in 64 bits"),
        }
    } else {
        let items = take(cx, of.items().unwrap_or_default(), &places)?;
        like(cx, of, items)
    }
}

/// A tuple, a list or a deque of `items`, whichever `model` is.
#[inline]
pub fn like(cx: &mut Context, model: Value, items: &'static mut [Value]) -> Result {
    match model.deque() {
        Some(deque) => Deque::of(cx, items, deque.longest),
        None if model.is(Tag::List) => List::of(cx, items),
        None => Ok(Value::of_tuple(items)),
    }
}

pub fn position(cx: &mut Context, items: &[Value], wanted: Value) -> Result<Option<usize>> {
    for (at, &item) in items.iter().enumerate() {
        if matches(cx, item, wanted)? {
            return Ok(Some(at));
        }
    }
    Ok(None)
}

pub fn index(cx: &mut Context, arguments: &[Value]) -> Result<usize> {
    let places = slice_places(cx, arguments[0], &arguments[2..])?;
    let items = &iterator::all(cx, arguments[0])?[places.start as usize..][..places.count()];
    match position(cx, items, arguments[1])? {
        Some(at) => Ok(places.start as usize + at),
        None => crate::format::fail_about(cx, arguments[1], &format!("is not in the {}", &arguments[0].kind()[2..])),
    }
}

pub fn count(cx: &mut Context, items: Value, wanted: Value) -> Result<usize> {
    indexable(cx, "count in", items)?;
    iterator::all(cx, items)?.iter().try_fold(0, |count, &item| Ok(count + usize::from(matches(cx, item, wanted)?)))
}

pub fn repeat(cx: &mut Context, of: Value, times: i64) -> Result {
    fn repeated<T: Copy>(cx: &mut Context, items: &[T], times: i64) -> Result<&'static mut [T]> {
        Ok(cx.arena.slice(items.len().saturating_mul(times.max(0) as usize), items.iter().copied().cycle())?)
    }
    if let Some(text) = of.text() {
        return Ok(Value::of_text(repeated(cx, text, times)?));
    }
    let items = repeated(cx, of.items().unwrap_or_default(), times)?;
    like(cx, of, items)
}

pub fn to_tuple(cx: &mut Context, iterable: Value) -> Result {
    let items = iterator::all(cx, iterable)?;
    Ok(Value::of_tuple(if iterable.growable().is_some() { cx.arena.copy(items)? } else { items }))
}

pub fn unpack(cx: &mut Context, arguments: &[Value]) -> Result {
    let (items, wanted) = (to_tuple(cx, arguments[0])?, arguments[1].data() as usize);
    let at_least = arguments[2].data() != 0;
    if items.length() == wanted || at_least && items.length() > wanted {
        return Ok(items);
    }
    cx.fail(format!(
        "{}{wanted} values are needed here, not {}",
        if at_least { "at least " } else { "" },
        items.length()
    ))
}

pub fn split(cx: &mut Context, parts: &[Value]) -> Result {
    fn flat(part: &Value) -> &[Value] {
        part.split().unwrap_or(std::slice::from_ref(part))
    }
    let count = parts.iter().map(|part| flat(part).len()).sum();
    Ok(Value::of_split(cx.arena.slice(count, parts.iter().flat_map(flat).copied())?))
}
