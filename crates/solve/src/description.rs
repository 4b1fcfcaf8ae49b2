//! A move in a few words, worked out from the positions before and after it.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use itertools::{EitherOrBoth, Itertools};
use lastmove_game::{Field, Kind, Position, Sum, Tree, Value, abridged, quote};

/// A longer list or value is cut short.
const WIDTH: usize = 60;
/// The most places in a tuple or string that are named one by one.
const PLACES: usize = 3;

pub fn describe(fields: &[Field], from: &Position, leaves: &Sum) -> String {
    match (&from[..], &leaves[..]) {
        ([Value::Tree(tree)], []) => format!("remove {}", tree.label(tree.root())),
        (_, []) => "take all".into(),
        ([Value::Int(a)], [to])
            if let [Value::Int(b)] = &to[..]
                && a != b =>
        {
            format!("{} {}", if b < a { "subtract" } else { "add" }, a.abs_diff(*b))
        }
        (_, [to]) => {
            let mut changed = fields.iter().zip(from.iter().zip(to.iter())).filter(|(_, (a, b))| a != b).collect_vec();
            // A truth value that changes along with something else is nearly always the turn.
            if changed.iter().any(|(field, _)| field.kind != Kind::Bool) {
                changed.retain(|(field, _)| field.kind != Kind::Bool);
            }
            let words = changed.iter().map(|(field, (a, b))| match change(&field.kind, a, b) {
                words if fields.len() > 1 => format!("{}: {words}", field.name),
                words => words,
            });
            if changed.is_empty() { "pass".into() } else { words.collect_vec().join("; ") }
        }
        (_, parts) => format!("split into {}", abridged(&parts.iter().join(" and "), WIDTH)),
    }
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    abridged(&items.into_iter().join(", "), WIDTH)
}

fn change(kind: &Kind, before: &Value, after: &Value) -> String {
    let words = match (kind, before, after) {
        (Kind::Heaps, Value::Tuple(a), Value::Tuple(b)) | (_, Value::Set(a), Value::Set(b)) => Some(exchange(a, b)),
        (_, Value::Tuple(a), Value::Tuple(b)) => edit(a, b, |items| list(items)),
        (_, Value::Str(a), Value::Str(b)) if !a.is_empty() => {
            edit(&a.chars().collect_vec(), &b.chars().collect_vec(), |text| {
                abridged(&quote(&String::from_iter(text)), WIDTH)
            })
        }
        (_, Value::Tree(a), Value::Tree(b)) => pruning(a, b),
        _ => None,
    };
    words.unwrap_or_else(|| match after {
        Value::Int(_) | Value::Bool(_) => format!("{before} → {after}"),
        _ => format!("go to {}", abridged(&after.to_string(), WIDTH)),
    })
}

fn replacement(old: Option<String>, new: Option<String>) -> String {
    match (old, new) {
        (Some(old), Some(new)) => format!("{old} → {new}"),
        (Some(old), None) => format!("remove {old}"),
        (None, new) => format!("add {}", new.unwrap_or_default()),
    }
}

/// The difference of two sorted collections.
fn exchange(before: &[Value], after: &[Value]) -> String {
    let unmatched = before.iter().merge_join_by(after, Ord::cmp).filter(|pair| !pair.is_both());
    let (old, new): (Vec<_>, Vec<_>) = unmatched.map(EitherOrBoth::left_and_right).unzip();
    let listed = |items: Vec<Option<&Value>>| Some(list(items.into_iter().flatten())).filter(|text| !text.is_empty());
    replacement(listed(old), listed(new))
}

