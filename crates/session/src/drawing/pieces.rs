//! Finds where the pieces that a move leaves lie in the drawing that it was made in.
//!
//! Rules that `split` say what is left and not where: a row of six pins becomes `split(1, 4)`. The pieces are fitted
//! back by backtracking, so that each cell keeps its mark and no two pieces touch. The cells left over are those that
//! the move takes: here the second pin, or the fifth. Fits whose taken cells hang together are preferred, so that a row
//! of four from that row has lost two pins at one end, and not one at each.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use super::{Cell, Drawing, Way};

/// The most cells that are compared for one move. The fits found by then stand.
const WORK: usize = 100_000;

/// A column and a row, which a turn may make negative.
type Point = [i32; 2];

/// Where the cells of a piece lie in another drawing: column `x` and row `y` go to column `ax + cy + e` and row
/// `bx + dy + f`, for `[a, b, c, d, e, f]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement(pub [i32; 6]);

/// The turns and flips of a square, as the first four numbers of a [`Placement`]. The first changes nothing.
const TURNS: [[i32; 4]; 8] = [
    [1, 0, 0, 1],
    [-1, 0, 0, 1],
    [1, 0, 0, -1],
    [-1, 0, 0, -1],
    [0, 1, 1, 0],
    [0, -1, 1, 0],
    [0, 1, -1, 0],
    [0, -1, -1, 0],
];

impl Placement {
    pub const UNMOVED: Self = Self([1, 0, 0, 1, 0, 0]);

    /// The one that turns so, and takes `from` to `to`.
    fn taking([a, b, c, d]: [i32; 4], from: Point, to: Point) -> Self {
        let [x, y] = Self([a, b, c, d, 0, 0]).apply(from);
        Self([a, b, c, d, to[0] - x, to[1] - y])
    }

    /// The place of a piece that lies at `inner` within this one.
    pub(super) fn after(self, inner: Self) -> Self {
        let [a, b, c, d, ..] = self.0;
        let [p, q, r, s, x, y] = inner.0;
        let [e, f] = self.apply([x, y]);
        Self([a * p + c * q, b * p + d * q, a * r + c * s, b * r + d * s, e, f])
    }

    /// `None` if it falls above or to the left of the drawing.
    pub(super) fn cell(self, Cell { row, column }: Cell) -> Option<Cell> {
        let [column, row] = self.apply([column as i32, row as i32]);
        Some(Cell { row: row.try_into().ok()?, column: column.try_into().ok()? })
    }

    fn apply(self, [x, y]: Point) -> Point {
        let [a, b, c, d, e, f] = self.0;
        [a * x + c * y + e, b * x + d * y + f]
    }
}

/// Each way in which taking cells from `whole` leaves `pieces`. They are only shifted, unless they `may_turn`.
pub fn ways(whole: &Drawing, pieces: &[Drawing], may_turn: bool) -> Vec<Way> {
    let pieces = pieces.iter().map(marks).collect_vec();
    let mut fitting = Fitting {
        whole: marks(whole),
        free: marks(whole).into_iter().collect(),
        turns: if may_turn { &TURNS } else { &TURNS[..1] },
        placements: vec![Placement::UNMOVED; pieces.len()],
        work: 0,
        found: Vec::new(),
    };
    // A large piece has few places, so it goes first.
    let waiting = pieces.iter().enumerate().filter(|(_, piece)| !piece.is_empty());
    fitting.fit(&waiting.sorted_by_key(|(_, piece)| Reverse(piece.len())).collect_vec(), &BTreeSet::new());
    let distinct = fitting.found.into_iter().unique_by(|(taken, _)| taken.clone());
    let way = |(taken, placements): (BTreeSet<Point>, _)| {
        let cells = taken.iter().map(|&[column, row]| Cell { row: row as usize, column: column as usize });
        Way { cells: cells.sorted().collect(), placements }
    };
    let ways = distinct.min_set_by_key(|(taken, _)| regions(taken.clone())).into_iter().map(way);
    ways.sorted_by(|a, b| a.cells.cmp(&b.cells)).collect()
}

