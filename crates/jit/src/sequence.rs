//! Operations on tuples, lists and strings, inline.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData};
use lastmove_ir::{Interval, Op, Tags};
use lastmove_runtime::{Tag, Value, offsets};

use crate::emitter::{Emitter, Operand, VALUE_SIZE, Word};
use crate::table::Doubt;

const ITEMS: Tags = Tags::of(&[Tag::Tuple, Tag::List]);
/// The room in a list that starts empty, which is usually about to be filled.
const FIRST_CAPACITY: usize = 16;
/// A display with more items than this is built by the runtime.
const LONGEST_DISPLAY: usize = 64;

fn is_index(index: Operand) -> bool {
    index.ty.may_be(Tag::Int)
}

/// Whether this bound of a slice is worth trying inline.
pub fn is_bound(bound: Operand) -> bool {
    is_index(bound) || bound.ty.must_be(Tag::None)
}

impl Emitter<'_> {
    pub fn inline_sequence(&mut self, op: Op, operands: &[Operand], ty: Tags) -> Option<Operand> {
        Some(match (op, operands) {
            (Op::Tuple | Op::List, items) if items.len() <= LONGEST_DISPLAY => self.display(op, items, ty),
            (Op::Len, &[of]) => {
                let length = self.size(of)?;
                self.tagged(Tag::Int, length)
            }
            (Op::Seal, &[list]) => self.as_tuple(list),
            (Op::Ord | Op::Int, &[text]) if text.ty.must_be(Tag::Str) => {
                let mut code = self.code_point(text);
                if op == Op::Int {
                    code = self.b.ins().iadd_imm_s(code, -i64::from(b'0'));
                    let is_no_digit = self.b.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, code, 9);
                    self.give_up_if(is_no_digit);
                }
                self.tagged(Tag::Int, code)
            }
            (Op::ToTuple, &[tuple]) if tuple.ty.must_be(Tag::Tuple) => tuple,
            (Op::Unpack, &[tuple, count, _]) if tuple.ty.may_be(Tag::Tuple) => {
                let tag = self.int(Tag::Tuple as i64);
                let wanted = self.view(tag, tuple.data, count.data, ty);
                let differs = self.b.ins().icmp(IntCC::NotEqual, tuple.head, wanted.head);
                self.give_up_if(differs);
                wanted
            }
            (Op::GetItem, &[text, index]) if text.ty.must_be(Tag::Str) && is_index(index) => {
                let length = self.length(text);
                let at = self.place(index, length);
                self.character(text, at)
            }
            (Op::GetItem, &[of, index]) if of.ty.may_be(ITEMS) && is_index(index) => {
                let (start, length) = self.items(of);
                let at = self.place(index, length);
                let address = self.address(start, at);
                self.load_item(address, 0, ty)
            }
            (Op::GetSlice, &[of, start, stop, step])
                if matches!(of.ty.single(), Some(Tag::Tuple | Tag::Str))
                    && is_bound(start)
                    && is_bound(stop)
                    && step.ty.must_be(Tag::None) =>
            {
                self.slice(of, start, stop, ty)
            }
            (Op::SetItem, &[list, index, value]) if list.ty.may_be(Tag::List) && is_index(index) => {
                let list = self.changing(list, value);
                let (start, length) = self.items(list);
                let at = self.place(index, length);
                let address = self.address(start, at);
                self.store_value(value, address, 0);
                self.literal(Value::NONE, ty)
            }
            (Op::Append, &[list, value]) if list.ty.may_be(Tag::List) => {
                let list = self.changing(list, value);
                let ((start, length), capacity) = (self.items(list), self.load(list.data, offsets::LIST_CAPACITY));
                let is_full = self.b.ins().icmp(IntCC::Equal, length, capacity);
                self.give_up_if(is_full);
                let (address, longer) = (self.address(start, length), self.b.ins().iadd_imm_u(length, 1));
                self.store_value(value, address, 0);
                self.store(longer, list.data, offsets::LIST_LENGTH);
                self.literal(Value::NONE, ty)
            }
            (Op::Eq | Op::Ne, &[a, b])
                if [(a, b), (b, a)].iter().any(|(x, y)| x.ty.must_be(Tag::Str) && y.ty.may_be(Tag::Str)) =>
            {
                let [a, b] = [a, b].map(|text| self.code_point(text));
                let holds = self.b.ins().icmp(if op == Op::Eq { IntCC::Equal } else { IntCC::NotEqual }, a, b);
                self.boolean(holds)
            }
            _ => return None,
        })
    }

    /// The head of a string of one character.
    const CHARACTER: i64 = 1 << Value::LENGTH_SHIFT | Tag::Str as i64;

    /// The code of a string of one character. Anything else is left to the runtime.
    pub fn code_point(&mut self, text: Operand) -> Word {
        let is_no_character = self.b.ins().icmp_imm_u(IntCC::NotEqual, text.head, Self::CHARACTER);
        self.give_up_if(is_no_character);
        self.b.ins().uload32(MemFlagsData::trusted(), text.data, 0)
    }

    pub fn character(&mut self, text: Operand, at: Word) -> Operand {
        let offset = self.b.ins().imul_imm_u(at, size_of::<char>() as i64);
        Operand {
            head: self.int(Self::CHARACTER),
            data: self.b.ins().iadd(text.data, offset),
            ty: Tag::Str.into(),
            values: Interval::ALL,
        }
    }

    pub fn address(&mut self, start: Word, at: Word) -> Word {
        let offset = self.b.ins().imul_imm_u(at, i64::from(VALUE_SIZE));
        self.b.ins().iadd(start, offset)
    }

    /// The items of a list as a tuple, for as long as they do not change.
    pub fn as_tuple(&mut self, list: Operand) -> Operand {
        let ((start, length), tag) = (self.items(list), self.int(Tag::Tuple as i64));
        self.view(tag, start, length, Tag::Tuple.into())
    }

    /// What `len` gives.
    pub fn size(&mut self, of: Operand) -> Option<Word> {
        if of.ty.must_be(Tags::TABLE) {
            return Some(self.table_size(of));
        }
        of.ty.may_be(Tags::SEQUENCE).then(|| {
            let of = self.require(of, Tags::SEQUENCE);
            self.extent(of).1
        })
    }

    /// The start and the length of a tuple or a list.
    fn items(&mut self, of: Operand) -> (Word, Word) {
        let of = self.require(of, ITEMS);
        self.extent(of)
    }

    /// The start and the length of what is known to be a tuple, a list or a string.
    pub fn extent(&mut self, of: Operand) -> (Word, Word) {
        if !of.ty.may_be(Tag::List) {
            return (of.data, self.length(of));
        }
        if of.ty.must_be(Tag::List) {
            return (self.load_data(of.data, offsets::LIST_ITEMS), self.load_data(of.data, offsets::LIST_LENGTH));
        }
        let (meeting, view) = (self.meeting(), self.b.create_block());
        let is_view = self.is_not(of, Tag::List);
        self.branch_if(is_view, view);
        self.doubt(Doubt::Nested);
        for (ty, next) in [(Tag::List, Some(view)), (Tag::Tuple, None)] {
            let (head, data) = self.extent(Operand { ty: ty.into(), ..of });
            self.give(Operand { head, data, ..of }, meeting);
            next.into_iter().for_each(|block| self.enter(block));
        }
        self.end_doubt(Doubt::Nested);
        let both = self.meet(meeting, Tags::ANY);
        (both.head, both.data)
    }

    /// A list in which `value` can be stored without calling the runtime: see `Context::touch_with`.
    fn changing(&mut self, list: Operand, value: Operand) -> Operand {
        let list = self.require(list, Tag::List);
        let (born, call) = (self.load(list.data, offsets::LIST_BORN), self.load(self.context, offsets::CALL));
        let is_old = self.b.ins().icmp(IntCC::NotEqual, born, call);
        if value.ty.must_be(Tags::WORD | Tag::None) {
            let (old, next) = (self.cold_block(), self.next_block());
            self.b.ins().brif(is_old, old, &[], next, &[]);
            self.enter(old);
            let checkpoint = self.load(self.context, offsets::CHECKPOINT_CALL);
            let is_unsaved = self.b.ins().icmp(IntCC::UnsignedLessThan, born, checkpoint);
            self.give_up_if(is_unsaved);
            self.set_flag(offsets::MID_CHANGE, true);
            self.b.ins().jump(next, &[]);
            self.enter(next);
        } else {
            self.give_up_if(is_old);
        }
        list
    }

    /// `index`, counted from the start even if it is negative.
    fn forwards(&mut self, index: Operand, length: Word) -> Word {
        let index = self.require(index, Tag::Int);
        if index.values.is_natural() {
            return index.data;
        }
        let sign = self.b.ins().sshr_imm_u(index.data, 63);
        let wrap = self.b.ins().band(sign, length);
        self.b.ins().iadd(index.data, wrap)
    }

    fn place(&mut self, index: Operand, length: Word) -> Word {
        // Lean code may bail at a negative index, which is rare unless it is the rule.
        let is_forwards = self.bail().is_some() && index.values.high() > 0;
        let at = if is_forwards { self.require(index, Tag::Int).data } else { self.forwards(index, length) };
        let is_outside = self.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, at, length);
        self.must_fail_if(is_outside);
        at
    }

    pub fn slice(&mut self, of: Operand, start: Operand, stop: Operand, ty: Tags) -> Operand {
        let (zero, length) = (self.int(0), self.length(of));
        let mut bound = |bound: Operand, default, least| {
            if bound.ty.must_be(Tag::None) {
                return default;
            }
            let at = self.forwards(bound, length);
            let at = self.b.ins().smax(at, least);
            self.b.ins().smin(at, length)
        };
        let start = bound(start, zero, zero);
        let stop = bound(stop, length, start);
        let first = if of.ty.must_be(Tag::Str) { self.character(of, start).data } else { self.address(of.data, start) };
        let (tag, count) = (self.tag(of), self.b.ins().isub(stop, start));
        self.view(tag, first, count, ty)
    }

    fn display(&mut self, op: Op, items: &[Operand], ty: Tags) -> Operand {
        let capacity = if op == Op::List && items.is_empty() { FIRST_CAPACITY } else { items.len() };
        let [length, capacity] = [items.len(), capacity].map(|count| self.int(count as i64));
        let (made, start) =
            self.new_sequence(if op == Op::List { Tag::List } else { Tag::Tuple }, length, capacity, ty);
        items.iter().zip(0..).for_each(|(&item, at)| self.store_value(item, start, at * VALUE_SIZE));
        made
    }
}
