//! A command's surroundings: its budget, Ctrl-C, the progress line, and the report of a failure.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{process, thread};

use anstyle::AnsiColor;
use bytesize::ByteSize;
use lastmove_contest::Layout;
use lastmove_game::{Budget, Error, Limit};
use lastmove_laws::Engine;
use lastmove_rules::{Game, Source, catalog};
use lastmove_session::{STACK, Session};
use tracing::info;

use super::activity::Activity;
use super::exit::{Exit, Failure, Result};
use super::log;
use super::options::{EngineArgs, GameArgs, Limits, cores};
use super::streams::{Input, Output};

const TICK: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Console {
    budget: OnceLock<Budget>,
    /// The game file that faults refer to.
    source: OnceLock<Source>,
    activity: Arc<Activity>,
    terminated: Arc<AtomicBool>,
}

impl Console {
    /// Runs `command` on a large stack, while another thread shows progress.
    pub fn supervise(command: impl FnOnce(&Self) -> Result<Exit>) -> Exit {
        let console = &Self::default();
        let ending = thread::scope(|scope| {
            let (_running, finished) = mpsc::channel::<()>();
            let watch = move || {
                while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    console.tick();
                }
            };
            thread::Builder::new().spawn_scoped(scope, watch).or(Err(Limit::Memory))?;
            stacker::grow(STACK, || command(console))
        });
        console.activity.clear_progress();
        ending.unwrap_or_else(|failure| console.report(&failure))
    }

    /// Starts the clock. From here on Ctrl-C stops the budget rather than the process, and long work shows progress.
    pub fn budget(&self, limits: &Limits) -> Result<Budget> {
        let threads = limits.threads();
        if threads != cores() {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
            pool.map_err(|error| Failure::input(format!("cannot start {threads} threads: {error}")))?;
        }
        let budget = self.budget.get_or_init(|| Budget::new(limits.time, limits.memory()));
        let (stopped, activity) = (budget.clone(), self.activity.clone());
        // Without a handler, Ctrl-C still ends the process.
        let _ = ctrlc::set_handler(move || match stopped.check() {
            Ok(()) => stopped.stop(Limit::Interrupt),
            // A second Ctrl-C waits for nothing.
            Err(_) => {
                activity.clear_progress();
                process::exit(Exit::Unsettled as i32)
            }
        });
        Ok(budget.clone())
    }

    /// Makes `kill`, Ctrl-\ and a closed terminal stop the budget as Ctrl-C does, for a command that has children to end.
    pub fn outlive_termination(&self) {
        #[cfg(unix)]
        {
            use signal_hook::consts::{SIGHUP, SIGQUIT, SIGTERM};
            // Under `nohup` a hang-up must stay ignored, and there standard error is no terminal.
            for signal in [SIGTERM, SIGQUIT].into_iter().chain(io::stderr().is_terminal().then_some(SIGHUP)) {
                let _ = signal_hook::flag::register(signal, self.terminated.clone());
            }
        }
    }

    /// Finds a game's file. Later failures of its rules are shown against its text.
    pub fn source(&self, game: &GameArgs) -> Result<Source> {
        if game.verbose {
            log::start(self.activity.clone());
        }
        let source = catalog::open(&game.name)?;
        Ok(self.source.get_or_init(|| source).clone())
    }

    /// Finds and compiles a game.
    pub fn open(&self, game: &GameArgs, budget: &Budget) -> Result<Game> {
        if game.is_family() {
            return Err(Failure::input(
                "--set takes a range only in `find`, `table --summary`, and `solve` with one position",
            ));
        }
        let game = Game::compile(self.source(game)?, &game.settings(), budget)?;
        info!(target: "lastmove", "read the rules; the memory limit is {}", ByteSize(budget.memory_limit() as u64));
        self.notes(game.notes());
        Ok(game)
    }

    /// The layout of the game's input. The user is told of any doubt about it.
    pub fn layout(&self, game: &Game) -> Result<Layout> {
        let layout = Layout::of(game)?;
        self.notes(layout.notes());
        Ok(layout)
    }

    fn notes(&self, notes: &[String]) {
        notes.iter().for_each(|note| self.note(format!("note: {note}")));
    }

    /// Starts the clock and opens the game, ready for questions.
    pub fn session(&self, args: &EngineArgs) -> Result<Session> {
        let budget = self.budget(&args.game.limits)?;
        Ok(Session::new(&self.open(&args.game, &budget)?, args.options(), &budget)?)
    }

    /// The same for a contest's commands, which drive the engine themselves.
    pub fn engine(&self, args: &EngineArgs) -> Result<Engine> {
        let budget = self.budget(&args.game.limits)?;
        Ok(Engine::new(&self.open(&args.game, &budget)?, args.options(), &budget)?)
    }

    /// Standard output, buffered. Flush it before waiting for input and before returning.
    pub fn output(&self) -> Output {
        Output::new(self.activity.clone())
    }

    /// The bytes of a file, or of standard input for `-`. A limit or Ctrl-C ends the run even while a read waits.
    pub fn input(&self, path: &Path) -> Result<Input> {
        Input::open(path, self.activity.clone())
    }

    /// Writes a line to standard error.
    pub fn note(&self, text: impl std::fmt::Display) {
        self.activity.clear_progress();
        let _ = writeln!(anstream::stderr(), "{text}");
    }

    fn tick(&self) {
        let Some(budget) = self.budget.get() else { return };
        if self.terminated.load(Relaxed) {
            budget.stop(Limit::Interrupt);
        }
        let waited = self.activity.ticks_waiting();
        match budget.check() {
            // After a time limit the rest of the input is still answered with "unknown", so a slow pipe gets a second.
            Err(limit) if waited > if limit == Limit::Interrupt { 0 } else { 10 } => {
                process::exit(self.report(&limit.into()) as i32)
            }
            Ok(()) if waited == 0 && io::stderr().is_terminal() => self.activity.show_progress(budget),
            _ => {}
        }
    }

    /// Writes a failure to standard error, and returns the exit code that goes with it.
    pub fn report(&self, failure: &Failure) -> Exit {
        let red = AnsiColor::BrightRed.on_default().bold();
        match (failure, self.source.get()) {
            (Failure::Output(error), _) if error.kind() == ErrorKind::BrokenPipe => return Exit::Done,
            (Failure::Output(error), _) => self.note(format!("{red}error{red:#}: cannot write the output: {error}")),
            (Failure::Game(Error::Limit(limit)), _) => {
                self.note(if *limit == Limit::Interrupt { "interrupted".into() } else { format!("unknown: {limit}") });
                return Exit::Unsettled;
            }
            (Failure::Game(Error::Rules(fault)), Some(source)) => self.note(source.render(fault, true)),
            (Failure::Game(error), _) => self.note(format!("{red}error{red:#}: {error}")),
        }
        Exit::Bad
    }
}
