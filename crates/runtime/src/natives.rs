//! The functions that generated code calls: one for each operation of the IR, and a few services.

use std::cell::Cell;
use std::cmp::Ordering;
use std::sync::OnceLock;

use lastmove_game::numbers;
use lastmove_ir::Op;

use crate::compare::{equal, order, truth};
use crate::deque::{self, Deque};
use crate::identity::identical;
use crate::iterator::{self, Closure, Iterator, Routine};
use crate::list::{self, List};
use crate::range::Range;
use crate::sequence::{self, optional};
use crate::table::Missing;
use crate::tree::Tree;
use crate::value::Variable;
use crate::view::{Part, View};
use crate::{Context, Result, Status, Tag, Value, cache, collection, format, number, operator, solution, sort, text};

/// Takes the context, the arguments and their number, and a place for the result.
pub type Native = unsafe extern "C" fn(*mut Context, *const Value, usize, *mut Value) -> Status;

impl From<()> for Value {
    fn from((): ()) -> Self {
        Self::NONE
    }
}

/// Writes a result one word at a time. It has just been made so, and copying it whole would stall until both words
/// had reached memory.
///
/// # Safety
/// `out` must be a place for a value.
#[inline(always)]
unsafe fn write_words(out: *mut Value, value: Value) {
    for (at, word) in value.words().into_iter().enumerate() {
        // SAFETY: a value is these two words.
        unsafe { out.cast::<u64>().add(at).write_volatile(word) };
    }
}

/// Makes a [`Native`] of an expression in the context and the arguments.
macro_rules! native {
    ($cx:ident, $arguments:ident, $body:expr) => {{
        unsafe extern "C" fn native(cx: *mut Context, start: *const Value, count: usize, out: *mut Value) -> Status {
            #[inline]
            #[allow(
                clippy::useless_conversion,
                clippy::unit_arg,
                unused_variables,
                reason = "it serves bodies of every type"
            )]
            fn run($cx: &mut Context, $arguments: &[Value]) -> Result {
                Ok(Value::from($body))
            }
            // SAFETY: the caller passes its own context, which it does not use meanwhile, and valid values.
            match run(unsafe { &mut *cx }, unsafe { std::slice::from_raw_parts(start, count) }) {
                // SAFETY: the caller passes a place for the result, and the arguments are no longer borrowed.
                Ok(value) => unsafe { write_words(out, value) },
                Err(status) => return status,
            }
            Status::Done
        }
        native
    }};
}

/// Runs `op`, which must accept this many arguments.
pub fn apply(cx: &mut Context, op: Op, arguments: &[Value]) -> Result {
    let mut result = Value::NONE;
    // SAFETY: all four are as a `Native` expects.
    match unsafe { native(op)(cx, arguments.as_ptr(), arguments.len(), &raw mut result) } {
        Status::Done => Ok(result),
        status => Err(status),
    }
}

fn tree(cx: &mut Context, value: Value) -> Result<&'static Tree> {
    let complain = || {
        cx.fail_with(
            format!("a Tree is needed here, not {}", value.kind()),
            "annotate the parameter, as in `tree: Tree`",
        )
    };
    value.tree().map_or_else(complain, Ok)
}

fn unassigned<T>(cx: &mut Context, name: Value) -> Result<T> {
    let name = String::from_iter(name.text().unwrap_or_default());
    cx.fail_with(format!("`{name}` has no value yet"), "assign to it first, on every path that leads here")
}

fn fail(cx: &mut Context, arguments: &[Value]) -> Result<()> {
    let text = |value: Value| String::from_iter(value.text().unwrap_or_default());
    match *arguments {
        [message, help] => cx.fail_with(text(message), text(help)),
        _ => cx.fail(format::abridged(&text(arguments[0]))),
    }
}

fn all_of(cx: &mut Context, arguments: &[Value]) -> Result<&'static [Value]> {
    arguments.first().map_or(Ok(&[]), |&iterable| iterator::all(cx, iterable))
}

