//! The layout of a value: two words, which generated code keeps in registers.

use std::cell::Cell;

pub use lastmove_ir::Tag;
use num_bigint::{BigInt, Sign};

use crate::deque::Deque;
use crate::iterator::{Closure, Iterator};
use crate::journal::Changeable;
use crate::list::List;
use crate::mask::Mask;
use crate::range::Range;
use crate::table::Table;
use crate::tree::Tree;
use crate::view::View;

/// Any Python value. The head holds the [`Tag`] in its low byte and a length above it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Value {
    head: u64,
    data: u64,
}

/// A variable that a function captures.
pub struct Variable {
    pub born: Cell<u64>,
    pub value: Cell<Value>,
}

impl Changeable for Variable {
    fn born(&self) -> &Cell<u64> {
        &self.born
    }
}

macro_rules! objects {
    ($($get:ident $make:ident $type:ty: $tag:ident $(| $other:ident)*,)*) => {$(
        #[inline]
        pub(crate) fn $get(self) -> Option<&'static $type> {
            // SAFETY: a value with one of these tags is made only from a reference to this type, which the
            // arena keeps for as long as the value is valid.
            matches!(self.tag(), Tag::$tag $(| Tag::$other)*).then(|| unsafe { &*(self.data as *const $type) })
        }

        #[inline]
        pub(crate) fn $make(object: &'static $type) -> Self {
            Self::new(Tag::$tag, 0, std::ptr::from_ref(object) as u64)
        }
    )*};
}

impl Value {
    pub const UNBOUND: Self = Self::new(Tag::Unbound, 0, 0);
    pub const NONE: Self = Self::new(Tag::None, 0, 0);
    /// How far the length is shifted in the head.
    pub const LENGTH_SHIFT: i64 = 8;

    #[inline]
    const fn new(tag: Tag, length: usize, data: u64) -> Self {
        Self { head: (length as u64) << Self::LENGTH_SHIFT | tag as u64, data }
    }

    /// The head and the data.
    pub fn words(self) -> [u64; 2] {
        [self.head, self.data]
    }

    #[inline]
    pub fn tag(self) -> Tag {
        // SAFETY: the low byte of every head is written from a `Tag`, which is `repr(u8)`.
        unsafe { std::mem::transmute::<u8, Tag>(self.head as u8) }
    }

    #[inline]
    pub(crate) fn is(self, tag: Tag) -> bool {
        self.tag() == tag
    }

    #[inline]
    pub(crate) fn same(self, other: Self) -> bool {
        self.head == other.head && self.data == other.data
    }

    #[inline]
    pub(crate) fn data(self) -> u64 {
        self.data
    }

    #[inline]
    pub(crate) fn length(self) -> usize {
        (self.head >> Self::LENGTH_SHIFT) as usize
    }

