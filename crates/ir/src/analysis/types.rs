//! What is known about one value before it is computed.

use std::sync::Arc;

use super::heap::Object;
use crate::{Const, Interval, Tag, Tags};

/// A set of values: the tags that they can have, and for each tag what else is known.
///
/// What a list, set or dict holds is not in its type, since it changes: ask [`super::Types::item`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Type {
    pub(super) tags: Tags,
    /// Of those that are integers or truth values.
    pub(super) values: Interval,
    /// Of those that are [`Tags::SIZED`], for as long as they are not resized.
    pub(super) length: Interval,
    /// All the strings that it can be, in order, if they are few.
    pub(super) texts: Option<Arc<[Arc<str>]>>,
    /// Of those that are [`Tags::FIXED`]. `None` stands for any items.
    pub(super) items: Option<Arc<Items>>,
    /// Where the contents are of those that are [`Tags::OBJECT`].
    pub(super) object: Object,
    /// Something that a collection is sure to hold.
    pub(super) witness: Option<Arc<Witness>>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Items {
    /// The length is fixed, and each place has a type of its own.
    Record(Vec<Type>),
    Each(Type),
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Witness {
    pub item: Type,
    /// Whether the collection is in ascending order.
    pub is_sorted: bool,
}

impl Items {
    pub fn types(&self) -> &[Type] {
        match self {
            Self::Record(types) => types,
            Self::Each(ty) => std::slice::from_ref(ty),
        }
    }
}

impl Type {
    /// The type of what is never computed.
    pub const NEVER: Self = Self {
        tags: Tags::NONE,
        values: Interval::EMPTY,
        length: Interval::EMPTY,
        texts: None,
        items: None,
        object: Object::UNKNOWN,
        witness: None,
    };

    pub fn any() -> Self {
        Tags::ANY.into()
    }

    pub fn integer(values: Interval) -> Self {
        match values.is_within(Interval::WORD) && !values.is_empty() {
            true => Self { tags: Tag::Int.into(), values, ..Self::NEVER },
            false => Self { tags: Tags::of(&[Tag::Int, Tag::Big]), values, ..Self::NEVER }.tidied(),
        }
    }

    /// A `bool` that can be false, true, both or neither.
    pub(super) fn truth(may_fail: bool, may_hold: bool) -> Self {
        Self::from(Tag::Bool).within(Interval::new(!may_fail, may_hold))
    }

    pub(super) fn text(length: Interval) -> Self {
        Self::from(Tag::Str).sized(length)
    }

    pub fn of_constant(constant: &Const) -> Self {
        match constant {
            Const::Unbound => Tag::Unbound.into(),
            Const::None => Tag::None.into(),
            Const::Bool(b) => Self::truth(!b, *b),
            Const::Int(n) => Self::integer(Interval::exactly(*n)),
            Const::Big(n) => Self::integer(Interval::of_big(n)),
            Const::Float(_) => Tag::Float.into(),
            Const::Str(text) => {
                let length = Interval::exactly(text.chars().count() as i64);
                Self { texts: Some(Arc::new([text.clone()])), ..Self::text(length) }
            }
            Const::Op(_) => Tag::Op.into(),
        }
    }

    pub fn tags(&self) -> Tags {
        self.tags
    }

    pub fn is_never(&self) -> bool {
        self.tags.is_empty()
    }

    pub fn may_be(&self, tags: impl Into<Tags>) -> bool {
        self.tags.may_be(tags)
    }

    pub fn must_be(&self, tags: impl Into<Tags>) -> bool {
        self.tags.must_be(tags)
    }

    /// The integers that it can be. `False` and `True` count as 0 and 1.
    pub fn values(&self) -> Interval {
        self.values
    }

    /// All the strings that it can be, if the rules spell them out and they are few.
    pub fn texts(&self) -> Option<&[Arc<str>]> {
        self.texts.as_deref()
    }

    /// The type of each item of a tuple or split whose length is fixed.
    pub fn record(&self) -> Option<&[Type]> {
        match self.items.as_deref()? {
            Items::Record(types) => Some(types),
            Items::Each(_) => None,
        }
    }

    /// The part of it that has one of these tags.
    pub fn only(&self, tags: impl Into<Tags>) -> Self {
        Self { tags: self.tags.only(tags), ..self.clone() }.tidied()
    }

    pub fn without(&self, tags: impl Into<Tags>) -> Self {
        self.only(self.tags.without(tags))
    }

    /// Without the integers outside `values`.
    pub(super) fn within(&self, values: Interval) -> Self {
        Self { values: self.values.meet(values), ..self.clone() }.tidied()
    }

    /// Without the strings and collections whose lengths are outside `length`.
    pub(super) fn sized(&self, length: Interval) -> Self {
        Self { length: self.length.meet(length), ..self.clone() }.tidied()
    }

    /// What is in both, as far as tags, integers, lengths and strings go.
    pub(super) fn meet(&self, other: &Self) -> Self {
        let texts = match (&self.texts, &other.texts) {
            (Some(ours), Some(theirs)) => Some(ours.iter().filter(|text| theirs.contains(text)).cloned().collect()),
            (ours, theirs) => ours.clone().or(theirs.clone()),
        };
        let (values, length) = (self.values.meet(other.values), self.length.meet(other.length));
        Self { tags: self.tags.only(other.tags), values, length, texts, ..self.clone() }.tidied()
    }

    /// The part of it that is true, or false.
    pub(super) fn when(&self, truth: bool) -> Self {
        let mut part = match truth {
            true => self.within(self.values.without(0)).without(Tag::None),
            false => self.within(Interval::exactly(0)),
        };
        if !self.may_be(Tags::MUTABLE | Tag::Split) {
            part = part.sized(if truth { self.length.without(0) } else { Interval::exactly(0) });
        }
        part
    }

    /// Drops each tag that has no values left, and what is known of each tag that is gone.
    pub(super) fn tidied(mut self) -> Self {
        let limits = [(Tag::Bool, Interval::TRUTH), (Tag::Int, Interval::WORD), (Tag::Big, Interval::ALL)];
        let mut values = Interval::EMPTY;
        let tags = self.tags;
        for (tag, limit) in limits.into_iter().filter(|&(tag, _)| tags.may_be(tag)) {
            let part = self.values.meet(limit);
            if part.is_empty() || tag == Tag::Big && part.is_within(Interval::WORD) {
                self.tags = self.tags.without(tag);
            } else {
                values = values.join(part);
            }
        }
        self.values = values;
        if self.length.is_empty() {
            self.tags = self.tags.without(Tags::SIZED);
        }
        if self.texts.as_ref().is_some_and(|texts| texts.is_empty()) {
            self.tags = self.tags.without(Tag::Str);
        }
        self.length = if self.may_be(Tags::SIZED) { self.length.meet(Interval::LENGTH) } else { Interval::EMPTY };
        self.texts = self.texts.filter(|_| self.tags.may_be(Tag::Str));
        self.items = self.items.filter(|_| self.tags.may_be(Tags::FIXED));
        if !self.tags.may_be(Tags::OBJECT) {
            self.object = Object::UNKNOWN;
        }
        self
    }

    /// How many types it is made of, and how deep they nest.
    pub(super) fn size_and_depth(&self) -> (usize, usize) {
        let inner = self.items.iter().flat_map(|items| items.types()).map(Self::size_and_depth);
        inner.fold((1, 0), |(size, depth), item| (size + item.0, depth.max(item.1 + 1)))
    }
}

impl Default for Type {
    fn default() -> Self {
        Self::NEVER
    }
}

impl From<Tags> for Type {
    /// Every value with one of these tags.
    fn from(tags: Tags) -> Self {
        Self { tags, values: Interval::ALL, length: Interval::LENGTH, ..Self::NEVER }.tidied()
    }
}

impl From<Tag> for Type {
    fn from(tag: Tag) -> Self {
        Tags::from(tag).into()
    }
}
