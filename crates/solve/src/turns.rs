//! Refuses a sum whose parts each carry a turn.
//!
//! The parts of a `split` are independent, so a move in one leaves the others as they were. If each has a field that says
//! whose turn it is, one player can then make the other's moves. That is a well-defined game, but not the one meant.
//!
//! A turn is known by what it does, however it is written: it takes two values, every move flips it, and the moves
//! depend on it. This is looked for in the positions near the opening. A tiny opening could show it by chance, or hide
//! it, so larger ones are tried too. Nearly every field fails at the first position, and is never looked at again.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use lastmove_game::{Budget, Error, Fault, Kind, Position, Result, Span, Sum, Value};
use lastmove_ir::{Atom, Const, Expr, Op, Stmt};
use lastmove_rules::{Entry, Game, Listing, Machine};

use crate::moves::cells;

/// How many positions are listed from each opening, and how many moves of each.
const SAMPLED_POSITIONS: usize = 32;
const SAMPLED_MOVES: usize = 256;
/// The most integers, characters and nodes that one listing may hold. A larger position gets fewer moves.
const SAMPLED_CELLS: usize = 1 << 16;
/// How much larger the integer of an enlarged opening is.
const ENLARGEMENT: i64 = 7;
/// Fields that are never cleared or convicted may take this many moves in all, and a quarter as many as search lists.
const FREE_WORK: u64 = 1 << 18;
/// What a look costs beside its listings, in moves. It starts a timer.
const LOOK_WORK: u64 = 512;
/// The rules need not end on positions that were made up.
const PATIENCE: Duration = Duration::from_secs(2);

/// A field, or an item of a field that is a record.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Place {
    field: usize,
    item: Option<usize>,
}

impl Place {
    fn of(self, position: &Position) -> &Value {
        match (&position[self.field], self.item) {
            (Value::Tuple(items), Some(item)) => &items[item],
            (value, _) => value,
        }
    }

    fn set(self, position: &mut Position, value: Value) {
        match (&mut position.0[self.field], self.item) {
            (Value::Tuple(items), Some(item)) => items[item] = value,
            (whole, _) => *whole = value,
        }
    }
}

/// Watches the questions of a game that splits.
pub(crate) struct TurnWatch {
    /// Where the rules make a sum.
    split: Span,
    places: Vec<Place>,
    /// The places that every move seen so far has changed, and all moves from one position in the same way.
    suspects: Vec<Place>,
    work: u64,
}

/// What the positions near one opening show.
struct Sample<'a> {
    machine: &'a mut Machine,
    /// For each suspect, the changes that moves have made to it.
    changes: Vec<(Place, BTreeSet<(Value, Value)>)>,
    /// The positions listed, each with the place that was enlarged to reach it.
    positions: Vec<(Position, Option<Place>)>,
    has_sum: bool,
    work: u64,
}

impl TurnWatch {
    /// `None` where no sum or no turn is possible.
    pub fn new(game: &Game) -> Option<Self> {
        let mut statements =
            [Entry::Start, Entry::Moves, Entry::Module].into_iter().flat_map(|entry| game.program().statements(entry));
        let split = statements.find_map(|stmt| match stmt {
            Stmt::Let(_, Expr::Op(Op::Split, parts), span) => (parts.len() > 1).then_some(*span),
            Stmt::Let(.., span) => stmt.atoms().contains(&Atom::Const(Const::Op(Op::Split))).then_some(*span),
            _ => None,
        })?;
        Self::for_sums(game, split)
    }

    /// The watch of sums that are made at `split`, or by the user. `None` where no turn is possible.
    pub fn for_sums(game: &Game, split: Span) -> Option<Self> {
        let (mut places, mut suspects) = (Vec::new(), Vec::new());
        for (field, kind) in game.fields().iter().map(|field| &field.kind).enumerate() {
            let items = match kind {
                Kind::Record(kinds) => kinds.iter().enumerate().map(|(item, kind)| (Some(item), kind)).collect(),
                _ => vec![(None, kind)],
            };
            for (item, kind) in items {
                places.push(Place { field, item });
                suspects.extend((kind.is_word() || *kind == Kind::Str).then_some(Place { field, item }));
            }
        }
        (places.len() > 1).then_some(Self { split, places, suspects, work: 0 })
    }

    /// Whether another question is worth a look, once search has listed so many moves.
    pub fn is_due(&self, searched: u64) -> bool {
        !self.suspects.is_empty() && self.work < FREE_WORK + searched / 4
    }

    /// Fails if play from `opening` has a turn in several parts.
    pub fn check(&mut self, game: &Game, machine: &mut Machine, opening: &Sum, budget: &Budget) -> Result<()> {
        machine.set_budget(&budget.slice(Some(PATIENCE)));
        let turn = self.find_turn(machine, opening);
        machine.set_budget(budget);
        budget.check()?;
        turn.map_or(Ok(()), |turn| Err(self.refusal(game, turn)))
    }

    fn find_turn(&mut self, machine: &mut Machine, opening: &Sum) -> Option<Place> {
        let changes = self.suspects.iter().map(|&place| (place, BTreeSet::new())).collect();
        let mut sample = Sample { machine, changes, positions: Vec::new(), has_sum: opening.len() > 1, work: 0 };
        let parts = &opening[..opening.len().min(SAMPLED_POSITIONS / 2)];
        sample.explore(parts.to_vec(), None);
        self.suspects = sample.changes.iter().map(|&(place, _)| place).collect();
        for &place in &self.places {
            if sample.two_valued().any(|other| other != place) && sample.flipped_values(place).is_none() {
                sample.explore(parts.iter().filter_map(|part| enlarged(part, place)).collect(), Some(place));
            }
        }
        let turns: Vec<_> = sample.two_valued().filter(|&place| sample.flipped_values(place).is_some()).collect();
        let is_convicted = sample.has_sum && !turns.is_empty() && sample.moves_depend_on(&turns);
        self.work += sample.work + LOOK_WORK;
        turns.first().copied().filter(|_| is_convicted)
    }

