//! Runs the code that fills a table: see [`crate::table`].

use std::ops::Range;
use std::sync::Arc;

use lastmove_game::{Error, Kind, Outcome, Result, are_words};
use lastmove_ir::{Entry, Precision};
use lastmove_runtime::{Code, Context, Form, Value};

use super::Machine;
use super::call::{Input, word};
use crate::Compiled;
use crate::code::Purpose;
use crate::table::{Axis, AxisSlot, Copies, Layout, Pause, Shape, SharedCells, Slot, Step, TableCell};

/// The most moves that are traced by one call, so that they stay in the cache.
const MOST_TRACED: usize = 1 << 13;
/// The stamps past the greatest number, at which the search for a mex ends.
const SPARE_STAMPS: usize = 8;
/// The stamps before that of the number 0, one for each pending cell.
const PENDING_STAMPS: usize = Filler::MOST_PENDING;
/// A smaller table is filled sooner than a lean copy of the rules is compiled.
const LEAST_LEAN: usize = 1 << 9;
/// The fewest cells in a row that pay for checks at both its ends, and the most that those hold for.
const LONG_ROW: Range<u64> = 8..1 << 31;

/// What one thread needs to fill a table, beside its machine.
pub struct Filler {
    layout: Layout,
    shape: Shape,
    /// The most moves of one cell that may go to the runtime's list.
    most_listed: usize,
    /// The position of the cell in hand.
    position: Vec<i64>,
    slots: Vec<Value>,
    stamps: Vec<u8>,
    /// The greatest in `stamps`.
    stamp: u8,
    /// For [`Step::Trace`], room for the low bits of the addresses of each move's two cells.
    trace: Vec<[u32; 2]>,
    code: Option<(Arc<Compiled>, Precision, Code)>,
}

impl Filler {
    /// The most cells that can be pending in [`Machine::sift_moves`].
    pub const MOST_PENDING: usize = 256;

    /// `None` if there is no code for this step on such cells.
    pub fn new<C: TableCell>(layout: Layout, step: Step, most_listed: usize) -> Option<Self> {
        let (axes, along, cell_bytes) = (layout.axes(), layout.along(), size_of::<C>());
        let counts_down = axes[along].stride < 0;
        let suits = match step {
            Step::Score => cell_bytes == 8,
            Step::Trace => cell_bytes <= 4 && u32::try_from(layout.cells() * cell_bytes).is_ok(),
            _ => cell_bytes <= 2,
        };
        if !suits {
            return None;
        }
        let is_small = axes.iter().all(|axis| axis.low >= 0 && axis.low as u64 + axis.len <= 1 << 31);
        // The parts of a box of scores should share their code.
        let is_from_zero = step != Step::Score && axes.iter().all(|axis| axis.low == 0);
        let copies = match layout.cells() {
            ..LEAST_LEAN => Copies::Careful,
            _ if LONG_ROW.contains(&axes[along].len) => Copies::LeanRows,
            _ => Copies::LeanCells,
        };
        let mut slots = vec![Value::from(0i64); axes.len() + Slot::COUNT];
        for axis in axes {
            let described: [i64; AxisSlot::COUNT] =
                [axis.low, axis.len as i64, axis.stride as i64 * cell_bytes as i64, axis.word(0)];
            slots.extend(described.map(Value::from));
        }
        slots[axes.len() + Slot::LeastLead as usize] = layout.wall().map_or(0, |wall| wall.least_lead).into();
        let wall = layout.wall().map(|wall| wall.field);
        let stamps =
            vec![0; if step == Step::Mex { PENDING_STAMPS + (1 << (8 * cell_bytes)) + SPARE_STAMPS } else { 0 }];
        let trace = vec![[0; 2]; if step == Step::Trace { MOST_TRACED } else { 0 }];
        let (outer, position) = (layout.outer(), vec![0; axes.len()]);
        let shape =
            Shape { step, cell_bytes, along, counts_down, outer, is_small, is_from_zero, sifts: false, copies, wall };
        Some(Self { layout, shape, most_listed, position, slots, stamps, stamp: 0, trace, code: None })
    }

    pub fn step(&self) -> Step {
        self.shape.step
    }

    fn set_sifting(&mut self, sifts: bool) {
        if std::mem::replace(&mut self.shape.sifts, sifts) != sifts {
            self.code = None;
        }
    }

    fn slot(&mut self, slot: Slot) -> &mut Value {
        &mut self.slots[self.position.len() + slot as usize]
    }

    fn number(&mut self, slot: Slot) -> i64 {
        number(self.slot(slot))
    }

    /// Takes new stamps for up to `count` cells, and says for how many.
    fn take_stamps(&mut self, count: usize) -> usize {
        if self.shape.step != Step::Mex {
            return count;
        }
        if self.stamp == u8::MAX {
            self.stamps.fill(0);
            self.stamp = 0;
        }
        let count = count.min((u8::MAX - self.stamp).into());
        *self.slot(Slot::Stamps) = (self.stamps.as_mut_ptr().expose_provenance() + PENDING_STAMPS).into();
        *self.slot(Slot::Stamp) = (i64::from(self.stamp) + 1).into();
        self.stamp += count as u8;
        count
    }
}

