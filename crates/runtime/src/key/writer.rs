//! From values to keys, with the check that each is of its field's type.

use lastmove_game::{Field, Kind, Reservation};

use super::{LONGEST_NUMBER, MASK_BYTES, SMALL, put, usual};
use crate::mask::Mask;
use crate::tree::{self, Tree};
use crate::{Context, Result, Tag, Value, iterator};

/// The longest tuple or string whose bytes are remembered.
const PARENT: usize = 32;

/// Keys, one after another.
pub struct Writer {
    /// Always filled to its capacity, so that writing needs no more than an index.
    buffer: Vec<u8>,
    pub length: usize,
    memory: Reservation,
    /// The address and the length of a tuple or string whose bytes are known, and those bytes.
    parent: (usize, usize),
    parent_bytes: [u8; 2 * PARENT],
}

#[cold]
fn mismatch<T>(cx: &mut Context, field: &Field, value: Value) -> Result<T> {
    let Field { name, kind } = field;
    let cause = format!("the field `{name}: {kind}` cannot hold {}", value.kind());
    match value.tag() {
        Tag::Big => cx.fail(format!("overflow: this move makes the field `{name}` too large for 64 bits")),
        Tag::Float => cx.fail_with(cause, "`/` gives a float; `//` divides to an int"),
        Tag::Node => cx.fail_with(cause, tree::OPAQUE),
        Tag::Tuple | Tag::List if let Kind::Record(_) = kind => {
            let count = value.items().unwrap_or_default().len();
            cx.fail_with(format!("{cause} of {count} items"), "a tuple of any length is `tuple[int, ...]`")
        }
        Tag::Tuple if *kind == Kind::Int => cx.fail_with(
            cause,
            "yield one value for each parameter of `moves`; a parameter without an annotation is an int",
        ),
        _ => cx.fail_with(cause, "the annotation of a parameter of `moves` gives its type, and is `int` if left out"),
    }
}

/// The value of an `int` or a `bool` in `field`.
#[inline]
pub fn word(cx: &mut Context, field: &Field, kind: &Kind, value: Value) -> Result<i64> {
    match value.int() {
        Some(n) if matches!(kind, Kind::Int) || n as u64 <= 1 => Ok(n),
        _ => mismatch(cx, field, value),
    }
}

/// The number of items, and then each as an integer, in ascending order if they are `sorted`.
fn counted_integers(cx: &mut Context, field: &Field, items: &[Value], sorted: bool) -> Result<&'static mut [i64]> {
    let numbers = cx.arena.slice(1 + items.len(), std::iter::repeat(items.len() as i64))?;
    for (number, &item) in numbers[1..].iter_mut().zip(items) {
        *number = word(cx, field, &Kind::Int, item)?;
    }
    if sorted {
        numbers[1..].sort_unstable();
    }
    Ok(numbers)
}

impl Writer {
    /// So many bytes can be read from the start of any key.
    pub const SLACK: usize = 16;

    pub fn new(memory: Reservation) -> Self {
        Self { buffer: Vec::new(), length: 0, memory, parent: (0, 0), parent_bytes: [0; 2 * PARENT] }
    }

