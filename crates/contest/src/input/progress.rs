//! Follows an input from block to block: its header, where each case ends, and which is the last.

use std::sync::Arc;

use lastmove_game::{Budget, Error, Reservation, Result, Value, quote};

use super::digits::{self, UNREAD};
use super::frame::{self, Cut, Flaw, Frame, describe};
use super::tokens::Tokens;
use super::{Batch, bytes_of_values, locate, plural};
use crate::layout::{Cases, Layout, Part, Slot};

pub struct Progress {
    budget: Budget,
    unfinished: Tokens,
    /// The unfinished header or case has at least this many tokens.
    needed: usize,
    header: Option<Arc<Header>>,
    done: u64,
    /// How many cases the input holds, once that is known.
    total: Option<u64>,
    pub failed: bool,
}

/// What all cases share.
pub struct Header {
    /// For each variable, its value if the header holds it.
    pub values: Vec<Option<Value>>,
    pub memory: Reservation,
}

/// The tokens at hand, and the first that is not yet accounted for.
struct Scan<'a> {
    layout: &'a Layout,
    tokens: &'a Tokens,
    at: usize,
    /// Whether no more tokens will come.
    ended: bool,
}

impl Progress {
    pub fn new(budget: &Budget) -> Self {
        let unfinished = Tokens::new(budget);
        Self { budget: budget.clone(), unfinished, needed: 0, header: None, done: 0, total: None, failed: false }
    }

    pub fn is_over(&self) -> bool {
        self.total == Some(self.done)
    }

    /// Finds the whole cases in `batch`, and keeps the rest for the next one.
    pub fn advance(&mut self, layout: &Layout, batch: &mut Batch, ended: bool) -> Result<()> {
        if self.failed {
            return Ok(());
        }
        batch.tokens.prepend(&mut self.unfinished)?;
        let mut scan = Scan { layout, tokens: &batch.tokens, at: 0, ended };
        if self.header.is_none() && self.may_be_whole(&scan) {
            self.read_header(&mut scan)?;
        }
        (batch.before, batch.start, batch.header) = (self.done, scan.at, self.header.clone());
        if let Some(header) = &batch.header {
            let passed = self.pass_cases(&mut scan, header);
            batch.count = (self.done - batch.before) as usize;
            passed?;
        }
        if self.is_over() && scan.left() > 0 {
            return Err(scan.surplus(self.done));
        }
        let end = scan.at;
        Ok(batch.tokens.split_off(end, &mut self.unfinished)?)
    }

    fn may_be_whole(&self, scan: &Scan) -> bool {
        scan.left() >= self.needed || scan.ended
    }

    fn read_header(&mut self, scan: &mut Scan) -> Result<()> {
        let Scan { layout, tokens, ended, .. } = *scan;
        let blame = |flaw: Flaw| Error::Input(format!("header, line {}: {}", tokens.line(flaw.token), flaw.cause));
        let mut frame = Frame::new(layout, tokens, &[]);
        scan.at = match frame.measure(&layout.header, 0) {
            Ok(end) => end,
            Err(Cut::Short { end, .. }) if !ended => {
                self.needed = end;
                return Ok(());
            }
            Err(Cut::Short { slot, .. }) if scan.left() == 0 => {
                let is_count = layout.cases == Cases::Counted(slot.variable);
                let first = if is_count { "the number of cases".into() } else { format!("`{}`", layout.spell(slot)) };
                return Err(Error::Input(format!("the input is empty; it should begin with {first}")));
            }
            Err(Cut::Short { slot, end }) => return Err(blame(scan.likeliest(scan.too_short(slot, end)))),
            Err(Cut::Flawed(flaw)) => return Err(blame(scan.likeliest(flaw))),
        };
        self.total = match layout.cases {
            Cases::One => Some(1),
            Cases::Counted(count) => Some(case_count(layout, tokens, frame.start(count, Part::Body).unwrap_or(0))?),
            Cases::Until(_) => None,
        };
        let memory = self.budget.reserve(bytes_of_values(layout, &layout.header, tokens, 0..scan.at))?;
        let value = |variable| layout.header.mentions(variable).then(|| frame.variable(variable)).transpose();
        let values = layout.variables().map(value).collect::<Result<_, _>>().map_err(blame)?;
        (self.header, self.needed) = (Some(Arc::new(Header { values, memory })), 0);
        Ok(())
    }

    fn pass_cases(&mut self, scan: &mut Scan, header: &Header) -> Result<()> {
        let Scan { layout, tokens, ended, .. } = *scan;
        let ending = Ending::of(layout);
        if layout.is_plain() {
            self.pass_rows(scan, ending.as_ref());
        }
        let mut frame = Frame::new(layout, tokens, &header.values);
        while !self.is_over() && self.may_be_whole(scan) {
            if let Some(ending) = ending.as_ref().filter(|ending| ending.agrees_with(scan)) {
                let is_whole = scan.left() >= ending.words.len().max(1);
                if is_whole || ended && scan.left() == 0 {
                    (scan.at, self.total) = (scan.at + scan.left().min(ending.words.len()), Some(self.done));
                    break;
                } else if !ended {
                    self.needed = scan.left() + 1;
                    break;
                }
            }
            let flaw = match frame.measure(&layout.case, scan.at) {
                Ok(end) if end == scan.at && layout.holds_many() => {
                    Flaw { token: end, cause: "the header leaves a case nothing to hold".into() }
                }
                Ok(end) => {
                    (scan.at, self.done, self.needed) = (end, self.done + 1, 0);
                    continue;
                }
                Err(Cut::Short { end, .. }) if !ended => {
                    self.needed = end - scan.at;
                    break;
                }
                Err(Cut::Short { .. })
                    if let (0, true, Some(total)) = (scan.left(), layout.holds_many(), self.total) =>
                {
                    Flaw { token: scan.at, cause: format!("the input ends after {} of its {total} cases", self.done) }
                }
                Err(Cut::Short { slot, end }) => scan.too_short(slot, end),
                Err(Cut::Flawed(flaw)) => flaw,
            };
            return Err(locate(tokens, self.done + 1, scan.likeliest(flaw)));
        }
        Ok(())
    }

