//! A turn inside the parts of a sum is refused, and what only looks like one is not.

use std::ops::ControlFlow;

use lastmove_game::{Budget, Error, Goal, Outcome, Result};
use lastmove_solve::{Region, Solver};

use crate::{compile, question, searcher};

fn outcome(text: &str, asked: &str) -> Result<Outcome> {
    let game = compile(text);
    searcher(&game, 1).outcome(&question(&game, asked))
}

fn is_refused<T>(result: Result<T>) -> bool {
    matches!(result, Err(Error::Rules(fault)) if fault.message.contains("a turn of its own") && !fault.span.is_nowhere())
}

#[test]
fn a_turn_in_several_parts_is_refused_however_it_is_written() {
    let turns = [
        ("bool", "True", "not turn"),
        ("int", "0", "1 - turn"),
        ("int", "1", "2 if turn == 1 else 1"),
        ("int", "-1", "-turn"),
        ("str", "'Left'", "'Right' if turn == 'Left' else 'Left'"),
    ];
    for (kind, first, next) in turns {
        let moves = |leaves: &str| {
            format!(
                "def moves(n, turn: {kind}):\n    for take in (1, 3) if turn == {first} else (2, 3):\n        \
                 if take <= n:\n            yield {leaves}\n"
            )
        };
        let opened = format!("def start(a, b):\n    return split((a, {first}), (b, {first}))\n");
        let opened = opened + &moves(&format!("n - take, {next}"));
        assert!(is_refused(outcome(&opened, "1, 1")) && is_refused(outcome(&opened, "900, 40")), "{opened}");
        let cut = moves(&format!("split(*[(part, {next}) for part in (n // 3, n - take - n // 3) if part > 0])"));
        assert!(is_refused(outcome(&cut, &format!("20, {first}"))), "{cut}");
    }
}

#[test]
fn a_turn_inside_a_record_or_beside_a_row_is_refused() {
    let record = "def start(a, b):\n    return split((a, 0), (b, 0))\n\
                  def moves(p: tuple[int, int]):\n    if p[0] > p[1]:\n        yield p[0] - 1 - p[1], p[1] ^ 1";
    assert!(is_refused(outcome(record, "1, 2")));
    let row = "def moves(s: str, black: bool):\n    for i, c in enumerate(s):\n        if c == 'WB'[black]:\n            \
               yield split((s[:i], not black), (s[i + 1:], not black))";
    assert!(is_refused(outcome(row, "'BWBBW', True")));
}

#[test]
fn a_table_is_refused_too() {
    let game = compile(
        "def moves(n, turn: bool):\n    for a in range(n - turn):\n        yield split((a, not turn), (n - 1 - turn - a, not turn))",
    );
    let solver = || Solver::new(&game, &Budget::unlimited()).unwrap();
    assert!(is_refused(solver().summary(&Region::up_to(50), Goal::Wins)));
    assert!(is_refused(solver().table(&Region::up_to(50), Goal::Grundy, |_, _| ControlFlow::Continue(()))));
}

#[test]
fn impartial_games_and_single_turns_are_solved() {
    let two_heaps = |state: &str| format!("def start(a, b):\n    return split((a, {state}), (b, {state}))\n");
    let games = [
        // The flag flips, but no move depends on it.
        two_heaps("True") + "def moves(n, odd: bool):\n    return [(m, not odd) for m in range(n)]",
        // Take 1 or 2, but not what was last taken from that heap.
        two_heaps("0") + "def moves(n, last):\n    return [(n - k, k) for k in (1, 2) if k != last and k <= n]",
        // Fibonacci nim, in which a tiny heap has only the limits 1 and 2.
        two_heaps("1") + "def moves(n, most):\n    return [(n - k, 2 * k) for k in range(1, min(n, most) + 1)]",
        // Each heap allows one pass.
        two_heaps("True") + "def moves(n, may: bool):\n    return [(m, may) for m in range(n)] + [(n, False)] * may",
    ];
    for (text, asked) in games.iter().flat_map(|text| [(text, "1, 1"), (text, "2, 2"), (text, "9, 9")]) {
        assert_eq!(outcome(text, asked), Ok(Outcome::Loss), "{asked} in\n{text}");
    }
    let single = "def start(n):\n    return split(*[(n, True)])\n".to_owned()
        + "def moves(n, left: bool):\n    if n > left:\n        yield n - 1 - left, not left\n    if n == 7:\n        yield END";
    assert_eq!(outcome(&single, "3"), Ok(Outcome::Loss));
}
