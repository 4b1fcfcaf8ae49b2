//! `--set K=1..9`

use serde_json::json;

use crate::program::{column, lastmove};

const TWO: &str = "A = 1\nB = 2\ndef moves(n):\n    return [n - k for k in (A, 6 // B) if k <= n]";

#[test]
fn each_game_gets_the_row_that_it_gets_alone() {
    for command in ["solve g.py 11 --grundy", "table g.py 0..50 --summary", "find g.py"] {
        let rows = lastmove(&format!("{command} --set A=1..2 --set B=2..3")).file("g.py", TWO).json();
        assert_eq!(rows.len(), 4);
        for (mut row, (a, b)) in rows.into_iter().zip([(1, 2), (1, 3), (2, 2), (2, 3)]) {
            assert_eq!(row.as_object_mut().unwrap().shift_remove("set"), Some(json!({"A": a, "B": b})));
            assert_eq!([row], *lastmove(&format!("{command} --set A={a} --set B={b}")).file("g.py", TWO).json());
        }
    }
}

#[test]
fn a_game_that_fails_takes_nothing_from_the_others() {
    let ran = lastmove("solve g.py 6 --set B=0..1").file("g.py", TWO).run();
    let lines: Vec<_> = ran.out.lines().collect();
    assert!(lines[0].starts_with("B=0  error: ") && lines[1].starts_with("B=1  win"), "{}", ran.out);
    assert!(ran.code == 2 && ran.err.contains("g.py:4"), "{}", ran.err);
}

#[test]
fn a_range_mixes_with_plain_values() {
    let rows = lastmove("solve g.py 4 --set A=1..4 --set B=1").file("g.py", TWO).json();
    assert_eq!(column(&rows, "outcome"), "loss loss win win");
}

#[test]
fn a_range_is_refused_where_it_has_no_meaning() {
    lastmove("play bachet 5 --set K=1..2").assert_refused("--set takes a range only in");
    lastmove("find bachet --set K=2..1").assert_refused("the range is empty");
    lastmove("find bachet --set K=1..2 --set K=3").assert_refused("`K` is set twice");
    lastmove("find bachet --set K=1..1e18").assert_refused("a family has from 1 to");
}
