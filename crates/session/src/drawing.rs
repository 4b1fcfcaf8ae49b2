//! Positions as grids of characters, and moves as the cells that they change.

use std::fmt;
use std::time::Duration;

use itertools::Itertools;
use lastmove_game::{Error, Field, Kind, Position, Sum, Value};
use lastmove_rules::Machine;
use lastmove_solve::Move;

use crate::Session;

/// The most rows, and the most columns.
const LARGEST_SIDE: usize = 60;
/// The most cells that a move's description names.
const NAMED_CELLS: usize = 3;
/// How long `show` may take for one position and all its moves.
const TIME: Duration = Duration::from_secs(2);

/// A position as the file's `show` gives it, or as its one grid of letters. A space is no cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drawing {
    pub rows: Vec<Vec<char>>,
}

/// It prints as in a spreadsheet: `b1` is the second cell of the top row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub row: usize,
    pub column: usize,
}

impl Cell {
    /// `a` to `z`, and then `aa` and so on.
    pub fn column_name(column: usize) -> String {
        let letter = |index: usize| char::from(b'a' + (index % 26) as u8);
        (column / 26).checked_sub(1).map(letter).into_iter().chain([letter(column)]).collect()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", Self::column_name(self.column), self.row + 1)
    }
}

/// What a move does to the drawing of the part that it is made in.
#[derive(Clone, Debug, Default)]
pub struct Effect {
    /// The cells that change. There are none where that cannot be told, as when the part falls into several.
    pub cells: Vec<Cell>,
    /// What the part becomes, if all of that can be drawn.
    pub after: Option<Vec<Drawing>>,
}

