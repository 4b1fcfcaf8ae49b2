//! What a dense table is to solve, and the ways in which a pass over it can end early.

use std::ops::Range;
use std::sync::OnceLock;

use lastmove_game::{Budget, Error, Goal, Limit};
use lastmove_rules::{Game, Layout, Machine};

use super::progressions::Progressions;
use crate::asked::Asked;
use crate::decline::Decline;
use crate::grid::Grid;

/// A smaller table is filled sooner than its loop is compiled.
const LEAST_COMPILED: usize = if cfg!(test) { 500 } else { 1 << 12 };

pub struct Job<'a> {
    pub game: &'a Game,
    pub asked: &'a Asked,
    /// It holds every position asked about.
    pub grid: &'a Grid,
    /// The same grid, for compiled code.
    pub layout: Layout,
    pub budget: &'a Budget,
    goal: Goal,
    /// Read once the table turns out to be large, or a position to have many moves.
    progressions: OnceLock<Option<Progressions>>,
}

impl<'a> Job<'a> {
    pub fn new(
        game: &'a Game,
        asked: &'a Asked,
        grid: &'a Grid,
        goal: Goal,
        budget: &'a Budget,
    ) -> Result<Self, Decline> {
        let ranges: Vec<_> = grid.region().into_iter().map(|range| range.into_inner()).collect();
        let layout = Layout::new(&ranges, grid.order()).ok_or(Decline::TooManyPositions)?;
        Ok(Self { game, asked, grid, layout, goal, budget, progressions: OnceLock::new() })
    }

    /// Whether Grundy values must be computed: a sum's outcome needs those of its parts.
    pub fn needs_values(&self) -> bool {
        !self.game.misere() && (self.goal == Goal::Grundy || self.game.splits())
    }

    pub fn is_worth_compiling(&self) -> bool {
        self.grid.len() >= LEAST_COMPILED
    }

    pub fn progressions(&self) -> Option<&Progressions> {
        self.progressions.get_or_init(|| Progressions::read(self.game)).as_ref()
    }

    /// More moves than this from one position are taken to be endless.
    pub fn most_moves(&self) -> usize {
        self.grid.len().saturating_mul(4).clamp(1 << 16, 1 << 26)
    }

    /// As [`Asked::stretches`].
    pub fn stretches(&self, asked: Range<usize>, machine: &mut Machine) -> Result<Vec<Range<usize>>, Halt> {
        self.asked.stretches(asked, self.grid, Some(machine))?.ok_or(Decline::PlayLeavesTable.into())
    }

    /// Whether the moves are better walked as progressions than run, to judge by a few positions.
    pub fn is_best_walked(&self) -> bool {
        const SAMPLES: usize = 8;
        const MANY_MOVES: usize = 64;
        let (len, Some(rules)) = (self.grid.len(), self.progressions()) else { return false };
        (0..SAMPLES.min(len)).any(|nth| {
            let position = self.grid.position((len - 1 - nth).saturating_sub(len / (2 * SAMPLES) * nth));
            rules.at(&position, self.grid).is_some_and(|all| {
                // With several fields, only ranges gain enough to make up for working out the ends of each loop.
                let gains = position.len() == 1 || all.iter().all(|each| each.as_range().is_some());
                gains && all.iter().any(|each| each.count >= MANY_MOVES)
            })
        })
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
