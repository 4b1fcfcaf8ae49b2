//! Calls into compiled rules.

mod board;
mod call;
mod picture;
mod points;
mod rows;
mod table;

use std::sync::Arc;

use lastmove_game::{Budget, Field, Limit, Outcome, Position, Result, Sum};
use lastmove_ir::{Entry, Global, Precision};
use lastmove_runtime::{Code, Context, Form, KeyMoves, Question, Status, Value};

use crate::Compiled;
use board::Contents;
use call::{Input, load};
pub use points::point_moves;
pub use table::{Filler, Sifted, Unsettled};

/// How the listing of a position's moves ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// `result` says that the game is over, so there are no moves.
    Over(Outcome),
    /// These are all the moves, in the order yielded, repeats included.
    Complete,
    /// The rules yield more moves than the limit, perhaps without end. These are the first.
    Cut,
}

const ENTRIES: usize = Entry::Grundy as usize + 1;

/// Runs the functions of one game, on one thread at a time.
///
/// Integers are exact, of any size, inside every function; only a field must fit 64 bits.
pub struct Machine {
    context: Context,
    /// Arguments, and then the result.
    slots: Vec<Value>,
    /// The code in use for each entry, once it has been called.
    code: [Option<(Code, Precision)>; ENTRIES],
    has: [bool; ENTRIES],
    board: Option<Question>,
    contents: Contents,
    /// Where each position's moves end, for [`Machine::word_moves_along`].
    ends: Vec<u32>,
    budget: Budget,
    compiled: Arc<Compiled>,
}

impl Machine {
    pub fn new(compiled: &Arc<Compiled>, budget: &Budget) -> Result<Self> {
        let mut machine = Self::idle(compiled, budget);
        if compiled.needs_module() {
            machine.run_module()?;
        }
        Ok(machine)
    }

    /// Whether an integer in this entry has yet gone outside 64 bits.
    pub fn has_outgrown_a_word(&self, entry: Entry) -> bool {
        matches!(self.code[entry as usize], Some((_, Precision::Exact)))
    }

    /// Runs the module, and gives its globals with the values of those that are constants.
    pub fn globals(compiled: &Arc<Compiled>, budget: &Budget) -> Result<Vec<Global>> {
        let (mut machine, mut globals) = (Self::idle(compiled, budget), compiled.program().globals.clone());
        machine.run_module()?;
        for (at, global) in globals.iter_mut().enumerate().filter(|(_, global)| !global.reassigned) {
            global.value = machine.context.data(machine.context.global(at));
        }
        Ok(globals)
    }

    fn idle(compiled: &Arc<Compiled>, budget: &Budget) -> Self {
        let mut has = [false; ENTRIES];
        compiled.program().entries.keys().for_each(|&entry| has[entry as usize] = true);
        let (context, budget, compiled) = (compiled.context(budget), budget.clone(), compiled.clone());
        let (slots, ends) = Default::default();
        Self {
            context,
            slots,
            code: [None; ENTRIES],
            has,
            board: None,
            contents: Contents::Module,
            ends,
            budget,
            compiled,
        }
    }

    fn run_module(&mut self) -> Result<()> {
        if self.compiled.program().entry(Entry::Module).is_some_and(|module| !module.body.is_empty()) {
            self.compile(Entry::Module, Precision::Exact)?;
            self.call(Entry::Module, Input::Words(&[]), None, |_, _| Ok(()))?;
        }
        self.contents = Contents::Module;
        // Elsewhere the data is seldom restored, and running the module again is cheaper than keeping a journal.
        if self.has[Entry::Start as usize] || self.has[Entry::Answer as usize] {
            self.context.take_checkpoint();
        }
        Ok(())
    }

