//! Iterators, generators and functions as values.

use std::cell::Cell;

use lastmove_ir::Arity;

use crate::journal::{Changeable, Journal};
use crate::list::List;
use crate::table::Table;
use crate::view::Part;
use crate::{Context, Result, Status, Tag, Value, number, sequence};

/// A compiled function. It finds its arguments in the slots, of which there is at least one, and leaves its result
/// in the first.
///
/// A generator is given its frame: the first slot takes each item, or is unbound at the end; the data of the
/// second says where to go on, and is 0 at the start; the arguments begin at [`FRAME_START`].
pub type Code = unsafe extern "C" fn(*mut Context, *mut Value) -> Status;

pub const FRAME_START: usize = 2;

/// What the runtime must know to call a compiled function.
#[derive(Clone, Copy)]
pub struct Routine {
    pub code: Code,
    pub arity: Arity,
    /// The size of its frame, if it is a generator.
    pub slots: usize,
}

pub struct Closure {
    pub routine: Routine,
    pub captures: &'static [Value],
    /// See [`lastmove_ir::Op::Named`].
    pub identity: Option<Value>,
}

pub struct Iterator {
    source: Source,
    /// The place of the next item.
    next: Cell<usize>,
    state: Cell<State>,
    born: Cell<u64>,
}

impl Changeable for Iterator {
    fn born(&self) -> &Cell<u64> {
        &self.born
    }

    fn save_contents(&self, journal: &mut Journal) {
        if let Source::Generator { frame, slots, .. } = self.source {
            journal.save(frame, slots);
        }
    }
}

