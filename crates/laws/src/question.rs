//! What can be read off any question, whatever its fields.

use std::collections::BTreeMap;

use lastmove_game::{Field, Kind, Position, Value};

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

/// The greatest magnitude of an integer in these values, and the greatest length of a collection, string or tree.
pub fn extremes(values: &[Value]) -> (u64, u64) {
    let of_one = |value: &Value| match value {
        Value::Int(n) => (n.unsigned_abs(), 0),
        _ => {
            let (number, length) = extremes(value.items());
            (number, length.max(value.length().unwrap_or(0) as u64))
        }
    };
    values.iter().map(of_one).fold((0, 0), |all, one| (all.0.max(one.0), all.1.max(one.1)))
}

/// How many integers these values hold.
pub fn count_numbers(values: &[Value]) -> usize {
    values.iter().map(|value| usize::from(matches!(value, Value::Int(_))) + count_numbers(value.items())).sum()
}

/// The question with each integer changed. `change` is told how many came before it.
pub fn renumbered(question: &Position, fields: &[Field], mut change: impl FnMut(usize, i64) -> i64) -> Position {
    fn within(value: &Value, kind: &Kind, change: &mut impl FnMut(i64) -> i64) -> Value {
        match value {
            Value::Int(n) => Value::Int(change(*n)),
            Value::Tuple(items) | Value::Set(items) => kind
                .collect(items.iter().enumerate().map(|(at, item)| within(item, kind.item_at(at), change)).collect()),
            _ => value.clone(),
        }
    }
    let mut places = 0..;
    let mut change = |n| change(places.next().unwrap_or(0), n);
    Position(question.iter().zip(fields).map(|(value, field)| within(value, &field.kind, &mut change)).collect())
}
