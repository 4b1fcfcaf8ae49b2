//! One thread's depth-first search, on a stack of its own that can be left and resumed at any step.
//!
//! Only the keys of the path are essential. The [`Frame`]s of the deepest positions are a cache: an older one is
//! dropped, and rebuilt from the rules and the table when the search returns to it. So memory does not grow with
//! depth times branching.
//!
//! In a large table, looking up a position's moves means a long wait for memory. A search can therefore pause once it has
//! asked for their slots, so that its thread takes a step of another search meanwhile.

use std::collections::VecDeque;

use lastmove_game::{Budget, Error, Limit, Reservation, Result};
use lastmove_rules::{KeyMoves, Listing};

use super::frame::{Frame, MemoView, Step};
use super::keys::{Key, Keys, Moves};
use super::knowledge::{Knowledge, Need};
use super::lister::{Lister, MoveReader, Space};
use super::memo::{BATCH, Claim, Crowded, Memo, Probes};

/// How many moves are listed at first, when one may be enough.
const FIRST_LIMIT: usize = 256;
/// The same when all are needed.
const FIRST_LIMIT_FOR_ALL: usize = 4096;
const MOST_FRAMES: usize = 4096;
const MOST_FRAME_BYTES: usize = 8 << 20;
/// A helper gives up at this depth. It cannot see loops, and on a long narrow path it only repeats the lead's work.
const HELPER_DEPTH: usize = 1 << 15;
/// A frame that is done with is kept for its memory, unless it is this large or there are this many already.
const LARGEST_SPARE_FRAME: usize = 1 << 16;
const MOST_SPARE_FRAMES: usize = 32;
/// The least work between two looks at what other threads have finished.
const LOOK_INTERVAL: u64 = 1024;
/// The cost of looking up one position of the path, in moves.
const LOOK_COST: u64 = 16;
/// The cost of a call to the rules, in moves.
pub const CALL: u64 = 4;
/// The cost of a call that fails.
pub const FAILED_CALL: u64 = 256;

/// Why a search has returned.
#[derive(Clone, Copy, Debug)]
pub enum Pause {
    Finished,
    /// It has done the work that it was given.
    OutOfWork,
    Crowded(Crowded),
    /// It has asked for some slots, which will take a while to come.
    Fetching,
}

/// Whom a search shares the table with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Company {
    Alone,
    /// Searches on other threads.
    Threads,
    /// One on the same thread too, for which it pauses.
    Turns,
}

#[derive(Clone, Copy)]
struct Level {
    need: Need,
    /// How many moves were listed here, up to a ceiling.
    listed: u16,
}

/// It has cache lines to itself, since its thread writes to it all the time.
#[repr(align(128))]
pub struct Dive {
    path: Keys,
    levels: Vec<Level>,
    /// For the last positions of the path.
    frames: VecDeque<Box<Frame>>,
    #[expect(clippy::vec_box, reason = "a frame changes hands twice for each position")]
    spare: Vec<Box<Frame>>,
    /// The limit with which the last position must be listed before the next step, if it must.
    unlisted: Option<usize>,
    /// That listing, if it has been made and waits for its slots. Its moves are in `moves`.
    fetching: Option<Listing>,
    moves: Option<KeyMoves>,
    /// The `work` at which it next looks at what other searches have finished.
    next_look: u64,
    /// The most moves in a complete listing so far.
    pub widest: usize,
    probes: Box<Probes>,
    claim: Claim,
    path_held: Reservation,
    frames_held: Reservation,
    frame_bytes: usize,
    /// Moves listed so far, with a charge for each call.
    pub work: u64,
    /// The part of `work` that went on positions left in doubt.
    pub doubted: u64,
    /// The moves of the positions on the path.
    pub open: u64,
    /// The first failure of the rules that the search has gone round.
    pub failure: Option<Error>,
}

impl Dive {
    pub fn new(budget: &Budget) -> Self {
        Self {
            path: Keys::default(),
            levels: Vec::new(),
            frames: VecDeque::new(),
            spare: Vec::new(),
            unlisted: None,
            fetching: None,
            moves: None,
            next_look: 0,
            widest: 0,
            probes: Box::default(),
            claim: Claim::default(),
            path_held: budget.reservation(),
            frames_held: budget.reservation(),
            frame_bytes: 0,
            work: 0,
            doubted: 0,
            open: 0,
            failure: None,
        }
    }

    pub fn depth(&self) -> usize {
        self.levels.len()
    }

    pub fn bytes(&self) -> usize {
        self.path_held.bytes() + self.frames_held.bytes()
    }

