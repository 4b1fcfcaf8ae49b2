//! Draws one question.
//!
//! It goes a place at a time: all the lengths of a grid's rows, and then all their items. What is drawn at one place
//! narrows the ranges of those that a [`Regularity`] ties to it, so that a token lands on the board that came before.

use fastrand::Rng;
use itertools::Itertools;
use lastmove_game::{Bounds, Graph, Kind, Position, Structure, Value};

use super::generator::Corner;
use super::numbers::{self, Range, narrowed, restyle, width};
use super::quantity::Quantity;
use super::regularity::Regularity::{self, AtLeast, AtMost, Below, BelowIndex, Distinct, Falling, Rising, Within};
use super::{Aim, Shape};

/// Rows are kept short enough for a field to hold no more than this, as statements limit the sum of their lengths.
pub const MOST_ITEMS: usize = 1 << 21;

pub struct Draft<'a> {
    quantities: &'a [Quantity],
    regularities: Vec<Regularity>,
    aim: &'a Aim,
    shape: Shape,
    rng: &'a mut Rng,
    /// What each quantity can still be.
    ranges: Vec<Range>,
    /// The index of each field's own quantity.
    roots: Vec<usize>,
    /// A few letters to keep to, if any, so that the strings of a large alphabet have something in common.
    letters: Vec<char>,
}

impl<'a> Draft<'a> {
    pub fn new(
        quantities: &'a [Quantity],
        regularities: Vec<Regularity>,
        aim: &'a Aim,
        shape: Shape,
        rng: &'a mut Rng,
    ) -> Self {
        let ranges = quantities.iter().map(|quantity| quantity.range.clone()).collect();
        let roots = quantities.iter().positions(|quantity| quantity.place.path.is_empty()).collect();
        let mut letters =
            quantities.iter().flat_map(|quantity| quantity.alphabet.iter().copied()).unique().collect_vec();
        rng.shuffle(&mut letters);
        letters.truncate(if rng.bool() { rng.usize(2..=4) } else { 0 });
        let mut draft = Self { quantities, regularities, aim, shape, rng, ranges, roots, letters };
        draft.set_ranges();
        draft
    }

    fn set_ranges(&mut self) {
        let (aim, quantities) = (self.aim, self.quantities);
        aim.limits.iter().for_each(|(field, range)| self.narrow(self.roots[*field], range));
        if let Some(Corner { varied: Some((at, range)), .. }) = &aim.corner {
            self.narrow(*at, range);
        }
        for regularity in self.regularities.clone() {
            match regularity {
                AtLeast(at, low) => self.narrow(at, &(low..=i64::MAX)),
                AtMost(at, high) => self.narrow(at, &(i64::MIN..=high)),
                _ => {}
            }
        }
        for (at, Quantity { kind, parts, .. }) in quantities.iter().enumerate() {
            if let Some(longest) = aim.longest.filter(|_| self.is_a_size(at)) {
                self.narrow(at, &(0..=self.ranges[at].start().saturating_add(longest)));
            }
            if kind.item() == Some(&Kind::Int) && self.must_differ(parts[0]) {
                self.narrow(at, &(0..=width(&self.ranges[parts[0]]).try_into().unwrap_or(i64::MAX)));
            }
        }
        (0..quantities.len()).for_each(|at| self.tie(at, self.ranges[at].clone().into_inner(), false));
    }

    fn narrow(&mut self, at: usize, range: &Range) {
        self.ranges[at] = narrowed(&self.ranges[at], range);
    }

    /// Narrows the quantities that are tied to the one at `at`, which lies from `low` to `high`. Once it `is_drawn`, it
    /// takes both those values.
    fn tie(&mut self, at: usize, (low, high): (i64, i64), is_drawn: bool) {
        let (floor, ceiling) = if is_drawn { (high, low) } else { (low, high) };
        for index in 0..self.regularities.len() {
            match self.regularities[index] {
                Below { lower, upper, .. } if lower == upper => {}
                Below { lower, upper, slack } if lower == at => {
                    self.narrow(upper, &(floor.saturating_sub(slack)..=i64::MAX))
                }
                Below { lower, upper, slack } if upper == at => {
                    self.narrow(lower, &(i64::MIN..=ceiling.saturating_add(slack)))
                }
                _ => {}
            }
        }
    }

