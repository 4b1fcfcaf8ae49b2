//! Draws a game's table as PNG or SVG, with no system fonts or libraries.
//!
//! ```
//! use lastmove_game::Outcome;
//! use lastmove_plot::{Axis, Cell, Format, Plot};
//!
//! let mut plot = Plot::map("Nim with two heaps", Axis::new("a", 0..=9), Axis::new("b", 0..=9));
//! for (a, b) in (0..10).flat_map(|a| (0..10).map(move |b| (a, b))) {
//!     plot.set(&[a, b], Cell::Outcome(Outcome::of(a != b)));
//! }
//! assert!(plot.render(Format::Png)?.starts_with(b"\x89PNG"));
//! # Ok::<(), lastmove_game::Error>(())
//! ```
#![forbid(unsafe_code)]

mod axis;
mod figure;
mod grid;
mod palette;
mod quantity;
mod scatter;
mod scene;
mod sequence;
mod text;

use std::path::Path;

use lastmove_game::{Budget, Error, Outcome, Result};

pub use axis::Axis;
use grid::Grid;
pub use quantity::Quantity;
use sequence::Sequence;

/// What a table says of one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Outcome(Outcome),
    /// Of the plot's [`Quantity`]. Once a plot holds one, it shows values, and a bare outcome as having none.
    Value(i64),
    Unknown,
}

/// The length of a strip's rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    /// The period with which the table ends, or a round number if there is none.
    Detect,
    Width(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    Svg,
}

impl Format {
    /// The format that a file's extension names. Ask before computing a table, so that a bad name fails early.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "png" => Ok(Self::Png),
            Some(extension) if extension == "svg" => Ok(Self::Svg),
            _ => Err(Error::Input(format!("cannot draw {}: the name must end in .png or .svg", path.display()))),
        }
    }
}

/// A picture that is filled cell by cell, in any order. A cell that is never set stays blank.
pub struct Plot {
    title: String,
    quantity: Quantity,
    data: Data,
}

enum Data {
    Sequence(Sequence),
    Map(Grid),
}

impl Plot {
    /// A plot of one field. Values are drawn against it, unless `wrap` asks for a strip; outcomes are
    /// always a strip. It holds eight bytes a position.
    pub fn sequence(title: &str, axis: Axis, wrap: Option<Wrap>, budget: &Budget) -> Result<Self> {
        Ok(Self {
            title: title.into(),
            quantity: Quantity::default(),
            data: Data::Sequence(Sequence::new(axis, wrap, budget)?),
        })
    }

    /// A map of two fields. It holds a few megabytes at most, whatever the ranges.
    pub fn map(title: &str, across: Axis, up: Axis) -> Self {
        Self { title: title.into(), quantity: Quantity::default(), data: Data::Map(Grid::new(across, up)) }
    }

    /// Says what the values are, if not Grundy values.
    #[must_use]
    pub fn showing(self, quantity: Quantity) -> Self {
        Self { quantity, ..self }
    }

    /// Records the position with these fields: one for a sequence, `[across, up]` for a map. Set each at most
    /// once. A position outside the axes is ignored.
    #[inline]
    pub fn set(&mut self, fields: &[i64], cell: Cell) {
        match (&mut self.data, fields) {
            (Data::Sequence(sequence), &[n]) => sequence.set(n, cell),
            (Data::Map(grid), &[x, y]) => grid.set(x, y, cell),
            _ => {}
        }
    }

    /// The bytes of the picture's file.
    pub fn render(&self, format: Format) -> Result<Vec<u8>> {
        let scene = match &self.data {
            Data::Sequence(sequence) => sequence.draw(&self.title, self.quantity)?,
            Data::Map(grid) => grid.draw(&self.title, self.quantity, None),
        };
        match format {
            Format::Png => scene.png(),
            Format::Svg => scene.svg(),
        }
        .map_err(|error| Error::Input(format!("cannot draw the plot: {error}")))
    }

    /// Writes the file whole or not at all, in the format that its extension names.
    pub fn save(&self, path: &Path) -> Result<()> {
        lastmove_files::write_files(&[(path.into(), self.render(Format::of(path)?)?)], true)
    }
}
