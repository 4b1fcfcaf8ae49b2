//! Breeds questions, to reach a rare outcome far from where it was seen.
//!
//! The losses of most games are nearly closed under simple arithmetic: sums of Wythoff's pairs or of multiples of a
//! period, doubles of Nim positions, twice a Mersenne number plus one, a row of heaps joined to another. So a sum of
//! two losses, nudged by one, is far likelier to be a loss than a random question is. Nothing relies on it: the
//! referee answers each child.

use fastrand::Rng;
use lastmove_game::{Field, Kind, Position, Tree, Value};

/// One way to combine two parents. All the fields of a child use the same.
#[derive(Clone, Copy)]
enum Cross {
    Sum,
    Xor,
    Times(i64),
    /// Joins collections, strings and trees, and leaves lone integers alone.
    Join,
    Copy,
}

pub fn of(parents: [&Position; 2], fields: &[Field], rng: &mut Rng) -> Position {
    let crosses = [
        Cross::Sum,
        Cross::Sum,
        Cross::Sum,
        Cross::Xor,
        Cross::Times(2),
        Cross::Times(2),
        Cross::Join,
        Cross::Join,
        Cross::Copy,
    ];
    let cross =
        if rng.u8(..8) == 0 { Cross::Times([3, 4, 10][rng.usize(..3)]) } else { crosses[rng.usize(..crosses.len())] };
    let mut breeder = Breeder { cross, nudges: matches!(cross, Cross::Copy) || rng.bool(), rng };
    let values = fields.iter().zip(parents[0].iter().zip(parents[1].iter()));
    Position(values.map(|(field, (a, b))| breeder.value(&field.kind, a, b, 1)).collect())
}

/// `value` with a short stretch of `model` put in somewhere, or else `model` itself.
pub fn spliced(value: &Value, model: &Value, kind: &Kind, rng: &mut Rng) -> Value {
    let (at, more) = (rng.usize(..=value.length().unwrap_or(0)), rng.usize(1..=2));
    match (value, model) {
        _ if rng.u8(..4) == 0 => model.clone(),
        (Value::Str(text), Value::Str(other)) => {
            Value::Str(text.chars().take(at).chain(other.chars().take(more)).chain(text.chars().skip(at)).collect())
        }
        _ if kind.item().is_some() => {
            let (before, after) = value.items().split_at(at);
            kind.collect(before.iter().chain(model.items().iter().take(more)).chain(after).cloned().collect())
        }
        _ => model.clone(),
    }
}

struct Breeder<'a> {
    cross: Cross,
    nudges: bool,
    rng: &'a mut Rng,
}

impl Breeder<'_> {
    /// `among` is how many values stand beside this one: about two of them are nudged.
    fn value(&mut self, kind: &Kind, a: &Value, b: &Value, among: usize) -> Value {
        match (a, b, kind) {
            (&Value::Int(a), &Value::Int(b), _) => {
                let n = match self.cross {
                    Cross::Sum => a.saturating_add(b),
                    Cross::Xor => a ^ b,
                    Cross::Times(factor) => a.saturating_mul(factor),
                    Cross::Join | Cross::Copy => a,
                };
                let nudged = self.nudges && self.rng.usize(..among) < 2;
                Value::Int(n.saturating_add(if nudged { self.rng.i64(-1..=1) } else { 0 }))
            }
            (Value::Str(a), Value::Str(b), _) => {
                let at = self.rng.usize(..=a.chars().count());
                let (head, tail) = (a.chars().take(at), a.chars().skip(at));
                Value::Str(match self.cross {
                    Cross::Copy => head.chain(tail.skip(1)).collect(),
                    Cross::Times(_) => a.chars().chain(a.chars().rev()).collect(),
                    Cross::Join => format!("{a}{b}"),
                    Cross::Sum | Cross::Xor => head.chain(b.chars()).chain(tail).collect(),
                })
            }
            (Value::Tree(a), Value::Tree(b), _) => Value::Tree(self.graft(a, b)),
            (_, _, Kind::Record(kinds)) => {
                let pairs = kinds.iter().zip(a.items().iter().zip(b.items()));
                Value::Tuple(pairs.map(|(kind, (a, b))| self.value(kind, a, b, among)).collect())
            }
            _ => match (kind.item(), a.items(), b.items()) {
                (None, ..) => a.clone(),
                (Some(_), a, b) if matches!(self.cross, Cross::Join) || b.is_empty() => kind.collect([a, b].concat()),
                (Some(item), a, b) => {
                    let pairs = a.iter().zip(b.iter().cycle());
                    kind.collect(pairs.map(|(x, y)| self.value(item, x, y, a.len())).collect())
                }
            },
        }
    }

    /// `a` with the root of `b` merged into, or hung from, its root or another of its nodes.
    fn graft(&mut self, a: &Tree, b: &Tree) -> Tree {
        let host = if self.rng.bool() { a.root() } else { self.rng.u32(..a.size() as u32) };
        let (merged, offset) = (!self.nudges, a.size() as u32);
        let moved =
            |v: u32| if merged && v == b.root() { host } else { offset + v - u32::from(merged && v > b.root()) };
        let edges_of =
            |tree: &Tree| tree.parents().iter().copied().zip(0..).filter(|(parent, v)| parent != v).collect::<Vec<_>>();
        let mut edges = edges_of(a);
        edges.extend(edges_of(b).into_iter().map(|(u, v)| (moved(u), moved(v))));
        edges.extend((!merged).then(|| (host, moved(b.root()))));
        Tree::from_indices(edges.len() + 1, &edges, a.root()).expect("two trees joined at one place are a tree")
    }
}
