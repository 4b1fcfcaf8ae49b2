//! Runs game files through the kernels and through plain search.
//!
//! These are unit tests because the kernels' thresholds shrink under `cfg(test)`, so that small tables take every
//! path, the threaded ones included.

mod classes;
mod dense;
mod spellings;

use std::collections::BTreeMap;

use lastmove_game::{Answer, Budget, Goal, Outcome, Position};
use lastmove_rules::{Game, Listing, Settings, Source};

use crate::grid::Grid;
use crate::{Kernels, Region, Summary};

const IMPORTS: &str = "import itertools\nfrom math import isqrt\n\
    from lastmove import DRAW, END, LOSE, WIN, divisors, is_prime, prime_factors, split\n";

/// A game from text whose lines end in `|`, with the usual imports.
fn compile(text: &str, misere: bool) -> Game {
    let source = Source::new("game.py", &format!("{IMPORTS}{}\n", text.replace('|', "\n")));
    let game = Game::compile(source, &Settings { misere, ..Settings::default() }, &Budget::unlimited());
    game.unwrap_or_else(|error| panic!("{error} in {text}"))
}

/// Picks one alternative from every `{a;b}` in the pattern.
fn vary(pattern: &str, rng: &mut fastrand::Rng) -> String {
    let choose = |piece: &str| match piece.split_once('}') {
        Some((choices, rest)) => format!("{}{rest}", rng.choice(choices.split(';').collect::<Vec<_>>()).unwrap()),
        None => piece.to_owned(),
    };
    pattern.split('{').map(choose).collect()
}

/// The valid positions of the region, solved by going over the whole graph until nothing changes.
fn plain(game: &Game, region: &Region) -> Vec<(Vec<i64>, Answer)> {
    let (mut machine, grid) = (game.machine(&Budget::unlimited()).unwrap(), Grid::new(region).unwrap());
    let all = (0..grid.len()).map(|index| grid.position(index).to_vec());
    let position = |words: &[i64]| Position::from_words(game.fields(), words);
    let asked: Vec<_> = all.filter(|words| machine.valid(&position(words)).unwrap()).collect();

    let mut indices: BTreeMap<Vec<i64>, usize> = asked.iter().cloned().zip(0..).collect();
    let (mut nodes, mut graph) = (asked.clone(), Vec::new());
    while let Some(words) = nodes.get(graph.len()) {
        assert!(nodes.len() < 100_000, "play is unbounded in {}", game.source().text());
        let (listing, moves) = machine.moves(&position(words), usize::MAX).unwrap();
        let mut index = |part: &Position| {
            *indices.entry(part.words().unwrap()).or_insert_with_key(|words| {
                nodes.push(words.clone());
                nodes.len() - 1
            })
        };
        let moves: Vec<Vec<usize>> = moves.iter().map(|sum| sum.0.iter().map(&mut index).collect()).collect();
        graph.push((if let Listing::Over(outcome) = listing { Some(outcome) } else { None }, moves));
    }

    let stuck = Outcome::of(game.misere());
    let mut known = vec![Answer::from(Outcome::Draw); nodes.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (node, (over, moves)) in graph.iter().enumerate() {
            let value = |parts: &Vec<usize>| parts.iter().try_fold(0, |sum, &part| Some(sum ^ known[part].grundy?));
            let after = |parts: &Vec<usize>| match parts[..] {
                [] => stuck,
                [part] => known[part].outcome,
                _ => value(parts).map_or(Outcome::Draw, |value| Outcome::of(value > 0)),
            };
            let outcome = match () {
                () if moves.is_empty() => over.unwrap_or(stuck),
                () if moves.iter().any(|parts| after(parts) == Outcome::Loss) => Outcome::Win,
                () if moves.iter().all(|parts| after(parts) == Outcome::Win) => Outcome::Loss,
                () => Outcome::Draw,
            };
            let valued = !game.misere() && over.is_none_or(|outcome| outcome == Outcome::Loss);
            let values =
                moves.iter().map(value).collect::<Option<std::collections::BTreeSet<u64>>>().filter(|_| valued);
            let answer =
                Answer { grundy: values.and_then(|values| (0..).find(|mex| !values.contains(mex))), ..outcome.into() };
            changed |= std::mem::replace(&mut known[node], answer) != answer;
        }
    }
    asked.into_iter().zip(known).collect()
}

/// Holds both kinds of table against plain search, and returns the method of each, or "declined".
fn check(game: &Game, region: &Region) -> [&'static str; 2] {
    let (kernels, expected) = (Kernels::new(game).unwrap(), plain(game, region));
    // Once the class is known, even a small table uses it.
    kernels.is_tuned(&Budget::unlimited());
    check_tables(&kernels, game, region, &expected)
}

fn check_tables(kernels: &Kernels, game: &Game, region: &Region, expected: &[(Vec<i64>, Answer)]) -> [&'static str; 2] {
    let (budget, text) = (Budget::unlimited(), game.source().text());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1 + text.len() % 3).build().unwrap();
    [Goal::Wins, Goal::Grundy].map(|goal| {
        let Ok(table) = pool.install(|| kernels.table(region, goal, &budget)).unwrap() else { return "declined" };
        let mut summary = Summary::default();
        for (position, answer) in expected {
            let answer = Answer { grundy: answer.grundy.filter(|_| goal == Goal::Grundy), ..*answer };
            assert_eq!(table.get(position), Some(answer), "{} at {position:?} in\n{text}", table.method());
            summary.add(answer);
        }
        assert_eq!(table.summary(region, &budget).unwrap(), Some(summary), "{text}");
        table.method()
    })
}
