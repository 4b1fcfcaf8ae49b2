use lastmove_game::{Budget, Error, Goal, Limit, Outcome, Position, Result, Sum};
use lastmove_rules::{Game, Machine};

use crate::Answer;
use crate::dense::Dense;
use crate::play::Strategy;
use crate::search::{Finding, Search};

/// A step down a path counts as this many moves against a cap on work, so that an endless branch is soon left.
const DEPTH_COST: u64 = 64;

/// How a [`Solver`] works. No option changes an answer.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How many threads a long search uses. The default is one for each core.
    pub threads: usize,
    /// Whether games of integers may go to the dense tables and tuned kernels. The default is true.
    pub kernels: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { threads: std::thread::available_parallelism().map_or(1, usize::from), kernels: true }
    }
}

/// Answers questions about one game by search, and remembers what it has found.
///
/// After `Error::Limit` the work done is kept: give it a new budget and ask again.
pub struct Solver {
    pub(crate) search: Search,
    pub(crate) dense: Option<Dense>,
    pub(crate) strategy: Strategy,
    /// The total work at which a question fails with [`Limit::Work`].
    pub(crate) patience: u64,
    pub(crate) lost_patience: bool,
}

impl Solver {
    pub fn new(game: &Game, budget: &Budget) -> Result<Self> {
        Self::with_options(game, Options::default(), budget)
    }

    pub fn with_options(game: &Game, options: Options, budget: &Budget) -> Result<Self> {
        Ok(Self {
            search: Search::new(game, options.threads, budget)?,
            dense: options.kernels.then(|| Dense::new(game, options.threads)).flatten(),
            strategy: Strategy::default(),
            patience: u64::MAX,
            lost_patience: false,
        })
    }

    pub fn game(&self) -> &Game {
        self.search.game()
    }

    pub fn budget(&self) -> &Budget {
        self.search.budget()
    }

    pub fn set_budget(&mut self, budget: &Budget) {
        self.search.set_budget(budget);
    }

    pub fn machine(&mut self) -> &mut Machine {
        self.search.machine()
    }

    /// Frees all that is remembered, as after `Limit::Memory`.
    pub fn forget(&mut self) {
        self.search.forget();
        self.dense.iter_mut().for_each(Dense::forget);
        self.strategy = Strategy::default();
    }

    /// What a question starts play from. It is an `Error::Input` if `valid` refuses the question.
    pub fn opening(&mut self, question: &Position) -> Result<Sum> {
        if !self.machine().valid(question)? {
            return Err(Error::Input(format!("{question} is not a position of this game: `valid` refuses it")));
        }
        self.machine().start(question)
    }

    /// The outcome of a valid question, and what else `goal` asks for.
    pub fn answer(&mut self, question: &Position, goal: Goal) -> Result<Answer> {
        let opening = self.opening(question)?;
        crate::oracle::answer(self, &opening, goal)
    }

    pub fn outcome(&mut self, question: &Position) -> Result<Outcome> {
        Ok(self.answer(question, Goal::Wins)?.outcome)
    }

    pub fn grundy(&mut self, question: &Position) -> Result<Option<u64>> {
        let opening = self.opening(question)?;
        self.sum_grundy(&opening)
    }

    /// The outcome of positions played side by side, valid or not.
    pub fn sum_outcome(&mut self, sum: &Sum) -> Result<Outcome> {
        match self.find(sum, Goal::Wins)? {
            Finding::Outcome(outcome) => Ok(outcome),
            Finding::Grundy(value) => Ok(Outcome::of(value != Some(0))),
        }
    }

    /// `None` under misère play, and where a loop or a `WIN` or `DRAW` result can be reached.
    pub fn sum_grundy(&mut self, sum: &Sum) -> Result<Option<u64>> {
        match self.find(sum, Goal::Grundy)? {
            Finding::Grundy(value) => Ok(value),
            Finding::Outcome(_) => Ok(None),
        }
    }

    fn find(&mut self, sum: &Sum, goal: Goal) -> Result<Finding> {
        let mut asked = false;
        loop {
            if let Some(finding) = self.dense.as_ref().and_then(|dense| dense.finding(sum, goal)) {
                return Ok(finding);
            }
            if !std::mem::replace(&mut asked, true) {
                self.search.ask(sum, goal)?;
            }
            let allowed = self.patience.saturating_sub(self.search.work + DEPTH_COST * self.search.depth() as u64);
            let finding = self.search.advance(allowed)?;
            if finding.is_none() && allowed == 0 {
                self.lost_patience = true;
                return Err(Limit::Work.into());
            }
            // Many small questions can pay for a table as well as one large one.
            let offered =
                self.dense.as_mut().map_or(Ok(()), |dense| dense.offer(sum, goal, finding.is_some(), &self.search));
            if let Some(finding) = finding {
                return Ok(finding);
            }
            offered?;
        }
    }
}
