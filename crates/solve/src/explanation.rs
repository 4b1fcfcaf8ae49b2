//! Why a position is won, lost or drawn.

use lastmove_game::{Error, Goal, Outcome, Result, Sum};
use lastmove_rules::Listing;

use crate::moves::{move_to, moves_until_failure};
use crate::oracle::{answer, within};
use crate::parts::PartValues;
use crate::{Answer, Move, Oracle, points};

/// Side questions may take this many moves of search, and [`SIDE_FACTOR`] times all the search so far. A move that
/// the answer never needed can be far harder than the answer, or endless.
const SIDE_WORK: u64 = 1 << 26;
const SIDE_FACTOR: u64 = 32;
/// How many moves are tried for a reply.
const REPLY_MOVES: usize = 1 << 12;

/// How much [`explain`] works out.
#[derive(Clone, Copy, Debug)]
pub struct Detail {
    /// The most moves to list. Beyond them, it goes on looking for one winning move.
    pub moves: usize,
    /// How many of the losing moves get the reply that beats them.
    pub replies: usize,
    /// What to find out about the position and its moves.
    pub goal: Goal,
}

impl Default for Detail {
    fn default() -> Self {
        Self { moves: 1000, replies: 20, goal: Goal::Wins }
    }
}

/// Why a position has its outcome.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub outcome: Outcome,
    pub grundy: Option<u64>,
    /// As in an [`Answer`], and so is the next.
    pub score: Option<i64>,
    pub remoteness: Option<u64>,
    /// `Over` if `result` has ended the game, and `Cut` if there are more moves than those in `choices`.
    pub listing: Listing,
    /// For a sum of several parts, the answer for each part alone, with its Grundy value if it has one. It is `None`
    /// where that was not settled.
    pub parts: Vec<Option<Answer>>,
    pub choices: Vec<Choice>,
    /// A failure of the rules that left a move unlisted or unsettled. The outcome does not depend on it.
    pub failure: Option<Error>,
}

impl Explanation {
    /// It is empty for a win only if the game is over or no winning move was found within the budget.
    pub fn winning_moves(&self) -> impl Iterator<Item = &Move> {
        self.choices.iter().filter(|choice| choice.outcome == Some(Outcome::Win)).map(|choice| &choice.play)
    }

    /// In a game for points, the moves that are known to be worth the score.
    pub fn best_moves(&self) -> impl Iterator<Item = &Move> {
        let is_best = |choice: &&Choice| choice.score.is_some() && choice.score == self.score;
        self.choices.iter().filter(is_best).map(|choice| &choice.play)
    }
}

/// A move and what comes of it.
#[derive(Clone, Debug)]
pub struct Choice {
    pub play: Move,
    /// For the player who makes the move. It is `None` where it was not settled, as beside an endless branch.
    pub outcome: Option<Outcome>,
    /// Of the position moved to.
    pub grundy: Option<u64>,
    /// Of the position moved to.
    pub remoteness: Option<u64>,
    /// In a game for points, what the move is worth to its player: its own points, less the score that it leaves.
    pub score: Option<i64>,
    /// How the opponent wins after a losing move, or in a game for points the best answer to a move that is not the
    /// best, unless the game is then over.
    pub reply: Option<Move>,
}

impl Choice {
    fn new(play: Move, outcome: Option<Outcome>) -> Self {
        Self { play, outcome, grundy: None, remoteness: None, score: None, reply: None }
    }

    fn set_score(&mut self, worth: i128) {
        (self.outcome, self.score) = (Some(Outcome::of_score(worth.signum() as i64)), worth.try_into().ok());
    }
}

/// It fails only if the outcome of `sum` itself is not settled, or what else is asked of it.
pub fn explain(oracle: &mut impl Oracle, sum: &Sum, detail: Detail) -> Result<Explanation> {
    let Answer { outcome, grundy, score, remoteness } = answer(oracle, sum, detail.goal)?;
    let (parts, choices) = (vec![None; if sum.len() > 1 { sum.len() } else { 0 }], Vec::new());
    let mut explanation =
        Explanation { outcome, grundy, score, remoteness, listing: Listing::Cut, parts, choices, failure: None };
    match explanation.fill(oracle, sum, detail) {
        Err(failure @ Error::Rules(_)) => _ = explanation.failure.get_or_insert(failure),
        Err(error @ Error::Input(_)) => return Err(error),
        Ok(()) | Err(Error::Limit(_)) => {}
    }
    Ok(explanation)
}

