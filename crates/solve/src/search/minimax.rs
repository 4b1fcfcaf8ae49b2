//! Minimax for games without loops, on a stack of its own. It finds scores, and how long perfect play lasts.
//!
//! A position's value is the most that any move is worth, and a move's worth follows from the value of the position
//! that it leaves: see [`Payoff`]. The memo keeps each value, so plain minimax lists each position once.
//!
//! Scores are also pruned by alpha-beta. Say the player to move has a move worth 5, and the next earns 2 points. That
//! one is better only if it leaves a value below -3, so its search stops at the first reply that is worth -3 or more.
//! The memo then holds just a bound. Where many lines of play meet, each could come with a slightly different window
//! and search the position again. So the second search of a position is always exact, and pruning never lists more than
//! twice as many positions as plain minimax.

use std::cmp::Reverse;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;

use lastmove_game::{Budget, Error, Fault, Limit, Outcome, Reservation, Result, Span};
use lastmove_rules::Listing;

use super::dive::CALL;
use super::keys::{Key, Keys, Moves};
use super::lister::{Lister, MoveReader, Space};
use super::memo::{BATCH, Claim, Fact, Memo, Probes};
use super::order::MoveOrder;

/// Beyond any sum of points along a path that fits in memory.
const INFINITY: i128 = 1 << 100;
/// A question is searched in full for this many moves, so that every loop or failure in a small game is reported.
const UNPRUNED_WORK: u64 = 1 << 16;
/// Once this many moves wait along the path, a position keeps only [`FEW_WAITING`] and is listed again for the rest.
const MOST_WAITING: usize = 1 << 20;
const FEW_WAITING: usize = 4;
/// For the length of play, a position with more moves may have no end of them, and is left to breadth-first search.
const MOST_MOVES: usize = 1 << 22;

/// What the players play for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Payoff {
    /// The value is the score. A move is worth its points less the value that it leaves.
    Points,
    /// The winner hurries and the loser delays. A win in `n` moves has the value `HORIZON - n`, a loss the negative of
    /// that, and a draw 0.
    Haste,
}

/// More moves than any play lasts.
const HORIZON: i64 = 1 << 40;

/// The value under [`Payoff::Haste`] of this outcome after so many moves.
pub fn hasty_value(outcome: Outcome, moves: u64) -> i64 {
    match outcome {
        Outcome::Win => HORIZON - moves as i64,
        Outcome::Loss => moves as i64 - HORIZON,
        Outcome::Draw => 0,
    }
}

/// The outcome and the remoteness that a value under [`Payoff::Haste`] stands for.
pub fn outcome_and_remoteness(value: i64) -> (Outcome, Option<u64>) {
    (Outcome::of_score(value), (value != 0).then(|| HORIZON.abs_diff(value.abs())))
}

impl Payoff {
    #[inline]
    fn worth(self, points: i64, left: i64) -> i128 {
        match self {
            Self::Points => i128::from(points) - i128::from(left),
            Self::Haste => (left.signum() - left).into(),
        }
    }
}

/// What the memo knows of a position's value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bound {
    #[default]
    Unknown,
    /// It is being searched, so meeting it closes a loop.
    OnPath,
    Exact(i64),
    AtLeast(i64),
    AtMost(i64),
}

impl Fact for Bound {
    /// One thread has such a memo to itself, so the value and the bits need not change together.
    type Extra = AtomicI64;
    type Shared = ();

    #[inline]
    fn load(bits: u32, value: &AtomicI64) -> Self {
        match bits {
            0 => Self::Unknown,
            1 => Self::OnPath,
            2 => Self::Exact(value.load(Relaxed)),
            3 => Self::AtLeast(value.load(Relaxed)),
            _ => Self::AtMost(value.load(Relaxed)),
        }
    }

    #[inline]
    fn store(self, place: &AtomicI64) -> u32 {
        let (bits, value) = match self {
            Self::Unknown => (0, 0),
            Self::OnPath => (1, 0),
            Self::Exact(value) => (2, value),
            Self::AtLeast(value) => (3, value),
            Self::AtMost(value) => (4, value),
        };
        place.store(value, Relaxed);
        bits
    }

