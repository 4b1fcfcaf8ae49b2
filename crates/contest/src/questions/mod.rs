//! Chooses the questions that tests are made of, and knows their answers.

mod draft;
mod generator;
mod limits;
mod numbers;
mod offspring;
mod quantity;
mod referee;
mod regularity;
mod shape;
mod small;
mod tally;
mod test_file;
mod weight;

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;
use lastmove_game::{Bounds, Error, Limit, Position, Result};

use crate::Case;
pub use generator::Aim;
use generator::{Generator, Rigour};
pub use numbers::round_numbers;
pub use referee::{Patience, Referee};
pub use shape::Shape;
use tally::FEW_ANSWERS;
pub use tally::Tally;
pub use test_file::TestFile;
pub use weight::{Weight, size, weight};

/// How many small questions are kept to learn from and to build others from.
const SEEDS: usize = 400;
/// Fewer small questions than this say too little about what `valid` wants.
const FEW_SEEDS: usize = 20;
/// How many questions are drawn just to learn what `valid` wants, and how long their values are at most.
const PRACTICE_DRAWS: usize = 500;
const PRACTICE_LENGTH: i64 = 40;
/// Each question is tried in these ways, in turn, until `valid` accepts it.
const RIGOURS: [Rigour; 6] =
    [Rigour::Free, Rigour::Trying, Rigour::Strict, Rigour::Strict, Rigour::Trying, Rigour::Strict];
/// Questions are bred only from this many others, of up to so many tokens.
const MOST_POOLED: usize = 20_000;
const LARGEST_POOLED: usize = 2000;

/// The lines that a judge prints for one case, without the last line break.
pub type Printed = Arc<str>;

/// A case with its true answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trial {
    pub case: Case,
    pub answer: Printed,
}

/// Proposes questions. Every one that it returns is valid, within the bounds and writable.
pub struct Sampler<'a> {
    pub referee: Referee<'a>,
    generator: Generator,
    /// How many of the small questions are surely the smallest, with none left out.
    pub complete: usize,
    seeds: Vec<Position>,
    /// One for each answer, or `None` once there are more than a few answers.
    pools: Option<Vec<Pool>>,
}

/// Questions that are known to have one answer.
#[derive(Default)]
struct Pool {
    answer: Printed,
    questions: Vec<Position>,
    members: HashSet<Position>,
    /// Those that were larger than all before them.
    records: Vec<Position>,
    /// How often the answer has come up by chance.
    count: usize,
}

impl<'a> Sampler<'a> {
    /// Also returns up to `count` questions, the smallest first.
    pub fn new(mut referee: Referee<'a>, seed: u64, count: usize) -> Result<(Self, Vec<Trial>)> {
        let (mut small, complete) = small::questions(&mut referee, count, SEEDS)?;
        referee.confirm_basis();
        let seeds = small.iter().take(SEEDS).map(|trial| trial.case.question.clone()).collect_vec();
        let mut examples = seeds.clone();
        if examples.len() < FEW_SEEDS {
            let anywhere = small::listing(&referee, &Bounds::default())?.into_iter().flatten();
            examples.extend(anywhere.take(SEEDS).map_while(Result::ok));
        }
        let generator = Generator::new(&referee, &examples, Rng::with_seed(seed))?;
        let mut sampler = Self { referee, generator, complete, seeds, pools: Some(Vec::new()) };
        small.iter().for_each(|trial| sampler.pool(trial, true));
        sampler.practise()?;
        sampler.generator.share_ranges();

        for _ in 0..if small.is_empty() { 200 } else { 0 } {
            small.extend(sampler.random(&Aim::default(), &TestFile::default())?);
            let tokens: usize = small.iter().map(|trial| size(&trial.case.question)).sum();
            if tokens > draft::MOST_ITEMS / 4 || sampler.referee.is_out_of_time() {
                break;
            }
        }
        if small.is_empty() && sampler.referee.missed > 0 {
            return Err(Limit::Work.into());
        }
        if small.is_empty() {
            return Err(Error::Input(
                "found no valid question that is within the ranges and that INPUT can hold".into(),
            ));
        }
        small.truncate(count);
        Ok((sampler, small))
    }

    pub fn rng(&mut self) -> &mut Rng {
        &mut self.generator.rng
    }

    /// Lets the generator find out which of its guesses are false while questions are still cheap to check.
    fn practise(&mut self) -> Result<()> {
        let mut tokens = 0;
        for _ in 0..PRACTICE_DRAWS {
            let aim = Aim { scale: 0.3 + self.rng().f64(), longest: Some(PRACTICE_LENGTH), ..Aim::default() };
            let rigour = if self.rng().u8(..4) == 0 { Rigour::Free } else { Rigour::Trying };
            let question = self.generator.draw(&aim, rigour);
            tokens += size(&question);
            if let Some(question) = self.admit(question, None)? {
                self.generator.learn(&question);
            }
            if tokens > draft::MOST_ITEMS {
                break;
            }
        }
        Ok(())
    }

    /// The aims of the questions at the ends of the ranges, and then of those at powers of two and ten.
    pub fn boundaries(&self) -> Vec<Aim> {
        self.generator.boundaries()
    }

