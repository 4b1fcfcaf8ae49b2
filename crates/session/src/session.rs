use lastmove_game::{Budget, Error, Limit, Position, Result};
use lastmove_laws::{Engine, Options};
use lastmove_rules::Game;

use crate::drawing::Illustrator;
use crate::{Topic, Verdict};

/// Answers questions about one game, and keeps what it learns from one question for the next.
pub struct Session {
    pub(crate) engine: Engine,
    pub(crate) illustrator: Illustrator,
}

impl Session {
    pub fn new(game: &Game, options: Options, budget: &Budget) -> Result<Self> {
        Ok(Self { engine: Engine::new(game, options, budget)?, illustrator: Illustrator::default() })
    }

    pub fn game(&self) -> &Game {
        self.engine.game()
    }

    pub fn budget(&self) -> &Budget {
        self.engine.budget()
    }

    /// After a limit the session is as good as before: give it a new budget and ask again.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.engine.set_budget(budget);
    }

    /// Answers a question without explaining it. It is an `Error::Input` if `valid` refuses the question.
    pub fn ask(&mut self, question: &Position, topic: Topic) -> Result<Verdict> {
        match topic {
            Topic::Opening(goal) => {
                self.engine.answer(question, goal).map(|(answer, basis)| Verdict::of(answer, basis))
            }
            Topic::Printed => {
                self.engine.reset_basis();
                let printed = Some(self.engine.printed(question)?);
                Ok(Verdict { answer: None, printed, basis: self.engine.basis() })
            }
        }
    }

    /// Answers one of many questions that share a budget. A limit leaves it unknown, and the caller may go on to the
    /// next, which what is known by then may still settle. Only an interruption is an error.
    pub fn ask_in_batch(&mut self, question: &Position, topic: Topic) -> Result<Result<Verdict, Limit>> {
        match self.ask(question, topic) {
            Err(Error::Limit(limit)) if limit != Limit::Interrupt => {
                // A limit covers the whole batch, and only that on time stops the budget by itself.
                if limit == Limit::Memory {
                    self.budget().stop(limit);
                }
                Ok(Err(limit))
            }
            verdict => verdict.map(Ok),
        }
    }

    /// Runs `work` within `slice`, and then returns to the whole budget.
    pub(crate) fn within<T>(&mut self, slice: &Budget, work: impl FnOnce(&mut Self) -> T) -> T {
        let whole = self.budget().clone();
        self.set_budget(slice);
        let result = work(self);
        self.set_budget(&whole);
        result
    }
}

/// `None` in place of a limit.
pub(crate) fn unless_limited<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Limit(_)) => Ok(None),
        other => other.map(Some),
    }
}
