//! Games whose `start` stores something, and games for points.

use lastmove_game::{Budget, Position};
use lastmove_prover::Unproved;
use lastmove_reader::{Rules, valid_formula};
use lastmove_rules::Entry;

use crate::{game, prove};

/// `start` changes the steps only for heaps that are too large to be searched.
fn changed_far_out(module: &str, change: &str, steps: &str) -> String {
    format!(
        "{module}
def start(n):
    global K
    if n > 10**12: {change}
    return n
def moves(n): return [n - k for k in {steps} if k <= n]
def wins(n): return n % 2 == 1"
    )
}

#[test]
fn what_start_changes_is_no_constant() {
    for (module, change, steps) in [
        ("K = 1", "K = 2", "[K]"),
        ("K = (1,)", "K = (1, 2)", "K"),
        ("S = [1]", "S.append(2)", "S"),
        ("S = {1}", "S.add(2)", "S"),
        ("S = {1: 0}", "S[2] = 0", "S"),
        ("S = [1]\nALIAS = S", "ALIAS.append(2)", "S"),
        ("S = ([1],)", "S[0][0] = 2", "S[0]"),
        ("S = [1]\ndef grow(steps=S): steps += [2]", "grow()", "S"),
        ("S = [1]\nGROW = [S.append]", "GROW[0](2)", "S"),
    ] {
        let game = game(&changed_far_out(module, change, steps));
        assert!(Rules::read(game.program()).is_err(), "{module}: {change}");
        assert!(matches!(prove(&game, Entry::Wins), Err(Unproved::Stuck { .. })), "{module}: {change}");
    }
    assert!(prove(&game(&changed_far_out("S = [1]", "list(S).append(2)", "S")), Entry::Wins).is_ok());
}

#[test]
fn what_valid_changes_is_no_constant() {
    let moves = "def moves(a: Heaps):
    for i in range(len(a)):
        for k in S:
            if a[i] >= k: yield a[:i] + (a[i] - k,) + a[i + 1:]
def wins(a): return sum(a) % 2 == 1";
    let valid = "def valid(a):\n    if sum(a) > 10**12: S.append(2)\n    return True";
    assert!(prove(&game(&format!("S = [1]\n{moves}")), Entry::Wins).is_ok());
    assert!(matches!(prove(&game(&format!("S = [1]\n{valid}\n{moves}")), Entry::Wins), Err(Unproved::Stuck { .. })));
}

#[test]
fn valid_and_a_law_do_not_read_the_board() {
    let start = "K = 1\ndef start(n, k):\n    global K\n    K = k\n    return n";
    let moves = "def moves(n): return range(max(n - K, 0), n)";
    let valid = game(&format!("{start}\n{moves}\ndef valid(n, k): return K > 0"));
    assert!(valid_formula(valid.program()).is_err());
    let wins = game(&format!("{start}\n{moves}\ndef wins(n, k): return n % (K + 1) != 0"));
    assert!(prove(&wins, Entry::Wins).is_err());
}

#[test]
fn integers_on_the_board_are_parameters_of_the_proof() {
    let file = |question: &str, stored: &str| {
        game(&format!(
            "def start({question}):\n    global K\n    K = {stored}\n    return n
def moves(n): return range(max(n - K, 0), n)
def wins({question}): return n % (k + 1) != 0"
        ))
    };
    for question in ["n, k", "k, n"] {
        let proof = prove(&file(question, "k"), Entry::Wins).unwrap();
        let sections = proof.sections(&Budget::unlimited());
        assert!(sections.iter().any(|section| section.text.contains("move to `n - n % (k + 1)`")), "{sections:?}");
        // A position alone does not say which board it is on.
        assert_eq!(proof.wins(&Position::ints(&[5]).into()), None);
    }
    for stored in ["k + 1", "k + (k > 10**12)", "k if k < 10**12 else None"] {
        assert!(prove(&file("n, k", stored), Entry::Wins).is_err(), "{stored}");
    }
}

#[test]
fn heaps_on_a_board_are_a_sum() {
    let file = "def start(a: Heaps, k):\n    global K\n    K = k\n    return split(*a)
def moves(n): return range(max(n - K, 0), n)
def grundy(a, k): return functools.reduce(operator.xor, (h % (k + 1) for h in a), 0)";
    assert!(prove(&game(file), Entry::Grundy).is_ok());
    assert!(prove(&game(&file.replace("K = k", "K = k + len(a) // 10**6")), Entry::Grundy).is_err());
}

#[test]
fn no_law_is_proved_of_a_question_without_an_opening() {
    let rest = "def moves(n): return range(n)\ndef wins(n): return n > 0\ndef answer(n): return solve(n).wins";
    assert!(prove(&game(&format!("def start(n): return n\n{rest}")), Entry::Wins).is_ok());
    assert!(prove(&game(&format!("def start(n):\n    if n < 10**12: return n\n{rest}")), Entry::Wins).is_err());
}

/// Without the `gain`, each law would be true.
#[test]
fn a_game_for_points_is_not_read_as_one_for_the_last_move() {
    let moves = "def moves(n):\n    if n > 0: yield n - 1\n";
    for points in ["    if n == 10**12: yield gain(1, n - 1)", "def result(n):\n    if n < -10**12: return gain(1)"] {
        let game = game(&format!("{moves}{points}\ndef wins(n): return n % 2 == 1"));
        assert!(Rules::read(game.program()).is_err() && prove(&game, Entry::Wins).is_err(), "{points}");
    }
}