impl Explanation {
    /// Adds what it can, the most useful first.
    fn fill(&mut self, oracle: &mut impl Oracle, sum: &Sum, detail: Detail) -> Result<()> {
        let moves;
        (self.listing, moves, self.failure) = moves_until_failure(oracle.solver(), sum, detail.moves)?;
        // After a loss every move loses, and without a Grundy value here there is none worth finding there.
        let forced = Some(self.outcome).filter(|&outcome| outcome == Outcome::Loss);
        let goal = if detail.goal == Goal::Grundy && self.grundy.is_none() { Goal::Wins } else { detail.goal };
        self.choices = moves.into_iter().map(|play| Choice::new(play, forced)).collect();
        if let Some(score) = self.score {
            return self.fill_scores(oracle, sum, score, detail.replies);
        }
        if self.outcome == Outcome::Win
            && let Some(play) = move_to(oracle, sum, Outcome::Loss, usize::MAX)?
        {
            self.choice_of(play).outcome = Some(Outcome::Win);
        }
        let work = side_work(oracle);
        let open =
            (0..self.choices.len()).filter(|&at| goal != Goal::Wins || self.choices[at].outcome.is_none()).collect();
        let values = if goal == Goal::Remoteness { None } else { PartValues::of(oracle, sum)? };
        let failure = share_out(oracle, open, work, |oracle, at| {
            let choice = &mut self.choices[at];
            let answer = match values.as_ref().map(|values| values.after(oracle, &choice.play)).transpose()?.flatten() {
                Some(value) => {
                    Answer { grundy: (goal == Goal::Grundy).then_some(value), ..Outcome::of(value != 0).into() }
                }
                None => answer(oracle, &choice.play.to, goal)?,
            };
            (choice.outcome, choice.grundy) = (Some(answer.outcome.opposite()), answer.grundy);
            choice.remoteness = answer.remoteness;
            Ok(())
        })?;
        self.failure = self.failure.take().or(failure);
        let losing = self.choices.iter_mut().filter(|choice| choice.outcome == Some(Outcome::Loss));
        for choice in losing.take(detail.replies) {
            choice.reply = move_to(oracle, &choice.play.to, Outcome::Loss, REPLY_MOVES)?;
        }
        share_out(oracle, (0..self.parts.len()).collect(), work / 8, |oracle, at| {
            self.parts[at] = Some(answer(oracle, &sum[at].clone().into(), Goal::Grundy)?);
            Ok(())
        })?;
        Ok(())
    }

    fn fill_scores(&mut self, oracle: &mut impl Oracle, sum: &Sum, score: i64, replies: usize) -> Result<()> {
        if let Some(play) = points::best_move(oracle, sum)? {
            self.choice_of(play).set_score(score.into());
        }
        let work = side_work(oracle);
        let failure = share_out(oracle, (0..self.choices.len()).collect(), work, |oracle, at| {
            let choice = &mut self.choices[at];
            choice.set_score(points::worth(oracle, choice.play.points, &choice.play.to)?);
            Ok(())
        })?;
        self.failure = self.failure.take().or(failure);
        let worse = self.choices.iter_mut().filter(|choice| choice.score.is_some_and(|worth| worth < score));
        for choice in worse.take(replies) {
            choice.reply = points::best_move(oracle, &choice.play.to)?;
        }
        Ok(())
    }

    /// The choice of this move, which is added if the listing stopped short of it.
    fn choice_of(&mut self, play: Move) -> &mut Choice {
        // Trees are equal whatever their labels, but their text is not.
        let text = play.to.to_string();
        let is_same = |other: &Move| other.to == play.to && other.points == play.points && other.to.to_string() == text;
        let at = self.choices.iter().position(|choice| is_same(&choice.play)).unwrap_or(self.choices.len());
        if at == self.choices.len() {
            self.choices.push(Choice::new(play, None));
        }
        &mut self.choices[at]
    }
}

fn side_work(oracle: &mut impl Oracle) -> u64 {
    SIDE_WORK + SIDE_FACTOR * oracle.solver().work()
}

/// Shares `work` among the `open` questions in ever larger turns, so that the easy ones are answered whatever the
/// others do. Returns the first failure of the rules.
fn share_out<O: Oracle>(
    oracle: &mut O,
    mut open: Vec<usize>,
    work: u64,
    mut ask: impl FnMut(&mut O, usize) -> Result<()>,
) -> Result<Option<Error>> {
    let (end, mut failure) = (oracle.solver().work() + work, None);
    for turn in [0, work >> 12, work >> 8, work >> 4, work] {
        for at in std::mem::take(&mut open) {
            oracle.solver().budget().check()?;
            let left = end.saturating_sub(oracle.solver().work());
            match within(oracle, turn.min(left), |oracle| ask(oracle, at)) {
                Ok(Some(())) => {}
                Ok(None) => open.push(at),
                Err(error @ Error::Rules(_)) => failure = failure.or(Some(error)),
                Err(error) => return Err(error),
            }
        }
    }
    Ok(failure)
}
