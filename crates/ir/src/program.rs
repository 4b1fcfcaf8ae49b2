//! A program: its functions, their statements, and the values that those read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use lastmove_game::{Field, Goal, Span, Structures};
use num_bigint::BigInt;

use crate::Op;

macro_rules! indices {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);
        cranelift_entity::entity_impl!($name);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

indices! {
    /// A value that is defined once, and used only in the rest of that block. Numbers are unique in a program.
    Temp
    /// A variable of one function: an index into [`Program::locals`].
    Local
    /// A variable of the module: an index into [`Program::globals`].
    GlobalId
    /// An index into [`Program::functions`].
    FunctionId
    /// Names a [`Stmt::Block`].
    Label
}

/// A function of a game file that lastmove calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Entry {
    /// The module's own statements. It runs once, first.
    Module,
    /// Takes the fields. Each [`Stmt::Yield`] is a move: the value itself for one field, a tuple or list for
    /// several, an [`Op::Split`] of those, or an [`Op::Gain`].
    Moves,
    /// Takes the fields. Returns `None`, or one of the strings `"win"`, `"loss"` and `"draw"`. In a game for
    /// points it returns an [`Op::Gain`] in their place.
    Result,
    /// Takes the fields. Returns a picture: text, or a list of its lines. Only a program made for pictures has it.
    Show,
    /// Takes the question. Yields the opening, once, in the form of a move. Beside an `answer` it may yield none.
    Start,
    /// Takes the question, after `start`. Returns what a judge prints: one line, or an iterator of them.
    Answer,
    /// Takes the question. Returns a `bool`.
    Valid,
    /// Takes the question. Returns a `bool`.
    Wins,
    /// Takes the question. Returns what the author's function does. Only a game for points has it.
    Score,
    /// Takes the question. Returns what the author's function does.
    Grundy,
}

impl Entry {
    /// The function that states a law for `goal`. None gives the length of play, but `wins` says whose win it is.
    pub fn law(goal: Goal) -> Self {
        match goal {
            Goal::Wins | Goal::Remoteness => Self::Wins,
            Goal::Grundy => Self::Grundy,
            Goal::Score => Self::Score,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Module => "<module>",
            Self::Moves => "moves",
            Self::Result => "result",
            Self::Show => "show",
            Self::Start => "start",
            Self::Answer => "answer",
            Self::Valid => "valid",
            Self::Wins => "wins",
            Self::Score => "score",
            Self::Grundy => "grundy",
        }
    }

    /// Whether it sees what `start` has stored. The others see the module as it ran.
    pub fn is_on_the_board(self) -> bool {
        matches!(self, Self::Moves | Self::Result | Self::Show | Self::Answer)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The parameters of `moves`.
    pub fields: Vec<Field>,
    /// The parameters of `start`, or of `moves` where there is none.
    pub question: Vec<Field>,
    /// What the annotations of the question promise beyond their types.
    pub structures: Structures,
    /// For each field, the operations that make the copy which a `list` or `set` annotation promises, outermost first.
    /// The entries begin with them.
    pub field_conversions: Vec<Vec<Op>>,
    pub question_conversions: Vec<Vec<Op>>,
    /// Whether the game is played for points: its rules call `gain`.
    pub scores: bool,
    pub entries: BTreeMap<Entry, FunctionId>,
    pub functions: Vec<Function>,
    pub globals: Vec<Global>,
    /// The name of each [`Local`].
    pub locals: Vec<String>,
    /// How many [`Temp`]s there are.
    pub temps: u32,
    /// What the user should be told about the file, such as a function that was passed over.
    pub notes: Vec<String>,
    /// Whether the file has a function `show` that takes the fields.
    pub has_show: bool,
    /// The statements of a script that are not run, since the rules do not depend on them.
    pub skipped: Vec<Span>,
}

impl Program {
    pub fn entry(&self, entry: Entry) -> Option<&Function> {
        self.entries.get(&entry).map(|id| &self.functions[id.index()])
    }

    /// The fields that `entry` takes.
    pub fn parameters(&self, entry: Entry) -> &[Field] {
        match entry {
            Entry::Module => &[],
            Entry::Moves | Entry::Result | Entry::Show => &self.fields,
            Entry::Start | Entry::Answer | Entry::Valid | Entry::Wins | Entry::Score | Entry::Grundy => &self.question,
        }
    }

    /// The functions that running `from` can call or create, itself first.
    pub fn reachable(&self, from: FunctionId) -> Vec<FunctionId> {
        let (mut found, mut seen, mut done) = (vec![from], BTreeSet::from([from]), 0);
        while let Some(id) = found.get(done) {
            walk(&self.functions[id.index()].body, &mut |stmt| {
                if let Stmt::Let(_, Expr::Function(_, callee, _), _) = stmt
                    && seen.insert(*callee)
                {
                    found.push(*callee);
                }
            });
            done += 1;
        }
        found
    }

    /// Every statement that running `entry` can reach. There are none if the file lacks it.
    pub fn statements(&self, entry: Entry) -> Vec<&Stmt> {
        let mut found = Vec::new();
        for id in self.entries.get(&entry).into_iter().flat_map(|&id| self.reachable(id)) {
            walk(&self.functions[id.index()].body, &mut |stmt| found.push(stmt));
        }
        found
    }
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    /// Whether a function assigns to it, with `global`.
    pub reassigned: bool,
    /// Its value once the module has run, unless it is reassigned, very large or no plain data. The contents of
    /// a list, set or dict hold only for as long as nothing mutates them.
    pub value: Option<Data>,
}

/// A copy of a value that the module computed.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    Const(Const),
    Tuple(Vec<Data>),
    List(Vec<Data>),
    /// A set or a frozenset.
    Set(Vec<Data>),
    Dict(Vec<(Data, Data)>),
    /// Start, stop and step.
    Range(i64, i64, i64),
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    /// Where it is defined or first used.
    pub span: Span,
    /// Where the value of an entry is written, if its whole body is one expression or one `return`.
    pub formula: Option<Span>,
    /// Values captured from enclosing functions come first.
    pub params: Vec<Temp>,
    pub arity: Arity,
    /// Falling off the end returns `None`.
    pub body: Block,
}

