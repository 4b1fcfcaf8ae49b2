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
        match (op, operands) {
            (Op::ToSet, []) => {
                let empty = self.constants.empty_set().ok()?;
                let (head, members) = (self.int(Tag::Set as i64), self.int(0));
                Some(self.new_mask(empty, head, members, ty))
            }
            (Op::Or | Op::And | Op::Sub | Op::Xor, &[a, b]) if a.ty.must_be(SETS) && b.ty.must_be(SETS) => {
                let empty = self.constants.empty_set().ok()?;
                let [x, y] = [a, b].map(|set| self.mask(set));
                let combined = match op {
                    Op::Or => self.b.ins().bor(x, y),
                    Op::And => self.b.ins().band(x, y),
                    Op::Sub => self.b.ins().band_not(x, y),
                    _ => self.b.ins().bxor(x, y),
                };
                Some(self.new_mask(empty, a.head, combined, ty))
            }
            (_, &[set, member]) => self.inline_member(op, set, member, ty),
            _ => None,
        }
    }

    /// A new set or frozenset, as `head` says. It is a copy of the `empty` one but for its members and its birth.
    fn new_mask(&mut self, empty: Value, head: Word, members: Word, ty: Tags) -> Operand {
        let (empty, size) = (self.int(empty.words()[1] as i64), self.int(offsets::TABLE_SIZE.into()));
        let set = self.allocate(size);
        for offset in (0..offsets::TABLE_SIZE).step_by(size_of::<u64>()) {
            let word = match offset {
                offsets::TABLE_MASK => members,
                offsets::TABLE_BORN => self.load(self.context, offsets::CALL),
                _ => self.load(empty, offset),
            };
            self.store(word, set, offset);
        }
        self.operand(head, set, ty)
    }

    /// The members of a set that is a mask.
    fn mask(&mut self, set: Operand) -> Word {
        let is_mask = self.is_mask(set);
        let is_hashed = self.b.ins().icmp_imm_u(IntCC::Equal, is_mask, 0);
        self.give_up_if(is_hashed);
        self.load(set.data, offsets::TABLE_MASK)
    }

    fn inline_member(&mut self, op: Op, set: Operand, member: Operand, ty: Tags) -> Option<Operand> {
        let may_fit = member.ty.may_be(Tag::Int) && !member.values.meet(Interval::new(0, LARGEST_MEMBER)).is_empty();
        if !matches!(op, Op::Contains | Op::SetAdd | Op::Discard) || !set.ty.must_be(SETS) || !may_fit {
            return None;
        }
        let member = self.require(member, Tag::Int).data;
        let mask = self.mask(set);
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
