//! A judge's input format: one description that reads, writes and is exported.

use lastmove_game::{Error, Field, Kind, Position, Result, Value, notation};
use lastmove_rules::Game;

/// Where each field of a question stands in a judge's input.
#[derive(Clone, Debug)]
pub struct Layout {
    pub fields: Vec<Field>,
    /// One case. A slot that takes several lines is alone in its entry.
    pub(crate) lines: Vec<Vec<Slot>>,
    /// For each field, where its length comes from.
    pub lengths: Vec<Option<Length>>,
    pub counted: bool,
}

/// One `{...}` of `INPUT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub field: usize,
    pub part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// `{x}`: a value, the items of a collection, or the edges of a tree.
    Body,
    /// `{len(x)}`
    Len,
    /// `{len(x[0])}`: the length that every row of a grid has.
    Width,
    /// `{x.root}`
    Root,
    /// `{x.parents}`: the parents of nodes 2 to n.
    Parents,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// The number in an earlier slot.
    At(Slot),
    Fixed(usize),
}

impl Layout {
    /// The layout that a game file states with `INPUT` and `TEST_COUNT`.
    pub fn of(game: &Game) -> Result<Self> {
        Self::new(game.question(), game.input(), game.test_count())
    }

    /// Without a `template`, the fields come in order. With `counted`, the number of cases comes first.
    pub fn new(fields: &[Field], template: Option<&str>, counted: bool) -> Result<Self> {
        let template = template.map_or_else(|| default_template(fields), str::to_owned);
        let mut layout =
            Self { fields: fields.to_vec(), lines: Vec::new(), lengths: vec![None; fields.len()], counted };
        let parsed = template.lines().try_for_each(|line| layout.add_line(line)).and_then(|()| layout.check_complete());
        parsed.map_err(|cause| Error::Input(format!("INPUT = {template:?}: {cause}")))?;
        Ok(layout)
    }

    /// Whether an input begins with its number of cases. Otherwise it holds exactly one.
    pub fn is_counted(&self) -> bool {
        self.counted
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.lines.iter().flatten().copied()
    }

    pub(crate) fn has(&self, field: usize, part: Part) -> bool {
        self.slots().any(|slot| slot == Slot { field, part })
    }

    /// A slot as `INPUT` spells it, without the braces.
    pub(crate) fn spell(&self, slot: Slot) -> String {
        let name = &self.fields[slot.field].name;
        match slot.part {
            Part::Body => name.clone(),
            Part::Len => format!("len({name})"),
            Part::Width => format!("len({name}[0])"),
            Part::Root => format!("{name}.root"),
            Part::Parents => format!("{name}.parents"),
        }
    }

    /// Whether a case is its fields in order, all integers, so that tokens need no rearranging.
    pub(crate) fn is_plain(&self) -> bool {
        self.slots().enumerate().all(|(at, slot)| slot.field == at && self.fields[at].kind == Kind::Int)
    }

    pub fn has_strings(&self) -> bool {
        self.fields.iter().any(|field| holds(&field.kind, &Kind::Str))
    }

    pub(crate) fn has_truth_values(&self) -> bool {
        self.fields.iter().any(|field| holds(&field.kind, &Kind::Bool))
    }

    pub fn has_tree(&self) -> bool {
        self.fields.iter().any(|field| field.kind == Kind::Tree)
    }

    /// Whether a question can be written in more than one way.
    pub(crate) fn can_shuffle(&self) -> bool {
        self.fields.iter().any(|field| matches!(field.kind, Kind::Tree | Kind::Heaps | Kind::Set(_)))
    }