macro_rules! natives {
    (|$cx:ident, $a:ident, $op:ident| $($($name:ident)|+ => $body:expr,)*) => {
        /// The function for `op`. It must be given a number of arguments that `op` accepts.
        pub fn native(op: Op) -> Native {
            match op {
                $($(Op::$name => native!($cx, $a, {
                    let $op = Op::$name;
                    $body
                }),)+)*
            }
        }
    };
}

natives! { |cx, a, op|
    Add => operator::add(cx, a[0], a[1])?,
    Sub | Mul | TrueDiv | FloorDiv | Mod | Shl | Shr | And | Or | Xor => operator::binary(cx, op, a[0], a[1])?,
    Pow => match optional(a, 2) {
        Some(modulus) => number::power_mod(cx, a[0], a[1], modulus)?,
        None => operator::binary(cx, op, a[0], a[1])?,
    },
    AddAssign | SubAssign | MulAssign | AndAssign | OrAssign | XorAssign => operator::in_place(cx, op.plain(), a[0], a[1])?,
    Neg | Pos | Invert | Abs | BitLength | BitCount | IsInteger | Isqrt => operator::unary(cx, op, a[0])?,
    Eq => equal(cx, a[0], a[1])?,
    Ne => !equal(cx, a[0], a[1])?,
    Lt => order(cx, a[0], a[1])?.is_some_and(Ordering::is_lt),
    Le => order(cx, a[0], a[1])?.is_some_and(Ordering::is_le),
    Gt => order(cx, a[0], a[1])?.is_some_and(Ordering::is_gt),
    Ge => order(cx, a[0], a[1])?.is_some_and(Ordering::is_ge),
    Is => identical(cx, a[0], a[1])?,
    Not | Bool => match a.first() {
        Some(&node) if node.is(Tag::Node) => cx.cannot("test the truth of", node)?,
        value => value.is_some_and(|&value| truth(value)) == (op == Op::Bool),
    },

    Int => number::int(cx, a)?,
    Float => number::float(cx, a)?,
    Round => number::round(cx, a)?,
    Min | Max => operator::extreme(cx, op, a)?,
    Gcd => number::gcd(cx, a)?,
    Sqrt | Log | Log2 | Log10 => number::analytic(cx, op, a)?,
    Floor => number::whole(cx, a[0], f64::floor)?,
    Ceil => number::whole(cx, a[0], f64::ceil)?,
    Divisors => number::factors(cx, a[0], numbers::divisors)?,
    PrimeFactors => number::factors(cx, a[0], numbers::prime_factors)?,
    IsPrime => numbers::is_prime(cx.int(a[0])?),

    Tuple => Value::of_tuple(cx.arena.copy(a)?),
    List => List::copied(cx, a)?,
    Seal => Value::of_tuple(iterator::all(cx, a[0])?),
    Unpack => sequence::unpack(cx, a)?,
    Split => sequence::split(cx, a)?,
    Gain => crate::points::gain(cx, a)?,
    Range => Range::make(cx, a)?,
    ToTuple => sequence::to_tuple(cx, a.first().copied().unwrap_or(Value::of_tuple(&[])))?,
    Deque => Deque::make(cx, a)?,
    ToList => all_of(cx, a).and_then(|items| List::copied(cx, items))?,
    ToSet => collection::new_set(cx, Tag::Set, a.first().copied())?,
    ToFrozenSet => collection::new_set(cx, Tag::FrozenSet, a.first().copied())?,
    Dict => collection::new_dict(cx, Missing::Fail, a.first().copied())?,
    DefaultDict => collection::new_dict(cx, optional(a, 0).map_or(Missing::Fail, Missing::Make), optional(a, 1))?,
    OrderedDict => collection::new_dict(cx, Missing::FailInOrder, a.first().copied())?,
    Cache => cache::new(cx, a)?,
    Counter => collection::new_dict(cx, Missing::Zero, optional(a, 0))?,
    Len => match sequence::length(a[0]) {
        Some(length) if length < 1 << 62 => length,
        Some(_) => cx.fail("overflow: this range is too long")?,
        None => cx.cannot("take the length of", a[0])?,
    },
    GetItem => collection::get_item(cx, a[0], a[1])?,
    SetItem => collection::set_item(cx, a[0], a[1], a[2])?,
    DelItem => collection::delete_item(cx, a[0], a[1])?,
    GetSlice => sequence::slice(cx, a)?,
    SliceSum => crate::totals::slice_sum(cx, a)?,
    SetSlice => list::set_slice(cx, a)?,
    DelSlice => list::delete_slice(cx, a)?,
    Contains => operator::contains(cx, a[0], a[1])?,
    Sort => sort::sort(cx, a)?,
    Ranked => Value::of_ranked(cx.arena.copy(a)?),
    Append => list::append(cx, a[0], a[1])?,
    AppendLeft => deque::append_left(cx, a[0], a[1])?,
    Extend => list::extend(cx, a[0], a[1])?,
    Insert => list::insert(cx, a[0], a[1], a[2])?,
    Pop => collection::pop(cx, a)?,
    PopLeft => deque::pop_left(cx, a[0])?,
    PopItem => collection::pop_item(cx, a)?,
    Remove => collection::remove(cx, a[0], a[1])?,
    Reverse => list::target(cx, "reverse", a[0])?.change(cx, <[Value]>::reverse),
    Clear => collection::clear(cx, a[0])?,
    Copy => collection::copy(cx, a[0])?,
    DeepCopy => crate::copy::deep_copy(cx, a[0])?,
    Count => if a[0].is(Tag::Str) || a.len() > 2 { text::count(cx, a)? } else { sequence::count(cx, a[0], a[1])? },
    Index => match a[0].tag() {
        Tag::Str => text::find(cx, op, a)?.map_or_else(|| format::fail_about(cx, a[1], "is not in the string"), Ok)?,
        _ => sequence::index(cx, a)?,
    },
    SetAdd => collection::set(cx, "add to", a[0])?.insert(cx, a[1], Value::NONE)?,
    Discard => collection::set(cx, "discard from", a[0])?.remove(cx, collection::as_member(a[1])).map(drop)?,
    Update => collection::update(cx, a)?,
    Subtract => collection::subtract(cx, a[0], a[1])?,
    Union => collection::combined_sets(cx, Op::Or, a)?,
    Intersection => collection::combined_sets(cx, Op::And, a)?,
    Difference => collection::combined_sets(cx, Op::Sub, a)?,
    SymmetricDifference => collection::combined_sets(cx, Op::Xor, a)?,
    Get => collection::get(cx, a[0], a[1])?.or(optional(a, 2)).unwrap_or(Value::NONE),
    SetDefault => collection::set_default(cx, a)?,
    Keys => View::make(cx, Part::Keys, a[0])?,
    Values => View::make(cx, Part::Values, a[0])?,
    Items => View::make(cx, Part::Items, a[0])?,

    Str => format::str(cx, a.first().copied().unwrap_or(Value::of_text(&[])))?,
    Repr => format::repr(cx, a[0]).and_then(|text| Ok(cx.arena.text(&text)?))?,
    Format => format::format(cx, a)?,
    Ord => text::ord(cx, a[0])?,
    Chr => text::chr(cx, a[0])?,
    Join => text::join(cx, a[0], a[1])?,
    SplitText | RsplitText => text::split(cx, op, a)?,
    Strip | Lstrip | Rstrip => text::strip(cx, op, a)?,
    Replace => text::replace(cx, a)?,
    Find | Rfind => text::find(cx, op, a)?.map_or(-1, |at| at as i64),
    StartsWith | EndsWith => text::has_affix(cx, op, a)?,
    Lower => text::recase(cx, a[0], str::to_lowercase)?,
    Upper => text::recase(cx, a[0], str::to_uppercase)?,
    IsDigit | IsAlpha | IsSpace | IsLower | IsUpper => text::classify(cx, op, a[0])?,

    Tree => Tree::from_edges(cx, a)?,
    Root => tree(cx, a[0])?.root,
    Nodes | Leaves => tree(cx, a[0])?.labels(cx, op == Op::Leaves)?,
    Edges => tree(cx, a[0])?.edges(cx)?,
    Children => tree(cx, a[0])?.children(cx, a[1])?,
    Parent => tree(cx, a[0])?.parent(cx, a[1])?,
    Degree => tree(cx, a[0])?.degree(cx, a[1])?,
    Depth => tree(cx, a[0])?.depth(cx, a[1])?,
    Subtree => tree(cx, a[0])?.subtree(cx, a[1])?,

    Freeze => solution::freeze(cx, a[0])?,
    Solve => solution::solve(cx, a[0], a[1])?,

    Iter => Value::of_iterator(iterator::iterate(cx, a[0])?),
    Next => match a[0].iterator() {
        Some(iterator) => iterator.advance(cx)?,
        None => cx.fail_with(format!("next() needs an iterator, not {}", a[0].kind()), "write `next(iter(...))`")?,
    },
    Named => match a[0].closure() {
        Some(closure) => Value::of_closure(cx.arena.object(Closure { identity: Some(a[1]), ..*closure })?),
        None => a[0],
    },
    Apply => iterator::call(cx, a[0], &a[1..])?,
    Spread => iterator::call(cx, a[0], a[1].tuple().unwrap_or_default())?,
    Default => if a[0].is(Tag::Unbound) { a[1] } else { a[0] },
    IsInstance => operator::is_instance(cx, a[0], a[1])?,
    Type => Value::of_op(operator::type_of(cx, a[0])?),
    Cell => Value::of_variable(cx.arena.object(Variable { born: Cell::new(cx.call), value: Cell::new(Value::UNBOUND) })?),
    LoadCell => match a[0].variable().map(|variable| variable.value.get()) {
        Some(value) if !value.is(Tag::Unbound) => value,
        _ => unassigned(cx, a[1])?,
    },
    StoreCell => a[0].variable().into_iter().for_each(|variable| {
        cx.touch_with(variable, a[1]);
        variable.value.set(a[1]);
    }),
    Fail => fail(cx, a)?,
}

