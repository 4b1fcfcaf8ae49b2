//! The scores of a box of positions, filled in one pass. Where that leaves a cell unknown, search finds its score or
//! says what is wrong.

use lastmove_game::{Budget, Reservation};
use lastmove_rules::{Layout, Machine, UNKNOWN_SCORE, read_words};
use tracing::info;

use crate::drift::MOST_FIELDS;
use crate::search::keys::Key;

pub struct ScoreTable {
    /// `None` while it holds nothing.
    layout: Option<Layout>,
    /// The cells that the pass has reached.
    scores: Vec<i64>,
    held: Reservation,
}

impl ScoreTable {
    pub fn new(budget: &Budget) -> Self {
        Self { layout: None, scores: Vec::new(), held: budget.reservation() }
    }

    /// Forgets the scores and keeps the memory, since fresh pages cost as much as filling them does.
    pub fn clear(&mut self) {
        self.layout = None;
    }

    /// Fills the cells until the budget stops. It stays empty if they would take over half of the memory that is left.
    pub fn fill(&mut self, machine: &mut Machine, layout: Layout, budget: &Budget) {
        self.clear();
        if self.scores.capacity() < layout.cells() {
            *self = Self::new(budget);
            let most = budget.memory_limit().saturating_sub(budget.memory_used()) / 2 / size_of::<i64>();
            // The next board may be a little larger, and pages that are never written cost nothing.
            let cells = layout.cells().saturating_add(layout.cells() / 2).min(most);
            match (cells >= layout.cells()).then(|| lastmove_kernels::room(cells, &mut self.held)) {
                Some(Ok(scores)) => self.scores = scores,
                _ => {
                    return info!(target: "lastmove", "no table of scores: {} cells do not fit in memory", layout.cells());
                }
            }
        }
        info!(target: "lastmove", "a table of scores is filled: {} cells", layout.cells());
        // If the budget that has stopped is the question's own, the search will say so.
        _ = machine.fill_scores(&layout, &mut self.scores);
        self.layout = Some(layout);
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<i64> {
        let layout = self.layout.as_ref()?;
        let position = &mut [0; MOST_FIELDS][..layout.fields()];
        read_words(key.bytes, position);
        // The least number is no score either, since the other player's would overflow.
        self.scores.get(layout.cell(position)?).copied().filter(|score| ![UNKNOWN_SCORE, i64::MIN].contains(score))
    }
}
