//! The code of the loop over a row, and of the step at each `yield`.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData};
use cranelift_frontend::Variable;
use lastmove_ir::{Atom, Function, Temp};
use lastmove_runtime::{Status, offsets};

use super::{AxisSlot, CELL_MARKS, Shape, Slot, Step, UNKNOWN_SCORE};
use crate::emitter::{Emitter, VALUE_SIZE, Word};

/// Where a value's data follows its head.
const DATA: i32 = 8;

const EACH_BYTE: i64 = 0x0101_0101_0101_0101;

/// The rules' loops look at the budget once in this many rounds. It is a power of two.
const POLL_ROUNDS: i64 = 256;
/// A cell whose loops make more rounds than this may never end, and is given up.
const MOST_ROUNDS: i64 = 1 << 26;

/// The state of the loop over cells.
#[derive(Clone, Copy)]
pub struct TableLoop<'a> {
    shape: Shape,
    splits: bool,
    fields: &'a [Temp],
    next_cell: Block,
    /// Where the moves of a cell end.
    moves_done: Block,
    /// Where `count` is the cell's value.
    concluded: Block,
    /// The field that changes along the row, and its value at this cell.
    along: Variable,
    here: Word,
    stamp: Variable,
    /// The arena's cursor, before anything is allocated.
    cursor: Word,
    /// What the moves so far come to: the best worth, the outcome, or the bits of the numbers reached.
    count: Variable,
    /// The least that the cell can score: 0 until it has a move.
    least: Variable,
    rounds_left: Variable,
}

impl<'a> Emitter<'a> {
    /// Opens the loop, whose body is the function.
    pub fn begin_table(&mut self, function: &'a Function, shape: Shape, splits: bool) {
        let [along, stamp, count, least, rounds_left] = [(); 5].map(|()| self.b.declare_var(I64));
        let [next_cell, moves_done, concluded] = [(); 3].map(|()| self.b.create_block());
        let (cursor, first) = (self.load(self.context, offsets::CURSOR), self.load(self.slots, field(shape.along)));
        let first_stamp = self.slot(Slot::Stamp as usize);
        self.b.def_var(stamp, first_stamp);
        self.b.def_var(along, first);
        self.set(rounds_left, 0);
        self.b.ins().jump(next_cell, &[]);

        self.b.switch_to_block(next_cell);
        let (here, rounds) = (self.b.use_var(along), self.b.use_var(rounds_left));
        let rounds = self.refilled(rounds);
        self.b.def_var(rounds_left, rounds);
        self.set(least, 0);
        let nothing = match shape.step {
            Step::Score => i64::MIN,
            Step::Outcome { misere } => misere.into(),
            Step::SmallMex | Step::Mex => 0,
        };
        self.set(count, nothing);
        let fields = &function.params[..];
        self.state.table = Some(TableLoop {
            shape,
            splits,
            fields,
            next_cell,
            moves_done,
            concluded,
            along,
            here,
            stamp,
            cursor,
            count,
            least,
            rounds_left,
        });
    }

    /// All the rounds of a new cell, with the next poll as near as it was.
    fn refilled(&mut self, rounds_left: Word) -> Word {
        self.b.ins().bor_imm_u(rounds_left, MOST_ROUNDS - POLL_ROUNDS)
    }

    /// The value of a parameter, if the loop has it in a register.
    pub fn table_parameter(&self, at: usize) -> Option<Word> {
        self.state.table.filter(|table| table.shape.along == at).map(|table| table.here)
    }

    /// Takes the place of a poll at the head of a loop.
    pub fn count_round(&mut self, table: TableLoop) {
        let (due, goes_on) = (self.cold_block(), self.next_block());
        let left = self.b.use_var(table.rounds_left);
        let left = self.b.ins().iadd_imm_s(left, -1);
        self.b.def_var(table.rounds_left, left);
        let until_poll = self.b.ins().band_imm_u(left, POLL_ROUNDS - 1);
        let is_due = self.b.ins().icmp_imm_u(IntCC::Equal, until_poll, 0);
        self.b.ins().brif(is_due, due, &[], goes_on, &[]);
        self.enter(due);
        self.poll();
        let is_spent = self.b.ins().icmp_imm_u(IntCC::Equal, left, 0);
        self.fail_if(is_spent, Status::Cut);
        self.b.ins().jump(goes_on, &[]);
        self.enter(goes_on);
    }

