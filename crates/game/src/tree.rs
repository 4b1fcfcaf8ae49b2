//! Rooted trees, built from edges in linear time and compared by shape.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use crate::pieces::Pieces;
use crate::shape;

/// A rooted tree with its user's labels. Trees of the same shape are equal, whatever their labels.
///
/// Nodes are indices from 0. The shape is computed when it is first needed, so a law that reads only the size
/// and the root's degree never pays for it. Cloning is cheap.
#[derive(Clone)]
pub struct Tree(Arc<Nodes>);

struct Nodes {
    /// The root is its own parent.
    parents: Vec<u32>,
    root: u32,
    /// Without labels, a node is called its index plus one.
    labels: Option<Vec<i64>>,
    shape: OnceLock<Shape>,
}

struct Shape {
    order: Vec<u32>,
    depths: Vec<u32>,
}

/// Why edges do not form a tree. `edge` counts from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TreeError {
    #[error("the edge {u}-{u} joins a node to itself")]
    Loop { edge: usize, u: i64 },
    #[error("the edge {u}-{v} is repeated")]
    Repeated { edge: usize, u: i64, v: i64 },
    #[error("the edge {u}-{v} closes a cycle")]
    Cycle { edge: usize, u: i64, v: i64 },
    #[error("node {node} is not connected to the root, node {root}")]
    Disconnected { node: i64, root: i64 },
    #[error("there is no node {node}: the nodes are numbered from 1 to {len}")]
    Unknown { node: i64, len: usize },
}

impl TreeError {
    /// The edge at fault, if it is one edge.
    pub fn edge(&self) -> Option<usize> {
        match *self {
            Self::Loop { edge, .. } | Self::Repeated { edge, .. } | Self::Cycle { edge, .. } => Some(edge),
            Self::Disconnected { .. } | Self::Unknown { .. } => None,
        }
    }
}

impl Tree {
    /// The tree with these edges, in any order and direction, between any labels.
    pub fn from_edges(edges: &[(i64, i64)], root: i64) -> Result<Self, TreeError> {
        let mut labels = vec![root];
        let mut indices = HashMap::from([(root, 0)]);
        let mut index = |label| {
            *indices.entry(label).or_insert_with(|| {
                labels.push(label);
                labels.len() as u32 - 1
            })
        };
        let edges: Vec<_> = edges.iter().map(|&(u, v)| (index(u), index(v))).collect();
        Self::checked(labels.len(), &edges, 0, Some(labels))
    }

    /// The tree with these edges between the indices below `len`. Labels count from 1.
    pub fn from_indices(len: usize, edges: &[(u32, u32)], root: u32) -> Result<Self, TreeError> {
        Self::checked(len, edges, root, None)
    }

    /// The tree with these edges, as a judge writes them: between the numbers from 1 to one more than their count.
    pub fn from_numbered(edges: &[[i64; 2]], root: i64) -> Result<Self, TreeError> {
        let len = edges.len() + 1;
        let index = |node: i64| node.wrapping_sub(1) as u64;
        if index(root) < len as u64
            && let Some(parents) = find_parents(len, edges.iter().map(|edge| edge.map(index)), index(root) as u32)
        {
            return Ok(Self::new(parents, index(root) as u32, None));
        }
        if let Some(&node) = edges.as_flattened().iter().chain([&root]).find(|&&node| index(node) >= len as u64) {
            return Err(TreeError::Unknown { node, len });
        }
        let edges: Vec<_> = edges.iter().map(|&[u, v]| (index(u) as u32, index(v) as u32)).collect();
        Err(diagnose(len, &edges, index(root) as u32, |v| label(None, v)))
    }

    /// The tree in which node `v` hangs from `parents[v]`, which must be less than `v`. Node 0 is the root.
    pub fn from_parents(mut parents: Vec<u32>, labels: Option<Vec<i64>>) -> Self {
        parents[0] = 0;
        assert!(parents.iter().zip(0..).skip(1).all(|(&parent, v)| parent < v), "parents come first");
        Self::new(parents, 0, labels)
    }

    fn new(parents: Vec<u32>, root: u32, labels: Option<Vec<i64>>) -> Self {
        Self(Arc::new(Nodes { parents, root, labels, shape: OnceLock::new() }))
    }

