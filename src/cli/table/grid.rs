//! A table of two integer fields, with the first going down and the second across.

use std::io::Write;
use std::ops::Range;

use itertools::{Itertools, MinMaxResult};
use lastmove_game::{Budget, Goal, Outcome, Position, Reservation};
use lastmove_session::{Axis, Topic, Verdict};

use crate::cli::rows::{Rows, align, push_number};
use crate::cli::streams::{FAINT, Output};
use crate::cli::{Result, words};

/// The most bytes in the mark of a number.
const LONGEST_NUMBER: usize = 21;

/// Whether the grid is small enough to hold until the width of its cells is known.
pub fn fits(down: &Axis, across: &Axis) -> bool {
    let length = |axis: &Axis| axis.values.end().abs_diff(*axis.values.start());
    length(down).saturating_mul(length(across)) <= 1 << 24
}

struct Cell {
    down: i64,
    across: i64,
    outcome: Option<Outcome>,
    /// Where its text is in [`Grid::marks`].
    mark: Range<usize>,
}

pub struct Grid {
    out: Output,
    fields: [usize; 2],
    corner: String,
    topic: Topic,
    cells: Vec<Cell>,
    marks: Vec<u8>,
    /// The most characters in a mark.
    widest: usize,
    /// Whether some cell shows its outcome for want of a number.
    has_letters: bool,
    memory: Reservation,
}

impl Grid {
    pub fn new(out: Output, down: &Axis, across: &Axis, topic: Topic, budget: &Budget) -> Self {
        let (fields, corner) = ([down.index, across.index], format!("{}↓ {}→", down.name, across.name));
        let (cells, marks, memory) = (Vec::new(), Vec::new(), budget.reservation());
        Self { out, fields, corner, topic, cells, marks, widest: 0, has_letters: false, memory }
    }

    fn push_cell(&self, line: &mut Vec<u8>, cell: &Cell, width: usize) {
        let mark = &self.marks[cell.mark.clone()];
        line.resize(line.len() + 1 + width - width_of(mark), b' ');
        match cell.outcome {
            None | Some(Outcome::Win) => line.extend_from_slice(mark),
            Some(outcome) => self.out.push_painted(line, words::style(outcome), &String::from_utf8_lossy(mark)),
        }
    }

    fn legend(&self, has_draws: bool) -> Option<String> {
        let draws = if has_draws { ", D a draw" } else { "" };
        match self.topic {
            Topic::Opening(Goal::Score) => Some("Each number is the score of the player to move.".into()),
            Topic::Opening(Goal::Remoteness) => {
                Some(format!("Each number is how many moves play lasts. For the player to move, L is a loss{draws}."))
            }
            _ => self.has_letters.then(|| format!("For the player to move, L is a loss{draws} and . a win.")),
        }
    }
}

impl Rows for Grid {
    fn row(&mut self, question: &Position, verdict: Option<&Verdict>) -> Result<()> {
        let ([Some(down), Some(across)], Some(verdict)) = (self.fields.map(|at| question[at].word()), verdict) else {
            return Ok(());
        };
        let (outcome, number) = (verdict.outcome(), verdict.number(self.topic));
        let (start, printed) = (self.marks.len(), verdict.printed.as_deref().map(words::in_one_line));
        self.memory.make_room(&mut self.marks, printed.as_ref().map_or(LONGEST_NUMBER, String::len))?;
        match (&printed, number, outcome) {
            (Some(text), ..) => self.marks.extend_from_slice(text.as_bytes()),
            (_, Some(number), _) => {
                let is_lost_in = outcome == Some(Outcome::Loss) && self.topic == Topic::Opening(Goal::Remoteness);
                self.marks.extend(is_lost_in.then_some(b'L'));
                push_number(&mut self.marks, number);
            }
            (_, _, Some(Outcome::Loss)) => self.marks.push(b'L'),
            (_, _, Some(Outcome::Draw)) => self.marks.push(b'D'),
            _ => self.marks.push(b'.'),
        }
        self.has_letters |= number.is_none() && printed.is_none();
        self.widest = self.widest.max(width_of(&self.marks[start..]));
        self.memory.make_room(&mut self.cells, 1)?;
        self.cells.push(Cell { down, across, outcome, mark: start..self.marks.len() });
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
        let width = digits(first.into()).max(digits(last.into())).max(self.widest);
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
                self.push_cell(&mut line, cell, width);
                column = at + 1;
            }
            line.push(b'\n');
            self.out.write_all(&line)?;
        }
        if let Some(legend) = self.legend(cells.iter().any(|cell| cell.outcome == Some(Outcome::Draw))) {
            writeln!(self.out, "{}", self.out.paint(FAINT, legend))?;
        }
        Ok(self.out.flush()?)
    }
}

/// How many characters some UTF-8 holds.
fn width_of(mark: &[u8]) -> usize {
    if mark.is_ascii() { mark.len() } else { String::from_utf8_lossy(mark).chars().count() }
}
