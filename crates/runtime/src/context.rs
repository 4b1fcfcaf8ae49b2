//! The state that generated code runs in: memory, globals, limits, and the cause of a failure.

use std::cell::Cell;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use lastmove_game::{Budget, Error, Fault, Field, Limit, Span};

use crate::arena::Arena;
use crate::journal::{Changeable, Checkpoint, Journal};
use crate::sink::Sink;
use crate::solution::Caller;
use crate::totals::Totals;
use crate::{Result, Tag, Value};

/// How a function of generated code or of the runtime ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Status {
    Done,
    /// The game file did something that Python raises for. The context has the cause.
    Failed,
    /// Code compiled for 64-bit integers met a larger one.
    Overflow,
    /// The machine stack is full.
    TooDeep,
    /// The budget's flag is set.
    Stopped,
    OutOfMemory,
    /// More moves were yielded than the caller asked for.
    Cut,
}

impl From<Limit> for Status {
    fn from(limit: Limit) -> Self {
        if limit == Limit::Memory { Self::OutOfMemory } else { Self::Stopped }
    }
}

/// Everything that one thread needs to run a game.
#[repr(C)]
pub struct Context {
    pub(crate) arena: Arena,
    pub(crate) lasting: Arena,
    pub(crate) sink: Sink,
    stop: *const AtomicU8,
    /// Under a counted budget, how many times this call may poll it, and how many of those are left.
    pub(crate) rounds_allowed: Option<i64>,
    pub(crate) rounds_left: Cell<i64>,
    stack_limit: usize,
    globals_start: *mut Value,
    /// Counts the calls that allocate. An object that can change remembers the call in which it was born.
    pub(crate) call: u64,
    /// The count of calls at the checkpoint, or zero if there is none. An object born before it is not yet saved.
    pub(crate) checkpoint_call: u64,
    pub(crate) checkpoint: Option<Checkpoint>,
    pub(crate) journal: Journal,
    /// An object from an earlier call may point to one from this call.
    must_keep: bool,
    /// This call has changed a global, or an object from an earlier call, and has not been left at a `yield`.
    pub(crate) mid_change: bool,
    /// Where the failure was: the start of a span, and its end in the high half. Zero until it is known.
    site: u64,
    fault: Fault,
    /// Who answers `solve`, and the error that it gave.
    pub(crate) caller: Option<Caller>,
    callers_error: Option<Error>,
    pub(crate) globals: Vec<Value>,
    /// The trees that values stand for, and how many of them are kept.
    pub(crate) trees: Vec<lastmove_game::Tree>,
    pub(crate) kept_trees: usize,
    /// How many trees this call has been given.
    pub(crate) trees_given: usize,
    /// Its sums lie in `lasting`.
    pub(crate) totals: Totals,
    pub(crate) budget: Budget,
}

// SAFETY: a context's pointers lead only to memory that it owns, to its budget's atomic flag, and to constants and
// code, which never change. The stack limit is set again by each thread that calls, and the caller of `answer` is
// held only during that call.
unsafe impl Send for Context {}

/// Where generated code finds things, in bytes.
pub mod offsets {
    use std::mem::offset_of;

    use super::Context;
    use crate::list::List;
    use crate::range::Range;
    use crate::table::Table;

    pub const CURSOR: i32 = offset_of!(Context, arena.cursor) as i32;
    pub const END: i32 = offset_of!(Context, arena.end) as i32;
    pub const STOP: i32 = offset_of!(Context, stop) as i32;
    pub const ROUNDS_LEFT: i32 = offset_of!(Context, rounds_left) as i32;
    pub const STACK_LIMIT: i32 = offset_of!(Context, stack_limit) as i32;
    pub const GLOBALS: i32 = offset_of!(Context, globals_start) as i32;
    pub const CALL: i32 = offset_of!(Context, call) as i32;
    pub const CHECKPOINT_CALL: i32 = offset_of!(Context, checkpoint_call) as i32;
    pub const MUST_KEEP: i32 = offset_of!(Context, must_keep) as i32;
    pub const MID_CHANGE: i32 = offset_of!(Context, mid_change) as i32;
    pub const SITE: i32 = offset_of!(Context, site) as i32;
    pub const NEXT_WORD: i32 = offset_of!(Context, sink.next_word) as i32;
    pub const ROOM: i32 = offset_of!(Context, sink.room) as i32;

