//! All that is known of one position, in 22 bits.

use std::sync::{Mutex, PoisonError};

use lastmove_game::{Limit, Outcome};

use super::memo::{FACT_BITS, Fact, Memo};

/// What depth-first search must learn of one position on its way to an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Its Grundy value, or that it has none. This takes every position that can be reached from it.
    Grundy,
    /// The nim heap beside which it is lost. That is its Grundy value if it has one, but it may be found without
    /// looking everywhere, and so without seeing that it has none.
    Heap,
    /// Whether it is lost beside a nim heap of this size. For 0 that is its outcome.
    Beside(u8),
}

/// The nim heaps below this size have a bit each in a [`Knowledge`].
pub const HEAPS: u32 = 15;

/// Either a Grundy value, or flags with a payload. The payload is the heap beside which the position is lost, or
/// else the set of heaps beside which it is known to be won.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Knowledge(pub u32);

const PAYLOAD: u32 = (1 << HEAPS) - 1;
const LOST_BESIDE: u32 = 1 << 15;
const GRUNDY: u32 = 1 << (FACT_BITS - 1);
/// Grundy values from here on are kept in a list, and their codes are places in it.
pub const LARGE: u32 = Knowledge::CODES / 2;

impl Knowledge {
    /// How many Grundy values have a code.
    pub const CODES: u32 = GRUNDY;

    pub const WIN: Self = Self(1);
    pub const DRAW: Self = Self(1 << 16);
    /// Depth-first search met a loop or a failure below, and could not settle the outcome without it.
    pub const DOUBT: Self = Self(1 << 17);
    pub const NO_GRUNDY: Self = Self(1 << 18);
    /// The position is on the path of the leading thread. This mark is exact, so meeting it there closes a loop.
    pub const LEAD: Self = Self(1 << 19);
    /// The position is probably on the path of a helping thread.
    pub const HELPER: Self = Self(1 << 20);

    pub fn with_grundy(code: u32) -> Self {
        Self(GRUNDY | code)
    }

    pub fn lost_beside(heap: u32) -> Self {
        Self(LOST_BESIDE | heap)
    }

    pub fn won_beside(heaps: u32) -> Self {
        Self(heaps & PAYLOAD)
    }

    pub fn with_outcome(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Win => Self::WIN,
            Outcome::Loss => Self::lost_beside(0),
            Outcome::Draw => Self::DRAW,
        }
    }

    /// The code of the Grundy value, which [`Memo::value`] reads.
    #[inline]
    pub fn grundy(self) -> Option<u32> {
        (self.0 & GRUNDY != 0).then_some(self.0 & !GRUNDY)
    }

    /// The code of the heap beside which the position is lost.
    #[inline]
    pub fn heap(self) -> Option<u32> {
        self.grundy().or((self.0 & LOST_BESIDE != 0).then_some(self.0 & PAYLOAD))
    }

    /// The heaps beside which the position is known to be won, as bits. Only for an entry without [`Knowledge::heap`].
    #[inline]
    pub fn wins(self) -> u32 {
        self.0 & PAYLOAD
    }

    /// Whether any of these flags is set.
    #[inline]
    pub fn has(self, flags: Self) -> bool {
        self.0 & GRUNDY == 0 && self.0 & flags.0 != 0
    }

    pub fn outcome(self) -> Option<Outcome> {
        match self.heap() {
            Some(heap) => Some(Outcome::of(heap != 0)),
            None if self.has(Self::WIN) => Some(Outcome::Win),
            None => self.has(Self::DRAW).then_some(Outcome::Draw),
        }
    }

    /// Whether the heap is too large for the bits here, so that only the Grundy value can tell it.
    pub fn needs_grundy(self) -> bool {
        self.heap().is_none() && self.wins() == PAYLOAD
    }

    /// Whether depth-first search has given up on the outcome.
    pub fn is_stuck(self) -> bool {
        self.has(Self::DOUBT) || self.has(Self::NO_GRUNDY) && self.needs_grundy()
    }

    /// Whether depth-first search has nothing more to add for `need`.
    pub fn meets(self, need: Need) -> bool {
        match need {
            Need::Grundy => self.grundy().is_some() || self.has(Self::NO_GRUNDY),
            Need::Heap => self.heap().is_some() || self.is_stuck(),
            Need::Beside(heap) => self.meets(Need::Heap) || self.has(Self::DRAW) || self.wins() >> heap & 1 == 1,
        }
    }

    /// All that either entry knows.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        let (stronger, weaker) = if self.0 & (GRUNDY | LOST_BESIDE) >= other.0 & (GRUNDY | LOST_BESIDE) {
            (self, other)
        } else {
            (other, self)
        };
        match (stronger.grundy(), stronger.heap()) {
            (Some(_), _) => stronger,
            (_, Some(_)) => Self(stronger.0 | weaker.0 & !PAYLOAD),
            _ => Self(self.0 | other.0),
        }
    }

    #[inline]
    pub fn without(self, mark: Self) -> Self {
        if self.has(mark) { Self(self.0 & !mark.0) } else { self }
    }
}

impl Fact for Knowledge {
    type Extra = ();
    /// The Grundy values from [`LARGE`] on.
    type Shared = Mutex<Vec<u32>>;

    #[inline(always)]
    fn load(bits: u32, (): &()) -> Self {
        Self(bits)
    }

    #[inline(always)]
    fn store(self, (): &()) -> u32 {
        self.0
    }

    #[inline(always)]
    fn and(self, news: Self) -> Self {
        self.and(news)
    }
}

impl Memo<Knowledge> {
    /// The number that a code from a [`Knowledge`] stands for.
    #[inline]
    pub fn value(&self, code: u32) -> u32 {
        if code < LARGE { code } else { self.large_value(code) }
    }

    #[cold]
    fn large_value(&self, code: u32) -> u32 {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)[(code - LARGE) as usize]
    }

    pub fn code(&self, value: usize) -> Result<u32, Limit> {
        if value < LARGE as usize {
            return Ok(value as u32);
        }
        let mut large = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        large.push(u32::try_from(value).map_err(|_| Limit::Work)?);
        Some(LARGE + large.len() as u32 - 1).filter(|&code| code < Knowledge::CODES).ok_or(Limit::Work)
    }
}
