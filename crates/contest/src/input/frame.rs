//! Finds where the header or a case ends, and builds its values.

use lastmove_game::{Bounds, Breach, Field, Kind, Position, Tree, Value, quote};

use super::digits::{self, UNREAD};
use super::tokens::Tokens;
use crate::layout::{Layout, Measure, Part, Slot, Template, is_stray};

/// Rows of nothing take no token, so more of them would let a few bytes claim any amount of memory.
const MOST_EMPTY_ROWS: usize = 1000;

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

/// Reads the header, or the cases in some tokens one after another.
pub struct Frame<'a> {
    layout: &'a Layout,
    tokens: &'a Tokens,
    /// The variables that the header holds. It is empty while the header itself is read.
    shared: &'a [Option<Value>],
    /// What is known of each variable in the case measured last.
    places: Vec<Located>,
}

#[derive(Clone, Default)]
struct Located {
    /// For each [`Part`] that has a slot, the token at which it begins.
    starts: [Option<usize>; 5],
    /// The value of each of its dimensions.
    lens: Vec<usize>,
}

impl<'a> Frame<'a> {
    pub fn new(layout: &'a Layout, tokens: &'a Tokens, shared: &'a [Option<Value>]) -> Self {
        Self { layout, tokens, shared, places: vec![Located::default(); layout.variables().len()] }
    }

    /// Where `template` ends if it begins at `at`. It reads only what the lengths need.
    pub fn measure(&mut self, template: &Template, mut at: usize) -> Result<usize, Cut> {
        for slot in template.slots() {
            let kind = &self.layout.variable(slot.variable).kind;
            self.places[slot.variable].starts[slot.part as usize] = Some(at);
            at = if !slot.part.is_content() || kind.is_word() {
                at + 1
            } else {
                self.work_out_lengths(slot.variable, at)?;
                let lens = &self.places[slot.variable].lens;
                match (slot.part, kind) {
                    (Part::Parents, _) => at + lens[0] - 1,
                    (_, Kind::Tree) => at + 2 * (lens[0] - 1),
                    _ => self.skip(slot, kind, at, lens)?,
                }
            };
            if at > self.tokens.values().len() {
                return Err(Cut::Short { slot, end: at });
            }
        }
        Ok(at)
    }

    /// The question of the case measured last.
    pub fn question(&self) -> Result<Position, Flaw> {
        let variables = self.layout.variables();
        // No question holds the extras, but they are integers all the same.
        variables.skip(self.layout.fields.len()).try_for_each(|extra| self.variable(extra).map(drop))?;
        let fields = &self.layout.fields;
        let question = Position((0..fields.len()).map(|field| self.variable(field)).collect::<Result<_, _>>()?);
        match self.layout.structures.check(fields, &question) {
            Ok(()) => Ok(question),
            Err(Breach { field, item, cause }) => {
                // A whole list is blamed where its length stands, and a field of the header at the start of the case.
                let in_case = self.places.iter().flat_map(|place| place.starts).flatten().min();
                let width = fields[field].kind.item().and_then(fixed_size).unwrap_or(0);
                let token = self.start(field, Part::Body).map(|start| {
                    item.map_or(start.saturating_sub(usize::from(width > 0)), |item| start + width * item)
                });
                Err(Flaw { token: token.or(in_case).unwrap_or(0), cause })
            }
        }
    }

    /// The value of a variable that has been measured, or that the header holds.
    pub fn variable(&self, variable: usize) -> Result<Value, Flaw> {
        let Field { name, kind } = self.layout.variable(variable);
        match (self.shared.get(variable), kind) {
            (Some(Some(value)), _) => Ok(value.clone()),
            (_, Kind::Tree) => self.tree(variable).map(Value::Tree),
            _ => {
                self.value(name, kind, &mut self.start(variable, Part::Body).unwrap_or(0), &self.places[variable].lens)
            }
        }
    }

    pub fn start(&self, variable: usize, part: Part) -> Option<usize> {
        self.places[variable].starts[part as usize]
    }

    /// Evaluates the dimensions of a variable whose content begins at the token `at`.
    fn work_out_lengths(&mut self, variable: usize, at: usize) -> Result<(), Flaw> {
        let mut least = usize::from(self.layout.variable(variable).kind == Kind::Tree);
        let mut rows = 1usize;
        self.places[variable].lens.clear();
        for dimension in self.layout.dimensions(variable) {
            // A fault is blamed on the last token that went into the length.
            let (mut token, mut flaw) = (at, None);
            let len = dimension.length.evaluate(&mut |variable, measure| {
                self.number(variable, measure, &mut token).map_err(|found| flaw = Some(found)).ok()?
            });
            let Some(len) = len else {
                let cause =
                    format!("`{}` has no value: it overflows, divides by zero or needs a missing item", dimension.text);
                return Err(flaw.unwrap_or(Flaw { token, cause }));
            };
            let len = checked_length(len, least, token, || dimension.text.clone())?;
            self.places[variable].lens.push(len);
            rows = rows.saturating_mul(len);
            least = usize::from(rows > MOST_EMPTY_ROWS);
        }
        Ok(())
    }

