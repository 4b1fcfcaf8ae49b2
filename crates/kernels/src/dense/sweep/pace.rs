//! Whether threads should share the next batch of positions.
//!
//! Sharing gains where most moves lead out of the batch, and loses where they stay in it or where cores are busy. So both
//! ways are timed. Each spell of sharing that was no quicker doubles the wait before the next.

use std::time::Duration;

/// How many batches are shared in a row.
const SPELL: u32 = 16;
/// Positions often gain moves as the table goes on, so sharing is tried again after at most this many batches.
const LONGEST_WAIT: u32 = 256;

#[derive(Default)]
pub struct Pace {
    /// What one thread took for the batch before this spell.
    alone: Duration,
    /// The batches that are left of the spell, and how many of the others were quicker than that.
    left: u32,
    gains: u32,
    /// How many slow batches are solved alone before the next spell, and how many have been.
    wait: u32,
    waited: u32,
}

impl Pace {
    pub fn is_sharing(&self) -> bool {
        self.left > 0
    }

    /// Notes a slow batch that one thread has solved.
    pub fn note_alone(&mut self, took: Duration) {
        self.waited += 1;
        if self.waited > self.wait {
            *self = Self { alone: took, left: SPELL, gains: 0, wait: self.wait, waited: 0 };
        }
    }

    pub fn note_shared(&mut self, took: Duration) {
        self.gains += u32::from(took < self.alone);
        self.left -= 1;
        if self.left == 0 {
            self.wait = if 2 * self.gains > SPELL { 0 } else { (2 * self.wait + 1).min(LONGEST_WAIT) };
        }
    }
}
