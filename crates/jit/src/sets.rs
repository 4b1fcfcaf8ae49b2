//! Sets that the runtime holds as a mask, inline. Any other set is left to it.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I8;
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData};
use lastmove_ir::{Atom, Interval, Op, Stmt, Tags, Temp};
use lastmove_runtime::{Tag, Value, native, offsets};

use crate::emitter::{Emitter, Operand, Result, Word};

const SETS: Tags = Tags::of(&[Tag::Set, Tag::FrozenSet]);
const LARGEST_MEMBER: i64 = u64::BITS as i64 - 1;

impl<'a> Emitter<'a> {
    pub fn inline_set(&mut self, op: Op, operands: &[Operand], ty: Tags) -> Option<Operand> {
        let &[set, member] = operands else { return None };
        let may_fit = member.ty.may_be(Tag::Int) && !member.values.meet(Interval::new(0, LARGEST_MEMBER)).is_empty();
        if !matches!(op, Op::Contains | Op::SetAdd | Op::Discard) || !set.ty.must_be(SETS) || !may_fit {
            return None;
        }
        let member = self.require(member, Tag::Int).data;
        let (is_mask, mask) = (self.is_mask(set), self.load(set.data, offsets::TABLE_MASK));
        let is_hashed = self.b.ins().icmp_imm_u(IntCC::Equal, is_mask, 0);
        self.give_up_if(is_hashed);
        let is_outside = self.b.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, member, LARGEST_MEMBER);
        let one = self.int(1);
        let bit = self.b.ins().ishl(one, member);
        if op == Op::Contains {
            let (none, common) = (self.int(0), self.b.ins().band(mask, bit));
            let common = self.b.ins().select(is_outside, none, common);
            let holds = self.b.ins().icmp_imm_u(IntCC::NotEqual, common, 0);
            return Some(self.boolean(holds));
        }
        self.require(set, Tag::Set);
        self.give_up_if(is_outside);
        let (born, call) = (self.load(set.data, offsets::TABLE_BORN), self.load(self.context, offsets::CALL));
        let is_old = self.b.ins().icmp(IntCC::NotEqual, born, call);
        self.give_up_if(is_old);
        let mask = if op == Op::SetAdd { self.b.ins().bor(mask, bit) } else { self.b.ins().band_not(mask, bit) };
        self.store(mask, set.data, offsets::TABLE_MASK);
        Some(self.literal(Value::NONE, ty))
    }

    fn is_mask(&mut self, set: Operand) -> Word {
        self.b.ins().load(I8, MemFlagsData::trusted(), set.data, offsets::TABLE_IS_MASK)
    }

    /// The size of a set or a dict, in either form.
    pub fn table_size(&mut self, table: Operand) -> Word {
        let [mask, entries] = [offsets::TABLE_MASK, offsets::TABLE_LIVE].map(|at| self.load(table.data, at));
        let members = self.b.ins().popcnt(mask);
        self.b.ins().iadd(members, entries)
    }

    /// A frozenset never changes, so the members that are left of a mask can wait in a register. Once there are
    /// none, the loop asks the iterator, which only a set in the other form has.
    pub fn frozenset_loop(&mut self, item: Temp, set: &Atom, body: &'a [Stmt], after: Block) -> Result<Block> {
        let set = self.atom(set)?;
        let (mask, none) = (self.load(set.data, offsets::TABLE_MASK), self.int(0));
        let [left, iterator] = [mask, none].map(|word| self.variable(word));
        let (is_mask, hashed, ready) = (self.is_mask(set), self.cold_block(), self.next_block());
        self.b.ins().brif(is_mask, ready, &[], hashed, &[]);
        self.enter(hashed);
        let made = self.native(native(Op::Iter), &[set], Tag::Iterator.into());
        self.b.def_var(iterator, made.data);
        self.b.ins().jump(ready, &[]);
        self.enter(ready);
        // A mask has few members, and an iterator polls for itself.
        self.poll();

        let head = self.loop_head(self.state.span, false);
        let (ty, found, spent) = (self.types.temp(item).tags(), self.meeting(), self.b.create_block());
        let mask = self.b.use_var(left);
        self.branch_unless(mask, spent);
        let (least, below) = (self.b.ins().ctz(mask), self.b.ins().iadd_imm_s(mask, -1));
        let (least, rest) = (self.tagged(Tag::Int, least), self.b.ins().band(mask, below));
        self.b.def_var(left, rest);
        self.give(least, found);

        self.enter(spent);
        let (iterator, asking) = (self.b.use_var(iterator), self.cold_block());
        self.b.ins().brif(iterator, asking, &[], after, &[]);
        self.enter(asking);
        let iterator = self.tagged(Tag::Iterator, iterator);
        let next = self.next_of_iterator(iterator, ty, after);
        self.give(next, found);

        let value = self.meet(found, ty);
        self.round(item, value, body, head)
    }
}
