//! The variables in which an exported reader keeps the slots of a layout, and the lengths in terms of them.

use lastmove_contest::layout::{Layout, Length, Measure, Part, Slot};
use lastmove_game::{Kind, Operator};

/// How a language spells the parts of a [`Length`]. Each is given and returned as a name, a call, or in brackets.
pub trait Arithmetic {
    fn measure(&mut self, measure: Measure, list: &str) -> String;

    fn absolute(&mut self, number: &str) -> String;

    fn operation(&mut self, left: &str, operator: Operator, right: &str) -> String;
}

pub struct Variables<'a> {
    layout: &'a Layout,
    names: Vec<(Slot, String)>,
}

impl<'a> Variables<'a> {
    /// `unique` turns the name wanted into one that is free. The fields get the first choice.
    pub fn new(layout: &'a Layout, mut unique: impl FnMut(&str) -> String) -> Self {
        let mut slots: Vec<_> = layout.slots().collect();
        slots.sort_by_key(|slot| (slot.part != Part::Body, slot.variable >= layout.fields.len()));
        let mut name = |slot: Slot| {
            let field = layout.variable(slot.variable);
            unique(&match slot.part {
                Part::Body if field.kind != Kind::Tree => field.name.clone(),
                Part::Body | Part::Parents => format!("{}_edges", field.name),
                Part::Len => format!("{}_size", field.name),
                Part::Width => format!("{}_width", field.name),
                Part::Root => format!("{}_root", field.name),
            })
        };
        Self { layout, names: slots.into_iter().map(|slot| (slot, name(slot))).collect() }
    }

    pub fn name(&self, slot: Slot) -> &str {
        self.find(slot.variable, slot.part).unwrap_or_default()
    }

    /// The name of a variable's value, or of a tree's edges.
    pub fn content(&self, variable: usize) -> &str {
        self.find(variable, Part::Body).or(self.find(variable, Part::Parents)).unwrap_or_default()
    }

    /// The argument that passes a field to the law.
    pub fn argument(&self, field: usize) -> String {
        match self.layout.fields[field].kind {
            Kind::Tree => format!("Tree({}, {})", self.content(field), self.find(field, Part::Root).unwrap_or("1")),
            _ => self.content(field).into(),
        }
    }

    /// An expression for each length that the input states for a variable. One that is a sum or the like has brackets.
    pub fn lengths(&self, variable: usize, arithmetic: &mut impl Arithmetic) -> Vec<String> {
        self.layout.dimensions(variable).iter().map(|dimension| self.spell(&dimension.length, arithmetic)).collect()
    }

    fn spell(&self, length: &Length, arithmetic: &mut impl Arithmetic) -> String {
        match *length {
            Length::Number(n @ 0..) => n.to_string(),
            Length::Number(n) => format!("({n})"),
            Length::Of(variable, measure) => match measure.part().and_then(|part| self.find(variable, part)) {
                Some(name) => name.into(),
                None if self.layout.variable(variable).kind == Kind::Tree => {
                    format!("({} + 1)", arithmetic.measure(measure, self.content(variable)))
                }
                None => arithmetic.measure(measure, self.content(variable)),
            },
            Length::Abs(ref number) => {
                let number = self.spell(number, arithmetic);
                arithmetic.absolute(&number)
            }
            Length::Binary(ref left, operator, ref right) => {
                let (left, right) = (self.spell(left, arithmetic), self.spell(right, arithmetic));
                arithmetic.operation(&left, operator, &right)
            }
        }
    }

    fn find(&self, variable: usize, part: Part) -> Option<&str> {
        self.names.iter().find(|(slot, _)| *slot == Slot { variable, part }).map(|(_, name)| name.as_str())
    }
}

/// One of [`Variables::lengths`], for a place where it needs no brackets.
pub fn bare(length: &str) -> &str {
    length.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(length)
}
