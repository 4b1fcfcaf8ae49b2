//! The moves from a sum, as its user sees them.

use std::collections::HashSet;

use lastmove_game::{Budget, Error, Limit, Outcome, Result, Sum, Value};
use lastmove_rules::Listing;

use crate::description::describe;
use crate::oracle::within;
use crate::parts::PartValues;
use crate::search::{longest_listing, stated_in_a_sum};
use crate::{Oracle, Solver};

/// The most integers, characters and nodes in all the positions of one listing.
const MOST_CELLS: usize = 1 << 23;
/// The most that one of those takes, which is as a part of a sum.
const CELL_BYTES: usize = 80;

/// A move in a sum, in the user's own labels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// The index of the part that is moved in.
    pub part: usize,
    /// What that part becomes.
    pub leaves: Sum,
    /// The whole sum afterwards.
    pub to: Sum,
    /// What the move earns its player in a game for points, and otherwise 0.
    pub points: i64,
    /// A few words, such as `remove 4`, `subtract 3` or `a: 5 → 2`.
    pub description: String,
}

impl Move {
    pub(crate) fn new(solver: &Solver, sum: &Sum, part: usize, leaves: Sum, points: i64) -> Self {
        let words = match leaves.is_empty() && solver.game().scores() {
            true => "end the game".to_owned(),
            false => describe(solver.game().fields(), &sum[part], &leaves),
        };
        let description = if sum.len() > 1 { format!("part {}: {words}", part + 1) } else { words };
        Self { part, to: after(sum, part, &leaves), leaves, points, description }
    }
}

pub(crate) fn after(sum: &Sum, part: usize, leaves: &Sum) -> Sum {
    Sum([&sum[..part], leaves, &sum[part + 1..]].concat())
}

/// At most `limit` moves from `sum`, in the order of the rules, without exact repeats. Moves that leave trees of one
/// shape with different labels are all listed. A very large position gets fewer, and [`Listing::Cut`].
pub fn moves(solver: &mut Solver, sum: &Sum, limit: usize) -> Result<(Listing, Vec<Move>)> {
    let (listing, moves, failure) = moves_until_failure(solver, sum, limit)?;
    failure.map_or(Ok((listing, moves)), Err)
}

pub(crate) fn moves_until_failure(
    solver: &mut Solver,
    sum: &Sum,
    limit: usize,
) -> Result<(Listing, Vec<Move>, Option<Error>)> {
    let limit = limit.min(most_moves(sum, solver.budget())?);
    let (mut listing, mut moves, mut failure) = (Listing::Complete, Vec::new(), None);
    for part in 0..sum.len() {
        let listed = Listed::of(solver, sum, part, limit - moves.len())?;
        listing = if listed.listing == Listing::Complete { listing } else { listed.listing };
        failure = failure.or(listed.failure);
        // Trees are equal whatever their labels, but their text is not.
        let mut seen = HashSet::new();
        let listed = listed.moves.into_iter().zip(listed.points.into_iter().chain(std::iter::repeat(0)));
        let distinct = listed.filter(|(leaves, points)| seen.insert((leaves.to_string(), *points)));
        moves.extend(distinct.map(|(leaves, points)| Move::new(solver, sum, part, leaves, points)));
    }
    Ok((listing, moves, failure))
}

/// The moves of one part.
pub(crate) struct Listed {
    pub listing: Listing,
    pub moves: Vec<Sum>,
    /// What each move earns. It is empty unless the game is for points.
    pub points: Vec<i64>,
    /// How the rules fail after these moves.
    pub failure: Option<Error>,
}