/// Why the code has not settled a cell.
pub enum Unsettled<'a> {
    /// `result` says that the game is over, with these points if it is for points.
    Over(Outcome, i64),
    /// The moves that it counted come to this, and it has listed the others.
    Counted(i64, &'a [i64]),
    /// The rules failed or did not end. An ordinary call can say why.
    Failed,
}

/// The moves of one position, of which those to a known number are counted.
pub struct Sifted<'a> {
    /// For [`Step::Outcome`].
    pub is_won: bool,
    /// For [`Step::Mex`]: a move reaches each number whose place in `stamps` holds `stamp`.
    pub stamps: &'a [u8],
    pub stamp: u8,
    /// Likewise for the cells just before this one, of which only the pending ones can be stamped.
    pub pending: &'a [u8],
    /// The other moves, as [`Machine::word_moves`] writes them.
    pub listed: &'a [i64],
}

impl Machine {
    /// Fills a range of cells in order. One that the code cannot settle gets what `settle` gives, and the pass ends
    /// there if that is `None`. It returns the first cell that is not filled.
    pub fn fill_cells<C: TableCell>(
        &mut self,
        filler: &mut Filler,
        cells: SharedCells<C>,
        Range { start: mut own, end }: Range<usize>,
        mut settle: impl FnMut(usize, Unsettled) -> Option<C>,
    ) -> Result<usize> {
        assert!(size_of::<C>() == filler.shape.cell_bytes && end <= filler.layout.cells());
        filler.set_sifting(false);
        // The code reads any cell of the layout, or for scores only those before its own.
        let address = cells.address(if filler.shape.step == Step::Score { end } else { filler.layout.cells() });
        filler.layout.locate(own, &mut filler.position);
        while own < end {
            if let skipped @ 1.. = filler.layout.behind_wall(&filler.position).min(end - own) {
                filler.layout.advance(&mut filler.position, skipped);
                own += skipped;
                continue;
            }
            let (filled, unsettled) = self.run(filler, address + own * size_of::<C>(), end - own)?;
            own += filled;
            if let Some(unsettled) = unsettled {
                let Some(value) = settle(own, unsettled) else { break };
                cells.set(own, value);
                filler.layout.advance(&mut filler.position, 1);
                own += 1;
            }
            self.budget.check()?;
        }
        Ok(own)
    }

