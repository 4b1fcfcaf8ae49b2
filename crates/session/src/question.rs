//! Reads what is asked about: one question, or several that are played side by side.

use lastmove_game::{Error, Field, Kind, Position, Result, Sum, Value, notation};

/// Reads a position or `split(p, q, ...)`, in no more than about `memory` bytes.
pub fn read_sum(text: &str, fields: &[Field], memory: usize) -> Result<Sum> {
    // A string needs no quotes, so it can begin with the same word.
    let is_text = |parts: &str| fields[0].kind.holds(&Kind::Str) && !parts.contains(['\'', '"']);
    match text.trim().strip_prefix("split(").and_then(|rest| rest.strip_suffix(')')) {
        Some(parts) if !is_text(parts) => read_parts(&format!("[{parts}]"), fields, memory),
        _ => notation::position_within(text, fields, memory).map(Sum::from),
    }
}

/// As [`read_sum`], and where a position is one integer, several integers such as `5 7 9` are a sum too.
pub fn read_question(text: &str, fields: &[Field], memory: usize) -> Result<Sum> {
    let may_be_heaps = matches!(fields, [Field { kind: Kind::Int, .. }]) && !text.contains(['=', '[', '{']);
    match read_sum(text, fields, memory) {
        // `(3, 5)` is a tuple, and `1,000` a thousand.
        Err(error @ Error::Input(_)) if may_be_heaps && text.trim().contains(' ') && !is_bracketed(text) => {
            read_parts(text, fields, memory).ok().filter(|heaps| heaps.len() > 1).ok_or(error)
        }
        read => read,
    }
}

fn is_bracketed(text: &str) -> bool {
    text.split_once('(').is_some_and(|(_, inside)| inside.contains(','))
}

/// Reads a collection of positions.
pub(crate) fn read_parts(text: &str, fields: &[Field], memory: usize) -> Result<Sum> {
    let part = match fields {
        [only] => only.kind.clone(),
        _ => Kind::Record(fields.iter().map(|field| field.kind.clone()).collect()),
    };
    let list = [Field { name: "parts".into(), kind: Kind::Sequence(Box::new(part)) }];
    let position = |part: &Value| Position(if fields.len() == 1 { vec![part.clone()] } else { part.items().to_vec() });
    Ok(Sum(notation::position_within(text, &list, memory)?[0].items().iter().map(position).collect()))
}
