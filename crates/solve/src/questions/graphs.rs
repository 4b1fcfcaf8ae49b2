//! Lists labelled graphs.
//!
//! A graph's nodes are counted by another field, so it cannot be listed on its own. Its domain therefore gives only a
//! stand-in, the graph's own size, which [`expand`] replaces with each graph that suits the rest of the question.

use std::ops::RangeInclusive;

use itertools::{Itertools, iproduct};
use lastmove_game::{Graph, Position, Value};

use super::arrangements::{Arrangements, Order};
use super::domain::{Domain, Interval, Sizes, Tuples, Values, joint_sizes, tuples};

/// The lists of edges of one field.
///
/// The size of one is the greatest of: the size of what its edges carry beside their ends, how many of them are
/// repeats, and the number of nodes if no other field gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct Graphs {
    pub graph: Graph,
    /// The ranges of the two ends of an edge.
    pub ends: [RangeInclusive<i64>; 2],
    /// How many edges there may be.
    pub lengths: Interval,
    /// What an edge carries after its two ends.
    pub weights: Vec<Domain>,
    /// The largest size.
    pub most: u64,
}

impl Graphs {
    pub fn sizes(&self) -> Sizes {
        let edges = self.lengths.high.max(0) as u64;
        let repeats = if self.graph.repeats { edges.min(self.most) } else { 0 };
        let nodes = if self.graph.count.is_none() { edges.saturating_add(1).min(self.most) } else { 0 };
        0..=repeats.max(nodes).max(*joint_sizes(&self.weights).end())
    }

    /// Roughly how many there are of this size, with as many nodes.
    pub fn estimate(&self, size: u64) -> f64 {
        let weights: f64 = self.weights.iter().map(|weight| weight.estimate(size)).product();
        (1.0 + weights).powf(*self.graph.edge_counts(size as i64).end() as f64)
    }

    /// The candidates with this many nodes and exactly this size, each with its edges in ascending order. Those with
    /// a cycle or in several pieces are among them.
    fn of_size(&self, nodes: i64, size: u64) -> Values {
        let Self { graph, ends, lengths, weights, .. } = self.clone();
        let labels = graph.first..graph.first + nodes;
        let is_edge = |&(u, v): &(i64, i64)| {
            graph.ordered(u, v) == (u, v) && (u != v || graph.loops) && ends[0].contains(&u) && ends[1].contains(&v)
        };
        let pairs = iproduct!(labels.clone(), labels).filter(is_edge).map(|pair| (pair, false)).collect_vec();

        // A record of weights is marked if it alone gives the graph its size.
        let has_the_size = |load: &[Value]| weights.iter().zip(load).any(|(domain, value)| domain.size(value) == size);
        let loads = tuples(weights.clone(), 0..=size).map(|load| (has_the_size(&load), load));
        let loads = loads.map(|(marked, load)| (load, marked)).collect_vec();

        let (least, most) = graph.edge_counts(nodes).into_inner();
        let most = most.saturating_add(if graph.repeats { size as i64 } else { 0 });
        let order = Order { rising: true, falling: false, distinct: !graph.repeats };
        let shapes = (least.max(lengths.low)..=most.min(lengths.high))
            .flat_map(move |len| Arrangements::new(pairs.clone(), len as usize, order, false));
        Box::new(shapes.flat_map(move |shape| {
            let repeats = (shape.len() - shape.iter().dedup().count()) as u64;
            let reached = repeats.max(if graph.count.is_none() { nodes as u64 } else { 0 });
            let loadings = Arrangements::new(loads.clone(), shape.len(), Order::default(), reached < size);
            loadings.take(if reached <= size { usize::MAX } else { 0 }).map(move |loading| {
                let edge = |(&(u, v), load): (&(i64, i64), Vec<Value>)| {
                    Value::Tuple([Value::Int(u), Value::Int(v)].into_iter().chain(load).collect())
                };
                Value::Tuple(shape.iter().zip(loading).map(edge).collect())
            })
        }))
    }

    /// The numbers of nodes that the graph in `field` can have, in a question that holds its stand-in.
    fn node_counts(&self, field: usize, question: &Position) -> RangeInclusive<i64> {
        match self.graph.count {
            Some(count) => question[count].measure().max(1)..=question[count].measure(),
            None => 1..=question[field].measure(),
        }
    }
}

/// Each of `questions` with every graph that it can hold in the place of each stand-in.
pub fn expand(domains: &[Domain], mut questions: Tuples) -> Tuples {
    for (field, domain) in domains.iter().enumerate() {
        let Domain::Graphs(graphs) = domain else { continue };
        let graphs = graphs.clone();
        questions = Box::new(questions.flat_map(move |question| {
            let (question, graphs) = (Position(question), graphs.clone());
            let size = question[field].measure() as u64;
            let lists = graphs.node_counts(field, &question).flat_map(move |nodes| graphs.of_size(nodes, size));
            lists.map(move |edges| question.with(field, edges).0)
        }));
    }
    questions
}
