//! Formulas that fit every small question, and are false.

use lastmove_game::{Outcome, Position};
use lastmove_laws::{Basis, Engine, Goal, Judgement, Options, Refutation, prove};

use crate::{budget, compile, find};

fn refutation(rules: &str, claim: &str) -> Refutation {
    match prove(&compile(rules), Some(claim), Goal::Wins, &budget()).unwrap() {
        Judgement::Refuted(refutation) => refutation,
        Judgement::Holds(evidence) => panic!("{evidence:?}"),
    }
}

#[test]
fn a_cap_in_the_rules_is_reached_by_one_heap() {
    let rules = "from lastmove import Heaps
def moves(a: Heaps):
    for h in set(a):
        for k in range(1, min(h, 100) + 1):
            b = list(a)
            b.remove(h)
            yield b + [h - k]";
    let found = refutation(rules, "reduce(xor, a, 0) != 0").counterexample;
    assert!(found[0].items().iter().any(|heap| heap.measure() > 100), "{found}");
}

#[test]
fn a_rare_letter_is_tried_in_every_place() {
    let rules = "from lastmove import WIN, LOSE
def valid(s: str):
    return len(s) >= 13 and len(s) % 2 == 1 and s.isdigit()
def result(s: str):
    if len(s) == 11: return WIN if s[0] == '8' else LOSE
def moves(s: str):
    for i in range(len(s)): yield s[:i] + s[i + 1:]";
    assert!(refutation(rules, "False").counterexample.to_string().matches('8').count() >= 2);
}

/// A second move appears far beyond search.
const LATE_MOVE: &str = "def moves(n):
    if n > 0: yield int(str(n)) - 1
    if n > 10**15: yield n - 2";

#[test]
fn a_claim_is_held_against_itself_beyond_search() {
    let found = refutation(LATE_MOVE, "n % 2 == 1");
    assert!(found.counterexample[0].measure() > 10i64.pow(15) && found.steps[0].contains("false again"), "{found:?}");
    assert!(find(&compile(LATE_MOVE), Goal::Wins).is_none());
}

#[test]
fn a_constant_needs_a_proof() {
    assert!(
        find(&compile("def start(n):\n    return int(str(n)[0]) + 1\ndef moves(n):\n    if n: yield 0"), Goal::Wins)
            .is_none()
    );
}

#[test]
fn search_can_be_put_before_a_trusted_law() {
    let game = compile("def moves(n):\n    if n > 0: yield n - len(str(n)[0])\ndef wins(n):\n    return n % 2 == 1");
    let mut engine = Engine::new(&game, Options { trust: true, ..Options::default() }, &budget()).unwrap();
    engine.prefer_search();
    assert_eq!(engine.seek_law(Goal::Wins), Ok(Some(Basis::Trusted)));
    let (answer, basis) = engine.answer(&Position::ints(&[7]), Goal::Wins).unwrap();
    assert_eq!((answer.outcome, basis), (Outcome::Win, Basis::Search));
}

/// Search gives out in every round here, so a clock would end each at another question.
#[test]
fn the_same_questions_are_checked_on_every_run() {
    let game = compile("def moves(n):\n    return [n - d for d in range(1, n) if n % d == 0 and str(d) != '0']");
    let [first, second] =
        [(); 2].map(|()| match prove(&game, Some("n % 2 == 0 and n > int(0.5)"), Goal::Wins, &budget()) {
            Ok(Judgement::Holds(evidence)) if !evidence.proved => evidence.steps(),
            other => panic!("{other:?}"),
        });
    assert_eq!(first, second);
}
