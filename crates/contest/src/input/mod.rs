//! Reads a judge's input as a stream of batches of whole cases.
//!
//! Any number of threads may draw batches from one [`Reader`]. Each reads a block in turn and tokenises it alone. Then,
//! in turn again, it takes over the unfinished case of the block before, measures its cases and passes on its own
//! unfinished one. So the slow work is parallel, and a block stays in the cache of the core that read it.

mod digits;
mod frame;
mod tokens;

use std::io::{ErrorKind, Read};
use std::sync::{Mutex, PoisonError};

use lastmove_game::{Budget, Error, Kind, Position, Result, Value};
use lastmove_rules::decode;

use crate::layout::{Layout, Part, Slot};
use crate::turns::Turns;
use digits::{UNREAD, is_space};
pub use frame::LONGEST;
use frame::{Cut, Flaw, Frame, describe};
use tokens::{Shelf, Tokens};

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
    rest: Shelf<u8>,
    blocks: u64,
    /// Bytes to read next. It starts small, so that a small input touches little memory.
    stride: usize,
    ended: bool,
}

struct Progress {
    unfinished: Tokens,
    /// The unfinished case has at least this many tokens.
    needed: usize,
    done: u64,
    /// How many cases the input holds, once that has been read.
    total: Option<u64>,
    failed: bool,
}

/// The cases that end in one block.
pub(crate) struct Batch {
    /// Batches are numbered from 0, without gaps.
    pub number: u64,
    /// What stops the input after these cases.
    pub error: Option<Error>,
    /// Whether no case is left.
    pub is_last: bool,
    tokens: Tokens,
    start: usize,
    /// How many cases came before these.
    before: u64,
    count: usize,
}

/// Where a case is written.
pub(crate) struct Place<'a> {
    tokens: &'a Tokens,
    span: std::ops::Range<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(layout: &'a Layout, bytes: impl Read + Send + 'a, budget: &Budget) -> Self {
        let source = Source {
            bytes: Box::new(decode(bytes)),
            rest: Shelf::new(budget),
            blocks: 0,
            stride: 1 << 14,
            ended: false,
        };
        let total = (!layout.counted).then_some(1);
        let progress = Progress { unfinished: Tokens::new(budget), needed: 0, done: 0, total, failed: false };
        Self { layout, budget: budget.clone(), source: Mutex::new(source), progress: Turns::new(progress) }
    }

    /// An empty batch, for [`Reader::fill`].
    pub fn batch(&self) -> Batch {
        let tokens = Tokens::new(&self.budget);
        Batch { number: 0, error: None, is_last: false, tokens, start: 0, before: 0, count: 0 }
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
            batch.is_last = progress.total == Some(progress.done);
        });
        true
    }
}

