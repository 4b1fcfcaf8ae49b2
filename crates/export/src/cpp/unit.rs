//! Writes some entries of a program, and all that they reach, as C++ functions.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use lastmove_game::Span;
use lastmove_ir::{
    Bounds, Const, Data, Entry, Expr, FunctionId, GlobalId, Interval, Op, Program, Stmt, Tag, Tags, Type, Types, Use,
    walk,
};

use super::code::Held;
use super::function::{Signature, Writer};
use super::runtime::spelling;
use crate::plan::split_size;
use crate::{Refusal, fresh};

pub struct Unit {
    pub program: Program,
    pub types: Types,
    /// The variables of the module that the entries read.
    pub read: HashSet<GlobalId>,
    pub functions: BTreeMap<FunctionId, String>,
    pub globals: BTreeMap<GlobalId, String>,
    /// Whether anything could tell `True` from 1.
    tells_bools_apart: bool,
    /// Whether a move can be a `split`.
    pub splits: bool,
    /// Whether `Int` has 256 bits.
    pub is_wide: bool,
}

/// What was noticed while writing.
#[derive(Default)]
pub struct Notes {
    pub refusals: Vec<Refusal>,
    /// An integer constant is outside 64 bits.
    pub has_long_constant: bool,
    /// A result has bounds, and they are outside 64 bits.
    pub may_outgrow_a_word: bool,
    pub has_unbounded: bool,
}

pub struct Written {
    pub code: String,
    pub signatures: BTreeMap<Entry, Signature>,
    pub notes: Notes,
}

impl Unit {
    /// `question` bounds the arguments of the entries that take one.
    pub fn new(whole: &Program, entries: &[Entry], question: Option<&[Bounds]>) -> Self {
        let mut program = whole.clone();
        program.entries.retain(|entry, _| entries.contains(entry) || *entry == Entry::Module);
        let types = Types::given(&program, |entry| match question.filter(|_| entry != Entry::Module) {
            Some(question) => question.to_vec(),
            None => Bounds::widest(program.parameters(entry), Interval::WORD),
        });
        let loaded = |stmt: &Stmt| if let Stmt::Let(_, Expr::Global(id), _) = *stmt { Some(id) } else { None };
        if !entries.iter().flat_map(|&entry| program.statements(entry)).any(|stmt| loaded(stmt).is_some()) {
            program.entries.remove(&Entry::Module);
        }
        let statements = program.entries.keys().flat_map(|&entry| program.statements(entry)).collect_vec();
        let read: HashSet<_> = statements.iter().copied().filter_map(loaded).collect();
        let shows_a_type = |stmt: &&Stmt| {
            matches!(stmt, Stmt::Let(_, Expr::Op(Op::Str | Op::Repr | Op::Format | Op::IsInstance | Op::Is, _), _))
        };
        let tells_bools_apart = statements.iter().any(shows_a_type) || !entries.contains(&Entry::Wins);

        let splits = statements.iter().any(|stmt| split_size(stmt).is_some());

        let (mut taken, mut functions) = (HashSet::new(), BTreeMap::new());
        let reached = program.entries.values().flat_map(|&id| program.reachable(id));
        for id in program.entries.values().copied().chain(reached) {
            let name = match &*program.functions[id.index()].name {
                "<module>" => "set_up",
                name => name,
            };
            functions.entry(id).or_insert_with(|| fresh(&spelling(name), &mut taken));
        }
        let named = |&id: &GlobalId| (id, fresh(&spelling(&program.globals[id.index()].name), &mut taken));
        let globals = read.iter().sorted().map(named).collect();
        Self { program, types, read, functions, globals, tells_bools_apart, splits, is_wide: false }
    }

    pub fn held(&self, ty: &Type) -> Held {
        let is_whole = ty.must_be(Tags::INTEGER | Tag::Node) && !(self.tells_bools_apart && ty.may_be(Tag::Bool));
        match ty.tags().single() {
            Some(Tag::Bool) => Held::Bool,
            _ if is_whole => Held::Int,
            _ => Held::Val,
        }
    }

    pub fn entry_of(&self, id: FunctionId) -> Option<Entry> {
        self.program.entries.iter().find_map(|(&entry, &own)| (own == id).then_some(entry))
    }

    /// The name of an entry's function, if the unit has it.
    pub fn name(&self, entry: Entry) -> Option<&str> {
        self.program.entries.get(&entry).map(|id| self.functions[id].as_str())
    }

    /// Each use of a function, with the temp that it defines.
    pub fn calls(&self) -> Vec<(&Stmt, Use, FunctionId)> {
        let mut calls = Vec::new();
        for id in self.functions.keys() {
            walk(&self.program.functions[id.index()].body, &mut |stmt| {
                if let Stmt::Let(_, Expr::Function(how, callee, _), _) = *stmt {
                    calls.push((stmt, how, callee));
                }
            });
        }
        calls
    }

    /// Whether a table of the module that the entries read holds an integer outside 64 bits.
    pub fn reads_a_long_integer(&self) -> bool {
        self.read.iter().filter_map(|id| self.program.globals[id.index()].value.as_ref()).any(holds_a_long_integer)
    }

    pub fn may_recurse(&self) -> bool {
        self.calls().iter().any(|&(_, how, _)| how == Use::Call)
    }

    pub fn write(&self) -> Written {
        let (mut notes, mut signatures) = (Notes::default(), BTreeMap::new());
        let declared =
            |(&id, name): (&GlobalId, &String)| format!("{} {name};", self.held(self.types.global(id)).name());
        let (mut declarations, mut bodies) = (self.globals.iter().map(declared).collect_vec(), Vec::new());
        for &id in self.functions.keys() {
            let (signature, lines) = Writer::function(self, id, &mut notes);
            match self.entry_of(id) {
                Some(entry) => drop(signatures.insert(entry, signature)),
                None => declarations.push(format!("{};", signature.head)),
            }
            bodies.push(lines.join("\n"));
        }
        let declarations = Some(declarations.join("\n")).filter(|text| !text.is_empty());
        Written { code: declarations.into_iter().chain(bodies).join("\n\n"), signatures, notes }
    }
}

fn holds_a_long_integer(data: &Data) -> bool {
    match data {
        Data::Const(constant) => matches!(constant, Const::Big(_)),
        Data::Tuple(items) | Data::List(items) | Data::Set(items) => items.iter().any(holds_a_long_integer),
        Data::Dict(pairs) => pairs.iter().flat_map(|(key, value)| [key, value]).any(holds_a_long_integer),
        Data::Range(..) => false,
    }
}

impl Notes {
    pub fn refuse(&mut self, span: Span, cause: impl Into<String>) {
        self.refusals.push(Refusal { span, cause: cause.into() });
    }
}
