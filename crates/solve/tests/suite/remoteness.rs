//! The length of play where the game is large or endless. Small random games are in `random`.

use std::ops::ControlFlow;

use fastrand::Rng;
use itertools::Itertools;
use lastmove_game::{Budget, Error, Goal};
use lastmove_solve::{Detail, Region, Solver, explain, line};

use crate::{compile, heaps, searcher};

/// The remoteness of each node, by rounds: the wins in 1, then the losses in 2, and so on.
fn plain_lengths(moves: &[Vec<usize>]) -> Vec<Option<u64>> {
    let mut lengths = vec![None; moves.len()];
    for length in 0.. {
        let is_due = |&node: &usize| match length % 2 {
            0 => moves[node].iter().all(|&next| lengths[next].is_some_and(|length| length % 2 == 1)),
            _ => moves[node].iter().any(|&next| lengths[next] == Some(length - 1)),
        };
        let due = (0..moves.len()).filter(|&node| lengths[node].is_none()).filter(is_due).collect_vec();
        if due.is_empty() {
            break;
        }
        due.into_iter().for_each(|node| lengths[node] = Some(length));
    }
    lengths
}

/// Each question sees only a part of these graphs, and builds on the lengths that earlier ones found.
#[test]
fn a_table_of_a_large_game_with_loops_is_exact() {
    const NODES: usize = 3000;
    for seed in 0..4 {
        let mut rng = Rng::with_seed(seed);
        let (salt, back, far) = (rng.usize(1..1000), rng.usize(2..40), rng.usize(2..9));
        let next = |n: usize| {
            let steps = [n * salt % 4 + 1, n * n % far + 1].into_iter().filter_map(|step| n.checked_sub(step));
            steps
                .chain((n % back == 1).then_some((n * salt + 1) % NODES))
                .filter(|_| !n.is_multiple_of(97))
                .collect_vec()
        };
        let game = compile(&format!(
            "def moves(n):\n    if n % 97:\n        yield from (n - k for k in (n * {salt} % 4 + 1, n * n % {far} + 1) if k <= n)\n        \
             if n % {back} == 1:\n            yield (n * {salt} + 1) % {NODES}"
        ));
        let expected = plain_lengths(&(0..NODES).map(next).collect_vec());
        let mut solver = Solver::new(&game, &Budget::unlimited()).unwrap();
        for n in (0..5).map(|_| rng.usize(..NODES)) {
            assert_eq!(
                solver.sum_remoteness(&heaps(&[n as i64])).unwrap().remoteness,
                expected[n],
                "{n} in seed {seed}"
            );
        }
        let mut found = Vec::new();
        let keep = |_: &_, answer: lastmove_solve::Answer| {
            found.push(answer.remoteness);
            ControlFlow::Continue(())
        };
        solver.table(&Region::up_to(NODES as u64 - 1), Goal::Remoteness, keep).unwrap();
        assert!(found == expected, "seed {seed}");
    }
}

#[test]
fn endless_play_does_not_hide_a_short_win() {
    // Epstein's game: add or subtract the largest square. From 11 play goes to 20, then to 4 or 36, then to 0.
    let game =
        compile("from math import isqrt\ndef moves(n):\n    return [n - isqrt(n)**2, n + isqrt(n)**2] if n else []");
    let mut solver = searcher(&game, 1);
    let lengths = [0, 1, 5, 20, 11].map(|n| solver.sum_remoteness(&heaps(&[n])).unwrap().remoteness);
    assert_eq!(lengths, [0, 1, 2, 2, 3].map(Some));
}

#[test]
fn explanations_and_lines_follow_the_remoteness() {
    let game = compile("def moves(n):\n    return [n - k for k in (1, 3, 5) if k <= n]");
    let (mut solver, sum) = (searcher(&game, 1), heaps(&[50_005]));
    let why = explain(&mut solver, &sum, Detail { goal: Goal::Remoteness, ..Detail::default() }).unwrap();
    // The winner takes 5 and the loser 1.
    assert_eq!(why.remoteness, Some(16_669));
    assert_eq!(why.choices.iter().map(|choice| choice.remoteness.unwrap()).collect_vec(), [16_668, 16_668, 16_668]);
    assert_eq!(line(&mut solver, &heaps(&[605]), 1000).unwrap().moves.len(), 201);
}

#[test]
fn a_game_for_points_has_none() {
    let game = compile("def moves(n):\n    yield gain(n)");
    assert!(matches!(searcher(&game, 1).sum_remoteness(&heaps(&[1])), Err(Error::Input(_))));
}
