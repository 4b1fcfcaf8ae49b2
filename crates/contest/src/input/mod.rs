//! Reads a judge's input as a stream of batches of whole cases.
//!
//! Any number of threads may draw batches from one [`Reader`]. Each reads a block in turn and tokenises it alone. Then,
//! in turn again, it takes over the unfinished case of the block before, measures its cases and passes on its own
//! unfinished one. So the slow work is parallel, and a block stays in the cache of the core that read it.

mod digits;
mod frame;
mod progress;
mod tokens;

use std::io::{ErrorKind, Read};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use lastmove_game::{Budget, Error, Kind, Position, Reservation, Result, Value};
use lastmove_rules::decode;

use crate::layout::{Layout, Part, Slot, Template};
use crate::turns::Turns;
use digits::is_space;
use frame::{Flaw, Frame};
use progress::{Header, Progress};
use tokens::{Buffer, Tokens};

/// The most bytes read at once. Its text and values fit a second-level cache.
const BLOCK: usize = 1 << 17;

pub(crate) struct Reader<'a> {
    layout: &'a Layout,
    budget: Budget,
    source: Mutex<Source<'a>>,
    progress: Turns<Progress>,
}

struct Source<'a> {
    bytes: Box<dyn Read + Send + 'a>,
    /// The start of a token that the last block cut.
    rest: Buffer<u8>,
    blocks: u64,
    /// Bytes to read next. It starts small, so that a small input touches little memory.
    stride: usize,
    ended: bool,
}

/// The cases that end in one block.
pub(crate) struct Batch {
    /// Batches are numbered from 0, without gaps.
    pub number: u64,
    /// What stops the input after these cases.
    pub error: Option<Error>,
    /// Whether no case is left.
    pub is_last: bool,
    /// How many cases came before these.
    pub before: u64,
    pub count: usize,
    tokens: Tokens,
    start: usize,
    header: Option<Arc<Header>>,
}

/// A case that has been taken out of its batch.
pub(crate) struct Asked {
    pub question: Position,
    number: u64,
    line: u64,
    _memory: Reservation,
}

/// Where a case is written.
pub(crate) struct Place<'a> {
    tokens: &'a Tokens,
    span: Range<usize>,
    /// The memory that its copy of the header's fields takes.
    pub shared_bytes: usize,
}

impl<'a> Reader<'a> {
    pub fn new(layout: &'a Layout, bytes: impl Read + Send + 'a, budget: &Budget) -> Self {
        let source = Source {
            bytes: Box::new(decode(bytes)),
            rest: Buffer::new(budget),
            blocks: 0,
            stride: 1 << 14,
            ended: false,
        };
        let progress = Progress::new(budget);
        Self { layout, budget: budget.clone(), source: Mutex::new(source), progress: Turns::new(0, progress) }
    }

    /// An empty batch, for [`Reader::fill`].
    pub fn batch(&self) -> Batch {
        let tokens = Tokens::new(&self.budget);
        Batch { number: 0, error: None, is_last: false, tokens, start: 0, before: 0, count: 0, header: None }
    }

    /// Replaces `batch` with the next one, if there is one.
    pub fn fill(&self, batch: &mut Batch) -> bool {
        let mut source = self.source.lock().unwrap_or_else(PoisonError::into_inner);
        if source.ended {
            return false;
        }
        (batch.number, batch.start, batch.count) = (source.blocks, 0, 0);
        source.blocks += 1;
        let read = source.read(&mut batch.tokens.text, self.layout.has_strings(), &self.budget);
        source.ended |= read.is_err();
        let ended = source.ended;
        drop(source);

        let read = read.and_then(|()| Ok(batch.tokens.tokenise()?));
        self.progress.take(batch.number, |progress| {
            batch.error = read.and_then(|()| progress.advance(self.layout, batch, ended)).err();
            progress.failed |= batch.error.is_some();
            batch.is_last = progress.is_over();
        });
        true
    }
}

impl Source<'_> {
    /// Reads text that ends between tokens, or at the end of the input.
    fn read(&mut self, text: &mut Buffer<u8>, long_tokens: bool, budget: &Budget) -> Result<()> {
        text.clear();
        text.prepend(&mut self.rest)?;
        loop {
            budget.check()?;
            let (old, room) = (text.live().len(), text.room(self.stride)?);
            let count = match self.bytes.read(room) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                read => read.map_err(|error| Error::Input(format!("cannot read the input: {error}")))?,
            };
            let last_space = room[..count].iter().rposition(|&byte| is_space(byte));
            text.keep(count);
            self.ended = count == 0;
            if count == self.stride {
                self.stride = BLOCK.min(2 * count);
            }
            match last_space {
                Some(at) => return Ok(text.split_off(old + at + 1, &mut self.rest)?),
                None if self.ended || !long_tokens && old > BLOCK => return Ok(()),
                None => {}
            }
        }
    }
}

fn locate(tokens: &Tokens, case: u64, flaw: Flaw) -> Error {
    in_case(case, tokens.line(flaw.token), Error::Input(flaw.cause))
}

/// Tells an [`Error::Input`] with the case and the line.
pub(crate) fn in_case(case: u64, line: u64, error: Error) -> Error {
    match error {
        Error::Input(cause) => Error::Input(format!("case {case}, line {line}: {cause}")),
        other => other,
    }
}