    /// Takes the place of the polls in a loop of quick rounds that goes from `low` up to `high`, or the other way.
    pub fn count_rounds(&mut self, table: TableLoop, low: Word, high: Word) {
        self.poll();
        let (high, left) = (self.b.ins().smax(low, high), self.b.use_var(table.rounds_left));
        let rounds = self.b.ins().isub(high, low);
        let is_spent = self.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, rounds, left);
        self.fail_if(is_spent, Status::Cut);
        let left = self.b.ins().isub(left, rounds);
        self.b.def_var(table.rounds_left, left);
    }

    /// Where the function would return.
    pub fn leave_cell(&mut self, table: TableLoop) {
        self.b.ins().jump(table.moves_done, &[]);
    }

    /// Closes the loop: stores the cell, and goes on to the next or returns.
    pub fn end_table(&mut self, table: TableLoop) {
        let (unsettled, stop) = (self.cold_block(), self.cold_block());
        self.enter(table.moves_done);
        self.conclude(table, unsettled);
        let has_listed = self.load(self.slots, self.slot_offset(Slot::IsUnsettled as usize));
        self.branch_if(has_listed, unsettled);
        self.b.ins().jump(table.concluded, &[]);

        self.enter(table.concluded);
        let value = self.b.use_var(table.count);
        if table.shape.step != Step::Score {
            let largest = self.slot(Slot::Largest as usize);
            let is_too_large = self.b.ins().icmp(IntCC::SignedGreaterThan, value, largest);
            self.branch_if(is_too_large, unsettled);
        }
        let (row, flags) = (self.slot(Slot::Row as usize), MemFlagsData::trusted());
        let own = self.along_row(table, row, table.here);
        match table.shape.cell_bytes {
            1 => self.b.ins().istore8(flags, value, own, 0),
            2 => self.b.ins().istore16(flags, value, own, 0),
            _ => self.b.ins().store(flags, value, own, 0),
        };

        let next = self.b.ins().iadd_imm_s(table.here, if table.shape.counts_down { -1 } else { 1 });
        self.b.def_var(table.along, next);
        let stamp = self.b.use_var(table.stamp);
        let stamp = self.b.ins().iadd_imm_u(stamp, 1);
        self.b.def_var(table.stamp, stamp);
        self.store(next, self.slots, field(table.shape.along));
        let (end, cursor) = (self.slot(Slot::End as usize), self.load(self.context, offsets::CURSOR));
        for (condition, a, b) in [(IntCC::NotEqual, cursor, table.cursor), (IntCC::Equal, next, end)] {
            let must_stop = self.b.ins().icmp(condition, a, b);
            self.branch_if(must_stop, stop);
        }
        self.b.ins().jump(table.next_cell, &[]);

        self.enter(unsettled);
        let partial = self.b.use_var(table.count);
        self.store(partial, self.slots, self.slot_offset(Slot::Partial as usize));
        self.set_unsettled(true);
        self.b.ins().jump(stop, &[]);
        self.enter(stop);
        let done = self.b.ins().iconst(I32, Status::Done as i64);
        self.b.ins().return_(&[done]);
    }

    /// Turns `count` into the cell's value.
    fn conclude(&mut self, table: TableLoop, unsettled: Block) {
        let count = self.b.use_var(table.count);
        let value = match table.shape.step {
            Step::Score => {
                let least = self.b.use_var(table.least);
                self.b.ins().smax(count, least)
            }
            Step::Outcome { .. } => count,
            Step::SmallMex => {
                let marks = self.b.ins().ushr_imm_u(count, i64::from(u64::BITS - CELL_MARKS));
                self.branch_if(marks, unsettled);
                let missing = self.b.ins().bnot(count);
                self.b.ins().ctz(missing)
            }
            Step::Mex => self.first_unstamped(table, unsettled),
        };
        self.b.def_var(table.count, value);
    }

    /// Reads the stamps eight at a time. The array ends in some that are never stamped.
    fn first_unstamped(&mut self, table: TableLoop, unsettled: Block) -> Word {
        let (stamps, zero) = (self.slot(Slot::Stamps as usize), self.int(0));
        let stamp = self.b.use_var(table.stamp);
        let all_stamped = self.b.ins().imul_imm_u(stamp, EACH_BYTE);
        if !table.shape.lists_marks {
            // A mark has been stamped if one of these bytes is zero, which the borrow from it shows.
            let marks =
                self.b.ins().load(I64, MemFlagsData::new().with_notrap(), stamps, first_mark(table.shape) as i32);
            let others = self.b.ins().bxor(marks, all_stamped);
            let (less, flipped) = (self.b.ins().iadd_imm_s(others, -EACH_BYTE), self.b.ins().bnot(others));
            let borrows = self.b.ins().band(less, flipped);
            let has_mark = self.b.ins().band_imm_s(borrows, EACH_BYTE << 7);
            self.branch_if(has_mark, unsettled);
        }
        let (scan, found) = (self.b.create_block(), self.b.create_block());
        let at = self.b.append_block_param(scan, I64);
        self.b.ins().jump(scan, &[zero.into()]);
        self.b.switch_to_block(scan);
        let address = self.b.ins().iadd(stamps, at);
        let eight = self.b.ins().load(I64, MemFlagsData::new().with_notrap(), address, 0);
        let (others, next) = (self.b.ins().bxor(eight, all_stamped), self.b.ins().iadd_imm_u(at, 8));
        self.b.ins().brif(others, found, &[], scan, &[next.into()]);
        self.b.seal_block(scan);
        self.enter(found);
        let bits = if cfg!(target_endian = "little") { self.b.ins().ctz(others) } else { self.b.ins().clz(others) };
        let bytes = self.b.ins().ushr_imm_u(bits, 3);
        self.b.ins().iadd(at, bytes)
    }

    /// Notes that a move goes to the runtime's list.
    pub fn note_listed_move(&mut self, table: TableLoop) {
        self.note_move(table);
        self.set_unsettled(true);
    }

    fn note_move(&mut self, table: TableLoop) {
        match table.shape.step {
            Step::Score => self.set(table.least, i64::MIN),
            Step::Outcome { misere: true } => self.set(table.count, 0),
            _ => {}
        }
    }

    /// Counts a move that earns `points`, and leaves the parts whose fields have these `atoms` and `words`.
    pub fn count_move(&mut self, table: TableLoop, points: Word, atoms: &[&Atom], words: &[Word]) {
        self.note_move(table);
        let (step, width) = (table.shape.step, table.fields.len());
        if matches!(step, Step::Outcome { .. }) && words.len() != width {
            return self.list_move(table, points, words);
        }
        let (unknown, counted) = (self.cold_block(), self.b.create_block());
        let mut sum = self.int(0);
        for (atoms, part) in atoms.chunks(width).zip(words.chunks(width)) {
            let address = self.cell_address(table, atoms, part, unknown);
            let number = self.read_cell(table, address, words.len() == width, unknown);
            sum = self.b.ins().bxor(sum, number);
        }
        self.take_step(table, points, sum, unknown);
        self.b.ins().jump(counted, &[]);

        self.enter(unknown);
        match step {
            Step::Score => self.set(table.count, UNKNOWN_SCORE),
            _ => self.list_move(table, points, words),
        }
        self.b.ins().jump(counted, &[]);
        self.enter(counted);
    }

    /// Counts a move that leaves `number`.
    fn take_step(&mut self, table: TableLoop, points: Word, number: Word, unknown: Block) {
        match table.shape.step {
            Step::Score => {
                let (worth, overflows) = self.b.ins().ssub_overflow(points, number);
                self.branch_if(overflows, unknown);
                let best = self.b.use_var(table.count);
                let best = self.b.ins().smax(best, worth);
                self.b.def_var(table.count, best);
            }
            Step::Outcome { .. } => {
                let (wins, goes_on) = (self.b.create_block(), self.next_block());
                self.b.ins().brif(number, goes_on, &[], wins, &[]);
                self.enter(wins);
                self.set(table.count, 1);
                self.set_unsettled(false);
                self.b.ins().jump(table.concluded, &[]);
                self.enter(goes_on);
            }
            Step::SmallMex => {
                let (one, reached) = (self.int(1), self.b.use_var(table.count));
                let bit = self.b.ins().ishl(one, number);
                let reached = self.b.ins().bor(reached, bit);
                self.b.def_var(table.count, reached);
            }
            Step::Mex => {
                let stamps = self.slot(Slot::Stamps as usize);
                let address = self.b.ins().iadd(stamps, number);
                let stamp = self.b.use_var(table.stamp);
                self.b.ins().istore8(MemFlagsData::trusted(), stamp, address, 0);
            }
        }
    }

    fn list_move(&mut self, table: TableLoop, points: Word, words: &[Word]) {
        self.set_unsettled(true);
        self.write_words_through(table.splits, points, words);
    }

    /// The address of a position's cell. It goes to `unknown` if there is none.
    fn cell_address(&mut self, table: TableLoop, atoms: &[&Atom], words: &[Word], unknown: Block) -> Word {
        let mut row = self.slot(Slot::Row as usize);
        for (at, &word) in words.iter().enumerate().filter(|&(at, _)| *atoms[at] != Atom::Temp(table.fields[at])) {
            let [low, len, stride] = [AxisSlot::Low, AxisSlot::Len, AxisSlot::Stride]
                .map(|slot| self.slot(Slot::COUNT + at * AxisSlot::COUNT + slot as usize));
            let offset = if table.shape.is_small { word } else { self.b.ins().isub(word, low) };
            let is_outside = self.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, offset, len);
            self.branch_if(is_outside, unknown);
            if at != table.shape.along {
                let before = self.b.ins().load(I64, unchanging(), self.slots, field(at));
                let change = self.b.ins().isub(word, before);
                let distance = self.b.ins().imul(change, stride);
                row = self.b.ins().iadd(row, distance);
            }
        }
        if let Some(other) = table.shape.wall {
            let (along, other, least) = (words[table.shape.along], words[other], self.slot(Slot::LeastLead as usize));
            let (ahead, behind) = if table.shape.counts_down { (other, along) } else { (along, other) };
            let lead = self.b.ins().isub(ahead, behind);
            let is_behind_wall = self.b.ins().icmp(IntCC::SignedLessThan, lead, least);
            self.branch_if(is_behind_wall, unknown);
        }
        self.along_row(table, row, words[table.shape.along])
    }

    fn along_row(&mut self, table: TableLoop, row: Word, word: Word) -> Word {
        let bytes = self.b.ins().ishl_imm_u(word, i64::from(table.shape.cell_bytes.ilog2()));
        if table.shape.counts_down { self.b.ins().isub(row, bytes) } else { self.b.ins().iadd(row, bytes) }
    }

    /// The number in a cell, of a part that `is_alone` or not. It goes to `unknown` if there is none.
    fn read_cell(&mut self, table: TableLoop, address: Word, is_alone: bool, unknown: Block) -> Word {
        let (Shape { step, cell_bytes, .. }, flags) = (table.shape, MemFlagsData::trusted());
        if step == Step::Score {
            // Later cells are not even marked as unknown.
            let row = self.slot(Slot::Row as usize);
            let own = self.along_row(table, row, table.here);
            let is_ahead = self.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, address, own);
            self.branch_if(is_ahead, unknown);
            let score = self.load(address, 0);
            let is_unknown = self.b.ins().icmp_imm_s(IntCC::Equal, score, UNKNOWN_SCORE);
            self.branch_if(is_unknown, unknown);
            return score;
        }
        let number = match cell_bytes {
            1 => self.b.ins().uload8(I64, flags, address, 0),
            _ => self.b.ins().uload16(I64, flags, address, 0),
        };
        // For a mex, a mark is counted like a number and looked for once, at the end. It stamps its own place or, since
        // a shift takes its count modulo 64, sets one of the top bits.
        if !is_alone || table.shape.lists_marks || matches!(step, Step::Outcome { .. }) {
            let is_mark = self.b.ins().icmp_imm_u(IntCC::UnsignedGreaterThanOrEqual, number, first_mark(table.shape));
            self.branch_if(is_mark, unknown);
        }
        number
    }

    fn set(&mut self, variable: Variable, value: i64) {
        let value = self.int(value);
        self.b.def_var(variable, value);
    }

    fn set_unsettled(&mut self, is_unsettled: bool) {
        let word = self.int(is_unsettled.into());
        self.store(word, self.slots, self.slot_offset(Slot::IsUnsettled as usize));
    }

    /// Where the data of a slot is, counting from the first after the fields.
    fn slot_offset(&self, index: usize) -> i32 {
        field(self.program.fields.len() + index)
    }

    /// A slot that the code does not change.
    fn slot(&mut self, index: usize) -> Word {
        let offset = self.slot_offset(index);
        self.b.ins().load(I64, unchanging(), self.slots, offset)
    }
}

/// Where the data of a field is.
fn field(at: usize) -> i32 {
    at as i32 * VALUE_SIZE + DATA
}

fn first_mark(shape: Shape) -> i64 {
    (1 << (8 * shape.cell_bytes)) - i64::from(CELL_MARKS)
}

/// For a load that may be moved, or shared with another.
fn unchanging() -> MemFlagsData {
    MemFlagsData::trusted().with_readonly().with_can_move()
}
