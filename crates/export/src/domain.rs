//! What a program may assume of its input: the ranges that its user gave, and the bounds in the game's `valid`.

use std::ops::RangeInclusive;

use lastmove_game::{Bounds, Field, Kind};
use lastmove_ir::Interval;
use lastmove_rules::{Entry, Game};

use super::{Claim, Translation};

/// The integers in one field.
pub struct Domain {
    pub range: RangeInclusive<i64>,
    /// Whether a valid input may hold a negative one, of which the law does not speak. The reader must stop there.
    pub is_guarded: bool,
    /// The range in words, if it says more than `valid` does.
    pub assumed: Option<String>,
}

pub fn of(game: &Game, claim: &Claim, bounds: &Bounds) -> Translation<Vec<Domain>> {
    let allowed = lastmove_ir::Bounds::of_question(game.program());
    let domain = |(at, Field { name, kind }): (usize, &Field)| {
        let values = Some(allowed[at].integers()).filter(|values| kind.holds(&Kind::Int) && !values.is_empty());
        let mut range = values.unwrap_or(Interval::WORD).words().into_inner();
        let given = bounds.integers(game.question(), at);
        if let Some(given) = &given {
            range = (range.0.max(*given.start()), range.1.min(*given.end()));
        }
        // Without `valid` a law speaks of integers from 0, and so does every period and every proof about heaps.
        let is_natural =
            !game.has(Entry::Valid) || claim.omits_negatives || claim.evidence.proved && kind.item().is_some();
        let is_guarded = is_natural && range.0 < 0 && kind.holds(&Kind::Int);
        let range = if is_guarded { 0 } else { range.0 }..=range.1;
        let assumed = match given {
            Some(_) if is_guarded => {
                return Err(format!("it speaks only of `{name}` from 0; give a range such as {name}=0..1e9"));
            }
            _ if range.is_empty() => return Err(format!("no valid `{name}` is within its range")),
            Some(_) => Some(format!("{} <= {name} <= {}", range.start(), range.end())),
            None => is_guarded.then(|| format!("{name} >= 0")),
        };
        Ok(Domain { range, is_guarded, assumed })
    };
    game.question().iter().enumerate().map(domain).collect()
}
