//! A listing of moves, as search reads it.

use std::ops::Range;

use lastmove_game::Budget;

use super::Writer;

/// Moves whose positions are keys: canonical bytes, equal exactly when the positions are. No key is a prefix of
/// another. An integer from 0 to 239 takes a byte, and a tree two bits a node.
pub struct KeyMoves {
    pub(crate) writer: Writer,
    /// Where each key starts, and where the last one ends.
    pub(crate) keys: Vec<usize>,
    /// In a game that splits or is for points, where each move's keys start, and where the last one's end.
    pub(crate) moves: Option<Vec<usize>>,
    /// In a game for points, what each move earns.
    pub(crate) points: Vec<i64>,
    pub(crate) final_points: i64,
}

impl KeyMoves {
    /// `has_parts` if the game splits or is for points.
    pub(crate) fn new(has_parts: bool, budget: &Budget) -> Self {
        let (writer, moves) = (Writer::new(budget.reservation()), has_parts.then(|| vec![0]));
        Self { writer, keys: vec![0], moves, points: Vec::new(), final_points: 0 }
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.moves.as_ref().unwrap_or(&self.keys).len() - 1
    }

    /// The parts of a move, as indices for [`KeyMoves::key`].
    #[inline]
    pub fn parts(&self, index: usize) -> Range<usize> {
        self.moves.as_ref().map_or(index..index + 1, |moves| moves[index]..moves[index + 1])
    }

    /// What a move earns in a game for points.
    #[inline]
    pub fn points(&self, index: usize) -> i64 {
        self.points[index]
    }

    /// What `result` gives the player to move in a game for points, if it says that the game is over.
    pub fn final_points(&self) -> i64 {
        self.final_points
    }

    #[inline]
    pub fn part_count(&self) -> usize {
        self.keys.len() - 1
    }

    #[inline]
    pub fn key(&self, part: usize) -> &[u8] {
        &self.writer.bytes()[self.keys[part]..self.keys[part + 1]]
    }

    /// The first 16 bytes of a key, little-endian and padded with zeros.
    #[inline]
    pub fn head(&self, part: usize) -> u128 {
        head(self.writer.bytes(), self.keys[part], self.keys[part + 1] - self.keys[part])
    }

    /// The head and the length of each key.
    #[inline]
    pub fn heads(&self, parts: Range<usize>) -> impl Iterator<Item = (u128, usize)> {
        let bytes = self.writer.bytes();
        self.keys[parts.start..=parts.end]
            .array_windows()
            .map(|&[start, end]| (head(bytes, start, end - start), end - start))
    }
}

#[inline]
fn head(bytes: &[u8], start: usize, length: usize) -> u128 {
    // Sixteen bytes from the right place in this are ones for the key and zeros after it.
    const MASKS: [[u8; 16]; 2] = [[u8::MAX; 16], [0; 16]];
    let read = |bytes: &[u8]| u128::from_le_bytes(*bytes.first_chunk().expect("a writer has slack"));
    read(&bytes[start..]) & read(&MASKS.as_flattened()[16 - length.min(16)..])
}
