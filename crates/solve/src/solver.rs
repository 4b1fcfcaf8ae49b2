//! The front of the crate: questions go in, and each is sent to the search that suits it.

use lastmove_game::{Budget, Error, Goal, Limit, Outcome, Position, Result, Span, Sum, abridged};
use lastmove_rules::{Entry, Game, Machine, Question};

use crate::Answer;
use crate::instance::Instance;
use crate::narrowing::Narrowing;
use crate::play::Strategy;
use crate::search::Finding;
use crate::turns::TurnWatch;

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
/// Where the file's `start` stores a board, positions are played on that of the latest question.
///
/// After `Error::Limit` the work done is kept: give it a new budget and ask again.
pub struct Solver {
    pub(crate) instance: Instance,
    narrowing: Option<Narrowing>,
    pub(crate) strategy: Strategy,
    turns: Option<TurnWatch>,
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
            instance: Instance::new(game, options, budget)?,
            narrowing: Narrowing::new(game, options),
            strategy: Strategy::default(),
            turns: TurnWatch::new(game),
            patience: u64::MAX,
            lost_patience: false,
        })
    }

    pub fn game(&self) -> &Game {
        self.instance.game()
    }

    pub fn budget(&self) -> &Budget {
        self.instance.search.budget()
    }

    pub fn set_budget(&mut self, budget: &Budget) {
        self.instances().for_each(|instance| instance.search.set_budget(budget));
    }

    pub fn machine(&mut self) -> &mut Machine {
        self.instance.search.machine()
    }

    /// Whether an integer in the rules has yet gone outside 64 bits, on the calling thread.
    pub fn has_outgrown_a_word(&mut self) -> bool {
        let entries = [Entry::Start, Entry::Moves, Entry::Result];
        self.instances()
            .any(|instance| entries.iter().any(|&entry| instance.search.machine().has_outgrown_a_word(entry)))
    }

    /// Frees all that is remembered, as after `Limit::Memory`.
    pub fn forget(&mut self) {
        self.instances().for_each(Instance::forget);
        self.strategy = Strategy::default();
    }

    /// What a question starts play from. It is an `Error::Input` if `valid` refuses the question.
    pub fn opening(&mut self, question: &Position) -> Result<Sum> {
        self.check_valid(question)?;
        self.start(question)
    }

    /// What play starts from when valid questions are played side by side. It fails where they are not independent.
    pub fn joint_opening(&mut self, questions: &[Position]) -> Result<Sum> {
        let refuse = |cause: &str| Err(Error::Input(format!("this game has no sums, since {cause}")));
        if self.game().scores() {
            return refuse("it is played for points");
        }
        let mut parts = Vec::new();
        for question in questions {
            parts.extend(self.start(question)?.0);
            if self.game().board().is_some() {
                return refuse("each of its questions has a board of its own");
            }
        }
        let (game, budget, sum) = (self.game().clone(), self.budget().clone(), Sum(parts));
        if let Some(mut turns) = TurnWatch::for_sums(&game, Span::default()) {
            turns.check(&game, self.machine(), &sum, &budget)?;
        }
        Ok(sum)
    }

    /// Fails with `Error::Input` if `valid` refuses the question.
    pub fn check_valid(&mut self, question: &Position) -> Result<()> {
        if !self.machine().valid(question)? {
            let breach = self.game().program().structures.check(self.game().question(), question).err();
            let cause = breach.map_or("`valid` refuses it".into(), |breach| breach.cause);
            let question = abridged(&question.to_string(), 200);
            return Err(Error::Input(format!("{question} is not a position of this game: {cause}")));
        }
        Ok(())
    }

    /// What a question starts play from, valid or not.
    pub fn start(&mut self, question: &Position) -> Result<Sum> {
        self.open(question)?.ok_or_else(|| self.machine().no_opening())
    }

    /// The same, but a file with an `answer` need not give an opening.
    pub fn open(&mut self, question: &Position) -> Result<Option<Sum>> {
        self.open_by(|machine| machine.open(question))
    }

    /// The same for a question that [`Machine::hold`] has given.
    pub fn open_held(&mut self, question: &Question) -> Result<Option<Sum>> {
        self.open_by(|machine| machine.open_held(question))
    }

    fn open_by(&mut self, open: impl FnOnce(&mut Machine) -> Result<Option<Sum>>) -> Result<Option<Sum>> {
        let (opening, is_another_board) = self.instance.open(open)?;
        if is_another_board {
            self.narrowing.iter_mut().for_each(Narrowing::leave_board);
            self.strategy = Strategy::default();
        }
        opening.iter().try_for_each(|opening| self.check_turns(|| opening.clone()))?;
        Ok(opening)
    }

    /// Fails if play from the `opening` has a turn in each of several parts.
    #[inline]
    pub(crate) fn check_turns(&mut self, opening: impl FnOnce() -> Sum) -> Result<()> {
        let search = &mut self.instance.search;
        let Some(turns) = self.turns.as_mut().filter(|turns| turns.is_due(search.work)) else { return Ok(()) };
        let (game, budget) = (search.game().clone(), search.budget().clone());
        turns.check(&game, search.machine(), &opening(), &budget)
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
        if self.game().scores() {
            return self.sum_score(sum).map(Outcome::of_score);
        }
        match self.find(sum, Goal::Wins)? {
            Finding::Outcome(outcome) => Ok(outcome),
            Finding::Grundy(value) => Ok(Outcome::of(value != Some(0))),
        }
    }

    /// `None` under misère play, in a game for points, and where a loop or a `WIN` or `DRAW` result can be reached.
    pub fn sum_grundy(&mut self, sum: &Sum) -> Result<Option<u64>> {
        if self.game().scores() {
            return Ok(None);
        }
        match self.find(sum, Goal::Grundy)? {
            Finding::Grundy(value) => Ok(value),
            Finding::Outcome(_) => Ok(None),
        }
    }

    /// The outcome, with the number of moves that play lasts when the winner hurries and the loser delays. It is an
    /// `Error::Input` in a game for points.
    pub fn sum_remoteness(&mut self, sum: &Sum) -> Result<Answer> {
        if self.game().scores() {
            let cause = "a game for points has no remoteness, since its players play for the score and not for time";
            return Err(Error::Input(cause.to_owned()));
        }
        let (outcome, remoteness) = self.settle(sum, |instance, sum, work| instance.search.remoteness(sum, work))?;
        Ok(Answer { remoteness, ..outcome.into() })
    }

    /// Answers for a sum that is like the one that was searched last in the fields of the bit mask `unchanged`, without
    /// reading those. It is `None` unless they include every field that no move changes.
    pub fn answer_like_latest(&mut self, sum: &Sum, goal: Goal, unchanged: u64) -> Option<Result<Answer>> {
        self.narrowing.as_mut().filter(|narrowing| narrowing.still_holds(unchanged))?.is_vouched_for = true;
        let answer = crate::oracle::answer(self, sum, goal);
        self.narrowing.as_mut()?.is_vouched_for = false;
        Some(answer)
    }

    fn find(&mut self, sum: &Sum, goal: Goal) -> Result<Finding> {
        self.settle(sum, |instance, sum, work| instance.find(sum, goal, work))
    }

    /// Runs a search in the instance that suits `sum`. The search gives `None` if it needs more work than it is allowed.
    pub(crate) fn settle<T>(
        &mut self,
        sum: &Sum,
        search: impl Fn(&mut Instance, &Sum, u64) -> Result<Option<T>>,
    ) -> Result<T> {
        let work = self.patience.saturating_sub(self.work());
        let finding = match &mut self.narrowing {
            Some(narrowing) => narrowing.run(&mut self.instance, sum, work, search)?,
            None => search(&mut self.instance, sum, work)?,
        };
        self.lost_patience |= finding.is_none();
        finding.ok_or(Limit::Work.into())
    }

    fn instances(&mut self) -> impl Iterator<Item = &mut Instance> {
        let narrowed = self.narrowing.as_mut().and_then(|narrowing| narrowing.instance.as_mut());
        [&mut self.instance].into_iter().chain(narrowed)
    }

    /// The moves that search has listed, over all questions.
    pub(crate) fn work(&self) -> u64 {
        self.instance.search.work
    }
}
