//! The ways in which people write the games of each class, and what is said of games in none.

use super::*;
use crate::class::Class;

fn verdict(game: &Game) -> Vec<String> {
    Class::of(game, &Budget::unlimited()).sentences(game.source()).collect()
}

#[test]
fn each_spelling_gets_its_kernel() {
    let mut missed = Vec::new();
    for entry in include_str!("spellings.txt").split("\n== ").skip(1) {
        let (heading, text) = entry.split_once('\n').unwrap();
        let game = compile(text, false);
        if !heading.starts_with(check(&game, &[0..=90])[0]) {
            missed.push(format!("{heading}: {:?}", verdict(&game)));
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}

#[test]
fn each_class_says_why_it_declines() {
    let halving = compile("def moves(n):| for k in range(1, n // 2 + 1):|  yield n - k", false);
    assert_eq!(
        verdict(&halving),
        [
            "the steps kernel declines: the move is not simply allowed whenever it leaves enough (line 6)",
            "the divisors kernel declines: the loop is not over the divisors of the heap (line 6)",
            "the take-and-break kernel declines: heap 3 does not take and break as larger heaps do",
            "the slides kernel declines: what a move may subtract differs from one position to another",
        ]
    );
    let failing = compile("def moves(n):| if n:|  yield n - 1 + 0 // (n - 50)", false);
    assert_eq!(
        verdict(&failing),
        ["every kernel declines: it is not evident that this does not divide by zero (line 6)"]
    );
}
