//! Positions as grids of characters or as tokens on a graph, and moves as the cells or nodes that they change.

mod network;
mod pieces;
mod sheets;

use std::collections::HashMap;
use std::fmt;
use std::time::Duration;

use itertools::Itertools;
use lastmove_game::{Error, Field, Kind, Position, Sum, Value};
use lastmove_rules::Machine;
use lastmove_solve::{Move, Oracle};

use crate::Session;
pub use network::{Edge, Network, Role};
pub use pieces::Placement;
pub(crate) use sheets::Sheets;

/// The most rows, and the most columns.
const LARGEST_SIDE: usize = 60;
/// The most cells that a move's description names.
const NAMED_CELLS: usize = 3;
/// The most moves of a part among which repeats are counted.
const COUNTED_MOVES: usize = 1000;
/// How long `show` may take for one position and all its moves.
const TIME: Duration = Duration::from_secs(2);

/// A position as the file's `show` gives it, or as its one grid of letters. A space is no cell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Drawing {
    pub rows: Vec<Vec<char>>,
}

/// It prints as in a spreadsheet: `b1` is the second cell of the top row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    /// There are several where the rules give one move for all its mirror images, and none where it cannot be told.
    pub ways: Vec<Way>,
    /// Whether the ways only take cells away, and leave pieces that the rules may have shifted or turned.
    pub cuts_out: bool,
    /// On a graph, the nodes at which something changes.
    pub nodes: Vec<i64>,
    /// What the part becomes, if all of that can be drawn.
    pub after: Option<Vec<Drawing>>,
}

/// One way to make a move on a drawing.
#[derive(Clone, Debug)]
pub struct Way {
    /// The cells that change.
    pub cells: Vec<Cell>,
    /// Where each part that the move leaves lies in the drawing.
    pub placements: Vec<Placement>,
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

    fn at(&self, Cell { row, column }: Cell) -> char {
        self.rows.get(row).and_then(|row| row.get(column)).copied().unwrap_or(' ')
    }

    /// The cells that differ in what this drawing has become.
    fn changes(&self, after: &Self) -> Vec<Cell> {
        let (rows, columns) = (self.rows.len().max(after.rows.len()), self.width().max(after.width()));
        let cells = (0..rows).cartesian_product(0..columns).map(|(row, column)| Cell { row, column });
        cells.filter(|&cell| self.at(cell) != after.at(cell)).collect()
    }

