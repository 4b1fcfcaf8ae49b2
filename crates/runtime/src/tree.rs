//! `Tree`: its nodes in canonical preorder, worked out only when a method needs them.

use std::cell::Cell;

use lastmove_game::shape;

use crate::format::fail_about;
use crate::journal::Changeable;
use crate::list::List;
use crate::sequence::optional;
use crate::table::{Missing, Table};
use crate::{Context, Result, Tag, Value, iterator};

pub const OPAQUE: &str = "a tree's nodes have no numbers, since trees of one shape are one position; \
                          compare nodes with each other or with `tree.root`, and use the tree's methods";

/// The bracket word of a tree up to this size fits in a `u128`.
pub const SMALL: usize = 64;
/// The working memory of [`shape::canonical_order`], in bytes for each node.
const SORTING_BYTES: usize = 48;

#[derive(Clone, Copy)]
pub struct Node {
    pub label: Value,
    /// The place of the parent. The root's is its own, 0.
    pub parent: u32,
    pub depth: u32,
    /// The number of nodes in its subtree, which follow it.
    size: u32,
    degree: u32,
}

pub struct Tree {
    pub size: usize,
    pub root: Value,
    origin: Origin,
    /// Empty until they are needed.
    nodes: Cell<&'static [Node]>,
    /// The place of each label, for a large tree whose labels are not their places.
    places: Cell<Option<&'static Table>>,
    /// The halves of a small tree's bracket word, or zero until it is needed.
    word: Cell<[u64; 2]>,
    born: Cell<u64>,
}

impl Changeable for Tree {
    fn born(&self) -> &Cell<u64> {
        &self.born
    }
}

#[derive(Clone, Copy)]
enum Origin {
    Listed,
    /// This one of the context's trees.
    Given(usize),
    /// Another tree without the subtree at this place.
    Pruned(&'static Tree, usize),
}

impl Tree {
    #[inline]
    fn value(cx: &mut Context, size: usize, root: Value, origin: Origin, nodes: &'static [Node]) -> Result {
        let (nodes, places, word) = (Cell::new(nodes), Cell::new(None), Cell::new([0; 2]));
        let born = Cell::new(cx.call);
        Ok(Value::of_tree(cx.arena.object(Self { size, root, origin, nodes, places, word, born })?))
    }

    /// The tree with these labels and depths, in canonical preorder.
    pub fn listed(cx: &mut Context, size: usize, nodes: impl Iterator<Item = (Value, u32)>) -> Result {
        let nodes = link(cx, size, nodes)?;
        Self::value(cx, size, nodes[0].label, Origin::Listed, nodes)
    }

    pub fn given(cx: &mut Context, tree: &lastmove_game::Tree) -> Result {
        cx.trees.push(tree.clone());
        cx.trees_given += 1;
        let root = Value::node(tree.label(tree.root()), cx.trees_given);
        Self::value(cx, tree.size(), root, Origin::Given(cx.trees.len() - 1), &[])
    }

    /// `Tree(edges, root)`
    pub fn from_edges(cx: &mut Context, arguments: &[Value]) -> Result {
        let root = optional(arguments, 1).unwrap_or(1i64.into());
        let (indices, mut edges) = (Table::new(cx, Missing::Fail)?, Vec::new());
        let pairs = iterator::all(cx, arguments[0]).and_then(|pairs| Ok(cx.arena.copy(pairs)?))?;
        let _sorting = cx.budget.reserve(pairs.len() * SORTING_BYTES)?;
        let index = |cx: &mut Context, label| match indices.get(cx, label)? {
            Some(index) => Ok(index.data() as u32),
            None => indices.insert(cx, label, indices.len().into()).map(|()| indices.len() as u32 - 1),
        };
        index(cx, root)?;
        for &mut pair in pairs {
            let &[u, v] = iterator::all(cx, pair)? else {
                return fail_about(cx, pair, "is not an edge, a pair of nodes");
            };
            if u.is(Tag::Node) && arguments.len() == 1 {
                return cx.fail_with("this tree has no root", "say which node is the root: `Tree(edges, root=v)`");
            }
            edges.push((index(cx, u)?, index(cx, v)?));
        }
        let tree = match lastmove_game::Tree::from_indices(indices.len(), &edges, 0) {
            Ok(tree) => tree,
            Err(lastmove_game::TreeError::Disconnected { .. }) => {
                return cx.fail("some edges are not connected to the root");
            }
            Err(_) => return cx.fail("the edges hold a cycle"),
        };
        let labels = iterator::all(cx, Value::of_dict(indices))?;
        Self::listed(
            cx,
            tree.size(),
            tree.order().iter().map(|&v| labels[v as usize]).zip(tree.depths().iter().copied()),
        )
    }