/// The arguments that a function takes when it is called as a value, after those it captured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Arity {
    pub required: u32,
    /// Those left out arrive as [`Const::Unbound`].
    pub optional: u32,
    /// Whether one more parameter takes the rest as a tuple.
    pub rest: bool,
}

pub type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub enum Stmt {
    Let(Temp, Expr, Span),
    /// Begins a new life of the variable, in which it has no value yet.
    Declare(Local),
    Store(Local, Atom),
    StoreGlobal(GlobalId, Atom),
    /// The test is always a `bool`.
    If(Atom, Block, Block),
    For(Temp, Iterable, Block, Span),
    /// Repeats until a `Leave` or a `Return`.
    Loop(Block, Span),
    Block(Label, Block),
    /// Goes on after the enclosing block with this label: a `break`, a `continue`, or an inlined `return`.
    Leave(Label),
    Yield(Atom, Span),
    Return(Atom),
}

#[derive(Clone, Debug)]
pub enum Iterable {
    /// Python's `range(start, stop, step)`. It fails for a step of zero or a bound that is no integer.
    Range([Atom; 3]),
    Items(Atom),
}

#[derive(Clone, Debug)]
pub enum Expr {
    /// Fails if the variable has no value.
    Load(Local),
    /// Fails if the variable has no value. A number, string or `None` that cannot change is a [`Const`] instead.
    Global(GlobalId),
    Op(Op, Vec<Atom>),
    Function(Use, FunctionId, Vec<Atom>),
}

/// What is done with a function that could not be inlined, and the arguments given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Call,
    /// Makes a value of it. [`Op::Apply`] supplies the other arguments.
    Closure,
    /// Makes an iterator that runs it from one [`Stmt::Yield`] to the next.
    Generator,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Atom {
    Temp(Temp),
    Const(Const),
}

impl Atom {
    pub const NONE: Self = Self::Const(Const::None);

    pub fn temp(&self) -> Option<Temp> {
        if let Self::Temp(temp) = *self { Some(temp) } else { None }
    }

    pub fn int(n: i64) -> Self {
        Self::Const(Const::Int(n))
    }

    pub fn bool(b: bool) -> Self {
        Self::Const(Const::Bool(b))
    }

    pub fn str(text: &str) -> Self {
        Self::Const(Const::Str(text.into()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Const {
    /// Stands for an argument that was left out.
    Unbound,
    None,
    Bool(bool),
    Int(i64),
    /// An integer outside 64 bits.
    Big(Arc<BigInt>),
    Float(f64),
    Str(Arc<str>),
    /// A library function as a value, such as the `int` in `map(int, s)`.
    Op(Op),
}

impl Stmt {
    /// The atoms that this statement reads itself, apart from those in its blocks.
    pub fn atoms(&self) -> &[Atom] {
        match self {
            Self::Let(_, Expr::Op(_, atoms) | Expr::Function(_, _, atoms), _) => atoms,
            Self::For(_, Iterable::Range(atoms), ..) => atoms,
            Self::Store(_, atom)
            | Self::StoreGlobal(_, atom)
            | Self::If(atom, ..)
            | Self::For(_, Iterable::Items(atom), ..)
            | Self::Yield(atom, _)
            | Self::Return(atom) => std::slice::from_ref(atom),
            Self::Let(..) | Self::Declare(_) | Self::Loop(..) | Self::Block(..) | Self::Leave(_) => &[],
        }
    }

    pub fn atoms_mut(&mut self) -> &mut [Atom] {
        match self {
            Self::Let(_, Expr::Op(_, atoms) | Expr::Function(_, _, atoms), _) => atoms,
            Self::For(_, Iterable::Range(atoms), ..) => atoms,
            Self::Store(_, atom)
            | Self::StoreGlobal(_, atom)
            | Self::If(atom, ..)
            | Self::For(_, Iterable::Items(atom), ..)
            | Self::Yield(atom, _)
            | Self::Return(atom) => std::slice::from_mut(atom),
            Self::Let(..) | Self::Declare(_) | Self::Loop(..) | Self::Block(..) | Self::Leave(_) => &mut [],
        }
    }

    /// The blocks inside this statement, and empty ones where it has fewer than two.
    pub fn blocks(&self) -> [&[Stmt]; 2] {
        match self {
            Self::If(_, then, otherwise) => [then, otherwise],
            Self::For(_, _, body, _) | Self::Loop(body, _) | Self::Block(_, body) => [body, &[]],
            _ => [&[], &[]],
        }
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        let blocks = match self {
            Self::If(_, then, otherwise) => [Some(then), Some(otherwise)],
            Self::For(_, _, body, _) | Self::Loop(body, _) | Self::Block(_, body) => [Some(body), None],
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }
}

/// Visits every statement of `block`, each before those inside it.
pub fn walk<'a>(block: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for stmt in block {
        visit(stmt);
        stmt.blocks().into_iter().for_each(|inner| walk(inner, visit));
    }
}
