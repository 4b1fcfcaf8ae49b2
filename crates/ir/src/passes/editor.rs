//! What every pass needs: to count uses, to replace statements, and to write new ones whose types are known.

use std::collections::{HashMap, HashSet};

use lastmove_game::Span;

use crate::{Atom, Block, Data, Expr, FunctionId, Label, Local, Op, Program, Stmt, Temp, Type, Types, walk};

/// The most statements that one step may write by copying a block more than once.
pub const MOST_COPIED: usize = 400;

pub struct Editor<'a> {
    pub program: &'a mut Program,
    pub types: &'a mut Types,
    pub labels: &'a mut u32,
    /// The function whose body is being changed.
    pub function: FunctionId,
}

/// What the names in a block stand for in its copy.
#[derive(Default)]
struct Renaming {
    temps: HashMap<Temp, Atom>,
    locals: HashMap<Local, Local>,
    labels: HashMap<Label, Label>,
}

impl Editor<'_> {
    pub fn temp(&mut self, ty: Type) -> Temp {
        let temp = Temp(self.program.temps);
        self.program.temps += 1;
        self.types.set(temp, ty);
        temp
    }

    pub fn local(&mut self, name: String) -> Local {
        self.program.locals.push(name);
        Local(self.program.locals.len() as u32 - 1)
    }

    pub fn label(&mut self) -> Label {
        *self.labels += 1;
        Label(*self.labels - 1)
    }

    /// Writes an operation whose result is of the type `ty`.
    pub fn op(&mut self, out: &mut Block, op: Op, atoms: Vec<Atom>, ty: Type, span: Span) -> Atom {
        let temp = self.temp(ty);
        self.types.set_operands(temp, &atoms);
        out.push(Stmt::Let(temp, Expr::Op(op, atoms), span));
        Atom::Temp(temp)
    }

    /// A copy of the block in which all that it defines is new, and each of `given` stands for its atom.
    pub fn copy(&mut self, block: &[Stmt], given: impl IntoIterator<Item = (Temp, Atom)>) -> Block {
        let (mut copy, mut names) =
            (block.to_vec(), Renaming { temps: given.into_iter().collect(), ..Renaming::default() });
        walk_mut(&mut copy, &mut |stmt| {
            substitute(stmt, &names.temps);
            match stmt {
                Stmt::Let(temp, ..) | Stmt::For(temp, ..) => {
                    let new = self.temp(Type::NEVER);
                    self.types.copy(*temp, new);
                    names.temps.insert(std::mem::replace(temp, new), Atom::Temp(new));
                }
                Stmt::Declare(local) => {
                    _ = names.locals.insert(*local, self.local(self.program.locals[local.index()].clone()))
                }
                Stmt::Block(label, _) => _ = names.labels.insert(*label, self.label()),
                _ => {}
            }
            match stmt {
                Stmt::Let(_, Expr::Load(local), _) | Stmt::Declare(local) | Stmt::Store(local, _) => {
                    *local = *names.locals.get(local).unwrap_or(local);
                }
                Stmt::Block(label, _) | Stmt::Leave(label) => *label = *names.labels.get(label).unwrap_or(label),
                _ => {}
            }
        });
        copy
    }

    /// The items of the tuple or list that `expr` reads from the module, if they never change.
    pub fn constant_items(&self, expr: &Expr) -> Option<&[Data]> {
        let Expr::Global(id) = *expr else { return None };
        match self.program.globals[id.index()].value.as_ref()? {
            Data::Tuple(items) => Some(items),
            Data::List(items) if !self.types.is_changed(self.types.global(id)) => Some(items),
            _ => None,
        }
    }

    /// Writes a constant for which [`is_small`] holds.
    pub fn constant(&mut self, out: &mut Block, data: &Data, span: Span) -> Atom {
        match data {
            Data::Const(constant) => Atom::Const(constant.clone()),
            Data::Tuple(items) => {
                let items: Vec<_> = items.iter().map(|item| self.constant(out, item, span)).collect();
                let ty = self.types.tuple_of(&items);
                self.op(out, Op::Tuple, items, ty, span)
            }
            _ => unreachable!("only numbers, strings and tuples are small"),
        }
    }
}

/// Whether it is a number or a string, or a short tuple of those.
pub fn is_small(data: &Data) -> bool {
    let is_scalar = |data: &Data| matches!(data, Data::Const(_));
    is_scalar(data) || matches!(data, Data::Tuple(items) if items.len() <= 8 && items.iter().all(is_scalar))
}

pub fn unused_label(program: &Program) -> u32 {
    let mut unused = 0;
    for function in &program.functions {
        walk(&function.body, &mut |stmt| {
            if let Stmt::Block(label, _) = stmt {
                unused = unused.max(label.0 + 1);
            }
        });
    }
    unused
}

pub fn size(block: &[Stmt]) -> usize {
    count(block, |_| true)
}

/// How many statements at any depth pass the test.
pub fn count(block: &[Stmt], mut test: impl FnMut(&Stmt) -> bool) -> usize {
    let mut count = 0;
    walk(block, &mut |stmt| count += usize::from(test(stmt)));
    count
}

pub fn substitute(stmt: &mut Stmt, atoms: &HashMap<Temp, Atom>) {
    for atom in stmt.atoms_mut() {
        if let Some(other) = atom.temp().and_then(|temp| atoms.get(&temp)) {
            *atom = other.clone();
        }
    }
}

/// Visits every statement, each before those inside it.
pub fn walk_mut(block: &mut Block, visit: &mut impl FnMut(&mut Stmt)) {
    for stmt in block {
        visit(stmt);
        stmt.blocks_mut().for_each(|inner| walk_mut(inner, visit));
    }
}

/// Replaces each statement, after those inside it, by what `write` adds to the block.
pub fn rewrite(block: &mut Block, write: &mut impl FnMut(Stmt, &mut Block)) {
    for mut stmt in std::mem::take(block) {
        stmt.blocks_mut().for_each(|inner| rewrite(inner, write));
        write(stmt, block);
    }
}

/// Where each temp of a function is defined and used.
#[derive(Default)]
pub struct Uses<'a> {
    pub definitions: HashMap<Temp, &'a Expr>,
    users: HashMap<Temp, Vec<&'a Stmt>>,
    /// The locals that are ever read. A store to any other only gives a value its name.
    pub loaded: HashSet<Local>,
}

impl<'a> Uses<'a> {
    pub fn of(block: &'a [Stmt]) -> Self {
        let mut uses = Self::default();
        walk(block, &mut |stmt| {
            stmt.atoms().iter().filter_map(Atom::temp).for_each(|temp| uses.users.entry(temp).or_default().push(stmt));
            if let Stmt::Let(temp, expr, _) = stmt {
                uses.definitions.insert(*temp, expr);
                uses.loaded.extend(if let Expr::Load(local) = expr { Some(local) } else { None });
            }
        });
        uses
    }

    /// The statements that read the temp, once for each time that they do.
    pub fn users(&self, temp: Temp) -> &[&'a Stmt] {
        self.users.get(&temp).map_or(&[], Vec::as_slice)
    }

    pub fn definition(&self, atom: &Atom) -> Option<&'a Expr> {
        self.definitions.get(&atom.temp()?).copied()
    }

    pub fn only_names(&self, stmt: &Stmt) -> bool {
        matches!(stmt, Stmt::Store(local, _) if !self.loaded.contains(local))
    }
}
