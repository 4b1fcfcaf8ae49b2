//! Calls, closures and generators.
//!
//! C++17 has no generators, so one that was not inlined is run to its end where it is made. That is refused unless
//! nothing could tell.

use itertools::Itertools;
use lastmove_ir::{Atom, Entry, Expr, FunctionId, GlobalId, Op, Stmt, Tag, Temp, Type, Use, walk};

use super::code::{Code, Held};
use super::function::Writer;
use super::unit::Unit;

impl Writer<'_> {
    pub fn use_function(&mut self, temp: Temp, how: Use, id: FunctionId, atoms: &[Atom]) -> Code {
        let (unit, function) = (self.unit, &self.unit.program.functions[id.index()]);
        let mut arguments = atoms.iter().map(|atom| self.value(atom)).collect_vec();
        let named = (function.arity.required + function.arity.optional) as usize;
        if how == Use::Closure {
            arguments.extend((0..named).map(|at| Code::atom(format!("given[{at}]"), Held::Val)));
            arguments.extend(
                function.arity.rest.then(|| Code::atom(format!("slice_of(tuple_of(given), {named}, None)"), Held::Val)),
            );
        }
        let given = |(code, &param): (&Code, &Temp)| code.given(unit.held(unit.types.temp(param)));
        let call = format!("{}({})", unit.functions[&id], arguments.iter().zip(&function.params).map(given).join(", "));
        match how {
            Use::Call => Code::atom(call, unit.held(unit.types.returned(id))),
            Use::Closure => {
                let padding = format!("if (given.size() < {named}) given.resize({named}); ");
                let padding = if function.arity.optional > 0 { &padding } else { "" };
                Code::atom(format!("closure([=](Vals given) -> Val {{ {padding}return {call}; }})"), Held::Val)
            }
            Use::Generator => {
                if !unit.prints_lines(id) && !unit.can_run_at_once(temp, id, atoms) {
                    self.notes
                        .refuse(self.span, "a stored or recursive generator that is endless or shares changing data");
                }
                Code::atom(call, Held::Val)
            }
        }
    }
}

impl Unit {
    /// Whether the only use of a generator is that `answer` ends by returning it.
    pub fn prints_lines(&self, id: FunctionId) -> bool {
        let Some([.., Stmt::Let(temp, Expr::Function(Use::Generator, made, _), _), Stmt::Return(returned)]) =
            self.program.entry(Entry::Answer).map(|answer| &answer.body[..])
        else {
            return false;
        };
        *made == id && returned.temp() == Some(*temp) && self.calls().iter().filter(|call| call.2 == id).count() == 1
    }

    /// Whether the generator ends, changes nothing that it was given or has yielded, and reads nothing that changes.
    fn can_run_at_once(&self, made: Temp, id: FunctionId, atoms: &[Atom]) -> bool {
        let types = &self.types;
        let objects = |ty: &Type| types.objects_within(ty).iter().filter_map(|ty| types.object(ty)).collect_vec();
        let yielded = objects(types.yielded(id));
        let is_settled = |ty: &Type| types.is_settled(ty) || ty.must_be(Tag::Closure);
        let is_endless = self.program.functions[id.index()].body.iter().any(|stmt| matches!(stmt, Stmt::Loop(..)));
        let mut is_safe = !is_endless && (0..atoms.len()).all(|at| types.is_settled(types.operand(made, at)));
        for function in self.program.reachable(id) {
            walk(&self.program.functions[function.index()].body, &mut |stmt| {
                is_safe &= match stmt {
                    Stmt::StoreGlobal(..) => false,
                    Stmt::Let(_, Expr::Global(id), _) => {
                        is_settled(types.global(*id)) && !self.is_assigned_in_play(*id)
                    }
                    Stmt::Let(temp, Expr::Op(op, _), _) if op.changes_its_receiver() && *op != Op::StoreCell => {
                        types.object(types.operand(*temp, 0)).is_none_or(|object| !yielded.contains(&object))
                    }
                    _ => true,
                };
            });
        }
        is_safe
    }

    fn is_assigned_in_play(&self, id: GlobalId) -> bool {
        let entries = self.program.entries.keys().filter(|entry| !matches!(entry, Entry::Module | Entry::Start));
        let mut statements = entries.flat_map(|&entry| self.program.statements(entry));
        statements.any(|stmt| matches!(stmt, Stmt::StoreGlobal(own, _) if *own == id))
    }
}
