//! Checks that a list of edges is the kind of graph that its annotation promises.

use std::ops::RangeInclusive;

use super::span;
use crate::pieces::Pieces;
use crate::{Position, Value};

/// A kind of graph whose nodes are consecutive integers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Graph {
    /// The field whose value or length is the number of nodes. Without one, a tree has a node more than edges.
    pub count: Option<usize>,
    /// The number of the first node.
    pub first: i64,
    pub directed: bool,
    /// It has no cycle: where it is directed, none that follows the arrows.
    pub acyclic: bool,
    /// It is in one piece, whatever the directions.
    pub connected: bool,
    /// It is in one piece and has no cycle, whatever the directions.
    pub tree: bool,
    /// An edge may join a node to itself.
    pub loops: bool,
    /// Several edges may have the same ends.
    pub repeats: bool,
}

/// The index of the edge to blame, if there is one, and words that follow the field's name.
type Objection = (Option<usize>, String);

impl Graph {
    /// How many nodes it has in a question whose field `edges` holds it.
    pub fn size(&self, edges: usize, question: &Position) -> i64 {
        self.count.map_or_else(|| question[edges].measure() + 1, |field| question[field].measure())
    }

    pub fn nodes(&self, edges: usize, question: &Position) -> RangeInclusive<i64> {
        self.first..=self.first.saturating_add(self.size(edges, question).saturating_sub(1))
    }

    /// Whether it has no cycle, whatever the directions.
    pub fn is_forest(&self) -> bool {
        self.tree || self.acyclic && !self.directed
    }

    pub fn is_connected(&self) -> bool {
        self.tree || self.connected
    }

    /// How many edges it can have with this many nodes, not counting repeats.
    pub fn edge_counts(&self, nodes: i64) -> RangeInclusive<i64> {
        let pairs = nodes.saturating_mul(nodes - 1) / if self.directed && !self.acyclic { 1 } else { 2 };
        let most = if self.is_forest() { nodes - 1 } else { pairs.saturating_add(if self.loops { nodes } else { 0 }) };
        (if self.is_connected() { nodes - 1 } else { 0 })..=most
    }

    /// The ends of an edge in the order that tells whether two edges are the same.
    pub fn ordered<T: Ord>(&self, u: T, v: T) -> (T, T) {
        if self.directed || u <= v { (u, v) } else { (v, u) }
    }

    pub(super) fn check(&self, nodes: &RangeInclusive<i64>, edges: &[Value]) -> Result<(), Objection> {
        if nodes.is_empty() {
            return Err((None, "is a graph, so it needs at least one node".into()));
        }
        let edges: Vec<_> = edges.iter().map(|edge| [0, 1].map(|end| edge.items()[end].measure())).collect();
        let blame = |at: usize, what: &str| {
            let [u, v] = edges[at];
            (Some(at), format!("has the edge {u} {v}, {what}"))
        };

        let repeat = if self.repeats { None } else { self.first_repeat(&edges) };
        for (at, &[u, v]) in edges.iter().enumerate() {
            if !nodes.contains(&u) || !nodes.contains(&v) {
                return Err(blame(at, &format!("but the nodes are {}", span(nodes))));
            }
            if u == v && !self.loops {
                return Err(blame(at, "which joins a node to itself"));
            }
            if repeat == Some(at) {
                return Err(blame(at, "which repeats an earlier one"));
            }
        }
        if !self.acyclic && !self.is_connected() {
            return Ok(());
        }

        let indices = NodeIndices::new(nodes, &edges);
        let index = |node| indices.of(node).expect("the end of an edge has an index");
        let links: Vec<_> = edges.iter().map(|ends| ends.map(index)).collect();
        let mut pieces = Pieces::new(indices.len());
        if self.is_forest() || self.is_connected() {
            for (at, &[u, v]) in links.iter().enumerate() {
                if !pieces.join(u, v) && self.is_forest() {
                    return Err(blame(at, "which closes a cycle"));
                }
            }
        }
        if let Some(at) = (self.acyclic && self.directed).then(|| arrow_on_a_cycle(indices.len(), &links)).flatten() {
            return Err(blame(at, "which lies on a cycle"));
        }
        if self.is_connected() {
            let mut piece = |node: i64| indices.of(node).map(|index| pieces.leader(index));
            let home = piece(self.first);
            if let Some(apart) = nodes.clone().skip(1).find(|&node| home.is_none() || piece(node) != home) {
                return Err((None, format!("is not connected: no path joins the nodes {} and {apart}", self.first)));
            }
        }
        Ok(())
    }

