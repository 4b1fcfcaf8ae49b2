//! Perfect play, move by move.
//!
//! Keeping a win is not enough where play can loop, as the winner may go round for ever. So moves follow
//! [`Lookahead`] wherever that is cheap to measure, and at any cost in a game that has shown a loop or endless play.
//! In a large game that has shown no loop, the winner takes the smallest winning position and the loser the largest.

use std::collections::HashMap;

use lastmove_game::{Error, Limit, Outcome, Result, Sum};
use lastmove_rules::Listing;

use crate::moves::{Listed, after, bulk, cells, most_moves, move_to, moves_until_failure};
use crate::search::Lookahead;
use crate::{Move, Oracle, Solver};

/// How many moves of a small position are listed to find the quickest win or the longest defence.
const LOOKAHEAD: u64 = 1 << 17;
/// How many moves a lost player chooses from, when the lookahead does not reach the end.
const DEFENCES: usize = 256;

/// What a solver remembers from one move to the next.
#[derive(Default)]
pub(crate) struct Strategy {
    lookahead: Option<Lookahead>,
    /// How often each won position has been played without a measure of progress.
    unmeasured: HashMap<Sum, u32>,
}

/// A move of perfect play, or `None` if the game is over. From a win it wins and makes progress, from a draw it keeps
/// the draw, and from a loss it resists. In a game for points it keeps the score. It fails with `Limit::Work` if the
/// right move is not among the first half a million.
pub fn best_move(oracle: &mut impl Oracle, sum: &Sum) -> Result<Option<Move>> {
    choose(oracle, sum, LOOKAHEAD)
}

fn choose(oracle: &mut impl Oracle, sum: &Sum, lookahead: u64) -> Result<Option<Move>> {
    if oracle.solver().game().scores() {
        return crate::points::best_move(oracle, sum);
    }
    if let Some(play) = oracle.solver().move_of_known_remoteness(sum)? {
        return Ok(Some(play));
    }
    let (_, first, failure) = moves_until_failure(oracle.solver(), sum, 1)?;
    if first.is_empty() {
        return failure.map_or(Ok(None), Err);
    }
    let outcome = oracle.outcome_of(sum)?;
    if outcome != Outcome::Draw {
        let ends = outcome == Outcome::Loss || oracle.ends(sum) || oracle.solver().ends(sum);
        let solver = oracle.solver();
        // Coming back to a position suggests a loop, so each return looks further.
        let returns = solver.strategy.unmeasured.get(sum).map_or(0, |&count| count.min(16));
        let work = (lookahead << returns) / (1 + cells(sum) as u64 / 16);
        if let Some(play) = solver.measured_move(sum, work, !ends && solver.instance.search.may_not_end)? {
            return Ok(Some(play));
        }
        if !ends {
            *solver.strategy.unmeasured.entry(sum.clone()).or_default() += 1;
        }
    }
    let play = match outcome {
        Outcome::Loss => {
            moves_until_failure(oracle.solver(), sum, DEFENCES)?.1.into_iter().rev().max_by_key(|play| bulk(&play.to))
        }
        _ => move_to(oracle, sum, outcome.opposite(), usize::MAX)?,
    };
    play.map(Some).ok_or(Limit::Work.into())
}

impl Solver {
    fn ends(&mut self, sum: &Sum) -> bool {
        self.instance.search.has_grundy(sum) || self.instance.dense.as_ref().is_some_and(|dense| dense.ends(sum))
    }

    fn measured_move(&mut self, sum: &Sum, work: u64, persist: bool) -> Result<Option<Move>> {
        let (search, kept) = (&mut self.instance.search, &mut self.strategy.lookahead);
        let mut known = kept.as_ref().map(|kept| kept.of(search, sum)).transpose()?.flatten();
        if known.is_none() || !kept.as_ref().is_some_and(Lookahead::is_exact) {
            let fresh = Lookahead::measure(search, sum, work, persist && known.is_none())?;
            // A longer estimate would undo the progress made.
            if let found @ Some((_, distance)) = fresh.of(search, sum)?
                && known.is_none_or(|(_, before)| distance <= before)
            {
                (known, *kept) = (found, Some(fresh));
            }
        }
        let Some((outcome, distance @ 1..)) = known else { return Ok(None) };
        self.find_move(sum, |solver, to| {
            let then = solver.strategy.lookahead.as_ref().map(|kept| kept.of(&mut solver.instance.search, to));
            Ok(then.transpose()?.flatten() == Some((outcome.opposite(), distance - 1)))
        })
    }

