//! Lists a game's valid questions.

mod alphabets;
mod arrangements;
mod domain;
mod graphs;
mod mentions;
mod pattern;
mod region;
mod shells;
mod space;
mod trees;

use std::ops::RangeInclusive;

use lastmove_game::{Budget, Error, Field, Graph, Limit, Position, Result};
use lastmove_rules::{Entry, Game, Machine};

use domain::Domain;
pub use mentions::{mentioned_numbers, mentioned_strings};
pub use region::Region;
use shells::Shells;
use space::Space;
pub use trees::trees;

/// Without a bound, the listing ends after this many refusals in a row.
const PATIENCE: u64 = 1 << 20;
/// What it costs a counted budget to make a candidate.
const STEPS_A_CANDIDATE: u64 = 200;
/// A size with more candidates than this is narrowed to those like the smaller valid questions.
const CROWD: f64 = 1e5;
/// The same for a table, which is worth a second or two if that makes it complete.
const CROWD_IN_A_TABLE: f64 = 2e6;
/// Sizes that go as far as this have no bound.
const ENDLESS: u64 = 1 << 55;
/// The most characters, items or nodes in a listed value.
const LONGEST: i64 = 1 << 20;
/// The most nodes in the first listed graph. Every pair of them is held as a possible edge.
const MOST_NODES: i64 = 100;

/// The valid questions of a [`Region`], each once.
///
/// A candidate on which `valid` fails, as `a[0]` does on an empty tuple, is passed over. The failure is reported
/// if there is no valid question at all, or if the candidate is a cell in a table of integers.
pub struct Questions {
    /// `None` if the game has no `valid` and no structure.
    judge: Option<Machine>,
    budget: Budget,
    candidates: Candidates,
    /// How many refusals in a row end the listing.
    patience: u64,
    /// How many more candidates may be tried in all.
    tries: u64,
    /// Whether it is an error to end with some candidates passed over.
    must_be_complete: bool,
    found: bool,
    failure: Option<Error>,
    exhausted: bool,
}

enum Candidates {
    Cells(Vec<Field>, Cells),
    Shells(Shells),
}

impl Questions {
    /// In order of size. Without a bound it goes on for as long as it finds valid questions, so `take` from it.
    pub fn smallest_first(game: &Game, region: &Region, budget: &Budget) -> Result<Self> {
        let space = Space::new(game, budget);
        space.list(&region.spelt_in(&space)?)
    }

    fn by_size(game: &Game, domains: Vec<Domain>, crowd: f64, budget: &Budget) -> Result<Self> {
        if domains.iter().any(|domain| domain.lengths().is_some_and(|lengths| lengths.low > LONGEST)) {
            return Err(Limit::Work.into());
        }
        let least_nodes = |(_, graph): (usize, Graph)| Some(*domains[graph.count?].measures().start());
        if game.program().structures.graphs().filter_map(least_nodes).any(|nodes| nodes > MOST_NODES) {
            return Err(Limit::Work.into());
        }
        let is_bounded = *domain::joint_sizes(&domains).end() < ENDLESS;
        let (patience, shells) = (if is_bounded { u64::MAX } else { PATIENCE }, Shells::new(domains, crowd));
        Ok(Self { patience, ..Self::new(game, Candidates::Shells(shells), budget)? })
    }

    /// The rows of a table over [`Region::or_default`]. Where all fields are words, they ascend with the last field
    /// fastest. Otherwise they are smallest first, and end with [`Limit::Candidates`] if some may be missing.
    pub fn table(game: &Game, region: &Region, budget: &Budget) -> Result<Self> {
        let space = Space::new(game, budget);
        let domains = space.domains(&region.finite_in(&space)?);
        match domains.iter().map(Domain::words).collect() {
            Some(ranges) => Self::new(game, Candidates::Cells(game.question().to_vec(), Cells::new(ranges)), budget),
            None => {
                let questions = Self::by_size(game, domains, CROWD_IN_A_TABLE, budget)?;
                Ok(Self { patience: u64::MAX, must_be_complete: true, ..questions })
            }
        }
    }

    fn new(game: &Game, candidates: Candidates, budget: &Budget) -> Result<Self> {
        let judge = (game.has(Entry::Valid) || !game.program().structures.is_empty())
            .then(|| game.machine(budget))
            .transpose()?;
        Ok(Self {
            judge,
            budget: budget.clone(),
            candidates,
            patience: u64::MAX,
            tries: u64::MAX,
            must_be_complete: false,
            found: false,
            failure: None,
            exhausted: false,
        })
    }

