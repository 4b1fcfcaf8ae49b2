//! Limits on time, steps and memory, which every long loop polls and every large allocation is reserved against.

use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

/// The resource that ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[repr(u8)]
pub enum Limit {
    #[error("the time limit was reached")]
    Time = 1,
    #[error("the memory limit was reached")]
    Memory,
    #[error("the run was interrupted")]
    Interrupt,
    /// A cap on steps or states that an algorithm sets for itself.
    #[error("the work is too large")]
    Work,
    /// A listing passed over candidates that are unlike all the valid questions before them.
    #[error("there are too many candidates to ask `valid` about each, so some rows may be missing")]
    Candidates,
}

/// The time and memory that a piece of work may use. Clones share both.
///
/// Checking costs one load, so inner loops and generated code can afford it.
#[derive(Clone, Debug)]
pub struct Budget(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    /// Zero or [`Budget::COUNTING`] while work may go on, else a [`Limit`].
    stop: AtomicU8,
    memory: Memory,
    progress: Arc<AtomicUsize>,
    count: Option<StepCount>,
    slices: Mutex<Vec<Weak<Shared>>>,
    /// Dropping this wakes and ends the timer's thread.
    timer: OnceLock<mpsc::Sender<()>>,
    deadline: Option<Instant>,
    /// Keeps the timer of the budget that this one is a slice of alive.
    whole: Option<Budget>,
}

#[derive(Clone, Debug)]
struct Memory {
    limit: usize,
    used: Arc<AtomicUsize>,
}

/// What a [counted](Budget::counted) budget has in the place of a clock.
#[derive(Clone, Debug)]
struct StepCount {
    taken: Arc<AtomicU64>,
    /// The budget stops once this many are taken.
    most: u64,
}

/// The steps that one position costs a table or a memo, beside running the rules.
const STEPS_A_POSITION: u64 = 12;

/// When a counted slice of this length stops even with steps left. Only work that fails to count itself gets so far.
fn backstop(time: Duration) -> Duration {
    time.saturating_mul(50).saturating_add(Duration::from_secs(10))
}

/// Tells how long some work has taken, by the clock or the count of the budget that made it.
pub struct Stopwatch {
    began: Instant,
    count: Option<(Arc<AtomicU64>, u64)>,
}

impl Stopwatch {
    pub fn elapsed(&self) -> Duration {
        match &self.count {
            Some((taken, before)) => Duration::from_nanos(taken.load(Relaxed) - before),
            None => self.began.elapsed(),
        }
    }
}

impl Budget {
    /// The [flag](Budget::flag) of a counted budget while work may go on.
    pub const COUNTING: u8 = 0x80;
    /// The least that [`Budget::stack_for_each`] gives.
    pub const LEAST_STACK: usize = 8 << 20;

    pub fn new(time: Option<Duration>, memory: usize) -> Self {
        Self::start(time, Memory { limit: memory, used: Arc::default() }, None, None)
    }

    pub fn unlimited() -> Self {
        Self::new(None, usize::MAX)
    }

    /// A part of this budget: it stops when this one does, or after `time`, and draws on the same memory.
    /// Stopping the slice leaves this budget running.
    pub fn slice(&self, time: Option<Duration>) -> Self {
        self.slice_with_room(time, usize::MAX)
    }

    /// A slice that may take at most `bytes` more than are in use now.
    pub fn slice_with_room(&self, time: Option<Duration>, bytes: usize) -> Self {
        let limit = self.memory_used().saturating_add(bytes).min(self.memory_limit());
        let memory = Memory { limit, ..self.0.memory.clone() };
        let Some(StepCount { taken, most }) = &self.0.count else { return self.part(time, memory, None) };
        let steps = time.and_then(|time| u64::try_from(time.as_nanos()).ok()).unwrap_or(u64::MAX);
        let most = taken.load(Relaxed).saturating_add(steps).min(*most);
        let slice = self.part(None, memory, Some(StepCount { taken: taken.clone(), most }));
        if let Some(time) = time {
            slice.stop_after(backstop(time), Limit::Work);
        }
        slice
    }

    /// A slice whose own slices are timed by a count of steps, so that they end at the same point on every machine and
    /// under any load. A step stands for a nanosecond, and such a slice stops with [`Limit::Work`]. The time limit of
    /// this budget is still a clock.
    pub fn counted(&self) -> Self {
        let count = self.0.count.clone().unwrap_or_else(|| StepCount { taken: Arc::default(), most: u64::MAX });
        self.part(None, self.0.memory.clone(), Some(count))
    }

    fn part(&self, time: Option<Duration>, memory: Memory, count: Option<StepCount>) -> Self {
        let slice = Self::start(time, memory, count, Some(self.clone()));
        let mut slices = self.0.slices.lock().unwrap_or_else(PoisonError::into_inner);
        slices.retain(|slice| slice.strong_count() > 0);
        slices.push(Arc::downgrade(&slice.0));
        if let Err(limit) = self.check() {
            slice.stop(limit);
        }
        slice
    }

