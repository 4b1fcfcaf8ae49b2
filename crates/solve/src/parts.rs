//! Play in a sum by the Grundy values of its parts, so that a move costs the same however many parts there are.
//!
//! Let the values have the xor `x`. A move that takes a part from `g` to `h` leaves `x ^ g ^ h`, so it wins exactly
//! when `h = x ^ g`. By the definition of a Grundy value, a part surely has such a move where `x ^ g < g`.

use lastmove_game::{Error, Result, Sum};
use lastmove_rules::Listing;

use crate::moves::{Listed, bulk, most_moves};
use crate::oracle::within;
use crate::{Move, Oracle};

/// Where a sum was settled by its parts, their values are known already. So this much search is enough for them all.
const WORK: u64 = 1 << 16;
/// How many moves of a part are listed, first before a proof is asked and then after.
const LISTINGS: [usize; 2] = [1 << 11, 1 << 16];

/// The Grundy value of each part of a sum.
pub(crate) struct PartValues {
    each: Vec<u64>,
    xor: u64,
}

impl PartValues {
    /// `None` unless there are several parts, and the values of all come quickly.
    pub fn of(oracle: &mut impl Oracle, sum: &Sum) -> Result<Option<Self>> {
        if sum.len() < 2 {
            return Ok(None);
        }
        let each = quickly(oracle, |oracle| sum.iter().map(|part| oracle.grundy_of(&part.clone().into())).collect())?;
        Ok(each.map(|each: Vec<u64>| Self { xor: each.iter().fold(0, |xor, value| xor ^ value), each }))
    }

    /// The value of the whole sum after a move, if what the move leaves has one.
    pub fn after(&self, oracle: &mut impl Oracle, play: &Move) -> Result<Option<u64>> {
        Ok(value(oracle, &play.leaves)?.map(|value| self.xor ^ self.each[play.part] ^ value))
    }

    /// A move to a sum of value 0, if one is found among the first `most` of a part, or by a proof.
    pub fn winning_move(&self, oracle: &mut impl Oracle, sum: &Sum, most: usize) -> Result<Option<Move>> {
        let wanted = |part: usize| self.xor ^ self.each[part];
        let Some(part) = (0..sum.len()).filter(|&part| wanted(part) < self.each[part]).min_by_key(|&part| wanted(part))
        else {
            return Ok(None);
        };
        let most = most.min(most_moves(&sum[part].clone().into(), oracle.solver().budget())?);
        for limit in LISTINGS {
            let Listed { listing, mut moves, .. } = Listed::of(oracle.solver(), sum, part, limit.min(most))?;
            moves.sort_by_cached_key(bulk);
            for leaves in moves {
                oracle.solver().budget().check()?;
                if quickly(oracle, |oracle| value(oracle, &leaves))? == Some(wanted(part)) {
                    return Ok(Some(Move::new(oracle.solver(), sum, part, leaves, 0)));
                }
            }
            if listing != Listing::Cut {
                break;
            }
            if let Some(to) = oracle.proved_move(sum)? {
                let part = sum.iter().zip(to.iter()).take_while(|(old, new)| old == new).count().min(sum.len() - 1);
                let leaves = to[part..].strip_suffix(&sum[part + 1..]).map(|leaves| Sum(leaves.to_vec()));
                if let Some(leaves) = leaves {
                    return Ok(Some(Move::new(oracle.solver(), sum, part, leaves, 0)));
                }
            }
        }
        Ok(None)
    }
}

fn value(oracle: &mut impl Oracle, leaves: &Sum) -> Result<Option<u64>> {
    if leaves.is_empty() { Ok(Some(0)) } else { oracle.grundy_of(leaves) }
}

/// `None` where the search is long, or meets a failure of the rules, which slower ways can then report.
fn quickly<O: Oracle, T>(oracle: &mut O, ask: impl FnOnce(&mut O) -> Result<Option<T>>) -> Result<Option<T>> {
    match within(oracle, WORK, ask) {
        Err(Error::Rules(_)) => Ok(None),
        found => Ok(found?.flatten()),
    }
}
