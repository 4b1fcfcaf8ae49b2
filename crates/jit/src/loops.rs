//! `for` loops. What a loop must remember is kept in variables, since a generator can stop and go on inside it.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder};
use cranelift_frontend::Variable;
use lastmove_game::Span;
use lastmove_ir::{Atom, Const, Expr, Iterable, Op, Stmt, Tags, Temp, walk};
use lastmove_runtime::{Tag, native, offsets};

use crate::emitter::{Emitter, Operand, Result, VALUE_SIZE, Word};
use crate::table::Doubt;

impl<'a> Emitter<'a> {
    /// Begins a loop. The caller seals the block once it has jumped back to it.
    pub fn loop_head(&mut self, span: Span, polls: bool) -> Block {
        let head = self.b.create_block();
        self.b.ins().jump(head, &[]);
        self.b.switch_to_block(head);
        self.state.span = span;
        match self.state.table {
            Some(table) if polls => self.count_round(table),
            None if polls => self.poll(),
            _ => {}
        }
        head
    }

    pub fn for_loop(&mut self, item: Temp, over: &Iterable, body: &'a [Stmt], span: Span) -> Result {
        let after = self.b.create_block();
        self.state.span = span;
        if let Iterable::Range(bounds @ [.., Atom::Const(Const::Int(step @ (1 | -1)))]) = over
            && self.bail().is_some()
        {
            return self.lean_range_loop(item, bounds, *step, body, after);
        }
        self.doubt(Doubt::Nested);
        let head = match over {
            Iterable::Range(bounds) => self.range_loop(item, bounds, body, after)?,
            Iterable::Items(items) if self.tags(items).single() == Some(Tag::Tuple) => {
                self.tuple_loop(item, items, body, after)?
            }
            Iterable::Items(set)
                if self.tags(set).single() == Some(Tag::FrozenSet) && self.types.temp(item).may_be(Tag::Int) =>
            {
                self.frozenset_loop(item, set, body, after)?
            }
            Iterable::Items(items) => self.items_loop(item, items, body, after)?,
        };
        self.b.seal_block(head);
        self.end_doubt(Doubt::Nested);
        self.enter(after);
        Ok(())
    }

    fn lean_range_loop(&mut self, item: Temp, bounds: &[Atom], step: i64, body: &'a [Stmt], after: Block) -> Result {
        let bounds = self.atoms(bounds)?;
        let ends = [0, 1].map(|at| self.require(bounds[at], Tags::WORD).data);
        let [low, high] = if step == 1 { ends } else { [ends[1], ends[0]] };
        let is_empty = self.b.ins().icmp(IntCC::SignedGreaterThanOrEqual, low, high);
        self.branch_if(is_empty, after);
        self.doubt(Doubt::Nested);
        let rounds = self.b.ins().isub(high, low);
        self.burn_fuel(rounds);
        self.counted_loop(ends, step, false, |this, at| {
            let value = this.tagged(Tag::Int, at);
            this.define(item, value);
            this.block(body)
        })?;
        self.end_doubt(Doubt::Nested);
        self.b.ins().jump(after, &[]);
        self.enter(after);
        Ok(())
    }

    /// The start, the stop and the step. Where they are not plainly right, the runtime makes a range to check them.
    fn range_bounds(&mut self, bounds: &[Atom; 3]) -> Result<[Variable; 3]> {
        let bounds = self.atoms(bounds)?;
        let variables = [0, 1, 2].map(|at| self.variable(bounds[at].data));
        let checked = |this: &mut Self| {
            let range = this.native(native(Op::Range), &bounds, Tag::Range.into());
            for (variable, offset) in variables.into_iter().zip(offsets::RANGE) {
                let word = this.load(range.data, offset);
                this.b.def_var(variable, word);
            }
            Ok(range)
        };
        let plain = |this: &mut Self| {
            bounds.iter().for_each(|&bound| _ = this.require(bound, Tags::WORD));
            if matches!(bounds[2].number(), None | Some(0)) {
                let is_zero = this.b.ins().icmp_imm_u(IntCC::Equal, bounds[2].data, 0);
                this.must_fail_if(is_zero);
            }
            Some(bounds[0])
        };
        self.guarded(Tag::None.into(), plain, checked)?;
        Ok(variables)
    }

    fn range_loop(&mut self, item: Temp, bounds: &[Atom; 3], body: &'a [Stmt], after: Block) -> Result<Block> {
        let [counter, stop, step] = self.range_bounds(bounds)?;
        let fixed = if let Atom::Const(Const::Int(step)) = bounds[2] { Some(step) } else { None };
        let head = self.loop_head(self.state.span, true);
        let (at, stop) = (self.b.use_var(counter), self.b.use_var(stop));
        let below = self.b.ins().icmp(IntCC::SignedLessThan, at, stop);
        let above = self.b.ins().icmp(IntCC::SignedGreaterThan, at, stop);
        let goes_on = match fixed {
            Some(1..) => below,
            Some(_) => above,
            None => {
                let step = self.b.use_var(step);
                let rises = self.b.ins().icmp_imm_s(IntCC::SignedGreaterThan, step, 0);
                self.b.ins().select(rises, below, above)
            }
        };
        self.branch_unless(goes_on, after);
        let value = self.tagged(Tag::Int, at);
        self.define(item, value);
        if self.block(body)? {
            let at = self.b.use_var(counter);
            let next = match fixed {
                // The counter has not reached the stop, so this cannot overflow.
                Some(step @ (1 | -1)) => self.b.ins().iadd_imm_s(at, step),
                _ => {
                    let step = self.b.use_var(step);
                    let (next, overflow) = self.b.ins().sadd_overflow(at, step);
                    self.branch_if(overflow, after);
                    next
                }
            };
            self.b.def_var(counter, next);
            self.b.ins().jump(head, &[]);
        }
        Ok(head)
    }

