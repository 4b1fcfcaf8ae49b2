//! When to leave a game of integers to the kernels.
//!
//! A table costs the same however easy the question, and search often ends at once. So search goes first, and a table
//! is made once search has spent a fraction of what the table would cost.

use std::ops::RangeInclusive;
use std::sync::OnceLock;
use std::time::Duration;

use lastmove_game::{Budget, Error, Goal, Position, Result, Sum};
use lastmove_kernels::{self as kernels, Decline, Kernels, Table};
use lastmove_rules::{Game, Machine};
use rayon::{ThreadPool, ThreadPoolBuilder};
use smallvec::SmallVec;

use crate::Answer;
use crate::reach::{self, Ranges, hull, joined};
use crate::search::{Finding, Search};

/// Less search than this, in moves, is quicker than reading the rules for a kernel.
const LEAST_SEARCH: u64 = 1 << 14;
/// A table is made when search has listed one move for this many of its positions, with a tuned kernel.
const TUNED_SHARE: u64 = 256;
/// Without one, when search has listed one move for this many of the table's.
const PLAIN_SHARE: u64 = 64;
/// Or for this many, if it would have to visit most of the table anyway, or the last board has needed one too.
const DENSE_SHARE: u64 = 512;
/// While it settles each question quickly, the questions may end at any time. So it lists this many times as many.
const SETTLED_DELAY: u64 = 4;
/// A smaller table is filled sooner than its best order is found.
const LEAST_ORDERED: u64 = 1 << 12;

/// Guesses try positions that play never reaches, where the rules may well run for ever. So one may take this long.
const GUESS_TIME: Duration = Duration::from_secs(1);
/// The table of a guessed box may take this long, and some more for each move.
const LEAST_TABLE_TIME: Duration = Duration::from_secs(5);
const TIME_A_MOVE: Duration = Duration::from_micros(1);

pub struct Dense {
    kernels: Kernels,
    misere: bool,
    threads: usize,
    /// Made when a table is first wanted. `None` if the system has no threads to give.
    pool: OnceLock<Option<ThreadPool>>,
    outcomes: Shelf,
    values: Shelf,
}

#[derive(Default)]
struct Shelf {
    table: Option<Table>,
    /// The last region that the kernels finished or declined.
    tried: Option<Ranges>,
    /// The work of the search when they did.
    since: u64,
    reach: Reach,
    /// As [`reach::Guess::is_dense`].
    is_dense: bool,
    /// Whether a table was made on the board before this one. The questions of one run are much alike.
    follows_a_table: bool,
}

impl Shelf {
    /// Guesses how far play goes from `sum`.
    fn guess(&mut self, sum: &Sum, search: &mut Search) -> Result<()> {
        let guess = briefly(search, |machine, game| reach::guess(machine, game.fields(), sum))?;
        self.tried = self.tried.take().filter(|_| guess.beyond.is_none());
        let has_left_a_table = self.reach == Reach::Beyond;
        let ranges = guess.beyond.or_else(|| hull(sum).filter(|_| has_left_a_table));
        (self.reach, self.is_dense) = (ranges.map_or(Reach::Near, Reach::Guessed), guess.is_dense);
        Ok(())
    }
}

/// How far play goes beyond the questions.
#[derive(Default, PartialEq)]
enum Reach {
    #[default]
    Unknown,
    /// It stays between them and zero.
    Near,
    /// A table has been declined because it does not.
    Beyond,
    Guessed(Ranges),
}

impl Dense {
    pub fn new(game: &Game, threads: usize) -> Option<Self> {
        let (pool, outcomes, values) = Default::default();
        Some(Self { kernels: Kernels::new(game)?, misere: game.misere(), threads, pool, outcomes, values })
    }

    pub fn forget(&mut self) {
        (self.outcomes, self.values) = Default::default();
    }

