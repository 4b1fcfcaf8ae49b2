//! Infers a type for every temp, variable, parameter and result of a program.
//!
//! ```text
//! def moves(n):                        t0: int -2^63..2^63-1
//!     options = []                     t1: list[(int -2^63..2^63-1, int 0..2)]
//!     for k in range(3):               t2: int 0..2
//!         options.append((n, k))       t3: (int -2^63..2^63-1, int 0..2)
//! ```
//!
//! It is an abstract interpretation of the whole program (`flow`), on sets of values (`types`) and on what objects
//! hold (`heap`). Every type holds for every run. Nothing is refused: a value of which nothing is known can have every
//! tag, and a program that takes too long to analyse has only such values.

mod board;
mod bounds;
mod drift;
mod effects;
mod flow;
mod heap;
mod numbers;
mod paths;
mod results;
mod revision;
mod tables;
mod types;

use std::sync::{Arc, LazyLock};

pub use bounds::Bounds;
use cranelift_entity::SecondaryMap;
use flow::Flow;
pub use heap::Object;
use heap::{Half, Heap, Slot, Trait};
pub use numbers::integer_result;
pub use types::Type;

use crate::{Atom, Entry, FunctionId, GlobalId, Interval, Local, Program, Tag, Tags, Temp};

static ANYTHING: LazyLock<Type> = LazyLock::new(|| (Tags::ANY | Tag::Unbound).into());

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Precision {
    /// Bets that every integer which is computed fits in 64 bits, and that an unknown value in arithmetic is no float.
    /// The types hold for code that checks the tag of each result, and stops when a bet is lost.
    Word,
    Exact,
}

impl Precision {
    /// The type of an integer that is computed to be among these.
    fn integer(self, values: Interval) -> Type {
        Type::integer(if self == Self::Word { values.meet(Interval::WORD) } else { values })
    }
}

/// The types of one program.
#[derive(Clone)]
pub struct Types {
    heap: Heap,
    globals: SecondaryMap<GlobalId, Slot>,
    calls: SecondaryMap<FunctionId, Calls>,
    found: Found,
    /// The analysis ran out of work, so nothing is known.
    is_abandoned: bool,
}

/// What goes into a function and what comes out, over all its calls.
#[derive(Clone, Default)]
struct Calls {
    is_reached: bool,
    params: Vec<Slot>,
    result: Slot,
    yielded: Slot,
}

/// What the last pass found.
#[derive(Clone, Default)]
struct Found {
    temps: SecondaryMap<Temp, Type>,
    operands: SecondaryMap<Temp, Arc<[Type]>>,
    locals: SecondaryMap<Local, Type>,
    may_be_unassigned: SecondaryMap<Temp, bool>,
}

impl Types {
    /// The types that hold for any arguments that the entries can be given.
    pub fn of(program: &Program) -> Self {
        Self::given(program, |entry| Bounds::widest(program.parameters(entry), Interval::WORD))
    }

    /// The same, but for integers of any size in the arguments, as a proof or an exported program has them.
    pub fn unbounded(program: &Program) -> Self {
        Self::given(program, |entry| Bounds::widest(program.parameters(entry), Interval::ALL))
    }

    /// The types that hold if each entry is given only arguments within these bounds, one for each parameter.
    pub fn given(program: &Program, bounds: impl Fn(Entry) -> Vec<Bounds>) -> Self {
        let (globals, calls, found) = Default::default();
        let mut types = Self { heap: Heap::new(), globals, calls, found, is_abandoned: false };
        let mut arguments = |(&entry, &id)| (id, types.arguments(program.parameters(entry), &bounds(entry), None));
        let entries = program.entries.iter().map(&mut arguments).collect();
        let mut flow = Flow::new(program, Precision::Exact, types, entries);
        flow.run();
        flow.types
    }

    /// The types of one entry, and of the functions that it reaches, under [`Precision::Word`]. `self` must be the
    /// types [`Types::of`] the program. What objects hold stays exact, since other code may have filled them.
    /// Each parameter that is an `int` is promised to be among `integers`.
    pub fn betting(&self, program: &Program, entry: Entry, integers: Interval) -> Self {
        let types = self.for_another_run();
        let params = program.entry(entry).iter().flat_map(|function| &function.params).copied().collect::<Vec<_>>();
        let argument = |param| match self.temp(param) {
            ty if ty.tags().single() == Some(Tag::Int) => Type::integer(ty.values().meet(integers)),
            ty => ty.clone(),
        };
        let entry = (program.entries[&entry], params.into_iter().map(argument).collect());
        let mut flow = Flow::new(program, Precision::Word, types, vec![entry]);
        flow.run();
        flow.types
    }

