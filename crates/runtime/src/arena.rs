//! Memory for values: a pointer that only moves forward, through chunks that are counted against the budget.

use std::mem::MaybeUninit;

use lastmove_game::{Budget, Limit, Reservation};
use lastmove_ir::Const;

use crate::mask::Mask;
use crate::table::{Missing, Table};
use crate::{Tag, Value};

const FIRST_CHUNK: usize = 32 << 10;
/// Chunks double up to this size. No more than this stays allocated between calls.
const LARGEST_CHUNK: usize = 16 << 20;

struct Chunk {
    /// Never read or written but through pointers to its spare capacity.
    words: Vec<u64>,
    _counted: Reservation,
}

impl Chunk {
    fn holds(&self, address: usize) -> bool {
        address.wrapping_sub(self.words.as_ptr().addr()) < self.words.capacity() * 8
    }
}

/// How far an arena had been filled at some moment.
#[derive(Clone, Copy)]
pub struct Mark {
    cursor: *mut u8,
    end: *mut u8,
    begun: usize,
}

#[repr(C)]
pub struct Arena {
    /// The free part of the current chunk, always aligned to 8. Generated code allocates from it too.
    pub cursor: *mut u8,
    pub end: *mut u8,
    chunks: Vec<Chunk>,
    /// How many chunks have been begun.
    begun: usize,
    /// The state to go back to: all before it is kept.
    kept: Mark,
    /// The start and the exact end of the latest text, which can grow in place while it is last.
    latest_text: (*mut char, *mut char),
    budget: Budget,
}

impl Arena {
    pub fn new(budget: &Budget) -> Self {
        let none = std::ptr::NonNull::<u64>::dangling().as_ptr().cast();
        let (chunks, budget) = (Vec::new(), budget.clone());
        Self {
            cursor: none,
            end: none,
            chunks,
            begun: 0,
            kept: Mark { cursor: none, end: none, begun: 0 },
            latest_text: (none.cast(), none.cast()),
            budget,
        }
    }

    #[inline]
    pub fn raw<T>(&mut self, count: usize) -> Result<*mut T, Limit> {
        const { assert!(align_of::<T>() <= 8 && !std::mem::needs_drop::<T>()) };
        let bytes = count.saturating_mul(size_of::<T>()).saturating_add(7) & !7;
        if bytes > self.end as usize - self.cursor as usize {
            self.next_chunk(bytes)?;
        }
        let start = self.cursor;
        self.cursor = start.wrapping_add(bytes);
        Ok(start.cast())
    }

    #[cold]
    fn next_chunk(&mut self, bytes: usize) -> Result<(), Limit> {
        if self.chunks.get(self.begun).is_none_or(|chunk| chunk.words.capacity() * 8 < bytes) {
            self.chunks.truncate(self.begun);
            let size = bytes.max((FIRST_CHUNK << self.begun.min(16)).min(LARGEST_CHUNK));
            let mut chunk = Chunk { words: Vec::new(), _counted: self.budget.reserve(size)? };
            chunk.words.try_reserve_exact(size / 8).map_err(|_| Limit::Memory)?;
            self.chunks.push(chunk);
        }
        let words = &mut self.chunks[self.begun].words;
        self.cursor = words.as_mut_ptr().cast();
        self.end = self.cursor.wrapping_add(words.capacity() * 8);
        self.begun += 1;
        if self.begun == 1 && bytes <= FIRST_CHUNK {
            // So that rewinding does not lead back here.
            self.keep();
        }
        Ok(())
    }

