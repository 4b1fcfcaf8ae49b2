//! A question's board: what the file's `start` stores in the module's data.
//!
//! The rules of play run on the board of the latest question, and the functions of a question (`valid`, `start` and
//! the laws) on the module as it ran. Before each call the machine puts the data in the state that its function needs.
//! A board is known by its question, since running `start` on a fresh module makes it again. The data may point
//! into that question, so it is stale, and is never read, once the machine has let go of it.

use lastmove_game::{Error, Fault, Position, Result, Span, Sum};
use lastmove_ir::Entry;
use lastmove_runtime::{Form, Question, Solve};

use super::Machine;
use super::call::Input;

/// What the module's data holds, beside what the rules have cached in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Contents {
    /// What the module made.
    Module,
    /// That and the machine's board.
    Board,
    /// Another board, or changes that were left half done.
    Stale,
}

impl Machine {
    /// The file's `start`, or the question itself where there is none. What it stores becomes the machine's board.
    pub fn start(&mut self, question: &Position) -> Result<Sum> {
        self.open(question)?.ok_or_else(|| self.no_opening())
    }

    /// The error for needing an opening that [`Machine::open`] did not give.
    pub fn no_opening(&self) -> Error {
        let help = "return the position that play starts from; without one, only `answer` can be asked";
        self.fault_in_start("`start` returns no opening", help)
    }

    /// As [`Machine::start`], but a file with an `answer` need not give an opening.
    pub fn open(&mut self, question: &Position) -> Result<Option<Sum>> {
        if !self.has[Entry::Start as usize] {
            return Ok(Some(question.clone().into()));
        }
        self.open_held(&self.hold(question)?)
    }

    /// The question in a form that all machines of this game can share.
    pub fn hold(&self, question: &Position) -> Result<Question> {
        Question::new(&self.compiled.program().question, question, &self.budget)
    }

    /// As [`Machine::open`].
    pub fn open_held(&mut self, question: &Question) -> Result<Option<Sum>> {
        if !self.has[Entry::Start as usize] {
            return Ok(Some(self.unload_question(question)?.into()));
        }
        // Questions without a board keep each other's caches, which would not hold on a board.
        let has_played = [Entry::Moves, Entry::Answer].iter().any(|&entry| self.code[entry as usize].is_some());
        let may_hold_leftovers = self.board.is_none() && has_played;
        self.set_board(None);
        if self.run_start(question, Form::Sums)? {
            if may_hold_leftovers {
                self.contents = Contents::Stale;
                self.run_start(question, Form::Sums)?;
            }
            (self.board, self.contents) = (Some(question.clone()), Contents::Board);
        }
        if self.points().iter().any(|&points| points != 0) {
            let cause = "`start` returns the opening position, and only a move can `gain`";
            return Err(self.fault_in_start(cause, "add these points to the score in `answer`"));
        }
        Ok(self.context.sums().pop())
    }

    pub(super) fn unload_question(&mut self, question: &Question) -> Result<Position> {
        let position = self.context.unload_question(question);
        self.context.finish();
        position.map_err(|status| self.context.error(status))
    }

    fn fault_in_start(&self, cause: &str, help: &str) -> Error {
        let span = self.compiled.program().entry(Entry::Start).map_or(Span::default(), |start| start.span);
        Fault::new(span, cause).help(help).into()
    }

    /// The question whose board the rules are played on, if its `start` stored anything.
    pub fn board(&self) -> Option<&Question> {
        self.board.as_ref()
    }

    /// Plays on the board of this question from now on. It is made when a call first needs it.
    pub fn set_board(&mut self, board: Option<Question>) {
        if self.contents == Contents::Board || board.is_some() {
            self.contents = Contents::Stale;
        }
        self.board = board;
    }

    /// The lines that the file's `answer` prints for a question, after `start`. Its calls of `solve` go to `solve`.
    pub fn answer(&mut self, question: &Question, solve: &mut Solve<'_>) -> Result<Vec<String>> {
        if self.compiled.reads_globals(Entry::Answer) && self.has[Entry::Start as usize] {
            self.open_held(question)?;
        }
        self.call_answer(question, solve)
    }

    /// Whether `start` has stored anything that a function could read.
    fn run_start(&mut self, question: &Question, form: Form) -> Result<bool> {
        let stored = self
            .call(Entry::Start, Input::Question(question), Some((form, 1)), |context, _| Ok(context.is_mid_change()))?;
        Ok(stored == Some(true) && self.compiled.needs_module())
    }

    /// What the module's data must hold for a call of `entry`.
    #[inline]
    pub(super) fn contents_for(&self, entry: Entry) -> Contents {
        if self.board.is_some() && entry.is_on_the_board() { Contents::Board } else { Contents::Module }
    }

    /// Forgets all that the rules have stored, and makes the board if it is `wanted`.
    #[cold]
    pub(super) fn restore(&mut self, wanted: Contents) -> Result<()> {
        self.contents = Contents::Stale;
        if !self.context.roll_back() {
            self.context = self.compiled.context(&self.budget);
            self.run_module()?;
        }
        self.contents = Contents::Module;
        if let Some(question) = self.board.clone().filter(|_| wanted == Contents::Board) {
            self.run_start(&question, Form::Keys)?;
            self.contents = Contents::Board;
        }
        Ok(())
    }
}
