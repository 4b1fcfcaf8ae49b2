//! Tables for any game of words, by running its rules: memoised search whose memo is an array.
//!
//! Only the positions asked about and those they lead to are expanded, as in hashed search. Whatever goes wrong
//! here, a fault in the rules included, the kernel declines, and search finds out whether it matters.

mod bands;
mod parents;
mod places;
mod progressions;
mod retrograde;
mod share;
mod sweep;
mod tally;
mod window;

use std::sync::OnceLock;

use lastmove_game::{Budget, Error, Goal, Limit, Reservation};
use lastmove_rules::Game;

use crate::asked::Asked;
use crate::cells::{Cell, UNKNOWN, widened};
use crate::grid::Grid;
use crate::memory;
use crate::table::Solution;
use progressions::Progressions;
use sweep::Sweep;

/// What is to be solved.
pub struct Job<'a> {
    game: &'a Game,
    asked: &'a Asked,
    /// It holds every position asked about.
    grid: &'a Grid,
    goal: Goal,
    budget: &'a Budget,
    /// Read once a position turns out to have many moves.
    progressions: OnceLock<Option<Progressions>>,
}

/// Why a pass over the table ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Halt {
    /// A number does not fit the cells.
    Narrow,
    /// Play can repeat.
    Loop,
    /// [`Limit::Work`] declines.
    Limit(Limit),
}

const DECLINED: Halt = Halt::Limit(Limit::Work);

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        if let Error::Limit(limit) = error { limit.into() } else { DECLINED }
    }
}

impl<'a> Job<'a> {
    pub fn new(game: &'a Game, asked: &'a Asked, grid: &'a Grid, goal: Goal, budget: &'a Budget) -> Self {
        Self { game, asked, grid, goal, budget, progressions: OnceLock::new() }
    }

    /// Fails with [`Limit::Work`] to decline.
    pub fn solve(&self) -> Result<Solution, Limit> {
        let swept = match self.grid.fields() {
            1 => self.sweep::<1>(),
            2 => self.sweep::<2>(),
            3 => self.sweep::<3>(),
            _ => self.sweep::<0>(),
        };
        let solution = match swept {
            Err(Halt::Loop) if !self.needs_values() && !self.game.splits() => match retrograde::solve::<u8>(self) {
                Err(Halt::Narrow) => retrograde::solve::<u32>(self),
                narrow => narrow,
            },
            ordered => ordered,
        };
        solution.map_err(|halt| if let Halt::Limit(limit) = halt { limit } else { Limit::Work })
    }

    /// Whether Grundy values must be computed: a sum's outcome needs those of its parts.
    fn needs_values(&self) -> bool {
        !self.game.misere() && (self.goal == Goal::Grundy || self.game.splits())
    }

    fn progressions(&self) -> Option<&Progressions> {
        self.progressions.get_or_init(|| Progressions::read(self.game)).as_ref()
    }

    /// More moves than this from one position are taken to be endless.
    fn most_moves(&self) -> usize {
        self.grid.len().saturating_mul(4).clamp(1 << 16, 1 << 26)
    }

    /// Solves positions after those they lead to, in cells as narrow as the values allow.
    fn sweep<const FIELDS: usize>(&self) -> Result<Solution, Halt> {
        let mut memory = self.budget.reservation();
        let mut bytes = memory::filled(u8::of(UNKNOWN), self.grid.len(), &mut memory)?;
        let mut sweep = Sweep::<FIELDS>::new(self)?;
        let halt = sweep.run(&mut bytes, &mut memory).err();
        if halt != Some(Halt::Narrow) {
            return finish(bytes, memory, halt);
        }
        let mut shorts: Vec<u16> = widened(bytes, &mut memory)?;
        let halt = sweep.run(&mut shorts, &mut memory).err();
        if halt != Some(Halt::Narrow) {
            return finish(shorts, memory, halt);
        }
        let mut words: Vec<u32> = widened(shorts, &mut memory)?;
        let halt = sweep.run(&mut words, &mut memory).err();
        finish(words, memory, halt)
    }
}

fn finish<C: Cell>(cells: Vec<C>, memory: Reservation, halt: Option<Halt>) -> Result<Solution, Halt> {
    let stopped = match halt {
        None => None,
        Some(Halt::Limit(limit @ (Limit::Time | Limit::Interrupt))) => Some(limit),
        Some(halt) => return Err(halt),
    };
    Ok(Solution { cells: C::store(cells), memory, method: "dense table", stopped })
}
