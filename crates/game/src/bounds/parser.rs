//! Reads ranges: `1..8`, `n=1..1e9`, `len(a)=3`, `pairs[i][1]=0..1`, `alphabet=a-z`, `cases=1..100`, `sum(n)=..2e5`.
//!
//! A range on a place also holds for the places inside it, unless they have one of their own.

use super::{Bounds, Range, Total};
use crate::{Alphabet, Error, Field, Kind, Place, Result, notation};

/// What a range is given for.
#[derive(Clone, Debug, PartialEq)]
enum Subject {
    Values(Place),
    Len(Place),
    /// Of the strings at a place, or of all.
    Alphabet(Option<Place>),
    Cases,
    Total(usize),
}

impl Subject {
    /// Ranges are applied in this order, so that one for a narrower place has the last word.
    fn depth(&self) -> usize {
        match self {
            Self::Values(place) | Self::Len(place) | Self::Alphabet(Some(place)) => 1 + place.path.len(),
            _ => 0,
        }
    }
}

impl Bounds {
    /// Reads ranges for a question with these fields. Those without a name go, in order, to the fields that have none.
    pub fn parse(ranges: &[impl AsRef<str>], fields: &[Field]) -> Result<Self> {
        let explain = |text: &str, cause: String| Error::Input(format!("the range `{text}`: {cause}"));
        let mut texts: Vec<_> = ranges.iter().map(|text| (text.as_ref(), split(text.as_ref()))).collect();
        texts.sort_by_key(|(_, (name, _))| name.is_none());

        let mut given: Vec<(Subject, &str, &str)> = Vec::new();
        for (text, (name, value)) in texts {
            let is_free = |subject: &Subject| given.iter().all(|(other, ..)| other != subject);
            let subject = match name {
                Some(name) => subject(name, fields),
                None => range(value).and_then(|range| next_subject(&range, fields, is_free)),
            };
            let subject = subject.map_err(|cause| explain(text, cause))?;
            if !is_free(&subject) {
                return Err(Error::Input(format!("`{}` has two ranges", name.unwrap_or_default())));
            }
            given.push((subject, value, text));
        }

        given.sort_by_key(|(subject, ..)| subject.depth());
        let mut bounds = Self::default();
        for (subject, value, text) in given {
            bounds.set(subject, value, fields).map_err(|cause| explain(text, cause))?;
        }
        Ok(bounds)
    }

    fn set(&mut self, subject: Subject, text: &str, fields: &[Field]) -> Result<(), String> {
        match subject {
            Subject::Values(place) => {
                let (range, kind) = (range(text)?, place.kind(fields));
                let word = if kind.holds(&Kind::Int) { Kind::Int } else { Kind::Bool };
                for place in place.and_inside(fields).iter().filter(|place| *place.kind(fields) == word) {
                    self.at_mut(place).values = Some(range.clone());
                }
            }
            Subject::Len(place) => {
                let (range, least) = (range(text)?, i64::from(*place.kind(fields) == Kind::Tree));
                if *range.start() < least || *range.end() > Self::LONGEST as i64 {
                    return Err(format!("it is a length, so it must be from {least} to {}", Self::LONGEST));
                }
                // A row's length also stands for the lengths inside the row.
                let places = if place.path.is_empty() { vec![place] } else { place.and_inside(fields) };
                for place in places.iter().filter(|place| place.kind(fields).has_length()) {
                    self.at_mut(place).len = Some(range.clone());
                }
            }
            Subject::Alphabet(place) => {
                let alphabet = Alphabet::parse(text)?;
                let mut places = place.map_or_else(|| Place::all(fields), |place| place.and_inside(fields));
                places.retain(|place| *place.kind(fields) == Kind::Str);
                if places.is_empty() {
                    return Err("there is no string to spell with it".into());
                }
                places.iter().for_each(|place| self.at_mut(place).alphabet = Some(alphabet.clone()));
            }
            Subject::Cases => {
                let range = range(text)?;
                if *range.start() < 1 {
                    return Err("an input holds at least one case".into());
                }
                self.cases = Some(range);
            }
            Subject::Total(field) => {
                let most = *range(text.strip_prefix("..").unwrap_or(text))?.end();
                self.totals.push(Total { field, most });
            }
        }
        Ok(())
    }
}

/// The name of a range, if it has one, and what follows its `=`.
fn split(text: &str) -> (Option<&str>, &str) {
    match text.split_once('=') {
        Some((name, value)) if !name.ends_with("..") => (Some(name.trim()), value),
        _ => (None, text),
    }
}

