//! `find` and `prove`: their JSON and their exit codes.

use serde_json::{Value, json};

use crate::program::lastmove;

fn ask(arguments: &str) -> (i32, Value) {
    let ran =
        lastmove(&format!("{arguments} --format json")).file("endless.py", "def moves(n):\n    yield n + 1").run();
    (ran.code, serde_json::from_str(&ran.out).unwrap())
}

#[test]
fn find_prints_a_law_and_its_period() {
    let (code, law) = ask("find 0.137 --grundy");
    assert_eq!(
        (code, &law["status"], &law["period"], &law["preperiod"]),
        (0, &json!("proved"), &json!(34), &json!(52))
    );
    assert_eq!(ask("find divisor").1["source"], "def wins(n):\n    return n % 2 == 0\n");
}

#[test]
fn each_result_has_its_exit_code_and_a_limit_still_prints_an_object() {
    for (arguments, code, status) in [
        ("prove divisor n%2==0", 0, "proved"),
        ("prove divisor n%4==0", 1, "refuted"),
        ("prove endless.py True --time 0.1", 3, "checked"),
        ("find endless.py --time 0.1", 3, "none"),
        ("find nim --misere --grundy", 3, "none"),
    ] {
        let (exit, object) = ask(arguments);
        assert_eq!((exit, &object["status"]), (code, &json!(status)), "{arguments}");
    }
    lastmove("prove divisor m%2==0").assert_refused("unknown name `m`");
}

#[test]
fn find_names_the_limit_that_stopped_it() {
    let ran = lastmove("find wythoff --memory 1M").run();
    assert_eq!((ran.code, ran.err.as_str()), (3, "The work ended early: the memory limit was reached.\n"));
}
