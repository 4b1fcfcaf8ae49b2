//! The table of one field, and the choice between points and a strip.

use lastmove_game::period::Tail;
use lastmove_game::{Budget, Error, Limit, Outcome, Reservation, Result};

use crate::axis::{grouped, round_above};
use crate::grid::Grid;
use crate::scene::Scene;
use crate::{Axis, Cell, Quantity, Wrap, scatter};

/// Cells are packed in a word: these take the lowest codes, and any other code is a value.
const MARKS: [Option<Cell>; 5] = [
    None,
    Some(Cell::Unknown),
    Some(Cell::Outcome(Outcome::Win)),
    Some(Cell::Outcome(Outcome::Loss)),
    Some(Cell::Outcome(Outcome::Draw)),
];

pub struct Sequence {
    axis: Axis,
    wrap: Option<Wrap>,
    codes: Vec<i64>,
    budget: Budget,
    _memory: Reservation,
}

impl Sequence {
    pub fn new(axis: Axis, wrap: Option<Wrap>, budget: &Budget) -> Result<Self> {
        if wrap == Some(Wrap::Width(0)) {
            return Err(Error::Input("a strip must be at least one position wide".into()));
        }
        let len = usize::try_from(axis.len).map_err(|_| Limit::Memory)?;
        let (mut codes, mut memory) = (Vec::new(), budget.reservation());
        memory.make_room(&mut codes, len)?;
        codes.resize(len, i64::MIN);
        Ok(Self { axis, wrap, codes, budget: budget.clone(), _memory: memory })
    }

    #[inline]
    pub fn set(&mut self, n: i64, cell: Cell) {
        let Some(offset) = self.axis.offset(n) else { return };
        self.codes[offset as usize] = match cell {
            Cell::Value(value) => value.max(i64::MIN + MARKS.len() as i64),
            _ => i64::MIN + MARKS.iter().position(|&mark| mark == Some(cell)).unwrap_or(0) as i64,
        };
    }

    /// The cells that were set, with their offsets along the axis.
    fn cells(&self) -> impl Iterator<Item = (usize, Cell)> + Clone {
        let cell = |code: i64| usize::try_from(code.abs_diff(i64::MIN)).ok().and_then(|mark| MARKS.get(mark)).copied();
        self.codes
            .iter()
            .enumerate()
            .filter_map(move |(at, &code)| Some((at, cell(code).unwrap_or(Some(Cell::Value(code)))?)))
    }

    pub fn draw(&self, title: &str, quantity: Quantity) -> Result<Scene> {
        let has_values = self.cells().any(|(_, cell)| matches!(cell, Cell::Value(_)));
        let (width, note) = match self.wrap {
            None if has_values => return Ok(scatter::draw(title, quantity, &self.axis, self.cells())),
            Some(Wrap::Width(width)) => (width as i128, String::new()),
            None | Some(Wrap::Detect) => self.detect()?,
        };
        let width = width.min(i64::MAX.into());
        let Axis { name, first, len, .. } = &self.axis;
        let across = Axis::between(&format!("{name} mod {}", grouped(width)), 0, width - 1);
        let rows = Axis::between(name, first.div_euclid(width), (first + len - 1).div_euclid(width));
        let mut grid = Grid::new(across, Axis { stride: width, ..rows });
        for (offset, cell) in self.cells() {
            let n = (first + offset as i128) as i64;
            grid.set(n.rem_euclid(width as i64), n.div_euclid(width as i64), cell);
        }
        Ok(grid.draw(title, quantity, Some(format!("in rows of {}{note}", grouped(width)))))
    }

    /// A width for the strip, and what to say of it.
    fn detect(&self) -> Result<(i128, String)> {
        let settled = self.codes.iter().rposition(|&code| code > i64::MIN + 1).map_or(0, |last| last + 1);
        let Some(Tail { start, period }) = Tail::evident(&self.codes[..settled], &self.budget)? else {
            return Ok((round_above(self.axis.len.isqrt()).max(10), ": no period is seen".into()));
        };
        let note = format!(
            ": period {} is seen from {} = {}",
            grouped(period as i128),
            self.axis.name,
            self.axis.label(start as i128)
        );
        // A few periods side by side fill a page better than one narrow column.
        Ok(((period * (12 / period).max(1)) as i128, note))
    }
}
