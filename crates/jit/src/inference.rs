//! Infers the type of each temp of one function, by following its control flow to a fixed point.
//!
//! The tag of whatever the runtime returns is checked against the inferred type as the code runs. So a type that
//! leaves out a possible tag, as the bets of [`Precision::Word`] do, ends the call and harms nothing. The types
//! of a tuple's items are not checked, and must hold.

use std::collections::{HashMap, HashSet};

use lastmove_ir::{Atom, Expr, Function, Iterable, Label, Local, Op, Program, Stmt, Temp, Use, walk};
use lastmove_runtime::Tag;

use crate::results::result;
use crate::types::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Precision {
    /// Bets that integers fit in 64 bits, and that an unknown value in arithmetic is no float.
    Word,
    Exact,
}

/// The type of each local that is in scope, in the order of their declarations; or `None` where no run can get.
type State = Option<Vec<Type>>;

fn join(into: &mut State, other: State) -> bool {
    let before = into.clone();
    *into = match (into.take(), other) {
        (Some(a), Some(b)) => Some(a.into_iter().zip(b).map(|(a, b)| a | b).collect()),
        (a, b) => a.or(b),
    };
    *into != before
}

pub struct Types {
    temps: HashMap<Temp, Type>,
    /// The temps that load a local which might have no value.
    pub unsure: HashSet<Temp>,
    /// The lists that are only appended to and then sealed into a tuple, with the type of their items.
    pub builders: HashMap<Temp, Type>,
}

impl Types {
    pub fn of(&self, atom: &Atom) -> Type {
        match atom {
            Atom::Temp(temp) => self.temps.get(temp).copied().unwrap_or_default(),
            Atom::Const(constant) => Type::of_constant(constant),
        }
    }
}

fn builders(function: &Function) -> HashMap<Temp, Type> {
    let mut lists = HashMap::new();
    walk(&function.body, &mut |stmt| {
        let others = match stmt {
            Stmt::Let(_, Expr::Op(Op::Append | Op::Seal, atoms), _) => &atoms[1..],
            _ => stmt.atoms(),
        };
        for atom in others {
            if let Atom::Temp(temp) = atom {
                lists.remove(temp);
            }
        }
        if let Stmt::Let(list, Expr::Op(Op::List, items), _) = stmt {
            lists.extend(items.is_empty().then_some((*list, Type::NEVER)));
        }
    });
    lists
}

/// `globals_known` says that the module has run, so that its constants have their values.
pub fn infer(
    program: &Program,
    function: &Function,
    params: &[Type],
    precision: Precision,
    globals_known: bool,
) -> Types {
    let types = Types {
        temps: function.params.iter().copied().zip(params.iter().copied()).collect(),
        unsure: HashSet::new(),
        builders: builders(function),
    };
    let (places, exits, heads) = Default::default();
    let mut inference = Inference { program, precision, globals_known, types, places, exits, heads };
    inference.block(&function.body, Some(Vec::new()));
    inference.types
}

struct Inference<'a> {
    program: &'a Program,
    precision: Precision,
    globals_known: bool,
    types: Types,
    /// Where each local is in a state.
    places: HashMap<Local, usize>,
    exits: HashMap<Label, State>,
    /// The state at the top of each loop. It is kept between visits, or nested loops would take exponential time.
    heads: HashMap<*const Stmt, State>,
}

impl Inference<'_> {
    fn block(&mut self, block: &[Stmt], state: State) -> State {
        let mut locals = state?;
        let outer = locals.len();
        for stmt in block {
            locals = stacker::maybe_grow(64 << 10, 1 << 20, || self.statement(stmt, locals))?;
        }
        locals.truncate(outer);
        Some(locals)
    }

    /// Whether the temp can have a value at all.
    fn define(&mut self, temp: Temp, new: Type) -> bool {
        let known = self.types.temps.entry(temp).or_default();
        *known = *known | new;
        !known.is_never()
    }

    fn statement(&mut self, stmt: &Stmt, mut locals: Vec<Type>) -> State {
        match stmt {
            Stmt::Let(temp, expr, _) => {
                if let Expr::Load(local) = expr
                    && locals[self.places[local]].may_be(Tag::Unbound)
                {
                    self.types.unsure.insert(*temp);
                }
                let value = self.expression(expr, &locals);
                return self.define(*temp, value).then_some(locals);
            }
            Stmt::Declare(local) => {
                self.places.insert(*local, locals.len());
                locals.push(Tag::Unbound.into());
            }
            Stmt::Store(local, value) => locals[self.places[local]] = self.types.of(value),
            Stmt::If(_, then, otherwise) => {
                let mut after = self.block(then, Some(locals.clone()));
                join(&mut after, self.block(otherwise, Some(locals)));
                return after;
            }
            Stmt::For(temp, over, body, _) => {
                let item = match over {
                    Iterable::Range(_) => Tag::Int.into(),
                    Iterable::Items(items) => self.types.of(items).item(),
                };
                let body = if self.define(*temp, item) { &body[..] } else { &[] };
                return self.repeat(stmt, body, locals);
            }
            Stmt::Loop(body, _) => return self.repeat(stmt, body, locals).and(None),
            Stmt::Block(label, body) => {
                let outer = locals.len();
                let mut after = self.block(body, Some(locals));
                join(&mut after, self.exits.remove(label).flatten());
                after.as_mut()?.truncate(outer);
                return after;
            }
            Stmt::Leave(label) => {
                join(self.exits.entry(*label).or_default(), Some(locals));
                return None;
            }
            Stmt::Return(_) => return None,
            Stmt::StoreGlobal(..) | Stmt::Yield(..) => {}
        }
        Some(locals)
    }

    /// The state at the top of the loop.
    fn repeat(&mut self, stmt: &Stmt, body: &[Stmt], locals: Vec<Type>) -> State {
        let mut head = self.heads.remove(&std::ptr::from_ref(stmt)).flatten();
        join(&mut head, Some(locals));
        loop {
            let after = self.block(body, head.clone());
            if !join(&mut head, after) {
                self.heads.insert(stmt, head.clone());
                return head;
            }
        }
    }

    fn expression(&mut self, expr: &Expr, locals: &[Type]) -> Type {
        match expr {
            Expr::Load(local) => locals[self.places[local]].without(Tag::Unbound),
            Expr::Global(id) => {
                let value = self.program.globals[id.index()].value.as_ref();
                value.filter(|_| self.globals_known).map_or(Type::ANY, Type::of_data)
            }
            Expr::Op(op, atoms) => {
                let operands: Vec<_> = atoms.iter().map(|atom| self.types.of(atom)).collect();
                let builder =
                    if let [Atom::Temp(list), ..] = &atoms[..] { self.types.builders.get_mut(list) } else { None };
                match (op, builder) {
                    (Op::Seal, Some(items)) => return Type::tuple(*items),
                    (_, Some(items)) => *items = *items | operands[1],
                    _ => {}
                }
                result(*op, &operands, self.precision)
            }
            Expr::Function(Use::Call, ..) => Type::ANY,
            Expr::Function(Use::Closure, ..) => Tag::Closure.into(),
            Expr::Function(Use::Generator, ..) => Tag::Iterator.into(),
        }
    }
}
