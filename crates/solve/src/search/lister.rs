//! Lists the moves of a key, whether that names one position or a whole sum.

use hashbrown::HashMap;
use lastmove_game::{Budget, Error, Fault, Outcome, Reservation, Result, Span};
use lastmove_rules::{Entry, Game, Listing, Machine};
use smallvec::SmallVec;

use super::keys::{Key, Keys, Moves};

/// What the keys of a search name, and what its moves leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// Single positions, in a game whose moves never split.
    Positions,
    /// Single positions, whose moves leave any number of parts.
    Parts,
    /// Whole sums.
    Sums,
}

/// Takes the moves of a position, in whichever form they come.
pub trait MoveReader {
    type Output;

    /// With a `failure`, the rules failed after these moves.
    fn read(self, listing: Listing, moves: &impl Moves, failure: Option<Error>) -> Self::Output;
}

/// It has cache lines to itself, since its thread writes to it all the time.
#[repr(align(128))]
pub struct Lister {
    pub machine: Machine,
    pub budget: Budget,
    /// The outcome of a position without moves.
    pub ending: Outcome,
    has_result: bool,
    /// A part recurs in many sums, so its moves are kept.
    parts: HashMap<Box<[u8]>, Part>,
    parts_bytes: usize,
    sums: Keys,
    held: Reservation,
}

struct Part {
    listing: Listing,
    /// Each move as a sum key.
    moves: Keys,
}

const MOST_PART_BYTES: usize = 16 << 20;
/// What it costs a counted budget to go through one part of a sum.
pub const STEPS_A_PART: u64 = 30;

/// The largest limit below `limit` with which `list` succeeds, given that it fails with `limit`.
pub fn longest_listing(limit: usize, mut list: impl FnMut(usize) -> bool) -> Option<usize> {
    let (mut good, mut bad) = (list(0).then_some(0)?, limit);
    while good + 1 < bad {
        let middle = good.midpoint(bad).min(2 * good + 1);
        *(if list(middle) { &mut good } else { &mut bad }) = middle;
    }
    Some(good)
}

impl Lister {
    pub fn new(game: &Game, budget: &Budget) -> Result<Self> {
        Ok(Self {
            machine: game.machine(budget)?,
            budget: budget.clone(),
            ending: Outcome::of(game.misere()),
            has_result: game.has(Entry::Result),
            parts: HashMap::new(),
            parts_bytes: 0,
            sums: Keys::default(),
            held: budget.reservation(),
        })
    }

    pub fn set_budget(&mut self, budget: &Budget) {
        self.machine.set_budget(budget);
        self.budget = budget.clone();
    }

    pub fn forget_parts(&mut self) {
        (self.parts, self.parts_bytes) = Default::default();
    }

    /// Gives `reader` about `limit` moves. Where the rules fail, it gets the moves before the failure, as one of
    /// them may win. The only error is that the budget has stopped.
    #[inline]
    pub fn list<R: MoveReader>(&mut self, space: Space, key: &[u8], limit: usize, reader: R) -> Result<R::Output> {
        match self.try_list(space, key, limit, reader, None) {
            Ok(output) => Ok(output),
            Err((reader, failure)) => self.list_before_failure(space, key, limit, reader, failure),
        }
    }

    #[inline]
    fn try_list<R: MoveReader>(
        &mut self,
        space: Space,
        key: &[u8],
        limit: usize,
        reader: R,
        failure: Option<Error>,
    ) -> Result<R::Output, (R, Error)> {
        if space == Space::Sums {
            return match self.list_sum(key, limit) {
                Ok(listing) => Ok(reader.read(listing, &self.sums, failure)),
                Err(error) => Err((reader, error)),
            };
        }
        match self.machine.key_moves(key, limit) {
            Ok((listing, moves)) => Ok(reader.read(listing, moves, failure)),
            Err(error) => Err((reader, error)),
        }
    }

    #[cold]
    fn list_before_failure<R: MoveReader>(
        &mut self,
        space: Space,
        key: &[u8],
        limit: usize,
        reader: R,
        failure: Error,
    ) -> Result<R::Output> {
        self.budget.check()?;
        let works = |limit| self.list_and_discard(space, key, limit).is_ok();
        let longest = if matches!(failure, Error::Rules(_)) { longest_listing(limit, works) } else { None };
        self.budget.check()?;
        let reader = match longest {
            Some(limit) => match self.try_list(space, key, limit, reader, Some(failure.clone())) {
                Ok(output) => return Ok(output),
                Err((reader, _)) => reader,
            },
            None => reader,
        };
        Ok(reader.read(Listing::Cut, &Keys::default(), Some(failure)))
    }

    fn list_and_discard(&mut self, space: Space, key: &[u8], limit: usize) -> Result<Listing> {
        if space == Space::Sums { self.list_sum(key, limit) } else { Ok(self.machine.key_moves(key, limit)?.0) }
    }

    /// How the rules fail for a key just after its first `listed` moves.
    pub fn failure(&mut self, space: Space, key: &[u8], listed: usize) -> Result<Option<Error>> {
        let failure = self.list_and_discard(space, key, listed + 2).err();
        self.budget.check()?;
        Ok(failure)
    }

