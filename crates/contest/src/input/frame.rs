//! Finds where a case ends, and builds its question.

use lastmove_game::{Field, Kind, Position, Tree, Value, quote};

use super::digits::{self, UNREAD};
use super::tokens::Tokens;
use crate::layout::{Layout, Length, Part, Slot, is_stray, length};

/// The greatest length of a collection or string, and size of a tree, in a judge's input.
pub const LONGEST: usize = 1_000_000_000;

/// Something wrong with an input.
pub struct Flaw {
    pub token: usize,
    pub cause: String,
}

/// Why a case has no end among the tokens at hand.
pub enum Cut {
    /// This slot reaches at least to the token before `end`.
    Short {
        slot: Slot,
        end: usize,
    },
    Flawed(Flaw),
}

impl From<Flaw> for Cut {
    fn from(flaw: Flaw) -> Self {
        Self::Flawed(flaw)
    }
}

/// Reads the cases in some tokens, one after another.
pub struct Frame<'a> {
    layout: &'a Layout,
    tokens: &'a Tokens,
    /// For each field and each [`Part`] of it, the token at which that part begins in the case measured last.
    starts: Vec<[usize; 5]>,
}

impl<'a> Frame<'a> {
    pub fn new(layout: &'a Layout, tokens: &'a Tokens) -> Self {
        Self { layout, tokens, starts: vec![[0; 5]; layout.fields.len()] }
    }

    /// Where the case that begins at `at` ends. It reads only the lengths.
    pub fn measure(&mut self, mut at: usize) -> Result<usize, Cut> {
        for slot in self.layout.slots() {
            self.starts[slot.field][slot.part as usize] = at;
            let kind = &self.layout.fields[slot.field].kind;
            at = match (slot.part, kind) {
                (Part::Len | Part::Width | Part::Root, _) => at + 1,
                (Part::Parents, _) => at + self.len(slot.field)?.unwrap_or(1) - 1,
                (_, Kind::Tree) => at + 2 * (self.len(slot.field)?.unwrap_or(1) - 1),
                _ => self.skip(slot, kind, at, self.len(slot.field)?, self.width(slot.field)?)?,
            };
            if at > self.tokens.values().len() {
                return Err(Cut::Short { slot, end: at });
            }
        }
        Ok(at)
    }

    /// The question of the case measured last.
    pub fn question(&self) -> Result<Position, Flaw> {
        let field = |(field, Field { name, kind }): (usize, &Field)| match kind {
            Kind::Tree => self.tree(field).map(Value::Tree),
            _ => self.value(name, kind, &mut self.start(field, Part::Body), self.len(field)?, self.width(field)?),
        };
        self.layout.fields.iter().enumerate().map(field).collect::<Result<_, _>>().map(Position)
    }

    fn start(&self, field: usize, part: Part) -> usize {
        self.starts[field][part as usize]
    }

    fn len(&self, field: usize) -> Result<Option<usize>, Flaw> {
        let least = usize::from(self.layout.fields[field].kind == Kind::Tree);
        match self.layout.lengths[field] {
            Some(Length::At(slot)) => self.count(self.start(slot.field, slot.part), least, || self.layout.spell(slot)),
            Some(Length::Fixed(len)) => Ok(len),
            None => return Ok(None),
        }
        .map(Some)
    }

    fn width(&self, field: usize) -> Result<Option<usize>, Flaw> {
        let part = Part::Width;
        if !self.layout.has(field, part) {
            return Ok(None);
        }
        // Rows of nothing would let a few bytes claim any amount of memory.
        let least = usize::from(self.len(field)? != Some(0));
        self.count(self.start(field, part), least, || self.layout.spell(Slot { field, part })).map(Some)
    }

    fn count(&self, token: usize, least: usize, name: impl Fn() -> String) -> Result<usize, Flaw> {
        let count = integer(self.tokens, token, || format!(" for `{}`", name()))?;
        usize::try_from(count).ok().filter(|count| (least..=LONGEST).contains(count)).ok_or_else(|| Flaw {
            token,
            cause: format!("`{}` is {count}, but it must be from {least} to {LONGEST}", name()),
        })
    }

    /// The length with which a collection inside another begins.
    fn own_len(&self, name: &str, at: &mut usize) -> Result<usize, Flaw> {
        *at += 1;
        self.count(*at - 1, 0, || format!("len({name}[i])"))
    }

    /// The end of a value, or a lower bound for it that lies past the last token.
    fn skip(
        &self,
        slot: Slot,
        kind: &Kind,
        mut at: usize,
        len: Option<usize>,
        width: Option<usize>,
    ) -> Result<usize, Flaw> {
        let available = self.tokens.values().len();
        if let Kind::Record(kinds) = kind {
            return kinds.iter().try_fold(at, |at, kind| self.skip(slot, kind, at, None, None));
        }
        let Some(item) = kind.item() else { return Ok(at.saturating_add(usize::from(len != Some(0)))) };
        let len = match len {
            Some(len) => len,
            None if at >= available => return Ok(at.saturating_add(1)),
            None => self.own_len(&self.layout.fields[slot.field].name, &mut at)?,
        };
        if let Some(each) = fixed_size(item) {
            return Ok(at.saturating_add(len.saturating_mul(each)));
        }
        for left in (0..len).rev() {
            at = self.skip(slot, item, at, width, None)?;
            if at > available {
                return Ok(at.saturating_add(left));
            }
        }
        Ok(at)
    }

