//! Guesses the box that play stays in, and the way that it goes there. A wrong guess costs only time.
//!
//! The guess begins as the least box around the positions nearest to the question. Where those take a field beyond the
//! question, as a token on a board or a graph does, the rules are tried ever farther out for as long as their moves go
//! on that way. If they never stop, it is another field that ends the game, and one game is played out.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use hashbrown::HashSet;
use itertools::Itertools;
use lastmove_game::{Error, Field, Kind, Position, Result, Sum};
use lastmove_rules::{Entry, Game, Machine};

use crate::drift::Drifts;

/// How many moves the sample has, and the most that are listed from any other position.
const SAMPLE: usize = 1 << 12;
const MOST_MOVES: usize = 1 << 8;
/// A dense sample holds one in this many of the positions in its box.
const DENSE: u64 = 4;
/// How many positions are tried, to see which way moves go.
const PROBES: usize = 32;
/// No table has a side this long.
const ENDLESS: i64 = 1 << 32;
/// The most moves that are listed to play one game out.
const PLAYOUT: usize = 1 << 16;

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

/// What play from a sum seems to reach.
#[derive(Default)]
pub struct Guess {
    /// The box around it. `None` if it stays between the sum and zero.
    pub beyond: Option<Ranges>,
    /// Whether it reaches most positions on its way.
    pub is_dense: bool,
}

pub fn guess(machine: &mut Machine, fields: &[Field], from: &Sum) -> Result<Guess> {
    let sample = sample(machine, from)?;
    let (Some(own), Some(seen)) = (hull(from), hull(&sample)) else { return Ok(Guess::default()) };
    let (mut ranges, mut goes_beyond) = (own.clone(), false);
    for field in 0..fields.len() {
        let mut ends = [*own[field].start().min(&0), *own[field].end().max(&0)];
        for (end, (seen, sign)) in ends.iter_mut().zip([(*seen[field].start(), -1), (*seen[field].end(), 1)]) {
            if seen.cmp(end) == sign.cmp(&0) {
                let is_open = fields[field].kind == Kind::Int && seen.unsigned_abs() < ENDLESS as u64;
                *end = if is_open { sign * Heading { field, sign }.farthest(machine, &sample)? } else { seen };
                goes_beyond = true;
            }
        }
        ranges[field] = ends[0]..=ends[1];
    }
    let sides = seen.iter().map(|range| range.end().abs_diff(*range.start()).saturating_add(1));
    let is_dense = sides.fold(1, u64::saturating_mul) / DENSE <= sample.len() as u64;
    Ok(Guess { beyond: goes_beyond.then_some(ranges), is_dense })
}

/// An order of the fields in which the moves of some positions of `region` all lead to earlier ones. If there is none,
/// play may well repeat, and retrograde analysis is best served by long rows.
pub fn order(machine: &mut Machine, game: &Game, region: &[RangeInclusive<i64>]) -> Result<Option<Vec<(usize, bool)>>> {
    let (mut drifts, mut random) = (Drifts::default(), fastrand::Rng::with_seed(0));
    for _ in 0..PROBES {
        let words = Vec::from_iter(region.iter().map(|range| random.i64(range.clone())));
        let position = Position::from_words(game.fields(), &words);
        if game.has(Entry::Start) || machine.valid(&position)? {
            let targets = targets(machine, &position, MOST_MOVES)?;
            targets.iter().filter_map(Position::words).for_each(|target| drifts.note(&words, &target));
        }
    }
    let longest = (0..region.len()).max_by_key(|&field| region[field].end().abs_diff(*region[field].start()));
    let longest_last = (0..region.len()).sorted_by_key(|&field| Some(field) == longest);
    Ok(drifts.order(region.len()).or_else(|| Some(longest_last.map(|field| (field, false)).collect())))
}

