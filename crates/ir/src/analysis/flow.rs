//! Runs the program on types in place of values, until no type grows.
//!
//! Within a function the run follows control flow. Paths are kept apart for as long as they only pass truth values
//! on, so the branch of `if a and b` knows both, and are merged at the next real operation. A loop's body is run
//! until the variables that it assigns stop growing. Variables of the module, parameters, results and the contents of
//! objects each have one type for the whole run, and the program is gone through again while one of those grows.

use std::collections::{HashMap, HashSet, hash_map};
use std::rc::Rc;
use std::sync::Arc;

use cranelift_entity::SecondaryMap;

use super::drift::rounds_of_range;
use super::heap::{Half, Slot, Trait};
use super::paths::{Fact, Path};
use super::results::{Operation, counter};
use super::tables::{self, Table};
use super::types::Type;
use super::{Calls, Precision, Types};
use crate::{
    Atom, Const, Data, Entry, Expr, FunctionId, GlobalId, Interval, Iterable, Label, Lifetimes, Local, Op, Program,
};
use crate::{Stmt, Tag, Tags, Temp, Use, walk};

/// How many paths are kept apart: usually, and when [`Flow::is_thorough`].
const MOST_PATHS: [usize; 2] = [8, 64];
/// The steps that are allowed for each temp of the program, and for any program.
const WORK_PER_TEMP: usize = 100;
const LEAST_WORK: usize = 300_000;
/// After this many rounds a sum that is still growing is taken to feed on itself.
const ROUNDS_FOR_SUMS: usize = 3;

/// A temp, as it was last defined.
#[derive(Clone, Default)]
pub struct Definition<'a> {
    pub fact: Rc<Fact>,
    pub expr: Option<&'a Expr>,
    time: usize,
}

/// The variables that a loop assigns, with their types at its top. These are kept from one visit to the next, or
/// nested loops would take exponential time.
type Carried = Vec<(Local, Type)>;

pub struct Flow<'a> {
    program: &'a Program,
    precision: Precision,
    /// Paths are kept apart for as long as they are few, and no visit to a loop starts from an earlier one.
    pub is_thorough: bool,
    pub types: Types,
    pub definitions: SecondaryMap<Temp, Definition<'a>>,
    /// The types of the entry's parameters on each path on which it returns something true.
    pub accepted: Vec<Vec<Type>>,
    entries: Vec<(FunctionId, Vec<Type>)>,
    /// The functions that can run before the module has ended.
    early: HashSet<FunctionId>,
    constants: HashMap<GlobalId, Option<Type>>,
    function: FunctionId,
    /// The other functions that have been reached.
    reached: Vec<FunctionId>,
    /// Where each local is in a path.
    places: SecondaryMap<Local, usize>,
    lifetimes: HashMap<FunctionId, Lifetimes>,
    exits: HashMap<Label, Vec<Path>>,
    loops: HashMap<*const Stmt, Carried>,
    tables: HashMap<*const Stmt, Table>,
    /// How many rounds each `for` loop that has been reached can have, by its item.
    pub rounds: SecondaryMap<Temp, Option<Interval>>,
    work: usize,
}

impl<'a> Flow<'a> {
    /// A run of these entries, which adds to what `types` knows of objects and of the module's variables.
    pub fn new(
        program: &'a Program,
        precision: Precision,
        types: Types,
        entries: Vec<(FunctionId, Vec<Type>)>,
    ) -> Self {
        let module = program.entries.get(&Entry::Module);
        Self {
            program,
            precision,
            is_thorough: false,
            types,
            definitions: SecondaryMap::new(),
            accepted: Vec::new(),
            entries,
            early: module.into_iter().flat_map(|&id| program.reachable(id)).collect(),
            constants: HashMap::new(),
            function: FunctionId(0),
            reached: Vec::new(),
            places: SecondaryMap::new(),
            lifetimes: HashMap::new(),
            exits: HashMap::new(),
            loops: HashMap::new(),
            tables: HashMap::new(),
            rounds: SecondaryMap::new(),
            work: 0,
        }
    }

    fn is_out_of_work(&self) -> bool {
        self.work > LEAST_WORK + WORK_PER_TEMP * self.program.temps as usize
    }

