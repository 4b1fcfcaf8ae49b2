//! The part of a game's graph that lies nearest to one position, grown breadth first.
//!
//! Every position and every move comes in its turn, so whatever has a finite proof is found, beside loops, endless
//! branches and failures alike.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use lastmove_game::{Budget, Error, Limit, Outcome, Reservation, Result};
use lastmove_rules::Listing;

use super::dive::{CALL, FAILED_CALL};
use super::keys::{Key, Keys, Moves};
use super::lister::{Lister, MoveReader, Space};

pub type NodeId = u32;

/// The first nodes have no keys. They stand for every position whose outcome is known from elsewhere.
const STAND_INS: [Outcome; 3] = [Outcome::Win, Outcome::Loss, Outcome::Draw];
const FIRST_LIMIT: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Its edges are its first moves, or none yet.
    Open,
    /// The rules fail after its edges.
    Failed,
    /// Its edges are all its moves.
    Listed,
    Settled(Outcome),
}

#[derive(Clone, Copy)]
pub struct Node {
    first: u32,
    count: u32,
    pub state: State,
}

pub struct Graph {
    space: Space,
    keys: Keys,
    index: HashTable<NodeId>,
    pub nodes: Vec<Node>,
    edges: Vec<NodeId>,
    /// Open nodes, in the order of their turns.
    waiting: VecDeque<NodeId>,
    held: Reservation,
    /// Covers `index` and `waiting`.
    index_held: Reservation,
    pub work: u64,
    /// The first failure of the rules.
    pub failure: Option<Error>,
}

fn hash(key: Key) -> u64 {
    if key.is_inline() { FixedState::default().hash_one(key.head) } else { FixedState::default().hash_one(key.bytes) }
}

impl Graph {
    pub fn new(space: Space, budget: &Budget) -> Self {
        let mut keys = Keys::default();
        STAND_INS.iter().for_each(|_| keys.push(Key::new(&[])));
        Self {
            space,
            keys,
            index: HashTable::new(),
            nodes: STAND_INS.map(|outcome| Node { first: 0, count: 0, state: State::Settled(outcome) }).into(),
            edges: Vec::new(),
            waiting: VecDeque::new(),
            held: budget.reservation(),
            index_held: budget.reservation(),
            work: 0,
            failure: None,
        }
    }

    pub fn bytes(&self) -> usize {
        self.held.bytes() + self.index_held.bytes()
    }

