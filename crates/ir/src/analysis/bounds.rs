//! The bounds that `valid` puts on each integer, item and length of the question.
//!
//! `valid` is run on types. The tests on its accepting paths give bounds at once. What they leave open is found by
//! bisection: a stretch at the end of an interval is cut off if `valid` accepts no question that has even one integer
//! from it at that place. So `all(x >= 1 for x in a)`, `min(a) >= 1` and `x * x <= 100` all count, and no valid
//! question is ever lost.

use std::collections::BTreeSet;
use std::sync::Arc;

use lastmove_game::{Field, Kind};

use super::flow::Flow;
use super::heap::Half;
use super::types::{Type, Witness};
use super::{Precision, Types};
use crate::{Atom, Const, Entry, Interval, Program, Stmt, Tag};

/// How often the fields are gone through, which carries a bound along a chain such as `x == y == 0`.
const MOST_ROUNDS: usize = 4;

/// What is known of a field, or of the items at some place within one.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    /// Of an integer or a truth value. It is empty for anything else.
    pub values: Interval,
    /// Of a string, a collection or a tree. It is empty for anything else.
    pub length: Interval,
    /// One for each place of a record, or one for all the items of any other collection.
    pub items: Vec<Bounds>,
    /// All that a string can be, if the rules spell them out, as they may the names of the players.
    pub texts: Option<Vec<Arc<str>>>,
}

/// The way from the fields to some [`Bounds`] within them: the number of a field, and then of items.
type Place = [usize];

/// That a question has, at this place, an integer or a length in this interval.
type Supposition<'a> = Option<(&'a Place, Interval)>;

impl Bounds {
    /// For each field, the bounds that its kind sets when its integers are among `integers`.
    pub fn widest(fields: &[Field], integers: Interval) -> Vec<Self> {
        fields.iter().map(|field| Self::of_kind(&field.kind, integers)).collect()
    }

    fn of_kind(kind: &Kind, integers: Interval) -> Self {
        let (values, length, items) = match kind {
            Kind::Int => (integers, Interval::EMPTY, &[][..]),
            Kind::Bool => (Interval::TRUTH, Interval::EMPTY, &[][..]),
            Kind::Tree => (Interval::EMPTY, Interval::LENGTH.without(0), &[][..]),
            Kind::Record(kinds) => (Interval::EMPTY, Interval::exactly(kinds.len() as i64), &kinds[..]),
            _ => (Interval::EMPTY, Interval::LENGTH, kind.item().map(std::slice::from_ref).unwrap_or_default()),
        };
        Self { values, length, items: items.iter().map(|kind| Self::of_kind(kind, integers)).collect(), texts: None }
    }

    /// For each field of the question, bounds that hold whenever `valid` accepts it.
    pub fn of_question(program: &Program) -> Vec<Self> {
        let mut bounds = Self::widest(&program.question, Interval::WORD);
        let Some(valid) = Valid::of(program) else { return bounds };
        let mut places = Vec::new();
        list_places(&bounds, &mut Vec::new(), &mut places);
        for _ in 0..MOST_ROUNDS.min(places.len()) {
            let before = bounds.clone();
            valid.narrow(&mut bounds);
            let landmarks = landmarks(program, &bounds);
            for place in &places {
                let (low, high) = at(&mut bounds, place).measure().words().into_inner();
                let is_refused =
                    |a: i64, b: i64| valid.refuses(&bounds, Some((place, Interval::new(a.min(b), a.max(b)))));
                let low = first_kept(low, high, &landmarks, is_refused);
                let high = first_kept(high, low, &landmarks, is_refused);
                *at(&mut bounds, place).measure_mut() = Interval::new(low, high);
            }
            if bounds == before {
                break;
            }
        }
        bounds
    }

    /// Whether `valid` is sure to accept every question within these bounds.
    pub fn are_all_valid(program: &Program, bounds: &[Self]) -> bool {
        let Some(valid) = Valid::of(program) else { return true };
        let types = valid.run(bounds, None).types;
        let may_refuse = !types.returned(program.entries[&Entry::Valid]).when(false).is_never();
        !may_refuse && !program.statements(Entry::Valid).into_iter().any(|stmt| types.may_fail(stmt))
    }

    /// The values of an integer, or the length of anything else.
    pub fn measure(&self) -> Interval {
        self.values.join(self.length)
    }

    /// All the integers within it, at any depth.
    pub fn integers(&self) -> Interval {
        self.items.iter().map(Self::integers).fold(self.values, Interval::join)
    }

    fn measure_mut(&mut self) -> &mut Interval {
        if self.length.is_empty() { &mut self.values } else { &mut self.length }
    }
}

fn list_places(bounds: &[Bounds], way: &mut Vec<usize>, places: &mut Vec<Vec<usize>>) {
    for (number, inner) in bounds.iter().enumerate() {
        way.push(number);
        places.push(way.clone());
        list_places(&inner.items, way, places);
        way.pop();
    }
}

fn at<'b>(fields: &'b mut [Bounds], place: &Place) -> &'b mut Bounds {
    place[1..].iter().fold(&mut fields[place[0]], |outer, &number| &mut outer.items[number])
}

