//! The ranges that a table's questions are taken from.

use std::ops::RangeInclusive;

use lastmove_game::{Bounds, Budget, Field, Graph, Kind, Place, Result, Structure};
use lastmove_rules::Game;

use super::domain::{Domain, joint_sizes};
use super::{Questions, Space, alphabets};

/// A default table has at least this many rows, if it can.
const FEW_ROWS: usize = 8;
/// A default table of strings, tuples or trees has at most this many rows, if it can.
const MANY_ROWS: usize = 130;
/// How many integers a default table gives each field, by the number of fields that vary.
const SIDES: [i64; 6] = [1, 40, 16, 6, 4, 3];
const MOST_CELLS: f64 = 1e6;

/// A set of questions: those that `valid` accepts, within ranges and up to a size.
///
/// The size of a question is that of its largest field. An integer's is its distance from the start of its range,
/// or without a range from 0. A string's is its length and a tree's its number of nodes. A tuple's, set's or
/// heaps' is the greater of its length and the size of its largest item. A value or a length that `valid` fixes
/// has size 0, and one that it keeps beyond 64 counts from that bound. A graph is as large as its number of nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Region {
    pub bounds: Bounds,
    /// The largest size of whatever the bounds leave open.
    pub size: Option<u64>,
}

impl From<Bounds> for Region {
    fn from(bounds: Bounds) -> Self {
        Self { bounds, size: None }
    }
}

impl Region {
    pub fn up_to(size: u64) -> Self {
        Self { bounds: Bounds::default(), size: Some(size) }
    }

    /// A range for each field, where all are integers or truth values.
    pub fn of_words(ranges: impl IntoIterator<Item = RangeInclusive<i64>>) -> Self {
        Bounds::of_words(ranges).into()
    }

    /// The range of each field, if all are integers or truth values and have one.
    pub fn words(&self, fields: &[Field]) -> Option<Vec<RangeInclusive<i64>>> {
        (0..fields.len()).map(|field| self.bounds.field(field).values.clone()).collect()
    }

    /// This region, with the alphabet that `valid` accepts for each string that has none.
    pub fn with_alphabets(&self, game: &Game, budget: &Budget) -> Result<Self> {
        let has_strings = game.question().iter().any(|field| field.kind.holds(&Kind::Str));
        if has_strings { self.spelt_in(&Space::new(game, budget)) } else { Ok(self.clone()) }
    }

    pub(super) fn spelt_in(&self, space: &Space) -> Result<Self> {
        Ok(Self { bounds: alphabets::completed(space, &self.bounds)?, size: self.size })
    }

    /// Its alphabets in words, such as `the alphabet 'a-z'`. `None` if it has none.
    pub fn spelling(&self, fields: &[Field]) -> Option<String> {
        alphabets::describe(fields, &self.bounds)
    }

    /// This region, made finite with a size that suits a table on a screen if it is not finite already. Where all
    /// fields are words, each has a range afterwards.
    pub fn or_default(&self, game: &Game, budget: &Budget) -> Result<Self> {
        self.finite_in(&Space::new(game, budget))
    }

    pub(super) fn finite_in(&self, space: &Space) -> Result<Self> {
        let region = self.spelt_in(space)?;
        let (domains, fields) = (space.domains(&region), space.game.question());
        let structures = &space.game.program().structures;
        let is_bounded = |place: &Place| match (place.kind(fields), self.bounds.at(place)) {
            (Kind::Int, extent) => extent.values.is_some() || structures.numbers(place),
            _ if matches!(
                structures.at(place),
                Some(Structure::Graph(Graph { count: Some(_), repeats: false, .. }))
            ) =>
            {
                true
            }
            (kind, extent) => !kind.has_length() || extent.len.is_some(),
        };
        let finite = self.size.is_some() || Place::all(fields).iter().all(is_bounded);
        match domains.iter().map(Domain::words).collect::<Option<Vec<_>>>() {
            Some(limits) if finite => Ok(region.filled(limits)),
            Some(limits) => region.default_box(space, &limits),
            None if finite => Ok(region),
            None => region.default_size(space, &domains),
        }
    }

    /// With these ranges for the fields that have none, all of which are words.
    fn filled(&self, ranges: impl IntoIterator<Item = RangeInclusive<i64>>) -> Self {
        let mut region = self.clone();
        for (field, range) in ranges.into_iter().enumerate() {
            region.bounds.at_mut(&Place::of_field(field)).values.get_or_insert(range);
        }
        region
    }

    /// Starts each field at 0 or the nearest that `valid` allows, and widens both ways while rows are scarce.
    fn default_box(&self, space: &Space, limits: &[RangeInclusive<i64>]) -> Result<Self> {
        let varies =
            |&at: &usize| self.bounds.field(at).values.is_none() && limits[at].end().abs_diff(*limits[at].start()) > 1;
        let varying = (0..limits.len()).filter(varies).count();
        let first = SIDES.get(varying).copied().unwrap_or(2);
        let around = |side: i64| {
            self.filled(limits.iter().map(|limit| {
                let (low, high) = (*limit.start(), *limit.end());
                let start = high.saturating_sub(side - 1).min(0).max(low);
                let from = if side == first && low < -side { start } else { low.max(start.saturating_sub(side)) };
                from..=high.min(start.saturating_add(side - 1))
            }))
        };
        let (mut side, mut best_side, mut most_rows) = (first, first, 0);
        while varying > 0 && most_rows < FEW_ROWS && (side as f64).powi(varying as i32) < MOST_CELLS {
            let (rows, _) = around(side).rows(space, FEW_ROWS)?;
            if rows > most_rows {
                (best_side, most_rows) = (side, rows);
            }
            side *= 2;
        }
        Ok(around(best_side))
    }

    /// The largest size whose rows fit on a screen. Integers start from 0 if that leaves any rows, as a `valid` that
    /// says nothing of signs seldom means to allow negative heaps.
    fn default_size(&self, space: &Space, domains: &[Domain]) -> Result<Self> {
        let (sizes, fields) = (joint_sizes(domains), space.game.question());
        let mut signed = Place::all(fields);
        signed.retain(|place| *place.kind(fields) == Kind::Int && domains[place.field].is_signed());
        signed.retain(|place| !space.game.program().structures.numbers(place));

        let mut best = Self { size: Some(*sizes.start().min(sizes.end())), ..self.clone() };
        let mut most_rows = 0;
        for from_zero in [&signed[..], &[]] {
            for size in sizes.clone().take(SIDES[1] as usize) {
                let mut region = Self { size: Some(size), ..self.clone() };
                for place in from_zero {
                    region.bounds.at_mut(place).values.get_or_insert(0..=size as i64);
                }
                let (rows, listing) = region.rows(space, MANY_ROWS + 1)?;
                let is_whole = listing.is_exhausted() && listing.is_complete();
                let is_ample = listing.is_exhausted() || rows > MANY_ROWS;
                if rows > most_rows && (is_whole || most_rows == 0 || most_rows < FEW_ROWS && is_ample) {
                    (best, most_rows) = (region, rows);
                }
                if !listing.is_exhausted() || !is_whole && most_rows >= FEW_ROWS {
                    break;
                }
            }
            if most_rows > 0 || signed.is_empty() {
                break;
            }
        }
        Ok(best)
    }

    /// Counts the rows up to `most`, and returns the listing as it then stands.
    fn rows(&self, space: &Space, most: usize) -> Result<(usize, Questions)> {
        let mut questions = space.list(self)?.impatient();
        let rows = questions.by_ref().take(most).try_fold(0, |rows, row| row.map(|_| rows + 1))?;
        Ok((rows, questions))
    }
}
