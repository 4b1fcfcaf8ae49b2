//! Answers questions by search while that is quick, and by a law once one is known.
//!
//! Search goes first, for a moment. If it is still at work then, the finder takes a glance; after a longer while it
//! looks thoroughly, once. Search keeps what it has found in between, so a finder that fails costs only its own time.

mod known;
mod oracle;
mod printed;
mod second_opinion;
mod table;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use lastmove_game::{Budget, Error, Limit, Outcome, Position, Result, Sum, are_words};
use lastmove_rules::{Entry, Game, Machine, catalog};
use lastmove_solve::{Answer, Solver};
use tracing::info;

use crate::fit::Effort;
use crate::inquiry::Aim;
use crate::question::{is_natural, size};
use crate::{Goal, Subject};
use known::{Form, Known};
use second_opinion::SecondOpinion;

const GOALS: [Goal; 4] = [Goal::Wins, Goal::Grundy, Goal::Score, Goal::Remoteness];
/// The looks for a law, in order.
const LOOKS: [Effort; 2] = [Effort::Glance, Effort::Thorough];
/// Search that has to reach a number this large is unlikely to end.
const HOPELESS: u64 = 1_000_000_000;

/// How long search goes on before a look. Each wait is a few times what the look costs if it fails.
fn patience(effort: Effort, reach: u64) -> Duration {
    Duration::from_millis(match (effort, reach >= HOPELESS) {
        (Effort::Glance, true) => 20,
        (Effort::Glance, false) => 100,
        (_, true) => 200,
        (_, false) => 3000,
    })
}

/// Where an [`Engine`]'s answers may come from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Use no law and no period.
    pub search_only: bool,
    /// Also answer from the file's unproved law, or from one that is found and only checked.
    pub trust: bool,
    /// How many threads a long search uses. The default is one for each core.
    pub threads: Option<usize>,
}

/// What an answer rests on, from the surest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    Search,
    Proof,
    Trusted,
}

impl Basis {
    pub fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Proof => "proof",
            Self::Trusted => "trusted",
        }
    }
}

/// What is known for one goal, and how many of the [`LOOKS`] are done.
#[derive(Clone, Default)]
struct Standing {
    known: Option<Known>,
    looks: usize,
}

/// Answers questions about one game.
pub struct Engine {
    solver: Solver,
    options: Options,
    budget: Budget,
    /// Indexed by [`Goal`], as are the next two. An engine and its forks share it.
    shared: Arc<Mutex<[Standing; GOALS.len()]>>,
    own: [Standing; GOALS.len()],
    /// Each runs the law of `own`, once it has been asked.
    machines: [Option<Machine>; GOALS.len()],
    /// Runs the file's `answer`, once that has been asked.
    answering: Option<Machine>,
    /// The slice of the budget that search has until the next look.
    patience: Option<Budget>,
    second_opinion: Option<SecondOpinion>,
    has_valid: bool,
    basis: Basis,
}

impl Engine {
    pub fn new(game: &Game, options: Options, budget: &Budget) -> Result<Self> {
        // Unless the game is on a few integers, a law of the score can only be trusted.
        let may_prove_score = are_words(game.fields()) && are_words(game.question());
        let may_have_law = |goal: Goal| match goal {
            Goal::Wins | Goal::Grundy => !game.scores(),
            Goal::Score => game.scores() && (may_prove_score || options.trust),
            Goal::Remoteness => false,
        };
        let standing = |goal: Goal| match options.search_only || !may_have_law(goal) {
            true => Standing { known: None, looks: LOOKS.len() },
            false => {
                let known = catalog::is_proved(game, Entry::law(goal)).then(|| Known::stated(game, goal, Basis::Proof));
                if let Some(Known { text, .. }) = &known {
                    info!(target: "lastmove", "this built-in game has a proved law of `{}`: {text}", goal.name());
                }
                Standing { known, looks: 0 }
            }
        };
        Self::sharing(game, options, budget, Arc::new(Mutex::new(GOALS.map(standing))))
    }

