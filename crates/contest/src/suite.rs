//! Makes a problem's tests and their answers.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;
use lastmove_game::{Bounds, Outcome, Position, Reservation, Result};
use lastmove_laws::{Basis, Engine};

use crate::Layout;
use crate::questions::{Patience, Referee, Sampler, Shape, Trial, size, weight};

const PATIENCE: Patience = Patience { each: Duration::from_secs(10), total: None };
/// How many questions are tried for one that is new and has the outcome wanted.
const ATTEMPTS: usize = 60;
/// Enough generations for Wythoff's losses to reach 64 bits.
const CLIMB: usize = 2000;

/// How much to make.
#[derive(Clone, Copy, Debug)]
pub struct Order {
    pub tests: usize,
    /// The cases in each test, where the layout has a count.
    pub cases: usize,
    pub seed: u64,
}

/// A set of tests in which no question appears twice. It is smaller than ordered if the questions run out.
#[derive(Debug)]
pub struct Suite {
    pub tests: Vec<Test>,
    /// How many cases have each [`Outcome`].
    pub outcomes: [usize; 3],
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
        let (game, mut memory) = (engine.game().clone(), engine.budget().reservation());
        let cases = if layout.holds_many() && !layout.has_shared() { order.cases.max(1) } else { 1 };
        let referee = Referee::new(engine, layout, bounds, PATIENCE)?;
        let (mut sampler, small) =
            Sampler::new(referee, order.seed, order.tests.saturating_mul(cases).clamp(200, 1 << 20))?;
        let (boundaries, basis) = (sampler.boundaries().into_iter(), sampler.referee.basis);
        let mut picker = Picker {
            sampler,
            small: small.into(),
            boundaries,
            used: HashSet::new(),
            outcomes: [0; 3],
            droughts: [0; 3],
        };

        let (mut tests, mut has_climbed) = (Vec::new(), false);
        for theme in themes(layout, order.tests) {
            if matches!(theme, Theme::Large(_)) && !std::mem::replace(&mut has_climbed, true) {
                picker.climb()?;
            }
            let mut trials = Vec::new();
            while trials.len() < if theme == Theme::Sample { cases.min(4) } else { cases } {
                let Some(trial) = picker.pick(theme)? else { break };
                memory.resize(memory.bytes() + 64 * size(&trial.case.question) + 256)?;
                trials.push(trial);
            }
            if trials.is_empty() {
                break;
            }
            // The outcomes were picked in turn, which a solution must not be able to count on.
            if theme != Theme::Sample {
                picker.sampler.dice.rng.shuffle(&mut trials);
            }
            let answer = trials
                .iter()
                .zip(1..)
                .map(|(trial, case)| layout.output(case, game.player(trial.outcome)) + "\n")
                .collect();
            tests.push(Test {
                theme: theme.name(),
                input: layout.write(trials.iter().map(|trial| &trial.case)),
                answer,
            });
        }
        Ok(Self {
            tests,
            outcomes: picker.outcomes,
            basis,
            alphabets: picker.sampler.referee.alphabets(),
            _memory: memory,
        })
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

/// A tenth of the tests are samples, and as many each small and medium. A fifth are boundaries, and the rest large.
fn themes(layout: &Layout, tests: usize) -> impl Iterator<Item = Theme> {
    let tenth = (tests / 10).max(1);
    let samples = if layout.holds_many() { 1 } else { tenth.min(2) };
    let early = [(Theme::Sample, samples), (Theme::Small, tenth), (Theme::Boundary, 2 * tenth), (Theme::Medium, tenth)];
    // However few tests there are, half are large.
    let early = early.into_iter().flat_map(|(theme, count)| std::iter::repeat_n(theme, count)).take(tests / 2);
    let shapes = if layout.has_tree() { Shape::ALL.map(Some).to_vec() } else { vec![None] };
    early.chain(shapes.into_iter().map(Theme::Large).cycle()).take(tests)
}

struct Picker<'a> {
    sampler: Sampler<'a>,
    small: VecDeque<Trial>,
    boundaries: std::vec::IntoIter<Position>,
    used: HashSet<Position>,
    outcomes: [usize; 3],
    /// For each outcome, how many times running it was wanted and not found.
    droughts: [usize; 3],
}

