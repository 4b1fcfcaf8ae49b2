//! Runs the IR on symbolic values.
//!
//! Both branches of an `if` are run, and the variables are merged afterwards. A loop's body is run for one general
//! round (see [`rounds`]). What a function yields, and how it can fail, is recorded with the condition for getting
//! there. Anything that the reader cannot follow exactly is an [`Obstacle`].

mod branches;
mod carried;
mod change;
mod collection;
mod digits;
mod list;
mod matching;
mod module;
mod operation;
mod rounds;
mod text;
mod tree;
mod unordered;
mod value;

use std::cell::{Cell, OnceCell};
use std::collections::{BTreeMap, HashMap};

use lastmove_game::{Field, Span};
use lastmove_ir::{Atom, Const, Entry, Expr, Function, GlobalId, Label, Local, Program, Stmt, Types, Use};
use lastmove_terms::{Binder, Formula, Knowledge, Symbolic, Term, Var};

use self::branches::Recursion;
use self::list::MutableList;
pub use self::module::board_variables;
pub use self::value::{Container, ItemOrder, Items, Piece, SymbolicValue, TreePart};
use crate::{Obstacle, RuleFailure, WordLayout};

type Result<T> = std::result::Result<T, Obstacle>;

/// Limits on the nodes that are handled in all, on the nesting of statements, and on the nodes of one value.
const MOST_WORK: usize = 400_000;
const DEEPEST: usize = 200;
const LARGEST: usize = 3_000;

/// Where a jump keeps the value that is returned.
const RETURNED: Local = Local(u32::MAX);

/// Something that happens for all values of the binders that satisfy the guard.
#[derive(Clone, Debug)]
pub struct Event<T> {
    pub binders: Vec<Binder>,
    pub guard: Formula,
    pub what: T,
    pub span: Span,
}

/// What one function of a game does.
pub struct Behaviour {
    pub yields: Vec<Event<SymbolicValue>>,
    pub failures: Vec<Event<&'static str>>,
    pub returned: SymbolicValue,
    /// What `start` leaves in each variable of the board.
    pub board: Vec<Term>,
    /// For a tree that is read by its branches: a node's value, in terms of its children's.
    pub node_value: Option<Term>,
    /// The variables that stand for tests in `valid` that were not followed.
    pub unknowns: Vec<Var>,
    pub names: HashMap<Var, String>,
    /// The last place that was read.
    pub span: Span,
}

/// Reads an entry, or gives `None` if the file has none.
pub fn read(program: &Program, entry: Entry, layout: &WordLayout) -> Result<Option<Behaviour>> {
    if program.entry(entry).is_none() {
        return Ok(None);
    }
    let (mut finished, returned) = interpret(program, entry, layout)?;
    let node_value = finished.node_value(&returned)?;
    finished.check_other_callers()?;
    let board = finished.board()?;
    let Interpreter { state: State { yields, failures, .. }, unknowns, names, span, .. } = finished;
    Ok(Some(Behaviour { yields, failures, returned, board, node_value, unknowns, names, span }))
}

/// Calls an entry that the file has, with a variable for each word of its arguments.
fn interpret<'a>(
    program: &'a Program,
    entry: Entry,
    layout: &'a WordLayout,
) -> Result<(Interpreter<'a>, SymbolicValue)> {
    let mut interpreter = Interpreter {
        program,
        entry,
        layout,
        types: OnceCell::new(),
        temps: vec![SymbolicValue::Missing; program.temps as usize],
        unknowns: Vec::new(),
        names: HashMap::new(),
        span: Span::default(),
        work: Cell::new(0),
        depth: 0,
        calls: Vec::new(),
        caches: Vec::new(),
        recursion: None,
        is_defining: false,
        state: State { live: true, ..State::default() },
    };
    let mut next = 0;
    let argument = |field: &Field| match SymbolicValue::field(&field.kind, &mut next) {
        SymbolicValue::Tree { .. } if layout.by_branches => SymbolicValue::Branch(TreePart::Whole, 0.into()),
        value => value,
    };
    let arguments = layout.fields.iter().map(argument).collect();
    let returned = interpreter.call(&program.functions[program.entries[&entry].index()], arguments)?;
    Ok((interpreter, returned))
}

