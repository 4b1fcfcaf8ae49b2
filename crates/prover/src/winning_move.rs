//! A winning move from one given position, however many moves it has. In a game for points it is a best move.

use std::ops::ControlFlow;

use itertools::Itertools;
use lastmove_game::{Budget, Kind, Position, Sum, Value};
use lastmove_reader::{Clause, SequenceField};
use lastmove_terms::{Assignment, Binder, Decider, Formula, Term, Var};

use crate::claim::{Assertion, xor};
use crate::proof::Established;
use crate::scores;
use crate::strategy::{Pick, guesses};

/// A way to look for a move.
#[derive(Clone, Copy)]
enum Method {
    Guess,
    /// Lists this many moves.
    List(usize),
    Automata,
}

/// No 64-bit number has more divisors than the last method lists.
const METHODS: [Method; 4] = [Method::Guess, Method::List(2_000), Method::Automata, Method::List(200_000)];

/// Values of the clause's variables for a move that satisfies `goal`. That is about `words`: those of the position,
/// and then the value to move to or the tallies.
fn choose(
    theorem: &Established,
    clause: &Clause,
    words: &[i128],
    goal: Formula,
    method: Method,
    budget: &Budget,
) -> Option<Assignment> {
    let mut at = Assignment::new(words);
    match (method, &clause.binders[..]) {
        (Method::Guess, [binder]) => {
            let wanted = Term::field(words.len() - 1);
            let mut guesses = guesses(theorem, clause, binder)
                .into_iter()
                .chain([Term::from(theorem.value(words)?) - &wanted, wanted]);
            let value = guesses
                .find(|guess| at.holds(&Pick::Value(guess.clone()).exists(clause, goal.clone())) == Some(true))?;
            let value = at.term(&value)?;
            at.set(binder.var, value);
            Some(at)
        }
        (Method::Guess, _) => None,
        (Method::List(most), binders) => {
            at.fuel = most;
            at.each(binders, &(clause.guard.clone() & goal), &mut |at| Some(ControlFlow::Break(at.clone())))?
        }
        (Method::Automata, binders) => {
            let wanted = Formula::all(binders.iter().map(Binder::membership)) & clause.guard.clone() & goal;
            let (automaton, vars) = Decider::new(budget).narrow(&wanted).ok()?;
            let given = vars.iter().map(|var| words.get(usize::try_from(var.0).ok()?).copied()).collect_vec();
            binders.iter().for_each(|binder| at.set(binder.var, 0));
            vars.iter().zip(automaton.complete(&given)?).for_each(|(&var, value)| at.set(var, value));
            Some(at)
        }
    }
}

/// The position after a move of the clause with this index, in the heap at `heap`.
fn rebuilt(
    theorem: &Established,
    position: &Position,
    clause: usize,
    heap: usize,
    mut at: Assignment,
) -> Option<Position> {
    let (model, mut position) = (&theorem.model, position.clone());
    let (SequenceField { field, word }, rebuilding) = (model.layout.sequence?, &model.rebuildings[clause]);
    at.items = model.layout.parts(&position, &[])?.iter().map(|words| words[word]).collect();
    at.fuel = usize::MAX;
    at.set(Var(word as u64), at.items.len() as i128);
    at.set(rebuilding.index, heap as i128);
    let mut heaps = Vec::new();
    for (binders, guard, value) in &rebuilding.runs {
        at.for_all(binders, guard, &mut |at| i64::try_from(at.term(value)?).ok().map(|heap| heaps.push(heap)))?;
    }
    if model.layout.fields[field].kind == Kind::Heaps {
        heaps.sort_unstable();
    }
    position.0[field] = Value::ints(heaps);
    rebuilding.ordered.then_some(position)
}

pub fn find(theorem: &Established, from: &Sum, budget: &Budget) -> Option<Sum> {
    let model = &theorem.model;
    let parts = model.parts(from, &[])?;
    let has_good_move = |total: &i128| *total > 0 || model.is_for_points;
    let total = theorem.total(&parts).filter(|total| has_good_move(total) && model.layout.tree.is_none())?;
    let totals = if let Assertion::Tallies(tallies) = &theorem.law { Some(tallies.totals(&parts)?) } else { None };
    let extra =
        (0..totals.as_ref().map_or(1, Vec::len)).map(|at| Term::field(model.layout.names.len() + at)).collect_vec();
    for (method, (index, position)) in METHODS.into_iter().cartesian_product(from.iter().enumerate()) {
        for (heap, words) in model.layout.parts(position, &[])?.iter().enumerate() {
            let (value, over) = (theorem.value(words)?, Assignment::new(words).holds(&model.rules.over())?);
            let words = [&words[..], totals.as_deref().unwrap_or(&[value ^ total])].concat();
            let goal = |clause: &Clause| match &theorem.law {
                _ if over || budget.check().is_err() => None,
                Assertion::Score(score) => Some(scores::attains(model, score, clause)),
                Assertion::Grundy(law) => {
                    (value ^ total < value).then(|| Formula::equal(xor(law, &clause.parts), &extra[0]))
                }
                Assertion::Tallies(tallies) => Some(!tallies.wins_after(&extra, &clause.parts)),
                Assertion::Wins(wins) => {
                    let compiled =
                        matches!(method, Method::Automata).then(|| Decider::new(budget).compile(wins).ok()).flatten();
                    Some(
                        Assertion::Wins(compiled.unwrap_or_else(|| wins.clone()))
                            .surely_loses(&clause.parts, model.misere),
                    )
                }
            };
            let mut clauses = model.rules.clauses.iter().enumerate();
            let found = clauses
                .find_map(|(at, clause)| Some((at, choose(theorem, clause, &words, goal(clause)?, method, budget)?)));
            let Some((clause, mut at)) = found else { continue };
            let new = match model.layout.sequence {
                Some(_) => rebuilt(theorem, position, clause, heap, at)?.into(),
                None => {
                    let parts = model.rules.clauses[clause].parts.iter().map(|part| at.terms(part));
                    model.sum(&parts.collect::<Option<Vec<_>>>()?)?
                }
            };
            return Some(Sum([&from[..index], &new, &from[index + 1..]].concat()));
        }
    }
    None
}
