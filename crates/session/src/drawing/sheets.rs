//! Names the cells of later moves as they are in the drawing that the reader has.
//!
//! A reply or a line of play is printed under one drawing, but the rules may shift and turn the pieces after each move.
//! The placements of those pieces, multiplied up, lead back to the cells of that drawing.

use itertools::Itertools;
use lastmove_solve::Move;

use super::{Drawing, Effect, Placement, in_part};

/// Where each part of a position lies among the drawings of an earlier one.
#[derive(Clone)]
pub(crate) struct Sheets {
    count: usize,
    /// The index of the drawing, and the place in it. `None` where its cells have no names, or the trail is lost.
    places: Vec<Option<(usize, Placement)>>,
}

impl Sheets {
    pub fn of(drawings: &[Option<Drawing>]) -> Self {
        let place = |(sheet, drawing): (usize, &Option<Drawing>)| {
            drawing.as_ref().filter(|drawing| drawing.rows.len() > 1).map(|_| (sheet, Placement::UNMOVED))
        };
        Self { count: drawings.len(), places: drawings.iter().enumerate().map(place).collect() }
    }

    /// Makes a move in the first of its ways, and renames the cells that it cuts out.
    pub fn follow(&mut self, play: &mut Move, effect: &Effect) {
        let mut pieces = vec![None; play.leaves.len()];
        if let (Some((sheet, outer)), Some(way)) = (self.places[play.part], effect.ways.first()) {
            let cells: Option<Vec<_>> = way.cells.iter().map(|&cell| outer.cell(cell)).collect();
            if let Some(cells) = cells.filter(|_| effect.cuts_out) {
                let words = Drawing::default().describe(&cells.into_iter().sorted().collect_vec());
                play.description = in_part(sheet, self.count, words);
            }
            pieces = way.placements.iter().map(|&inner| Some((sheet, outer.after(inner)))).collect();
        }
        self.places.splice(play.part..=play.part, pieces);
    }
}
