mod endless;
mod explanations;
mod games;
mod long;
mod points;
mod questions;
mod random;
mod remoteness;
mod turns;

use std::path::Path;

use lastmove_game::{Budget, Position, Sum, notation};
use lastmove_rules::Game;
use lastmove_solve::{Options, Solver};

const GAMES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/games");

fn compile(text: &str) -> Game {
    let text = format!("from itertools import count\nfrom lastmove import *\n{text}");
    Game::from_text(&text).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

/// One of the test games, such as `corpus/chomp`.
fn load(folder: impl AsRef<Path>) -> Game {
    Game::from_text(&std::fs::read_to_string(Path::new(GAMES).join(folder).join("game.py")).unwrap()).unwrap()
}

/// A solver that uses the general search alone.
fn searcher(game: &Game, threads: usize) -> Solver {
    Solver::with_options(game, Options { threads, kernels: false }, &Budget::new(None, 1 << 30)).unwrap()
}

fn question(game: &Game, text: &str) -> Position {
    notation::position(text, game.question()).unwrap()
}

fn heaps(sizes: &[i64]) -> Sum {
    Sum(sizes.iter().map(|&size| Position::ints(&[size])).collect())
}
