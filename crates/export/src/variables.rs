use lastmove_contest::layout::{Layout, Length, Part, Slot};

/// The variable that an exported reader keeps each slot of a layout in.
pub struct Variables {
    names: Vec<(Slot, String)>,
    lengths: Vec<Option<String>>,
}

impl Variables {
    /// `unique` turns the name wanted into one that is free. The fields get the first choice.
    pub fn new(layout: &Layout, mut unique: impl FnMut(&str) -> String) -> Self {
        let mut slots: Vec<_> = layout.slots().collect();
        slots.sort_by_key(|slot| slot.part != Part::Body);
        let mut name = |slot: Slot| {
            let field = &layout.fields[slot.field];
            unique(&match slot.part {
                Part::Body if field.kind != lastmove_game::Kind::Tree => field.name.clone(),
                Part::Body | Part::Parents => format!("{}_edges", field.name),
                Part::Len => format!("{}_size", field.name),
                Part::Width => format!("{}_width", field.name),
                Part::Root => format!("{}_root", field.name),
            })
        };
        let mut variables =
            Self { names: slots.into_iter().map(|slot| (slot, name(slot))).collect(), lengths: Vec::new() };
        let length = |length: Length| match length {
            Length::At(slot) => variables.name(slot).to_owned(),
            Length::Fixed(len) => len.to_string(),
        };
        variables.lengths = layout.lengths.iter().map(|stated| stated.map(length)).collect();
        variables
    }

    pub fn name(&self, slot: Slot) -> &str {
        self.find(slot.field, slot.part).unwrap_or_default()
    }

    /// An expression for the length of a field, if the input states it.
    pub fn length(&self, field: usize) -> Option<&str> {
        self.lengths[field].as_deref()
    }

    pub fn width(&self, field: usize) -> Option<&str> {
        self.find(field, Part::Width)
    }

    pub fn root(&self, field: usize) -> &str {
        self.find(field, Part::Root).unwrap_or("1")
    }

    fn find(&self, field: usize, part: Part) -> Option<&str> {
        self.names.iter().find(|(slot, _)| *slot == Slot { field, part }).map(|(_, name)| name.as_str())
    }
}
