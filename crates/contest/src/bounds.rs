//! A problem's limits on its input.

use std::ops::RangeInclusive;

use lastmove_game::{Error, Field, Kind, Position, Result, Value};

use crate::input::LONGEST;
use crate::layout::{has_length, holds, items, length};

type Range = RangeInclusive<i64>;

/// Ranges for the integers and the lengths in a question. What has none is limited only by the game's `valid`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds(pub(crate) Vec<FieldBounds>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct FieldBounds {
    /// Of every integer in the field.
    pub values: Option<Range>,
    pub len: Option<Range>,
    /// Of every string or collection inside the field.
    pub width: Option<Range>,
}

#[derive(Clone, Copy)]
enum Measure {
    Values,
    Len,
    Width,
}

impl Bounds {
    pub fn none(fields: &[Field]) -> Self {
        Self(vec![FieldBounds::default(); fields.len()])
    }

    /// What a range can be given for: each field, then the likes of `len(heaps)` and `len(grid[0])`.
    ///
    /// A field's own name stands for the integers in it, or for the length of a string or a tree.
    pub fn names(fields: &[Field]) -> Vec<String> {
        measures(fields).into_iter().map(|(name, ..)| name).collect()
    }

    /// The bounds with a range, or none, for each of [`Bounds::names`].
    pub fn new(fields: &[Field], ranges: &[Option<Range>]) -> Result<Self> {
        let mut bounds = Self::none(fields);
        for ((name, field, measure), range) in measures(fields).into_iter().zip(ranges) {
            let Some(range) = range else { continue };
            let least = i64::from(fields[field].kind == Kind::Tree);
            let entry = match measure {
                Measure::Values => &mut bounds.0[field].values,
                _ if *range.start() < least || *range.end() > LONGEST as i64 => {
                    return Err(Error::Input(format!("`{name}` is a length, so it must be from {least} to {LONGEST}")));
                }
                Measure::Len => &mut bounds.0[field].len,
                Measure::Width => &mut bounds.0[field].width,
            };
            if entry.replace(range.clone()).is_some() {
                return Err(Error::Input(format!("`{name}` has two ranges")));
            }
        }
        Ok(bounds)
    }

    /// The range of every integer in a field, if it has one.
    pub fn integers(&self, field: usize) -> Option<&Range> {
        self.0[field].values.as_ref()
    }

    pub fn contains(&self, question: &Position) -> bool {
        self.0.iter().zip(question.iter()).all(|(bounds, value)| bounds.admit(value, &bounds.len))
    }
}

impl FieldBounds {
    fn admit(&self, value: &Value, len: &Option<Range>) -> bool {
        let within = |range: &Option<Range>, n: i64| range.as_ref().is_none_or(|range| range.contains(&n));
        match value {
            Value::Int(n) => within(&self.values, *n),
            _ => {
                length(value).is_none_or(|found| within(len, found as i64))
                    && items(value).iter().all(|item| self.admit(item, &self.width))
            }
        }
    }
}

fn measures(fields: &[Field]) -> Vec<(String, usize, Measure)> {
    let (mut plain, mut lengths) = (Vec::new(), Vec::new());
    for (field, Field { name, kind }) in fields.iter().enumerate() {
        if has_length(kind) && !has_integers(kind) {
            plain.push((name.clone(), field, Measure::Len));
        } else if *kind != Kind::Bool {
            plain.push((name.clone(), field, Measure::Values));
        }
        if has_length(kind) {
            lengths.push((format!("len({name})"), field, Measure::Len));
        }
        if kind.item().is_some_and(has_length) {
            lengths.push((format!("len({name}[0])"), field, Measure::Width));
        }
    }
    plain.append(&mut lengths);
    plain
}

pub(crate) fn has_integers(kind: &Kind) -> bool {
    holds(kind, &Kind::Int)
}
