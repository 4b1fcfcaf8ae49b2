//! One game and its engine, as the front ends hold them.

use lastmove_game::{Budget, Error, Goal, Position, Result, Sum};
use lastmove_laws::{Engine, Options};
use lastmove_rules::Game;
use lastmove_solve::Oracle;

use crate::drawing::DrawingState;
use crate::{Topic, Verdict};

/// Answers questions about one game, and keeps what it learns from one question for the next.
pub struct Session {
    pub(crate) engine: Engine,
    pub(crate) drawing_state: DrawingState,
}

impl Session {
    pub fn new(game: &Game, options: Options, budget: &Budget) -> Result<Self> {
        Ok(Self { engine: Engine::new(game, options, budget)?, drawing_state: DrawingState::default() })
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

    /// Whether a law is known that answers such questions, so that they need neither search nor a proof.
    pub fn has_law(&self, topic: Topic) -> bool {
        let Topic::Opening(goal) = topic else { return false };
        self.engine.law(goal).is_some() || goal == Goal::Wins && self.engine.law(Goal::Grundy).is_some()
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

    /// The same for any number of questions that are played side by side. A file's `answer` speaks of one alone.
    pub fn ask_sum(&mut self, questions: &[Position], topic: Topic) -> Result<Verdict> {
        match (questions, topic) {
            ([only], _) => self.ask(only, topic),
            (_, Topic::Printed) => Err(Error::Input("the file's `answer` speaks of one question, not of a sum".into())),
            (_, Topic::Opening(goal)) => {
                let sum = self.joint_opening(questions)?;
                self.engine.reset_basis();
                let answer = lastmove_solve::answer(&mut self.engine, &sum, goal)?;
                Ok(Verdict::of(answer, self.engine.basis()))
            }
        }
    }

    pub(crate) fn joint_opening(&mut self, questions: &[Position]) -> Result<Sum> {
        questions.iter().try_for_each(|question| self.check_valid(question))?;
        self.engine.solver().joint_opening(questions)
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