    pub fn run(&mut self) {
        while !self.types.is_abandoned {
            self.types.found = Default::default();
            self.accepted.clear();
            self.entries.clone().into_iter().for_each(|(id, params)| self.visit(id, params));
            self.reached.clone().into_iter().for_each(|id| self.visit_callee(id));
            self.types.is_abandoned = self.is_out_of_work();
            if !self.types.heap.end_pass() {
                break;
            }
        }
        let Types { heap, globals, .. } = &mut self.types;
        let lasting: Vec<_> = globals.values().flat_map(|slot| heap.reachable(&slot.ty)).collect();
        lasting.iter().for_each(|object| heap.note(object, Trait::Lasting));
    }

    fn visit_callee(&mut self, id: FunctionId) {
        self.visit(id, self.types.calls[id].params.iter().map(|slot| slot.ty.clone()).collect());
    }

    fn visit(&mut self, id: FunctionId, params: Vec<Type>) {
        let (function, caller) = (&self.program.functions[id.index()], std::mem::replace(&mut self.function, id));
        self.lifetimes.entry(id).or_insert_with(|| Lifetimes::of(&function.body, &|_| &[]));
        // A captured temp is a parameter by the same number.
        let captured: Vec<_> = function.params.iter().map(|&temp| (temp, self.definitions[temp].clone())).collect();
        function
            .params
            .iter()
            .zip(params)
            .for_each(|(&temp, ty)| self.define(temp, Fact { ty, same: None }.into(), None));
        let ends = self.block(&function.body, vec![Path::default()]);
        self.give_back(ends, &Atom::NONE);
        captured.into_iter().for_each(|(temp, definition)| self.definitions[temp] = definition);
        self.function = caller;
    }

    fn give_back(&mut self, paths: Vec<Path>, value: &Atom) {
        for path in paths {
            let ty = self.type_on(&path, value);
            self.give(|calls| &mut calls.result, &ty);
            if self.is_thorough
                && self.function == self.entries[0].0
                && let Some(path) = self.assuming(path, value, true)
            {
                let params = &self.program.functions[self.function.index()].params;
                self.accepted.push(params.iter().map(|&param| self.fact(&path, param).ty.clone()).collect());
            }
        }
    }

    /// Adds to what the present function returns or yields. Nothing in the program reads what an entry gives.
    fn give(&mut self, way: fn(&mut Calls) -> &mut Slot, ty: &Type) {
        let Types { heap, calls, .. } = &mut self.types;
        let (is_called, slot) = (calls[self.function].is_reached, way(&mut calls[self.function]));
        if is_called { heap.grow(slot, ty) } else { slot.ty = heap.join(&slot.ty, ty) }
    }

    fn define(&mut self, temp: Temp, fact: Rc<Fact>, expr: Option<&'a Expr>) {
        let Types { heap, found, .. } = &mut self.types;
        found.temps[temp] = heap.join(&found.temps[temp], &fact.ty);
        self.definitions[temp] = Definition { fact, expr, time: self.work };
    }

    fn block(&mut self, block: &'a [Stmt], mut paths: Vec<Path>) -> Vec<Path> {
        let Some(outer) = paths.first().map(|path| path.locals.len()) else { return paths };
        let (mut ends, mut done) = (Vec::new(), 0);
        for (at, stmt) in block.iter().enumerate() {
            if at < done {
                continue;
            }
            // Each `and` has a local of its own, and a long function would carry thousands of those along.
            while ends.pop_if(|end| *end < at).is_some() {
                paths.iter_mut().for_each(|path| path.locals.truncate(outer + ends.len()));
            }
            if let Stmt::Declare(_) = stmt {
                ends.push(self.lifetimes[&self.function].end(stmt).unwrap_or(usize::MAX));
            }
            self.work += paths.iter().map(|path| 1 + path.locals.len() / 32).sum::<usize>();
            if paths.is_empty() || self.is_out_of_work() {
                return Vec::new();
            }
            if paths.len() > if self.is_thorough || passes_truth_on(stmt) { self.most_paths() } else { 1 } {
                paths = self.merged(paths).into_iter().collect();
            }
            match self.table(&block[at..]) {
                Some(rows) => done = at + rows,
                None => paths = stacker::maybe_grow(128 << 10, 1 << 20, || self.statement(stmt, paths)),
            }
        }
        paths.iter_mut().for_each(|path| path.locals.truncate(outer));
        paths
    }

