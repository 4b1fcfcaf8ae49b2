//! Boards, and the file's `answer`.

use fastrand::Rng;
use itertools::Itertools;
use lastmove_game::{Budget, Error, Outcome, Position, Value};
use lastmove_laws::{Engine, Options};

use crate::{budget, compile, question};

fn engine(text: &str) -> Engine {
    Engine::new(&compile(&format!("from lastmove import *\n{text}")), Options::default(), &budget()).unwrap()
}

fn printed(engine: &mut Engine, text: &str) -> Result<String, Error> {
    engine.printed(&question(engine.game(), text)).map(|lines| lines.join("\n"))
}

/// Ways to keep the arrows of a graph: the module's own data, what `start` does for each arrow, and the moves of `v`.
const BOARDS: [[&str; 3]; 9] = [
    ["out = []", "global out; out = out + [(u, v)]", "[b for a, b in out if a == v]"],
    ["out = []", "out.append((u, v))", "[b for a, b in out if a == v]"],
    ["out = [[] for _ in range(500)]", "out[u].append(v)", "out[v]"],
    ["out = [0] * 5000", "out[u] |= 1 << v", "[b for b in range(9) if out[v] >> b & 1]"],
    ["out = [()] * 100", "out[u] += (v,)", "out[v]"],
    ["out = {(9, 9)}", "out.add((u, v))", "[b for b in range(9) if (v, b) in out]"],
    ["from collections import defaultdict\nout = defaultdict(list)", "out[u].append(v)", "out[v]"],
    [
        "from functools import cache\nout = []\n@cache\ndef near(v): return [b for a, b in out if a == v]",
        "out.append((u, v))",
        "near(v)",
    ],
    [
        "from itertools import count\nout, places = {}, count()",
        "out[next(places)] = u, v",
        "[out[k][1] for k in range(len(out)) if out[k][0] == v]",
    ],
];

/// The outcome from each node, by rounds of reasoning from the end.
fn outcomes(nodes: i64, arrows: &[(i64, i64)]) -> Vec<Outcome> {
    let mut known = vec![Outcome::Draw; nodes as usize];
    for node in (0..nodes).cycle().take((nodes * nodes) as usize) {
        let next = arrows.iter().filter(|arrow| arrow.0 == node).map(|arrow| known[arrow.1 as usize]).collect_vec();
        if next.contains(&Outcome::Loss) || !next.contains(&Outcome::Draw) {
            known[node as usize] = Outcome::of(next.contains(&Outcome::Loss));
        }
    }
    known
}

#[test]
fn each_question_finds_the_module_fresh() {
    for [module, store, moves] in BOARDS {
        let mut engine = engine(&format!(
            "{module}
def start(n, arrows: tuple[tuple[int, int], ...], token):
    for u, v in arrows:
        {store}
    return token
def moves(v):
    return {moves}
def answer(n, arrows, token):
    yield [solve(v).outcome for v in range(n)]
    yield solve().outcome, len(moves(token))
"
        ));
        let mut rng = Rng::with_seed(1);
        for _ in 0..60 {
            let nodes = rng.i64(1..9);
            let arrows = (0..rng.usize(..12)).map(|_| (rng.i64(0..nodes), rng.i64(0..nodes))).unique().collect_vec();
            let (token, expected) = (rng.i64(0..nodes), outcomes(nodes, &arrows));
            let pairs = Value::Tuple(arrows.iter().map(|&(u, v)| Value::ints([u, v])).collect());
            let question = Position(vec![Value::Int(nodes), pairs, Value::Int(token)]);
            let (opening, degree) = (expected[token as usize], arrows.iter().filter(|arrow| arrow.0 == token).count());
            let lines = [expected.iter().join(" "), format!("{opening} {degree}")];
            assert_eq!(engine.printed(&question), Ok(lines.to_vec()), "{question} with {store}");
            assert_eq!(engine.outcome(&question), Ok(opening), "{question} with {store}");
        }
    }
}

#[test]
fn valid_does_not_see_an_earlier_board() {
    let mut engine = engine(
        "limit = 10
def valid(n, k): return k <= limit
def start(n, k):
    global limit
    limit = k
    return n
def moves(n): return range(max(n - limit, 0), n)",
    );
    for (text, winner) in [("3 2", "Second"), ("3 5", "First"), ("6 5", "Second"), ("3 2", "Second")] {
        assert_eq!(printed(&mut engine, text).unwrap(), winner);
    }
}

#[test]
fn threads_and_tables_play_on_the_board() {
    let game = compile(
        "def start(n, k):\n    global most\n    most = k\n    return n\n\
         def moves(n):\n    return [n - k for k in range(1, most + 1) if k <= n]",
    );
    let options = Options { search_only: true, threads: Some(3), ..Options::default() };
    let mut engine = Engine::new(&game, options, &budget()).unwrap();
    for (n, k) in [(90_000, 2), (90_000, 6), (90_001, 2), (90_000, 4)] {
        assert_eq!(engine.outcome(&Position::ints(&[n, k])), Ok(Outcome::of(n % (k + 1) != 0)));
    }
}

const NIM: &str = "def moves(a: Heaps):
    for i, x in enumerate(a):
        for y in range(x):
            yield a[:i] + (y,) + a[i + 1:]
";