/// A count and its noun: `1 case`, `2 cases`.
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Batch {
    /// The fields of all the cases, back to back, if they are nothing but integers in order.
    pub fn rows(&self, layout: &Layout) -> Option<&[i64]> {
        let rows =
            layout.is_plain().then(|| &self.tokens.values()[self.start..][..self.count * layout.fields.len()])?;
        // Only `UNREAD` has its top bit set and loses it when one is taken away.
        (rows.iter().fold(0, |tops, &value| tops | value & !value.wrapping_sub(1)) >= 0).then_some(rows)
    }

    /// Gives `visit` each question. An [`Error::Input`] from it is told with the case and the line.
    pub fn each(
        &self,
        layout: &Layout,
        budget: &Budget,
        visit: impl FnMut(Position, &Place) -> Result<()>,
    ) -> Result<()> {
        let _memory = self.reserve(layout, budget)?;
        self.visit_first(self.count, layout, visit)
    }

    /// The first case, if there is one.
    pub fn peek(&self, layout: &Layout, budget: &Budget) -> Option<Result<Asked>> {
        Some(self.first(layout, budget)?.map(|(asked, _)| asked))
    }

    /// Takes out the first case. After an error none is left.
    pub fn pop(&mut self, layout: &Layout, budget: &Budget) -> Option<Result<Asked>> {
        let first = self.first(layout, budget)?;
        self.before += 1;
        (self.start, self.count) = first.as_ref().map_or((0, 0), |&(_, end)| (end, self.count - 1));
        Some(first.map(|(asked, _)| asked))
    }

    /// The first case, and the token after it.
    fn first(&self, layout: &Layout, budget: &Budget) -> Option<Result<(Asked, usize)>> {
        let read = || {
            let (_memory, mut first) = (self.reserve(layout, budget)?, None);
            self.visit_first(1, layout, |question, place| {
                first = Some((question, place.line(), place.span.end));
                Ok(())
            })?;
            Ok(first.map(|(question, line, end)| (Asked { question, number: self.before + 1, line, _memory }, end)))
        };
        if self.count == 0 { None } else { read().transpose() }
    }

    fn visit_first(
        &self,
        count: usize,
        layout: &Layout,
        mut visit: impl FnMut(Position, &Place) -> Result<()>,
    ) -> Result<()> {
        let Some(header) = &self.header else { return Ok(()) };
        let (mut frame, mut at) = (Frame::new(layout, &self.tokens, &header.values), self.start);
        for case in (self.before + 1..).take(count) {
            let Ok(end) = frame.measure(&layout.case, at) else { break };
            let question = frame.question().map_err(|flaw| locate(&self.tokens, case, flaw))?;
            let place = Place { tokens: &self.tokens, span: at..end, shared_bytes: header.memory.bytes() };
            visit(question, &place).map_err(|error| in_case(case, place.line(), error))?;
            at = end;
        }
        Ok(())
    }

    /// Sets aside enough memory for any one question of the batch.
    fn reserve(&self, layout: &Layout, budget: &Budget) -> Result<Reservation> {
        let shared = self.header.as_ref().map_or(0, |header| header.memory.bytes());
        Ok(budget
            .reserve(shared + bytes_of_values(layout, &layout.case, &self.tokens, 0..self.tokens.values().len()))?)
    }
}

/// Enough memory for the values of `template`, if it stands within this `span` of `tokens`.
fn bytes_of_values(layout: &Layout, template: &Template, tokens: &Tokens, span: Range<usize>) -> usize {
    let (count, kind) = (span.len(), |slot: Slot| &layout.variable(slot.variable).kind);
    if template.slots().all(|slot| kind(slot).is_word()) {
        0
    } else if template
        .slots()
        .all(|slot| kind(slot).is_word() || *kind(slot) == Kind::Tree && slot.part != Part::Parents)
    {
        // A node has two tokens, and takes up to 16 bytes while its tree is checked.
        8 * count
    } else if layout.has_strings() {
        // Each string is an allocation of its own.
        let text = if count == tokens.values().len() { tokens.text.live() } else { tokens.excerpt(span) };
        2 * size_of::<Value>() * count + text.len()
    } else {
        size_of::<Value>() * count
    }
}

impl Asked {
    pub fn locate(&self, error: Error) -> Error {
        in_case(self.number, self.line, error)
    }
}

impl Place<'_> {
    pub fn line(&self) -> u64 {
        self.tokens.line(self.span.start)
    }

    /// The case as it was written.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(self.tokens.excerpt(self.span.clone())).into_owned()
    }
}

impl Layout {
    /// The questions of a whole input.
    pub fn read(&self, input: impl Read + Send, budget: &Budget) -> Result<Vec<Position>> {
        let mut questions = Vec::new();
        self.read_each(input, budget, |question, _| {
            questions.push(question);
            Ok(())
        })?;
        Ok(questions)
    }

    pub(crate) fn read_each(
        &self,
        input: impl Read + Send,
        budget: &Budget,
        mut visit: impl FnMut(Position, &Place) -> Result<()>,
    ) -> Result<()> {
        let reader = Reader::new(self, input, budget);
        let mut batch = reader.batch();
        while reader.fill(&mut batch) {
            batch.each(self, budget, &mut visit)?;
            batch.error.take().map_or(Ok(()), Err)?;
        }
        Ok(())
    }
}
