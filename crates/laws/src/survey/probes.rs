//! Sends small questions far out in one direction.
//!
//! A question that is large in every way is beyond search, but one large heap among few is cheap. So a probe takes one
//! of the smallest questions, and raises one of its numbers, or two together, or a length, through the
//! [landmarks](super::landmarks) until search gives out. That finds the cap of 100 stones in a game that is Nim on
//! every listed question.

use fastrand::Rng;
use itertools::Itertools;
use lastmove_game::{Field, Position, Result, Value};

use super::{Survey, landmarks};
use crate::question::{count_numbers, renumbered};

/// The time is shared among at most this many probes.
const MOST_PROBES: usize = 14;
/// They start from so many of the smallest questions.
const ORIGINS: usize = 48;
/// A law may factorise a number by trial division, and must stay quick to check.
const LARGEST_NUMBER: i64 = 1_000_000_000_000;
const LONGEST: i64 = 300;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Direction {
    /// The integer at this place.
    Number(usize),
    /// That one and the next, which stay at most one apart.
    Neighbours(usize),
    /// The length of this field.
    Length(usize),
}

impl Direction {
    fn all(question: &Position, fields: &[Field]) -> Vec<Self> {
        let numbers = count_numbers(question);
        let can_lengthen = |&at: &usize| match &question[at] {
            Value::Str(text) => !text.is_empty(),
            value => fields[at].kind.item().is_some() && !value.items().is_empty(),
        };
        let lengths = (0..fields.len()).filter(can_lengthen).map(Self::Length);
        (0..numbers).map(Self::Number).chain(lengths).chain((1..numbers).map(|at| Self::Neighbours(at - 1))).collect()
    }

    fn moved(self, origin: &Position, fields: &[Field], to: i64, rng: &mut Rng) -> Position {
        match self {
            Self::Number(place) => renumbered(origin, fields, |at, n| if at == place { to } else { n }),
            Self::Neighbours(first) => renumbered(origin, fields, |at, n| match at.checked_sub(first) {
                Some(0) => to,
                Some(1) => to + rng.i64(0..=1),
                _ => n,
            }),
            Self::Length(field) => {
                let mut question = origin.clone();
                question.0[field] = match &origin[field] {
                    Value::Str(text) => Value::Str(text.chars().cycle().take(to as usize).collect()),
                    value => {
                        fields[field].kind.collect(value.items().iter().cycle().take(to as usize).cloned().collect())
                    }
                };
                question
            }
        }
    }
}

impl Survey {
    pub(super) fn probe(&mut self, time: u64) -> Result<()> {
        let (game, rng) = (self.solver.game().clone(), &mut Rng::with_seed(0));
        let (fields, landmarks) = (game.question(), landmarks::all(&game));
        let origins = self.listed_rows().take(ORIGINS).map(|row| row.question.clone()).collect_vec();
        let probes =
            origins.iter().flat_map(|origin| Direction::all(origin, fields).into_iter().map(move |it| (origin, it)));
        // The smallest questions come first, but a direction that has had its probes makes way for others.
        let by_direction = probes.enumerate().into_group_map_by(|(_, (_, direction))| *direction);
        let ranked = by_direction.into_values().flat_map(|probes| probes.into_iter().enumerate());
        let probes = ranked.sorted_by_key(|&(rank, (order, _))| (rank * 4 + order, order)).map(|(_, (_, probe))| probe);
        let probes = probes.take(if self.is_one_number() { 1 } else { MOST_PROBES }).collect_vec();

        for &(origin, direction) in &probes {
            let most = if matches!(direction, Direction::Length(_)) { LONGEST } else { LARGEST_NUMBER };
            let stops = landmarks::ladder(most, rng).into_iter().merge(landmarks.iter().copied()).dedup();
            self.within(time / probes.len() as u64, |survey| {
                for stop in stops.take_while(|&stop| stop <= most) {
                    survey.solver.budget().check()?;
                    survey.ask_if_valid(direction.moved(origin, fields, stop, rng))?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}
