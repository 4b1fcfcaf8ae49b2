//! Picks a position that is worth playing from.

use std::time::Duration;

use lastmove_game::{Budget, Error, Goal, Outcome, Position, Result, Value, notation};
use lastmove_rules::Game;
use lastmove_rules::catalog::{BUILT_INS, BuiltIn};
use lastmove_solve::{Detail, Questions, Region, Solver};

use crate::session::unless_limited;

/// Openings come from the smallest questions, as far as they can be solved at once and drawn.
const SIZE: u64 = 24;
const QUESTIONS: usize = 1500;
const TIME: Duration = Duration::from_millis(300);
const TRIES: usize = 60;
/// A game of this many moves, or with this many to choose from, is as good as any longer one.
const PLENTY: usize = 5;

/// What makes an opening good, most important first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Interest {
    length: usize,
    won: bool,
    can_be_lost: bool,
    no_empty_heap: bool,
    choices: usize,
}

/// The position of a built-in game that its documentation suggests.
pub fn example(game: &Game) -> Option<&'static str> {
    let is_this = |built_in: &&BuiltIn| built_in.text.lines().eq(game.source().text().lines());
    BUILT_INS.iter().find(is_this).map(|built_in| built_in.example)
}

/// A question that is worth playing from, as it is typed. A `seed` of zero prefers a built-in's own example.
pub fn suggest_opening(game: &Game, seed: u64, budget: &Budget) -> Result<String> {
    let mut solver = Solver::new(game, budget)?;
    if let Some(example) = example(game).filter(|_| seed == 0)
        && interest(&mut solver, &notation::position(example, game.question())?)?.length == PLENTY
    {
        return Ok(example.into());
    }

    let mut candidates = Vec::new();
    solver.set_budget(&budget.slice(Some(TIME)));
    unless_limited(quick_questions(&mut solver, &mut candidates))?;
    candidates.drain(..candidates.len() / 2);
    fastrand::Rng::with_seed(seed).shuffle(&mut candidates);

    let mut ranked = Vec::new();
    solver.set_budget(&budget.slice(Some(TIME)));
    let mut rank = |question| interest(&mut solver, question).map(|interest| ranked.push((interest, question)));
    unless_limited(candidates.iter().take(TRIES).try_for_each(&mut rank))?;
    let best = ranked.into_iter().max_by(|a, b| a.0.cmp(&b.0)).map(|best| best.1).or(candidates.first());
    best.map(Position::to_string).ok_or_else(|| Error::Input("no small position is settled: type one to play".into()))
}

fn quick_questions(solver: &mut Solver, solved: &mut Vec<Position>) -> Result<()> {
    for question in Questions::smallest_first(solver.game(), &Region::up_to(SIZE), solver.budget())?.take(QUESTIONS) {
        let question = question?;
        solver.outcome(&question)?;
        solved.push(question);
    }
    Ok(())
}

fn interest(solver: &mut Solver, question: &Position) -> Result<Interest> {
    let sum = solver.opening(question)?;
    let explanation = lastmove_solve::explain(solver, &sum, Detail { moves: 100, replies: 0, goal: Goal::Wins })?;
    Ok(Interest {
        length: lastmove_solve::line(solver, &sum, PLENTY)?.moves.len(),
        won: explanation.outcome == Outcome::Win,
        can_be_lost: explanation.winning_moves().count() < explanation.choices.len(),
        no_empty_heap: !sum.iter().any(has_an_empty_heap),
        choices: explanation.choices.len().min(PLENTY),
    })
}

/// Whether the position is all integers, as its fields or in its one tuple, and one of them is zero.
fn has_an_empty_heap(position: &Position) -> bool {
    let values = match &position[..] {
        [Value::Tuple(items)] => items,
        fields => fields,
    };
    values.iter().all(|value| matches!(value, Value::Int(_))) && values.contains(&Value::Int(0))
}