    /// Whether `question` can be written in this layout and read back.
    pub fn fits(&self, question: &Position) -> bool {
        question.iter().enumerate().all(|(field, value)| {
            let len = length(value);
            let stated = match self.lengths[field] {
                Some(Length::At(Slot { field, part: Part::Len })) => length(&question[field]),
                Some(Length::At(slot)) => question[slot.field].word().and_then(|n| n.try_into().ok()),
                Some(Length::Fixed(len)) => Some(len),
                None => return is_writable(value),
            };
            let rows = items(value);
            let is_like_first = |row| length(row) == length(&rows[0]) && length(row) != Some(0);
            let even = !self.has(field, Part::Width) || rows.iter().all(is_like_first);
            stated == len && even && (len == Some(0) || is_writable(value))
        })
    }

    fn add_line(&mut self, line: &str) -> Result<(), String> {
        let mut rest = line.trim();
        let mut fresh = true;
        while !rest.is_empty() {
            let (inside, after) = rest.strip_prefix('{').and_then(|rest| rest.split_once('}')).ok_or_else(|| {
                format!("cannot read `{rest}`; write only fields in braces, such as {{n}}, with spaces between them")
            })?;
            let (spelling, length) = inside.split_once(':').map_or((inside, None), |(slot, len)| (slot, Some(len)));
            let slot = self.slot(spelling)?;
            self.set_length(slot, length)?;
            let tall = slot.part == Part::Body && is_tall(&self.fields[slot.field].kind);
            match self.lines.last_mut() {
                Some(slots) if !fresh && !tall => slots.push(slot),
                _ => self.lines.push(vec![slot]),
            }
            (rest, fresh) = (after.trim_start(), tall);
        }
        Ok(())
    }

    fn slot(&self, spelling: &str) -> Result<Slot, String> {
        let spelling: String = spelling.split_whitespace().collect();
        let forms = [("len(", "[0])", Part::Width), ("len(", ")", Part::Len), ("", ".root", Part::Root)];
        let mut forms = forms.into_iter().chain([("", ".parents", Part::Parents)]);
        let (name, part) = forms
            .find_map(|(before, after, part)| Some((spelling.strip_prefix(before)?.strip_suffix(after)?, part)))
            .unwrap_or((&spelling, Part::Body));
        let names: Vec<_> = self.fields.iter().map(|field| field.name.as_str()).collect();
        let field = notation::field_index(name, &names).map_err(|error| error.to_string())?;
        let kind = &self.fields[field].kind;
        let applies = match part {
            Part::Body => true,
            Part::Len => has_length(kind),
            Part::Width => kind.item().is_some_and(|row| has_length(row) && *row != Kind::Tree),
            Part::Root | Part::Parents => *kind == Kind::Tree,
        };
        if !applies {
            return Err(format!("`{name}` is of type {kind}, so there is no {{{spelling}}}"));
        }
        Ok(Slot { field, part })
    }

    fn set_length(&mut self, slot: Slot, written: Option<&str>) -> Result<(), String> {
        let Field { name, kind } = &self.fields[slot.field];
        let filled = self.has(slot.field, Part::Body) || self.has(slot.field, Part::Parents);
        let fills = matches!(slot.part, Part::Body | Part::Parents);
        if self.has(slot.field, slot.part) || filled && fills {
            return Err(format!("{{{}}} appears twice", self.spell(slot)));
        }
        if filled && slot.part != Part::Root {
            return Err(format!("{{{}}} must come before {{{name}}}", self.spell(slot)));
        }
        let known = &self.lengths[slot.field];
        self.lengths[slot.field] = match written.map(str::trim) {
            Some(_) if !fills || !has_length(kind) || known.is_some() => {
                return Err(format!("{{{}}} takes no length after a colon here", self.spell(slot)));
            }
            Some(text) => Some(self.length(text, kind)?),
            None if slot.part == Part::Len => Some(Length::At(slot)),
            None if fills && known.is_none() && has_length(kind) && *kind != Kind::Str => {
                return Err(format!(
                    "nothing says how long `{name}` is; put {{len({name})}} before it, or name its length, \
                     as in {{{name}:n}} or {{{name}:3}}"
                ));
            }
            None => *known,
        };
        Ok(())
    }