    /// Keeps what is known of objects and of the module's variables.
    fn for_another_run(&self) -> Self {
        let (heap, globals, (calls, found)) = (self.heap.clone(), self.globals.clone(), Default::default());
        Self { heap, globals, calls, found, is_abandoned: self.is_abandoned }
    }

    fn known<'a>(&self, ty: &'a Type) -> &'a Type {
        if self.is_abandoned { &ANYTHING } else { ty }
    }

    /// The type of a temp or a parameter. It is [`Type::NEVER`] where no run gets, or the operation always fails.
    pub fn temp(&self, temp: Temp) -> &Type {
        self.known(&self.found.temps[temp])
    }

    pub fn atom(&self, atom: &Atom) -> Type {
        match atom {
            Atom::Temp(temp) => self.temp(*temp).clone(),
            Atom::Const(constant) => Type::of_constant(constant),
        }
    }

    /// The type of an operand of the operation or call that defines `temp`, as narrowed by the tests that lead there.
    pub fn operand(&self, temp: Temp, at: usize) -> &Type {
        static UNREACHED: Type = Type::NEVER;
        self.known(self.found.operands[temp].get(at).unwrap_or(&UNREACHED))
    }

    /// All that is ever stored in a variable.
    pub fn local(&self, local: Local) -> &Type {
        self.known(&self.found.locals[local])
    }

    /// All that the module or any function ever stores in a variable of the module.
    pub fn global(&self, id: GlobalId) -> &Type {
        self.known(&self.globals[id].ty)
    }

    pub fn returned(&self, function: FunctionId) -> &Type {
        self.known(&self.calls[function].result.ty)
    }

    /// For `moves` and `start`, this is the type of the moves.
    pub fn yielded(&self, function: FunctionId) -> &Type {
        self.known(&self.calls[function].yielded.ty)
    }

    /// Whether the variable that `temp` loads may have no value yet.
    pub fn may_be_unassigned(&self, temp: Temp) -> bool {
        self.is_abandoned || self.found.may_be_unassigned[temp]
    }

    /// What looping over a value gives: the keys of a dict, and the items of anything else. For a tree, its nodes.
    pub fn item(&self, of: &Type) -> Type {
        let mut types = self.heap.item_types(of);
        types.retain(|ty| !ty.is_never());
        match &types[..] {
            [only] => only.clone(),
            _ => self.heap.clone().join_all(&types),
        }
    }

    /// The values of a dict, what a cell holds, or what a function returns.
    pub fn value(&self, of: &Type) -> Type {
        self.heap.read(&of.only(Tags::of(&[Tag::Dict, Tag::Cell, Tag::Closure])), Half::Values)
    }

    pub fn length(&self, of: &Type) -> Interval {
        self.heap.length(of)
    }

    /// Whether the list, set, dict or cell may ever be changed, other than by the module's own statements.
    pub fn is_changed(&self, ty: &Type) -> bool {
        self.heap.has(ty, Trait::Changed)
    }

    /// Whether it may be a `defaultdict`, which changes when it is read.
    pub fn fills_itself(&self, ty: &Type) -> bool {
        self.heap.has(ty, Trait::DefaultDict)
    }

    /// Whether the object may outlive the call of the entry that made it.
    pub fn escapes(&self, ty: &Type) -> bool {
        self.heap.has(ty, Trait::Lasting)
    }

    /// Which object a list, set, dict, iterator, function or cell is.
    pub fn object(&self, ty: &Type) -> Option<Object> {
        ty.may_be(Tags::OBJECT).then(|| self.heap.root(ty.object))
    }

    /// Every object that a value is or holds, at any depth.
    pub fn objects_within(&self, ty: &Type) -> Vec<Type> {
        self.heap.reachable(ty)
    }

    /// Whether the value, and all in it, reads the same whenever it is read.
    pub fn is_settled(&self, ty: &Type) -> bool {
        self.objects_within(ty).iter().all(|object| !object.may_be(Tag::Iterator) && !self.is_changed(object))
    }
}
