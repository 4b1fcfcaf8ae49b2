//! Which move the user's words mean.

use itertools::Itertools;
use lastmove_game::{Field, Kind, Position, Value, notation};
use lastmove_session::Move;

/// The move with this number or description, or the one that leads to this position.
pub fn find<'a>(typed: &str, moves: &'a [Move], fields: &[Field]) -> Result<&'a Move, String> {
    if let Ok(number) = typed.parse::<usize>() {
        let advice = || format!("The moves are numbered from 1 to {}. For a position, type `to {typed}`.", moves.len());
        return number.checked_sub(1).and_then(|index| moves.get(index)).ok_or_else(advice);
    }
    let target = typed.strip_prefix("to ").unwrap_or(typed);
    // Equal trees may differ in their labels, so the very words are tried first.
    if let Some(play) = moves.iter().find(|play| play.description == typed || play.to.to_string() == target) {
        return Ok(play);
    }
    let parts = parts(target, fields).map_err(|error| format!("That is neither a move nor a position: {error}."))?;
    let leads_there = |play: &&Move| play.to.iter().sorted().eq(parts.iter().sorted());
    moves.iter().find(leads_there).ok_or_else(|| "No move leads there.".into())
}

/// Reads one position, or the parts of a sum.
fn parts(text: &str, fields: &[Field]) -> lastmove_game::Result<Vec<Position>> {
    notation::position(text, fields).map(|position| vec![position]).or_else(|error| {
        let part = match fields {
            [only] => only.kind.clone(),
            _ => Kind::Record(fields.iter().map(|field| field.kind.clone()).collect()),
        };
        let sum = [Field { name: "parts".into(), kind: Kind::Sequence(Box::new(part)) }];
        let read = notation::position(text.strip_prefix("split").unwrap_or(text), &sum);
        let Ok([Value::Tuple(parts)]) = read.as_deref() else { return Err(error) };
        let position = |part: &Value| match part {
            Value::Tuple(values) if fields.len() != 1 => Position(values.clone()),
            _ => Position(vec![part.clone()]),
        };
        Ok(parts.iter().map(position).collect())
    })
}
