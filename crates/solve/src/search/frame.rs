//! The unfinished work on one position of a depth-first search.
//!
//! Outcomes of sums follow Lemoine and Viennot, "Nimbers are inevitable" (2012). A sum is lost exactly when its
//! largest part is lost beside the nim heap that the other parts add up to. That question has an early exit, so most
//! Grundy values are never computed. A game that does not split is the case of one part beside an empty heap.

use std::ops::Range;

use lastmove_game::{Error, Limit, Outcome};
use lastmove_rules::Listing;
use smallvec::{SmallVec, smallvec};

use super::keys::{Key, Keys, Moves};
use super::knowledge::{HEAPS, Knowledge, LARGE, Need};
use super::lister::Space;
use super::memo::{BATCH, Memo, Probes, ones};
use super::order::MoveOrder;

/// Its multiples are spread evenly modulo most numbers: it is 2^32 over the golden ratio.
const SCATTER: usize = 0x9e37_79b9;

/// How one thread sees the table.
#[derive(Clone, Copy)]
pub struct MemoView<'a> {
    pub memo: &'a Memo<Knowledge>,
    pub space: Space,
    pub order: MoveOrder,
    /// The outcome of a position without moves.
    pub ending: Outcome,
    /// The thread's number. The lead is 0.
    pub rank: usize,
}

impl MemoView<'_> {
    pub fn mark(self) -> Knowledge {
        if self.rank == 0 { Knowledge::LEAD } else { Knowledge::HELPER }
    }

    fn closes_loop(self, entry: Knowledge) -> bool {
        self.rank == 0 && entry.has(Knowledge::LEAD)
    }

    fn is_busy(self, entry: Knowledge) -> bool {
        entry.has(Knowledge::HELPER.and(Knowledge::LEAD))
    }
}

/// Whether a sum is lost beside a nim heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SumStatus {
    Lost,
    Won,
    Drawn,
    /// Depth-first search cannot tell.
    Doubt,
    /// This part must be searched first. Its entry comes too.
    Needs(usize, Need, Knowledge),
}

/// Judges the sum of `keys[parts]` beside `heap`.
pub fn judge(memo: &Memo<Knowledge>, order: MoveOrder, keys: &Keys, parts: Range<usize>, mut heap: u32) -> SumStatus {
    let (mut unknown, mut lightest) = (0, None::<(usize, Knowledge)>);
    for part in parts {
        let entry = memo.get(keys.get(part));
        if let Some(code) = entry.heap() {
            heap ^= memo.value(code);
            continue;
        }
        unknown += 1;
        let cost = |(part, entry): (usize, Knowledge)| (entry.is_stuck(), order.weigh(keys.get(part)));
        if lightest.is_none_or(|other| cost((part, entry)) < cost(other)) {
            lightest = Some((part, entry));
        }
    }
    let Some((part, entry)) = lightest else { return if heap == 0 { SumStatus::Lost } else { SumStatus::Won } };
    let need = if unknown == 1 && heap < HEAPS { Need::Beside(heap as u8) } else { Need::Heap };
    match need {
        Need::Beside(_) if entry.wins() >> heap & 1 == 1 => SumStatus::Won,
        Need::Beside(_) if entry.has(Knowledge::DRAW) => SumStatus::Drawn,
        _ if entry.is_stuck() => SumStatus::Doubt,
        _ => SumStatus::Needs(part, need, entry),
    }
}

/// What a search does next.
pub enum Step<'a> {
    Descend(Key<'a>, Need),
    /// List the moves again, with a higher limit.
    Widen,
    /// The position's heap is too large for an entry, so its Grundy value is needed.
    Deepen,
    Finish(Knowledge),
}

/// A move that leaves parts of unknown value.
#[derive(Clone)]
struct Pending {
    weight: u128,
    /// The parts, in [`Frame::keys`].
    parts: Range<u32>,
    /// The xor of the values of the move's other parts.
    known: u32,
    /// Whether it has been put off once, for another thread to finish.
    deferred: bool,
}

#[derive(Default)]
pub struct Frame {
    keys: Keys,
    pending: Vec<Pending>,
    /// The pending moves before this one are dealt with, for the present `heap`.
    next: usize,
    /// Whether a move is known to reach each value. The last place stands for all that are too large to matter.
    reached: Vec<bool>,
    /// The heap that the pending moves are being tried beside.
    heap: Option<u32>,
    /// A heap beside which no move wins.
    cleared: Option<u32>,
    /// What the moves dealt with add to the result, among draw and doubt.
    flags: Knowledge,
    /// The result, if listing the moves was enough.
    settled: Option<Knowledge>,
    cut: bool,
    failed: bool,
    pub limit: usize,
}

impl Frame {
    /// The most bytes that a frame needs for each move or part, apart from long keys.
    pub const BYTES_A_MOVE: usize = 2 * (size_of::<Pending>() + 16);

