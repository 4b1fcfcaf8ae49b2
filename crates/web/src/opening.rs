//! A position to play from.

use lastmove_game::{Budget, Result};
use lastmove_rules::Game;
use serde::Deserialize;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "OpeningDetails"))]
pub struct Details {
    /// Zero prefers a built-in's own example.
    seed: u32,
}

pub fn answer(game: &Game, Details { seed }: Details, budget: &Budget) -> Result<String> {
    lastmove_session::suggest_opening(game, seed.into(), budget)
}
