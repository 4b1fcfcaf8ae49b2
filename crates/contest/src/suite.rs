//! Makes a problem's tests and their answers.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;
use lastmove_game::{Bounds, Reservation, Result};
use lastmove_laws::{Basis, Engine};

use crate::Layout;
use crate::questions::{Aim, Patience, Printed, Referee, Sampler, Shape, Tally, TestFile, Trial, fingerprint, weight};

const PATIENCE: Patience = Patience { each: Duration::from_secs(10), total: None };
/// How many questions are tried for one that is new and has the answer wanted.
const ATTEMPTS: usize = 60;
/// Enough generations for Wythoff's losses to reach 64 bits.
const CLIMB: usize = 2000;
/// An answer is no longer sought once it was not found this many times running.
const MOST_FAILURES: usize = 8;
/// A test with as many cases as the ranges allow stops growing at about this many tokens.
const MOST_TOKENS: usize = 1 << 21;
/// No more questions are tried for one case once they have had this many tokens between them.
const TOKENS_A_CASE: usize = 1 << 20;

/// How much to make.
#[derive(Clone, Copy, Debug)]
pub struct Order {
    pub tests: usize,
    /// The cases in most tests, where the layout and the ranges allow that many.
    pub cases: usize,
    pub seed: u64,
}

/// A set of tests in which no question appears twice. It is smaller than ordered if the questions run out.
#[derive(Debug)]
pub struct Suite {
    pub tests: Vec<Test>,
    pub answers: Tally,
    pub basis: Basis,
    /// What strings are spelt with, in words.
    pub alphabets: Option<String>,
    _memory: Reservation,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    /// What its cases are, in a word, such as `small` or `path`.
    pub theme: &'static str,
    pub input: String,
    pub answer: String,
}

/// How the files of tests are named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Package {
    /// `NAME.in` and `NAME.out`, for online-judge-tools.
    Oj,
    /// `NAME.in` and `NAME.ans` under `data/sample` and `data/secret`: the Kattis problem package format.
    Kattis,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Theme {
    Sample,
    Small,
    Boundary,
    Medium,
    Large(Option<Shape>),
}

impl Theme {
    fn name(self) -> &'static str {
        match self {
            Self::Sample => "sample",
            Self::Small => "small",
            Self::Boundary => "boundary",
            Self::Medium => "medium",
            Self::Large(shape) => shape.map_or("large", Shape::name),
        }
    }
}

impl Suite {
    /// The same arguments always give the same tests.
    pub fn generate(engine: &mut Engine, layout: &Layout, bounds: &Bounds, order: Order) -> Result<Self> {
        let (answers, mut memory) = (Tally::new(engine.game()), engine.budget().reservation());
        let referee = Referee::new(engine, layout, bounds, PATIENCE)?;
        let (plans, (usual, _)) = (plans(&referee, order), referee.case_counts(order.cases));
        let (sampler, small) =
            Sampler::new(referee, order.seed, order.tests.saturating_mul(usual).clamp(200, 1 << 20))?;
        let mut picker = Picker {
            boundaries: sampler.boundaries().into(),
            sampler,
            small: small.into(),
            used: HashSet::new(),
            answers,
            failures: HashMap::new(),
        };

        let (mut tests, mut has_climbed) = (Vec::new(), false);
        for plan in plans {
            if matches!(plan.theme, Theme::Large(_)) && !std::mem::replace(&mut has_climbed, true) {
                picker.climb()?;
            }
            let Some(file) = picker.fill(plan)? else { continue };
            let referee = &picker.sampler.referee;
            let answer = file.outputs(referee).into_iter().map(|output| output + "\n").collect();
            let test = Test { theme: plan.theme.name(), input: file.input(referee), answer };
            memory.resize(memory.bytes() + test.input.len() + test.answer.len() + 32 * file.trials.len())?;
            tests.push(test);
        }
        let Picker { sampler: Sampler { referee, .. }, answers, .. } = picker;
        let basis = referee.basis.max(referee.engine.basis());
        Ok(Self { tests, answers, basis, alphabets: referee.alphabets(), _memory: memory })
    }

    /// Each file's path and text. Names begin with a zero-padded number, so that they sort in the order of the tests.
    pub fn files(&self, package: Package) -> Vec<(PathBuf, &str)> {
        let digits = self.tests.len().to_string().len().max(2);
        let mut files = Vec::new();
        for (number, test) in (1..).zip(&self.tests) {
            let (folder, extension): (PathBuf, _) = match package {
                Package::Oj => (PathBuf::new(), "out"),
                Package::Kattis => (
                    ["data", if test.theme == Theme::Sample.name() { "sample" } else { "secret" }].iter().collect(),
                    "ans",
                ),
            };
            let stem = folder.join(format!("{number:0digits$}-{}", test.theme));
            files.extend([(stem.with_extension("in"), &*test.input), (stem.with_extension(extension), &*test.answer)]);
        }
        files
    }

