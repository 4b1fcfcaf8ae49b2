//! How large a question is.

use lastmove_game::{Position, Value};

/// How many items, characters and nodes a question has, and then the sum of its integers' magnitudes.
pub type Weight = (usize, u128);

pub fn weight(question: &Position) -> Weight {
    fn magnitude(value: &Value) -> u128 {
        match value {
            Value::Str(text) => text.chars().map(|c| u128::from(u32::from(c))).sum(),
            Value::Tree(_) => 0,
            _ => value.word().map_or_else(|| value.items().iter().map(magnitude).sum(), |n| n.unsigned_abs().into()),
        }
    }
    (size(question), question.iter().map(magnitude).sum())
}

/// About how many tokens a question is written in.
pub fn size(question: &Position) -> usize {
    let tokens =
        |value: &Value| value.length().unwrap_or(1) + value.items().iter().filter_map(Value::length).sum::<usize>();
    question.iter().map(tokens).sum()
}