    fn graphs(&self) -> impl Iterator<Item = (usize, Graph)> + use<'a> {
        self.quantities.iter().filter_map(|quantity| match quantity.structure {
            Some(Structure::Graph(graph)) => Some((quantity.place.field, graph)),
            _ => None,
        })
    }

    /// Whether a quantity is a length or a number of nodes, and so decides how long the question is.
    fn is_a_size(&self, at: usize) -> bool {
        let counts = |(_, graph): (usize, Graph)| graph.count.is_some_and(|count| self.roots[count] == at);
        self.quantities[at].kind.has_length() || self.graphs().any(counts)
    }

    fn must_differ(&self, at: usize) -> bool {
        let keeps_apart = |outer: &Quantity| {
            outer.parts == [at] && (matches!(outer.kind, Kind::Set(_)) || outer.structure == Some(Structure::Distinct))
        };
        self.regularities.contains(&Distinct(at)) || self.roots.iter().any(|&root| keeps_apart(&self.quantities[root]))
    }

    /// The fields in order, but for what a node depends on: first what counts a graph's nodes, and then the graph.
    pub fn question(mut self) -> Position {
        let mut question = Position(vec![Value::Int(0); self.roots.len()]);
        let graph_fields = self.graphs().flat_map(|(edges, graph)| graph.count.into_iter().chain([edges]));
        for field in graph_fields.chain(0..self.roots.len()).unique() {
            let at = self.roots[field];
            question.0[field] = match self.quantities[at].structure {
                Some(Structure::Graph(graph)) => {
                    self.graph(at, graph, graph.count.map(|count| question[count].measure()))
                }
                _ => self.column(at, 1).swap_remove(0),
            };
            for (other, quantity) in self.quantities.iter().enumerate() {
                if let Some(Structure::Vertex { graph, edges }) = quantity.structure
                    && edges == field
                {
                    let nodes = graph.first..=graph.first.max(*graph.nodes(edges, &question).end());
                    self.ranges[other] = narrowed(&nodes, &self.ranges[other]);
                }
            }
        }
        question
    }

    /// `count` values for a place.
    fn column(&mut self, at: usize, count: usize) -> Vec<Value> {
        let Quantity { kind, names, .. } = &self.quantities[at];
        let must_differ = self.must_differ(at);
        let mut values = match kind {
            Kind::Int | Kind::Bool => self.measures(at, count).into_iter().map(|word| kind.of_word(word)).collect(),
            Kind::Str if !names.is_empty() => {
                (0..count).map(|_| names[self.rng.usize(..names.len())].clone()).collect()
            }
            Kind::Str => self.measures(at, count).into_iter().map(|len| self.text(at, len as usize)).collect(),
            Kind::Tree => {
                let sizes = self.measures(at, count).into_iter();
                sizes.map(|size| Value::Tree(self.shape.tree(size as usize, self.rng))).collect()
            }
            Kind::Record(_) => self.records(at, vec![Vec::new(); count]),
            Kind::Sequence(_) | Kind::Set(_) | Kind::Heaps => self.collections(at, count),
        };
        // Copies of whole rows would undo what their own columns keep apart.
        if count > 1 && !matches!(kind, Kind::Record(_)) {
            restyle(self.rng, &mut values, !must_differ);
        }
        values
    }

    /// `count` integers or lengths for a place.
    fn measures(&mut self, at: usize, count: usize) -> Vec<i64> {
        let (quantity, is_a_size) = (&self.quantities[at], self.is_a_size(at));
        let must_differ = quantity.kind == Kind::Int && self.must_differ(at);
        if is_a_size && count > 1 {
            self.narrow(at, &(0..=(MOST_ITEMS / count) as i64));
        }
        let range = self.cornered(at, if must_differ { count } else { 1 });
        let mut scale = self.aim.scale;
        // Long lists of small numbers matter as much as short lists of large ones.
        if count > 1 && !is_a_size && self.aim.corner.is_none() && self.rng.u8(..3) == 0 {
            scale *= self.rng.f64() / 2.0;
        }
        let is_level = quantity.is_even
            || self
                .regularities
                .iter()
                .any(|it| matches!(*it, Below { lower, upper, .. } if lower == at && upper == at))
            || is_a_size && (count == 1 || self.rng.bool());
        let measures = if must_differ && count > 1 {
            numbers::distinct(self.rng, &range, count, scale).into_iter().cycle().take(count).collect()
        } else if is_a_size && is_level && scale >= 1.0 && self.rng.u8(..3) == 0 {
            vec![(range.end() - self.rng.i64(0..2)).max(*range.start()); count]
        } else if is_level {
            vec![numbers::integer(self.rng, &range, scale); count]
        } else {
            (0..count).map(|_| numbers::integer(self.rng, &range, scale)).collect_vec()
        };
        if let Some(span) = measures.iter().copied().minmax().into_option() {
            self.tie(at, span, true);
        }
        measures
    }

    /// The range of a quantity or, in a corner, the `room` integers at one end of it.
    fn cornered(&self, at: usize, room: usize) -> Range {
        let (range, more) = (&self.ranges[at], room.saturating_sub(1) as i64);
        match &self.aim.corner {
            None => range.clone(),
            Some(Corner { varied: Some((varied, _)), .. }) if *varied == at => range.clone(),
            Some(Corner { is_greatest: true, .. }) => narrowed(range, &(range.end().saturating_sub(more)..=i64::MAX)),
            Some(_) => narrowed(range, &(i64::MIN..=range.start().saturating_add(more))),
        }
    }

    fn text(&mut self, at: usize, len: usize) -> Value {
        let alphabet = &self.quantities[at].alphabet;
        let mut choices = self.letters.iter().copied().filter(|&letter| alphabet.has(letter)).collect_vec();
        if choices.len() < 2 {
            choices = alphabet.to_vec();
        }
        let mut letters = (0..len).map(|_| self.rng.choice(&choices).copied().unwrap_or('a')).collect_vec();
        if !self.must_differ(at) {
            restyle(self.rng, &mut letters, true);
        }
        Value::Str(letters.into_iter().collect())
    }

    /// Completes `rows`, which all begin with the same number of parts, as the records of a place.
    fn records(&mut self, at: usize, mut rows: Vec<Vec<Value>>) -> Vec<Value> {
        let parts = &self.quantities[at].parts;
        for &part in &parts[rows.first().map_or(0, Vec::len)..] {
            let column = self.column(part, rows.len());
            rows.iter_mut().zip(column).for_each(|(row, value)| row.push(value));
        }
        for regularity in &self.regularities {
            let &Within { record, lower, upper, slack } = regularity else { continue };
            for row in rows.iter_mut().filter(|_| record == at) {
                let (a, b) = (row[lower].measure(), row[upper].measure());
                let (low, high) = match (a.min(b), a.max(b)) {
                    (low, high) if low < high || slack == 0 => (low, high),
                    (low, high) if low > *self.ranges[parts[lower]].start() => (low - 1, high),
                    (low, high) => (low, high.saturating_add(1)),
                };
                (row[lower], row[upper]) = (Value::Int(low), Value::Int(high));
            }
        }
        rows.into_iter().map(Value::Tuple).collect()
    }

    fn collections(&mut self, at: usize, count: usize) -> Vec<Value> {
        let Quantity { parts, structure, .. } = &self.quantities[at];
        let lens = self.measures(at, count);
        let items = match *structure {
            Some(Structure::Permutation { first }) => {
                let mut items = (first..first + lens[0]).map(Value::Int).collect_vec();
                self.rng.shuffle(&mut items);
                restyle(self.rng, &mut items, false);
                items
            }
            _ => self.column(parts[0], lens.iter().sum::<i64>() as usize),
        };
        let mut items = items.into_iter();
        lens.into_iter().map(|len| self.collection(at, items.by_ref().take(len as usize).collect())).collect()
    }

    fn collection(&mut self, at: usize, mut items: Vec<Value>) -> Value {
        let Quantity { kind, parts, .. } = &self.quantities[at];
        if self.must_differ(parts[0]) && kind.item() != Some(&Kind::Int) {
            items = items.into_iter().unique().collect();
        }
        for &regularity in &self.regularities {
            let BelowIndex { sequence, slack } = regularity else { continue };
            // Only the last few indices, or any: as parents, they make a tall tree or a low one.
            let reach = if self.rng.bool() { i64::MAX } else { self.rng.i64(0..4) };
            for (item, most) in
                items.iter_mut().zip(slack..).filter(|(item, most)| sequence == at && item.measure() > *most)
            {
                let least = most.saturating_sub(reach).max(*self.ranges[parts[0]].start()).min(most);
                *item = Value::Int(self.rng.i64(least..=most));
            }
        }
        if self.regularities.contains(&Rising(at)) {
            items.sort();
        } else if self.regularities.contains(&Falling(at)) {
            items.sort_by(|a, b| b.cmp(a));
        }
        kind.collect(items)
    }

    /// The edges of a graph with this many nodes, or of a tree with any number.
    fn graph(&mut self, at: usize, graph: Graph, nodes: Option<i64>) -> Value {
        let nodes = nodes.unwrap_or_else(|| self.measures(at, 1)[0] + 1).clamp(1, Bounds::LONGEST as i64);
        let possible = graph.edge_counts(nodes);
        self.narrow(
            at,
            &(*possible.start()..=if graph.repeats { possible.end().saturating_mul(2) } else { *possible.end() }),
        );
        match self.shape {
            shape if shape.is_sparse() => self.narrow(at, &(nodes - 1..=nodes - 1)),
            Shape::Connected => self.narrow(at, &(nodes - 1..=i64::MAX)),
            Shape::Dense => self.narrow(at, &(i64::MAX..=i64::MAX)),
            _ => {}
        }
        // The scale has had its say in the number of nodes.
        let range = self.cornered(at, 1);
        let count = numbers::integer(self.rng, &range, 1.0);
        let ends = self.shape.edges(graph, nodes as u32, count as usize, self.rng);
        let rows = ends.into_iter().map(|ends| ends.map(Value::Int).to_vec()).collect();
        let edges = self.records(self.quantities[at].parts[0], rows);
        self.collection(at, edges)
    }
}