    /// A question as `aim` describes it that can join `file`, if one is found.
    pub fn draw(&mut self, aim: &Aim, file: &TestFile) -> Result<Option<Position>> {
        let beside = file.trials.first().map(|trial| &trial.case.question);
        for rigour in RIGOURS {
            let question = self.generator.draw(aim, rigour);
            if let Some(question) = self.admit(question, beside)? {
                self.generator.learn(&question);
                return Ok(Some(question));
            }
        }
        Ok(None)
    }

    /// A random question with its answer. Where `valid` is too strict for `aim`, a smaller one.
    pub fn random(&mut self, aim: &Aim, file: &TestFile) -> Result<Option<Trial>> {
        let mut aim = aim.clone();
        for _ in 0..4 {
            if let Some(question) = self.draw(&aim, file)? {
                return self.settle(question, true);
            }
            aim.scale = aim.scale.min(1.0) * 0.7;
        }
        self.varied_seed(&aim, file)?.map_or(Ok(None), |question| self.settle(question, true))
    }

    /// A small valid question, changed a step at a time for as long as it stays valid.
    fn varied_seed(&mut self, aim: &Aim, file: &TestFile) -> Result<Option<Position>> {
        let Some(mut question) = self.generator.rng.choice(&self.seeds).cloned() else { return Ok(None) };
        let (beside, fields) = (file.trials.first().map(|trial| &trial.case.question), &self.referee.layout.fields);
        for _ in 0..40 * fields.len() {
            let (model, field) = (self.generator.draw(aim, Rigour::Trying), self.rng().usize(..fields.len()));
            let value = offspring::spliced(&question[field], &model[field], &fields[field].kind, self.rng());
            let varied = self.admit(question.with(field, value), beside)?;
            question = varied.filter(|varied| self.generator.covers(varied)).unwrap_or(question);
        }
        Ok(Some(question))
    }

    /// A question bred from those known to have `answer`, which it is likelier to have than a random one.
    pub fn relative(&mut self, answer: &str, file: &TestFile) -> Result<Option<Trial>> {
        let has_parents = |pool: &&Pool| &*pool.answer == answer && !pool.questions.is_empty();
        let Some(Pool { questions, records, .. }) = self.pools.iter().flatten().find(has_parents) else {
            return Ok(None);
        };
        let rng = &mut self.generator.rng;
        // Preferring the largest climbs towards the limits, and the newest then spread out along them.
        let mut parent = || {
            let (kin, last) = [(records, 2), (records, 8), (questions, 12), (questions, usize::MAX)][rng.usize(..4)];
            &kin[kin.len() - 1 - rng.usize(..kin.len().min(last))]
        };
        let parents = [parent(), parent()];
        let child = offspring::of(parents, &self.referee.layout.fields, rng);
        match self.admit(child, file.trials.first().map(|trial| &trial.case.question))? {
            Some(child) if self.generator.covers(&child) => self.settle(child, false),
            _ => Ok(None),
        }
    }

    /// The answers that questions have had, the rarest first. There are none if they are more than a few.
    pub fn answers(&self) -> Vec<Printed> {
        self.pools.iter().flatten().sorted_by_key(|pool| pool.count).map(|pool| pool.answer.clone()).collect()
    }

    /// The trial of `question`, unless it may not be asked or is beyond search.
    pub fn trial(&mut self, question: Position) -> Result<Option<Trial>> {
        self.admit(question, None)?.map_or(Ok(None), |question| self.settle(question, false))
    }

    /// The trial of a question that may be asked, unless it is beyond search.
    pub fn settle(&mut self, question: Position, by_chance: bool) -> Result<Option<Trial>> {
        let Some(answer) = self.referee.answer(&question)? else { return Ok(None) };
        let shuffle = self.referee.layout.can_shuffle().then(|| self.rng().u64(..));
        let trial = Trial { case: Case { question, shuffle }, answer };
        self.pool(&trial, by_chance);
        Ok(Some(trial))
    }

    fn pool(&mut self, Trial { case: Case { question, .. }, answer }: &Trial, by_chance: bool) {
        let Some(pools) = &mut self.pools else { return };
        let at = pools.iter().position(|pool| pool.answer == *answer).unwrap_or(pools.len());
        if at == FEW_ANSWERS {
            self.pools = None;
            return;
        }
        pools.extend((at == pools.len()).then(|| Pool { answer: answer.clone(), ..Pool::default() }));
        let pool = &mut pools[at];
        pool.count += usize::from(by_chance);
        if size(question) <= LARGEST_POOLED
            && pool.questions.len() < MOST_POOLED
            && pool.members.insert(question.clone())
        {
            pool.questions.push(question.clone());
            if pool.records.last().is_none_or(|last| weight(last) < weight(question)) {
                pool.records.push(question.clone());
            }
        }
    }

    /// `question`, made to fit the layout and the header of the case that it stands `beside`, if it may then be asked.
    fn admit(&mut self, question: Position, beside: Option<&Position>) -> Result<Option<Position>> {
        let question = self.referee.layout.conform(question, beside);
        Ok(self.referee.admits(&question)?.then_some(question))
    }
}

/// A hash that stands for something too large to keep. It is the same in every run.
pub fn fingerprint(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}