    fn refusal(&self, game: &Game, turn: Place) -> Error {
        let field = &game.fields()[turn.field];
        let name = turn.item.map_or(field.name.clone(), |item| format!("{}[{item}]", field.name));
        let cause = format!("every move flips `{name}`, so `split` would give each part a turn of its own");
        let help = "for one turn in the whole game, keep all the parts in one position without `split`, as in \
                    `def moves(heaps: Heaps, turn: bool)`, where a move changes one heap and flips `turn`";
        Fault::new(self.split, cause).help(help).into()
    }
}

impl Sample<'_> {
    /// Lists the positions nearest to `roots`. The values at an `enlarged` place are made up, and so show nothing.
    fn explore(&mut self, roots: Vec<Position>, enlarged: Option<Place>) {
        let (mut waiting, mut seen) = (VecDeque::from(roots), BTreeSet::new());
        while let Some(position) = waiting.pop_front()
            && seen.len() < SAMPLED_POSITIONS
            && self.two_valued().next().is_some()
        {
            if !seen.insert(position.clone()) {
                continue;
            }
            let Some((_, moves)) = self.list(&position) else { continue };
            self.has_sum |= moves.iter().any(|sum| sum.len() > 1);
            let parts = || moves.iter().flat_map(|sum| sum.iter());
            self.changes.retain_mut(|(place, changes)| {
                let (before, after) = (place.of(&position), BTreeSet::from_iter(parts().map(|part| place.of(part))));
                if Some(*place) == enlarged {
                    return true;
                }
                changes.extend(after.first().map(|&after| (before.clone(), after.clone())));
                after.len() <= 1 && !after.contains(before)
            });
            waiting.extend(parts().take(SAMPLED_POSITIONS).cloned());
            self.positions.push((position, enlarged));
        }
    }

    /// `None` where the rules fail. If that matters, search will say so.
    fn list(&mut self, position: &Position) -> Option<(Listing, Vec<Sum>)> {
        let size = cells(&position.clone().into());
        let listed = self.machine.moves(position, (SAMPLED_CELLS / (size + 1)).clamp(2, SAMPLED_MOVES)).ok();
        let count = listed.as_ref().map_or(SAMPLED_MOVES, |(_, moves)| moves.len());
        self.work += ((count + 1) * (1 + size / 16)) as u64;
        listed
    }

    /// The suspects that have taken no more than two values.
    fn two_valued(&self) -> impl Iterator<Item = Place> {
        let values =
            |changes: &BTreeSet<(Value, Value)>| BTreeSet::from_iter(changes.iter().flat_map(|(a, b)| [a, b])).len();
        self.changes.iter().filter(move |(_, changes)| values(changes) <= 2).map(|&(place, _)| place)
    }

    /// The two values of a place that moves have flipped both ways, and done nothing else to.
    fn flipped_values(&self, place: Place) -> Option<(&Value, &Value)> {
        let (_, changes) = self.changes.iter().find(|(suspect, _)| *suspect == place)?;
        let ((a, b), (c, d)) = (changes.first()?, changes.last()?);
        (changes.len() == 2 && a == d && b == c).then_some((a, b))
    }

    /// Whether some position has other moves, or another result, once the `turns` are flipped. If not, the game is
    /// impartial, and it makes no difference how many turns there are.
    fn moves_depend_on(&mut self, turns: &[Place]) -> bool {
        let values =
            turns.iter().filter_map(|&turn| self.flipped_values(turn).map(|(a, b)| (turn, a.clone(), b.clone())));
        let values: Vec<_> = values.collect();
        let flipped = |position: &Position| {
            let mut flipped = position.clone();
            for (turn, a, b) in &values {
                turn.set(&mut flipped, if turn.of(position) == a { b } else { a }.clone());
            }
            flipped
        };
        let as_set = |moves: Vec<Sum>, change: &dyn Fn(&Position) -> Position| {
            let sorted = |sum: &Sum| itertools::sorted(sum.iter().map(change)).collect::<Vec<_>>();
            BTreeSet::from_iter(moves.iter().map(sorted))
        };
        let mut positions = std::mem::take(&mut self.positions);
        positions.retain(|(_, enlarged)| enlarged.is_none_or(|place| !turns.contains(&place)));
        positions.iter().any(|(position, _)| match (self.list(position), self.list(&flipped(position))) {
            (Some((listing, own)), Some((other_listing, others)))
                if ![listing, other_listing].contains(&Listing::Cut) =>
            {
                listing != other_listing || as_set(own, &flipped) != as_set(others, &Position::clone)
            }
            _ => false,
        })
    }
}

/// The position with a larger integer or a longer row at `place`, if that holds one.
fn enlarged(position: &Position, place: Place) -> Option<Position> {
    let larger = match place.of(position) {
        Value::Int(n) => Value::Int(n.checked_add(ENLARGEMENT)?),
        Value::Str(text) => Value::Str(text.repeat(3)),
        // Repeating each item in place keeps heaps sorted.
        Value::Tuple(items) => Value::Tuple(items.iter().flat_map(|item| [item; 3]).cloned().collect()),
        Value::Bool(_) | Value::Set(_) | Value::Tree(_) => return None,
    };
    let mut position = position.clone();
    place.set(&mut position, larger);
    Some(position)
}
