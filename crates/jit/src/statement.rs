//! Statements, calls, and the state machine of a generator.

use std::collections::HashMap;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder};
use cranelift_frontend::Switch;
use lastmove_ir::{Atom, Const, Expr, Function, FunctionId, Lifetimes, Op, Stmt, Tags, Temp, Use};
use lastmove_runtime::{FRAME_START, Service, Status, Tag, Value, offsets};

use crate::emitter::{Emitter, Operand, Result, Role, State, VALUE_SIZE, Word};
use crate::table::{Doubt, Shape};

/// Where a generator's frame says which yield it waits at, and where its variables start.
const RESUME_AT: i32 = VALUE_SIZE + 8;
const SAVED: i32 = FRAME_START as i32 * VALUE_SIZE;

/// About what Cranelift needs at its peak for each instruction, and what is too little to count against a budget.
const INSTRUCTION_BYTES: usize = 700;
const UNCOUNTED_BYTES: usize = 4 << 20;

impl<'a> Emitter<'a> {
    /// With a `table`, the function is the body of its loops. Beside the shape is whether the game splits.
    pub fn function(&mut self, function: &'a Function, table: Option<(Shape, bool)>) -> Result {
        let operands = |temp| self.state.deferred.get(&temp).map_or(&[][..], |deferred| deferred.1);
        self.state.lifetimes = Lifetimes::of(&function.body, &operands);
        self.find_builders(function);
        if self.role != Role::Entry {
            let (here, limit) = (self.b.ins().get_stack_pointer(I64), self.load(self.context, offsets::STACK_LIMIT));
            let is_too_deep = self.b.ins().icmp(IntCC::UnsignedLessThan, here, limit);
            self.fail_if(is_too_deep, Status::TooDeep);
            self.poll();
        }
        match table {
            Some((shape, splits)) => self.table(function, shape, splits)?,
            None if self.role == Role::Generator => self.generator(function)?,
            None => self.body(function)?,
        }
        self.failure_block();
        Ok(())
    }

    pub fn body(&mut self, function: &'a Function) -> Result {
        let is_generator = self.role == Role::Generator;
        for (&param, at) in function.params.iter().zip(0..) {
            let offset = at * VALUE_SIZE + if is_generator { SAVED } else { 0 };
            let ty = self.types.temp(param).tags();
            let value = match (self.state.table_fields.get(at as usize), ty.single()) {
                (Some(&field), Some(tag)) => self.tagged(tag, field),
                (Some(&data), None) => Operand { data, ..self.load_value(self.slots, offset, ty) },
                (None, _) => self.load_value(self.slots, offset, ty),
            };
            self.define(param, value);
        }
        if self.block(&function.body)? {
            self.finish(&Atom::Const(if is_generator { Const::Unbound } else { Const::None }))?;
        }
        Ok(())
    }

    fn generator(&mut self, function: &'a Function) -> Result {
        let (dispatch, start) = (self.b.create_block(), self.b.create_block());
        self.b.ins().jump(dispatch, &[]);
        self.b.switch_to_block(start);
        self.body(function)?;
        self.enter(dispatch);
        let (mut switch, at) = (Switch::new(), self.load(self.slots, RESUME_AT));
        self.state.resumes.iter().zip(1..).for_each(|(&block, number)| switch.set_entry(number, block));
        switch.emit(&mut self.b, at, start);
        Ok(())
    }

    /// The innermost failure knows best where it was, so a site that is already set stays.
    fn failure_block(&mut self) {
        self.enter(self.failure);
        let &[status, site] = self.b.block_params(self.failure) else {
            unreachable!("a failure has a status and a site")
        };
        let known = self.load(self.context, offsets::SITE);
        let site = self.b.ins().select(known, known, site);
        self.store(site, self.context, offsets::SITE);
        self.b.ins().return_(&[status]);
    }

    fn finish(&mut self, result: &Atom) -> Result {
        if let Some(table) = self.state.table {
            self.leave_cell(table, result);
            return Ok(());
        }
        let result = self.atom(result)?;
        self.store_value(result, self.slots, 0);
        self.hand_back_words();
        let done = self.b.ins().iconst(I32, Status::Done as i64);
        self.b.ins().return_(&[done]);
        Ok(())
    }

