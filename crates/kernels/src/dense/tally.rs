//! What the moves of one position come to.
//!
//! Most moves reach a number, and the position's own is the least that they miss. A move may also reach an outcome
//! without a number, or a position that is not solved yet; the entry then waits, and those moves are looked at again.

use std::ops::Range;

use lastmove_game::Outcome;
use lastmove_rules::{Filler, Listing, Machine, Sifted};

use super::job::{Halt, Job};
use super::numbering::Numbering;
use super::progressions::Progression;
use super::window::Window;
use crate::cells::{Cell, Entry, LOSS, OPEN, UNKNOWN, mark, outcome};
use crate::decline::Decline;
use crate::grid::Indexer;

/// How a game's moves are read and counted.
#[derive(Clone, Copy)]
pub struct Counting {
    pub fields: usize,
    pub splits: bool,
    values: bool,
    misere: bool,
    most_moves: usize,
}

impl Counting {
    pub fn new(job: &Job) -> Self {
        let (splits, misere) = (job.game.splits(), job.game.misere());
        Self { fields: job.grid.fields(), splits, values: job.needs_values(), misere, most_moves: job.most_moves() }
    }

    /// Each move in the words of a listing, as it is written there and as its parts alone.
    pub fn moves(self, mut words: &[i64]) -> impl Iterator<Item = (&[i64], &[i64])> {
        std::iter::from_fn(move || {
            let (header, parts) = if self.splits { (1, *words.first()? as usize) } else { (0, 1) };
            let whole = words.split_off(..header + parts * self.fields)?;
            Some((whole, &whole[header..]))
        })
    }

    /// The entry of a position that has no Grundy value, or needs none.
    pub fn entry(self, outcome: Outcome) -> Entry {
        if self.values || outcome == Outcome::Draw { mark(outcome) } else { Entry::from(outcome == Outcome::Win) }
    }
}

/// What is known of the positions so far.
#[derive(Clone, Copy)]
pub struct Known<'a, C, const FIELDS: usize> {
    pub counting: Counting,
    pub grid: Indexer<'a, FIELDS>,
    pub numbering: &'a Numbering<'a>,
    pub cells: &'a [C],
}

impl<'a, C: Cell, const FIELDS: usize> Known<'a, C, FIELDS> {
    pub fn new(counting: Counting, numbering: &'a Numbering, cells: &'a [C]) -> Self {
        Self { counting, grid: numbering.grid.indexer(), numbering, cells }
    }

    #[inline(always)]
    fn cell(&self, position: &[i64]) -> C {
        let index = self.grid.index(position).or_else(|| self.numbering.index_outside(position));
        index.map_or(C::of(UNKNOWN), |index| self.cells[index])
    }
}

#[derive(Clone, Copy)]
pub enum Moves<'a> {
    /// As [`Machine::word_moves`] writes them.
    Listed(&'a [i64]),
    Walked(&'a [Progression]),
}

impl Moves<'_> {
    /// At least their number, and zero only if there are none.
    #[inline(always)]
    fn most(self, counting: Counting) -> usize {
        match self {
            Self::Listed(words) if counting.splits => words.len(),
            Self::Listed(words) => words.len() / counting.fields,
            Self::Walked(all) => all.iter().fold(0, |most, progression| most.saturating_add(progression.count)),
        }
    }
}

#[derive(Default)]
pub struct Tally {
    /// The entry, where it depends on no more moves.
    settled: Option<Entry>,
    /// Whether there are many moves, as there then tend to be from the next position.
    has_many_moves: bool,
    /// The numbers reached, as bits, if there are under 64 moves or only outcomes matter.
    reached_bits: u64,
    /// Otherwise, whether each number is reached. None past the count of moves can matter.
    reached: Vec<bool>,
    /// The cells just before this one that moves lead to, and that other threads were working on. Bit 0 is the nearest.
    pending: [u64; Filler::MOST_PENDING / 64],
    pub other_moves: OtherMoves,
}

/// The moves that do not reach a number.
#[derive(Default)]
pub struct OtherMoves {
    /// The best outcome that they give the player to move.
    best: Option<Outcome>,
    /// Those to positions that are not known yet, as they were listed.
    pub waiting: Vec<i64>,
}

/// Outcomes stop at the first winning move, so moves are listed in growing numbers from this one.
const FIRST_MOVES: usize = 32;

