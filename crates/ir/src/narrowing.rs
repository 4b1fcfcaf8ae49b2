//! Moves the fields that no move changes out of the position and onto the board.
//!
//! In `def moves(a, i): yield a, i + 1`, every position of one game carries the same `a`, and would store, hash and
//! compare all of it. The *narrowed* program plays the same game on the other fields alone:
//!
//! ```text
//! def start(a):                        def moves(i):
//!     global A                             a = A
//!     A = a                                yield i + 1
//! ```
//!
//! A word is as cheap to carry as to look up, so it stays a field, and questions that differ in it share a memo.

use std::collections::{BTreeMap, HashMap, HashSet};

use lastmove_game::Span;

use crate::passes::editor::rewrite;
use crate::{Atom, Block, Entry, Expr, Function, FunctionId, Global, GlobalId, Op, Program, Stmt, Temp, walk};

/// The operation and the operands that define each temp.
type Definitions = HashMap<Temp, (Op, Vec<Atom>)>;

fn definitions(function: &Function) -> Definitions {
    let mut definitions = HashMap::new();
    walk(&function.body, &mut |stmt| {
        if let Stmt::Let(temp, Expr::Op(op @ (Op::Tuple | Op::Split | Op::Gain), operands), _) = stmt {
            definitions.insert(*temp, (*op, operands.clone()));
        }
    });
    definitions
}

fn definition<'a>(definitions: &'a Definitions, atom: &Atom) -> Option<(Op, &'a [Atom])> {
    let Atom::Temp(temp) = atom else { return None };
    definitions.get(temp).map(|(op, operands)| (*op, &operands[..]))
}

/// Where the positions start among the operands of a `split` or a `gain`.
fn first_position(op: Op) -> usize {
    usize::from(op == Op::Gain)
}

/// Whether every position in a move is a display of `width` fields, with `param` at the place `at`.
fn passes_on(definitions: &Definitions, yielded: &Atom, (at, width): (usize, usize), param: Temp) -> bool {
    match definition(definitions, yielded) {
        Some((Op::Tuple, fields)) => fields.len() == width && fields[at] == Atom::Temp(param),
        Some((op, operands)) => {
            operands[first_position(op)..].iter().all(|part| passes_on(definitions, part, (at, width), param))
        }
        None => false,
    }
}

impl Program {
    /// The places of the fields, other than words, that every move passes on unchanged. At least one field is left.
    pub fn fixed_fields(&self) -> Vec<usize> {
        let Some(moves) = self.entry(Entry::Moves).filter(|_| self.fields.len() > 1) else { return Vec::new() };
        let (definitions, width) = (definitions(moves), self.fields.len());
        let mut fixed: Vec<_> = (0..width).filter(|&at| !self.fields[at].kind.is_word()).collect();
        walk(&moves.body, &mut |stmt| {
            if let Stmt::Yield(yielded, _) = stmt {
                fixed.retain(|&at| passes_on(&definitions, yielded, (at, width), moves.params[at]));
            }
        });
        fixed.truncate(width - 1);
        fixed
    }

    /// The rules of play without the [`Program::fixed_fields`]. Its `start` takes those fields, stores them, and gives
    /// no opening. With `on_board`, it first takes this program's question, and makes its board too.
    pub fn narrowed(&self, on_board: bool) -> Program {
        let fixed = self.fixed_fields();
        let mut narrowing = Narrowing { program: self.clone(), homes: BTreeMap::new() };
        let program = &mut narrowing.program;
        program.entries.retain(|entry, _| matches!(entry, Entry::Module | Entry::Moves | Entry::Result));
        program.fields =
            (0..self.fields.len()).filter(|at| !fixed.contains(at)).map(|at| self.fields[at].clone()).collect();
        program.question.retain(|_| on_board);
        program.structures.0.clear();
        for &at in &fixed {
            narrowing.homes.insert(at, GlobalId(program.globals.len() as u32));
            program.globals.push(Global { name: self.fields[at].name.clone(), reassigned: true, value: None });
            program.question.push(self.fields[at].clone());
        }
        narrowing.write_start(self.entries.get(&Entry::Start).copied().filter(|_| on_board));
        narrowing.rewrite_rules(Entry::Moves);
        narrowing.rewrite_rules(Entry::Result);
        narrowing.program
    }
}

