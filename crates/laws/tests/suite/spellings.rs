//! The finder writes its laws so that the prover can follow them.

use lastmove_laws::Subject;

use crate::{compile, find, is_proved};

fn proved_formula(rules: &str) -> String {
    let law = find(&compile(rules), Subject::WINS).unwrap();
    assert!(law.evidence.proved, "{}", law.formula);
    law.formula.to_string()
}

/// The shortest law takes the greatest count among the distinct letters.
#[test]
fn a_law_that_is_no_tally_gives_way_to_one_that_is() {
    let formula = proved_formula(
        "def valid(s): return len(s) >= 1 and set(s) <= {'0', '1'}
def moves(s: str):
    for i in range(len(s) - 1):
        if s[i] != s[i + 1]: yield s[:i] + s[i + 2:]",
    );
    assert!(!formula.contains("set("), "{formula}");
}

#[test]
fn the_lengths_of_runs_beyond_a_bound_are_proved_as_a_count() {
    let formula = proved_formula(
        "def valid(s): return set(s) <= {'a', 'b'}
def moves(s: str):
    for i in range(len(s) - 2):
        if s[i] == s[i + 1] == s[i + 2] == 'a': yield s[:i] + s[i + 1:]",
    );
    assert!(formula.contains("run_lengths"), "{formula}");
}

#[test]
fn a_law_that_only_an_automaton_gives_is_proved_as_it_is_printed() {
    let game = compile(
        "def valid(s): return set(s) <= {'a', 'b'}
def moves(s: str): return [s[:len(s) - len(word)] for word in ('a', 'ab', 'bb', 'baa') if s.endswith(word)]",
    );
    let law = find(&game, Subject::WINS).unwrap();
    assert!(law.evidence.proved && law.formula.to_string().contains("final_state"), "{}", law.formula);
}

#[test]
fn a_law_about_runs_is_proved_by_an_automaton() {
    let formula = proved_formula(
        "def valid(s): return set(s) <= {'a', 'b'}
def moves(s: str): return [s[:i] + s[i + 2:] for i in range(len(s) - 1) if s[i:i + 2] == 'aa']",
    );
    assert!(formula.contains("run_lengths"), "{formula}");
}

#[test]
fn the_first_place_of_some_kind_is_proved_as_it_is_printed() {
    let game = compile(
        "def valid(s): return set(s) <= {'a', 'b'}
def moves(s: str):
    if s and s[0] == 'a': yield s[1:]",
    );
    let formula = find(&game, Subject::WINS).unwrap().formula.to_string();
    assert!(formula.contains("next("), "{formula}");
    assert!(is_proved(&lastmove_laws::prove(&game, Some(&formula), Subject::WINS, &crate::budget()).unwrap()));
}
