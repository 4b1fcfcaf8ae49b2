//! The values that one field can take, listed by size.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use itertools::Itertools;
use lastmove_game::{Extent, Kind, Structure, Value};
use lastmove_ir::Bounds;

use super::arrangements::{Arrangements, Order};
use super::graphs::Graphs;
use super::trees::trees;

pub type Values = Box<dyn Iterator<Item = Value> + Send>;
pub type Sizes = RangeInclusive<u64>;

/// Sizes count from a bound that is further than this from 0.
const FAR: u64 = 64;

/// The integers from `low` to `high`. The size of each is its distance from `origin`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
    origin: i64,
}

impl Interval {
    /// Those of `valid` that are in `range`, or without one up to `size`.
    fn new(valid: RangeInclusive<i64>, range: Option<&RangeInclusive<i64>>, size: Option<u64>) -> Self {
        let (low, high) = valid.into_inner();
        if let Some(range) = range {
            return Self { low: low.max(*range.start()), high: high.min(*range.end()), origin: *range.start() };
        }
        let nearest = 0.max(low).min(high);
        let origin = if low == high || nearest.unsigned_abs() > FAR { nearest } else { 0 };
        let reach = size.unwrap_or(u64::MAX);
        Self {
            low: low.max(origin.saturating_sub_unsigned(reach)),
            high: high.min(origin.saturating_add_unsigned(reach)),
            origin,
        }
    }

    fn of_lengths(valid: RangeInclusive<i64>, range: Option<&RangeInclusive<i64>>, size: Option<u64>) -> Self {
        let lengths = Self::new(valid, range, size);
        if range.is_some() { Self { origin: 0, ..lengths } } else { lengths }
    }

    fn size(self, n: i64) -> u64 {
        n.abs_diff(self.origin)
    }

    fn sizes(self) -> Sizes {
        if self.low > self.high {
            return RangeInclusive::new(u64::MAX, 0);
        }
        self.size(self.origin.clamp(self.low, self.high))..=self.size(self.low).max(self.size(self.high))
    }

    /// Those from the origin upwards, then those below it.
    fn members(self, sizes: &Sizes) -> impl Iterator<Item = i64> + use<> {
        let (origin, near, far) = (i128::from(self.origin), i128::from(*sizes.start()), i128::from(*sizes.end()));
        let between = |from: i128, to: i128| from.max(self.low.into())..=to.min(self.high.into());
        between(origin + near, origin + far).chain(between(origin - far, origin - near.max(1)).rev()).map(|n| n as i64)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    Int(Interval),
    Bool(Interval),
    Text(Interval, Vec<char>),
    /// A few strings, all of size 0.
    Names(Vec<Value>),
    Tree(Interval),
    /// By their lengths, and with the least item.
    Permutations(Interval, i64),
    Graphs(Graphs),
    Record(Vec<Domain>),
    Items {
        lengths: Interval,
        item: Box<Domain>,
        order: Order,
        set: bool,
        /// Whether all items have one length, as the rows of a grid do.
        even: bool,
    },
}

/// What limits all the fields.
#[derive(Clone, Copy)]
pub struct Scope {
    pub size: Option<u64>,
    /// Whether an integer with no range can be negative.
    pub signed: bool,
}

impl Domain {
    /// The values of `kind` that are within `extent`, and within the `bounds` that `valid` sets.
    pub fn new(kind: &Kind, bounds: &Bounds, extent: &Extent, scope: Scope) -> Self {
        let inner = |(part, kind): (usize, &Kind)| Self::new(kind, &bounds.items[part], extent.part(part), scope);
        let valid = bounds.measure().words();
        let (values, len) = (extent.values.as_ref(), extent.len.as_ref());
        let items = |item: &Kind, rising, set| Self::Items {
            lengths: Interval::new(valid.clone(), len, scope.size),
            item: Box::new(inner((0, item))),
            order: Order { rising, falling: false, distinct: set },
            set,
            even: false,
        };
        match kind {
            Kind::Int if !scope.signed && values.is_none() => {
                Self::Int(Interval::new(0..=*valid.end(), None, scope.size))
            }
            Kind::Int => Self::Int(Interval::new(valid, values, scope.size)),
            Kind::Bool => Self::Bool(Interval::new(valid, values, None)),
            Kind::Str if let Some(names) = &bounds.texts => {
                let names = names.iter().map(|name| Value::Str(name.to_string()));
                Self::Names(names.filter(|name| extent.contains(kind, name)).sorted().collect())
            }
            Kind::Str => {
                let alphabet = extent.alphabet.as_deref().unwrap_or_default().to_vec();
                Self::Text(Interval::of_lengths(valid, len, scope.size), alphabet)
            }
            Kind::Tree => Self::Tree(Interval::of_lengths(valid, len, scope.size)),
            Kind::Record(kinds) => Self::Record(kinds.iter().enumerate().map(inner).collect()),
            Kind::Sequence(item) => items(item, false, false),
            Kind::Set(item) => items(item, true, true),
            Kind::Heaps => items(&Kind::Int, true, false),
        }
    }

