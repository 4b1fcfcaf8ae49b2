//! A division of values into rare and common ones that behaves like parity under xor (Winning Ways, chapter 4):
//! a split has a common value exactly when one of its parts is rare and the other common.

use super::rules::TakeAndBreak;

/// Values must be below this, for a class and a byte to name each.
pub const BOUND: usize = 512;

/// With more rare heaps than one in this many, trying every split is quicker.
const HEAPS_PER_RARE_HEAP: i64 = 8;

/// A value is common if it has an odd number of the bits in `mask`, or an even number at every other heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Space {
    mask: u16,
    /// At even and at odd heaps, whether the classes trade places. They may do so at the heaps `n` for which
    /// `n + taken` is odd, if that means the same for every break: the parts sum to `n - taken`, so the trades cancel.
    traded: [bool; 2],
}

impl Space {
    /// The space with the fewest rare heaps, if they are few enough to beat the filter.
    /// `counts` tells how many even and how many odd heaps have each value.
    pub fn choose(rules: &TakeAndBreak, counts: &[[i64; BOUND]; 2]) -> Option<Self> {
        let parities = [0, 1].map(|parity| rules.breaks.iter().all(|cut| cut.taken % 2 != parity));
        let trades = [[false; 2], if parities == [true; 2] { [false; 2] } else { parities }];
        let balances = counts.map(walsh_hadamard);
        let heaps = balances[0][0] + balances[1][0];
        let rare = |space: &Self| {
            let balance = |parity: usize| balances[parity][usize::from(space.mask)];
            let signed = |parity: usize| if space.traded[parity] { -balance(parity) } else { balance(parity) };
            (heaps + signed(0) + signed(1)) / 2
        };
        let spaces = trades.into_iter().flat_map(|traded| (1..BOUND as u16).map(move |mask| Self { mask, traded }));
        spaces.min_by_key(rare).filter(|best| rare(best) * HEAPS_PER_RARE_HEAP < heaps)
    }

    pub fn is_common(self, heap: usize, value: u16) -> bool {
        ((value & self.mask).count_ones() % 2 == 1) != self.traded[heap % 2]
    }

    /// Whether a value has the same class at two heaps this far apart.
    pub fn keeps_class(self, distance: usize) -> bool {
        self.traded[0] == self.traded[distance % 2]
    }

    /// The value without the mask's lowest bit, which its class implies. This respects xor, and order within a class:
    /// two values that first differ at that bit are of different classes.
    pub fn code(self, value: u16) -> u8 {
        let below = (1 << self.mask.trailing_zeros()) - 1;
        (value & below | value >> 1 & !below) as u8
    }
}

/// For each mask, the count of values that have an even number of its bits less that of the others.
fn walsh_hadamard(mut counts: [i64; BOUND]) -> [i64; BOUND] {
    for bit in (0..BOUND.ilog2()).map(|bit| 1 << bit) {
        for low in (0..BOUND).filter(|low| low & bit == 0) {
            (counts[low], counts[low | bit]) = (counts[low] + counts[low | bit], counts[low] - counts[low | bit]);
        }
    }
    counts
}
