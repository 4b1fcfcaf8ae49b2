//! What makes a law true, by induction on a game that ends.

use lastmove_game::Span;
use lastmove_terms::{Decider, Formula, Function, Symbolic, Term, Var, natural_like};

use crate::Unproved;
use crate::claim::{Assertion, xor};
use crate::domain::{exclude, exclude_everywhere};
use crate::model::Model;
use crate::unproved::Result;

/// Whether a formula costs enough to be worth building once rather than for each move.
fn is_involved(formula: &Formula) -> bool {
    formula.exceeds(24) || formula.has(|factor| factor.is_compound() && factor.as_applied(Function::Mod).is_none())
}

/// Shows that the law, which already agrees with `result`, is true of the whole domain.
pub fn discharge(model: &Model, domain: &Formula, law: &Assertion, decider: &mut Decider) -> Result<()> {
    let playing = domain.clone() & !model.rules.over();
    match law {
        Assertion::Wins(wins) if is_involved(wins) => {
            let compiled = decider.compile(wins)?;
            outcomes(model, &playing, &compiled, decider)
        }
        Assertion::Wins(wins) => outcomes(model, &playing, wins, decider),
        Assertion::Tallies(tallies) if model.question.sequence.is_some() && model.layout.names.len() == 1 => {
            tallies.discharge(model, domain, decider)
        }
        Assertion::Tallies(_) => Err(Unproved::because("the law is about many heaps, and the game is not")),
        Assertion::Grundy(_) if model.misere => Err(Unproved::because("misère play has no Grundy values")),
        Assertion::Grundy(value) => {
            let reason = "a game in which `result` can return WIN has no Grundy values";
            exclude_everywhere(decider, model, domain, &model.rules.won, Span::default(), reason)?;
            values(model, &playing, value, decider)
        }
    }
}

fn outcomes(model: &Model, playing: &Formula, wins: &Formula, decider: &mut Decider) -> Result<()> {
    let (layout, law, nowhere) = (&model.layout, Assertion::Wins(wins.clone()), Span::default());
    let (losing, winning) = (playing.clone() & !wins, playing.clone() & wins.clone());
    let mut winning_moves = Vec::new();
    for clause in &model.rules.clauses {
        let sum = || Unproved::at(clause.span, "a game that splits needs a law for its Grundy values");
        let to_loss = clause.exists(!law.wins(&clause.parts, model.misere).ok_or_else(sum)?);
        let reason = "this move may lead from a position that the law calls lost to another";
        exclude(decider, layout, &(losing.clone() & to_loss.clone()), clause.span, reason)?;
        winning_moves.push(to_loss);
    }
    if model.misere {
        let reason = "the law may call a position lost in which no move is left, which misère play wins";
        exclude(decider, layout, &(losing & !model.can_move()), nowhere, reason)?;
        winning_moves.push(!model.can_move());
    }
    let reason = "a position that the law calls won may have no move to a lost one";
    exclude(decider, layout, &(winning & !Formula::any(winning_moves)), nowhere, reason)
}

fn values(model: &Model, playing: &Formula, value: &Term, decider: &mut Decider) -> Result<()> {
    let (layout, clauses, nowhere) = (&model.layout, &model.rules.clauses, Span::default());
    exclude(decider, layout, &(playing.clone() & Formula::lt(value, 0)), nowhere, "the law may give a negative value")?;
    for clause in clauses {
        let same = clause.exists(Formula::equal(xor(value, &clause.parts), value));
        exclude(
            decider,
            layout,
            &(playing.clone() & same),
            clause.span,
            "this move may keep the value that the law gives",
        )?;
    }
    let (smaller, natural) = natural_like(value, Var::fresh());
    let reached = clauses.iter().map(|clause| clause.exists(Formula::equal(xor(value, &clause.parts), &smaller)));
    let missed = playing.clone() & natural & Formula::lt(&smaller, value) & !Formula::any(reached);
    exclude(decider, layout, &missed, nowhere, "the moves may miss a value below the one that the law gives")
}
