//! The games that one file gives as some of its constants run over ranges, and work on all of them at once.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use itertools::Itertools;
use lastmove_game::{Budget, Error, Limit, Result};
use lastmove_rules::{Game, Settings, Source};

/// The compiler and the prover recurse over the user's expressions.
pub const STACK: usize = 32 << 20;
/// The most that a user can ask for.
pub const MOST_THREADS: usize = 1024;

pub struct Family {
    source: Source,
    settings: Settings,
    ranges: Vec<(String, RangeInclusive<i64>)>,
    size: usize,
}

/// What the work on a family may use.
pub struct Allowance<'a> {
    /// All the games share its memory, and stop with it.
    pub budget: &'a Budget,
    /// For each game, so that a hard one takes nothing from the others.
    pub time: Option<Duration>,
    pub threads: usize,
}

impl Family {
    /// The most games in one family.
    pub const LARGEST: usize = 1_000_000;

    /// `settings` hold for every game, and `ranges` give the constants that vary, the last one fastest.
    pub fn new(source: Source, settings: Settings, ranges: Vec<(String, RangeInclusive<i64>)>) -> Result<Self> {
        let names = ranges.iter().map(|range| &range.0).chain(settings.constants.iter().map(|it| &it.0).unique());
        if let Some(name) = names.duplicates().next() {
            return Err(Error::Input(format!("`{name}` is set twice")));
        }
        let size = ranges.iter().map(|(_, range)| length(range)).fold(1, usize::saturating_mul);
        if !(1..=Self::LARGEST).contains(&size) {
            return Err(Error::Input(format!("a family has from 1 to {} games", Self::LARGEST)));
        }
        Ok(Self { source, settings, ranges, size })
    }

    /// The constants that vary.
    pub fn ranges(&self) -> &[(String, RangeInclusive<i64>)] {
        &self.ranges
    }

    /// Does `work` on each game, with its budget and its number of threads. `row` gets the values of the constants and
    /// the result, in order, as soon as those before are done. An interruption is an error. The caller needs a stack of
    /// [`STACK`] bytes.
    pub fn sweep<T: Send, E: From<Error>>(
        &self,
        Allowance { budget, time, threads }: Allowance<'_>,
        work: impl Fn(&Game, &Budget, usize) -> Result<T> + Sync,
        mut row: impl FnMut(&[i64], Result<T>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (workers, next, running) = (threads.clamp(1, self.size), AtomicUsize::new(0), budget.slice(None));
        let result_of = |index| {
            let budget = running.slice(time);
            work(&self.compile(index, &budget)?, &budget, (threads / workers).max(1))
        };
        let mut give = |index, result| {
            budget.check().map_err(Error::from)?;
            row(&self.values(index), result)
        };
        if workers == 1 {
            // Under a limit on address space there may be no room for a second stack.
            return (0..self.size).try_for_each(|index| give(index, result_of(index)));
        }
        thread::scope(|scope| {
            let (sender, results) = mpsc::sync_channel(workers);
            for sender in std::iter::repeat_n(sender, workers) {
                let claimed = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                let mut indices = claimed.take_while(|&index| index < self.size && running.check().is_ok());
                let result_of = &result_of;
                let run = move || _ = indices.try_for_each(|index| sender.send((index, result_of(index))));
                thread::Builder::new().stack_size(STACK).spawn_scoped(scope, run).or(Err(Limit::Memory.into()))?;
            }
            let (mut early, mut given) = (BTreeMap::new(), 0);
            let ending = results.into_iter().try_for_each(|(index, result)| {
                early.insert(index, result);
                while let Some(result) = early.remove(&given) {
                    give(given, result)?;
                    given += 1;
                }
                Ok(())
            });
            running.stop(Limit::Interrupt);
            ending.and_then(|()| Ok(budget.check().map_err(Error::from)?))
        })
    }

    fn values(&self, mut index: usize) -> Vec<i64> {
        let mut values = vec![0; self.ranges.len()];
        for (value, (_, range)) in values.iter_mut().zip(&self.ranges).rev() {
            *value = range.start() + (index % length(range)) as i64;
            index /= length(range);
        }
        values
    }

    fn compile(&self, index: usize, budget: &Budget) -> Result<Game> {
        let mut settings = self.settings.clone();
        let values = self.ranges.iter().zip(self.values(index));
        settings.constants.extend(values.map(|((name, _), value)| (name.clone(), value.to_string())));
        Game::compile(self.source.clone(), &settings, budget)
    }
}

fn length(range: &RangeInclusive<i64>) -> usize {
    range.size_hint().0
}
