//! The questions that search has answered for the finder, gathered in ever larger rounds.
//!
//! Its times are those of a [counted](Budget::counted) budget, so it answers the same questions on every run.

mod cases;
mod consistency;
mod growth;
pub mod landmarks;
mod probes;
mod structures;

use std::hash::BuildHasher;
use std::time::Duration;

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use itertools::Itertools;
use lastmove_game::{Budget, Error, Kind, Limit, Outcome, Position, Reservation, Result, Value};
use lastmove_rules::{Entry, Game};
use lastmove_solve::{Options, Oracle, Questions, Region, Solver};

use crate::question::{extremes, size};
use crate::statement::Statement;
use crate::{Engine, Goal, Subject, words};
use consistency::Agreement;
pub use consistency::Contradiction;

/// One step of the survey. It ends after this many questions or milliseconds.
#[derive(Clone, Copy)]
enum SurveyRound {
    /// Every question in order of size, up to this many in all.
    Listed(usize, u64),
    /// Random questions, grown from those answered, that are larger or of other shapes.
    Grown(usize, u64),
    /// Small questions with one number or length sent far out.
    Probed(u64),
}

const ROUNDS: [SurveyRound; 6] = [
    SurveyRound::Listed(1024, 30),
    SurveyRound::Listed(8192, 300),
    SurveyRound::Grown(2000, 250),
    SurveyRound::Probed(700),
    SurveyRound::Listed(MOST_LISTED, 800),
    SurveyRound::Grown(10_000, 500),
];

/// A failure of the rules on one of the first questions is the user's to fix. Later ones, such as an overflow, only
/// mark how far the rules can be searched.
const FIRST_QUESTIONS: usize = 16;
/// The time for the smallest questions, without which nothing can be said.
const FIRST_MILLISECONDS: u64 = 600;
/// How far [`Survey::persist`] goes.
const LAST_MILLISECONDS: u64 = 2500;
const MOST_LISTED: usize = 100_001;
/// What it costs to make a question and to keep its row.
const STEPS_A_QUESTION: u64 = 1000;

pub struct SurveyRow {
    pub question: Position,
    /// There is none for an answer, which need not be about the opening.
    pub outcome: Option<Outcome>,
    /// What a law must give, which is 1 for a win and 0 otherwise if it says who wins.
    pub value: i64,
}

pub struct Survey {
    pub solver: Solver,
    pub rows: Vec<SurveyRow>,
    /// The indices of the rows that were listed, in order of size.
    pub listed: Vec<usize>,
    /// A question with no Grundy value, or whose answer is not one integer, if that is the subject.
    pub valueless: Option<Position>,
    /// How many rounds are done.
    pub rounds: usize,
    /// Whether the listing found no further valid question.
    pub is_whole: bool,
    /// Whether the listing has surely left out no question before the last that it gave.
    pub is_complete: bool,
    /// Every valid question, with the alphabets that its strings are spelt with.
    region: Region,
    /// The size that the listing has reached. For a field whose valid values lie far out, it counts from the first.
    pub frontier: u64,
    /// How many of the listed questions are of smaller sizes, and so of sizes that are listed in full.
    below_frontier: usize,
    /// How far the last law that was held against itself agreed.
    agreement: Agreement,
    seen: HashMap<u64, usize>,
    subject: Subject,
    /// Runs the file's `answer`, if that is the subject.
    answering: Option<Engine>,
    budget: Budget,
    memory: Reservation,
}

impl Survey {
    pub fn new(game: &Game, subject: Subject, budget: &Budget) -> Result<Self> {
        let budget = &budget.counted();
        let by_search = crate::Options { search_only: true, threads: Some(1), ..Default::default() };
        let answering = match subject {
            Subject::Goal(Goal::Remoteness) => return Err(Error::Input("there are no laws of the remoteness".into())),
            Subject::Goal(_) | Subject::Outcome => None,
            Subject::Answer if game.has(Entry::Answer) => Some(Engine::new(game, by_search, budget)?),
            Subject::Answer => return Err(Error::Input("the game has no `answer` that calls `solve`".into())),
        };
        Ok(Self {
            solver: Solver::with_options(game, Options { threads: 1, ..Options::default() }, budget)?,
            rows: Vec::new(),
            listed: Vec::new(),
            valueless: None,
            rounds: 0,
            is_whole: false,
            is_complete: true,
            region: Region::default(),
            frontier: 0,
            below_frontier: 0,
            agreement: Agreement::default(),
            seen: HashMap::new(),
            subject,
            answering,
            budget: budget.clone(),
            memory: budget.reservation(),
        })
    }

    pub fn has_draws(&self) -> bool {
        self.rows.iter().any(|row| row.outcome == Some(Outcome::Draw))
    }

    /// Whether a question that a checked law calls no win may be a draw.
    pub fn may_draw(&self) -> bool {
        self.subject == Subject::WINS && (self.solver.game().program().may_declare_draw() || self.has_draws())
    }

