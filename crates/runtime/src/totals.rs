//! What a table's loop asks of a whole list of integers, worked out once and kept for as long as the list is.

use std::collections::HashMap;

use crate::sequence::slice_places;
use crate::{Context, Result, Tag, Value, operator};

/// A shorter slice is added up sooner than its prefix sums are found.
const LEAST_LOOKED_UP: usize = 4;

/// A *modest* integer is at most this far from zero, so that a few of them can be added without a check.
pub const LARGEST_MODEST: i64 = 1 << 59;

/// The address of some items, and their number.
type Place = (usize, usize);

#[derive(Default)]
pub struct Totals {
    /// They are empty where a sum does not fit a word.
    prefixes: HashMap<Place, &'static [i64]>,
    latest: (Place, &'static [i64]),
    are_modest: HashMap<Place, bool>,
}

/// `sum(a[start:stop])`, where `a` holds integers and never changes.
#[inline]
pub fn slice_sum(cx: &mut Context, arguments: &[Value]) -> Result {
    let items = arguments[0].items().unwrap_or_default();
    let (place, prefixes) = cx.totals.latest;
    let before = |bound: Value| prefixes.get(bound.int()? as usize);
    match before(arguments[2]).zip(before(arguments[1])).and_then(|(end, start)| end.checked_sub(*start)) {
        Some(sum) if place == (items.as_ptr().addr(), items.len()) && arguments[1].data() <= arguments[2].data() => {
            Ok(sum.into())
        }
        _ => any_slice_sum(cx, arguments, items),
    }
}

#[inline(never)]
fn any_slice_sum(cx: &mut Context, arguments: &[Value], items: &[Value]) -> Result {
    let places = slice_places(cx, arguments[0], &arguments[1..])?;
    let (start, end) = (places.start as usize, places.start as usize + places.count());
    if end - start >= LEAST_LOOKED_UP
        && let prefixes @ [_, ..] = prefixes(cx, items)?
        && let Some(sum) = prefixes[end].checked_sub(prefixes[start])
    {
        return Ok(sum.into());
    }
    items[start..end].iter().try_fold(0i64.into(), |sum, &item| operator::binary(cx, lastmove_ir::Op::Add, sum, item))
}

/// There are none for items that end with this call, whose address others will take.
fn prefixes(cx: &mut Context, items: &[Value]) -> Result<&'static [i64]> {
    let place = (items.as_ptr().addr(), items.len());
    let prefixes = match cx.totals.prefixes.get(&place) {
        Some(&known) => known,
        None if cx.arena.will_free(place.0) => return Ok(&[]),
        None => {
            let next = |sum: &mut i64, item: &Value| sum.checked_add(item.int()?).inspect(|&more| *sum = more);
            let sums = cx.lasting.slice(items.len() + 1, std::iter::once(0).chain(items.iter().scan(0, next)))?;
            *cx.totals.prefixes.entry(place).or_insert(if sums.len() > items.len() { sums } else { &[] })
        }
    };
    cx.totals.latest = (place, prefixes);
    Ok(prefixes)
}

/// Whether a tuple or list that never changes is known to hold only modest `int`s.
pub fn are_modest(cx: &mut Context, of: Value) -> bool {
    let items = of.items().unwrap_or_default();
    let place = (items.as_ptr().addr(), items.len());
    let is_modest = |item: &Value| item.is(Tag::Int) && (item.data() as i64).unsigned_abs() <= LARGEST_MODEST as u64;
    match cx.totals.are_modest.get(&place) {
        Some(&known) => known,
        None if cx.arena.will_free(place.0) => false,
        None => *cx.totals.are_modest.entry(place).or_insert(items.iter().all(is_modest)),
    }
}