struct Narrowing {
    program: Program,
    /// The variable of the module that holds each fixed field.
    homes: BTreeMap<usize, GlobalId>,
}

impl Narrowing {
    fn temp(&mut self) -> Temp {
        self.program.temps += 1;
        Temp(self.program.temps - 1)
    }

    /// Turns the `original`, or a new function, into the narrowed program's `start`.
    fn write_start(&mut self, original: Option<FunctionId>) {
        let id = original.unwrap_or_else(|| {
            self.program.functions.push(Function { name: Entry::Start.name().to_owned(), ..Function::default() });
            FunctionId(self.program.functions.len() as u32 - 1)
        });
        let mut start = std::mem::take(&mut self.program.functions[id.index()]);
        replace_yields(&mut start.body, &mut |_, _, _| {});
        for home in self.homes.clone().into_values() {
            let param = self.temp();
            start.params.push(param);
            start.body.insert(0, Stmt::StoreGlobal(home, Atom::Temp(param)));
        }
        self.program.functions[id.index()] = start;
        self.program.entries.insert(Entry::Start, id);
    }

    /// Has an entry read the fixed fields from the board, and leave them out of its moves.
    fn rewrite_rules(&mut self, entry: Entry) {
        let Some(&id) = self.program.entries.get(&entry) else { return };
        let mut rules = std::mem::take(&mut self.program.functions[id.index()]);
        let (definitions, read_before) = (definitions(&rules), read_temps(&rules.body));
        replace_yields(&mut rules.body, &mut |yielded, span, block| {
            let narrowed = self.narrowed_move(&definitions, &yielded, span, block);
            block.push(Stmt::Yield(narrowed, span));
        });
        drop_moves_left_unused(&mut rules.body, &read_before, &definitions);
        for (&at, &home) in self.homes.iter().rev() {
            rules.body.insert(0, Stmt::Let(rules.params.remove(at), Expr::Global(home), rules.span));
        }
        self.program.functions[id.index()] = rules;
    }

    /// Builds a move again at the end of `block`, without the fixed fields.
    fn narrowed_move(&mut self, definitions: &Definitions, yielded: &Atom, span: Span, block: &mut Block) -> Atom {
        let Some((op, operands)) = definition(definitions, yielded) else { return yielded.clone() };
        let mut operands = operands.to_vec();
        if op == Op::Tuple {
            self.homes.keys().rev().for_each(|&at| drop(operands.remove(at)));
            if let [only] = &operands[..] {
                return only.clone();
            }
        } else {
            for part in &mut operands[first_position(op)..] {
                *part = self.narrowed_move(definitions, part, span, block);
            }
        }
        let temp = self.temp();
        block.push(Stmt::Let(temp, Expr::Op(op, operands), span));
        Atom::Temp(temp)
    }
}

fn read_temps(block: &[Stmt]) -> HashSet<Temp> {
    let mut read = HashSet::new();
    walk(block, &mut |stmt| read.extend(stmt.atoms().iter().filter_map(Atom::temp)));
    read
}

/// Drops each tuple, split and gain that was read before, and is no longer. Whatever it could fail for, so can its
/// narrowed copy.
fn drop_moves_left_unused(body: &mut Block, read_before: &HashSet<Temp>, definitions: &Definitions) {
    let mut has_dropped = true;
    while std::mem::take(&mut has_dropped) {
        let read = read_temps(body);
        let is_left =
            |temp: &Temp| definitions.contains_key(temp) && read_before.contains(temp) && !read.contains(temp);
        rewrite(body, &mut |stmt, block| match stmt {
            Stmt::Let(temp, ..) if is_left(&temp) => has_dropped = true,
            other => block.push(other),
        });
    }
}

/// Puts in the place of each `yield` whatever `write` adds to its block.
fn replace_yields(block: &mut Block, write: &mut impl FnMut(Atom, Span, &mut Block)) {
    rewrite(block, &mut |stmt, block| match stmt {
        Stmt::Yield(yielded, span) => write(yielded, span, block),
        other => block.push(other),
    });
}
