//! When the breadth-first search runs, and how what it proves reaches the table.

use std::ops::Range;

use lastmove_game::{Goal, Limit, Outcome, Result};
use tracing::info;

use super::graph::{Graph, NodeId, State};
use super::knowledge::{Knowledge, Need};
use super::lister::Space;
use super::retrograde::Retrograde;
use super::team::Team;
use super::{Search, dive};

/// The breadth-first search may always have this much memory.
const GRAPH_BYTES: usize = 8 << 20;
/// Beyond that, it may have one part in this many of what the depth-first search holds.
const MEMORY_SHARE: usize = 4;
/// It lists one move for this many on the depth-first path, so its share is large only on an endless branch.
const PATH_SHARE: u64 = 16;
/// Its first round of work once it is alone.
const FIRST_ROUND: u64 = 256;

impl Search {
    /// Gives the breadth-first search its share of the work, or as much again as it has had if it is `alone`.
    pub(super) fn explore(&mut self, alone: bool) -> Result<()> {
        let done = self.question.graph.as_ref().map_or(0, |graph| graph.work);
        let until = if alone {
            // All that the dives left in doubt is settled at once, or each later question would explore it again.
            let doubted = std::mem::take(&mut self.parts.lead.doubted) + std::mem::take(&mut self.sums.lead.doubted);
            (2 * done).max(FIRST_ROUND) + doubted
        } else {
            self.graph_share()
        };
        // Each round ends with a pass over the whole graph, so it must double the graph to be worth it.
        if !alone && (until < 2 * done || !self.graph_has_room()) {
            return Ok(());
        }
        let space = self.graph_space();
        let mut graph = match self.question.graph.take() {
            Some(graph) => graph,
            None => self.new_graph(space)?,
        };
        let explored = self.grow(&mut graph, space, until);
        self.spend(graph.work - done, graph.failure.take());
        let grown = graph.is_grown();
        self.question.graph = Some(graph);
        match explored? {
            true if !std::mem::replace(&mut self.may_not_end, true) => {
                info!(target: "lastmove", "a breadth-first search with retrograde analysis has settled a position first");
            }
            false if grown && alone => {
                return Err(self.question.failure.take().map_or(Limit::Work.into(), |(failure, _)| failure));
            }
            _ => {}
        }
        Ok(())
    }

    /// The work that the breadth-first search may have had, while the depth-first one goes on.
    fn graph_share(&self) -> u64 {
        let on_path = |team: &Team| team.lead.open + dive::CALL * team.lead.depth() as u64;
        // The second term grows even where the path does not, as at a position with endlessly many moves.
        (on_path(&self.parts) + on_path(&self.sums)) / PATH_SHARE + 2 * self.question.work.isqrt()
    }

    fn graph_has_room(&self) -> bool {
        let bytes = self.question.graph.as_ref().map_or(0, Graph::bytes);
        !self.question.saves_memory && bytes < GRAPH_BYTES + (self.parts.bytes() + self.sums.bytes()) / MEMORY_SHARE
    }

    fn roots(&self, space: Space) -> Range<usize> {
        if space == Space::Sums { self.question.parts..self.question.parts + 1 } else { 0..self.question.parts }
    }

    fn new_graph(&mut self, space: Space) -> Result<Graph> {
        if space == Space::Sums {
            self.add_sum_key()?;
        }
        let mut graph = Graph::new(space, self.budget());
        self.roots(space).try_for_each(|root| graph.add(self.question.keys.get(root)).map(drop))?;
        Ok(graph)
    }

    /// Grows the graph and copies what it proves to the table. Returns whether that settles the question.
    fn grow(&mut self, graph: &mut Graph, space: Space, until: u64) -> Result<bool> {
        let (team, budget) =
            (if space == Space::Sums { &mut self.sums } else { &mut self.parts }, self.lead.budget.clone());
        if self.question.goal == Some(Goal::Grundy) {
            let known = |entry: Knowledge| entry.meets(Need::Grundy).then(|| Outcome::of(entry.grundy().is_none()));
            graph.grow(&mut self.lead, until, |key| known(team.memo.get(key)))?;
            let lacks = Retrograde::new(graph, &budget)?.lacks_grundy()?;
            let mut lacking = graph.positions().filter(|&node| lacks[node as usize]);
            lacking.clone().try_for_each(|node| team.record(graph.key(node), Knowledge::NO_GRUNDY, &budget))?;
            return Ok(lacking.next().is_some());
        }
        graph.grow(&mut self.lead, until, |key| team.memo.get(key).outcome())?;
        let outcomes = Retrograde::new(graph, &budget)?.outcomes()?;
        for node in graph.positions() {
            if let Some(outcome) = outcomes[node as usize] {
                budget.check()?;
                team.record(graph.key(node), Knowledge::with_outcome(outcome), &budget)?;
                graph.settle(node, outcome);
            }
        }
        let root: NodeId = graph.positions().start;
        if let Some(failed) = graph.focus(root, &budget)?.filter(|_| graph.is_grown()) {
            // Of all the failures met, this one is sure to matter.
            let failure = self.lead.failure(space, graph.key(failed).bytes, graph.edges(failed).len())?;
            self.question.failure = failure.map(|failure| (failure, 0)).or(self.question.failure.take());
        }
        Ok(matches!(graph.nodes[root as usize].state, State::Settled(_)))
    }
}
