//! What a call of the rules costs a counted budget.
//!
//! Generated code counts the rounds of its loops down, but only where the budget's flag says that it is counted, so an
//! ordinary run pays nothing. The rest of a call's work shows in the memory that it takes and the moves that it writes.
//! The weights make a step about a nanosecond.

use crate::Context;

const STEPS_A_CALL: u64 = 60;
const STEPS_A_ROUND: u64 = 3;
const ROUNDS_A_NODE: i64 = 10;
const BYTES_A_STEP: u64 = 3;
const STEPS_A_KEY_BYTE: u64 = 4;
/// A move that is written as a position, with memory of its own.
const STEPS_A_POSITION: u64 = 300;

impl Context {
    /// Lets the next call run for as many rounds as the budget has left.
    pub(crate) fn allow_rounds(&mut self) {
        self.rounds_allowed = self.budget.steps_left().map(|steps| (steps / STEPS_A_ROUND) as i64);
        self.rounds_left.set(self.rounds_allowed.unwrap_or(0));
    }

    /// Counts the sorting of a tree, for the next poll to notice.
    pub(crate) fn count_nodes(&self, nodes: usize) {
        self.rounds_left.set(self.rounds_left.get() - nodes as i64 * ROUNDS_A_NODE);
    }

    /// Counts the factoring of a number, which takes about as many rounds as its square root, up to a limit.
    pub(crate) fn count_factoring(&self, n: i64) {
        self.rounds_left.set(self.rounds_left.get() - (1 << (n.max(1).ilog2() / 2).min(12)));
    }

    /// Takes the cost of the call that has ended from the budget.
    #[cold]
    pub(crate) fn charge_call(&mut self, rounds_allowed: i64) {
        let rounds = rounds_allowed.abs_diff(self.rounds_left.get()).saturating_mul(STEPS_A_ROUND);
        self.budget.spend(rounds.saturating_add(STEPS_A_CALL + self.arena.bytes_in_use() as u64 / BYTES_A_STEP));
        self.allow_rounds();
    }

    /// The same for the moves that are about to be dropped.
    #[cold]
    pub(crate) fn charge_moves(&mut self) {
        let (key_bytes, positions) = self.sink.written();
        self.budget.spend(key_bytes as u64 * STEPS_A_KEY_BYTE + positions as u64 * STEPS_A_POSITION);
    }
}
