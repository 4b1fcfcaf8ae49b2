//! The questions that are one step smaller than a given one.

use std::iter::successors;
use std::ops::Range;

use itertools::Itertools;
use lastmove_game::{Field, Kind, Position, Tree, Value};

use crate::layout::items;
use crate::questions::{replaced, round_numbers};

/// A value longer than this is cut in large pieces only, so that the candidates stay few.
const DETAILED: usize = 32;

pub fn questions(question: &Position, fields: &[Field]) -> Vec<Position> {
    let mut smaller = Vec::new();
    for (field, (value, Field { kind, .. })) in question.iter().zip(fields).enumerate() {
        smaller.extend(values(value, kind).into_iter().map(|value| replaced(question, field, value)));
    }
    // A failure may depend on how the integers relate, so also shrink them all in step.
    let all_words = question.iter().flat_map(|value| [value].into_iter().chain(items(value))).filter_map(Value::word);
    let all_bits = all_words.fold(0, |bits, n| bits | n.unsigned_abs());
    let mut in_step = |change: &dyn Fn(i64) -> i64| {
        smaller.push(Position(
            question.iter().zip(fields).map(|(value, field)| mapped(value, &field.kind, change)).collect(),
        ));
    };
    in_step(&|n| n / 2);
    in_step(&|n| n / 10);
    for power in (0..63).map(|bit| 1 << bit).take_while(|&power: &i64| power as u64 <= all_bits) {
        in_step(&|n| if n >= power { n - power } else { n });
        in_step(&|n| if n > 0 { n & !power } else { n });
    }
    smaller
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

fn values(value: &Value, kind: &Kind) -> Vec<Value> {
    match value {
        Value::Int(n) => integers(*n).map(Value::Int).collect(),
        Value::Bool(_) => vec![Value::Bool(false)],
        Value::Tree(tree) => cuts(tree.size() - 1).map(|gap| Value::Tree(contracted(tree, gap))).collect(),
        Value::Str(text) => {
            let letters = text.chars().collect_vec();
            let shorter = cuts(letters.len()).map(|gap| [&letters[..gap.start], &letters[gap.end..]].concat());
            let least = letters.iter().min().copied().unwrap_or_default();
            let plainer =
                (0..letters.len().min(DETAILED)).map(|at| [&letters[..at], &[least], &letters[at + 1..]].concat());
            shorter.chain(plainer).map(|letters| Value::Str(letters.into_iter().collect())).collect()
        }
        Value::Tuple(items) | Value::Set(items) => {
            let cuts = cuts(if kind.item().is_some() { items.len() } else { 0 });
            let mut lists = cuts.map(|gap| [&items[..gap.start], &items[gap.end..]].concat()).collect_vec();
            for (at, item) in items.iter().enumerate().filter(|_| items.len() <= DETAILED) {
                let smaller = values(item, kind.item_at(at)).into_iter();
                lists.extend(smaller.map(|item| [&items[..at], &[item], &items[at + 1..]].concat()));
            }
            lists.into_iter().map(|items| kind.collect(items)).collect()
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