impl Tally {
    /// Starts afresh with the moves of `position`. A `window` helps where positions come in order.
    pub fn list<C: Cell, const FIELDS: usize>(
        &mut self,
        job: &Job,
        machine: &mut Machine,
        position: &[i64],
        known: Known<C, FIELDS>,
        window: Option<&mut Window>,
    ) -> Result<(), Halt> {
        let counting = known.counting;
        if self.has_many_moves
            && let Some(progressions) = job.progressions().and_then(|rules| rules.at(position, job.grid))
            && Moves::Walked(&progressions).most(counting) <= counting.most_moves
        {
            if let Some(mex) = window.and_then(|window| window.mex(&progressions, known.cells)) {
                self.settled = Some(if counting.values { mex } else { mex.min(1) });
                return Ok(());
            }
            return self.begin(Moves::Walked(&progressions), known);
        }
        let mut limit = if counting.values { counting.most_moves } else { FIRST_MOVES };
        loop {
            let (listing, words) = machine.word_moves(position, limit)?;
            self.begin(Moves::Listed(words), known)?;
            match listing {
                Listing::Over(Outcome::Loss) => self.settled = Some(0),
                Listing::Over(outcome) => self.settled = Some(counting.entry(outcome)),
                Listing::Cut if self.entry(counting) == Some(1) && !counting.values => {}
                Listing::Cut if limit >= counting.most_moves => return Err(Decline::TooManyMoves.into()),
                Listing::Cut => {
                    limit *= 16;
                    continue;
                }
                Listing::Complete => {}
            }
            return Ok(());
        }
    }

    /// Starts afresh with these moves.
    #[inline(always)]
    pub fn begin<C: Cell, const FIELDS: usize>(&mut self, moves: Moves, known: Known<C, FIELDS>) -> Result<(), Halt> {
        let most = moves.most(Counting { fields: known.grid.fields(), ..known.counting });
        (self.settled, self.has_many_moves) = ((most == 0 && known.counting.misere).then_some(1), most >= 64);
        self.clear();
        if self.has_many_moves && known.counting.values {
            self.reached.resize(most + 1, false);
        }
        self.add(moves, known)
    }

    /// Starts afresh with the moves that compiled code has counted or listed.
    pub fn begin_sifted<C: Cell, const FIELDS: usize>(
        &mut self,
        sifted: Sifted,
        known: Known<C, FIELDS>,
    ) -> Result<(), Halt> {
        self.clear();
        self.settled = sifted.is_won.then_some(1);
        for (bits, stamps) in self.pending.iter_mut().zip(sifted.pending.as_chunks::<64>().0.iter().rev()) {
            let are_reached = stamps.map(|stamp| u8::from(stamp == sifted.stamp));
            // The product has the eight bytes as the bits of its top one, the last lowest.
            let gathered = |&eight| u64::from_le_bytes(eight).wrapping_mul(0x8040_2010_0804_0201) >> 56;
            *bits = are_reached.as_chunks().0.iter().fold(0, |bits, eight| bits << 8 | gathered(eight));
        }
        // Each other move can fill at most one gap, so the mex is among the first few.
        let others = sifted.listed.len() + self.pending.iter().map(|bits| bits.count_ones() as usize).sum::<usize>();
        let mut gaps = 0;
        for stamps in sifted.stamps.chunks(64) {
            self.reached.extend(stamps.iter().map(|&stamp| stamp == sifted.stamp));
            gaps += usize::from(stamps.iter().map(|&stamp| u8::from(stamp != sifted.stamp)).sum::<u8>());
            if gaps > others {
                break;
            }
        }
        self.add(Moves::Listed(sifted.listed), known)
    }

    #[inline(always)]
    fn clear(&mut self) {
        (self.reached_bits, self.pending, self.other_moves.best) = Default::default();
        self.other_moves.waiting.clear();
        self.reached.clear();
    }

    /// Looks again at the moves of the cell `own` that were waiting or pending. It is false if a pending cell has no
    /// number, and the moves must be listed afresh.
    pub fn retry<C: Cell, const FIELDS: usize>(&mut self, own: usize, known: Known<C, FIELDS>) -> Result<bool, Halt> {
        let (reached, mut greatest) = (&mut self.reached[..], C::of(0));
        for (mut bits, nearest) in self.pending.into_iter().zip((1..).step_by(64)) {
            while bits != 0 {
                let cell = known.cells[own - nearest - bits.trailing_zeros() as usize];
                reached.get_mut(cell.into() as usize).into_iter().for_each(|seen| *seen = true);
                (greatest, bits) = (greatest.max(cell), bits & (bits - 1));
            }
        }
        if !self.other_moves.waiting.is_empty() {
            let waiting = std::mem::take(&mut self.other_moves.waiting);
            self.add(Moves::Listed(&waiting), known)?;
        }
        Ok(greatest < C::of(LOSS))
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.reached.capacity() + size_of::<i64>() * self.other_moves.waiting.capacity()
    }

    /// The position's entry, unless it waits for others.
    #[inline(always)]
    pub fn entry(&self, counting: Counting) -> Option<Entry> {
        let reaches_zero = self.reached_bits & 1 == 1 || self.reached.first() == Some(&true);
        match self.other_moves.best {
            _ if self.settled.is_some() => self.settled,
            _ if !counting.values && reaches_zero => Some(1),
            _ if !self.other_moves.waiting.is_empty() => None,
            None if !counting.values => Some(0),
            None if self.reached.is_empty() => Some(self.reached_bits.trailing_ones()),
            None => memchr::memchr(0, bytemuck::cast_slice(&self.reached)).map(|mex| mex as Entry),
            Some(best) => Some(counting.entry(if reaches_zero { Outcome::Win } else { best })),
        }
    }