    /// The index of the first edge that is the same as an earlier one.
    fn first_repeat(&self, edges: &[[i64; 2]]) -> Option<usize> {
        let mut sorted: Vec<_> = edges.iter().enumerate().map(|(at, &[u, v])| (self.ordered(u, v), at)).collect();
        sorted.sort_unstable();
        sorted.array_windows().filter(|[(a, _), (b, _)]| a == b).map(|&[_, (_, at)]| at).min()
    }
}

/// Numbers nodes from 0, in memory that grows only with the edges: there may be 10^18 nodes that have none.
enum NodeIndices {
    All {
        first: i64,
        count: usize,
    },
    /// The nodes that have an edge, in ascending order.
    Ends(Vec<i64>),
}

impl NodeIndices {
    fn new(nodes: &RangeInclusive<i64>, edges: &[[i64; 2]]) -> Self {
        let (first, count) = (*nodes.start(), nodes.size_hint().0);
        if count <= 2 * edges.len() {
            return Self::All { first, count };
        }
        let mut ends = edges.concat();
        ends.sort_unstable();
        ends.dedup();
        Self::Ends(ends)
    }

    fn len(&self) -> usize {
        match self {
            Self::All { count, .. } => *count,
            Self::Ends(ends) => ends.len(),
        }
    }

    fn of(&self, node: i64) -> Option<usize> {
        match self {
            Self::All { first, .. } => Some((node - first) as usize),
            Self::Ends(ends) => ends.binary_search(&node).ok(),
        }
    }
}

/// A depth-first search, which finds a cycle as an arrow back to a node on its path.
fn arrow_on_a_cycle(nodes: usize, arrows: &[[usize; 2]]) -> Option<usize> {
    // Each node's untried arrows are a linked list.
    let (mut untried, mut next) = (vec![None; nodes], vec![None; arrows.len()]);
    for (at, &[from, _]) in arrows.iter().enumerate().rev() {
        next[at] = untried[from].replace(at);
    }
    let (mut is_on_path, mut path) = (vec![false; nodes], Vec::new());
    for &[start, _] in arrows {
        path.push(start);
        while let Some(&node) = path.last() {
            is_on_path[node] = true;
            match untried[node] {
                Some(at) if is_on_path[arrows[at][1]] => return Some(at),
                Some(at) => {
                    untried[node] = next[at];
                    path.push(arrows[at][1]);
                }
                None => {
                    is_on_path[node] = false;
                    path.pop();
                }
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn objection(graph: Graph, nodes: i64, edges: &[[i64; 2]]) -> Option<Objection> {
        let edges: Vec<_> = edges.iter().map(|&edge| Value::ints(edge)).collect();
        Graph { first: 1, ..graph }.check(&(1..=nodes), &edges).err()
    }

    #[test]
    fn each_fault_is_blamed_on_its_edge() {
        let plain = Graph::default();
        let (tree, dag) = (Graph { tree: true, ..plain }, Graph { directed: true, acyclic: true, ..plain });
        let cases: [(_, &[[i64; 2]], _, _); 6] = [
            (plain, &[[1, 2], [4, 5]], Some(1), "but the nodes are 1 to 4"),
            (plain, &[[2, 2]], Some(0), "joins a node to itself"),
            (plain, &[[1, 2], [3, 4], [2, 1]], Some(2), "repeats an earlier one"),
            (tree, &[[1, 2], [2, 3], [3, 1]], Some(2), "closes a cycle"),
            (tree, &[[1, 2], [3, 4]], None, "no path joins the nodes 1 and 3"),
            (dag, &[[1, 2], [2, 3], [3, 4], [4, 2], [1, 4]], Some(3), "lies on a cycle"),
        ];
        for (graph, edges, blamed, words) in cases {
            let (at, cause) = objection(graph, 4, edges).unwrap();
            assert!(at == blamed && cause.contains(words), "{edges:?}: {at:?} {cause}");
            if !words.contains("1 to 4") {
                assert_eq!(objection(graph, 1 << 60, edges), Some((at, cause)), "among nodes without edges");
            }
        }
        assert_eq!(objection(dag, 4, &[[1, 2], [1, 3], [2, 4], [3, 4]]), None);
    }

    #[test]
    fn a_claim_of_many_nodes_costs_nothing() {
        assert_eq!(objection(Graph::default(), i64::MAX, &[[1, 1 << 60]]), None);
        assert!(objection(Graph { connected: true, ..Graph::default() }, i64::MAX, &[[1, 2]]).is_some());
    }
}
