//! Games, engines and solutions for tests, here and in `lastmove-export`.

use std::ops::RangeInclusive;
use std::time::Duration;

use lastmove_contest::Solution;
use lastmove_game::{Bounds, Budget};
use lastmove_laws::{Engine, Options};
use lastmove_rules::{Game, Settings, catalog};

/// A built-in game by its name, or else the game with this text.
pub fn game(name_or_text: &str) -> Game {
    match catalog::named(name_or_text) {
        Ok(source) => Game::compile(source, &Settings::default(), &Budget::unlimited()).unwrap(),
        Err(_) => Game::from_text(name_or_text).unwrap(),
    }
}

pub fn engine(game: &Game) -> Engine {
    Engine::new(game, Options::default(), &Budget::unlimited()).unwrap()
}

pub fn bounds(game: &Game, ranges: &[(&str, RangeInclusive<i64>)]) -> Bounds {
    let texts: Vec<_> = ranges.iter().map(|(name, range)| format!("{name}={range:?}")).collect();
    Bounds::parse(&texts, game.question()).unwrap()
}

pub fn command(words: &[&str]) -> Solution {
    let arguments = words[1..].iter().map(Into::into).collect();
    Solution { program: words[0].into(), arguments, timeout: Duration::from_secs(20) }
}
