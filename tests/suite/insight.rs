//! `show --ir` and `--verbose`.

use crate::program::{assert_in_order, lastmove};

#[test]
fn the_compiled_rules_have_their_constants_in_place() {
    let show = |arguments| lastmove(arguments).file("g.py", "K = 17\ndef moves(n):\n    yield n % K\n");
    assert_in_order(&show("show g.py --ir --set K=23").out(), &["moves(", ", 23)", "int 0..22", "yield"]);
    show("show g.py --set K=23").assert_refused("--ir");
}

#[test]
fn the_choice_of_solver_goes_to_standard_error_and_changes_no_answer() {
    for (arguments, events) in [
        ("solve chomp 2 2", &["no kernel and no dense table: a position is not", "search begins, depth first"][..]),
        ("solve nim 3 4", &["has a proved law of `wins`"]),
        ("table subtract:1,2 0..9 --remoteness", &["no dense table for the whole range", "for `remoteness`"]),
        ("table subtract:1,2 0..9999 --search", &["a table of 10000 positions"]),
    ] {
        let ran = lastmove(&format!("{arguments} --verbose")).run();
        assert_eq!(ran.out, lastmove(arguments).out());
        assert_in_order(&ran.err, events);
    }
}
