//! Makes a failing input as small as it will go.

use std::time::{Duration, Instant};

use itertools::Itertools;
use lastmove_game::{Error, Limit, Result};

use super::smaller;
use super::{Failure, File, Session, Verdict};
use crate::Case;
use crate::questions::{Trial, Weight, weight};

/// Shrinking stops after this long, or after ten of the solution's timeouts if that is longer.
const PATIENCE: Duration = Duration::from_secs(30);
/// How many of the smallest cases are tried in place of a case, and in pairs.
const SMALLEST: usize = 12;

/// Every step lowers this, so shrinking ends.
fn rank(trials: &[Trial]) -> (Weight, usize) {
    let weights = trials.iter().map(|trial| weight(&trial.case.question));
    let weight = weights.fold((trials.len(), 0), |(size, sum), weight| (size + weight.0, sum + weight.1));
    (weight, trials.iter().filter(|trial| trial.case.shuffle.is_some()).count())
}

struct Shrinker<'s, 'a> {
    session: &'s mut Session<'a>,
    best: Failure,
    began: Instant,
}

impl Session<'_> {
    /// A limit is no error: it gives the smallest failure found by then.
    pub(super) fn shrink(&mut self, failure: Failure) -> Result<Failure> {
        let mut shrinker = Shrinker { session: self, best: failure, began: Instant::now() };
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

    fn run(&self, trials: &[Trial]) -> Result<Option<Failure>> {
        if self.began.elapsed() > PATIENCE.max(self.session.solution.timeout.saturating_mul(10)) {
            return Err(Limit::Work.into());
        }
        self.session.run(trials)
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
        let smallest = self.session.small.iter().take(if self.best.trials.len() > 1 { SMALLEST } else { 0 }).cloned();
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
        let mut trials = self.best.trials.clone();
        let candidates = self.candidates(&trials[at])?;
        // One run clears many candidates at once, unless a failure takes a timeout to show or depends on its company.
        let together = trials.len() == 1 && self.best.verdict != Verdict::TimedOut;
        let mut rest = &candidates[..];
        while !rest.is_empty() {
            let mut file = File::default();
            while file.trials.len() < rest.len() && !file.is_full(if together { self.session.cases } else { 1 }) {
                file.add(Some(rest[file.trials.len()].clone()));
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

    /// Cases that may be asked and are smaller than `trial`, the smallest first.
    fn candidates(&mut self, trial: &Trial) -> Result<Vec<Trial>> {
        let (sampler, Case { question, shuffle }) = (&mut self.session.sampler, &trial.case);
        let mut candidates: Vec<_> = self.session.small.iter().take(SMALLEST).cloned().collect();
        candidates.push(Trial { case: question.clone().into(), ..*trial });
        for question in smaller::questions(question, &sampler.referee.layout.fields) {
            let Some(fresh) = sampler.trial(question)? else { continue };
            // A failure that depends on the labels needs them drawn again.
            let shuffles = [None, *shuffle, shuffle.and(fresh.case.shuffle)].into_iter().dedup();
            candidates.extend(shuffles.map(|shuffle| Trial { case: Case { shuffle, ..fresh.case.clone() }, ..fresh }));
        }
        let rank = |trial: &Trial| rank(std::slice::from_ref(trial));
        let limit = rank(trial);
        let smaller = candidates.into_iter().filter(|candidate| rank(candidate) < limit);
        Ok(smaller.unique_by(|trial| trial.case.clone()).sorted_by_cached_key(rank).collect())
    }
}

fn wrong_case(failure: &Failure) -> Option<usize> {
    match &failure.verdict {
        Verdict::Wrong(difference) => difference.case(),
        _ => None,
    }
}