    pub fn is_one_number(&self) -> bool {
        matches!(self.solver.game().question(), [only] if only.kind == Kind::Int)
    }

    /// Whether every valid question is answered.
    pub fn is_exhaustive(&self) -> bool {
        self.is_whole && self.is_complete
    }

    /// Lists on for some seconds, for a law that the rounds were too short to show. It says whether it is worth
    /// listing on again.
    pub fn persist(&mut self) -> Result<bool> {
        let known = self.listed.len();
        let is_done = self.within(LAST_MILLISECONDS, |survey| survey.list(MOST_LISTED))?.is_some();
        Ok(!is_done && self.listed.len() > known)
    }

    /// Lists and grows for some seconds more, and says whether that has added a quarter to the rows.
    pub fn widen(&mut self) -> Result<bool> {
        let known = self.rows.len();
        self.persist()?;
        self.grow(MOST_LISTED.saturating_sub(known).min(known), LAST_MILLISECONDS)?;
        Ok(4 * (self.rows.len() - known) > known)
    }

    pub fn listed_rows(&self) -> impl Iterator<Item = &SurveyRow> {
        self.listed.iter().map(|&at| &self.rows[at])
    }

    /// Answers only the first few questions.
    pub fn begin(&mut self) -> Result<()> {
        self.within(FIRST_MILLISECONDS, |survey| survey.list(FIRST_QUESTIONS)).map(drop)
    }

    /// Does the first `rounds` rounds, where they are not done yet.
    pub fn reach(&mut self, rounds: usize) -> Result<()> {
        while self.rounds < rounds && self.advance()? {}
        Ok(())
    }

