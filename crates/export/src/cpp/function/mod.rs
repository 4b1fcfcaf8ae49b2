//! Writes the statements of one function.
//!
//! The IR names every value. Here a pure value that is used once waits in [`Writer::pending`] and becomes a part of the
//! expression that uses it, unless something with an effect comes between, in which case it gets a variable.

mod choice;
mod flow;

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use lastmove_game::Span;
use lastmove_ir::{Atom, Entry, Expr, FunctionId, Label, Local, Op, Stmt, Tag, Temp, Use, walk};

use super::code::{Code, Held, braced};
use super::parameters::{as_read, of_kind};
use super::runtime::spelling;
use super::tidy::{Tidy, is_pure};
use super::unit::{Notes, Unit};
use crate::fresh;

/// The names that the front end gives to variables of its own.
const ANONYMOUS: [&str; 4] = ["value", "result", "item", "frozen"];

pub struct Signature {
    pub head: String,
    pub params: Vec<Held>,
    pub result: Held,
}

/// What `yield` does in a function.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Plain,
    /// It is `moves` or `start`.
    Plays,
    /// It is a generator, which is run to its end at once.
    Collects,
    /// It is the generator of an answer's lines.
    Prints,
}

/// How the innermost loop can stand in for a `Leave`.
#[derive(Clone, Default)]
struct Exits {
    breaks: Vec<Label>,
    continues: Vec<Label>,
}

pub struct Writer<'a> {
    pub unit: &'a Unit,
    pub notes: &'a mut Notes,
    pub span: Span,
    tidy: Tidy<'a>,
    role: Role,
    result: Held,
    lines: Vec<String>,
    taken: HashSet<String>,
    temps: HashMap<Temp, Code>,
    pending: Vec<(Temp, Code)>,
    locals: HashMap<Local, String>,
    exits: Exits,
    jumped_to: HashSet<Label>,
    /// For each line that only breaks out of a loop, the condition on which the loop goes on.
    conditions: HashMap<String, String>,
}

impl<'a> Writer<'a> {
    pub fn function(unit: &'a Unit, id: FunctionId, notes: &'a mut Notes) -> (Signature, Vec<String>) {
        let (function, entry) = (&unit.program.functions[id.index()], unit.entry_of(id));
        let mut body = function.body.clone();
        let tidy = Tidy::run(&unit.types, &unit.read, &mut body);
        let is_generator = unit.calls().iter().any(|&(_, how, callee)| how == Use::Generator && callee == id);
        let role = match entry {
            Some(Entry::Moves | Entry::Start) => Role::Plays,
            _ if is_generator && unit.prints_lines(id) => Role::Prints,
            _ if is_generator => Role::Collects,
            _ => Role::Plain,
        };
        let result = match entry {
            Some(Entry::Result) if !unit.program.scores => Held::Text,
            Some(Entry::Wins) => Held::Bool,
            _ if is_generator => Held::Val,
            _ => unit.held(unit.types.returned(id)),
        };
        let taken = unit.functions.values().chain(unit.globals.values()).cloned().collect();
        let (lines, temps, pending, locals, exits, jumped_to, conditions) = Default::default();
        let span = function.span;
        let mut writer = Self {
            unit,
            notes,
            span,
            tidy,
            role,
            result,
            lines,
            taken,
            temps,
            pending,
            locals,
            exits,
            jumped_to,
            conditions,
        };

        let fields = entry.map_or(&[][..], |entry| unit.program.parameters(entry));
        let (mut params, mut declared) = (Vec::new(), Vec::new());
        for (at, &temp) in function.params.iter().enumerate() {
            let held = match fields.get(at).map(|field| &field.kind) {
                Some(kind) if matches!(entry, Some(Entry::Wins | Entry::Grundy | Entry::Score)) => {
                    as_read(kind, temp, &body)
                }
                Some(kind) => of_kind(kind),
                None => unit.held(unit.types.temp(temp)),
            };
            let name = match fields.get(at) {
                Some(field) => writer.fresh(&field.name),
                None => writer.name_for(temp),
            };
            declared.push(format!("{} {name}", held.name()));
            writer.temps.insert(temp, Code::fixed(name, held));
            params.push(held);
        }
        let is_void = role == Role::Plays || entry == Some(Entry::Module);
        declared.extend((role == Role::Plays).then(|| "Play play".to_owned()));
        let template = if role == Role::Plays { "template <class Play> " } else { "" };
        let returned = if is_void { "void" } else { result.name() };
        let head = format!("{template}{returned} {}({})", unit.functions[&id], declared.join(", "));

        writer.lines.extend(is_generator.then(|| "Vals yielded;".to_owned()));
        if entry == Some(Entry::Module) {
            writer.role = Role::Plays;
        }
        writer.block(&body, &[]);
        if is_void {
            writer.lines.pop_if(|last| last == "return;");
        } else if !ends(&body) {
            let falls_off = is_generator || unit.types.returned(id).may_be(Tag::None);
            if falls_off { writer.give_back(&Atom::NONE) } else { writer.line("abort();") }
        }
        (Signature { head: head.clone(), params, result }, braced(&head, &writer.lines))
    }

