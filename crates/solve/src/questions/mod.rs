//! Lists a game's valid questions.

mod alphabet;
mod arrangements;
mod bounds;
mod domain;
mod habits;
mod known;
mod region;
mod shells;
mod trees;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use lastmove_game::{Budget, Error, Field, Limit, Position, Result};
use lastmove_rules::{Entry, Game, Machine};

use domain::Domain;
use habits::Habits;
pub use region::Region;
use shells::Shells;
pub use trees::trees;

/// Without a bound, the listing ends after this many refusals in a row.
const PATIENCE: u64 = 1 << 20;
/// The most characters, items or nodes in a listed value.
const LONGEST: i64 = 1 << 20;

/// The valid questions of a [`Region`], each once.
///
/// A candidate on which `valid` fails, as `a[0]` does on an empty tuple, is passed over. The failure is reported
/// if there is no valid question at all, or if the candidate is a cell in a table of integers.
pub struct Questions {
    /// `None` if the game has no `valid`.
    judge: Option<Machine>,
    budget: Budget,
    candidates: Candidates,
    /// How many refusals in a row end the listing.
    patience: u64,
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
        let domains = region.domains(game);
        if domains.iter().any(|domain| domain.lengths().is_some_and(|lengths| lengths.low > LONGEST)) {
            return Err(Limit::Work.into());
        }
        let is_bounded = *domain::joint_sizes(&domains).end() < i64::MAX as u64 / 2;
        let (patience, shells) = (if is_bounded { u64::MAX } else { PATIENCE }, Shells::new(domains));
        Ok(Self { patience, ..Self::new(game, Candidates::Shells(shells), budget)? })
    }

    /// The rows of a table over [`Region::or_default`]. Where all fields are words, they ascend with the last field
    /// fastest. Otherwise they are smallest first.
    pub fn table(game: &Game, region: &Region, budget: &Budget) -> Result<Self> {
        let region = region.or_default(game, budget)?;
        match region.domains(game).iter().map(Domain::words).collect() {
            Some(ranges) => Self::new(game, Candidates::Cells(game.question().to_vec(), Cells::new(ranges)), budget),
            None => Ok(Self { patience: u64::MAX, ..Self::smallest_first(game, &region, budget)? }),
        }
    }

    fn new(game: &Game, candidates: Candidates, budget: &Budget) -> Result<Self> {
        let judge = game.has(Entry::Valid).then(|| game.machine(budget)).transpose()?;
        Ok(Self {
            judge,
            budget: budget.clone(),
            candidates,
            patience: u64::MAX,
            found: false,
            failure: None,
            exhausted: false,
        })
    }

    fn impatient(self) -> Self {
        Self { patience: PATIENCE / 4, ..self }
    }

    /// The size of the question returned last. In smallest-first order, all smaller ones have been returned.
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

    /// The box that a table of words covers.
    pub(crate) fn ranges(&self) -> Option<&[RangeInclusive<i64>]> {
        match &self.candidates {
            Candidates::Cells(_, cells) => Some(&cells.ranges),
            Candidates::Shells(_) => None,
        }
    }

    /// Puts the next question in `question`, whose memory it reuses.
    pub(crate) fn advance(&mut self, question: &mut Position) -> Result<bool> {
        for _ in 0..self.patience {
            self.budget.check()?;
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
        self.failure.take().filter(|_| !self.found).map_or(Ok(false), Err)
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
        let found = self.advance(&mut question).inspect_err(|_| (self.patience, self.failure) = (0, None));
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

/// The characters that the strings of this game's questions are made of, read from its rules and tried on `valid`.
pub fn alphabet(game: &Game, budget: &Budget) -> Result<Vec<char>> {
    let mut habits = Habits::default();
    for question in Questions::smallest_first(game, &Region::default(), budget)?.impatient().take(5000) {
        question?.iter().for_each(|value| habits.see(value));
    }
    let mentioned = || BTreeSet::from_iter(alphabet::letters(game.program()));
    Ok(if habits.letters.is_empty() { mentioned() } else { habits.letters }.into_iter().collect())
}
