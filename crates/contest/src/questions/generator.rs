//! Random questions within a problem's limits.

use fastrand::Rng;
use itertools::Itertools;
use lastmove_game::{Field, Kind, Position, Reservation, Result, Structure};

use super::draft::{Draft, MOST_ITEMS};
use super::numbers::{Range, round_numbers};
use super::quantity::{Quantity, quantities};
use super::regularity::{self, Observation, Regularity};
use super::{Referee, Shape};

/// A question is held several times over while it is checked, answered and written.
const BYTES_AN_ITEM: usize = 256;
/// The ends of a range and their neighbours come before the round numbers, of which there are a few hundred.
const ENDS: usize = 5;
/// Where the largest questions have more items than this, round numbers are tried only in the smallest.
const MANY_ITEMS: usize = 10_000;

pub struct Generator {
    pub rng: Rng,
    fields: Vec<Field>,
    quantities: Vec<Quantity>,
    regularities: Vec<Regularity>,
    shapes: Vec<Shape>,
    /// The most integers, characters and nodes in a question.
    items: usize,
    _memory: Reservation,
}

/// What sort of question to draw.
#[derive(Clone, Default)]
pub struct Aim {
    /// From 0 to 1: how far towards the limits it may go, counted in digits.
    pub scale: f64,
    /// Of its trees and graphs. Without one, any.
    pub shape: Option<Shape>,
    /// With this, everything is at an end of its range, and nothing is left to chance but shapes and letters.
    pub corner: Option<Corner>,
    /// Narrower ranges for the values or lengths of some fields.
    pub limits: Vec<(usize, Range)>,
    /// How far past the start of its range any length may go.
    pub longest: Option<i64>,
}

#[derive(Clone)]
pub struct Corner {
    /// Whether the other quantities are at their greatest, or else at their least.
    pub is_greatest: bool,
    /// A quantity that is drawn from this range instead.
    pub varied: Option<(usize, Range)>,
}

/// How closely a draw follows the regularities.
#[derive(Clone, Copy)]
pub enum Rigour {
    Free,
    /// It leaves out some at random, to find those that `valid` does not demand.
    Trying,
    Strict,
}

impl Generator {
    /// `seeds` are valid questions, which need not be within the ranges.
    pub fn new(referee: &Referee, seeds: &[Position], rng: Rng) -> Result<Self> {
        let (fields, quantities) = (referee.layout.fields.clone(), quantities(referee));
        let items = (0..quantities.len()).filter(|&at| quantities[at].place.path.is_empty());
        let items = items.map(|at| most_items(&quantities, at)).fold(0, usize::saturating_add);
        let memory = referee.engine.budget().reserve(items.saturating_mul(BYTES_AN_ITEM))?;
        let seen = seeds.iter().map(|seed| Observation::new(&quantities, &fields, seed)).collect_vec();
        let regularities = if seen.is_empty() { Vec::new() } else { regularity::guess(&quantities, &seen) };
        let shapes = Shape::of_layout(referee.layout);
        Ok(Self { rng, fields, quantities, regularities, shapes, items, _memory: memory })
    }

    /// Takes note that `question` is valid.
    pub fn learn(&mut self, question: &Position) {
        let seen = Observation::new(&self.quantities, &self.fields, question);
        self.regularities.retain_mut(|regularity| regularity.survives(&seen));
    }

    /// Where a length and another quantity have always been equal and only one has a range, lets both go as far.
    pub fn share_ranges(&mut self) {
        for &regularity in &self.regularities {
            if let Regularity::Below { lower, upper, slack } = regularity
                && self.regularities.contains(&Regularity::Below { lower: upper, upper: lower, slack: -slack })
                && self.quantities[upper].is_default
                && (self.quantities[upper].kind.has_length() || self.quantities[lower].kind.has_length())
                && !self.quantities[lower].is_default
            {
                let (low, high) = self.quantities[lower].range.clone().into_inner();
                self.quantities[upper].range = low.saturating_sub(slack).max(0)..=high.saturating_sub(slack).max(0);
            }
        }
    }