    pub const LIST_ITEMS: i32 = offset_of!(List, items) as i32;
    pub const LIST_LENGTH: i32 = offset_of!(List, length) as i32;
    pub const LIST_CAPACITY: i32 = offset_of!(List, capacity) as i32;
    pub const LIST_BORN: i32 = offset_of!(List, born) as i32;
    pub const DEQUE_LONGEST: i32 = offset_of!(crate::deque::Deque, longest) as i32;
    pub const LIST_SIZE: i32 = size_of::<List>() as i32;

    pub const TABLE_IS_MASK: i32 = offset_of!(Table, is_mask) as i32;
    pub const TABLE_MASK: i32 = offset_of!(Table, mask) as i32;
    pub const TABLE_LIVE: i32 = offset_of!(Table, live) as i32;
    pub const TABLE_SIZE: i32 = size_of::<Table>() as i32;
    pub const TABLE_BORN: i32 = offset_of!(Table, born) as i32;

    /// The start, the stop and the step of a range.
    pub const RANGE: [i32; 3] =
        [offset_of!(Range, start) as i32, offset_of!(Range, stop) as i32, offset_of!(Range, step) as i32];
}

impl Context {
    pub fn new(fields: &[Field], splits: bool, scores: bool, globals: usize, budget: &Budget) -> Self {
        let mut globals = vec![Value::UNBOUND; globals];
        let mut context = Self {
            arena: Arena::new(budget),
            lasting: Arena::new(budget),
            sink: Sink::new(fields.to_vec(), splits, scores, budget),
            stop: budget.flag(),
            rounds_allowed: None,
            rounds_left: Cell::new(0),
            stack_limit: 0,
            globals_start: globals.as_mut_ptr(),
            call: 0,
            checkpoint_call: 0,
            checkpoint: None,
            journal: Journal::new(budget),
            must_keep: false,
            mid_change: false,
            site: 0,
            fault: Fault::default(),
            caller: None,
            callers_error: None,
            globals,
            trees: Vec::new(),
            kept_trees: 0,
            trees_given: 0,
            totals: Totals::default(),
            budget: budget.clone(),
        };
        context.allow_rounds();
        context
    }

    pub fn set_budget(&mut self, budget: &Budget) {
        self.budget = budget.clone();
        self.stop = self.budget.flag();
        self.allow_rounds();
    }

    /// Calls fail with [`Status::TooDeep`] once the stack has grown down to this address.
    #[inline]
    pub fn set_stack_limit(&mut self, address: usize) {
        self.stack_limit = address;
    }

    pub fn global(&self, index: usize) -> Value {
        self.globals[index]
    }

    /// Whether a call that has ended early may have left the module's data half changed, as when it has extended
    /// only one of two tables that go together. At a `yield` the rules must expect to be left, as any generator must.
    #[inline]
    pub fn is_mid_change(&self) -> bool {
        self.mid_change
    }

    /// Ends a call, and with it the life of the values made since the last one.
    #[inline]
    pub fn finish(&mut self) {
        self.mid_change = false;
        if let Some(rounds_allowed) = self.rounds_allowed {
            self.charge_call(rounds_allowed);
        }
        if self.arena.is_in_use() || self.must_keep {
            self.clear();
        }
    }

    fn clear(&mut self) {
        if std::mem::take(&mut self.must_keep) {
            self.arena.keep();
            self.kept_trees = self.trees.len();
        }
        self.arena.rewind();
        if std::mem::take(&mut self.trees_given) > 0 {
            self.trees.truncate(self.kept_trees);
        }
        self.call += 1;
    }

    /// To be called before the rules change `object`.
    #[inline]
    pub(crate) fn change(&mut self, object: &impl Changeable) {
        if object.born().get() != self.call {
            self.mid_change = true;
            self.preserve(object);
        }
    }

    /// To be called before `object` is made to point to something new.
    #[inline]
    pub(crate) fn touch(&mut self, object: &impl Changeable) {
        if object.born().get() != self.call {
            self.must_keep = true;
            self.preserve(object);
        }
    }

    /// Both of those, for storing `value`.
    #[inline]
    pub(crate) fn touch_with(&mut self, object: &impl Changeable, value: Value) {
        self.change(object);
        self.note_stored(object, value);
    }

