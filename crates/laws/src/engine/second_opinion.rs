//! Lets search answer before a law that is only trusted, on the questions that are small enough for it.

use std::time::{Duration, Instant};

use lastmove_game::{Error, Limit, Position, Result};
use lastmove_solve::Answer;

use super::{Basis, Engine};
use crate::question::size;
use crate::{Goal, words};

/// How long search may take over one question, and over all before it is kept to smaller ones.
const EACH: Duration = Duration::from_millis(100);
const IN_ALL: Duration = Duration::from_secs(1);

pub struct SecondOpinion {
    /// Search is not asked about a question of this size or more.
    too_large: u64,
    spent: Duration,
}

impl Engine {
    /// From here on a trusted law answers only where search has proved slow, and it is an error if the two disagree.
    pub fn prefer_search(&mut self) {
        self.second_opinion = Some(SecondOpinion { too_large: u64::MAX, spent: Duration::ZERO });
    }

    /// What a law has said of a question, or the same from search.
    pub(super) fn confirmed(
        &mut self,
        question: &Position,
        goal: Goal,
        said: (Answer, Basis),
    ) -> Result<(Answer, Basis)> {
        let Some(opinion) = self.second_opinion.as_mut().filter(|_| said.1 == Basis::Trusted) else { return Ok(said) };
        let (size, began) = (size(question), Instant::now());
        if size >= opinion.too_large {
            return Ok(said);
        }
        self.solver.set_budget(&self.budget.slice(Some(EACH)));
        let searched = self.solver.answer(question, goal);
        self.solver.set_budget(&self.budget);
        self.budget.check()?;
        opinion.spent += began.elapsed();
        if searched.is_err() || opinion.spent > IN_ALL && began.elapsed() > EACH / 100 {
            // Sizes far beyond search are given up in a few steps, and those near its reach one at a time.
            *opinion = SecondOpinion { too_large: size.min(16 * size.isqrt()), spent: Duration::ZERO };
        }
        match searched {
            Ok(answer) if (answer.outcome, answer.score) == (said.0.outcome, said.0.score) => {
                Ok((answer, Basis::Search))
            }
            Ok(_) => {
                let at = words::assignment(self.game().question(), question);
                Err(Error::Input(format!("cannot trust the law: search shows that it is wrong at {at}")))
            }
            Err(Error::Limit(Limit::Memory)) => {
                self.solver.forget();
                Ok(said)
            }
            Err(_) => Ok(said),
        }
    }
}
