//! Runs the code that fills a table: see [`crate::table`].

use std::ops::Range;
use std::sync::Arc;

use lastmove_game::{Error, Kind, Outcome, Result, are_words};
use lastmove_ir::{Entry, Precision};
use lastmove_runtime::{Code, Context, Form, Tag, Value};

use super::Machine;
use super::call::{Input, word};
use crate::Compiled;
use crate::code::Purpose;
use crate::table::{Axis, AxisSlot, CELL_MARKS, Layout, Shape, SharedCells, Slot, Step, TableCell};

/// `result` is run on this many cells, and then `moves` is.
const RESULTS_AHEAD: usize = 256;
/// The stamps past the greatest number, at which the search for a mex ends.
const SPARE_STAMPS: usize = 8;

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
    code: Option<(Arc<Compiled>, Precision, Code)>,
}

impl Filler {
    /// `None` if there is no code for this step on such cells.
    pub fn new<C: TableCell>(layout: Layout, step: Step, most_listed: usize) -> Option<Self> {
        let (axes, along, cell_bytes) = (layout.axes(), layout.along(), size_of::<C>());
        let counts_down = axes[along].stride < 0;
        let suits = if step == Step::Score { cell_bytes == 8 } else { cell_bytes <= 2 && !counts_down };
        if !suits {
            return None;
        }
        let is_small = axes.iter().all(|axis| axis.low == 0 && axis.len <= 1 << 31);
        let mut slots = vec![Value::from(0i64); axes.len() + Slot::COUNT];
        for axis in axes {
            let described: [i64; AxisSlot::COUNT] = [axis.low, axis.len as i64, axis.stride as i64 * cell_bytes as i64];
            slots.extend(described.map(Value::from));
        }
        slots[axes.len() + Slot::LeastLead as usize] = layout.wall().map_or(0, |wall| wall.least_lead).into();
        let wall = layout.wall().map(|wall| wall.field);
        let stamps = if step == Step::Mex { vec![0; (1 << (8 * cell_bytes)) + SPARE_STAMPS] } else { Vec::new() };
        let (shape, position) =
            (Shape { step, cell_bytes, along, counts_down, is_small, lists_marks: false, wall }, vec![0; axes.len()]);
        Some(Self { layout, shape, most_listed, position, slots, stamps, stamp: 0, code: None })
    }

    pub fn step(&self) -> Step {
        self.shape.step
    }

    fn list_marks(&mut self, lists_marks: bool) {
        if std::mem::replace(&mut self.shape.lists_marks, lists_marks) != lists_marks {
            self.code = None;
        }
    }

    fn slot(&mut self, slot: Slot) -> &mut Value {
        &mut self.slots[self.position.len() + slot as usize]
    }

    /// The largest number that the code may store.
    fn largest(&self) -> i64 {
        match self.shape.step {
            Step::Score => i64::MAX,
            Step::SmallMex => Step::LARGEST_SMALL.into(),
            _ => (1 << (8 * self.shape.cell_bytes)) - 1 - i64::from(CELL_MARKS),
        }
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
        *self.slot(Slot::Stamps) = self.stamps.as_mut_ptr().expose_provenance().into();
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
        filler.list_marks(false);
        // The code reads any cell of the layout, or for scores only those before its own.
        let address = cells.address(if filler.shape.step == Step::Score { end } else { filler.layout.cells() });
        filler.layout.locate(own, &mut filler.position);
        // `result` is known not to end the game from `own` up to here.
        let mut playing = own;
        while own < end {
            if let skipped @ 1.. = filler.layout.behind_wall(&filler.position).min(end - own) {
                filler.layout.advance(&mut filler.position, skipped);
                own += skipped;
                continue;
            }
            if playing <= own {
                playing = own + self.playing(filler, end - own)?;
            }
            let unsettled = if playing == own {
                match self.call(Entry::Result, Input::Words(&filler.position), None, Context::outcome) {
                    Ok(Some(Some(outcome))) => Some(Unsettled::Over(outcome, self.context.final_points())),
                    _ => Some(Unsettled::Failed),
                }
            } else {
                let (count, largest) =
                    (filler.layout.left_in_row(&filler.position).min(playing - own), filler.largest());
                let (filled, unsettled) = self.run_row(filler, address + own * size_of::<C>(), count, largest)?;
                filler.layout.advance(&mut filler.position, filled);
                own += filled;
                unsettled
            };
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

    /// Runs the moves of one cell, and stores nothing. `None` if the game is over there, or the code has failed.
    pub fn sift_moves<'a, C: TableCell>(
        &'a mut self,
        filler: &'a mut Filler,
        cells: &[C],
        own: usize,
    ) -> Result<Option<Sifted<'a>>> {
        assert!(size_of::<C>() == filler.shape.cell_bytes && matches!(filler.step(), Step::Outcome { .. } | Step::Mex));
        filler.list_marks(true);
        let address = cells[..filler.layout.cells()].as_ptr().expose_provenance();
        assert!(own < filler.layout.cells());
        filler.layout.locate(own, &mut filler.position);
        if self.playing(filler, 1)? == 0 {
            return Ok(None);
        }
        // Every number is larger than -1.
        Ok(match self.run_row(filler, address + own * size_of::<C>(), 1, -1)? {
            (_, Some(Unsettled::Counted(partial, listed))) => {
                let is_won = filler.step() != Step::Mex && partial == 1;
                Some(Sifted { is_won, stamps: &filler.stamps, stamp: filler.stamp, listed })
            }
            _ => None,
        })
    }