    /// Keeps `value` alive for as long as `object`, in which it is being stored.
    #[inline]
    pub(crate) fn note_stored(&mut self, object: &impl Changeable, value: Value) {
        self.must_keep |= object.born().get() != self.call && value.tag() >= Tag::Big;
    }

    /// Whether the value was made as the game ran, and is no constant of its code.
    pub(crate) fn has_made(&self, value: Value) -> bool {
        [&self.arena, &self.lasting].iter().any(|arena| arena.holds(value.data() as usize))
    }

    #[inline]
    pub(crate) fn poll(&self) -> Result<()> {
        match self.budget.flag().load(Relaxed) {
            0 => Ok(()),
            Budget::COUNTING if self.rounds_left.replace(self.rounds_left.get() - 1) > 0 => Ok(()),
            _ => Err(Status::Stopped),
        }
    }

    /// Guards one step of a recursion over nested values.
    #[inline]
    pub(crate) fn descend(&self) -> Result<()> {
        let here = 0u8;
        if (&raw const here as usize) < self.stack_limit { Err(Status::TooDeep) } else { self.poll() }
    }

    #[cold]
    pub fn fail<T>(&mut self, cause: impl Into<String>) -> Result<T> {
        self.fault = Fault::new(Span::default(), cause);
        Err(Status::Failed)
    }

    #[cold]
    pub fn fail_with<T>(&mut self, cause: impl Into<String>, help: impl Into<String>) -> Result<T> {
        self.fault = Fault::new(Span::default(), cause).help(help);
        Err(Status::Failed)
    }

    /// Fails with an error that comes from outside the rules.
    #[cold]
    pub(crate) fn pass_on<T>(&mut self, error: Error) -> Result<T> {
        self.callers_error = Some(error);
        Err(Status::Failed)
    }

    /// Fails because `what` is not possible with `value`, as in "cannot index an int".
    #[cold]
    pub(crate) fn cannot<T>(&mut self, what: &str, value: Value) -> Result<T> {
        let cause = format!("cannot {what} {}", value.kind());
        match value.tag() {
            Tag::Int => self.fail_with(
                cause,
                "a field without an annotation is an int; write `name: tuple[int, ...]` or `name: str` for another",
            ),
            Tag::Node => self.fail_with(cause, crate::tree::OPAQUE),
            Tag::None => self.fail_with(cause, "a function that ends without `return` gives None"),
            Tag::Iterator | Tag::View | Tag::Deque => {
                self.fail_with(cause, "make a list of it first, with `list(...)`")
            }
            _ => self.fail(cause),
        }
    }

    /// An argument that must be an integer of 64 bits.
    #[inline]
    pub(crate) fn int(&mut self, value: Value) -> Result<i64> {
        match value.int() {
            Some(n) => Ok(n),
            None => self.not_an_int(value),
        }
    }

    #[cold]
    pub(crate) fn not_an_int<T>(&mut self, value: Value) -> Result<T> {
        let cause = format!("an int is needed here, not {}", value.kind());
        match value.tag() {
            Tag::Big => self.fail("overflow: this integer does not fit in 64 bits"),
            Tag::Float => self.fail_with(cause, "`/` gives a float; `//` divides to an int"),
            Tag::Node => self.fail_with(cause, crate::tree::OPAQUE),
            _ => self.fail(cause),
        }
    }

    /// The error for a call that ended with `status`.
    #[cold]
    pub fn error(&mut self, status: Status) -> Error {
        let site = std::mem::take(&mut self.site);
        if let Some(error) = self.callers_error.take() {
            return error;
        }
        let fault = match status {
            Status::Stopped => return self.budget.check().err().unwrap_or(Limit::Work).into(),
            Status::OutOfMemory => return Limit::Memory.into(),
            Status::TooDeep => Fault::new(Span::default(), "the recursion is too deep").help("check that it ends"),
            Status::Overflow => Fault::new(Span::default(), "overflow: an integer does not fit in 64 bits"),
            Status::Failed | Status::Done | Status::Cut => std::mem::take(&mut self.fault),
        };
        Fault { span: Span { start: site as u32, end: (site >> 32) as u32 }, ..fault }.into()
    }
}
