//! One position: who wins and with which moves, and the engine's move from it.

use lastmove_game::{Answer, Budget, Field, Goal, Position, Result, Sum, notation};
use lastmove_rules::{Game, Listing};
use lastmove_session::{Explanation, Options, Request, Session};
use serde::{Deserialize, Serialize};

use crate::names::{Outcome, digits};
use crate::picture::{self, Picture};
use crate::target::{self, Target};

/// How many of the bad moves get their reply.
const REPLIES: usize = 20;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ExplainDetails"))]
pub struct Details {
    #[serde(flatten)]
    at: At,
    #[serde(default)]
    grundy: bool,
    /// Whether losing moves get the reply that beats them.
    #[serde(default)]
    replies: bool,
}

/// A position.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct At {
    /// As the user writes it, in the fields of `start`. It also gives the board.
    question: String,
    /// Where play has got to since, as an earlier answer gave it, in the fields of `moves`.
    #[cfg_attr(test, ts(optional))]
    parts: Option<Vec<String>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Solution {
    /// The lines of the file's `answer`.
    printed: Option<Vec<String>>,
    basis: &'static str,
    /// Beside an `answer`, there may be no opening.
    standing: Option<Standing>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Standing {
    text: String,
    parts: Vec<Picture>,
    outcome: Outcome,
    grundy: Option<String>,
    score: Option<String>,
    choices: Vec<Choice>,
    /// Whether there are more moves than `choices`.
    cut: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Move {
    description: String,
    text: String,
    parts: Vec<String>,
    /// What the move earns, if anything.
    points: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Choice {
    #[serde(flatten)]
    play: Move,
    /// For the player who makes the move, as is the score.
    outcome: Option<Outcome>,
    score: Option<String>,
    grundy: Option<String>,
    reply: Option<Move>,
    targets: Vec<Target>,
}

impl At {
    fn read(&self, game: &Game) -> Result<(Position, Option<Sum>)> {
        let part = |text: &String| notation::position(text, game.fields());
        let reached = self.parts.as_ref().map(|parts| parts.iter().map(part).collect::<Result<_>>().map(Sum));
        let (question, reached) = (notation::position(&self.question, game.question())?, reached.transpose()?);
        picture::text(&question)?;
        reached.as_ref().map(picture::text).transpose()?;
        Ok((question, reached))
    }
}

impl Move {
    fn of(play: &lastmove_session::Move) -> Result<Self> {
        let (text, parts) = (picture::text(&play.to)?, play.to.iter().map(ToString::to_string).collect());
        let points = digits((play.points != 0).then_some(play.points));
        Ok(Self { description: play.description.clone(), text, parts, points })
    }
}

impl Standing {
    fn of(
        sum: &Sum,
        answer: Answer,
        explanation: Option<&Explanation>,
        fields: &[Field],
        has_board: bool,
    ) -> Result<Self> {
        let choices = explanation.map_or(&[][..], |explanation| &explanation.choices);
        let plays: Vec<_> = choices.iter().map(|choice| &choice.play).collect();
        // On a board, integers are places rather than heaps of stones.
        let (targets, parts) = match has_board {
            true => (vec![Vec::new(); plays.len()], sum.iter().map(Picture::plain).collect::<Result<_>>()?),
            false => {
                let parts = sum.iter().map(|part| Picture::of(part, fields)).collect::<Result<_>>()?;
                (target::assign(sum, fields, &plays), parts)
            }
        };
        let choices = choices.iter().zip(targets).map(|(choice, targets)| {
            Ok(Choice {
                play: Move::of(&choice.play)?,
                outcome: choice.outcome.map(Outcome::from),
                score: digits(choice.score),
                grundy: digits(choice.grundy),
                reply: choice.reply.as_ref().map(Move::of).transpose()?,
                targets,
            })
        });
        Ok(Self {
            text: picture::text(sum)?,
            parts,
            outcome: answer.outcome.into(),
            grundy: digits(answer.grundy),
            score: digits(answer.score),
            choices: choices.collect::<Result<_>>()?,
            cut: explanation.is_none_or(|explanation| explanation.listing == Listing::Cut),
        })
    }
}

pub fn solve(game: &Game, Details { at, grundy, replies }: Details, budget: &Budget) -> Result<Solution> {
    let (question, reached) = at.read(game)?;
    let replies = if replies { REPLIES } else { 0 };
    let request = Request { goal: Goal::grundy_if(grundy), replies, replies_if_cut: replies, ..Request::default() };
    let mut session = Session::new(game, Options::default(), budget)?;
    let lastmove_session::Solution { verdict, opening, has_board, explanation, .. } = match reached {
        Some(reached) => session.solve_reached(&question, reached, &request)?,
        None => session.solve(&question, &request)?,
    };
    let standing = |(sum, answer)| Standing::of(&sum, answer, explanation.as_ref(), game.fields(), has_board);
    let standing = opening.zip(verdict.answer).map(standing).transpose()?;
    Ok(Solution { printed: verdict.printed, basis: verdict.basis.name(), standing })
}

pub fn reply(game: &Game, at: At, budget: &Budget) -> Result<Option<Move>> {
    let (question, reached) = at.read(game)?;
    let best = Session::new(game, Options::default(), budget)?.best_move(&question, reached)?;
    best.as_ref().map(Move::of).transpose()
}
