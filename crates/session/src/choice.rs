//! Which move the user's words mean.

use itertools::Itertools;
use lastmove_game::{Field, Kind, Position, Value, notation};
use lastmove_solve::Move;

/// The move with this description, or the one that leads to this position. The error is a sentence for the user.
pub fn typed_move<'a>(typed: &str, moves: &'a [Move], fields: &[Field]) -> Result<&'a Move, String> {
    let target = typed.strip_prefix("to ").unwrap_or(typed);
    // Equal trees may differ in their labels, so the very words are tried first.
    let mut named = moves.iter().filter(|play| play.description == typed || play.to.to_string() == target);
    if let Some(first) = named.next() {
        if named.clone().any(|other| other.to != first.to) {
            return Err("Several moves fit that. Type the position that yours leads to.".into());
        }
        // Of several ways to one position, nobody wants any but that for the most points.
        return Ok(named.fold(first, |best, other| if other.points > best.points { other } else { best }));
    }
    let parts = parts(target, fields).map_err(|error| format!("That is neither a move nor a position: {error}."))?;
    let leads_there = |play: &&Move| play.to.iter().sorted().eq(parts.iter().sorted());
    moves.iter().rev().filter(leads_there).max_by_key(|play| play.points).ok_or_else(|| "No move leads there.".into())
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
