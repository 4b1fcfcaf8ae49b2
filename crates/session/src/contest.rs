//! A problem's sample, and the solution to submit.

use lastmove_contest::{Comparison, Layout, compare};
use lastmove_export::{Export, Language, Leeway};
use lastmove_game::{Bounds, Budget, Result};
use lastmove_rules::Game;

use crate::Session;

impl Session {
    /// Answers a sample's `input`, as far as the budget goes, and compares with its official `answer`.
    pub fn check_sample(&mut self, input: &str, answer: &str) -> Result<Comparison> {
        let layout = Layout::of(self.game())?;
        compare(&mut self.engine, &layout, input.as_bytes(), answer.as_bytes(), |_| {})
    }
}

/// A one-file solution for the questions within `ranges`, such as `n=1..1e9`. With `trust`, a law that is only checked
/// will do.
pub fn export(game: &Game, language: Language, ranges: &[String], trust: bool, budget: &Budget) -> Result<Export> {
    lastmove_export::export(
        game,
        language,
        &Bounds::parse(ranges, game.question())?,
        Leeway { trust, insist: false },
        budget,
    )
}