    /// The files in `folder` that are named as those of a suite, in either package.
    pub fn files_in(folder: &Path) -> Vec<PathBuf> {
        let early = [Theme::Sample, Theme::Small, Theme::Boundary, Theme::Medium, Theme::Large(None)];
        let themes = early.map(Theme::name).into_iter().chain(Shape::ALL.map(Shape::name));
        let is_test = |path: &PathBuf| {
            let (number, rest) = path.file_name()?.to_str()?.split_once('-')?;
            let (theme, extension) = rest.split_once('.')?;
            let is_number = number.len() >= 2 && number.bytes().all(|byte| byte.is_ascii_digit());
            Some(is_number && themes.clone().any(|name| name == theme) && ["in", "out", "ans"].contains(&extension))
        };
        let folders = [folder.to_owned(), folder.join("data").join("sample"), folder.join("data").join("secret")];
        let entries = folders.iter().flat_map(|folder| folder.read_dir().into_iter().flatten().flatten());
        entries.map(|entry| entry.path()).filter(|path| is_test(path) == Some(true)).sorted().collect()
    }
}

/// What one test is to hold.
#[derive(Clone, Copy)]
struct Plan {
    theme: Theme,
    cases: usize,
    /// It stops short of its cases at about this many tokens.
    tokens: usize,
}

/// A tenth of the tests are samples, and as many each small and medium. A fifth are boundaries, and the rest large.
fn plans(referee: &Referee, order: Order) -> Vec<Plan> {
    let (least, (usual, most)) = (*referee.cases().start(), referee.case_counts(order.cases));
    let plan = |theme, cases| Plan { theme, cases, tokens: if cases > usual { MOST_TOKENS } else { usize::MAX } };
    let tenth = (order.tests / 10).max(1);
    let samples = if referee.layout.holds_many() { 1 } else { tenth.min(2) };
    let early = [
        (plan(Theme::Sample, usual.min(4).max(least)), samples),
        (plan(Theme::Small, usual), tenth),
        (plan(Theme::Boundary, usual), 2 * tenth),
        (plan(Theme::Medium, usual), tenth),
    ];
    // However few tests there are, half are large.
    let early = early.into_iter().flat_map(|(plan, count)| std::iter::repeat_n(plan, count));
    let mut plans = early.take(order.tests / 2).collect_vec();

    let shapes = Shape::of_layout(referee.layout);
    let large = order.tests - plans.len();
    for at in 0..large {
        // Where the cases share a total, only one that is nearly alone can be of full size.
        let is_alone = !referee.bounds.totals.is_empty() && at < shapes.len().max(large / 2).max(1);
        let cases = match at + 1 == large && large > 1 {
            true => most,
            false if is_alone => least,
            false => usual,
        };
        plans.push(plan(Theme::Large(shapes.get(at % shapes.len().max(1)).copied()), cases));
    }
    plans
}

struct Picker<'a> {
    sampler: Sampler<'a>,
    small: VecDeque<Trial>,
    boundaries: VecDeque<Aim>,
    /// The hashes of the questions that are in some test.
    used: HashSet<u64>,
    answers: Tally,
    /// For each answer, how many times running it was wanted and not found.
    failures: HashMap<Printed, usize>,
}

