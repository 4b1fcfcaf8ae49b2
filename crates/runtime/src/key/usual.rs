//! Writes the keys of the usual positions: short tuples and strings of small items, and sets that are masks.
//!
//! Nothing here can fail or allocate, which makes it several times as quick as the [`Writer`](super::Writer). It gives up
//! on anything else, right or wrong.

use lastmove_game::Kind;

use super::{LONGEST_NUMBER, MASK_BYTES, SMALL, put};
use crate::mask::Mask;
use crate::{Tag, Value};

/// It gives up on a key that needs more bytes than there are, and there should be this many.
pub const ROOM: usize = 1024;

/// Writes a field at the place `at`, and gives where it ends. It may be a tuple of what [`value`] writes.
#[inline(always)]
pub fn field(room: &mut [u8], at: usize, kind: &Kind, given: &Value) -> Option<usize> {
    match kind {
        Kind::Sequence(kind) if !matches!(**kind, Kind::Int) => {
            let items = given.tuple()?;
            let start = value(room, at, &Kind::Int, &items.len().into())?;
            items.iter().try_fold(start, |at, item| value(room, at, kind, item))
        }
        _ => value(room, at, kind, given),
    }
}

#[inline(always)]
fn value(room: &mut [u8], at: usize, kind: &Kind, value: &Value) -> Option<usize> {
    let room = room.get_mut(at..at + LONGEST_NUMBER + usize::from(SMALL))?;
    let length = Some(value.length()).filter(|&length| length < SMALL.into())?;
    let is_written = match kind {
        Kind::Int => return Some(at + put(room, value.int()?)),
        Kind::Bool => return Some(at + put(room, value.int().filter(|&n| n as u64 <= 1)?)),
        Kind::Set(member) if matches!(**member, Kind::Int) => return Some(at + mask(room, value.mask()?)),
        Kind::Str => ascii(&mut room[1..], value.text()?),
        Kind::Sequence(item) if matches!(**item, Kind::Int) => small_integers(&mut room[1..], value.tuple()?),
        _ => false,
    };
    room[0] = length as u8;
    is_written.then_some(at + 1 + length)
}

/// Writes a byte for each item, and says whether that is the whole of it.
#[inline(always)]
pub fn small_integers(room: &mut [u8], items: &[Value]) -> bool {
    room.iter_mut().zip(items).all(|(byte, item)| {
        *byte = item.data() as u8;
        item.is(Tag::Int) && item.data() < SMALL.into()
    })
}

/// The same for characters.
#[inline(always)]
pub fn ascii(room: &mut [u8], text: &[char]) -> bool {
    let mut all = 0;
    let mut write = |(byte, &c): (&mut u8, &char)| (*byte, all) = (c as u8, all | u32::from(c));
    // A group of four is a few vector instructions, and most texts are too short for a vector loop.
    match (text.last_chunk::<4>(), room.get_mut(..text.len())) {
        (Some(last), Some(room)) => {
            for (bytes, group) in room.as_chunks_mut::<4>().0.iter_mut().zip(text.as_chunks::<4>().0) {
                bytes.iter_mut().zip(group).for_each(&mut write);
            }
            room[text.len() - 4..].iter_mut().zip(last).for_each(write);
        }
        _ => room.iter_mut().zip(text).take(3).for_each(write),
    }
    all < 128
}

/// Writes a set of integers, and gives its length.
#[inline(always)]
pub fn mask(room: &mut [u8], mask: Mask) -> usize {
    let count = mask.len();
    room[0] = 2 * count as u8 + u8::from(count >= MASK_BYTES);
    if count >= MASK_BYTES {
        room[1..][..MASK_BYTES].copy_from_slice(&mask.0.to_be_bytes());
    } else {
        mask.members().zip(&mut room[1..]).for_each(|(member, byte)| *byte = member as u8);
    }
    1 + count.min(MASK_BYTES)
}
