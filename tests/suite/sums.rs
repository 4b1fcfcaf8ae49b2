//! Questions about several games side by side, and other questions of a first lesson.

use itertools::Itertools;

use crate::program::{column, lastmove};

#[test]
fn a_sum_has_the_xor_of_its_parts() {
    // Kayles has the values 4, 2 and 4 there.
    for question in ["kayles 5 7 9", "0.77 'split(5, 7, 9)'", "0.77 5 7 9 --search"] {
        assert_eq!(column(&lastmove(&format!("solve {question} --grundy")).json(), "grundy"), "2");
    }
    assert_eq!(column(&lastmove("solve wythoff 'split((1, 0), (0, 1))'").json(), "outcome"), "loss");
    assert_eq!(column(&lastmove("solve kayles --positions -").input("split(5, 5)\n5\n").json(), "outcome"), "loss win");
}

#[test]
fn the_moves_in_a_sum_are_those_of_the_same_game_in_one_position() {
    let whole = "def moves(a, b, c):\n    for k in (1, 3, 4):\n        \
                 yield from [p for p in ((a - k, b, c), (a, b - k, c), (a, b, c - k)) if min(p) >= 0]";
    for heaps in ["5 7 13", "4 6 9", "2 8 11"] {
        let winning = |game: &str| {
            let row = lastmove(&format!("solve {game} {heaps}")).file("g.py", whole).json().remove(0);
            let moves = row["winning_moves"].as_array().unwrap().iter();
            moves.map(|to| to.as_str().unwrap().replace("split", "")).sorted().collect_vec()
        };
        assert_eq!(winning("subtract:1,3,4"), winning("g.py"));
    }
}

#[test]
fn games_that_are_not_independent_have_no_sums() {
    lastmove("solve coins-in-a-row 'split((1, 2), (3,))'").assert_refused("it is played for points");
    lastmove("solve divisor 4 0").assert_refused("0 is not");
}

#[test]
fn a_move_is_found_among_a_thousand_heaps() {
    let row = lastmove("solve nim 'range(1, 1001)' --time 100").json().remove(0);
    let heaps = row["winning_moves"][0].as_str().unwrap().trim_matches(['(', ')']).split(", ");
    assert_eq!(heaps.fold(0, |xor, heap| xor ^ heap.parse::<u32>().unwrap()), 0);
}

#[test]
fn a_hexadecimal_digit_can_leave_three_heaps() {
    // Take one stone, and leave exactly three heaps.
    assert_eq!(column(&lastmove("table 0.8 0..8 --grundy").json(), "grundy"), "0 0 0 0 1 1 1 2 2");
}

#[test]
fn a_summary_at_a_limit_says_that_it_is_partial() {
    let endless = "def moves(n):\n    while n == 5:\n        pass\n    return [n - 1] if n else []";
    let ran = lastmove("table g.py 0..9 --summary --search --time 3 --format json").file("g.py", endless).run();
    let counts: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert!(ran.code == 3 && counts["partial"] == true && counts["positions"].as_u64() <= Some(5), "{counts}");
}

#[test]
fn a_hard_line_leaves_time_for_those_after_it() {
    let endless = "def moves(n):\n    while n == 5:\n        pass\n    return [n - 1] if n else []";
    let ran = lastmove("solve g.py --positions - --search --time 6").file("g.py", endless).input("5\n1\n2\n").run();
    assert_eq!(ran.out.split_whitespace().join(" "), "unknown 5 win 1 loss 2");
}

#[test]
fn a_summary_that_is_counted_in_stages_is_the_same() {
    let summary = |limit| lastmove(&format!("table subtract:2,5,7 0..2e6 --summary --grundy --search {limit}")).json();
    assert_eq!(summary("--time 1000"), summary(""));
}
