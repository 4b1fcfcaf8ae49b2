//! The code of a table's loops: over the cells of a row and, as an odometer, over rows.
//!
//! Where the rules have a [lean](super::lean) copy, that is tried on the rest of the row. Each time that it bails, the
//! careful copy does twice as many cells as it did the last time.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData};
use cranelift_frontend::Variable;
use lastmove_ir::{Atom, Function, Temp};
use lastmove_runtime::{Status, offsets};

use super::lean::Doubt;
use super::{AxisSlot, Copies, Pause, Shape, Slot, Step};
use crate::emitter::{Emitter, Result, VALUE_SIZE, Word};

/// Where a value's data follows its head.
const DATA: i32 = 8;

/// The rules' loops look at the budget once in this many rounds. It is a power of two.
const POLL_ROUNDS: i64 = 256;
/// A cell whose loops make more rounds than this may never end, and is given up.
const MOST_ROUNDS: i64 = 1 << 26;
/// The code returns once its cells have allocated more bytes than this.
const MOST_GARBAGE: i64 = 2048;

/// The state of the loop over cells.
#[derive(Clone, Copy)]
pub struct TableLoop<'a> {
    pub(super) shape: Shape,
    pub(super) splits: bool,
    pub fields: &'a [Temp],
    /// Where the moves of a cell end.
    moves_done: Block,
    /// Where `count` is the cell's value.
    pub(super) concluded: Block,
    /// Where the code returns with the cell's moves counted, and where it just returns.
    unsettled: Block,
    stop: Block,
    /// As [`Slot::Row`].
    pub(super) row: Word,
    /// The value at this cell of the field that changes along the row.
    pub(super) here: Word,
    pub(super) stamp: Variable,
    pub(super) trace: Variable,
    /// What the moves so far come to: the best worth, the outcome, the bits of the numbers reached, or their count.
    pub(super) count: Variable,
    /// The least that the cell can score: 0 until it has a move.
    pub(super) least: Variable,
    /// The value of the cell that was stored last. Reading it back would take longer than the rest of many a cell.
    pub(super) previous: Variable,
    rounds_left: Variable,
}

impl<'a> Emitter<'a> {
    /// Writes the loops, whose body is the function.
    pub fn table(&mut self, function: &'a Function, shape: Shape, splits: bool) -> Result {
        let [along, stamp, trace, count, least, previous, rounds_left, patience] =
            [(); 8].map(|()| self.b.declare_var(I64));
        let [next_row, next_cell, careful, row_done] = [(); 4].map(|()| self.b.create_block());
        let (cursor, unsettled, stop) =
            (self.load(self.context, offsets::CURSOR), self.cold_block(), self.cold_block());
        for (variable, slot) in [(stamp, Slot::Stamp), (trace, Slot::Trace)] {
            let first = self.read_slot(slot);
            self.b.def_var(variable, first);
        }
        self.set(rounds_left, 0);
        self.b.ins().jump(next_row, &[]);

        self.b.switch_to_block(next_row);
        let row = self.read_slot(Slot::Row);
        self.state.table_fields = (0..function.params.len()).map(|at| self.load(self.slots, field(at))).collect();
        let here = self.state.table_fields[shape.along];
        self.b.def_var(along, here);
        self.set(previous, 0);
        // The first cell of a long row is a careful one, so that each lean one has a `previous`.
        self.set(patience, if shape.has_previous() { -2 } else { 0 });
        self.b.ins().jump(next_cell, &[]);
        let (fields, moves_done, concluded) = (&function.params[..], unsettled, unsettled);
        let table = TableLoop {
            shape,
            splits,
            fields,
            moves_done,
            concluded,
            unsettled,
            stop,
            row,
            here,
            stamp,
            trace,
            count,
            least,
            previous,
            rounds_left,
        };

        self.b.switch_to_block(next_cell);
        if shape.copies != Copies::Careful && self.is_worth_a_lean_copy(&function.body) {
            self.try_lean_copy(function, table, [along, patience], [careful, row_done])?;
        }
        self.b.ins().jump(careful, &[]);

        self.enter(careful);
        let (here, rounds) = (self.b.use_var(along), self.b.use_var(rounds_left));
        // All the rounds of a new cell, with the next poll as near as it was.
        let rounds = self.b.ins().bor_imm_u(rounds, MOST_ROUNDS - POLL_ROUNDS);
        self.b.def_var(rounds_left, rounds);
        if self.cell(function, TableLoop { here, ..table })? {
            self.go_to_next_cell(table, along, cursor, row_done);
            self.b.ins().jump(next_cell, &[]);
        }

        self.enter(row_done);
        self.go_to_next_row(table, next_row);

        self.enter(unsettled);
        let partial = self.b.use_var(count);
        self.write_slot(Slot::Partial, partial);
        self.set_pause(Pause::Counted);
        self.b.ins().jump(stop, &[]);

        self.enter(stop);
        let done = self.b.ins().iconst(I32, Status::Done as i64);
        self.b.ins().return_(&[done]);
        Ok(())
    }