    #[inline(always)]
    fn add<C: Cell, const FIELDS: usize>(&mut self, moves: Moves, known: Known<C, FIELDS>) -> Result<(), Halt> {
        if !self.reached.is_empty() {
            let reached = &mut self.reached[..];
            return self.other_moves.scan(moves, known, move |number| {
                reached.get_mut(number as usize).into_iter().for_each(|seen| *seen = true);
                false
            });
        }
        let (mut reached_bits, values) = (self.reached_bits, known.counting.values);
        self.other_moves.scan(moves, known, |number| {
            // Under 64 moves cannot reach 63 and all below it, so that bit can take what does not matter.
            reached_bits |= 1 << number.min(63);
            !values && number == 0
        })?;
        self.reached_bits = reached_bits;
        Ok(())
    }
}

impl OtherMoves {
    /// Gives `reach` each number that a move reaches, until it says that it has enough, and notes the other moves.
    #[inline(always)]
    fn scan<C: Cell, const FIELDS: usize>(
        &mut self,
        moves: Moves,
        known: Known<C, FIELDS>,
        mut reach: impl FnMut(Entry) -> bool,
    ) -> Result<(), Halt> {
        let all = match moves {
            Moves::Listed(words) => return self.scan_listed(words, known, reach),
            Moves::Walked(all) => all,
        };
        let has_loss = |cells: Range<usize>| known.cells[cells].contains(&C::of(0));
        if !known.counting.values && all.iter().filter_map(Progression::as_range).any(has_loss) {
            reach(0);
            return Ok(());
        }
        for progression in all {
            let cell =
                |(first, step): (usize, usize), round: usize| known.cells[first.wrapping_add(step.wrapping_mul(round))];
            match progression.walks[..] {
                [walk] => {
                    let mut next = 0;
                    while let Some(round) = walk_numbers(known.cells, walk, next..progression.count, &mut reach) {
                        if cell(walk, round) < C::of(LOSS) {
                            return Ok(());
                        }
                        self.note_round(cell(walk, round).entry(), progression, round, known.counting);
                        next = round + 1;
                    }
                }
                [left, right] => {
                    for round in 0..progression.count {
                        let (left, right) = (cell(left, round), cell(right, round));
                        match left.max(right) {
                            cell if cell < C::of(LOSS) => _ = reach(left.into() ^ right.into()),
                            cell if cell >= C::of(OPEN) => self.note_round(UNKNOWN, progression, round, known.counting),
                            _ => return Err(Decline::SumWithoutValue.into()),
                        }
                    }
                }
                _ => return Err(Decline::SumWithoutValue.into()),
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn note_round(&mut self, mark: Entry, progression: &Progression, round: usize, counting: Counting) {
        if mark < OPEN {
            return self.note(mark, &[]);
        }
        self.waiting.extend(counting.splits.then_some(progression.walks.len() as i64));
        self.waiting.extend(progression.words(round));
    }

    #[inline(always)]
    fn scan_listed<C: Cell, const FIELDS: usize>(
        &mut self,
        words: &[i64],
        known: Known<C, FIELDS>,
        mut reach: impl FnMut(Entry) -> bool,
    ) -> Result<(), Halt> {
        let (fields, misere) = (known.grid.fields(), known.counting.misere);
        if !known.counting.splits {
            for position in words.chunks_exact(fields) {
                match known.cell(position) {
                    cell if cell >= C::of(LOSS) => self.note(cell.entry(), position),
                    cell if reach(cell.into()) => break,
                    _ => {}
                }
            }
            return Ok(());
        }
        for (whole, parts) in (Counting { fields, splits: true, ..known.counting }).moves(words) {
            let (mut sum, mut greatest) = (0, C::of(0));
            for part in parts.chunks_exact(fields) {
                let cell = known.cell(part);
                (sum, greatest) = (sum ^ cell.into(), greatest.max(cell));
            }
            match parts.len() / fields {
                count if greatest < C::of(LOSS) && !(misere && count != 1) => _ = reach(sum),
                // The opponent cannot move, and so wins.
                0 => _ = reach(1),
                count if count == 1 || greatest >= C::of(OPEN) && !misere => self.note(greatest.entry(), whole),
                // A sum without Grundy values must be searched whole.
                _ => return Err(Decline::SumWithoutValue.into()),
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn note(&mut self, mark: Entry, written: &[i64]) {
        match (outcome(mark), self.best) {
            (None, _) => self.waiting.extend_from_slice(written),
            (_, Some(Outcome::Win)) | (Some(Outcome::Win), Some(Outcome::Draw)) => {}
            (Some(outcome), _) => self.best = Some(outcome.opposite()),
        }
    }
}

/// Gives `reach` the numbers along a walk, and returns the round at which it has enough or a cell holds no number. As a
/// function of its own, the loop has all the registers.
#[inline(never)]
fn walk_numbers<C: Cell>(
    cells: &[C],
    (first, step): (usize, usize),
    mut rounds: Range<usize>,
    reach: &mut impl FnMut(Entry) -> bool,
) -> Option<usize> {
    rounds.find(|&round| {
        let cell = cells[first.wrapping_add(step.wrapping_mul(round))];
        cell >= C::of(LOSS) || reach(cell.into())
    })
}
