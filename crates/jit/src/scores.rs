//! `moves` compiled as the inner loop of a table of scores.
//!
//! The code runs through a stretch of cells. Each `yield` looks up the position that it leaves and keeps the best worth
//! so far, so no list of moves is written. A move that is not in plain sight goes to the runtime's list as usual, and the
//! code then returns after that cell, for [`crate::Machine::fill_scores`] to count it. It also returns after a cell that
//! has allocated, so that the arena can be emptied.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder};
use cranelift_frontend::Variable;
use lastmove_ir::{Atom, Function, Temp};
use lastmove_runtime::{Status, Value, offsets};

use crate::emitter::{Emitter, VALUE_SIZE, Word};

/// The score of a cell that is not known. It is the greatest, so that one such move makes the best worth unknown too.
pub const UNKNOWN_SCORE: i64 = i64::MAX;

/// One field of a table.
#[derive(Clone, Copy, Debug, Default)]
pub struct Axis {
    pub low: i64,
    pub len: u64,
    /// How far the cell moves as the field grows by 1. It is negative for a field that counts down.
    pub stride: isize,
}

impl Axis {
    /// Its first value in the order of the cells, its last, and the step between them.
    fn course(self) -> [i64; 3] {
        let high = self.low + (self.len - 1) as i64;
        if self.stride > 0 { [self.low, high, 1] } else { [high, self.low, -1] }
    }
}

/// A box of positions, numbered in a lexicographic order.
#[derive(Clone, Debug)]
pub struct ScoreLayout {
    /// One for each field.
    pub axes: Vec<Axis>,
    /// The fields, from the one that changes fastest.
    pub order: Vec<usize>,
}

impl ScoreLayout {
    pub fn cells(&self) -> usize {
        self.axes.iter().map(|axis| axis.len as usize).product()
    }

    /// The cell of a position, if it is in the box.
    #[inline]
    pub fn cell(&self, position: &[i64]) -> Option<usize> {
        self.axes.iter().zip(position).try_fold(0, |cell, (axis, &word)| {
            let offset = Some(word.wrapping_sub(axis.low) as u64).filter(|&offset| offset < axis.len)?;
            let steps = if axis.stride > 0 { offset } else { axis.len - 1 - offset };
            Some(cell + steps as usize * axis.stride.unsigned_abs())
        })
    }

    pub(crate) fn first_position(&self) -> Vec<i64> {
        self.axes.iter().map(|axis| axis.course()[0]).collect()
    }

    /// Moves to the position of the next cell.
    #[inline]
    pub(crate) fn advance(&self, position: &mut [i64]) {
        for &field in &self.order {
            let [first, last, step] = self.axes[field].course();
            if position[field] != last {
                position[field] += step;
                return;
            }
            position[field] = first;
        }
    }

    /// The code's slots: the fields, then one for each [`Slot`], then an [`AxisSlot`] of each kind for each field. Only
    /// the last are filled in.
    pub(crate) fn slots(&self) -> Vec<Value> {
        let mut slots = vec![Value::NONE; self.axes.len() + Slot::COUNT];
        for (axis, &field) in self.axes.iter().zip(&self.order) {
            let [first, last, step] = self.axes[field].course();
            let offset = field as i64 * i64::from(VALUE_SIZE);
            slots.extend([axis.low, axis.len as i64, axis.stride as i64, offset, first, last, step].map(Value::from));
        }
        slots
    }
}

/// The arguments that follow the fields.
#[derive(Clone, Copy)]
pub(crate) enum Slot {
    /// The address of the first cell.
    Cells,
    /// The cell of the position in the fields. The code keeps both up to date.
    Own,
    /// The cell to stop at.
    End,
}

impl Slot {
    const COUNT: usize = 3;
}

/// The first three describe the n-th field, and the others the n-th fastest.
#[derive(Clone, Copy)]
enum AxisSlot {
    Low,
    Len,
    Stride,
    Offset,
    First,
    Last,
    Step,
}

impl AxisSlot {
    const COUNT: usize = 7;
}

/// The state of the loop over cells.
#[derive(Clone, Copy)]
pub struct ScoreLoop<'a> {
    fields: &'a [Temp],
    next_cell: Block,
    /// Where the moves of a cell end.
    cell_done: Block,
    own: Word,
    /// The arena's cursor, before anything is allocated.
    cursor: Word,
    best: Variable,
    /// The least that the cell can score: 0 until it has a move.
    least: Variable,
    /// Not zero once a move has gone to the runtime's list.
    has_listed: Variable,
}

impl<'a> Emitter<'a> {
    /// Opens the loop, whose body is the function.
    pub fn begin_scores(&mut self, function: &'a Function) {
        let cursor = self.load(self.context, offsets::CURSOR);
        let (next_cell, cell_done) = (self.b.create_block(), self.b.create_block());
        self.b.ins().jump(next_cell, &[]);
        self.b.switch_to_block(next_cell);
        let [best, least, has_listed] = [i64::MIN, 0, 0].map(|initial| {
            let variable = self.b.declare_var(I64);
            self.set(variable, initial);
            variable
        });
        let (fields, own) = (&function.params[..], self.slot(Slot::Own as usize));
        self.state.scores = Some(ScoreLoop { fields, next_cell, cell_done, own, cursor, best, least, has_listed });
    }

    /// Where the function would return.
    pub fn leave_cell(&mut self, scores: ScoreLoop) {
        self.b.ins().jump(scores.cell_done, &[]);
    }

