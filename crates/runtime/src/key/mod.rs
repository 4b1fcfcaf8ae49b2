//! Positions as canonical bytes. Two positions have the same key exactly when they are equal.
//!
//! A number below 240 is one byte; any other is a byte that gives its length, then its zigzag form, high byte first,
//! so that natural numbers keep their order. A string, a sequence or a set is its length and then its items, heaps in
//! ascending order and members in the order of their bytes. A tree is its bracket word. Each of these says where it
//! ends, so no key is a prefix of another.
//!
//! A set of integers doubles its length. If its members are all from 0 to 63, and are eight or more, it adds one and
//! gives the eight bytes of its mask. So among such sets a smaller one never has a longer key.

mod moves;
mod reader;
mod usual;
mod writer;

pub use moves::KeyMoves;
pub use reader::{frozenset, read};
pub use writer::{Writer, word};

const SMALL: u8 = 240;
const LONGEST_NUMBER: usize = 9;
const MASK_BYTES: usize = size_of::<u64>();

/// Writes a number at the start of `room`, and gives its length.
#[inline]
fn put(room: &mut [u8], n: i64) -> usize {
    if (n as u64) < SMALL.into() {
        room[0] = n as u8;
        return 1;
    }
    let zigzag = (n << 1 ^ n >> 63) as u64;
    let unused = zigzag.leading_zeros() / 8;
    room[0] = SMALL + 8 - unused as u8;
    room[1..LONGEST_NUMBER].copy_from_slice(&(zigzag << (8 * unused)).to_be_bytes());
    LONGEST_NUMBER - unused as usize
}

/// Fills `words` with the fields of a position whose fields are all words.
#[inline]
pub fn read_words(mut key: &[u8], words: &mut [i64]) {
    words.fill_with(|| number(&mut key));
}

/// Bytes that are no key read as some value, never past their end.
#[inline]
fn number(key: &mut &[u8]) -> i64 {
    let first = key.split_off_first().copied().unwrap_or(0);
    if first < SMALL {
        return first.into();
    }
    let bytes = key.split_off(..usize::from(first - SMALL)).unwrap_or_default();
    let zigzag = bytes.iter().fold(0u64, |all, &byte| all << 8 | u64::from(byte));
    (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)
}
