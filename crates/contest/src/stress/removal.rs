//! Takes the same stretch out of everything that has one length.
//!
//! A graph on `n` nodes, an array of their weights and `n` itself can only shrink together. So can two arrays of equal
//! length, or the rows of a grid. Here the nodes, items and columns at some indices all go at once.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;

use itertools::Itertools;
use lastmove_game::{Graph, Kind, Place, Position, Structure, Value};

use crate::Layout;

/// The lengths and numbers of nodes in a question.
pub fn lengths(question: &Position, layout: &Layout) -> Vec<usize> {
    let mut places = Place::all(&layout.fields);
    places.retain(|place| place.kind(&layout.fields).has_length());
    let lengths = places.iter().filter_map(|place| place.values(&layout.fields, question).first()?.length());
    let nodes = layout.structures.graphs().filter_map(|(edges, graph)| graph.size(edges, question).try_into().ok());
    nodes.chain(lengths).unique().collect()
}

pub struct Removal<'a> {
    pub question: &'a Position,
    pub layout: &'a Layout,
    pub len: usize,
    /// The indices that go.
    pub gap: Range<usize>,
    /// Whether a node that goes leaves its edges to a neighbour, which keeps a graph in one piece.
    pub contracts: bool,
}

impl Removal<'_> {
    pub fn apply(&self) -> Position {
        let (fields, structures) = (&self.layout.fields, &self.layout.structures);
        let shrinks = |&(edges, graph): &(usize, Graph)| graph.size(edges, self.question) == self.len as i64;
        let heirs =
            structures.graphs().find(shrinks).map(|(edges, graph)| self.heirs(graph, self.question[edges].items()));
        let field = |(at, value): (usize, &Value)| match (structures.graph(at), &heirs) {
            (Some(graph), Some(heirs)) if shrinks(&(at, graph)) => self.edges(graph, value.items(), heirs),
            _ => self.value(value, &fields[at].kind, &Place::of_field(at), heirs.as_deref()),
        };
        Position(self.question.iter().enumerate().map(field).collect())
    }

    fn value(&self, value: &Value, kind: &Kind, place: &Place, heirs: Option<&[Option<i64>]>) -> Value {
        let stays = |at: usize| !self.gap.contains(&at) || !kind.has_length() || value.length() != Some(self.len);
        match (value, self.layout.structures.at(place), heirs) {
            (&Value::Int(node), Some(Structure::Vertex { graph, .. }), Some(heirs)) => {
                Value::Int(heirs.get((node - graph.first) as usize).copied().flatten().unwrap_or(graph.first))
            }
            (&Value::Int(n), ..) if place.path.is_empty() && n == self.len as i64 => {
                Value::Int(n - self.gap.len() as i64)
            }
            (Value::Str(text), ..) => {
                let len = text.chars().count();
                let kept = text.chars().enumerate().filter(|(at, _)| len != self.len || !self.gap.contains(at));
                Value::Str(kept.map(|(_, letter)| letter).collect())
            }
            (Value::Tuple(items) | Value::Set(items), ..) => {
                let places = (0..kind.parts().len()).map(|part| place.part(part)).collect_vec();
                let kept = items.iter().enumerate().filter(|&(at, _)| stays(at));
                kind.collect(
                    kept.map(|(at, item)| self.value(item, kind.item_at(at), &places[kind.part_at(at)], heirs))
                        .collect(),
                )
            }
            _ => value.clone(),
        }
    }

    /// For each node by its index, the new label of itself or of the node that it is merged into, if any.
    fn heirs(&self, graph: Graph, edges: &[Value]) -> Vec<Option<i64>> {
        let label = |at: usize| graph.first + (if at < self.gap.start { at } else { at - self.gap.len() }) as i64;
        let mut heirs = (0..self.len).map(|at| (!self.gap.contains(&at)).then(|| label(at))).collect_vec();
        if !self.contracts {
            return heirs;
        }
        let mut neighbours = vec![Vec::new(); self.len];
        for [u, v] in edges.iter().map(|edge| indices(graph, edge)) {
            neighbours[u].push(v);
            neighbours[v].push(u);
        }
        let mut waiting: VecDeque<_> = heirs.iter().positions(Option::is_some).collect();
        while let Some(node) = waiting.pop_front() {
            for &other in &neighbours[node] {
                if heirs[other].is_none() {
                    heirs[other] = heirs[node];
                    waiting.push_back(other);
                }
            }
        }
        heirs
    }

    /// The edges between the heirs of their ends, but for the loops and repeats that this makes where they may not be.
    fn edges(&self, graph: Graph, edges: &[Value], heirs: &[Option<i64>]) -> Value {
        let mut seen = HashSet::new();
        let moved = |edge: &Value| {
            let [old_u, old_v] = indices(graph, edge);
            let (u, v) = (heirs[old_u]?, heirs[old_v]?);
            let is_kept = (u != v || old_u == old_v) && (graph.repeats || seen.insert(graph.ordered(u, v)));
            is_kept.then(|| Value::Tuple([&[Value::Int(u), Value::Int(v)], &edge.items()[2..]].concat()))
        };
        Value::Tuple(edges.iter().filter_map(moved).collect())
    }
}

fn indices(graph: Graph, edge: &Value) -> [usize; 2] {
    [0, 1].map(|end| (edge.items()[end].measure() - graph.first) as usize)
}