    /// Runs the moves of one cell, and stores nothing. So many cells just before it are `pending`: a mex notes the moves to
    /// those, whatever they hold. `None` if the game is over there, or the code has failed.
    pub fn sift_moves<'a, C: TableCell>(
        &'a mut self,
        filler: &'a mut Filler,
        cells: &[C],
        own: usize,
        pending: usize,
    ) -> Result<Option<Sifted<'a>>> {
        assert!(size_of::<C>() == filler.shape.cell_bytes && matches!(filler.step(), Step::Outcome { .. } | Step::Mex));
        assert!(own < filler.layout.cells() && pending <= Filler::MOST_PENDING);
        filler.set_sifting(true);
        let address = cells[..filler.layout.cells()].as_ptr().expose_provenance();
        filler.layout.locate(own, &mut filler.position);
        *filler.slot(Slot::Pending) = (pending * size_of::<C>()).into();
        let (_, Some(Unsettled::Counted(partial, listed))) = self.run(filler, address + own * size_of::<C>(), 1)?
        else {
            return Ok(None);
        };
        let (pending, stamps) = filler.stamps.split_at_checked(PENDING_STAMPS).unwrap_or_default();
        let is_won = filler.step() != Step::Mex && partial == 1;
        Ok(Some(Sifted { is_won, stamps, stamp: filler.stamp, pending, listed }))
    }

    /// Gives each of `cells`, which begin with the layout's cell `first`, its number of moves. It returns how many it has
    /// filled, and each of their moves as the cell that it is from and the one that it leads to.
    ///
    /// It stops early where it likes, and at a cell with anything but plain moves within the layout.
    pub fn trace_cells<'a, C: TableCell>(
        &mut self,
        filler: &'a mut Filler,
        first: usize,
        cells: &mut [C],
    ) -> Result<(usize, &'a [[u32; 2]])> {
        assert!(size_of::<C>() == filler.shape.cell_bytes && filler.step() == Step::Trace);
        assert!(!cells.is_empty() && first + cells.len() <= filler.layout.cells() && filler.layout.wall().is_none());
        filler.layout.locate(first, &mut filler.position);
        let room = filler.trace.as_mut_ptr_range();
        let (own, start) = (cells.as_mut_ptr().expose_provenance(), room.start.expose_provenance());
        (*filler.slot(Slot::Trace), *filler.slot(Slot::TraceEnd)) = (start.into(), room.end.addr().into());
        let (filled, _) = self.run(filler, own, cells.len())?;

        let count = (filler.number(Slot::Trace) as usize - start) / size_of::<[u32; 2]>();
        let (moves, origin) = (&mut filler.trace[..count], own.wrapping_sub(first * size_of::<C>()) as u32);
        for cell in moves.as_flattened_mut() {
            *cell = cell.wrapping_sub(origin) / size_of::<C>() as u32;
        }
        Ok((filled, moves))
    }

    /// The table's code, which makes the bet that the machine's own rules do. The machine is made ready to run it.
    fn table_code(&mut self, filler: &mut Filler) -> Result<Code> {
        self.prepare(Entry::Moves)?;
        let is_exact = self.has_outgrown_a_word(Entry::Moves) || self.has_outgrown_a_word(Entry::Result);
        let precision = if is_exact { Precision::Exact } else { Precision::Word };
        match &filler.code {
            Some((compiled, made, code)) if *made == precision && Arc::ptr_eq(compiled, &self.compiled) => Ok(*code),
            _ => {
                let program = self.compiled.program();
                assert!(are_words(&program.fields) && program.fields.len() == filler.position.len());
                let is_no_bool = |axis: &Axis| axis.low < 0 || axis.low as u64 + axis.len > 2;
                let mut axes = program.fields.iter().zip(filler.layout.axes());
                if let Some((field, _)) = axes.find(|(field, axis)| field.kind == Kind::Bool && is_no_bool(axis)) {
                    return Err(Error::Input(format!(
                        "`{}` is a bool, so a table holds only 0 and 1 for it",
                        field.name
                    )));
                }
                assert_eq!(program.scores, filler.step() == Step::Score);
                let purpose = Purpose::Table(filler.shape);
                let code = self.compiled.for_table().code(Entry::Moves, precision, purpose, &self.budget)?;
                filler.code = Some((self.compiled.clone(), precision, code));
                Ok(code)
            }
        }
    }

    /// Runs the code on at most `count` cells from the filler's position, whose cell is at the address `own`. It moves
    /// the position on, and gives how many cells were filled and what has stopped it at the next.
    fn run(&mut self, filler: &mut Filler, own: usize, count: usize) -> Result<(usize, Option<Unsettled<'_>>)> {
        let code = self.table_code(filler)?;
        if self.measure_stack().is_err() {
            return Ok((0, Some(Unsettled::Failed)));
        }
        let Shape { along, cell_bytes, .. } = filler.shape;
        let (first, sign) = (filler.position[along], filler.shape.step_along());
        let count = filler.take_stamps(filler.layout.left_in_run(&filler.position).min(count));
        let in_row = filler.layout.left_in_row(&filler.position).min(count);
        let fields = self.compiled.program().fields.iter().zip(&filler.position);
        filler.slots.iter_mut().zip(fields).for_each(|(slot, field)| *slot = word(field));
        let along_row = |word: i64| word.wrapping_mul(sign * cell_bytes as i64);
        *filler.slot(Slot::Row) = (own as i64).wrapping_sub(along_row(first)).into();
        *filler.slot(Slot::End) = first.wrapping_add(sign * in_row as i64).into();
        *filler.slot(Slot::Left) = (count - in_row).into();
        *filler.slot(Slot::Pause) = (Pause::Untouched as i64).into();
        self.context.begin_moves(Form::Words, filler.most_listed);

        std::mem::swap(&mut self.slots, &mut filler.slots);
        let entered = self.enter(code).inspect_err(|&status| drop(self.context.error(status)));
        std::mem::swap(&mut self.slots, &mut filler.slots);
        self.context.finish();

        filler.position.iter_mut().zip(&filler.slots).for_each(|(field, slot)| *field = number(slot));
        let reached = filler.number(Slot::Row).wrapping_add(along_row(filler.position[along]));
        let filled = (reached as usize - own) >> cell_bytes.ilog2();
        filler.layout.wrap(&mut filler.position);
        if filler.step() == Step::Mex {
            filler.stamp -= count.saturating_sub(filled + 1) as u8;
        }
        let unsettled = match filler.number(Slot::Pause) {
            _ if entered.is_err() => Some(Unsettled::Failed),
            pause if pause == Pause::Untouched as i64 => None,
            pause if pause == Pause::Over as i64 => Some(self.ending(&filler.position)),
            _ => Some(Unsettled::Counted(filler.number(Slot::Partial), self.context.word_moves())),
        };
        Ok((filled, unsettled))
    }

    /// How the game ends at a position where it is over.
    fn ending(&mut self, position: &[i64]) -> Unsettled<'static> {
        match self.call(Entry::Result, Input::Words(position), None, Context::outcome) {
            Ok(Some(Some(outcome))) => Unsettled::Over(outcome, self.context.final_points()),
            _ => Unsettled::Failed,
        }
    }
}

fn number(slot: &Value) -> i64 {
    slot.words()[1] as i64
}