    /// Does the next round, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        let Some(&round) = ROUNDS.get(self.rounds).filter(|_| self.valueless.is_none()) else { return Ok(false) };
        match round {
            SurveyRound::Listed(count, time) if self.rounds == 0 => {
                // Most laws show in the first few questions, so a game that is slow to search goes no further yet.
                self.within(FIRST_MILLISECONDS, |survey| survey.list(count / 8))?;
                self.within(time, |survey| survey.list(count))?;
            }
            SurveyRound::Listed(count, time) => self.within(time, |survey| survey.list(count)).map(drop)?,
            SurveyRound::Grown(count, time) => self.grow(count, time)?,
            SurveyRound::Probed(time) => self.probe(time)?,
        }
        self.rounds += 1;
        Ok(true)
    }

    /// Runs `search` for at most this many milliseconds. It gives `None` if that time or the memory runs out, or if
    /// the rules fail past the first questions.
    pub fn within<T>(&mut self, time: u64, search: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.solver.set_budget(&self.budget.slice(Some(Duration::from_millis(time))));
        let result = search(self);
        self.solver.set_budget(&self.budget);
        self.budget.check()?;
        match result {
            Err(Error::Limit(Limit::Memory)) => {
                self.answering.as_mut().map_or(&mut self.solver, Oracle::solver).forget()
            }
            Err(Error::Limit(_)) => {}
            Err(_) if self.rounds > 0 || self.listed.len() >= FIRST_QUESTIONS => {}
            other => return other.map(Some),
        }
        Ok(None)
    }

    fn list(&mut self, count: usize) -> Result<()> {
        if self.is_whole {
            return Ok(());
        }
        self.region = self.region.with_alphabets(self.solver.game(), &self.budget)?;
        let mut questions = Questions::smallest_first(self.solver.game(), &self.region, self.solver.budget())?;
        for _ in 0..self.listed.len() {
            questions.next().transpose()?;
        }
        while let Some(question) = questions.next().transpose()? {
            self.is_complete = questions.is_complete();
            if questions.size() > self.frontier {
                (self.frontier, self.below_frontier) = (questions.size(), self.listed.len());
            }
            if self.listed.len() >= count || self.valueless.is_some() {
                return Ok(());
            }
            let row = self.ask(question)?;
            self.listed.extend(row);
        }
        self.is_whole = true;
        self.is_complete = questions.is_complete() && questions.is_exhausted();
        Ok(())
    }

    /// The index of the row for a valid question, which is added if it is new.
    fn ask(&mut self, question: Position) -> Result<Option<usize>> {
        let key = FixedState::default().hash_one(&question);
        if let Some(&known) = self.seen.get(&key).filter(|&&at| self.rows[at].question == question) {
            return Ok(Some(known));
        }
        self.solver.budget().spend(STEPS_A_QUESTION);
        let (outcome, value) = self.search(&question)?;
        let Some(value) = value else {
            self.valueless.get_or_insert(question);
            return Ok(None);
        };
        let items = if question.words().is_some() { 0 } else { size(&question).min(256) as usize };
        self.memory.resize(self.memory.bytes() + 128 + (question.len() + items) * size_of::<Value>())?;
        self.seen.insert(key, self.rows.len());
        self.rows.push(SurveyRow { question, outcome, value });
        Ok(Some(self.rows.len() - 1))
    }

    /// The outcome of a question, and the value that a law must give there if it has one.
    fn search(&mut self, question: &Position) -> Result<(Option<Outcome>, Option<i64>)> {
        if let Some(engine) = &mut self.answering {
            engine.set_budget(self.solver.budget());
            // Digits such as 0110 are a string.
            let integer = |line: &String| line.parse().ok().filter(|n: &i64| n.to_string() == *line);
            return Ok((None, engine.printed(question)?.iter().exactly_one().ok().and_then(integer)));
        }
        let goal = match self.subject {
            Subject::Outcome if !self.solver.game().scores() => Goal::Wins,
            subject => subject.values_like(),
        };
        let answer = self.solver.answer(question, goal)?;
        let value = match goal {
            _ if self.subject == Subject::Outcome => Some(Subject::number_of(answer.outcome)),
            Goal::Grundy => answer.grundy.and_then(|value| value.try_into().ok()),
            Goal::Score => answer.score,
            _ => Some((answer.outcome == Outcome::Win).into()),
        };
        Ok((Some(answer.outcome), value))
    }

    /// The rows from `first` on for which `statement` is wrong or fails, at most `most` of them.
    pub fn mistakes(&self, statement: &mut Statement, first: usize, most: usize) -> Result<Vec<usize>> {
        let mut wrong = Vec::new();
        for (at, row) in self.rows.iter().enumerate().skip(first) {
            match statement.value(&row.question) {
                Err(Error::Limit(limit)) => return Err(limit.into()),
                said if said != Ok(row.value.into()) => wrong.push(at),
                _ => {}
            }
            if wrong.len() == most {
                break;
            }
        }
        Ok(wrong)
    }

    /// The listed questions, less those of a last size that is listed in part.
    pub fn settled(&self) -> impl ExactSizeIterator<Item = &SurveyRow> + Clone {
        let count = if self.is_whole || self.below_frontier == 0 { self.listed.len() } else { self.below_frontier };
        self.listed[..count].iter().map(|&at| &self.rows[at])
    }

    /// The [`Survey::settled`] questions in words, such as `every n up to 100,000`.
    pub fn extent(&self) -> String {
        let largest = self.settled().map(|row| size(&row.question)).max().unwrap_or(0);
        let (count, bound) = (words::count(self.settled().len()), words::count(largest));
        let extent = match self.solver.game().question() {
            _ if !self.is_complete => format!("{count} questions up to size {bound}"),
            _ if self.is_whole => format!("all {count} valid questions"),
            [only] if only.kind == Kind::Int && self.below_frontier > 0 => format!("every {} up to {bound}", only.name),
            _ if largest >= self.frontier => format!("the {count} smallest questions"),
            [only] if only.kind == Kind::Tree => format!("all {count} trees of up to {bound} nodes"),
            _ => format!("all {count} questions up to size {bound}"),
        };
        match self.region.spelling(self.solver.game().question()) {
            Some(alphabets) => format!("{extent} over {alphabets}"),
            None => extent,
        }
    }

    /// The other questions in words, such as `312 larger ones, up to size 5,000`.
    pub fn beyond(&self) -> Option<String> {
        let largest = self.rows.iter().map(|row| size(&row.question)).max()?;
        let more = self.rows.len() - self.settled().len();
        (more > 1).then(|| format!("{} larger ones, up to size {}", words::count(more), words::count(largest)))
    }

    /// What the checks of a law have reached and what they have not, in a few sentences.
    pub fn coverage(&self) -> String {
        if self.is_exhaustive() {
            return "That is every valid question.".to_owned();
        }
        let reached = self.rows.iter().map(|row| extremes(&row.question));
        let (number, length) = reached.fold((0, 0), |all, one| (all.0.max(one.0), all.1.max(one.1)));
        let mut text = format!("Search reached {}, and the law may fail further out.", up_to(number, length));
        if let Agreement { questions: questions @ 1.., number, length } = self.agreement {
            let (questions, sizes) = (words::count(questions), up_to(number, length));
            text += &format!(" One move deep, it agrees with itself on {questions} questions with {sizes}.");
        }
        let constants = landmarks::of_play(self.solver.game());
        if let Some(constant) = constants.into_iter().find(|constant| constant.unsigned_abs() > number.max(length)) {
            text += &format!(
                " The rules mention {}, and no question that was searched is that large.",
                words::count(constant)
            );
        }
        text
    }
}

/// Such as `numbers up to 5,000 and lengths up to 12`.
fn up_to(number: u64, length: u64) -> String {
    let sizes = [("numbers", number), ("lengths", length)].into_iter().filter(|&(_, most)| most > 0);
    let text = sizes.map(|(what, most)| format!("{what} up to {}", words::count(most))).join(" and ");
    if text.is_empty() { "size 0".to_owned() } else { text }
}
