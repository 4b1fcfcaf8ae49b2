//! A program and its machine code, which all threads share.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use lastmove_game::{Budget, Result};
use lastmove_ir::{Atom, Const, Entry, Expr, GlobalId, Op, Precision, Program, Stmt, Types};
use lastmove_runtime::{Code, Context};

use crate::code::{EntryCode, Purpose};

/// Each entry is compiled when a machine first calls it.
pub struct Compiled {
    program: Program,
    types: OnceLock<Types>,
    pub(crate) is_checked: bool,
    splits: bool,
    /// The entries, other than the module, that read a global.
    readers: Vec<Entry>,
    /// The narrowed program, without and with a board of the question's.
    narrowed: [OnceLock<Arc<Self>>; 2],
    for_table: OnceLock<Arc<Self>>,
    changed_by_answer: OnceLock<Option<GlobalId>>,
    is_seen_to_end: OnceLock<bool>,
    code: Mutex<HashMap<(Entry, Precision, Purpose), EntryCode>>,
}

impl Compiled {
    pub fn new(program: Program) -> Arc<Self> {
        Self::with_checks(program, false)
    }

    /// Slower code, for tests: it fails wherever a value is not of the type that was inferred for it.
    pub fn checked(program: Program) -> Arc<Self> {
        Self::with_checks(program, true)
    }

    fn with_checks(program: Program, is_checked: bool) -> Arc<Self> {
        let names_split = |stmt: &Stmt| {
            matches!(stmt, Stmt::Let(_, Expr::Op(Op::Split, _), _))
                || stmt.atoms().contains(&Atom::Const(Const::Op(Op::Split)))
        };
        let reads_global = |stmt: &Stmt| matches!(stmt, Stmt::Let(_, Expr::Global(_), _));
        let entries = || program.entries.keys().copied();
        let splits = entries().flat_map(|entry| program.statements(entry)).any(names_split);
        let rules = entries().filter(|&entry| entry != Entry::Module);
        let readers = rules.filter(|&entry| program.statements(entry).into_iter().any(reads_global)).collect();
        let (types, narrowed, for_table, changed_by_answer, is_seen_to_end, code) = Default::default();
        Arc::new(Self {
            program,
            types,
            is_checked,
            splits,
            readers,
            narrowed,
            for_table,
            changed_by_answer,
            is_seen_to_end,
            code,
        })
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn types(&self) -> &Types {
        self.types.get_or_init(|| Types::of(&self.program))
    }

    /// As [`Program::narrowed`].
    pub fn narrowed(&self, on_board: bool) -> &Arc<Self> {
        let narrow = || Self::with_checks(self.program.narrowed(on_board), self.is_checked);
        self.narrowed[usize::from(on_board)].get_or_init(narrow)
    }

    /// What a table's loop is compiled from: see [`Program::for_table`].
    pub(crate) fn for_table(&self) -> &Self {
        self.for_table.get_or_init(|| Self::with_checks(self.program.for_table(self.types()), self.is_checked))
    }

    /// The name of a variable that the rules read, and that `answer` may change.
    pub(crate) fn changed_by_answer(&self) -> Option<&str> {
        let id = self.changed_by_answer.get_or_init(|| self.types().changed_by_answer(&self.program));
        id.map(|id| self.program.globals[id.index()].name.as_str())
    }

    /// As [`Program::is_seen_to_end`].
    pub fn is_seen_to_end(&self) -> bool {
        *self.is_seen_to_end.get_or_init(|| self.program.is_seen_to_end(self.types()))
    }

    /// Whether a move can leave anything but exactly one position: the file uses `split` or `END`.
    pub fn splits(&self) -> bool {
        self.splits
    }

    /// Whether the rules need the module to have run in their own context.
    pub(crate) fn needs_module(&self) -> bool {
        !self.readers.is_empty()
    }

    pub(crate) fn reads_globals(&self, entry: Entry) -> bool {
        self.readers.contains(&entry)
    }

    /// A context for this program, in which the module has not run.
    pub(crate) fn context(&self, budget: &Budget) -> Context {
        Context::new(&self.program.fields, self.splits, self.program.scores, self.program.globals.len(), budget)
    }

    /// The code stays valid for as long as this does.
    pub(crate) fn code(&self, entry: Entry, precision: Precision, purpose: Purpose, budget: &Budget) -> Result<Code> {
        let mut compiled = self.code.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = compiled.get(&(entry, precision, purpose)) {
            return Ok(known.code);
        }
        let compile = || EntryCode::compile(self, entry, precision, purpose, budget);
        let new = stacker::maybe_grow(1 << 20, 4 << 20, compile)?;
        Ok(compiled.entry((entry, precision, purpose)).or_insert(new).code)
    }
}
