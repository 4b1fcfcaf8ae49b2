//! The options that several commands share.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::sync::LazyLock;
use std::time::Duration;

use bytesize::ByteSize;
use clap::{Args, ValueEnum, ValueHint};
use lastmove_game::{Budget, Error, Goal, notation};
use lastmove_rules::Settings;
use lastmove_session::{MOST_THREADS, Options};

use super::address_space;

/// Which game, and what the work on it may use. Open it with [`Console::open`](super::Console::open).
#[derive(Args)]
pub struct GameArgs {
    /// A game file, a built-in game (see `lastmove list`), a code such as 0.77 or 0.3F, or subtract:1,3,4
    #[arg(id = "game", value_name = "GAME", value_hint = ValueHint::FilePath)]
    pub name: String,
    /// Replace a constant of the game file. With a range, as in K=1..9, find, solve and table --summary give a row for
    /// each game
    #[arg(long, value_name = "NAME=VALUE", value_parser = constant, help_heading = "Rules")]
    set: Vec<(String, Setting)>,
    /// Play misère: a player who cannot move wins
    #[arg(long, help_heading = "Rules")]
    misere: bool,
    /// Say on standard error which solver is chosen, and why a faster one is not
    #[arg(short, long, help_heading = "Method")]
    pub verbose: bool,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Clone)]
enum Setting {
    Python(String),
    Range(RangeInclusive<i64>),
}

impl GameArgs {
    /// Those that hold for every game of a family.
    pub fn settings(&self) -> Settings {
        let python = |(name, setting): &(String, Setting)| match setting {
            Setting::Python(value) => Some((name.clone(), value.clone())),
            Setting::Range(_) => None,
        };
        Settings { constants: self.set.iter().filter_map(python).collect(), misere: self.misere }
    }

    /// The constants that are given a range.
    pub fn ranges(&self) -> Vec<(String, RangeInclusive<i64>)> {
        let range = |(name, setting): &(String, Setting)| match setting {
            Setting::Range(range) => Some((name.clone(), range.clone())),
            Setting::Python(_) => None,
        };
        self.set.iter().filter_map(range).collect()
    }

    pub fn is_family(&self) -> bool {
        !self.ranges().is_empty()
    }
}

/// A game, and where its answers may come from. Open it with [`Console::engine`](super::Console::engine).
#[derive(Args)]
pub struct EngineArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// Answer by search alone, with no law and no period
    #[arg(long, help_heading = "Method")]
    search: bool,
    /// Also answer from a law that is checked but not proved, such as the file's own `wins`
    #[arg(long, conflicts_with = "search", help_heading = "Method")]
    trust: bool,
}

impl EngineArgs {
    pub fn options(&self) -> Options {
        self.options_for(self.game.limits.threads())
    }

    pub fn options_for(&self, threads: usize) -> Options {
        Options { search_only: self.search, trust: self.trust, threads: Some(threads) }
    }
}

/// What to find out beyond who wins.
#[derive(Args)]
pub struct GoalArgs {
    /// Give Grundy values too
    #[arg(long)]
    grundy: bool,
    /// Give the length of play too, where the winner hurries and the loser delays
    #[arg(long, conflicts_with = "grundy")]
    remoteness: bool,
}

impl GoalArgs {
    pub fn goal(&self) -> Goal {
        if self.remoteness { Goal::Remoteness } else { Goal::grundy_if(self.grundy) }
    }
}

/// What a law speaks of: by default the file's `answer`, or the score, or who wins.
#[derive(Args)]
pub struct LawArgs {
    /// The law gives the Grundy value, and not only who wins
    #[arg(long)]
    grundy: bool,
    /// The law says who wins, and not the score or the file's `answer`
    #[arg(long, conflicts_with = "grundy")]
    wins: bool,
}

impl LawArgs {
    pub fn goal(&self) -> Option<Goal> {
        (self.grundy || self.wins).then_some(Goal::grundy_if(self.grundy))
    }
}

/// What a run may use. [`Console::budget`](super::Console::budget) starts the clock.
#[derive(Args)]
pub struct Limits {
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Limits")]
    pub time: Option<Duration>,
    /// Use at most this much memory, such as 512M or 4G [default: half of what this process may use]
    #[arg(long, value_name = "SIZE", value_parser = bytes, help_heading = "Limits")]
    pub memory: Option<usize>,
    /// Use this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads, help_heading = "Limits")]
    pub threads: Option<NonZeroUsize>,
}

impl Limits {
    pub fn untimed(&self) -> Self {
        Self { time: None, ..*self }
    }

    /// The memory limit in bytes.
    pub fn memory(&self) -> usize {
        self.memory.unwrap_or_else(lastmove_session::default_memory).min(address_space::room())
    }

    /// As many as are wanted, or as `ulimit -v` leaves room for: search and the kernels each have a stack for every one.
    pub fn threads(&self) -> usize {
        let wanted = self.threads.map_or_else(cores, NonZeroUsize::get);
        wanted.min(address_space::room() / (2 * Budget::LEAST_STACK)).max(1)
    }
}

/// The value of `--format` for commands that print no table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

fn constant(text: &str) -> Result<(String, Setting), String> {
    match text.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
        Some((name, value)) if !name.is_empty() && !value.is_empty() => {
            Ok((name.to_owned(), setting(value).map_err(|error| error.to_string())?))
        }
        _ => Err("write NAME=VALUE, such as K=5".into()),
    }
}

fn setting(value: &str) -> Result<Setting, Error> {
    match value.split_once("..").filter(|_| !value.contains(['\'', '"']) && !value.contains("...")) {
        Some((low, high)) => match notation::integer(low)?..=notation::integer(high)? {
            range if range.is_empty() => Err(Error::Input("the range is empty; write its lower end first".into())),
            range => Ok(Setting::Range(range)),
        },
        None => notation::exact_python(value).map(Setting::Python),
    }
}

/// Reads a positive number of seconds.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.strip_suffix('s').unwrap_or(text).parse().ok();
    let time = number.and_then(|number| Duration::try_from_secs_f64(number).ok());
    time.filter(|time| !time.is_zero()).ok_or("write a positive number of seconds, such as 10 or 0.5")
}

/// The solver's default number of threads. Counting cores reads files, so it is done once.
pub fn cores() -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| lastmove_solve::Options::default().threads);
    *CORES
}

fn threads(text: &str) -> Result<NonZeroUsize, String> {
    text.parse()
        .ok()
        .filter(|count: &NonZeroUsize| count.get() <= MOST_THREADS)
        .ok_or_else(|| format!("write a number from 1 to {MOST_THREADS}"))
}

fn bytes(text: &str) -> Result<usize, &'static str> {
    match text.parse::<ByteSize>() {
        Ok(size) if size >= ByteSize::mb(1) => Ok(size.as_u64().try_into().unwrap_or(usize::MAX)),
        _ => Err("write a size of at least 1M with its unit, such as 512M or 4G"),
    }
}
