//! Guesses the box that play stays in, where it goes beyond the question: a token on a graph, say.
//!
//! The guess is the least box around the first few thousand positions. Such a sample falls a little short of the edge of
//! a board, and the rules fail past that edge, so it is found by bisection. A wrong guess costs only time.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use hashbrown::HashSet;
use lastmove_game::{Error, Field, Kind, Position, Result, Sum};
use lastmove_rules::Machine;

/// How many moves the sample has.
const SAMPLE: usize = 1 << 14;

pub type Ranges = Vec<RangeInclusive<i64>>;

/// The least box around the parts.
pub fn hull(parts: &[Position]) -> Option<Ranges> {
    let range = |field: usize| {
        let words = || parts.iter().filter_map(|part| part[field].word());
        Some(words().min()?..=words().max()?)
    };
    (0..parts.first()?.len()).map(range).collect()
}

/// The least box around both.
pub fn joined(a: &[RangeInclusive<i64>], b: &[RangeInclusive<i64>]) -> Ranges {
    a.iter().zip(b).map(|(a, b)| *a.start().min(b.start())..=*a.end().max(b.end())).collect()
}

pub fn guess(machine: &mut Machine, fields: &[Field], from: &Sum) -> Result<Option<Ranges>> {
    let sample = sample(machine, from)?;
    let Some(mut ranges) = hull(&sample) else { return Ok(None) };
    for field in (0..fields.len()).filter(|&field| fields[field].kind == Kind::Int) {
        let Some(farthest) = sample.iter().filter_map(Position::words).max_by_key(|words| words[field]) else {
            continue;
        };
        ranges[field] = *ranges[field].start()..=edge(machine, farthest, field)?;
    }
    Ok(Some(ranges))
}

/// The positions nearest to `from`.
fn sample(machine: &mut Machine, from: &Sum) -> Result<Vec<Position>> {
    let (mut waiting, mut left) = (VecDeque::from_iter(from.iter().cloned()), SAMPLE);
    let mut seen: HashSet<Position> = waiting.iter().cloned().collect();
    let mut sample = Vec::new();
    while let Some(position) = waiting.pop_front() {
        if left > 0 {
            let moves = match machine.moves(&position, left) {
                Ok((_, moves)) => moves,
                Err(Error::Rules(_)) => continue,
                Err(error) => return Err(error),
            };
            left = left.saturating_sub(moves.len());
            waiting.extend(moves.into_iter().flat_map(|sum| sum.0).filter(|part| seen.insert(part.clone())));
        }
        sample.push(position);
    }
    Ok(sample)
}

/// The last value of a field at which the rules work, if they fail a little past `position`. Otherwise its own.
fn edge(machine: &mut Machine, mut position: Vec<i64>, field: usize) -> Result<i64> {
    let mut good = position[field];
    let mut bad = good.saturating_add(good.max(0) / 8 + 2);
    let mut fails = |word: i64| {
        position[field] = word;
        match machine.word_moves(&position, 1) {
            Err(Error::Rules(_)) => Ok(true),
            listed => listed.map(|_| false),
        }
    };
    if !fails(bad)? {
        return Ok(good);
    }
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        if fails(middle)? { bad = middle } else { good = middle }
    }
    Ok(good)
}
