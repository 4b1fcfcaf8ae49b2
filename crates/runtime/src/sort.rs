//! `list.sort`.

use crate::compare::{less, order};
use crate::{Context, Result, Tag, Value, list};

/// As in CPython.
const SHORTEST_MERGED: usize = 64;

pub fn sort(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let list = list::plain_target(cx, "sort", arguments[0])?;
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
    if reverse {
        pairs.reverse();
    }
    if pairs.len() < SHORTEST_MERGED {
        insertion_sort(pairs, |a, b| less(cx, a.0, b.0))?;
    } else {
        let spare = cx.arena.copy(pairs)?;
        merge_sort(spare, pairs, &mut |a, b| match order(cx, a.0, b.0)? {
            Some(order) => Ok(order.is_lt()),
            None => {
                cx.fail_with("cannot sort so many items that `<` leaves in no order", "give a `key`, such as `sorted`")
            }
        })?;
    }
    if reverse {
        pairs.reverse();
    }
    list.change(cx, |items| items.iter_mut().zip(pairs).for_each(|(item, pair)| *item = pair.1));
    Ok(())
}

/// Makes the comparisons that CPython makes for a short list, so that the result is the same even where `less` is no
/// total order: it finds the run with which the items begin, and then inserts each of the others by bisection.
fn insertion_sort<T: Copy>(items: &mut [T], mut less: impl FnMut(T, T) -> Result<bool>) -> Result<()> {
    let [first, second, ..] = *items else { return Ok(()) };
    let (descends, mut run) = (less(second, first)?, 2);
    while run < items.len() && less(items[run], items[run - 1])? == descends {
        run += 1;
    }
    if descends {
        items[..run].reverse();
    }
    for next in run..items.len() {
        let (mut low, mut high) = (0, next);
        while low < high {
            let middle = low.midpoint(high);
            if less(items[next], items[middle])? { high = middle } else { low = middle + 1 }
        }
        items[low..=next].rotate_right(1);
    }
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
