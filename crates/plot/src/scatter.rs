//! Values against one field: dots while there are few, and then their density.

use crate::axis::grouped;
use crate::figure::{Figure, Key, Scale};
use crate::palette::{self, LOSS, PAPER, POINT};
use crate::scene::{Raster, Scene, Shape};
use crate::{Axis, Cell, Quantity};

const WIDTH: i32 = 1500;
const HEIGHT: i32 = 840;
const MOST_DOTS: usize = 4000;
const MOST_LARGE_MARKS: usize = 100_000;
/// The side of one mark of density, in pixels.
const GRAIN: i32 = 2;

pub fn draw(title: &str, quantity: Quantity, axis: &Axis, cells: impl Iterator<Item = (usize, Cell)> + Clone) -> Scene {
    let points =
        cells.clone().filter_map(|(at, cell)| if let Cell::Value(value) = cell { Some((at, value)) } else { None });
    let (count, least, greatest) =
        points.clone().fold((0, i64::MAX, i64::MIN), |(count, least, greatest), (_, value)| {
            (count + 1, value.min(least), value.max(greatest))
        });
    let floor = if (0..=greatest / 2).contains(&least) { 0 } else { least };
    let values = Axis::between(quantity.name(), floor.into(), greatest.into());
    // Indexed by a value's sign.
    let colours = [LOSS, quantity.colour_of_zero(), POINT];
    let sign = |value: i64| (value.signum() + 1) as usize;
    let signs = sign(least.min(0))..=sign(greatest.max(1));
    let scale = |axis: &'_ Axis, length: i32| f64::from(length) / axis.len as f64;
    let height = HEIGHT.min(values.len.min(20) as i32 * 100).max(300);

    let mut notes = vec![format!("{} of {} positions", quantity.heading(), grouped(count as i128))];
    match cells.count() - count {
        0 => {}
        missing => notes.push(format!("{} more have no known value and are left out", grouped(missing as i128))),
    }
    let figure = Figure {
        title,
        notes,
        legend: signs.map(|sign| Key::Swatch(colours[sign], quantity.meanings()[sign])).collect(),
        across: Scale { axis, length: WIDTH, step: scale(axis, WIDTH) },
        up: Scale { axis: &values, length: height, step: scale(&values, height) },
        downwards: false,
        rules: count <= MOST_DOTS,
    };
    let (mut scene, area) = figure.draw();
    let place = |at: usize, value: i64| {
        (figure.across.place(at as i128), height - figure.up.place(value.abs_diff(floor).into()))
    };

    if count <= MOST_DOTS {
        let radius = (WIDTH as usize / (2 * count.max(1))).clamp(if count > 1000 { 3 } else { 5 }, 10) as u32;
        for (at, value) in points {
            let (x, y) = place(at, value);
            scene.shapes.push(Shape::Dot((area.left + x, area.top + y), radius, colours[sign(value)]));
        }
        return scene;
    }

    let (columns, rows) = (WIDTH / GRAIN, height / GRAIN);
    // A mark grows while there is room for it: upwards where few values occur, and both ways where few points do.
    let spread = i32::from(count <= MOST_LARGE_MARKS);
    let reach = (figure.up.step / f64::from(2 * GRAIN)).round() as i32;
    let reach = if reach > 3 { (reach / 2).min(8) } else { reach };
    // Each has its hits and their least sign, so that losses show on top.
    let mut marks = vec![(0u32, sign(1)); (columns * rows) as usize];
    for (at, value) in points {
        let (x, y) = place(at, value);
        let (column, row) = ((x / GRAIN).min(columns - 1), (y / GRAIN).min(rows - 1));
        let above = reach.max(spread).max((value == 0).into());
        for row in (row - above).max(0)..=(row + reach).min(rows - 1) {
            for column in column..=(column + spread).min(columns - 1) {
                let (hits, least) = &mut marks[(row * columns + column) as usize];
                (*hits, *least) = (hits.saturating_add(1), sign(value).min(*least));
            }
        }
    }
    let densest = f64::from(marks.iter().map(|mark| mark.0).max().unwrap_or(0).max(2)).ln();
    let faintest = if count > MOST_LARGE_MARKS { 0.45 } else { 0.7 };
    let colour = |&(hits, least): &(u32, usize)| match hits {
        0 => PAPER,
        _ if least == sign(0) => colours[least],
        _ => palette::mix(PAPER, colours[least], faintest + (1.0 - faintest) * f64::from(hits).ln() / densest),
    };
    scene.raster = Some(Raster { area, columns: columns as usize, colours: marks.iter().map(colour).collect() });
    scene
}
