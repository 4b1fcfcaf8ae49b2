//! Users' text inside a message.

use std::fmt::Write;

/// Writes text as Python's `repr` does.
pub fn quote(text: &str) -> String {
    let mark = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let mut quoted = String::from(mark);
    for c in text.chars() {
        match c {
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            _ if c == mark || c == '\\' => quoted.extend(['\\', c]),
            _ if c.is_control() => write!(quoted, "\\x{:02x}", u32::from(c)).unwrap_or_default(),
            _ => quoted.push(c),
        }
    }
    quoted.push(mark);
    quoted
}

/// `text` or, if it has more than `most` characters, its two ends in as many.
///
/// ```
/// assert_eq!(lastmove_game::abridged("(1, 2, 3, 4, 5, 6, 7, 8)", 18), "(1, 2, 3, ... , 8)");
/// assert_eq!(lastmove_game::abridged("(1, 2)", 6), "(1, 2)");
/// ```
pub fn abridged(text: &str, most: usize) -> String {
    const GAP: &str = " ... ";
    if text.chars().nth(most).is_none() {
        return text.to_owned();
    }
    let room = most.saturating_sub(GAP.len());
    let head = text.char_indices().nth(room - room / 3).map_or(0, |(at, _)| at);
    let tail = text.char_indices().rev().take(room / 3).last().map_or(text.len(), |(at, _)| at);
    [&text[..head], GAP, &text[tail..]].concat()
}

/// Asks about the one of `names` that `typed` is most likely a slip for, if there is one.
///
/// ```
/// assert_eq!(lastmove_game::did_you_mean("colums", ["rows", "columns"]).unwrap(), "did you mean `columns`?");
/// assert_eq!(lastmove_game::did_you_mean("m", ["n"]), None);
/// ```
pub fn did_you_mean<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(typed, names).map(|name| format!("did you mean `{name}`?"))
}

fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    let slips = |name: &'a str| {
        let distance = strsim::damerau_levenshtein(&typed, &name.to_lowercase());
        let is_part = typed.len() >= 4 && name.contains(&typed);
        (distance <= (name.len().max(typed.len()) + 1) / 3 || is_part).then_some((distance, name))
    };
    names.into_iter().filter_map(slips).min().map(|(_, name)| name)
}
