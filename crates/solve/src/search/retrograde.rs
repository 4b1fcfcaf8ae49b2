//! What follows from the moves in a [`Graph`], working back from its ends. Each analysis takes linear time.

use std::collections::VecDeque;

use lastmove_game::{Budget, Limit, Outcome, Reservation};

use super::graph::{Graph, NodeId, State};

/// The distance of a node that has none.
pub const NEVER: u32 = u32::MAX;

/// A graph with its edges reversed.
pub struct Retrograde<'a> {
    graph: &'a Graph,
    budget: &'a Budget,
    /// Where each node's parents end.
    ends: Vec<u32>,
    parents: Vec<NodeId>,
    _held: Reservation,
}

/// For each node, how many moves perfect play lasts if it is won, and if it is lost.
pub struct Distances {
    pub won: Vec<u32>,
    pub lost: Vec<u32>,
}

impl<'a> Retrograde<'a> {
    pub fn new(graph: &'a Graph, budget: &'a Budget) -> Result<Self, Limit> {
        let edge_count: usize = graph.positions().map(|node| graph.edges(node).len()).sum();
        let _held = budget.reserve(4 * edge_count + 56 * graph.nodes.len())?;
        let mut ends = vec![0; graph.nodes.len()];
        graph.positions().flat_map(|node| graph.edges(node)).for_each(|&child| ends[child as usize] += 1);
        ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
        let mut parents = vec![0; edge_count];
        for node in graph.positions() {
            budget.check()?;
            for &child in graph.edges(node) {
                parents[ends[child as usize] as usize] = node;
                ends[child as usize] += 1;
            }
        }
        Ok(Self { graph, budget, ends, parents, _held })
    }

    fn parents(&self, node: NodeId) -> &[NodeId] {
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.parents[start as usize..self.ends[node as usize] as usize]
    }

    fn degrees(&self) -> Vec<u32> {
        (0..self.graph.nodes.len()).map(|node| self.graph.edges(node as NodeId).len() as u32).collect()
    }

    /// The wins and losses that are certain or, if `hopeful`, all that unlisted moves could still bring about. Play
    /// lasts for `start` more moves from a settled node.
    pub fn distances(&self, hopeful: bool, start: impl Fn(NodeId) -> u32) -> Result<Distances, Limit> {
        let nodes = &self.graph.nodes;
        let (mut won, mut lost, mut left) = (vec![NEVER; nodes.len()], vec![NEVER; nodes.len()], self.degrees());
        let mut ends = Vec::new();
        for (at, node) in nodes.iter().enumerate() {
            let (wins, loses, distance) = match node.state {
                State::Settled(outcome) => (outcome == Outcome::Win, outcome == Outcome::Loss, start(at as NodeId)),
                State::Listed => continue,
                State::Open | State::Failed => {
                    left[at] += u32::from(!hopeful);
                    (hopeful, left[at] == 0, 0)
                }
            };
            for (holds, distances, wins) in [(wins, &mut won, true), (loses, &mut lost, false)] {
                if holds {
                    distances[at] = distance;
                    ends.push((distance, at as NodeId, wins));
                }
            }
        }
        ends.sort_unstable();
        // Nodes are taken in order of distance, so a win takes its shortest move and a loss its longest.
        let (mut ends, mut queue) = (ends.into_iter().peekable(), VecDeque::new());
        while let Some((distance, node, wins)) =
            ends.next_if(|end| queue.front().is_none_or(|next| end < next)).or_else(|| queue.pop_front())
        {
            self.budget.check()?;
            for &parent in self.parents(node) {
                let at = parent as usize;
                if wins {
                    left[at] -= 1;
                    if left[at] == 0 {
                        lost[at] = distance + 1;
                        queue.push_back((distance + 1, parent, false));
                    }
                } else if won[at] == NEVER {
                    won[at] = distance + 1;
                    queue.push_back((distance + 1, parent, true));
                }
            }
        }
        Ok(Distances { won, lost })
    }

    /// Each node's outcome, where it is the same whatever the unlisted moves are.
    pub fn outcomes(&self) -> Result<Vec<Option<Outcome>>, Limit> {
        let outcome = |(&won, &lost): (&u32, &u32)| match (won, lost) {
            (NEVER, NEVER) => Outcome::Draw,
            _ => Outcome::of(won != NEVER),
        };
        let Distances { won, lost } = self.distances(false, |_| 0)?;
        let mut outcomes: Vec<_> = won.iter().zip(&lost).map(outcome).map(Some).collect();
        drop((won, lost));
        if !self.graph.is_whole() {
            let Distances { won, lost } = self.distances(true, |_| 0)?;
            for (certain, hoped) in outcomes.iter_mut().zip(won.iter().zip(&lost).map(outcome)) {
                certain.take_if(|certain| *certain == Outcome::Draw && hoped != Outcome::Draw);
            }
        }
        Ok(outcomes)
    }

    /// Whether each node reaches a loop, or a settled win or draw.
    pub fn lacks_grundy(&self) -> Result<Vec<bool>, Limit> {
        let mut left = self.degrees();
        for (left, node) in left.iter_mut().zip(&self.graph.nodes) {
            *left += u32::from(matches!(node.state, State::Settled(Outcome::Win | Outcome::Draw)));
        }
        let mut peeled: Vec<_> = (0..left.len() as NodeId).filter(|&node| left[node as usize] == 0).collect();
        while let Some(node) = peeled.pop() {
            self.budget.check()?;
            for &parent in self.parents(node) {
                left[parent as usize] -= 1;
                peeled.extend((left[parent as usize] == 0).then_some(parent));
            }
        }
        Ok(left.into_iter().map(|left| left > 0).collect())
    }
}
