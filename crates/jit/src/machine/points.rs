//! Calls that only a game for points needs.

use lastmove_game::{Field, Position, Result};
use lastmove_ir::{Entry, Precision};
use lastmove_runtime::{Code, Context, Form, Tag, Value};

use super::Machine;
use super::call::{Input, word};
use crate::code::Purpose;
use crate::scores::{ScoreLayout, Slot, UNKNOWN_SCORE};

/// How many cells are filled between two looks at the budget.
const STRETCH: usize = 2048;
/// A cell with more moves in the runtime's list stays unknown.
const MOST_LISTED: usize = 1 << 22;

/// A table that is being filled.
struct Filling<'a> {
    layout: &'a ScoreLayout,
    fields: &'a [Field],
    scores: &'a mut Vec<i64>,
    /// The next cell, and its position.
    own: usize,
    position: Vec<i64>,
    slots: Vec<Value>,
}

impl Filling<'_> {
    fn put(&mut self, score: i64) {
        self.scores[self.own] = score;
        self.own += 1;
        self.layout.advance(&mut self.position);
    }

    /// Counts the moves of the last cell that went to the runtime's list.
    fn count_listed(&mut self, words: &[i64]) {
        let (last, earlier) = self.scores[..self.own].split_last_mut().expect("the code fills a cell or fails");
        for (points, position) in point_moves(words, self.fields.len()) {
            let left = position.map_or(Some(0), |position| earlier.get(self.layout.cell(position)?).copied());
            let worth = left.filter(|&left| left != UNKNOWN_SCORE).and_then(|left| points.checked_sub(left));
            *last = worth.unwrap_or(UNKNOWN_SCORE).max(*last);
        }
    }
}

/// The moves that [`Machine::word_moves`] has listed in a game for points with `width` fields: the points of each, and
/// the position that it leaves.
pub fn point_moves(mut words: &[i64], width: usize) -> impl Iterator<Item = (i64, Option<&[i64]>)> {
    std::iter::from_fn(move || {
        let &[parts, points] = words.split_off(..2)? else { return None };
        Some((points, if parts == 0 { None } else { words.split_off(..width) }))
    })
}

impl Machine {
    /// The file's `score`: a claim, until it is checked.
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

    /// Replaces `scores` by those of the positions in a box, in one pass. After an error it holds the cells so far.
    ///
    /// A cell is [`UNKNOWN_SCORE`] unless every move from it leads to an earlier cell that is known. So is one where the
    /// rules fail or the score overflows, since play may never reach it.
    pub fn fill_scores(&mut self, layout: &ScoreLayout, scores: &mut Vec<i64>) -> Result<()> {
        let compiled = self.compiled.clone();
        let fields = &compiled.program().fields[..];
        assert!(compiled.program().scores && layout.axes.len() == fields.len() && layout.order.len() == fields.len());
        let precision = self.code[Entry::Moves as usize].map_or(Precision::Word, |(_, precision)| precision);
        let code = compiled.code(Entry::Moves, precision, Purpose::Scores, &self.budget)?;
        scores.clear();
        let mut table =
            Filling { layout, fields, scores, own: 0, position: layout.first_position(), slots: layout.slots() };
        while table.own < layout.cells() {
            self.budget.check()?;
            let (start, end) = (table.own, layout.cells().min(table.own + STRETCH));
            table.scores.resize(end, UNKNOWN_SCORE);
            while table.own < end {
                let playing = self.playing_until(&table, end)?;
                while table.own < playing {
                    self.fill_cells(code, &mut table, playing)?;
                }
                if playing < end {
                    let over = self.call(Entry::Result, Input::Words(&table.position), None, Context::outcome);
                    table.put(if matches!(over, Ok(Some(Some(_)))) {
                        self.context.final_points()
                    } else {
                        UNKNOWN_SCORE
                    });
                }
            }
            self.budget.advance(end - start);
        }
        Ok(())
    }

    /// The next cell before `end` at which `result` ends the game or fails, or else `end`.
    fn playing_until(&mut self, table: &Filling, end: usize) -> Result<usize> {
        if !self.has[Entry::Result as usize] {
            return Ok(end);
        }
        let Some(result) = self.direct(Entry::Result, table.fields)? else { return Ok(table.own) };
        let mut position = table.position.clone();
        for cell in table.own..end {
            if !self.enter_words(result, table.fields, &position) || self.slots[0].tag() != Tag::None {
                return Ok(cell);
            }
            table.layout.advance(&mut position);
        }
        Ok(end)
    }

    /// Fills one or more of the cells before `end`.
    fn fill_cells(&mut self, code: Code, table: &mut Filling, end: usize) -> Result<()> {
        self.budget.check()?;
        if self.direct(Entry::Moves, table.fields)?.is_none() {
            table.put(UNKNOWN_SCORE);
            return Ok(());
        }
        let (fields, rest) = table.slots.split_at_mut(table.fields.len());
        fields.iter_mut().zip(table.fields.iter().zip(&table.position)).for_each(|(slot, field)| *slot = word(field));
        // The code writes only the cells from `Own` up to `End`, and reads only those before its own.
        rest[Slot::Cells as usize] = table.scores[..end].as_mut_ptr().expose_provenance().into();
        (rest[Slot::Own as usize], rest[Slot::End as usize]) = (table.own.into(), end.into());
        self.context.begin_moves(Form::Words, MOST_LISTED);

        std::mem::swap(&mut self.slots, &mut table.slots);
        let entered = self.enter(code).inspect_err(|&status| drop(self.context.error(status)));
        std::mem::swap(&mut self.slots, &mut table.slots);
        self.context.finish();

        let number = |slot: &Value| slot.int().unwrap_or_default();
        table.position.iter_mut().zip(&table.slots).for_each(|(word, slot)| *word = number(slot));
        table.own = number(&table.slots[table.fields.len() + Slot::Own as usize]) as usize;
        match entered {
            Ok(()) => table.count_listed(self.context.word_moves()),
            Err(_) => table.put(UNKNOWN_SCORE),
        }
        Ok(())
    }
}
