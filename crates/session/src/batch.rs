//! Many questions under one limit on time, where a hard one must not leave the easy ones after it unknown.
//!
//! A question first gets half of the time that is left. If that is not enough it is held, and each question after it
//! gets a short turn, the shorter the more are held. Then the held ones share the rest. Search keeps what it has found
//! between turns, and verdicts come out in the order of the questions.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use lastmove_game::{Budget, Error, Limit, Result, Sum};
use lastmove_solve::Oracle;

use crate::{Session, Topic, Verdict};

/// Behind `k` held questions a turn is one part in `SHORT_TURN + k` of the time left. A thousand of them leave 3%.
const SHORT_TURN: u32 = 32;

/// A question's verdict, or the limit that has left it unknown.
pub type Settled = Result<Verdict, Limit>;

pub struct Batch<'a> {
    session: &'a mut Session,
    topic: Topic,
    whole: Budget,
    deadline: Option<Instant>,
    /// The turn that is running. Quick questions share one, since each starts a timer.
    turn: Option<Budget>,
    /// The questions that have not been taken. Those without a verdict are held.
    queue: VecDeque<(Sum, Option<Settled>)>,
    held: u32,
}

impl<'a> Batch<'a> {
    /// The `deadline` is when the session's budget runs out of time.
    pub fn new(session: &'a mut Session, topic: Topic, deadline: Option<Instant>) -> Self {
        let whole = session.budget().clone();
        Self { session, topic, whole, deadline, turn: None, queue: VecDeque::new(), held: 0 }
    }

    /// Gives a question its first turn. Of the limits, only an interruption is an error.
    pub fn ask(&mut self, question: Sum) -> Result<()> {
        let mut settled = None;
        if self.turn.as_ref().is_some_and(|turn| turn.check().is_ok()) {
            settled = self.attempt(&question)?;
        }
        if settled.is_none() {
            self.start_turn(if self.held == 0 { 2 } else { SHORT_TURN + self.held });
            settled = self.attempt(&question)?;
        }
        self.held += u32::from(settled.is_none());
        self.queue.push_back((question, settled));
        Ok(())
    }

    /// The next question with its verdict, unless it is held.
    pub fn take(&mut self) -> Option<(Sum, Settled)> {
        let (question, settled) = self.queue.pop_front_if(|(_, settled)| settled.is_some())?;
        Some((question, settled?))
    }

    pub fn is_held_up(&self) -> bool {
        self.held > 0
    }

    /// Gives each held question its last turn. They share all the time that is left, or half if more `may_follow`.
    pub fn settle(&mut self, may_follow: bool) -> Result<()> {
        let spare = if may_follow { self.held } else { 0 };
        for at in 0..self.queue.len() {
            if let (question, None) = &self.queue[at] {
                let question = question.clone();
                self.start_turn(self.held + spare);
                self.queue[at].1 = Some(self.attempt(&question)?.unwrap_or(Err(Limit::Time)));
                (self.held, self.turn) = (self.held - 1, None);
            }
        }
        Ok(())
    }

    /// Starts a turn that lasts one of so many `shares` of the time left.
    fn start_turn(&mut self, shares: u32) {
        let left = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let time = left.filter(|left| *left > Duration::ZERO && shares > 1).map(|left| left / shares);
        let turn = if time.is_some() { self.whole.slice(time) } else { self.whole.clone() };
        self.session.set_budget(self.turn.insert(turn));
    }

    /// `None` if the turn ends first.
    fn attempt(&mut self, question: &Sum) -> Result<Option<Settled>> {
        let was_crowded = self.whole.memory_used() > self.whole.memory_limit() / 4;
        match self.session.ask_sum(question, self.topic) {
            Err(Error::Limit(Limit::Time)) if self.whole.check().is_ok() => Ok(None),
            Err(Error::Limit(Limit::Memory)) => {
                self.session.engine.solver().forget();
                let has_more_room = was_crowded && self.whole.memory_used() <= self.whole.memory_limit() / 4;
                if has_more_room { self.attempt(question) } else { Ok(Some(Err(Limit::Memory))) }
            }
            Err(Error::Limit(limit)) if limit != Limit::Interrupt => Ok(Some(Err(limit))),
            verdict => Ok(Some(Ok(verdict?))),
        }
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        self.session.set_budget(&self.whole);
    }
}
