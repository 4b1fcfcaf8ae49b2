//! A judge's formats: one description that reads, writes and is exported.
//!
//! An input is a header and then its cases. Both are rows of [`Slot`]s, and each slot belongs to a *variable*: a field
//! of the question, or an extra integer that only the input has. With `HEADER = "{cases} {k}"`, `INPUT = "{n} {a:2 * n}"`
//! and the fields `a, k`, the variables are `a`, `k`, `cases` and `n`, in that order.

mod fitting;
mod format;
mod length;
mod output;
mod template;

use lastmove_game::{Field, Kind, Result, Structures};
use lastmove_rules::Game;

pub use format::Format;
pub use length::{Length, Measure};
pub use output::{Output, Piece};

/// Where each field of a question stands in a judge's input, and how an answer is printed.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The fields of the question.
    pub fields: Vec<Field>,
    pub structures: Structures,
    /// The variables after the fields.
    extras: Vec<Field>,
    /// What comes before the first case.
    pub header: Template,
    pub case: Template,
    /// For each variable, the lengths that the input states: its own, that of each of its rows, and so on.
    dimensions: Vec<Vec<Dimension>>,
    pub cases: Cases,
    pub output: Output,
    notes: Vec<String>,
}

/// The lines of `HEADER` or `INPUT`. A slot that takes several lines is alone in its entry.
#[derive(Clone, Debug, Default)]
pub struct Template(pub(crate) Vec<Vec<Slot>>);

/// One `{...}` of a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub variable: usize,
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

#[derive(Clone, Debug)]
pub struct Dimension {
    pub length: Length,
    /// The length as a message spells it.
    pub(crate) text: String,
    /// Whether the template gives none, so that the collection begins with its own.
    pub(crate) is_implied: bool,
}

/// How a reader knows which case is the last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cases {
    One,
    /// This variable of the header is their number.
    Counted(usize),
    /// They go on until these tokens stand where a case would begin, or to the end of the input.
    Until(Vec<String>),
}

impl Template {
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.0.iter().flatten().copied()
    }

    pub(crate) fn mentions(&self, variable: usize) -> bool {
        self.slots().any(|slot| slot.variable == variable)
    }
}

impl Part {
    /// Whether the slot holds the variable itself, and not a number about it.
    pub fn is_content(self) -> bool {
        matches!(self, Self::Body | Self::Parents)
    }
}

impl Layout {
    /// The layout that a game file states.
    pub fn of(game: &Game) -> Result<Self> {
        let (format, notes) = Format::of(game);
        Ok(Self { notes, ..Self::new(game.question(), format)? })
    }

    /// What the user should hear about settings in the game file that were passed over.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Whether an input can hold more than one case.
    pub fn holds_many(&self) -> bool {
        self.cases != Cases::One
    }

    /// What is printed for the case with this number, which counts from 1, without the last line break.
    pub fn output(&self, case: u64, answer: &str) -> String {
        let mut text = Vec::new();
        self.output.write_line(case, answer, &mut text);
        text.pop();
        String::from_utf8_lossy(&text).into_owned()
    }

    pub fn variable(&self, variable: usize) -> &Field {
        self.fields.get(variable).unwrap_or_else(|| &self.extras[variable - self.fields.len()])
    }

    pub(crate) fn variables(&self) -> std::ops::Range<usize> {
        0..self.fields.len() + self.extras.len()
    }

    pub fn dimensions(&self, variable: usize) -> &[Dimension] {
        &self.dimensions[variable]
    }

    /// Whether all the rows of a field must be equally long.
    pub fn is_even(&self, field: usize) -> bool {
        self.dimensions[field].len() > 1
    }

    /// The slots of the header, then those of a case.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.header.slots().chain(self.case.slots())
    }

    pub fn has(&self, variable: usize, part: Part) -> bool {
        self.slots().any(|slot| slot == Slot { variable, part })
    }

    /// A slot as a template spells it, without the braces.
    pub(crate) fn spell(&self, slot: Slot) -> String {
        let name = &self.variable(slot.variable).name;
        match slot.part {
            Part::Body => name.clone(),
            Part::Len => format!("len({name})"),
            Part::Width => format!("len({name}[0])"),
            Part::Root => format!("{name}.root"),
            Part::Parents => format!("{name}.parents"),
        }
    }

    /// Whether a case is the question's fields in order, all integers, so that tokens need no rearranging.
    pub(crate) fn is_plain(&self) -> bool {
        self.case.slots().map(|slot| slot.variable).eq(0..self.fields.len())
            && self.fields.iter().all(|field| field.kind == Kind::Int)
    }

    pub fn has_strings(&self) -> bool {
        self.fields.iter().any(|field| field.kind.holds(&Kind::Str))
    }

    /// Whether every token of an input is an integer.
    pub(crate) fn is_numeric(&self) -> bool {
        !self.has_strings() && !self.fields.iter().any(|field| field.kind.holds(&Kind::Bool))
    }

    pub fn has_tree(&self) -> bool {
        self.fields.iter().any(|field| field.kind == Kind::Tree)
    }

    /// Whether a question can be written in more than one way.
    pub(crate) fn can_shuffle(&self) -> bool {
        self.fields.iter().any(|field| matches!(field.kind, Kind::Tree | Kind::Heaps | Kind::Set(_)))
    }
}

/// Whether a value takes a line for each of its items or edges.
pub(crate) fn is_tall(kind: &Kind) -> bool {
    *kind == Kind::Tree || kind.item().is_some_and(|item| !item.is_word())
}

/// Whether a character can only have got into a string by accident: it cannot be seen, or stands for a lost one.
pub(crate) fn is_stray(c: char) -> bool {
    c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}' | '\u{feff}' | char::REPLACEMENT_CHARACTER)
}