    /// An engine for another thread. It shares this one's laws, those found later too, and searches on its own.
    pub fn fork(&self) -> Result<Self> {
        Self::sharing(self.game(), self.options, &self.budget, self.shared.clone())
    }

    fn sharing(
        game: &Game,
        options: Options,
        budget: &Budget,
        shared: Arc<Mutex<[Standing; GOALS.len()]>>,
    ) -> Result<Self> {
        let mut search = lastmove_solve::Options::default();
        search.threads = options.threads.unwrap_or(search.threads);
        let own = shared.lock().unwrap_or_else(PoisonError::into_inner).clone();
        Ok(Self {
            solver: Solver::with_options(game, search, budget)?,
            options,
            budget: budget.clone(),
            shared,
            own,
            machines: Default::default(),
            answering: None,
            patience: None,
            second_opinion: None,
            has_valid: game.has(Entry::Valid),
            basis: Basis::Search,
        })
    }

    pub fn game(&self) -> &Game {
        self.solver.game()
    }

    /// Whether the latest question that was searched had a board, so that it shared no work with any other.
    pub fn has_board(&self) -> bool {
        self.game().board().is_some()
    }

    pub fn options(&self) -> Options {
        self.options
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// After a limit the engine is as good as before: give it a new budget and ask again.
    pub fn set_budget(&mut self, budget: &Budget) {
        (self.budget, self.patience) = (budget.clone(), None);
        self.solver.set_budget(budget);
        let machines = self.machines.iter_mut().chain([&mut self.answering]);
        machines.flatten().for_each(|machine| machine.set_budget(budget));
    }

    /// What a question starts play from. It is an `Error::Input` if `valid` refuses the question, as in the next three.
    pub fn opening(&mut self, question: &Position) -> Result<Sum> {
        self.solver.opening(question)
    }

    /// The outcome, and what else `goal` asks for.
    pub fn answer(&mut self, question: &Position, goal: Goal) -> Result<(Answer, Basis)> {
        let goal = self.attainable(goal);
        loop {
            if self.has_law(goal)
                && (!self.has_valid && self.game().program().structures.is_empty()
                    || self.solver.machine().valid(question)?)
                && let Some(answer) = self.by_law(question, goal)?
            {
                return self.confirmed(question, goal, answer);
            }
            if let Some(answer) = self.patiently(goal, || size(question), |solver| solver.answer(question, goal))? {
                return Ok((answer, Basis::Search));
            }
        }
    }

    /// With a law this costs one call of `valid` and one of the law, and never computes a tree's shape.
    pub fn outcome(&mut self, question: &Position) -> Result<Outcome> {
        Ok(self.answer(question, Goal::Wins)?.0.outcome)
    }

    /// The same for a question whose fields are all words.
    pub fn outcome_of_words(&mut self, question: &[i64]) -> Result<Outcome> {
        self.outcome(&Position::from_words(self.game().question(), question))
    }

    /// Appends the outcome of each question in `rows`, whose fields are all words and lie back to back.
    pub fn outcomes_of_rows(&mut self, rows: &[i64], outcomes: &mut Vec<Outcome>) -> Result<()> {
        let (width, mut is_tried) = (self.game().question().len(), false);
        for (index, row) in rows.chunks(width).enumerate() {
            // A law may come at any row, and then gets one chance to answer all the rest.
            if !is_tried && self.law(Goal::Wins).is_some() {
                is_tried = true;
                if let Some(wins) = self.rows_by_law(&rows[index * width..]) {
                    outcomes.extend(wins.into_iter().map(Outcome::of));
                    break;
                }
            }
            outcomes.push(self.outcome_of_words(row)?);
        }
        Ok(())
    }

    /// Whether each row is a win, in one pass of `valid` and one of the law. It is `None` unless the law settles them
    /// all; [`Engine::answer`] then sorts out the rows that are negative, invalid, perhaps drawn or in error.
    fn rows_by_law(&mut self, rows: &[i64]) -> Option<Vec<bool>> {
        let Some(Known { form: Form::File(game), draws: false, .. }) = &self.own[Goal::Wins as usize].known else {
            return None;
        };
        let mut answers = Vec::new();
        let are_valid = rows.iter().fold(0, |signs, word| signs | word) >= 0
            && self.solver.machine().ask_rows(Entry::Valid, rows, &mut answers).is_ok()
            && !answers.contains(&false);
        answers.clear();
        let law = started(&mut self.machines[Goal::Wins as usize], game, &self.budget).ok()?;
        (are_valid && law.ask_rows(Entry::Wins, rows, &mut answers).is_ok()).then_some(answers)
    }

    /// Looks for a law now rather than when search proves slow, and says whether one will answer far questions.
    pub fn seek_law(&mut self, goal: Goal) -> Result<Option<Basis>> {
        let goal = if self.game().scores() { self.attainable(goal) } else { goal };
        while !self.has_law(goal) && self.own[goal as usize].looks < LOOKS.len() {
            self.look(goal, 0)?;
        }
        Ok(self.own[goal as usize..].iter().find_map(|standing| Some(standing.known.as_ref()?.basis)))
    }

    /// The law that answers for `goal`, as a Python expression or a few words, if one does.
    pub fn law(&self, goal: Goal) -> Option<&str> {
        self.own[goal as usize].known.as_ref().map(|known| known.text.as_str())
    }

    /// The least sure basis of the answers given as an [`lastmove_solve::Oracle`] so far.
    pub fn basis(&self) -> Basis {
        self.basis
    }

    /// Makes [`Engine::basis`] speak only of the answers from here on.
    pub fn reset_basis(&mut self) {
        self.basis = Basis::Search;
    }

    /// Misère play has no Grundy values to look for, and in a game for points only the score says who wins.
    fn attainable(&self, goal: Goal) -> Goal {
        match goal {
            Goal::Wins | Goal::Grundy if self.game().scores() => Goal::Score,
            Goal::Grundy if self.game().misere() => Goal::Wins,
            _ => goal,
        }
    }

    /// Grundy values and scores also say who wins.
    fn has_law(&self, goal: Goal) -> bool {
        self.own[goal as usize..].iter().any(|standing| standing.known.is_some())
    }

    /// What a law says of a question that `valid` accepts, if one speaks of it.
    fn by_law(&mut self, question: &Position, goal: Goal) -> Result<Option<(Answer, Basis)>> {
        let Some((at, known)) = (goal as usize..GOALS.len()).find_map(|at| Some((at, self.own[at].known.as_ref()?)))
        else {
            return Ok(None);
        };
        // Every law speaks of the valid questions with no negative number, and only some of any others.
        let value = match &known.form {
            _ if !(is_natural(question) || self.has_valid && known.covers_signed(question)) => return Ok(None),
            Form::Period(period) => match question[0].word() {
                Some(heap @ 0..) => period.at(heap as u64).into(),
                _ => return Ok(None),
            },
            Form::Outcomes(game) => {
                let machine = started(&mut self.machines[at], game, &self.budget)?;
                let outcome = Outcome::of_score(machine.integer(Subject::Outcome.entry(), question)?);
                return Ok(Some((outcome.into(), known.basis)));
            }
            Form::File(game) => {
                let machine = started(&mut self.machines[at], game, &self.budget)?;
                if at == Goal::Score as usize {
                    return Ok(Some((Answer::of_score(machine.score(question)?), known.basis)));
                }
                if at == Goal::Wins as usize { machine.wins(question)?.into() } else { machine.grundy(question)? }
            }
        };
        let answer = Answer { grundy: (goal == Goal::Grundy).then_some(value), ..Outcome::of(value != 0).into() };
        Ok((value != 0 || !known.draws).then_some((answer, known.basis)))
    }

    /// Runs `search` until the next look for a law is due. It then takes that look and gives `None`, so that the
    /// caller tries again. `reach` is the largest heap that the search needs.
    fn patiently<T>(
        &mut self,
        goal: Goal,
        reach: impl Fn() -> u64,
        search: impl FnOnce(&mut Solver) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(&effort) = LOOKS.get(self.own[goal as usize].looks) else {
            return search(&mut self.solver).map(Some);
        };
        // The time may have run out while nothing was asked.
        self.patience.take_if(|patience| patience.check().is_err() && self.budget.check().is_ok());
        self.solver.set_budget(self.patience.get_or_insert_with(|| self.budget.slice(Some(patience(effort, reach())))));
        let result = search(&mut self.solver);
        self.solver.set_budget(&self.budget);
        // Where patience has not run out, `Limit::Work` is a cap that an explanation has put on a side question, which is
        // worth no more effort.
        let is_slow = self.patience.as_ref().is_some_and(|patience| patience.check().is_err());
        let limit = match result {
            Err(Error::Limit(limit)) if is_slow || matches!(limit, Limit::Time | Limit::Memory) => limit,
            _ => return result.map(Some),
        };
        self.budget.check()?;
        if limit == Limit::Memory || self.budget.memory_used() > self.budget.memory_limit() / 2 {
            self.solver.forget();
        }
        let lack = if limit == Limit::Memory { "has run out of memory" } else { "is taking long" };
        info!(target: "lastmove", "search {lack}, so it pauses while a law is sought");
        self.patience = None;
        self.look(goal, reach()).map(|()| None)
    }

    /// Takes the next look for a law. Failing a law of who wins, the file's own `grundy` would say that too.
    fn look(&mut self, goal: Goal, reach: u64) -> Result<()> {
        self.look_for(goal, reach)?;
        if goal == Goal::Wins && !self.has_law(goal) && self.game().has(Entry::Grundy) && !self.game().misere() {
            self.look_for(Goal::Grundy, reach)?;
        }
        Ok(())
    }

    /// Takes the next look for one goal or, if a fork has, learns what that found.
    fn look_for(&mut self, goal: Goal, reach: u64) -> Result<()> {
        let (at, shared) = (goal as usize, self.shared.clone());
        let standing = &mut shared.lock().unwrap_or_else(PoisonError::into_inner)[at];
        if let Some(&effort) = LOOKS.get(standing.looks).filter(|_| standing.looks == self.own[at].looks) {
            // A period is worth an eighth of the heaps that search would compute.
            let heaps = if effort == Effort::Glance { 0 } else { usize::try_from(reach / 8).unwrap_or(usize::MAX) };
            let heaps = heaps.clamp(Aim::PROOF.heaps, Aim::BEST.heaps);
            let aim = Aim { effort, checked: self.options.trust, heaps, ..Aim::PROOF };
            let found = match Known::seek(self.game(), goal, aim, &self.budget) {
                Err(Error::Limit(_)) => self.budget.check().map(|()| None)?,
                // The rules may fail on questions that this user never asks.
                Err(Error::Rules(_)) => None,
                found => found?,
            };
            let (name, look) = (goal.name(), if effort == Effort::Glance { "quick" } else { "thorough" });
            match &found {
                Some(Known { text, basis, .. }) => {
                    let status = if *basis == Basis::Proof { "proved" } else { "trusted" };
                    info!(target: "lastmove", "a {status} law of `{name}` answers from here on: {text}");
                }
                None => info!(target: "lastmove", "a {look} look found no law of `{name}` to answer by"),
            }
            standing.looks = if found.is_some() { LOOKS.len() } else { standing.looks + 1 };
            let is_as_sure = |found: &Known| standing.known.as_ref().is_none_or(|known| found.basis <= known.basis);
            standing.known = found.filter(is_as_sure).or(standing.known.take());
        }
        (self.own[at], self.machines[at]) = (standing.clone(), None);
        Ok(())
    }
}

/// The machine in `slot`, which is made when it is first needed.
fn started<'a>(slot: &'a mut Option<Machine>, game: &Game, budget: &Budget) -> Result<&'a mut Machine> {
    match slot {
        Some(machine) => Ok(machine),
        None => Ok(slot.insert(game.machine(budget)?)),
    }
}
