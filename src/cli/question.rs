//! The question that the words of a command line spell.

use lastmove_game::{Budget, Error, Kind, Position, Result, Sum, notation, quote};
use lastmove_rules::Game;
use lastmove_session::{example, read_question};

pub fn read(words: &[String], game: &Game, budget: &Budget) -> Result<Position> {
    notation::position_within(&text(words, game)?, game.question(), budget.memory_limit())
}

/// The same, where a sum can be asked about.
pub fn read_sum(words: &[String], game: &Game, budget: &Budget) -> Result<Sum> {
    read_question(&text(words, game)?, game.question(), budget.memory_limit())
}

fn text(words: &[String], game: &Game) -> Result<String> {
    let fields = game.question();
    if words.is_empty() {
        let names: Vec<_> = fields.iter().map(ToString::to_string).collect();
        let example = example(game).map(|example| format!(", such as {example}")).unwrap_or_default();
        return Err(Error::Input(format!("give a position ({}) after the game{example}", names.join(", "))));
    }
    let mut words = words.to_vec();
    if words.len() == fields.len() {
        // The shell has taken the quotes off "a b" or "", and joining the words would lose their ends.
        for (word, field) in words.iter_mut().zip(fields) {
            let is_loose = word.is_empty() || word.contains([' ', ',']) && !word.contains(['\'', '"', '=']);
            if field.kind == Kind::Str && is_loose {
                *word = quote(word);
            }
        }
    }
    Ok(words.join(" "))
}