    fn fresh(&mut self, wanted: &str) -> String {
        fresh(&spelling(wanted), &mut self.taken)
    }

    fn namesake(&self, temp: Temp) -> Option<&'a str> {
        self.tidy.namesakes.get(&temp).map(|local| self.unit.program.locals[local.index()].as_str())
    }

    fn name_for(&mut self, temp: Temp) -> String {
        self.fresh(self.namesake(temp).unwrap_or("value"))
    }

    fn uses(&self, temp: Temp) -> usize {
        self.tidy.counts.uses.get(&temp).copied().unwrap_or(0)
    }

    /// Adds a line that may have an effect, after all that was computed before it.
    fn line(&mut self, line: impl Into<String>) {
        self.flush();
        self.lines.push(line.into());
    }

    /// Gives each pending value a variable.
    pub fn flush(&mut self) {
        for (temp, code) in std::mem::take(&mut self.pending) {
            let name = self.name_for(temp);
            self.lines.push(format!("{} {name} = {};", code.held.name(), code.text));
            self.temps.insert(temp, Code::fixed(name, code.held));
        }
    }

    pub fn value(&mut self, atom: &Atom) -> Code {
        match atom {
            Atom::Const(constant) => self.constant(constant),
            Atom::Temp(temp) => match self.pending.iter().position(|(own, _)| own == temp) {
                Some(at) => self.pending.remove(at).1,
                None => self.temps[temp].clone(),
            },
        }
    }

    /// The lines that `write` adds, in a scope of their own.
    fn nested(&mut self, write: impl FnOnce(&mut Self)) -> Vec<String> {
        self.flush();
        let (outer, taken) = (std::mem::take(&mut self.lines), self.taken.clone());
        stacker::maybe_grow(256 << 10, 4 << 20, || write(self));
        self.flush();
        self.taken = taken;
        std::mem::replace(&mut self.lines, outer)
    }

    /// `ending` holds the labels of the blocks that end where this one does.
    fn block(&mut self, block: &[Stmt], ending: &[Label]) {
        let (mut undeclared, mut at) = (Vec::new(), 0);
        while let Some(stmt) = block.get(at) {
            if let Some((local, temp)) = self.choice_at(&block[at..]) {
                let code = self.choice(stmt, local);
                self.define(temp, code, true);
                at += 2;
                continue;
            }
            at += 1;
            match stmt {
                Stmt::Declare(local) => undeclared.push(*local),
                Stmt::Let(temp, expr @ Expr::Load(local), span)
                    if self.uses(*temp) > 1 && !undeclared.contains(local) && outlasts(*local, *temp, &block[at..]) =>
                {
                    let code = self.expression(*temp, expr, *span);
                    self.temps.insert(*temp, self.narrowed(*temp, code));
                }
                Stmt::Store(local, value) if undeclared.contains(local) => {
                    undeclared.retain(|other| other != local);
                    let value = self.value(value);
                    self.declare(*local, Some(value));
                }
                _ => {
                    for local in undeclared.extract_if(.., |local| mentions(stmt, *local)).collect_vec() {
                        self.declare(local, None);
                    }
                    self.statement(stmt, if at == block.len() { ending } else { &[] });
                }
            }
        }
    }

    fn declare(&mut self, local: Local, value: Option<Code>) {
        let (held, name) = (self.held_in(local), self.fresh(&self.unit.program.locals[local.index()]));
        self.lines.push(match value {
            Some(value) => format!("{} {name} = {};", held.name(), value.given(held)),
            None => format!("{} {name}{{}};", held.name()),
        });
        self.locals.insert(local, name);
    }

    fn held_in(&self, local: Local) -> Held {
        if self.tidy.tested_locals.contains(&local) { Held::Bool } else { self.unit.held(self.unit.types.local(local)) }
    }

    fn narrowed(&self, temp: Temp, code: Code) -> Code {
        match self.unit.held(self.unit.types.temp(temp)) {
            Held::Val => code,
            _ if self.tidy.tested_temps.contains(&temp) => code,
            held => code.to(held),
        }
    }

    fn define(&mut self, temp: Temp, code: Code, is_pure: bool) {
        if self.uses(temp) == 0 {
            return self.line(format!("{};", code.text));
        }
        let (code, is_named) =
            (self.narrowed(temp, code), self.namesake(temp).is_some_and(|name| !ANONYMOUS.contains(&name)));
        if code.is_fixed {
            self.temps.insert(temp, code);
        } else if is_pure && self.uses(temp) == 1 && (!is_named || code.made.is_some()) {
            self.pending.push((temp, code));
        } else {
            // What is pending can wait beyond a line that changes nothing.
            let earlier = if is_pure { std::mem::take(&mut self.pending) } else { Vec::new() };
            self.pending.push((temp, code));
            self.flush();
            self.pending = earlier;
        }
    }

    fn expression(&mut self, temp: Temp, expr: &Expr, span: Span) -> Code {
        self.span = span;
        match expr {
            Expr::Load(local) => Code::atom(self.locals[local].clone(), self.held_in(*local)),
            Expr::Global(id) => Code::atom(self.unit.globals[id].clone(), self.unit.held(self.unit.types.global(*id))),
            Expr::Op(op, atoms) => self.operation(temp, *op, atoms),
            Expr::Function(how, id, atoms) => self.use_function(temp, *how, *id, atoms),
        }
    }

    fn statement(&mut self, stmt: &Stmt, ending: &[Label]) {
        match stmt {
            Stmt::Let(temp, ..) if self.unit.types.temp(*temp).is_never() => self.line("abort();"),
            Stmt::Let(temp, expr, span) => {
                if reads_twice(expr) {
                    self.flush();
                }
                let code = self.expression(*temp, expr, *span);
                if self.unit.types.temp(*temp).must_be(Tag::None) && !is_pure(&self.unit.types, *temp, expr) {
                    self.line(format!("{};", code.text));
                    self.temps.insert(*temp, Code::fixed("nullptr", Held::Text));
                } else {
                    self.define(*temp, code, is_pure(&self.unit.types, *temp, expr));
                }
            }
            Stmt::Declare(_) => {}
            Stmt::Store(local, value) => self.assign(self.locals[local].clone(), self.held_in(*local), value),
            Stmt::StoreGlobal(id, value) => {
                self.assign(self.unit.globals[id].clone(), self.unit.held(self.unit.types.global(*id)), value);
            }
            Stmt::If(test, then, otherwise) => self.branch(test, then, otherwise, ending),
            Stmt::For(item, over, body, span) => {
                self.span = *span;
                self.each(*item, over, body, ending);
            }
            Stmt::Loop(body, _) => self.endless(body, ending),
            Stmt::Block(label, body) => self.labelled(*label, body, ending),
            Stmt::Leave(label) if ending.contains(label) => {}
            Stmt::Leave(label) if self.exits.breaks.contains(label) => self.line("break;"),
            Stmt::Leave(label) if self.exits.continues.contains(label) => self.line("continue;"),
            Stmt::Leave(label) => {
                self.jumped_to.insert(*label);
                self.line(format!("goto done{};", label.0));
            }
            Stmt::Yield(value, span) => {
                self.span = *span;
                let value = self.value(value);
                let line = match self.role {
                    Role::Prints => format!("yielded.push_back(line_of({}));", value.given(Held::Val)),
                    Role::Collects => format!("yielded.push_back({});", value.given(Held::Val)),
                    _ => format!("if (play({})) return;", self.played(&value)),
                };
                self.line(line);
            }
            Stmt::Return(value) => self.give_back(value),
        }
    }

    fn assign(&mut self, name: String, held: Held, value: &Atom) {
        let value = self.value(value).given(held);
        self.line(format!("{name} = {value};"));
    }

    fn give_back(&mut self, value: &Atom) {
        let value = self.value(value).given(self.result);
        self.line(match self.role {
            Role::Plain => format!("return {value};"),
            Role::Plays => "return;".into(),
            Role::Collects | Role::Prints => "return iter(list_of(yielded));".into(),
        });
    }
}