    /// The part of this domain that can have `structure`, where that is much the smaller.
    pub fn having(self, structure: Structure, extent: &Extent, scope: Scope) -> Self {
        let Self::Items { lengths, item, order, set, even } = self else { return self };
        match (structure, *item) {
            (Structure::Permutation { first }, _) => {
                let longest = match &extent.part(0).values {
                    Some(items) if items.contains(&first) => (items.end() - first).saturating_add(1),
                    Some(_) => 0,
                    None => i64::MAX,
                };
                Self::Permutations(Interval { high: lengths.high.min(longest), ..lengths }, first)
            }
            (Structure::Graph(graph), Self::Record(parts)) => {
                // The number of nodes bounds that of the edges, so the size does not.
                let high = extent.len.as_ref().map_or(i64::MAX, |len| *len.end());
                let most = scope.size.filter(|_| extent.len.is_none()).unwrap_or(u64::MAX);
                let ends = [0, 1].map(|end| extent.part(0).part(end).values.clone().unwrap_or(i64::MIN..=i64::MAX));
                Self::Graphs(Graphs {
                    graph,
                    ends,
                    lengths: Interval { high, ..lengths },
                    weights: parts[2..].to_vec(),
                    most,
                })
            }
            (_, item) => {
                let order = Order { distinct: order.distinct || structure == Structure::Distinct, ..order };
                Self::Items { lengths, item: Box::new(item), order, set, even }
            }
        }
    }

    /// Its integers or its lengths. For a tree that counts its own nodes, how many those can be.
    pub fn measures(&self) -> RangeInclusive<i64> {
        match (self, self.lengths()) {
            (Self::Graphs(graphs), _) => {
                1..=graphs.lengths.high.saturating_add(1).min(graphs.most.try_into().unwrap_or(i64::MAX))
            }
            (_, Some(lengths)) => lengths.low..=lengths.high,
            _ => self.words().unwrap_or(0..=0),
        }
    }

    /// The values of an integer or a truth value.
    pub fn words(&self) -> Option<RangeInclusive<i64>> {
        match self {
            Self::Int(interval) | Self::Bool(interval) => Some(interval.low..=interval.high),
            _ => None,
        }
    }

    pub fn lengths(&self) -> Option<Interval> {
        match *self {
            Self::Text(lengths, _) | Self::Tree(lengths) | Self::Permutations(lengths, _) => Some(lengths),
            Self::Items { lengths, .. } => Some(lengths),
            _ => None,
        }
    }

    /// No value has a size outside these.
    pub fn sizes(&self) -> Sizes {
        match self {
            Self::Bool(interval) if interval.low <= interval.high => 0..=0,
            Self::Bool(interval) => interval.sizes(),
            Self::Names(_) => 0..=0,
            Self::Int(interval) | Self::Text(interval, _) | Self::Tree(interval) => interval.sizes(),
            Self::Permutations(lengths, _) => lengths.sizes(),
            Self::Graphs(graphs) => graphs.sizes(),
            Self::Record(parts) => joint_sizes(parts),
            Self::Items { lengths, item, order, .. } => {
                let (least, most) = lengths.sizes().into_inner();
                // Past this size there are no new items, and no longer sequence of distinct ones.
                let most = item.count().filter(|_| order.distinct).map_or(most, |count| most.min(count));
                let (first, last) = item.sizes().into_inner();
                (if lengths.low > 0 { least.max(first) } else { least })..=(if lengths.high > 0 {
                    most.max(last)
                } else {
                    most
                })
            }
        }
    }