impl Listed {
    pub fn of(solver: &mut Solver, sum: &Sum, part: usize, limit: usize) -> Result<Self> {
        let ending = Outcome::of(solver.game().misere());
        let mut list = |limit| solver.machine().moves(&sum[part], limit);
        let (listing, moves, failure) = match list(limit) {
            Ok((Listing::Over(outcome), moves)) if sum.len() > 1 => match outcome == ending {
                true => (Listing::Complete, moves, None),
                false => return Err(stated_in_a_sum(&sum[part], outcome)),
            },
            Ok((listing, moves)) => (listing, moves, None),
            Err(failure @ Error::Rules(_)) => {
                let longest = longest_listing(limit, |limit| list(limit).is_ok());
                let moves = longest.map(list).transpose()?.map(|(_, moves)| moves).unwrap_or_default();
                (Listing::Cut, moves, Some(failure))
            }
            Err(error) => return Err(error),
        };
        Ok(Self { listing, moves, points: solver.machine().points().to_vec(), failure })
    }
}

/// The count of integers, characters and nodes.
pub(crate) fn cells(sum: &Sum) -> usize {
    measure(sum, |_| 1) as usize
}

/// A guess at how much play is left: the cells, with each integer counted by its size.
pub(crate) fn bulk(sum: &Sum) -> u128 {
    measure(sum, |n| n.unsigned_abs().into())
}

fn measure(sum: &Sum, int: fn(i64) -> u128) -> u128 {
    fn of(value: &Value, int: fn(i64) -> u128) -> u128 {
        match value {
            Value::Int(n) => int(*n),
            Value::Bool(_) => int(0),
            Value::Str(text) => text.len() as u128,
            Value::Tuple(items) | Value::Set(items) => items.iter().map(|item| of(item, int)).sum(),
            Value::Tree(tree) => tree.size() as u128,
        }
    }
    sum.iter().flat_map(|part| part.iter()).map(|value| of(value, int)).sum()
}

/// How many moves from `sum` fit in memory with ease. It fails if not even a few do.
pub(crate) fn most_moves(sum: &Sum, budget: &Budget) -> Result<usize, Limit> {
    const FEW: usize = 4;
    let (cells, room) = (cells(sum) + 16, budget.memory_limit() / CELL_BYTES);
    // A listing is held beside the one that it was made from, the replies and the search itself.
    if cells * 2 * FEW > room { Err(Limit::Memory) } else { Ok((MOST_CELLS.min(room / 8) / cells).max(FEW)) }
}

/// A move that leaves the opponent with `outcome`, among the first `most` of each part. The smaller positions are
/// tried first, and all get a little work before any gets much, so an endless branch does not hold it up.
pub(crate) fn move_to(oracle: &mut impl Oracle, sum: &Sum, outcome: Outcome, most: usize) -> Result<Option<Move>> {
    if outcome == Outcome::Loss
        && let Some(values) = PartValues::of(oracle, sum)?
        && let Some(play) = values.winning_move(oracle, sum, most)?
    {
        return Ok(Some(play));
    }
    let most = most.min(most_moves(sum, oracle.solver().budget())?);
    for round in 0..20 {
        // The search that settled `sum` has left such a move in its table, so the first rounds only look there.
        let (limit, work) = (most.min(512 << (3 * round.min(6))), if round < 2 { 0 } else { 1 << (2 * round + 8) });
        let mut more_to_try = false;
        for part in 0..sum.len() {
            let mut listed = Listed::of(oracle.solver(), sum, part, limit)?;
            more_to_try |= listed.listing == Listing::Cut && listed.failure.is_none() && limit < most;
            if listed.listing == Listing::Cut && outcome == Outcome::Loss {
                listed.moves.extend(oracle.candidates(&sum[part])?);
            }
            listed.moves.sort_by_cached_key(bulk);
            for leaves in listed.moves {
                oracle.solver().budget().check()?;
                match within(oracle, work, |oracle| oracle.outcome_of(&after(sum, part, &leaves))) {
                    Ok(Some(found)) if found == outcome => {
                        return Ok(Some(Move::new(oracle.solver(), sum, part, leaves, 0)));
                    }
                    Ok(None) => more_to_try = true,
                    Ok(Some(_)) | Err(Error::Rules(_)) => {}
                    Err(error) => return Err(error),
                }
            }
        }
        if !more_to_try {
            break;
        }
    }
    Ok(None)
}