    /// Moves to another board, when search has done this much `work` in all.
    pub fn play_on(&mut self, game: &Game, work: u64) {
        if let Some(kernels) = Kernels::new(game) {
            self.kernels = kernels;
        }
        for shelf in [&mut self.outcomes, &mut self.values] {
            *shelf = Shelf { since: work, follows_a_table: shelf.table.is_some(), ..Shelf::default() };
        }
    }

    /// About how many positions a table for `region` holds.
    pub fn size(&self, region: &[RangeInclusive<i64>]) -> u64 {
        self.kernels.size(region)
    }

    /// Whether all play from these positions is known to end.
    pub fn ends(&self, sum: &Sum) -> bool {
        let tables = || [&self.values.table, &self.outcomes.table].into_iter().flatten();
        let ends = |words: Vec<i64>| {
            tables().any(|table| table.get(&words).is_some_and(|answer| answer.grundy.is_some() || table.play_ends()))
        };
        sum.iter().all(|part| part.words().is_some_and(ends))
    }

    pub fn get(&self, position: &Position, goal: Goal) -> Option<Answer> {
        let mut tables = [&self.values.table, &self.outcomes.table]
            .into_iter()
            .take(if goal == Goal::Grundy && !self.misere { 1 } else { 2 })
            .flatten()
            .peekable();
        tables.peek()?;
        let words: SmallVec<[i64; 8]> = position.iter().map(|value| value.word()).collect::<Option<_>>()?;
        let answer = tables.find_map(|table| table.get(&words))?;
        Some(Answer { grundy: answer.grundy.filter(|_| goal == Goal::Grundy), ..answer })
    }

    pub fn finding(&self, sum: &Sum, goal: Goal) -> Option<Finding> {
        if let ([only], Goal::Wins) = (&sum[..], goal) {
            return self.get(only, goal).map(|answer| Finding::Outcome(answer.outcome));
        }
        let mut value = Some(0).filter(|_| !self.misere);
        for part in sum.iter() {
            value = value.zip(self.get(part, Goal::Grundy)?.grundy).map(|(a, b)| a ^ b);
        }
        (goal == Goal::Grundy || value.is_some()).then_some(Finding::Grundy(value))
    }

    /// Makes a table that holds the parts of `sum`, if search has gone on long enough to pay for one. It may have
    /// `settled` this question already.
    pub fn offer(&mut self, sum: &Sum, goal: Goal, settled: bool, search: &mut Search) -> Result<()> {
        let goal = if sum.len() > 1 { Goal::Grundy } else { goal };
        let shelf = if goal == Goal::Grundy { &mut self.values } else { &mut self.outcomes };
        let spent = search.work - shelf.since;
        if spent < LEAST_SEARCH || goal == Goal::Grundy && self.misere {
            return Ok(());
        }
        let Some(mut own) = hull(sum) else { return Ok(()) };
        if shelf.reach == Reach::Beyond {
            shelf.guess(sum, search)?;
        }
        let Shelf { tried, reach, is_dense, follows_a_table, .. } = &*shelf;
        if let Reach::Guessed(ranges) = reach {
            own = joined(&own, ranges);
        }
        // Doubling what is outgrown keeps a run of rising questions linear.
        let wider = tried
            .as_ref()
            .map(|tried| tried.iter().zip(&own).map(|(tried, own)| widen(tried, own)).collect::<Ranges>());
        if wider.is_some() && wider == *tried {
            return Ok(());
        }
        let modest = |wider: &Ranges| self.kernels.size(wider) / 8 <= self.kernels.size(&own);
        let region = wider.filter(modest).unwrap_or(own);
        let size = self.kernels.size(&region);
        let moves = size.saturating_mul(search.branching());
        if spent >= size / TUNED_SHARE && self.kernels.is_tuned(search.budget()) {
            return self.tabulate(region, goal, search);
        }
        // An outcome stops at a winning move, but a Grundy value needs every position that play reaches.
        let may_need_all = goal == Goal::Grundy && (*is_dense || *reach == Reach::Unknown);
        let share = if may_need_all || *follows_a_table { DENSE_SHARE } else { PLAIN_SHARE };
        if spent / if settled { SETTLED_DELAY } else { 1 } < moves / share {
            return Ok(());
        }
        if *reach == Reach::Unknown {
            shelf.guess(sum, search)?;
            return self.offer(sum, goal, settled, search);
        }
        let time = LEAST_TABLE_TIME + TIME_A_MOVE * moves.try_into().unwrap_or(u32::MAX);
        let time = (*reach != Reach::Near).then_some(time);
        self.tabulate_within(region, goal, time, search)
    }