/// What generated code needs beside the operations.
#[derive(Clone, Copy)]
pub enum Service {
    /// Takes a move.
    Move,
    /// Takes a move that is the sum of one or more arguments, which are all tuples or all strings.
    JoinedMove,
    /// Says whether a tuple or list that never changes is known to hold only modest `int`s.
    AreModest,
    /// Fails because the variable with this name has no value.
    Unassigned,
    /// Takes the address of a `OnceLock` of a [`Routine`] as an `int`, and then what the function captures.
    Closure,
    /// Takes the address of a `OnceLock` of a [`Routine`] as an `int`, and then the generator's arguments.
    Generator,
}

impl Service {
    pub fn native(self) -> Native {
        fn routine(address: Value) -> Routine {
            // SAFETY: generated code passes the address of a routine that lives as long as the code does.
            let routine = unsafe { &*(address.data() as *const OnceLock<Routine>) };
            *routine.get().expect("routines are filled in before any code runs")
        }
        match self {
            Self::Move => native!(cx, a, cx.add_move(&a[0])?),
            Self::JoinedMove => native!(cx, a, cx.add_joined_move(a)?),
            Self::AreModest => native!(cx, a, crate::totals::are_modest(cx, a[0])),
            Self::Unassigned => native!(cx, a, unassigned::<()>(cx, a[0])?),
            Self::Closure => native!(cx, a, {
                let captures = cx.arena.copy(&a[1..])?;
                Value::of_closure(cx.arena.object(Closure { routine: routine(a[0]), captures, identity: None })?)
            }),
            Self::Generator => native!(cx, a, Iterator::generator(cx, &routine(a[0]), &a[1..])?),
        }
    }
}
