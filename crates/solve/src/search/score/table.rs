//! The scores of a box of positions, filled in one pass. Where that leaves a cell unknown, search finds its score or
//! says what is wrong.
//!
//! Often one score is wanted, and moves reach back only a few slabs. So the first table on a board keeps only the latest
//! slabs, which stay in the cache. Whoever asks for more then gets the whole box.

use lastmove_game::{Budget, Reservation};
use lastmove_rules::{Layout, Machine, UNKNOWN_SCORE, read_words};
use tracing::info;

use crate::drift::MOST_FIELDS;
use crate::search::keys::Key;

/// A window has at least this many cells, and this many times the slabs that it takes along.
const WINDOW_CELLS: usize = 1 << 15;
const WINDOW_REACHES: usize = 8;

#[derive(Clone)]
pub struct Plan {
    pub layout: Layout,
    /// How many slabs back a move is thought to go, if only the last cells are wanted.
    pub reach: Option<usize>,
}

impl Plan {
    /// The width and the reach of a window, if that is a small part of the box.
    fn window(&self) -> Option<(usize, usize)> {
        let (reach, slabs) = (self.reach?, self.layout.slabs());
        let width = reach.saturating_mul(WINDOW_REACHES).max(WINDOW_CELLS.div_ceil(self.layout.cells() / slabs));
        (width <= slabs / 4).then_some((width, reach))
    }

    /// The plan that guesses less, to be tried if this one has left the score unknown.
    pub fn safer(&self) -> Option<Self> {
        let layout = if self.window().is_some() { self.layout.clone() } else { self.layout.without_wall()? };
        Some(Self { layout, reach: None })
    }
}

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
    pub fn fill(&mut self, machine: &mut Machine, plan: &Plan, budget: &Budget) {
        let (layout, window) = (&plan.layout, plan.window().filter(|_| self.layout.is_none()));
        let held = window.map_or(layout.cells(), |(width, _)| layout.cells() / layout.slabs() * width);
        self.clear();
        if !self.make_room(held, budget) {
            return info!(target: "lastmove", "no table of scores: {held} cells do not fit in memory");
        }
        info!(target: "lastmove", "a table of scores is filled: {} cells", layout.cells());
        // If the budget that has stopped is the question's own, the search will say so.
        self.layout = match window {
            Some((width, reach)) => machine.slide_scores(layout, width, reach, &mut self.scores).ok(),
            None => {
                _ = machine.fill_scores(layout, &mut self.scores);
                Some(layout.clone())
            }
        };
    }

    fn make_room(&mut self, cells: usize, budget: &Budget) -> bool {
        if self.scores.capacity() < cells {
            *self = Self::new(budget);
            let most = budget.memory_limit().saturating_sub(budget.memory_used()) / 2 / size_of::<i64>();
            // The next board may be a little larger, and pages that are never written cost nothing.
            let room = cells.saturating_add(cells / 2).min(most);
            if room >= cells {
                self.scores = lastmove_kernels::room(room, &mut self.held).unwrap_or_default();
            }
        }
        self.scores.capacity() >= cells
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<i64> {
        let layout = self.layout.as_ref()?;
        let position = &mut [0; MOST_FIELDS][..layout.fields()];
        read_words(key.bytes, position);
        self.scores.get(layout.cell(position)?).copied().filter(|&score| score != UNKNOWN_SCORE)
    }
}
