//! `copy.deepcopy`.

use crate::table::{Missing, Table};
use crate::{Context, Result, Tag, Value};

pub fn deep_copy(cx: &mut Context, value: Value) -> Result {
    let copies = Table::new(cx, Missing::Fail)?;
    copy(cx, value, copies)
}

/// `copies` has the copy of each list, set and dict so far, by its address, so that what was shared stays shared.
fn copy(cx: &mut Context, value: Value, copies: &Table) -> Result {
    cx.descend()?;
    let address = Value::from(value.data() as i64);
    let copied = match value.tag() {
        Tag::Tuple => {
            let items = cx.arena.copy(value.tuple().unwrap_or_default())?;
            for item in items.iter_mut() {
                *item = copy(cx, *item, copies)?;
            }
            return Ok(Value::of_tuple(items));
        }
        Tag::View | Tag::Iterator => return cx.cannot("copy", value),
        Tag::List | Tag::Deque | Tag::Set | Tag::Dict => match copies.get(cx, address)? {
            Some(known) => return Ok(known),
            None => crate::collection::copy(cx, value)?,
        },
        _ => return Ok(value),
    };
    copies.insert(cx, address, copied)?;
    if let Some(list) = copied.growable() {
        for at in 0..list.length.get() {
            let item = copy(cx, list.items()[at], copies)?;
            list.set(cx, at, item);
        }
    } else if let Some(dict) = copied.dict() {
        for (key, item) in dict.entries() {
            let item = copy(cx, item, copies)?;
            dict.insert(cx, key, item)?;
        }
    }
    Ok(copied)
}
