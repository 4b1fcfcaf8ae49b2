//! Builds a layout from the text of its templates.

use lastmove_game::{Error, Field, Graph, Kind, Result, did_you_mean, notation};

use super::{Cases, Dimension, Format, Layout, Length, Measure, Output, Part, Slot, Template};
use super::{is_tall, length};

/// The variable of a header that says how many cases follow.
const COUNT: &str = "cases";
const MOST_EXTRAS: usize = 64;

/// Which template is being read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Header,
    Case,
}

impl Layout {
    pub fn new(fields: &[Field], format: Format) -> Result<Self> {
        let refuse = |name: &str, text: &str, cause: String| Error::Input(format!("{name} = {text:?}: {cause}"));
        let output = format.output.unwrap_or("{answer}");
        let mut layout = Self {
            fields: fields.to_vec(),
            structures: format.structures.cloned().unwrap_or_default(),
            extras: Vec::new(),
            header: Template::default(),
            case: Template::default(),
            dimensions: vec![Vec::new(); fields.len()],
            cases: format
                .until
                .map_or(Cases::One, |end| Cases::Until(end.split_whitespace().map(Into::into).collect())),
            output: Output::parse(output).map_err(|cause| refuse("OUTPUT", output, cause))?,
            notes: Vec::new(),
        };
        if let Some(header) = format.header {
            layout.read_header(header).map_err(|cause| refuse("HEADER", header, cause))?;
        } else if format.test_count && format.until.is_none() {
            let variable = layout.add_extra(COUNT);
            layout.header.0.push(vec![Slot { variable, part: Part::Body }]);
            layout.cases = Cases::Counted(variable);
        }
        let input = format.input.map_or_else(|| layout.default_template(), str::to_owned);
        let read = layout.read_template(&input, Section::Case).and_then(|()| layout.check_complete());
        read.map_err(|cause| refuse("INPUT", &input, cause))?;
        Ok(layout)
    }

    pub(super) fn named(&self, name: &str) -> Option<usize> {
        self.variables().find(|&variable| self.variable(variable).name == name)
    }

    pub(super) fn is_filled(&self, variable: usize) -> bool {
        self.slots().any(|slot| slot.variable == variable && slot.part.is_content())
    }

    /// Whether a variable is no field, no part of a length and not the count of cases.
    pub fn is_unused(&self, variable: usize) -> bool {
        variable >= self.fields.len() && self.cases != Cases::Counted(variable) && !self.is_in_a_length(variable)
    }

    pub(super) fn unused_extra(&self) -> Option<&str> {
        self.variables().find(|&variable| self.is_unused(variable)).map(|extra| self.variable(extra).name.as_str())
    }

    pub(super) fn is_in_a_length(&self, integer: usize) -> bool {
        self.dimensions.iter().flatten().any(|dimension| dimension.length.integers().contains(&integer))
    }

    fn add_extra(&mut self, name: &str) -> usize {
        self.extras.push(Field { name: name.into(), kind: Kind::Int });
        self.dimensions.push(Vec::new());
        self.dimensions.len() - 1
    }

    /// The fields that the header does not hold, in order.
    fn default_template(&self) -> String {
        let mut template = String::new();
        for (field, Field { name, kind }) in self.fields.iter().enumerate().filter(|&(field, _)| !self.is_filled(field))
        {
            template += &match kind {
                _ if let Some(graph) = self.structures.graph(field) => self.default_edges(field, graph),
                Kind::Tree => format!("\n{{len({name})}} {{{name}.root}}\n{{{name}}}\n"),
                Kind::Sequence(_) | Kind::Set(_) | Kind::Heaps => format!("\n{{len({name})}}\n{{{name}}}\n"),
                _ => format!("{{{name}}} "),
            };
        }
        template.trim().to_owned()
    }

    /// A graph's edges follow their number, which stands on the line before. A tree's follow its number of nodes.
    fn default_edges(&self, field: usize, graph: Graph) -> String {
        let name = &self.fields[field].name;
        match graph.count.map(|count| (count < field || self.is_filled(count), &self.fields[count])) {
            Some((true, Field { name: n, kind: Kind::Int })) if graph.tree => format!("\n{{{name}:{n} - 1}}\n"),
            Some((true, Field { name: list, .. })) if graph.tree => format!("\n{{{name}:len({list}) - 1}}\n"),
            None => format!("{{{name}_nodes}}\n{{{name}:{name}_nodes - 1}}\n"),
            _ => format!("{{len({name})}}\n{{{name}}}\n"),
        }
    }