    /// Whether its integers go below 0 without a bound.
    pub fn is_signed(&self) -> bool {
        match self {
            Self::Int(interval) => interval.low < -(FAR as i64) && interval.high >= 0,
            Self::Record(parts) => parts.iter().any(Self::is_signed),
            Self::Graphs(graphs) => graphs.weights.iter().any(Self::is_signed),
            Self::Items { item, .. } => item.is_signed(),
            _ => false,
        }
    }

    /// Roughly how many values have at most this size.
    pub fn estimate(&self, size: u64) -> f64 {
        let span = |interval: &Interval| {
            let reach = |end: i64| interval.size(end).min(size) as f64;
            reach(interval.high) + if interval.low < interval.origin { reach(interval.low) } else { 0.0 }
        };
        let longest = |lengths: &Interval| lengths.origin as f64 + span(lengths);
        match self {
            Self::Int(interval) | Self::Bool(interval) => span(interval) + 1.0,
            Self::Names(names) => names.len() as f64,
            Self::Text(lengths, alphabet) => (alphabet.len() as f64).powf(longest(lengths)),
            Self::Permutations(lengths, _) => (1..=longest(lengths).min(1e3) as u32).map(f64::from).product(),
            Self::Graphs(graphs) => graphs.estimate(size),
            Self::Tree(lengths) => 2f64.powf(longest(lengths)),
            Self::Record(parts) => parts.iter().map(|part| part.estimate(size)).product(),
            Self::Items { lengths, item, order, .. } => {
                let (items, len) = (item.estimate(size), longest(lengths));
                match order.rising {
                    // The number of multisets, by choosing the fewer of the stars and the bars.
                    true => (1..=len.min(items).min(1e3) as u32)
                        .fold(1.0, |count, k| count * (1.0 + len.max(items) / f64::from(k))),
                    false => items.powf(len),
                }
            }
        }
    }

    /// How many values there are, where that is plain to see.
    fn count(&self) -> Option<u64> {
        match self {
            Self::Record(parts) => parts.iter().try_fold(1, |count: u64, part| count.checked_mul(part.count()?)),
            _ => self.words().and_then(|words| words.size_hint().1).map(|count| count as u64),
        }
    }

    pub fn size(&self, value: &Value) -> u64 {
        match (self, value) {
            (Self::Int(interval), &Value::Int(n)) => interval.size(n),
            (Self::Text(lengths, _), Value::Str(text)) => lengths.size(text.chars().count() as i64),
            (Self::Tree(lengths), Value::Tree(tree)) => lengths.size(tree.size() as i64),
            (Self::Record(parts), Value::Tuple(values)) => {
                parts.iter().zip(values).map(|(part, value)| part.size(value)).max().unwrap_or(0)
            }
            (Self::Items { lengths, item, .. }, Value::Tuple(values) | Value::Set(values)) => {
                values.iter().map(|value| item.size(value)).fold(lengths.size(values.len() as i64), u64::max)
            }
            _ => 0,
        }
    }