    fn start(time: Option<Duration>, memory: Memory, count: Option<StepCount>, whole: Option<Self>) -> Self {
        let (slices, timer) = Default::default();
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        let stop = AtomicU8::new(if count.is_some() { Self::COUNTING } else { 0 });
        let progress = whole.as_ref().map(|whole| whole.0.progress.clone()).unwrap_or_default();
        let budget = Self(Arc::new(Shared { stop, memory, progress, count, slices, timer, deadline, whole }));
        if let Some(time) = time {
            budget.stop_after(time, Limit::Time);
        }
        budget
    }

    fn stop_after(&self, time: Duration, why: Limit) {
        let (alive, dropped) = mpsc::channel();
        let shared = Arc::downgrade(&self.0);
        let timer = thread::Builder::new().stack_size(64 << 10).spawn(move || {
            if let (Err(RecvTimeoutError::Timeout), Some(shared)) = (dropped.recv_timeout(time), shared.upgrade()) {
                Self(shared).stop(why);
            }
        });
        self.0.timer.get_or_init(|| alive);
        if timer.is_err() {
            self.stop(Limit::Memory);
        }
    }

    /// Makes every later check fail. The first reason given stays.
    pub fn stop(&self, why: Limit) {
        let _ =
            self.0.stop.fetch_update(Relaxed, Relaxed, |flag| matches!(flag, 0 | Self::COUNTING).then_some(why as u8));
        let slices = self.0.slices.lock().unwrap_or_else(PoisonError::into_inner);
        slices.iter().filter_map(Weak::upgrade).for_each(|slice| Self(slice).stop(why));
    }

    #[inline]
    pub fn check(&self) -> Result<(), Limit> {
        match self.0.stop.load(Relaxed) {
            0 | Self::COUNTING => Ok(()),
            1 => Err(Limit::Time),
            2 => Err(Limit::Memory),
            3 => Err(Limit::Interrupt),
            _ => Err(Limit::Work),
        }
    }

    /// Takes steps from a counted budget. Any other ignores them.
    #[inline]
    pub fn spend(&self, steps: u64) {
        let Some(count) = &self.0.count else { return };
        let taken = count.taken.fetch_add(steps, Relaxed).saturating_add(steps);
        let is_spent = |budget: &&Self| budget.0.count.as_ref().is_some_and(|count| taken >= count.most);
        if let Some(widest) = std::iter::successors(Some(self), |it| it.0.whole.as_ref()).take_while(is_spent).last() {
            widest.stop(Limit::Work);
        }
    }

    /// `None` unless the budget is counted.
    #[inline]
    pub fn steps_left(&self) -> Option<u64> {
        self.0.count.as_ref().map(|count| count.most.saturating_sub(count.taken.load(Relaxed)))
    }

    pub fn stopwatch(&self) -> Stopwatch {
        let count = self.0.count.as_ref().map(|count| (count.taken.clone(), count.taken.load(Relaxed)));
        Stopwatch { began: Instant::now(), count }
    }

    /// The byte that generated code polls: zero or [`Budget::COUNTING`] while work may go on.
    pub fn flag(&self) -> &AtomicU8 {
        &self.0.stop
    }

    /// Counts `bytes` against the memory limit until the reservation is dropped. Call it before allocating.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation, Limit> {
        let mut reservation = self.reservation();
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    /// A reservation of nothing, to be grown.
    pub fn reservation(&self) -> Reservation {
        Reservation { memory: self.0.memory.clone(), bytes: 0 }
    }

    /// Whether this budget, or one that it is a slice of, stops by the clock.
    pub fn has_time_limit(&self) -> bool {
        self.0.deadline.is_some() || self.0.whole.as_ref().is_some_and(Self::has_time_limit)
    }

    /// How long it is until then.
    pub fn time_left(&self) -> Option<Duration> {
        let own = self.0.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        own.into_iter().chain(self.0.whole.as_ref().and_then(Self::time_left)).min()
    }

    pub fn memory_limit(&self) -> usize {
        self.0.memory.limit
    }

    /// The size of stack for each of `threads` that run a game's rules, which may recurse. Stacks are not counted, as
    /// few of their pages are touched, but under `ulimit -v` they take addresses that the memory limit relies on.
    pub fn stack_for_each(&self, threads: usize) -> usize {
        (self.memory_limit() / (2 * threads.max(1))).clamp(Self::LEAST_STACK, 64 << 20)
    }

    pub fn memory_used(&self) -> usize {
        self.0.memory.used.load(Relaxed)
    }

    /// Reports positions searched, for a progress display. Call it once in thousands of positions.
    pub fn advance(&self, positions: usize) {
        self.0.progress.fetch_add(positions, Relaxed);
        self.spend(positions as u64 * STEPS_A_POSITION);
    }

    /// The sum of all that [`Budget::advance`] was told, in this budget and its slices.
    pub fn progress(&self) -> usize {
        self.0.progress.load(Relaxed)
    }
}

