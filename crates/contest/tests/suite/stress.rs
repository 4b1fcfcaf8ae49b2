use std::ops::RangeInclusive;
use std::time::Duration;

use lastmove_contest::{Difference, Effort, Failure, Layout, Report, Solution, Verdict, stress};

use crate::{bounds, command, engine, game};

fn run(name: &str, ranges: &[(&str, RangeInclusive<i64>)], solution: &Solution) -> Report {
    let (game, effort) = (game(name), Effort { runs: 30, cases: 50, seed: 1 });
    stress(&mut engine(&game), &Layout::of(&game).unwrap(), &bounds(&game, ranges), solution, effort).unwrap()
}

fn failure(name: &str, solution: &Solution) -> Failure {
    run(name, &[], solution).failure.expect("the solution is wrong")
}

/// A solution of `leaves` that begins each case with `reset` and lets the first player win on `condition`.
fn leaves(reset: &str, condition: &str) -> Solution {
    let program = format!(
        r#"NR > 1 {{ n = $1; x = $2; {reset}
            for (i = 1; i < n; i++) {{ getline; degree[$1]++; degree[$2]++; second[$2] = $1 }}
            print (({condition}) ? "Ayush" : "Ashish") }}"#
    );
    command(&["awk", &program])
}

fn divisor(condition: &str) -> Solution {
    command(&["awk", &format!(r#"NR > 1 {{ n = $1; print (({condition}) ? "ALICE" : "BOB") }}"#)])
}

const CLEAR: &str = r#"split("", degree); split("", second)"#;

#[test]
fn a_right_solution_passes_on_both_outcomes() {
    let report = run("leaves", &[("tree", 1..=60)], &leaves(CLEAR, "degree[x] <= 1 || n % 2 == 0"));
    assert!(
        report.failure.is_none()
            && report.smallest >= 150
            && ["Ayush", "Ashish"].iter().all(|name| report.answers.count(name) > 200),
        "{report:?}"
    );
}

#[test]
fn a_lone_node_catches_a_test_for_degree_one() {
    let failure = failure("leaves", &leaves(CLEAR, "degree[x] == 1 || n % 2 == 0"));
    assert_eq!((&*failure.input, &*failure.expected, &*failure.output), ("1\n1 1\n", "Ayush\n", "Ashish\n"));
}

#[test]
fn two_cases_catch_degrees_that_are_not_cleared() {
    let solution = leaves("", "degree[x] <= 1 || n % 2 == 0");
    let failure = failure("leaves", &solution);
    assert_eq!(failure.input, "2\n3 1\n1 2\n1 3\n1 1\n");
    let replayed = std::process::Command::new("sh").args(["-c", &failure.replay(&solution)]).output().unwrap();
    assert_eq!(String::from_utf8(replayed.stdout).unwrap(), failure.output);
}

#[test]
fn shuffled_labels_catch_a_solution_that_ignores_the_root() {
    let failure = failure("leaves", &leaves(CLEAR, "degree[1] <= 1 || n % 2 == 0"));
    assert!(failure.input.starts_with("1\n3 "), "{}", failure.input);
}

#[test]
fn a_far_failure_shrinks_to_where_it_begins() {
    for (condition, least) in [
        ("n % 2 == 0 && n <= 100000000", 100_000_002),
        ("(n % 2 == 0) != (n > 100000000)", 100_000_001),
        ("n % 2 == 0 || n > 123456789", 123_456_791),
        ("n % 2 == 0 && n != 2 ^ 29", 1 << 29),
        ("n % 2 == 0 && n != 1000000000", 1_000_000_000),
    ] {
        let failure = failure("divisor", &divisor(condition));
        assert_eq!((failure.input, failure.minimal), (format!("1\n{least}\n"), true), "{condition}");
    }
}

#[test]
fn a_large_tree_shrinks_to_the_size_that_fails() {
    let failure = failure("leaves", &leaves(CLEAR, "degree[x] <= 1 || n % 2 == 0 || n > 100"));
    assert!(failure.input.starts_with("1\n101 1\n"), "{}", failure.input);
}

#[test]
fn a_range_may_hold_no_small_question() {
    let solution = leaves(CLEAR, "degree[x] <= 1 || n % 2 == 0");
    let (game, effort) = (game("leaves"), Effort { runs: 3, cases: 2, seed: 1 });
    let (layout, bounds) = (Layout::of(&game).unwrap(), bounds(&game, &[("tree", 2100..=2200)]));
    assert!(stress(&mut engine(&game), &layout, &bounds, &solution, effort).unwrap().failure.is_none());
}

#[test]
fn ranges_keep_a_failure_out_of_reach() {
    assert!(run("divisor", &[("n", 1..=100_000_000)], &divisor("n % 2 == 0 && n <= 100000000")).failure.is_none());
}

#[test]
fn each_way_to_fail_is_named() {
    let verdict = |script| {
        let solution = Solution { timeout: Duration::from_secs(1), ..command(&["sh", "-c", script]) };
        let failure = failure("divisor", &solution);
        assert_eq!(failure.input, "1\n1\n");
        failure.verdict
    };
    assert_eq!(verdict("echo Bob"), Verdict::Wrong(Difference::Capitals { case: 0, found: "Bob".into() }));
    assert_eq!(verdict("true"), Verdict::Wrong(Difference::Missing { case: 0 }));
    assert!(matches!(verdict("echo BOB; exit 3"), Verdict::Crashed(status) if status.code() == Some(3)));
    assert_eq!(verdict("exec yes"), Verdict::Flooded);
}

#[test]
fn a_hang_ends_the_solution_and_what_it_started() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    // The pipe reaches its end only once the sleeping grandchild, which holds it open, is gone.
    let reader = std::thread::spawn({
        let pipe = pipe.clone();
        move || std::fs::read_to_string(pipe).unwrap()
    });
    let script = r#"(sleep 30; echo survived) > "$0" & wait"#;
    let solution =
        Solution { timeout: Duration::from_secs(1), ..command(&["sh", "-c", script, pipe.to_str().unwrap()]) };
    assert_eq!(failure("divisor", &solution).verdict, Verdict::TimedOut);
    assert_eq!(reader.join().unwrap(), "");
}

/// The answer is whether the token has an arrow to follow.
const ARROWS: &str = "
from typing import Annotated
from lastmove import *
TEST_COUNT = False
INPUT = '{n} {len(arrows)} {token} {arrows} {weights:n}'
def start(n, arrows: ARROWS, token: Vertex, weights: tuple[int, ...]):
    return int(any(u == token for u, v in arrows))
def moves(left):
    return [0] * left
";

/// The solution is wrong where some node has four arrows, among more than six nodes.
#[test]
fn a_graph_shrinks_with_its_token_and_its_weights() {
    let program = r#"NR == 1 { n = $1; m = $2; token = $3 }
        NR > 1 && NR <= m + 1 { if ($1 == token) wins = 1; if (++arrows[$1] == 4 && n > 6) wrong = 1 }
        END { print (wins + 0 != wrong + 0) ? "First" : "Second" }"#;
    for (kind, arrows) in [("Dag", 4), ("Annotated[TreeEdges, With(directed=True)]", 6)] {
        let rules = ARROWS.replace("ARROWS", kind);
        let failure = run(&rules, &[("n", 1..=60)], &command(&["awk", program])).failure.unwrap();
        assert!(failure.input.starts_with(&format!("7 {arrows} ")), "{}", failure.input);
    }
}

#[test]
fn a_permutation_shrinks_to_a_permutation() {
    let rules = "from lastmove import *\nTEST_COUNT = False\ndef start(p: Permutation):\n    return 0\ndef moves(z):\n    return []";
    let solution = command(&["awk", r#"NR == 2 { print ($1 > 8) ? "First" : "Second" }"#]);
    let failure = run(rules, &[("len(p)", 1..=200)], &solution).failure.unwrap();
    assert!(failure.input.starts_with("9\n9 "), "{}", failure.input);
}

#[test]
fn no_number_is_negative_without_valid() {
    let rules = "def moves(x, y):\n    return [(x - 1, y)] * (x > 0)";
    let solution = command(&["awk", r#"NR > 1 { print ($1 % 2 || $1 < 0 || $2 < 0) ? "First" : "Second" }"#]);
    assert!(run(rules, &[], &solution).failure.is_none());
}

#[test]
fn scores_are_compared_in_an_input_that_ends_with_a_terminator() {
    let rules = "from lastmove import gain\nUNTIL = '0'\ndef moves(n):\n    return [gain(n, n - 1)] * (n > 0)";
    let solution = |score| command(&["awk", &format!("$1 != 0 {{ print {score} }}")]);
    assert!(run(rules, &[], &solution("int(($1 + 1) / 2)")).failure.is_none());
    let failure = run(rules, &[], &solution("int(($1 + ($1 < 20)) / 2)")).failure.unwrap();
    assert_eq!((&*failure.input, &*failure.expected), ("21\n0\n", "11\n"));
}