fn range(text: &str) -> Result<Range, String> {
    let (low, high) = text.split_once("..=").or_else(|| text.split_once("..")).unwrap_or((text, text));
    let advice = match text.trim().starts_with(char::is_alphabetic) {
        true => "write a range as 1..8 or a=0..20, and the characters of strings as alphabet=a-z",
        false => "write a range as 1..8 or a=0..20",
    };
    let end = |end| notation::integer(end).map_err(|error| format!("{error}; {advice}"));
    let (low, high) = (end(low)?, end(high)?);
    if low > high {
        return Err(format!("the range is empty, as {low} is greater than {high}"));
    }
    Ok(low..=high)
}

/// What a range without a name is for: a field, and after those a length. A truth value takes only 0 and 1.
fn next_subject(range: &Range, fields: &[Field], is_free: impl Fn(&Subject) -> bool) -> Result<Subject, String> {
    let is_binary = *range.start() >= 0 && *range.end() <= 1;
    let places = (0..fields.len()).map(Place::of_field);
    let plain = places.clone().filter(|place| is_binary || *place.kind(fields) != Kind::Bool);
    let rows = |place: Place| place.kind(fields).item().map(|_| place.part(0));
    let lengths = places.flat_map(|place| [Some(place.clone()), rows(place)]).flatten();
    let lengths = lengths.filter(|place| place.kind(fields).has_length()).map(Subject::Len);
    plain.map(|place| bare(place, fields)).chain(lengths).find(is_free).ok_or_else(|| {
        let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
        format!("too many ranges: there can be one for each of {}", names.join(", "))
    })
}

/// A place's own name stands for the integers in it, or where it has none for its length.
fn bare(place: Place, fields: &[Field]) -> Subject {
    let kind = place.kind(fields);
    if kind.has_length() && !kind.holds(&Kind::Int) { Subject::Len(place) } else { Subject::Values(place) }
}

fn subject(name: &str, fields: &[Field]) -> Result<Subject, String> {
    let name: String = name.split_whitespace().collect();
    let is_field = fields.iter().any(|field| field.name == name);
    if let Some(inner) = argument(&name, "len") {
        return sized_place(inner, fields).map(Subject::Len);
    }
    if let Some(inner) = argument(&name, "alphabet") {
        return Ok(Subject::Alphabet(Some(place(inner, fields, false)?)));
    }
    if let Some(inner) = argument(&name, "sum") {
        return match subject(inner, fields)? {
            Subject::Len(place) if place.path.is_empty() => Ok(Subject::Total(place.field)),
            Subject::Values(place) if fields[place.field].kind == Kind::Int => Ok(Subject::Total(place.field)),
            _ => Err("a total is that of an integer field or of a field's length, as in sum(n) or sum(len(a))".into()),
        };
    }
    Ok(match &*name {
        "alphabet" if !is_field => Subject::Alphabet(None),
        "cases" if !is_field => Subject::Cases,
        _ => bare(place(&name, fields, false)?, fields),
    })
}

/// What stands between the brackets of a call of `function`.
fn argument<'a>(text: &'a str, function: &str) -> Option<&'a str> {
    text.strip_prefix(function)?.strip_prefix('(')?.strip_suffix(')')
}

fn sized_place(text: &str, fields: &[Field]) -> Result<Place, String> {
    let place = place(text, fields, true)?;
    match place.kind(fields) {
        kind if kind.has_length() => Ok(place),
        kind => Err(format!("`{text}` is of type {kind}, which has no length to choose")),
    }
}

/// With `first_for_all`, `[0]` means every item, as it does in the width of a grid: `len(grid[0])`.
fn place(text: &str, fields: &[Field], first_for_all: bool) -> Result<Place, String> {
    let mut steps = text.split('[');
    let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
    let field = notation::field_index(steps.next().unwrap_or_default(), &names).map_err(|error| error.to_string())?;
    let mut place = Place::of_field(field);
    for step in steps {
        let index = step.strip_suffix(']').ok_or("a `[` is not closed")?;
        let (kind, name) = (place.kind(fields), place.spell(fields));
        place = match (kind, index.parse::<usize>()) {
            (Kind::Record(kinds), Ok(part)) if part < kinds.len() => place.part(part),
            (Kind::Record(kinds), _) => {
                return Err(format!("`{name}` has {} parts, which are numbered from 0", kinds.len()));
            }
            _ if kind.item().is_none() => return Err(format!("`{name}` is of type {kind}, which has no items")),
            (_, Ok(0)) if first_for_all => place.part(0),
            _ if index.chars().all(char::is_alphabetic) => place.part(0),
            _ => {
                let column = if matches!(kind.item(), Some(Kind::Record(_))) { "[0]" } else { "" };
                return Err(format!("the items of `{name}` share one range, so write `{name}[i]{column}`"));
            }
        };
    }
    Ok(place)
}
