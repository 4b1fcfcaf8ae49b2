//! The bounds that a game's `valid` puts on its fields.

use std::ops::RangeInclusive;

use lastmove_ir::Bounds;
use lastmove_rules::Game;

use crate::grid::Region;

/// The part of `region` that `valid` accepts, if that is sure to be a box.
pub fn valid_box(game: &Game, region: &Region) -> Option<Vec<RangeInclusive<i64>>> {
    let mut bounds = Bounds::of_question(game.program());
    bounds.iter_mut().zip(region).for_each(|(field, range)| field.values = field.values.meet(range.clone().into()));
    let is_a_box = bounds.len() == region.len() && Bounds::are_all_valid(game.program(), &bounds);
    is_a_box.then(|| bounds.iter().map(|field| field.values.words()).collect())
}
