//! Many calls on rows of integers, with the cost of setting up a call paid once.

use std::ops::Range;

use lastmove_game::{Field, Result, are_words};
use lastmove_ir::Entry;
use lastmove_runtime::{Code, Form, Tag, Value};

use super::Machine;
use super::call::word;
use crate::table::Layout;

impl Machine {
    /// Calls `valid` or `wins` on each of the questions in `rows`, which lie back to back, and appends the answers.
    /// After an error, the last answer is that of the row before the one that failed.
    pub fn ask_rows(&mut self, entry: Entry, rows: &[i64], answers: &mut Vec<bool>) -> Result<()> {
        let compiled = self.compiled.clone();
        let fields = compiled.program().parameters(entry);
        let rows = rows.chunks_exact(fields.len());
        if entry == Entry::Valid && !self.has[entry as usize] {
            answers.extend(rows.map(|_| true));
            return Ok(());
        }
        answers.reserve(rows.len());
        let mut direct = self.direct(entry, fields)?;
        for row in rows {
            answers.push(
                match direct.and_then(|code| self.enter_words(code, fields, row).then(|| self.slots[0].int())?) {
                    Some(answer) => answer != 0,
                    None => {
                        let answer = self.ask_words(entry, row)? != 0;
                        direct = self.direct(entry, fields)?;
                        answer
                    }
                },
            );
        }
        Ok(())
    }

    /// The code of an entry, if [`Machine::enter_words`] can run it from here.
    pub(super) fn direct(&mut self, entry: Entry, fields: &[Field]) -> Result<Option<Code>> {
        let code = self.code(entry)?;
        self.slots.resize(fields.len(), Value::NONE);
        Ok((are_words(fields) && self.measure_stack().is_ok()).then_some(code))
    }

    /// The shortest way into the code: whether it succeeded. A result that points anywhere is of no use, and a
    /// failure is to be tried again by [`Machine::call`].
    #[inline(always)]
    pub(super) fn enter_words(&mut self, code: Code, fields: &[Field], row: &[i64]) -> bool {
        match (&mut self.slots[..], fields, row) {
            ([slot], [field], [only]) => *slot = word((field, only)),
            (slots, ..) => slots.iter_mut().zip(fields.iter().zip(row)).for_each(|(slot, field)| *slot = word(field)),
        }
        let entered = self.enter(code).inspect_err(|&status| drop(self.context.error(status)));
        self.context.finish();
        entered.is_ok()
    }

    /// The moves of the positions in a range of a layout's cells, as for [`Machine::word_moves`].
    /// It gives the place in the words at which each position's moves end.
    ///
    /// It stops before a position that is over, that fails, or whose moves would take the total past `limit`.
    /// [`Machine::word_moves`] can then say which.
    pub fn word_moves_along(&mut self, layout: &Layout, cells: Range<usize>, limit: usize) -> Result<(&[u32], &[i64])> {
        let compiled = self.compiled.clone();
        let (fields, mut row) = (&compiled.program().fields[..], vec![0; layout.fields()]);
        layout.locate(cells.start, &mut row);
        let result = self.has[Entry::Result as usize].then(|| self.code(Entry::Result)).transpose()?;
        let moves = self.direct(Entry::Moves, fields)?.filter(|_| row.len() == fields.len());
        self.ends.clear();
        self.context.begin_moves(Form::Words, limit.min(1 << 24));
        while let (Some(moves), true) = (moves, self.ends.len() < cells.len()) {
            let goes_on =
                result.is_none_or(|code| self.enter_words(code, fields, &row) && self.slots[0].tag() == Tag::None);
            let listed = goes_on && self.enter_words(moves, fields, &row);
            let (true, Ok(end)) = (listed, u32::try_from(self.context.word_count())) else { break };
            self.ends.push(end);
            layout.advance(&mut row, 1);
        }
        Ok((&self.ends, &self.context.word_moves()[..self.ends.last().map_or(0, |&end| end as usize)]))
    }
}
