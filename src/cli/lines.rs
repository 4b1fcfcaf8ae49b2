//! Lines of text, each given as soon as it has arrived.

use std::time::Duration;

use encoding_rs::{Decoder, UTF_8};
use lastmove_game::Limit;

use super::exit::{Failure, Result};
use super::streams::{Blocks, Input};

/// In bytes of UTF-8, without the line's ending.
const LONGEST: usize = 64 << 20;
/// A writer that is silent for this long is taken to be waiting.
const PAUSE: Duration = Duration::from_millis(50);

/// Reads UTF-8, or UTF-16 with a byte order mark.
///
/// The decoder is handed whatever each read brings. One that pulls its own bytes, as `lastmove_rules::decode` does,
/// waits for three of them, which would leave a first line of `5` in a pipe unanswered.
pub struct Lines {
    input: Blocks,
    /// `None` after the end of the input.
    decoder: Option<Decoder>,
    /// Whether the decoder has met bytes that are no text.
    is_damaged: bool,
    text: String,
    /// Where the next line starts in `text`.
    start: usize,
    number: usize,
    memory: usize,
}

impl Lines {
    /// A line of more than `memory` bytes is [`Limit::Memory`].
    pub fn new(input: Input, memory: usize) -> Result<Self> {
        let (input, decoder) = (input.in_blocks()?, Some(UTF_8.new_decoder()));
        Ok(Self { input, decoder, is_damaged: false, text: String::new(), start: 0, number: 0, memory })
    }

    /// Whether the next line, or the end of the input, comes without a wait.
    pub fn is_ready(&mut self) -> Result<bool> {
        let mut searched = self.start;
        while self.decoder.is_some() && !self.text[searched..].contains('\n') {
            searched = self.text.len();
            if searched - self.start > LONGEST.min(self.memory / 2) || !self.read_block(PAUSE)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The next line without its ending. `before_waiting` is called before each read.
    pub fn next(&mut self, mut before_waiting: impl FnMut() -> Result<()>) -> Result<Option<&str>> {
        self.number += 1;
        let mut searched = self.start;
        let end = loop {
            if let Some(at) = self.text[searched..].find('\n') {
                break searched + at + 1;
            } else if self.decoder.is_none() || self.text.len() - self.start > LONGEST + "\r".len() {
                break self.text.len();
            }
            self.text.drain(..std::mem::take(&mut self.start));
            searched = self.text.len();
            before_waiting()?;
            self.read_block(Duration::MAX)?;
        };
        let line = self.text[std::mem::replace(&mut self.start, end)..end].lines().next();
        match line {
            Some(line) if line.len() > LONGEST => Err(self.wrong("the line is longer than 64 MiB")),
            Some(line) if self.is_damaged && line.contains(char::REPLACEMENT_CHARACTER) => {
                Err(self.wrong("this is not UTF-8; save the file as UTF-8"))
            }
            _ => Ok(line),
        }
    }

    /// Such as `line 3 of standard input`, for the line that was asked for last.
    pub fn place(&self) -> String {
        format!("line {} of {}", self.number, self.input.name)
    }

    /// A mistake in that line.
    pub fn wrong(&self, cause: &str) -> Failure {
        Failure::input(format!("{}: {cause}", self.place()))
    }

    /// Says whether a block came in time.
    fn read_block(&mut self, patience: Duration) -> Result<bool> {
        let Some(block) = self.input.next(patience)? else { return Ok(false) };
        let length = block.len();
        if let Some(decoder) = &mut self.decoder {
            let room = decoder.max_utf8_buffer_length(length).filter(|_| self.text.len() <= self.memory);
            room.and_then(|room| self.text.try_reserve(room).ok()).ok_or(Limit::Memory)?;
            self.is_damaged |= decoder.decode_to_string(&block, &mut self.text, length == 0).2;
        }
        self.decoder.take_if(|_| length == 0);
        Ok(true)
    }
}
