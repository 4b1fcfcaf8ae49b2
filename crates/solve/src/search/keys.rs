//! The canonical bytes of positions, and compact lists of them.

use std::ops::Range;

use lastmove_game::{Limit, Reservation};
use lastmove_rules::KeyMoves;

/// The most bytes of a key that are stored in place, with no second cache line to fetch.
pub const INLINE: usize = 13;

/// A position's bytes. No key is a prefix of another, so padding with zeros loses nothing.
#[derive(Clone, Copy)]
pub struct Key<'a> {
    /// The first 16 bytes, little-endian and padded with zeros.
    pub head: u128,
    pub bytes: &'a [u8],
}

impl<'a> Key<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let head = bytes.first_chunk().map_or_else(
            || bytes.iter().rev().fold(0, |head, &byte| head << 8 | u128::from(byte)),
            |&head| u128::from_le_bytes(head),
        );
        Self { head, bytes }
    }

    #[inline]
    pub fn is_inline(self) -> bool {
        self.bytes.len() <= INLINE
    }
}

/// A stack of keys, 16 bytes for each short one.
#[derive(Default)]
pub struct Keys {
    /// A short key and its length in the last byte, or where a long one starts in `long_keys`, its length, and `LONG`.
    cells: Vec<[u8; 16]>,
    long_keys: Vec<u8>,
}

const LONG: u8 = u8::MAX;

impl Keys {
    #[inline]
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Key<'_> {
        let cell = &self.cells[index];
        let packed = u128::from_le_bytes(*cell) & u128::MAX >> 8;
        match cell[15] {
            LONG => Key::new(&self.long_keys[packed as u64 as usize..][..(packed >> 64) as usize]),
            len => Key { head: packed, bytes: &cell[..len.into()] },
        }
    }

    #[inline]
    pub fn push(&mut self, key: Key) {
        let len = key.bytes.len() as u128;
        let packed = if key.is_inline() {
            key.head | len << 120
        } else {
            self.long_keys.extend_from_slice(key.bytes);
            (self.long_keys.len() - key.bytes.len()) as u128 | len << 64 | u128::from(LONG) << 120
        };
        self.cells.push(packed.to_le_bytes());
    }

    /// Pushes, and counts any growth in `held`.
    #[inline]
    pub fn push_within(&mut self, key: Key, held: &mut Reservation) -> Result<(), Limit> {
        held.make_room(&mut self.cells, 1)?;
        held.make_room(&mut self.long_keys, if key.is_inline() { 0 } else { key.bytes.len() })?;
        self.push(key);
        Ok(())
    }

    pub fn pop(&mut self) {
        if let Some(cell @ [.., LONG]) = self.cells.pop() {
            self.long_keys.truncate(u128::from_le_bytes(cell) as u64 as usize);
        }
    }

    pub fn clear(&mut self) {
        self.cells.clear();
        self.long_keys.clear();
    }

    pub fn bytes(&self) -> usize {
        16 * self.cells.capacity() + self.long_keys.capacity()
    }
}

/// The moves of a position, each a run of parts.
pub trait Moves {
    fn count(&self) -> usize;
    fn part_count(&self) -> usize;
    fn parts(&self, index: usize) -> Range<usize>;
    fn key(&self, part: usize) -> Key<'_>;

    /// What a move earns in a game for points.
    fn points(&self, _index: usize) -> i64 {
        0
    }

    /// What `result` gives the player to move in a game for points, if it says that the game is over.
    fn final_points(&self) -> i64 {
        0
    }

    /// The head and the length of each key.
    #[inline(always)]
    fn heads(&self, parts: Range<usize>) -> impl Iterator<Item = (u128, usize)> {
        parts.map(|part| self.key(part)).map(|key| (key.head, key.bytes.len()))
    }
}

impl Moves for KeyMoves {
    #[inline]
    fn count(&self) -> usize {
        self.count()
    }

    #[inline]
    fn part_count(&self) -> usize {
        self.part_count()
    }

    #[inline]
    fn parts(&self, index: usize) -> Range<usize> {
        self.parts(index)
    }

    #[inline(always)]
    fn key(&self, part: usize) -> Key<'_> {
        Key { head: self.head(part), bytes: self.key(part) }
    }

    #[inline]
    fn points(&self, index: usize) -> i64 {
        self.points(index)
    }

    fn final_points(&self) -> i64 {
        self.final_points()
    }

    #[inline(always)]
    fn heads(&self, parts: Range<usize>) -> impl Iterator<Item = (u128, usize)> {
        self.heads(parts)
    }
}

/// Each key is a whole move.
impl Moves for Keys {
    fn count(&self) -> usize {
        self.len()
    }

    fn part_count(&self) -> usize {
        self.len()
    }

    fn parts(&self, index: usize) -> Range<usize> {
        index..index + 1
    }

    fn key(&self, part: usize) -> Key<'_> {
        self.get(part)
    }
}
