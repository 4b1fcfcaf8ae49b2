//! Counts the work of building automata, so that a formula is given up at the same point on any machine.

use lastmove_game::{Budget, Limit, Reservation};

/// The allowance of a solver: a cap on transitions built, within a budget of time and memory.
pub struct Allowance {
    budget: Budget,
    left: u64,
    memory: Reservation,
    /// Transitions in the automata that the solver remembers.
    kept: usize,
}

impl Allowance {
    pub fn new(budget: &Budget, units: u64) -> Self {
        Self { budget: budget.clone(), left: units, memory: budget.reservation(), kept: 0 }
    }

    pub fn unlimited() -> Self {
        Self::new(&Budget::unlimited(), u64::MAX)
    }

    pub fn allow(&mut self, units: u64) {
        self.left = units;
    }

    pub fn spend(&mut self, units: usize) -> Result<(), Limit> {
        self.left = self.left.checked_sub(units as u64).ok_or(Limit::Work)?;
        self.budget.check()
    }

    /// Makes room for a table of this many words beside those kept. Building and minimising one takes a few copies.
    pub fn hold(&mut self, words: usize) -> Result<(), Limit> {
        let bytes = (self.kept + 4 * words) * size_of::<u32>();
        if bytes > self.memory.bytes() { self.memory.resize(bytes + bytes / 2) } else { Ok(()) }
    }

    pub fn keep(&mut self, words: usize) {
        self.kept += words;
    }
}
