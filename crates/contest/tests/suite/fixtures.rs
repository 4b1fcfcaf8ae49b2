//! Games, engines and solutions for tests, here and in `lastmove-export`.

use std::ops::RangeInclusive;
use std::time::Duration;

use lastmove_contest::{Bounds, Solution};
use lastmove_game::Budget;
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
    let range = |name: String| ranges.iter().find(|(given, _)| *given == name).map(|(_, range)| range.clone());
    Bounds::new(game.question(), &Bounds::names(game.question()).into_iter().map(range).collect::<Vec<_>>()).unwrap()
}

pub fn command(words: &[&str]) -> Solution {
    let arguments = words[1..].iter().map(Into::into).collect();
    Solution { program: words[0].into(), arguments, timeout: Duration::from_secs(20) }
}
