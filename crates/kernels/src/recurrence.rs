//! Sequences of bytes in which `code[n]` is the least byte that is no `code[n - distance] ^ key`, over a list of
//! offsets. Grundy values under fixed steps are such a sequence, and so are the sparse-space method's guesses.
//!
//! Offsets of 64 or more reach behind a block of 64 entries, so one pass over them serves the whole block, one
//! entry to a lane. Only the shorter ones are taken entry by entry.

use std::array;

use lastmove_game::{Limit, Reservation};

use crate::lanes::{Bytes, Isa, Lanes, WIDTH, vectorised};
use crate::memory;
use crate::sets::{self, Marks, Sets};

/// An entry that offers nothing to those after it.
pub const ABSENT: u8 = u8::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Offset {
    pub distance: u32,
    pub key: u8,
}

/// A set of bytes.
type Set = [u64; 4];

/// Stands for [`ABSENT`] in a wider entry, where no key turns it into a byte.
const NO_BYTE: u16 = 256;

/// The set that holds `x` alone, or nothing if `x` is no byte.
static SINGLETONS: [Set; 512] = {
    let (mut sets, mut x) = ([[0; 4]; 512], 0);
    while x < 256 {
        sets[x][x / 64] = 1 << (x % 64);
        x += 1;
    }
    sets
};

pub struct Recurrence {
    /// The entries, with a block of padding at each end so that any row can be read whole.
    padded: Vec<u8>,
    len: usize,
    /// By ascending distance.
    offsets: Vec<Offset>,
    /// How many words of its sets the last block needed.
    words: usize,
    marks: Marks,
    memory: Reservation,
}

impl Recurrence {
    pub fn new(memory: Reservation) -> Self {
        Self { padded: vec![ABSENT; 2 * WIDTH], len: 0, offsets: Vec::new(), words: 0, marks: Marks::new(4), memory }
    }

    pub fn add(&mut self, offset: Offset) -> Result<(), Limit> {
        self.memory.make_room(&mut self.offsets, 1)?;
        let at = self.offsets.partition_point(|other| other.distance <= offset.distance);
        self.offsets.insert(at, offset);
        Ok(())
    }

    pub fn codes(&self) -> &[u8] {
        &self.padded[WIDTH..][..self.len]
    }

    /// Reads rows behind the block that starts at entry `first`.
    pub fn behind(&self, first: usize) -> Rows<'_> {
        Rows::behind(&self.padded, first)
    }

    pub fn push(&mut self, code: u8) -> Result<(), Limit> {
        self.make_room(self.len + 1)?;
        self.padded[WIDTH + self.len] = code;
        self.len += 1;
        Ok(())
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Computes entries until there are `len`, or until one would be [`ABSENT`] or more.
    pub fn extend(&mut self, isa: Isa, len: usize) -> Result<(), Limit> {
        self.make_room(len)?;
        vectorised!(isa, |lanes| while self.len < len && self.push_block(lanes, WIDTH.min(len - self.len)) {});
        Ok(())
    }

    fn make_room(&mut self, len: usize) -> Result<(), Limit> {
        let more = (len + 2 * WIDTH).saturating_sub(self.padded.len());
        memory::grow(&mut self.padded, more, &mut self.memory)?;
        self.padded.resize(self.padded.len() + more, ABSENT);
        Ok(())
    }

    /// Whether all `count` entries could be computed.
    #[inline(always)]
    fn push_block<L: Lanes>(&mut self, lanes: L, count: usize) -> bool {
        let within = |reach: usize| self.offsets.partition_point(|offset| (offset.distance as usize) < reach);
        let (near, far) = self.offsets[..within(self.len + WIDTH)].split_at(within(WIDTH));
        let rows = Rows::behind(&self.padded, self.len);
        let mut block = Block { far: [[0; WIDTH]; 4], near, window: [0; 2 * WIDTH], done: 0, count };
        for (wide, &code) in block.window.iter_mut().zip(rows.at(WIDTH as u32)) {
            *wide = if code == ABSENT { NO_BYTE } else { code.into() };
        }
        let marked = self.words > L::MOST_PASSES;
        if marked {
            self.marks.insert(rows.offered(far, 0));
            for (word, sets) in block.far.iter_mut().enumerate() {
                *sets = self.marks.take(lanes, word);
            }
        }
        for word in 0..4 {
            // A pass waits for an entry that needs it.
            if !marked {
                block.far[word] = sets::in_registers(lanes, rows.offered(far, word as u8 * 64));
            }
            self.words = word + 1;
            match word {
                0 => block.resolve::<1>(),
                1 => block.resolve::<2>(),
                2 => block.resolve::<3>(),
                _ => block.resolve::<4>(),
            }
            if block.done == count {
                break;
            }
        }
        let (done, window) = (block.done, block.window);
        let codes: Bytes = array::from_fn(|lane| window[WIDTH + lane] as u8);
        self.padded[WIDTH + self.len..][..WIDTH].copy_from_slice(&codes);
        self.len += done;
        done == count
    }
}

/// The padded entries up to the end of some block.
#[derive(Clone, Copy)]
pub struct Rows<'a>(&'a [u8]);

impl<'a> Rows<'a> {
    fn behind(padded: &'a [u8], first: usize) -> Self {
        Self(&padded[..first + 2 * WIDTH])
    }

    /// What each offset offers to the entries of the block, xored with `first`.
    #[inline(always)]
    fn offered(self, offsets: &[Offset], first: u8) -> impl Iterator<Item = Bytes> {
        offsets.iter().map(
            #[inline(always)]
            move |offset| {
                let (mut members, key) = (*self.at(offset.distance), offset.key ^ first);
                for member in &mut members {
                    *member = if *member == ABSENT { ABSENT } else { *member ^ key };
                }
                members
            },
        )
    }

    /// For each entry of the block, the one `distance` before it.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn at(self, distance: u32) -> &'a Bytes {
        let last = self.0.len().checked_sub(WIDTH).expect("the padding is a row");
        assert!(distance as usize <= last);
        // SAFETY: the row starts within `0..=last`, so it ends within the slice. Indexing checks three times.
        unsafe { &*self.0.as_ptr().add(last - distance as usize).cast() }
    }
}

struct Block<'a> {
    /// For each word and lane, what the long offsets reach.
    far: [Sets; 4],
    near: &'a [Offset],
    /// The entries of the block before, then those of this one.
    window: [u16; 2 * WIDTH],
    done: usize,
    count: usize,
}

impl Block<'_> {
    /// Goes on for as long as the entries lie in the first `WORDS` words.
    #[inline(always)]
    fn resolve<const WORDS: usize>(&mut self) {
        for lane in self.done..self.count.min(WIDTH) {
            let mut seen: [u64; WORDS] = array::from_fn(|word| self.far[word][lane]);
            // The shortest offset comes last, as it waits for the entry just computed.
            for offset in self.near.iter().rev() {
                let entry = self.window[(WIDTH + lane).wrapping_sub(offset.distance as usize)];
                let single = &SINGLETONS[usize::from(entry ^ u16::from(offset.key)) % SINGLETONS.len()];
                seen.iter_mut().zip(single).for_each(|(seen, single)| *seen |= single);
            }
            let code = seen.iter().rev().fold(0, |above, &word| match word.trailing_ones() {
                64 => 64 + above,
                least => least,
            });
            if code as usize >= (64 * WORDS).min(ABSENT.into()) {
                return;
            }
            self.window[WIDTH + lane] = code as u16;
            self.done = lane + 1;
        }
    }
}
