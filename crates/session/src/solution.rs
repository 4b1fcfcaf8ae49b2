//! One question, answered and explained.
//!
//! The answer has the whole budget. Its explanation comes second, and a limit there takes nothing from the answer: one
//! move can settle a position whose other moves are out of reach.

use std::time::{Duration, Instant};

use lastmove_game::{Error, Goal, Outcome, Position, Result, Sum};
use lastmove_rules::{Entry, Listing};
use lastmove_solve::{Detail, Explanation, Line, Move, Oracle};
use tracing::info;

use crate::drawing::Sheets;
use crate::session::unless_limited;
use crate::verdict::goal_in;
use crate::{Drawing, Effect, Network, Restate, Session, Topic, Verdict, typed_move};

/// Where the budget sets no time, an explanation may take this long, and [`PATIENCE_FACTOR`] times as long as the
/// answer did.
const PATIENCE: Duration = Duration::from_secs(3);
const PATIENCE_FACTOR: u32 = 20;
/// The most moves that are judged when all are asked for.
const ALL_MOVES: usize = 1_000_000;
/// The most moves of a whole line of play.
const LONGEST_LINE: usize = 10_000;

/// How much [`Session::solve`] works out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    pub goal: Goal,
    /// Judges up to a million moves, however long it takes, and not only the first thousand.
    pub all_moves: bool,
    /// How many of the losing moves get the reply that beats them.
    pub replies: usize,
    /// The same, where there are too many moves to list.
    pub replies_if_cut: usize,
    /// Plays the game out, however long it takes.
    pub whole_line: bool,
    /// Otherwise, how many moves of perfect play to give if they come quickly.
    pub line_start: usize,
    pub restate: Restate,
    /// Draws the position, and tells moves by the cells that they change.
    pub draw: bool,
    /// Where it is set, `goal` gets only this long, and the solution then says no more than who wins.
    pub time_for_goal: Option<Duration>,
}

/// All that was found out about one position.
#[derive(Clone, Debug)]
pub struct Solution {
    pub verdict: Verdict,
    /// What the verdict's `answer` and the explanation speak of.
    pub goal: Goal,
    /// The law that answers in this game, and its text.
    pub law: Option<(Goal, String)>,
    /// What play starts from. A file with an `answer` need not give anything.
    pub opening: Option<Sum>,
    /// Whether `start` has stored a board, without which the positions mean little.
    pub has_board: bool,
    /// `None` where a limit came first, as for `line`.
    pub explanation: Option<Explanation>,
    pub line: Option<Line>,
    /// If they were asked for: one for each part of the opening, and one for each choice of the explanation.
    pub drawings: Vec<Option<Drawing>>,
    pub effects: Vec<Effect>,
    /// With the drawings, the graph that the game is played on.
    pub network: Option<Network>,
}

impl Solution {
    pub fn winning_moves(&self) -> impl Iterator<Item = &Move> {
        self.explanation.iter().flat_map(Explanation::winning_moves)
    }

    /// Whether every move was listed and settled.
    pub fn has_all_moves(&self) -> bool {
        self.explanation.as_ref().is_some_and(|Explanation { listing, choices, .. }| {
            *listing != Listing::Cut && choices.iter().all(|choice| choice.outcome.is_some())
        })
    }

    /// Whether no move wins but those of [`Solution::winning_moves`].
    pub fn has_all_winning_moves(&self) -> bool {
        self.verdict.outcome().is_some_and(|outcome| outcome != Outcome::Win) || self.has_all_moves()
    }
}

impl Session {
    /// Answers a question, and says with which moves. It is an `Error::Limit` only if the answer itself is unknown.
    pub fn solve(&mut self, question: &Position, request: &Request) -> Result<Solution> {
        self.check_valid(question)?;
        let request = &self.within_reach(request, |session, goal| session.engine.answer(question, goal).map(drop))?;
        let (started, topic) = (Instant::now(), Topic::of(self.game(), request.goal)?);
        let mut verdict = self.ask(question, topic)?;
        if topic != Topic::Printed && self.game().has(Entry::Answer) {
            let Verdict { printed, basis, .. } = self.ask(question, Topic::Printed)?;
            (verdict.printed, verdict.basis) = (printed, verdict.basis.max(basis));
        }
        let opening = self.engine.solver().open(question)?;
        if let Some(opening) = opening.as_ref().filter(|_| request.draw) {
            self.look_at(question, opening);
        }
        self.explain(verdict, opening, started, request)
    }