    #[inline]
    fn and(self, news: Self) -> Self {
        if matches!(self, Self::Exact(_)) { self } else { news }
    }
}

/// Why [`Minimax::run`] has returned.
pub enum Progress {
    Finished(i64),
    OutOfWork,
    /// Play can return to the position with this key.
    Loop(Vec<u8>),
    /// A position has more than [`MOST_MOVES`].
    TooWide,
}

/// The search of one position on the path.
struct Frame {
    /// Only a value strictly between `alpha` and `beta` need be exact.
    alpha: i128,
    beta: i128,
    /// The most that a move is worth so far.
    best: i128,
    /// The place of its own key in [`Minimax::waiting`]. Its unsettled moves follow, the most promising last.
    place: usize,
    /// Whether it may have unsettled moves that are not among those.
    needs_listing: bool,
}

impl Frame {
    fn new(alpha: i128, beta: i128, place: usize) -> Self {
        Self { alpha, beta, best: -INFINITY, place, needs_listing: true }
    }

    /// A move matters only if it is worth more than this.
    #[inline]
    fn floor(&self) -> i128 {
        self.alpha.max(self.best)
    }

    /// Counts a move, if what is known of the position that it leaves is enough.
    #[inline]
    fn settles(&mut self, payoff: Payoff, points: i64, left: Bound) -> bool {
        let worth = match left {
            Bound::Exact(value) => payoff.worth(points, value),
            Bound::AtLeast(value) if payoff.worth(points, value) <= self.floor() => payoff.worth(points, value),
            Bound::AtMost(value) if payoff.worth(points, value) >= self.beta => payoff.worth(points, value),
            _ => return false,
        };
        self.best = self.best.max(worth);
        true
    }

    /// What the finished search has shown. `None` if that is beyond 64 bits.
    fn bound(&self) -> Option<Bound> {
        let value = i64::try_from(self.best).ok().filter(|&value| value != i64::MIN)?;
        Some(if self.best >= self.beta {
            Bound::AtLeast(value)
        } else if self.best <= self.alpha {
            Bound::AtMost(value)
        } else {
            Bound::Exact(value)
        })
    }
}

/// A stack of moves: the position that each leaves, and its points.
struct Waiting {
    keys: Keys,
    points: Vec<i64>,
    held: Reservation,
}

impl Waiting {
    fn new(budget: &Budget) -> Self {
        Self { keys: Keys::default(), points: Vec::new(), held: budget.reservation() }
    }

    #[inline]
    fn len(&self) -> usize {
        self.points.len()
    }

    #[inline]
    fn push(&mut self, key: Key, points: i64) -> Result<(), Limit> {
        self.held.make_room(&mut self.points, 1)?;
        self.keys.push_within(key, &mut self.held)?;
        self.points.push(points);
        Ok(())
    }

    #[inline]
    fn truncate(&mut self, len: usize) {
        while self.points.len() > len {
            self.points.pop();
            self.keys.pop();
        }
    }
}

/// Room for the work on one listing.
#[derive(Default)]
struct Scratch {
    probes: Probes,
    bounds: Vec<Bound>,
    /// The unsettled moves, in the order of search: most points first, and then the smallest position.
    unsettled: Vec<(Reverse<i64>, u128, usize)>,
}

pub struct Minimax {
    payoff: Payoff,
    space: Space,
    memo: Memo<Bound>,
    claim: Claim,
    path: Vec<Frame>,
    waiting: Waiting,
    scratch: Scratch,
    scratch_held: Reservation,
    /// Moves listed for the present question, with a charge for each call.
    pub work: u64,
    /// Positions listed for the present question.
    pub listed: u64,
}

impl Minimax {
    pub fn new(payoff: Payoff, space: Space, budget: &Budget) -> Self {
        Self {
            payoff,
            space,
            memo: Memo::new(budget),
            claim: Claim::default(),
            path: Vec::new(),
            waiting: Waiting::new(budget),
            scratch: Scratch::default(),
            scratch_held: budget.reservation(),
            work: 0,
            listed: 0,
        }
    }

