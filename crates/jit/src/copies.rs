//! Short copies of tuples, lists and strings, inline. Most moves make one, and for a few items the call to the runtime
//! would cost more than the copying.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use lastmove_ir::{Op, Tags};
use lastmove_runtime::{Tag, offsets};

use crate::emitter::{Emitter, Operand, VALUE_SIZE, Word};
use crate::sequence::is_bound;

/// A copy of more items than this is made by the runtime.
const LONGEST_COPY: i64 = 48;

impl Emitter<'_> {
    pub fn inline_copy(&mut self, op: Op, operands: &[Operand], ty: Tags) -> Option<Operand> {
        let is_sequence = |of: Operand| of.ty.single().is_some() && of.ty.must_be(Tags::SEQUENCE);
        let is_list = |of: Operand| of.ty.single() == Some(Tag::List);
        let is_absent = |bound: Operand| bound.ty.must_be(Tag::None);
        Some(match (op, operands) {
            (Op::ToList, &[of]) if is_sequence(of) => self.copy(&[of], false, Tag::List, ty),
            (Op::ToTuple, &[of]) if is_sequence(of) => self.copy(&[of], false, Tag::Tuple, ty),
            (Op::Copy, &[of]) if is_list(of) => self.copy(&[of], false, Tag::List, ty),
            (Op::Add, &[a, b]) if is_list(a) && is_list(b) => self.copy(&[a, b], false, Tag::List, ty),
            (Op::GetSlice, &[of, start, stop, step])
                if is_list(of) && is_bound(start) && is_bound(stop) && is_absent(step) =>
            {
                let whole = self.as_tuple(of);
                let part = self.slice(whole, start, stop, whole.ty);
                self.copy(&[part], false, Tag::List, ty)
            }
            (Op::GetSlice, &[of, start, stop, step])
                if is_sequence(of) && is_absent(start) && is_absent(stop) && step.number() == Some(-1) =>
            {
                self.copy(&[of], true, of.ty.single()?, ty)
            }
            _ => return None,
        })
    }

    /// A new tuple, list or string with the items of the pieces. A string is made only of strings.
    fn copy(&mut self, pieces: &[Operand], backwards: bool, into: Tag, ty: Tags) -> Operand {
        let extents = Vec::from_iter(pieces.iter().map(|&piece| self.extent(piece)));
        let total = extents[1..].iter().fold(extents[0].1, |total, extent| self.b.ins().iadd(total, extent.1));
        let (made, room) = self.room_for(total, into, ty);
        let mut written = self.int(0);
        for (&piece, (start, length)) in pieces.iter().zip(extents) {
            self.each_place(length, |this, at| {
                let mirrored = this.b.ins().bnot(at);
                let from = if backwards { this.b.ins().iadd(mirrored, length) } else { at };
                let item = if piece.ty.must_be(Tag::Str) {
                    this.character(piece, from)
                } else {
                    let address = this.address(start, from);
                    this.load_value(address, 0, Tags::ANY)
                };
                let to = this.b.ins().iadd(written, at);
                if into == Tag::Str {
                    this.copy_character(item, made, to);
                } else {
                    let address = this.address(room, to);
                    this.store_value(item, address, 0);
                }
            });
            written = self.b.ins().iadd(written, length);
        }
        made
    }

    /// A short tuple, list or string whose items are yet to be written, and where they start.
    pub fn room_for(&mut self, length: Word, tag: Tag, ty: Tags) -> (Operand, Word) {
        let is_long = self.b.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, length, LONGEST_COPY);
        self.give_up_if(is_long);
        self.new_sequence(tag, length, length, ty)
    }

    /// The same for any length that is known to be modest. Only a list can have a greater `capacity`.
    pub fn new_sequence(&mut self, tag: Tag, length: Word, capacity: Word, ty: Tags) -> (Operand, Word) {
        let header = i64::from(if tag == Tag::List { offsets::LIST_SIZE } else { 0 });
        let bytes = if tag == Tag::Str {
            // The arena stays aligned to 8.
            let bytes = self.b.ins().imul_imm_u(capacity, size_of::<char>() as i64);
            let bytes = self.b.ins().iadd_imm_u(bytes, 7);
            self.b.ins().band_imm_s(bytes, -8)
        } else {
            self.b.ins().imul_imm_u(capacity, i64::from(VALUE_SIZE))
        };
        let bytes = self.b.ins().iadd_imm_u(bytes, header);
        let object = self.allocate(bytes);
        let start = self.b.ins().iadd_imm_u(object, header);
        if tag != Tag::List {
            let tag = self.int(tag as i64);
            return (self.view(tag, start, length, ty), start);
        }
        let fields = [
            (start, offsets::LIST_ITEMS),
            (length, offsets::LIST_LENGTH),
            (capacity, offsets::LIST_CAPACITY),
            (self.load(self.context, offsets::CALL), offsets::LIST_BORN),
        ];
        fields.into_iter().for_each(|(word, offset)| self.store(word, object, offset));
        (self.tagged(Tag::List, object), start)
    }

    /// Takes a multiple of 8 bytes from the arena's present chunk.
    pub fn allocate(&mut self, bytes: Word) -> Word {
        let (object, end) = (self.load(self.context, offsets::CURSOR), self.load(self.context, offsets::END));
        let next = self.b.ins().iadd(object, bytes);
        let is_full = self.b.ins().icmp(IntCC::UnsignedGreaterThan, next, end);
        self.give_up_if(is_full);
        self.store(next, self.context, offsets::CURSOR);
        object
    }

    /// A loop that runs `body` for each place below `count`.
    pub fn each_place(&mut self, count: Word, body: impl FnOnce(&mut Self, Word)) {
        let (head, after, zero) = (self.next_block(), self.next_block(), self.int(0));
        let at = self.b.append_block_param(head, I64);
        self.b.ins().brif(count, head, &[zero.into()], after, &[]);
        self.b.switch_to_block(head);
        body(self, at);
        let next = self.b.ins().iadd_imm_u(at, 1);
        let goes_on = self.b.ins().icmp(IntCC::UnsignedLessThan, next, count);
        self.b.ins().brif(goes_on, head, &[next.into()], after, &[]);
        self.b.seal_block(head);
        self.enter(after);
    }
}
