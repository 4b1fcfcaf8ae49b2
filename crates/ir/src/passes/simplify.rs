//! Replaces each operation by a simpler one, in one walk forward.
//!
//! A load becomes the value that was last stored, constants are folded, a branch on a constant becomes its block, an
//! item of a tuple that is in sight becomes that item, and idioms become the operations that they spell.

use std::collections::HashMap;

use lastmove_game::Span;

use super::editor::{Editor, count, is_small, substitute};
use crate::{Atom, Block, Const, Expr, Iterable, Label, Local, Op, Stmt, Tag, Tags, Temp, fold, walk};

pub fn simplify(editor: &mut Editor<'_>, body: &mut Block) -> bool {
    let (values, definitions, held, history) = Default::default();
    let mut simplifier = Simplifier { editor, values, definitions, held, history, has_changed: false };
    simplifier.nested(body);
    simplifier.has_changed
}

struct Simplifier<'a, 'e> {
    editor: &'a mut Editor<'e>,
    /// What stands for each temp that is gone.
    values: HashMap<Temp, Atom>,
    definitions: HashMap<Temp, Expr>,
    /// The value of each local, where it is known; and what each change to that replaced.
    held: HashMap<Local, Atom>,
    history: Vec<(Local, Option<Atom>)>,
    has_changed: bool,
}

impl Simplifier<'_, '_> {
    fn hold(&mut self, local: Local, value: Option<Atom>) {
        let before = match value {
            Some(value) => self.held.insert(local, value),
            None => self.held.remove(&local),
        };
        self.history.push((local, before));
    }

    fn forget_stores(&mut self, stmt: &Stmt) {
        walk(std::slice::from_ref(stmt), &mut |inner| {
            if let Stmt::Store(local, _) = *inner {
                self.hold(local, None);
            }
        });
    }

    /// Simplifies a block, and takes back all that was learnt in it.
    fn nested(&mut self, block: &mut Block) {
        let outer = self.history.len();
        self.append(std::mem::take(block), block);
        for (local, before) in self.history.split_off(outer).into_iter().rev() {
            self.held.remove(&local);
            self.held.extend(before.map(|value| (local, value)));
        }
    }

    fn append(&mut self, statements: Block, out: &mut Block) {
        for stmt in statements {
            match out.last() {
                Some(Stmt::Leave(_) | Stmt::Return(_)) => self.has_changed = true,
                _ => stacker::maybe_grow(128 << 10, 1 << 20, || self.statement(stmt, out)),
            }
        }
    }

    fn statement(&mut self, mut stmt: Stmt, out: &mut Block) {
        substitute(&mut stmt, &self.values);
        match &mut stmt {
            Stmt::Let(temp, expr, span) => {
                if let Some(value) = self.value(*temp, expr, *span, out) {
                    self.values.insert(*temp, value);
                    return self.has_changed = true;
                }
                if let Expr::Load(local) = expr {
                    self.hold(*local, Some(Atom::Temp(*temp)));
                }
                self.definitions.insert(*temp, expr.clone());
            }
            Stmt::Declare(local) => self.hold(*local, None),
            Stmt::Store(local, value) if self.held.get(local) == Some(value) && value.temp().is_some() => {
                return self.has_changed = true;
            }
            Stmt::Store(local, value) => {
                let is_a_value = !self.editor.types.atom(value).may_be(Tag::Unbound);
                self.hold(*local, is_a_value.then(|| value.clone()));
            }
            Stmt::If(Atom::Const(Const::Bool(test)), then, otherwise) => {
                self.has_changed = true;
                return self.append(std::mem::take(if *test { then } else { otherwise }), out);
            }
            Stmt::Block(label, body) if is_left_only_at_its_end(*label, body) => {
                self.has_changed = true;
                body.pop_if(|last| matches!(last, Stmt::Leave(left) if left == label));
                return self.append(std::mem::take(body), out);
            }
            Stmt::For(_, over, ..) => {
                self.look_through(over);
                self.forget_stores(&stmt);
            }
            Stmt::Loop(..) => self.forget_stores(&stmt),
            _ => {}
        }
        if !stmt.blocks().iter().all(|block| block.is_empty()) {
            stmt.blocks_mut().for_each(|block| self.nested(block));
            self.forget_stores(&stmt);
        }
        out.push(stmt);
    }

    fn defined_by(&self, atom: &Atom) -> Option<(Op, &[Atom])> {
        match self.definitions.get(&atom.temp()?)? {
            Expr::Op(op, atoms) => Some((*op, atoms)),
            _ => None,
        }
    }

    fn tuple(&self, atom: &Atom) -> Option<&[Atom]> {
        self.defined_by(atom).filter(|(op, _)| *op == Op::Tuple).map(|(_, items)| items)
    }