    /// How many of the next `count` cells come before one at which `result` ends the game or fails. It may say fewer,
    /// but not none.
    fn playing(&mut self, filler: &Filler, count: usize) -> Result<usize> {
        if !self.has[Entry::Result as usize] {
            return Ok(count);
        }
        let (compiled, count) = (self.compiled.clone(), count.min(RESULTS_AHEAD));
        let fields = &compiled.program().fields[..];
        let Some(result) = self.direct(Entry::Result, fields)? else { return Ok(0) };
        let mut position = filler.position.clone();
        for cell in 0..count {
            if !self.enter_words(result, fields, &position) || self.slots[0].tag() != Tag::None {
                return Ok(cell);
            }
            filler.layout.advance(&mut position, 1);
        }
        Ok(count)
    }

    /// The table's code, which makes the bet that the machine's own `moves` does. The machine is made ready to run it.
    fn table_code(&mut self, filler: &mut Filler) -> Result<Code> {
        self.prepare(Entry::Moves)?;
        let precision = self.code[Entry::Moves as usize].map_or(Precision::Word, |(_, precision)| precision);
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
                let code = self.compiled.code(Entry::Moves, precision, Purpose::Table(filler.shape), &self.budget)?;
                filler.code = Some((self.compiled.clone(), precision, code));
                Ok(code)
            }
        }
    }

    /// Runs the code on at most `count` cells of a row, from the filler's position, whose cell is at the address `own`.
    /// It gives how many were filled, and what has stopped it at the next.
    fn run_row(
        &mut self,
        filler: &mut Filler,
        own: usize,
        count: usize,
        largest: i64,
    ) -> Result<(usize, Option<Unsettled<'_>>)> {
        let code = self.table_code(filler)?;
        if self.measure_stack().is_err() {
            return Ok((0, Some(Unsettled::Failed)));
        }
        let Shape { along, counts_down, cell_bytes, .. } = filler.shape;
        let (first, sign, count) =
            (filler.position[along], if counts_down { -1 } else { 1 }, filler.take_stamps(count));
        let fields = self.compiled.program().fields.iter().zip(&filler.position);
        filler.slots.iter_mut().zip(fields).for_each(|(slot, field)| *slot = word(field));
        *filler.slot(Slot::Row) = (own as i64).wrapping_sub(first.wrapping_mul(sign * cell_bytes as i64)).into();
        *filler.slot(Slot::End) = first.wrapping_add(sign * count as i64).into();
        *filler.slot(Slot::Largest) = largest.into();
        *filler.slot(Slot::IsUnsettled) = 0i64.into();
        self.context.begin_moves(Form::Words, filler.most_listed);

        std::mem::swap(&mut self.slots, &mut filler.slots);
        let entered = self.enter(code).inspect_err(|&status| drop(self.context.error(status)));
        std::mem::swap(&mut self.slots, &mut filler.slots);
        self.context.finish();

        let number = |slot: &Value| slot.words()[1] as i64;
        let filled = number(&filler.slots[along]).wrapping_sub(first).unsigned_abs() as usize;
        if filler.step() == Step::Mex {
            filler.stamp -= count.saturating_sub(filled + 1) as u8;
        }
        let unsettled = match entered {
            Err(_) => Some(Unsettled::Failed),
            Ok(()) if number(filler.slot(Slot::IsUnsettled)) == 0 => None,
            Ok(()) => Some(Unsettled::Counted(number(filler.slot(Slot::Partial)), self.context.word_moves())),
        };
        Ok((filled, unsettled))
    }
}