    /// Goes to `careful` if it is not yet time for another try, and to `row_done` if the try succeeds. It goes on here
    /// after bailing. `patience` counts the careful cells of the row, and there is a try at each power of two.
    fn try_lean_copy(
        &mut self,
        function: &'a Function,
        table: TableLoop<'a>,
        [along, patience]: [Variable; 2],
        [careful, row_done]: [Block; 2],
    ) -> Result {
        let (before, after) = (self.b.use_var(patience), self.increase(patience, 1));
        let must_wait = self.b.ins().band(before, after);
        self.branch_if(must_wait, careful);
        self.poll();

        let (bail, ends) = (self.cold_block(), [self.b.use_var(along), self.read_slot(Slot::End)]);
        let fuel = self.begin_lean(bail);
        self.counted_loop(ends, table.shape.step_along(), true, |this, here| {
            this.b.def_var(along, here);
            if table.shape.copies != Copies::LeanRows {
                this.doubt(Doubt::Ended);
            }
            this.cell(function, TableLoop { here, ..table })
        })?;
        self.end_lean();
        self.charge_fuel(fuel);
        self.store(ends[1], self.slots, field(table.shape.along));
        self.b.ins().jump(row_done, &[]);

        self.enter(bail);
        self.charge_fuel(fuel);
        let (here, trace) = (self.b.use_var(along), self.read_slot(Slot::Trace));
        self.store(here, self.slots, field(table.shape.along));
        self.b.def_var(table.trace, trace);
        Ok(())
    }

    /// Runs the moves of one cell and stores its value. It is false if the code never goes on to another.
    fn cell(&mut self, function: &'a Function, mut table: TableLoop<'a>) -> Result<bool> {
        let nothing = match table.shape.step {
            Step::Score => i64::MIN,
            Step::Outcome { misere } => misere.into(),
            Step::SmallMex | Step::Mex | Step::Trace => 0,
        };
        self.set(table.count, nothing);
        self.set(table.least, 0);
        if !table.shape.sifts {
            (table.moves_done, table.concluded) = (self.b.create_block(), self.b.create_block());
        }
        self.state.table_fields[table.shape.along] = table.here;
        self.state.table = Some(table);
        self.body(function)?;
        if table.shape.sifts {
            return Ok(false);
        }

        let unsettled = self.bail().unwrap_or(table.unsettled);
        self.enter(table.moves_done);
        self.conclude(table, unsettled);
        if self.bail().is_none() {
            let has_listed = self.read_slot(Slot::Pause);
            self.branch_if(has_listed, unsettled);
        }
        self.b.ins().jump(table.concluded, &[]);
        self.enter(table.concluded);
        self.store_cell(table, unsettled);
        Ok(true)
    }

    /// Takes the place of a poll at the head of a loop.
    pub fn count_round(&mut self, table: TableLoop) {
        if self.bail().is_some() {
            let one = self.int(1);
            return self.burn_fuel(one);
        }
        let (due, goes_on, left) = (self.cold_block(), self.next_block(), self.increase(table.rounds_left, -1));
        let until_poll = self.b.ins().band_imm_u(left, POLL_ROUNDS - 1);
        let is_due = self.b.ins().icmp_imm_u(IntCC::Equal, until_poll, 0);
        self.b.ins().brif(is_due, due, &[], goes_on, &[]);
        self.enter(due);
        self.poll_for(|this| this.int(POLL_ROUNDS));
        let is_spent = self.b.ins().icmp_imm_u(IntCC::Equal, left, 0);
        self.fail_if(is_spent, Status::Cut);
        self.b.ins().jump(goes_on, &[]);
        self.enter(goes_on);
    }

    /// Where the function would return `result`, which is `True` if the game is over.
    pub fn leave_cell(&mut self, table: TableLoop, result: &Atom) {
        let is_over = *result == Atom::bool(true);
        if is_over {
            self.set_pause(Pause::Over);
        }
        self.doubt(Doubt::Ended);
        self.b.ins().jump(if is_over { table.stop } else { table.moves_done }, &[]);
    }

