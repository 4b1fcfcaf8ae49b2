//! A file's `show`, in `solve` and `play`.

use crate::program::{assert_in_order, lastmove};

#[test]
fn a_move_is_told_by_the_cells_that_it_changes() {
    let board = "    a b c\n  1 X X .\n  2 O O .\n  3 . . .\n";
    assert_in_order(
        &lastmove("solve tic-tac-toe XX.OO....").out(),
        &[board, "Winning moves", "X at c1", "reply: O at"],
    );
    let out = lastmove("play chomp 3 3").input("remove b1 and 3 more\n").out();
    assert_in_order(
        &out,
        &["  1 X o o\n  2 o o o\n", "You play: remove b1 and 3 more, leaving (1, 1).", "plays: remove a2"],
    );
}

#[test]
fn a_grid_of_letters_needs_no_show() {
    let game = "def moves(g: tuple[str, ...]):\n    if g[0][0] == '#': yield ('.' + g[0][1:],) + g[1:]\n";
    assert_in_order(&lastmove("solve g.py '#.' '.#'").file("g.py", game).out(), &["  1 # .\n  2 . #\n", ". at a1"]);
}

#[test]
fn show_sees_the_board_and_may_yield_its_lines() {
    let game = "def start(s: str):
    global word
    word = s
    return 0
def moves(i): return range(i + 1, len(word))
def show(i):
    yield word
    yield ' ' * i + '^'";
    assert_in_order(&lastmove("solve g.py xy").file("g.py", game).out(), &["  1 x y\n  2 ^\n", "remove a2; ^ at b2"]);
}

#[test]
fn a_show_that_draws_nothing_is_passed_over_with_a_note() {
    let solve =
        |show: &str| lastmove("solve g.py 2").file("g.py", format!("def moves(n): return range(n)\n{show}")).run();
    let plain = solve("").out;
    for (show, reason) in [
        ("def show(): return 'x'", "does not take the fields"),
        ("def show(n): return n + 1", "returns no text"),
        ("def show(n):\n    import turtle\n    turtle.forward(n)", "(line 4)"),
        ("def show(n): return 'x' * (1 // (n - 2))", "by zero"),
    ] {
        let ran = solve(show);
        assert_eq!((ran.code, &ran.out), (0, &plain));
        assert!(ran.err.starts_with("note: `show` is not used") && ran.err.contains(reason), "{}", ran.err);
    }
}