    #[inline]
    fn uninit<T>(&mut self, count: usize) -> Result<&'static mut [MaybeUninit<T>], Limit> {
        // SAFETY: `raw` gives aligned room for `count` items that nothing else points into.
        self.raw(count).map(|start| unsafe { std::slice::from_raw_parts_mut(start, count) })
    }

    #[inline]
    pub fn object<T>(&mut self, object: T) -> Result<&'static T, Limit> {
        Ok(self.uninit(1)?[0].write(object))
    }

    /// The slice of the first `count` items, or of all if there are fewer.
    #[inline]
    pub fn slice<T>(&mut self, count: usize, items: impl IntoIterator<Item = T>) -> Result<&'static mut [T], Limit> {
        let room = self.uninit(count)?;
        let written = room.iter_mut().zip(items).map(|(slot, item)| slot.write(item)).fold(0, |count, _| count + 1);
        // SAFETY: the first `written` items were just written.
        Ok(unsafe { room[..written].assume_init_mut() })
    }

    #[inline]
    pub fn join<T: Copy>(&mut self, first: &[T], second: &[T]) -> Result<&'static mut [T], Limit> {
        let room = self.uninit(first.len() + second.len())?;
        room[..first.len()].write_copy_of_slice(first);
        room[first.len()..].write_copy_of_slice(second);
        // SAFETY: both halves were just written.
        Ok(unsafe { room.assume_init_mut() })
    }

    #[inline]
    pub fn copy<T: Copy>(&mut self, items: &[T]) -> Result<&'static mut [T], Limit> {
        Ok(self.uninit(items.len())?.write_copy_of_slice(items))
    }

    /// Joins two texts. A loop of `s += c` takes linear time and memory.
    #[inline]
    pub fn join_text(&mut self, first: &'static [char], second: &[char]) -> Result<&'static [char], Limit> {
        let ((start, end), length) = (self.latest_text, first.len() + second.len());
        let cursor = start.wrapping_add(length.next_multiple_of(2)).cast::<u8>();
        let is_last = (end as usize).next_multiple_of(8) == self.cursor as usize;
        let start = if first.as_ptr_range() == (start.cast_const()..end.cast_const()) && is_last && cursor <= self.end {
            self.cursor = cursor;
            start
        } else {
            let start = self.raw::<char>(length)?;
            // SAFETY: there is fresh room for `length` characters.
            unsafe { start.copy_from_nonoverlapping(first.as_ptr(), first.len()) };
            start
        };
        self.latest_text = (start, start.wrapping_add(length));
        // SAFETY: `first` is at `start` either way, and is followed by room for `second` that is in no value.
        unsafe {
            start.add(first.len()).copy_from_nonoverlapping(second.as_ptr(), second.len());
            Ok(std::slice::from_raw_parts(start, length))
        }
    }

    pub fn holds(&self, address: usize) -> bool {
        self.chunks.iter().any(|chunk| chunk.holds(address))
    }

    /// Whether this address is among those that [`Arena::rewind`] would free.
    pub fn will_free(&self, address: usize) -> bool {
        let is_in_later_chunk = self.chunks.iter().skip(self.kept.begun).any(|chunk| chunk.holds(address));
        (self.kept.cursor.addr()..self.kept.end.addr()).contains(&address) || is_in_later_chunk
    }

    /// About how much has been allocated since the last [`Arena::keep`].
    pub fn bytes_in_use(&self) -> usize {
        let later = self.chunks.iter().take(self.begun).skip(self.kept.begun);
        let free = |mark: Mark| mark.end as usize - mark.cursor as usize;
        (later.map(|chunk| chunk.words.capacity() * 8).sum::<usize>() + free(self.kept))
            .saturating_sub(free(self.mark()))
    }

    pub fn mark(&self) -> Mark {
        Mark { cursor: self.cursor, end: self.end, begun: self.begun }
    }

    /// Makes all that has been allocated outlast [`Arena::rewind`].
    pub fn keep(&mut self) {
        self.kept = self.mark();
    }

    /// Frees what has been allocated since `mark`, kept or not.
    pub fn free_since(&mut self, mark: Mark) {
        self.kept = mark;
        self.rewind();
    }

    /// Whether anything has been allocated since the last [`Arena::keep`].
    #[inline]
    pub fn is_in_use(&self) -> bool {
        self.cursor != self.kept.cursor || self.begun != self.kept.begun
    }

    /// Frees what has been allocated since the last [`Arena::keep`].
    #[inline]
    pub fn rewind(&mut self) {
        Mark { cursor: self.cursor, end: self.end, begun: self.begun } = self.kept;
        self.latest_text = (std::ptr::null_mut(), std::ptr::null_mut());
        while self.chunks.len() > self.begun && self.chunks[self.chunks.len() - 1].words.capacity() * 8 >= LARGEST_CHUNK
        {
            self.chunks.pop();
        }
    }

    pub fn big(&mut self, n: &num_bigint::BigInt) -> Result<Value, Limit> {
        Ok(match i64::try_from(n) {
            Ok(small) => small.into(),
            Err(_) => Value::of_big(self.copy(&n.to_signed_bytes_le())?),
        })
    }

    pub fn text(&mut self, text: &str) -> Result<Value, Limit> {
        Ok(Value::of_text(self.slice(text.chars().count(), text.chars())?))
    }
}

/// The constants that generated code points to. They never change, so any thread can read them.
pub struct Constants(Arena);

// SAFETY: the arena's pointers lead only into chunks that it owns.
unsafe impl Send for Constants {}

impl Constants {
    pub fn new(budget: &Budget) -> Self {
        Self(Arena::new(budget))
    }

    pub fn value(&mut self, constant: &Const) -> Result<Value, Limit> {
        Ok(match *constant {
            Const::Unbound => Value::UNBOUND,
            Const::None => Value::NONE,
            Const::Bool(b) => b.into(),
            Const::Int(n) => n.into(),
            Const::Big(ref n) => self.0.big(n)?,
            Const::Float(x) => x.into(),
            Const::Str(ref text) => self.0.text(text)?,
            Const::Op(op) => Value::of_op(op),
        })
    }

    /// An empty mask for generated code to copy. It must not be used as a value itself.
    pub fn empty_set(&mut self) -> Result<Value, Limit> {
        Ok(Value::retagged(self.0.object(Table::without_entries(0, Missing::Fail, Some(Mask::EMPTY)))?, Tag::Set))
    }

    pub fn tuple(&mut self, items: &[Value]) -> Result<Value, Limit> {
        Ok(Value::of_tuple(self.0.copy(items)?))
    }
}
