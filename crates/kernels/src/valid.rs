//! The bounds that a game's `valid` puts on its fields.

use std::ops::RangeInclusive;

use lastmove_reader::valid_formula;
use lastmove_rules::Game;
use lastmove_terms::{Factor, Formula, Var};

use crate::grid::Region;

/// The part of `region` that `valid` accepts, if `valid` does no more than bound single fields.
pub fn valid_box(game: &Game, region: &Region) -> Option<Vec<RangeInclusive<i64>>> {
    let mut bounds: Vec<[i128; 2]> =
        region.iter().map(|range| [*range.start(), *range.end()].map(i128::from)).collect();
    for conjunct in valid_formula(game.program()).ok()?.conjuncts() {
        let Formula::NonNegative(term) = conjunct else { return None };
        let &[(Factor::Var(Var(field)), sign)] = term.parts() else { return None };
        let [low, high] = bounds.get_mut(usize::try_from(field).ok()?)?;
        match sign {
            1 => *low = (*low).max(-term.offset()),
            -1 => *high = (*high).min(term.offset()),
            _ => return None,
        }
    }
    bounds.into_iter().map(|[low, high]| Some(low.try_into().ok()?..=high.try_into().ok()?)).collect()
}
