//! Addresses of the parts of a position.

use crate::{Field, Kind, Position, Value};

/// A field, or a place inside one. The items of a collection share one place, so `pairs[i][1]` is a whole column.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub field: usize,
    /// An index into [`Kind::parts`] for each step inwards.
    pub path: Vec<usize>,
}

impl Place {
    pub fn of_field(field: usize) -> Self {
        Self { field, path: Vec::new() }
    }

    /// Every place of these fields, each before those inside it.
    pub fn all(fields: &[Field]) -> Vec<Self> {
        (0..fields.len()).flat_map(|field| Self::of_field(field).and_inside(fields)).collect()
    }

    /// This place, and then every place inside it.
    pub fn and_inside(&self, fields: &[Field]) -> Vec<Self> {
        let inside = (0..self.kind(fields).parts().len()).flat_map(|part| self.part(part).and_inside(fields));
        [self.clone()].into_iter().chain(inside).collect()
    }

    pub fn part(&self, part: usize) -> Self {
        Self { field: self.field, path: [&self.path[..], &[part]].concat() }
    }

    pub fn kind<'a>(&self, fields: &'a [Field]) -> &'a Kind {
        self.path.iter().fold(&fields[self.field].kind, |kind, &part| &kind.parts()[part])
    }

    /// The place as a range names it: `pairs[i][1]`.
    pub fn spell(&self, fields: &[Field]) -> String {
        let Field { name, kind } = &fields[self.field];
        let (mut text, mut kind) = (name.clone(), kind);
        for &part in &self.path {
            text += &if kind.item().is_some() { "[i]".to_owned() } else { format!("[{part}]") };
            kind = &kind.parts()[part];
        }
        text
    }

    /// What `question` holds here.
    pub fn values<'a>(&self, fields: &[Field], question: &'a Position) -> Vec<&'a Value> {
        let (mut values, mut kind) = (vec![&question[self.field]], &fields[self.field].kind);
        for &part in &self.path {
            values = match kind {
                Kind::Record(_) => values.into_iter().map(|record| &record.items()[part]).collect(),
                _ => values.into_iter().flat_map(Value::items).collect(),
            };
            kind = &kind.parts()[part];
        }
        values
    }
}