    /// A question that is likely, but not sure, to be valid.
    pub fn draw(&mut self, aim: &Aim, rigour: Rigour) -> Position {
        // Limits are left out far more often than the rest, since most are only how far the small questions went.
        let mut odds = |choices: [f32; 4]| match rigour {
            Rigour::Free => 1.0,
            Rigour::Trying => choices[self.rng.usize(..4)],
            Rigour::Strict => 0.0,
        };
        let (limits, relations, others) =
            (odds([0.3, 0.8, 1.0, 1.0]), odds([0.0, 0.1, 0.3, 0.7]), odds([0.0, 0.0, 0.2, 0.6]));
        let mut kept = self.regularities.clone();
        kept.retain(|regularity| {
            let left_out = match regularity {
                Regularity::AtMost(..) => limits,
                Regularity::Below { .. } => relations,
                _ => others,
            };
            self.rng.f32() >= left_out
        });
        let shape = aim.shape.or_else(|| self.rng.choice(&self.shapes).copied()).unwrap_or(Shape::Random);
        Draft::new(&self.quantities, kept, aim, shape, &mut self.rng).question()
    }

    /// Whether no part of `question` is greater than a draw could make it.
    pub fn covers(&self, question: &Position) -> bool {
        self.quantities.iter().all(|Quantity { place, range, .. }| {
            let reach = range.start().unsigned_abs().max(range.end().unsigned_abs()).max(1);
            place.values(&self.fields, question).iter().all(|value| value.measure().unsigned_abs() <= reach)
        })
    }

    /// The questions at the ends of the ranges, and then at powers of two and ten with their neighbours.
    pub fn boundaries(&self) -> Vec<Aim> {
        let corner = |is_greatest, varied, shape| Aim {
            scale: 1.0,
            shape,
            corner: Some(Corner { is_greatest, varied }),
            ..Aim::default()
        };
        let fullest = self.shapes.contains(&Shape::Dense).then_some(Shape::Dense);
        let mut aims = vec![corner(true, None, fullest), corner(false, None, None)];
        let choices = self.quantities.iter().map(boundary_ranges).collect_vec();
        for rank in 0..choices.iter().map(Vec::len).max().unwrap_or(0) {
            for (at, range) in choices.iter().enumerate().filter_map(|(at, ranges)| Some((at, ranges.get(rank)?))) {
                aims.push(corner(false, Some((at, range.clone())), None));
                if rank < ENDS || self.items <= MANY_ITEMS {
                    aims.push(corner(true, Some((at, range.clone())), None));
                }
            }
            aims.extend(self.shapes.get(rank).map(|&shape| corner(true, None, Some(shape))));
        }
        aims
    }
}

impl Corner {
    /// Smaller questions have smaller ranks, on the whole.
    pub fn rank(&self) -> (bool, u64) {
        let usual = if self.is_greatest { u64::MAX } else { 0 };
        (self.is_greatest, self.varied.as_ref().map_or(usual, |(_, range)| range.end().unsigned_abs()))
    }
}

/// What a quantity is tried at, the most telling first.
fn boundary_ranges(Quantity { place, kind, range, structure, .. }: &Quantity) -> Vec<Range> {
    let (low, high) = (*range.start(), *range.end());
    let mut values = vec![high, low, high.saturating_sub(1), low.saturating_add(1)];
    if *kind == Kind::Int && place.path.is_empty() && structure.is_none() {
        values.extend(round_numbers().flat_map(|n| [n, -n]));
    }
    let single = values.into_iter().filter(|value| range.contains(value)).unique().map(|value| value..=value);
    let whole = (!place.path.is_empty()).then(|| range.clone());
    if low == high { Vec::new() } else { whole.into_iter().chain(single).collect() }
}

/// The most integers, characters and nodes in one value of a quantity.
fn most_items(quantities: &[Quantity], at: usize) -> usize {
    let Quantity { kind, range, parts, structure, .. } = &quantities[at];
    let inside = parts.iter().map(|&part| most_items(quantities, part)).fold(0, usize::saturating_add).max(1);
    let len = if kind.has_length() { *range.end() as usize } else { 1 };
    let nodes = match structure {
        Some(Structure::Graph(graph)) => quantities.iter().find(|other| Some(other.place.field) == graph.count),
        _ => None,
    };
    // A node without edges takes only its label.
    let labels = nodes.map_or(0, |nodes| (*nodes.range.end()).max(0) as usize / 16);
    len.saturating_mul(inside).min(MOST_ITEMS.max(len)).saturating_add(labels)
}