    /// A loop over a range that was stored is a loop over its bounds, and one over a sealed list is over the list.
    fn look_through(&mut self, over: &mut Iterable) {
        let Iterable::Items(items) = over else { return };
        *over = match self.defined_by(items) {
            Some((Op::Range, [start, stop, step])) => Iterable::Range([start, stop, step].map(Atom::clone)),
            Some((Op::Seal, [list])) => Iterable::Items(list.clone()),
            _ => return,
        };
        self.has_changed = true;
    }

    /// What can stand for the expression, if anything. Otherwise it may be made simpler in place.
    fn value(&mut self, temp: Temp, expr: &mut Expr, span: Span, out: &mut Block) -> Option<Atom> {
        let (op, atoms) = match expr {
            Expr::Load(local) => return self.held.get(local).cloned(),
            Expr::Op(op, atoms) => (op, atoms),
            _ => return None,
        };
        if let Some(constant) = fold(*op, atoms) {
            return Some(Atom::Const(constant));
        }
        let tags = self.editor.types.operand(temp, 0).tags();
        let is = |wanted: Tag| tags.single() == Some(wanted);
        let simpler = match (*op, &atoms[..]) {
            (Op::Bool, [a]) if is(Tag::Bool) => return Some(a.clone()),
            (Op::ToTuple, [a]) if is(Tag::Tuple) => return Some(a.clone()),
            (Op::Is, [_, Atom::Const(Const::None)]) if !tags.may_be(Tag::None) => return Some(Atom::bool(false)),
            (Op::IsInstance, [_, Atom::Const(Const::Op(Op::Dict))]) if !tags.may_be(Tag::Dict) => {
                return Some(Atom::bool(false));
            }
            (Op::Len, [a]) => return Some(Atom::int(self.tuple(a)?.len() as i64)),
            (Op::Unpack, [a, count, _]) => {
                return (Atom::int(self.tuple(a)?.len() as i64) == *count).then(|| a.clone());
            }
            (Op::GetItem, [a, Atom::Const(Const::Int(at))]) => return self.item(a, *at, span, out),
            (Op::AddAssign, [list, _]) if is(Tag::List) => {
                self.editor.op(out, Op::Extend, atoms.clone(), Tag::None.into(), span);
                return Some(list.clone());
            }
            (Op::OrAssign, [set, other]) if is(Tag::Set) && self.editor.types.atom(other).must_be(Tag::Set) => {
                self.editor.op(out, Op::Update, atoms.clone(), Tag::None.into(), span);
                return Some(set.clone());
            }
            (Op::Add, [a, b]) => (Op::Tuple, [self.tuple(a)?, self.tuple(b)?].concat()),
            (Op::Count, [text, one]) if *one == Atom::str("1") => (Op::BitCount, vec![self.written_in_binary(text)?]),
            _ if *op != op.plain() && !tags.may_be(Tags::MUTABLE) => (op.plain(), atoms.clone()),
            _ => return None,
        };
        // A tuple that doubles at each step must not be spelt out.
        if simpler.1.len() <= 16 {
            self.editor.types.set_operands(temp, &simpler.1);
            ((*op, *atoms), self.has_changed) = (simpler, true);
        }
        None
    }

    fn item(&mut self, of: &Atom, at: i64, span: Span, out: &mut Block) -> Option<Atom> {
        let place = |length: usize| usize::try_from(if at < 0 { at + length as i64 } else { at }).ok();
        if let Some(items) = self.tuple(of) {
            return items.get(place(items.len())?).cloned();
        }
        let items = self.editor.constant_items(self.definitions.get(&of.temp()?)?)?;
        let item = items.get(place(items.len())?).filter(|item| is_small(item))?.clone();
        Some(self.editor.constant(out, &item, span))
    }

    /// The integer `n`, if the text is `bin(n)`, `bin(n)[2:]` or `format(n, "b")`.
    fn written_in_binary(&self, text: &Atom) -> Option<Atom> {
        let (formatted, specs) = match self.defined_by(text)? {
            (Op::GetSlice, [whole, bounds @ ..]) if bounds == [Atom::int(2), Atom::NONE, Atom::NONE] => {
                (whole, &["#b"][..])
            }
            _ => (text, &["#b", "b"][..]),
        };
        let (Op::Format, [n, spec]) = self.defined_by(formatted)? else { return None };
        let is_binary = specs.iter().any(|binary| *spec == Atom::str(binary));
        (is_binary && self.editor.types.atom(n).must_be(Tags::INTEGER)).then(|| n.clone())
    }
}

fn is_left_only_at_its_end(label: Label, body: &[Stmt]) -> bool {
    let leaves = |stmt: &Stmt| matches!(stmt, Stmt::Leave(left) if *left == label);
    count(body, leaves) == usize::from(body.last().is_some_and(leaves))
}