struct Interpreter<'a> {
    program: &'a Program,
    entry: Entry,
    layout: &'a WordLayout,
    /// Few games need these, so they are inferred when first asked for.
    types: OnceCell<Types>,
    temps: Vec<SymbolicValue>,
    unknowns: Vec<Var>,
    names: HashMap<Var, String>,
    span: Span,
    work: Cell<usize>,
    depth: usize,
    calls: Vec<&'a Function>,
    /// The global variables that `@cache` keeps its results in.
    caches: Vec<GlobalId>,
    /// What the values of a node's children are, once one has been used.
    recursion: Option<Recursion>,
    /// Whether the root stands for any node.
    is_defining: bool,
    state: State,
}

/// All that a trial run has to put back.
#[derive(Clone, Default)]
struct State {
    /// Whether control can be here at all.
    live: bool,
    /// The loops around this place, and the conditions for getting here.
    binders: Vec<Binder>,
    path: Vec<Formula>,
    /// The variables of those loops whose rounds may each overwrite an item of a list: see `carried`.
    overwriting: Vec<Var>,
    locals: Locals,
    /// Jumps whose targets are yet to be reached.
    jumps: Vec<Jump>,
    lists: Vec<MutableList>,
    yields: Vec<Event<SymbolicValue>>,
    failures: Vec<Event<&'static str>>,
}

type Locals = BTreeMap<Local, SymbolicValue>;

#[derive(Clone)]
struct Jump {
    /// `None` is the end of the function.
    to: Option<Label>,
    path: Vec<Formula>,
    locals: Locals,
}

impl Jump {
    /// When it is taken, given the first `known` conditions of its path.
    fn when(&self, known: usize) -> Formula {
        Formula::all(self.path[known..].iter().cloned())
    }
}

fn merge(test: &Formula, mut then: Locals, mut otherwise: Locals) -> Locals {
    let all: Vec<Local> = itertools::merge(then.keys(), otherwise.keys()).copied().collect();
    let mut merged = Locals::new();
    for local in all {
        merged.entry(local).or_insert_with(|| {
            let [a, b] = [&mut then, &mut otherwise].map(|side| side.remove(&local).unwrap_or(SymbolicValue::Missing));
            Some(SymbolicValue::choose(test, a, b))
                .filter(|value| value.size(LARGEST) < LARGEST)
                .unwrap_or(SymbolicValue::Missing)
        });
    }
    merged
}

impl<'a> Interpreter<'a> {
    fn stuck<T>(&self, what: impl std::fmt::Display) -> Result<T> {
        Err(Obstacle::new(self.span, format!("the prover cannot follow {what}")))
    }

    fn spend(&self, nodes: usize) -> Result<()> {
        self.work.set(self.work.get() + nodes);
        if self.work.get() > MOST_WORK || self.depth > DEEPEST { self.stuck("rules as long as these") } else { Ok(()) }
    }

    /// Counts the work of making a value, and refuses one that is too large.
    fn weigh(&self, value: &SymbolicValue) -> Result<()> {
        let size = value.size(LARGEST);
        if size < LARGEST { self.spend(size) } else { self.stuck("a value as large as this") }
    }

    fn knowledge(&self) -> Knowledge {
        // The next statement notices if this is too much.
        self.work.update(|work| self.state.path.iter().fold(work, |work, part| work + part.size(MOST_WORK)));
        let bounds: Vec<Formula> = self.state.binders.iter().map(Binder::constraint).collect();
        Knowledge::of([&self.layout.shape].into_iter().chain(&bounds).chain(&self.state.path))
    }

    fn simplify<T: Symbolic>(&self, expression: &T) -> T {
        if expression.has(|_| true) { self.knowledge().simplify(expression) } else { expression.clone() }
    }

    fn assume(&mut self, fact: &Formula) {
        self.state.live &= *fact != Formula::FALSE;
        self.state.path.extend_from_slice(fact.conjuncts());
    }

