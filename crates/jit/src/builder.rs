//! Lists that are only appended to and then sealed, as in `tuple(x for x in xs)`. Nothing else can see such a list,
//! so its end is kept in a register.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_frontend::Variable;
use lastmove_ir::{Atom, Expr, Function, Op, Stmt, Tags, Temp, walk};
use lastmove_runtime::{Value, native, offsets};

use crate::emitter::{Emitter, Operand, Result, VALUE_SIZE};

impl Emitter<'_> {
    /// Notes which lists of the function are such lists.
    pub fn find_builders(&mut self, function: &Function) {
        let lists = &mut self.state.builders;
        walk(&function.body, &mut |stmt| {
            let others = match stmt {
                Stmt::Let(_, Expr::Op(Op::Append | Op::Seal, atoms), _) => &atoms[1..],
                _ => stmt.atoms(),
            };
            others.iter().filter_map(Atom::temp).for_each(|temp| _ = lists.remove(&temp));
            if let Stmt::Let(list, Expr::Op(Op::List, items), _) = stmt {
                lists.extend(items.is_empty().then_some((*list, None)));
            }
        });
    }

    /// Writes the operation that defines `temp`, if it is on such a list.
    pub fn build(&mut self, temp: Temp, op: Op, atoms: &[Atom], ty: Tags) -> Result<Option<Operand>> {
        if self.state.builders.contains_key(&temp) {
            let list = self.operation(temp, op, atoms)?;
            let ends = [self.variable(list.data), self.variable(list.data)];
            self.read_ends(list, ends);
            self.state.builders.insert(temp, Some(ends));
            return Ok(Some(list));
        }
        let [Atom::Temp(list), ..] = atoms else { return Ok(None) };
        let Some(&Some(ends @ [next, limit])) = self.state.builders.get(list) else { return Ok(None) };
        let operands = self.atoms(atoms)?;
        let &[list, item] = &operands[..] else {
            self.write_length(operands[0], next);
            return self.operation(temp, op, atoms).map(Some);
        };
        let inline = |this: &mut Self| {
            let (address, limit) = (this.b.use_var(next), this.b.use_var(limit));
            let is_full = this.b.ins().icmp(IntCC::Equal, address, limit);
            this.give_up_if(is_full);
            this.store_value(item, address, 0);
            let after = this.b.ins().iadd_imm_u(address, i64::from(VALUE_SIZE));
            this.b.def_var(next, after);
            Some(this.literal(Value::NONE, ty))
        };
        let growing = |this: &mut Self| {
            this.write_length(list, next);
            let none = this.native(native(op), &operands, ty);
            this.read_ends(list, ends);
            Ok(none)
        };
        self.guarded(ty, inline, growing).map(Some)
    }

    fn read_ends(&mut self, list: Operand, ends: [Variable; 2]) {
        let start = self.load(list.data, offsets::LIST_ITEMS);
        for (variable, offset) in ends.into_iter().zip([offsets::LIST_LENGTH, offsets::LIST_CAPACITY]) {
            let count = self.load(list.data, offset);
            let end = self.address(start, count);
            self.b.def_var(variable, end);
        }
    }

    fn write_length(&mut self, list: Operand, next: Variable) {
        let (start, next) = (self.load(list.data, offsets::LIST_ITEMS), self.b.use_var(next));
        let bytes = self.b.ins().isub(next, start);
        let length = self.b.ins().ushr_imm_u(bytes, i64::from(VALUE_SIZE.ilog2()));
        self.store(length, list.data, offsets::LIST_LENGTH);
    }
}