    pub fn depth(&self) -> usize {
        self.path.len()
    }

    /// The value of a position, if it is known exactly.
    pub fn value(&self, key: Key) -> Option<i64> {
        match self.memo.get(key) {
            Bound::Exact(value) => Some(value),
            _ => None,
        }
    }

    /// Keeps a value that was found in another way.
    pub fn record(&mut self, key: Key, value: i64, budget: &Budget) -> Result<(), Limit> {
        self.memo.record(key, Bound::Exact(value), &mut self.claim, budget)
    }

    /// Makes the exact value of `root` the question. [`Minimax::end`] must follow, however the search goes.
    pub fn begin(&mut self, root: Key, budget: &Budget) -> Result<(), Limit> {
        (self.work, self.listed) = (0, 0);
        self.waiting.push(root, 0)?;
        self.descend(-INFINITY, INFINITY, budget)
    }

    /// Drops the path. What was finished stays in the memo.
    pub fn end(&mut self, budget: &Budget) {
        for frame in self.path.drain(..) {
            self.memo.update(self.waiting.keys.get(frame.place), |known| known.and(Bound::Unknown));
        }
        self.waiting.truncate(0);
        // Gives back the memory of a path that was long.
        if self.waiting.held.bytes() > 1 << 20 {
            (self.path, self.waiting) = (Vec::new(), Waiting::new(budget));
        }
    }

    /// Searches on until `work` reaches `until`. `tabled` gives the values that are known from elsewhere.
    pub fn run(&mut self, lister: &mut Lister, until: u64, tabled: impl Fn(Key) -> Option<i64>) -> Result<Progress> {
        while let Some(frame) = self.path.last_mut() {
            let top = self.waiting.len() - 1;
            let is_cut_off = frame.best >= frame.beta;
            if !is_cut_off && top > frame.place {
                let (key, points) = (self.waiting.keys.get(top), self.waiting.points[top]);
                let left = tabled(key).map_or_else(|| self.memo.get(key), Bound::Exact);
                if frame.settles(self.payoff, points, left) {
                    self.waiting.truncate(top);
                } else if left == Bound::Unknown && self.payoff == Payoff::Points && self.work > UNPRUNED_WORK {
                    let (alpha, beta) = (i128::from(points) - frame.beta, i128::from(points) - frame.floor());
                    self.descend(alpha, beta, &lister.budget)?;
                } else {
                    self.descend(-INFINITY, INFINITY, &lister.budget)?;
                }
            } else if !is_cut_off && frame.needs_listing {
                lister.budget.check()?;
                if self.work >= until {
                    return Ok(Progress::OutOfWork);
                }
                if let Some(obstacle) = self.list(lister, &tabled)? {
                    return Ok(obstacle);
                }
            } else if let Some(value) = self.ascend(lister)? {
                return Ok(Progress::Finished(value));
            }
        }
        Err(Limit::Work.into())
    }

    /// Begins the search of the position on top of the waiting moves.
    #[inline]
    fn descend(&mut self, alpha: i128, beta: i128, budget: &Budget) -> Result<(), Limit> {
        let place = self.waiting.len() - 1;
        self.waiting.held.make_room(&mut self.path, 1)?;
        self.memo.record(self.waiting.keys.get(place), Bound::OnPath, &mut self.claim, budget)?;
        self.path.push(Frame::new(alpha, beta, place));
        Ok(())
    }

    /// Finishes the last position of the path, and returns its value if that was the root.
    #[inline]
    fn ascend(&mut self, lister: &mut Lister) -> Result<Option<i64>> {
        let frame = &self.path[self.path.len() - 1];
        let (place, key) = (frame.place, self.waiting.keys.get(frame.place));
        let Some(bound) = frame.bound() else {
            let position = lister.machine.position(key.bytes)?;
            let cause = format!("overflow: the score of {position} does not fit in 64 bits");
            return Err(Fault::new(Span::default(), cause).into());
        };
        let (value, points) = (frame.best as i64, self.waiting.points[place]);
        self.memo.update(key, |known| known.and(bound));
        self.path.pop();
        self.waiting.truncate(place);
        let Some(parent) = self.path.last_mut() else { return Ok(Some(value)) };
        // The window was chosen so that even a bound settles the move.
        parent.best = parent.best.max(self.payoff.worth(points, value));
        Ok(None)
    }

