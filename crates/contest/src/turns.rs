//! Lets threads that work side by side read and write in order.

use std::sync::{Condvar, Mutex, PoisonError};

/// A value that threads use strictly in the order of their turns. Every turn from the first on must be taken.
pub struct Turns<T> {
    state: Mutex<(u64, T)>,
    changed: Condvar,
}

impl<T> Turns<T> {
    pub fn new(first: u64, value: T) -> Self {
        Self { state: Mutex::new((first, value)), changed: Condvar::new() }
    }

    /// Waits for all earlier turns, then runs `act`.
    pub fn take<R>(&self, turn: u64, act: impl FnOnce(&mut T) -> R) -> R {
        let state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let mut state = self.changed.wait_while(state, |(now, _)| *now != turn).unwrap_or_else(PoisonError::into_inner);
        state.0 += 1;
        self.changed.notify_all();
        act(&mut state.1)
    }

    pub fn into_inner(self) -> T {
        self.state.into_inner().unwrap_or_else(PoisonError::into_inner).1
    }
}
