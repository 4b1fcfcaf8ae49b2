//! Games whose moves slide any distance along lines towards a corner: Nim, Wythoff's game, rooks and queens.
//!
//! Each line keeps the set of the numbers met on it so far, so a position costs a few words where a loop over its
//! moves costs the length of the board.

use lastmove_game::{Budget, Limit, Reservation};

use crate::cells::{Cell, Cells, Entry, Play};
use crate::decline::Decline;
use crate::grid::{Grid, Run, pieces};
use crate::memory;
use crate::solution::Solution;

/// A move subtracts a positive multiple of one of the `slides`, or one of the `leaps`, and does not pass the `corner`.
/// No vector is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Slides {
    /// The least value of each field.
    pub corner: Vec<i64>,
    pub slides: Vec<Vec<usize>>,
    pub leaps: Vec<Vec<usize>>,
}

/// With shorter sides the sets take a few megabytes, whichever field is first.
const SHORTEST_REORDERED: usize = if cfg!(test) { 16 } else { 1 << 13 };

impl Slides {
    /// The entries of a grid that starts at the corner.
    ///
    /// A slide along the first field needs a set for each position of the other fields, and the sets are as large as
    /// the grid is long. So a grid that is far longer another way is solved with that field first.
    pub fn solve(&self, grid: &Grid, play: Play, budget: &Budget) -> Result<Solution, Decline> {
        let mut sides: Vec<usize> = grid.sides().collect();
        let grid = Grid::of_sides(&sides).ok_or(Decline::TooManyPositions)?;
        let longest = (0..sides.len()).max_by_key(|&field| sides[field]).unwrap_or(0);
        if play != Play::Values || sides[longest] < SHORTEST_REORDERED.max(8 * sides[0]) {
            return self.solve_in_order(&grid, play, budget);
        }
        let mut rules = self.clone();
        rules.slides.iter_mut().chain(&mut rules.leaps).chain([&mut sides]).for_each(|vector| vector.swap(0, longest));
        let reordered = Grid::of_sides(&sides).ok_or(Decline::TooManyPositions)?;
        let solution = rules.solve_in_order(&reordered, play, budget)?;
        if let Some(limit) = solution.stopped {
            return Err(limit.into());
        }

        let mut memory = budget.reservation();
        let mut cells = memory::room(grid.len(), &mut memory)?;
        for index in 0..grid.len() {
            budget.check()?;
            let mut position = grid.position(index);
            position.swap(0, longest);
            cells.push(solution.cells.get(reordered.index(&position).ok_or(Decline::OutsideClass)?));
        }
        Ok(Solution { cells: Cells::Words(cells), memory, ..solution })
    }

    fn solve_in_order(&self, grid: &Grid, play: Play, budget: &Budget) -> Result<Solution, Decline> {
        let fitting = |vectors: &[Vec<usize>]| vectors.iter().filter_map(|vector| Stride::new(vector, grid)).collect();
        let (slides, leaps): (Vec<Stride>, Vec<Stride>) = (fitting(&self.slides), fitting(&self.leaps));
        // No value exceeds the number of moves.
        let moves = slides.iter().map(|slide| slide.most).sum::<usize>() + leaps.len();
        let largest = if play == Play::Values { moves } else { 1 };
        let (mut scratch, words) = (budget.reservation(), (largest + 1) / 64 + 1);
        let lines =
            slides.into_iter().map(|stride| Lines::new(stride, words, &mut scratch)).collect::<Result<_, _>>()?;
        let pass = Pass { lines, leaps, leap_numbers: memory::filled(0, words, &mut scratch)?, play };
        match Entry::try_from(largest) {
            Ok(..=u8::LARGEST) => Ok(pass.solve::<u8>(grid, budget)),
            Ok(..=u16::LARGEST) => Ok(pass.solve::<u16>(grid, budget)),
            Ok(..=u32::LARGEST) => Ok(pass.solve::<u32>(grid, budget)),
            _ => Err(Decline::ValueTooLarge),
        }
    }
}

/// A vector, as it lies in a grid.
struct Stride {
    vector: Vec<usize>,
    /// How far it moves a position's index.
    distance: usize,
    /// How many times it fits in the grid.
    most: usize,
    /// The least last field at which it can be subtracted, in the row being solved.
    from: usize,
}

impl Stride {
    /// `None` if it does not fit even once.
    fn new(vector: &[usize], grid: &Grid) -> Option<Self> {
        let most = vector.iter().zip(grid.sides()).filter_map(|(&step, side)| (side - 1).checked_div(step)).min();
        let most = most.filter(|&most| most > 0)?;
        let distance = vector.iter().zip(grid.sides()).fold(0, |distance, (step, side)| distance * side + step);
        Some(Self { vector: vector.to_vec(), distance, most, from: 0 })
    }