    fn length(&self, text: &str, kind: &Kind) -> Result<Length, String> {
        if let Some(fixed) = text.parse::<u16>().ok().filter(|&len| len > 0 || *kind != Kind::Tree) {
            return Ok(Length::Fixed(fixed.into()));
        }
        let slot = self.slot(text)?;
        let is_number = slot.part == Part::Len || self.fields[slot.field].kind == Kind::Int;
        if !is_number || !self.has(slot.field, slot.part) {
            return Err(format!("the length `{text}` must be an integer field or a len(...) that comes earlier"));
        }
        Ok(Length::At(slot))
    }

    fn check_complete(&self) -> Result<(), String> {
        for (at, Field { name, kind }) in self.fields.iter().enumerate() {
            if !self.has(at, Part::Body) && !self.has(at, Part::Parents) {
                return Err(format!(
                    "{{{name}}} is missing; if the input does not hold it, define `start` to turn the input into \
                     the opening position"
                ));
            }
            if self.has(at, Part::Parents) && self.has(at, Part::Root) {
                return Err(format!("with {{{name}.parents}} the root is node 1, so leave out {{{name}.root}}"));
            }
            if *kind != Kind::Tree && holds(kind, &Kind::Tree) || holds(kind, &Kind::Record(Vec::new())) {
                return Err(format!("`{name}` is of type {kind}, which a judge's input cannot hold"));
            }
        }
        let least = |slot: Slot| Length::Fixed((self.fields[slot.field].kind == Kind::Tree).into());
        let is_empty = |slot: Slot| self.lengths[slot.field] == Some(least(slot));
        if self.slots().all(|slot| matches!(slot.part, Part::Body | Part::Parents) && is_empty(slot)) {
            return Err("a case must hold something".into());
        }
        Ok(())
    }
}

fn default_template(fields: &[Field]) -> String {
    let mut template = String::new();
    for Field { name, kind } in fields {
        template += &match kind {
            Kind::Tree => format!("\n{{len({name})}} {{{name}.root}}\n{{{name}}}\n"),
            Kind::Sequence(_) | Kind::Set(_) | Kind::Heaps => format!("\n{{len({name})}}\n{{{name}}}\n"),
            _ => format!("{{{name}}} "),
        };
    }
    template.trim().to_owned()
}

pub(crate) fn has_length(kind: &Kind) -> bool {
    matches!(kind, Kind::Str | Kind::Tree) || kind.item().is_some()
}

/// Whether a value takes a line for each of its items or edges.
pub(crate) fn is_tall(kind: &Kind) -> bool {
    *kind == Kind::Tree || kind.item().is_some_and(|item| !item.is_word())
}

/// Whether `part` is `kind` or a type inside it.
pub fn holds(kind: &Kind, part: &Kind) -> bool {
    kind == part
        || matches!(kind, Kind::Record(kinds) if kinds.iter().any(|kind| holds(kind, part)))
        || kind.item().is_some_and(|item| holds(item, part))
}

pub(crate) fn items(value: &Value) -> &[Value] {
    match value {
        Value::Tuple(items) | Value::Set(items) => items,
        _ => &[],
    }
}

/// Python's `len`.
pub(crate) fn length(value: &Value) -> Option<usize> {
    match value {
        Value::Int(_) | Value::Bool(_) => None,
        Value::Str(text) => Some(text.chars().count()),
        Value::Tuple(items) | Value::Set(items) => Some(items.len()),
        Value::Tree(tree) => Some(tree.size()),
    }
}

/// Whether a character can only have got into a string by accident: it cannot be seen, or stands for a lost one.
pub(crate) fn is_stray(c: char) -> bool {
    c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}' | '\u{feff}' | char::REPLACEMENT_CHARACTER)
}

/// Whether each string in `value` is one token.
fn is_writable(value: &Value) -> bool {
    match value {
        Value::Str(text) => !text.is_empty() && !text.contains(is_stray),
        _ => items(value).iter().all(is_writable),
    }
}
