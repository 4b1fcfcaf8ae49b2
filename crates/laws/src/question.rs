//! What can be read off any question, whatever its fields.

use std::collections::BTreeMap;

use lastmove_game::{Position, Value};

/// The size of the largest of these values, as `lastmove table --size` counts it.
pub fn size(values: &[Value]) -> u64 {
    let of_one = |value: &Value| match value {
        Value::Int(n) => n.unsigned_abs(),
        Value::Bool(_) => 0,
        Value::Str(text) => text.chars().count() as u64,
        Value::Tuple(items) | Value::Set(items) => size(items).max(items.len() as u64),
        Value::Tree(tree) => tree.size() as u64,
    };
    values.iter().map(of_one).max().unwrap_or(0)
}

/// Whether no number in these values is negative. Without `valid`, laws speak of such questions only.
pub fn is_natural(values: &[Value]) -> bool {
    values.iter().all(|value| match value {
        Value::Int(n) => *n >= 0,
        Value::Tuple(items) | Value::Set(items) => is_natural(items),
        _ => true,
    })
}

/// The characters of the strings in these questions, in order, with how often each occurs.
pub fn letters<'a>(questions: impl IntoIterator<Item = &'a Position>) -> BTreeMap<char, usize> {
    fn count(values: &[Value], counts: &mut BTreeMap<char, usize>) {
        for value in values {
            match value {
                Value::Str(text) => text.chars().for_each(|letter| *counts.entry(letter).or_default() += 1),
                Value::Tuple(items) | Value::Set(items) => count(items, counts),
                _ => {}
            }
        }
    }
    let mut counts = BTreeMap::new();
    questions.into_iter().for_each(|question| count(question, &mut counts));
    counts
}
