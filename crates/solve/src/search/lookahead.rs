//! A bounded look ahead, to choose a move that makes progress where the exact remoteness would cost too much.

use lastmove_game::{Error, Limit, Outcome, Reservation, Result, Sum};

use super::Search;
use super::graph::Graph;
use super::keys::Key;
use super::lister::Space;
use super::retrograde::{Distances, NEVER, Retrograde};

/// The lengths of play in the graph around one position.
///
/// They are exact if the graph is whole. Otherwise they may be too great, but they still fall with each best move of
/// the winner and with every move of the loser, so following them ends the game.
pub struct Lookahead {
    space: Space,
    graph: Graph,
    distances: Distances,
    _held: Reservation,
}

impl Lookahead {
    /// Explores from `sum` for about `work` moves or, if it must `persist`, until that settles `sum`.
    pub fn measure(search: &mut Search, sum: &Sum, work: u64, persist: bool) -> Result<Self> {
        let space = search.whole_space(sum);
        let budget = search.budget().clone();
        let mut graph = Graph::new(space, &budget);
        let root = graph.add(Key::new(&search.whole_key(space, sum)?))? as usize;
        loop {
            graph.grow(&mut search.lead, work.max(2 * graph.work), |_| None)?;
            let distances = Retrograde::new(&graph, &budget)?.distances(false, |_| 0)?;
            if !persist || distances.won[root].min(distances.lost[root]) != NEVER {
                return Ok(Self { space, _held: budget.reserve(8 * graph.nodes.len())?, graph, distances });
            }
            if graph.is_grown() {
                return Err(graph.failure.unwrap_or(Error::Limit(Limit::Work)));
            }
        }
    }

    pub fn is_exact(&self) -> bool {
        self.graph.is_grown()
    }

    /// The outcome of `sum` and the number of moves left, if the graph shows it to be won or lost.
    pub fn of(&self, search: &mut Search, sum: &Sum) -> Result<Option<(Outcome, u32)>> {
        if self.space == Space::Positions && sum.len() != 1 {
            return Ok(None);
        }
        let Some(node) = self.graph.find(Key::new(&search.whole_key(self.space, sum)?)) else { return Ok(None) };
        let both =
            [(Outcome::Win, self.distances.won[node as usize]), (Outcome::Loss, self.distances.lost[node as usize])];
        Ok(both.into_iter().find(|&(_, distance)| distance != NEVER))
    }
}
