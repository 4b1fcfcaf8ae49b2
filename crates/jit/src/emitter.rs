//! The state of one function's translation to Cranelift, and the steps that every part of it uses.

use std::collections::HashMap;
use std::sync::OnceLock;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{self as clif, Block, FuncRef, InstBuilder, MemFlagsData, SigRef, StackSlot};
use cranelift_frontend::{FunctionBuilder, Variable};
use lastmove_game::{Budget, Limit, Reservation, Span};
use lastmove_ir::{
    Atom, Const, FunctionId, Interval, Label, Lifetimes, Local, Op, Precision, Program, Tags, Temp, Type, Types,
};
use lastmove_runtime::{Constants, Native, Routine, Status, Tag, Value, offsets};

use crate::moves::Words;
use crate::table::{Doubt, Lean, TableLoop};
use crate::variables::Variables;

pub type Word = clif::Value;
pub type Result<T = ()> = std::result::Result<T, Limit>;

pub const VALUE_SIZE: i32 = size_of::<Value>() as i32;

/// A value in two registers. The head of one whose type says all about it is a constant, and costs nothing.
#[derive(Clone, Copy)]
pub struct Operand {
    pub head: Word,
    pub data: Word,
    pub ty: Tags,
    /// What it can be if it is an integer.
    pub values: Interval,
}

impl Operand {
    /// Its value, if it is an `int` that is known.
    pub fn number(self) -> Option<i64> {
        self.values.constant().filter(|_| self.ty.must_be(Tag::Int))
    }
}

/// Where paths join, each giving a value.
#[derive(Clone, Copy)]
pub struct Meeting {
    block: Block,
    head: Variable,
    data: Variable,
}

/// What a function is compiled to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It is called by lastmove, and its yields are moves.
    Entry,
    Helper,
    Generator,
}

pub struct Emitter<'a> {
    pub b: FunctionBuilder<'a>,
    pub program: &'a Program,
    pub constants: &'a mut Constants,
    pub routines: &'a [OnceLock<Routine>],
    pub callees: HashMap<FunctionId, FuncRef>,
    pub types: &'a Types,
    /// Whether the code tests what the types say: see [`crate::Compiled::checked`].
    pub is_checked: bool,
    pub precision: Precision,
    pub role: Role,
    pub context: Word,
    /// The function's slots, or a generator's frame.
    pub slots: Word,
    pub native_signature: SigRef,
    /// Room on the stack for a result and then the arguments of a call.
    pub scratch: StackSlot,
    /// Takes a status and a site, and returns.
    pub failure: Block,
    pub budget: &'a Budget,
    /// For what Cranelift takes to compile the function.
    pub memory: Reservation,
    pub state: State<'a>,
}

#[derive(Default)]
pub struct State<'a> {
    pub temps: HashMap<Temp, (Option<Variable>, Variable)>,
    pub locals: HashMap<Local, (Variable, Variable)>,
    /// Temps that are tuples of constants.
    pub known: HashMap<Temp, Value>,
    /// Temps that are not computed until they are used, if at all.
    pub deferred: HashMap<Temp, (Op, &'a [Atom], Span)>,
    /// For each list that is only appended to and then sealed, where its next item goes and where its room ends.
    pub builders: HashMap<Temp, Option<[Variable; 2]>>,
    pub variables: Variables,
    pub lifetimes: Lifetimes,
    /// The most variables that a generator has had to keep.
    pub most_live: usize,
    /// Where a generator goes on after each yield.
    pub resumes: Vec<Block>,
    /// The block after each label, once something leaves to it.
    pub exits: HashMap<Label, Block>,
    pub words: Option<Words>,
    pub table: Option<TableLoop<'a>>,
    /// While the lean copy of a table's loop is written.
    pub lean: Option<Lean>,
    /// While a move is written without a branch: its test, and the truth with which it counts.
    pub mask: Option<(Word, bool)>,
    /// In a table, the fields of the cell in hand.
    pub table_fields: Vec<Word>,
    /// The blocks that the inline part of the current operation gives up to, once it does.
    pub slow: Option<Block>,
    pub failing: Option<Block>,
    pub span: Span,
}

/// The head of a value with this tag, if the tag is all that is in it.
fn plain_head(ty: Tags) -> Option<i64> {
    ty.single()
        .filter(|tag| !matches!(tag, Tag::Node | Tag::Big | Tag::Str | Tag::Tuple | Tag::Split))
        .map(|tag| tag as i64)
}