    /// Such as `K a1 → b2`, if the only change is that one mark has gone to an empty cell.
    fn describe_step(&self, after: &Self, cells: &[Cell]) -> Option<String> {
        let &[a, b] = cells else { return None };
        let (from, to) = if self.at(a) == '.' { (b, a) } else { (a, b) };
        let is_step = self.at(to) == '.' && after.at(from) == '.' && after.at(to) == self.at(from);
        (is_step && self.at(from) != ' ').then(|| format!("{} {from} → {to}", self.at(from)))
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

/// A move's words, after its part where there are several.
fn in_part(part: usize, parts: usize, words: String) -> String {
    if parts > 1 { format!("part {}: {words}", part + 1) } else { words }
}

/// Where drawings come from, once one has been asked for.
#[derive(Default)]
enum DrawingSource {
    #[default]
    Unasked,
    Show(Box<Machine>),
    /// There is no `show`.
    Fields,
    /// `show` has failed, for this reason.
    PassedOver(String),
}

/// What is kept from one drawing to the next.
#[derive(Default)]
pub(crate) struct DrawingState {
    source: DrawingSource,
    /// The graph of the last question that was looked at.
    pub network: Option<Network>,
    /// A part, and how often its rules yield each move, with its pieces sorted.
    repeats: Option<(Position, HashMap<Vec<Position>, usize>)>,
}

impl Session {
    /// Finds the graph of a question, if it has one. The engine must have its board.
    pub(crate) fn look_at(&mut self, question: &Position, opening: &Sum) {
        let slice = self.budget().slice(Some(TIME));
        self.drawing_state.network =
            self.within(&slice, |session| Network::of(session.engine.solver(), question, opening));
        self.drawing_state.repeats = None;
    }

    /// Each part of a sum, where it can be drawn. This also starts the clock for the effects of its moves.
    pub(crate) fn draw_parts(&mut self, sum: &Sum) -> Vec<Option<Drawing>> {
        if let DrawingSource::Unasked = self.drawing_state.source {
            self.drawing_state.source = match self.game().picture_machine(self.budget()) {
                Ok(machine) => machine.map_or(DrawingSource::Fields, |machine| DrawingSource::Show(Box::new(machine))),
                Err(error) => self.passed_over(&error),
            };
        }
        if let DrawingSource::Show(machine) = &mut self.drawing_state.source {
            machine.set_budget(&self.engine.budget().slice(Some(TIME)));
            machine.set_board(self.engine.game().board().cloned());
        }
        sum.iter().map(|part| self.draw(part)).collect()
    }

    /// What a move from `from` does to its picture. On a grid or a graph, the move's description is put in those terms.
    pub(crate) fn effect(&mut self, from: &Sum, play: &mut Move) -> Effect {
        let part = &from[play.part];
        let (effect, words) = match (self.draw(part), &self.drawing_state.network) {
            (Some(before), _) => self.effect_on_grid(part, &before, &play.leaves),
            (None, Some(network)) => {
                let effect = Effect { nodes: network.changes(part, &play.leaves), ..Effect::default() };
                (effect, network.describe(part, &play.leaves))
            }
            (None, None) => (Effect::default(), None),
        };
        if let Some(words) = words {
            play.description = in_part(play.part, from.len(), words);
        }
        effect
    }

    fn effect_on_grid(&mut self, part: &Position, before: &Drawing, leaves: &Sum) -> (Effect, Option<String>) {
        let Some(after) = leaves.iter().map(|part| self.draw(part)).collect::<Option<Vec<_>>>() else {
            return (Effect::default(), None);
        };
        // Only a game of sums has cause to shift or turn what is left.
        let mut ways = if self.game().splits() { self.cuts(part, before, leaves, &after) } else { Vec::new() };
        let (cuts_out, nothing) = (!ways.is_empty(), Drawing::default());
        let left = if cuts_out { &nothing } else { after.first().unwrap_or(&nothing) };
        if !cuts_out && after.len() <= 1 {
            ways.push(Way { cells: before.changes(left), placements: vec![Placement::UNMOVED; after.len()] });
        }
        // One row has no names for its cells, and a move that ends the game has words of its own.
        let told = ways.first().filter(|way| before.rows.len() > 1 && !after.is_empty() && !way.cells.is_empty());
        let words = told.map(|way| before.describe_step(left, &way.cells).unwrap_or_else(|| left.describe(&way.cells)));
        (Effect { ways, cuts_out, nodes: Vec::new(), after: Some(after) }, words)
    }

    /// The ways to cut `pieces` out of `before`. Rules that yield a move more often than it can be made by shifting its
    /// pieces have turned them, as have those whose cut hangs together only then. A lone piece that they yield once, and
    /// that fits where it is, has not moved, unless it is the end of a row that can break.
    fn cuts(&mut self, part: &Position, before: &Drawing, leaves: &Sum, pieces: &[Drawing]) -> Vec<Way> {
        let sorted = |leaves: &Sum| leaves.iter().cloned().sorted().collect_vec();
        self.drawing_state.repeats.take_if(|(counted, _)| counted != part);
        let (_, counts) = self.drawing_state.repeats.get_or_insert_with(|| {
            let listed = self.engine.solver().machine().moves(part, COUNTED_MOVES);
            (part.clone(), listed.iter().flat_map(|(_, moves)| moves).map(sorted).counts())
        });
        let repeats = counts.get(&sorted(leaves)).copied().unwrap_or(1);
        let shifted = pieces::ways(before, pieces, false);
        let scatter = shifted.first().map_or(0, pieces::scatter);
        if shifted.len() < repeats || scatter > 1 {
            let turned = pieces::ways(before, pieces, true);
            if shifted.len() < repeats || turned.first().is_some_and(|way| pieces::scatter(way) < scatter) {
                return turned;
            }
        }
        let has_two_ends = before.rows.len() == 1 && counts.keys().any(|leaves| leaves.len() > 1);
        let unmoved = shifted.iter().find(|way| way.placements == [Placement::UNMOVED]);
        unmoved.filter(|_| repeats == 1 && !has_two_ends).cloned().map_or(shifted, |way| vec![way])
    }

    /// Why the file's `show` has been passed over, if it has.
    pub fn picture_note(&self) -> Option<&str> {
        if let DrawingSource::PassedOver(note) = &self.drawing_state.source { Some(note) } else { None }
    }

    fn draw(&mut self, position: &Position) -> Option<Drawing> {
        let DrawingSource::Show(machine) = &mut self.drawing_state.source else {
            return Drawing::of_grid(position, self.game().fields());
        };
        match machine.show(position) {
            Ok(text) => Drawing::of(text?.lines()),
            Err(Error::Limit(_)) => None,
            Err(error) => {
                self.drawing_state.source = self.passed_over(&error);
                None
            }
        }
    }

    fn passed_over(&self, error: &Error) -> DrawingSource {
        let place = match error {
            Error::Rules(fault) if !fault.span.is_nowhere() => {
                format!(" (line {})", self.game().source().line(fault.span))
            }
            _ => String::new(),
        };
        DrawingSource::PassedOver(format!("`show` is not used: {error}{place}"))
    }
}
