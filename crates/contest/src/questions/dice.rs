//! Random values within a problem's limits, leaning towards the special ones.

use std::iter::successors;
use std::ops::RangeInclusive;

use fastrand::Rng;
use itertools::Itertools;
use lastmove_game::{Alphabet, Kind, Place, Position, Reservation, Result, Value, numbers};
use lastmove_laws::Basis;

use super::{Referee, Shape};
use crate::layout::{has_length, items, length};

type Range = RangeInclusive<i64>;

pub struct Dice {
    pub rng: Rng,
    fields: Vec<Extent>,
    _memory: Reservation,
}

/// The ranges that one field is drawn from: those given, or else the defaults.
#[derive(Clone)]
struct Extent {
    kind: Kind,
    values: Range,
    len: Range,
    width: Range,
    /// Whether all rows must be equally long.
    even: bool,
    alphabet: Alphabet,
}

impl Dice {
    pub fn new(referee: &Referee, seed: u64) -> Result<Self> {
        let Referee { engine, layout, bounds, basis, .. } = referee;
        let integers = layout.fields.iter().filter(|field| field.kind == Kind::Int).count();
        let extent = |at: usize| {
            let kind = layout.fields[at].kind.clone();
            // The greatest integer, length and width: those usual in contests, or those that search can usually reach.
            let (value, len, width) = match (&kind, *basis == Basis::Search) {
                (Kind::Tree, false) => (1, 1000, 1),
                (_, false) => (1_000_000_000, 100, 10),
                (Kind::Int, true) => ([1000, 1000, 60, 20][integers.min(3)], 1, 1),
                (Kind::Str | Kind::Tree, true) => (1, 12, 1),
                (_, true) => (8, 5, 3),
            };
            let or = |given: &Option<Range>, default: Range| given.clone().unwrap_or(default);
            let values = or(&bounds.integers(&layout.fields, at), 0..=value);
            let (len, width) = (or(&bounds.field(at).len, 1..=len), or(&bounds.field(at).part(0).len, 1..=width));
            let places = Place::of_field(at).and_inside(&layout.fields);
            let alphabet = places.iter().find_map(|place| bounds.at(place).alphabet.clone()).unwrap_or_default();
            Extent { kind, values, len, width, even: layout.is_even(at), alphabet }
        };
        let fields: Vec<_> = (0..layout.fields.len()).map(extent).collect();
        let weight = |extent: &Extent| {
            let rows = extent.kind.item().is_some_and(has_length);
            (*extent.len.end() as usize).saturating_mul(if rows { *extent.width.end() as usize + 1 } else { 1 })
        };
        // The boundary questions are held all at once.
        let memory =
            engine.budget().reserve(fields.iter().map(weight).fold(0, usize::saturating_add).saturating_mul(1024))?;
        Ok(Self { rng: Rng::with_seed(seed), fields, _memory: memory })
    }

    /// Whether no part of `question` is greater than these dice could make it.
    pub fn covers(&self, question: &Position) -> bool {
        fn within(value: &Value, extent: &Extent) -> bool {
            let reach = extent.values.start().unsigned_abs().max(extent.values.end().unsigned_abs());
            value.word().is_none_or(|n| n.unsigned_abs() <= reach.max(1))
                && items(value).iter().all(|item| within(item, extent))
        }
        let is_long =
            |value, extent: &Extent| has_length(&extent.kind) && length(value) > Some(*extent.len.end() as usize);
        question.iter().zip(&self.fields).all(|(value, extent)| within(value, extent) && !is_long(value, extent))
    }

    pub fn field(&mut self, field: usize, scale: f64, shape: Option<Shape>) -> Value {
        let mut extent = self.fields[field].clone();
        if extent.even || self.rng.bool() {
            let width = self.integer(&extent.width, scale);
            extent.width = width..=width;
        }

        let longest = (extent.len.end() - self.rng.i64(0..2)).max(*extent.len.start());
        let len =
            if scale >= 1.0 && self.rng.u8(..4) == 0 { longest } else { self.integer(&extent.len, scale) } as usize;
        // Long lists of small numbers matter as much as short lists of large ones.
        let scale =
            if extent.kind.item().is_some() && self.rng.u8(..3) == 0 { scale * self.rng.f64() / 2.0 } else { scale };
        match extent.kind {
            Kind::Tree => {
                let shape = shape.unwrap_or(Shape::ALL[self.rng.usize(..Shape::ALL.len())]);
                Value::Tree(shape.grow(len, &mut self.rng))
            }
            _ => self.value(&extent.kind, len, &extent, scale),
        }
    }

