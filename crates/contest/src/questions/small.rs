//! The smallest questions, with their answers.

use itertools::Itertools;
use lastmove_game::{Bounds, Error, Limit, Place, Result};
use lastmove_solve::{Questions, Region};

use super::{Referee, Trial, fingerprint};

/// A listing that begins with values this long would never get to any variety.
const LONG: i64 = 16;
const FEW_LETTERS: usize = 3;

/// The `count` questions that are to be asked, then others up to `least` in all, and how many of them are surely the
/// smallest.
///
/// The strings of two letters from `a` to `z` are already 676. So where an alphabet is large, half the questions are the
/// smallest that are spelt with its first few letters.
pub fn questions(referee: &mut Referee, count: usize, least: usize) -> Result<(Vec<Trial>, usize)> {
    let (whole, mut few_letters) = (referee.bounds.clone(), referee.bounds.clone());
    for place in Place::all(&referee.layout.fields) {
        let alphabet = &mut few_letters.at_mut(&place).alphabet;
        if let Some(large) = alphabet.take_if(|alphabet| alphabet.len() > 2 * FEW_LETTERS) {
            *alphabet = Some(large.iter().copied().take(FEW_LETTERS).collect());
        }
    }
    if few_letters == whole {
        return smallest(referee, &whole, count.max(least));
    }
    let (mut small, complete) = smallest(referee, &whole, count.div_ceil(2))?;
    small.extend(smallest(referee, &few_letters, count.max(least))?.0);
    Ok((small.into_iter().unique_by(|trial| fingerprint(&trial.case)).collect(), complete))
}

/// The valid questions within `bounds`, smallest first. `None` if even the first is too large to list.
pub fn listing(referee: &Referee, bounds: &Bounds) -> Result<Option<Questions>> {
    let mut region = Region::from(bounds.clone());
    for place in Place::all(&referee.layout.fields) {
        let alphabet = &mut region.bounds.at_mut(&place).alphabet;
        *alphabet = alphabet.take().or_else(|| referee.bounds.at(&place).alphabet.clone());
    }
    match Questions::smallest_first(referee.engine.game(), &region, referee.engine.budget()) {
        Err(Error::Limit(Limit::Work)) => Ok(None),
        questions => Ok(Some(questions?.impatient())),
    }
}

/// Up to `count` of the smallest questions within `bounds` that may be asked, and how many surely have no other before
/// them.
fn smallest(referee: &mut Referee, bounds: &Bounds, count: usize) -> Result<(Vec<Trial>, usize)> {
    let is_long = |place: &Place| referee.bounds.at(place).len.as_ref().is_some_and(|len| *len.start() >= LONG);
    let questions =
        if Place::all(&referee.layout.fields).iter().any(is_long) { None } else { listing(referee, bounds)? };
    let Some(mut questions) = questions else { return Ok((Vec::new(), 0)) };
    let (mut found, mut complete) = (Vec::new(), 0);
    // The layout refuses most of the questions of a game whose `valid` leaves the lengths to it.
    for _ in 0..count.saturating_mul(20).max(100_000) {
        let Some(question) = questions.next().transpose()? else { break };
        if !referee.admits(&question)? {
            continue;
        }
        let Some(answer) = referee.answer(&question)? else { break };
        found.push(Trial { case: question.into(), answer });
        complete = if questions.is_complete() { found.len() } else { complete };
        if found.len() == count || referee.is_out_of_time() {
            break;
        }
    }
    Ok((found, complete))
}
