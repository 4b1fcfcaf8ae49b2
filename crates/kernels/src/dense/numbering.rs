//! Gives an index to every position that play reaches, within the grid or not.

use hashbrown::HashMap;
use lastmove_game::{Budget, Reservation};

use crate::decline::Decline;
use crate::grid::{Grid, Words};

/// However small the grid, play may reach this many positions outside it.
const SPARE_OUTSIDE: usize = 4096;

/// Numbers positions: those of a grid, then those outside it that play has reached.
pub struct Numbering<'a> {
    pub grid: &'a Grid,
    outside: Vec<Words>,
    indices: HashMap<Words, usize>,
    memory: Reservation,
}

impl<'a> Numbering<'a> {
    pub fn new(grid: &'a Grid, budget: &Budget) -> Self {
        Self { grid, outside: Vec::new(), indices: HashMap::new(), memory: budget.reservation() }
    }

    pub fn len(&self) -> usize {
        self.grid.len() + self.outside.len()
    }

    #[cold]
    pub fn index_outside(&self, position: &[i64]) -> Option<usize> {
        self.indices.get(position).copied()
    }

    /// Numbers a position if it is new. Declines once more lie outside the grid than in it: play
    /// may be unbounded, and hashed search is made for that.
    pub fn admit(&mut self, position: &[i64]) -> Result<usize, Decline> {
        if let Some(index) = self.grid.index(position).or_else(|| self.index_outside(position)) {
            return Ok(index);
        }
        if self.outside.len() > self.grid.len() + SPARE_OUTSIDE {
            return Err(Decline::PlayLeavesTable);
        }
        // Each is held twice, in containers that may be half empty.
        self.memory.resize(self.memory.bytes() + 4 * size_of::<Words>() + 2 * size_of_val(position))?;
        self.indices.insert(position.into(), self.len());
        self.outside.push(position.into());
        Ok(self.len() - 1)
    }

    pub fn position(&self, index: usize) -> Words {
        match index.checked_sub(self.grid.len()) {
            Some(outside) => self.outside[outside].clone(),
            None => self.grid.position(index),
        }
    }
}
