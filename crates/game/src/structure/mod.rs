//! What a question's annotations promise beyond their types: a graph, a permutation, distinct items.
//!
//! The values are ordinary tuples and integers, so the rules and their compiler know nothing of this. A structure is
//! part of what makes a question valid. Unlike `valid`, it can say what is wrong, and can be generated at any size.

mod graph;

use std::ops::RangeInclusive;

use crate::{Field, Place, Position, Value, abridged};
pub use graph::Graph;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Structure {
    /// A field whose items all differ.
    Distinct,
    /// A field that holds each of the integers from `first` on once.
    Permutation { first: i64 },
    /// A field of edges. Each is a record that begins with its two ends.
    Graph(Graph),
    /// An integer, anywhere, that is a node of `graph`, whose edges are in the field `edges`.
    Vertex { graph: Graph, edges: usize },
}

/// The structures of a question.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Structures(pub Vec<(Place, Structure)>);

/// How a question departs from one of its structures.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breach {
    pub field: usize,
    /// The index of the field's item that is to blame, if one is.
    pub item: Option<usize>,
    /// It names the field.
    pub cause: String,
}

impl Structures {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn at(&self, place: &Place) -> Option<Structure> {
        self.0.iter().find(|(other, _)| other == place).map(|&(_, structure)| structure)
    }

    /// The graph whose edges this field holds.
    pub fn graph(&self, field: usize) -> Option<Graph> {
        self.graphs().find(|&(edges, _)| edges == field).map(|(_, graph)| graph)
    }

    /// Each graph, after the field of its edges.
    pub fn graphs(&self) -> impl Iterator<Item = (usize, Graph)> {
        self.0.iter().filter_map(|(place, structure)| match *structure {
            Structure::Graph(graph) => Some((place.field, graph)),
            _ => None,
        })
    }

    /// Whether the integers at `place` are nodes or the items of a permutation, and so need no range.
    pub fn numbers(&self, place: &Place) -> bool {
        match (self.at(&Place::of_field(place.field)), &place.path[..]) {
            (Some(Structure::Graph(_)), [0, 0 | 1]) | (Some(Structure::Permutation { .. }), [0]) => true,
            _ => matches!(self.at(place), Some(Structure::Vertex { .. })),
        }
    }

    /// It takes time and memory in proportion to the question, whatever number of nodes that claims.
    pub fn check(&self, fields: &[Field], question: &Position) -> Result<(), Breach> {
        for (place, structure) in &self.0 {
            let (name, items) = (&fields[place.field].name, question[place.field].items());
            let breach = |item, cause| Breach { field: place.field, item, cause };
            match *structure {
                Structure::Distinct => {
                    if let Some(at) = first_repeat(items) {
                        let item = abridged(&items[at].to_string(), 60);
                        return Err(breach(
                            Some(at),
                            format!("`{name}` holds {item} twice, but its items must differ"),
                        ));
                    }
                }
                Structure::Permutation { first } => {
                    let range = first..=first + items.len() as i64 - 1;
                    let stray = items.iter().position(|item| !range.contains(&item.measure()));
                    if let Some(at) = stray.or_else(|| first_repeat(items)) {
                        let (item, how) = (&items[at], if stray.is_some() { "" } else { " twice" });
                        let cause = format!("`{name}` holds {item}{how}, but it is a permutation of {}", span(&range));
                        return Err(breach(Some(at), cause));
                    }
                }
                Structure::Graph(graph) => {
                    let checked = graph.check(&graph.nodes(place.field, question), items);
                    checked.map_err(|(item, cause)| breach(item, format!("`{name}` {cause}")))?;
                }
                Structure::Vertex { graph, edges } => {
                    let (nodes, values) = (graph.nodes(edges, question), place.values(fields, question));
                    if let Some(at) = values.iter().position(|node| !nodes.contains(&node.measure())) {
                        let (node, place) = (values[at], place.spell(fields));
                        let cause = format!("`{place}` is {node}, but the nodes are {}", span(&nodes));
                        return Err(breach((values.len() == items.len()).then_some(at), cause));
                    }
                }
            }
        }
        Ok(())
    }
}

/// The index of the first item that equals an earlier one.
fn first_repeat(items: &[Value]) -> Option<usize> {
    let mut sorted: Vec<_> = items.iter().zip(0..).collect();
    sorted.sort_unstable();
    sorted.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| pair[1].1).min()
}

fn span(range: &RangeInclusive<i64>) -> String {
    format!("{} to {}", range.start(), range.end())
}
