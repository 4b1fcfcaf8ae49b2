//! The candidates for questions, one size after another.
//!
//! A crowded size is first listed with the [`Habits`] of the smaller valid questions. Meanwhile the neighbours of its
//! valid ones are tried, and if one of those breaks a habit, what that habit left out is listed too.

use lastmove_game::{Position, Result};

use super::domain::{self, Domain, Sizes, Tuples};
use super::habits::Habits;

/// A size with more candidates than this is crowded.
const CROWD: f64 = 1e5;
/// How many neighbours are tried in each size, beside one for each valid question.
const NEIGHBOURS: isize = 1 << 13;

pub struct Shells {
    domains: Vec<Domain>,
    habits: Vec<Habits>,
    sizes: Sizes,
    pub size: u64,
    shell: Tuples,
    /// If this size is crowded, the narrowed domains that it has been listed in.
    narrowed: Vec<Vec<Domain>>,
    neighbours_left: isize,
    /// A valid neighbour lies outside the last of those.
    habit_broken: bool,
    refused: bool,
}

impl Shells {
    pub fn new(domains: Vec<Domain>) -> Self {
        Self {
            habits: vec![Habits::default(); domains.len()],
            sizes: domain::joint_sizes(&domains),
            domains,
            size: 0,
            shell: Box::new(std::iter::empty()),
            narrowed: Vec::new(),
            neighbours_left: 0,
            habit_broken: false,
            refused: false,
        }
    }

    /// Fills `question` and says so, unless it has only moved on. `None` after the last size.
    pub fn advance(&mut self, question: &mut Position) -> Option<bool> {
        if let Some(fields) = self.shell.next() {
            question.0 = fields;
            let admits = |domains: &Vec<Domain>| domains.iter().zip(&question.0).all(|(d, value)| d.admits(value));
            return Some(!self.narrowed.iter().rev().skip(1).any(admits));
        }
        let mut domains = self.domains.clone();
        self.habits.iter().zip(&mut domains).for_each(|(habits, domain)| habits.narrow(domain));
        if !std::mem::take(&mut self.habit_broken) {
            (self.size, self.neighbours_left) = (self.sizes.next()?, NEIGHBOURS);
            self.narrowed.clear();
            let candidates: f64 = self.domains.iter().map(|domain| domain.estimate(self.size)).product();
            if !self.refused || candidates <= CROWD || domains == self.domains {
                self.shell = domain::tuples(self.domains.clone(), self.size..=self.size);
                return Some(false);
            }
        }
        self.narrowed.push(domains.clone());
        self.shell = domain::tuples(domains, self.size..=self.size);
        Some(false)
    }

    /// Whether `question` is valid, which `accepts` says of any candidate.
    pub fn judge(&mut self, question: &Position, accepts: &mut impl FnMut(&Position) -> Result<bool>) -> Result<bool> {
        if !accepts(question)? {
            self.refused = true;
            return Ok(false);
        }
        self.habits.iter_mut().zip(question.iter()).for_each(|(habits, value)| habits.see(value));
        self.neighbours_left += 1;
        if let Some(narrowed) = self.narrowed.last().filter(|_| self.neighbours_left > 0) {
            for (at, domain) in self.domains.iter().enumerate().filter(|&(at, domain)| *domain != narrowed[at]) {
                let mut neighbour = question.clone();
                for value in domain.neighbours(&question[at], self.size).take(NEIGHBOURS as usize) {
                    self.neighbours_left -= 1;
                    neighbour.0[at] = value;
                    if !narrowed[at].admits(&neighbour[at]) && accepts(&neighbour)? {
                        self.habits[at].see(&neighbour[at]);
                        self.habit_broken = true;
                    }
                }
            }
        }
        Ok(true)
    }
}