/// Fails unless the system has the addresses for a stack of this size, with half as many again to spare. `stacker` panics
/// where it has not, as under `ulimit -v`. No page is touched.
pub fn check_room_for_stack(bytes: usize) -> Result<(), Limit> {
    let mut probe = Vec::<u8>::new();
    let reserved = probe.try_reserve_exact(bytes.saturating_add(bytes / 2));
    // The compiler may otherwise assume that an allocation which is never used succeeds.
    std::hint::black_box(&probe);
    reserved.map_err(|_| Limit::Memory)
}

/// Memory counted against a [`Budget`].
#[derive(Debug)]
pub struct Reservation {
    memory: Memory,
    bytes: usize,
}

impl Reservation {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Changes the amount held. On failure it stays as it was.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Limit> {
        let Memory { limit, used } = &self.memory;
        let after =
            |used: usize| (used - self.bytes).checked_add(bytes).filter(|after| after <= limit || bytes <= self.bytes);
        used.fetch_update(Relaxed, Relaxed, after).map_err(|_| Limit::Memory)?;
        self.bytes = bytes;
        Ok(())
    }

    /// Makes room in `items` for `more` elements and counts the growth, failing where either the budget or the
    /// system has no memory left.
    #[inline]
    pub fn make_room<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Limit> {
        if items.capacity() - items.len() >= more { Ok(()) } else { self.grow(items, more) }
    }

    #[cold]
    fn grow<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Limit> {
        let capacity = items.len().saturating_add(more).max(items.capacity() + items.capacity() / 2).max(16);
        let before = self.bytes;
        self.resize(before.saturating_add((capacity - items.capacity()).saturating_mul(size_of::<T>())))?;
        items.try_reserve_exact(capacity - items.len()).or_else(|_| self.resize(before).and(Err(Limit::Memory)))
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.memory.used.fetch_sub(self.bytes, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slice_with_little_room_counts_against_the_whole() {
        let whole = Budget::new(None, 100);
        let _before = whole.reserve(30).unwrap();
        let slice = whole.slice_with_room(None, 20);
        let mut held = slice.reserve(20).unwrap();
        assert_eq!((held.resize(21), whole.memory_used()), (Err(Limit::Memory), 50));
        let _after = whole.reserve(50).unwrap();
        assert_eq!((held.resize(5), whole.memory_used()), (Ok(()), 85));
    }

    #[test]
    fn a_slice_stops_with_the_whole_but_not_the_reverse() {
        let whole = Budget::unlimited();
        let (early, late) = (whole.slice(None), whole.slice(None));
        early.stop(Limit::Work);
        assert_eq!((whole.check(), late.check()), (Ok(()), Ok(())));
        whole.stop(Limit::Interrupt);
        assert_eq!((early.check(), late.check()), (Err(Limit::Work), Err(Limit::Interrupt)));
        assert_eq!(whole.slice(None).check(), Err(Limit::Interrupt));
    }

    #[test]
    fn counted_slices_stop_by_their_steps_alone() {
        let whole = Budget::unlimited().counted();
        let outer = whole.slice(Some(Duration::from_nanos(100)));
        let (short, long) = (outer.slice(Some(Duration::from_nanos(30))), outer.slice(Some(Duration::MAX)));
        let watch = whole.stopwatch();
        short.spend(29);
        assert_eq!((short.check(), short.has_time_limit()), (Ok(()), false));
        short.spend(1);
        assert_eq!((short.check(), outer.check(), long.steps_left()), (Err(Limit::Work), Ok(()), Some(70)));
        long.spend(70);
        assert_eq!((long.check(), outer.check(), whole.check()), (Err(Limit::Work), Err(Limit::Work), Ok(())));
        assert_eq!(watch.elapsed(), Duration::from_nanos(100));
    }

    #[test]
    fn a_counted_slice_has_a_backstop_that_is_no_time_limit() {
        let slice = Budget::unlimited().counted().slice(Some(Duration::from_millis(1)));
        assert!(slice.0.timer.get().is_some());
        assert_eq!((slice.check(), slice.has_time_limit(), slice.time_left()), (Ok(()), false, None));
    }

    #[test]
    fn time_runs_out() {
        let budget = Budget::new(Some(Duration::from_millis(1)), 0);
        while budget.check().is_ok() {
            thread::yield_now();
        }
        assert_eq!(budget.check(), Err(Limit::Time));
    }

    #[test]
    fn memory_returns_when_a_reservation_is_dropped() {
        let budget = Budget::new(None, 100);
        let mut held = budget.slice(None).reserve(60).unwrap();
        assert_eq!(budget.reserve(41).unwrap_err(), Limit::Memory);
        assert_eq!(held.make_room(&mut Vec::<u64>::new(), usize::MAX), Err(Limit::Memory));
        drop(held);
        assert!(budget.reserve(100).is_ok());
    }
}
