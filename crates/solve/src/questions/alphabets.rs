//! Finds which characters the strings of a question can hold, by asking `valid`.
//!
//! First some valid questions are listed, spelt with the characters that the rules mention. Then each printable
//! character is put into them, in several ways, and is kept wherever `valid` accepts it. So `"a" <= c <= "z"`,
//! `s.islower()` and `97 <= ord(c) < 123` all give the same alphabet.
//!
//! A `valid` that accepts nearly every character says nothing about them, and then the rules' own are used. Either
//! way the alphabet is a finding and no theorem, so every command names it.

use std::collections::BTreeSet;

use itertools::Itertools;
use lastmove_game::{Alphabet, Bounds, Error, Field, Kind, Place, Position, Result, Value, quote};
use lastmove_rules::{Entry, Machine};

use super::{Region, Space, mentions};

/// How many candidates are tried in looking for valid questions with the rules' characters, and with a single one.
const CANDIDATES: [u64; 2] = [20_000, 2000];
/// How many valid questions are listed, and how many of those get other characters put into them.
const LISTED: usize = 1000;
const PROBED: usize = 12;
/// Questions are also tried with their strings this many times as long, for characters that only long ones may hold.
const STRETCHES: [usize; 3] = [1, 8, 64];
/// A `valid` that accepts more of the 95 printable ASCII characters than this does not choose among them.
const NEARLY_ALL: usize = 80;

/// The places of the strings that are spelt letter by letter: all but those that `valid` limits to a few names.
fn spelt_places(space: &Space) -> Vec<Place> {
    let game = space.game;
    let mut places = Place::all(game.question());
    places.retain(|place| *place.kind(game.question()) == Kind::Str && !space.is_named(place));
    places
}

/// `given`, with an alphabet for each string that has none.
pub fn completed(space: &Space, given: &Bounds) -> Result<Bounds> {
    let (mut places, mut bounds) = (spelt_places(space), given.clone());
    places.retain(|place| given.at(place).alphabet.is_none());
    if places.is_empty() {
        return Ok(bounds);
    }
    let mentioned = mentions::letters(space.game.program());
    let accepted = match space.game.has(Entry::Valid) {
        true => Probe::new(space, &places)?.accepted(&mentioned)?,
        false => vec![BTreeSet::new(); places.len()],
    };
    for (place, accepted) in places.iter().zip(accepted) {
        let alphabet = match accepted.iter().filter(|letter| letter.is_ascii()).count() {
            _ if accepted.is_empty() => mentioned.clone(),
            ..=NEARLY_ALL => accepted.into_iter().collect(),
            _ => among_any(&mentioned, &accepted),
        };
        bounds.at_mut(place).alphabet = Some(alphabet);
    }
    Ok(bounds)
}

/// Those that are mentioned and accepted, and at least two.
fn among_any(mentioned: &Alphabet, accepted: &BTreeSet<char>) -> Alphabet {
    let mut letters = mentioned.iter().copied().filter(|letter| accepted.contains(letter)).collect_vec();
    let others = ('a'..='z').filter(|letter| accepted.contains(letter) && !mentioned.has(*letter));
    letters.extend(others.take(2usize.saturating_sub(letters.len())));
    letters.into_iter().collect()
}

/// The alphabets of `bounds` in words: `the alphabet 'a-z'`, or `the alphabets '01' for s and 'LR' for t`.
pub fn describe(fields: &[Field], bounds: &Bounds) -> Option<String> {
    let spelt = |place: Place| Some((quote(&bounds.at(&place).alphabet.as_ref()?.to_string()), place.spell(fields)));
    let alphabets = Place::all(fields).into_iter().filter_map(spelt).collect_vec();
    match alphabets.iter().map(|(alphabet, _)| alphabet).all_equal_value() {
        Ok(only) => Some(format!("the alphabet {only}")),
        Err(_) if alphabets.is_empty() => None,
        Err(_) => {
            let each = alphabets.iter().map(|(alphabet, place)| format!("{alphabet} for {place}")).join(" and ");
            Some(format!("the alphabets {each}"))
        }
    }
}

struct Probe<'a> {
    space: &'a Space<'a>,
    places: &'a [Place],
    machine: Machine,
    /// For each place, the characters that it has held in a valid question.
    seen: Vec<BTreeSet<char>>,
}