    /// Ends the listing soon once valid questions become rare, even if its region is finite.
    pub fn impatient(self) -> Self {
        Self { patience: PATIENCE / 4, ..self }
    }

    /// Ends the listing after this many candidates.
    fn trying(self, tries: u64) -> Self {
        Self { tries, ..self }
    }

    /// The size of the question returned last. In smallest-first order, no smaller one is still to come.
    pub fn size(&self) -> u64 {
        match &self.candidates {
            Candidates::Shells(shells) => shells.size,
            Candidates::Cells(_, cells) => cells
                .words
                .iter()
                .zip(&cells.ranges)
                .map(|(word, range)| word.abs_diff(*range.start()))
                .max()
                .unwrap_or(0),
        }
    }

    /// Whether the listing has ended for want of candidates, and not because valid ones became too rare.
    pub fn is_exhausted(&self) -> bool {
        self.exhausted
    }

    /// Whether `valid` has been asked about every candidate so far, so that no question has been left out.
    pub fn is_complete(&self) -> bool {
        match &self.candidates {
            Candidates::Shells(shells) => shells.is_complete,
            Candidates::Cells(..) => true,
        }
    }

    /// The box that a table of words covers.
    pub(crate) fn ranges(&self) -> Option<&[RangeInclusive<i64>]> {
        match &self.candidates {
            Candidates::Cells(_, cells) => Some(&cells.ranges),
            Candidates::Shells(_) => None,
        }
    }

    /// Puts the next question in `question`, whose memory it reuses.
    pub(crate) fn advance(&mut self, question: &mut Position) -> Result<bool> {
        for _ in 0..self.patience.min(self.tries) {
            self.budget.spend(STEPS_A_CANDIDATE);
            self.budget.check()?;
            self.tries -= 1;
            let Some(verdict) = self.try_candidate(question)? else {
                self.exhausted = true;
                break;
            };
            if verdict {
                self.found = true;
                return Ok(true);
            }
        }
        self.patience = 0;
        let is_in_doubt = std::mem::take(&mut self.must_be_complete) && !self.is_complete();
        match self.failure.take() {
            Some(failure) if !self.found => Err(failure),
            _ if is_in_doubt => Err(Limit::Candidates.into()),
            _ => Ok(false),
        }
    }

    fn try_candidate(&mut self, question: &mut Position) -> Result<Option<bool>> {
        match &mut self.candidates {
            Candidates::Cells(fields, cells) => {
                let Some(words) = cells.advance() else { return Ok(None) };
                question.0.clear();
                question.0.extend(fields.iter().zip(words).map(|(field, &word)| field.kind.of_word(word)));
                Ok(Some(self.judge.as_mut().map_or(Ok(1), |judge| judge.ask_words(Entry::Valid, words))? != 0))
            }
            Candidates::Shells(shells) => {
                let filled = shells.advance(question);
                if filled != Some(true) {
                    return Ok(filled);
                }
                let Some(judge) = &mut self.judge else { return Ok(Some(true)) };
                let mut accepts = |question: &Position| match judge.valid(question) {
                    Err(failure @ Error::Rules(_)) => {
                        self.failure.get_or_insert(failure);
                        Ok(false)
                    }
                    verdict => verdict,
                };
                shells.judge(question, &mut accepts).map(Some)
            }
        }
    }
}

impl Iterator for Questions {
    type Item = Result<Position>;

    /// The listing ends after an error.
    fn next(&mut self) -> Option<Self::Item> {
        let mut question = Position(Vec::new());
        let found = self.advance(&mut question).inspect_err(|_| {
            (self.patience, self.failure, self.must_be_complete) = (0, None, false);
        });
        found.map(|found| found.then_some(question)).transpose()
    }
}

/// The cells of a box, with the last coordinate fastest.
struct Cells {
    ranges: Vec<RangeInclusive<i64>>,
    words: Vec<i64>,
    begun: bool,
}

impl Cells {
    fn new(ranges: Vec<RangeInclusive<i64>>) -> Self {
        Self { words: ranges.iter().map(|range| *range.start()).collect(), ranges, begun: false }
    }

    fn advance(&mut self) -> Option<&[i64]> {
        if !std::mem::replace(&mut self.begun, true) {
            return (!self.ranges.iter().any(RangeInclusive::is_empty)).then_some(&self.words);
        }
        let at = self.words.iter().zip(&self.ranges).rposition(|(word, range)| word < range.end())?;
        self.words[at] += 1;
        self.words.iter_mut().zip(&self.ranges).skip(at + 1).for_each(|(word, range)| *word = *range.start());
        Some(&self.words)
    }
}
