//! What explanations and play ask who wins, so that a law can answer in place of search.

use lastmove_game::{Goal, Outcome, Position, Result, Sum};

use crate::{Answer, Solver};

/// Whatever knows who wins: a [`Solver`], or a proved law with a solver behind it.
///
/// Explanations put a cap on the work of the solver for side questions. It then fails with `Limit::Work`, which an
/// oracle should pass on.
pub trait Oracle {
    /// It supplies the rules and the budget, and measures progress in games with loops.
    fn solver(&mut self) -> &mut Solver;

    fn outcome_of(&mut self, sum: &Sum) -> Result<Outcome>;

    fn grundy_of(&mut self, sum: &Sum) -> Result<Option<u64>>;

    /// As [`Solver::sum_score`].
    fn score_of(&mut self, sum: &Sum) -> Result<i64> {
        self.solver().sum_score(sum)
    }

    /// Legal moves from `position` that are likely to win. They are tried before the moves that the rules list, and
    /// their outcomes are checked, but their legality is not.
    fn candidates(&mut self, _position: &Position) -> Result<Vec<Sum>> {
        Ok(Vec::new())
    }

    /// What a winning move from `sum` leaves, if a proof gives one without listing the moves. In a game for points
    /// it is a best move.
    fn proved_move(&mut self, _sum: &Sum) -> Result<Option<Sum>> {
        Ok(None)
    }

    /// Whether a proof shows that all play from `sum` ends, so that every winning move makes progress and nothing
    /// need be searched to choose one.
    fn ends(&mut self, _sum: &Sum) -> bool {
        false
    }
}

impl Oracle for Solver {
    fn solver(&mut self) -> &mut Solver {
        self
    }
    fn outcome_of(&mut self, sum: &Sum) -> Result<Outcome> {
        self.sum_outcome(sum)
    }
    fn grundy_of(&mut self, sum: &Sum) -> Result<Option<u64>> {
        self.sum_grundy(sum)
    }
}

/// The outcome, and what else `goal` asks for. In a game for points every answer has the score.
pub fn answer(oracle: &mut impl Oracle, sum: &Sum, goal: Goal) -> Result<Answer> {
    match goal {
        Goal::Remoteness => oracle.solver().sum_remoteness(sum),
        _ if goal == Goal::Score || oracle.solver().game().scores() => oracle.score_of(sum).map(Answer::of_score),
        Goal::Grundy if let Some(value) = oracle.grundy_of(sum)? => {
            Ok(Answer { grundy: Some(value), ..Outcome::of(value != 0).into() })
        }
        _ => oracle.outcome_of(sum).map(Answer::from),
    }
}

/// Asks with a cap on the moves that the solver lists. `None` if the cap is reached.
pub(crate) fn within<O: Oracle, T>(
    oracle: &mut O,
    work: u64,
    ask: impl FnOnce(&mut O) -> Result<T>,
) -> Result<Option<T>> {
    let solver = oracle.solver();
    (solver.patience, solver.lost_patience) = (solver.work().saturating_add(work), false);
    let answer = ask(oracle);
    let solver = oracle.solver();
    solver.patience = u64::MAX;
    if answer.is_err() && solver.lost_patience { Ok(None) } else { answer.map(Some) }
}

impl Solver {
    /// Asks with a cap on the moves that are listed, and says how many were. `None` if the cap is reached.
    pub fn counting<T>(&mut self, most: u64, ask: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<(T, u64)>> {
        let before = self.work();
        Ok(within(self, most, ask)?.map(|answer| (answer, self.work() - before)))
    }
}
