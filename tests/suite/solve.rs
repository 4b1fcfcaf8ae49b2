use serde_json::json;

use crate::program::{column, lastmove};

const ENDLESS: &str = "def moves(n):\n    if n > 0:\n        yield n + 1\n";

#[test]
fn the_founding_games_name_their_winners() {
    let cases = [
        ("leaves 2-1 3-1 root=1", "Ashish"),
        ("leaves 1-2 1-3 root=2", "Ayush"),
        ("leaves 1-2 2-3 3-4 root=2", "Ayush"),
        ("leaves root=1", "Ayush"),
        ("leaves 1-2 root=2", "Ayush"),
        ("leaves 1-2 2-3 3-4 4-5 root=3", "Ashish"),
        ("divisor 1", "BOB"),
        ("divisor 2", "ALICE"),
    ];
    for (question, winner) in cases {
        for method in ["", "--search"] {
            let out = lastmove(&format!("solve {question} {method}")).out();
            assert!(out.lines().next().unwrap().ends_with(&format!("Verdict: {winner}.")), "{question}: {out}");
        }
    }
}

#[test]
fn json_lists_the_winning_moves_and_the_line() {
    let answer = &lastmove("solve divisor 6 --search --grundy --line").json()[0];
    assert_eq!((&answer["winning_moves"], &answer["complete"]), (&json!(["5", "3"]), &json!(true)));
    assert_eq!((&answer["basis"], &answer["grundy"]), (&json!("search"), &json!(1)));
    let line = answer["line"].as_array().unwrap();
    assert_eq!((line.len() % 2, line.last()), (1, Some(&json!("1"))));
}

#[test]
fn a_far_position_gets_a_move_from_the_law() {
    let answer = &lastmove("solve divisor 1e18").json()[0];
    assert_eq!((&answer["basis"], &answer["winning_moves"][0]), (&json!("proof"), &json!("999999999999999999")));
}

#[test]
fn a_far_heap_of_an_octal_game_gets_a_move_from_the_period() {
    let heap = 10u64.pow(18);
    let answer = &lastmove(&format!("solve 0.77 {heap}")).json()[0];
    let moved = answer["winning_moves"][0].as_str().unwrap().trim_start_matches("split(").trim_end_matches(')');
    let parts: Vec<u64> = moved.split(", ").map(|part| part.parse().unwrap()).collect();
    assert!((1..=2).contains(&(heap - parts.iter().sum::<u64>())));
    let values = lastmove("solve 0.77 --grundy --positions -").input(moved.replace(", ", "\n")).json();
    assert_eq!(values.iter().fold(0, |xor, value| xor ^ value["grundy"].as_u64().unwrap()), 0);
}

#[test]
fn a_sum_is_shown_as_a_question_only_where_it_is_one() {
    assert_eq!(lastmove("solve nim 3 4 5").json()[0]["winning_moves"], json!(["(1, 4, 5)"]));
    let game = "from lastmove import Heaps, split
def start(heaps: Heaps):
    return split(*[heap - 1 for heap in heaps])
def moves(n):
    yield from range(n)
";
    assert_eq!(lastmove("solve g.py 3 4").file("g.py", game).json()[0]["winning_moves"], json!(["split(2, 2)"]));
}

#[test]
fn tree_moves_keep_the_users_numbers() {
    let out = lastmove("solve leaves 70-20 20-50 50-40 root=20").out();
    assert!(out.split("Losing").next().unwrap().contains("remove 40"), "{out}");
}

#[test]
fn words_that_the_shell_unquoted_stay_whole() {
    let game = "def moves(a: str, b: str):\n    if a:\n        yield a[1:], b\n";
    assert_eq!(column(&lastmove("solve g.py 'x y' ''").file("g.py", game).json(), "position"), "('x y', '')");
}

#[test]
fn a_list_of_positions_is_read_however_it_was_saved() {
    let clean = "1\n2\n10**9\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let untidy = "\u{feff}# small\r\n 1\t\r\n\r\nn=2\r\n1e9";
    for bytes in [clean.as_bytes(), untidy.as_bytes(), &utf16] {
        assert_eq!(column(&lastmove("solve divisor --positions -").input(bytes).json(), "outcome"), "loss win win");
    }
}

#[test]
fn a_line_that_is_no_text_is_named() {
    let ran = lastmove("solve divisor --positions -").input(b"2\n# caf\xe9\n").run();
    assert_eq!((ran.code, ran.out.as_str()), (2, "win      2\n"));
    assert!(ran.err.contains("line 2 of standard input: this is not UTF-8"), "{}", ran.err);
}

#[test]
fn a_game_file_that_is_no_text_is_named_by_its_line() {
    let game = b"# coding: cp1251\r\n\r# \xe8\xe3\xf0\xe0\ndef moves(n): pass\n";
    lastmove("solve g.py 1").file("g.py", game).assert_refused("line 3 of g.py: this is not UTF-8; save the file as");
    lastmove("solve g.py 1").file("g.py", format!("#{}", "é".repeat(2 << 20))).assert_refused("1 MiB");
}

#[test]
fn a_line_that_begins_with_a_hash_is_a_position_wherever_it_can_be_one() {
    for (kind, line, position) in [
        ("tuple[str, ...]", "#. ..", "('#.', '..')"),
        ("frozenset[str]", "#", "frozenset({'#'})"),
        ("tuple[str, int]", "#. 3", "('#.', 3)"),
        ("tuple[int, str]", "# a comment", ""),
    ] {
        let game = format!("def moves(field: {kind}): pass");
        let answers = lastmove("solve g.py --positions -").file("g.py", game).input(line).json();
        assert_eq!(column(&answers, "position"), position);
    }
}

