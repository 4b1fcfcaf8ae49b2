//! Tests a solution against the truth, and finds the smallest input on which it fails.

mod shrink;
mod smaller;
mod solution;

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use lastmove_game::{Bounds, Error, Limit, Position, Result};
use lastmove_laws::{Basis, Engine};

use crate::questions::{Patience, Referee, Sampler, Trial, size, weight};
use crate::{Case, Difference, Layout};

use solution::Ending;
pub use solution::Solution;

const PATIENCE: Patience = Patience { each: Duration::from_millis(250), total: Some(Duration::from_secs(3)) };
/// A file stops growing at about this many tokens, as contests limit the sum of the sizes.
const TOKENS_A_FILE: usize = 200_000;

/// How hard to try.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// About how many times the solution is run if it passes.
    pub runs: usize,
    /// The most cases in one input.
    pub cases: usize,
    pub seed: u64,
}

/// What a stress test came to.
#[derive(Clone, Debug)]
pub struct Report {
    pub failure: Option<Failure>,
    pub basis: Basis,
    /// How many inputs the solution passed.
    pub runs: usize,
    /// How many of the cases that it passed have each [`lastmove_game::Outcome`].
    pub outcomes: [usize; 3],
    /// How many of the smallest questions it passed, with none left out.
    pub smallest: usize,
    /// The largest question that it passed.
    pub largest: Option<Position>,
    /// How many questions were beyond search, and so not asked.
    pub missed: usize,
    /// What strings were spelt with, in words.
    pub alphabets: Option<String>,
    /// The limit that cut the test short, if one did.
    pub stopped: Option<Limit>,
}

/// An input on which a solution fails.
#[derive(Clone, Debug)]
pub struct Failure {
    pub verdict: Verdict,
    pub input: String,
    pub expected: String,
    pub output: String,
    /// The end of its standard error.
    pub errors: String,
    /// Whether shrinking ran to its end, so that no smaller input that was tried fails.
    pub minimal: bool,
    trials: Vec<Trial>,
}

impl Failure {
    /// The question of each case in the input.
    pub fn questions(&self) -> impl ExactSizeIterator<Item = &Position> {
        self.trials.iter().map(|trial| &trial.case.question)
    }

    /// A command for a POSIX shell that holds the input and runs `solution` on it.
    pub fn replay(&self, solution: &Solution) -> String {
        format!(
            "printf '%s\\n' {} | {}",
            shlex::try_join(self.input.lines()).unwrap_or_default(),
            solution.command_line()
        )
    }

    /// Writes the input to a new file in the temporary folder, and leaves it there.
    pub fn keep_input(&self) -> Result<PathBuf> {
        let keep = || -> io::Result<PathBuf> {
            let mut file = tempfile::Builder::new().prefix("lastmove-").suffix(".in").tempfile()?;
            file.write_all(self.input.as_bytes())?;
            Ok(file.keep()?.1)
        };
        keep().map_err(|error| Error::Input(format!("cannot save the failing input: {error}")))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Wrong(Difference),
    Crashed(ExitStatus),
    TimedOut,
    /// It printed far more than any answer.
    Flooded,
}

/// Runs `solution` on every small question, then on boundaries, then on random questions that grow to the bounds.
pub fn stress(
    engine: &mut Engine,
    layout: &Layout,
    bounds: &Bounds,
    solution: &Solution,
    effort: Effort,
) -> Result<Report> {
    let referee = Referee::new(engine, layout, bounds, PATIENCE)?;
    let cases = if layout.holds_many() && !layout.has_shared() { effort.cases.max(1) } else { 1 };
    let writings = if layout.can_shuffle() { 3 } else { 1 };
    let (mut sampler, small) =
        Sampler::new(referee, effort.seed, (effort.runs.saturating_mul(cases) / 3 / writings).clamp(1, 1 << 20))?;
    sampler.referee.rest();

    // Each small question is asked as it stands, and then shuffled.
    let rewrite = |trial: &Trial, writing: usize, seed: u64| {
        let case = Case { shuffle: (writing > 0).then_some(seed), ..trial.case.clone() };
        (layout.show(&case), Trial { case, ..*trial })
    };
    let mut written = HashSet::new();
    let small = small.iter().flat_map(|trial| (0..writings).map(move |writing| (trial, writing)));
    let small = small.map(|(trial, writing)| rewrite(trial, writing, sampler.dice.rng.u64(..)));
    let small = small.filter_map(|(text, trial)| written.insert(text).then_some(trial)).collect();

    let basis = sampler.referee.basis;
    let report = Report {
        failure: None,
        basis,
        runs: 0,
        outcomes: [0; 3],
        smallest: 0,
        largest: None,
        missed: 0,
        alphabets: sampler.referee.alphabets(),
        stopped: None,
    };
    let mut session = Session { sampler, solution, cases, small, report };
    match session.find_failure(effort.runs) {
        Ok(None) => {}
        Ok(Some(failure)) => session.report.failure = Some(session.shrink(failure)?),
        Err(Error::Limit(limit)) if session.report.runs > 0 => session.report.stopped = Some(limit),
        Err(error) => return Err(error),
    }
    let smallest = session.report.smallest.min(session.sampler.complete);
    Ok(Report { smallest, missed: session.sampler.referee.missed, ..session.report })
}

struct Session<'a> {
    sampler: Sampler<'a>,
    solution: &'a Solution,
    /// The most cases in one input.
    cases: usize,
    /// The smallest first.
    small: Vec<Trial>,
    report: Report,
}

