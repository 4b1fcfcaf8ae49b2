//! How outcomes, moves and quoted text are put into words.

use std::fmt::Display;

use anstyle::Style;
use lastmove_contest::plural;
use lastmove_game::{Outcome, abridged};
use lastmove_laws::Basis;
use lastmove_session::Move;

use super::streams::{BAD, DOUBTFUL, GOOD};

/// How much of an input or an output is shown.
pub const MOST_LINES: usize = 24;
pub const WIDEST_LINE: usize = 160;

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

pub fn source(basis: Basis) -> &'static str {
    match basis {
        Basis::Search => "search",
        Basis::Proof => "a proved law",
        Basis::Trusted => "a law that is trusted, not proved",
    }
}

/// Text indented and cut short, with control characters made visible.
pub fn listing(text: &str) -> String {
    let shown = |line: &str| {
        let visible = line
            .chars()
            .take(WIDEST_LINE)
            .map(|c| if c.is_control() && c != '\t' { c.escape_default().to_string() } else { c.into() });
        format!(
            "    {}{}\n",
            visible.collect::<String>(),
            if line.chars().nth(WIDEST_LINE).is_some() { " ..." } else { "" }
        )
    };
    let more = text.lines().count().saturating_sub(MOST_LINES);
    match text.lines().take(MOST_LINES).map(shown).collect::<String>() {
        lines if lines.is_empty() => "    (nothing)\n".into(),
        lines if more > 0 => format!("{lines}    ... and {} more\n", plural(more, "line")),
        lines => lines,
    }
}
