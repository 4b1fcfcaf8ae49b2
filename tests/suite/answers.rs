//! A file's `answer`, in `solve` and `table`.

use serde_json::json;

use crate::program::{Program, assert_in_order, column, lastmove};

/// Take one or two stones, with this body for `answer` and whatever follows it.
fn run(arguments: &str, answer: &str) -> Program {
    let game =
        format!("from lastmove import solve\ndef moves(n): return range(max(n - 2, 0), n)\ndef answer(n):\n{answer}");
    lastmove(arguments).file("g.py", game)
}

#[test]
fn an_answer_comes_before_the_explanation_of_the_opening() {
    let answer = "    yield [solve(k).wins for k in range(n)]\n    yield 'end'";
    let object = &run("solve g.py 2", answer).json()[0];
    assert_eq!((&object["answer"], &object["winning_moves"]), (&json!(["False True", "end"]), &json!(["0"])));
    assert_in_order(&run("solve g.py 2", answer).out(), &["The answer for 2 is:\n  False True\n  end\n", "is a win"]);
    assert_eq!(run("table g.py 2", answer).out(), "n  answer\n2  False True / end\n");
    assert_eq!(column(&run("table g.py 0..3 --losses", answer).json(), "position"), "0 3");
}

#[test]
fn an_answer_needs_no_opening() {
    let answer = "    return solve(n + 1).grundy\ndef start(n): pass";
    let row = json!({"position": "1", "basis": "search", "answer": ["2"]});
    assert_eq!(run("solve g.py --positions -", answer).input("1").json(), run("solve g.py 1", answer).json());
    assert_eq!(run("table g.py 1", answer).json(), [row]);
    assert_eq!(run("table g.py 0..2 --format bfile", answer).out(), "0 1\n1 2\n2 0\n");
}

#[test]
fn an_answer_is_never_a_formula_in_a_spreadsheet() {
    let answer = "    return -1 if solve().wins else '=1+1'";
    assert_eq!(run("table g.py 0..1 --format csv", answer).out(), "n,answer\n0,'=1+1'\n1,-1\n");
    run("table g.py 0..1 --plot g.svg", answer).assert_refused("cannot plot 0: its answer is not one integer");
}

#[test]
fn a_function_that_is_passed_over_gets_a_note() {
    let ran = run("solve g.py --positions -", "    return 7").input("1").run();
    assert_eq!((ran.code, ran.out.as_str()), (0, "win      1\n"));
    assert!(ran.err.starts_with("note: ") && ran.err.contains("`answer`"), "{}", ran.err);
}
