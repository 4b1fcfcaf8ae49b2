//! Random integers and orders, leaning towards the special ones.

use std::collections::HashSet;
use std::iter::successors;
use std::ops::RangeInclusive;

use fastrand::Rng;
use itertools::Itertools;
use lastmove_game::numbers::is_prime;

pub type Range = RangeInclusive<i64>;

/// How many integers `range` holds, or `u64::MAX` if that is more.
pub fn width(range: &Range) -> u64 {
    if range.is_empty() { 0 } else { range.end().abs_diff(*range.start()).saturating_add(1) }
}

/// What `a` and `b` have in common or, if that is nothing, the integer of `a` that is nearest to `b`.
pub fn narrowed(a: &Range, b: &Range) -> Range {
    let into_a = |n: i64| n.max(*a.start()).min(*a.end());
    into_a(*b.start())..=into_a(*b.end()).max(into_a(*b.start()))
}

/// A distance with `scale` times as many digits as `span`.
fn scaled(span: u64, scale: f64) -> u64 {
    if scale < 1.0 { ((span as f64).powf(scale) as u64).max(3).min(span) } else { span }
}

/// An integer of `range` whose distance from the end nearest zero has at most `scale` times the most digits.
pub fn integer(rng: &mut Rng, range: &Range, scale: f64) -> i64 {
    let (low, high) = (*range.start(), *range.end());
    if low == high {
        return low;
    }
    let origin = 0.clamp(low, high);
    let far = if origin == high || origin != low && rng.bool() { low } else { high };
    let span = far.abs_diff(origin);
    let top = scaled(span, scale);
    let step = |distance: u64| {
        if far < origin { origin.wrapping_sub_unsigned(distance) } else { origin.wrapping_add_unsigned(distance) }
    };
    let (any, nudge, share) = (step(rng.u64(..=top)), rng.i64(-1..=1), rng.f64());
    let prime_below = |n: i64| (n.saturating_sub(2000)..=n).rev().find(|&n| is_prime(n)).unwrap_or(n);
    let special = match rng.u8(..16) {
        0..4 => step(rng.u64(..=scaled(span, scale * share))),
        4 => step(top.saturating_sub(rng.u64(..4))),
        5 | 6 => any.signum() * (1 << any.unsigned_abs().max(1).ilog2().min(62)) + nudge,
        7 => any.saturating_abs().isqrt().pow(2) + nudge,
        8 => prime_below(any),
        9 => 2 * prime_below(any / 2),
        _ => any,
    };
    if range.contains(&special) { special } else { any }
}

/// `count` integers of `range` that all differ, in random order. There are fewer if the range has no more.
///
/// This is Floyd's sampling, from a stretch around zero that `scale` sets, so it takes `count` steps however tight
/// the fit is.
pub fn distinct(rng: &mut Rng, range: &Range, count: usize, scale: f64) -> Vec<i64> {
    let count = width(range).min(count as u64);
    let stretch = scaled(width(range), scale).max(count);
    let last_start = range.end().saturating_sub_unsigned(stretch.saturating_sub(1));
    let start = 0i64.saturating_sub_unsigned(stretch / 2).min(last_start).max(*range.start());
    let mut taken = HashSet::new();
    let mut offsets = Vec::new();
    for last in stretch - count..stretch {
        let offset = Some(rng.u64(..=last)).filter(|offset| !taken.contains(offset)).unwrap_or(last);
        taken.insert(offset);
        offsets.push(offset);
    }
    rng.shuffle(&mut offsets);
    offsets.into_iter().map(|offset| start.wrapping_add_unsigned(offset)).collect()
}

/// Leaves independent items as they are, or sorts them. With `may_repeat`, it may instead make them all copies of a
/// few, periodic, or mirrored.
pub fn restyle<T: Clone + Ord>(rng: &mut Rng, items: &mut [T], may_repeat: bool) {
    let (len, few) = (items.len(), rng.usize(1..=3));
    match rng.u8(..9) {
        0 => items.sort(),
        1 => items.sort_by(|a, b| b.cmp(a)),
        2 if may_repeat => (few..len).for_each(|at| items[at] = items[rng.usize(..few)].clone()),
        3 if may_repeat => (few..len).for_each(|at| items[at] = items[at - few].clone()),
        4 if may_repeat => (0..len / 2).for_each(|at| items[len - 1 - at] = items[at].clone()),
        _ => {}
    }
}

/// The powers of two and of ten and their neighbours, ascending.
pub fn round_numbers() -> impl Iterator<Item = i64> {
    let powers = |base: i64| successors(Some(base), move |power| power.checked_mul(base));
    powers(2).merge(powers(10)).flat_map(|power| power - 1..=power + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distinct_integers_fill_any_range() {
        let mut rng = Rng::with_seed(1);
        for range in [1..=1, 1..=50, -30..=30, -90..=-40, i64::MIN..=i64::MAX, i64::MAX - 60..=i64::MAX] {
            for (count, scale) in [0, 1, 50, 70].into_iter().cartesian_product([0.0, 0.5, 1.0]) {
                let drawn = distinct(&mut rng, &range, count, scale);
                assert_eq!(drawn.len() as u64, width(&range).min(count as u64));
                assert!(drawn.iter().all_unique() && drawn.iter().all(|n| range.contains(n)), "{range:?}");
            }
        }
    }
}
