//! Answers an input case by case.
//!
//! Cases that share their work stay on one engine. Those with a board each share none, so threads take them as they
//! come. An answer that is ready before its turn waits for those before it, while its thread goes on.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError, RwLock};
use std::thread::{self, Scope};

use lastmove_game::{Budget, Error, Limit, Position, Result};
use lastmove_laws::Engine;
use lastmove_solve::Oracle;

use super::Reading;
use crate::Layout;
use crate::input::{Asked, Batch, Reader};

/// Threads stop running ahead of a slow case when the answers that wait for it take this many bytes.
const MOST_WAITING: usize = 16 << 20;
/// Answers are passed on when there are this many bytes of them, and before waiting for input.
const PIECE: usize = 1 << 16;

pub fn judge<E: From<Error> + Send>(
    engine: &mut Engine,
    layout: &Layout,
    reader: &Reader,
    first: Batch,
    reading: Reading,
    write: impl FnMut(&[u8]) -> Result<(), E> + Send,
) -> Result<(), E> {
    let whole = engine.budget().clone();
    let printer =
        Printer { write, next: 1, waiting: BTreeMap::new(), bytes_waiting: 0, text: Vec::new(), ending: Ok(()) };
    let team = Team {
        layout,
        reader,
        reading,
        budget: whole.slice(None),
        batch: Mutex::new(first),
        printer: Mutex::new(printer),
        printed: Condvar::new(),
        helpers: AtomicUsize::new(0),
        memory: RwLock::new(()),
    };
    engine.set_budget(&team.budget);
    thread::scope(|scope| team.work(engine, scope));
    engine.set_budget(&whole);
    team.printer.into_inner().unwrap_or_else(PoisonError::into_inner).ending
}

struct Team<'a, 'r, W, E> {
    layout: &'a Layout,
    reader: &'a Reader<'r>,
    reading: Reading,
    /// Stopped at the first error, which ends the work on all later cases.
    budget: Budget,
    batch: Mutex<Batch>,
    printer: Mutex<Printer<W, E>>,
    printed: Condvar,
    /// How many threads have been asked for.
    helpers: AtomicUsize,
    /// Shared while a case is answered. A case that needs all the memory holds it alone.
    memory: RwLock<()>,
}

/// A case to answer, or the error that stands in its place.
struct Job {
    number: u64,
    case: Result<Asked>,
    /// Whether the next case has yet to be read.
    is_last_at_hand: bool,
    is_last: bool,
}

impl<W: FnMut(&[u8]) -> Result<(), E> + Send, E: From<Error> + Send> Team<'_, '_, W, E> {
    fn work<'s>(&'s self, engine: &mut Engine, scope: &'s Scope<'s, '_>) {
        while let Some(Job { number, case, is_last_at_hand, is_last }) = self.next_job() {
            if engine.has_board() && !is_last {
                self.recruit(engine, scope);
            }
            let text = case.and_then(|case| {
                let lines = self.answer(engine, &case.question).map_err(|error| case.locate(error))?;
                let mut text = Vec::new();
                self.layout.output.write_line(number, &lines.join("\n"), &mut text);
                Ok(text)
            });
            self.print(number, Ready { text, flushes: is_last_at_hand });
        }
    }

    fn next_job(&self) -> Option<Job> {
        let mut batch = self.batch.lock().unwrap_or_else(PoisonError::into_inner);
        while self.printer.lock().unwrap_or_else(PoisonError::into_inner).ending.is_ok() {
            let number = batch.before + 1;
            if let Some(case) = batch.pop(self.layout, &self.budget).or_else(|| batch.error.take().map(Err)) {
                let is_last_at_hand = batch.count == 0;
                return Some(Job { number, case, is_last_at_hand, is_last: is_last_at_hand && batch.is_last });
            }
            if self.reading.typed && batch.is_last || !self.reader.fill(&mut batch) {
                break;
            }
        }
        None
    }

    /// Starts another thread, if one may be. One that cannot start is not needed: those that run take all the cases.
    fn recruit<'s>(&'s self, engine: &Engine, scope: &'s Scope<'s, '_>) {
        let one_more = |helpers| Some(helpers + 1).filter(|&helpers| helpers < self.reading.threads);
        if self.helpers.fetch_update(Relaxed, Relaxed, one_more).is_ok()
            && let Ok(mut fork) = engine.fork()
        {
            let stack = self.budget.stack_for_each(self.reading.threads);
            drop(thread::Builder::new().stack_size(stack).spawn_scoped(scope, move || self.work(&mut fork, scope)));
        }
    }

    /// A case that runs out of memory in company is tried again alone, so that threads do not change the output.
    fn answer(&self, engine: &mut Engine, question: &Position) -> Result<Vec<String>> {
        let try_and_tidy = |engine: &mut Engine| {
            let lines = engine.printed(question);
            let is_crowded = self.budget.memory_used() > self.budget.memory_limit() / 8;
            if self.helpers.load(Relaxed) > 0 && (is_crowded || lines.is_err()) {
                engine.solver().forget();
            }
            lines
        };
        let in_company = self.memory.read();
        let lines = try_and_tidy(engine);
        drop(in_company);
        if self.helpers.load(Relaxed) == 0 || lines != Err(Limit::Memory.into()) {
            return lines;
        }
        let _alone = self.memory.write();
        try_and_tidy(engine)
    }

    fn print(&self, number: u64, ready: Ready) {
        let mut printer = self.printer.lock().unwrap_or_else(PoisonError::into_inner);
        let was_full = printer.is_full();
        printer.take(number, ready);
        if printer.ending.is_err() {
            self.budget.stop(Limit::Interrupt);
        }
        if was_full {
            self.printed.notify_all();
        }
        // The case that all wait for is in the hands of a thread that is not here.
        drop(self.printed.wait_while(printer, |printer| printer.is_full() && printer.next <= number));
    }
}

/// What is printed for a case.
struct Ready {
    text: Result<Vec<u8>>,
    flushes: bool,
}

impl Ready {
    fn bytes(&self) -> usize {
        2 * size_of::<Self>() + self.text.as_ref().map_or(0, Vec::capacity)
    }
}

/// Passes answers on in the order of their cases, up to the first error.
struct Printer<W, E> {
    write: W,
    /// The number of the first case that is not printed.
    next: u64,
    waiting: BTreeMap<u64, Ready>,
    bytes_waiting: usize,
    /// Answers in order that have not been passed on.
    text: Vec<u8>,
    ending: Result<(), E>,
}

impl<W: FnMut(&[u8]) -> Result<(), E>, E: From<Error>> Printer<W, E> {
    fn is_full(&self) -> bool {
        self.ending.is_ok() && self.bytes_waiting > MOST_WAITING
    }

    fn take(&mut self, number: u64, ready: Ready) {
        self.bytes_waiting += ready.bytes();
        self.waiting.insert(number, ready);
        while self.ending.is_ok()
            && let Some(ready) = self.waiting.remove(&self.next)
        {
            (self.next, self.bytes_waiting) = (self.next + 1, self.bytes_waiting - ready.bytes());
            let answered = ready.text.map(|text| self.text.extend(text));
            if ready.flushes || answered.is_err() || self.text.len() >= PIECE {
                self.ending = (self.write)(&self.text).and(answered.map_err(E::from));
                self.text.clear();
            }
        }
    }
}