#[test]
fn answers_are_printed_as_the_contract_says() {
    for (body, expected) in [
        ("return sum(not solve(p).wins for p in moves(a))", "3"),
        ("return solve().grundy, solve().wins, solve(END).outcome, None", "1 True loss None"),
        ("return (solve([x]).grundy for x in a)", "3\n5\n7"),
        ("yield 'a b'\n    yield [1, (2, 3)]\n    yield solve(split(a, (1,))).wins", "a b\n1 (2, 3)\nFalse"),
        ("b = [1, 2]\n    kept = [solve(b)]\n    b[0] = 2\n    return kept[0].wins, solve(b).wins", "True False"),
        ("return solve().grundy * 10**30 // 10**29", "10"),
        ("return (x for x in () if solve().wins)", ""),
    ] {
        let mut engine = engine(&format!("{NIM}def answer(a):\n    {body}"));
        assert_eq!(printed(&mut engine, "3 5 7").unwrap(), expected, "{body}");
    }
}

#[test]
fn solve_is_answered_by_a_law_where_search_cannot() {
    let mut engine = engine("def moves(n): return range(max(n - 3, 0), n)\ndef answer(n): return solve(n + 1).wins");
    assert_eq!(printed(&mut engine, "10**18 - 1").unwrap(), "False");
}

#[test]
fn misuses_of_solve_name_their_cause() {
    let moves = "def moves(n): return range(n)\n";
    let limited = "most = [1]\ndef moves(n): return range(max(n - most[0], 0), n)\n";
    for (text, cause) in [
        ("def moves(n): return [k for k in range(n) if solve(k).wins]".to_owned(), "only `answer` may call `solve`"),
        (format!("{moves}def answer(n): return solve('x').wins"), "cannot hold a str"),
        (format!("{moves}def answer(n): return solve(None).wins"), "`solve` is given None"),
        (format!("{moves}def start(n): pass\ndef answer(n): return solve().wins"), "`start` returns no opening"),
        (format!("{limited}def answer(n):\n    most[0] = n\n    return solve().wins"), "`answer` changes `most`"),
        (
            format!("{limited}def answer(n):\n    global most\n    most = [n]\n    return solve().wins"),
            "changes `most`",
        ),
        ("def moves(n): return [n // 0]\ndef answer(n): return solve().wins".to_owned(), "zero"),
    ] {
        let error = printed(&mut engine(&text), "3").unwrap_err().to_string();
        assert!(error.contains(cause), "{error} for {text}");
    }
}

#[test]
fn an_answer_that_does_not_call_solve_is_passed_over_with_a_note() {
    let moves = "def moves(n): return range(n)\n";
    for text in ["def answer(): print(input())", "def solve(n): return 7\ndef answer(n): return solve(n)"] {
        let mut engine = engine(&format!("{moves}{text}"));
        assert_eq!(printed(&mut engine, "3").unwrap(), "First");
        assert_eq!(engine.game().notes().len(), 1);
    }
}

#[test]
fn answer_may_keep_data_of_its_own_and_call_rules_that_keep_theirs() {
    let mut engine = engine(
        "known, found = {}, []
def moves(n):
    if n not in known:
        known[n] = range(max(n - 2, 0), n)
    return known[n]
def answer(n):
    for p in moves(n):
        found.append(solve(p).wins)
    return found",
    );
    assert_eq!(printed(&mut engine, "4").unwrap(), "True False");
    assert_eq!(printed(&mut engine, "5").unwrap(), "False True");
}

/// Rules in which `a` is passed on as `{a}`, and what to ask of each position.
const WALKS: [(&str, &str); 4] = [
    ("def moves(a: tuple[int, ...], i):\n    return (({a}, j) for j in (i + 1, i + a[i]) if j < len(a))", "grundy"),
    (
        "def moves(a: tuple[int, ...], i):\n    yield {a}, (i + a[i]) % len(a)\n    if a[i] == 1: yield END",
        "remoteness",
    ),
    (
        "def moves(a: tuple[int, ...], i):\n    if i > 2: yield split(({a}, i - 3), ({a}, a[i] % i))\n    if i: yield {a}, i - 1",
        "grundy",
    ),
    (
        "def start(a: tuple[int, ...], i):\n    global bonus\n    bonus = i\n    return a, i
def result(a, i): return gain(a[0]) if i >= len(a) else None
def moves(a: tuple[int, ...], i):\n    yield gain(a[i] + bonus, ({a}, i + 1))\n    yield {a}, i + 2",
        "score",
    ),
];

#[test]
fn a_field_on_the_board_plays_as_one_in_the_position() {
    for (rules, part) in WALKS {
        let answer = format!(
            "def answer(a, i):\n    yield solve().{part}\n    for b in a, a[::-1], a:\n        \
             yield [solve((b, j)).{part} for j in range(len(a))]"
        );
        let [mut narrowed, mut plain] =
            ["a", "a[:1] + a[1:]"].map(|a| engine(&format!("{}\n{answer}", rules.replace("{a}", a))));
        assert_eq!(narrowed.game().program().fixed_fields(), [0]);
        assert!(plain.game().program().fixed_fields().is_empty());
        let mut rng = Rng::with_seed(2);
        for length in [5, 70, 3, 70, 66] {
            let items = Value::ints((0..length).map(|_| rng.i64(1..5)));
            let question = Position(vec![items, Value::Int(rng.i64(0..length))]);
            assert_eq!(narrowed.printed(&question).unwrap(), plain.printed(&question).unwrap(), "{question}\n{rules}");
        }
    }
}

#[test]
fn a_long_field_that_no_move_changes_takes_no_room_in_the_memo() {
    let game = compile("def moves(a: tuple[int, ...], i):\n    if i + a[i] < len(a): yield a, i + a[i]");
    let options = Options { search_only: true, ..Options::default() };
    let mut engine = Engine::new(&game, options, &Budget::new(None, 20 << 20)).unwrap();
    assert_eq!(engine.outcome(&Position(vec![Value::ints([1; 20_000]), Value::Int(0)])), Ok(Outcome::Win));
}
