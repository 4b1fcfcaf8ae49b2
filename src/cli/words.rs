//! How outcomes and moves are put into words.

use std::fmt::Display;

use anstyle::Style;
use lastmove_game::{Outcome, abridged};
use lastmove_session::Move;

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

/// The lines of a file's `answer`, for a table.
pub fn in_one_line(lines: &[String]) -> String {
    lines.iter().flat_map(|line| line.split('\n')).collect::<Vec<_>>().join(" / ")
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
    let points = if play.points == 0 { String::new() } else { format!("for {}, ", self::points(play.points)) };
    match play.to.is_empty() {
        true => format!("{points}which ends the game"),
        false => format!("{points}leaving {}", brief(&play.to)),
    }
}

/// Such as `3 points`.
pub fn points(count: impl Into<i128>) -> String {
    let count = count.into();
    format!("{count} point{}", if count.unsigned_abs() == 1 { "" } else { "s" })
}
