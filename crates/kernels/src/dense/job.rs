//! What a dense table is to solve, and the ways in which a pass over it can end early.

use std::sync::OnceLock;

use lastmove_game::{Budget, Error, Goal, Limit};
use lastmove_rules::Game;

use super::progressions::Progressions;
use crate::asked::Asked;
use crate::decline::Decline;
use crate::grid::{Grid, Run};

pub struct Job<'a> {
    pub game: &'a Game,
    pub asked: &'a Asked,
    /// It holds every position asked about.
    pub grid: &'a Grid,
    pub budget: &'a Budget,
    goal: Goal,
    /// Read once a position turns out to have many moves.
    progressions: OnceLock<Option<Progressions>>,
}

impl<'a> Job<'a> {
    pub fn new(game: &'a Game, asked: &'a Asked, grid: &'a Grid, goal: Goal, budget: &'a Budget) -> Self {
        Self { game, asked, grid, goal, budget, progressions: OnceLock::new() }
    }

    /// Whether Grundy values must be computed: a sum's outcome needs those of its parts.
    pub fn needs_values(&self) -> bool {
        !self.game.misere() && (self.goal == Goal::Grundy || self.game.splits())
    }

    pub fn progressions(&self) -> Option<&Progressions> {
        self.progressions.get_or_init(|| Progressions::read(self.game)).as_ref()
    }

    /// More moves than this from one position are taken to be endless.
    pub fn most_moves(&self) -> usize {
        self.grid.len().saturating_mul(4).clamp(1 << 16, 1 << 26)
    }

    /// Where a run of positions that were asked about starts in the grid.
    #[inline]
    pub fn start_of(&self, run: &Run) -> Result<usize, Halt> {
        self.grid.index(&run.first).ok_or(Decline::PlayLeavesTable.into())
    }
}

/// Why a pass over the table ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// A number does not fit, so the pass must be made with wider cells.
    CellsTooNarrow,
    Declined(Decline),
}

impl From<Decline> for Halt {
    fn from(decline: Decline) -> Self {
        Self::Declined(decline)
    }
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Self {
        Self::Declined(limit.into())
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Declined(error.into())
    }
}

impl From<Halt> for Decline {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::CellsTooNarrow => Self::ValueTooLarge,
            Halt::Declined(decline) => decline,
        }
    }
}
