//! A game between a person and perfect play.

use std::time::Duration;

use lastmove_game::{Budget, Goal, Limit, Outcome, Position, Result, Sum};
use lastmove_laws::Engine;
use lastmove_rules::{Game, Listing};
use lastmove_solve::{Move, Oracle};

use crate::{Drawing, Restate, Session};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    User,
    Computer,
}

/// How the whole game ends for one side, with perfect play from some point on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prospect {
    pub outcome: Outcome,
    /// In a game for points, that side's less the other's, from the first move to the last.
    pub lead: Option<i128>,
}

/// The points that each side has earned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub user: i128,
    pub computer: i128,
}

impl Totals {
    fn add(&mut self, side: Side, points: i64) {
        match side {
            Side::User => self.user += i128::from(points),
            Side::Computer => self.computer += i128::from(points),
        }
    }
}

/// The best that the player to move can do.
#[derive(Clone, Debug)]
pub struct Hint {
    pub play: Move,
    pub prospect: Prospect,
}

/// A move of the user's that made their prospect worse.
#[derive(Clone, Debug)]
pub struct Mistake {
    /// How many moves came before it.
    pub index: usize,
    pub from: Sum,
    pub played: Move,
    pub better: Move,
    pub before: Prospect,
    pub after: Prospect,
}

pub struct Match {
    session: Session,
    budget: Budget,
    time_a_move: Option<Duration>,
    question: Position,
    opening: Sum,
    first: Side,
    played: Vec<Move>,
}

impl Match {
    /// Each piece of thinking gets a slice of `budget` that lasts `time_a_move`.
    pub fn new(
        mut session: Session,
        question: &Position,
        first: Side,
        budget: &Budget,
        time_a_move: Option<Duration>,
    ) -> Result<Self> {
        session.check_valid(question)?;
        let opening = session.open_for_play(question)?;
        let (budget, question) = (budget.clone(), question.clone());
        Ok(Self { session, budget, time_a_move, question, opening, first, played: Vec::new() })
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn game(&self) -> &Game {
        self.session.game()
    }

    /// The question, if its `start` has stored a board.
    pub fn board(&self) -> Option<&Position> {
        self.session.engine.has_board().then_some(&self.question)
    }

    pub fn played(&self) -> &[Move] {
        &self.played
    }

    pub fn position(&self) -> &Sum {
        self.position_after(self.played.len())
    }

    /// Each part of the position, where it can be drawn.
    pub fn drawings(&mut self) -> Vec<Option<Drawing>> {
        let now = self.position().clone();
        self.session.set_budget(&self.budget);
        self.session.draw_parts(&now)
    }

    pub fn to_move(&self) -> Side {
        self.mover(self.played.len())
    }

    /// The points of the moves so far and, once the game is over, those that its `result` gives.
    pub fn totals(&mut self) -> Result<Totals> {
        let mut totals = self.earned(self.played.len());
        if self.game().scores() && self.moves(1)?.1.is_empty() {
            let now = self.position().clone();
            totals.add(self.to_move(), self.think().score_of(&now)?);
        }
        Ok(totals)
    }

    /// At most `limit` of the moves that can be made now. There are none once the game is over.
    pub fn moves(&mut self, limit: usize) -> Result<(Listing, Vec<Move>)> {
        let now = self.position().clone();
        let (listing, mut moves) = lastmove_solve::moves(self.think().solver(), &now, limit)?;
        self.session.describe(&now, &mut moves);
        Ok((listing, moves))
    }

    /// Makes a move that [`Match::moves`] or [`Match::best_move`] has given.
    pub fn play(&mut self, play: Move) {
        self.played.push(play);
    }

    /// Takes back the user's last move and the reply to it. It is false if they have made none.
    pub fn undo(&mut self) -> bool {
        let last = (0..self.played.len()).rfind(|&index| self.mover(index) == Side::User);
        last.inspect(|&index| self.played.truncate(index)).is_some()
    }

    pub fn best_move(&mut self) -> Result<Move> {
        self.best_move_after(self.played.len())
    }

    pub fn hint(&mut self) -> Result<Hint> {
        Ok(Hint { prospect: self.prospect(self.played.len(), self.to_move())?, play: self.best_move()? })
    }

    /// How the game ends for the user if both play perfectly from here on, as they do once it is over.
    pub fn ending(&mut self) -> Result<Prospect> {
        self.prospect(self.played.len(), Side::User)
    }

    /// The user's mistakes so far, in order.
    pub fn mistakes(&mut self) -> Result<Vec<Mistake>> {
        let mut mistakes = Vec::new();
        for index in (usize::from(self.first == Side::Computer)..self.played.len()).step_by(2) {
            let (before, after) = (self.prospect(index, Side::User)?, self.prospect(index + 1, Side::User)?);
            if before != after {
                let (from, played) = (self.position_after(index).clone(), self.played[index].clone());
                mistakes.push(Mistake { index, from, played, better: self.best_move_after(index)?, before, after });
            }
        }
        Ok(mistakes)
    }

    /// A move as it should be shown, and no longer one to play.
    pub fn restated(&mut self, play: &Move) -> Result<Move> {
        let (mut play, had_board) = (play.clone(), self.board().is_some());
        self.session.set_budget(&self.budget);
        self.session.restate(&mut play, Restate::InPlace);
        // The question that was tried for size may have a board where this one has none.
        if self.board().is_some() != had_board {
            self.session.engine.opening(&self.question)?;
        }
        Ok(play)
    }

    fn position_after(&self, moves: usize) -> &Sum {
        self.played[..moves].last().map_or(&self.opening, |play| &play.to)
    }

    fn mover(&self, index: usize) -> Side {
        if (self.first == Side::User) == index.is_multiple_of(2) { Side::User } else { Side::Computer }
    }

    fn best_move_after(&mut self, moves: usize) -> Result<Move> {
        let from = self.position_after(moves).clone();
        let mut best = lastmove_solve::best_move(self.think(), &from)?;
        self.session.describe(&from, best.as_mut_slice());
        Ok(best.ok_or(Limit::Work)?)
    }

    fn earned(&self, moves: usize) -> Totals {
        let mut totals = Totals::default();
        for (index, play) in self.played[..moves].iter().enumerate() {
            totals.add(self.mover(index), play.points);
        }
        totals
    }

    fn prospect(&mut self, moves: usize, side: Side) -> Result<Prospect> {
        let (from, mover) = (self.position_after(moves).clone(), self.mover(moves));
        let answer = lastmove_solve::answer(self.think(), &from, Goal::Wins)?;
        let Some(score) = answer.score else {
            let outcome = if mover == side { answer.outcome } else { answer.outcome.opposite() };
            return Ok(Prospect { outcome, lead: None });
        };
        let mut totals = self.earned(moves);
        totals.add(mover, score);
        let lead = if side == Side::User { totals.user - totals.computer } else { totals.computer - totals.user };
        Ok(Prospect { outcome: Outcome::of_score(lead.signum() as i64), lead: Some(lead) })
    }

    /// The engine, with its clock started afresh.
    fn think(&mut self) -> &mut Engine {
        self.session.set_budget(&self.budget.slice(self.time_a_move));
        &mut self.session.engine
    }
}
