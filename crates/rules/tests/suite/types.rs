//! What the IR's analysis finds in game files.

use lastmove_game::{Budget, Position};
use lastmove_ir::{Bounds, Entry, GlobalId, Interval, Local, Program, Types};
use lastmove_rules::Game;

fn program(text: &str) -> Program {
    Game::from_text(text).unwrap().program().clone()
}

/// The types of a program whose integer fields are all from 0 to 100.
fn types_of(program: &Program) -> Types {
    Types::given(program, |entry| Bounds::widest(program.parameters(entry), Interval::new(0, 100)))
}

fn global(program: &Program, name: &str) -> GlobalId {
    GlobalId(program.globals.iter().position(|global| global.name == name).unwrap() as u32)
}

fn moves(text: &str) -> String {
    let program = program(text);
    let types = types_of(&program);
    types.describe(types.yielded(program.entries[&Entry::Moves]))
}

#[test]
fn tests_and_loops_bound_integers() {
    assert_eq!(moves("def moves(n):\n if n > 2 and n < 50: yield n - 3"), "int 0..46");
    assert_eq!(moves("def moves(n):\n for k in range(1, n + 1): yield k"), "int 1..100");
    assert_eq!(moves("def moves(n):\n k = 1\n while k <= n:\n  yield k\n  k *= 2"), "int 1..100");
    assert_eq!(moves("def moves(a, b):\n if a: yield a // 2, b % 7"), "(int 0..50, int 0..6)");
}

#[test]
fn counters_and_sums_are_bounded_by_the_rounds() {
    assert_eq!(moves("def moves(n):\n yield sum(k % 7 for k in range(n))"), "int 0..600");
    assert_eq!(moves("def moves(n):\n yield sum(i < j for i in range(n) for j in range(10))"), "int 0..1000");
    assert_eq!(moves("def moves(n):\n x = 1\n for _ in range(n): x += x\n yield x"), "int 1..");
}

#[test]
fn parameters_and_results_have_types() {
    let text = "def f(n, s):\n return (0, s) if n <= 0 else (f(n - 1, s)[0] * 0 + n % 5, s)\ndef moves(n, s: str):\n yield f(n, s)";
    assert_eq!(moves(text), "(int 0..4, str)");
    let program = program("def moves(n):\n k = 1\n if n: k = None\n yield 0 if k is None else k");
    let k = Local(program.locals.iter().position(|name| name == "k").unwrap() as u32);
    assert_eq!(types_of(&program).describe(types_of(&program).local(k)), "None | int 1");
}

#[test]
fn what_start_stores_has_a_type() {
    let program = program(
        "from collections import defaultdict\nweights = defaultdict(list)\nNAMES = ['a']\n\
         def start(n, arrows: tuple[tuple[int, int], ...]):\n global out\n out = [[] for _ in range(n + 1)]\n \
         for u, v in arrows:\n  row = out[u]\n  row.append(v)\n  weights[u, v].append(u < v)\n return 0\n\
         def moves(v):\n return out[v]",
    );
    let types = types_of(&program);
    let [out, weights, names] = ["out", "weights", "NAMES"].map(|name| types.global(global(&program, name)));
    assert_eq!(types.describe(out), "list[list[int 0..100]]");
    assert_eq!(types.describe(weights), "dict[(int 0..100, int 0..100), list[bool]]");
    assert!(types.is_changed(weights) && types.escapes(weights) && !types.is_changed(names));
}

#[test]
fn a_change_through_any_name_is_seen() {
    let through = |change| moves(&format!("def moves(n):\n xs = [1]\n {change}\n yield xs[n]"));
    assert_eq!(through("pair = (xs, [2]); pair[n][0] = 9"), "int 1..9");
    assert_eq!(through("[lambda ys: ys.append('a')][n](xs)"), "any");
    assert_eq!(through("ys = xs[:]; ys[0] = 'a'"), "int 1");
}

fn written(bounds: &Bounds) -> String {
    match (&bounds.texts, &bounds.items[..]) {
        (Some(texts), _) => texts.join("|"),
        (_, []) => bounds.measure().to_string(),
        (_, items) => format!("{} of ({})", bounds.length, items.iter().map(written).collect::<Vec<_>>().join(", ")),
    }
}

