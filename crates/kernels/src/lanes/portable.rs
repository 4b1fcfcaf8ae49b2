//! What the vector operations mean, as plain loops that any processor can run.

use std::array;

/// How many positions or bytes a kernel handles at once.
pub const WIDTH: usize = 64;

/// One byte for each lane.
pub type Bytes = [u8; WIDTH];

/// Sixteen bits for each of half as many lanes.
pub type Shorts = [u16; WIDTH / 2];

/// A subset of `0..1024`, laid out for a byte shuffle: `x` is bit `x / 128` of byte `x % 128`.
#[derive(Clone, Copy, Debug)]
pub struct BitTable(pub(super) [u8; 128]);

impl BitTable {
    pub const SPAN: u16 = 1024;
    pub const FULL: Self = Self([u8::MAX; 128]);

    /// The bit that stands for `x`, or none if `x` is out of range.
    #[inline(always)]
    fn bit(x: u16) -> u8 {
        static BITS: [u8; 512] = {
            let mut bits = [0; 512];
            *bits.first_chunk_mut().unwrap() = [1, 2, 4, 8, 16, 32, 64, 128];
            bits
        };
        BITS[usize::from(x / 128)]
    }

    #[inline(always)]
    pub fn contains(&self, x: u16) -> bool {
        self.0[usize::from(x % 128)] & Self::bit(x) != 0
    }

    #[inline(always)]
    pub fn remove(&mut self, x: u16) {
        self.0[usize::from(x % 128)] &= !Self::bit(x);
    }

    #[inline(always)]
    pub fn least(&self) -> Option<u16> {
        let least_in = |(byte, &bits): (u16, &u8)| (u16::from(bits) | 1 << 8).trailing_zeros() as u16 * 128 + byte;
        (0..128).zip(&self.0).map(least_in).min().filter(|&x| x < Self::SPAN)
    }
}

/// The operations that each instruction set spells in its own way. The defaults define their meaning.
pub trait Lanes: Copy {
    /// Whether a vector register holds only 16 bytes.
    const NARROW: bool = true;
    /// This many calls of [`Lanes::insert`] take about as long as a store for each lane.
    const MOST_PASSES: usize = 1;

    /// One bit for each lane that holds zero.
    #[inline(always)]
    fn zeros(self, bytes: &Bytes) -> u64 {
        let word = |eight: &[u8; 8]| {
            // The product gathers the low bit of each byte in the top byte.
            u64::from_le_bytes(eight.map(|byte| u8::from(byte == 0))).wrapping_mul(0x0102_0408_1020_4080) >> 56
        };
        bytes.as_chunks().0.iter().rev().fold(0, |mask, eight| mask << 8 | word(eight))
    }

    /// Adds each lane's byte, if it is below 64, to that lane's set. Member `x` is bit `x % 8` of plane `x / 8`.
    #[inline(always)]
    fn insert(self, planes: &mut [Bytes; 8], members: &Bytes) {
        let bits: Bytes = array::from_fn(|lane| {
            // Few instruction sets shift each byte by an amount of its own.
            let x = members[lane];
            let bit = 1 + (x & 1);
            let bit = if x & 2 == 0 { bit } else { bit << 2 };
            if x & 4 == 0 { bit } else { bit << 4 }
        });
        for (first, plane) in (0..64).step_by(8).zip(planes) {
            for lane in 0..WIDTH {
                plane[lane] |= if members[lane] & !7 == first { bits[lane] } else { 0 };
            }
        }
    }

    /// Copies the items that are in `table` to the front of `kept`, and counts them.
    #[inline(always)]
    fn keep(self, table: &BitTable, items: &Shorts, kept: &mut Shorts) -> usize {
        let mut count = 0;
        for &item in items {
            kept[count % items.len()] = item;
            count += usize::from(table.contains(item));
        }
        count
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Lanes for Portable {}