    fn read_header(&mut self, text: &str) -> Result<(), String> {
        self.read_template(text, Section::Header)?;
        if let Some(slot) = self.header.slots().find(|slot| !self.is_filled(slot.variable)) {
            let name = &self.variable(slot.variable).name;
            return Err(format!(
                "{{{}}} is here, but {{{name}}} is not; for a length that all cases share, write {{n}} here and \
                 {{{name}:n}} in INPUT",
                self.spell(slot)
            ));
        }
        match self.named(COUNT).filter(|&count| self.header.mentions(count)) {
            Some(count) if count < self.fields.len() => {
                Err(format!("{{{COUNT}}} is the number of cases, so give the field `{COUNT}` another name"))
            }
            Some(_) if self.holds_many() => Err(format!("{{{COUNT}}} and UNTIL both say where the input ends")),
            Some(count) => {
                self.cases = Cases::Counted(count);
                Ok(())
            }
            None => Ok(()),
        }
    }

    fn read_template(&mut self, text: &str, section: Section) -> Result<(), String> {
        for line in text.lines() {
            let (mut rest, mut begins_line) = (line.trim(), true);
            while !rest.is_empty() {
                let (inside, after) =
                    rest.strip_prefix('{').and_then(|rest| rest.split_once('}')).ok_or_else(|| {
                        format!(
                            "cannot read `{rest}`; write only fields in braces, such as {{n}}, with spaces between them"
                        )
                    })?;
                for slot in self.read_slot(inside)? {
                    let tall = slot.part == Part::Body && is_tall(&self.variable(slot.variable).kind);
                    let Template(lines) = if section == Section::Header { &mut self.header } else { &mut self.case };
                    match lines.last_mut() {
                        Some(slots) if !begins_line && !tall => slots.push(slot),
                        _ => lines.push(vec![slot]),
                    }
                    begins_line = tall;
                }
                rest = after.trim_start();
            }
        }
        Ok(())
    }

    /// The slots that the text in one pair of braces stands for. A collection of no stated length begins with its own.
    fn read_slot(&mut self, inside: &str) -> Result<Vec<Slot>, String> {
        let (spelling, lengths) = inside.split_once(':').map_or((inside, None), |(slot, rest)| (slot, Some(rest)));
        let slot = self.slot(spelling, lengths.is_none())?;
        let (variable, spelling) = (slot.variable, self.spell(slot));
        let Field { name, kind } = self.variable(variable).clone();
        if self.has(variable, slot.part) || self.is_filled(variable) && slot.part.is_content() {
            return Err(format!("{{{spelling}}} appears twice"));
        }
        if self.is_filled(variable) && slot.part != Part::Root {
            return Err(format!("{{{spelling}}} must come before {{{name}}}"));
        }
        if lengths.is_some() && (!slot.part.is_content() || !kind.has_length() || self.has(variable, Part::Len)) {
            return Err(format!("{{{spelling}}} takes no length after a colon here"));
        }
        if !slot.part.is_content() {
            return Ok(vec![slot]);
        }

        let stated = |measure, part| Dimension {
            length: Length::Of(variable, measure),
            text: self.spell(Slot { variable, part }),
            is_implied: !self.has(variable, part),
        };
        let mut dimensions = match lengths {
            Some(text) => length::parse(text.trim(), self)?,
            None if self.has(variable, Part::Len) || kind.has_length() && kind != Kind::Str => {
                vec![stated(Measure::Len, Part::Len)]
            }
            None => Vec::new(),
        };
        if self.has(variable, Part::Width) {
            if dimensions.len() > 1 {
                return Err(format!("{{len({name}[0])}} has already said how long the rows of `{name}` are"));
            }
            dimensions.push(stated(Measure::Width, Part::Width));
        }
        check_depth(&name, &kind, &mut dimensions)?;
        let own_len = dimensions.first().filter(|first| first.is_implied).map(|_| Slot { variable, part: Part::Len });
        self.dimensions[variable] = dimensions;
        Ok(own_len.into_iter().chain([slot]).collect())
    }

