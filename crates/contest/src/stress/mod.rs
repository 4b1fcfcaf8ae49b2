//! Tests a solution against the truth, and finds the smallest input on which it fails.

mod process;
mod removal;
mod shrink;
mod smaller;
mod solution;

use std::collections::{HashSet, VecDeque};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use lastmove_game::{Bounds, Error, Limit, Position, Result};
use lastmove_laws::{Basis, Engine};

use crate::questions::{Aim, Patience, Referee, Sampler, Tally, TestFile, Trial, fingerprint, weight};
use crate::{Case, Difference, Layout, Shell};

use solution::Ending;
pub use solution::Solution;

const PATIENCE: Patience = Patience { each: Duration::from_millis(250), total: Some(Duration::from_secs(3)) };
/// A file stops growing at about this many tokens, as contests limit the sum of the sizes.
const TOKENS_A_FILE: usize = 200_000;
/// One random input in this many has as many cases as the ranges allow.
const FULL_FILE_EVERY: usize = 10;
/// The small questions get this many runs beside their share, for the inputs that double up to full size.
const DOUBLINGS: usize = 16;
/// How far ahead the small questions are searched for those with the same header.
const LOOKAHEAD: usize = 1000;

/// How hard to try.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// About how many times the solution is run if it passes.
    pub runs: usize,
    /// The most cases in most inputs, where the layout and the ranges allow that many.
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
    /// The answers to the cases that it passed.
    pub answers: Tally,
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
    /// Without the cases that only make up the least number.
    trials: Vec<Trial>,
}

impl Failure {
    /// The question of each case in the input.
    pub fn questions(&self) -> impl ExactSizeIterator<Item = &Position> {
        self.trials.iter().map(|trial| &trial.case.question)
    }

    /// A command for this system's shell that holds the input and runs `solution` on it.
    pub fn replay(&self, solution: &Solution) -> String {
        Shell::NATIVE.feeding(&solution.command_line(), &self.input)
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
    let answers = Tally::new(engine.game());
    let referee = Referee::new(engine, layout, bounds, PATIENCE)?;
    let (cases, most_cases) = referee.case_counts(effort.cases);
    let writings = if layout.can_shuffle() { 3 } else { 1 };
    let (mut sampler, small) =
        Sampler::new(referee, effort.seed, (effort.runs.saturating_mul(cases) / 3 / writings).clamp(1, 1 << 20))?;
    sampler.referee.restart_clock();

    // Each small question is asked as it stands, and then shuffled.
    let rewrite = |trial: &Trial, writing: usize, seed: u64| {
        let case = Case { shuffle: (writing > 0).then_some(seed), ..trial.case.clone() };
        (layout.write([&case]), Trial { case, answer: trial.answer.clone() })
    };
    let mut written = HashSet::new();
    let small = small.iter().flat_map(|trial| (0..writings).map(move |writing| (trial, writing)));
    let small = small.map(|(trial, writing)| rewrite(trial, writing, sampler.rng().u64(..)));
    let small = small.filter_map(|(text, trial)| written.insert(text).then_some(trial)).collect();

    let report = Report {
        failure: None,
        basis: sampler.referee.basis,
        runs: 0,
        answers,
        smallest: 0,
        largest: None,
        missed: 0,
        alphabets: sampler.referee.alphabets(),
        stopped: None,
    };
    let mut run = StressRun { sampler, solution, cases, most_cases, small, report };
    match run.find_failure(effort.runs) {
        Ok(None) => {}
        Ok(Some(failure)) => run.report.failure = Some(run.shrink(failure)?),
        Err(Error::Limit(limit)) if run.report.runs > 0 => run.report.stopped = Some(limit),
        Err(error) => return Err(error),
    }
    let StressRun { sampler: Sampler { referee, complete, .. }, report, .. } = run;
    let basis = report.basis.max(referee.engine.basis());
    Ok(Report { basis, smallest: report.smallest.min(complete), missed: referee.missed, ..report })
}

struct StressRun<'a> {
    sampler: Sampler<'a>,
    solution: &'a Solution,
    /// The most cases in most inputs, and in the fullest.
    cases: usize,
    most_cases: usize,
    /// The smallest first.
    small: Vec<Trial>,
    report: Report,
}