#[test]
fn a_constant_is_read_as_a_position_is() {
    let solve = |arguments| lastmove(arguments).file("g.py", "K = 3\ndef moves(n):\n    if n > K: yield 0\n");
    assert_eq!(column(&solve("solve g.py 1e18+1 --set K=1e18+1").json(), "outcome"), "loss");
    assert_eq!(column(&solve("solve g.py 1e18+2 --set K=1e18+1").json(), "outcome"), "win");
    solve("solve g.py 8 --set K=10^9").assert_refused("write a power with `**`");
}

#[test]
fn misere_play_is_never_answered_as_normal_play() {
    let outcomes = |head: &str, ending: &str, method: &str| {
        let game = format!(
            "from lastmove import *\n{head}\ndef result(n):\n    if n == 0: return {ending}\n\
             def moves(n): return range(max(n - 2, 0), n)"
        );
        let run = lastmove(&format!("solve g.py --misere --positions - {method}")).file("g.py", game);
        column(&run.input(if method.is_empty() { "0\n1\n2\n1e18" } else { "0\n1\n2\n4" }).json(), "outcome")
    };
    for (head, ending) in [
        ("", "LOSE"),
        ("MISERE = False", "LOSE"),
        ("MISERE = False\ndef wins(n): return n % 3 != MISERE", "LOSE"),
        ("MISERE = False", "WIN if MISERE else LOSE"),
        ("MISERE = False\nENDING = WIN if MISERE else LOSE", "ENDING"),
        ("MISERE = True", "WIN"),
    ] {
        for method in ["", "--search"] {
            assert_eq!(outcomes(head, ending, method), "win loss win loss", "{head}: {ending} {method}");
        }
    }
    let twice = "MISERE = False\nMISERE = False\ndef moves(n): return range(MISERE, n)";
    lastmove("solve g.py 1 --misere").file("g.py", twice).assert_refused("assign to `MISERE` once");
    assert_eq!(column(&lastmove("solve tic-tac-toe XXXOO.... --misere").json(), "outcome"), "win");
}

#[test]
fn a_long_move_is_still_described() {
    let game = "def moves(left, middle, right):\n    if left:\n        yield 0, middle - left, right + left\n";
    let out = lastmove("solve g.py 100 200 300").file("g.py", game).out();
    assert!(out.contains("  left: 100 → 0; middle: 200 → 100; right: 300 → 400  leaving (0, 100, 400)\n"), "{out}");
}

#[test]
fn strings_are_escaped_in_json() {
    let (game, texts) = ("def moves(s: str):\n    return []\n", [r#"'"'"#, r#""'""#, r"'\\'", r"'\n'", "'é'"]);
    let answers = lastmove("solve g.py --positions -").file("g.py", game).input(texts.join("\n")).json();
    assert_eq!(column(&answers, "position"), texts.join(" "));
}

#[test]
fn a_bad_line_is_named_after_the_answers_before_it() {
    let ran = lastmove("solve divisor --positions -").input("2\n\n0\n4\n").run();
    assert_eq!((ran.code, ran.out.as_str()), (2, "win      2\n"));
    assert!(ran.err.contains("line 3 of standard input"), "{}", ran.err);
}

#[test]
fn a_hopeless_question_is_unknown() {
    let ran = lastmove("solve g.py 1 --time 0.1").file("g.py", ENDLESS).run();
    assert_eq!((ran.code, ran.out.as_str()), (3, "1 is unknown: the time limit was reached.\n"));
    assert!(ran.err.contains("--time"), "{}", ran.err);

    let ran = lastmove("solve g.py --positions - --search --memory 8M").file("g.py", ENDLESS).input("0\n1\n2\n").run();
    assert_eq!((ran.code, ran.out.as_str()), (3, "loss     0\nunknown  1\nunknown  2\n"));
}

#[test]
fn mistakes_name_their_cause() {
    lastmove("solve wytoff 1 2").assert_refused("did you mean `wythoff`?");
    lastmove("solve mine 1").file("mine.py", "").assert_refused("did you mean `mine.py`?");
    lastmove("solve cram rows=2 colums=3").assert_refused("did you mean `columns`?");
    lastmove("solve nim").assert_refused("such as 3 4 5");
    let odd = "def valid(n):\n    return n % 2 and n > 2\ndef moves(n): pass";
    lastmove("solve g.py 4").file("g.py", odd).assert_refused("It asks that `n % 2 and n > 2`. One position is 3");
    lastmove("prove divisor 'n % 2 = 0'").assert_refused("write `==` to compare");
    lastmove("solve nim 1 --memory 512").assert_refused("such as 512M");
    lastmove("solve g.py 5").file("g.py", "def moves(n):\n    yield n // (n - 5)\n").assert_refused("g.py:2:");
}

#[test]
fn colour_is_only_for_those_who_want_it() {
    let is_coloured = |variables: &[&str]| {
        let mut program = lastmove("solve divisor 2");
        program.command.env_remove("NO_COLOR").envs(variables.iter().map(|name| (name, "1")));
        program.out().contains('\x1b')
    };
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]) && !is_coloured(&[]));
}
