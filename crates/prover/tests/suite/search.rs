//! A search that is plainly right, for small games without loops.

use std::collections::HashMap;

use itertools::Itertools;
use lastmove_game::{Budget, Kind, Outcome, Position, Sum, Tree, Value};
use lastmove_prover::Proof;
use lastmove_rules::{Entry, Game, Listing, Machine};

pub struct Search {
    game: Game,
    pub machine: Machine,
    values: HashMap<Sum, u64>,
}

pub fn rows<T: Copy>(count: usize, items: &[T]) -> Vec<Vec<T>> {
    (0..count).map(|_| items.iter().copied()).multi_cartesian_product().collect()
}

fn small_values(kind: &Kind, most: i64) -> Vec<Value> {
    match kind {
        Kind::Bool => vec![Value::Bool(false), Value::Bool(true)],
        Kind::Record(items) => small(items.iter()).map(Value::Tuple).collect(),
        Kind::Heaps => {
            (0..=4).flat_map(|count| (0..=4).combinations_with_replacement(count)).map(Value::ints).collect()
        }
        Kind::Sequence(_) => (0..=4).flat_map(|count| rows(count, &[0, 1, 2, 3])).map(Value::ints).collect(),
        Kind::Str => (0..=5)
            .flat_map(|count| rows(count, &['a', 'b', 'c']))
            .map(|text| Value::Str(text.into_iter().collect()))
            .collect(),
        Kind::Tree => {
            let parents = (1..=6).flat_map(|size| (0..size).map(|node| 0..1.max(node)).multi_cartesian_product());
            parents.map(|parents| Value::Tree(Tree::from_parents(parents, None))).unique().collect()
        }
        _ => (-2..=most).map(Value::Int).collect(),
    }
}

pub fn small<'a>(kinds: impl ExactSizeIterator<Item = &'a Kind>) -> impl Iterator<Item = Vec<Value>> {
    let most = [0, 70, 10, 5].get(kinds.len()).copied().unwrap_or(2);
    kinds.map(|kind| small_values(kind, most)).collect_vec().into_iter().multi_cartesian_product()
}

impl Search {
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), machine: game.machine(&Budget::unlimited()).unwrap(), values: HashMap::new() }
    }

    /// What `result` says, or else the sums one move away.
    pub fn moves(&mut self, sum: &Sum) -> Result<Vec<Sum>, Outcome> {
        let mut all = Vec::new();
        for (at, part) in sum.iter().enumerate() {
            match self.machine.moves(part, usize::MAX).unwrap() {
                (Listing::Over(outcome), _) if sum.len() == 1 => return Err(outcome),
                (_, moves) => all.extend(moves.iter().map(|new| Sum([&sum[..at], new, &sum[at + 1..]].concat()))),
            }
        }
        Ok(all)
    }

    /// The Grundy value where there is one. It is zero exactly for a loss.
    pub fn value(&mut self, sum: &Sum) -> u64 {
        if let Some(&value) = self.values.get(sum) {
            return value;
        } else if sum.len() > 1 && !self.game.misere() {
            return sum.iter().fold(0, |total, part| total ^ self.value(&part.clone().into()));
        }
        let value = match self.moves(sum) {
            Err(outcome) => (outcome == Outcome::Win).into(),
            Ok(moves) if moves.is_empty() => self.game.misere().into(),
            Ok(moves) => {
                let seen = moves.iter().unique().map(|after| self.value(after)).collect_vec();
                (0..).find(|value| !seen.contains(value)).unwrap()
            }
        };
        self.values.insert(sum.clone(), value);
        value
    }

    /// Checks a proof, and the claim in `entry` if there is one, on the small questions that it covers.
    pub fn confirm(&mut self, proof: &Proof, entry: Option<Entry>) {
        let (game, budget) = (self.game.clone(), Budget::unlimited());
        for (count, question) in small(game.question().iter().map(|field| &field.kind)).map(Position).enumerate() {
            if self.machine.valid(&question) != Ok(true) || !proof.covers(&question) {
                continue;
            }
            let (opening, context) =
                (self.machine.start(&question).unwrap(), || format!("at {question}:\n{}", game.source().text()));
            let value = self.value(&opening);
            assert_eq!(proof.wins(&opening), Some(value != 0), "{}", context());
            assert!(proof.grundy(&opening).is_none_or(|proved| proved == value), "{}", context());
            match entry {
                Some(Entry::Grundy) => assert_eq!(self.machine.grundy(&question), Ok(value), "{}", context()),
                Some(_) => assert_eq!(self.machine.wins(&question), Ok(value != 0), "{}", context()),
                None => {}
            }
            if count % 7 != 3 {
                continue;
            }
            let moves = self.moves(&opening).unwrap_or_default();
            if let Some(after) = proof.winning_move(&opening, &budget).unwrap() {
                assert!(moves.contains(&after) && self.value(&after) == 0, "{after} {}", context());
            } else {
                let is_tree = game.fields().iter().any(|field| field.kind == Kind::Tree);
                assert!(value == 0 || moves.is_empty() || is_tree, "no winning move {}", context());
            }
        }
    }
}