    /// The same for any number of questions that are played side by side.
    pub fn solve_sum(&mut self, questions: &[Position], request: &Request) -> Result<Solution> {
        if let [only] = questions {
            return self.solve(only, request);
        }
        let opening = self.joint_opening(questions)?;
        let solution = self.solve_from(opening, request)?;
        Ok(Solution { law: self.law(Goal::Grundy), ..solution })
    }

    /// The same for a position that play has `reached` from a question, on that question's board.
    pub fn solve_reached(&mut self, question: &Position, reached: Sum, request: &Request) -> Result<Solution> {
        self.open_for_play(question)?;
        self.solve_from(reached, request)
    }

    fn solve_from(&mut self, reached: Sum, request: &Request) -> Result<Solution> {
        let ask = |session: &mut Self, goal| lastmove_solve::answer(&mut session.engine, &reached, goal).map(drop);
        let request = &self.within_reach(request, ask)?;
        let (started, goal) = (Instant::now(), goal_in(self.game(), request.goal)?);
        self.engine.reset_basis();
        let answer = lastmove_solve::answer(&mut self.engine, &reached, goal)?;
        self.explain(Verdict::of(answer, self.engine.basis()), Some(reached), started, request)
    }

    /// Where play stands. The question is opened in any case, since that sets up its board.
    fn play_from(&mut self, question: &Position, reached: Option<Sum>) -> Result<Sum> {
        let opening = self.open_for_play(question)?;
        Ok(reached.unwrap_or(opening))
    }

    /// A move of perfect play from a question, or from where play has `reached` since. `None` if the game is over.
    pub fn best_move(&mut self, question: &Position, reached: Option<Sum>) -> Result<Option<Move>> {
        let from = self.play_from(question, reached)?;
        let mut best = lastmove_solve::best_move(&mut self.engine, &from)?;
        self.describe(&from, best.as_mut_slice());
        Ok(best)
    }

    /// The move from there that a user's words mean: see [`typed_move`]. It is an `Error::Input` if there is none.
    pub fn typed_move(&mut self, question: &Position, reached: Option<Sum>, typed: &str) -> Result<Move> {
        let from = self.play_from(question, reached)?;
        let (listing, mut moves) = lastmove_solve::moves(self.engine.solver(), &from, ALL_MOVES)?;
        let listed = moves.len();
        if listing == Listing::Cut {
            moves.extend(unless_limited(lastmove_solve::best_move(&mut self.engine, &from))?.flatten());
        }
        self.describe(&from, &mut moves);
        typed_move(typed, &moves, self.game().fields()).cloned().map_err(|problem| match listing {
            Listing::Cut => Error::Input(format!("{problem} Only the first {listed} moves and the best were tried.")),
            _ => Error::Input(problem),
        })
    }

    /// The opening of a question, on whose board and graph the moves that follow are told.
    pub(crate) fn open_for_play(&mut self, question: &Position) -> Result<Sum> {
        let opening = self.engine.opening(question)?;
        self.look_at(question, &opening);
        Ok(opening)
    }

    /// Tells moves by the cells or tokens that they change, where the position is drawn as a grid or on a graph.
    pub(crate) fn describe(&mut self, from: &Sum, moves: &mut [Move]) {
        if self.draw_parts(from).iter().any(Option::is_some) || self.drawing_state.network.is_some() {
            moves.iter_mut().for_each(|play| drop(self.effect(from, play)));
        }
    }

    /// The request, or one for who wins if `ask` does not reach its goal in the time that it allows for that.
    fn within_reach(&mut self, request: &Request, ask: impl FnOnce(&mut Self, Goal) -> Result<()>) -> Result<Request> {
        if request.time_for_goal.is_none() || request.goal == Goal::Wins {
            return Ok(*request);
        }
        let slice = self.budget().slice(request.time_for_goal);
        if unless_limited(self.within(&slice, |session| ask(session, request.goal)))?.is_some() {
            return Ok(*request);
        }
        self.engine.solver().forget();
        Ok(Request { goal: Goal::Wins, ..*request })
    }

