//! Cells in rows and columns. Where there are more than can be seen, neighbours share a block.

use lastmove_game::Outcome;
use plotters_backend::text_anchor::HPos;

use crate::axis::grouped;
use crate::figure::{Figure, Key, Scale};
use crate::palette::{self, Colour, DRAW, LOSS, PAPER, UNKNOWN, WIN};
use crate::scene::{Area, Raster, Scene, Shape};
use crate::text::Lettering;
use crate::{Axis, Cell, Quantity};

/// The most blocks on a side, and the most pixels, so that a block is at least three pixels wide.
const BLOCKS: i128 = 420;
const SIDE: i32 = 1260;
/// From this size on, cells are drawn one by one with a gap between them.
const TILE: i32 = 20;

/// What a cell counts as. Each indexes [`Block::counts`].
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Positive,
    Negative,
    Win,
    Unknown,
    Draw,
    Loss,
    Zero,
}

const CLASSES: [Class; 7] =
    [Class::Positive, Class::Negative, Class::Win, Class::Unknown, Class::Draw, Class::Loss, Class::Zero];
const VALUES: [Class; 3] = [Class::Negative, Class::Zero, Class::Positive];

#[derive(Clone, Copy, Default)]
struct Block {
    counts: [u32; CLASSES.len()],
    /// Of the positive values and of the negative ones.
    sums: [i128; 2],
}

impl Block {
    fn is_filled(&self) -> bool {
        self.counts != [0; CLASSES.len()]
    }

    fn has(&self, class: Class) -> bool {
        self.counts[class as usize] > 0
    }
}

pub struct Grid {
    across: Axis,
    up: Axis,
    /// The positions that share a block, across and up.
    span: (u64, u64),
    columns: usize,
    blocks: Vec<Block>,
    /// The least and the greatest value above zero, and the same below it.
    ranges: [(i64, i64); 2],
}

impl Grid {
    pub fn new(across: Axis, up: Axis) -> Self {
        let cut = |axis: &Axis| {
            let span = (axis.len - 1) / BLOCKS + 1;
            (span as u64, ((axis.len - 1) / span + 1) as usize)
        };
        let ((wide, columns), (high, rows)) = (cut(&across), cut(&up));
        let blocks = vec![Block::default(); columns * rows];
        Self { across, up, span: (wide, high), columns, blocks, ranges: [(i64::MAX, i64::MIN); 2] }
    }

    #[inline]
    pub fn set(&mut self, x: i64, y: i64, cell: Cell) {
        let (Some(x), Some(y)) = (self.across.offset(x), self.up.offset(y)) else { return };
        let block = &mut self.blocks[(y / self.span.1) as usize * self.columns + (x / self.span.0) as usize];
        let class = match cell {
            Cell::Value(0) => Class::Zero,
            Cell::Value(value) => {
                let class = if value > 0 { Class::Positive } else { Class::Negative };
                let (least, greatest) = self.ranges[class as usize];
                self.ranges[class as usize] = (least.min(value), greatest.max(value));
                block.sums[class as usize] += i128::from(value);
                class
            }
            Cell::Outcome(Outcome::Win) => Class::Win,
            Cell::Outcome(Outcome::Loss) => Class::Loss,
            Cell::Outcome(Outcome::Draw) => Class::Draw,
            Cell::Unknown => Class::Unknown,
        };
        block.counts[class as usize] = block.counts[class as usize].saturating_add(1);
    }