    pub(crate) fn kind(self) -> &'static str {
        self.tag().name()
    }

    #[inline]
    fn slice<T>(tag: Tag, items: &'static [T]) -> Self {
        Self::new(tag, items.len(), items.as_ptr() as u64)
    }

    /// # Safety
    /// The value must have been made by [`Value::slice`], or by generated code likewise, from items of type `T`.
    #[inline]
    unsafe fn as_slice<T>(self) -> &'static [T] {
        // SAFETY: by the caller's promise these are the parts of a slice that never changes.
        unsafe { std::slice::from_raw_parts(self.data as *const T, self.length()) }
    }

    pub(crate) fn node(label: i64, tree: usize) -> Self {
        Self::new(Tag::Node, tree, label as u64)
    }

    pub(crate) fn of_op(op: lastmove_ir::Op) -> Self {
        Self::new(Tag::Op, 0, op as u64)
    }

    pub(crate) fn op(self) -> Option<lastmove_ir::Op> {
        self.is(Tag::Op).then(|| lastmove_ir::Op::ALL[self.data as usize])
    }

    /// An `int` of 64 bits, or a `bool`.
    #[inline]
    pub fn int(self) -> Option<i64> {
        matches!(self.tag(), Tag::Int | Tag::Bool).then_some(self.data as i64)
    }

    pub(crate) fn float(self) -> Option<f64> {
        self.is(Tag::Float).then(|| f64::from_bits(self.data))
    }

    pub(crate) fn of_big(bytes: &'static [u8]) -> Self {
        Self::slice(Tag::Big, bytes)
    }

    /// An `int` of any size, or a `bool`.
    pub(crate) fn big(self) -> Option<BigInt> {
        // SAFETY: only `of_big` makes this tag.
        let big = self.is(Tag::Big).then(|| BigInt::from_signed_bytes_le(unsafe { self.as_slice() }));
        big.or_else(|| self.int().map(BigInt::from))
    }

    /// An `int` of any size, with those outside 64 bits taken as the nearest inside.
    #[inline]
    pub(crate) fn clamped(self) -> Option<i64> {
        self.int().or_else(|| self.big().map(|big| if big.sign() == Sign::Minus { i64::MIN } else { i64::MAX }))
    }

    #[inline]
    pub(crate) fn of_text(text: &'static [char]) -> Self {
        Self::slice(Tag::Str, text)
    }

    #[inline]
    pub(crate) fn text(self) -> Option<&'static [char]> {
        // SAFETY: this tag is made by `of_text`, and by generated code from a part of such a slice.
        self.is(Tag::Str).then(|| unsafe { self.as_slice() })
    }

    #[inline]
    pub(crate) fn of_tuple(items: &'static [Value]) -> Self {
        Self::slice(Tag::Tuple, items)
    }

    pub(crate) fn of_split(parts: &'static [Value]) -> Self {
        Self::slice(Tag::Split, parts)
    }

    #[inline]
    pub(crate) fn tuple(self) -> Option<&'static [Value]> {
        // SAFETY: this tag is made by `of_tuple`, and by generated code from values that it wrote or was given.
        self.is(Tag::Tuple).then(|| unsafe { self.as_slice() })
    }

    #[inline]
    pub(crate) fn split(self) -> Option<&'static [Value]> {
        // SAFETY: only `of_split` makes this tag.
        self.is(Tag::Split).then(|| unsafe { self.as_slice() })
    }

    pub(crate) fn of_ranked(pair: &'static [Value]) -> Self {
        Self::slice(Tag::Ranked, pair)
    }

    pub(crate) fn ranked(self) -> Option<&'static [Value]> {
        // SAFETY: only `of_ranked` makes this tag.
        self.is(Tag::Ranked).then(|| unsafe { self.as_slice() })
    }

    /// The items of a tuple, a list or a deque. They must not be held while they might change.
    #[inline]
    pub(crate) fn items(self) -> Option<&'static [Value]> {
        self.tuple().or_else(|| self.growable().map(List::items))
    }

    /// A list, or the one inside a deque.
    #[inline]
    pub(crate) fn growable(self) -> Option<&'static List> {
        self.list().or_else(|| self.deque().map(|deque| &deque.list))
    }

    /// The same table as a set, a frozenset or a dict.
    pub(crate) fn retagged(table: &'static Table, tag: Tag) -> Self {
        assert!(matches!(tag, Tag::Set | Tag::FrozenSet | Tag::Dict));
        Self { head: tag as u64, ..Self::of_dict(table) }
    }

    pub(crate) fn set(self) -> Option<&'static Table> {
        self.table().filter(|_| !self.is(Tag::Dict))
    }

    /// The members of a set that is held as a mask.
    #[inline]
    pub(crate) fn mask(self) -> Option<Mask> {
        self.table()?.as_mask()
    }

    pub(crate) fn dict(self) -> Option<&'static Table> {
        self.table().filter(|_| self.is(Tag::Dict))
    }

    objects! {
        list of_list List: List,
        deque of_deque Deque: Deque,
        view of_view View: View,
        table of_dict Table: Dict | Set | FrozenSet,
        range of_range Range: Range,
        tree of_tree Tree: Tree,
        iterator of_iterator Iterator: Iterator,
        closure of_closure Closure: Closure,
        variable of_variable Variable: Cell,
    }
}

impl From<i64> for Value {
    #[inline]
    fn from(n: i64) -> Self {
        Self::new(Tag::Int, 0, n as u64)
    }
}

impl From<usize> for Value {
    #[inline]
    fn from(n: usize) -> Self {
        Self::new(Tag::Int, 0, n as u64)
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(b: bool) -> Self {
        Self::new(Tag::Bool, 0, b.into())
    }
}

impl From<f64> for Value {
    fn from(x: f64) -> Self {
        Self::new(Tag::Float, 0, x.to_bits())
    }
}