    #[inline]
    pub fn nodes(&self, cx: &mut Context) -> Result<&'static [Node]> {
        if self.nodes.get().is_empty() {
            self.list_nodes(cx)?;
        }
        Ok(self.nodes.get())
    }

    fn list_nodes(&self, cx: &mut Context) -> Result<()> {
        let _sorting = cx.budget.reserve(self.size * SORTING_BYTES)?;
        cx.count_nodes(self.size);
        cx.touch(self);
        self.nodes.set(match self.origin {
            Origin::Listed => return Ok(()),
            Origin::Given(at) => {
                let tree = cx.trees[at].clone();
                let labels = tree.order().iter().map(|&v| Value::node(tree.label(v), self.root.length()));
                link(cx, self.size, labels.zip(tree.depths().iter().copied()))?
            }
            Origin::Pruned(whole, gone) => {
                let (nodes, lost) = (whole.nodes.get(), whole.size - self.size);
                let old = |new: usize| nodes[if new < gone { new } else { new + lost }];
                let new = |old: u32| if (old as usize) < gone { old } else { old - lost as u32 };
                let parents: Vec<u32> = (0..self.size).map(|at| new(old(at).parent)).collect();
                let order = shape::canonical_order(&parents, 0).into_iter().map(|at| old(at as usize));
                link(cx, self.size, order.map(|node| (node.label, node.depth)))?
            }
        });
        Ok(())
    }

    /// Two trees have the same shape exactly when these are equal.
    pub fn depths(&self, cx: &mut Context) -> Result<impl Iterator<Item = u32> + use<>> {
        Ok(self.nodes(cx)?.iter().map(|node| node.depth))
    }

    /// The bracket word of a small tree, from the top bit down, with 0 for `(` and 1 for `)`.
    #[inline]
    pub fn word(&self, cx: &mut Context) -> Result<u128> {
        match self.origin {
            Origin::Pruned(whole, gone) if whole.size <= SMALL => {
                Ok(prune(whole.own_word(cx)?, whole.nodes.get(), gone))
            }
            _ => self.own_word(cx),
        }
    }

    #[inline]
    fn own_word(&self, cx: &mut Context) -> Result<u128> {
        if self.word.get() == [0; 2] {
            let opening = self.nodes(cx)?.iter().enumerate().map(|(at, node)| 1 << (127 - opening(at, node)));
            self.set_word(opening.fold(top(2 * self.size), |word, bit: u128| word ^ bit));
        }
        let [high, low] = self.word.get().map(u128::from);
        Ok(high << 64 | low)
    }

    pub fn set_word(&self, word: u128) {
        self.word.set([(word >> 64) as u64, word as u64]);
    }

    #[inline]
    fn place(&self, cx: &mut Context, label: Value) -> Result<usize> {
        let (nodes, guess) = (self.nodes(cx)?, label.data().wrapping_sub(1) as usize);
        if nodes.get(guess).is_some_and(|node| node.label.same(label)) { Ok(guess) } else { self.search(cx, label) }
    }

    fn search(&self, cx: &mut Context, label: Value) -> Result<usize> {
        let nodes = self.nodes.get();
        if let Some(at) = nodes.iter().take(SMALL).position(|node| node.label.same(label)) {
            return Ok(at);
        }
        if self.places.get().is_none() {
            let places = Table::new(cx, Missing::Fail)?;
            nodes.iter().enumerate().try_for_each(|(at, node)| places.insert(cx, node.label, at.into()))?;
            cx.touch(self);
            self.places.set(Some(places));
        }
        match self.places.get().map(|places| places.get(cx, label)).transpose()?.flatten() {
            Some(at) => Ok(at.data() as usize),
            None if self.root.is(Tag::Node) && !label.is(Tag::Node) => {
                cx.fail_with(format!("{} is not a node", label.kind()), OPAQUE)
            }
            None => cx.fail("this node is not in the tree"),
        }
    }

    /// The place of a node that has a parent.
    #[inline]
    fn below_root(&self, cx: &mut Context, label: Value, cause: &str) -> Result<usize> {
        match self.place(cx, label)? {
            0 => cx.fail_with(cause, "test `v != tree.root` first; `yield END` ends the game"),
            at => Ok(at),
        }
    }

    /// The list of the nodes that pass `test`.
    pub fn labels(&self, cx: &mut Context, leaves_only: bool) -> Result {
        let nodes = self.nodes(cx)?.iter().filter(|node| !leaves_only || node.degree <= 1);
        let labels = cx.arena.slice(self.size, nodes.map(|node| node.label))?;
        List::of(cx, labels)
    }

