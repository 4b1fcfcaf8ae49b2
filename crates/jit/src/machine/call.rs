//! One call: its arguments, its stack, and running it again if a bet on either is lost.

use std::cell::RefCell;

use lastmove_game::{Error, Field, Kind, Position, Result, are_words, check_room_for_stack};
use lastmove_ir::{Entry, Precision};
use lastmove_runtime::{Code, Context, Form, Question, Solve, Status, Value, abridged};

use super::Machine;
use super::board::Contents;
use crate::code::Purpose;

/// A call that fills its thread's stack is run again on one of this size, or of half the memory limit.
const LARGE_STACK: usize = 256 << 20;
/// The stack kept free for the runtime, and for each temp of the function that is about to be entered.
const RUNTIME_STACK: usize = 128 << 10;
const STACK_PER_TEMP: usize = 64;

/// The arguments of a call.
#[derive(Clone, Copy)]
pub(super) enum Input<'a> {
    Position(&'a Position),
    Question(&'a Question),
    Key(&'a [u8]),
    Words(&'a [i64]),
}

#[inline]
pub(super) fn load(
    context: &mut Context,
    fields: &[Field],
    input: Input<'_>,
    slots: &mut Vec<Value>,
) -> Result<(), Status> {
    slots.clear();
    match input {
        Input::Position(position) => context.load(fields, position, slots),
        Input::Question(question) => context.load_question(fields, question, slots),
        Input::Key(key) => context.load_key(fields, key, slots),
        Input::Words(words) if are_words(fields) && words.len() == fields.len() => {
            slots.extend(fields.iter().zip(words).map(word));
            slots.resize(fields.len().max(1), Value::NONE);
            Ok(())
        }
        Input::Words(_) => context.fail("the position is not a row of integers"),
    }
}

#[inline]
pub(super) fn word((field, &word): (&Field, &i64)) -> Value {
    if matches!(field.kind, Kind::Bool) { (word != 0).into() } else { word.into() }
}

impl Machine {
    #[cold]
    pub(super) fn compile(&mut self, entry: Entry, precision: Precision) -> Result<Code> {
        if !self.has[entry as usize] {
            return Err(Error::Input(format!("the game has no function `{}`", entry.name())));
        }
        let code = self.compiled.code(entry, precision, Purpose::Call, &self.budget)?;
        self.code[entry as usize] = Some((code, precision));
        Ok(code)
    }

    /// Puts the module's data in the state that an entry needs.
    #[inline]
    pub(super) fn prepare(&mut self, entry: Entry) -> Result<()> {
        if self.contents != self.contents_for(entry) && entry != Entry::Module {
            self.restore(self.contents_for(entry))?;
        }
        Ok(())
    }

    /// The code of an entry, with the machine made ready to run it.
    #[inline]
    pub(super) fn code(&mut self, entry: Entry) -> Result<Code> {
        self.prepare(entry)?;
        self.code[entry as usize].map_or_else(|| self.compile(entry, Precision::Word), |(code, _)| Ok(code))
    }

    /// Tells generated code how far this thread's stack goes, and fails if it is too full already.
    #[inline]
    pub(super) fn measure_stack(&mut self) -> Result<(), Status> {
        let (here, kept) = (0u8, RUNTIME_STACK + STACK_PER_TEMP * self.compiled.program().temps as usize);
        let room = stacker::remaining_stack().and_then(|left| left.checked_sub(kept)).ok_or(Status::TooDeep)?;
        self.context.set_stack_limit(&raw const here as usize - room);
        Ok(())
    }

    /// Runs `code` on the slots, which must hold the arguments of its entry. The result is left in the first.
    #[inline(always)]
    pub(super) fn enter(&mut self, code: Code) -> Result<(), Status> {
        assert!(!self.slots.is_empty());
        // SAFETY: `self.compiled` keeps the code alive, and the context was made for its program. The slots were
        // just loaded with a value of the promised kind for each parameter, and there is one for the result.
        match unsafe { code(&raw mut self.context, self.slots.as_mut_ptr()) } {
            Status::Done => Ok(()),
            status => {
                if self.context.is_mid_change() {
                    self.contents = Contents::Stale;
                }
                Err(status)
            }
        }
    }

    #[inline]
    fn attempt<T>(
        &mut self,
        code: Code,
        entry: Entry,
        input: Input<'_>,
        moves: Option<(Form, usize)>,
        read: impl Fn(&mut Context, Value) -> Result<T, Status>,
    ) -> Result<T, Status> {
        self.measure_stack()?;
        if let Some((form, limit)) = moves {
            self.context.begin_moves(form, limit);
        }
        let result = load(&mut self.context, self.compiled.program().parameters(entry), input, &mut self.slots)
            .and_then(|()| self.enter(code))
            .and_then(|()| read(&mut self.context, self.slots[0]));
        self.context.finish();
        result
    }

    /// Calls an entry and reads its result, which is `None` if its moves were cut short.
    #[inline]
    pub(super) fn call<T>(
        &mut self,
        entry: Entry,
        input: Input<'_>,
        moves: Option<(Form, usize)>,
        read: impl Fn(&mut Context, Value) -> Result<T, Status>,
    ) -> Result<Option<T>> {
        let code = self.code(entry)?;
        match self.attempt(code, entry, input, moves, &read) {
            Ok(result) => Ok(Some(result)),
            Err(status) => {
                self.recover(status, entry, input, &|this, code| this.attempt(code, entry, input, moves, &read))
            }
        }
    }

    /// Calls `answer`, whose generator, if it is one, runs as its lines are read.
    pub(super) fn call_answer(&mut self, question: &Question, solve: &mut Solve<'_>) -> Result<Vec<String>> {
        let (entry, input, solve) = (Entry::Answer, Input::Question(question), RefCell::new(solve));
        let attempt = |this: &mut Self, code| {
            let mut solve = solve.borrow_mut();
            let (fields, endangered) = (&this.compiled.program().fields, this.compiled.changed_by_answer());
            // SAFETY: `solve` stays borrowed, and is not used here, until the context has let go of it.
            unsafe { this.context.lend_solve(fields, endangered, *solve) };
            let read = |context: &mut Context, answer| Ok((context.lines(answer)?, context.has_leftovers()));
            let printed = this.attempt(code, entry, input, None, read);
            this.context.take_back_solve();
            if !matches!(printed, Ok((_, false))) {
                this.contents = Contents::Stale;
            }
            printed.map(|(lines, _)| lines)
        };
        let code = self.code(entry)?;
        attempt(self, code).or_else(|status| Ok(self.recover(status, entry, input, &attempt)?.unwrap_or_default()))
    }

    /// Tries a failed call again with exact integers or a larger stack, if either might help.
    #[cold]
    fn recover<T>(
        &mut self,
        mut status: Status,
        entry: Entry,
        input: Input<'_>,
        attempt: &dyn Fn(&mut Self, Code) -> Result<T, Status>,
    ) -> Result<Option<T>> {
        let mut stack = None;
        loop {
            let error = self.context.error(status);
            match (status, self.code[entry as usize]) {
                (Status::Cut, _) => return Ok(None),
                (Status::Overflow, Some((_, Precision::Word))) => _ = self.compile(entry, Precision::Exact)?,
                (Status::TooDeep, _) if stack.is_none() => {
                    let size = (self.budget.memory_limit() / 2).clamp(1 << 20, LARGE_STACK);
                    check_room_for_stack(size)?;
                    stack = Some(self.budget.reserve(size)?);
                }
                _ => return Err(self.naming_the_call(error, entry, input)),
            }
            let code = self.code(entry)?;
            let again = match &stack {
                Some(stack) => stacker::grow(stack.bytes(), || attempt(self, code)),
                None => attempt(self, code),
            };
            match again {
                Ok(result) => return Ok(Some(result)),
                Err(next) => status = next,
            }
        }
    }

    fn naming_the_call(&mut self, mut error: Error, entry: Entry, input: Input<'_>) -> Error {
        if let Error::Rules(fault) = &mut error
            && entry != Entry::Module
            && fault.call.is_none()
        {
            let position = match input {
                Input::Position(position) => Ok(position.clone()),
                Input::Question(question) => self.unload_question(question),
                Input::Key(key) => self.position(key),
                Input::Words(words) => Ok(Position::from_words(self.compiled.program().parameters(entry), words)),
            };
            let fields: Vec<_> =
                position.iter().flat_map(|position| position.iter().map(ToString::to_string)).collect();
            if let (true, Some(function)) = (fault.span.is_nowhere(), self.compiled.program().entry(entry)) {
                fault.span = function.span;
            }
            fault.call = Some(format!("{}({})", entry.name(), abridged(&fields.join(", "))));
        }
        error
    }
}