fn is_full(file: &TestFile, cases: usize) -> bool {
    file.trials.len() >= cases || file.tokens >= TOKENS_A_FILE
}

impl StressRun<'_> {
    fn find_failure(&mut self, runs: usize) -> Result<Option<Failure>> {
        if let Some(failure) = self.test_small(runs)? {
            return Ok(Some(failure));
        }
        if let Some(failure) = self.test_boundaries(runs)? {
            return Ok(Some(failure));
        }
        self.sampler.referee.restart_clock();
        let (left, mut reach) = (runs.saturating_sub(self.report.runs).max(runs.div_ceil(3)), 1.0f64);
        for run in 1..=left {
            let cases = if (left - run).is_multiple_of(FULL_FILE_EVERY) { self.most_cases } else { self.cases };
            let file = self.random_file(cases, (1.5 * run as f64 / left as f64).min(reach), &mut reach)?;
            if let Some(failure) = self.test(&file.trials)? {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    /// Inputs start at one case and double, so that an early failure needs little shrinking.
    fn test_small(&mut self, runs: usize) -> Result<Option<Failure>> {
        let (mut waiting, mut cases) = (VecDeque::from_iter(0..self.small.len()), 1);
        // Where few cases can share an input, the small ones would take all the runs.
        while !waiting.is_empty() && self.report.runs < runs / 2 + DOUBLINGS {
            let (mut file, mut passed_over) = (TestFile::default(), Vec::new());
            while !is_full(&file, cases)
                && passed_over.len() < LOOKAHEAD
                && let Some(at) = waiting.pop_front()
            {
                if !file.add(self.small[at].clone(), &self.sampler.referee) {
                    passed_over.push(at);
                }
            }
            passed_over.into_iter().rev().for_each(|at| waiting.push_front(at));
            if let Some(failure) = self.test(&file.trials)? {
                return Ok(Some(failure));
            }
            let done = &self.small[..waiting.front().map_or(self.small.len(), |&at| at)];
            self.report.smallest = done.iter().filter(|trial| trial.case.shuffle.is_none()).count();
            cases = self.cases.min(2 * cases);
        }
        Ok(None)
    }

    fn test_boundaries(&mut self, runs: usize) -> Result<Option<Failure>> {
        let mut aims = self.sampler.boundaries();
        aims.truncate((runs.saturating_mul(self.cases) / 3).max(8));
        aims.sort_by_key(|aim| aim.corner.as_ref().map(|corner| corner.rank()));
        let (mut file, mut asked) = (TestFile::default(), HashSet::new());
        let (missed, last_run) = (self.sampler.referee.missed, self.report.runs + runs.div_ceil(2).max(8));
        for aim in aims {
            let referee = &self.sampler.referee;
            if referee.missed >= missed + 2 || referee.is_out_of_time() || self.report.runs >= last_run {
                break;
            }
            let alone = TestFile::default();
            let aim = Aim { limits: alone.limits(*referee.cases().start(), referee), ..aim };
            let question = self.sampler.draw(&aim, &alone)?.filter(|question| asked.insert(fingerprint(question)));
            let Some(trial) = question.map_or(Ok(None), |question| self.sampler.settle(question, false))? else {
                continue;
            };
            if (is_full(&file, self.cases) || !file.takes(&trial, &self.sampler.referee))
                && let Some(failure) = self.test(&std::mem::take(&mut file).trials)?
            {
                return Ok(Some(failure));
            }
            file.add(trial, &self.sampler.referee);
        }
        self.test(&file.trials)
    }

    /// Random cases at `scale`, half of them aimed at the rare answers. A question beyond search lowers `reach`.
    fn random_file(&mut self, cases: usize, scale: f64, reach: &mut f64) -> Result<TestFile> {
        let mut file = TestFile::default();
        // A total is shared by all the cases, or else taken by the first few.
        let sharers =
            if cases > self.cases || self.sampler.rng().bool() { cases } else { *self.sampler.referee.cases().start() };
        for _ in 0..cases.saturating_mul(4).saturating_add(16) {
            let limits = file.limits(sharers.saturating_sub(file.trials.len()), &self.sampler.referee);
            if is_full(&file, cases) || self.sampler.referee.is_out_of_time() {
                break;
            }
            let (missed, answers) = (self.sampler.referee.missed, self.sampler.answers());
            let rare = answers.get(self.sampler.rng().usize(..answers.len().max(2) - 1));
            let trial = match (self.sampler.rng().u8(..16), rare) {
                // A small case after a large one shows what a solution forgot to clear.
                (0, _) if !file.trials.is_empty() => self.sampler.rng().choice(self.small.iter().take(50)).cloned(),
                (8.., Some(rare)) => self.bred(rare, &file)?,
                _ => self.sampler.random(&Aim { scale: scale.min(*reach), limits, ..Aim::default() }, &file)?,
            };
            trial.into_iter().for_each(|trial| _ = file.add(trial, &self.sampler.referee));
            if self.sampler.referee.missed > missed {
                *reach = 0.8 * scale.min(*reach);
            }
        }
        Ok(file)
    }

    /// A relative of the questions with the answer `rare`, and if a few tries allow, one with that answer.
    fn bred(&mut self, rare: &str, file: &TestFile) -> Result<Option<Trial>> {
        let (mut child, missed) = (None, self.sampler.referee.missed);
        for _ in 0..8 {
            child = self.sampler.relative(rare, file)?.or(child);
            if child.as_ref().is_some_and(|child| &*child.answer == rare) || self.sampler.referee.missed > missed {
                break;
            }
        }
        Ok(child)
    }

    /// Runs the solution, and counts a pass.
    fn test(&mut self, trials: &[Trial]) -> Result<Option<Failure>> {
        let Some(file) = self.input_of(trials) else { return Ok(None) };
        let failure = self.run_on(&file, trials)?;
        if failure.is_none() {
            let report = &mut self.report;
            report.runs += 1;
            file.trials.iter().for_each(|trial| report.answers.add(&trial.answer));
            let questions = trials.iter().map(|trial| &trial.case.question).chain(&report.largest);
            report.largest = questions.max_by_key(|question| weight(question)).cloned();
        }
        Ok(failure)
    }

    /// The input that begins with `trials` and has enough cases, if the layout and the ranges allow one.
    fn input_of(&self, trials: &[Trial]) -> Option<TestFile> {
        let mut file = TestFile::of(trials, &self.sampler.referee).filter(|_| !trials.is_empty())?;
        file.pad(self.small.first(), &self.sampler.referee).then_some(file)
    }

    /// `file` holds `trials`, and after them any padding.
    fn run_on(&self, file: &TestFile, trials: &[Trial]) -> Result<Option<Failure>> {
        let referee = &self.sampler.referee;
        let (input, outputs) = (file.input(referee), file.outputs(referee));
        let expected: String = outputs.iter().flat_map(|output| [output, "\n"]).collect();
        let run = self.solution.run(&input, expected.len(), referee.engine.budget())?;
        let verdict = match run.ending {
            Ending::TimedOut => Some(Verdict::TimedOut),
            Ending::Flooded => Some(Verdict::Flooded),
            Ending::Exited(status) if !status.success() => Some(Verdict::Crashed(status)),
            Ending::Exited(_) => {
                Difference::between(outputs.iter().map(String::as_str), &run.output).map(Verdict::Wrong)
            }
        };
        Ok(verdict.map(|verdict| Failure {
            verdict,
            input,
            expected,
            output: run.output,
            errors: run.errors,
            minimal: false,
            trials: trials.to_vec(),
        }))
    }
}