    fn store_cell(&mut self, table: TableLoop, unsettled: Block) {
        let value = self.b.use_var(table.count);
        if let Some(largest) = table.shape.largest() {
            let is_too_large = self.b.ins().icmp_imm_u(IntCC::SignedGreaterThan, value, largest);
            self.branch_if(is_too_large, unsettled);
        }
        let (own, flags) = (self.along_row(table, table.row, table.here), MemFlagsData::trusted());
        match table.shape.cell_bytes {
            1 => self.b.ins().istore8(flags, value, own, 0),
            2 => self.b.ins().istore16(flags, value, own, 0),
            4 => self.b.ins().istore32(flags, value, own, 0),
            _ => self.b.ins().store(flags, value, own, 0),
        };
        self.b.def_var(table.previous, value);
        match table.shape.step {
            Step::Mex => _ = self.increase(table.stamp, 1),
            Step::Trace => {
                let next = self.b.use_var(table.trace);
                self.write_slot(Slot::Trace, next);
            }
            _ => {}
        }
    }

    /// It goes on here if the row has more cells to fill. `cursor` is the arena's, before anything was allocated.
    fn go_to_next_cell(&mut self, table: TableLoop, along: Variable, cursor: Word, row_done: Block) {
        let next = self.increase(along, table.shape.step_along());
        self.store(next, self.slots, field(table.shape.along));

        let allocated = self.load(self.context, offsets::CURSOR);
        let garbage = self.b.ins().isub(allocated, cursor);
        let must_be_emptied = self.b.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, garbage, MOST_GARBAGE);
        self.branch_if(must_be_emptied, table.stop);

        let end = self.read_slot(Slot::End);
        let is_row_done = self.b.ins().icmp(IntCC::Equal, next, end);
        self.branch_if(is_row_done, row_done);
    }

    fn go_to_next_row(&mut self, table: TableLoop, next_row: Block) {
        let Shape { along, counts_down, cell_bytes, outer, .. } = table.shape;
        let left = self.read_slot(Slot::Left);
        self.branch_unless(left, table.stop);
        let (first, len) = (self.axis(along, AxisSlot::First), self.axis(along, AxisSlot::Len));
        let (count, bytes) = (self.b.ins().umin(left, len), self.b.ins().imul_imm_u(len, cell_bytes as i64));
        let end = if counts_down { self.b.ins().isub(first, count) } else { self.b.ins().iadd(first, count) };
        let (left, row) = (self.b.ins().isub(left, count), self.b.ins().iadd(table.row, bytes));
        for (slot, word) in [(Slot::End, end), (Slot::Left, left), (Slot::Row, row)] {
            self.write_slot(slot, word);
        }
        self.store(first, self.slots, field(along));

        for at in outer.into_iter().flatten() {
            let [low, len, stride, first] =
                [AxisSlot::Low, AxisSlot::Len, AxisSlot::Stride, AxisSlot::First].map(|slot| self.axis(at, slot));
            let sign = self.b.ins().sshr_imm_u(stride, 63);
            let (step, before) = (self.b.ins().bor_imm_u(sign, 1), self.load(self.slots, field(at)));
            let word = self.b.ins().iadd(before, step);
            self.store(word, self.slots, field(at));
            let offset = self.b.ins().isub(word, low);
            let is_on_axis = self.b.ins().icmp(IntCC::UnsignedLessThan, offset, len);
            self.branch_if(is_on_axis, next_row);
            self.store(first, self.slots, field(at));
        }
        self.impossible();
    }

    pub(super) fn set(&mut self, variable: Variable, value: i64) {
        let value = self.int(value);
        self.b.def_var(variable, value);
    }

    pub(super) fn increase(&mut self, variable: Variable, by: i64) -> Word {
        let before = self.b.use_var(variable);
        let after = self.b.ins().iadd_imm_s(before, by);
        self.b.def_var(variable, after);
        after
    }

    pub(super) fn set_pause(&mut self, pause: Pause) {
        let word = self.int(pause as i64);
        self.write_slot(Slot::Pause, word);
    }

    /// Where the data of a slot is, counting from the first after the fields.
    fn slot_offset(&self, index: usize) -> i32 {
        field(self.program.fields.len() + index)
    }

    fn read_slot(&mut self, slot: Slot) -> Word {
        self.load(self.slots, self.slot_offset(slot as usize))
    }

    fn write_slot(&mut self, slot: Slot, word: Word) {
        self.store(word, self.slots, self.slot_offset(slot as usize));
    }

    /// A slot that the code does not change.
    pub(super) fn slot(&mut self, slot: Slot) -> Word {
        self.unchanging(slot as usize)
    }

    pub(super) fn axis(&mut self, field: usize, slot: AxisSlot) -> Word {
        self.unchanging(Slot::COUNT + field * AxisSlot::COUNT + slot as usize)
    }

    /// A load that may be moved, or shared with another.
    fn unchanging(&mut self, index: usize) -> Word {
        let offset = self.slot_offset(index);
        self.b.ins().load(I64, MemFlagsData::trusted().with_readonly().with_can_move(), self.slots, offset)
    }
}

/// Where the data of a field is.
fn field(at: usize) -> i32 {
    at as i32 * VALUE_SIZE + DATA
}
