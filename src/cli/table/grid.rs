//! A table of two integer fields, with the first going down and the second across.

use std::io::Write;

use itertools::{Itertools, MinMaxResult};
use lastmove_game::{Budget, Goal, Outcome, Position, Reservation};
use lastmove_solve::Answer;

use super::Axis;
use crate::cli::rows::{Rows, Verdict, align};
use crate::cli::streams::{FAINT, Output};
use crate::cli::{Result, words};

/// Whether the grid is small enough to hold until the width of its cells is known.
pub fn fits(down: &Axis, across: &Axis) -> bool {
    let length = |axis: &Axis| axis.values.end().abs_diff(*axis.values.start());
    length(down).saturating_mul(length(across)) <= 1 << 24
}

struct Cell {
    down: i64,
    across: i64,
    answer: Answer,
}

pub struct Grid {
    out: Output,
    fields: [usize; 2],
    corner: String,
    goal: Goal,
    cells: Vec<Cell>,
    memory: Reservation,
}

impl Grid {
    pub fn new(out: Output, down: &Axis, across: &Axis, goal: Goal, budget: &Budget) -> Self {
        let (fields, corner) = ([down.index, across.index], format!("{}↓ {}→", down.name, across.name));
        Self { out, fields, corner, goal, cells: Vec::new(), memory: budget.reservation() }
    }

    fn push_cell(&self, line: &mut Vec<u8>, answer: Answer, width: usize) {
        let mut digits = itoa::Buffer::new();
        let text = match (answer.grundy.filter(|_| self.goal == Goal::Grundy), answer.outcome) {
            (Some(value), _) => digits.format(value),
            (None, Outcome::Win) => ".",
            (None, Outcome::Loss) => "L",
            (None, Outcome::Draw) => "D",
        };
        line.resize(line.len() + 1 + width - text.len(), b' ');
        match answer.outcome {
            Outcome::Win => line.extend_from_slice(text.as_bytes()),
            outcome => self.out.push_painted(line, words::style(outcome), text),
        }
    }
}

impl Rows for Grid {
    fn row(&mut self, question: &Position, verdict: Verdict) -> Result<()> {
        if let ([Some(down), Some(across)], Some((answer, _))) = (self.fields.map(|at| question[at].word()), verdict) {
            self.memory.make_room(&mut self.cells, 1)?;
            self.cells.push(Cell { down, across, answer });
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        let cells = std::mem::take(&mut self.cells);
        let (first, last) = match cells.iter().map(|cell| cell.across).minmax() {
            MinMaxResult::NoElements => return Ok(()),
            MinMaxResult::OneElement(only) => (only, only),
            MinMaxResult::MinMax(first, last) => (first, last),
        };
        let digits = |number: i128| number.to_string().len();
        let largest = cells.iter().filter_map(|cell| cell.answer.grundy).max().unwrap_or(0);
        let width = digits(first.into()).max(digits(last.into())).max(digits(largest.into()));
        let ends = [&cells[0], &cells[cells.len() - 1]].map(|cell| digits(cell.down.into()));
        let margin = self.corner.chars().count().max(ends[0]).max(ends[1]);

        let labels = (first..=last).map(|across| format!(" {across:width$}")).join("");
        writeln!(self.out, "{}", self.out.paint(FAINT, format!("{:>margin$}{labels}", self.corner)))?;
        let mut line = Vec::new();
        for row in cells.chunk_by(|a, b| a.down == b.down) {
            line.clear();
            write!(line, "{}", row[0].down)?;
            align(&mut line, 0, margin, 0);
            let mut column = 0;
            for cell in row {
                let at = cell.across.abs_diff(first) as usize;
                line.resize(line.len() + (at - column) * (width + 1), b' ');
                self.push_cell(&mut line, cell.answer, width);
                column = at + 1;
            }
            line.push(b'\n');
            self.out.write_all(&line)?;
        }
        if self.goal != Goal::Grundy || cells.iter().any(|cell| cell.answer.grundy.is_none()) {
            let draws = if cells.iter().any(|cell| cell.answer.outcome == Outcome::Draw) { ", D a draw" } else { "" };
            writeln!(
                self.out,
                "{}",
                self.out.paint(FAINT, format!("For the player to move, L is a loss{draws} and . a win."))
            )?;
        }
        Ok(self.out.flush()?)
    }
}