    /// Replaces the budget that calls obey.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.budget = budget.clone();
        self.context.set_budget(budget);
    }

    #[inline]
    fn ask(&mut self, entry: Entry, question: Input<'_>) -> Result<u64> {
        if entry == Entry::Valid && !self.has[entry as usize] {
            return Ok(1);
        }
        self.call(entry, question, None, Context::natural).map(Option::unwrap_or_default)
    }

    /// The file's `valid`, or true where there is none.
    pub fn valid(&mut self, question: &Position) -> Result<bool> {
        let program = self.compiled.program();
        let is_well_formed = program.structures.check(&program.question, question).is_ok();
        Ok(is_well_formed && self.ask(Entry::Valid, Input::Position(question))? != 0)
    }

    /// The file's `wins`: a claim, until it is proved.
    pub fn wins(&mut self, question: &Position) -> Result<bool> {
        Ok(self.ask(Entry::Wins, Input::Position(question))? != 0)
    }

    /// The file's `grundy`: a claim, until it is proved.
    pub fn grundy(&mut self, question: &Position) -> Result<u64> {
        self.ask(Entry::Grundy, Input::Position(question))
    }

    /// Calls `valid`, `wins` or `grundy` on a question whose fields are all words.
    pub fn ask_words(&mut self, entry: Entry, question: &[i64]) -> Result<u64> {
        self.ask(entry, Input::Words(question))
    }

    #[inline]
    fn list(&mut self, position: Input<'_>, form: Form, limit: usize) -> Result<Listing> {
        if self.has[Entry::Result as usize]
            && let Some(outcome) = self.call(Entry::Result, position, Some((form, 0)), Context::outcome)?.flatten()
        {
            return Ok(Listing::Over(outcome));
        }
        let listed = self.call(Entry::Moves, position, Some((form, limit)), |_, _| Ok(()))?;
        Ok(if listed.is_some() { Listing::Complete } else { Listing::Cut })
    }

    /// Calls `result`, then lists at most `limit` moves. Trees keep their labels.
    pub fn moves(&mut self, position: &Position, limit: usize) -> Result<(Listing, Vec<Sum>)> {
        Ok((self.list(Input::Position(position), Form::Sums, limit)?, self.context.sums()))
    }

    /// The same for a key.
    pub fn key_moves(&mut self, key: &[u8], limit: usize) -> Result<(Listing, &KeyMoves)> {
        Ok((self.list(Input::Key(key), Form::Keys, limit)?, self.context.key_moves().map_err(|_| Limit::Memory)?))
    }

    /// The same, but the moves are left in `place`, where they outlast later calls.
    pub fn key_moves_into(&mut self, key: &[u8], limit: usize, place: &mut Option<KeyMoves>) -> Result<Listing> {
        let (listing, _) = self.key_moves(key, limit)?;
        self.context.take_key_moves(place);
        Ok(listing)
    }

    /// The same for a game whose fields are all words, and faster. The moves' fields come one after another; if
    /// the game splits, each move begins with its number of parts. For a game for points, see [`point_moves`].
    pub fn word_moves(&mut self, position: &[i64], limit: usize) -> Result<(Listing, &[i64])> {
        Ok((self.list(Input::Words(position), Form::Words, limit)?, self.context.word_moves()))
    }

    /// Runs a step of the runtime on the fields of a position.
    fn convert<T>(
        &mut self,
        input: Input<'_>,
        step: impl Fn(&mut Context, &[Field], &[Value]) -> Result<T, Status>,
    ) -> Result<T> {
        let fields = &self.compiled.program().fields;
        // A field nests only as deep as its type.
        self.context.set_stack_limit(0);
        let result = load(&mut self.context, fields, input, &mut self.slots)
            .and_then(|()| step(&mut self.context, fields, &self.slots));
        self.context.finish();
        result.map_err(|status| self.context.error(status))
    }

    pub fn key(&mut self, position: &Position) -> Result<Vec<u8>> {
        self.convert(Input::Position(position), |context, _, values| context.key_of(values))
    }

    /// The position that has this key. A tree's nodes are numbered from 1.
    pub fn position(&mut self, key: &[u8]) -> Result<Position> {
        self.convert(Input::Key(key), |context, fields, values| {
            let values = fields.iter().zip(values).map(|(field, &value)| context.unload(&field.kind, value));
            values.collect::<Result<_, _>>().map(Position)
        })
    }
}
