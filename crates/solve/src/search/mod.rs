//! The general search, for any game.
//!
//! A depth-first search ([`dive`]) does nearly all the work. It cannot settle a position whose answer hangs on a loop,
//! and it never comes back from an endless branch. So a breadth-first search ([`graph`]) runs beside it, with a share
//! of the work that is tiny while the path stays short, and takes over where it gives up.
//!
//! A [`score`] or a [`remoteness`] is a number that every move bears on, and has a [`minimax`] search of its own.

mod dive;
mod exploration;
mod frame;
mod graph;
mod keys;
mod knowledge;
mod lister;
mod lookahead;
mod memo;
mod minimax;
mod order;
mod remoteness;
mod retrograde;
mod score;
mod team;

use std::ops::Range;

use lastmove_game::{Budget, Error, Goal, Limit, Outcome, Reservation, Result, Sum};
use lastmove_rules::{Entry, Game, Machine};

use frame::SumStatus;
use graph::Graph;
use keys::{Key, Keys};
use knowledge::{Knowledge, Need};
use lister::{Lister, STEPS_A_PART, Space};
pub use lister::{longest_listing, stated_in_a_sum};
pub use lookahead::Lookahead;
use order::MoveOrder;
use remoteness::Lengths;
use score::Scores;
pub use score::TABLE_SHARE;
use team::Team;

/// The least work between two looks at how a search is going.
const QUANTUM: u64 = 4096;
/// Helpers join a search after this much work.
const HELPERS_JOIN: u64 = 1 << 16;
/// How much more work is spent on a way round a failure of the rules, before the failure is reported.
const WORK_AROUND_FAILURE: u64 = 1 << 21;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    Outcome(Outcome),
    /// A value answers a question about the outcome too.
    Grundy(Option<u64>),
}

/// What is to be done next for a question.
enum Task {
    Report(Finding),
    Dive(Space, usize, Need),
    /// Only the breadth-first search can go on.
    Stuck,
}

impl Task {
    /// For the outcome of the sum of `keys[parts]`.
    fn of(team: &Team, keys: &Keys, parts: Range<usize>) -> Self {
        match team.judge(keys, parts) {
            SumStatus::Lost => Self::Report(Finding::Outcome(Outcome::Loss)),
            SumStatus::Won => Self::Report(Finding::Outcome(Outcome::Win)),
            SumStatus::Drawn => Self::Report(Finding::Outcome(Outcome::Draw)),
            SumStatus::Doubt => Self::Stuck,
            SumStatus::Needs(part, need, _) => Self::Dive(team.space, part, need),
        }
    }
}

/// The state of the question in hand, kept so that a search cut short can go on.
#[derive(Default)]
struct OpenQuestion {
    /// The keys of the parts and then, once it is needed, that of their sum.
    keys: Keys,
    parts: usize,
    goal: Option<Goal>,
    work: u64,
    graph: Option<Graph>,
    /// A failure of the rules, and the `work` at which it is reported if the answer is still open.
    failure: Option<(Error, u64)>,
    dive_failed: bool,
    /// Set once memory has run out, to leave all of it to one depth-first search.
    saves_memory: bool,
}

pub struct Search {
    game: Game,
    threads: usize,
    lead: Lister,
    helpers: Vec<Lister>,
    parts: Team,
    sums: Team,
    /// Made when first asked for, as are the next.
    scores: Option<Box<Scores>>,
    /// For single positions, and for whole sums.
    lengths: [Option<Box<Lengths>>; 2],
    question: OpenQuestion,
    /// The memory of the question in hand.
    asked: Reservation,
    /// Moves listed by the leading thread, over all questions.
    pub work: u64,
    /// Whether an answer has needed the breadth-first search, so that the game has loops or endless play.
    pub may_not_end: bool,
}

