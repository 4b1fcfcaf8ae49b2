//! When the breadth-first search runs, and how what it proves reaches the table.

use std::ops::Range;

use lastmove_game::{Goal, Limit, Outcome, Result};

use super::entry::{Entry, Need};
use super::graph::{Graph, NodeId, State};
use super::lister::Space;
use super::retrograde::Retrograde;
use super::{QUANTUM, Search, dive};

/// The breadth-first search may always have this much memory.
const GRAPH_BYTES: usize = 8 << 20;

impl Search {
    /// Gives the breadth-first search its share of the work, or as much again as it has had if it is `alone`.
    pub(super) fn explore(&mut self, alone: bool) -> Result<()> {
        let (done, bytes) = self.attempt.graph.as_ref().map_or((0, 0), |graph| (graph.work, graph.bytes()));
        let teams = [&mut self.parts, &mut self.sums];
        let until = if alone {
            // All that the dives left in doubt is settled at once, or each later question would explore it again.
            (2 * done).max(QUANTUM / 16) + teams.map(|team| std::mem::take(&mut team.lead.doubted)).iter().sum::<u64>()
        } else {
            let share = teams.iter().map(|team| team.lead.open + dive::CALL * team.lead.depth() as u64).sum::<u64>()
                / 16
                + 2 * self.attempt.work.isqrt();
            let fits = bytes < GRAPH_BYTES + teams.iter().map(|team| team.bytes()).sum::<usize>() / 4;
            if share < 2 * done || !fits || self.attempt.saves_memory {
                return Ok(());
            }
            share
        };
        let space = self.graph_space();
        let mut graph = match self.attempt.graph.take() {
            Some(graph) => graph,
            None => self.new_graph(space)?,
        };
        let explored = self.grow(&mut graph, space, until);
        self.spend(graph.work - done, graph.failure.take());
        let grown = graph.is_grown();
        self.attempt.graph = Some(graph);
        match explored? {
            true => self.may_not_end = true,
            false if grown && alone => {
                return Err(self.attempt.failure.take().map_or(Limit::Work.into(), |(failure, _)| failure));
            }
            false => {}
        }
        Ok(())
    }

    fn roots(&self, space: Space) -> Range<usize> {
        if space == Space::Sums { self.attempt.parts..self.attempt.parts + 1 } else { 0..self.attempt.parts }
    }

    fn new_graph(&mut self, space: Space) -> Result<Graph> {
        if space == Space::Sums {
            self.add_sum_key()?;
        }
        let mut graph = Graph::new(space, self.budget());
        self.roots(space).try_for_each(|root| graph.add(self.attempt.keys.get(root)).map(drop))?;
        Ok(graph)
    }

    /// Grows the graph and copies what it proves to the table. Returns whether that settles the question.
    fn grow(&mut self, graph: &mut Graph, space: Space, until: u64) -> Result<bool> {
        let (team, budget) =
            (if space == Space::Sums { &mut self.sums } else { &mut self.parts }, self.lead.budget.clone());
        if self.attempt.goal == Some(Goal::Grundy) {
            let known = |entry: Entry| entry.meets(Need::Grundy).then(|| Outcome::of(entry.grundy().is_none()));
            graph.grow(&mut self.lead, until, |key| known(team.memo.get(key)))?;
            let lacks = Retrograde::new(graph, &budget)?.lacks_grundy()?;
            let mut lacking = graph.positions().filter(|&node| lacks[node as usize]);
            lacking.clone().try_for_each(|node| team.record(graph.key(node), Entry::NO_GRUNDY, &budget))?;
            return Ok(lacking.next().is_some());
        }
        graph.grow(&mut self.lead, until, |key| team.memo.get(key).outcome())?;
        let outcomes = Retrograde::new(graph, &budget)?.outcomes()?;
        for node in graph.positions() {
            if let Some(outcome) = outcomes[node as usize] {
                budget.check()?;
                team.record(graph.key(node), Entry::with_outcome(outcome), &budget)?;
                graph.settle(node, outcome);
            }
        }
        let root: NodeId = graph.positions().start;
        if let Some(failed) = graph.focus(root, &budget)?.filter(|_| graph.is_grown()) {
            // Of all the failures met, this one is sure to matter.
            let failure = self.lead.failure(space, graph.key(failed).bytes, graph.edges(failed).len())?;
            self.attempt.failure = failure.map(|failure| (failure, 0)).or(self.attempt.failure.take());
        }
        Ok(matches!(graph.nodes[root as usize].state, State::Settled(_)))
    }
}
