//! What surrounds the data: a title, notes, a legend and two axes.

use plotters_backend::text_anchor::HPos;

use crate::Axis;
use crate::axis::grouped;
use crate::palette::{self, Colour, FAINT_INK, INK, RULE};
use crate::scene::{Area, Scene, Shape};
use crate::text::Lettering;

const TITLE: Lettering = Lettering::new(38, INK, HPos::Left);
const NOTE: Lettering = Lettering::new(24, FAINT_INK, HPos::Left);
const NAME: Lettering = Lettering::new(28, INK, HPos::Center);
const TICK: Lettering = Lettering::new(22, FAINT_INK, HPos::Center);
const MARGIN: i32 = 48;
const SWATCH: i32 = 26;
const RAMP: i32 = 240;

/// One entry of the legend.
#[derive(PartialEq)]
pub enum Key {
    Swatch(Colour, &'static str),
    /// The least and the greatest value of [`palette::shade`].
    Ramp(i64, i64),
}

/// An axis laid out on paper.
pub struct Scale<'a> {
    pub axis: &'a Axis,
    pub length: i32,
    /// The length given to each of the axis's values.
    pub step: f64,
}

impl Scale<'_> {
    /// The distance from the axis's start to the middle of the value at `offset`.
    pub fn place(&self, offset: i128) -> i32 {
        ((offset as f64 + 0.5) * self.step) as i32
    }

    /// Every value if each has `room` for its label, and otherwise a few round ones.
    fn ticks(&self, room: i32) -> Vec<(i128, String)> {
        self.axis.ticks(if self.step >= f64::from(room) { self.length } else { (self.length / (room + 16)).min(12) })
    }

    fn widest_label(&self) -> i32 {
        TICK.width(&self.axis.label(0)).max(TICK.width(&self.axis.label(self.axis.len - 1)))
    }
}

pub struct Figure<'a> {
    pub title: &'a str,
    pub notes: Vec<String>,
    pub legend: Vec<Key>,
    pub across: Scale<'a>,
    pub up: Scale<'a>,
    /// Whether the upright axis starts at the top, as the lines of a page do.
    pub downwards: bool,
    pub rules: bool,
}

impl Figure<'_> {
    /// The surroundings, and the area that they leave for the data.
    pub fn draw(&self) -> (Scene, Area) {
        let mut shapes = Vec::new();
        let left = MARGIN + 56 + self.up.widest_label() + 16;
        let legend_top = 122 + 36 * self.notes.len() as i32;
        let area = Area { left, top: legend_top + 50, width: self.across.length, height: self.up.length };

        let legend_right = self.draw_legend(&mut shapes, legend_top);
        let words = self.notes.iter().map(|note| NOTE.width(note)).chain([TITLE.width(self.title).min(1200)]);
        let right = area.right() + self.across.widest_label() / 2;
        let right = words.map(|width| MARGIN + width.min(1600)).fold(right.max(legend_right), i32::max);
        shapes.push(Shape::Text((MARGIN, 62), TITLE.fit(self.title, right - MARGIN), TITLE));
        for (note, line) in self.notes.iter().zip(0..) {
            shapes.push(Shape::Text((MARGIN, 112 + 36 * line), NOTE.fit(note, right - MARGIN), NOTE));
        }
        self.draw_axes(&mut shapes, area);
        let (width, height) = ((right + MARGIN) as u32, (area.bottom() + 120) as u32);
        (Scene { width, height, raster: None, shapes }, area)
    }

    /// Returns the legend's right edge.
    fn draw_legend(&self, shapes: &mut Vec<Shape>, y: i32) -> i32 {
        let mut x = MARGIN;
        let label = |shapes: &mut Vec<Shape>, x: i32, text: String| {
            let end = x + NOTE.width(&text);
            shapes.push(Shape::Text((x, y), text, Lettering { colour: INK, ..NOTE }));
            end
        };
        let bar = |left, width| Area { left, top: y - SWATCH / 2, width, height: SWATCH };
        for key in &self.legend {
            x = 36
                + match *key {
                    Key::Swatch(colour, text) => {
                        shapes.push(Shape::Box(bar(x, SWATCH), colour));
                        label(shapes, x + SWATCH + 12, text.into())
                    }
                    Key::Ramp(least, greatest) => {
                        let left = label(shapes, x, grouped(least.into())) + 12;
                        let steps = (greatest.abs_diff(least) + 1).min(40) as i32;
                        let width = (RAMP / steps).min(SWATCH);
                        for step in 0..steps {
                            let share = f64::from(step) / f64::from((steps - 1).max(1));
                            let value = least as f64 + share * greatest.abs_diff(least) as f64;
                            let colour = palette::shade(value, least, greatest);
                            shapes.push(Shape::Box(bar(left + step * width, width), colour));
                        }
                        label(shapes, left + steps * width + 12, grouped(greatest.into()))
                    }
                };
        }
        x - 36
    }

    fn draw_axes(&self, shapes: &mut Vec<Shape>, area: Area) {
        let line = |left, top, width, height, colour| Shape::Box(Area { left, top, width, height }, colour);
        for (offset, label) in self.across.ticks(self.across.widest_label() + 12) {
            let x = area.left + self.across.place(offset);
            shapes.push(line(x - 1, area.bottom() + 4, 2, 8, FAINT_INK));
            shapes.push(Shape::Text((x, area.bottom() + 32), label, TICK));
        }
        for (offset, label) in self.up.ticks(34) {
            let along = self.up.place(offset);
            let y = if self.downwards { area.top + along } else { area.bottom() - along };
            shapes.push(line(area.left - 12, y - 1, 8, 2, FAINT_INK));
            shapes.push(Shape::Text((area.left - 20, y), label, Lettering { align: HPos::Right, ..TICK }));
            shapes.extend(self.rules.then(|| line(area.left, y - 1, area.width, 2, RULE)));
        }
        shapes.push(line(area.left - 6, area.top, 2, area.height + 6, FAINT_INK));
        shapes.push(line(area.left - 6, area.bottom() + 4, area.width + 6, 2, FAINT_INK));
        let (x, y) = area.centre();
        shapes.push(Shape::Text((x, area.bottom() + 76), NAME.fit(&self.across.axis.name, 2 * x), NAME));
        let name = NAME.fit(&self.up.axis.name, area.height + 100);
        shapes.push(Shape::Text((MARGIN + 14, y), name, Lettering { upwards: true, ..NAME }));
    }
}
