//! A stretch of a judge's input: its text, and an integer for each token.

use std::cell::Cell;
use std::mem;
use std::ops::Range;

use lastmove_game::{Budget, Limit, Reservation};

use super::digits::{self, is_space, next_token};

/// It has space left in front, so that the end of the block before can be put there without moving the rest.
pub struct Buffer<T> {
    items: Vec<T>,
    live: Range<usize>,
    memory: Reservation,
}

impl<T: Copy + Default> Buffer<T> {
    const FRONT: usize = 1 << 13;

    pub fn new(budget: &Budget) -> Self {
        Self { items: Vec::new(), live: 0..0, memory: budget.reservation() }
    }

    pub fn live(&self) -> &[T] {
        &self.items[self.live.clone()]
    }

    pub fn clear(&mut self) {
        let front = Self::FRONT.min(self.items.len());
        self.live = front..front;
    }

    /// Space for `more` items after the live ones. [`Buffer::keep`] makes them live.
    pub fn room(&mut self, more: usize) -> Result<&mut [T], Limit> {
        let end = self.live.end + more;
        if let Some(missing @ 1..) = end.checked_sub(self.items.len()) {
            self.memory.make_room(&mut self.items, missing)?;
            self.items.resize(end, T::default());
        }
        Ok(&mut self.items[self.live.end..end])
    }

    pub fn keep(&mut self, more: usize) {
        self.live.end += more;
    }

    fn append(&mut self, items: &[T]) -> Result<(), Limit> {
        self.room(items.len())?.copy_from_slice(items);
        self.keep(items.len());
        Ok(())
    }

    /// Moves all of `earlier` in front of these items.
    pub fn prepend(&mut self, earlier: &mut Self) -> Result<(), Limit> {
        if let Some(start) = self.live.start.checked_sub(earlier.live.len()) {
            self.items[start..self.live.start].copy_from_slice(earlier.live());
            self.live.start = start;
        } else {
            earlier.append(self.live())?;
            mem::swap(self, earlier);
        }
        earlier.clear();
        Ok(())
    }

    /// Moves the items from `at` on to `later`, which is empty. Moving all of them copies nothing, so a case that
    /// spans many blocks is gathered in linear time.
    pub fn split_off(&mut self, at: usize, later: &mut Self) -> Result<(), Limit> {
        if at == 0 {
            mem::swap(self, later);
        } else {
            later.append(&self.live()[at..])?;
            self.live.end = self.live.start + at;
        }
        Ok(())
    }
}

pub struct Tokens {
    pub text: Buffer<u8>,
    values: Buffer<i64>,
    /// The line on which the text ends, counting from 1.
    last_line: u64,
    /// The number of tokens before an offset of the text, kept because tokens are looked up near each other.
    cursor: Cell<(usize, usize)>,
    /// The offset and the line that were looked up last, for the same reason.
    line_cursor: Cell<Option<(usize, u64)>>,
}

impl Tokens {
    pub fn new(budget: &Budget) -> Self {
        let (cursor, line_cursor) = Default::default();
        Self { text: Buffer::new(budget), values: Buffer::new(budget), last_line: 1, cursor, line_cursor }
    }

    pub fn values(&self) -> &[i64] {
        self.values.live()
    }

    /// Reads the values from the text, as if it began on line 1.
    pub fn tokenise(&mut self) -> Result<(), Limit> {
        self.values.clear();
        self.cursor.take();
        self.line_cursor.take();
        // A piece at a time, so that room is made only for about as many values as there are.
        let mut rest = self.text.live();
        while !rest.is_empty() {
            let least = rest.len().min(1 << 15);
            let piece = rest[least..].iter().position(|&byte| is_space(byte)).map_or(rest.len(), |more| least + more);
            let count = digits::tokenise(&rest[..piece], self.values.room(digits::room_for(least + 1))?);
            self.values.keep(count);
            rest = &rest[piece..];
        }
        self.last_line = 1 + newlines(self.text.live());
        Ok(())
    }

    /// Takes over what came just before, leaving `earlier` empty.
    pub fn prepend(&mut self, earlier: &mut Self) -> Result<(), Limit> {
        self.last_line += earlier.last_line - 1;
        self.text.prepend(&mut earlier.text)?;
        self.values.prepend(&mut earlier.values)
    }

    /// Hands the tokens from `index` on to `later`, which is empty.
    pub fn split_off(&mut self, index: usize, later: &mut Self) -> Result<(), Limit> {
        later.last_line = self.last_line;
        let offset = if index == 0 { 0 } else { self.offset_from_end(self.values().len() - index) };
        self.text.split_off(offset, &mut later.text)?;
        if index > 0 {
            self.last_line -= newlines(later.text.live());
        }
        self.values.split_off(index, &mut later.values)
    }

    /// The offset just past the token that has `after` tokens after it.
    fn offset_from_end(&self, mut after: usize) -> usize {
        const STRIDE: usize = 128;
        let text = self.text.live();
        let mut at = text.len();
        if !text.last().is_some_and(|&byte| is_space(byte)) {
            match after.checked_sub(1) {
                Some(fewer) => after = fewer,
                None => return at,
            }
        }
        let ends_token = |before: u8, byte: u8| !is_space(before) & is_space(byte);
        while let Some(piece) = text[..at].last_chunk::<{ STRIDE + 1 }>() {
            let ends = (0..STRIDE).fold(0u8, |ends, i| ends + u8::from(ends_token(piece[i], piece[i + 1])));
            let Some(fewer) = after.checked_sub(ends.into()) else { break };
            (at, after) = (at - STRIDE, fewer);
        }
        (1..at).rev().filter(|&i| ends_token(text[i - 1], text[i])).nth(after).unwrap_or(0)
    }

    /// The text of a token.
    pub fn word(&self, index: usize) -> &[u8] {
        &self.text.live()[self.span(index)]
    }

    /// The line of a token, or of the last one if there is no such token.
    pub fn line(&self, index: usize) -> u64 {
        let (text, end) = (self.text.live(), self.span(index).end);
        let line = match self.line_cursor.get() {
            Some((offset, line)) if offset <= end => line + newlines(&text[offset..end]),
            _ => self.last_line - newlines(&text[end..]),
        };
        self.line_cursor.set(Some((end, line)));
        line
    }

    /// The text of a range of tokens, as it was written.
    pub fn excerpt(&self, tokens: Range<usize>) -> &[u8] {
        &self.text.live()[self.span(tokens.start).start..self.span(tokens.end.max(tokens.start + 1) - 1).end]
    }

    fn span(&self, index: usize) -> Range<usize> {
        let (text, (mut passed, mut offset)) = (self.text.live(), self.cursor.get());
        while passed > index {
            let gap = text[..offset].iter().rposition(|&byte| is_space(byte)).unwrap_or(0);
            offset = text[..gap].iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1);
            passed -= 1;
        }
        let mut span = offset..offset;
        while passed <= index
            && let Some(next) = next_token(text, offset)
        {
            self.cursor.set((passed, offset));
            (passed, offset, span) = (passed + 1, next.end, next);
        }
        span
    }
}

fn newlines(text: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', text).count() as u64
}
