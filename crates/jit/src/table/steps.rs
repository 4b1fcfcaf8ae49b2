//! The code of a table's step at each `yield`, and of what the steps come to.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData};
use lastmove_ir::Interval;

use super::hoisting::{constant, offset};
use super::{AxisSlot, CELL_MARKS, Doubt, LARGEST_SCORE, Pause, Shape, Slot, Step, TableLoop, UNKNOWN_SCORE};
use crate::emitter::{Emitter, Operand, Word};

const EACH_BYTE: i64 = 0x0101_0101_0101_0101;

impl Emitter<'_> {
    /// Turns `count` into the cell's value.
    pub(super) fn conclude(&mut self, table: TableLoop, unsettled: Block) {
        let count = self.b.use_var(table.count);
        let value = match table.shape.step {
            Step::Score => {
                let least = self.b.use_var(table.least);
                let score = self.better(least, count);
                let is_too_low = self.b.ins().icmp_imm_s(IntCC::SignedLessThan, score, -LARGEST_SCORE);
                self.branch_if(is_too_low, unsettled);
                score
            }
            Step::Outcome { .. } | Step::Trace => count,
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

    /// The greater of two worths, of which the first is often known to be the least of all.
    fn better(&mut self, a: Word, b: Word) -> Word {
        if constant(self.b.func, a) == Some(i64::MIN) { b } else { self.b.ins().smax(a, b) }
    }

    /// Reads the stamps eight at a time. The array ends in some that are never stamped.
    fn first_unstamped(&mut self, table: TableLoop, unsettled: Block) -> Word {
        let (stamps, zero) = (self.slot(Slot::Stamps), self.int(0));
        let stamp = self.b.use_var(table.stamp);
        let all_stamped = self.b.ins().imul_imm_u(stamp, EACH_BYTE);
        // A mark has been stamped if one of these bytes is zero, which the borrow from it shows.
        let marks = self.b.ins().load(I64, MemFlagsData::new().with_notrap(), stamps, table.shape.first_mark() as i32);
        let others = self.b.ins().bxor(marks, all_stamped);
        let (less, flipped) = (self.b.ins().iadd_imm_s(others, -EACH_BYTE), self.b.ins().bnot(others));
        let borrows = self.b.ins().band(less, flipped);
        let has_mark = self.b.ins().band_imm_s(borrows, EACH_BYTE << 7);
        self.branch_if(has_mark, unsettled);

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
        self.set_pause(Pause::Counted);
    }

    fn note_move(&mut self, table: TableLoop) {
        match table.shape.step {
            Step::Score => self.set(table.least, i64::MIN),
            Step::Outcome { misere: true } => self.set(table.count, 0),
            _ => {}
        }
    }

    /// Counts a move that earns `points`, and leaves the parts whose fields are these `words`. Of each of those,
    /// `are_kept` says whether it is sure to be as it was.
    pub fn count_move(&mut self, table: TableLoop, points: Operand, are_kept: &[bool], words: &[Word]) {
        self.note_move(table);
        let (step, width) = (table.shape.step, table.fields.len());
        if matches!(step, Step::Outcome { .. } | Step::Trace) && words.len() != width {
            return if self.bail().is_some() { self.give_up() } else { self.list_move(table, points, words) };
        }
        let bail = self.bail().filter(|_| !table.shape.sifts);
        let unknown = bail.unwrap_or_else(|| self.cold_block());
        let mut sum = self.int(0);
        for (are_kept, part) in are_kept.chunks(width).zip(words.chunks(width)) {
            let address = self.cell_address(table, are_kept, part, self.bail().unwrap_or(unknown));
            let address = self.unless_masked(address, |this| this.along_row(table, table.row, table.here));
            let stored = match self.is_previous(table, are_kept, part) {
                true => self.b.use_var(table.previous),
                false => self.load_cell(table, address, unknown),
            };
            let number = self.number_in_cell(table, [address, stored], words.len() == width, unknown);
            sum = self.b.ins().bxor(sum, number);
        }
        let sum = self.unless_masked(sum, |this| this.int(step.idle_number().unwrap_or(0)));
        self.take_step(table, points, sum, unknown);
        if bail.is_some() {
            return;
        }
        let counted = self.b.create_block();
        self.b.ins().jump(counted, &[]);

        self.enter(unknown);
        self.doubt(Doubt::Nested);
        match step {
            Step::Score => self.set(table.count, UNKNOWN_SCORE),
            _ => self.list_move(table, points, words),
        }
        self.end_doubt(Doubt::Nested);
        self.b.ins().jump(counted, &[]);
        self.enter(counted);
    }

    /// Counts a move that leaves `number`.
    fn take_step(&mut self, table: TableLoop, points: Operand, number: Word, unknown: Block) {
        match table.shape.step {
            Step::Score => {
                let worth = if points.values.is_within(Interval::new(-LARGEST_SCORE, LARGEST_SCORE)) {
                    self.b.ins().isub(points.data, number)
                } else {
                    let (worth, overflows) = self.b.ins().ssub_overflow(points.data, number);
                    self.branch_if(overflows, unknown);
                    worth
                };
                let best = self.b.use_var(table.count);
                let best = self.better(best, worth);
                self.b.def_var(table.count, best);
            }
            Step::Outcome { .. } => {
                let (wins, goes_on) = (self.b.create_block(), self.next_block());
                self.b.ins().brif(number, goes_on, &[], wins, &[]);
                self.enter(wins);
                self.set(table.count, 1);
                if self.bail().is_none() {
                    self.set_pause(Pause::Untouched);
                }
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
                let stamps = self.slot(Slot::Stamps);
                let address = self.b.ins().iadd(stamps, number);
                let stamp = self.b.use_var(table.stamp);
                self.b.ins().istore8(MemFlagsData::trusted(), stamp, address, 0);
            }
            Step::Trace => {
                let (next, end) = (self.b.use_var(table.trace), self.slot(Slot::TraceEnd));
                let is_full = self.b.ins().icmp(IntCC::Equal, next, end);
                self.cut_if(is_full);
                let own = self.along_row(table, table.row, table.here);
                self.b.ins().istore32(MemFlagsData::trusted(), own, next, 0);
                self.b.ins().istore32(MemFlagsData::trusted(), number, next, size_of::<u32>() as i32);
                self.increase(table.trace, size_of::<[u32; 2]>() as i64);
                self.increase(table.count, 1);
            }
        }
    }

    fn list_move(&mut self, table: TableLoop, points: Operand, words: &[Word]) {
        self.set_pause(Pause::Counted);
        self.write_words_through(table.splits, points.data, words);
    }

    /// The address of a position's cell. It goes to `unknown` if there is none.
    fn cell_address(&mut self, table: TableLoop, are_kept: &[bool], words: &[Word], unknown: Block) -> Word {
        let mut row = table.row;
        for (at, &word) in words.iter().enumerate().filter(|&(at, _)| !are_kept[at]) {
            let [low, len, stride] = [AxisSlot::Low, AxisSlot::Len, AxisSlot::Stride].map(|slot| self.axis(at, slot));
            let offset = if table.shape.is_from_zero { word } else { self.b.ins().isub(word, low) };
            let is_outside = self.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, offset, len);
            self.branch_if(is_outside, unknown);
            if at != table.shape.along {
                let change = self.b.ins().isub(word, self.state.table_fields[at]);
                let distance = self.b.ins().imul(change, stride);
                row = self.b.ins().iadd(row, distance);
            }
        }
        if let Some(other) = table.shape.wall {
            let (along, other, least) = (words[table.shape.along], words[other], self.slot(Slot::LeastLead));
            let (ahead, behind) = if table.shape.counts_down { (other, along) } else { (along, other) };
            let lead = self.b.ins().isub(ahead, behind);
            let is_behind_wall = self.b.ins().icmp(IntCC::SignedLessThan, lead, least);
            self.branch_if(is_behind_wall, unknown);
        }
        self.along_row(table, row, words[table.shape.along])
    }

    pub(super) fn along_row(&mut self, table: TableLoop, row: Word, word: Word) -> Word {
        let bytes = self.b.ins().ishl_imm_u(word, i64::from(table.shape.cell_bytes.ilog2()));
        if table.shape.counts_down { self.b.ins().isub(row, bytes) } else { self.b.ins().iadd(row, bytes) }
    }

    /// Whether the position is that of the cell before this one, and the code has its value at hand.
    fn is_previous(&self, table: TableLoop, are_kept: &[bool], words: &[Word]) -> bool {
        let Shape { along, .. } = table.shape;
        let is_in_row = are_kept.iter().enumerate().all(|(at, &is_kept)| is_kept || at == along);
        let is_next_to_it = offset(self.b.func, words[along], table.here) == Some(-table.shape.step_along());
        self.bail().is_some() && table.shape.has_previous() && is_in_row && is_next_to_it
    }

    /// What a cell holds. It goes to `unknown` if that means nothing. To a trace, a cell holds its address.
    fn load_cell(&mut self, table: TableLoop, address: Word, unknown: Block) -> Word {
        match (table.shape.step, table.shape.cell_bytes) {
            (Step::Trace, _) => address,
            (Step::Score, _) => {
                // Later cells are not even marked as unknown.
                let own = self.along_row(table, table.row, table.here);
                let is_ahead = self.b.ins().icmp(IntCC::SignedGreaterThanOrEqual, address, own);
                self.branch_if(is_ahead, unknown);
                self.load(address, 0)
            }
            (_, 1) => self.b.ins().uload8(I64, MemFlagsData::trusted(), address, 0),
            _ => self.b.ins().uload16(I64, MemFlagsData::trusted(), address, 0),
        }
    }

    /// The number in the cell of a part that `is_alone` or not. It goes to `unknown` if there is none.
    fn number_in_cell(
        &mut self,
        table: TableLoop,
        [address, mut number]: [Word; 2],
        is_alone: bool,
        unknown: Block,
    ) -> Word {
        let step = table.shape.step;
        if step == Step::Score {
            let is_unknown = self.b.ins().icmp_imm_s(IntCC::SignedGreaterThan, number, LARGEST_SCORE);
            self.branch_if(is_unknown, unknown);
        }
        if matches!(step, Step::Score | Step::Trace) {
            return number;
        }
        if table.shape.sifts && step == Step::Mex && is_alone {
            number = self.unless_pending(table, address, number);
        }
        // For a mex, a mark is counted like a number and looked for once, at the end. It stamps its own place or, since
        // a shift takes its count modulo 64, sets one of the top bits.
        if !is_alone || table.shape.sifts || matches!(step, Step::Outcome { .. }) {
            let is_mark = self.b.ins().icmp_imm_u(IntCC::SignedGreaterThanOrEqual, number, table.shape.first_mark());
            self.branch_if(is_mark, unknown);
        }
        number
    }

    /// The number, unless its cell is pending. That stamps a place before the array, as far before it as the cell is
    /// before this one. Such moves are many and follow no pattern, so this takes no branch.
    fn unless_pending(&mut self, table: TableLoop, address: Word, number: Word) -> Word {
        let (own, pending) = (self.along_row(table, table.row, table.here), self.slot(Slot::Pending));
        let (distance, bound) = (self.b.ins().isub(address, own), self.b.ins().bnot(pending));
        let is_pending = self.b.ins().icmp(IntCC::UnsignedGreaterThan, distance, bound);
        let cells = self.b.ins().sshr_imm_u(distance, i64::from(table.shape.cell_bytes.ilog2()));
        self.b.ins().select(is_pending, cells, number)
    }
}
