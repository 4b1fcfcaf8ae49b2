//! Counts answers, so that tests can be kept from all having the same.

use std::collections::HashSet;
use std::fmt;

use itertools::Itertools;
use lastmove_game::Outcome;
use lastmove_rules::Game;

use super::fingerprint;
use crate::{plural, prints_a_name};

/// Answers are told apart and kept level while there are no more than this: a win, a loss and a draw.
pub const FEW_ANSWERS: usize = 3;
/// A longer answer is not worth showing in a count.
const LONGEST_SHOWN: usize = 24;

/// How often each answer has come up. It prints as `12 Alice, 9 Bob`, or as `57 different answers`.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// The first few answers, with their counts.
    counts: Vec<(String, usize)>,
    /// The hashes of the other answers.
    others: HashSet<u64>,
    total: usize,
}

impl Tally {
    /// Where the answer is a winner's name, both names are shown even if one never comes up.
    pub fn new(game: &Game) -> Self {
        let names = [Outcome::Win, Outcome::Loss].map(|outcome| game.player(outcome)).into_iter().dedup();

        Self { counts: names.filter(|_| prints_a_name(game)).map(|name| (name.into(), 0)).collect(), ..Self::default() }
    }

    pub fn add(&mut self, answer: &str) {
        self.total += 1;
        match self.counts.iter().position(|(known, _)| known == answer) {
            Some(at) => self.counts[at].1 += 1,
            None if self.counts.len() < FEW_ANSWERS => self.counts.push((answer.into(), 1)),
            None => _ = self.others.insert(fingerprint(answer)),
        }
    }

    /// How often one of the first few answers has come up.
    pub fn count(&self, answer: &str) -> usize {
        self.counts.iter().find(|(known, _)| known == answer).map_or(0, |&(_, count)| count)
    }

    pub fn total(&self) -> usize {
        self.total
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_a_word = |answer: &str| {
            answer.len() <= LONGEST_SHOWN && answer.starts_with(char::is_alphabetic) && !answer.contains('\n')
        };
        if self.others.is_empty() && self.counts.iter().all(|(answer, _)| is_a_word(answer)) {
            return write!(f, "{}", self.counts.iter().map(|(answer, count)| format!("{count} {answer}")).format(", "));
        }
        let different = self.counts.iter().filter(|(_, count)| *count > 0).count() + self.others.len();
        f.write_str(&plural(different, "different answer"))
    }
}