impl Source<'_> {
    /// Reads text that ends between tokens, or at the end of the input.
    fn read(&mut self, text: &mut Shelf<u8>, long_tokens: bool, budget: &Budget) -> Result<()> {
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

impl Progress {
    /// Finds the whole cases in `batch`, and keeps the rest for the next one.
    fn advance(&mut self, layout: &Layout, batch: &mut Batch, ended: bool) -> Result<()> {
        if self.failed {
            return Ok(());
        }
        batch.before = self.done;
        batch.tokens.prepend(&mut self.unfinished)?;
        let tokens = &batch.tokens;
        let available = tokens.values().len();
        if self.total.is_none() && available > 0 {
            (self.total, batch.start) = (Some(case_count(tokens)?), 1);
        }
        let total = match self.total {
            Some(total) => total,
            None if ended => {
                return Err(Error::Input("the input is empty; it should begin with the number of cases".into()));
            }
            None => 0,
        };

        let mut at = batch.start;
        if layout.is_plain() {
            batch.count =
                ((available - at) / layout.fields.len()).min((total - self.done).try_into().unwrap_or(usize::MAX));
            (at, self.done) = (at + batch.count * layout.fields.len(), self.done + batch.count as u64);
        }
        let mut frame = Frame::new(layout, tokens);
        while self.done < total && (available - at >= self.needed || ended) {
            match frame.measure(at) {
                Ok(end) => (at, self.done, self.needed, batch.count) = (end, self.done + 1, 0, batch.count + 1),
                Err(Cut::Short { end, .. }) if !ended => self.needed = end - at,
                Err(Cut::Short { slot, end }) => {
                    let cause = if at == available && layout.counted {
                        format!("the input ends after {} of its {total} cases", self.done)
                    } else {
                        let missing = plural(end - available, "more token");
                        format!("the input ends too soon: `{}` needs at least {missing}", layout.spell(slot))
                    };
                    return Err(self.blame(layout, tokens, at, Flaw { token: available, cause }));
                }
                Err(Cut::Flawed(flaw)) => return Err(self.blame(layout, tokens, at, flaw)),
            }
        }
        if self.done == total && at < available {
            let (line, word) = (tokens.line(at), describe(tokens.word(at)));
            let hint = match (layout.counted, total) {
                (false, _) => "TEST_COUNT = False allows one case".to_owned(),
                _ => format!("its first number says that it holds {}", plural(total as usize, "case")),
            };
            return Err(Error::Input(format!(
                "after case {total}, line {line}: the input goes on with {word}, but {hint}"
            )));
        }
        Ok(batch.tokens.split_off(at, &mut self.unfinished)?)
    }

    /// The error for a case that cannot be measured. An earlier token that is no number is the likelier cause.
    fn blame(&self, layout: &Layout, tokens: &Tokens, start: usize, flaw: Flaw) -> Error {
        let numbers_only = !layout.has_strings() && !layout.has_truth_values();
        let mut earlier = (start..flaw.token).filter(|&token| numbers_only && tokens.values()[token] == UNREAD);
        let earlier = earlier.find_map(|token| frame::integer(tokens, token, String::new).err());
        locate(tokens, self.done + 1, earlier.unwrap_or(flaw))
    }
}

fn case_count(tokens: &Tokens) -> Result<u64> {
    let count = frame::integer(tokens, 0, || " for the number of cases".into()).map_err(|flaw| flaw.cause);
    let count = count.and_then(|count| count.try_into().or(Err(format!("the number of cases is {count}"))));
    count.map_err(|cause| {
        let line = tokens.line(0);
        Error::Input(format!("line {line}: {cause}; if the input is one case with no count, set TEST_COUNT = False"))
    })
}

fn locate(tokens: &Tokens, case: u64, flaw: Flaw) -> Error {
    Error::Input(format!("case {case}, line {}: {}", tokens.line(flaw.token), flaw.cause))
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
        mut visit: impl FnMut(Position, &Place) -> Result<()>,
    ) -> Result<()> {
        let _memory = budget.reserve(self.bytes_of_questions(layout))?;
        let (mut frame, mut at) = (Frame::new(layout, &self.tokens), self.start);
        for case in (self.before + 1..).take(self.count) {
            let Ok(end) = frame.measure(at) else { break };
            let question = frame.question().map_err(|flaw| locate(&self.tokens, case, flaw))?;
            visit(question, &Place { tokens: &self.tokens, span: at..end }).map_err(|error| match error {
                Error::Input(cause) => locate(&self.tokens, case, Flaw { token: at, cause }),
                other => other,
            })?;
            at = end;
        }
        Ok(())
    }

    /// Enough memory for any one question of the batch.
    fn bytes_of_questions(&self, layout: &Layout) -> usize {
        let tokens = self.tokens.values().len();
        let is_edges = |slot: Slot| slot.part != Part::Parents && layout.fields[slot.field].kind == Kind::Tree;
        if layout.slots().all(|slot| is_edges(slot) || layout.fields[slot.field].kind.is_word()) {
            // A node has two tokens, and takes up to 16 bytes while its tree is checked.
            8 * tokens
        } else if layout.has_strings() {
            // Each string is an allocation of its own.
            2 * size_of::<Value>() * tokens + self.tokens.text.live().len()
        } else {
            size_of::<Value>() * tokens
        }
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