    fn event<T>(&self, also: Formula, what: T) -> Event<T> {
        let guard = Formula::all(self.state.path.iter().cloned().chain([also]));
        Event { binders: self.state.binders.clone(), guard, what, span: self.span }
    }

    /// Notes a failure. What follows need only be right where there is none.
    fn fail(&mut self, when: Formula, what: &'static str) {
        let when = self.simplify(&when);
        if when != Formula::FALSE {
            self.state.failures.push(self.event(when, what));
        }
    }

    /// Notes where the reader cannot tell what happens, for a proof to exclude as it does a failure. That would be wrong
    /// in `valid`, whose failures are taken for questions that are never asked.
    fn doubt(&mut self, when: Formula, what: &'static str) -> Result<()> {
        let noted = self.state.failures.len();
        self.fail(when, what);
        match self.state.failures.get(noted) {
            Some(event) if self.entry == Entry::Valid => Err(RuleFailure::from(event.clone()).obstacle()),
            _ => Ok(()),
        }
    }

    fn call(&mut self, function: &'a Function, arguments: Vec<SymbolicValue>) -> Result<SymbolicValue> {
        if self.calls.iter().any(|&caller| std::ptr::eq(caller, function)) {
            return self.stuck(format_args!("the recursion of `{}`", function.name));
        }
        for (param, argument) in function.params.iter().zip(arguments) {
            self.temps[param.index()] = argument;
        }
        self.calls.push(function);
        let called = self.labelled(None, |this| {
            this.block(&function.body)?;
            this.state.locals.insert(RETURNED, SymbolicValue::NONE);
            Ok(())
        });
        self.calls.pop();
        called.map(|()| self.state.locals.remove(&RETURNED).unwrap_or(SymbolicValue::Missing))
    }

    fn block(&mut self, block: &'a [Stmt]) -> Result<()> {
        self.depth += 1;
        let done = block.iter().try_for_each(|stmt| if self.state.live { self.statement(stmt) } else { Ok(()) });
        self.depth -= 1;
        done
    }

    fn atom(&self, atom: &Atom) -> SymbolicValue {
        match atom {
            Atom::Temp(temp) => self.temps[temp.index()].clone(),
            Atom::Const(constant) => SymbolicValue::constant(constant),
        }
    }

    fn statement(&mut self, stmt: &'a Stmt) -> Result<()> {
        self.spend(1 + self.state.locals.len() / 8)?;
        if let Stmt::Let(.., span) | Stmt::For(.., span) | Stmt::Loop(_, span) | Stmt::Yield(_, span) = stmt
            && !span.is_nowhere()
        {
            self.span = *span;
        }
        match stmt {
            Stmt::Let(temp, expr, _) => self.temps[temp.index()] = self.expression(expr)?,
            // The second is `del`.
            Stmt::Declare(local) | Stmt::Store(local, Atom::Const(Const::Unbound)) => {
                drop(self.state.locals.remove(local))
            }
            Stmt::Store(local, atom) => self.store(*local, self.atom(atom)),
            Stmt::StoreGlobal(id, atom) => self.store_global(*id, self.atom(atom))?,
            Stmt::If(test, then, otherwise) => {
                let test = self.truth(&self.atom(test))?;
                self.branch(&test, |this| this.block(then), |this| this.block(otherwise))?;
            }
            Stmt::For(temp, iterable, body, _) => self.for_loop(*temp, iterable, body)?,
            Stmt::Loop(body, _) => self.while_loop(body)?,
            Stmt::Block(label, body) => self.labelled(Some(*label), |this| this.block(body))?,
            Stmt::Leave(label) => self.leave(Some(*label)),
            Stmt::Yield(atom, _) => {
                let value = self.snapshot(&self.atom(atom), false)?;
                self.weigh(&value)?;
                self.state.yields.push(self.event(Formula::TRUE, value));
            }
            Stmt::Return(atom) => {
                self.state.locals.insert(RETURNED, self.atom(atom));
                self.leave(None);
            }
        }
        Ok(())
    }

    fn store(&mut self, local: Local, value: SymbolicValue) {
        let name = &self.program.locals[local.index()];
        if let SymbolicValue::Int(term) = &value
            && let Some(var) = term.as_var().filter(|&var| self.state.binders.iter().any(|binder| binder.var == var))
            && name.starts_with(char::is_alphabetic)
        {
            self.names.insert(var, name.clone());
        }
        self.state.locals.insert(local, value);
    }

