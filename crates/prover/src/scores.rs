//! What makes a law of the score true, by induction on a game that ends.
//!
//! A move is worth its points less the score of what it leaves. The law is the score if no move is worth more than it
//! says, and some move is worth as much. A game with draws is the same, with no points on the way and 1, 0 or -1 at
//! the end.

use itertools::Itertools;
use lastmove_game::Span;
use lastmove_reader::Clause;
use lastmove_terms::{Decider, Formula, Symbolic, Term};

use crate::Section;
use crate::domain::{Choices, exclude, exclude_by_choices};
use crate::editorial::{MOST_KINDS, SHORT};
use crate::model::Model;
use crate::unproved::Result;

const DOES_BETTER: &str = "this move may do better than the law says";
const FALLS_SHORT: &str = "there may be no move that does as well as the law says";
const WRONG_END: &str = "the law may be wrong where no move is left";

pub fn of_outcome(wins: bool) -> Term {
    Term::from(if wins { 1 } else { -1 })
}

/// The score of a player who has no move.
pub fn at_end(model: &Model) -> Term {
    if model.is_for_points { 0.into() } else { of_outcome(model.misere) }
}

/// The score of what a move or `start` leaves: one position, or `END`.
pub fn of_parts(model: &Model, score: &Term, parts: &[Vec<Term>]) -> Term {
    parts.first().map_or_else(|| at_end(model), |words| score.at(words))
}

fn worth(model: &Model, score: &Term, clause: &Clause) -> Term {
    &clause.points - of_parts(model, score, &clause.parts)
}

/// That a move of the clause is worth all that the law says.
pub fn attains(model: &Model, score: &Term, clause: &Clause) -> Formula {
    Formula::ge(worth(model, score, clause), score)
}

/// Shows that the law, which already agrees with `result`, is the score wherever play goes on. It gives the choices
/// that the best move took.
pub fn discharge(model: &Model, playing: &Formula, score: &Term, decider: &mut Decider) -> Result<Choices> {
    let (layout, clauses, nowhere) = (&model.layout, &model.rules.clauses, Span::default());
    for clause in clauses {
        let does_better = clause.exists(Formula::gt(worth(model, score, clause), score));
        exclude(decider, layout, &(playing.clone() & does_better), clause.span, DOES_BETTER)?;
    }
    let can_move = model.can_move();
    let is_wrong_at_end = playing.clone() & Formula::unequal(score, at_end(model)) & !&can_move;
    exclude(decider, layout, &is_wrong_at_end, nowhere, WRONG_END)?;

    let best_moves = clauses.iter().map(|clause| clause.exists(attains(model, score, clause)));
    exclude_by_choices(decider, layout, &(playing.clone() & can_move & !Formula::any(best_moves)), nowhere, FALLS_SHORT)
}

/// The sentences that bring in the law.
pub fn invariant(model: &Model, law: &str) -> String {
    match model.is_for_points {
        true => format!("Give each position the score `{law}`, for the player to move."),
        false => format!("Give each position the outcome `{law}`, where 1 is a win, 0 a draw and -1 a loss."),
    }
}

/// The step that bounds each kind of move. `target` spells what a move leaves.
pub fn no_better_move(model: &Model, score: &Term, target: impl Fn(&[Vec<Term>]) -> String) -> Section {
    let heading = "Why no move does better";
    if !model.is_for_points {
        let text = "Every move from a loss leads to a win for the opponent, and no move from a draw leads to a loss.";
        return Section::new(heading, text);
    }
    let describe = |clause: &Clause| {
        let notation = model.notation();
        let (points, left) = (notation.term(&clause.points), notation.term(&of_parts(model, score, &clause.parts)));
        match &clause.parts[..] {
            [] => format!("The move that ends the game earns `{points}`."),
            parts if left.len() > SHORT => format!("A move to `{}` earns `{points}`.", target(parts)),
            parts => format!("A move to `{}` earns `{points}`, and leaves the opponent `{left}`.", target(parts)),
        }
    };
    let clauses = &model.rules.clauses;
    let moves = clauses.iter().filter(|_| clauses.len() <= MOST_KINDS).map(describe).unique().collect_vec();
    let text = "A move is worth what it earns, less the score that it leaves the opponent. That is never more than the \
                score before it";
    Section::new(heading, format!("{text}{}", if moves.is_empty() { "." } else { ":" })).listing(moves)
}