    /// Whether a run can get to the end of the block.
    pub fn block(&mut self, block: &'a [Stmt]) -> Result<bool> {
        let (outer, mut ending) = (self.state.variables.live.len(), HashMap::<_, Vec<_>>::new());
        let mut goes_on = true;
        for (at, stmt) in block.iter().enumerate() {
            let before = self.state.variables.live.len();
            goes_on = goes_on && stacker::maybe_grow(128 << 10, 1 << 20, || self.statement(stmt))?;
            let State { variables, lifetimes, .. } = &mut self.state;
            ending.entry(lifetimes.end(stmt).unwrap_or(at)).or_default().extend(&variables.live[before..]);
            ending.remove(&at).into_iter().flatten().for_each(|variable| variables.release(variable));
            self.account()?;
        }
        debug_assert_eq!(self.state.variables.live.len(), outer);
        Ok(goes_on)
    }

    /// Fails if the budget has stopped, or has no room for compiling what has been written.
    fn account(&mut self) -> Result {
        let (graph, variables) = (&self.b.func.dfg, self.state.variables.count());
        let bytes = INSTRUCTION_BYTES * graph.num_insts() + 2 * size_of::<u32>() * variables * graph.num_blocks();
        self.budget.check().and_then(|()| self.memory.resize(bytes.saturating_sub(UNCOUNTED_BYTES)))
    }

    /// Writes the block and, if it can end, a jump to `after`, which is made if need be.
    fn block_to(&mut self, block: &'a [Stmt], after: impl FnOnce(&mut Self) -> Block) -> Result {
        if self.block(block)? {
            let after = after(self);
            self.b.ins().jump(after, &[]);
        }
        Ok(())
    }

    fn exit(&mut self, label: lastmove_ir::Label) -> Block {
        *self.state.exits.entry(label).or_insert_with(|| self.b.create_block())
    }

    fn statement(&mut self, stmt: &'a Stmt) -> Result<bool> {
        match stmt {
            _ if stmt.atoms().iter().any(|atom| self.tags(atom).is_empty()) => {
                self.impossible();
                return Ok(false);
            }
            _ if self.bail().is_some() && !self.is_lean(stmt) => {
                self.fail(Status::Cut);
                return Ok(false);
            }
            Stmt::Let(temp, ..) if self.state.deferred.contains_key(temp) => {}
            Stmt::Let(temp, Expr::Op(Op::Tuple, items), _) if let Some(tuple) = self.constant_tuple(items)? => {
                self.state.known.insert(*temp, tuple);
            }
            Stmt::Let(temp, expr, span) => {
                self.state.span = *span;
                let ty = self.types.temp(*temp).tags();
                let value = self.expression(*temp, expr, ty)?;
                if ty.is_empty() {
                    self.impossible();
                    return Ok(false);
                }
                self.define(*temp, value);
            }
            Stmt::Declare(local) => {
                let unbound = self.literal(Value::UNBOUND, Tags::ANY);
                let variables = (self.variable(unbound.head), self.variable(unbound.data));
                self.state.locals.insert(*local, variables);
            }
            Stmt::Store(local, value) => {
                let (value, (head, data)) = (self.atom(value)?, self.state.locals[local]);
                self.b.def_var(head, value.head);
                self.b.def_var(data, value.data);
            }
            Stmt::StoreGlobal(id, value) => {
                let (value, globals) = (self.atom(value)?, self.load(self.context, offsets::GLOBALS));
                self.store_value(value, globals, id.0 as i32 * VALUE_SIZE);
                self.set_flag(offsets::MID_CHANGE, true);
                if !value.ty.must_be(Tags::WORD) {
                    self.set_flag(offsets::MUST_KEEP, true);
                }
            }
            Stmt::If(test, then, otherwise) => return self.choice(test, then, otherwise),
            Stmt::For(item, over, body, span) => self.for_loop(*item, over, body, *span)?,
            Stmt::Loop(body, span) => {
                self.doubt(Doubt::Nested);
                let head = self.loop_head(*span, true);
                self.block_to(body, |_| head)?;
                self.b.seal_block(head);
                self.end_doubt(Doubt::Nested);
                return Ok(false);
            }
            Stmt::Block(label, body) => {
                self.block_to(body, |this| this.exit(*label))?;
                self.end_doubt(Doubt::Left(*label));
                return Ok(self.state.exits.remove(label).map(|after| self.enter(after)).is_some());
            }
            Stmt::Leave(label) => {
                let after = self.exit(*label);
                self.b.ins().jump(after, &[]);
                self.doubt(Doubt::Left(*label));
                return Ok(false);
            }
            Stmt::Yield(value, span) => {
                self.state.span = *span;
                if self.role == Role::Generator { self.suspend(value)? } else { self.add_move(value)? }
            }
            Stmt::Return(value) => return self.finish(value).map(|()| false),
        }
        Ok(true)
    }

