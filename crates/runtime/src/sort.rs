//! `list.sort`.

use crate::compare::less;
use crate::{Context, Result, Tag, Value, list};

pub fn sort(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let list = list::target(cx, "sort", arguments[0])?;
    let reverse = crate::compare::truth(arguments[2]);
    if arguments[1].is(Tag::None) && list.items().iter().all(|item| item.is(Tag::Int)) {
        list.change(cx, |items| items.sort_unstable_by_key(|item| item.data() as i64 ^ -i64::from(reverse)));
        return Ok(());
    }
    let (items, keys) = (list.items(), arguments[1].items().unwrap_or(list.items()));
    if items.len() != keys.len() {
        return cx.fail("the list changed while it was being sorted");
    }
    let pairs = cx.arena.slice(items.len(), keys.iter().copied().zip(items.iter().copied()))?;
    let spare = cx.arena.copy(pairs)?;
    merge_sort(spare, pairs, &mut |a, b| if reverse { less(cx, b.0, a.0) } else { less(cx, a.0, b.0) })?;
    list.change(cx, |items| items.iter_mut().zip(pairs).for_each(|(item, pair)| *item = pair.1));
    Ok(())
}

/// Sorts `sorted` stably, given a copy of it. The standard sorts cannot stop at a failed comparison, and may panic
/// on an order that is not total, such as that of sets.
fn merge_sort<T: Copy>(copy: &mut [T], sorted: &mut [T], less: &mut impl FnMut(T, T) -> Result<bool>) -> Result<()> {
    if sorted.len() < 2 {
        return Ok(());
    }
    let (left, right) = copy.split_at_mut(sorted.len() / 2);
    merge_sort(&mut sorted[..left.len()], left, less)?;
    merge_sort(&mut sorted[left.len()..], right, less)?;
    let (mut left, mut right) = (&*left, &*right);
    for slot in sorted {
        let from =
            if left.is_empty() || !right.is_empty() && less(right[0], left[0])? { &mut right } else { &mut left };
        (*slot, *from) = (from[0], &from[1..]);
    }
    Ok(())
}