    /// A number that a length is made of. If one token states it, that becomes `token`.
    #[inline]
    fn number(&self, variable: usize, measure: Measure, token: &mut usize) -> Result<Option<i64>, Flaw> {
        if let Some(part) = measure.part()
            && let Some(start) = self.start(variable, part)
        {
            *token = start;
            return integer(self.tokens, start, || format!(" for `{}`", self.layout.spell(Slot { variable, part })))
                .map(Some);
        }
        Ok(match (self.shared.get(variable), measure, self.places[variable].lens.first()) {
            (Some(Some(value)), ..) => measure.of(value),
            (_, Measure::Len, Some(&len)) => Some(len as i64),
            _ => measure.of(&self.variable(variable)?),
        })
    }

    /// The length with which a collection inside another begins.
    #[inline(always)]
    fn own_len(&self, name: &str, at: &mut usize) -> Result<usize, Flaw> {
        let (token, name) = (*at, || format!("len({name}[i])"));
        *at += 1;
        checked_length(integer(self.tokens, token, || format!(" for `{}`", name()))?, 0, token, name)
    }

    /// The end of a value, or a lower bound for it that lies past the last token. `lens` are its stated lengths.
    fn skip(&self, slot: Slot, kind: &Kind, mut at: usize, lens: &[usize]) -> Result<usize, Flaw> {
        let available = self.tokens.values().len();
        if let Kind::Record(kinds) = kind {
            return kinds.iter().try_fold(at, |at, kind| self.skip(slot, kind, at, &[]));
        }
        let Some(item) = kind.item() else { return Ok(at.saturating_add(usize::from(lens != [0]))) };
        let (len, inner) = match lens.split_first() {
            Some((&len, inner)) => (len, inner),
            None if at >= available => return Ok(at.saturating_add(1)),
            None => (self.own_len(&self.layout.variable(slot.variable).name, &mut at)?, lens),
        };
        if inner.contains(&0) {
            return Ok(at);
        }
        if let Some(each) = fixed_size(item) {
            return Ok(at.saturating_add(len.saturating_mul(each)));
        }
        let (name, in_rows) = (&self.layout.variable(slot.variable).name, item.item().and_then(fixed_size));
        for left in (0..len).rev() {
            at = match in_rows {
                // The rows of a large graph, each with its length.
                Some(each) if inner.is_empty() && at < available => {
                    self.own_len(name, &mut at)?.saturating_mul(each).saturating_add(at)
                }
                _ => self.skip(slot, item, at, inner)?,
            };
            if at > available {
                return Ok(at.saturating_add(left));
            }
        }
        Ok(at)
    }

    fn value(&self, name: &str, kind: &Kind, at: &mut usize, lens: &[usize]) -> Result<Value, Flaw> {
        let (len, inner) = (lens.first().copied(), lens.get(1..).unwrap_or_default());
        if let Kind::Record(kinds) = kind {
            let items = kinds.iter().map(|kind| self.value(name, kind, at, &[]));
            return items.collect::<Result<_, _>>().map(Value::Tuple);
        }
        if let Some(item) = kind.item() {
            let (token, len) = (*at, len.map_or_else(|| self.own_len(name, at), Ok)?);
            let mut items = Vec::with_capacity(len);
            for _ in 0..len {
                items.push(match self.tokens.values().get(*at) {
                    Some(&n) if n != UNREAD && matches!(item, Kind::Int) => {
                        *at += 1;
                        Value::Int(n)
                    }
                    _ => self.value(name, item, at, inner)?,
                });
            }
            let value = kind.collect(items);
            if value.length() != Some(len) {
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
        let size = self.places[field].lens[0];
        let node = |token| match integer(self.tokens, token, || format!(" for a node of `{name}`"))? {
            node if (1..=size as i64).contains(&node) => Ok(node),
            node => {
                Err(Flaw { token, cause: format!("there is no node {node}: the nodes are numbered from 1 to {size}") })
            }
        };
        let root = self.start(field, Part::Root).map_or(Ok(1), node)?;
        let (part, step) =
            if self.start(field, Part::Parents).is_some() { (Part::Parents, 1) } else { (Part::Body, 2) };
        let start = self.start(field, part).unwrap_or(0);
        let tokens = start..start + step * (size - 1);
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

#[inline]
fn checked_length(len: i64, least: usize, token: usize, name: impl Fn() -> String) -> Result<usize, Flaw> {
    usize::try_from(len).ok().filter(|len| (least..=Bounds::LONGEST).contains(len)).ok_or_else(|| Flaw {
        token,
        cause: format!("`{}` is {len}, but it must be from {least} to {}", name(), Bounds::LONGEST),
    })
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
