//! The questions that are one step smaller than a given one.

use std::iter::successors;
use std::ops::Range;

use itertools::Itertools;
use lastmove_game::{Field, Kind, Position, Tree, Value};

use super::removal::{self, Removal};
use crate::Layout;
use crate::questions::round_numbers;

/// A value longer than this is cut in large pieces only, so that the candidates stay few.
const DETAILED: usize = 32;

/// The large steps come first. Each question is made only when it is asked for, as they may be long.
pub fn questions<'a>(question: &'a Position, layout: &'a Layout) -> impl Iterator<Item = Position> + 'a {
    let has_graph = layout.structures.graphs().next().is_some();
    let gaps = removal::lengths(question, layout).into_iter().flat_map(|len| cuts(len).map(move |gap| (len, gap)));
    let removals = gaps.cartesian_product(if has_graph { &[true, false][..] } else { &[false] });
    let shorter = removals.flat_map(move |((len, gap), &contracts)| {
        let shorter = Removal { question, layout, len, gap, contracts }.apply();
        let ranked = ranked(&shorter, &layout.fields);
        ranked.into_iter().chain([shorter])
    });
    let by_field = layout.fields.iter().enumerate().flat_map(move |(field, Field { kind, .. })| {
        values(&question[field], kind).map(move |value| question.with(field, value))
    });
    shorter.chain(in_step(question, &layout.fields)).chain(by_field)
}

/// `question` with the items of each list of distinct integers renumbered in their order, from 1 or from 0 if that is
/// among them. It keeps a permutation one. `None` if that changes nothing.
fn ranked(question: &Position, fields: &[Field]) -> Option<Position> {
    let ranks = |(value, field): (&Value, &Field)| {
        let sorted = value.items().iter().sorted().collect_vec();
        if field.kind.item() != Some(&Kind::Int) || sorted.iter().dedup().count() < sorted.len() {
            return value.clone();
        }
        let first = sorted.first().map_or(0, |least| least.measure().clamp(0, 1));
        let rank = |item| Value::Int(first + sorted.partition_point(|&other| other < item) as i64);
        field.kind.collect(value.items().iter().map(rank).collect())
    };
    Some(Position(question.iter().zip(fields).map(ranks).collect())).filter(|ranked| ranked != question)
}

/// A failure may depend on how the integers relate, so they are also shrunk all together.
fn in_step<'a>(question: &'a Position, fields: &'a [Field]) -> impl Iterator<Item = Position> + 'a {
    let all_words = question.iter().flat_map(|value| [value].into_iter().chain(value.items())).filter_map(Value::word);
    let all_bits = all_words.fold(0, |bits, n| bits | n.unsigned_abs());
    let mut changes: Vec<Box<dyn Fn(i64) -> i64>> = vec![Box::new(|n| n / 2), Box::new(|n| n / 10)];
    for power in (0..63).map(|bit| 1 << bit).take_while(|&power: &i64| power as u64 <= all_bits) {
        changes.push(Box::new(move |n| if n >= power { n - power } else { n }));
        changes.push(Box::new(move |n| if n > 0 { n & !power } else { n }));
    }
    changes.into_iter().map(move |change| {
        Position(question.iter().zip(fields).map(|(value, field)| mapped(value, &field.kind, &change)).collect())
    })
}

/// Stretches to leave out of `len` things: each half, each quarter and so on, the last first; then neighbouring pairs.
pub fn gaps(len: usize) -> impl Iterator<Item = Range<usize>> {
    let widths = successors(Some(len.div_ceil(2)), |&width| (width > 1).then(|| width.div_ceil(2)));
    let tiles =
        move |width: usize| (0..len).step_by(width.max(1)).rev().map(move |start| start..len.min(start + width));
    widths.flat_map(tiles).chain((2..=len).map(|end| end - 2..end))
}

/// A few of [`gaps`] for a long value, and its first and its last 1, 2, 4, ... items, with which its length is found
/// by bisection.
fn cuts(len: usize) -> impl Iterator<Item = Range<usize>> {
    let widths = successors(Some(1), |width| Some(2 * width)).take_while(move |&width| width <= len);
    gaps(len)
        .take(if len > DETAILED { 14 } else { usize::MAX })
        .chain(widths.flat_map(move |width| [len - width..len, 0..width]))
        .unique()
}

fn values<'a>(value: &'a Value, kind: &'a Kind) -> Box<dyn Iterator<Item = Value> + 'a> {
    match value {
        Value::Int(n) => Box::new(integers(*n).map(Value::Int)),
        Value::Bool(_) => Box::new([Value::Bool(false)].into_iter()),
        Value::Tree(tree) => Box::new(cuts(tree.size() - 1).map(|gap| Value::Tree(contracted(tree, gap)))),
        Value::Str(text) => {
            let len = text.chars().count();
            let shorter = cuts(len).map(|gap| text.chars().take(gap.start).chain(text.chars().skip(gap.end)).collect());
            let least = text.chars().min().unwrap_or_default();
            let plainer = (0..len.min(DETAILED))
                .map(move |at| text.chars().take(at).chain([least]).chain(text.chars().skip(at + 1)).collect());
            Box::new(shorter.chain(plainer).map(Value::Str))
        }
        Value::Tuple(items) | Value::Set(items) => {
            let cuts = cuts(if kind.item().is_some() { items.len() } else { 0 });
            let shorter = cuts.map(|gap| [&items[..gap.start], &items[gap.end..]].concat());
            let plainer = items.iter().enumerate().filter(|_| items.len() <= DETAILED).flat_map(move |(at, item)| {
                values(item, kind.item_at(at)).map(move |item| [&items[..at], &[item], &items[at + 1..]].concat())
            });
            Box::new(shorter.chain(plainer).map(|items| kind.collect(items)))
        }
    }
}

/// Subtracting each power of two bisects while it keeps the parity. Three times one keeps the residue by three, too.
fn integers(n: i64) -> impl Iterator<Item = i64> {
    let size = n.saturating_abs();
    let steps = (0..62).flat_map(|bit| [1i64 << bit, 3 << bit]).chain(1..=12).map(move |step| size - step);
    let round = round_numbers().take_while(move |&round| round < size).collect_vec().into_iter().rev().take(12);
    let sizes = [0, 1, 2, size / 10, size / 3, size / 2].into_iter().chain(steps).chain(round);
    sizes.filter(move |smaller| (0..size).contains(smaller)).map(move |smaller| smaller * n.signum()).unique()
}

fn mapped(value: &Value, kind: &Kind, change: &dyn Fn(i64) -> i64) -> Value {
    match value {
        Value::Int(n) => Value::Int(change(*n)),
        Value::Tuple(items) | Value::Set(items) => {
            kind.collect(items.iter().enumerate().map(|(at, item)| mapped(item, kind.item_at(at), change)).collect())
        }
        _ => value.clone(),
    }
}

/// The tree without the nodes at these places after the root in preorder. Their children move up.
fn contracted(tree: &Tree, gap: Range<usize>) -> Tree {
    let (mut heir, mut parents) = (vec![0; tree.size()], vec![0]);
    for (place, &node) in tree.order()[1..].iter().enumerate() {
        let parent = heir[tree.parents()[node as usize] as usize];
        heir[node as usize] = if gap.contains(&place) { parent } else { parents.len() as u32 };
        parents.extend((!gap.contains(&place)).then_some(parent));
    }
    Tree::from_parents(parents, None)
}