    /// Defines the rows of the table that `block` begins with, if it does, and says how many they are.
    fn table(&mut self, block: &'a [Stmt]) -> Option<usize> {
        let ((op, atoms), first @ &Stmt::Let(temp, ..)) = (tables::row(&block[0])?, &block[0]) else { return None };
        let table = match self.tables.entry(first) {
            hash_map::Entry::Occupied(known) => known.into_mut(),
            hash_map::Entry::Vacant(new) => new.insert(Table::at_start_of(block, &mut self.types.heap)?),
        };
        let (rows, columns) = (table.rows, Arc::from(&table.columns[..]));
        let fact = Rc::new(Fact { ty: self.operation(temp, op, atoms, &columns), same: None });
        for stmt in &block[..rows] {
            let Stmt::Let(temp, expr, _) = stmt else { continue };
            self.types.found.temps[*temp] = fact.ty.clone();
            self.types.found.operands[*temp] = columns.clone();
            self.definitions[*temp] = Definition { fact: fact.clone(), expr: Some(expr), time: self.work };
        }
        self.work += rows;
        Some(rows)
    }

    fn most_paths(&self) -> usize {
        MOST_PATHS[usize::from(self.is_thorough)]
    }

    fn statement(&mut self, stmt: &'a Stmt, mut paths: Vec<Path>) -> Vec<Path> {
        match stmt {
            Stmt::Let(temp, expr, _) => return self.binding(*temp, expr, paths),
            Stmt::Declare(local) => {
                self.places[*local] = paths[0].locals.len();
                let unbound = Rc::new(Fact { ty: Tag::Unbound.into(), same: None });
                paths.iter_mut().for_each(|path| path.locals.push(unbound.clone()));
            }
            Stmt::Store(local, value) => {
                for path in &mut paths {
                    let same = value.temp().map(|temp| self.fact(path, temp).same.unwrap_or(temp));
                    let (ty, Types { heap, found, .. }) = (self.type_on(path, value), &mut self.types);
                    found.locals[*local] = heap.join(&found.locals[*local], &ty);
                    path.locals[self.places[*local]] = Rc::new(Fact { ty, same });
                }
            }
            Stmt::StoreGlobal(id, value) => {
                for path in &paths {
                    let ty = self.type_on(path, value);
                    self.types.heap.grow(&mut self.types.globals[*id], &ty);
                }
            }
            Stmt::Yield(value, _) => {
                for path in &paths {
                    let ty = self.type_on(path, value);
                    self.give(|calls| &mut calls.yielded, &ty);
                }
            }
            Stmt::If(test, then, otherwise) => {
                let mut after = Vec::new();
                for (paths, truth, branch) in [(paths.clone(), true, then), (paths, false, otherwise)] {
                    let taking = paths.into_iter().filter_map(|path| self.assuming(path, test, truth)).collect();
                    after.extend(self.block(branch, taking));
                }
                return after;
            }
            Stmt::For(..) | Stmt::Loop(..) => return self.whole_loop(stmt, paths),
            Stmt::Block(label, body) => {
                let outer = paths[0].locals.len();
                paths = self.block(body, paths);
                paths.extend(self.exits.remove(label).unwrap_or_default());
                paths.iter_mut().for_each(|path| path.locals.truncate(outer));
            }
            Stmt::Leave(label) => {
                paths.extend(self.exits.remove(label).unwrap_or_default());
                if paths.len() > self.most_paths() {
                    paths = self.merged(paths).into_iter().collect();
                }
                self.exits.insert(*label, std::mem::take(&mut paths));
            }
            Stmt::Return(value) => self.give_back(std::mem::take(&mut paths), value),
        }
        paths
    }

    fn binding(&mut self, temp: Temp, expr: &'a Expr, paths: Vec<Path>) -> Vec<Path> {
        let evaluate = |mut path| {
            let fact = self.evaluate(temp, expr, &mut path);
            (!fact.ty.is_never()).then(|| (path, Rc::new(fact)))
        };
        let results: Vec<_> = paths.into_iter().filter_map(evaluate).collect();
        let all = results.iter().map(|(_, fact)| fact.clone()).reduce(|a, b| self.join_facts(&a, &b));
        self.define(temp, all.unwrap_or_default(), Some(expr));
        let is_alone = results.len() == 1;
        let remember = |(mut path, fact)| {
            if !is_alone {
                self.remember(&mut path, temp, fact);
            }
            path
        };
        results.into_iter().map(remember).collect()
    }

