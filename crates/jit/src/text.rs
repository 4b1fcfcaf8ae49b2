//! Operations with a string or a tuple that the rules spell out, inline.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData};
use lastmove_ir::{Atom, Const, Op, Tags};
use lastmove_runtime::{Tag, Value};

use crate::emitter::{Emitter, Operand, VALUE_SIZE, Word};

/// A longer literal is compared by the runtime.
const LONGEST_LITERAL: usize = 8;

fn literal(atom: &Atom) -> Option<&str> {
    let Atom::Const(Const::Str(text)) = atom else { return None };
    Some(&**text).filter(|text| text.chars().nth(LONGEST_LITERAL).is_none())
}

impl Emitter<'_> {
    pub fn inline_text(&mut self, op: Op, atoms: &[Atom], operands: &[Operand], ty: Tags) -> Option<Operand> {
        let ([first, second], &[a, b]) = (atoms, operands) else { return None };
        match (op, literal(first), literal(second)) {
            (Op::Eq | Op::Ne, _, Some(text)) if a.ty.must_be(Tag::Str) => Some(self.compare(op, a, b, text)),
            (Op::Eq | Op::Ne, Some(text), _) if b.ty.must_be(Tag::Str) => Some(self.compare(op, b, a, text)),
            (Op::Join, Some(""), _) if matches!(b.ty.single(), Some(Tag::List | Tag::Tuple)) => Some(self.join(b, ty)),
            _ => None,
        }
    }

    /// Compares a tuple of integers with one that is spelt out, in the way that [`Emitter::compare`] does.
    pub fn inline_match(&mut self, op: Op, atoms: &[Atom], operands: &[Operand]) -> Option<Operand> {
        let (Op::Eq | Op::Ne, [tuple, literal], &[a, b]) = (op, atoms, operands) else { return None };
        let holds_ints =
            |atom| self.tags(atom).must_be(Tag::Tuple) && self.types.item(&self.types.atom(atom)).must_be(Tag::Int);
        let length = (self.state.known.get(&literal.temp()?)?.words()[0] >> Value::LENGTH_SHIFT) as usize;
        if length > LONGEST_LITERAL || !holds_ints(tuple) || !holds_ints(literal) {
            return None;
        }
        let mut difference = self.b.ins().bxor(a.head, b.head);
        let start = self.b.ins().select(difference, b.data, a.data);
        for offset in (0..length as i32).map(|at| at * VALUE_SIZE) {
            let [ours, theirs] = [start, b.data].map(|items| self.load_value(items, offset, Tag::Int.into()).data);
            let differs = self.b.ins().bxor(ours, theirs);
            difference = self.b.ins().bor(difference, differs);
        }
        Some(self.verdict(op, difference))
    }

    /// Takes no branch: if the lengths differ, it reads the literal's characters in place of the string's.
    fn compare(&mut self, op: Op, string: Operand, literal: Operand, text: &str) -> Operand {
        let mut difference = self.b.ins().bxor(string.head, literal.head);
        let start = self.b.ins().select(difference, literal.data, string.data);
        for (letter, offset) in text.chars().zip((0..).step_by(size_of::<char>())) {
            let code = self.b.ins().uload32(MemFlagsData::trusted(), start, offset);
            let differs = self.b.ins().bxor_imm_u(code, i64::from(u32::from(letter)));
            difference = self.b.ins().bor(difference, differs);
        }
        self.verdict(op, difference)
    }

    fn verdict(&mut self, op: Op, difference: Word) -> Operand {
        let holds = self.b.ins().icmp_imm_u(if op == Op::Eq { IntCC::Equal } else { IntCC::NotEqual }, difference, 0);
        self.boolean(holds)
    }

    /// The string of these items, if each is one character.
    fn join(&mut self, items: Operand, ty: Tags) -> Operand {
        let (start, length) = self.extent(items);
        let (joined, _) = self.room_for(length, Tag::Str, ty);
        self.each_place(length, |this, at| {
            let address = this.address(start, at);
            let item = this.load_value(address, 0, Tags::ANY);
            this.copy_character(item, joined, at);
        });
        joined
    }

    /// Writes a string of one character into one that is being made.
    pub fn copy_character(&mut self, character: Operand, into: Operand, at: Word) {
        let (code, place) = (self.code_point(character), self.character(into, at));
        self.b.ins().istore32(MemFlagsData::trusted(), code, place.data, 0);
    }
}
