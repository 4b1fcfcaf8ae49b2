//! From keys to values.

use lastmove_game::Kind;

use super::number;
use crate::mask::Mask;
use crate::table::Table;
use crate::tree::Tree;
use crate::{Context, Result, Tag, Value};

/// Takes one value from the front of `key`.
#[inline]
pub fn read(cx: &mut Context, kind: &Kind, key: &mut &[u8]) -> Result {
    match kind {
        Kind::Int => Ok(number(key).into()),
        Kind::Bool => Ok((number(key) != 0).into()),
        _ => read_collection(cx, kind, key),
    }
}

fn read_collection(cx: &mut Context, kind: &Kind, key: &mut &[u8]) -> Result {
    let count = match kind {
        Kind::Tree => return read_tree(cx, key),
        Kind::Set(member) if matches!(**member, Kind::Int) => return read_set_of_integers(cx, key),
        Kind::Record(kinds) => kinds.len(),
        _ => number(key) as usize,
    };
    if matches!(kind, Kind::Str) {
        let characters = std::iter::repeat_with(|| char::from_u32(number(key) as u32).unwrap_or_default());
        return Ok(Value::of_text(cx.arena.slice(count, characters)?));
    }
    let items = match kind {
        Kind::Record(kinds) => read_all(cx, count, kinds.iter(), key)?,
        Kind::Sequence(item) | Kind::Set(item) if !matches!(**item, Kind::Int) => {
            read_all(cx, count, std::iter::repeat(&**item), key)?
        }
        _ => cx.arena.slice(count, std::iter::repeat_with(|| number(key).into()))?,
    };
    match kind {
        Kind::Set(_) => frozenset(cx, items),
        _ => Ok(Value::of_tuple(items)),
    }
}

fn read_set_of_integers(cx: &mut Context, key: &mut &[u8]) -> Result {
    let size = number(key) as usize;
    let (count, mask) = match key.split_first_chunk().filter(|_| size % 2 == 1) {
        Some((&bytes, rest)) => {
            *key = rest;
            (0, Mask(u64::from_be_bytes(bytes)))
        }
        None => (key.len().min(size / 2), Mask::EMPTY),
    };
    let set = Table::of_mask(cx, mask)?;
    (0..count).try_for_each(|_| set.insert(cx, number(key).into(), Value::NONE))?;
    Ok(Value::retagged(set, Tag::FrozenSet))
}

fn read_all<'a>(
    cx: &mut Context,
    count: usize,
    kinds: impl Iterator<Item = &'a Kind>,
    key: &mut &[u8],
) -> Result<&'static mut [Value]> {
    let items = cx.arena.slice(count, std::iter::repeat(Value::NONE))?;
    for (item, kind) in items.iter_mut().zip(kinds) {
        *item = read(cx, kind, key)?;
    }
    Ok(items)
}

pub fn frozenset(cx: &mut Context, members: &[Value]) -> Result {
    let set = Table::of_mask(cx, Mask::EMPTY)?;
    members.iter().try_for_each(|&member| set.insert(cx, member, Value::NONE))?;
    Ok(Value::retagged(set, Tag::FrozenSet))
}

fn read_tree(cx: &mut Context, key: &mut &[u8]) -> Result {
    let bytes = *key;
    let closes = |bit: usize| bytes.get(bit / 8).is_none_or(|byte| byte << (bit % 8) >= 128);
    let (mut bits, mut open) = (1, 1usize);
    while open > 0 {
        open = open + 1 - 2 * usize::from(closes(bits));
        bits += 1;
    }
    *key = bytes.get(bits.div_ceil(8)..).unwrap_or_default();
    // The node at place `at` opens at bit `2 * at - depth`. Writing every bit's guess needs no branch.
    let (depths, mut at) = (cx.arena.slice(bits / 2 + 1, std::iter::repeat(0u32))?, 1);
    for bit in 1..bits {
        depths[at] = (2 * at - bit) as u32;
        at += usize::from(!closes(bit));
    }
    cx.trees_given += 1;
    let tree = cx.trees_given;
    let tree =
        Tree::listed(cx, bits / 2, depths.iter().zip(1..).map(|(&depth, label)| (Value::node(label, tree), depth)))?;
    let word = bytes[..bytes.len() - key.len()]
        .iter()
        .zip((0..128).step_by(8))
        .map(|(&byte, bit)| u128::from(byte) << (120 - bit));
    tree.tree().inspect(|tree| tree.set_word(word.sum()));
    Ok(tree)
}