impl Picker<'_> {
    /// A new question of the theme, or failing that of any kind.
    fn pick(&mut self, theme: Theme) -> Result<Option<Trial>> {
        let wanted = self.wanted();
        let mut trial = match theme {
            Theme::Sample => self.small(Some(wanted)),
            Theme::Small => self.small(None),
            Theme::Boundary => self.boundary()?,
            Theme::Medium => self.random(0.5, None, wanted)?,
            Theme::Large(shape) => self.random(1.0, shape, wanted)?,
        };
        if trial.is_none() {
            trial = self.random(1.0, None, wanted)?.or_else(|| self.small(None));
        }
        Ok(trial.inspect(|trial| {
            self.used.insert(trial.case.question.clone());
            self.outcomes[trial.outcome as usize] += 1;
        }))
    }

    /// Breeds each outcome up to the limits, so that the first large test is as large as the last.
    fn climb(&mut self) -> Result<()> {
        for outcome in self.sampler.outcomes() {
            (0..CLIMB).try_for_each(|_| self.sampler.relative(outcome).map(drop))?;
        }
        Ok(())
    }

    /// An outcome that has fallen behind. Chance decides a near tie, so that tests of one case do not alternate.
    fn wanted(&mut self) -> Outcome {
        let outcomes = self.sampler.outcomes().into_iter().filter(|&outcome| self.droughts[outcome as usize] < 8);
        let lead = |&outcome: &Outcome| 2 * self.outcomes[outcome as usize] + self.sampler.dice.rng.usize(..4);
        outcomes.min_by_key(lead).unwrap_or(Outcome::Win)
    }

    fn small(&mut self, wanted: Option<Outcome>) -> Option<Trial> {
        loop {
            let at = wanted.and_then(|wanted| self.small.iter().position(|trial| trial.outcome == wanted)).unwrap_or(0);
            let mut trial = self.small.remove(at)?;
            if !self.used.contains(&trial.case.question) {
                trial.case.shuffle = wanted.is_none().then(|| self.sampler.dice.rng.u64(..));
                return Some(trial);
            }
        }
    }

    fn boundary(&mut self) -> Result<Option<Trial>> {
        for question in &mut self.boundaries {
            if let Some(trial) = self.sampler.trial(question)?.filter(|trial| !self.used.contains(&trial.case.question))
            {
                return Ok(Some(trial));
            }
        }
        Ok(None)
    }

    fn random(&mut self, scale: f64, shape: Option<Shape>, wanted: Outcome) -> Result<Option<Trial>> {
        let mut best: Option<Trial> = None;
        let merit = |trial: &Trial| (trial.outcome == wanted, weight(&trial.case.question));
        let mut hits = 0;
        for attempt in 0..4 * ATTEMPTS {
            // Breeding would lose a tree's shape, so it is the last resort.
            let is_shaped = shape.is_some_and(|shape| shape != Shape::Random);
            let bred = attempt >= if is_shaped { ATTEMPTS } else { 8 };
            if is_shaped && attempt == ATTEMPTS && hits > 0 {
                break;
            }
            let trial = if bred { self.sampler.relative(wanted)? } else { self.sampler.random(scale, shape)? };
            let trial = trial.filter(|trial| !self.used.contains(&trial.case.question));
            // A bred question starts small, so several are compared.
            hits += trial.iter().filter(|trial| trial.outcome == wanted).count() * if bred { 1 } else { 2 };
            best = best.into_iter().chain(trial).max_by_key(merit);
            if hits >= if scale < 1.0 { 1 } else { 8 } {
                break;
            }
        }
        self.droughts[wanted as usize] = if hits > 0 { 0 } else { self.droughts[wanted as usize] + 1 };
        Ok(best)
    }
}