    pub fn bytes(&self) -> usize {
        self.keys.bytes() + self.pending.capacity() * size_of::<Pending>() + self.reached.capacity() + size_of::<Self>()
    }

    /// Starts again from a listing of the moves. `own` is what is known of the position already.
    pub fn fill(
        &mut self,
        view: MemoView,
        need: Need,
        own: Knowledge,
        (listing, moves): (Listing, &impl Moves),
        failure: Option<&Error>,
        probes: &mut Probes,
    ) {
        self.keys.clear();
        self.pending.clear();
        self.reached.clear();
        (self.next, self.heap, self.cleared, self.flags) = (0, None, None, Knowledge::default());
        (self.cut, self.failed) = (listing == Listing::Cut && failure.is_none(), failure.is_some());
        self.settled = match listing {
            Listing::Over(outcome) => Some(ended(view.space, outcome)),
            Listing::Complete if moves.count() == 0 => Some(ended(view.space, view.ending)),
            _ => None,
        };
        // The least value not reached is at most the number of moves, so larger ones do not matter.
        self.reached.resize(moves.count() + HEAPS as usize + 2, false);
        if own.heap().is_none() && own.wins() != 0 {
            (0..HEAPS).filter(|heap| own.wins() >> heap & 1 == 1).for_each(|heap| self.reach(heap));
        }
        for first in (0..moves.count()).step_by(BATCH) {
            if matches!(need, Need::Beside(heap) if self.reached[usize::from(heap)]) {
                self.settled = Some(Knowledge::won_beside(self.wins()));
            }
            if self.settled.is_some() {
                return;
            }
            let batch = first..moves.count().min(first + BATCH);
            let parts = moves.parts(first).start..moves.parts(batch.end - 1).end;
            if view.space != Space::Parts || batch.clone().all(|index| moves.parts(index).len() == 1) {
                let entries = &mut [Knowledge::default(); BATCH][..batch.len()];
                view.memo.get_all(moves, parts.start, probes, entries);
                for at in ones(self.reach_all(entries)) {
                    self.add_move(view, need, moves, parts.start + at..parts.start + at + 1, &entries[at..]);
                }
            } else {
                let mut entries: SmallVec<[_; 4 * BATCH]> = smallvec![Knowledge::default(); parts.len()];
                for (entries, first) in entries.chunks_mut(BATCH).zip(parts.clone().step_by(BATCH)) {
                    view.memo.get_all(moves, first, probes, entries);
                }
                for own in batch.map(|index| moves.parts(index)) {
                    self.add_move(view, need, moves, own.clone(), &entries[own.start - parts.start..]);
                }
            }
        }
        self.pending.sort_by_key(|pending| pending.weight);
        // Every move must be searched for a Grundy value, so threads may as well start far apart.
        if need == Need::Grundy && view.rank > 0 {
            self.pending.reverse();
            let start = (view.rank - 1) * SCATTER % self.pending.len().max(1);
            self.pending.rotate_left(start);
        }
    }

    #[inline]
    fn reach(&mut self, value: u32) {
        let last = self.reached.len() - 1;
        self.reached[last.min(value as usize)] = true;
    }

    /// The small heaps beside which the position is known to be won, as bits.
    fn wins(&self) -> u32 {
        self.reached[..HEAPS as usize].iter().rev().fold(0, |wins, &reached| 2 * wins + u32::from(reached))
    }

    /// Counts the moves whose one part has a Grundy value, without a branch. Returns the others, as bits.
    #[inline]
    fn reach_all(&mut self, entries: &[Knowledge]) -> u64 {
        let (reached, mut others) = (&mut self.reached[..], 0);
        let last = reached.len() - 1;
        for entry in entries.iter().rev() {
            let value = entry.grundy().filter(|&code| code < LARGE);
            reached[value.map_or(last, |value| last.min(value as usize))] = true;
            others = 2 * others + u64::from(value.is_none());
        }
        others
    }

    #[inline]
    fn add_move(&mut self, view: MemoView, need: Need, moves: &impl Moves, parts: Range<usize>, entries: &[Knowledge]) {
        let (start, mut known, mut weight) = (self.keys.len() as u32, 0, 0);
        for (part, &entry) in parts.zip(entries) {
            if let Some(code) = if need == Need::Grundy { entry.grundy() } else { entry.heap() } {
                known ^= view.memo.value(code);
                continue;
            }
            if need == Need::Grundy && (entry.has(Knowledge::NO_GRUNDY) || view.closes_loop(entry)) {
                self.settled = Some(Knowledge::NO_GRUNDY);
            } else if need != Need::Grundy && view.space != Space::Parts && entry.has(Knowledge::WIN) {
                return;
            }
            self.keys.push(moves.key(part));
            weight = view.order.weigh(moves.key(part)).max(weight);
        }
        match self.keys.len() as u32 {
            end if end == start => self.reach(known),
            end => self.pending.push(Pending { weight, parts: start..end, known, deferred: false }),
        }
    }