    /// Values for a field at the ends of its ranges, the greatest first, and then at powers of two and ten.
    pub fn boundaries(&mut self, field: usize) -> Vec<Value> {
        let extent = self.fields[field].clone();
        let ends = |range: &Range| {
            let ends = [*range.end(), *range.start(), range.end().saturating_sub(1), range.start().saturating_add(1)];
            ends.into_iter().filter(|end| range.contains(end)).unique().collect_vec()
        };
        match extent.kind {
            Kind::Bool => vec![Value::Bool(true), Value::Bool(false)],
            Kind::Int => {
                let round = round_numbers().flat_map(|n| [n, -n]).filter(|n| extent.values.contains(n));
                ends(&extent.values).into_iter().chain(round).unique().map(Value::Int).collect()
            }
            Kind::Tree => {
                let trees = ends(&extent.len).into_iter().cartesian_product(Shape::ALL);
                trees.map(|(size, shape)| Value::Tree(shape.grow(size as usize, &mut self.rng))).collect()
            }
            _ => {
                let widest = *extent.width.end()..=*extent.width.end();
                let pinned =
                    ends(&extent.values).into_iter().take(2).map(|end| end..=end).chain([extent.values.clone()]);
                let corners = ends(&extent.len).into_iter().cartesian_product(pinned.collect_vec());
                let corner = |(len, values): (i64, Range)| {
                    self.value(
                        &extent.kind,
                        len as usize,
                        &Extent { values, width: widest.clone(), ..extent.clone() },
                        1.0,
                    )
                };
                corners.map(corner).collect()
            }
        }
    }

    /// A string or a collection with one or two more items somewhere in it.
    pub fn lengthened(&mut self, field: usize, value: &Value, scale: f64) -> Option<Value> {
        let extent = self.fields[field].clone();
        let len = length(value).filter(|&len| len < *extent.len.end() as usize && extent.kind != Kind::Tree)?;
        let (at, more) = (self.rng.usize(..=len), self.rng.usize(1..=2).min(*extent.len.end() as usize - len));
        Some(match (value, self.value(&extent.kind, more, &extent, scale)) {
            (Value::Str(text), Value::Str(more)) => {
                Value::Str(text.chars().take(at).chain(more.chars()).chain(text.chars().skip(at)).collect())
            }
            (_, more) => extent.kind.collect([&items(value)[..at], items(&more), &items(value)[at..]].concat()),
        })
    }

    fn value(&mut self, kind: &Kind, len: usize, extent: &Extent, scale: f64) -> Value {
        let inner = |dice: &mut Self, kind: &Kind| {
            let len = if has_length(kind) { dice.integer(&extent.width, scale) as usize } else { 0 };
            dice.value(kind, len, extent, scale)
        };
        match (kind, kind.item()) {
            (_, Some(item)) => kind.collect(self.sequence(len, |dice| inner(dice, item))),
            (Kind::Record(kinds), _) => Value::Tuple(kinds.iter().map(|kind| inner(self, kind)).collect()),
            (Kind::Str, _) => Value::Str(
                self.sequence(len, |dice| dice.rng.choice(&extent.alphabet[..]).copied().unwrap_or('a'))
                    .into_iter()
                    .collect(),
            ),
            (Kind::Bool, _) => Value::Bool(self.rng.bool()),
            _ => Value::Int(self.integer(&extent.values, scale)),
        }
    }

    /// Items that are independent, drawn from a few, periodic, sorted or mirrored.
    fn sequence<T: Clone + Ord>(&mut self, len: usize, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let few: Vec<_> = (0..self.rng.usize(1..=3)).map(|_| item(self)).collect();
        let style = self.rng.u8(..9);
        let mut items: Vec<_> = match style {
            0 => (0..len).map(|_| few[self.rng.usize(..few.len())].clone()).collect(),
            1 => few.into_iter().cycle().take(len).collect(),
            _ => (0..len).map(|_| item(self)).collect(),
        };
        match style {
            2 => items.sort(),
            3 => items.sort_by(|a, b| b.cmp(a)),
            4 => (0..len / 2).for_each(|at| items[len - 1 - at] = items[at].clone()),
            _ => {}
        }
        items
    }

    /// An integer of `range` whose distance from the end nearest zero has at most `scale` times the most digits.
    fn integer(&mut self, range: &Range, scale: f64) -> i64 {
        let origin = 0.clamp(*range.start(), *range.end());
        let far = if origin == *range.end() || origin != *range.start() && self.rng.bool() {
            *range.start()
        } else {
            *range.end()
        };
        let span = far.abs_diff(origin);
        let scaled = |scale: f64| if scale < 1.0 { ((span as f64).powf(scale) as u64).max(3).min(span) } else { span };
        let top = scaled(scale);
        let step = |distance: u64| {
            if far < origin { origin.wrapping_sub_unsigned(distance) } else { origin.wrapping_add_unsigned(distance) }
        };
        let (any, nudge, share) = (step(self.rng.u64(..=top)), self.rng.i64(-1..=1), self.rng.f64());
        let prime_below = |n: i64| (n.saturating_sub(2000)..=n).rev().find(|&n| numbers::is_prime(n)).unwrap_or(n);
        let special = match self.rng.u8(..16) {
            0..4 => step(self.rng.u64(..=scaled(scale * share))),
            4 => step(top.saturating_sub(self.rng.u64(..4))),
            5 | 6 => any.signum() * (1 << any.unsigned_abs().max(1).ilog2().min(62)) + nudge,
            7 => any.saturating_abs().isqrt().pow(2) + nudge,
            8 => prime_below(any),
            9 => 2 * prime_below(any / 2),
            _ => any,
        };
        if range.contains(&special) { special } else { any }
    }
}

/// The powers of two and of ten and their neighbours, ascending.
pub fn round_numbers() -> impl Iterator<Item = i64> {
    let powers = |base: i64| successors(Some(base), move |power| power.checked_mul(base));
    powers(2).merge(powers(10)).flat_map(|power| power - 1..=power + 1)
}
