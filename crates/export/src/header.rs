//! The comment with which a program begins.

use itertools::Itertools;
use lastmove_laws::{Evidence, Section};
use lastmove_rules::Game;
use textwrap::{Options, WordSplitter};

use crate::{Claim, Reach};

const COMMENT_WIDTH: usize = 100;

/// Python reads an encoding from the first two lines, so no text of the user's goes there.
fn opening(game: &Game, origin: &str) -> Vec<String> {
    let mut lines = vec![format!("Written by lastmove from {origin}."), String::new()];
    lines.extend(game.doc().lines().find(|line| !line.trim().is_empty()).map(|line| line.trim().to_owned()));
    lines.extend(game.settings().constants.iter().map(|(name, value)| format!("Here {name} = {value}.")));
    lines.extend(game.settings().misere.then(|| "Here play is misere: whoever cannot move wins.".to_owned()));
    lines
}

pub fn of_law(game: &Game, claim: &Claim) -> Vec<String> {
    let Evidence { proved, sections, .. } = &claim.evidence;
    let mut lines = opening(game, if *proved { "a proved law" } else { "a law that is NOT PROVED, only checked" });
    let statement = match claim.subject.name() {
        "wins" => "The first player wins exactly when `wins` is true".into(),
        "outcome" => "The first player wins, draws or loses where `outcome` returns 1, 0 or -1".into(),
        name => format!("The {name} is what `{name}` returns"),
    };
    lines.push(format!("{statement}: {}.", claim.evidence.scope()));
    for Section { title, text, items } in sections {
        lines.push(format!("- {title}: {text}"));
        lines.extend(items.iter().map(|item| format!("  - {item}")));
    }
    lines
}

pub fn of_search(game: &Game, reach: &Reach) -> Vec<String> {
    let mut lines = opening(game, "the rules, which it searches exactly");
    lines.push(format!("What to expect: {reach}."));
    lines
}

/// Wraps paragraphs as a comment, from which nothing in them can break out.
pub fn comment(marker: &str, paragraphs: Vec<String>) -> String {
    let mut comment = String::new();
    for paragraph in paragraphs {
        let margin = if paragraph.starts_with("  ") { "   " } else { " " };
        let hanging = margin.to_owned() + if paragraph.trim_start().starts_with("- ") { "  " } else { "" };
        let options = Options::new(COMMENT_WIDTH - marker.len()).initial_indent(margin).subsequent_indent(&hanging);
        let options = options.break_words(false).word_splitter(WordSplitter::NoHyphenation);
        let text =
            paragraph.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()).join(" ");
        for line in textwrap::wrap(&text, options) {
            // In C++ a backslash, or the trigraph for one, would carry the comment on to the next line.
            let stop = if line.ends_with('\\') || line.ends_with("??/") { " ." } else { "" };
            comment.extend([marker, line.trim_end(), stop, "\n"]);
        }
    }
    comment
}
