//! Scores, and the best move in a game for points.

use lastmove_game::{Error, Limit, Result, Sum};
use lastmove_rules::Listing;

use crate::moves::{Listed, after, most_moves};
use crate::oracle::within;
use crate::{Move, Oracle, Solver};

impl Solver {
    /// The points of the player to move less the opponent's, when both play for that difference. Where the game is
    /// over, that is what `result` gives, or else 0. It is an `Error::Input` unless the game is for points.
    pub fn sum_score(&mut self, sum: &Sum) -> Result<i64> {
        match &sum[..] {
            _ if !self.game().scores() => {
                Err(Error::Input("this game has no score, since its rules do not call `gain`".to_owned()))
            }
            [] => Ok(0),
            [_] => self.settle(sum, |instance, sum, work| instance.search.score(&sum[0], work, instance.uses_tables)),
            _ => Err(Error::Input("a game for points is one position, and has no sums".to_owned())),
        }
    }
}

/// What a move is worth to its player: its points, less the score that it leaves.
pub(crate) fn worth(oracle: &mut impl Oracle, points: i64, to: &Sum) -> Result<i128> {
    Ok(i128::from(points) - i128::from(oracle.score_of(to)?))
}

/// A move that is worth the score, or `None` if the game is over.
pub(crate) fn best_move(oracle: &mut impl Oracle, sum: &Sum) -> Result<Option<Move>> {
    let score = i128::from(oracle.score_of(sum)?);
    if sum.is_empty() {
        return Ok(None);
    }
    let most = most_moves(sum, oracle.solver().budget())?;
    let Listed { listing, moves, points, failure } = Listed::of(oracle.solver(), sum, 0, most)?;
    if listing == Listing::Cut
        && let Some(to) = oracle.proved_move(sum)?
        && let Ok(points) = i64::try_from(score + i128::from(oracle.score_of(&to)?))
    {
        return Ok(Some(Move::new(oracle.solver(), sum, 0, to, points)));
    }
    // The search that found the score knows what its best move leaves, so the first round only looks that up.
    for work in [0, u64::MAX] {
        for (leaves, &points) in moves.iter().zip(&points) {
            if within(oracle, work, |oracle| worth(oracle, points, &after(sum, 0, leaves)))? == Some(score) {
                return Ok(Some(Move::new(oracle.solver(), sum, 0, leaves.clone(), points)));
            }
        }
    }
    if listing == Listing::Cut { Err(failure.unwrap_or(Limit::Work.into())) } else { Ok(None) }
}
