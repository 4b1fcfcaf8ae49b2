//! What makes a law true, by induction on a game that ends.

use itertools::Itertools;
use lastmove_game::Span;
use lastmove_reader::Clause;
use lastmove_terms::{Decider, Formula, Function, Symbolic, Term, natural_like};

use crate::claim::{Assertion, xor};
use crate::domain::{Choices, exclude, exclude_by_choices, exclude_everywhere};
use crate::model::Model;
use crate::unproved::Result;
use crate::{Unproved, scores};

pub const ESCAPES: &str = "this move may lead from a position that the law calls lost to another";
pub const NO_MOVE_LEFT: &str = "the law may call a position lost in which no move is left, which misère play wins";
pub const NO_WINNING_MOVE: &str = "a position that the law calls won may have no move to a lost one";
pub const NEGATIVE_VALUE: &str = "the law may give a negative value";
pub const KEEPS_VALUE: &str = "this move may keep the value that the law gives";
pub const MISSES_VALUE: &str = "the moves may miss a value below the one that the law gives";
pub const MISERE_VALUES: &str = "misère play has no Grundy values";
pub const WIN_VALUES: &str = "a game in which `result` can return WIN has no Grundy values";
pub const MAY_DRAW: &str = "the game may end in a draw";
pub const MAY_NOT_END: &str = "the prover cannot show that play ends";

/// Whether a formula costs enough to be worth building once rather than for each move.
fn is_involved(formula: &Formula) -> bool {
    formula.exceeds(24) || formula.has(|factor| factor.is_compound() && factor.as_applied(Function::Mod).is_none())
}

/// Shows that the law, which already agrees with `result`, is true of the whole domain. It gives the choices that the
/// winning move took.
pub fn discharge(model: &Model, domain: &Formula, law: &Assertion, decider: &mut Decider) -> Result<Choices> {
    let playing = domain.clone() & !model.rules.over();
    let splits = model.rules.clauses.iter().any(|clause| clause.parts.len() > 1);
    if matches!(law, Assertion::Grundy(_)) || splits && matches!(law, Assertion::Wins(_)) {
        if model.misere {
            return Err(Unproved::because(MISERE_VALUES));
        }
        exclude_everywhere(decider, model, domain, &model.rules.won, Span::default(), WIN_VALUES)?;
    }
    match law {
        Assertion::Wins(wins) if is_involved(wins) => {
            let compiled = decider.compile(wins)?;
            outcomes(model, &playing, &compiled, decider)
        }
        Assertion::Wins(wins) => outcomes(model, &playing, wins, decider),
        Assertion::Tallies(tallies) if model.question.sequence.is_some() && model.layout.names.len() == 1 => {
            tallies.discharge(model, domain, decider).map(|()| Choices::new())
        }
        Assertion::Tallies(_) => Err(Unproved::because("the law is about many heaps, and the game is not")),
        Assertion::Score(score) => scores::discharge(model, &playing, score, decider),
        Assertion::Grundy(value) => {
            let clauses = &model.rules.clauses;
            match (values(model, &playing, value, clauses, decider), independent_terms(value, clauses)) {
                (Err(Unproved::Stuck { .. }), Some(terms)) => {
                    terms.iter().map(|(term, own)| values(model, &playing, term, own, decider)).flatten_ok().collect()
                }
                (whole, _) => whole,
            }
        }
    }
}

/// The terms of an xor, each with the clauses that change it, if each clause changes exactly one.
///
/// Then it is enough that each term is the Grundy value under its own clauses, by the argument of Sprague and Grundy.
pub fn independent_terms(value: &Term, clauses: &[Clause]) -> Option<Vec<(Term, Vec<Clause>)>> {
    fn operands(value: &Term) -> Vec<&Term> {
        value.as_applied(Function::Xor).map_or_else(|| vec![value], |pair| pair.iter().flat_map(operands).collect())
    }
    let mut terms = operands(value).into_iter().map(|term| (term.clone(), Vec::new())).collect_vec();
    for clause in clauses {
        let [after] = &clause.parts[..] else { return None };
        terms.iter_mut().filter(|(term, _)| term.at(after) != *term).exactly_one().ok()?.1.push(clause.clone());
    }
    (terms.len() > 1).then_some(terms)
}

fn outcomes(model: &Model, playing: &Formula, wins: &Formula, decider: &mut Decider) -> Result<Choices> {
    let (layout, law, nowhere) = (&model.layout, Assertion::Wins(wins.clone()), Span::default());
    let (losing, winning) = (playing.clone() & !wins, playing.clone() & wins.clone());
    let mut winning_moves = Vec::new();
    for clause in &model.rules.clauses {
        let escape = clause.exists(!law.surely_wins(&clause.parts, model.misere));
        exclude(decider, layout, &(losing.clone() & escape), clause.span, ESCAPES)?;
        winning_moves.push(clause.exists(law.surely_loses(&clause.parts, model.misere)));
    }
    if model.misere {
        exclude(decider, layout, &(losing & !model.can_move()), nowhere, NO_MOVE_LEFT)?;
        winning_moves.push(!model.can_move());
    }
    exclude_by_choices(decider, layout, &(winning & !Formula::any(winning_moves)), nowhere, NO_WINNING_MOVE)
}

fn values(
    model: &Model,
    playing: &Formula,
    value: &Term,
    clauses: &[Clause],
    decider: &mut Decider,
) -> Result<Choices> {
    let (layout, nowhere) = (&model.layout, Span::default());
    exclude(decider, layout, &(playing.clone() & Formula::lt(value, 0)), nowhere, NEGATIVE_VALUE)?;
    for clause in clauses {
        let same = clause.exists(Formula::equal(xor(value, &clause.parts), value));
        exclude(decider, layout, &(playing.clone() & same), clause.span, KEEPS_VALUE)?;
    }
    let (smaller, natural) = natural_like(value, model.smaller);
    let reached = clauses.iter().map(|clause| clause.exists(Formula::equal(xor(value, &clause.parts), &smaller)));
    let missed = playing.clone() & natural & Formula::lt(&smaller, value) & !Formula::any(reached);
    exclude_by_choices(decider, layout, &missed, nowhere, MISSES_VALUE)
}
