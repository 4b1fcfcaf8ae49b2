//! What a command is doing, as seen by the thread that watches it in ticks.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytesize::ByteSize;
use lastmove_game::Budget;

/// How many ticks the terminal is silent before progress is shown.
const QUIET_TICKS: usize = 5;

#[derive(Default)]
pub struct Activity {
    /// Zero, or one more than the ticks that a read has waited.
    waiting: AtomicUsize,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    /// How many columns the line on the terminal covers.
    width: usize,
    silent_ticks: usize,
}

impl Progress {
    /// What to write to put `text` in place of the line. The cursor is left at its start, so that the `^C` which a
    /// terminal echoes falls inside the line and is erased with it.
    fn replaced_by(&mut self, text: &str) -> String {
        let width = std::mem::replace(&mut self.width, text.len());
        format!("\r{text:width$}\r")
    }
}

impl Activity {
    /// Runs a read that may have to wait.
    pub fn wait<T>(&self, read: impl FnOnce() -> T) -> T {
        self.waiting.store(1, Relaxed);
        let result = read();
        self.waiting.store(0, Relaxed);
        result
    }

    /// Counts a tick against the read that is waiting, if there is one.
    pub fn ticks_waiting(&self) -> usize {
        self.waiting.fetch_update(Relaxed, Relaxed, |ticks| (ticks > 0).then_some(ticks + 1)).unwrap_or(0)
    }

    /// Counts a silent tick, and after a few draws the progress line.
    pub fn show_progress(&self, budget: &Budget) {
        let mut progress = self.lock();
        progress.silent_ticks += 1;
        if progress.silent_ticks >= QUIET_TICKS {
            let work = match budget.progress() {
                ..100_000 => "working".to_owned(),
                steps => format!("{:.1} million steps, {}", steps as f64 / 1e6, ByteSize(budget.memory_used() as u64)),
            };
            let spinner = ['-', '\\', '|', '/'][progress.silent_ticks % 4];
            let _ =
                io::stderr().write_all(progress.replaced_by(&format!("{spinner} {work} (Ctrl-C stops)")).as_bytes());
        }
    }

    pub fn clear_progress(&self) {
        let mut progress = self.lock();
        progress.silent_ticks = 0;
        if progress.width > 0 {
            let _ = io::stderr().write_all(progress.replaced_by("").as_bytes());
        }
    }

    fn lock(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_covers_the_last_and_leaves_the_cursor_at_its_start() {
        let mut progress = Progress::default();
        let written = ["10 steps", "busy", ""].map(|text| progress.replaced_by(text));
        assert_eq!(written, ["\r10 steps\r", "\rbusy    \r", "\r    \r"]);
    }
}
