//! Counts the wins, losses and values of a table, a vector of cells at a time.

use std::ops::Range;

use lastmove_game::{Answer, Outcome};

use crate::cells::{Cell, Cells, DRAW, LOSS, OPEN};
use crate::lanes::{Isa, vectorised};

/// The counts of a table's rows. Each sum, least and greatest covers the rows that have such a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub positions: u64,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    pub grundy_sum: u128,
    pub grundy_max: Option<u64>,
    pub score_sum: i128,
    pub score_min: Option<i64>,
    pub score_max: Option<i64>,
    pub remoteness_sum: u128,
    pub remoteness_max: Option<u64>,
}

impl Summary {
    /// The most cells counted at once. Their counts fit 16 bits, which keeps the vectors dense.
    pub(crate) const PIECE: usize = 1 << 15;

    pub fn add(&mut self, answer: Answer) {
        self.positions += 1;
        *match answer.outcome {
            Outcome::Win => &mut self.wins,
            Outcome::Loss => &mut self.losses,
            Outcome::Draw => &mut self.draws,
        } += 1;
        self.grundy_sum += u128::from(answer.grundy.unwrap_or(0));
        self.grundy_max = self.grundy_max.max(answer.grundy);
        self.score_sum += i128::from(answer.score.unwrap_or(0));
        self.score_min = self.score_min.into_iter().chain(answer.score).min();
        self.score_max = self.score_max.max(answer.score);
        self.remoteness_sum += u128::from(answer.remoteness.unwrap_or(0));
        self.remoteness_max = self.remoteness_max.max(answer.remoteness);
    }

    /// For the counts of a kernel, which finds no scores and no remoteness.
    pub(crate) fn merged(self, other: Self) -> Self {
        Self {
            positions: self.positions + other.positions,
            wins: self.wins + other.wins,
            losses: self.losses + other.losses,
            draws: self.draws + other.draws,
            grundy_sum: self.grundy_sum + other.grundy_sum,
            grundy_max: self.grundy_max.max(other.grundy_max),
            ..self
        }
    }

    /// Counts up to [`Summary::PIECE`] cells, if they are all settled.
    pub(crate) fn of(cells: &Cells, range: Range<usize>) -> Option<Self> {
        vectorised!(Isa::best(), || match cells {
            Cells::Bits(bits, known) if range.end <= *known => Some(count_bits(bits, range)),
            Cells::Bits(..) => None,
            Cells::Bytes(cells) => count_cells(cells.get(range)?),
            Cells::Shorts(cells) => count_cells(cells.get(range)?),
            Cells::Words(cells) => count_cells(cells.get(range)?),
        })
    }
}

#[inline(always)]
fn count_bits(bits: &[u64], range: Range<usize>) -> Summary {
    let before = |index: usize| bits.get(index / 64).map_or(0, |word| (word & !(!0 << (index % 64))).count_ones());
    let whole: u32 = bits[range.start / 64..range.end / 64].iter().map(|word| word.count_ones()).sum();
    let (positions, wins) = (range.len() as u64, u64::from(whole + before(range.end) - before(range.start)));
    Summary { positions, wins, losses: positions - wins, ..Summary::default() }
}

#[inline(always)]
fn count_cells<C: Cell>(cells: &[C]) -> Option<Summary> {
    let (mut unknown, mut draws, mut losses, mut numbers) = (0u16, 0u16, 0u16, 0u16);
    let (mut largest, mut sum) = (C::of(0), 0u64);
    for &cell in cells {
        unknown += u16::from(cell >= C::of(OPEN));
        draws += u16::from(cell == C::of(DRAW));
        losses += u16::from((cell == C::of(0)) | (cell == C::of(LOSS)));
        numbers += u16::from(cell < C::of(LOSS));
        let number = if cell < C::of(LOSS) { cell } else { C::of(0) };
        (largest, sum) = (largest.max(number), sum + u64::from(number.into()));
    }
    let (positions, draws, losses) = (cells.len() as u64, draws.into(), losses.into());
    let (wins, grundy_max) = (positions - draws - losses, (numbers > 0).then(|| largest.into().into()));
    (unknown == 0).then_some(Summary {
        positions,
        wins,
        losses,
        draws,
        grundy_sum: sum.into(),
        grundy_max,
        ..Summary::default()
    })
}