    /// Lists the moves of the last position of the path, and returns what stops the search, if anything.
    #[inline]
    fn list(&mut self, lister: &mut Lister, tabled: &impl Fn(Key) -> Option<i64>) -> Result<Option<Progress>> {
        let limit = if self.payoff == Payoff::Points { usize::MAX } else { MOST_MOVES };
        let key = smallvec::SmallVec::<[u8; 64]>::from_slice(self.waiting.keys.get(self.waiting.len() - 1).bytes);
        let (space, ending) = (self.space, lister.ending);
        lister.list(space, &key, limit, MoveSorter { minimax: self, tabled, ending })?
    }
}

/// Counts the moves of a listing that are settled already, and makes the others wait.
struct MoveSorter<'a, T> {
    minimax: &'a mut Minimax,
    tabled: &'a T,
    /// The outcome of a position without moves.
    ending: Outcome,
}

impl<T: Fn(Key) -> Option<i64>> MoveReader for MoveSorter<'_, T> {
    type Output = Result<Option<Progress>>;

    #[inline]
    fn read(self, listing: Listing, moves: &impl Moves, failure: Option<Error>) -> Self::Output {
        let Minimax { payoff, memo, path, waiting, scratch, scratch_held, work, listed, .. } = self.minimax;
        let (payoff, last) = (*payoff, path.len() - 1);
        let frame = &mut path[last];
        (*work, *listed, frame.needs_listing) = (*work + moves.count() as u64 + CALL, *listed + 1, false);
        failure.map_or(Ok(()), Err)?;
        let ended = match (listing, payoff) {
            (Listing::Cut, _) => return Ok(Some(Progress::TooWide)),
            (Listing::Complete, _) if moves.count() > 0 => None,
            (Listing::Complete, Payoff::Points) => Some(0),
            (Listing::Over(_), Payoff::Points) => Some(moves.final_points()),
            (Listing::Complete, Payoff::Haste) => Some(hasty_value(self.ending, 0)),
            (Listing::Over(outcome), Payoff::Haste) => Some(hasty_value(outcome, 0)),
        };
        if let Some(value) = ended {
            frame.best = value.into();
            return Ok(None);
        }

        let Scratch { probes, bounds, unsettled } = scratch;
        bounds.clear();
        unsettled.clear();
        scratch_held.make_room(bounds, moves.part_count())?;
        scratch_held.make_room(unsettled, moves.part_count())?;
        bounds.resize(moves.part_count(), Bound::Unknown);
        for (batch, first) in bounds.chunks_mut(BATCH).zip((0..).step_by(BATCH)) {
            memo.get_all(moves, first, probes, batch);
        }
        for index in 0..moves.count() {
            let points = if payoff == Payoff::Points { moves.points(index) } else { 0 };
            let Some(part) = moves.parts(index).next() else {
                frame.settles(payoff, points, Bound::Exact(0));
                continue;
            };
            if bounds[part] == Bound::OnPath {
                return Ok(Some(Progress::Loop(moves.key(part).bytes.to_vec())));
            }
            if !frame.settles(payoff, points, bounds[part]) {
                let key = moves.key(part);
                match (self.tabled)(key) {
                    Some(value) => _ = frame.settles(payoff, points, Bound::Exact(value)),
                    None => unsettled.push((Reverse(points), MoveOrder::Size.weigh(key), part)),
                }
            }
        }
        if frame.best >= frame.beta {
            return Ok(None);
        }

        unsettled.sort_unstable();
        if waiting.len() > MOST_WAITING && unsettled.len() > FEW_WAITING {
            unsettled.truncate(FEW_WAITING);
            frame.needs_listing = true;
        }
        unsettled.iter().rev().try_for_each(|&(Reverse(points), _, part)| waiting.push(moves.key(part), points))?;
        Ok(None)
    }
}
