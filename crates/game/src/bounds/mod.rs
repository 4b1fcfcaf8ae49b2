//! A problem's limits on its input, as every command takes them.
//!
//! ```
//! use lastmove_game::{Bounds, Field, Kind, notation};
//!
//! let pairs = Kind::Sequence(Box::new(Kind::Record(vec![Kind::Int, Kind::Int])));
//! let fields = [Field { name: "cells".into(), kind: pairs }];
//! let bounds = Bounds::parse(&["cells=1..1e9", "cells[i][1]=0..1", "len(cells)=1..100"], &fields)?;
//! assert!(bounds.contains(&fields, &notation::position("[(7, 0), (9, 1)]", &fields)?));
//! assert!(!bounds.contains(&fields, &notation::position("[(0, 1)]", &fields)?));
//! # Ok::<(), lastmove_game::Error>(())
//! ```

mod parser;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use crate::{Alphabet, Field, Kind, Place, Position, Value, quote};

type Range = RangeInclusive<i64>;

/// Ranges for the integers, lengths and characters in a question, and for the cases of one input. What has none is
/// limited only by the game's `valid`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    /// Its parts are the fields.
    question: Extent,
    /// How many cases an input holds.
    pub cases: Option<Range>,
    pub totals: Vec<Total>,
}

/// The limits on the values at one [`Place`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    /// Of an integer or a truth value.
    pub values: Option<Range>,
    /// Of a string, a collection or a tree.
    pub len: Option<Range>,
    pub alphabet: Option<Alphabet>,
    parts: Vec<Extent>,
}

/// The most that an integer field, or the length of any other, may add up to over the cases of one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Total {
    pub field: usize,
    pub most: i64,
}

impl Bounds {
    /// The greatest length of a collection or string, and size of a tree, in a range or a judge's input.
    pub const LONGEST: usize = 1_000_000_000;

    /// A range for each field, where all are integers or truth values.
    pub fn of_words(ranges: impl IntoIterator<Item = Range>) -> Self {
        let parts = ranges.into_iter().map(|range| Extent { values: Some(range), ..Extent::default() }).collect();
        Self { question: Extent { parts, ..Extent::default() }, ..Self::default() }
    }

    pub fn field(&self, field: usize) -> &Extent {
        self.question.part(field)
    }

    pub fn at(&self, place: &Place) -> &Extent {
        place.path.iter().fold(self.field(place.field), |extent, &part| extent.part(part))
    }

    pub fn at_mut(&mut self, place: &Place) -> &mut Extent {
        place.path.iter().fold(self.question.part_mut(place.field), |extent, &part| extent.part_mut(part))
    }

    /// The narrowest range that holds every integer in a field, if each has a range.
    pub fn integers(&self, fields: &[Field], field: usize) -> Option<Range> {
        let places = Place::of_field(field).and_inside(fields).into_iter();
        let ranges =
            places.filter(|place| *place.kind(fields) == Kind::Int).map(|place| self.at(&place).values.clone());
        ranges.reduce(|a, b| a.zip(b).map(|(a, b)| *a.start().min(b.start())..=*a.end().max(b.end())))?
    }

    /// The largest magnitude among the ends of the fields' own ranges, or 0.
    pub fn reach(&self) -> u64 {
        self.question.reach()
    }

    pub fn contains(&self, fields: &[Field], question: &Position) -> bool {
        let is_within = |(at, value): (usize, &Value)| self.field(at).contains(&fields[at].kind, value);
        question.iter().enumerate().all(is_within)
            && self.totals.iter().all(|total| total.share(question) <= total.most)
    }

    /// The conditions of [`Bounds::contains`] but for the totals, as Python expressions in the fields.
    pub fn conditions(&self, fields: &[Field]) -> Vec<String> {
        let of_field = |(at, Field { name, kind }): (usize, &Field)| self.field(at).conditions(kind, name);
        fields.iter().enumerate().flat_map(of_field).collect()
    }
}

impl Total {
    /// What one case adds to the total.
    pub fn share(&self, question: &Position) -> i64 {
        question[self.field].measure()
    }
}

impl Extent {
    /// The limits on one of [`Kind::parts`].
    pub fn part(&self, part: usize) -> &Self {
        static UNLIMITED: Extent = Extent { values: None, len: None, alphabet: None, parts: Vec::new() };
        self.parts.get(part).unwrap_or(&UNLIMITED)
    }

    fn part_mut(&mut self, part: usize) -> &mut Self {
        self.parts.resize(self.parts.len().max(part + 1), Self::default());
        &mut self.parts[part]
    }

    fn reach(&self) -> u64 {
        let ends = [&self.values, &self.len].into_iter().flatten().map(|range| range.end().unsigned_abs());
        ends.chain(self.parts.iter().map(Self::reach)).max().unwrap_or(0)
    }

    pub fn contains(&self, kind: &Kind, value: &Value) -> bool {
        let range = if kind.is_word() { &self.values } else { &self.len };
        let is_spelt_right = match (value, &self.alphabet) {
            (Value::Str(text), Some(alphabet)) => text.chars().all(|letter| alphabet.has(letter)),
            _ => true,
        };
        let holds = |(at, item): (usize, &Value)| self.part(kind.part_at(at)).contains(kind.item_at(at), item);
        range.as_ref().is_none_or(|range| range.contains(&value.measure()))
            && is_spelt_right
            && value.items().iter().enumerate().all(holds)
    }

    fn conditions(&self, kind: &Kind, name: &str) -> Vec<String> {
        let between = |range: &Range, subject: &str| match (range.start(), range.end()) {
            (low, high) if low == high => format!("{subject} == {low}"),
            (low, &i64::MAX) => format!("{low} <= {subject}"),
            (low, high) => format!("{low} <= {subject} <= {high}"),
        };
        let mut conditions = Vec::new();
        conditions.extend(self.values.iter().map(|range| between(range, name)));
        conditions.extend(self.len.iter().map(|range| between(range, &format!("len({name})"))));
        // A name of its own for each depth.
        let item = format!("{}_item", name.replace(['[', ']'], "_"));
        if let Some(alphabet) = &self.alphabet {
            conditions.push(format!("all({item} in {} for {item} in {name})", quote(&String::from_iter(&**alphabet))));
        }
        for (at, (extent, part)) in self.parts.iter().zip(kind.parts()).enumerate() {
            if kind.item().is_none() {
                conditions.extend(extent.conditions(part, &format!("{name}[{at}]")));
            } else if let inner @ [_, ..] = &extent.conditions(part, &item)[..] {
                conditions.push(format!("all({} for {item} in {name})", inner.join(" and ")));
            }
        }
        conditions
    }
}