    pub fn values(&self, sizes: Sizes) -> Values {
        match *self {
            Self::Int(interval) => Box::new(interval.members(&sizes).map(Value::Int)),
            Self::Bool(Interval { low, high, .. }) => {
                Box::new((low..=high).filter(move |_| sizes.contains(&0)).map(|b| Value::Bool(b != 0)))
            }
            Self::Names(ref names) => Box::new(names.clone().into_iter().filter(move |_| sizes.contains(&0))),
            Self::Tree(lengths) => Box::new(lengths.members(&sizes).flat_map(|n| trees(n as usize)).map(Value::Tree)),
            Self::Text(lengths, ref alphabet) => {
                let alphabet = alphabet.clone();
                Box::new(lengths.members(&sizes).flat_map(move |len| {
                    let letters = alphabet.iter().map(|&letter| (letter, false)).collect();
                    Arrangements::new(letters, len as usize, Order::default(), false)
                        .map(|text| Value::Str(String::from_iter(text)))
                }))
            }
            Self::Permutations(lengths, first) => Box::new(
                lengths
                    .members(&sizes)
                    .flat_map(move |len| (first..first + len).permutations(len as usize))
                    .map(Value::ints),
            ),
            Self::Graphs(ref graphs) => {
                let most = *sizes.end().min(graphs.sizes().end());
                Box::new((*sizes.start()..=most).map(|size| Value::Int(size as i64)))
            }
            Self::Record(ref parts) => Box::new(tuples(parts.clone(), sizes).map(Value::Tuple)),
            Self::Items { lengths, ref item, order, set, even } => {
                let (all, mut groups) = (0..=*sizes.end(), BTreeMap::from([(0, Vec::new())]));
                for value in item.values(all.clone()).sorted_unstable() {
                    let marked = sizes.contains(&item.size(&value));
                    groups.entry(value.length().filter(|_| even).unwrap_or(0)).or_default().push((value, marked));
                }
                let arrangements = lengths.members(&all).flat_map(move |len| {
                    let short = !sizes.contains(&lengths.size(len));
                    let groups = groups.values().take(if len == 0 { 1 } else { usize::MAX }).cloned().collect_vec();
                    groups.into_iter().flat_map(move |items| Arrangements::new(items, len as usize, order, short))
                });
                Box::new(arrangements.map(if set { Value::Set } else { Value::Tuple }))
            }
        }
    }
}

/// No tuple of values from `domains` has a size outside these.
pub fn joint_sizes(domains: &[Domain]) -> Sizes {
    let (least, most) =
        domains.iter().map(|domain| domain.sizes().into_inner()).fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
    least..=most
}

pub type Tuples = Box<dyn Iterator<Item = Vec<Value>> + Send>;

/// The tuples whose largest member has one of these sizes, grouped by the last member that has.
pub fn tuples(domains: Vec<Domain>, sizes: Sizes) -> Tuples {
    let (least, most) = sizes.into_inner();
    if least == 0 {
        return Box::new(Product::new(domains.into_iter().map(|domain| (domain, 0..=most)).collect()));
    }
    Box::new((0..domains.len()).flat_map(move |last| {
        let allowed = |at: usize| match at.cmp(&last) {
            std::cmp::Ordering::Less => 0..=most,
            std::cmp::Ordering::Equal => least..=most,
            std::cmp::Ordering::Greater => 0..=least - 1,
        };
        Product::new(domains.iter().cloned().enumerate().map(|(at, domain)| (domain, allowed(at))).collect())
    }))
}

/// An odometer. Unlike `multi_cartesian_product`, it needs no clones of its iterators.
struct Product {
    factors: Vec<(Domain, Sizes)>,
    wheels: Vec<Values>,
    coming: Option<Vec<Value>>,
}

impl Product {
    fn new(factors: Vec<(Domain, Sizes)>) -> Self {
        let mut wheels: Vec<_> = factors.iter().map(|(domain, sizes)| domain.values(sizes.clone())).collect();
        Self { coming: wheels.iter_mut().map(Iterator::next).collect(), factors, wheels }
    }
}

impl Iterator for Product {
    type Item = Vec<Value>;

    fn next(&mut self) -> Option<Vec<Value>> {
        let tuple = self.coming.take()?;
        let turned = self.wheels.iter_mut().enumerate().rev().find_map(|(at, wheel)| Some((at, wheel.next()?)));
        if let Some((at, value)) = turned {
            let restarted =
                self.wheels.iter_mut().zip(&self.factors).skip(at + 1).filter_map(|(wheel, (domain, sizes))| {
                    *wheel = domain.values(sizes.clone());
                    wheel.next()
                });
            self.coming = Some(tuple[..at].iter().cloned().chain([value]).chain(restarted).collect());
        }
        Some(tuple)
    }
}