/// The number nearest to `to` such that all from `from` up to it, but not itself, are refused.
///
/// A bound is nearly always one of the sorted `landmarks`, so those are tried before the numbers between them.
fn first_kept(from: i64, to: i64, landmarks: &[i64], is_refused: impl Fn(i64, i64) -> bool) -> i64 {
    if from == to || !is_refused(from, from) {
        return from;
    }
    let (mut cut, mut kept) = (from, to);
    while cut.abs_diff(kept) > 1 {
        let between = &landmarks[landmarks.partition_point(|&n| n <= cut.min(kept))..];
        let between = &between[..between.partition_point(|&n| n < cut.max(kept))];
        let middle = between.get(between.len() / 2).copied().unwrap_or(cut.midpoint(kept));
        *(if is_refused(from, middle) { &mut cut } else { &mut kept }) = middle;
    }
    kept
}

/// The integers that `valid` names, and the bounds that are known, with their neighbours.
fn landmarks(program: &Program, bounds: &[Bounds]) -> Vec<i64> {
    let named = program.statements(Entry::Valid).into_iter().flat_map(Stmt::atoms).filter_map(|atom| match atom {
        Atom::Const(Const::Int(n)) => Some(*n),
        _ => None,
    });
    let known = bounds.iter().flat_map(|field| <[i64; 2]>::from(field.measure().words().into_inner()));
    let near = named.chain(known).chain([0]).flat_map(|n| (-2..=2).map(move |by| n.saturating_add(by)));
    near.collect::<BTreeSet<_>>().into_iter().collect()
}

struct Valid<'a> {
    program: &'a Program,
    types: Types,
}

impl<'a> Valid<'a> {
    fn of(program: &'a Program) -> Option<Self> {
        program.entry(Entry::Valid).map(|_| Self { program, types: Types::of(program) })
    }

    fn run(&self, bounds: &[Bounds], supposed: Supposition<'_>) -> Flow<'a> {
        let mut types = self.types.for_another_run();
        let entry = (self.program.entries[&Entry::Valid], types.arguments(&self.program.question, bounds, supposed));
        let mut flow = Flow::new(self.program, Precision::Exact, types, vec![entry]);
        flow.is_thorough = true;
        flow.run();
        flow
    }

    fn refuses(&self, bounds: &[Bounds], supposed: Supposition<'_>) -> bool {
        let flow = self.run(bounds, supposed);
        flow.accepted.is_empty() && !flow.types.is_abandoned
    }

    /// Takes what the accepting paths know of the fields themselves.
    fn narrow(&self, bounds: &mut [Bounds]) {
        let Flow { accepted, mut types, .. } = self.run(bounds, None);
        if accepted.is_empty() || types.is_abandoned {
            return;
        }
        for (field, bounds) in bounds.iter_mut().enumerate() {
            let ty = types.heap.join_all(accepted.iter().map(|fields| &fields[field]));
            (bounds.values, bounds.length) = (bounds.values.meet(ty.values), bounds.length.meet(ty.length));
            bounds.texts = ty.texts().map(<[_]>::to_vec);
        }
    }
}

impl Types {
    pub(super) fn arguments(&mut self, fields: &[Field], bounds: &[Bounds], supposed: Supposition<'_>) -> Vec<Type> {
        self.parts(fields.iter().map(|field| &field.kind), bounds, supposed)
    }

    fn parts<'k>(
        &mut self,
        kinds: impl Iterator<Item = &'k Kind>,
        bounds: &[Bounds],
        supposed: Supposition<'_>,
    ) -> Vec<Type> {
        let within = |number| supposed.and_then(|(place, measure)| Some((place.strip_prefix(&[number])?, measure)));
        kinds
            .zip(bounds)
            .enumerate()
            .map(|(number, (kind, bounds))| self.argument(kind, bounds, within(number)))
            .collect()
    }

    fn argument(&mut self, kind: &Kind, bounds: &Bounds, supposed: Supposition<'_>) -> Type {
        let (measure, inner) = match supposed {
            Some(([], measure)) => (measure, None),
            inner => (bounds.measure(), inner),
        };
        let mut item =
            |supposed| self.parts(kind.item().into_iter(), &bounds.items, supposed).pop().unwrap_or_default();
        let (each, witness) = (item(None), inner.filter(|_| kind.item().is_some()).map(|inner| item(Some(inner))));
        let ty = match kind {
            Kind::Int => Type::integer(measure),
            Kind::Bool => Type::from(Tag::Bool).within(measure),
            Kind::Str => Type { texts: bounds.texts.as_deref().map(Arc::from), ..Type::text(measure) },
            Kind::Tree => self.heap.row(Tag::Tree, Tag::Node.into(), measure),
            Kind::Sequence(_) | Kind::Heaps => self.heap.row(Tag::Tuple, each, measure),
            Kind::Record(kinds) => {
                let items = self.parts(kinds.iter(), &bounds.items, inner);
                self.heap.record(Tag::Tuple, items)
            }
            Kind::Set(_) => {
                let set = self.heap.fresh(Tag::FrozenSet).sized(measure);
                self.heap.write(&set, Half::Keys, &each);
                set
            }
        };
        let Some(item) = witness else { return ty };
        let witness = Some(Arc::new(Witness { item, is_sorted: *kind == Kind::Heaps }));
        Type { witness, ..ty.sized(Interval::LENGTH.without(0)) }
    }
}