/// The parts that the first moves leave. There are none where the rules fail, as they may where play never goes.
fn targets(machine: &mut Machine, position: &Position, most: usize) -> Result<Vec<Position>> {
    match machine.moves(position, most) {
        Ok((_, moves)) => Ok(moves.into_iter().flat_map(|sum| sum.0).collect()),
        Err(Error::Rules(_)) => Ok(Vec::new()),
        Err(error) => Err(error),
    }
}

/// The positions nearest to `from`.
fn sample(machine: &mut Machine, from: &Sum) -> Result<Vec<Position>> {
    let (mut waiting, mut left) = (VecDeque::from_iter(from.iter().cloned()), SAMPLE);
    let mut seen: HashSet<Position> = waiting.iter().cloned().collect();
    let mut sample = Vec::new();
    while let Some(position) = waiting.pop_front() {
        if left > 0 {
            let targets = targets(machine, &position, left)?;
            left = left.saturating_sub(targets.len());
            waiting.extend(targets.into_iter().filter(|part| seen.insert(part.clone())));
        }
        sample.push(position);
    }
    Ok(sample)
}

/// One way along one field: up if the sign is 1, and down if it is -1.
#[derive(Clone, Copy)]
struct Heading {
    field: usize,
    sign: i64,
}

impl Heading {
    fn distance(self, position: &Position) -> i64 {
        position[self.field].word().unwrap_or(0).saturating_mul(self.sign)
    }

    /// `position`, moved to this distance.
    fn place(self, position: &Position, distance: i64) -> Position {
        position.with(self.field, Kind::Int.of_word(self.sign * distance))
    }

    /// How far play seems to go.
    fn farthest(self, machine: &mut Machine, sample: &[Position]) -> Result<i64> {
        let Some(lead) = sample.iter().max_by_key(|position| self.distance(position)) else { return Ok(0) };
        match self.gallop(machine, sample, self.distance(lead))? {
            Some(reached) => self.edge(machine, lead, reached),
            None => self.play_out(machine, lead.clone()),
        }
    }

    /// The farthest that a move goes on to, from the sample's positions placed farther out. `None` if there is no end.
    fn gallop(self, machine: &mut Machine, sample: &[Position], mut reached: i64) -> Result<Option<i64>> {
        let (mut stride, mut has_overshot) = (reached.max(1), false);
        while stride > 0 {
            let before = reached;
            for (back, position) in (0..).zip(sample.iter().step_by(sample.len().div_ceil(PROBES))) {
                // One place may be a dead end, so its neighbours are tried too.
                let distance = before + stride - 1 - back % stride.min(8);
                let targets = targets(machine, &self.place(position, distance), MOST_MOVES)?;
                let onward = targets.iter().map(|target| self.distance(target)).filter(|&next| next > distance);
                reached = onward.fold(reached, i64::max);
            }
            if reached >= ENDLESS {
                return Ok(None);
            }
            has_overshot |= reached == before;
            stride = if has_overshot { stride / 2 } else { 2 * stride };
        }
        Ok(Some(reached))
    }

    /// How far one game goes, in which each move goes as far as it can.
    fn play_out(self, machine: &mut Machine, mut position: Position) -> Result<i64> {
        let (mut reached, mut left) = (self.distance(&position), PLAYOUT);
        while left > 0 {
            let targets = targets(machine, &position, left)?;
            left = left.saturating_sub(targets.len());
            let Some(next) = targets.into_iter().max_by_key(|target| self.distance(target)) else { break };
            (reached, position) = (reached.max(self.distance(&next)), next);
        }
        Ok(reached)
    }

    /// The last distance at which the rules work, if they fail a little past `good`, as at the last node of a graph.
    fn edge(self, machine: &mut Machine, position: &Position, mut good: i64) -> Result<i64> {
        let mut bad = good + good / 8 + 2;
        let mut fails = |distance: i64| match machine.moves(&self.place(position, distance), 1) {
            Err(Error::Rules(_)) => Ok(true),
            listed => listed.map(|_| false),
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
}