    fn checked(len: usize, edges: &[(u32, u32)], root: u32, labels: Option<Vec<i64>>) -> Result<Self, TreeError> {
        match find_parents(len, edges.iter().map(|&(u, v)| [u.into(), v.into()]), root) {
            Some(parents) => Ok(Self::new(parents, root, labels)),
            None => Err(diagnose(len, edges, root, |v| label(labels.as_deref(), v))),
        }
    }

    /// The number of nodes, which is at least one.
    pub fn size(&self) -> usize {
        self.0.parents.len()
    }

    pub fn root(&self) -> u32 {
        self.0.root
    }

    /// Each node's parent. The root is its own.
    pub fn parents(&self) -> &[u32] {
        &self.0.parents
    }

    pub fn label(&self, node: u32) -> i64 {
        label(self.0.labels.as_deref(), node)
    }

    pub fn root_degree(&self) -> usize {
        self.parents().iter().filter(|&&parent| parent == self.root()).count() - 1
    }

    /// The nodes in a preorder that depends on the shape alone.
    pub fn order(&self) -> &[u32] {
        &self.shape().order
    }

    /// The depth of each node of [`Tree::order`]. Two trees are equal exactly when these are.
    pub fn depths(&self) -> &[u32] {
        &self.shape().depths
    }

    /// Each edge once, as the labels of the parent and the child, parents first.
    pub fn edges(&self) -> impl Iterator<Item = (i64, i64)> {
        self.order()[1..].iter().map(|&v| (self.label(self.parents()[v as usize]), self.label(v)))
    }

    fn shape(&self) -> &Shape {
        self.0.shape.get_or_init(|| {
            let order = shape::canonical_order(self.parents(), self.root());
            Shape { depths: shape::depths(self.parents(), &order), order }
        })
    }
}

fn label(labels: Option<&[i64]>, node: u32) -> i64 {
    labels.map_or(i64::from(node) + 1, |labels| labels[node as usize])
}

/// Each node's parent, or `None` if the edges are no tree on the indices below `len`.
fn find_parents(len: usize, edges: impl ExactSizeIterator<Item = [u64; 2]> + Clone, root: u32) -> Option<Vec<u32>> {
    (edges.len() + 1 == len).then(|| hang(len, edges.clone(), root).or_else(|| peel(len, edges, root)))?
}

/// The quick way for a tree that was grown by joining each node to an earlier one, as most generators do.
///
/// If the n - 1 edges have distinct greater ends, every node but the first has a smaller neighbour. So all are
/// connected to the first, and turning the path from there to `root` gives the parents.
fn hang(len: usize, edges: impl Iterator<Item = [u64; 2]>, root: u32) -> Option<Vec<u32>> {
    const NONE: u32 = u32::MAX;
    let mut parents = vec![NONE; len];
    for [u, v] in edges {
        let parent = parents.get_mut(usize::try_from(u.max(v)).ok()?).filter(|parent| **parent == NONE && u != v)?;
        *parent = u.min(v) as u32;
    }
    let (mut node, mut below) = (root, root);
    while node != NONE {
        (node, below) = (std::mem::replace(&mut parents[node as usize], below), node);
    }
    Some(parents)
}

/// The general way: removes leaves, and the n - 1 edges are a tree exactly when every node but the root is removed.
///
/// A node's word holds its degree in the low half and the wrapping sum of its neighbours in the high half. That sum
/// is the parent once one neighbour is left.
fn peel(len: usize, edges: impl Iterator<Item = [u64; 2]>, root: u32) -> Option<Vec<u32>> {
    let link = |neighbour: u64| neighbour << 32 | 1;
    let mut nodes = vec![0u64; len];
    for [u, v] in edges {
        for (end, other) in [(u, v), (v, u)] {
            let node = nodes.get_mut(usize::try_from(end).ok()?)?;
            *node = node.wrapping_add(link(other));
        }
    }
    // The root must never look like a leaf.
    nodes[root as usize] |= 1 << 31;
    let (mut leaves, mut found) = (vec![0u32; len + 1], 0);
    for (v, &node) in nodes.iter().enumerate() {
        leaves[found] = v as u32;
        found += usize::from(node as u32 == 1);
    }
    let mut removed = 0;
    while removed < found {
        let leaf = leaves[removed];
        let node = Some(nodes[leaf as usize]).filter(|&node| node as u32 == 1)?;
        let parent = &mut nodes[(node >> 32) as usize];
        *parent = parent.wrapping_sub(link(leaf.into()));
        leaves[found] = (node >> 32) as u32;
        found += usize::from(*parent as u32 == 1);
        removed += 1;
    }
    let mut parents = leaves;
    parents.clear();
    parents.extend(nodes.iter().map(|node| (node >> 32) as u32));
    parents[root as usize] = root;
    (removed + 1 == len).then_some(parents)
}

