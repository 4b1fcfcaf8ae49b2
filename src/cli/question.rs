//! Questions: reading one, showing a sum as one, and what to say when one stays unsettled.

use itertools::Itertools;
use lastmove_game::{Budget, Field, Kind, Limit, Position, Sum, Value, notation, quote};
use lastmove_laws::{Engine, Goal};
use lastmove_rules::{Entry, Game, catalog};
use lastmove_solve::Move;

use super::Result;
use super::exit::Failure;

/// The position of a built-in game that its documentation suggests.
pub fn example(game: &Game) -> Option<&'static str> {
    let built_in = catalog::BUILT_INS.iter().find(|built_in| built_in.text == game.source().text());
    built_in.map(|built_in| built_in.example)
}

/// Reads the question that the words of a command line spell.
pub fn read(words: &[String], game: &Game, budget: &Budget) -> Result<Position> {
    let fields = game.question();
    if words.is_empty() {
        let names: Vec<_> = fields.iter().map(|field| format!("{}: {}", field.name, field.kind)).collect();
        let example = example(game).map(|example| format!(", such as {example}")).unwrap_or_default();
        return Err(Failure::input(format!("give a position ({}) after the game{example}", names.join(", "))));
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
    Ok(notation::position_within(&words.join(" "), fields, budget.memory_limit())?)
}

/// Rewrites where a move leads as the question that starts from there, if the game's questions are lists of parts.
/// In Nim, `split(1, 4, 5)` becomes `(1, 4, 5)`, which can be asked about in its turn. It is for showing only.
pub fn restate(play: &mut Move, engine: &mut Engine, sort_heaps: bool) {
    let game = engine.game();
    let is_heaps = match (game.question(), game.fields()) {
        ([Field { kind: Kind::Heaps, .. }], [part]) if part.kind == Kind::Int => true,
        ([Field { kind: Kind::Sequence(item), .. }], [part]) if part.kind == **item => false,
        _ => return,
    };
    let list = |sorted: bool| {
        let mut parts = play.to.iter().map(|part| part[0].clone()).collect_vec();
        if sorted {
            parts.sort_unstable();
        }
        Position(vec![Value::Tuple(parts)])
    };
    let is_same = |opening: Sum| opening.iter().sorted().eq(play.to.iter().sorted());
    if !play.to.is_empty() && engine.opening(&list(is_heaps)).is_ok_and(is_same) {
        play.to = list(is_heaps && sort_heaps).into();
    }
}

/// What to try after `limit` was reached, a line each.
pub fn advice(limit: Limit, engine: &Engine) -> String {
    let (game, options) = (engine.game(), engine.options());
    let find = format!("`lastmove find {}` looks for a law, which would reach any position", game.source().name());
    let has_claim = game.has(Entry::Wins) || game.has(Entry::Grundy);
    let has_law = engine.law(Goal::Wins).or(engine.law(Goal::Grundy)).is_some();
    let may_trust = !(options.search_only || options.trust || has_law);
    let ideas = [
        (limit == Limit::Time, "allow more time with --time"),
        (limit == Limit::Memory, "allow more memory with --memory"),
        (true, "ask about smaller positions, and check that play cannot go on growing"),
        (options.search_only, "leave out --search, so that a proved law can answer"),
        (may_trust && has_claim, "--trust answers from the file's own law, which is not proved"),
        (may_trust && !has_claim, &format!("{find}; --trust uses one that is only checked")),
    ];
    ideas.iter().filter(|(applies, _)| *applies).fold("What to try:".into(), |text, (_, idea)| text + "\n  - " + idea)
}
