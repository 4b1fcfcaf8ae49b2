use lastmove_game::Error;
use lastmove_laws::{Engine, Goal, Judgement, Refutation, prove};

use crate::{TAKE_THREE, budget, compile, is_proved};

fn judged(text: &str, claim: &str, goal: Goal) -> Judgement {
    prove(&compile(text), Some(claim), goal, &budget()).unwrap()
}

fn refutation(text: &str, claim: &str, goal: Goal) -> Refutation {
    match judged(text, claim, goal) {
        Judgement::Refuted(refutation) => refutation,
        other => panic!("{claim}: {other:?}"),
    }
}

#[test]
fn a_false_claim_gets_its_smallest_counterexample_and_the_move() {
    let near = refutation(TAKE_THREE, "n % 2 == 1", Goal::Wins);
    assert_eq!((near.counterexample.to_string().as_str(), near.hint), ("2", None));
    assert!(near.steps[1].starts_with("The move to 0 "), "{:?}", near.steps);
    let far = refutation(TAKE_THREE, "n % 4 != 0 and n < 10**15", Goal::Wins);
    assert_eq!(far.counterexample.to_string(), "1000000000000001");
    assert!(far.steps[1].starts_with("The move to 1000000000000000 "), "{:?}", far.steps);
    assert_eq!(refutation(TAKE_THREE, "n % 8", Goal::Grundy).counterexample.to_string(), "4");
}

#[test]
fn a_claim_for_a_neighbouring_game_gets_a_hint() {
    let hint = |text: &str, claim| refutation(text, claim, Goal::Wins).hint.unwrap();
    assert!(hint(TAKE_THREE, "n % 4 == 0").contains("exactly inverted"));
    assert!(hint(TAKE_THREE, "n % 4 != 1").contains("fits misère play"));
    assert!(hint(&format!("MISERE = True\n{TAKE_THREE}"), "n % 4 != 0").contains("fits normal play"));
}

#[test]
fn a_claim_sees_the_libraries_and_the_file_but_changes_no_rule() {
    let text = "K = 3\ndef gcd(a, b):\n    return b\ndef moves(n):\n    return [n - k for k in range(1, gcd(2, K) + 1) if k <= n]";
    assert!(is_proved(&judged(text, "operator.mod(n, gcd(2, K + 1)) != 0", Goal::Wins)));
}

#[test]
fn a_claim_can_call_the_law_that_it_replaces() {
    let text = format!("{TAKE_THREE}\ndef wins(n):\n    return n % 4 != 0");
    assert_eq!(refutation(&text, "wins(n) and n != 6", Goal::Wins).counterexample.to_string(), "6");
}

#[test]
fn a_claim_that_does_not_run_names_the_cause() {
    let error = |claim| match prove(&compile(TAKE_THREE), claim, Goal::Wins, &budget()) {
        Err(Error::Input(message)) => message,
        other => panic!("{other:?}"),
    };
    assert!(error(Some("m % 2")).contains("whose fields are n"));
    assert!(error(Some("4 % n")).starts_with("the claim fails at n = 0"));
    assert!(error(Some(" ")).contains("the claim is empty"));
    assert!(error(None).contains("has no `wins`"));
}

#[test]
fn a_draw_is_no_win_and_no_loss() {
    let text = "def moves(n):\n    if n == 5:\n        yield n\n    elif n > 0:\n        yield n - 1";
    assert!(refutation(text, "n % 2 == 1", Goal::Wins).steps[1].contains("draw"));
    let Judgement::Holds(evidence) = judged(text, "n in (1, 3)", Goal::Wins) else { panic!() };
    assert!(!evidence.proved && evidence.sections.iter().any(|section| section.title == "Draws"));
}

#[test]
fn the_extent_of_a_check_is_told_where_valid_questions_lie_far_out() {
    let text = "def valid(n):\n    return n >= 10**15\ndef moves(n):\n    return [n]";
    let Judgement::Holds(evidence) = judged(text, "False", Goal::Wins) else { panic!() };
    assert!(evidence.scope().starts_with("checked on every n up to 1,000,000,000,"), "{}", evidence.scope());
}

#[test]
fn the_text_of_a_law_is_that_of_the_definition_in_force() {
    let text = |laws: &str| {
        let mut engine = Engine::new(&compile(&format!("{TAKE_THREE}{laws}")), Default::default(), &budget()).unwrap();
        engine.seek_law(Goal::Wins).unwrap();
        engine.law(Goal::Wins).unwrap().to_owned()
    };
    assert_eq!(text("def wins(n): return n % 4 > 0  # by hand"), "n % 4 > 0");
    assert_eq!(text("def wins(n):\n    return n % 4 > 0\nOLD = '''\ndef wins(n):\n    return 1\n'''"), "n % 4 > 0");
    assert_eq!(text("def wins(n):\n    rest = n % 4\n    return rest > 0"), "the function in the game file");
}

#[test]
fn a_start_that_splits_is_proved_from_the_values_of_its_parts() {
    let text =
        "from lastmove import split\ndef start(n): return split(n, 2 * n, 3 * n)\ndef moves(h): return range(h)\n";
    assert!(is_proved(&judged(text, "n & 2 * n != 0", Goal::Wins)));
    assert!(!is_proved(&judged(text, "n & 2 * n != 0 or n == 2**40", Goal::Wins)));
}

#[test]
fn a_checked_law_of_a_list_says_for_which_lengths_it_is_proved() {
    let text = "from lastmove import Heaps\ndef moves(a: Heaps): return [tuple(x - 1 for x in a if x > 1)] if any(a) else []\n";
    let Judgement::Holds(evidence) = judged(text, "max(a, default=0) % 2 == 1", Goal::Wins) else { panic!("refuted") };
    assert!(!evidence.proved && evidence.steps().concat().contains("proved for `len(a) <= 4`"), "{evidence:?}");
}
