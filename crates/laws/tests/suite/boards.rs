//! Boards, and the file's `answer`.

use fastrand::Rng;
use itertools::Itertools;
use lastmove_game::{Error, Outcome, Position, Value};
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
    for (text, cause) in [
        ("def moves(n): return [k for k in range(n) if solve(k).wins]".to_owned(), "only `answer` may call `solve`"),
        (format!("{moves}def answer(n): return solve('x').wins"), "cannot hold a str"),
        (format!("{moves}def answer(n): return solve(None).wins"), "`solve` is given None"),
        (format!("{moves}def start(n): pass\ndef answer(n): return solve().wins"), "`start` returns no opening"),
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