/// Whether the C++ may spell an operand more than once, or read it later.
fn reads_twice(expr: &Expr) -> bool {
    match expr {
        Expr::Function(how, ..) => *how == Use::Closure,
        Expr::Op(Op::Solve, atoms) => atoms[1].temp().is_some(),
        _ => false,
    }
}

/// Whether a variable keeps its value until the last use of `temp` in these statements.
fn outlasts(local: Local, temp: Temp, stmts: &[Stmt]) -> bool {
    let has = |stmt: &Stmt, test: &dyn Fn(&Stmt) -> bool| {
        let mut found = false;
        walk(std::slice::from_ref(stmt), &mut |inner| found |= test(inner));
        found
    };
    let is_store = |stmt: &&Stmt| has(stmt, &|inner| matches!(inner, Stmt::Store(own, _) if *own == local));
    !stmts
        .iter()
        .skip_while(|stmt| !is_store(stmt))
        .any(|stmt| has(stmt, &|inner| inner.atoms().contains(&Atom::Temp(temp))))
}

fn mentions(stmt: &Stmt, local: Local) -> bool {
    matches!(stmt, Stmt::Store(own, _) | Stmt::Let(_, Expr::Load(own), _) if *own == local)
        || stmt.blocks().into_iter().flatten().any(|inner| mentions(inner, local))
}

/// Whether control plainly cannot reach the end of a block.
fn ends(block: &[Stmt]) -> bool {
    match block.last() {
        Some(Stmt::If(_, then, otherwise)) => ends(then) && ends(otherwise),
        Some(Stmt::Block(label, body)) => {
            let mut is_left = false;
            walk(body, &mut |stmt| is_left |= matches!(stmt, Stmt::Leave(left) if left == label));
            !is_left && ends(body)
        }
        last => matches!(last, Some(Stmt::Return(_))),
    }
}
