//! What all the valid questions so far have had in common.
//!
//! A random array of 10^5 numbers is never a permutation, and a random token is never on the board. So a strict `valid`
//! is met at full size only by a generator that knows what it wants. Simple facts are therefore guessed from the small
//! valid questions, as Daikon guesses invariants: for a permutation, that the items differ, that they are at least 1,
//! and that they are at most the length. Each valid question that breaks a guess weakens it or removes it, and the
//! generator keeps making some that do. A wrong guess costs variety and no more, as `valid` has the last word.

use itertools::{Itertools, iproduct};
use lastmove_game::{Field, Kind, Position, Value};

use super::quantity::Quantity;

/// A guessed limit that a question passes by more than this is taken to be none. A limit further out that is real is
/// expected among the ranges.
const FAR: i64 = 16;

/// The numbers are indices of quantities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Regularity {
    AtLeast(usize, i64),
    AtMost(usize, i64),
    /// Nothing at `lower` is greater than anything at `upper` plus `slack`, which is -1, 0 or 1. With one quantity on
    /// both sides and no slack, it says that rows are equally long.
    Below {
        lower: usize,
        upper: usize,
        slack: i64,
    },
    /// In each sequence of integers, no item is greater than its index plus `slack`, as in a list of parents.
    BelowIndex {
        sequence: usize,
        slack: i64,
    },
    /// No two values at this place are equal.
    Distinct(usize),
    /// The items of each sequence are sorted.
    Rising(usize),
    Falling(usize),
    /// In each record, the part `lower` is at most the part `upper` plus `slack`, which is -1 or 0.
    Within {
        record: usize,
        lower: usize,
        upper: usize,
        slack: i64,
    },
}

use Regularity::{AtLeast, AtMost, Below, BelowIndex, Distinct, Falling, Rising, Within};

/// What one question holds at each place.
pub struct Observation<'a> {
    values: Vec<Vec<&'a Value>>,
    /// The least and the greatest measure at each place that holds anything.
    spans: Vec<Option<(i64, i64)>>,
}

impl<'a> Observation<'a> {
    pub fn new(quantities: &[Quantity], fields: &[Field], question: &'a Position) -> Self {
        let values = quantities.iter().map(|quantity| quantity.place.values(fields, question)).collect_vec();
        let span = |values: &Vec<&Value>| values.iter().map(|value| value.measure()).minmax().into_option();
        Self { spans: values.iter().map(span).collect(), values }
    }
}

/// The strongest regularities that all of `seen` have.
pub fn guess(quantities: &[Quantity], seen: &[Observation]) -> Vec<Regularity> {
    let is_measured = |&at: &usize| !matches!(quantities[at].kind, Kind::Record(_) | Kind::Bool);
    let measured = (0..quantities.len()).filter(is_measured).collect_vec();
    let mut guesses = Vec::new();
    for &at in &measured {
        let ends = seen.iter().filter_map(|question| question.spans[at]).flat_map(<[i64; 2]>::from);
        guesses.extend(
            ends.minmax().into_option().into_iter().flat_map(|(low, high)| [AtLeast(at, low), AtMost(at, high)]),
        );
    }
    for (&lower, &upper) in iproduct!(&measured, &measured) {
        if lower != upper || !quantities[lower].place.path.is_empty() {
            guesses.push(Below { lower, upper, slack: -1 });
        }
    }
    for (at, Quantity { place, kind, .. }) in quantities.iter().enumerate() {
        guesses.extend((!place.path.is_empty()).then_some(Distinct(at)));
        if *kind == Kind::Sequence(Box::new(Kind::Int)) {
            guesses.push(BelowIndex { sequence: at, slack: -1 });
        }
        match kind {
            Kind::Sequence(_) => guesses.extend([Rising(at), Falling(at)]),
            Kind::Record(parts) => {
                let pairs = parts.iter().positions(|part| *part == Kind::Int).permutations(2);
                guesses.extend(pairs.map(|pair| Within { record: at, lower: pair[0], upper: pair[1], slack: -1 }));
            }
            _ => {}
        }
    }
    seen.iter().for_each(|question| guesses.retain_mut(|guess| guess.survives(question)));
    guesses
}

impl Regularity {
    /// Weakens this as far as a valid question demands, and says whether anything is left of it.
    pub fn survives(&mut self, Observation { values, spans }: &Observation) -> bool {
        match self {
            AtLeast(at, limit) => spans[*at].filter(|(low, _)| low < limit).is_none_or(|(low, _)| {
                *limit = low;
                low >= -FAR
            }),
            AtMost(at, limit) => spans[*at].filter(|(_, high)| high > limit).is_none_or(|(_, high)| {
                *limit = high;
                high <= FAR
            }),
            Below { lower, upper, slack } => {
                if let (Some((_, high)), Some((low, _))) = (spans[*lower], spans[*upper]) {
                    *slack = high.saturating_sub(low).max(*slack);
                }
                *slack <= i64::from(lower != upper)
            }
            BelowIndex { sequence, slack } => {
                let items = values[*sequence].iter().flat_map(|value| value.items().iter().zip(0..));
                *slack = items.map(|(item, index)| item.measure().saturating_sub(index)).fold(*slack, i64::max);
                *slack <= 2
            }
            Distinct(at) => values[*at].iter().all_unique(),
            Rising(at) => values[*at].iter().all(|value| value.items().is_sorted()),
            Falling(at) => values[*at].iter().all(|value| value.items().iter().rev().is_sorted()),
            Within { record, lower, upper, slack } => {
                let excess =
                    |record: &&Value| record.items()[*lower].measure().saturating_sub(record.items()[*upper].measure());
                *slack = values[*record].iter().map(excess).fold(*slack, i64::max);
                *slack <= 0
            }
        }
    }
}