#[test]
fn valid_bounds_integers_items_and_lengths() {
    let cases = [
        ("n, k", "1 <= k <= n <= 10**5", "1..100000; 1..100000"),
        ("x, y", "x * x + y * y <= 100 and x >= 0 and y >= 0", "0..10; 0..10"),
        ("x, y", "x == y == 0 or 3 <= x <= 5 and y in range(2, 4)", "0..5; 0..3"),
        ("a: tuple[int, ...]", "len(a) < 9 and all(1 <= x <= 6 for x in a)", "0..8 of (1..6)"),
        ("a: tuple[int, ...]", "not any(x < 0 or x > 9 for x in a)", "0..2^56 of (0..9)"),
        ("a: tuple[int, ...]", "a and min(a) >= 1 and max(a) < 50", "1..2^56 of (1..49)"),
        ("a: tuple[int, ...]", "any(x == 3 for x in a)", "1..2^56 of (-2^63..2^63-1)"),
        ("a: tuple[int, ...]", "a[0] >= 1", "0..2^56 of (-2^63..2^63-1)"),
        ("a: Heaps", "len(a) == 3 and a[0] >= 1 and a[-1] <= 7", "3 of (1..7)"),
        ("a: frozenset[int]", "all(0 < x < 4 for x in a)", "0..2^56 of (1..3)"),
        (
            "n, e: tuple[tuple[int, int], ...]",
            "0 < n < 6 and all(0 <= u < v < n for u, v in e)",
            "1..5; 0..2^56 of (2 of (0..3, 1..4))",
        ),
        ("who: str", "who in NAMES or who == 'C'", "A|B|C"),
    ];
    for (fields, test, expected) in cases {
        let text = format!(
            "from lastmove import Heaps\nNAMES = ['B', 'A']\ndef moves({fields}): return []\ndef valid({fields}): return {test}"
        );
        let bounds: Vec<_> = Bounds::of_question(&program(&text)).iter().map(written).collect();
        assert_eq!(bounds.join("; "), expected, "{test}");
    }
}

#[test]
fn a_box_is_all_valid_only_if_valid_says_no_more() {
    let is_a_box = |test| {
        let program = program(&format!("def moves(a, b): return []\ndef valid(a, b): return {test}"));
        Bounds::are_all_valid(&program, &Bounds::of_question(&program))
    };
    assert!(is_a_box("a >= 1 and 0 <= b < 9") && is_a_box("min(a, b) > 0"));
    assert!(!is_a_box("0 <= a <= b") && !is_a_box("a >= 0 and b % 2 == 0") && !is_a_box("9 // a >= -9 or True"));
}

#[test]
fn an_opening_need_not_have_one_type() {
    let game = Game::from_text("def start(n): return [n, 'x'][n < 0]\ndef moves(n): return []").unwrap();
    let (mut machine, three) = (game.machine(&Budget::unlimited()).unwrap(), Position::ints(&[3]));
    assert_eq!(machine.start(&three).unwrap(), three.into());
}

#[test]
fn the_rows_of_a_long_table_share_a_type() {
    let rows = |row: fn(i32) -> String| Vec::from_iter((0..100).map(row)).join(", ");
    let (pairs, lists) = (rows(|i| format!("({i}, {})", 2 * i + 1)), rows(|i| format!("[{i}, 5]")));
    assert_eq!(moves(&format!("T = [{pairs}]\ndef moves(a, b):\n yield T[a]")), "(int 0..99, int 1..199)");
    assert_eq!(moves(&format!("T = [{lists}]\nT[3][0] = 500\ndef moves(n):\n yield T[n][0]")), "int 0..500");
}

#[test]
fn a_fixed_field_is_seen_however_the_moves_are_spelled() {
    let fixed = |body: &str| program(&format!("def moves(a: tuple[int, ...], i):\n {body}")).fixed_fields();
    assert_eq!(fixed("return [(a, j) for j in range(i) if a[j] < a[i]]"), [0]);
    assert_eq!(fixed("out = []\n for j in range(i): out.append((a, j))\n return out"), [0]);
    assert!(fixed("return [(a[j:], j) for j in range(i)]").is_empty());
}