impl<'a> Probe<'a> {
    fn new(space: &'a Space, places: &'a [Place]) -> Result<Self> {
        Ok(Self {
            space,
            places,
            machine: space.game.machine(space.budget)?,
            seen: vec![BTreeSet::new(); places.len()],
        })
    }

    fn accepted(mut self, mentioned: &Alphabet) -> Result<Vec<BTreeSet<char>>> {
        let mut seeds = self.seeds(mentioned, CANDIDATES[0])?;
        for letter in "a0A".chars().chain(mentioned.iter().copied()).unique().take(NEARLY_ALL) {
            if self.seen.iter().any(BTreeSet::is_empty) {
                seeds.extend(self.seeds(&Alphabet::from_iter([letter]), CANDIDATES[1])?);
            }
        }
        let candidates: Alphabet = (' '..='~').chain(mentioned.iter().copied()).collect();
        for (seed, stretch) in seeds.iter().cartesian_product(STRETCHES) {
            let seed = respelt(seed, &mut |text| text.repeat(stretch));
            if self.ask(&seed)? {
                candidates.iter().try_for_each(|&letter| self.try_letter(&seed, letter))?;
            }
        }
        Ok(self.seen)
    }

    /// A few valid questions of all sizes that are spelt with `alphabet`.
    fn seeds(&mut self, alphabet: &Alphabet, candidates: u64) -> Result<Vec<Position>> {
        let mut region = Region::default();
        for place in spelt_places(self.space) {
            region.bounds.at_mut(&place).alphabet = Some(alphabet.clone());
        }
        let mut found = Vec::new();
        for question in self.space.list(&region)?.trying(candidates).take(LISTED) {
            match question {
                Ok(question) if self.see(&question) > 0 => found.push(question),
                Ok(_) | Err(Error::Rules(_)) => {}
                Err(error) => return Err(error),
            }
        }
        let step = found.len().div_ceil(PROBED).max(1);
        Ok(found.into_iter().step_by(step).collect())
    }

    /// Puts `letter` at the start and at the end of each string in turn, and then for a character throughout.
    fn try_letter(&mut self, seed: &Position, letter: char) -> Result<()> {
        let mut texts = Vec::new();
        respelt(seed, &mut |text| {
            texts.push(text.to_owned());
            String::new()
        });
        let edits: [&dyn Fn(&str) -> String; 3] = [
            &|text| [letter].into_iter().chain(text.chars().skip(1)).collect(),
            &|text| text.chars().dropping_back(1).chain([letter]).collect(),
            &|text| format!("{text}{letter}"),
        ];
        for (chosen, edit) in (0..texts.len()).cartesian_product(edits) {
            if self.seen.iter().all(|seen| seen.contains(&letter)) {
                return Ok(());
            }
            let mut at = 0..;
            self.ask(&respelt(seed, &mut |text| if at.next() == Some(chosen) { edit(text) } else { text.into() }))?;
        }
        for old in texts.iter().filter_map(|text| text.chars().next()).unique() {
            self.ask(&respelt(seed, &mut |text| text.replace(old, &letter.to_string())))?;
        }
        Ok(())
    }

    fn ask(&mut self, question: &Position) -> Result<bool> {
        let is_valid = match self.machine.valid(question) {
            Err(Error::Rules(_)) => false,
            verdict => verdict?,
        };
        if is_valid {
            self.see(question);
        }
        Ok(is_valid)
    }

    /// Notes the characters of a valid question, and returns how many it has.
    fn see(&mut self, question: &Position) -> usize {
        let mut count = 0;
        for (place, seen) in self.places.iter().zip(&mut self.seen) {
            for value in place.values(self.space.game.question(), question) {
                if let Value::Str(text) = value {
                    seen.extend(text.chars());
                    count += text.len();
                }
            }
        }
        count
    }
}

/// `question` with `change` applied to each of its strings, in order.
fn respelt(question: &Position, change: &mut dyn FnMut(&str) -> String) -> Position {
    fn value(old: &Value, change: &mut dyn FnMut(&str) -> String) -> Value {
        match old {
            Value::Str(text) => Value::Str(change(text)),
            Value::Tuple(items) => Value::Tuple(items.iter().map(|item| value(item, change)).collect()),
            Value::Set(items) => Value::set(items.iter().map(|item| value(item, change)).collect()),
            _ => old.clone(),
        }
    }
    Position(question.iter().map(|field| value(field, change)).collect())
}
