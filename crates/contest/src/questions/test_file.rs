//! Packs cases into one input, within the limits that a problem puts on a whole file.

use super::numbers::Range;
use super::{Referee, Trial, size, weight};

/// The cases of one input, as it is filled.
#[derive(Default)]
pub struct TestFile {
    pub trials: Vec<Trial>,
    /// About how many tokens they are written in.
    pub tokens: usize,
    /// What they add up to, for each of the ranges' totals.
    sums: Vec<i64>,
}

impl TestFile {
    /// The input that holds `trials`, if one can.
    pub fn of(trials: &[Trial], referee: &Referee) -> Option<Self> {
        let mut file = Self::default();
        trials.iter().all(|trial| file.add(trial.clone(), referee)).then_some(file)
    }

    /// Whether `trial` has the header of the others, and leaves every total within its limit.
    pub fn takes(&self, trial: &Trial, referee: &Referee) -> bool {
        let (question, mut totals) = (&trial.case.question, referee.bounds.totals.iter().zip(&self.sums));
        self.trials.first().is_none_or(|first| referee.layout.share_header(&first.case.question, question))
            && totals.all(|(total, sum)| sum.saturating_add(total.share(question)) <= total.most)
    }

    /// Adds `trial` if the input takes it, and says whether it did.
    pub fn add(&mut self, trial: Trial, referee: &Referee) -> bool {
        if !self.takes(&trial, referee) {
            return false;
        }
        self.sums.resize(referee.bounds.totals.len(), 0);
        for (total, sum) in referee.bounds.totals.iter().zip(&mut self.sums) {
            *sum = sum.saturating_add(total.share(&trial.case.question));
        }
        self.tokens += size(&trial.case.question);
        self.trials.push(trial);
        true
    }

    /// The ranges of the fields that the cases so far bear on: those of the header, and those with a total, of which
    /// what is left is shared among `cases` more.
    pub fn limits(&self, cases: usize, referee: &Referee) -> Vec<(usize, Range)> {
        let sums = self.sums.iter().copied().chain(std::iter::repeat(0));
        let totals = referee.bounds.totals.iter().zip(sums);
        let mut limits: Vec<_> = totals
            .map(|(total, sum)| (total.field, i64::MIN..=total.most.saturating_sub(sum) / cases.max(1) as i64))
            .collect();
        if let Some(first) = self.trials.first() {
            let shared =
                first.case.question.iter().enumerate().filter(|&(field, _)| referee.layout.header.mentions(field));
            limits.extend(shared.map(|(field, value)| (field, value.measure()..=value.measure())));
        }
        limits
    }

    /// Repeats `spare`, or else the lightest case, until the input has as many cases as the ranges demand. It says
    /// whether that was possible.
    pub fn pad(&mut self, spare: Option<&Trial>, referee: &Referee) -> bool {
        let least = *referee.cases().start();
        if self.trials.len() >= least {
            return true;
        }
        let lightest = self.trials.iter().min_by_key(|trial| weight(&trial.case.question)).cloned();
        for filler in spare.into_iter().chain(&lightest) {
            while self.trials.len() < least && self.add(filler.clone(), referee) {}
        }
        self.trials.len() >= least
    }

    pub fn input(&self, referee: &Referee) -> String {
        referee.layout.write(self.trials.iter().map(|trial| &trial.case))
    }

    /// What is printed for each case, without the last line break.
    pub fn outputs(&self, referee: &Referee) -> Vec<String> {
        self.trials.iter().zip(1..).map(|(trial, case)| referee.layout.output(case, &trial.answer)).collect()
    }
}
