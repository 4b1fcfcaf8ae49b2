//! Games that are very deep, very wide, endless or broken.

use lastmove_game::Outcome::{Draw, Loss, Win};
use lastmove_game::{Budget, Error, Limit, Outcome, Position, Result};
use lastmove_solve::{Options, Solver};

use crate::{compile, heaps, searcher};

fn outcome(rules: &str, n: i64) -> Result<Outcome> {
    searcher(&compile(rules), 2).sum_outcome(&heaps(&[n]))
}

fn failure(answer: Result<impl std::fmt::Debug>) -> String {
    match answer {
        Err(Error::Rules(fault)) => fault.message,
        other => panic!("{other:?} is no failure of the rules"),
    }
}

#[test]
fn depth_needs_no_stack() {
    let game = compile("def moves(n):\n    if n:\n        yield n - 1");
    assert_eq!(searcher(&game, 2).sum_outcome(&heaps(&[500_001])), Ok(Win));
    assert_eq!(searcher(&game, 2).sum_grundy(&heaps(&[500_000])), Ok(Some(0)));
}

#[test]
fn a_win_is_found_among_endlessly_many_moves() {
    assert_eq!(outcome("def moves(n):\n    yield from range(n)", 10i64.pow(18)), Ok(Win));
    let late = "def moves(n):\n    if n < 0:\n        yield from count(1)\n    elif 0 < n != 50000:\n        yield 0";
    assert_eq!(outcome(late, -1), Ok(Win));
    let overflowing = "def moves(n):\n    if n != 2**40:\n        for k in count():\n            yield 2**k";
    assert_eq!(outcome(overflowing, 0), Ok(Win));
}

#[test]
fn a_win_is_found_beside_an_endless_branch() {
    for first in ["1, -1000", "-1000, 1"] {
        let rules = format!("def moves(n):\n    return [{first}] if n == 0 else [n + 1] if n != -2 else []");
        assert_eq!(outcome(&rules, 0), Ok(Win));
        assert_eq!(outcome(&format!("MISERE = True\n{}", rules.replace("-2", "-3")), 0), Ok(Win));
        assert_eq!(outcome(&rules.replace("[n + 1]", "[split(n + 1)]"), 0), Ok(Win));
    }
    let wide = "def moves(n):\n    return [1, 999] if n == 0 else count(2000) if n == 1 else [] if n == 999 else [999]";
    assert_eq!(outcome(wide, 0), Ok(Win));
}

#[test]
fn a_draw_is_found_beside_an_endless_branch() {
    // Neither move from 0 can lose the game for the opponent, who can always step to the loop at -1.
    let rules = "def moves(n):\n    return [-1] if n == -1 else [n + 1, -1]";
    assert_eq!(outcome(rules, 0), Ok(Draw));
    let loop_last = "def moves(n):\n    return [1, 10**12] if n == 0 else [n] if n == 10**12 else [n + 1]";
    assert_eq!(searcher(&compile(loop_last), 2).sum_grundy(&heaps(&[0])), Ok(None));
}

#[test]
fn a_failure_hides_no_answer_and_is_not_hidden() {
    let rules = "def moves(n):\n    return [2, -50] if n == 0 else [n * n] if n > 0 else [n + 1] if n < -2 else []";
    assert_eq!(outcome(rules, 0), Ok(Win));
    assert!(failure(outcome(&rules.replace("-50", "-51"), 0)).contains("overflow"));
    assert!(failure(searcher(&compile(rules), 1).sum_grundy(&heaps(&[0]))).contains("overflow"));
    assert!(failure(outcome("def moves(n):\n    return [n + 1, n + 2 + 0 // (n - 7)]", 0)).contains("zero"));
}

#[test]
fn a_result_cannot_end_the_game_from_inside_a_sum() {
    let rules =
        "def result(n):\n    return WIN if n == 0 else None\ndef moves(n):\n    yield split(0, 0) if n == 9 else n - 1";
    assert_eq!(outcome(rules, 1), Ok(Loss));
    assert!(failure(outcome(rules, 9)).contains("one part of a sum"));
}

#[test]
fn a_sum_is_settled_without_the_value_of_its_largest_part() {
    let rules = "def moves(n):\n    for k in range(n):\n        yield split(k)";
    assert_eq!(searcher(&compile(rules), 1).sum_outcome(&heaps(&[3, 10i64.pow(18), 9])), Ok(Win));
    assert_eq!(searcher(&compile(rules), 1).sum_outcome(&heaps(&[100, 100 ^ 37, 37])), Ok(Loss));
}

#[test]
fn memory_runs_out_cleanly_and_comes_back() {
    let wide_and_deep = "def moves(n):\n    if n:\n        yield from range(n + 1, n + 200)";
    for rules in ["def moves(n):\n    if n:\n        yield n + 1", wide_and_deep] {
        let budget = Budget::new(None, 2 << 20);
        let mut solver =
            Solver::with_options(&compile(rules), Options { threads: 2, kernels: false }, &budget).unwrap();
        assert_eq!(solver.sum_outcome(&heaps(&[1])), Err(Limit::Memory.into()));
        solver.forget();
        assert_eq!(solver.sum_outcome(&heaps(&[0])), Ok(Loss));
        drop(solver);
        assert_eq!(budget.memory_used(), 0);
    }
}

#[test]
fn a_token_on_a_large_graph_has_the_outcomes_that_search_gives() {
    let game = compile(
        "ARROWS = [[(v * v * k + 7 * v + k) % 9001 for k in range(v % 23 and 2 + v % 2)] for v in range(9001)]\n\
         def moves(v, clock):\n    return [(w, (clock + 1) % 3) for w in ARROWS[v] if w % 7 != clock]",
    );
    let mut solver = Solver::new(&game, &Budget::new(None, 1 << 30)).unwrap();
    let mut searcher = searcher(&game, 1);
    for vertex in 0..9001 {
        let question = Position::ints(&[vertex, 0]);
        assert_eq!(solver.outcome(&question).unwrap(), searcher.outcome(&question).unwrap(), "{vertex}");
    }
}

#[test]
fn play_that_goes_beyond_the_question_has_the_values_that_search_gives() {
    let games = [
        "def moves(turn, i, j):\n    for a, b in (i + 1, j), (i, j + 1 + turn):\n\
         \x20       if a < 200 and b < 150 and (a * a + b) % 11:\n            yield 1 - turn, a, b",
        "def moves(a, b, last):\n    for k in range(1, 5):\n\
         \x20       if k != last and k <= 400 - a:\n            yield a + k, b - k % 2, k",
        "def moves(a, b, c):\n    if a > -300:\n        yield a - 1, b + 1, c\n        yield a - 2, b, 1 - c",
    ];
    for game in games.map(compile) {
        let mut solver = Solver::new(&game, &Budget::new(None, 1 << 30)).unwrap();
        let mut searcher = searcher(&game, 1);
        for question in (0..40).map(|nth| Position::ints(&[nth % 2, nth, nth / 3 % 2])) {
            assert_eq!(solver.grundy(&question).unwrap(), searcher.grundy(&question).unwrap(), "{question}");
        }
    }
}