    /// Whether the block takes a few steps whatever its values, so that one pass over a tuple needs no polling.
    fn is_brief(&self, body: &[Stmt]) -> bool {
        let mut is_brief = true;
        walk(body, &mut |stmt| {
            is_brief &= match stmt {
                Stmt::Let(_, Expr::Op(op, atoms), _) => {
                    let is_cheap = matches!(op.plain(), Op::Add | Op::Sub | Op::Xor | Op::Min | Op::Max | Op::Bool);
                    let is_test = matches!(op, Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge);
                    *op == Op::Append
                        || (is_cheap || is_test) && atoms.iter().all(|atom| self.tags(atom).must_be(Tags::WORD))
                }
                _ => !matches!(
                    stmt,
                    Stmt::For(..) | Stmt::Loop(..) | Stmt::Yield(..) | Stmt::Let(_, Expr::Function(..), _)
                ),
            };
        });
        is_brief
    }

    /// A tuple never changes, so a pointer can run from its start to its end.
    fn tuple_loop(&mut self, item: Temp, tuple: &Atom, body: &'a [Stmt], after: Block) -> Result<Block> {
        let tuple = self.atom(tuple)?;
        let length = self.length(tuple);
        let [next, end] = [tuple.data, self.address(tuple.data, length)].map(|word| self.variable(word));
        let head = self.loop_head(self.state.span, !self.is_brief(body));
        let (address, end) = (self.b.use_var(next), self.b.use_var(end));
        let is_done = self.b.ins().icmp(IntCC::Equal, address, end);
        self.branch_if(is_done, after);
        let value = self.load_value(address, 0, self.types.temp(item).tags());
        let following = self.b.ins().iadd_imm_u(address, i64::from(VALUE_SIZE));
        self.b.def_var(next, following);
        self.round(item, value, body, head)
    }

    /// The body of a loop for one item, and the jump back to `head`.
    pub fn round(&mut self, item: Temp, value: Operand, body: &'a [Stmt], head: Block) -> Result<Block> {
        if value.ty.is_empty() {
            self.impossible();
            return Ok(head);
        }
        self.define(item, value);
        if self.block(body)? {
            self.b.ins().jump(head, &[]);
        }
        Ok(head)
    }

    /// Tuples, lists and strings are walked inline, and anything else through an iterator.
    fn items_loop(&mut self, item: Temp, items: &Atom, body: &'a [Stmt], after: Block) -> Result<Block> {
        let given = self.atom(items)?;
        let mut ty = given.ty.only(Tags::SEQUENCE);
        if !given.ty.must_be(Tags::SEQUENCE) {
            ty = ty | Tag::Iterator;
        }
        let as_it_is = |this: &mut Self| given.ty.may_be(ty).then(|| this.require(given, ty));
        let source =
            self.guarded(ty, as_it_is, |this| Ok(this.native(native(Op::Iter), &[given], Tag::Iterator.into())))?;
        let zero = self.int(0);
        let [source_head, source_data, counter] = [source.head, source.data, zero].map(|word| self.variable(word));

        let head =
            self.loop_head(self.state.span, !ty.must_be(Tags::of(&[Tag::Tuple, Tag::Str])) || !self.is_brief(body));
        let [source_head, source_data, at] =
            [source_head, source_data, counter].map(|variable| self.b.use_var(variable));
        let (item_type, found) = (self.types.temp(item).tags(), self.meeting());
        let mut left = ty;
        for tags in [Tags::of(&[Tag::Tuple, Tag::List]), Tag::Str.into(), Tag::Iterator.into()] {
            if !left.may_be(tags) {
                continue;
            }
            let source = self.operand(source_head, source_data, left);
            left = left.without(tags);
            let others = (!left.is_empty()).then(|| {
                let (others, is_other) = (self.b.create_block(), self.is_not(source, tags));
                self.branch_if(is_other, others);
                others
            });
            let value = self.next_item(Operand { ty: source.ty.only(tags), ..source }, at, item_type, after);
            self.give(value, found);
            others.into_iter().for_each(|block| self.enter(block));
        }
        let value = self.meet(found, item_type);
        let next = self.b.ins().iadd_imm_u(at, 1);
        self.b.def_var(counter, next);
        self.round(item, value, body, head)
    }

    /// The iterator's next item; or a jump to `after` if there is none.
    pub fn next_of_iterator(&mut self, iterator: Operand, ty: Tags, after: Block) -> Operand {
        let item = self.native(native(Op::Next), &[iterator], ty | Tag::Unbound);
        self.branch_unless(item.head, after);
        item
    }

    /// The item at the place `at`; or a jump to `after` if there is none.
    fn next_item(&mut self, source: Operand, at: Word, ty: Tags, after: Block) -> Operand {
        if source.ty.must_be(Tag::Iterator) {
            return self.next_of_iterator(source, ty, after);
        }
        let (start, length) = self.extent(source);
        let is_inside = self.b.ins().icmp(IntCC::UnsignedLessThan, at, length);
        self.branch_unless(is_inside, after);
        if source.ty.must_be(Tag::Str) {
            return self.character(source, at);
        }
        let address = self.address(start, at);
        self.load_value(address, 0, ty)
    }
}