impl Search {
    pub fn new(game: &Game, threads: usize, budget: &Budget) -> Result<Self> {
        Ok(Self {
            game: game.clone(),
            threads,
            lead: Lister::new(game, budget)?,
            helpers: Vec::new(),
            parts: Team::new(if game.splits() { Space::Parts } else { Space::Positions }, MoveOrder::of(game), budget),
            sums: Team::new(Space::Sums, MoveOrder::Size, budget),
            scores: None,
            lengths: [None, None],
            question: OpenQuestion::default(),
            asked: budget.reservation(),
            work: 0,
            may_not_end: false,
        })
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn budget(&self) -> &Budget {
        &self.lead.budget
    }

    pub fn set_budget(&mut self, budget: &Budget) {
        self.lead.set_budget(budget);
    }

    pub fn machine(&mut self) -> &mut Machine {
        &mut self.lead.machine
    }

    /// Moves to the board of `game`, which the lead's machine is on already. The machines keep their modules.
    pub fn play_on(&mut self, game: &Game) {
        self.game = game.clone();
        self.forget_positions();
        self.lead.forget_parts();
        for helper in &mut self.helpers {
            helper.machine.set_board(game.board().cloned());
            helper.forget_parts();
        }
    }

    fn forget_positions(&mut self) {
        self.parts.forget(&self.lead.budget);
        self.sums.forget(&self.lead.budget);
        (self.question, self.lengths) = Default::default();
        self.scores.iter_mut().for_each(|scores| scores.clear(&self.lead.budget));
        self.asked = self.budget().reservation();
    }

    pub fn forget(&mut self) {
        self.forget_positions();
        (self.helpers, self.scores) = Default::default();
        // The old machine keeps the room that its longest listing took.
        if let Ok(lead) = Lister::new(&self.game, self.budget()) {
            self.lead = lead;
        }
    }

    /// The length of the path being searched.
    pub fn depth(&self) -> usize {
        self.parts.lead.depth() + self.sums.lead.depth()
    }

    /// About how many moves a position costs to list.
    pub fn branching(&self) -> u64 {
        self.parts.lead.widest as u64 / 2 + dive::CALL
    }

    /// Whether every part is known to have a Grundy value, so that all play ends.
    pub fn has_grundy(&mut self, sum: &Sum) -> bool {
        let all_have = !self.game.misere() && self.heaps_are_values();
        let known = |key: Vec<u8>| self.parts.memo.get(Key::new(&key)).grundy().is_some();
        all_have || sum.iter().all(|part| self.lead.machine.key(part).is_ok_and(known))
    }

    /// Makes this the question in hand. If it is already, its search goes on from where it was.
    pub fn ask(&mut self, sum: &Sum, goal: Goal) -> Result<()> {
        let keys =
            sum.iter().map(|part| self.lead.machine.key(part)).collect::<Result<smallvec::SmallVec<[_; 1]>>>()?;
        let OpenQuestion { keys: before, parts, .. } = &self.question;
        let same = *parts == keys.len() && keys.iter().enumerate().all(|(at, key)| before.get(at).bytes == *key);
        if !same || self.question.goal != Some(goal) {
            self.close_question();
            // A long position is held three times over: in `sum`, in `keys` and in the question.
            let bytes = 3 * keys.iter().map(Vec::len).filter(|&bytes| bytes > keys::INLINE).sum::<usize>();
            if bytes != self.asked.bytes() {
                self.asked.resize(bytes)?;
            }
            keys.iter().for_each(|key| self.question.keys.push(Key::new(key)));
            (self.question.parts, self.question.goal) = (keys.len(), Some(goal));
        }
        Ok(())
    }

    fn close_question(&mut self) {
        self.parts.drop_paths();
        self.sums.drop_paths();
        self.question.keys.clear();
        self.question = OpenQuestion { keys: std::mem::take(&mut self.question.keys), ..OpenQuestion::default() };
    }

    /// Does some more work on the question in hand, about a quarter of all so far but not much over `allowed`.
    pub fn advance(&mut self, allowed: u64) -> Result<Option<Finding>> {
        let until = self.question.work + QUANTUM.max(self.question.work / 4).min(allowed);
        let found = self.work_until(until).or_else(|error| self.recover(error).map(|()| None));
        // A stopped budget may be replaced, and then the search goes on.
        if matches!(found, Ok(Some(_))) || found.is_err() && self.budget().check().is_ok() {
            self.close_question();
        }
        found
    }

    fn work_until(&mut self, until: u64) -> Result<Option<Finding>> {
        let idle = until == self.question.work;
        loop {
            match self.next_task()? {
                Task::Report(finding) => return Ok(Some(finding)),
                _ if idle => return Ok(None),
                _ if let Some((failure, _)) = self.question.failure.take_if(|(_, at)| *at < self.question.work) => {
                    return Err(failure);
                }
                Task::Stuck => return self.explore(true).map(|()| None),
                Task::Dive(..) if self.question.dive_failed => return self.explore(true).map(|()| None),
                Task::Dive(..) if self.question.work >= until => return self.explore(false).map(|()| None),
                Task::Dive(space, part, need) => self.dive(space, part, need, until - self.question.work)?,
            }
        }
    }

    /// Out of memory, the search first drops all that it can do without.
    fn recover(&mut self, error: Error) -> Result<()> {
        self.budget().check()?;
        if error != Limit::Memory.into() {
            return Err(error);
        }
        if std::mem::replace(&mut self.question.saves_memory, true) {
            return Err(self.question.failure.take().map_or(error, |(failure, _)| failure));
        }
        self.parts.drop_helper_paths();
        self.sums.drop_helper_paths();
        (self.question.graph, self.helpers) = Default::default();
        Ok(())
    }

    fn next_task(&mut self) -> Result<Task> {
        let OpenQuestion { keys, parts, goal, .. } = &self.question;
        let (parts, misere) = (*parts, self.game.misere());
        self.budget().spend(parts as u64 * STEPS_A_PART);
        let by_parts = match self.graph_space() {
            _ if *goal == Some(Goal::Grundy) => {
                return Ok(if misere { Task::Report(Finding::Grundy(None)) } else { self.grundy_task() });
            }
            Space::Positions => return Ok(Task::of(&self.parts, keys, 0..1)),
            _ if misere => Task::Stuck,
            _ if self.game.splits() => Task::of(&self.parts, keys, 0..parts),
            // Here the table of positions holds draws and stated wins, which say nothing about sums.
            _ => match self.grundy_task() {
                Task::Report(Finding::Grundy(None)) => Task::Stuck,
                task => task,
            },
        };
        let is_stuck = matches!(by_parts, Task::Stuck) || self.question.dive_failed;
        if matches!(by_parts, Task::Report(_)) || !is_stuck && keys.len() == parts {
            return Ok(by_parts);
        }
        self.add_sum_key()?;
        let whole = Task::of(&self.sums, &self.question.keys, parts..parts + 1);
        Ok(if is_stuck || matches!(whole, Task::Report(_)) { whole } else { by_parts })
    }

    /// Whether every position is sure to have a Grundy value, and that is best found as the heap beside which it is lost.
    /// Without splits, such a search lists positions again about as often as it leaves one out.
    fn heaps_are_values(&self) -> bool {
        self.game.splits() && !self.game.has(Entry::Result) && self.game.is_seen_to_end()
    }

    fn grundy_task(&self) -> Task {
        let (memo, mut value, mut open) = (&self.parts.memo, 0, None);
        for part in 0..self.question.parts {
            let entry = memo.get(self.question.keys.get(part));
            let need = if self.heaps_are_values() && !entry.is_stuck() { Need::Heap } else { Need::Grundy };
            match if need == Need::Heap { entry.heap() } else { entry.grundy() } {
                Some(code) => value ^= u64::from(memo.value(code)),
                None if entry.has(Knowledge::NO_GRUNDY) => return Task::Report(Finding::Grundy(None)),
                None => open = open.or(Some(Task::Dive(self.parts.space, part, need))),
            }
        }
        open.unwrap_or(Task::Report(Finding::Grundy(Some(value))))
    }

    fn add_sum_key(&mut self) -> Result<()> {
        let OpenQuestion { keys, parts, .. } = &mut self.question;
        if keys.len() == *parts {
            let key = self.lead.sum_key(&(0..*parts).map(|part| keys.get(part).bytes).collect::<Vec<_>>());
            self.lead.budget.check()?;
            keys.push(Key::new(&key));
        }
        Ok(())
    }

    fn graph_space(&self) -> Space {
        let alone = self.parts.space == Space::Positions && self.question.parts == 1;
        if alone || self.question.goal == Some(Goal::Grundy) { self.parts.space } else { Space::Sums }
    }

    /// The space in which one key names the whole of `sum`.
    fn whole_space(&self, sum: &Sum) -> Space {
        if self.parts.space == Space::Positions && sum.len() == 1 { Space::Positions } else { Space::Sums }
    }

    fn whole_key(&mut self, space: Space, sum: &Sum) -> Result<Vec<u8>> {
        let mut keys = sum.iter().map(|part| self.machine().key(part)).collect::<Result<Vec<_>>>()?;
        let key = if space == Space::Sums { self.lead.sum_key(&keys) } else { keys.swap_remove(0) };
        // A stopped budget would have made dead parts look live.
        self.budget().check()?;
        Ok(key)
    }

    /// Adds to the total, and reports progress in whole quanta.
    fn count_work(&mut self, work: u64) {
        let quanta = (self.work + work) / QUANTUM - self.work / QUANTUM;
        self.work += work;
        if quanta > 0 {
            self.budget().advance((quanta * QUANTUM) as usize);
        }
    }

    fn spend(&mut self, work: u64, failure: Option<Error>) {
        self.count_work(work);
        self.question.work += work;
        if let Some(failure) = failure {
            self.question.failure.get_or_insert((failure, 2 * self.question.work + WORK_AROUND_FAILURE));
        }
    }

    fn dive(&mut self, space: Space, part: usize, need: Need, work: u64) -> Result<()> {
        let helped =
            self.question.work >= HELPERS_JOIN && self.question.failure.is_none() && !self.question.saves_memory;
        while helped && self.helpers.len() + 1 < self.threads {
            match Lister::new(&self.game, self.budget()) {
                Ok(helper) => self.helpers.push(helper),
                Err(_) => break,
            }
        }
        let team = if space == Space::Sums { &mut self.sums } else { &mut self.parts };
        let (helpers, before) = (helped.then_some(&mut self.helpers[..]), team.lead.work);
        let ran = team.run(&mut self.lead, helpers, (self.question.keys.get(part), need), work);
        let (done, failure) = (team.lead.work - before, team.lead.failure.take());
        self.spend(done, failure);
        match ran {
            Err(failure @ Error::Rules(_)) => {
                self.question.dive_failed = true;
                self.spend(0, Some(failure));
                Ok(())
            }
            ran => ran,
        }
    }
}
