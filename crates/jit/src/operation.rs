//! An operation: its common case inline, and the runtime for the rest.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use lastmove_ir::{Atom, Op, Precision, Tags, Temp};
use lastmove_runtime::{Status, Tag, Value, native, offsets};

use crate::emitter::{Emitter, Operand, Result, Word};

impl Emitter<'_> {
    /// The value of `temp`, which is defined by this operation.
    pub fn operation(&mut self, temp: Temp, op: Op, atoms: &[Atom]) -> Result<Operand> {
        let ty = self.types.temp(temp).tags();
        if atoms.len() > 8
            && let Some(items) = self.constant_tuple(atoms)?
        {
            let start = self.int(items.words()[1] as i64);
            return Ok(self.native_at(native(op), start, atoms.len(), ty));
        }
        let mut operands = self.atoms(atoms)?;
        for (at, operand) in operands.iter_mut().enumerate() {
            *operand = self.narrowed(*operand, self.types.operand(temp, at));
        }
        let inline = |this: &mut Self| {
            let with_literal =
                this.inline_text(op, atoms, &operands, ty).or_else(|| this.inline_match(op, atoms, &operands));
            with_literal.or_else(|| this.modest_item(op, atoms, &operands)).or_else(|| this.inline(op, &operands, ty))
        };
        self.guarded(ty, inline, |this| Ok(this.native(native(op), &operands, ty)))
    }

    /// The tuple of `atoms`, if all are constants.
    pub fn constant_tuple(&mut self, atoms: &[Atom]) -> Result<Option<Value>> {
        let mut items = Vec::new();
        for atom in atoms {
            items.push(match atom {
                Atom::Const(constant) => self.constants.value(constant)?,
                Atom::Temp(temp) if let Some(&value) = self.state.known.get(temp) => value,
                Atom::Temp(_) => return Ok(None),
            });
        }
        self.constants.tuple(&items).map(Some)
    }

    /// Writes `fast`, and `general` wherever that gives up. If `fast` gives no value it must have written nothing.
    pub fn guarded(
        &mut self,
        ty: Tags,
        fast: impl FnOnce(&mut Self) -> Option<Operand>,
        general: impl Fn(&mut Self) -> Result<Operand>,
    ) -> Result<Operand> {
        let Some(value) = (!ty.is_empty()).then(|| fast(self)).flatten() else { return general(self) };
        let (slow, failing) = (self.state.slow.take(), self.state.failing.take());
        if slow.is_none() && failing.is_none() {
            return Ok(Operand { ty, ..value });
        }
        let meeting = self.meeting();
        self.give(value, meeting);
        if let Some(block) = failing {
            self.enter(block);
            general(self)?;
            self.impossible();
        }
        if let Some(block) = slow {
            self.enter(block);
            let value = general(self)?;
            self.give(value, meeting);
        }
        Ok(self.meet(meeting, ty))
    }

    /// Leaves the operation to the runtime if `condition` is not zero.
    pub fn give_up_if(&mut self, condition: Word) {
        let block = self.bail().or(self.state.slow).unwrap_or_else(|| {
            let slow = self.cold_block();
            *self.state.slow.insert(slow)
        });
        self.branch_if(condition, block);
    }

    pub fn give_up(&mut self) {
        let always = self.int(1);
        self.give_up_if(always);
    }

    /// The same, where the runtime is sure to fail: no path comes back, which spares registers.
    pub fn must_fail_if(&mut self, condition: Word) {
        let block = self.bail().or(self.state.failing).unwrap_or_else(|| {
            let failing = self.cold_block();
            *self.state.failing.insert(failing)
        });
        self.branch_if(condition, block);
    }

    /// The same, where the result needs more than 64 bits.
    pub fn overflow_if(&mut self, condition: Word) {
        match self.precision {
            Precision::Word => self.fail_if(condition, Status::Overflow),
            Precision::Exact => self.give_up_if(condition),
        }
    }

    /// Leaves the operation to the runtime unless the value has one of `tags`.
    pub fn require(&mut self, value: Operand, tags: impl Into<Tags> + Copy) -> Operand {
        if !value.ty.must_be(tags) {
            let other = self.is_not(value, tags);
            self.give_up_if(other);
        }
        Operand { ty: value.ty.only(tags), ..value }
    }

    fn inline(&mut self, op: Op, operands: &[Operand], ty: Tags) -> Option<Operand> {
        let is_marker =
            |value: Operand| value.ty.must_be(Tags::of(&[Tag::None, Tag::Unbound])) && value.ty.single().is_some();
        match (op, operands) {
            (Op::Is, &[a, b]) if is_marker(b) => {
                let same = self.b.ins().icmp(IntCC::Equal, a.head, b.head);
                Some(self.boolean(same))
            }
            (Op::Bool | Op::Not | Op::Len | Op::GetItem | Op::Append, [deque, rest @ ..])
                if deque.ty.single() == Some(Tag::Deque) =>
            {
                if op == Op::Append {
                    let [length, longest] =
                        [offsets::LIST_LENGTH, offsets::DEQUE_LONGEST].map(|at| self.load(deque.data, at));
                    let is_full = self.b.ins().icmp(IntCC::Equal, length, longest);
                    self.give_up_if(is_full);
                }
                self.inline(op, &[&[Operand { ty: Tag::List.into(), ..*deque }], rest].concat(), ty)
            }
            (Op::Bool, &[value]) if value.ty.must_be(Tag::Bool) => Some(value),
            (Op::Bool | Op::Not, &[value]) => {
                let scalars = Tags::WORD | Tag::None;
                let size = match value.ty.may_be(scalars) {
                    true => self.require(value, scalars).data,
                    false => self.size(value)?,
                };
                let truth =
                    self.b.ins().icmp_imm_u(if op == Op::Bool { IntCC::NotEqual } else { IntCC::Equal }, size, 0);
                Some(self.boolean(truth))
            }
            _ => self
                .inline_sequence(op, operands, ty)
                .or_else(|| self.inline_copy(op, operands, ty))
                .or_else(|| self.inline_set(op, operands, ty))
                .or_else(|| self.inline_arithmetic(op.plain(), operands)),
        }
    }
}
