//! Writes questions as a judge's input.

use std::fmt::Write;

use fastrand::Rng;
use lastmove_game::{Kind, Position, Tree, Value};

use crate::layout::{Cases, Layout, Measure, Part, Slot, Template, is_tall};

/// A question, and one of the ways to write it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub question: Position,
    /// Seeds what does not matter to the game but can to a solution: the labels and edge order of a tree, and the
    /// order of heaps and sets. Without it, a tree is numbered from its root and heaps ascend.
    pub shuffle: Option<u64>,
}

impl From<Position> for Case {
    fn from(question: Position) -> Self {
        Self { question, shuffle: None }
    }
}

impl Layout {
    /// The input that holds `cases`, each of which [`Layout::fits`], and all of which [`Layout::share_header`].
    pub fn write<'a>(&self, cases: impl IntoIterator<Item = &'a Case, IntoIter: ExactSizeIterator>) -> String {
        let (mut cases, mut writer) = (cases.into_iter().peekable(), Writer::default());
        let count = cases.len();
        if let Some(first) = cases.peek() {
            let mut values = self.values(&first.question);
            if let Cases::Counted(variable) = self.cases {
                values[variable] = Value::Int(count as i64);
            }
            self.fill(&self.header, &values, first.shuffle, &mut writer);
        }
        cases.for_each(|case| self.fill(&self.case, &self.values(&case.question), case.shuffle, &mut writer));
        if let Cases::Until(ending) = &self.cases
            && !ending.is_empty()
        {
            ending.iter().for_each(|token| writer.token(token));
            writer.end_line();
        }
        writer.text
    }

    /// The lines of one case.
    pub fn show(&self, case: &Case) -> String {
        let mut writer = Writer::default();
        self.fill(&self.case, &self.values(&case.question), case.shuffle, &mut writer);
        writer.text
    }

    /// Writes a template, given a value for each variable.
    fn fill(&self, template: &Template, values: &[Value], shuffle: Option<u64>, writer: &mut Writer) {
        writer.rng = shuffle.map(Rng::with_seed);
        let label = |(field, value): (usize, &Value)| match value {
            Value::Tree(tree) if template.mentions(field) => {
                labels(tree, self.has(field, Part::Root), self.has(field, Part::Parents), writer)
            }
            _ => Vec::new(),
        };
        let labels: Vec<_> = values.iter().enumerate().map(label).collect();
        for line in &template.0 {
            for &Slot { variable, part } in line {
                let (value, labels) = (&values[variable], &labels[variable]);
                match (part, value) {
                    (Part::Len, _) => writer.token(Measure::Len.of(value).unwrap_or(0)),
                    (Part::Width, _) => writer.token(Measure::Width.of(value).unwrap_or(0)),
                    (Part::Root, Value::Tree(tree)) => writer.token(labels[tree.root() as usize]),
                    (Part::Parents, Value::Tree(tree)) => writer.parents(tree, labels),
                    (_, Value::Tree(tree)) => writer.edges(tree, labels),
                    _ => writer.body(value, &self.variable(variable).kind, self.dimensions(variable).len()),
                }
            }
            // A line of no items is still a line, for a solution that reads by lines.
            if !line.iter().any(|slot| slot.part == Part::Body && is_tall(&self.variable(slot.variable).kind)) {
                writer.end_line();
            }
        }
    }
}

/// The number that each node is written as. Parents in a list of parents have the smaller numbers.
fn labels(tree: &Tree, any_root: bool, parents_first: bool, writer: &mut Writer) -> Vec<u32> {
    let mut order = tree.order().to_vec();
    if let (Some(rng), false) = (&mut writer.rng, parents_first) {
        rng.shuffle(&mut order[usize::from(!any_root)..]);
    }
    let mut labels = vec![0; order.len()];
    order.iter().zip(1..).for_each(|(&node, label)| labels[node as usize] = label);
    labels
}

/// The text of an input so far, and what shuffles the case that is being written.
#[derive(Default)]
struct Writer {
    text: String,
    rng: Option<Rng>,
}

impl Writer {
    fn token(&mut self, token: impl std::fmt::Display) {
        let gap = if self.text.is_empty() || self.text.ends_with('\n') { "" } else { " " };
        write!(self.text, "{gap}{token}").unwrap_or_default();
    }

    fn end_line(&mut self) {
        self.text.push('\n');
    }

    fn parents(&mut self, tree: &Tree, labels: &[u32]) {
        tree.order()[1..].iter().for_each(|&node| self.token(labels[tree.parents()[node as usize] as usize]));
    }

    fn edges(&mut self, tree: &Tree, labels: &[u32]) {
        let ends = |&node: &u32| [tree.parents()[node as usize], node].map(|end| labels[end as usize]);
        let mut edges: Vec<_> = tree.order()[1..].iter().map(ends).collect();
        if let Some(rng) = &mut self.rng {
            rng.shuffle(&mut edges);
            edges.iter_mut().for_each(|edge| rng.shuffle(edge));
        }
        for [u, v] in edges {
            self.token(u);
            self.token(v);
            self.end_line();
        }
    }

    /// A whole field, of which the input states `stated` lengths: its own, that of its rows, and so on.
    fn body(&mut self, value: &Value, kind: &Kind, stated: usize) {
        match kind.item() {
            Some(row_kind) if is_tall(kind) => {
                for row in self.ordered(value, kind) {
                    self.value(row, row_kind, stated - 1);
                    self.end_line();
                }
            }
            _ => self.value(value, kind, stated),
        }
    }

    /// A collection whose length is not stated begins with it.
    fn value(&mut self, value: &Value, kind: &Kind, stated: usize) {
        match (value, kind, kind.item()) {
            (_, _, Some(item_kind)) => {
                if stated == 0 {
                    self.token(value.items().len());
                }
                for item in self.ordered(value, kind) {
                    self.value(item, item_kind, stated.saturating_sub(1));
                }
            }
            (_, Kind::Record(kinds), _) => {
                value.items().iter().zip(kinds).for_each(|(item, kind)| self.value(item, kind, 0));
            }
            (Value::Str(text), ..) if text.is_empty() => {}
            (Value::Str(text), ..) => self.token(text),
            _ => self.token(value.word().unwrap_or(0)),
        }
    }

    fn ordered<'a>(&mut self, value: &'a Value, kind: &Kind) -> Vec<&'a Value> {
        let mut items: Vec<_> = value.items().iter().collect();
        if let (Some(rng), Kind::Heaps | Kind::Set(_)) = (&mut self.rng, kind) {
            rng.shuffle(&mut items);
        }
        items
    }
}