    /// The keys, and then at least [`Writer::SLACK`] bytes that mean nothing.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.buffer
    }

    /// The free bytes, of which there are at least `bytes`.
    #[inline]
    fn room(&mut self, bytes: usize) -> Result<&mut [u8]> {
        if self.buffer.len() - self.length < bytes + Self::SLACK {
            self.grow(bytes + Self::SLACK)?;
        }
        Ok(&mut self.buffer[self.length..])
    }

    #[cold]
    fn grow(&mut self, bytes: usize) -> Result<()> {
        self.memory.make_room(&mut self.buffer, bytes)?;
        self.buffer.resize(self.buffer.capacity(), 0);
        Ok(())
    }

    #[inline]
    pub fn numbers(&mut self, numbers: &[i64]) -> Result<()> {
        let room = self.room(numbers.len() * LONGEST_NUMBER)?;
        self.length += numbers.iter().fold(0, |at, &n| at + put(&mut room[at..], n));
        Ok(())
    }

    /// Writes a key for each `width` of the words, and adds where it ends to `ends`.
    #[inline]
    pub fn rows(&mut self, words: &[i64], width: usize, ends: &mut Vec<usize>) -> Result<()> {
        self.room(words.len() * LONGEST_NUMBER)?;
        let (buffer, mut end) = (&mut self.buffer[..], self.length);
        ends.extend(words.chunks_exact(width).map(|row| {
            end = row.iter().fold(end, |at, &n| at + put(&mut buffer[at..], n));
            end
        }));
        self.length = end;
        Ok(())
    }

    /// Remembers the bytes of a tuple or string, if its key has one for each item, so that its slices can be copied whole.
    pub fn note_parent(&mut self, row: Value, key: &[u8]) {
        let (length, items) = (row.length(), row.tuple().unwrap_or_default());
        if length <= PARENT && key.len() == 1 + length && items.iter().all(|item| item.is(Tag::Int)) {
            self.parent = (row.data() as usize, length);
            self.parent_bytes[..length].copy_from_slice(&key[1..]);
        }
    }

    #[inline]
    pub fn forget_parent(&mut self) {
        self.parent = (0, 0);
    }

    /// Writes the items of the pieces, joined, in ascending order if they are `sorted`. It gives up unless the
    /// pieces are tuples, and their count and every item are numbers of one byte, as nearly always.
    #[inline(always)]
    pub fn small_integers(&mut self, pieces: &[Value], sorted: bool) -> Result<bool> {
        const ROOM: usize = SMALL as usize + PARENT;
        self.room(ROOM)?;
        let (room, mut end) = (&mut self.buffer[self.length..][..ROOM], 1);
        for piece in pieces {
            let length = piece.length();
            if !piece.is(Tag::Tuple) || end + length > SMALL.into() {
                return Ok(false);
            }
            let place = (piece.data() as usize).wrapping_sub(self.parent.0) / size_of::<Value>();
            if place < self.parent.1 {
                room[end..][..PARENT].copy_from_slice(&self.parent_bytes[place % PARENT..][..PARENT]);
            } else if !usual::small_integers(&mut room[end..][..length], piece.tuple().unwrap_or_default()) {
                return Ok(false);
            }
            end += length;
        }
        room[0] = (end - 1) as u8;
        if sorted {
            room[1..end].sort_unstable();
        }
        self.length += end;
        Ok(true)
    }

    /// Writes the items of any iterable as integers, in ascending order if they are `sorted`.
    fn integers(&mut self, cx: &mut Context, field: &Field, iterable: &Value, sorted: bool) -> Result<()> {
        let items = iterator::in_any_order(cx, *iterable)?;
        if self.small_integers(&[Value::of_tuple(items)], sorted)? {
            return Ok(());
        }
        self.numbers(counted_integers(cx, field, items, sorted)?)
    }

    fn set_of_integers(&mut self, cx: &mut Context, field: &Field, set: &Value) -> Result<()> {
        let members = iterator::in_any_order(cx, *set)?;
        if let Some(bits) = members.iter().try_fold(0, |bits, member| Some(bits | Mask::of(member.int()?)?.0)) {
            return self.mask(Mask(bits));
        }
        let start = self.length;
        if 2 * members.len() < SMALL.into() && self.small_integers(&[Value::of_tuple(members)], true)? {
            self.buffer[start] *= 2;
            return Ok(());
        }
        let numbers = counted_integers(cx, field, members, true)?;
        numbers[0] *= 2;
        self.numbers(numbers)
    }

    fn mask(&mut self, mask: Mask) -> Result<()> {
        self.length += usual::mask(self.room(1 + MASK_BYTES)?, mask);
        Ok(())
    }

    /// Writes these fields if they hold only what is [`usual`], and says whether they do.
    #[inline]
    pub fn usual(&mut self, fields: &[Field], values: &[Value]) -> Result<bool> {
        let room = self.room(usual::ROOM)?;
        let write = |end, (field, value): (&Field, _)| usual::field(room, end, &field.kind, value);
        Ok(fields.iter().zip(values).try_fold(0, write).map(|end| self.length += end).is_some())
    }

    /// The characters of the pieces, joined.
    #[inline]
    pub fn characters(&mut self, pieces: &[Value]) -> Result<()> {
        let texts = || pieces.iter().filter_map(|piece| piece.text());
        let count: usize = texts().map(<[char]>::len).sum();
        self.room(LONGEST_NUMBER + count + PARENT)?;
        let room = &mut self.buffer[self.length..];
        let (start, mut is_ascii) = (put(room, count as i64), true);
        let mut end = start;
        for text in texts() {
            let place = text.as_ptr().addr().wrapping_sub(self.parent.0) / size_of::<char>();
            if place + text.len() <= self.parent.1 {
                room[end..][..PARENT].copy_from_slice(&self.parent_bytes[place..][..PARENT]);
            } else {
                is_ascii &= usual::ascii(&mut room[end..], text);
            }
            end += text.len();
        }
        if is_ascii {
            self.length += end;
            return Ok(());
        }
        self.length += start;
        texts().flatten().try_for_each(|&c| self.numbers(&[u32::from(c).into()]))
    }

    /// Writes `value`, which is of this kind and is `field` or a part of it.
    #[inline]
    pub fn value(&mut self, cx: &mut Context, field: &Field, kind: &Kind, value: &Value) -> Result<()> {
        match kind {
            Kind::Int | Kind::Bool => self.numbers(&[word(cx, field, kind, *value)?]),
            Kind::Str if value.is(Tag::Str) => self.characters(std::slice::from_ref(value)),
            Kind::Set(member) if let (Kind::Int, Some(mask)) = (&**member, value.mask()) => self.mask(mask),
            _ => self.collection(cx, field, kind, value),
        }
    }

    fn collection(&mut self, cx: &mut Context, field: &Field, kind: &Kind, value: &Value) -> Result<()> {
        match (kind, value.items()) {
            (Kind::Heaps, Some(_)) => self.integers(cx, field, value, true),
            (Kind::Heaps, None) if matches!(value.tag(), Tag::Set | Tag::FrozenSet | Tag::Range | Tag::Iterator) => {
                self.integers(cx, field, value, true)
            }
            (Kind::Sequence(item), Some(_)) if matches!(**item, Kind::Int) => self.integers(cx, field, value, false),
            (Kind::Sequence(item), Some(items)) => {
                cx.poll()?;
                self.numbers(&[items.len() as i64])?;
                items.iter().try_for_each(|value| self.value(cx, field, item, value))
            }
            (Kind::Record(kinds), Some(items)) if kinds.len() == items.len() => {
                kinds.iter().zip(items).try_for_each(|(kind, value)| self.value(cx, field, kind, value))
            }
            (Kind::Set(member), _) if value.set().is_some() => self.members(cx, field, member, value),
            (Kind::Tree, _) if let Some(tree) = value.tree() => self.tree(cx, tree),
            (Kind::Set(member), _) if crate::view::acts_as_set(*value) => self.members(cx, field, member, value),
            (Kind::Heaps | Kind::Sequence(_) | Kind::Record(_), _) if let Some(view) = value.view() => {
                let items = Value::of_tuple(view.items(cx)?);
                self.collection(cx, field, kind, &items)
            }
            _ => mismatch(cx, field, *value),
        }
    }

    fn members(&mut self, cx: &mut Context, field: &Field, kind: &Kind, set: &Value) -> Result<()> {
        if matches!(kind, Kind::Int) {
            return self.set_of_integers(cx, field, set);
        }
        let members = iterator::in_any_order(cx, *set)?;
        self.numbers(&[members.len() as i64])?;
        let (first, spans) = (self.length, cx.arena.slice(members.len(), std::iter::repeat((0, 0)))?);
        for (span, member) in spans.iter_mut().zip(members) {
            let start = self.length - first;
            self.value(cx, field, kind, member)?;
            *span = (start, self.length - first);
        }
        let written = cx.arena.copy(&self.buffer[first..self.length])?;
        spans.sort_unstable_by(|a, b| written[a.0..a.1].iter().cmp(&written[b.0..b.1]));
        let sorted = spans.iter().flat_map(|&(start, end)| &written[start..end]);
        self.buffer[first..].iter_mut().zip(sorted).for_each(|(byte, &sorted)| *byte = sorted);
        Ok(())
    }

    #[inline]
    fn tree(&mut self, cx: &mut Context, tree: &Tree) -> Result<()> {
        let length = tree.size.div_ceil(4);
        let room = self.room(length)?;
        if tree.size <= tree::SMALL {
            room[..Self::SLACK].copy_from_slice(&tree.word(cx)?.to_be_bytes());
        } else {
            room[..length].fill(u8::MAX);
            room[length - 1] <<= 8 * length - 2 * tree.size;
            for (at, node) in tree.nodes(cx)?.iter().enumerate() {
                let bit = tree::opening(at, node);
                room[bit / 8] ^= 128 >> (bit % 8);
            }
        }
        self.length += length;
        Ok(())
    }
}