    pub fn key(&self, node: NodeId) -> Key<'_> {
        self.keys.get(node as usize)
    }

    /// The nodes that have keys.
    pub fn positions(&self) -> std::ops::Range<NodeId> {
        STAND_INS.len() as NodeId..self.nodes.len() as NodeId
    }

    pub fn edges(&self, node: NodeId) -> &[NodeId] {
        let Node { first, count, .. } = self.nodes[node as usize];
        &self.edges[first as usize..][..count as usize]
    }

    pub fn is_grown(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Whether every move of every node is known.
    pub fn is_whole(&self) -> bool {
        !self.nodes.iter().any(|node| matches!(node.state, State::Open | State::Failed))
    }

    pub fn settle(&mut self, node: NodeId, outcome: Outcome) {
        self.nodes[node as usize] = Node { first: 0, count: 0, state: State::Settled(outcome) };
    }

    pub fn find(&self, key: Key) -> Option<NodeId> {
        let same = |other: Key| other.head == key.head && (key.is_inline() || other.bytes == key.bytes);
        self.index.find(hash(key), |&node| same(self.key(node))).copied()
    }

    /// The node of a position, which joins the queue if it is new.
    pub fn add(&mut self, key: Key) -> Result<NodeId, Limit> {
        if let Some(node) = self.find(key) {
            return Ok(node);
        }
        let node = NodeId::try_from(self.nodes.len()).map_err(|_| Limit::Memory)?;
        let rehash = |keys: &Keys, node: NodeId| hash(keys.get(node as usize));
        if self.index.len() == self.index.capacity() {
            // The index doubles, at under 6 bytes for each node it can hold, and the queue may hold every node twice over.
            self.index_held.resize(2 * (6 + 8) * self.index.capacity())?;
            self.index.try_reserve(1, |&node| rehash(&self.keys, node)).map_err(|_| Limit::Memory)?;
        }
        self.waiting.try_reserve(1).map_err(|_| Limit::Memory)?;
        self.held.make_room(&mut self.nodes, 1)?;
        self.keys.push_within(key, &mut self.held)?;
        self.nodes.push(Node { first: 0, count: 0, state: State::Open });
        self.index.insert_unique(hash(key), node, |&node| rehash(&self.keys, node));
        self.waiting.push_back(node);
        Ok(node)
    }

    /// Lists open nodes in turn until `work` reaches `until`. A position that is `known` gets no node of its own.
    pub fn grow(&mut self, lister: &mut Lister, until: u64, known: impl Fn(Key) -> Option<Outcome>) -> Result<()> {
        self.list_in_turn(lister, until, known, |_| None)
    }

    /// The same, but a position that is `known` gets a node, which is settled in its turn and not listed.
    pub fn grow_up_to_known(
        &mut self,
        lister: &mut Lister,
        until: u64,
        known: impl Fn(Key) -> Option<Outcome>,
    ) -> Result<()> {
        self.list_in_turn(lister, until, |_| None, known)
    }

    fn list_in_turn(
        &mut self,
        lister: &mut Lister,
        until: u64,
        stood_in_for: impl Fn(Key) -> Option<Outcome>,
        settled: impl Fn(Key) -> Option<Outcome>,
    ) -> Result<()> {
        let mut key = Vec::new();
        while let Some(&node) = self.waiting.front().filter(|_| self.work < until) {
            lister.budget.check()?;
            if let Some(outcome) = settled(self.key(node)) {
                self.settle(node, outcome);
                self.waiting.pop_front();
                continue;
            }
            key.clear();
            key.extend_from_slice(self.key(node).bytes);
            let limit = FIRST_LIMIT.max(4 * self.edges(node).len()).max(self.work.isqrt() as usize);
            let linker = EdgeLinker { graph: self, node, ending: lister.ending, known: &stood_in_for };
            lister.list(linker.graph.space, &key, limit, linker)??;
            self.waiting.pop_front();
            if self.nodes[node as usize].state == State::Open {
                self.waiting.push_back(node);
            }
        }
        Ok(())
    }

    /// Keeps in the queue just the open nodes that `root` reaches through unsettled ones. Returns the nearest failed
    /// node among those.
    pub fn focus(&mut self, root: NodeId, budget: &Budget) -> Result<Option<NodeId>, Limit> {
        let _held = budget.reserve(5 * self.nodes.len())?;
        let (mut reached, mut order, mut done) =
            (vec![false; self.nodes.len()], Vec::with_capacity(self.nodes.len()), 0);
        reached[root as usize] = true;
        order.push(root);
        while let Some(&node) = order.get(done) {
            order
                .extend(self.edges(node).iter().filter(|&&next| !std::mem::replace(&mut reached[next as usize], true)));
            done += 1;
        }
        let state = |node: NodeId| self.nodes[node as usize].state;
        let queued = self.waiting.iter().chain(&order).copied();
        self.waiting =
            queued.filter(|&node| state(node) == State::Open && std::mem::take(&mut reached[node as usize])).collect();
        Ok(order.into_iter().find(|&node| state(node) == State::Failed))
    }
}

struct EdgeLinker<'a, F> {
    graph: &'a mut Graph,
    node: NodeId,
    ending: Outcome,
    known: &'a F,
}

impl<F: Fn(Key) -> Option<Outcome>> MoveReader for EdgeLinker<'_, F> {
    type Output = Result<(), Limit>;

    fn read(self, listing: Listing, moves: &impl Moves, failure: Option<Error>) -> Self::Output {
        let Self { graph, node, ending, known } = self;
        let first = graph.edges.len();
        graph.held.make_room(&mut graph.edges, moves.part_count())?;
        u32::try_from(first + moves.part_count()).map_err(|_| Limit::Memory)?;
        for key in (0..moves.part_count()).map(|part| moves.key(part)) {
            let stand_in = known(key).and_then(|outcome| STAND_INS.iter().position(|&other| other == outcome));
            let next = stand_in.map_or_else(|| graph.add(key), |stand_in| Ok(stand_in as NodeId))?;
            graph.edges.push(next);
        }
        let state = match listing {
            _ if failure.is_some() => State::Failed,
            Listing::Over(outcome) => State::Settled(outcome),
            Listing::Complete if moves.count() == 0 => State::Settled(ending),
            Listing::Complete => State::Listed,
            Listing::Cut => State::Open,
        };
        graph.nodes[node as usize] = Node { first: first as u32, count: moves.part_count() as u32, state };
        graph.work += moves.count() as u64 + if failure.is_some() { FAILED_CALL } else { CALL };
        graph.failure = graph.failure.take().or(failure);
        Ok(())
    }
}