    fn expression(&mut self, expr: &'a Expr) -> Result<SymbolicValue> {
        let value = match expr {
            Expr::Load(local) => return self.load(*local),
            Expr::Global(id) => self.load_global(*id)?,
            Expr::Op(op, atoms) => self.operate(*op, atoms.iter().map(|atom| self.atom(atom)).collect())?,
            Expr::Function(Use::Call, id, atoms) => {
                self.call_or_recur(*id, atoms.iter().map(|atom| self.atom(atom)).collect())?
            }
            Expr::Function(Use::Closure, id, atoms) if let Some(closure) = self.closure(*id, atoms) => closure,
            Expr::Function(..) => return self.stuck("a function or a generator that is kept as a value"),
        };
        self.weigh(&value).map(|()| value)
    }

    /// The value of a variable, on the condition that it is not missing.
    fn load(&mut self, local: Local) -> Result<SymbolicValue> {
        let value = self.state.locals.get(&local).cloned().unwrap_or(SymbolicValue::Missing);
        self.weigh(&value)?;
        let Some(known) = value.without_missing() else {
            let name = &self.program.locals[local.index()];
            return self.stuck(match name.starts_with(char::is_alphabetic) {
                true => format!("`{name}`, which is unset or changes from one round of a loop to the next"),
                false => {
                    "a value that a loop passes on from round to round, as `min` and `max` of some of the items do"
                        .into()
                }
            });
        };
        let missing = value.when(&|value| *value == SymbolicValue::Missing);
        self.doubt(missing, "read a variable whose value the prover does not know").map(|()| known)
    }

    fn leave(&mut self, to: Option<Label>) {
        self.state.jumps.push(Jump {
            to,
            path: self.state.path.clone(),
            locals: std::mem::take(&mut self.state.locals),
        });
        self.state.live = false;
    }

    /// Goes on from a statement that began with `known` conditions and `jumps` jumps: with none of its own taken.
    fn resume(&mut self, known: usize, jumps: usize) {
        self.state.path.truncate(known);
        self.assume(&!Formula::either(self.state.jumps[jumps..].iter().map(|jump| jump.when(known))));
    }

    fn branch(
        &mut self,
        test: &Formula,
        then: impl FnOnce(&mut Self) -> Result<()>,
        otherwise: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let test = match self.simplify(test) {
            Formula::Constant(true) => return then(self),
            Formula::Constant(false) => return otherwise(self),
            test => test,
        };
        let (known, jumps, before) = (self.state.path.len(), self.state.jumps.len(), self.state.locals.clone());
        self.assume(&test);
        then(self)?;
        let first = std::mem::replace(&mut self.state.live, true).then(|| self.state.path.clone());
        let first_locals = std::mem::replace(&mut self.state.locals, before);
        self.state.path.truncate(known);
        self.assume(&!&test);
        otherwise(self)?;
        match first {
            None => {}
            Some(path) if !self.state.live => {
                (self.state.live, self.state.path, self.state.locals) = (true, path, first_locals)
            }
            Some(_) => {
                self.state.locals = merge(&test, first_locals, std::mem::take(&mut self.state.locals));
                self.resume(known, jumps);
            }
        }
        Ok(())
    }

    /// Runs `body`, and joins it with the jumps that lead to its end.
    fn labelled(&mut self, label: Option<Label>, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (known, jumps) = (self.state.path.len(), self.state.jumps.len());
        body(self)?;
        let arrived: Vec<Jump> = self.state.jumps.extract_if(jumps.., |jump| jump.to == label).collect();
        if arrived.is_empty() {
            return Ok(());
        }
        for jump in arrived.into_iter().rev() {
            let (test, later) = (jump.when(known), std::mem::take(&mut self.state.locals));
            self.state.locals = if self.state.live { merge(&test, jump.locals, later) } else { jump.locals };
            self.state.live = true;
        }
        self.resume(known, jumps);
        Ok(())
    }
}
