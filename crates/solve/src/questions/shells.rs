//! The candidates for questions, one size after another.
//!
//! A crowded size is first listed with the [`Pattern`] of the smaller valid questions. Meanwhile the neighbours of its
//! valid ones are tried, and if one of those breaks the pattern, what it left out is listed too. An exception
//! that is the neighbour of none of them is missed, so from then on the listing is not known to be complete.

use lastmove_game::{Position, Result};

use super::domain::{self, Domain, Sizes, Tuples};
use super::graphs;
use super::pattern::Pattern;

/// How many neighbours are tried in each size, beside one for each valid question.
const NEIGHBOURS: isize = 1 << 13;

pub struct Shells {
    domains: Vec<Domain>,
    patterns: Vec<Pattern>,
    sizes: Sizes,
    pub size: u64,
    shell: Tuples,
    /// If this size is crowded, the narrowed domains that it has been listed in.
    narrowed: Vec<Vec<Domain>>,
    neighbours_left: isize,
    /// A valid neighbour lies outside the last of those.
    pattern_broken: bool,
    refused: bool,
    /// A size with more candidates than this is crowded.
    crowd: f64,
    /// Whether no size has been crowded yet.
    pub is_complete: bool,
}

impl Shells {
    pub fn new(domains: Vec<Domain>, crowd: f64) -> Self {
        Self {
            patterns: vec![Pattern::default(); domains.len()],
            sizes: domain::joint_sizes(&domains),
            domains,
            size: 0,
            shell: Box::new(std::iter::empty()),
            narrowed: Vec::new(),
            neighbours_left: 0,
            pattern_broken: false,
            refused: false,
            crowd,
            is_complete: true,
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
        self.patterns.iter().zip(&mut domains).for_each(|(pattern, domain)| pattern.narrow(domain));
        if !std::mem::take(&mut self.pattern_broken) {
            (self.size, self.neighbours_left) = (self.sizes.next()?, NEIGHBOURS);
            self.narrowed.clear();
            let candidates: f64 = self.domains.iter().map(|domain| domain.estimate(self.size)).product();
            if !self.refused || candidates <= self.crowd || domains == self.domains {
                self.shell = shell(self.domains.clone(), self.size);
                return Some(false);
            }
        }
        self.is_complete = false;
        self.narrowed.push(domains.clone());
        self.shell = shell(domains, self.size);
        Some(false)
    }

    /// Whether `question` is valid, which `accepts` says of any candidate.
    pub fn judge(&mut self, question: &Position, accepts: &mut impl FnMut(&Position) -> Result<bool>) -> Result<bool> {
        if !accepts(question)? {
            self.refused = true;
            return Ok(false);
        }
        self.patterns.iter_mut().zip(question.iter()).for_each(|(pattern, value)| pattern.see(value));
        self.neighbours_left += 1;
        if let Some(narrowed) = self.narrowed.last().filter(|_| self.neighbours_left > 0) {
            for (at, domain) in self.domains.iter().enumerate().filter(|&(at, domain)| *domain != narrowed[at]) {
                let mut neighbour = question.clone();
                for value in domain.neighbours(&question[at], self.size).take(NEIGHBOURS as usize) {
                    self.neighbours_left -= 1;
                    neighbour.0[at] = value;
                    if !narrowed[at].admits(&neighbour[at]) && accepts(&neighbour)? {
                        self.patterns[at].see(&neighbour[at]);
                        self.pattern_broken = true;
                    }
                }
            }
        }
        Ok(true)
    }
}

fn shell(domains: Vec<Domain>, size: u64) -> Tuples {
    graphs::expand(&domains, domain::tuples(domains.clone(), size..=size))
}
