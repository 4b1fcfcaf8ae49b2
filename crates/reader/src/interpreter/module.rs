//! The module's variables: constants, caches, and the board.
//!
//! The reader sees one call of one function, but these outlive it and are shared by all. So each is read only where an
//! analysis of the whole program shows that no other call can make it mean something else:
//!
//! - Data is a constant if nothing changes it, or anything in it, once the module has run.
//! - A `@cache` is passed over, as if its function were called every time, if no caller can tell the difference.
//! - An integer that only `start` stores is a word of the position, if the [`WordLayout`] has made it one.

use lastmove_ir::{Atom, Const, Data, Entry, Expr, GlobalId, Local, Program, Stmt, Tag, Tags, Type, Types};
use lastmove_terms::Term;

use super::{Interpreter, RETURNED, Result, SymbolicValue, interpret};
use crate::{Obstacle, WordLayout};

/// A key that nests deeper is not looked into. The type of a frozenset can hold itself.
const DEEPEST_KEY: usize = 8;

/// The variables that `start` alone assigns, outside its loops. They make a board that a proof can speak of, as long as
/// each turns out to be an integer.
pub fn board_variables(program: &Program) -> Vec<GlobalId> {
    fn outside_loops(block: &[Stmt], found: &mut Vec<GlobalId>) {
        for stmt in block.iter().filter(|stmt| !matches!(stmt, Stmt::For(..) | Stmt::Loop(..))) {
            found.extend(stored(stmt));
            stmt.blocks().into_iter().for_each(|inner| outside_loops(inner, found));
        }
    }
    let mut board = Vec::new();
    outside_loops(program.entry(Entry::Start).map_or(&[], |start| &start.body), &mut board);

    let callers = program.entries.keys().filter(|&&entry| entry != Entry::Module);
    let all: Vec<GlobalId> = callers.flat_map(|&entry| program.statements(entry)).filter_map(stored).collect();
    let count = |stores: &[GlobalId], id| stores.iter().filter(|&&other| other == id).count();
    let variables = (0..program.globals.len() as u32).map(GlobalId);
    variables.filter(|&id| count(&board, id) > 0 && count(&board, id) == count(&all, id)).collect()
}

fn stored(stmt: &Stmt) -> Option<GlobalId> {
    if let Stmt::StoreGlobal(id, _) = stmt { Some(*id) } else { None }
}

fn loads(program: &Program, entry: Entry, id: GlobalId) -> bool {
    program.statements(entry).iter().any(|stmt| matches!(stmt, Stmt::Let(_, Expr::Global(used), _) if *used == id))
}

/// Whether the module assigns the variable on every path, and nothing deletes it.
fn is_always_set(program: &Program, id: GlobalId) -> bool {
    let deletes = |stmt: &&Stmt| matches!(stmt, Stmt::StoreGlobal(to, Atom::Const(Const::Unbound)) if *to == id);
    program.entry(Entry::Module).is_some_and(|module| module.body.iter().any(|stmt| stored(stmt) == Some(id)))
        && !program.entries.keys().any(|&entry| program.statements(entry).iter().any(deletes))
}

fn can_change(data: &Data) -> bool {
    match data {
        Data::Const(_) | Data::Range(..) => false,
        Data::Tuple(items) => items.iter().any(can_change),
        _ => true,
    }
}

/// Whether two keys of this type are equal only if nothing tells them apart. `True`, `1` and `1.0` are one key, and so
/// are two trees of one shape whose nodes have other numbers.
fn are_alike_when_equal(types: &Types, key: &Type, depth: usize) -> bool {
    let numbers = if key.may_be(Tag::Bool) { Tag::Bool.into() } else { Tags::of(&[Tag::Int, Tag::Big]) };
    let plain = numbers | Tag::None | Tag::Str | Tag::Range | Tag::Op;
    let (tuple, set) = (key.only(Tag::Tuple), key.only(Tag::FrozenSet));
    let inner = |item: &Type| depth < DEEPEST_KEY && are_alike_when_equal(types, item, depth + 1);
    let items = |of: &Type| of.is_never() || inner(&types.item(of));
    key.without(plain | Tag::Tuple | Tag::FrozenSet).is_never()
        && tuple.record().map_or_else(|| items(&tuple), |places| places.iter().all(inner))
        && items(&set)
}

