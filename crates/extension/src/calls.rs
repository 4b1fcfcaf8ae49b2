//! Runs work without the interpreter's lock, so that Ctrl-C stops it.
//!
//! Python runs its signal handlers only when its own thread asks. So long work goes to another thread, while the
//! caller's waits and asks. That costs more than a law's answer does, and a question is therefore first tried on the
//! caller's thread, for a moment.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use lastmove::session::{Options, STACK, Topic};
use lastmove::{Budget, Error, Game, Limit, Result, Session};
use pyo3::prelude::*;

/// The longest that Ctrl-C waits.
const MOMENT: Duration = Duration::from_millis(50);
/// Enough to read a position and run a law. Rules that need more find it themselves.
const STACK_FOR_LAW: usize = 2 << 20;

/// Runs `work` on another thread. The outer error is what a signal's handler has raised.
pub fn watched<T: Send>(
    py: Python<'_>,
    budget: &Budget,
    work: impl FnOnce() -> Result<T> + Send,
) -> PyResult<Result<T>> {
    py.detach(|| {
        thread::scope(|scope| {
            let (running, finished) = mpsc::channel::<()>();
            let work = move || {
                let _running = running;
                work()
            };
            let Ok(worker) = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work) else {
                return Ok(Err(Limit::Memory.into()));
            };
            while finished.recv_timeout(MOMENT) == Err(RecvTimeoutError::Timeout) {
                // A daemon thread can outlive the interpreter.
                let signals = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
                signals.inspect_err(|_| budget.stop(Limit::Interrupt))?;
            }
            Ok(worker.join().unwrap_or_else(|panic| resume_unwind(panic)))
        })
    })
}

/// A game's sessions. Each keeps what it has learnt, and there are as many as there have been calls at one time.
pub struct Sessions {
    pub game: Game,
    pub budget: Budget,
    options: Options,
    idle: Mutex<Vec<Idle>>,
}

struct Idle {
    session: Session,
    /// Whether its budget is a moment's. Quick questions share one, since each starts a timer.
    has_moment: bool,
}

impl Sessions {
    pub fn new(game: Game, options: Options, budget: Budget) -> Self {
        Self { game, budget, options, idle: Mutex::default() }
    }

    /// Does `work` with a session, for at most `time`.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        time: Option<Duration>,
        work: impl FnOnce(&mut Session) -> Result<T> + Send,
    ) -> PyResult<Result<T>> {
        let budget = self.budget.slice(time);
        watched(py, &budget, || {
            let idle = self.idle().pop();
            let mut session =
                idle.map_or_else(|| Session::new(&self.game, self.options, &budget), |it| Ok(it.session))?;
            session.set_budget(&budget);
            let result = work(&mut session);
            self.keep(Idle { session, has_moment: false }, &result);
            result
        })
    }

    /// The same for a question about `topic`, which is often quick. It may be asked twice.
    pub fn ask<T: Send>(
        &self,
        py: Python<'_>,
        time: Option<Duration>,
        topic: Topic,
        work: impl Fn(&mut Session) -> Result<T> + Sync,
    ) -> PyResult<Result<T>> {
        let attempt = || {
            let Idle { mut session, has_moment } = self.idle().pop()?;
            if !has_moment || session.budget().check().is_err() {
                session.set_budget(&self.budget.slice(Some(MOMENT)));
            }
            let stack = if session.has_law(topic) { STACK_FOR_LAW } else { STACK };
            let result = stacker::maybe_grow(stack, STACK, || work(&mut session));
            self.keep(Idle { session, has_moment: true }, &result);
            Some(result).filter(|result| !matches!(result, Err(Error::Limit(Limit::Time))))
        };
        match py.detach(attempt) {
            Some(result) => Ok(result),
            None => py.check_signals().and_then(|()| self.run(py, time, &work)),
        }
    }

    /// A session that has filled the memory would leave none for the next call.
    fn keep<T>(&self, idle: Idle, result: &Result<T>) {
        if !matches!(result, Err(Error::Limit(Limit::Memory))) {
            self.idle().push(idle);
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Idle>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