    /// Replaces the table, unless the kernels decline.
    pub fn tabulate(&mut self, region: Ranges, goal: Goal, search: &mut Search) -> Result<()> {
        self.tabulate_within(region, goal, None, search)
    }

    fn tabulate_within(
        &mut self,
        region: Ranges,
        goal: Goal,
        time: Option<Duration>,
        search: &mut Search,
    ) -> Result<()> {
        let goal = if self.misere { Goal::Wins } else { goal };
        let is_ordered = self.size(&region) >= LEAST_ORDERED && !region.iter().any(RangeInclusive::is_empty);
        if is_ordered
            && !self.kernels.is_tuned(search.budget())
            && let Some(order) = briefly(search, |machine, game| reach::order(machine, game, &region))?
        {
            self.kernels.fill_in(&order);
        }
        let budget = search.budget();
        let allowed = if time.is_some() { budget.slice(time) } else { budget.clone() };
        let table = match self.install(budget, || self.kernels.table(&region, goal, &allowed)) {
            Err(Error::Limit(limit)) if time.is_some() && budget.check().is_ok() => Err(limit.into()),
            table => table?,
        };
        let shelf = if goal == Goal::Grundy { &mut self.values } else { &mut self.outcomes };
        shelf.since = search.work;
        if budget.check().is_ok() {
            shelf.tried = Some(region);
        }
        if matches!(table, Err(Decline::PlayLeavesTable)) && !matches!(shelf.reach, Reach::Guessed(_)) {
            shelf.reach = Reach::Beyond;
        }
        shelf.table = table.ok().or(shelf.table.take());
        Ok(())
    }

    /// The counts over a whole region, from a table of its own. `None` unless the kernels settle every position.
    pub fn summary(&mut self, region: Ranges, goal: Goal, search: &mut Search) -> Result<Option<kernels::Summary>> {
        self.forget();
        self.tabulate(region.clone(), goal, search)?;
        search.budget().check()?;
        let Some(table) = self.values.table.as_ref().or(self.outcomes.table.as_ref()) else { return Ok(None) };
        let budget = search.budget();
        self.install(budget, || table.summary(&region, budget))
    }

    fn install<T: Send>(&self, budget: &Budget, work: impl FnOnce() -> T + Send) -> T {
        let pool = ThreadPoolBuilder::new().num_threads(self.threads.max(1));
        let build = || pool.stack_size(budget.stack_for_each(self.threads)).build().ok();
        match self.pool.get_or_init(build) {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}

/// Makes a guess, or takes the default if that fails or takes too long.
fn briefly<T: Default>(search: &mut Search, guess: impl FnOnce(&mut Machine, &Game) -> Result<T>) -> Result<T> {
    let (game, budget) = (search.game().clone(), search.budget().clone());
    search.set_budget(&budget.slice(Some(GUESS_TIME)));
    let guessed = guess(search.machine(), &game).unwrap_or_default();
    search.set_budget(&budget);
    budget.check()?;
    Ok(guessed)
}

fn widen(old: &RangeInclusive<i64>, new: &RangeInclusive<i64>) -> RangeInclusive<i64> {
    let end = if new.end() > old.end() { old.end().saturating_mul(2).max(*new.end()) } else { *old.end() };
    *old.start().min(new.start())..=end
}