/// The cases of one input, as it is filled.
#[derive(Default)]
struct File {
    trials: Vec<Trial>,
    tokens: usize,
}

impl File {
    fn add(&mut self, trial: Option<Trial>) {
        self.tokens += trial.as_ref().map_or(0, |trial| size(&trial.case.question));
        self.trials.extend(trial);
    }

    fn is_full(&self, cases: usize) -> bool {
        self.trials.len() >= cases || self.tokens >= TOKENS_A_FILE
    }
}

impl Session<'_> {
    fn find_failure(&mut self, runs: usize) -> Result<Option<Failure>> {
        // Inputs start at one case and double, so that an early failure needs little shrinking.
        let (mut done, mut size) = (0, 1);
        while done < self.small.len() {
            let file = self.small[done..self.small.len().min(done + size)].to_vec();
            if let Some(failure) = self.test(&file)? {
                return Ok(Some(failure));
            }
            self.report.smallest += file.iter().filter(|trial| trial.case.shuffle.is_none()).count();
            (done, size) = (done + file.len(), self.cases.min(2 * size));
        }

        let mut boundaries = self.sampler.boundaries();
        boundaries.truncate((runs.saturating_mul(self.cases) / 3).max(8));
        boundaries.sort_by_cached_key(weight);
        let (mut file, missed) = (File::default(), self.sampler.referee.missed);
        for question in boundaries {
            if self.sampler.referee.missed >= missed + 2 || self.sampler.referee.is_tired() {
                break;
            }
            file.add(self.sampler.trial(question)?);
            if file.is_full(self.cases)
                && let Some(failure) = self.test(&std::mem::take(&mut file).trials)?
            {
                return Ok(Some(failure));
            }
        }
        if let Some(failure) = self.test(&file.trials)? {
            return Ok(Some(failure));
        }

        self.sampler.referee.rest();
        let (left, mut reach) = (runs.saturating_sub(self.report.runs).max(runs.div_ceil(3)), 1.0f64);
        for run in 1..=left {
            let file = self.random_file((1.5 * run as f64 / left as f64).min(reach), &mut reach)?;
            if let Some(failure) = self.test(&file)? {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    /// Random cases at `scale`, half of them aimed at the rare outcomes. A question beyond search lowers `reach`.
    fn random_file(&mut self, scale: f64, reach: &mut f64) -> Result<Vec<Trial>> {
        let mut file = File::default();
        for _ in 0..self.cases.saturating_mul(4).saturating_add(16) {
            if file.is_full(self.cases) || self.sampler.referee.is_tired() {
                break;
            }
            let (missed, outcomes) = (self.sampler.referee.missed, self.sampler.outcomes());
            let rare = outcomes[self.sampler.dice.rng.usize(..outcomes.len().max(2) - 1)];
            match self.sampler.dice.rng.u8(..16) {
                // A small case after a large one shows what a solution forgot to clear.
                0 if !file.trials.is_empty() => {
                    file.add(self.sampler.dice.rng.choice(self.small.iter().take(50)).cloned())
                }
                ..8 => file.add(self.sampler.random(scale.min(*reach), None)?),
                _ => {
                    let mut child = None;
                    for _ in 0..8 {
                        child = self.sampler.relative(rare)?.or(child);
                        if child.as_ref().is_some_and(|child| child.outcome == rare)
                            || self.sampler.referee.missed > missed
                        {
                            break;
                        }
                    }
                    file.add(child);
                }
            }
            if self.sampler.referee.missed > missed {
                *reach = 0.8 * scale.min(*reach);
            }
        }
        Ok(file.trials)
    }

    /// Runs the solution, and counts a pass.
    fn test(&mut self, trials: &[Trial]) -> Result<Option<Failure>> {
        let failure = self.run(trials)?;
        if failure.is_none() && !trials.is_empty() {
            let report = &mut self.report;
            report.runs += 1;
            trials.iter().for_each(|trial| report.outcomes[trial.outcome as usize] += 1);
            let questions = trials.iter().map(|trial| &trial.case.question).chain(&report.largest);
            report.largest = questions.max_by_key(|question| weight(question)).cloned();
        }
        Ok(failure)
    }

    fn run(&self, trials: &[Trial]) -> Result<Option<Failure>> {
        if trials.is_empty() {
            return Ok(None);
        }
        let Referee { engine, layout, .. } = &self.sampler.referee;
        let input = layout.write(trials.iter().map(|trial| &trial.case));
        let answer = |(trial, case): (&Trial, u64)| layout.output(case, engine.game().player(trial.outcome));
        let answers: Vec<_> = trials.iter().zip(1..).map(answer).collect();
        let answers = answers.iter().map(String::as_str);
        let expected: String = answers.clone().flat_map(|answer| [answer, "\n"]).collect();
        let run = self.solution.run(&input, expected.len(), engine.budget())?;
        let verdict = match run.ending {
            Ending::TimedOut => Some(Verdict::TimedOut),
            Ending::Flooded => Some(Verdict::Flooded),
            Ending::Exited(status) if !status.success() => Some(Verdict::Crashed(status)),
            Ending::Exited(_) => Difference::between(answers, &run.output).map(Verdict::Wrong),
        };
        let trials = trials.to_vec();
        Ok(verdict.map(|verdict| Failure {
            verdict,
            input,
            expected,
            output: run.output,
            errors: run.errors,
            minimal: false,
            trials,
        }))
    }
}
