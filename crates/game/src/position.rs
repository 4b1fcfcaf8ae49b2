//! Positions, the values in their fields, and the types of those.

use std::fmt;
use std::ops::Deref;

use crate::{Tree, quote};

/// One parameter of `moves` or `start`. It prints with its annotation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub kind: Kind,
}

/// Whether a position with these fields is a row of machine words.
#[inline]
pub fn are_words(fields: &[Field]) -> bool {
    fields.iter().all(|field| field.kind.is_word())
}

/// The type of a field. It prints as its Python annotation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Int,
    Bool,
    Str,
    /// `tuple[T, ...]`
    Sequence(Box<Kind>),
    /// `tuple[A, B]`
    Record(Vec<Kind>),
    /// `frozenset[T]`
    Set(Box<Kind>),
    /// Integers whose order does not matter.
    Heaps,
    Tree,
}

impl Kind {
    /// Whether a value of this kind is one machine word.
    pub fn is_word(&self) -> bool {
        matches!(self, Self::Int | Self::Bool)
    }

    /// The integer or truth value that `word` stands for.
    pub fn of_word(&self, word: i64) -> Value {
        if *self == Self::Bool { Value::Bool(word != 0) } else { Value::Int(word) }
    }

    /// The kind of each item, for a collection of any length.
    pub fn item(&self) -> Option<&Kind> {
        match self {
            Self::Sequence(item) | Self::Set(item) => Some(item),
            Self::Heaps => Some(&Self::Int),
            _ => None,
        }
    }

    /// The kinds inside this one: one for each item of a record, and one for all the items of a collection.
    pub fn parts(&self) -> &[Kind] {
        match self {
            Self::Record(kinds) => kinds,
            _ => self.item().map_or(&[], std::slice::from_ref),
        }
    }

    /// Which of [`Kind::parts`] the item with this index is.
    pub fn part_at(&self, at: usize) -> usize {
        if matches!(self, Self::Record(_)) { at } else { 0 }
    }

    /// Whether `part` is this kind or one inside it.
    pub fn holds(&self, part: &Kind) -> bool {
        self == part || self.parts().iter().any(|inner| inner.holds(part))
    }

    /// Whether its values come in any length: strings, trees and collections.
    pub fn has_length(&self) -> bool {
        matches!(self, Self::Str | Self::Tree) || self.item().is_some()
    }

    /// The kind of the item at a place in a record or a collection. Any other kind gives itself.
    #[inline]
    pub fn item_at(&self, at: usize) -> &Kind {
        match self {
            Self::Record(kinds) => &kinds[at],
            _ => self.item().unwrap_or(self),
        }
    }

    /// The value of this kind with these items: heaps are sorted, and a set is made distinct.
    pub fn collect(&self, mut items: Vec<Value>) -> Value {
        match self {
            Self::Set(_) => return Value::set(items),
            Self::Heaps => items.sort_unstable_by_key(Value::word),
            _ => {}
        }
        Value::Tuple(items)
    }
}

/// The value of a field. It prints as Python.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    Int(i64),
    Bool(bool),
    Str(String),
    /// A sequence, a record, or heaps, which are sorted.
    Tuple(Vec<Value>),
    /// Sorted and distinct: build it with [`Value::set`].
    Set(Vec<Value>),
    Tree(Tree),
}

impl Value {
    pub fn set(mut members: Vec<Value>) -> Self {
        members.sort_unstable();
        members.dedup();
        Self::Set(members)
    }

    pub fn ints(items: impl IntoIterator<Item = i64>) -> Self {
        Self::Tuple(items.into_iter().map(Self::Int).collect())
    }

    /// The items of a tuple or a set. Any other value has none.
    pub fn items(&self) -> &[Value] {
        match self {
            Self::Tuple(items) | Self::Set(items) => items,
            _ => &[],
        }
    }

    /// Python's `len`.
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Int(_) | Self::Bool(_) => None,
            Self::Str(text) => Some(text.chars().count()),
            Self::Tuple(items) | Self::Set(items) => Some(items.len()),
            Self::Tree(tree) => Some(tree.size()),
        }
    }

    /// The number that a range bounds: the value of an integer or a truth value, and the length of anything else.
    pub fn measure(&self) -> i64 {
        self.word().unwrap_or_else(|| self.length().unwrap_or(0) as i64)
    }

    /// The value of an integer or a truth value, as one word.
    pub fn word(&self) -> Option<i64> {
        match *self {
            Self::Int(n) => Some(n),
            Self::Bool(b) => Some(b.into()),
            _ => None,
        }
    }
}

/// One value for each field: the arguments of `moves`, or a question, which is the arguments of `start`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position(pub Vec<Value>);

impl Position {
    pub fn ints(words: &[i64]) -> Self {
        Self(words.iter().copied().map(Value::Int).collect())
    }

    /// The position whose `fields`, all integers or truth values, hold `words`.
    pub fn from_words(fields: &[Field], words: &[i64]) -> Self {
        Self(fields.iter().zip(words).map(|(field, &word)| field.kind.of_word(word)).collect())
    }

    /// This position with another value in one field.
    #[must_use]
    pub fn with(&self, field: usize, value: Value) -> Self {
        let (before, after) = (&self[..field], &self[field + 1..]);
        Self(before.iter().cloned().chain([value]).chain(after.iter().cloned()).collect())
    }

    /// The fields as words, if all are integers or truth values.
    pub fn words(&self) -> Option<Vec<i64>> {
        self.iter().map(Value::word).collect()
    }
}

impl From<Vec<Value>> for Position {
    fn from(fields: Vec<Value>) -> Self {
        Self(fields)
    }
}

impl Deref for Position {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.0
    }
}

/// What a move leaves: one position, several played side by side, or none, which is `END`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Sum(pub Vec<Position>);

impl From<Position> for Sum {
    fn from(position: Position) -> Self {
        Self(vec![position])
    }
}

impl Deref for Sum {
    type Target = [Position];

    fn deref(&self) -> &[Position] {
        &self.0
    }
}

fn list<T: fmt::Display>(f: &mut fmt::Formatter<'_>, open: &str, items: &[T], close: &str) -> fmt::Result {
    f.write_str(open)?;
    for (i, item) in items.iter().enumerate() {
        write!(f, "{}{item}", if i == 0 { "" } else { ", " })?;
    }
    f.write_str(close)
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.kind)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int => f.write_str("int"),
            Self::Bool => f.write_str("bool"),
            Self::Str => f.write_str("str"),
            Self::Sequence(item) => write!(f, "tuple[{item}, ...]"),
            Self::Record(items) => list(f, "tuple[", items, "]"),
            Self::Set(item) => write!(f, "frozenset[{item}]"),
            Self::Heaps => f.write_str("Heaps"),
            Self::Tree => f.write_str("Tree"),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(n) => write!(f, "{n}"),
            Self::Bool(b) => f.write_str(if *b { "True" } else { "False" }),
            Self::Str(text) => f.write_str(&quote(text)),
            Self::Tuple(items) => list(f, "(", items, if items.len() == 1 { ",)" } else { ")" }),
            Self::Set(members) if members.is_empty() => f.write_str("frozenset()"),
            Self::Set(members) => list(f, "frozenset({", members, "})"),
            Self::Tree(tree) => write!(f, "{tree}"),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self[..] {
            [only] => write!(f, "{only}"),
            fields => list(f, "(", fields, ")"),
        }
    }
}

impl fmt::Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self[..] {
            [] => f.write_str("END"),
            [only] => write!(f, "{only}"),
            parts => list(f, "split(", parts, ")"),
        }
    }
}