    /// Makes `need` for `root` its task, going on from where it was if it can. The table may have grown since then.
    pub fn begin(&mut self, view: MemoView, (root, need): (Key, Need)) -> Result<Option<Crowded>> {
        let resumes = |first: Need| first == need || first == Need::Grundy && view.memo.get(root).needs_grundy();
        if self.depth() == 0 || self.path.get(0).bytes != root.bytes || !resumes(self.levels[0].need) {
            self.retreat(view.memo, view.mark(), 0);
            if let Err(crowded) = view.memo.insert(root, view.mark(), &mut self.claim) {
                return Ok(Some(crowded));
            }
            Self::push(&mut self.path, &mut self.levels, &mut self.path_held, view, root, need)?;
            self.unlisted = Some(0);
        }
        (self.next_look, self.probes.are_fetched) = (self.work, false);
        Ok(None)
    }

    /// Works on its task, at most until its own `work` reaches `until`.
    pub fn run(&mut self, lister: &mut Lister, view: MemoView, until: u64, company: Company) -> Result<Pause> {
        while let Some(&Level { need, listed }) = self.levels.last() {
            if let Some(limit) = self.unlisted {
                if self.fetching.is_none() {
                    lister.budget.check()?;
                    if self.work >= until {
                        return Ok(Pause::OutOfWork);
                    }
                    if company != Company::Alone && self.work >= self.next_look {
                        self.next_look = self.work + LOOK_INTERVAL + LOOK_COST * self.frames.len() as u64;
                        if self.leave_settled(view) {
                            continue;
                        }
                    }
                    self.unlisted = Some(self.limit_for(need, limit));
                    if company == Company::Turns && self.fetch(lister, view) {
                        return Ok(Pause::Fetching);
                    }
                }
                self.list(lister, view, need)?;
                continue;
            }
            let Some(frame) = self.frames.back_mut() else {
                self.unlisted = Some(0);
                continue;
            };
            match frame.step(view, need)? {
                Step::Descend(..) if view.rank > 0 && self.levels.len() >= HELPER_DEPTH => {
                    return Err(Limit::Work.into());
                }
                Step::Descend(key, need) => {
                    if let Err(crowded) = view.memo.insert(key, view.mark(), &mut self.claim) {
                        return Ok(Pause::Crowded(crowded));
                    }
                    Self::push(&mut self.path, &mut self.levels, &mut self.path_held, view, key, need)?;
                    self.unlisted = Some(0);
                }
                Step::Widen => {
                    self.unlisted = Some(frame.limit.saturating_mul(4));
                    self.drop_last_frame();
                }
                Step::Deepen => {
                    view.memo
                        .update(self.path.get(self.depth() - 1), |known| known.and(Knowledge::won_beside(u32::MAX)));
                    self.levels.last_mut().into_iter().for_each(|level| level.need = Need::Grundy);
                    self.unlisted = Some(0);
                    self.drop_last_frame();
                }
                Step::Finish(entry) => {
                    self.doubted += if entry.has(Knowledge::DOUBT) { u64::from(listed) + CALL } else { 0 };
                    self.pop(view.memo, entry, view.mark());
                }
            }
        }
        Ok(Pause::Finished)
    }

    /// Adds a marked position to the path, or unmarks it if there is no room.
    #[inline]
    fn push(
        path: &mut Keys,
        levels: &mut Vec<Level>,
        held: &mut Reservation,
        view: MemoView,
        key: Key,
        need: Need,
    ) -> Result<(), Limit> {
        let pushed = held.make_room(levels, 1).and_then(|()| path.push_within(key, held));
        pushed.inspect_err(|_| view.memo.update(key, |known| known.without(view.mark())))?;
        levels.push(Level { need, listed: 0 });
        Ok(())
    }

    #[inline]
    fn pop(&mut self, memo: &Memo<Knowledge>, news: Knowledge, mark: Knowledge) {
        memo.update(self.path.get(self.depth() - 1), |known| known.and(news).without(mark));
        self.path.pop();
        (self.fetching, self.probes.are_fetched) = (None, false);
        self.open -= self.levels.pop().map_or(0, |level| u64::from(level.listed));
        if self.unlisted.take().is_none() {
            self.drop_last_frame();
        }
    }

    #[inline]
    fn drop_last_frame(&mut self) {
        if let Some(frame) = self.frames.pop_back() {
            self.recycle(frame);
        }
    }

    #[inline]
    fn recycle(&mut self, frame: Box<Frame>) {
        self.frame_bytes -= frame.bytes();
        if self.spare.len() < MOST_SPARE_FRAMES && frame.bytes() < LARGEST_SPARE_FRAME {
            self.spare.push(frame);
        }
    }

    /// Goes back up to `depth`, leaving the positions below it unfinished.
    pub fn retreat(&mut self, memo: &Memo<Knowledge>, mark: Knowledge, depth: usize) {
        while self.depth() > depth {
            self.pop(memo, Knowledge::default(), mark);
        }
    }

    /// Gives back the memory of an empty path that was once long.
    pub fn shrink(&mut self) {
        if self.depth() == 0 && self.bytes() > 1 << 20 {
            (self.path, self.levels) = Default::default();
            let _ = (self.path_held.resize(0), self.frames_held.resize(0));
        }
    }