/// How many separate regions a way takes.
pub fn scatter(way: &Way) -> usize {
    regions(way.cells.iter().map(|cell| [cell.column as i32, cell.row as i32]).collect())
}

type Marks = Vec<(Point, char)>;

fn marks(drawing: &Drawing) -> Marks {
    let rows = drawing.rows.iter().zip(0..);
    let cells = rows.flat_map(|(row, y)| row.iter().zip(0..).map(move |(&mark, x)| ([x, y], mark)));
    cells.filter(|&(_, mark)| mark != ' ').collect()
}

fn neighbours([x, y]: Point) -> [Point; 4] {
    [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]
}

fn regions(mut points: BTreeSet<Point>) -> usize {
    let mut count = 0;
    while let Some(first) = points.pop_first() {
        let mut edge = vec![first];
        while let Some(point) = edge.pop() {
            edge.extend(neighbours(point).into_iter().filter(|next| points.remove(next)));
        }
        count += 1;
    }
    count
}

struct Fitting {
    whole: Marks,
    /// The cells that no piece covers yet.
    free: HashMap<Point, char>,
    turns: &'static [[i32; 4]],
    placements: Vec<Placement>,
    work: usize,
    /// The cells left over by each fit.
    found: Vec<(BTreeSet<Point>, Vec<Placement>)>,
}

impl Fitting {
    /// Fits the `waiting` pieces, each with its index, and keeps them off the `margin` of those already in place.
    fn fit(&mut self, waiting: &[(usize, &Marks)], margin: &BTreeSet<Point>) {
        let Some((&(index, piece), rest)) = waiting.split_first() else {
            if !self.free.is_empty() {
                self.found.push((self.free.keys().copied().collect(), self.placements.clone()));
            }
            self.work += self.free.len();
            return;
        };
        for (&turn, anchor) in self.turns.iter().cartesian_product(0..self.whole.len()) {
            if self.work > WORK {
                return;
            }
            let placement = Placement::taking(turn, piece[0].0, self.whole[anchor].0);
            let placed = || piece.iter().map(|&(point, mark)| (placement.apply(point), mark));
            let fits = |(point, mark): &(Point, char)| self.free.get(point) == Some(mark) && !margin.contains(point);
            let fitted = placed().take_while(fits).count();
            self.work += 1 + fitted;
            if fitted == piece.len() {
                self.placements[index] = placement;
                placed().for_each(|(point, _)| _ = self.free.remove(&point));
                let around = placed().flat_map(|(point, _)| neighbours(point));
                self.fit(rest, &around.chain(margin.iter().copied()).collect());
                self.free.extend(placed());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn taken(whole: &str, pieces: &[&str], may_turn: bool) -> Vec<String> {
        let drawing = |text: &str| Drawing::of(text.split('/')).unwrap();
        let pieces = pieces.iter().copied().map(drawing).collect_vec();
        ways(&drawing(whole), &pieces, may_turn).iter().map(|way| way.cells.iter().join(" ")).collect()
    }

    #[test]
    fn a_row_breaks_from_either_end() {
        assert_eq!(taken("iiiiii", &["i", "iiii"], false), ["b1", "e1"]);
        assert_eq!(taken("iiiiii", &["", "iiii"], false), ["a1 b1", "e1 f1"]);
        assert_eq!(taken("abcab", &["a", "ab"], false), ["b1 c1"]);
        assert_eq!(taken("iiii", &["ii", "ii"], false), [""; 0]);
    }

    #[test]
    fn a_piece_is_turned_only_where_it_may_be() {
        assert_eq!(taken("../..", &[".."], false), ["a1 b1", "a2 b2"]);
        assert_eq!(taken("../..", &[".."], true), ["a1 b1", "a1 a2", "b1 b2", "a2 b2"]);
    }
}