    /// Passes cases that are rows of integers without measuring each, up to one that may be the ending.
    fn pass_rows(&mut self, scan: &mut Scan, ending: Option<&Ending>) {
        let (width, values) = (scan.layout.fields.len(), &scan.tokens.values()[scan.at..]);
        let left = self.total.and_then(|total| usize::try_from(total - self.done).ok()).unwrap_or(usize::MAX);
        let mut rows = (values.len() / width).min(left);
        if let Some(ending) = ending {
            rows = (0..rows).find(|row| ending.may_begin(&values[row * width..])).unwrap_or(rows);
        }
        if rows > 0 {
            (scan.at, self.done, self.needed) = (scan.at + rows * width, self.done + rows as u64, 0);
        }
    }
}

impl Scan<'_> {
    fn left(&self) -> usize {
        self.tokens.values().len() - self.at
    }

    /// The input has ended, though `slot` reaches to the token before `end`.
    fn too_short(&self, slot: Slot, end: usize) -> Flaw {
        let (token, name) = (self.tokens.values().len(), self.layout.spell(slot));
        let (missing, advice) = (plural(end - token, "more token"), self.advice());
        Flaw { token, cause: format!("the input ends too soon: `{name}` needs at least {missing}{advice}") }
    }

    /// Where the tokens do not come out even, a length that the user forgot to name is the likely cause.
    fn advice(&self) -> String {
        let is_implied = |&field: &usize| self.layout.dimensions(field).iter().any(|length| length.is_implied);
        let Some(field) = self.layout.variables().find(is_implied) else { return String::new() };
        let name = &self.layout.variable(field).name;
        format!("; `{name}` is read with its length first, unless you name one, as in {{{name}:n}}")
    }

    /// Where lengths make no sense, an earlier token that is no number is the likelier cause.
    fn likeliest(&self, flaw: Flaw) -> Flaw {
        let is_numeric = self.layout.is_numeric();
        let mut unread = (self.at..flaw.token).filter(|&token| is_numeric && self.tokens.values()[token] == UNREAD);
        unread.find_map(|token| frame::integer(self.tokens, token, String::new).err()).unwrap_or(flaw)
    }

    /// The error for tokens after the last of `total` cases.
    fn surplus(&self, total: u64) -> Error {
        let (line, word) = (self.tokens.line(self.at), describe(self.tokens.word(self.at)));
        let (cases, header_slots) = (plural(total as usize, "case"), self.layout.header.slots().count());
        let hint = match &self.layout.cases {
            Cases::One if header_slots == 0 => "TEST_COUNT = False allows one case".into(),
            Cases::One => "a HEADER without {cases} allows one case".into(),
            Cases::Counted(_) if header_slots == 1 => format!("its first number says that it holds {cases}"),
            Cases::Counted(_) => format!("its header says that it holds {cases}"),
            Cases::Until(ending) => format!("{} has ended it", quote(&ending.join(" "))),
        };
        let advice = self.advice();
        Error::Input(format!("after case {total}, line {line}: the input goes on with {word}, but {hint}{advice}"))
    }
}

/// The tokens of `UNTIL`.
struct Ending<'a> {
    words: &'a [String],
    /// What the tokeniser makes of each. These are far cheaper to compare than the text.
    values: Vec<i64>,
}

impl<'a> Ending<'a> {
    fn of(layout: &'a Layout) -> Option<Self> {
        let Cases::Until(words) = &layout.cases else { return None };
        Some(Self {
            words,
            values: words.iter().map(|word| digits::parse(word.as_bytes()).unwrap_or(UNREAD)).collect(),
        })
    }

    fn may_begin(&self, values: &[i64]) -> bool {
        values.is_empty() || !self.values.is_empty() && self.values.iter().zip(values).all(|(a, b)| a == b)
    }

    /// Whether the tokens that are left begin with the ending, as far as they go.
    fn agrees_with(&self, scan: &Scan) -> bool {
        let mut pairs = self.words.iter().zip(scan.at..scan.at + scan.left());
        self.may_begin(&scan.tokens.values()[scan.at..])
            && pairs.all(|(word, token)| scan.tokens.word(token) == word.as_bytes())
    }
}

fn case_count(layout: &Layout, tokens: &Tokens, token: usize) -> Result<u64> {
    let count = frame::integer(tokens, token, || " for the number of cases".into()).map_err(|flaw| flaw.cause);
    let count = count.and_then(|count| count.try_into().or(Err(format!("the number of cases is {count}"))));
    let is_alone = layout.header.slots().count() == 1;
    let hint = if is_alone { "; if the input is one case with no count, set TEST_COUNT = False" } else { "" };
    count.map_err(|cause| Error::Input(format!("line {}: {cause}{hint}", tokens.line(token))))
}