    pub fn step(&mut self, view: MemoView, need: Need) -> Result<Step<'_>, Limit> {
        match self.settled {
            Some(entry) => Ok(Step::Finish(entry)),
            None if need == Need::Grundy => self.step_to_grundy(view),
            None => Ok(self.step_to_heap(view, need)),
        }
    }

    /// Leaves the next move until last, unless that has been done before.
    fn defer(&mut self) -> bool {
        let first_time = !std::mem::replace(&mut self.pending[self.next].deferred, true);
        if first_time {
            self.pending[self.next..].rotate_left(1);
        }
        first_time
    }

    fn step_to_grundy(&mut self, view: MemoView) -> Result<Step<'_>, Limit> {
        while let Some(pending) = self.pending.get_mut(self.next) {
            if pending.parts.is_empty() {
                let value = pending.known;
                self.reach(value);
                self.next += 1;
                continue;
            }
            let part = pending.parts.start as usize;
            let entry = view.memo.get(self.keys.get(part));
            if let Some(code) = entry.grundy() {
                pending.known ^= view.memo.value(code);
                pending.parts.start += 1;
            } else if entry.has(Knowledge::NO_GRUNDY) || view.closes_loop(entry) {
                return Ok(Step::Finish(Knowledge::NO_GRUNDY));
            } else if !(view.is_busy(entry) && self.defer()) {
                return Ok(Step::Descend(self.keys.get(part), Need::Grundy));
            }
        }
        if self.cut {
            return Ok(Step::Widen);
        }
        let value = self.reached.iter().take_while(|&&reached| reached).count();
        Ok(Step::Finish(Knowledge::with_grundy(view.memo.code(value)?)))
    }

    /// The position is won beside a heap if a move leaves a loss beside that heap, or if it is lost beside a smaller
    /// one. So it is lost beside the least heap with no such move.
    fn step_to_heap(&mut self, view: MemoView, need: Need) -> Step<'_> {
        loop {
            let wins = self.wins();
            let least = wins.trailing_ones();
            let all_known = view.space == Space::Parts && self.pending.is_empty() && !self.cut && !self.failed;
            let heap = match need {
                _ if least < HEAPS && (all_known || self.cleared == Some(least)) => {
                    return Step::Finish(Knowledge::lost_beside(least));
                }
                Need::Beside(heap) if wins >> heap & 1 == 1 => return Step::Finish(Knowledge::won_beside(wins)),
                Need::Beside(heap) if self.cleared.is_none() => heap.into(),
                _ if least >= HEAPS => return Step::Deepen,
                _ => least,
            };
            if self.heap.replace(heap).is_some_and(|before| before != heap) {
                self.start_over(view);
                continue;
            }
            let Some(pending) = self.pending.get(self.next) else {
                let flags = if self.failed || self.flags.has(Knowledge::DOUBT) { Knowledge::DOUBT } else { self.flags };
                if self.cut {
                    return Step::Widen;
                }
                if flags != Knowledge::default() {
                    return Step::Finish(Knowledge::won_beside(wins).and(flags));
                }
                self.cleared = Some(heap);
                continue;
            };
            let parts = pending.parts.start as usize..pending.parts.end as usize;
            match judge(view.memo, view.order, &self.keys, parts, heap ^ pending.known) {
                SumStatus::Lost => self.reach(heap),
                SumStatus::Won => {}
                SumStatus::Drawn => self.flags = self.flags.and(Knowledge::DRAW),
                SumStatus::Doubt => self.flags = Knowledge::DOUBT,
                SumStatus::Needs(_, _, entry) if view.closes_loop(entry) => self.flags = Knowledge::DOUBT,
                // All threads search the first move, which is the likeliest to make the others needless.
                SumStatus::Needs(_, _, entry) if self.next > 0 && view.is_busy(entry) && self.defer() => continue,
                SumStatus::Needs(part, need, _) => return Step::Descend(self.keys.get(part), need),
            }
            self.next += 1;
        }
    }

    /// Turns to another heap, first counting the moves whose values have become known.
    fn start_over(&mut self, view: MemoView) {
        let mut pending = std::mem::take(&mut self.pending);
        pending.retain(|pending| {
            let value =
                |part: u32| view.memo.get(self.keys.get(part as usize)).heap().map(|code| view.memo.value(code));
            let sum = pending.parts.clone().try_fold(pending.known, |sum, part| Some(sum ^ value(part)?));
            sum.map(|sum| self.reach(sum)).is_none()
        });
        (self.pending, self.next, self.flags) = (pending, 0, Knowledge::default());
    }
}

/// The entry of a position where the game is over.
fn ended(space: Space, outcome: Outcome) -> Knowledge {
    match outcome {
        Outcome::Loss => Knowledge::with_grundy(0),
        // Whether this ends the game depends on what stands beside it.
        _ if space == Space::Parts => Knowledge::NO_GRUNDY.and(Knowledge::DOUBT),
        _ => Knowledge::NO_GRUNDY.and(Knowledge::with_outcome(outcome)),
    }
}