    /// Abandons all below the highest position that another thread has finished, if there is one.
    fn leave_settled(&mut self, view: MemoView) -> bool {
        let recent = self.depth().saturating_sub(self.frames.len() + 1)..self.depth();
        let settled = recent.into_iter().find(|&at| view.memo.get(self.path.get(at)).meets(self.levels[at].need));
        settled.map(|depth| self.retreat(view.memo, view.mark(), depth)).is_some()
    }

    /// How many moves to list, which is at least `limit`.
    fn limit_for(&self, need: Need, limit: usize) -> usize {
        match need {
            Need::Grundy if limit > 0 || self.frame_bytes < MOST_FRAME_BYTES / 2 => {
                limit.max(FIRST_LIMIT_FOR_ALL).max(2 * self.widest)
            }
            _ => limit.max(FIRST_LIMIT),
        }
    }

    /// Lists the moves of the last position and asks for their first slots, unless the rules fail there.
    fn fetch(&mut self, lister: &mut Lister, view: MemoView) -> bool {
        let (key, limit) = (self.path.get(self.depth() - 1), self.unlisted.unwrap_or(0));
        self.fetching = lister.machine.key_moves_into(key.bytes, limit, &mut self.moves).ok();
        let Some(moves) = self.fetching.and(self.moves.as_ref()) else { return false };
        view.memo.fetch_all(moves, 0..moves.part_count().min(BATCH), &mut self.probes);
        true
    }

    fn list(&mut self, lister: &mut Lister, view: MemoView, need: Need) -> Result<()> {
        let limit = self.unlisted.unwrap_or(0);
        let (mut frame, depth) = (self.spare.pop().unwrap_or_default(), self.depth());
        let key = self.path.get(depth - 1);
        let own =
            if need == Need::Grundy || view.space != Space::Parts { Knowledge::default() } else { view.memo.get(key) };
        let filler =
            FrameFiller { frame: &mut frame, view, need, own, probes: &mut self.probes, held: &mut self.frames_held };
        let (listing, count, failure) = match self.fetching.take().zip(self.moves.as_ref()) {
            Some((listing, moves)) => filler.read(listing, moves, None)?,
            None => lister.list(view.space, key.bytes, limit, filler)??,
        };
        self.probes.are_fetched = false;
        self.work += count as u64 + CALL;
        if let Some(failure) = failure {
            // No other move can make up for this one in a Grundy value, and a helper leaves failures to the lead.
            if need == Need::Grundy || view.rank > 0 {
                return Err(failure);
            }
            self.work += FAILED_CALL;
            self.failure.get_or_insert(failure);
        }
        self.widest = if listing == Listing::Complete { self.widest.max(count) } else { self.widest };
        let listed = u16::try_from(count).unwrap_or(u16::MAX);
        self.open =
            self.open + u64::from(listed) - u64::from(std::mem::replace(&mut self.levels[depth - 1].listed, listed));
        frame.limit = limit;
        self.frame_bytes += frame.bytes();
        self.frames.push_back(frame);
        self.unlisted = None;
        self.trim_frames()
    }

    /// Drops the oldest frames while there are too many, and counts the memory of the rest.
    #[inline]
    fn trim_frames(&mut self) -> Result<()> {
        // A wide frame is kept for longer, as it is costly to rebuild.
        while self.frames.len() > MOST_FRAMES
            || self.frames.len() > 4 && self.frame_bytes > MOST_FRAME_BYTES.max(4 * self.frames[0].bytes())
        {
            self.frames.pop_front().into_iter().for_each(|frame| self.recycle(frame));
        }
        // The reservation is shared by all threads, so it follows only large changes.
        if !(self.frame_bytes..self.frame_bytes + (1 << 20)).contains(&self.frames_held.bytes()) {
            self.frames_held.resize(self.frame_bytes + (1 << 14))?;
        }
        Ok(())
    }
}

struct FrameFiller<'a> {
    frame: &'a mut Frame,
    view: MemoView<'a>,
    need: Need,
    own: Knowledge,
    probes: &'a mut Probes,
    held: &'a mut Reservation,
}

impl MoveReader for FrameFiller<'_> {
    type Output = Result<(Listing, usize, Option<Error>), Limit>;

    #[inline]
    fn read(self, listing: Listing, moves: &impl Moves, failure: Option<Error>) -> Self::Output {
        if moves.part_count() > FIRST_LIMIT_FOR_ALL {
            let key_bytes = 2 * moves.key(0).bytes.len();
            let parts = u32::try_from(moves.part_count()).map_err(|_| Limit::Memory)? as usize;
            self.held.resize(self.held.bytes() + parts * (Frame::BYTES_A_MOVE + key_bytes))?;
        }
        self.frame.fill(self.view, self.need, self.own, (listing, moves), failure.as_ref(), self.probes);
        Ok((listing, moves.count(), failure))
    }
}
