//! The kinds of value, and sets of them.

use std::ops::BitOr;

macro_rules! tags {
    ($($(#[$doc:meta])* $tag:ident $name:literal,)*) => {
        /// The type of a value as the program runs. Those from `Big` on point into the runtime's arena.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum Tag {
            $($(#[$doc])* $tag,)*
        }

        impl Tag {
            pub const ALL: &[Tag] = &[$(Tag::$tag,)*];

            /// The type's name in a message.
            pub fn name(self) -> &'static str {
                match self {
                    $(Tag::$tag => $name,)*
                }
            }
        }
    };
}

tags! {
    /// No value: a variable before its first assignment, or an argument left out.
    Unbound "nothing",
    None "None",
    Bool "a bool",
    Int "an int",
    Float "a float",
    /// The data is a label, and the length tells the trees of one position apart.
    Node "a tree's node",
    /// The data is an index into `Op::ALL`.
    Op "a function",
    /// An integer outside 64 bits. The length counts its bytes, in two's complement.
    Big "an int",
    /// The data points to `char`s, so that indexing and slicing take no time.
    Str "a str",
    /// The data points to values, which may be a part of another tuple's.
    Tuple "a tuple",
    /// Laid out as the tuple of its parts. In a game for points it is a gain: its points, and any position.
    Split "a split or a gain",
    List "a list",
    /// Laid out as a list, and then its greatest length.
    Deque "a deque",
    Set "a set",
    FrozenSet "a frozenset",
    Dict "a dict",
    /// The keys, the values or the items of a dict, as they are whenever it is read.
    View "a view of a dict",
    Range "a range",
    Tree "a Tree",
    Iterator "an iterator",
    Closure "a function",
    Cell "a variable",
    /// What the key made by `cmp_to_key` gives: laid out as the tuple of the function and the item.
    Ranked "a sort key",
}

/// A set of tags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tags(u32);

impl Tags {
    pub const NONE: Self = Self(0);
    /// Every tag that a value can have.
    pub const ANY: Self = Self((1 << Tag::ALL.len()) - 2);
    pub const WORD: Self = Self::of(&[Tag::Bool, Tag::Int]);
    pub const INTEGER: Self = Self::of(&[Tag::Bool, Tag::Int, Tag::Big]);
    pub const NUMBER: Self = Self::of(&[Tag::Bool, Tag::Int, Tag::Big, Tag::Float]);
    pub const SEQUENCE: Self = Self::of(&[Tag::Str, Tag::Tuple, Tag::List]);
    pub const TABLE: Self = Self::of(&[Tag::Set, Tag::FrozenSet, Tag::Dict]);
    /// Those whose items are fixed when they are made, and are a part of their type.
    pub const FIXED: Self = Self::of(&[Tag::Tuple, Tag::Split, Tag::Range, Tag::Tree]);
    /// Those that an operation can change in place.
    pub const MUTABLE: Self = Self::of(&[Tag::List, Tag::Deque, Tag::Set, Tag::Dict, Tag::Cell]);
    /// Those whose contents are kept in an [`crate::Object`].
    pub const OBJECT: Self =
        Self(Self::MUTABLE.0 | Self::of(&[Tag::FrozenSet, Tag::View, Tag::Iterator, Tag::Closure]).0);
    /// Those whose length is a part of their type.
    pub const SIZED: Self = Self(Self::SEQUENCE.0 | Self::TABLE.0 | Self::of(&[Tag::Split, Tag::Tree]).0);

    pub const fn of(tags: &[Tag]) -> Self {
        match tags {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
        }
    }

    /// Each tag is the bit with its number.
    pub fn bits(self) -> u32 {
        self.0
    }

    pub fn iter(self) -> impl Iterator<Item = Tag> {
        Tag::ALL.iter().copied().filter(move |&tag| self.may_be(tag))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether nothing is known of a value with these tags.
    pub fn is_unknown(self) -> bool {
        self.may_be(Tag::Ranked)
    }

    /// The only tag, if there is just one.
    pub fn single(self) -> Option<Tag> {
        self.0.is_power_of_two().then(|| Tag::ALL[self.0.ilog2() as usize])
    }

    pub fn may_be(self, tags: impl Into<Self>) -> bool {
        !self.only(tags).is_empty()
    }

    pub fn must_be(self, tags: impl Into<Self>) -> bool {
        self.without(tags).is_empty()
    }

    pub fn only(self, tags: impl Into<Self>) -> Self {
        Self(self.0 & tags.into().0)
    }

    pub fn without(self, tags: impl Into<Self>) -> Self {
        Self(self.0 & !tags.into().0)
    }
}

impl From<Tag> for Tags {
    fn from(tag: Tag) -> Self {
        Self(1 << tag as u32)
    }
}

impl<T: Into<Tags>> BitOr<T> for Tags {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}