    /// Draws a map, or with a note on its wrapping, a strip.
    pub fn draw(&self, title: &str, quantity: Quantity, wrapping: Option<String>) -> Scene {
        let (columns, rows) = (self.columns as i32, (self.blocks.len() / self.columns) as i32);
        let (wide, high) = ((SIDE / columns).min(72), (SIDE / rows).min(72));
        let (wide, high) = if wide.min(high) >= TILE { (wide.min(high), wide.min(high)) } else { (wide, high) };
        let paint = Paint::of(self, quantity);
        let downwards = wrapping.is_some();
        let mut notes = vec![if paint.values { quantity.heading() } else { "For the player to move" }.to_string()];
        notes.iter_mut().zip(wrapping).for_each(|(note, wrapping)| *note += &format!(", {wrapping}"));
        if self.span != (1, 1) {
            let (wide, high) = (grouped(self.span.0.into()), grouped(self.span.1.into()));
            notes.push(format!("Each mark blends {wide} × {high} positions; rare results are drawn on top"));
        }
        let scale = |axis, size: i32, count: i32, span: u64| Scale {
            axis,
            length: size * count,
            step: f64::from(size) / span as f64,
        };
        let (across, up) = (scale(&self.across, wide, columns, self.span.0), scale(&self.up, high, rows, self.span.1));
        let (mut scene, area) =
            Figure { title, notes, legend: paint.legend(), across, up, downwards, rules: false }.draw();

        let mut lines: Vec<_> = self.blocks.chunks(self.columns).collect();
        if !downwards {
            lines.reverse();
        }
        let blocks = lines.into_iter().flatten();
        if wide.min(high) < TILE {
            let colours = blocks.map(|block| paint.block(block)).collect();
            scene.raster = Some(Raster { area, columns: self.columns, colours });
            return scene;
        }
        let [(_, greatest), (least, _)] = self.ranges;
        let digits = greatest.max(0).to_string().len().max(least.min(0).to_string().len()) as i32;
        let em = (wide / 2).min((wide - 6) * 3 / (2 * digits));
        for (block, at) in blocks.zip(0..).filter(|(block, _)| block.is_filled()) {
            let (left, top) = (area.left + at % columns * wide + 1, area.top + at / columns * high + 1);
            let (tile, colour) = (Area { left, top, width: wide - 2, height: high - 2 }, paint.block(block));
            scene.shapes.push(Shape::Box(tile, colour));
            if em >= 14 && VALUES.iter().any(|&class| block.has(class)) {
                let lettering = Lettering::new(em, palette::ink_on(colour), HPos::Center);
                scene.shapes.push(Shape::Text(tile.centre(), block.sums.iter().sum::<i128>().to_string(), lettering));
            }
        }
        scene
    }
}

/// How one grid's blocks are coloured.
struct Paint {
    values: bool,
    quantity: Quantity,
    ranges: [(i64, i64); 2],
    /// For each class, the share of the filled blocks that hold it.
    spread: [f64; CLASSES.len()],
}

impl Paint {
    fn of(grid: &Grid, quantity: Quantity) -> Self {
        let filled = grid.blocks.iter().filter(|block| block.is_filled()).count().max(1);
        let spread =
            CLASSES.map(|class| grid.blocks.iter().filter(|block| block.has(class)).count() as f64 / filled as f64);
        Self { values: VALUES.iter().any(|&class| spread[class as usize] > 0.0), quantity, ranges: grid.ranges, spread }
    }

    fn key(&self, class: Class) -> Key {
        match class {
            Class::Positive | Class::Negative => match self.ranges[class as usize] {
                (1, 1) => Key::Swatch(palette::shade(1.0, 1, 1), "1"),
                (-1, -1) => Key::Swatch(palette::shade(-1.0, -1, -1), "-1"),
                (least, greatest) => Key::Ramp(least, greatest),
            },
            Class::Zero => Key::Swatch(self.quantity.colour_of_zero(), self.quantity.meanings()[1]),
            Class::Unknown => Key::Swatch(UNKNOWN, "unknown"),
            _ if self.values => Key::Swatch(palette::NO_VALUE, "no value"),
            Class::Win => Key::Swatch(WIN, "win"),
            Class::Loss => Key::Swatch(LOSS, "loss"),
            Class::Draw => Key::Swatch(DRAW, "draw"),
        }
    }

    fn legend(&self) -> Vec<Key> {
        let order =
            [Class::Negative, Class::Zero, Class::Positive, Class::Loss, Class::Win, Class::Draw, Class::Unknown];
        let present = order.into_iter().filter(|&class| self.spread[class as usize] > 0.0);
        let mut keys: Vec<_> = present.map(|class| self.key(class)).collect();
        keys.dedup();
        keys
    }

    /// The mean colour of a block's cells. A class that few blocks hold is then laid on top, since the mean would
    /// hide it: Wythoff's game has one loss in each row, however long the row.
    fn block(&self, block: &Block) -> Colour {
        let colour_of = |class: Class| match self.key(class) {
            Key::Swatch(colour, _) => colour,
            Key::Ramp(least, greatest) => {
                let mean = block.sums[class as usize] / i128::from(block.counts[class as usize]);
                palette::shade(mean as f64, least, greatest)
            }
        };
        let present = || CLASSES.into_iter().filter(|&class| block.has(class));
        let (mut colour, mut total) = (PAPER, 0.0);
        for class in present() {
            let count = f64::from(block.counts[class as usize]);
            total += count;
            colour = palette::mix(colour, colour_of(class), count / total);
        }
        let rarity = |class: Class| (1.0 - self.spread[class as usize]).powi(2);
        present().fold(colour, |colour, class| palette::mix(colour, colour_of(class), rarity(class)))
    }
}