    pub fn edges(&self, cx: &mut Context) -> Result {
        let nodes = self.nodes(cx)?;
        let ends = nodes[1..].iter().flat_map(|node| [nodes[node.parent as usize].label, node.label]);
        let ends: &[Value] = cx.arena.slice(2 * (self.size - 1), ends)?;
        let edges = cx.arena.slice(self.size - 1, ends.chunks(2).map(Value::of_tuple))?;
        List::of(cx, edges)
    }

    pub fn children(&self, cx: &mut Context, label: Value) -> Result {
        let (at, nodes) = (self.place(cx, label)?, self.nodes.get());
        let places =
            std::iter::successors(Some(at + 1), |&child| nodes.get(child).map(|node| child + node.size as usize));
        let count = nodes[at].degree as usize - usize::from(at > 0);
        let children = cx.arena.slice(count, places.take(count).map(|child| nodes[child].label))?;
        List::of(cx, children)
    }

    pub fn parent(&self, cx: &mut Context, label: Value) -> Result {
        let (at, nodes) = (self.below_root(cx, label, "the root has no parent")?, self.nodes.get());
        Ok(nodes[nodes[at].parent as usize].label)
    }

    pub fn degree(&self, cx: &mut Context, label: Value) -> Result<usize> {
        match self.origin {
            Origin::Given(at) if self.nodes.get().is_empty() && label.same(self.root) => Ok(cx.trees[at].root_degree()),
            _ => self.place(cx, label).map(|at| self.nodes.get()[at].degree as usize),
        }
    }

    pub fn depth(&self, cx: &mut Context, label: Value) -> Result<usize> {
        self.place(cx, label).map(|at| self.nodes.get()[at].depth as usize)
    }

    pub fn subtree(&self, cx: &mut Context, label: Value) -> Result {
        let (at, nodes) = (self.place(cx, label)?, self.nodes.get());
        let below = &nodes[at..at + nodes[at].size as usize];
        Self::listed(cx, below.len(), below.iter().map(|node| (node.label, node.depth - nodes[at].depth)))
    }

    #[inline]
    pub fn without(&'static self, cx: &mut Context, label: Value) -> Result {
        let at = self.below_root(cx, label, "the root cannot be removed")?;
        Self::value(cx, self.size - self.nodes.get()[at].size as usize, self.root, Origin::Pruned(self, at), &[])
    }
}

fn link(cx: &mut Context, size: usize, nodes: impl Iterator<Item = (Value, u32)>) -> Result<&'static [Node]> {
    let nodes =
        cx.arena.slice(size, nodes.map(|(label, depth)| Node { label, parent: 0, depth, size: 1, degree: 1 }))?;
    let latest = cx.arena.slice(size, std::iter::repeat(0u32))?;
    for (at, node) in nodes.iter_mut().enumerate().skip(1) {
        node.parent = latest[node.depth as usize - 1];
        latest[node.depth as usize] = at as u32;
    }
    nodes[0].degree = 0;
    for at in (1..size).rev() {
        let Node { parent, size, .. } = nodes[at];
        nodes[parent as usize].size += size;
        nodes[parent as usize].degree += 1;
    }
    Ok(nodes)
}

/// The place in the bracket word at which the node at `at` opens: all before it have opened, and all but its
/// ancestors have closed.
pub fn opening(at: usize, node: &Node) -> usize {
    2 * at - node.depth as usize
}

/// The top `count` bits.
fn top(count: usize) -> u128 {
    const TOPS: [u128; 129] = {
        let (mut tops, mut count) = ([0; 129], 1);
        while count <= 128 {
            tops[count] = u128::MAX << (128 - count);
            count += 1;
        }
        tops
    };
    TOPS[count]
}

/// The word of a tree without the subtree at `gone`.
///
/// Losing nodes only ever makes a subtree's word greater, so each ancestor in turn moves to the right past some of
/// its siblings, and nothing else moves.
#[inline]
fn prune(word: u128, nodes: &[Node], gone: usize) -> u128 {
    let (lost, before) = (2 * nodes[gone].size as usize, top(opening(gone, &nodes[gone])));
    let mut word = word & before | word << lost & !before;
    let mut at = nodes[gone].parent as usize;
    while at > 0 {
        let node = &nodes[at];
        let (mut start, length) = (opening(at, node), 2 * node.size as usize - lost);
        let mut next = at + node.size as usize;
        while let Some(sibling) = nodes.get(next).filter(|sibling| sibling.parent == node.parent) {
            let other_length = 2 * sibling.size as usize;
            let (own, other) = (word << start & top(length), word << (start + length) & top(other_length));
            if own <= other {
                break;
            }
            word ^= (own ^ other >> length ^ other ^ own >> other_length) >> start;
            start += other_length;
            next += sibling.size as usize;
        }
        at = node.parent as usize;
    }
    word
}
