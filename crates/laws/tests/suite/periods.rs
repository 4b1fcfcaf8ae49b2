//! Periods of games that no kernel knows.

use lastmove_game::Position;
use lastmove_laws::{Goal, Law};
use lastmove_solve::Solver;

use crate::{budget, compile, find};

/// The law of the Grundy values, which is compared with search.
fn law_of(rules: &str, heaps: i64) -> Law {
    let game = compile(rules);
    let law = find(&game, Goal::Grundy).expect(rules);
    let mut machine = game.with_appended(&law.source, &budget()).unwrap().machine(&budget()).unwrap();
    let mut solver = Solver::new(&game, &budget()).unwrap();
    for heap in (0..heaps).map(|n| Position::ints(&[n])) {
        assert_eq!(machine.grundy(&heap).ok(), solver.grundy(&heap).unwrap(), "{} at {heap}", law.formula);
    }
    law
}

#[test]
fn a_period_beside_a_flag_is_proved() {
    let rules = "def start(x):
    return x, True
def moves(x, can_pass: bool):
    for s in (2, 12, 14):
        if x >= s: yield x - s, can_pass
    if can_pass and x >= 2: yield x, False";
    let law = law_of(rules, 3000);
    assert_eq!((law.evidence.proved, law.period.map(|it| it.period)), (true, Some(24)));
}

#[test]
fn a_window_that_repeats_before_the_rules_settle_proves_nothing() {
    let law = law_of("def moves(n):\n    if n > 0: yield n - 1\n    if n > 900: yield n - 2", 6000);
    assert!(law.period.is_none_or(|it| it.period == 3), "{:?}", law.period);
}

#[test]
fn values_may_grow_by_a_saltus() {
    let law = law_of("def moves(n):\n    return [n - k for k in range(1, n + 1) if k not in (2, 3, 5, 7)]", 500);
    assert_eq!(law.period.map(|it| (it.period, it.saltus)), Some((10, 3)));
}

#[test]
fn a_list_of_exceptions_is_proved_by_computing_every_valid_question() {
    let rules = "from lastmove import split
def valid(n):
    return 1 <= n <= 6000
def moves(n):
    return [split(k, n - k) for k in range(1, (n + 1) // 2)]";
    let law = find(&compile(rules), Goal::Wins).unwrap();
    assert_eq!(law.evidence.scope(), "proved for every n from 1 to 6,000");
    let formula = law.formula.to_string();
    assert!(formula.starts_with("n not in (1, 2, 4, 7, 10, 20,") && formula.ends_with("932, 1222)"), "{formula}");
}