/// The stretches in which two sequences differ, by index from 0, if they are few.
fn edit<T: PartialEq>(before: &[T], after: &[T], show: impl Fn(&[T]) -> String) -> Option<String> {
    let stretch = |at: usize, old: &[T], new: &[T]| {
        let shown = |items: &[T]| (!items.is_empty()).then(|| show(items));
        format!("{} at index {at}", replacement(shown(old), shown(new)))
    };
    if before.len() == after.len() {
        let places = (0..before.len()).filter(|&at| before[at] != after[at]).collect_vec();
        let runs = places.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect_vec();
        return (runs.len() <= PLACES)
            .then(|| runs.into_iter().map(|run| stretch(run.start, &before[run.clone()], &after[run])).join(" and "));
    }
    let head = before.iter().zip(after).take_while(|(a, b)| a == b).count();
    let tail = before[head..].iter().rev().zip(after[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (old, new) = (&before[head..before.len() - tail], &after[head..after.len() - tail]);
    (head + tail > 0 || new.is_empty()).then(|| stretch(head, old, new))
}

/// Names what was cut off, if `after` is a piece of `before`.
fn pruning(before: &Tree, after: &Tree) -> Option<String> {
    let parents = |tree: &Tree| {
        let below_root = (0..tree.size() as u32).filter(|&node| node != tree.root());
        below_root.map(|node| (tree.label(node), tree.label(tree.parents()[node as usize]))).collect::<HashMap<_, _>>()
    };
    let (old, new, root) = (parents(before), parents(after), after.label(after.root()));
    let same_root = root == before.label(before.root());
    if !new.iter().all(|(child, parent)| old.get(child) == Some(parent)) || !same_root && !old.contains_key(&root) {
        return None;
    }
    let kept: HashSet<_> = new.keys().chain([&root]).collect();
    let cut = list(
        old.iter()
            .filter(|(child, parent)| kept.contains(parent) && !kept.contains(child))
            .map(|(child, _)| child)
            .sorted(),
    );
    match (same_root, cut.is_empty()) {
        (true, _) => Some(format!("remove {cut}")),
        (false, true) => Some(format!("keep the subtree of {root}")),
        (false, false) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(kinds: &[Kind], from: Vec<Value>, to: Vec<Value>) -> String {
        let fields =
            kinds.iter().zip('a'..).map(|(kind, name)| Field { name: name.into(), kind: kind.clone() }).collect_vec();
        describe(&fields, &from.into(), &Position(to).into())
    }

    #[test]
    fn each_kind_of_field_has_its_words() {
        let one = |kind: Kind, from, to| words(&[kind], vec![from], vec![to]);
        let (row, text) = (Kind::Sequence(Box::new(Kind::Int)), |text: &str| Value::Str(text.into()));
        let tree = |edges: &[(i64, i64)], root| Value::Tree(Tree::from_edges(edges, root).unwrap());
        let fork = || tree(&[(7, 4), (4, 9), (7, 2)], 7);
        assert_eq!(one(Kind::Int, Value::Int(6), Value::Int(3)), "subtract 3");
        assert_eq!(one(Kind::Heaps, Value::ints([3, 4, 5]), Value::ints([1, 3, 4])), "5 → 1");
        assert_eq!(one(Kind::Heaps, Value::ints([3, 3, 5]), Value::ints([3, 5])), "remove 3");
        assert_eq!(one(row.clone(), Value::ints([4, 4, 3]), Value::ints([4, 2, 2])), "4, 3 → 2, 2 at index 1");
        assert_eq!(one(row, Value::ints([1, 2]), Value::ints([2])), "remove 1 at index 0");
        assert_eq!(one(Kind::Str, text("é+++"), text("é+--")), "'++' → '--' at index 2");
        assert_eq!(one(Kind::Tree, fork(), tree(&[(7, 2)], 7)), "remove 4");
        assert_eq!(one(Kind::Tree, fork(), tree(&[(4, 9)], 4)), "keep the subtree of 4");
        let turn = |a, turn| vec![Value::Int(a), Value::Int(1), Value::Bool(turn)];
        assert_eq!(words(&[Kind::Int, Kind::Int, Kind::Bool], turn(5, true), turn(2, false)), "a: 5 → 2");
    }
}