    /// The key of these positions played side by side.
    pub fn sum_key(&mut self, parts: &[impl AsRef<[u8]>]) -> Vec<u8> {
        let over = [Listing::Complete, Listing::Over(self.ending)];
        let is_live = |part: &&[u8]| !self.machine.key_moves(part, 0).is_ok_and(|(listing, _)| over.contains(&listing));
        let live: SumParts = parts.iter().map(AsRef::as_ref).filter(is_live).collect();
        let mut key = Vec::new();
        write_sum(self.has_result && live.len() < parts.len(), live, &mut key);
        key
    }

    fn list_sum(&mut self, key: &[u8], limit: usize) -> Result<Listing> {
        if self.parts_bytes > MOST_PART_BYTES.min(self.budget.memory_limit() / 16) {
            self.forget_parts();
        }
        let (dropped, parts) = read_sum(key);
        let (mut listing, mut after) = (Listing::Complete, Vec::new());
        self.sums.clear();
        for (at, &part) in parts.iter().enumerate().filter(|&(at, part)| at == 0 || parts[at - 1] != *part) {
            if self.parts.get(part).is_none_or(|known| known.listing == Listing::Cut && known.moves.len() < limit) {
                self.learn_part(part, limit)?;
            }
            let Part { listing: own, moves } = &self.parts[part];
            match *own {
                Listing::Over(outcome) if parts.len() == 1 && !dropped => return Ok(Listing::Over(outcome)),
                Listing::Over(outcome) => return Err(result_in_a_sum(&mut self.machine, part, outcome)),
                _ if *own == Listing::Cut || moves.len() > limit => listing = Listing::Cut,
                _ => {}
            }
            for index in 0..moves.len().min(limit) {
                // Each move sorts all the parts, of which there can be thousands.
                self.budget.spend(parts.len() as u64 * STEPS_A_PART);
                self.budget.check()?;
                let (more_dropped, mut all) = read_sum(moves.get(index).bytes);
                all.extend_from_slice(&parts[..at]);
                all.extend_from_slice(&parts[at + 1..]);
                write_sum(dropped || more_dropped, all, &mut after);
                self.sums.push_within(Key::new(&after), &mut self.held)?;
            }
        }
        Ok(listing)
    }

    fn learn_part(&mut self, part: &[u8], limit: usize) -> Result<()> {
        let (listing, moves) = self.machine.key_moves(part, limit)?;
        let _copy = self.budget.reserve((0..moves.part_count()).map(|part| 2 * moves.key(part).len() + 80).sum())?;
        let owned = |index| moves.parts(index).map(|part| moves.key(part).to_vec()).collect::<Vec<_>>();
        let mut keys = Keys::default();
        for parts in (0..moves.count()).map(owned).collect::<Vec<_>>() {
            keys.push(Key::new(&self.sum_key(&parts)));
        }
        // A stopped budget would have made dead parts look live.
        self.budget.check()?;
        self.parts_bytes += keys.bytes() + part.len() + 2 * size_of::<(Box<[u8]>, Part)>();
        self.held.resize(self.parts_bytes + self.sums.bytes())?;
        self.parts.insert(part.into(), Part { listing, moves: keys });
        Ok(())
    }
}

fn result_in_a_sum(machine: &mut Machine, part: &[u8], outcome: Outcome) -> Error {
    match machine.position(part) {
        Ok(position) => stated_in_a_sum(&position, outcome),
        Err(error) => error,
    }
}

/// The failure of a `result` that would end the whole game from one part of it.
pub fn stated_in_a_sum(position: &lastmove_game::Position, outcome: Outcome) -> Error {
    let message =
        format!("`result` calls {position} a {}, but that position is only one part of a sum", outcome.name());
    let help = "a part cannot end the whole game: give it no moves, or keep the game in one position without `split`";
    Fault::new(Span::default(), message).help(help).into()
}

type SumParts<'a> = SmallVec<[&'a [u8]; 16]>;

/// A sum's key is its number of live parts, then each with its length, in order. It also says whether dead parts were
/// `dropped`, where that decides if `result` may end the game.
fn write_sum(dropped: bool, mut parts: SumParts, key: &mut Vec<u8>) {
    fn write_number(mut n: usize, key: &mut Vec<u8>) {
        while n >= 128 {
            key.push(n as u8 | 128);
            n >>= 7;
        }
        key.push(n as u8);
    }
    parts.sort_unstable();
    key.clear();
    write_number(2 * parts.len() + usize::from(dropped), key);
    for part in parts {
        write_number(part.len(), key);
        key.extend_from_slice(part);
    }
}

fn read_sum(mut key: &[u8]) -> (bool, SumParts<'_>) {
    fn read_number(key: &mut &[u8]) -> usize {
        let digits;
        (digits, *key) = key.split_at(key.iter().take_while(|&&byte| byte >= 128).count() + 1);
        digits.iter().rev().fold(0, |n, &byte| n << 7 | usize::from(byte & 127))
    }
    let header = read_number(&mut key);
    let read_part = |_| {
        let (len, part) = (read_number(&mut key), key);
        key = &part[len..];
        &part[..len]
    };
    (header % 2 == 1, (0..header / 2).map(read_part).collect())
}
