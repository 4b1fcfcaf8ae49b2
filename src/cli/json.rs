//! Integers in JSON. JavaScript rounds those beyond 2^53, so each of them is given again as a string, under its key
//! with `_text` added.

use std::io::Write;

use serde_json::{Number, Value};

use super::rows::push_number;

const LARGEST_EXACT: u128 = (1 << 53) - 1;

fn is_rounded(number: i128) -> bool {
    number.unsigned_abs() > LARGEST_EXACT
}

/// Sets a key of an object to a number, or to null. Past 64 bits only its text is exact.
pub fn set_number(object: &mut Value, key: &str, number: Option<i128>) {
    object[key] = number.and_then(|it| Number::from_i128(it).or(Number::from_f64(it as f64))).into();
    if let Some(number) = number.filter(|&number| is_rounded(number)) {
        object[format!("{key}_text")] = number.to_string().into();
    }
}

/// Appends `"key":number` to an object that is being written out.
pub fn push_entry(line: &mut Vec<u8>, key: &str, number: Option<i128>) {
    line.push(b'"');
    line.extend_from_slice(key.as_bytes());
    line.extend_from_slice(b"\":");
    let Some(number) = number else { return line.extend_from_slice(b"null") };
    push_number(line, number);
    if is_rounded(number) {
        let _ = write!(line, r#","{key}_text":"{number}""#);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_number_is_repeated_as_text_exactly_where_a_double_may_not_hold_it() {
        for (number, expected) in [
            (None, r#"{"n":null}"#),
            (Some((1 << 53) - 1), r#"{"n":9007199254740991}"#),
            (Some(-1 << 53), r#"{"n":-9007199254740992,"n_text":"-9007199254740992"}"#),
            (Some(u64::MAX.into()), r#"{"n":18446744073709551615,"n_text":"18446744073709551615"}"#),
        ] {
            let (mut object, mut line) = (json!({}), Vec::new());
            set_number(&mut object, "n", number);
            push_entry(&mut line, "n", number);
            assert_eq!(object.to_string(), expected);
            assert_eq!(format!("{{{}}}", String::from_utf8(line).unwrap()), expected);
        }
    }
}