/// Names the first thing wrong with edges that are no tree.
fn diagnose(len: usize, edges: &[(u32, u32)], root: u32, label: impl Fn(u32) -> i64) -> TreeError {
    let mut pieces = Pieces::new(len);
    for (edge, &(a, b)) in edges.iter().enumerate() {
        if !pieces.join(a as usize, b as usize) {
            let (u, v) = (label(a), label(b));
            let repeated = edges[..edge].iter().any(|&other| other == (a, b) || other == (b, a));
            return match (a == b, repeated) {
                (true, _) => TreeError::Loop { edge, u },
                (_, true) => TreeError::Repeated { edge, u, v },
                _ => TreeError::Cycle { edge, u, v },
            };
        }
    }
    let whole = pieces.leader(root as usize);
    let node = (0..len as u32).find(|&v| pieces.leader(v as usize) != whole).unwrap_or(root);
    TreeError::Disconnected { node: label(node), root: label(root) }
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Tree {}

impl Ord for Tree {
    fn cmp(&self, other: &Self) -> Ordering {
        self.size().cmp(&other.size()).then_with(|| other.depths().cmp(self.depths()))
    }
}

impl PartialOrd for Tree {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Tree {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.depths().hash(state);
    }
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Tree([")?;
        for (i, (parent, child)) in self.edges().enumerate() {
            write!(f, "{}({parent}, {child})", if i == 0 { "" } else { ", " })?;
        }
        write!(f, "], root={})", self.label(self.root()))
    }
}

impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bad_edges_are_named() {
        let error = |edges: &[(i64, i64)]| Tree::from_edges(edges, 1).unwrap_err().to_string();
        assert_eq!(error(&[(1, 2), (2, 2)]), "the edge 2-2 joins a node to itself");
        assert_eq!(error(&[(1, 2), (2, 1)]), "the edge 2-1 is repeated");
        assert_eq!(error(&[(1, 2), (2, 3), (3, 1), (4, 5)]), "the edge 3-1 closes a cycle");
        assert_eq!(error(&[(2, 3)]), "node 2 is not connected to the root, node 1");
    }

    #[test]
    fn peeling_accepts_exactly_the_connected_edge_lists() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let n = rng.u32(1..7);
            let edges: Vec<_> = (1..n).map(|_| (rng.u32(..n), rng.u32(..n))).collect();
            let root = rng.u32(..n);
            let mut reached = 1u32 << root;
            for &(u, v) in edges.iter().cycle().take(49) {
                reached |= (reached >> u & 1) << v | (reached >> v & 1) << u;
            }
            let tree = Tree::from_indices(n as usize, &edges, root);
            assert_eq!(tree.is_ok(), reached.count_ones() == n, "{edges:?}");
            let numbered: Vec<_> = edges.iter().map(|&(u, v)| [u, v].map(|end| i64::from(end) + 1)).collect();
            assert_eq!(Tree::from_numbered(&numbered, i64::from(root) + 1), tree);
            let peeled = peel(n as usize, edges.iter().map(|&(u, v)| [u.into(), v.into()]), root);
            assert_eq!(peeled.as_deref(), tree.as_ref().ok().map(Tree::parents));
            for (parent, child) in tree.iter().flat_map(Tree::edges) {
                let (u, v) = (parent as u32 - 1, child as u32 - 1);
                assert!(edges.contains(&(u, v)) || edges.contains(&(v, u)));
            }
        }
    }

    #[test]
    fn a_deep_path_needs_no_stack() {
        let path = Tree::from_parents((0..300_000u32).map(|v| v.saturating_sub(1)).collect(), None);
        assert_eq!(path.depths().last(), Some(&299_999));
    }
}