impl Drawing {
    fn of<'a>(lines: impl Iterator<Item = &'a str>) -> Option<Self> {
        // A control character would move a terminal's cursor.
        let visible = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
        let row = |line: &str| line.chars().take(LARGEST_SIDE + 1).map(visible).collect();
        let drawing = Self { rows: lines.take(LARGEST_SIDE + 1).map(row).collect() };
        (drawing.rows.len().max(drawing.width()) <= LARGEST_SIDE).then_some(drawing)
    }

    /// The position's one grid of letters, if it has just one.
    fn of_grid(position: &Position, fields: &[Field]) -> Option<Self> {
        let is_grid = |field: &Field| matches!(&field.kind, Kind::Sequence(item) if **item == Kind::Str);
        let Value::Tuple(rows) = &position[fields.iter().positions(is_grid).exactly_one().ok()?] else { return None };
        let drawing = Self::of(rows.iter().map(|row| if let Value::Str(text) = row { text.as_str() } else { "" }))?;
        // Words of several lengths are a list, and no grid.
        (drawing.width() > 0 && drawing.rows.iter().map(Vec::len).all_equal()).then_some(drawing)
    }

    pub fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    fn size(&self) -> usize {
        self.rows.iter().flatten().filter(|&&mark| mark != ' ').count()
    }

    fn at(&self, Cell { row, column }: Cell) -> char {
        self.rows.get(row).and_then(|row| row.get(column)).copied().unwrap_or(' ')
    }

    /// The cells that differ in what this drawing has become. A row that breaks in two has lost its middle.
    fn changes(&self, after: &[Self]) -> Vec<Cell> {
        match (&self.rows[..], after) {
            (_, [] | [_]) => {
                let nothing = Self { rows: Vec::new() };
                let after = after.first().unwrap_or(&nothing);
                let (rows, columns) = (self.rows.len().max(after.rows.len()), self.width().max(after.width()));
                let cells = (0..rows).cartesian_product(0..columns).map(|(row, column)| Cell { row, column });
                cells.filter(|&cell| self.at(cell) != after.at(cell)).collect()
            }
            ([row], [left, right]) if left.rows.len().max(right.rows.len()) <= 1 => {
                let [left, right] = [left, right].map(|end| end.rows.concat());
                let middle = left.len()..row.len().saturating_sub(right.len());
                let are_its_ends = row.starts_with(&left) && row.ends_with(&right);
                middle.filter(|_| are_its_ends).map(|column| Cell { row: 0, column }).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Such as `X at b2`, for the `cells` in which this drawing differs from the one before.
    fn describe(&self, cells: &[Cell]) -> String {
        let phrase = |mark: char| {
            let with_mark = cells.iter().filter(|&&cell| self.at(cell) == mark).collect_vec();
            let places = match &with_mark[..] {
                [first, rest @ ..] if rest.len() >= NAMED_CELLS => format!("{first} and {} more", rest.len()),
                all => all.iter().join(", "),
            };
            if mark == ' ' { format!("remove {places}") } else { format!("{mark} at {places}") }
        };
        cells.iter().map(|&cell| self.at(cell)).unique().map(phrase).join("; ")
    }
}

/// Where drawings come from, once one has been asked for.
#[derive(Default)]
pub(crate) enum Illustrator {
    #[default]
    Unasked,
    Show(Box<Machine>),
    /// There is no `show`.
    Fields,
    /// `show` has failed, for this reason.
    PassedOver(String),
}

impl Session {
    /// Each part of a sum, where it can be drawn. This also starts the clock for the effects of its moves.
    pub(crate) fn draw_parts(&mut self, sum: &Sum) -> Vec<Option<Drawing>> {
        if let Illustrator::Unasked = self.illustrator {
            self.illustrator = match self.game().picture_machine(self.budget()) {
                Ok(machine) => machine.map_or(Illustrator::Fields, |machine| Illustrator::Show(Box::new(machine))),
                Err(error) => self.passed_over(&error),
            };
        }
        if let Illustrator::Show(machine) = &mut self.illustrator {
            machine.set_budget(&self.engine.budget().slice(Some(TIME)));
            machine.set_board(self.engine.game().board().cloned());
        }
        sum.iter().map(|part| self.draw(part)).collect()
    }

    /// What a move from `from` does to its drawing. On a grid, the move's description becomes the cells that change.
    pub(crate) fn effect(&mut self, from: &Sum, play: &mut Move) -> Effect {
        let Some(before) = self.draw(&from[play.part]) else { return Effect::default() };
        let after: Option<Vec<_>> = play.leaves.iter().map(|part| self.draw(part)).collect();
        // A piece that rules have turned or shifted differs everywhere, and only a game of sums has cause to do that.
        let is_in_place = before.rows.len() == 1 || !self.game().splits();
        let cells = after.as_ref().filter(|_| is_in_place).map(|after| before.changes(after)).unwrap_or_default();
        match after.as_deref().filter(|_| before.rows.len() > 1) {
            Some([only]) if !cells.is_empty() => play.description = only.describe(&cells),
            Some(pieces @ [_, ..]) if !is_in_place => {
                let part = if from.len() > 1 { format!("part {}: ", play.part + 1) } else { String::new() };
                play.description = format!("{part}leave {} cells", pieces.iter().map(Drawing::size).join(" and "));
            }
            _ => {}
        }
        Effect { cells, after }
    }

    /// Why the file's `show` has been passed over, if it has.
    pub fn picture_note(&self) -> Option<&str> {
        if let Illustrator::PassedOver(note) = &self.illustrator { Some(note) } else { None }
    }

    fn draw(&mut self, position: &Position) -> Option<Drawing> {
        let Illustrator::Show(machine) = &mut self.illustrator else {
            return Drawing::of_grid(position, self.game().fields());
        };
        match machine.show(position) {
            Ok(text) => Drawing::of(text?.lines()),
            Err(Error::Limit(_)) => None,
            Err(error) => {
                self.illustrator = self.passed_over(&error);
                None
            }
        }
    }

    fn passed_over(&self, error: &Error) -> Illustrator {
        let place = match error {
            Error::Rules(fault) if !fault.span.is_nowhere() => {
                format!(" (line {})", self.game().source().line(fault.span))
            }
            _ => String::new(),
        };
        Illustrator::PassedOver(format!("`show` is not used: {error}{place}"))
    }
}