    fn value(
        &self,
        name: &str,
        kind: &Kind,
        at: &mut usize,
        len: Option<usize>,
        width: Option<usize>,
    ) -> Result<Value, Flaw> {
        if let Kind::Record(kinds) = kind {
            let items = kinds.iter().map(|kind| self.value(name, kind, at, None, None));
            return items.collect::<Result<_, _>>().map(Value::Tuple);
        }
        if let Some(item) = kind.item() {
            let (token, len) = (*at, len.map_or_else(|| self.own_len(name, at), Ok)?);
            let mut items = Vec::with_capacity(len);
            for _ in 0..len {
                items.push(self.value(name, item, at, width, None)?);
            }
            let value = kind.collect(items);
            if length(&value) != Some(len) {
                return Err(Flaw { token, cause: format!("`{name}` is a set, but an item is repeated") });
            }
            return Ok(value);
        }
        if len == Some(0) {
            return Ok(Value::Str(String::new()));
        }
        let token = *at;
        let flaw = |cause| Flaw { token, cause };
        *at += 1;
        match kind {
            Kind::Str => string(name, self.tokens.word(token), len).map(Value::Str).map_err(flaw),
            Kind::Bool => match self.tokens.word(token) {
                b"1" | b"true" | b"True" => Ok(Value::Bool(true)),
                b"0" | b"false" | b"False" => Ok(Value::Bool(false)),
                word => Err(flaw(format!("expected 0 or 1 for `{name}`, found {}", describe(word)))),
            },
            _ => integer(self.tokens, token, || format!(" for `{name}`")).map(Value::Int),
        }
    }

    fn tree(&self, field: usize) -> Result<Tree, Flaw> {
        let (name, values) = (&self.layout.fields[field].name, self.tokens.values());
        let size = self.len(field)?.unwrap_or(1);
        let node = |token| match integer(self.tokens, token, || format!(" for a node of `{name}`"))? {
            node if (1..=size as i64).contains(&node) => Ok(node),
            node => {
                Err(Flaw { token, cause: format!("there is no node {node}: the nodes are numbered from 1 to {size}") })
            }
        };
        let root = if self.layout.has(field, Part::Root) { node(self.start(field, Part::Root))? } else { 1 };
        let (part, step) = if self.layout.has(field, Part::Parents) { (Part::Parents, 1) } else { (Part::Body, 2) };
        let tokens = self.start(field, part)..self.start(field, part) + step * (size - 1);
        let tree = match part {
            Part::Body => Tree::from_numbered(values[tokens.clone()].as_chunks().0, root),
            _ => Tree::from_numbered(
                &values[tokens.clone()].iter().zip(2..).map(|(&u, v)| [u, v]).collect::<Vec<_>>(),
                1,
            ),
        };
        tree.or_else(|error| {
            tokens.clone().try_for_each(|token| node(token).map(drop))?;
            Err(Flaw { token: tokens.start + step * error.edge().unwrap_or(0), cause: error.to_string() })
        })
    }
}

/// The string that a token should be, of `len` characters if that is stated.
fn string(name: &str, word: &[u8], len: Option<usize>) -> Result<String, String> {
    let text = str::from_utf8(word).map_err(|_| format!("`{name}` is not UTF-8"))?;
    // With no early exit, this is a vector loop.
    let is_plain = word.iter().fold(true, |all, byte| all & byte.is_ascii_graphic());
    if !is_plain && let Some(stray) = text.chars().find(|&c| is_stray(c)) {
        return Err(format!("`{name}` holds {}", character(stray)));
    }
    match (len, if is_plain { text.len() } else { text.chars().count() }) {
        (Some(len), found) if found != len => Err(format!("`{name}` should have {len} characters, but has {found}")),
        _ => Ok(text.into()),
    }
}

/// How many tokens every value of this kind takes, if all take the same.
fn fixed_size(kind: &Kind) -> Option<usize> {
    match kind {
        Kind::Int | Kind::Bool | Kind::Str => Some(1),
        Kind::Record(kinds) => kinds.iter().map(fixed_size).sum(),
        _ => None,
    }
}

/// The integer that a token should be. `meaning` follows the word "integer" in a message.
#[inline]
pub fn integer(tokens: &Tokens, token: usize, meaning: impl Fn() -> String) -> Result<i64, Flaw> {
    match tokens.values()[token] {
        UNREAD => digits::parse(tokens.word(token)).ok_or_else(|| {
            let word = tokens.word(token);
            let digits = word.strip_prefix(b"-").unwrap_or(word);
            let cause = if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit) {
                format!("{} does not fit in 64 bits", describe(word))
            } else {
                format!("expected an integer{}, found {}", meaning(), describe(word))
            };
            Flaw { token, cause }
        }),
        value => Ok(value),
    }
}

/// A token in a message: quoted, cut short, and with any character named that only looks like what was meant.
pub fn describe(word: &[u8]) -> String {
    let text = String::from_utf8_lossy(&word[..word.len().min(160)]);
    let shown: String = text.chars().take(40).collect();
    let odd = shown.chars().find(|&c| is_stray(c) || !c.is_ascii() && !c.is_alphabetic()).map(character);
    let more = if shown.len() < text.len() { "..." } else { "" };
    format!("{}{more}{}", quote(&shown), odd.map(|odd| format!(", which holds {odd}")).unwrap_or_default())
}

fn character(c: char) -> String {
    match c {
        '\0' => "a zero byte, as UTF-16 without a byte order mark does".into(),
        char::REPLACEMENT_CHARACTER => "bytes that are no text".into(),
        _ => format!("the character U+{:04X}", u32::from(c)),
    }
}