    /// The law that answers for `goal`, or else one that answers for anything.
    pub(crate) fn law(&self, goal: Goal) -> Option<(Goal, String)> {
        let mut goals = [goal, Goal::Wins, Goal::Grundy, Goal::Score].into_iter();
        goals.find_map(|goal| Some((goal, self.engine.law(goal)?.to_owned())))
    }

    fn explain(
        &mut self,
        verdict: Verdict,
        opening: Option<Sum>,
        started: Instant,
        request: &Request,
    ) -> Result<Solution> {
        let (goal, has_board) = (goal_in(self.game(), request.goal)?, self.engine.has_board());
        let mut solution = Solution {
            verdict,
            goal,
            law: None,
            opening: None,
            has_board,
            explanation: None,
            line: None,
            drawings: Vec::new(),
            effects: Vec::new(),
            network: self.drawing_state.network.clone().filter(|_| request.draw),
        };
        if let Some(sum) = &opening {
            info!(target: "lastmove", "the answer is known (basis: {}); judging the moves", solution.verdict.basis.name());
            self.engine.reset_basis();
            let is_hurried = !self.budget().has_time_limit() && !request.all_moves;
            let patience = is_hurried.then(|| PATIENCE + PATIENCE_FACTOR * started.elapsed());
            let added = self.add_moves(&mut solution, sum, patience, request);
            // A file's `answer` stands even if its opening is one that cannot be played from.
            if solution.verdict.answer.is_some() {
                added?;
            }
            solution.verdict.basis = solution.verdict.basis.max(self.engine.basis());
        }
        Ok(Solution { law: self.law(goal), opening, ..solution })
    }

    fn add_moves(
        &mut self,
        solution: &mut Solution,
        sum: &Sum,
        patience: Option<Duration>,
        request: &Request,
    ) -> Result<()> {
        let (Solution { verdict, goal, explanation, line, drawings, effects, .. }, slice) =
            (solution, self.budget().slice(patience));
        self.within(&slice, |session| -> Result<()> {
            if verdict.answer.is_none() {
                verdict.answer = Some(lastmove_solve::answer(&mut session.engine, sum, *goal)?);
            }
            *explanation = unless_limited(session.judge_moves(sum, *goal, request))?;
            if !request.whole_line && request.line_start > 0 {
                *line = unless_limited(lastmove_solve::line(&mut session.engine, sum, request.line_start))?;
            }
            Ok(())
        })?;
        if request.whole_line {
            *line = unless_limited(lastmove_solve::line(&mut self.engine, sum, LONGEST_LINE))?;
        }

        if request.draw {
            *drawings = self.draw_parts(sum);
            for choice in explanation.iter_mut().flat_map(|explanation| &mut explanation.choices) {
                let (mut sheets, effect) = (Sheets::of(drawings), self.effect(sum, &mut choice.play));
                sheets.follow(&mut choice.play, &effect);
                effects.push(effect);
                if let Some(reply) = &mut choice.reply {
                    let effect = self.effect(&choice.play.to, reply);
                    sheets.follow(reply, &effect);
                }
            }
            let (mut from, mut sheets) = (sum, Sheets::of(drawings));
            for play in line.iter_mut().flat_map(|line| &mut line.moves) {
                let effect = self.effect(from, play);
                sheets.follow(play, &effect);
                from = &play.to;
            }
        }
        for choice in explanation.iter_mut().flat_map(|explanation| &mut explanation.choices) {
            self.restate(&mut choice.play, request.restate);
            choice.reply.iter_mut().for_each(|reply| self.restate(reply, request.restate));
        }
        for play in line.iter_mut().flat_map(|line| &mut line.moves) {
            self.restate(play, request.restate);
        }
        Ok(())
    }

    fn judge_moves(&mut self, sum: &Sum, goal: Goal, request: &Request) -> Result<Explanation> {
        let moves = if request.all_moves { ALL_MOVES } else { Detail::default().moves };
        // Rules that fail as they list the moves are for the explanation to report.
        let is_cut = request.replies != request.replies_if_cut
            && !lastmove_solve::moves(self.engine.solver(), sum, moves)
                .is_ok_and(|(listing, _)| listing != Listing::Cut);
        let replies = if is_cut { request.replies_if_cut } else { request.replies };
        lastmove_solve::explain(&mut self.engine, sum, Detail { moves, replies, goal })
    }
}
