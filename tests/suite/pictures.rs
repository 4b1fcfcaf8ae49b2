//! A file's `show`, in `solve` and `play`.

use itertools::Itertools;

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
fn replies_and_lines_name_the_cells_of_the_drawing_although_the_rules_turn_its_pieces() {
    let out = lastmove("solve cram 4 5 --line").out();
    let cells = |text: &str| -> Vec<(u8, u8)> {
        let is_cell = |word: &&[u8]| matches!(word, [b'a'..=b'e', b'1'..=b'4']);
        text.split([' ', ',', '\n']).map(str::as_bytes).filter(is_cell).map(|word| (word[0], word[1])).collect()
    };
    let (moves, line) = out.split_once("With perfect play").unwrap();
    let replies: Vec<_> = moves.lines().filter(|line| line.contains("reply:")).map(cells).collect();
    assert!(replies.len() > 3 && replies.iter().all(|cells| cells.len() == 4), "{out}");
    assert!(cells(line).len() >= 14, "{out}");
    assert!(replies.into_iter().chain([cells(line)]).all(|played| played.iter().all_unique()), "{out}");
    // A domino may strand a cell, which goes with it.
    let touch = |a: &(u8, u8), b: &(u8, u8)| a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1;
    for taken in line.lines().filter(|line| !line.contains("more")).map(cells) {
        assert!(taken.iter().all(|a| taken.iter().any(|b| touch(a, b))), "{out}");
    }
}

#[test]
fn a_mark_that_steps_is_told_from_where_to_where() {
    let game = "def moves(g: tuple[str, ...]):\n    if g[0] == '.K': yield ('..', 'K.')\n";
    assert_in_order(&lastmove("solve g.py .K ..").file("g.py", game).out(), &["K b1 → a2"]);
}

#[test]
fn play_draws_no_empty_part() {
    let out = lastmove("play kayles 12").input("split into 0 and 11\n").out();
    assert!(out.contains("part 2: n = ") && !out.contains("n = 0"), "{out}");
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
