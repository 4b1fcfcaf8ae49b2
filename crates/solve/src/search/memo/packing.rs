//! Packs a long key into a slot without loss, where its bytes say little.
//!
//! A game with long positions can be searched only if they are much alike: a grid of pegs and holes has one bit in each
//! byte. So a key is first xored with the first long key that was seen. What is left of each byte is then written in a
//! basis of bytes, which grows as keys need it. Each member of the basis gives a *plane*, with one bit for each byte:
//!
//! ```text
//! first key   o o . o o
//! this key    o . o x o      o^. is the first member, and o^x the second
//! plane 0     0 1 1 0 0
//! plane 1     0 0 0 1 0
//! ```
//!
//! A member never changes once it is chosen, so neither does the packed form of any key, nor whether it has one.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// The bits that the planes may take. Above them are the key's first byte, which is often a length, and its length.
const PLANE_BITS: usize = 88;
pub const PACKED_BITS: usize = PLANE_BITS + 8 + 7;
const MOST_WORDS: usize = PLANE_BITS / 8;
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
/// The product of a word with this has the lowest bit of each of its bytes in its top byte.
const GATHER: u64 = 0x0102_0408_1020_4080;

#[derive(Default)]
pub struct Packing {
    first_key: OnceLock<[u8; PLANE_BITS]>,
    /// Zero until it is chosen. None has the lowest bit of one before it.
    basis: [AtomicU8; 8],
}

impl Packing {
    /// A number of [`PACKED_BITS`] bits that no other key has. The key must have more than eight bytes.
    #[inline]
    pub fn pack(&self, key: &[u8]) -> Option<u128> {
        let (&first, bytes) = key.split_first()?;
        let planes = match bytes.len() {
            ..=16 => self.planes::<2>(bytes),
            17..=24 => self.planes::<3>(bytes),
            25..=32 => self.planes::<4>(bytes),
            33..=48 => self.planes::<6>(bytes),
            49..=64 => self.planes::<8>(bytes),
            65..=PLANE_BITS => self.planes::<MOST_WORDS>(bytes),
            _ => None,
        };
        Some(planes? | ((bytes.len() << 8 | usize::from(first)) as u128) << PLANE_BITS)
    }

    /// The planes of at most so many words of bytes. With their number a constant, those stay in registers.
    #[inline(always)]
    fn planes<const WORDS: usize>(&self, bytes: &[u8]) -> Option<u128> {
        let first_key = self.first_key.get_or_init(|| std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)));
        let mut left: [u64; WORDS] = std::array::from_fn(|nth| {
            // A word that would reach past the end is read from further back, and shifted.
            let start = (8 * nth).min(bytes.len() - 8);
            let word = |of: &[u8]| of[start..].first_chunk().map_or(0, |&word| u64::from_le_bytes(word));
            (word(bytes) ^ word(first_key)).unbounded_shr(8 * (8 * nth - start) as u32)
        });
        let (mut planes, mut members) = (0, self.basis.iter().zip(0..));
        while left.iter().fold(0, |any, word| any | word) != 0 {
            let (member, nth) = members.next().filter(|(_, nth)| (nth + 1) * bytes.len() <= PLANE_BITS)?;
            let member = match member.load(Relaxed) {
                0 => choose(member, &{ left }),
                chosen => chosen,
            };
            let mut plane = 0u128;
            for (word, at) in left.iter_mut().zip(0..) {
                let flags = *word >> member.trailing_zeros() & EACH_BYTE;
                *word ^= flags * u64::from(member);
                plane |= u128::from(flags.wrapping_mul(GATHER) >> 56) << (8 * at);
            }
            planes |= plane << (nth * bytes.len());
        }
        Some(planes)
    }
}

/// Makes a byte of what is `left` the member, unless another thread has just chosen it.
#[cold]
fn choose(member: &AtomicU8, left: &[u64]) -> u8 {
    let byte = left.iter().flat_map(|word| word.to_le_bytes()).find(|&byte| byte != 0).unwrap_or(1);
    member.compare_exchange(0, byte, Relaxed, Relaxed).err().unwrap_or(byte)
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn a_key_keeps_its_number_and_shares_it_with_none() {
        let (mut rng, mut packed) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..200 {
            let (packing, mut keys) = (Packing::default(), HashMap::new());
            let (letters, len) = (Vec::from_iter((0..rng.usize(1..6)).map(|_| rng.u8(..))), rng.usize(12..92));
            for _ in 0..200 {
                let mut key = vec![letters[0]; len + rng.usize(..3)];
                for _ in 0..rng.usize(..4) {
                    key[[0, 1, 8, 9, len - 2, len - 1][rng.usize(..6)]] = letters[rng.usize(..letters.len())];
                }
                let number = packing.pack(&key);
                assert_eq!(*keys.entry(key).or_insert(number), number);
            }
            assert!(keys.iter().all(|(key, &number)| packing.pack(key) == number));
            let mut numbers = Vec::from_iter(keys.values().flatten());
            numbers.sort_unstable();
            assert!(numbers.is_sorted_by(|a, b| a < b) && numbers.iter().all(|&number| number >> PACKED_BITS == 0));
            packed += numbers.len();
        }
        assert!(packed > 4000, "{packed}");
    }

    #[test]
    fn two_letters_take_a_bit_each() {
        let (packing, mut rng) = (Packing::default(), fastrand::Rng::with_seed(2));
        let mut row = || Vec::from_iter((0..=PLANE_BITS).map(|_| b"HT"[rng.usize(..2)]));
        assert!((0..100).all(|_| packing.pack(&row()).is_some()));
    }
}