    /// Closes the loop: stores the score, and goes on to the next cell or returns.
    pub fn end_scores(&mut self, scores: ScoreLoop) {
        self.enter(scores.cell_done);
        let [best, least, has_listed] = [scores.best, scores.least, scores.has_listed].map(|word| self.b.use_var(word));
        let (score, address) = (self.b.ins().smax(best, least), self.cell_address(scores.own));
        self.store(score, address, 0);
        let own = self.b.ins().iadd_imm_u(scores.own, 1);
        self.store(own, self.slots, self.slot_offset(Slot::Own as usize));

        let advanced = self.b.create_block();
        for rank in 0..scores.fields.len() {
            let [offset, last] = [AxisSlot::Offset, AxisSlot::Last].map(|slot| self.axis_slot(rank, slot));
            let (field, wraps) = (self.b.ins().iadd(self.slots, offset), self.cold_block());
            let value = self.load(field, DATA);
            let is_last = self.b.ins().icmp(IntCC::Equal, value, last);
            self.branch_if(is_last, wraps);
            let step = self.axis_slot(rank, AxisSlot::Step);
            let value = self.b.ins().iadd(value, step);
            self.store(value, field, DATA);
            self.b.ins().jump(advanced, &[]);
            self.enter(wraps);
            let first = self.axis_slot(rank, AxisSlot::First);
            self.store(first, field, DATA);
        }
        self.b.ins().jump(advanced, &[]);
        self.enter(advanced);

        let (stop, end, cursor) =
            (self.cold_block(), self.slot(Slot::End as usize), self.load(self.context, offsets::CURSOR));
        self.branch_if(has_listed, stop);
        for (condition, a, b) in [(IntCC::NotEqual, cursor, scores.cursor), (IntCC::Equal, own, end)] {
            let must_stop = self.b.ins().icmp(condition, a, b);
            self.branch_if(must_stop, stop);
        }
        self.b.ins().jump(scores.next_cell, &[]);
        self.enter(stop);
        let done = self.b.ins().iconst(I32, Status::Done as i64);
        self.b.ins().return_(&[done]);
    }

    /// Notes that a move goes to the runtime's list.
    pub fn note_listed_move(&mut self, scores: ScoreLoop) {
        self.set(scores.least, i64::MIN);
        self.set(scores.has_listed, 1);
    }

    /// Counts a move that earns `points` and leaves the position with these `atoms` and `words`, or none.
    pub fn count_move(&mut self, scores: ScoreLoop, points: Word, atoms: &[&Atom], words: &[Word]) {
        self.set(scores.least, i64::MIN);
        let (unknown, counted) = (self.cold_block(), self.b.create_block());
        let worth = if words.is_empty() { points } else { self.worth(scores, points, atoms, words, unknown) };
        let best = self.b.use_var(scores.best);
        let best = self.b.ins().smax(best, worth);
        self.b.def_var(scores.best, best);
        self.b.ins().jump(counted, &[]);
        self.enter(unknown);
        self.set(scores.best, UNKNOWN_SCORE);
        self.b.ins().jump(counted, &[]);
        self.enter(counted);
    }

    /// The points less the score of the position. It goes to `unknown` unless that is in an earlier cell and known.
    fn worth(&mut self, scores: ScoreLoop, points: Word, atoms: &[&Atom], words: &[Word], unknown: Block) -> Word {
        let mut cell = scores.own;
        for (field, &word) in words.iter().enumerate() {
            if *atoms[field] == Atom::Temp(scores.fields[field]) {
                continue;
            }
            let [low, len, stride] =
                [AxisSlot::Low, AxisSlot::Len, AxisSlot::Stride].map(|slot| self.axis_slot(field, slot));
            let offset = self.b.ins().isub(word, low);
            let is_outside = self.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, offset, len);
            self.branch_if(is_outside, unknown);
            let before = self.load(self.slots, field as i32 * VALUE_SIZE + DATA);
            let change = self.b.ins().isub(word, before);
            let distance = self.b.ins().imul(change, stride);
            cell = self.b.ins().iadd(cell, distance);
        }
        let is_ahead = self.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, cell, scores.own);
        self.branch_if(is_ahead, unknown);
        let address = self.cell_address(cell);
        let left = self.load(address, 0);
        let is_unknown = self.b.ins().icmp_imm_s(IntCC::Equal, left, UNKNOWN_SCORE);
        self.branch_if(is_unknown, unknown);
        let (worth, overflows) = self.b.ins().ssub_overflow(points, left);
        self.branch_if(overflows, unknown);
        worth
    }

    fn set(&mut self, variable: Variable, value: i64) {
        let value = self.int(value);
        self.b.def_var(variable, value);
    }

    fn cell_address(&mut self, cell: Word) -> Word {
        let (cells, bytes) = (self.slot(Slot::Cells as usize), self.b.ins().ishl_imm_u(cell, 3));
        self.b.ins().iadd(cells, bytes)
    }

    /// Where the data of a slot is, counting from the first after the fields.
    fn slot_offset(&self, index: usize) -> i32 {
        (self.program.fields.len() + index) as i32 * VALUE_SIZE + DATA
    }

    fn slot(&mut self, index: usize) -> Word {
        self.load(self.slots, self.slot_offset(index))
    }

    fn axis_slot(&mut self, axis: usize, slot: AxisSlot) -> Word {
        self.slot(Slot::COUNT + axis * AxisSlot::COUNT + slot as usize)
    }
}

/// Where a value's data follows its head.
const DATA: i32 = 8;
