//! Searches that are long enough for all that a large table does, against plain recursion.

use std::collections::HashMap;

use crate::{compile, question, searcher};

/// The value of a row of pegs, as bits, where a move removes `width` neighbours for one of the `widths`.
fn value(row: u64, widths: &[u32], known: &mut HashMap<u64, u64>) -> u64 {
    if let Some(&value) = known.get(&row) {
        return value;
    }
    let runs = widths.iter().flat_map(|width| (0..60).map(move |at| ((1 << width) - 1) << at));
    let reached =
        runs.filter(|run| row & run == *run).fold(0u64, |all, run| all | 1 << value(row ^ run, widths, known));
    *known.entry(row).or_insert(reached.trailing_ones().into())
}

#[test]
fn long_keys_and_searches_that_take_turns_give_the_plain_value() {
    let rules = [
        ("s: str", "'+'", "'-'", "'{}'", "+"),
        ("s: tuple[int, ...]", "(1,)", "(9,)", "({})", "1,"),
        // With holes of many kinds, few keys can be packed.
        ("s: tuple[int, ...]", "(0,)", "(i * width % 7 * 31 + 1,)", "({})", "0,"),
    ];
    for (nth, (field, peg, hole, brackets, cell)) in rules.into_iter().enumerate() {
        let (len, threads) = (if nth == 2 { 17 } else { 22 }, 1 + nth % 3);
        let game = compile(&format!(
            "def moves({field}):\n    for width in (2, 3):\n        for i in range(len(s)):\n            \
             if s[i : i + width] == {peg} * width:\n                yield s[:i] + {hole} * width + s[i + width :]"
        ));
        let row = question(&game, &brackets.replace("{}", &cell.repeat(len)));
        let expected = value((1 << len) - 1, &[2, 3], &mut HashMap::new());
        assert_eq!(searcher(&game, threads).grundy(&row), Ok(Some(expected)), "{field} with {hole}");
    }
}

#[test]
fn rules_that_test_each_part_are_seen_to_end() {
    let cut = "def moves(s: str):\n    for i in range(len(s) - 1):\n        parts = []\n        \
               for part in [s[:i], s[i + 2 :]][: len(s)]:\n            {test}\n            parts.append(part)\n        \
               {more}\n        yield split(*parts)";
    for (test, more, ends) in [
        ("assert len(part) < len(s)", "pass", true),
        ("assert len(s) > len(part)", "pass", true),
        ("assert len(part) <= len(s)", "pass", false),
        ("assert len(part) < len(s) + 1", "pass", false),
        ("assert len(s[1:]) < len(s)", "pass", false),
        ("assert i or len(part) < len(s)", "pass", false),
        ("assert len(part) < len(s)", "parts.append(s)", false),
        ("assert len(part) < len(s)", "parts[0] = s", false),
        ("assert len(part) < len(s)", "parts += [s] * (i == 9)", false),
        ("assert len(part) < len(s)", "[parts][i * 0].append(s)", false),
        ("assert len(part) < len(s)", "yield s", false),
    ] {
        let game = compile(&cut.replace("{test}", test).replace("{more}", more));
        assert_eq!(game.is_seen_to_end(), ends, "{test}, {more}");
        let plain = compile(&cut.replace("{test}", "pass").replace("{more}", more));
        for len in (0..40).filter(|_| ends) {
            let row = question(&game, &format!("'{}'", "x".repeat(len)));
            assert_eq!(searcher(&game, 1).grundy(&row), searcher(&plain, 1).grundy(&row));
        }
    }
    let sinking = compile("def moves(n):\n    m = n - 1\n    assert m < n\n    yield split(m, m)");
    assert!(!sinking.is_seen_to_end());
}
