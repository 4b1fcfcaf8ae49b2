//! Makes a failing input as small as it will go.

use std::time::{Duration, Instant};

use itertools::Itertools;
use lastmove_game::{Error, Limit, Position, Result};

use super::smaller;
use super::{Failure, StressRun, Verdict, is_full};
use crate::Case;
use crate::questions::{TestFile, Trial, Weight, size, weight};

/// Shrinking stops after this long, or after ten of the solution's timeouts if that is longer.
const PATIENCE: Duration = Duration::from_secs(30);
/// How many of the smallest cases are tried in place of a case, and in pairs.
const SMALLEST: usize = 12;
/// The smaller questions are made and tried in lots of about this many tokens.
const TOKENS_A_LOT: usize = 100_000;

/// Every step lowers this, so shrinking ends.
fn rank(trials: &[Trial]) -> (Weight, usize) {
    let weights = trials.iter().map(|trial| weight(&trial.case.question));
    let weight = weights.fold((trials.len(), 0), |(size, sum), weight| (size + weight.0, sum + weight.1));
    (weight, trials.iter().filter(|trial| trial.case.shuffle.is_some()).count())
}

struct Shrinker<'s, 'a> {
    stress: &'s mut StressRun<'a>,
    best: Failure,
    began: Instant,
}

impl StressRun<'_> {
    /// A limit is no error: it gives the smallest failure found by then.
    pub(super) fn shrink(&mut self, failure: Failure) -> Result<Failure> {
        let mut shrinker = Shrinker { stress: self, best: failure, began: Instant::now() };
        match shrinker.descend() {
            Ok(()) => Ok(Failure { minimal: true, ..shrinker.best }),
            Err(Error::Limit(_)) => Ok(shrinker.best),
            Err(error) => Err(error),
        }
    }
}

impl Shrinker<'_, '_> {
    fn descend(&mut self) -> Result<()> {
        while self.drop_cases()? || self.try_pairs()? || self.shrink_cases()? {}
        Ok(())
    }

    fn check_time(&self) -> Result<()> {
        let allowed = PATIENCE.max(self.stress.solution.timeout.saturating_mul(10));
        if self.began.elapsed() > allowed { Err(Limit::Work.into()) } else { Ok(()) }
    }

    fn run(&self, trials: &[Trial]) -> Result<Option<Failure>> {
        self.check_time()?;
        self.stress.input_of(trials).map_or(Ok(None), |file| self.stress.run_on(&file, trials))
    }

    /// Keeps `trials` if they are smaller than the best failure and fail too.
    fn offer(&mut self, trials: &[Trial]) -> Result<bool> {
        let failure = if rank(trials) < rank(&self.best.trials) { self.run(trials)? } else { None };
        Ok(failure.map(|failure| self.best = failure).is_some())
    }

    /// Tries the wrong case alone, then the input without each half, each quarter, and so on, from the end.
    fn drop_cases(&mut self) -> Result<bool> {
        let trials = self.best.trials.clone();
        if let Some(case) = wrong_case(&self.best)
            && (self.offer(&trials[case..=case])? || self.offer(&trials[..=case])?)
        {
            return Ok(true);
        }
        for gap in smaller::gaps(trials.len()) {
            if self.offer(&[&trials[..gap.start], &trials[gap.end..]].concat())? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A failure that needs several cases often needs only two of the smallest, which no single step leads to.
    fn try_pairs(&mut self) -> Result<bool> {
        let smallest = self.stress.small.iter().take(if self.best.trials.len() > 1 { SMALLEST } else { 0 }).cloned();
        let pairs = smallest.clone().cartesian_product(smallest).map(<[Trial; 2]>::from);
        for pair in pairs.sorted_by_cached_key(|pair| rank(pair)) {
            if self.offer(&pair)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn shrink_cases(&mut self) -> Result<bool> {
        let before = rank(&self.best.trials);
        for at in 0..self.best.trials.len() {
            while self.shrink_case(at)? {}
        }
        Ok(rank(&self.best.trials) < before)
    }

    fn shrink_case(&mut self, at: usize) -> Result<bool> {
        let trial = self.best.trials[at].clone();
        let mut smaller = smaller::questions(&trial.case.question, self.stress.sampler.referee.layout).peekable();
        let mut candidates: Vec<_> = self.stress.small.iter().take(SMALLEST).cloned().collect();
        candidates.push(Trial { case: trial.case.question.clone().into(), ..trial.clone() });
        loop {
            let mut tokens = 0;
            while let Some(question) = smaller.next_if(|_| tokens < TOKENS_A_LOT) {
                self.check_time()?;
                tokens += size(&question);
                candidates.extend(self.writings(question, &trial.case)?);
            }
            let rank = |trial: &Trial| rank(std::slice::from_ref(trial));
            let limit = rank(&trial);
            let lot = candidates.drain(..).filter(|candidate| rank(candidate) < limit);
            let lot = lot.unique_by(|trial| trial.case.clone()).sorted_by_cached_key(rank).collect_vec();
            if self.try_in_place(at, &lot)? {
                return Ok(true);
            }
            if smaller.peek().is_none() {
                return Ok(false);
            }
        }
    }

    /// Puts the first of `candidates` that fails there in the place of a case.
    fn try_in_place(&mut self, at: usize, candidates: &[Trial]) -> Result<bool> {
        let mut trials = self.best.trials.clone();
        // One run clears many candidates at once, unless a failure takes a timeout to show or depends on its company.
        let together = trials.len() == 1 && self.best.verdict != Verdict::TimedOut;
        let (mut rest, cases) = (candidates, if together { self.stress.cases } else { 1 });
        while !rest.is_empty() {
            let mut file = TestFile::default();
            for trial in rest {
                if is_full(&file, cases) || !file.add(trial.clone(), &self.stress.sampler.referee) {
                    break;
                }
            }
            let len = file.trials.len();
            let mut suspects = 0..len;
            if len > 1 {
                suspects = match self.run(&file.trials)? {
                    Some(failure) => wrong_case(&failure).map_or(suspects, |case| case..case + 1),
                    None => len..len,
                };
            }
            for suspect in &rest[suspects.clone()] {
                trials[at] = suspect.clone();
                if self.offer(&trials)? {
                    return Ok(true);
                }
            }
            rest = &rest[suspects.end..];
        }
        Ok(false)
    }

    /// The trials of `question`, if it may be asked: as it stands, and shuffled if the case that fails is.
    fn writings(&mut self, question: Position, failing: &Case) -> Result<Vec<Trial>> {
        let Some(fresh) = self.stress.sampler.trial(question)? else { return Ok(Vec::new()) };
        // A failure that depends on the labels needs them drawn again.
        let shuffles = [None, failing.shuffle, failing.shuffle.and(fresh.case.shuffle)].into_iter().dedup();
        Ok(shuffles.map(|shuffle| Trial { case: Case { shuffle, ..fresh.case.clone() }, ..fresh.clone() }).collect())
    }
}

fn wrong_case(failure: &Failure) -> Option<usize> {
    match &failure.verdict {
        Verdict::Wrong(difference) => difference.case().filter(|&case| case < failure.trials.len()),
        _ => None,
    }
}