    fn evaluate(&mut self, temp: Temp, expr: &'a Expr, path: &mut Path) -> Fact {
        let ty = match expr {
            Expr::Load(local) => {
                let held = &mut path.locals[self.places[*local]];
                self.types.found.may_be_unassigned[temp] |= held.ty.may_be(Tag::Unbound);
                let fact = Fact { ty: held.ty.without(Tag::Unbound), same: held.same };
                *held = Rc::new(Fact { same: fact.same.or(Some(temp)), ..fact.clone() });
                return fact;
            }
            Expr::Global(id) => self.global(*id),
            Expr::Op(op, atoms) => {
                let operands = self.operands(temp, atoms, path);
                self.operation(temp, *op, atoms, &operands)
            }
            Expr::Function(how, id, atoms) => {
                let arguments = self.operands(temp, atoms, path);
                self.use_function(temp, *how, *id, arguments)
            }
        };
        Fact { ty, same: None }
    }

    fn operation(&mut self, temp: Temp, op: Op, atoms: &[Atom], operands: &[Type]) -> Type {
        let is_in_module = self.program.entries.get(&Entry::Module) == Some(&self.function);
        let heap = &mut self.types.heap;
        Operation { heap, precision: self.precision, is_in_module, temp, atoms }.result(op, operands)
    }

    fn operands(&mut self, temp: Temp, atoms: &[Atom], path: &Path) -> Vec<Type> {
        let operands: Vec<_> = atoms.iter().map(|atom| self.type_on(path, atom)).collect();
        let Types { heap, found, .. } = &mut self.types;
        let all = &mut found.operands[temp];
        if all.is_empty() {
            *all = operands[..].into();
        } else {
            Arc::make_mut(all).iter_mut().zip(&operands).for_each(|(all, one)| *all = heap.join(all, one));
        }
        operands
    }

    fn global(&mut self, id: GlobalId) -> Type {
        let value = self.program.globals[id.index()].value.as_ref().filter(|_| !self.early.contains(&self.function));
        let constant = value.and_then(|value| {
            self.constants.entry(id).or_insert_with(|| of_fixed_data(&mut self.types, value)).clone()
        });
        constant.unwrap_or_else(|| self.types.globals[id].ty.without(Tag::Unbound))
    }

    fn use_function(&mut self, temp: Temp, how: Use, id: FunctionId, mut arguments: Vec<Type>) -> Type {
        // What a closure has not captured it is given by callers that are not known.
        let count = self.program.functions[id.index()].params.len();
        arguments.resize_with(count, || (Tags::ANY | Tag::Unbound).into());
        let Types { heap, calls, .. } = &mut self.types;
        calls[id].params.resize(count, Slot::default());
        calls[id].params.iter_mut().zip(&arguments).for_each(|(slot, argument)| heap.grow(slot, argument));
        if !std::mem::replace(&mut calls[id].is_reached, true) {
            heap.ask_for_another_pass();
            self.reached.push(id);
            self.visit_callee(id);
        }
        let Types { heap, calls, .. } = &mut self.types;
        let (tag, gives) = match how {
            Use::Call => return calls[id].result.ty.clone(),
            Use::Closure => (Tag::Closure, &calls[id].result),
            Use::Generator => (Tag::Iterator, &calls[id].yielded),
        };
        let made = heap.made_at(temp, 0, tag);
        heap.write(&made, Half::Values, &gives.ty);
        // It may be kept, and with it what it has captured.
        let captured: Vec<_> = arguments.iter().flat_map(|argument| heap.reachable(argument)).collect();
        captured.iter().for_each(|object| heap.note(object, Trait::Lasting));
        made
    }

    fn whole_loop(&mut self, stmt: &'a Stmt, paths: Vec<Path>) -> Vec<Path> {
        let (began, entry) = (self.work, self.merged(paths).unwrap_or_default());
        self.work += 1;
        let after = match stmt {
            Stmt::For(temp, Iterable::Range(bounds), ..) => {
                let [start, stop, step] = bounds.each_ref().map(|bound| self.type_on(&entry, bound));
                self.note_rounds(*temp, rounds_of_range(&start, &stop, &step));
                Some(self.repeat(stmt, entry, &counter(&start, &stop, &step)))
            }
            Stmt::For(temp, Iterable::Items(items), ..) => {
                let items = self.type_on(&entry, items);
                let is_endless = items.may_be(Tag::Iterator);
                let length = self.types.heap.length(&items);
                self.note_rounds(*temp, if is_endless { Interval::NATURAL } else { length });
                let item = if length.high() <= 0 { Type::NEVER } else { self.types.heap.item(&items) };
                let head = self.repeat(stmt, entry, &item);
                // The loop can end only if it gets through the round for an item that is sure to come.
                match &items.witness {
                    Some(witness) => self.round(stmt, &head, &witness.item).map(|then| {
                        let then = Path { locals: then.locals, ..head };
                        self.repeat(stmt, self.forgetting(then, began), &item)
                    }),
                    None => Some(head),
                }
            }
            _ => {
                self.repeat(stmt, entry, &Type::NEVER);
                None
            }
        };
        let exits = std::mem::take(&mut self.exits).into_iter();
        let forget = |paths: Vec<Path>| paths.into_iter().map(|path| self.forgetting(path, began)).collect();
        self.exits = exits.map(|(label, paths)| (label, forget(paths))).collect();
        after.into_iter().collect()
    }