enum Source {
    Sequence(Value),
    /// With its items at the start.
    Deque(&'static List, &'static [Value]),
    /// With its size and its end at the start.
    Table(&'static Table, Part, [usize; 2]),
    /// A set of integers, with its size at the start and the member given last.
    Ascending(&'static Table, usize, Cell<Value>),
    Generator {
        code: Code,
        frame: *mut Value,
        slots: usize,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Ready,
    Running,
    Finished,
}

/// Turns the outcome of a compiled function into a result.
///
/// # Safety
/// `slots` must be as `code` expects them, and `code` must be compiled for the context's game.
unsafe fn run(cx: &mut Context, code: Code, slots: *mut Value) -> Result {
    cx.descend()?;
    // SAFETY: the caller's promise. A function that is done has written its first slot.
    match unsafe { code(cx, slots) } {
        // SAFETY: as above.
        Status::Done => Ok(unsafe { *slots }),
        status => Err(status),
    }
}

pub fn call(cx: &mut Context, function: Value, arguments: &[Value]) -> Result {
    if let Some(op) = function.op() {
        if !op.signature().accepts(arguments.len()) {
            return cx.fail(format!("`{}` cannot be called with {} arguments", op.signature().name(), arguments.len()));
        }
        cx.descend()?;
        return crate::natives::apply(cx, op, arguments);
    }
    let Some(Closure { routine, captures, .. }) = function.closure() else { return cx.cannot("call", function) };
    let Arity { required, optional, rest } = routine.arity;
    let named = (required + optional) as usize;
    if arguments.len() < required as usize || arguments.len() > named && !rest {
        return cx.fail(format!("this function takes {required} arguments, but is given {}", arguments.len()));
    }
    let (given, extra) = arguments.split_at(named.min(arguments.len()));
    let extra = Value::of_tuple(cx.arena.copy(extra)?);
    let given = given.iter().copied().chain(std::iter::repeat(Value::UNBOUND)).take(named);
    let slots = cx.arena.slice(captures.len() + named + 1, captures.iter().copied().chain(given).chain([extra]))?;
    // SAFETY: the slots hold what the closure captured and then each parameter that its arity promises.
    unsafe { run(cx, routine.code, slots.as_mut_ptr()) }
}

impl Iterator {
    fn new(cx: &mut Context, source: Source) -> Result<&'static Self> {
        let (next, state, born) = (Cell::new(0), Cell::new(State::Ready), Cell::new(cx.call));
        Ok(cx.arena.object(Self { source, next, state, born })?)
    }

    pub fn generator(cx: &mut Context, routine: &Routine, arguments: &[Value]) -> Result {
        let slots = [Value::UNBOUND; FRAME_START].into_iter().chain(arguments.iter().copied());
        let frame = cx.arena.slice(routine.slots, slots.chain(std::iter::repeat(Value::UNBOUND)))?.as_mut_ptr();
        Self::new(cx, Source::Generator { code: routine.code, frame, slots: routine.slots }).map(Value::of_iterator)
    }

    #[inline]
    pub fn next(&self, cx: &mut Context) -> Result<Option<Value>> {
        Ok(Some(self.advance(cx)?).filter(|item| !item.is(Tag::Unbound)))
    }

    /// The next item, which is unbound at the end. A bare value stays in registers, and an `Option` of one does not.
    #[inline(always)]
    pub fn advance(&self, cx: &mut Context) -> Result {
        match self.state.get() {
            State::Ready => cx.poll()?,
            State::Running => return cx.fail("this generator asks itself for its next item"),
            State::Finished => return Ok(Value::UNBOUND),
        }
        cx.change(self);
        let at = self.next.replace(self.next.get() + 1);
        let item = match self.source {
            Source::Sequence(of) => match (of.items(), of.text(), of.range()) {
                (Some(items), ..) if at < items.len() => items[at],
                (_, Some(text), _) if at < text.len() => Value::of_text(&text[at..=at]),
                (.., Some(range)) if at < range.count() => range.at(at).into(),
                _ => Value::UNBOUND,
            },
            Source::Deque(list, items) if std::ptr::eq(list.items(), items) => {
                *items.get(at).unwrap_or(&Value::UNBOUND)
            }
            Source::Deque(..) => return changed(cx, "a deque changed"),
            Source::Table(table, _, [size, _]) | Source::Ascending(table, size, _) if table.len() != size => {
                return changed(cx, "a set or dict changed size");
            }
            Source::Table(table, _, [_, end]) if table.end() != end => {
                return changed(cx, "a set or dict changed keys");
            }
            Source::Table(table, part, _) => match table.next_place(at) {
                Some(at) => {
                    self.next.set(at + 1);
                    part.of(cx, table.entry(at))?
                }
                None => Value::UNBOUND,
            },
            Source::Ascending(set, _, ref last) => match next_greater(cx, set, at, last.get())? {
                Some(at) => {
                    self.next.set(at + 1);
                    last.set(set.entry(at).0);
                    set.entry(at).0
                }
                None => Value::UNBOUND,
            },
            Source::Generator { code, frame, .. } => {
                cx.touch(self);
                self.state.set(State::Running);
                // SAFETY: the frame was made for this code, and the state keeps anything else from using it.
                unsafe { run(cx, code, frame) }?
            }
        };
        self.state.set(if item.is(Tag::Unbound) { State::Finished } else { State::Ready });
        Ok(item)
    }
}

#[cold]
fn changed<T>(cx: &mut Context, what: &str) -> Result<T> {
    cx.fail_with(format!("{what} during a loop over it"), "loop over `list(...)` of it")
}

/// The place of the least member above `last`. That is the first from `at` on, unless members have been swapped.
#[inline(always)]
fn next_greater(cx: &mut Context, set: &Table, at: usize, last: Value) -> Result<Option<usize>> {
    if !set.sort(cx) {
        return changed(cx, "a set or dict changed keys");
    }
    if at == 0 || at <= set.end() && set.entry(at - 1).0.same(last) {
        return Ok(set.next_place(at));
    }
    let mut places = std::iter::successors(set.next_place(0), |at| set.next_place(at + 1));
    Ok(places.find(|&at| number::order_of_integers(set.entry(at).0, last).is_gt()))
}

pub fn iterate(cx: &mut Context, iterable: Value) -> Result<&'static Iterator> {
    let entries = |table: &'static Table, part| Source::Table(table, part, [table.len(), table.end()]);
    match (iterable.iterator(), iterable.table(), iterable.tag()) {
        (Some(iterator), ..) => Ok(iterator),
        (_, Some(set), Tag::Set | Tag::FrozenSet) if set.sort(cx) => {
            Iterator::new(cx, Source::Ascending(set, set.len(), Cell::new(Value::UNBOUND)))
        }
        (_, Some(table), _) => Iterator::new(cx, entries(table, Part::Keys)),
        _ if let Some(view) = iterable.view() => Iterator::new(cx, entries(view.dict, view.part)),
        _ if let Some(deque) = iterable.deque() => Iterator::new(cx, Source::Deque(&deque.list, deque.list.items())),
        (.., Tag::Tuple | Tag::List | Tag::Str | Tag::Range) => Iterator::new(cx, Source::Sequence(iterable)),
        (.., Tag::Tree) => cx.fail_with("cannot loop over a Tree", "loop over its `nodes()` or `edges()`"),
        (.., Tag::Int) => cx.fail_with(
            "cannot loop over an int",
            "a field without an annotation is an int; `moves` yields its moves, or returns a list of them",
        ),
        (.., Tag::Split) => {
            cx.fail_with("cannot loop over a split or a gain", "it is one move: `yield` it, or return it in a list")
        }
        _ => cx.cannot("loop over", iterable),
    }
}

#[inline]
pub fn each(cx: &mut Context, iterable: Value, mut visit: impl FnMut(&mut Context, Value) -> Result<()>) -> Result<()> {
    if let Some(items) = iterable.tuple() {
        return items.iter().try_for_each(|&item| visit(cx, item));
    }
    let iterator = iterate(cx, iterable)?;
    while let Some(item) = iterator.next(cx)? {
        visit(cx, item)?;
    }
    Ok(())
}

/// All the items. They are not copied from a list, so they must not be held while it might change.
#[inline]
pub fn all(cx: &mut Context, iterable: Value) -> Result<&'static [Value]> {
    if let Some(set) = iterable.set() {
        set.sort(cx);
    }
    in_any_order(cx, iterable)
}

/// The same, without the work of sorting a set.
#[inline]
pub fn in_any_order(cx: &mut Context, iterable: Value) -> Result<&'static [Value]> {
    if let Some(items) = iterable.items() {
        return Ok(items);
    }
    let size = sequence::length(iterable).unwrap_or(0);
    if let Some(range) = iterable.range() {
        Ok(cx.arena.slice(size, (0..size).map(|at| range.at(at).into()))?)
    } else if let Some(table) = iterable.table() {
        Ok(cx.arena.slice(size, table.entries().map(|(key, _)| key))?)
    } else if let Some(view) = iterable.view() {
        view.items(cx)
    } else if let Some(text) = iterable.text() {
        Ok(cx.arena.slice(size, text.chunks(1).map(Value::of_text))?)
    } else {
        let list = List::empty(cx)?;
        each(cx, iterable, |cx, item| list.push(cx, item))?;
        Ok(list.items())
    }
}
