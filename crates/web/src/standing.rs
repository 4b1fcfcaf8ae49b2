//! One position: who wins and with which moves, and the engine's move from it.

use std::time::Duration;

use lastmove_game::{Budget, Field, Goal, Position, Result, Sum, notation};
use lastmove_rules::{Entry, Game, Listing};
use lastmove_session::{Effect, Options, Request, Session};
use serde::{Deserialize, Serialize};

use crate::graph::Graph;
use crate::names::{Outcome, digits};
use crate::picture::{self, Picture};
use crate::target::{self, Target};

/// How many of the bad moves get their reply.
const REPLIES: usize = 20;
/// A law may say at once who wins where no search will find the Grundy value.
const TIME_FOR_GRUNDY: Duration = Duration::from_secs(3);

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

/// A move as the user has typed it: its description, or the position that it leads to.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Typed {
    #[serde(flatten)]
    at: At,
    typed: String,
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
    /// The position as a table would have it, if it is a question.
    cell: Option<String>,
    notes: Vec<String>,
    /// Beside an `answer`, there may be no opening.
    standing: Option<Standing>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Standing {
    text: String,
    parts: Vec<Picture>,
    graph: Option<Graph>,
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
    /// The part that is moved in.
    part: usize,
    ways: Vec<Way>,
    /// Whether each way only takes its cells away.
    cuts_out: bool,
    /// On a graph, the nodes at which something changes.
    nodes: Vec<String>,
    /// Where no cells tell the move: what the part becomes.
    grids: Option<Vec<Vec<String>>>,
}

/// One way to make a move on the grid of its part.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Way {
    /// The row and column of each cell that changes.
    cells: Vec<[usize; 2]>,
    /// For each part that is left, the matrix that takes a column and a row of its grid to those of the old one.
    placements: Vec<[i32; 6]>,
}

impl Way {
    fn of(way: &lastmove_session::Way) -> Self {
        let cells = way.cells.iter().map(|cell| [cell.row, cell.column]).collect();
        Self { cells, placements: way.placements.iter().map(|placement| placement.0).collect() }
    }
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
    /// `None` where there is no opening, or it was not settled.
    fn of(solution: &lastmove_session::Solution, fields: &[Field]) -> Result<Option<Self>> {
        let lastmove_session::Solution { verdict, opening, has_board, explanation, drawings, effects, network, .. } =
            solution;
        let (Some(sum), Some(answer)) = (opening, verdict.answer) else { return Ok(None) };
        let choices = explanation.as_ref().map_or(&[][..], |explanation| &explanation.choices);
        let plays: Vec<_> = choices.iter().map(|choice| &choice.play).collect();
        let choices = choices.iter().zip(target::assign(sum, fields, &plays)).zip(effects);
        let choices = choices.map(|((choice, targets), Effect { ways, cuts_out, nodes, after })| {
            Ok(Choice {
                play: Move::of(&choice.play)?,
                outcome: choice.outcome.map(Outcome::from),
                score: digits(choice.score),
                grundy: digits(choice.grundy),
                reply: choice.reply.as_ref().map(Move::of).transpose()?,
                targets,
                part: choice.play.part,
                ways: ways.iter().map(Way::of).collect(),
                cuts_out: *cuts_out,
                nodes: nodes.iter().map(i64::to_string).collect(),
                grids: after
                    .as_ref()
                    .filter(|_| ways.is_empty())
                    .map(|after| after.iter().map(picture::grid).collect()),
            })
        });
        // A file's own picture comes before ours.
        let network = network.as_ref().filter(|_| drawings.iter().all(Option::is_none));
        let graph = network.and_then(|network| Graph::of(network, sum, fields));
        // On a board, integers are places rather than heaps of stones.
        let stones = !has_board && graph.is_none();
        let part = |(part, drawing): (_, &Option<_>)| Picture::of(part, fields, drawing.as_ref(), stones);
        Ok(Some(Self {
            text: picture::text(sum)?,
            parts: sum.iter().zip(drawings).map(part).collect::<Result<_>>()?,
            graph,
            outcome: answer.outcome.into(),
            grundy: digits(answer.grundy),
            score: digits(answer.score),
            choices: choices.collect::<Result<_>>()?,
            cut: explanation.as_ref().is_none_or(|explanation| explanation.listing == Listing::Cut),
        }))
    }
}

pub fn solve(game: &Game, Details { at, grundy, replies }: Details, budget: &Budget) -> Result<Solution> {
    let (question, reached) = at.read(game)?;
    let replies = if replies { REPLIES } else { 0 };
    let request = Request {
        goal: Goal::grundy_if(grundy),
        replies,
        replies_if_cut: replies,
        draw: true,
        time_for_goal: Some(TIME_FOR_GRUNDY),
        ..Request::default()
    };
    let cell = match reached.as_deref() {
        None => Some(question.to_string()),
        Some([only]) if !game.has(Entry::Start) => Some(only.to_string()),
        Some(_) => None,
    };
    let mut session = Session::new(game, Options::default(), budget)?;
    let solution = match reached {
        Some(reached) => session.solve_reached(&question, reached, &request)?,
        None => session.solve(&question, &request)?,
    };
    let out_of_reach = (grundy && solution.goal != Goal::Grundy).then_some("the Grundy value is out of reach");
    Ok(Solution {
        standing: Standing::of(&solution, game.fields())?,
        notes: out_of_reach.into_iter().chain(session.picture_note()).map(String::from).collect(),
        printed: solution.verdict.printed,
        basis: solution.verdict.basis.name(),
        cell,
    })
}

pub fn typed(game: &Game, Typed { at, typed }: Typed, budget: &Budget) -> Result<Move> {
    let (question, reached) = at.read(game)?;
    Move::of(&Session::new(game, Options::default(), budget)?.typed_move(&question, reached, typed.trim())?)
}

pub fn reply(game: &Game, at: At, budget: &Budget) -> Result<Option<Move>> {
    let (question, reached) = at.read(game)?;
    let best = Session::new(game, Options::default(), budget)?.best_move(&question, reached)?;
    best.as_ref().map(Move::of).transpose()
}