    /// Whether a run can get past the `if`.
    fn choice(&mut self, test: &Atom, then: &'a [Stmt], otherwise: &'a [Stmt]) -> Result<bool> {
        let test = self.atom(test)?;
        let known = test.values.constant().map(|truth| truth != 0);
        if let Some(truth) = known.or_else(|| self.trusted_branch(test.data, [then, otherwise])) {
            return self.block(if truth { then } else { otherwise });
        }
        if self.masked_move(test.data, [then, otherwise])? {
            return Ok(true);
        }
        let (other, mut after) = (self.b.create_block(), None);
        self.branch_unless(test.data, other);
        self.doubt(Doubt::Nested);
        self.block_to(then, |this| *after.insert(this.b.create_block()))?;
        self.enter(other);
        self.block_to(otherwise, |this| *after.get_or_insert_with(|| this.b.create_block()))?;
        self.end_doubt(Doubt::Nested);
        Ok(after.map(|after| self.enter(after)).is_some())
    }

    fn expression(&mut self, temp: Temp, expr: &Expr, ty: Tags) -> Result<Operand> {
        match expr {
            Expr::Load(local) => {
                let (head, data) = self.state.locals[local];
                let (head, data) = (self.b.use_var(head), self.b.use_var(data));
                if self.types.may_be_unassigned(temp) {
                    self.check_assigned(head, &self.program.locals[local.index()])?;
                }
                Ok(self.operand(head, data, ty))
            }
            Expr::Global(id) => {
                let globals = self.load_data(self.context, offsets::GLOBALS);
                let value = self.load_item(globals, id.0 as i32 * VALUE_SIZE, Tags::ANY);
                self.check_assigned(value.head, &self.program.globals[id.index()].name)?;
                Ok(self.operand(value.head, value.data, ty))
            }
            Expr::Op(op, atoms) if let Some(value) = self.build(temp, *op, atoms, ty)? => Ok(value),
            Expr::Op(op, atoms) => self.operation(temp, *op, atoms),
            Expr::Function(how, id, atoms) => self.use_function(*how, *id, atoms, ty),
        }
    }

    fn check_assigned(&mut self, head: Word, name: &str) -> Result {
        const { assert!(Tag::Unbound as u8 == 0) };
        if let Some(bail) = self.bail() {
            self.branch_unless(head, bail);
            return Ok(());
        }
        let (unassigned, assigned) = (self.cold_block(), self.next_block());
        self.b.ins().brif(head, assigned, &[], unassigned, &[]);
        self.enter(unassigned);
        let name = self.constant(&Const::Str(name.into()))?;
        self.native(Service::Unassigned.native(), &[name], Tag::None.into());
        self.impossible();
        self.enter(assigned);
        Ok(())
    }

    fn use_function(&mut self, how: Use, id: FunctionId, atoms: &[Atom], ty: Tags) -> Result<Operand> {
        let mut arguments = self.atoms(atoms)?;
        if how == Use::Call {
            let scratch = self.spill(&arguments);
            let slots = self.b.ins().iadd_imm_u(scratch, i64::from(VALUE_SIZE));
            let call = self.b.ins().call(self.callees[&id], &[self.context, slots]);
            self.check(call);
            return Ok(self.load_value(slots, 0, ty));
        }
        let routine = std::ptr::from_ref(&self.routines[id.index()]) as i64;
        arguments.insert(0, self.literal(routine.into(), Tag::Int.into()));
        let service = if how == Use::Closure { Service::Closure } else { Service::Generator };
        Ok(self.native(service.native(), &arguments, ty))
    }

    /// Saves the variables in the frame, returns the item, and begins the code that the next call goes on with.
    fn suspend(&mut self, item: &Atom) -> Result {
        let saved: Vec<_> = self.state.variables.live.iter().copied().zip((SAVED..).step_by(8)).collect();
        self.state.most_live = self.state.most_live.max(saved.len());
        for &(variable, offset) in &saved {
            let word = self.b.use_var(variable);
            self.store(word, self.slots, offset);
        }
        let resume = self.b.create_block();
        self.state.resumes.push(resume);
        let number = self.int(self.state.resumes.len() as i64);
        self.store(number, self.slots, RESUME_AT);
        self.finish(item)?;
        self.b.switch_to_block(resume);
        for (variable, offset) in saved {
            let word = self.load(self.slots, offset);
            self.b.def_var(variable, word);
        }
        Ok(())
    }
}