impl Emitter<'_> {
    pub fn int(&mut self, n: i64) -> Word {
        self.b.ins().iconst(I64, n)
    }

    pub fn load(&mut self, address: Word, offset: i32) -> Word {
        self.b.ins().load(I64, MemFlagsData::trusted(), address, offset)
    }

    pub fn store(&mut self, word: Word, address: Word, offset: i32) {
        self.b.ins().store(MemFlagsData::trusted(), word, address, offset);
    }

    /// Sets the context's flag at this offset.
    pub fn set_flag(&mut self, offset: i32, is_set: bool) {
        let byte = self.b.ins().iconst(I8, i64::from(is_set));
        self.b.ins().store(MemFlagsData::trusted(), byte, self.context, offset);
    }

    pub fn operand(&mut self, head: Word, data: Word, ty: Tags) -> Operand {
        Operand { head: plain_head(ty).map_or(head, |tag| self.int(tag)), data, ty, values: Interval::ALL }
    }

    pub fn tagged(&mut self, tag: Tag, data: Word) -> Operand {
        Operand { head: self.int(tag as i64), data, ty: tag.into(), values: Interval::ALL }
    }

    /// A tuple or a string.
    pub fn view(&mut self, tag: Word, start: Word, length: Word, ty: Tags) -> Operand {
        let shifted = self.b.ins().ishl_imm_u(length, Value::LENGTH_SHIFT);
        Operand { head: self.b.ins().bor(shifted, tag), data: start, ty, values: Interval::ALL }
    }

    pub fn boolean(&mut self, condition: Word) -> Operand {
        let data = self.b.ins().uextend(I64, condition);
        self.tagged(Tag::Bool, data)
    }

    pub fn literal(&mut self, value: Value, ty: Tags) -> Operand {
        let [head, data] = value.words().map(|word| self.int(word as i64));
        Operand { head, data, ty, values: value.int().map_or(Interval::ALL, Interval::exactly) }
    }

    pub fn constant(&mut self, constant: &Const) -> Result<Operand> {
        let value = self.constants.value(constant)?;
        Ok(self.literal(value, Type::of_constant(constant).tags()))
    }

    pub fn load_value(&mut self, address: Word, offset: i32, ty: Tags) -> Operand {
        self.load_words(ty, |this, within| this.load(address, offset + within))
    }

    /// The same for a value in the rules' data.
    pub fn load_item(&mut self, address: Word, offset: i32, ty: Tags) -> Operand {
        self.load_words(ty, |this, within| this.load_data(address, offset + within))
    }

    fn load_words(&mut self, ty: Tags, load: impl Fn(&mut Self, i32) -> Word) -> Operand {
        let head = match plain_head(ty) {
            Some(tag) if !self.is_checked => self.int(tag),
            _ => load(self, 0),
        };
        Operand { head, data: load(self, 8), ty, values: Interval::ALL }
    }

    pub fn store_value(&mut self, value: Operand, address: Word, offset: i32) {
        self.store(value.head, address, offset);
        self.store(value.data, address, offset + 8);
    }

    /// It lasts for as long as what the present statement defines, or else to the end of that statement.
    pub fn variable(&mut self, initial: Word) -> Variable {
        let variable = self.state.variables.take(&mut self.b);
        self.b.def_var(variable, initial);
        variable
    }

    pub fn define(&mut self, temp: Temp, value: Operand) {
        self.check_type(value, self.types.temp(temp));
        if let Some(lean) = &mut self.state.lean {
            lean.temps.insert(temp, value);
            return;
        }
        let head = plain_head(self.types.temp(temp).tags()).is_none().then(|| self.variable(value.head));
        let data = self.variable(value.data);
        self.state.temps.insert(temp, (head, data));
    }

    pub fn tags(&self, atom: &Atom) -> Tags {
        self.types.atom(atom).tags()
    }

    /// The value, with what is known of it at one of its uses.
    pub fn narrowed(&mut self, value: Operand, ty: &Type) -> Operand {
        if ty.is_never() {
            return value;
        }
        self.check_type(value, ty);
        Operand {
            values: ty.values().meet(value.values),
            ..self.operand(value.head, value.data, ty.tags().only(value.ty))
        }
    }

    pub fn atom(&mut self, atom: &Atom) -> Result<Operand> {
        let ty = self.tags(atom);
        match atom {
            Atom::Const(constant) => self.constant(constant),
            Atom::Temp(temp) if let Some(&value) = self.state.known.get(temp) => Ok(self.literal(value, ty)),
            Atom::Temp(temp) if let Some(&value) = self.state.lean.as_ref().and_then(|lean| lean.temps.get(temp)) => {
                let values = self.types.temp(*temp).values().meet(value.values);
                Ok(Operand { values, ..self.operand(value.head, value.data, ty) })
            }
            Atom::Temp(temp) if let Some(&(head, data)) = self.state.temps.get(temp) => {
                let data = self.b.use_var(data);
                let head = head.map_or(data, |head| self.b.use_var(head));
                Ok(Operand { values: self.types.temp(*temp).values(), ..self.operand(head, data, ty) })
            }
            Atom::Temp(temp) => {
                let (op, atoms, span) = self.state.deferred[temp];
                let outer = std::mem::replace(&mut self.state.span, span);
                let value = stacker::maybe_grow(64 << 10, 1 << 20, || self.operation(*temp, op, atoms));
                self.state.span = outer;
                value
            }
        }
    }

    pub fn atoms(&mut self, atoms: &[Atom]) -> Result<Vec<Operand>> {
        atoms.iter().map(|atom| self.atom(atom)).collect()
    }

    pub fn cold_block(&mut self) -> Block {
        let block = self.b.create_block();
        self.b.set_cold_block(block);
        block
    }

    /// A block for the code that follows, which is cold if the current one is.
    pub fn next_block(&mut self) -> Block {
        let is_cold = self.b.current_block().is_some_and(|block| self.b.func.layout.is_cold(block));
        if is_cold { self.cold_block() } else { self.b.create_block() }
    }

    /// Goes to `block` if `condition` is not zero, and otherwise goes on. Cranelift lays the second target of a
    /// branch out first, so going on takes no jump.
    pub fn branch_if(&mut self, condition: Word, block: Block) {
        let ty = self.b.func.dfg.value_type(condition);
        let condition = self.unless_masked(condition, |this| this.b.ins().iconst(ty, 0));
        if self.bail() == Some(block) && self.hoist_check(condition) {
            return;
        }
        let next = self.next_block();
        self.b.ins().brif(condition, block, &[], next, &[]);
        self.enter(next);
    }

    pub fn branch_unless(&mut self, condition: Word, block: Block) {
        let fails = self.b.ins().icmp_imm_u(IntCC::Equal, condition, 0);
        self.branch_if(fails, block);
    }

    /// Begins a block that nothing more will branch to.
    pub fn enter(&mut self, block: Block) {
        self.b.seal_block(block);
        self.b.switch_to_block(block);
    }

    fn end(&mut self, status: Word) {
        if let Some(bail) = self.bail() {
            self.b.ins().jump(bail, &[]);
            return self.doubt(Doubt::Ended);
        }
        let Span { start, end } = self.state.span;
        let site = self.int(i64::from(end) << 32 | i64::from(start));
        self.b.ins().jump(self.failure, &[status.into(), site.into()]);
    }

    /// Ends the function if `condition` is not zero, with `status` or else with the condition as the status.
    fn end_if(&mut self, condition: Word, status: Option<Status>) {
        if let Some(bail) = self.bail() {
            return self.branch_if(condition, bail);
        }
        let (ending, next) = (self.cold_block(), self.next_block());
        self.b.ins().brif(condition, ending, &[], next, &[]);
        self.enter(ending);
        let status = status.map_or(condition, |status| self.b.ins().iconst(I32, status as i64));
        self.end(status);
        self.enter(next);
    }

    pub fn fail(&mut self, status: Status) {
        let status = self.b.ins().iconst(I32, status as i64);
        self.end(status);
    }

    pub fn fail_if(&mut self, condition: Word, status: Status) {
        self.end_if(condition, Some(status));
    }

    /// Ends a path that the types say no run can take.
    pub fn impossible(&mut self) {
        self.fail(Status::Overflow);
    }

    pub fn poll(&mut self) {
        self.poll_for(|this| this.int(1));
    }

    /// Takes rounds from those that a counted budget allows this call, and gives how many are left.
    pub fn take_rounds(&mut self, rounds: Word) -> Word {
        let left = self.b.ins().load(I64, MemFlagsData::trusted(), self.context, offsets::ROUNDS_LEFT);
        let left = self.b.ins().isub(left, rounds);
        self.b.ins().store(MemFlagsData::trusted(), left, self.context, offsets::ROUNDS_LEFT);
        left
    }

    /// Ends the function if the budget has stopped. A counted one is charged for so many rounds of a loop.
    pub fn poll_for(&mut self, rounds: impl FnOnce(&mut Self) -> Word) {
        let flag = self.b.ins().load(
            I64,
            MemFlagsData::trusted().with_readonly().with_can_move(),
            self.context,
            offsets::STOP,
        );
        let flag = self.b.ins().atomic_load(I8, MemFlagsData::trusted(), flag);
        let (raised, next) = (self.cold_block(), self.next_block());
        self.b.ins().brif(flag, raised, &[], next, &[]);
        self.enter(raised);
        let rounds = rounds(self);
        let left = self.take_rounds(rounds);
        let is_spent = self.b.ins().icmp_imm_s(IntCC::SignedLessThan, left, 0);
        let is_stopped = self.b.ins().icmp_imm_u(IntCC::NotEqual, flag, i64::from(Budget::COUNTING));
        let ends = self.b.ins().bor(is_spent, is_stopped);
        self.fail_if(ends, Status::Stopped);
        self.b.ins().jump(next, &[]);
        self.enter(next);
    }

    pub fn tag(&mut self, value: Operand) -> Word {
        match value.ty.single() {
            Some(tag) => self.int(tag as i64),
            None => self.b.ins().band_imm_u(value.head, 0xff),
        }
    }

    pub fn length(&mut self, view: Operand) -> Word {
        self.b.ins().ushr_imm_u(view.head, Value::LENGTH_SHIFT)
    }

    /// Whether the value's tag is not among `tags`.
    pub fn is_not(&mut self, value: Operand, tags: impl Into<Tags>) -> Word {
        let possible = value.ty.only(tags);
        if let Some(head) = plain_head(possible) {
            return self.b.ins().icmp_imm_u(IntCC::NotEqual, value.head, head);
        }
        // A shift takes its count modulo 64, which leaves just the tag.
        let mask = self.int(!i64::from(possible.bits()));
        let shifted = self.b.ins().ushr(mask, value.head);
        self.b.ins().band_imm_u(shifted, 1)
    }

    /// Puts the arguments in the scratch slot, after the place for a result, and gives the address of that place.
    pub fn spill(&mut self, arguments: &[Operand]) -> Word {
        let size = &mut self.b.func.sized_stack_slots[self.scratch].size;
        *size = (*size).max((arguments.len() as u32 + 2) * VALUE_SIZE as u32);
        let scratch = self.b.ins().stack_addr(I64, self.scratch, 0);
        arguments.iter().zip(1..).for_each(|(&argument, at)| self.store_value(argument, scratch, at * VALUE_SIZE));
        scratch
    }

    /// Ends the function if the call failed.
    pub fn check(&mut self, call: clif::Inst) {
        let status = self.b.inst_results(call)[0];
        self.end_if(status, None);
    }

    /// Calls the runtime, and checks that the result is of the type `ty`.
    pub fn native(&mut self, native: Native, arguments: &[Operand], ty: Tags) -> Operand {
        let scratch = self.spill(arguments);
        let start = self.b.ins().iadd_imm_u(scratch, i64::from(VALUE_SIZE));
        self.native_at(native, start, arguments.len(), ty)
    }

    pub fn native_at(&mut self, native: Native, arguments: Word, count: usize, ty: Tags) -> Operand {
        let (code, count, scratch) = (self.int(native as usize as i64), self.int(count as i64), self.spill(&[]));
        let call = self.b.ins().call_indirect(self.native_signature, code, &[self.context, arguments, count, scratch]);
        self.check(call);
        // Nothing is read from the data of `None`, so it needs no check.
        if ty.single() == Some(Tag::None) {
            return self.literal(Value::NONE, ty);
        }
        let result = self.load_value(scratch, 0, Tags::ANY | Tag::Unbound);
        if !result.ty.must_be(ty) {
            let unexpected = self.is_not(result, ty);
            self.fail_if(unexpected, Status::Overflow);
        }
        self.operand(result.head, result.data, ty)
    }

    pub fn meeting(&mut self) -> Meeting {
        let [head, data] = [(); 2].map(|()| self.state.variables.take(&mut self.b));
        Meeting { block: self.next_block(), head, data }
    }

    pub fn give(&mut self, value: Operand, meeting: Meeting) {
        self.b.def_var(meeting.head, value.head);
        self.b.def_var(meeting.data, value.data);
        self.b.ins().jump(meeting.block, &[]);
    }

    /// The value that was given, of which only what its type leaves open takes a register.
    pub fn meet(&mut self, meeting: Meeting, ty: Tags) -> Operand {
        self.enter(meeting.block);
        [meeting.data, meeting.head].into_iter().for_each(|variable| self.state.variables.release(variable));
        if ty.single() == Some(Tag::None) {
            return self.literal(Value::NONE, ty);
        }
        let data = self.b.use_var(meeting.data);
        let head = if plain_head(ty).is_some() { data } else { self.b.use_var(meeting.head) };
        self.operand(head, data, ty)
    }
}
