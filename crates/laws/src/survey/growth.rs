//! Grows questions past the listed sizes.
//!
//! Each new question is an answered one with a field or two changed. That keeps to a strict `valid`, which random
//! questions would almost never pass, and it stays near what search can still settle.

use std::slice;
use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;
use lastmove_game::{Error, Kind, Outcome, Place, Position, Result, Tree, Value};
use lastmove_rules::{Entry, Game};

use super::{Survey, structures};
use crate::question::{extremes, is_natural, letters};

/// The time is cut into this many parts, so that one question that is too hard costs only one of them.
const ATTEMPTS: u64 = 16;
/// The most moves that are tried in looking for a winning one.
const MOST_MOVES: usize = 2000;
/// A question that is no smaller in any way than one that was slow is drawn again, up to so many times.
const REDRAWS: usize = 12;
const FEW_LETTERS: usize = 6;

impl Survey {
    pub(super) fn grow(&mut self, count: usize, time: u64) -> Result<()> {
        let step = (self.listed.len() / 64).max(1);
        let parents = self.listed.iter().step_by(step).chain(self.listed.iter().take(64)).copied().collect();
        self.grow_from(parents, count, time)
    }

    /// Adds up to `count` questions that descend from these rows.
    pub fn grow_from(&mut self, mut parents: Vec<usize>, count: usize, time: u64) -> Result<()> {
        if parents.is_empty() {
            return Ok(());
        }
        let (mut grower, count) = (self.grower(), self.rows.len() + count);
        for _ in 0..ATTEMPTS {
            self.within(time / ATTEMPTS, |survey| {
                for _ in 0..count / 4 {
                    let known = survey.rows.len();
                    if known >= count || survey.valueless.is_some() {
                        break;
                    }
                    let (question, began) = (survey.offspring(&parents, &mut grower), survey.budget.stopwatch());
                    let (dimensions, answered) = (Dimensions::of(&question), survey.descend(question, &mut grower));
                    if 2 * began.elapsed() > Duration::from_millis(time / ATTEMPTS) {
                        grower.slow.push(dimensions);
                    }
                    answered?;
                    parents.extend(known..survey.rows.len());
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// A changed copy of one of these rows, if possible one that search is likely to settle.
    fn offspring(&self, parents: &[usize], grower: &mut Grower) -> Position {
        let mut redraws = 0..REDRAWS;
        loop {
            let parent = &self.rows[parents[grower.rng.usize(..parents.len())]].question;
            let question = grower.changed_question(parent, self.solver.game());
            let dimensions = Dimensions::of(&question);
            if !grower.slow.iter().any(|slow| dimensions.covers(slow)) || redraws.next().is_none() {
                return question;
            }
        }
    }

    /// Answers a question and, since losses are rare and tell the most, the loss that it moves to.
    fn descend(&mut self, question: Position, grower: &mut Grower) -> Result<()> {
        self.solver.budget().check()?;
        let game = self.solver.game().clone();
        let known = self.rows.len();
        let is_new_win = self
            .ask_if_valid(question.clone())?
            .is_some_and(|at| at == known && self.rows[at].outcome == Some(Outcome::Win));
        if is_new_win && !game.has(Entry::Start) && !game.splits() && grower.rng.bool() {
            for after in self.solver.machine().moves(&question, MOST_MOVES)?.1 {
                if let [position] = &after[..]
                    && self.solver.sum_outcome(&after)? == Outcome::Loss
                {
                    return self.ask_if_valid(position.clone()).map(drop);
                }
            }
        }
        Ok(())
    }

    /// The index of the row for a question that laws speak of, which is added if it is new.
    pub fn ask_if_valid(&mut self, question: Position) -> Result<Option<usize>> {
        if self.is_in_scope(&question)? { self.ask(question) } else { Ok(None) }
    }

    /// Whether laws speak of this question.
    pub(super) fn is_in_scope(&mut self, question: &Position) -> Result<bool> {
        match self.solver.machine().valid(question) {
            Ok(true) => Ok(self.solver.game().has(Entry::Valid) || is_natural(question)),
            Err(Error::Limit(limit)) => Err(limit.into()),
            _ => Ok(false),
        }
    }

    pub(super) fn grower(&self) -> Grower {
        let places = Place::all(self.solver.game().question());
        let alphabets = places.iter().filter_map(|place| self.region.bounds.at(place).alphabet.as_ref());
        let seen = letters(self.rows.iter().map(|row| &row.question)).into_keys();
        let letters = alphabets.flat_map(|alphabet| alphabet.iter().copied()).chain(seen).sorted().dedup().collect();
        Grower { rng: Rng::with_seed(self.rows.len() as u64), letters, slow: Vec::new() }
    }
}

/// The greatest number and the greatest length in each field of a question.
struct Dimensions(Vec<(u64, u64)>);

impl Dimensions {
    fn of(question: &Position) -> Self {
        Self(question.iter().map(|value| extremes(slice::from_ref(value))).collect())
    }

    fn covers(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own.0 >= other.0 && own.1 >= other.1)
    }
}

pub(super) struct Grower {
    pub rng: Rng,
    letters: Vec<char>,
    /// The questions that took search long, or were beyond it.
    slow: Vec<Dimensions>,
}

impl Grower {
    pub fn changed_question(&mut self, question: &Position, game: &Game) -> Position {
        let (mut question, fields, structures) = (question.clone(), game.question(), &game.program().structures);
        for _ in 0..self.rng.usize(1..=question.len().min(3) + 1) {
            if structures.check(fields, &question).is_err() {
                break;
            }
            if !structures.is_empty() && self.rng.u8(..4) != 0 {
                question = structures::grown(structures, fields, question, &mut self.rng);
                continue;
            }
            let at = self.rng.usize(..question.len());
            let alike = (0..question.len()).filter(|&other| fields[other].kind == fields[at].kind);
            let model = self.rng.choice(alike.collect_vec()).filter(|_| self.rng.u8(..6) == 0);
            question.0[at] = match model {
                Some(other) => question[other].clone(),
                None if self.rng.u8(..5) == 0 => self.redrawn(&question[at], &fields[at].kind),
                None => self.changed(&question[at], &fields[at].kind),
            };
        }
        question
    }

    /// A value of the same shape with new items. The listed ones all begin with the least number or letter, and small
    /// changes seldom get far from that. A string is spelt with a few letters, so that each is common in some.
    fn redrawn(&mut self, value: &Value, kind: &Kind) -> Value {
        match value {
            Value::Str(text) if !self.letters.is_empty() => {
                let count = self.rng.usize(2..=FEW_LETTERS);
                let few = self.rng.choose_multiple(self.letters.iter().copied(), count);
                Value::Str(text.chars().map(|_| few[self.rng.usize(..few.len())]).collect())
            }
            Value::Tuple(items) | Value::Set(items) => {
                let numbers = items.iter().filter_map(|item| item.word().filter(|_| kind.item() == Some(&Kind::Int)));
                let redrawn = match numbers.minmax().into_option() {
                    Some((low, high)) => {
                        items.iter().map(|_| Value::Int(self.rng.i64(low.min(1)..=high.saturating_add(1)))).collect()
                    }
                    None => items.iter().enumerate().map(|(at, item)| self.redrawn(item, kind.item_at(at))).collect(),
                };
                kind.collect(redrawn)
            }
            _ => self.changed(value, kind),
        }
    }

    fn changed(&mut self, value: &Value, kind: &Kind) -> Value {
        match (value, kind) {
            (&Value::Int(n), _) => Value::Int(match self.rng.u8(..8) {
                0 => n / 2,
                1 | 2 => n.saturating_add(self.rng.i64(-2..=2)),
                _ => n.saturating_add(
                    self.rng.i64(1..=n.saturating_abs().saturating_add(2)) * if n < 0 { -1 } else { 1 },
                ),
            }),
            (Value::Str(text), _) if !self.letters.is_empty() => {
                let mut text: Vec<char> = text.chars().collect();
                for _ in 0..self.rng.u8(1..3) {
                    // Drawn from a large alphabet, the letters of a short string would nearly all differ.
                    let repeats = self.letters.len() > FEW_LETTERS && !text.is_empty() && self.rng.u8(..8) != 0;
                    let letters = if repeats { &text } else { &self.letters };
                    let (at, letter) = (self.rng.usize(..=text.len()), letters[self.rng.usize(..letters.len())]);
                    match (self.rng.u8(..4), text.get(at).copied()) {
                        (0, Some(_)) => text[at] = letter,
                        (1, Some(same)) => text.insert(at, same),
                        _ => text.insert(at, letter),
                    }
                }
                Value::Str(String::from_iter(text))
            }
            (Value::Tuple(items), Kind::Record(kinds)) if !items.is_empty() => {
                let (mut items, at) = (items.clone(), self.rng.usize(..kinds.len()));
                items[at] = self.changed(&items[at], &kinds[at]);
                Value::Tuple(items)
            }
            (Value::Tuple(items), Kind::Heaps) => {
                Value::Tuple(itertools::sorted(self.items(items, &Kind::Int)).collect())
            }
            (Value::Tuple(items), Kind::Sequence(item)) => Value::Tuple(self.items(items, item)),
            (Value::Set(items), Kind::Set(item)) => Value::set(self.items(items, item)),
            (Value::Tree(tree), _) => Value::Tree(self.with_leaf(tree)),
            (Value::Bool(_), _) => Value::Bool(self.rng.bool()),
            _ => value.clone(),
        }
    }

    fn items(&mut self, items: &[Value], kind: &Kind) -> Vec<Value> {
        let mut items = items.to_vec();
        let Some(at) = self.rng.choice(0..items.len()) else { return items };
        match self.rng.u8(..8) {
            0 => _ = items.remove(at),
            1 => items.insert(self.rng.usize(..=items.len()), items[at].clone()),
            2 => items.insert(self.rng.usize(..=items.len()), self.changed(&items[at], kind)),
            _ => items[at] = self.changed(&items[at], kind),
        }
        items
    }

    /// Half of the leaves go on the deepest node, or few trees would be tall.
    fn with_leaf(&mut self, tree: &Tree) -> Tree {
        let depths = tree.depths();
        let parent = |v: usize| depths[..v].iter().rposition(|&depth| depth < depths[v]).unwrap_or(0) as u32;
        let deepest = (0..depths.len()).max_by_key(|&v| depths[v]).unwrap_or(0);
        let host = if self.rng.bool() { deepest } else { self.rng.usize(..depths.len()) };
        Tree::from_parents((0..depths.len()).map(parent).chain([host as u32]).collect(), None)
    }
}
