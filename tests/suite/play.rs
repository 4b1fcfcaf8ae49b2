use crate::program::{assert_in_order, lastmove};

#[test]
fn the_losing_move_is_named_afterwards() {
    let out = lastmove("play divisor 4").input("to 2\n").out();
    assert_in_order(&out, &["The computer wins.", "lost at move 1, from 4.", "subtract 2", "kept the win: subtract 1"]);
}

#[test]
fn a_slip_can_be_taken_back_and_a_hint_wins() {
    let out = lastmove("play bachet 5").input("undo\n9\nto 0\nundo\nhint\nn=4\nto 0\n").out();
    assert_in_order(&out, &["not moved yet", "from 1 to 3", "No move leads there.", "You can win with 1)", "You win."]);
    let out = lastmove("play bachet 9").input("2\nundo\nquit\n").out();
    assert_in_order(&out, &["n = 9", "n = 4", "n = 9"]);
}

#[test]
fn the_computer_can_start() {
    let out = lastmove("play leaves 1-2 root=1 --second").out();
    assert_in_order(&out, &["1 (root)\n└─ 2", "The computer wins.", "no mistake"]);
}

#[test]
fn a_sum_is_typed_in_any_order() {
    assert_in_order(&lastmove("play kayles 4").input("2 1\n").out(), &["You play", "The computer plays"]);
}

#[test]
fn showing_a_move_leaves_no_board_behind() {
    let game = "from lastmove import Heaps, split
most = 2
def start(heaps: Heaps):
    global most
    if heaps == (3,): most = 1
    return split(*heaps)
def moves(n): return range(max(n - most, 0), n)";
    let out = lastmove("play g.py 5").file("g.py", game).input("hint\nquit\n").out();
    assert_in_order(&out, &["You can win with 1) subtract 2"]);
}
