//! How long perfect play lasts, when the winner hurries and the loser delays.
//!
//! Without loops this is a minimax, which needs memory for the positions alone. Where that meets a loop or a failure, or
//! runs down an endless branch, retrograde analysis of the [`Graph`] around the question takes over. Even a part of the
//! graph bounds each length from both sides: the moves that are listed give an upper bound, and taking every open
//! position for the end of the game a lower one. Where the two meet the length is exact, and goes to the same memo.

use lastmove_game::{Error, Limit, Outcome, Result, Sum};
use tracing::info;

use super::graph::{Graph, NodeId};
use super::keys::Key;
use super::lister::Space;
use super::minimax::{Minimax, Payoff, Progress, hasty_value, outcome_and_remoteness};
use super::retrograde::{NEVER, Retrograde};
use super::{QUANTUM, Search};

/// What is known of the lengths of play in one [`Space`].
pub struct Lengths {
    minimax: Minimax,
    /// The work on graphs that were dropped unfinished, which later questions may do again.
    dropped_work: u64,
    /// When `dropped_work` passes this, a graph gets as much again, in case that finishes it for all questions.
    next_long_growth: u64,
}

impl Search {
    /// The outcome and, unless that is a draw, the remoteness. `None` if they take more than `allowed` work.
    pub fn remoteness(&mut self, sum: &Sum, allowed: u64) -> Result<Option<(Outcome, Option<u64>)>> {
        let space = self.whole_space(sum);
        let key = self.whole_key(space, sum)?;
        let (root, place) = (Key::new(&key), usize::from(space == Space::Sums));
        let mut lengths = self.lengths[place].take().unwrap_or_else(|| {
            let minimax = Minimax::new(Payoff::Haste, space, self.budget());
            Box::new(Lengths { minimax, dropped_work: 0, next_long_growth: 4 * QUANTUM })
        });
        let mut value = Ok(lengths.minimax.value(root));
        if value == Ok(None) && allowed > 0 {
            value = self.search_length(&mut lengths, space, root, allowed);
            lengths.minimax.end(self.budget());
        }
        self.lengths[place] = Some(lengths);
        Ok(value?.map(outcome_and_remoteness))
    }

    fn search_length(&mut self, lengths: &mut Lengths, space: Space, root: Key, allowed: u64) -> Result<Option<i64>> {
        let (budget, end) = (self.budget().clone(), self.work.saturating_add(allowed));
        let (mut graph, mut is_stuck) = (None, false);
        if self.work == 0 {
            info!(target: "lastmove", "search begins, by minimax with a hash table, for `remoteness`");
        }
        lengths.minimax.begin(root, &budget)?;
        while self.work < end {
            if !is_stuck {
                let before = lengths.minimax.work;
                let until = before + QUANTUM.max(before).min(end - self.work);
                let progress = lengths.minimax.run(&mut self.lead, until, |_| None);
                self.count_work(lengths.minimax.work - before);
                match progress {
                    Ok(Progress::Finished(value)) => return Ok(Some(value)),
                    Ok(Progress::OutOfWork) => {}
                    Ok(Progress::Loop(_) | Progress::TooWide) | Err(Error::Rules(_)) => is_stuck = true,
                    Err(error) => return Err(error),
                }
            }
            let graph = graph.get_or_insert_with(|| Graph::new(space, &budget));
            let before = graph.work;
            // On an endless branch the path grows with the work, and so does this share.
            let mut until = if is_stuck { QUANTUM.max(2 * before) } else { lengths.minimax.depth() as u64 };
            if is_stuck && lengths.dropped_work > lengths.next_long_growth {
                (until, lengths.next_long_growth) = (until.max(lengths.dropped_work), 2 * lengths.dropped_work);
            }
            graph.add(root)?;
            let known = |key: Key| lengths.minimax.value(key).map(Outcome::of_score);
            let grown = graph.grow_up_to_known(&mut self.lead, until.min(before.saturating_add(allowed)), known);
            self.count_work(graph.work - before);
            grown?;
            lengths.record_exact(graph, &budget)?;
            if let Some(value) = lengths.minimax.value(root) {
                lengths.dropped_work += if graph.is_grown() { 0 } else { graph.work };
                return Ok(Some(value));
            }
            if graph.is_grown() {
                return Err(graph.failure.take().unwrap_or(Limit::Work.into()));
            }
        }
        Ok(None)
    }
}

impl Lengths {
    /// Copies to the memo each length that no unlisted move could change.
    fn record_exact(&mut self, graph: &Graph, budget: &lastmove_game::Budget) -> Result<(), Limit> {
        let known = |node: NodeId| outcome_and_remoteness(self.minimax.value(graph.key(node))?).1;
        let start = |node| graph.positions().contains(&node).then(|| known(node)).flatten().unwrap_or(0) as u32;
        let retrograde = Retrograde::new(graph, budget)?;
        let certain = retrograde.distances(false, start)?;
        let hoped = if graph.is_whole() { None } else { Some(retrograde.distances(true, start)?) };
        let hoped = hoped.as_ref().unwrap_or(&certain);
        for node in graph.positions() {
            budget.check()?;
            let at = node as usize;
            let value = match (certain.won[at], certain.lost[at]) {
                (NEVER, NEVER) if hoped.won[at] == NEVER && hoped.lost[at] == NEVER => hasty_value(Outcome::Draw, 0),
                (moves, _) if moves != NEVER && moves == hoped.won[at] => hasty_value(Outcome::Win, moves.into()),
                (_, moves) if moves != NEVER && moves == hoped.lost[at] => hasty_value(Outcome::Loss, moves.into()),
                _ => continue,
            };
            self.minimax.record(graph.key(node), value, budget)?;
        }
        Ok(())
    }
}
