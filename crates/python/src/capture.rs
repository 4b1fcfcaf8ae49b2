//! Turns the variables that a function takes from enclosing ones into leading parameters (lambda lifting).
//!
//! A temp never changes, so it is passed by value. A local is moved into a cell, which is passed instead.

use std::collections::{BTreeMap, BTreeSet};

use lastmove_game::Span;
use lastmove_ir::{Atom, Block, Expr, Function, Local, Op, Program, Stmt, Temp, walk};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Variable {
    Temp(Temp),
    Local(Local),
}

#[derive(Default)]
struct Uses {
    own: BTreeSet<Variable>,
    free: BTreeSet<Variable>,
    callees: Vec<usize>,
}

impl Uses {
    fn of(function: &Function) -> Self {
        let mut uses = Self::default();
        uses.own.extend(function.params.iter().copied().map(Variable::Temp));
        walk(&function.body, &mut |stmt| {
            for atom in stmt.atoms() {
                if let Atom::Temp(temp) = atom {
                    uses.free.insert(Variable::Temp(*temp));
                }
            }
            match stmt {
                Stmt::Let(temp, ..) | Stmt::For(temp, ..) => uses.own.extend([Variable::Temp(*temp)]),
                Stmt::Declare(local) => uses.own.extend([Variable::Local(*local)]),
                _ => {}
            }
            match stmt {
                Stmt::Let(_, Expr::Load(local), _) | Stmt::Store(local, _) => {
                    uses.free.extend([Variable::Local(*local)])
                }
                Stmt::Let(_, Expr::Function(_, callee, _), _) => uses.callees.push(callee.index()),
                _ => {}
            }
        });
        uses.free = &uses.free - &uses.own;
        uses
    }
}

pub fn pass_captures(program: &mut Program) {
    let mut uses: Vec<_> = program.functions.iter().map(Uses::of).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for at in (0..uses.len()).rev() {
            let needed = uses[at].callees.iter().flat_map(|&callee| uses[callee].free.difference(&uses[at].own));
            let needed: Vec<_> = needed.copied().collect();
            needed.into_iter().for_each(|variable| changed |= uses[at].free.insert(variable));
        }
    }
    let mut lifting =
        Lifting { cells: BTreeMap::new(), captures: Vec::new(), temps: program.temps, names: &program.locals };
    for uses in &uses {
        let passed = |variable: &Variable| match *variable {
            Variable::Temp(temp) => temp,
            Variable::Local(local) => {
                let fresh = lifting.temp();
                *lifting.cells.entry(local).or_insert(fresh)
            }
        };
        let captures = uses.free.iter().map(passed).collect();
        lifting.captures.push(captures);
    }
    for (at, function) in program.functions.iter_mut().enumerate() {
        function.params.splice(..0, lifting.captures[at].iter().copied());
        lifting.rewrite(&mut function.body);
    }
    program.temps = lifting.temps;
}

struct Lifting<'a> {
    cells: BTreeMap<Local, Temp>,
    /// For each function, what is passed before its arguments.
    captures: Vec<Vec<Temp>>,
    temps: u32,
    names: &'a [String],
}

impl Lifting<'_> {
    fn temp(&mut self) -> Temp {
        self.temps += 1;
        Temp(self.temps - 1)
    }

    fn rewrite(&mut self, block: &mut Block) {
        for stmt in block {
            match stmt {
                Stmt::Declare(local) if let Some(&cell) = self.cells.get(local) => {
                    *stmt = Stmt::Let(cell, Expr::Op(Op::Cell, Vec::new()), Span::default());
                }
                Stmt::Store(local, value) if let Some(&cell) = self.cells.get(local) => {
                    let store = Expr::Op(Op::StoreCell, vec![Atom::Temp(cell), value.clone()]);
                    *stmt = Stmt::Let(self.temp(), store, Span::default());
                }
                Stmt::Let(_, expr, _) => match expr {
                    Expr::Load(local) if let Some(&cell) = self.cells.get(local) => {
                        *expr = Expr::Op(Op::LoadCell, vec![Atom::Temp(cell), Atom::str(&self.names[local.index()])]);
                    }
                    Expr::Function(_, callee, arguments) => {
                        arguments.splice(..0, self.captures[callee.index()].iter().copied().map(Atom::Temp));
                    }
                    _ => {}
                },
                _ => stmt.blocks_mut().for_each(|inner| self.rewrite(inner)),
            }
        }
    }
}
