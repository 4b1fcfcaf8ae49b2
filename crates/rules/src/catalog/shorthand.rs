//! Game files for octal and hexadecimal codes and for subtraction sets, written as a user would write them.

use lastmove_game::{Error, Result, Value, notation};

/// The most digits in a code, and the most amounts in a set.
const LONGEST: usize = 10_000;

/// The game file that `name` stands for, if it has the form of a code or of a subtraction set.
pub fn expand(name: &str) -> Option<Result<String>> {
    let expanded = match (name.strip_prefix("subtract:"), name.split_once('.')) {
        (Some(amounts), _) => subtraction(amounts),
        (_, Some((whole, digits))) if name.len() > 1 && is_code(whole, digits) => code(whole, digits),
        _ => return None,
    };
    Some(expanded.map_err(|cause| Error::Input(format!("`{name:.60}` is not a game: {cause}"))))
}

/// Any other letter before the point would make it the name of a file.
fn is_code(whole: &str, digits: &str) -> bool {
    (whole.eq_ignore_ascii_case("c") || whole.bytes().all(|b| b.is_ascii_digit()))
        && digits.bytes().all(|b| b.is_ascii_hexdigit())
}

/// In Guy and Smith's code, the digit k places after the point says what taking k stones from a heap may leave:
/// 1 for nothing, plus 2 for one heap, plus 4 for two, plus 8 for three.
fn code(whole: &str, digits: &str) -> Result<String, String> {
    let (whole, digits) = (if whole.is_empty() { "0".into() } else { whole.to_uppercase() }, digits.to_uppercase());
    if !matches!(&*whole, "0" | "4" | "8" | "C") || digits.len() > LONGEST {
        return Err(format!("a code is 0, 4, 8 or C, a point, and up to {LONGEST} digits from 0 to F, as in 0.77"));
    }
    let amounts = |bit: u32| -> Vec<i64> {
        let places = (0..).zip(whole.chars().chain(digits.chars()).filter_map(|digit| digit.to_digit(16)));
        places.filter(|(_, digit)| digit & bit != 0).map(|(take, _)| take).collect()
    };
    let rules = [
        (1, "Take a whole heap.", "if n == take:\n            yield 0"),
        (2, "Take stones and leave one heap.", "if n > take:\n            yield n - take"),
        (
            4,
            "Take stones and leave two heaps.",
            "for left in range(1, (n - take) // 2 + 1):\n            yield split(left, n - take - left)",
        ),
        (
            8,
            "Take stones and leave three heaps.",
            "for left in range(1, (n - take) // 3 + 1):\n            \
             for middle in range(left, (n - take - left) // 2 + 1):\n                \
             yield split(left, middle, n - take - left - middle)",
        ),
    ];
    let mut body = String::new();
    for (bit, comment, rule) in rules.into_iter().filter(|&(bit, ..)| !amounts(bit).is_empty()) {
        body += &format!("    # {comment}\n    for take in {}:\n        {rule}\n", Value::ints(amounts(bit)));
    }
    if body.is_empty() {
        return Err("it allows no move".into());
    }
    let import = if amounts(4 | 8).is_empty() { "" } else { "\nfrom lastmove import split\n" };
    let base = if amounts(8).is_empty() { "octal" } else { "hexadecimal" };
    Ok(file(&format!("The {base} game {whole}.{digits}."), import, &body))
}

/// Reads `1,3,4` or `1..5,9`.
fn subtraction(list: &str) -> Result<String, String> {
    let mut amounts = Vec::new();
    for item in list.trim_matches(['{', '}']).split(',') {
        let (low, high) = item.split_once("..").unwrap_or((item, item));
        match (notation::integer(low), notation::integer(high)) {
            (Ok(low @ 1..), Ok(high)) if low <= high => amounts.extend((low..=high).take(LONGEST + 1)),
            _ => return Err("a subtraction set lists positive integers, as in subtract:1,3,4 or subtract:1..5".into()),
        }
        if amounts.len() > LONGEST {
            return Err(format!("a subtraction set has at most {LONGEST} amounts"));
        }
    }
    amounts.sort_unstable();
    amounts.dedup();
    let body =
        format!("    for take in {}:\n        if take <= n:\n            yield n - take\n", Value::ints(amounts));
    Ok(file("Take one of the listed amounts from a heap.", "", &body))
}

fn file(title: &str, import: &str, moves: &str) -> String {
    let valid = "def valid(n: int) -> bool:\n    return n >= 0\n";
    format!("\"\"\"{title} Whoever cannot move loses.\"\"\"\n{import}\n\n{valid}\n\ndef moves(n: int):\n{moves}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_codes_and_sets_are_shorthand() {
        assert!(["nim", "1.py", "0.77.py", ".", "7", "a.c"].into_iter().all(|name| expand(name).is_none()));
        for name in ["2.8", "1.77", "0.0", "subtract:", "subtract:0", "subtract:1,,2", "subtract:1..1e18"] {
            assert!(expand(name).unwrap().is_err(), "{name}");
        }
        assert_eq!(expand("subtract:4,1..2,1"), expand("subtract:1,2,4"));
        assert_eq!(expand(".77"), expand("0.77"));
        assert_eq!(expand("c.3f"), expand("C.3F"));
    }
}