    /// With `may_add`, a plain name that is new becomes an extra variable.
    fn slot(&mut self, spelling: &str, may_add: bool) -> Result<Slot, String> {
        let spelling: String = spelling.split_whitespace().collect();
        let forms = [("len(", "[0])", Part::Width), ("len(", ")", Part::Len), ("", ".root", Part::Root)];
        let mut forms = forms.into_iter().chain([("", ".parents", Part::Parents)]);
        let (name, part) = forms
            .find_map(|(before, after, part)| Some((spelling.strip_prefix(before)?.strip_suffix(after)?, part)))
            .unwrap_or((&spelling, Part::Body));
        let is_name =
            name.starts_with(|c: char| !c.is_numeric()) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let variable = match self.named(name) {
            Some(variable) => variable,
            None if self.extras.len() == MOST_EXTRAS => {
                return Err(format!("more than {MOST_EXTRAS} slots belong to no field"));
            }
            None if may_add && is_name && part == Part::Body => self.add_extra(name),
            None => {
                let names: Vec<_> = self.fields.iter().map(|field| field.name.as_str()).collect();
                notation::field_index(name, &names).map_err(|error| error.to_string())?
            }
        };
        let kind = &self.variable(variable).kind;
        let applies = match part {
            Part::Body => true,
            Part::Len => Measure::Len.applies_to(kind),
            Part::Width => Measure::Width.applies_to(kind),
            Part::Root | Part::Parents => *kind == Kind::Tree,
        };
        if !applies {
            return Err(format!("`{name}` is of type {kind}, so there is no {{{spelling}}}"));
        }
        Ok(Slot { variable, part })
    }

    fn check_complete(&self) -> Result<(), String> {
        let unused = self.unused_extra();
        for (field, Field { name, kind }) in self.fields.iter().enumerate() {
            if !self.is_filled(field) {
                return Err(match unused.and_then(|slip| Some((slip, did_you_mean(slip, [name.as_str()])?))) {
                    Some((slip, question)) => format!("no field is called `{slip}`; {question}"),
                    None => format!(
                        "{{{name}}} is missing; if the input does not hold it, define `start` to turn the input into \
                         the opening position"
                    ),
                });
            }
            if let Some(extra) = unused.filter(|_| self.dimensions[field].iter().any(|length| length.is_implied)) {
                return Err(format!(
                    "nothing says how long `{name}` is, and nothing uses {{{extra}}}; write {{{name}:{extra}}}, or put \
                     {{len({name})}} before it"
                ));
            }
            if self.has(field, Part::Parents) && self.has(field, Part::Root) {
                return Err(format!("with {{{name}.parents}} the root is node 1, so leave out {{{name}.root}}"));
            }
            if self.header.mentions(field) && self.case.mentions(field) {
                return Err(format!("{{{name}.root}} must be in HEADER, as {{{name}}} is"));
            }
            if *kind != Kind::Tree && kind.holds(&Kind::Tree) || kind.holds(&Kind::Record(Vec::new())) {
                return Err(format!("`{name}` is of type {kind}, which a judge's input cannot hold"));
            }
        }
        if let Some(slip) = unused.filter(|_| !self.holds_many() && self.header.slots().next().is_some())
            && let Some(question) = did_you_mean(slip, [COUNT])
        {
            return Err(format!("nothing uses {{{slip}}}; {question}"));
        }
        let is_empty = |slot: Slot| {
            let least = Length::Number((self.variable(slot.variable).kind == Kind::Tree).into());
            slot.part.is_content() && self.dimensions[slot.variable].first().is_some_and(|len| len.length == least)
        };
        if self.case.slots().all(is_empty) && (self.holds_many() || self.header.slots().all(is_empty)) {
            return Err("a case must hold something".into());
        }
        Ok(())
    }
}

/// Checks that `kind` has a level for each of `dimensions`. The size of a record, as in `{edges:m,2}`, is dropped.
fn check_depth(name: &str, kind: &Kind, dimensions: &mut Vec<Dimension>) -> Result<(), String> {
    let levels: Vec<_> = std::iter::successors(Some(kind), |kind| kind.item()).collect();
    if let (Some(Kind::Record(kinds)), Some(last)) = (levels.last(), dimensions.last())
        && dimensions.len() == levels.len()
        && last.length == Length::Number(kinds.len() as i64)
    {
        dimensions.pop();
    }
    match levels.into_iter().filter(|level| level.has_length()).count() {
        most if dimensions.len() > most => Err(format!(
            "`{name}` is of type {kind}, which has {}, not {}",
            crate::plural(most, "length"),
            dimensions.len()
        )),
        _ if dimensions.is_empty() && kind.has_length() && *kind != Kind::Str => {
            Err(format!("`{name}` needs a length"))
        }
        _ => Ok(()),
    }
}