impl Interpreter<'_> {
    fn types(&self) -> &Types {
        self.types.get_or_init(|| Types::unbounded(self.program))
    }

    /// While `start` runs, a variable of the board is kept among its own.
    fn board_local(&self, id: GlobalId) -> Option<Local> {
        let at = self.layout.board.iter().position(|&variable| variable == id)?;
        (self.entry == Entry::Start).then_some(Local(RETURNED.0 - 1 - at as u32))
    }

    pub(super) fn load_global(&mut self, id: GlobalId) -> Result<SymbolicValue> {
        let global = &self.program.globals[id.index()];
        if let Some(local) = self.board_local(id) {
            return self.load(local);
        }
        if let Some(at) = self.layout.board.iter().position(|&variable| variable == id) {
            return Ok(SymbolicValue::Int(Term::field(self.layout.own_words() + at)));
        }
        match &global.value {
            Some(data) if !can_change(data) || self.types().is_settled(self.types().global(id)) => {
                Ok(SymbolicValue::data(data))
            }
            Some(_) => self.stuck(format_args!("`{}`, which the game's functions change", global.name)),
            None if is_always_set(self.program, id) => Ok(SymbolicValue::Global(id)),
            None => self.stuck(format_args!("the value of `{}`", global.name)),
        }
    }

    pub(super) fn store_global(&mut self, id: GlobalId, value: SymbolicValue) -> Result<()> {
        let name = &self.program.globals[id.index()].name;
        let Some(local) = self.board_local(id) else { return self.stuck(format_args!("this change to `{name}`")) };
        self.state.locals.insert(local, value);
        Ok(())
    }

    /// What `start` has left on the board. There is nothing after any other function.
    pub(super) fn board(&self) -> Result<Vec<Term>> {
        let word = |&id: &GlobalId| match self.state.locals.get(&self.board_local(id)?) {
            Some(SymbolicValue::Int(term)) => Some(Ok(term.clone())),
            _ => Some(self.stuck(format_args!("`{}` on the board", self.program.globals[id.index()].name))),
        };
        self.layout.board.iter().filter_map(word).collect()
    }

    /// Checks that whatever is found in this cache is what its function would return now.
    pub(super) fn open_cache(&mut self, id: GlobalId) -> Result<()> {
        if self.caches.contains(&id) {
            return Ok(());
        }
        let name = &self.program.globals[id.index()].name;
        // What the module left there may have been computed from other values of the globals.
        if loads(self.program, Entry::Module, id) {
            return self.stuck(format_args!("the cache of `{name}`, which the file fills before play"));
        }
        let types = self.types();
        if !are_alike_when_equal(types, &types.item(types.global(id)), 0) {
            return self
                .stuck(format_args!("the cache of `{name}`, in which unlike keys such as `True` and 1 are equal"));
        }
        self.caches.push(id);
        Ok(())
    }

    /// Checks that no other function changes a result in the caches that this one has used. The reader follows no
    /// such change, so it is enough that it can read them.
    pub(super) fn check_other_callers(&self) -> Result<()> {
        let program = self.program;
        for &id in &self.caches {
            if self.types().is_settled(&self.types().value(self.types().global(id))) {
                continue;
            }
            for &entry in program.entries.keys().filter(|&&entry| entry != self.entry && loads(program, entry, id)) {
                let read =
                    WordLayout::of(program, entry).and_then(|layout| interpret(program, entry, &layout).map(drop));
                read.map_err(|obstacle| {
                    let (caller, name) = (entry.name(), &program.globals[id.index()].name);
                    Obstacle::new(obstacle.span, format!("`{caller}` may change a result in the cache of `{name}`"))
                })?;
            }
        }
        Ok(())
    }
}