    /// The quickest win or the longest defence, if the remoteness has been asked for.
    fn move_of_known_remoteness(&mut self, sum: &Sum) -> Result<Option<Move>> {
        let Some((outcome, Some(moves @ 1..))) = self.instance.search.remoteness(sum, 0)? else { return Ok(None) };
        self.find_move(sum, |solver, to| {
            Ok(solver.instance.search.remoteness(to, 0)? == Some((outcome.opposite(), Some(moves - 1))))
        })
    }

    /// The first move to a sum that `is_wanted`. It lists a few moves before it lists many.
    fn find_move(&mut self, sum: &Sum, is_wanted: impl Fn(&mut Self, &Sum) -> Result<bool>) -> Result<Option<Move>> {
        let most = most_moves(sum, self.budget())?;
        for limit in [1 << 8, 1 << 13, most].map(|limit| limit.min(most)) {
            for part in 0..sum.len() {
                for leaves in Listed::of(self, sum, part, limit)?.moves {
                    if is_wanted(self, &after(sum, part, &leaves))? {
                        return Ok(Some(Move::new(self, sum, part, leaves, 0)));
                    }
                }
            }
        }
        Ok(None)
    }
}

/// A game played out by [`best_move`].
#[derive(Clone, Debug)]
pub struct Line {
    pub moves: Vec<Move>,
    pub end: LineEnd,
    /// In a game for points, what `result` gives the player who would move next, once the game is over.
    pub final_points: i64,
}

impl Line {
    /// The points of the player who moves first, and those of the other.
    pub fn totals(&self) -> [i128; 2] {
        let earned = || self.moves.iter().map(|play| play.points).chain([self.final_points]).map(i128::from);
        [earned().step_by(2).sum(), earned().skip(1).step_by(2).sum()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEnd {
    /// The game is over, with this outcome for the player who would move next.
    Over(Outcome),
    /// The last move returns to the position that stood after this many moves: a draw.
    Repeats(usize),
    /// Play goes on past the limit on moves, or past the budget.
    Cut,
}

/// Plays at most `limit` moves from `sum`.
pub fn line(oracle: &mut impl Oracle, sum: &Sum, limit: usize) -> Result<Line> {
    let drawn = oracle.outcome_of(sum)? == Outcome::Draw;
    let limit = limit.min(most_moves(sum, oracle.solver().budget())?);
    let (mut moves, mut seen, mut final_points) = (Vec::<Move>::new(), HashMap::new(), 0);
    let end = loop {
        let now = moves.last().map_or(sum, |play| &play.to).clone();
        let mut sorted = now.clone();
        sorted.0.sort_unstable();
        match seen.insert(sorted, moves.len()) {
            Some(first) if drawn => break LineEnd::Repeats(first),
            Some(_) if !std::mem::replace(&mut oracle.solver().instance.search.may_not_end, true) => {
                return line(oracle, sum, limit);
            }
            _ => {}
        }
        // A long game would spend most of its time looking ahead in vain, so it does that ever more rarely.
        let lookahead = if (moves.len() + 1).is_power_of_two() { LOOKAHEAD } else { LOOKAHEAD >> 7 };
        match choose(oracle, &now, lookahead) {
            Ok(Some(play)) if moves.len() < limit => moves.push(play),
            Ok(Some(_)) | Err(Error::Limit(_)) => break LineEnd::Cut,
            Ok(None) if oracle.solver().game().scores() => {
                final_points = oracle.score_of(&now)?;
                let outcome = oracle.outcome_of(sum)?;
                break LineEnd::Over(if moves.len() % 2 == 0 { outcome } else { outcome.opposite() });
            }
            Ok(None) => match moves_until_failure(oracle.solver(), &now, 0)?.0 {
                Listing::Over(outcome) => break LineEnd::Over(outcome),
                _ => break LineEnd::Over(Outcome::of(oracle.solver().game().misere())),
            },
            Err(error) => return Err(error),
        }
    };
    Ok(Line { moves, end, final_points })
}