    fn note_rounds(&mut self, item: Temp, rounds: Interval) {
        self.rounds[item] = Some(self.rounds[item].unwrap_or(Interval::exactly(0)).join(rounds));
    }

    /// Drops what speaks of the temps that were defined after this time, each of which has had several values.
    fn forgetting(&self, mut path: Path, time: usize) -> Path {
        path.forget(|temp| self.definitions[temp].time > time);
        path
    }

    /// What holds at the top of a loop after any number of rounds.
    fn repeat(&mut self, stmt: &'a Stmt, mut head: Path, item: &Type) -> Path {
        let mut carried = self.loops.remove(&std::ptr::from_ref(stmt)).unwrap_or_else(|| assigned(stmt));
        let entry = head.locals.clone();
        for (local, ty) in &mut carried {
            let earlier = if self.is_thorough { &Type::NEVER } else { &*ty };
            *ty = self.types.heap.join(earlier, &head.locals[self.places[*local]].ty);
        }
        for round in 0.. {
            for (local, ty) in &carried {
                head.locals[self.places[*local]] = Rc::new(Fact { ty: ty.clone(), same: None });
            }
            let (Some(after), mut has_grown) = (self.round(stmt, &head, item), false) else { break };
            for (local, ty) in &mut carried {
                let (first, last) = (&entry[self.places[*local]].ty, &after.locals[self.places[*local]].ty);
                let may_be_a_sum =
                    round < ROUNDS_FOR_SUMS && first.must_be(Tags::INTEGER) && !last.values.is_within(ty.values);
                let grown = match may_be_a_sum.then(|| self.drift(stmt, *local)).flatten() {
                    Some(drift) => self.types.heap.join(ty, &self.precision.integer(first.values.plus(drift))),
                    None => self.types.heap.combine(ty, last, round > 0),
                };
                has_grown |= std::mem::replace(ty, grown) != *ty;
            }
            if !has_grown {
                break;
            }
        }
        self.loops.insert(stmt, carried);
        head
    }

    /// What holds after one round of a loop.
    fn round(&mut self, stmt: &'a Stmt, head: &Path, item: &Type) -> Option<Path> {
        let mut path = head.clone();
        if let Stmt::For(temp, over, ..) = stmt {
            if item.is_never() {
                return None;
            }
            self.define(*temp, Rc::new(Fact { ty: item.clone(), same: None }), None);
            if let Iterable::Range([start, stop, Atom::Const(Const::Int(step))]) = over {
                path = self.comparing(path, if *step > 0 { Op::Lt } else { Op::Gt }, start, stop)?;
            }
        }
        let after = self.block(stmt.blocks()[0], vec![path]);
        self.merged(after)
    }
}

fn passes_truth_on(stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Let(_, expr, _) => matches!(expr, Expr::Load(_) | Expr::Op(Op::Bool | Op::Not, _)),
        _ => true,
    }
}

/// The variables from outside a loop that it assigns.
fn assigned(stmt: &Stmt) -> Carried {
    let (mut own, mut others) = (HashSet::new(), Vec::new());
    walk(std::slice::from_ref(stmt), &mut |inner| match *inner {
        Stmt::Declare(local) => _ = own.insert(local),
        Stmt::Store(local, _) if own.insert(local) => others.push((local, Type::NEVER)),
        _ => {}
    });
    others
}

/// The type of a constant in which nothing can change.
fn of_fixed_data(types: &mut Types, data: &Data) -> Option<Type> {
    Some(match *data {
        Data::Const(ref constant) => Type::of_constant(constant),
        Data::Tuple(ref items) => {
            let items = items.iter().map(|item| of_fixed_data(types, item)).collect::<Option<_>>()?;
            types.heap.record(Tag::Tuple, items)
        }
        Data::Range(start, stop, step) => {
            let [start, stop, step] = [start, stop, step].map(|n| Type::integer(Interval::exactly(n)));
            types.heap.row(Tag::Range, counter(&start, &stop, &step), Interval::LENGTH)
        }
        _ => return None,
    })
}
