//! What all the valid values of a field have had in common so far.
//!
//! Of the 10^10 tuples of size 10, one in 50,000 is a Chomp board. So once a size is too large to try in full, its
//! domain is narrowed to what keeps the pattern of all smaller valid questions.

use std::collections::BTreeSet;

use itertools::Itertools;
use lastmove_game::{Kind, Value};

use super::arrangements::Order;
use super::domain::{Domain, Values};

/// Fewer items than this, or items that are all equal, say too little about their order.
const TELLING_LENGTH: usize = 3;
/// How many values are tried in the place of each item.
const MOST_REPLACEMENTS: usize = 64;

#[derive(Clone)]
pub struct Pattern {
    order: Order,
    even: bool,
    longest: usize,
    telling: bool,
    negative: bool,
    positive: bool,
    letters: BTreeSet<char>,
}

impl Default for Pattern {
    fn default() -> Self {
        let order = Order { rising: true, falling: true, distinct: true };
        Self {
            order,
            even: true,
            longest: 0,
            telling: false,
            negative: false,
            positive: false,
            letters: BTreeSet::new(),
        }
    }
}

impl Pattern {
    pub fn see(&mut self, value: &Value) {
        if let Value::Tuple(items) | Value::Set(items) = value {
            self.longest = self.longest.max(items.len());
            self.telling |= items.len() >= TELLING_LENGTH && !items.iter().all_equal();
            self.even &= items.iter().map(Value::length).all_equal();
            self.order = self.order.kept_by(items);
        }
        self.see_inside(value);
    }

    fn see_inside(&mut self, value: &Value) {
        match value {
            Value::Int(n) => *(if *n < 0 { &mut self.negative } else { &mut self.positive }) = true,
            Value::Str(text) => text.chars().for_each(|letter| _ = self.letters.insert(letter)),
            Value::Tuple(items) | Value::Set(items) => items.iter().for_each(|item| self.see_inside(item)),
            Value::Bool(_) | Value::Tree(_) => {}
        }
    }

    pub fn narrow(&self, domain: &mut Domain) {
        if let Domain::Items { order, even, item, .. } = domain {
            *order = if self.telling { self.order } else { *order };
            *even = self.even && self.longest > 1 && item.lengths().is_some();
        }
        if domain.words().is_none() {
            self.narrow_inside(domain);
        }
    }

    fn narrow_inside(&self, domain: &mut Domain) {
        match domain {
            Domain::Int(interval) if self.positive && !self.negative => interval.low = interval.low.max(0),
            Domain::Text(_, alphabet) if self.letters.len() > 1 => {
                alphabet.retain(|letter| self.letters.contains(letter))
            }
            Domain::Record(parts) => parts.iter_mut().for_each(|part| self.narrow_inside(part)),
            Domain::Items { item, .. } => self.narrow_inside(item),
            _ => {}
        }
    }
}

impl Domain {
    /// Whether `value` is still in this domain, given that it was before [`Pattern::narrow`].
    pub fn admits(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Int(interval), Value::Int(n)) => interval.low <= *n,
            (Self::Text(_, alphabet), Value::Str(text)) => text.chars().all(|letter| alphabet.contains(&letter)),
            (Self::Record(parts), Value::Tuple(values)) => parts.iter().zip(values).all(|(part, v)| part.admits(v)),
            (Self::Items { item, order, even, .. }, Value::Tuple(items) | Value::Set(items)) => {
                order.kept_by(items) == *order
                    && (!even || items.iter().map(Value::length).all_equal())
                    && items.iter().all(|value| item.admits(value))
            }
            _ => true,
        }
    }

    /// The values of at most this size that differ from `value` in one item or character, or by a swap of two.
    pub fn neighbours(&self, value: &Value, size: u64) -> Values {
        fn edits<T: Clone>(items: Vec<T>, others: Vec<T>) -> impl Iterator<Item = Vec<T>> {
            let choices = others.into_iter().map(Some).chain([None]).collect_vec();
            choices.into_iter().cartesian_product(0..items.len()).map(move |(other, at)| {
                let mut edited = items.clone();
                match other {
                    Some(other) => edited[at] = other,
                    None => edited.swap(at, at.saturating_sub(1)),
                }
                edited
            })
        }
        match (self, value) {
            (Self::Text(_, alphabet), Value::Str(text)) => Box::new(
                edits(text.chars().collect(), alphabet.clone()).map(|text| Value::Str(String::from_iter(text))),
            ),
            (&Self::Items { ref item, order, set, .. }, Value::Tuple(items) | Value::Set(items)) => {
                let edited = edits(items.clone(), item.values(0..=size).take(MOST_REPLACEMENTS).collect());
                Box::new(edited.map(move |items| match (set, order.rising) {
                    (true, _) => Value::set(items),
                    (false, true) => Kind::Heaps.collect(items),
                    (false, false) => Value::Tuple(items),
                }))
            }
            _ => Box::new(std::iter::empty()),
        }
    }
}