    fn enter_row(&mut self, row: &[i64]) {
        let fits = row.iter().zip(&self.vector).all(|(&word, &step)| word as usize >= step);
        self.from = if fits { self.vector[row.len()] } else { usize::MAX };
    }
}

/// The lines of one direction. Positions `stride.distance` apart in the grid share a set, which is emptied where a
/// new line begins.
struct Lines {
    stride: Stride,
    sets: Vec<u64>,
    /// For each set, how many of its first words are full.
    full: Vec<u32>,
    words: usize,
    /// The set of the position being solved.
    current: usize,
}

impl Lines {
    fn new(stride: Stride, words: usize, memory: &mut Reservation) -> Result<Self, Limit> {
        let sets = memory::filled(0, stride.distance.saturating_mul(words), memory)?;
        Ok(Self { sets, full: memory::filled(0, stride.distance, memory)?, stride, words, current: 0 })
    }

    #[inline]
    fn set(&mut self) -> &mut [u64] {
        &mut self.sets[self.current * self.words..][..self.words]
    }

    /// Empties the set for a line that begins after `cells`. On a long board a short line fills few of its words.
    #[inline]
    fn begin<C: Cell>(&mut self, cells: &[C]) {
        let Stride { distance, most, .. } = self.stride;
        if 8 * most < self.words {
            let (set, last_line) = (self.set(), cells.iter().rev().skip(distance - 1).step_by(distance).take(most + 1));
            last_line.for_each(|&cell| set[cell.into() as usize / 64] = 0);
        } else {
            self.set().fill(0);
        }
        self.full[self.current] = 0;
    }

    /// Records the position's number and moves on to the next position.
    #[inline]
    fn leave(&mut self, number: Entry) {
        let (mut full, set) = (self.full[self.current] as usize, self.set());
        set[number as usize / 64] |= 1 << (number % 64);
        while set[full] == u64::MAX {
            full += 1;
        }
        self.full[self.current] = full as u32;
        self.current = if self.current + 1 == self.stride.distance { 0 } else { self.current + 1 };
    }
}

/// The state of one pass over a grid, in the order of its indices.
struct Pass {
    lines: Vec<Lines>,
    leaps: Vec<Stride>,
    /// The numbers that the leaps of the position being solved reach.
    leap_numbers: Vec<u64>,
    play: Play,
}

impl Pass {
    fn solve<C: Cell>(mut self, grid: &Grid, budget: &Budget) -> Solution {
        let (mut cells, mut memory) = (Vec::<C>::new(), budget.reservation());
        let stopped = pieces(grid.len(), 4096).try_for_each(|piece| {
            budget.check()?;
            budget.advance(piece.len());
            memory::grow(&mut cells, piece.len(), &mut memory)?;
            grid.runs(piece).for_each(|run| self.solve_run(&run, &mut cells));
            Ok(())
        });
        Solution { cells: C::store(cells), memory, method: "running sets along lines", stopped: stopped.err() }
    }

    fn solve_run<C: Cell>(&mut self, run: &Run, cells: &mut Vec<C>) {
        let Some((&first, row)) = run.first.split_last() else { return };
        let slides = self.lines.iter_mut().map(|lines| &mut lines.stride);
        slides.chain(&mut self.leaps).for_each(|stride| stride.enter_row(row));
        for last in first as usize..first as usize + run.len {
            let (mut stuck, mut word) = (true, 0);
            for lines in &mut self.lines {
                if last < lines.stride.from {
                    lines.begin(cells);
                }
                stuck &= last < lines.stride.from;
                word = word.max(lines.full[lines.current] as usize);
            }
            let leaps = self.leaps.iter().filter(|leap| last >= leap.from);
            let leap_numbers = leaps.map(|leap| cells[cells.len() - leap.distance].into() as usize);
            for number in leap_numbers.clone() {
                self.leap_numbers[number / 64] |= 1 << (number % 64);
                stuck = false;
            }
            let mex = loop {
                let seen = self.lines.iter().map(|lines| lines.sets[lines.current * lines.words + word]);
                match seen.fold(self.leap_numbers[word], |all, seen| all | seen) {
                    u64::MAX => word += 1,
                    seen => break 64 * word as Entry + seen.trailing_ones(),
                }
            };
            leap_numbers.for_each(|number| self.leap_numbers[number / 64] = 0);
            let number = self.play.number(mex, stuck);
            self.lines.iter_mut().for_each(|lines| lines.leave(number));
            cells.push(C::of(number));
        }
    }
}
