//! Scores and remoteness, in each command.

use serde_json::json;

use crate::program::{Program, assert_in_order, column, lastmove};

/// The cards are a board. Whoever cannot move gets 10.
const CARDS: &str = "from lastmove import gain
def start(a: tuple[int, ...]):
    global cards
    cards = a
    return 0, len(a)
def result(i, j):
    if i == j: return gain(10)
def moves(i, j):
    yield gain(cards[i], (i + 1, j))
    yield gain(cards[j - 1], (i, j - 1))
";

/// Each stone is worth `k`, and the score is `k` for odd `n`.
const STONES: &str = "from lastmove import gain\ndef moves(n, k):\n    if n > 0: yield gain(k, (n - 1, k))\n";

fn run(arguments: &str) -> Program {
    lastmove(arguments).file("cards.py", CARDS).file("stones.py", STONES)
}

#[test]
fn each_move_has_its_score_and_the_best_line_its_totals() {
    let answer = &run("solve cards.py 3 9 1 2").json()[0];
    assert_eq!((&answer["score"], &answer["outcome"], &answer["complete"]), (&json!(17), &json!("win"), &json!(true)));
    let moves = json!([{"to": "(1, 4)", "points": 3, "score": 5}, {"to": "(0, 3)", "points": 2, "score": 17}]);
    assert_eq!(answer["moves"], moves);
    let pieces =
        ["a score of 17", "Best moves:", "for 2 points", "Other moves", "score 5", "has 21 points, and the second 4."];
    assert_in_order(&run("solve cards.py 3 9 1 2").out(), &pieces);
    assert_eq!(column(&run("solve cards.py --positions -").input("3 9 1 2\n4\n10\n").json(), "score"), "17 -6 0");
}

#[test]
fn every_format_of_a_table_has_the_score() {
    let table = |options: &str| run(&format!("table stones.py n=0..1 k=-2 {options}")).out();
    assert_eq!(table(""), "n   k  score  outcome\n0  -2      0  draw\n1  -2     -2  loss\n");
    assert_eq!(table("--format csv"), "n,k,outcome,score\n0,-2,draw,0\n1,-2,loss,-2\n");
    assert_eq!(table("--format bfile"), "0 0\n1 -2\n");
    assert!(table("--summary --format json").ends_with("\"score_sum\":-2,\"score_min\":-2,\"score_max\":0}\n"));
    assert!(
        run("table stones.py n=0..1 k=-1..1").out().starts_with("n↓ k→ -1  0  1\n    0  0  0  0\n    1 -1  0  1\n")
    );

    let ran = run("table stones.py n=0..3 k=-2..2 --plot map.svg").run();
    assert!(std::fs::read_to_string(ran.folder.path().join("map.svg")).unwrap().contains("Scores"));
    run("table stones.py --grundy").assert_refused("a game for points has a score");
}

#[test]
fn play_keeps_the_totals_and_prices_each_mistake() {
    let out = run("play cards.py 3 9 1 2").input("hint\n1\nundo\n1\nto 2 3\n").out();
    let pieces = [
        "Board: a = (3, 9, 1, 2)\ni = 0, j = 4\n",
        "At best you finish 17 points ahead, with 2)",
        "You have 3 points, and the computer has 9.",
        "You have 0 points, and the computer has 0.",
        "You have 15 points, and the computer has 10.",
        "You win.",
        "Move 1, from (0, 4), cost you 12 points.",
    ];
    assert_in_order(&out, &pieces);
}

#[test]
fn a_number_that_a_double_would_round_is_also_given_as_text() {
    let (large, odd) = (json!("9007199254740993"), "2**53+1");
    assert_eq!(run(&format!("solve stones.py 1 {odd}")).json()[0]["score_text"], large);
    assert_eq!(run(&format!("solve nim {odd} --grundy")).json()[0]["grundy_text"], large);
    let row = &run("solve nim --grundy --positions -").input(odd).json()[0];
    assert_eq!((&row["grundy"], &row["grundy_text"]), (&json!(9007199254740993u64), &large));
    assert_eq!(run(&format!("table stones.py n=1 k={odd} --summary")).json()[0]["score_sum_text"], large);
}

#[test]
fn remoteness_counts_the_moves_of_perfect_play() {
    assert_eq!(column(&lastmove("table subtract:1,2 0..6 --remoteness").json(), "remoteness"), "0 1 1 2 3 3 4");
    assert_in_order(
        &lastmove("solve subtract:1,2 4 --remoteness").out(),
        &["Remoteness: 3,", "leaving 3", "remoteness 2"],
    );
    assert_eq!(column(&lastmove("solve tic-tac-toe ......... --remoteness").json(), "remoteness"), "null");
    assert!(lastmove("table wythoff 0..1 0..2 --remoteness").out().contains("    1  1  1 L2\n"));
}
