//! Calls that only a game for points needs.

use lastmove_game::{Position, Result};
use lastmove_ir::Entry;
use lastmove_runtime::{Context, Form, Tag};

use super::Machine;
use super::call::Input;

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

    /// What `result` gives the player to move, after a listing that found the game over.
    pub fn final_points(&mut self) -> i64 {
        self.context.final_points()
    }

    /// The moves of the positions in `rows`, which lie back to back, and the place in the words at which each
    /// position's moves end. A move is its number of positions, which is 0 or 1, then its points, then the fields. The
    /// points of a `result` come as one move that ends the game.
    ///
    /// It stops before a position that fails, or whose moves would take the total past `limit`.
    pub fn point_moves(&mut self, rows: &[i64], limit: usize) -> Result<(&[u32], &[i64])> {
        let compiled = self.compiled.clone();
        let fields = &compiled.program().fields[..];
        let result = self.has[Entry::Result as usize].then(|| self.code(Entry::Result)).transpose()?;
        let moves = self.direct(Entry::Moves, fields)?;
        self.ends.clear();
        self.context.begin_moves(Form::Words, limit);
        for row in rows.chunks_exact(fields.len()) {
            let Some(moves) = moves else { break };
            let is_listed = match result {
                Some(result) if !self.enter_words(result, fields, row) => false,
                // What it returned is gone with the call, so the few positions that are over are asked again.
                Some(result) if self.slots[0].tag() != Tag::None => self.add_result(result, row),
                _ => self.enter_words(moves, fields, row),
            };
            let (true, Ok(end)) = (is_listed, u32::try_from(self.context.word_count())) else { break };
            self.ends.push(end);
        }
        Ok((&self.ends, self.context.word_moves()))
    }

    #[cold]
    fn add_result(&mut self, result: lastmove_runtime::Code, row: &[i64]) -> bool {
        let added = self.attempt(result, Entry::Result, Input::Words(row), None, Context::add_final_move);
        added.inspect_err(|&status| drop(self.context.error(status))).is_ok()
    }
}