impl Picker<'_> {
    /// The cases of one test, unless the questions have run out.
    fn fill(&mut self, plan: Plan) -> Result<Option<TestFile>> {
        let mut file = TestFile::default();
        let least = *self.sampler.referee.cases().start();
        while file.trials.len() < plan.cases && (file.tokens < plan.tokens || file.trials.len() < least) {
            let Some(trial) = self.pick(plan, &file)? else { break };
            self.used.insert(fingerprint(&trial.case.question));
            file.add(trial, &self.sampler.referee);
            file.trials.last().into_iter().for_each(|trial| self.answers.add(&trial.answer));
        }
        let picked = file.trials.len();
        if picked == 0 || !file.pad(None, &self.sampler.referee) {
            return Ok(None);
        }
        file.trials[picked..].iter().for_each(|trial| self.answers.add(&trial.answer));
        // The answers were picked in turn, which a solution must not be able to count on.
        if plan.theme != Theme::Sample {
            self.sampler.rng().shuffle(&mut file.trials);
        }
        Ok(Some(file))
    }

    /// A new question that `file` takes: of the theme, or failing that of any kind.
    fn pick(&mut self, plan: Plan, file: &TestFile) -> Result<Option<Trial>> {
        let wanted = self.wanted();
        let limits = file.limits(plan.cases - file.trials.len(), &self.sampler.referee);
        let aim = |scale, shape| Aim { scale, shape, limits: limits.clone(), ..Aim::default() };
        let trial = match plan.theme {
            Theme::Sample => self.small(wanted.as_ref(), false, file),
            Theme::Small => self.small(None, true, file),
            Theme::Boundary => self.boundary(file)?,
            Theme::Medium => self.random(&aim(0.5, None), wanted.as_ref(), file)?,
            Theme::Large(shape) => self.random(&aim(1.0, shape), wanted.as_ref(), file)?,
        };
        if trial.is_some() {
            return Ok(trial);
        }
        let scale = if matches!(plan.theme, Theme::Sample | Theme::Small) { 0.0 } else { 1.0 };
        Ok(self.random(&aim(scale, None), wanted.as_ref(), file)?.or_else(|| self.small(None, true, file)))
    }

    fn is_fresh(&self, trial: &Trial, file: &TestFile) -> bool {
        !self.used.contains(&fingerprint(&trial.case.question)) && file.takes(trial, &self.sampler.referee)
    }

    /// Breeds each answer up to the limits, so that the first large test is as large as the last.
    fn climb(&mut self) -> Result<()> {
        for answer in self.sampler.answers() {
            (0..CLIMB).try_for_each(|_| self.sampler.relative(&answer, &TestFile::default()).map(drop))?;
        }
        Ok(())
    }

    /// An answer that has fallen behind. Chance decides a near tie, so that tests of one case do not alternate.
    fn wanted(&mut self) -> Option<Printed> {
        let mut answers = self.sampler.answers();
        answers.retain(|answer| self.failures.get(answer).is_none_or(|&count| count < MOST_FAILURES));
        answers.into_iter().min_by_key(|answer| 2 * self.answers.count(answer) + self.sampler.rng().usize(..4))
    }

    fn small(&mut self, wanted: Option<&Printed>, shuffled: bool, file: &TestFile) -> Option<Trial> {
        let fresh = || self.small.iter().positions(|trial| self.is_fresh(trial, file));
        let at = wanted
            .and_then(|wanted| fresh().find(|&at| self.small[at].answer == *wanted))
            .or_else(|| fresh().next())?;
        let mut trial = self.small.remove(at)?;
        trial.case.shuffle = shuffled.then(|| self.sampler.rng().u64(..));
        Some(trial)
    }

    fn boundary(&mut self, file: &TestFile) -> Result<Option<Trial>> {
        let cases_left = self.sampler.referee.cases().start().saturating_sub(file.trials.len());
        let limits = file.limits(cases_left, &self.sampler.referee);
        // With no room left for any, the rest wait for the next test.
        while limits.iter().all(|(_, range)| *range.end() > 0)
            && let Some(aim) = self.boundaries.pop_front()
        {
            if let Some(question) = self.sampler.draw(&Aim { limits: limits.clone(), ..aim }, file)?
                && !self.used.contains(&fingerprint(&question))
                && let Some(trial) = self.sampler.settle(question, false)?.filter(|trial| self.is_fresh(trial, file))
            {
                return Ok(Some(trial));
            }
        }
        Ok(None)
    }

    /// The largest of several questions, with the answer that is `wanted` if one of them has it.
    fn random(&mut self, aim: &Aim, wanted: Option<&Printed>, file: &TestFile) -> Result<Option<Trial>> {
        let is_wanted = |trial: &Trial| wanted.is_none_or(|wanted| trial.answer == *wanted);
        // Breeding would lose a tree's shape, so it is the last resort.
        let is_shaped = aim.shape.is_some_and(|shape| shape != Shape::Random);
        let (mut best, mut hits, mut tokens) = (None::<Trial>, 0, 0);
        for attempt in 0..4 * ATTEMPTS {
            let parents = wanted.filter(|_| attempt >= if is_shaped { ATTEMPTS } else { 8 });
            if is_shaped && attempt == ATTEMPTS && hits > 0 {
                break;
            }
            let trial = match parents {
                Some(answer) => self.sampler.relative(answer, file)?,
                None => self.sampler.random(aim, file)?,
            };
            let trial = trial.filter(|trial| self.is_fresh(trial, file));
            // A bred question starts small, so several are compared.
            hits += trial.iter().filter(|trial| is_wanted(trial)).count() * if parents.is_some() { 1 } else { 2 };
            tokens += trial.as_ref().map_or(0, |trial| weight(&trial.case.question).0);
            best = best.into_iter().chain(trial).max_by_key(|trial| (is_wanted(trial), weight(&trial.case.question)));
            if hits >= if aim.scale < 1.0 { 1 } else { 8 } || tokens > TOKENS_A_CASE {
                break;
            }
        }
        if let Some(wanted) = wanted {
            let failures = self.failures.entry(wanted.clone()).or_default();
            *failures = if hits > 0 { 0 } else { *failures + 1 };
        }
        Ok(best)
    }
}
