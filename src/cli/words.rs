//! How outcomes and moves are put into words.

use std::fmt::Display;

use anstyle::Style;
use lastmove_game::{Outcome, abridged};
use lastmove_solve::Move;

use super::streams::{BAD, DOUBTFUL, GOOD};

pub fn style(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Win => GOOD,
        Outcome::Loss => BAD,
        Outcome::Draw => DOUBTFUL,
    }
}

/// A position or a move, cut short where it would swamp the line.
pub fn brief(text: impl Display) -> String {
    abridged(&text.to_string(), 72)
}

/// A move within a sentence.
pub fn told(play: &Move) -> String {
    format!("{}, {}", brief(&play.description), target(play))
}

/// Moves for a list, with their columns lined up.
pub fn aligned<'a>(moves: impl IntoIterator<Item = &'a Move>) -> Vec<String> {
    let cells: Vec<_> = moves.into_iter().map(|play| (brief(&play.description), target(play))).collect();
    let width = cells.iter().map(|(description, _)| description.chars().count()).max().unwrap_or(0);
    cells.into_iter().map(|(description, target)| format!("{description:width$}  {target}")).collect()
}

fn target(play: &Move) -> String {
    if play.to.is_empty() { "which ends the game".into() } else { format!("leaving {}", brief(&play.to)) }
}
