//! Calls that only a game for points needs.

use lastmove_game::{Position, Result};
use lastmove_ir::Entry;
use lastmove_runtime::Context;

use super::call::Input;
use super::{Filler, Machine, Unsettled};
use crate::table::{LARGEST_SCORE, Layout, SharedCells, Step, UNKNOWN_SCORE};

/// How many cells are filled between two looks at the budget.
const STRETCH: usize = 1 << 14;
/// A cell with more moves in the runtime's list stays unknown.
const MOST_LISTED: usize = 1 << 22;

/// The moves that [`Machine::word_moves`] has listed in a game for points with `width` fields: the points of each, and
/// the position that it leaves.
pub fn point_moves(mut words: &[i64], width: usize) -> impl Iterator<Item = (i64, Option<&[i64]>)> {
    std::iter::from_fn(move || {
        let &[parts, points] = words.split_off(..2)? else { return None };
        Some((points, if parts == 0 { None } else { words.split_off(..width) }))
    })
}

impl Machine {
    /// The file's `score`: a claim, until it is proved.
    pub fn score(&mut self, question: &Position) -> Result<i64> {
        self.integer(Entry::Score, question)
    }

    /// What a function of the question returns, which must be an integer of 64 bits.
    pub fn integer(&mut self, entry: Entry, question: &Position) -> Result<i64> {
        self.call(entry, Input::Position(question), None, Context::score).map(Option::unwrap_or_default)
    }

    /// What each move earns that [`Machine::moves`] has just listed. It is empty unless the game is for points.
    pub fn points(&mut self) -> &[i64] {
        self.context.points()
    }

    /// What the player to move earns in a game for points that [`Machine::moves`] has just found to be over.
    pub fn final_points(&mut self) -> i64 {
        self.context.final_points()
    }

    /// Replaces `scores` by those of the positions in a box, in one pass. After an error it holds the cells so far.
    ///
    /// A cell is [`UNKNOWN_SCORE`] unless every move from it leads to an earlier cell that is known. So is one where the
    /// rules fail or the score comes near overflow, since play may never reach it.
    pub fn fill_scores(&mut self, layout: &Layout, scores: &mut Vec<i64>) -> Result<()> {
        self.fill_scores_from(0, layout, scores)
    }

    /// The same through a window of `width` slabs, which slides from the first to the last. Each time it takes along the
    /// `reach` latest, and a move to any before those is unknown. It gives the part of the box that `scores` ends with.
    pub fn slide_scores(
        &mut self,
        layout: &Layout,
        width: usize,
        reach: usize,
        scores: &mut Vec<i64>,
    ) -> Result<Layout> {
        assert!(reach < width && width <= layout.slabs());
        let (slab, mut first, mut kept) = (layout.cells() / layout.slabs(), 0, 0);
        loop {
            let window = layout.part(first..first + width);
            self.fill_scores_from(kept * slab, &window, scores)?;
            let step = (width - reach).min(layout.slabs() - width - first);
            if step == 0 {
                return Ok(window);
            }
            scores.copy_within(step * slab.., 0);
            (first, kept) = (first + step, width - step);
        }
    }

    fn fill_scores_from(&mut self, mut filled: usize, layout: &Layout, scores: &mut Vec<i64>) -> Result<()> {
        let mut filler = Filler::new::<i64>(layout.clone(), Step::Score, MOST_LISTED).expect("a score is a word");
        let mut fill = || -> Result<()> {
            while filled < layout.cells() {
                let end = layout.cells().min(filled + STRETCH);
                // What an earlier table has left is never read, and writing over it first would cost a pass.
                scores.resize(end.max(scores.len()), UNKNOWN_SCORE);
                let cells = SharedCells::new(scores);
                let settle = |own, unsettled: Unsettled| Some(score_of(unsettled, layout, cells, own));
                self.fill_cells(&mut filler, cells, filled..end, settle)?;
                self.budget.advance(end - filled);
                filled = end;
            }
            Ok(())
        };
        let ended = fill();
        scores.truncate(filled);
        ended
    }
}

/// The score of the cell `own`, which the code has not settled.
fn score_of(unsettled: Unsettled, layout: &Layout, cells: SharedCells<i64>, own: usize) -> i64 {
    let score = |position| layout.cell(position).filter(|&cell| cell < own).map(|cell| cells.get(cell));
    let worth = |(points, position): (i64, Option<_>)| {
        let left = position.map_or(Some(0), score).filter(|&left| left != UNKNOWN_SCORE);
        left.and_then(|left| points.checked_sub(left)).unwrap_or(UNKNOWN_SCORE)
    };
    let score = match unsettled {
        Unsettled::Over(_, points) => points,
        Unsettled::Counted(best, listed) => point_moves(listed, layout.fields()).map(worth).fold(best, i64::max),
        Unsettled::Failed => UNKNOWN_SCORE,
    };
    if score < -LARGEST_SCORE { UNKNOWN_SCORE } else { score }
}
