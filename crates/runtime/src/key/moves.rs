use std::ops::Range;

use super::Writer;

/// Moves whose positions are keys: canonical bytes, equal exactly when the positions are. No key is a prefix of
/// another. An integer from 0 to 239 takes a byte, and a tree two bits a node.
pub struct KeyMoves {
    pub(crate) writer: Writer,
    /// Where each key starts, and where the last one ends.
    pub(crate) keys: Vec<usize>,
    /// In a game that splits, where each move's keys start, and where the last one's end.
    pub(crate) moves: Option<Vec<usize>>,
}

impl KeyMoves {
    #[inline]
    pub fn count(&self) -> usize {
        self.moves.as_ref().unwrap_or(&self.keys).len() - 1
    }

    /// The parts of a move, as indices for [`KeyMoves::key`].
    #[inline]
    pub fn parts(&self, index: usize) -> Range<usize> {
        self.moves.as_ref().map_or(index..index + 1, |moves| moves[index]..moves[index + 1])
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
        let (start, end) = (self.keys[part], self.keys[part + 1]);
        let bytes = self.writer.bytes()[start..].first_chunk().copied().unwrap_or_default();
        // Sixteen bytes from the right place in this are ones for the key and zeros after it.
        const MASKS: [[u8; 16]; 2] = [[u8::MAX; 16], [0; 16]];
        let mask = MASKS.as_flattened()[16 - (end - start).min(16)..].first_chunk().copied().unwrap_or_default();
        u128::from_le_bytes(bytes) & u128::from_le_bytes(mask)
    }
}
