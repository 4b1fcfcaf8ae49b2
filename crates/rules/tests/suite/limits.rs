//! Each limit on a game file, just under and just over, and the budget inside the user's own loops.

use std::time::Duration;

use lastmove_game::{Budget, Error, Limit, Position, Result, Sum};
use lastmove_ir::{Atom, Entry, Expr, Op, Stmt};
use lastmove_rules::{Game, Source};

fn moves_within(text: &str, budget: &Budget) -> Result<Vec<Sum>> {
    Ok(Game::from_text(text)?.machine(budget)?.moves(&Position::ints(&[5]), usize::MAX)?.1)
}

/// `text(limit)` must yield `value` from 5, and `text(limit + 1)` must fail with `cause`.
fn is_the_limit(limit: usize, text: impl Fn(usize) -> String, value: i64, cause: &str) {
    assert_eq!(moves_within(&text(limit), &Budget::unlimited()), Ok(vec![Position::ints(&[value]).into()]));
    let error = moves_within(&text(limit + 1), &Budget::unlimited()).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

fn yielding(expression: String) -> String {
    format!("def moves(n):\n    yield {expression}\n")
}

#[test]
fn the_size_of_a_file() {
    let short = yielding("n".into());
    is_the_limit(Source::LARGEST, |size| format!("{short}{}", "#".repeat(size - short.len())), 5, "1 MiB");
}

#[test]
fn the_depth_of_brackets() {
    is_the_limit(200, |depth| yielding(format!("{}n{}", "(".repeat(depth), ")".repeat(depth))), 5, "200 deep");
}

#[test]
fn the_length_of_an_expression() {
    is_the_limit(998, |terms| yielding(format!("n{}", " + 1".repeat(terms))), 1003, "2000 tokens");
}

#[test]
fn the_depth_of_branches() {
    let branches = |count| "    elif n == 0: pass\n".repeat(count);
    let text = |count| format!("def moves(n):\n    if n == 0: pass\n{}    else: yield n\n", branches(count));
    is_the_limit(1196, text, 5, "more than 1200 deep");
}

#[test]
fn the_operations_of_a_function() {
    // A line is a load, a sum and a store.
    let text = |lines| format!("def moves(n):\n{}    yield n\n", "    n += 1\n".repeat(lines));
    is_the_limit(33_332, text, 33_337, "more than 100000 operations");
    assert!(moves_within(&text(33_332), &Budget::new(None, 1 << 30)).is_ok());
    assert_eq!(moves_within(&text(33_332), &Budget::new(None, 8 << 20)), Err(Limit::Memory.into()));
}

#[test]
fn the_size_of_an_integer() {
    is_the_limit((1 << 20) - 1, |bits| yielding(format!("(1 << {bits}) % 2")), 0, "1048576 bits");
    is_the_limit(5, |less| yielding(format!("2**63 - 6 + {less}")), i64::MAX, "too large for 64 bits");
}

#[test]
fn absurd_nesting_is_refused() {
    let chain = |link: &str| format!("def moves(n):\n    if n == 0: pass\n{}", link.repeat(20_000));
    for text in [
        yielding("-".repeat(500_000) + "n"),
        yielding("lambda a, b: ".repeat(50_000) + "n"),
        chain("    elif n: pass\n"),
    ] {
        assert!(matches!(moves_within(&text, &Budget::unlimited()), Err(Error::Rules(_))));
    }
}

#[test]
fn inlining_stays_linear() {
    let helpers = (1..60).map(|k| format!("def f{k}(n):\n    return f{0}(n) if n % 2 else f{0}(n + 1) + 1\n", k - 1));
    let text = format!("def f0(n):\n    return n\n{}{}", String::from_iter(helpers), yielding("f59(n)".into()));
    assert_eq!(moves_within(&text, &Budget::unlimited()), Ok(vec![Position::ints(&[5]).into()]));
}

#[test]
fn deep_recursion_gets_a_larger_stack() {
    let text =
        "def depth(n):\n    return depth(n - 1) + 1 if n else 0\n".to_owned() + &yielding("depth(300_000)".into());
    assert_eq!(moves_within(&text, &Budget::unlimited()), Ok(vec![Position::ints(&[300_000]).into()]));
}

#[test]
fn endless_work_stops_with_the_budget() {
    let prefix = "from itertools import count\ndef fan(n):\n    return n and fan(n - 1) + fan(n - 1)\n";
    let doubled = "t = ()\n    for _ in range(99):\n        t = t, t\n    yield len({t})";
    for body in ["while True: pass", "yield sum(range(10**18))", "yield -1 in count()", "yield fan(99)", doubled] {
        let budget = Budget::new(Some(Duration::from_millis(50)), usize::MAX);
        assert_eq!(
            moves_within(&format!("{prefix}def moves(n):\n    {body}"), &budget),
            Err(Limit::Time.into()),
            "{body}"
        );
    }
    for body in ["yield len([n] * 10**18)", "yield len(list(count()))", "yield from count()", "yield len(set(count()))"]
    {
        let budget = Budget::new(None, 4 << 20);
        assert_eq!(
            moves_within(&format!("{prefix}def moves(n):\n    {body}"), &budget),
            Err(Limit::Memory.into()),
            "{body}"
        );
        assert_eq!(budget.memory_used(), 0);
    }
}

#[test]
fn a_bounded_cache_keeps_everything_where_nothing_could_tell() {
    let is_bounded = |rest: &str| {
        let text = format!(
            "from functools import lru_cache\nTAKES = []\nfor k in range(1, 4):\n    TAKES.append(k)\n\
             @lru_cache(maxsize=128)\ndef options(n):\n    found, total = [], 0\n    for k in TAKES:\n        \
             total += k * n\n        found.append(total)\n    return found\n\
             def moves(n):\n    rows = [[0] * 2 for _ in range(2)]\n    rows[0][1] = n\n    yield from options(n)\n{rest}"
        );
        let game = Game::from_text(&text).unwrap();
        game.program()
            .statements(Entry::Module)
            .iter()
            .any(|stmt| matches!(stmt, Stmt::Let(_, Expr::Op(Op::Cache, settings), _) if settings[0] != Atom::NONE))
    };
    assert!(!is_bounded(""));
    assert!(is_bounded("    options(n).pop()") && is_bounded("TAKES.pop()") && is_bounded("TAKES = [5]"));
}
