use itertools::Itertools;
use lastmove_game::Outcome::{Loss, Win};
use lastmove_game::{Goal, Outcome, Position, Result, Sum};
use lastmove_rules::Listing;
use lastmove_solve::{Detail, Explanation, LineEnd, Oracle, Solver, best_move, explain, line};

use crate::{compile, heaps, load, question, searcher};

fn winning(explanation: &Explanation) -> Vec<&str> {
    explanation.winning_moves().map(|play| &*play.description).sorted().collect()
}

#[test]
fn each_losing_move_has_its_reply() {
    let detail = Detail { goal: Goal::Grundy, ..Detail::default() };
    let why = explain(&mut searcher(&load("theorems/divisor"), 1), &heaps(&[6]), detail).unwrap();
    assert_eq!((why.outcome, why.grundy, why.listing), (Win, Some(1), Listing::Complete));
    let rows = why.choices.iter().map(|choice| {
        (choice.play.to.to_string(), choice.grundy.unwrap(), choice.reply.as_ref().map(|reply| reply.to.to_string()))
    });
    assert_eq!(rows.collect_vec(), [("5".into(), 0, None), ("4".into(), 2, Some("3".into())), ("3".into(), 0, None)]);
}

#[test]
fn trees_keep_their_labels() {
    let game = load("theorems/leaves");
    let tree = question(&game, "Tree([(50, 7), (50, 9), (50, 4)], root=50)").into();
    let mut solver = searcher(&game, 1);
    assert_eq!(winning(&explain(&mut solver, &tree, Detail::default()).unwrap()), ["remove 4", "remove 7", "remove 9"]);
    let line = line(&mut solver, &tree, 10).unwrap();
    assert_eq!((line.moves.len(), &*line.moves[2].description, line.end), (3, "remove 50", LineEnd::Over(Loss)));
}

#[test]
fn a_sum_is_explained_part_by_part() {
    let why = explain(&mut searcher(&load("corpus/kayles"), 1), &heaps(&[1, 5, 2]), Detail::default()).unwrap();
    assert_eq!(why.parts.iter().map(|part| part.unwrap().grundy.unwrap()).collect_vec(), [1, 4, 2]);
    assert!(why.winning_moves().count() > 0 && why.winning_moves().all(|play| play.part == 1 && play.to.len() == 4));
}

#[test]
fn an_endless_or_broken_move_is_left_unsettled() {
    let rules =
        "def moves(n):\n    return [1, -1, -2] if n == 0 else [n + 1] if n > 0 else [] if n == -2 else [1 // 0]";
    let why = explain(&mut searcher(&compile(rules), 1), &heaps(&[0]), Detail::default()).unwrap();
    assert_eq!(why.choices.iter().map(|choice| choice.outcome).collect_vec(), [None, None, Some(Win)]);
    assert!(why.failure.is_some());
}

#[test]
fn the_winner_does_not_drift_for_ever() {
    // Going up keeps the win, and the only way down is long.
    let rules = "def moves(n):\n    return [] if n == -10**15 - 40_000 else [n - 1] if n < 0 else [n + 1, -10**15] if n % 2 else [n + 1]";
    let play = best_move(&mut searcher(&compile(rules), 1), &heaps(&[1])).unwrap().unwrap();
    assert_eq!(play.to, heaps(&[-(10i64.pow(15))]));
}

/// Knows that multiples of `10**12 + 1` lose, in the game that takes up to `10**12`.
struct Law(Solver);

const PERIOD: i64 = 10i64.pow(12) + 1;

impl Oracle for Law {
    fn solver(&mut self) -> &mut Solver {
        &mut self.0
    }

    fn outcome_of(&mut self, sum: &Sum) -> Result<Outcome> {
        Ok(Outcome::of(sum[0].words().unwrap()[0] % PERIOD != 0))
    }

    fn grundy_of(&mut self, sum: &Sum) -> Result<Option<u64>> {
        Ok(Some((sum[0].words().unwrap()[0] % PERIOD) as u64))
    }

    fn candidates(&mut self, position: &Position) -> Result<Vec<Sum>> {
        Ok(vec![heaps(&[position.words().unwrap()[0] / PERIOD * PERIOD])])
    }

    fn ends(&mut self, _: &Sum) -> bool {
        true
    }
}

#[test]
fn a_law_supplies_a_move_where_there_are_too_many_to_list() {
    let mut law = Law(searcher(&compile("def moves(n):\n    return range(n - 1, max(n - 10**12, 0) - 1, -1)"), 1));
    let far = heaps(&[3 * PERIOD + 10i64.pow(11)]);
    let why = explain(&mut law, &far, Detail::default()).unwrap();
    assert_eq!((why.listing, winning(&why)), (Listing::Cut, vec!["subtract 100000000000"]));
    let line = line(&mut law, &far, 100).unwrap();
    assert_eq!((line.moves.len(), line.end), (7, LineEnd::Over(Loss)));
}
