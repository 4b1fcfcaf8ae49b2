//! Large trees and graphs of the shapes that break solutions.

use std::collections::HashSet;

use fastrand::Rng;
use itertools::{Itertools, iproduct};
use lastmove_game::{Graph, Tree};

use crate::Layout;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Path,
    Star,
    /// A path with leaves on it.
    Caterpillar,
    Binary,
    /// In a tree, each node hangs from one of the last few, or from any. In a graph, any two nodes may be joined.
    Random,
    /// As many edges as are allowed, among as few nodes as can hold them.
    Dense,
    /// A random tree, and random edges beside it.
    Connected,
    /// Random arrows that all go the same way along some order of the nodes.
    Acyclic,
}

use Shape::{Acyclic, Binary, Caterpillar, Connected, Dense, Path, Random, Star};

impl Shape {
    pub const ALL: [Self; 8] = [Path, Star, Caterpillar, Binary, Random, Dense, Connected, Acyclic];
    const OF_TREES: [Self; 5] = [Path, Star, Caterpillar, Binary, Random];

    /// The shapes that make a difference to the trees and graphs of a layout. There are none if it has neither.
    pub fn of_layout(layout: &Layout) -> Vec<Self> {
        let mut shapes = if layout.has_tree() { Self::OF_TREES.to_vec() } else { Vec::new() };
        for (_, graph) in layout.structures.graphs() {
            if graph.is_forest() {
                shapes.extend(Self::OF_TREES);
            } else {
                shapes.extend([Path, Star, Random, Dense]);
                shapes.extend((!graph.connected).then_some(Connected));
                shapes.extend((graph.directed && !graph.acyclic).then_some(Acyclic));
            }
        }
        Self::ALL.into_iter().filter(|shape| shapes.contains(shape)).collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            Path => "path",
            Star => "star",
            Caterpillar => "caterpillar",
            Binary => "binary",
            Random => "random",
            Dense => "dense",
            Connected => "connected",
            Acyclic => "acyclic",
        }
    }

    /// Whether a graph of this shape has no more edges than a tree, if it need not.
    pub fn is_sparse(self) -> bool {
        matches!(self, Path | Star | Caterpillar | Binary)
    }

    /// For each of the nodes from 1, an edge from an earlier one.
    fn skeleton(self, size: u32, rng: &mut Rng) -> Vec<(u32, u32)> {
        let (spine, reach) = (rng.u32(size / 4..=size / 2).max(1), if rng.bool() { size } else { rng.u32(2..10) });
        let parent = |v: u32| match self {
            Star => 0,
            Caterpillar if v >= spine => rng.u32(..spine),
            Path | Caterpillar => v - 1,
            Binary => (v - 1) / 2,
            Random | Dense | Connected | Acyclic => rng.u32(v.saturating_sub(reach)..v),
        };
        (1..size).map(parent).zip(1..).collect()
    }

    /// A tree of this shape, rooted at its first node, its last, or any.
    pub fn tree(self, size: usize, rng: &mut Rng) -> Tree {
        let (edges, last) = (self.skeleton(size as u32, rng), size as u32 - 1);
        let root = [0, 0, last, rng.u32(..=last)][rng.usize(..4)];
        Tree::from_indices(size, &edges, root).expect("each node hangs from an earlier one")
    }

    /// The ends of `count` edges among `size` nodes, or of as many as there can be. Labels, the order of the edges and
    /// the order of the ends of an undirected one are mostly shuffled.
    pub fn edges(self, graph: Graph, size: u32, count: usize, rng: &mut Rng) -> Vec<[i64; 2]> {
        // An acyclic graph is built with every arrow leading to a later node.
        let graph = if self == Acyclic { Graph { acyclic: graph.directed, loops: false, ..graph } } else { graph };
        let has_skeleton = self.is_sparse() || self == Connected || graph.is_connected() || graph.is_forest();
        let mut edges = if has_skeleton { self.skeleton(size, rng) } else { Vec::new() };
        if edges.len() > count {
            if !self.is_sparse() {
                rng.shuffle(&mut edges);
            }
            edges.truncate(count);
        }
        let may_turn = graph.tree || !graph.acyclic;
        if graph.directed && may_turn && rng.u8(..3) == 0 {
            edges.iter_mut().filter(|_| rng.bool()).for_each(|(u, v)| std::mem::swap(u, v));
        }

        let holds_all = |&nodes: &u32| *graph.edge_counts(nodes.into()).end() >= count as i64;
        let among = if self == Dense { (1..size).find(holds_all).unwrap_or(size) } else { size };
        if !graph.is_forest() {
            add_edges(&mut edges, graph, among, count, rng);
        }
        if graph.directed && rng.u8(..4) == 0 {
            edges.iter_mut().for_each(|(u, v)| std::mem::swap(u, v));
        }
        labelled(edges, graph, size, rng)
    }
}

