//! Which move the user's words mean.

use itertools::Itertools;
use lastmove_game::{Field, Sum};
use lastmove_solve::Move;

use crate::question::{read_parts, read_sum};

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
fn parts(text: &str, fields: &[Field]) -> lastmove_game::Result<Sum> {
    read_sum(text, fields, usize::MAX).or_else(|error| read_parts(text, fields, usize::MAX).or(Err(error)))
}