/// Adds random edges among the first `nodes` nodes until there are `count`, or no more are possible.
fn add_edges(edges: &mut Vec<(u32, u32)>, graph: Graph, nodes: u32, count: usize, rng: &mut Rng) {
    let ordered = |(u, v): (u32, u32)| if graph.acyclic { (u.min(v), u.max(v)) } else { graph.ordered(u, v) };
    let is_allowed = |&(u, v): &(u32, u32)| u != v || graph.loops;
    let mut seen: HashSet<_> = edges.iter().copied().map(ordered).collect();
    let (possible, with_repeats) = (*graph.edge_counts(nodes.into()).end() as usize, graph.repeats && rng.bool());

    // Where most pairs are needed, drawing them one by one would seldom hit a new one.
    let is_crowded = possible / 4 <= count;
    if is_crowded && !with_repeats {
        let pairs = iproduct!(0..nodes, 0..nodes).filter(|&pair| is_allowed(&pair) && ordered(pair) == pair);
        let mut unused = pairs.filter(|pair| !seen.contains(pair)).collect_vec();
        rng.shuffle(&mut unused);
        edges.extend(unused.into_iter().take(count - edges.len()));
    }
    while edges.len() < count && possible > 0 && (graph.repeats || !is_crowded) {
        let pair = ordered((rng.u32(..nodes), rng.u32(..nodes)));
        if is_allowed(&pair) && (is_crowded || with_repeats || seen.insert(pair)) {
            edges.push(pair);
        }
    }
}

fn labelled(mut edges: Vec<(u32, u32)>, graph: Graph, size: u32, rng: &mut Rng) -> Vec<[i64; 2]> {
    let mut labels = (graph.first..).take(size as usize).collect_vec();
    if rng.u8(..8) != 0 {
        // The first node often stays first, as it is a root or a start in many problems.
        let kept = rng.usize(..2);
        rng.shuffle(&mut labels[kept..]);
        rng.shuffle(&mut edges);
        edges.iter_mut().filter(|_| !graph.directed && rng.bool()).for_each(|(u, v)| std::mem::swap(u, v));
    }
    edges.into_iter().map(|(u, v)| [labels[u as usize], labels[v as usize]]).collect()
}

#[cfg(test)]
mod tests {
    use lastmove_game::{Field, Kind, Place, Position, Structure, Structures, Value};

    use super::*;

    #[test]
    fn every_shape_gives_a_graph_of_its_kind_with_the_edges_asked_for() {
        let edges = Kind::Sequence(Box::new(Kind::Record(vec![Kind::Int; 2])));
        let fields = [("n", Kind::Int), ("edges", edges)].map(|(name, kind)| Field { name: name.into(), kind });
        let mut rng = Rng::with_seed(1);
        for _ in 0..3000 {
            let [directed, acyclic, connected, tree] = [2, 2, 2, 5].map(|odds| rng.u8(..odds) == 0);
            let graph =
                Graph { count: Some(0), first: rng.i64(0..2), directed, acyclic, connected, tree, ..Graph::default() };
            let (loops, repeats) = (!acyclic && !tree && rng.bool(), !graph.is_forest() && rng.bool());
            let graph = Graph { loops, repeats, ..graph };
            let (shape, size) = (Shape::ALL[rng.usize(..7)], rng.u32(1..14));
            let count = rng.i64(graph.edge_counts(size.into())) as usize;
            let edges = shape.edges(graph, size, count, &mut rng);
            assert_eq!(edges.len(), count, "{shape:?} {graph:?}");
            let question =
                Position(vec![Value::Int(size.into()), Value::Tuple(edges.into_iter().map(Value::ints).collect())]);
            let structures = Structures(vec![(Place::of_field(1), Structure::Graph(graph))]);
            assert_eq!(structures.check(&fields, &question), Ok(()), "{shape:?} {graph:?}");
        }
    }
}
