//! A short rule that gives a winning move from every winning position, for the text of a proof.

use itertools::Itertools;
use lastmove_game::Budget;
use lastmove_reader::Clause;
use lastmove_terms::{Binder, Decider, Factor, Formula, Function, Set, Subexpression, Symbolic, Term, power_of};

use crate::claim::{Assertion, xor};
use crate::proof::Established;
use crate::sample::samples;
use crate::scores;

/// The most moves that a rule lists.
const LONGEST: usize = 5;

/// Some of the moves of one clause.
#[derive(Clone)]
pub enum Pick {
    /// The clause has no variable.
    Only,
    /// Its variable has this value.
    Value(Term),
    /// Its node is, or is not, a child of the root.
    Top(bool),
}

/// Moves of which one wins from every winning position.
pub struct Strategy<'a> {
    pub moves: Vec<(&'a Clause, Pick)>,
    /// Whether the first that is legal wins. Otherwise the player has to try them against the law.
    pub in_order: bool,
}

/// The quantities of which a law takes remainders, each with its modulus.
pub fn residues(law: &Formula) -> Vec<(Term, Term)> {
    let mut found = Vec::new();
    law.find(&mut |node| {
        match node {
            Subexpression::Factor(Factor::Apply(Function::Mod, pair)) => found.push((pair[0].clone(), pair[1].clone())),
            Subexpression::Formula(Formula::Divides(modulus, n)) => found.push((n.clone(), modulus.clone())),
            _ => {}
        }
        false
    });
    found.into_iter().unique().collect()
}

/// Values of the clause's variable that a person would try, the simplest first.
pub fn guesses(theorem: &Established, clause: &Clause, binder: &Binder) -> Vec<Term> {
    let (words, law) = (theorem.model.layout.terms(), theorem.claim.law.winning());
    let remainders = residues(&law).into_iter().map(|(quantity, modulus)| quantity.modulo(modulus));
    let applied = law.factors().into_iter().filter(|factor| matches!(factor, Factor::Apply(..)));
    let mut features = remainders.chain(applied.cloned().map(Term::from)).unique().collect_vec();
    features.retain(|feature| !feature.exceeds(12));
    features.truncate(8);
    let mut targets: Vec<Term> = [0, 1].map(Term::from).into();
    for (at, word) in words.iter().enumerate() {
        let others = words[..at].iter().chain(&words[at + 1..]).cloned();
        targets.extend(
            others
                .reduce(|a, b| a.binary(Function::Xor, b))
                .into_iter()
                .flat_map(|rest| [rest.clone(), rest.binary(Function::Xor, 1)]),
        );
        let high = Term::from(2).binary(Function::Pow, word.unary(Function::BitLength) - 1);
        targets.extend([
            word + 1,
            word - 1,
            word.binary(Function::Div, 2),
            word.binary(Function::And, -word),
            high - 1,
        ]);
    }
    targets.extend(features.iter().filter_map(|feature| Some(&feature.as_applied(Function::Mod)?[0] - feature)));
    let mut all: Vec<Term> = [1, 2, 3].map(Term::from).into_iter().chain(features.iter().cloned()).collect();
    all.extend(targets.iter().cloned());
    let remainders = features.iter().filter_map(|feature| feature.as_applied(Function::Mod));
    all.extend(remainders.filter(|pair| pair[1] != 2.into()).map(|pair| (&pair[0] - 1).modulo(&pair[1])));
    for word in clause.parts.iter().flatten() {
        let (slope, rest) = (word.coefficient(binder.var), word.substitute(binder.var, 0));
        all.extend(targets.iter().filter(|_| slope.abs() == 1).map(|target| (target - &rest) * slope));
    }
    if let Set::Range { start, stop: Some(stop), .. } = &binder.set {
        all.push((start + stop - 1).binary(Function::Div, 2));
    }
    all.into_iter().unique().collect()
}

fn picks(theorem: &Established, clause: &Clause) -> Vec<Pick> {
    match &clause.binders[..] {
        [] => vec![Pick::Only],
        [Binder { set: Set::Nodes { .. }, .. }] => vec![Pick::Top(false), Pick::Top(true)],
        [binder] => guesses(theorem, clause, binder).into_iter().map(Pick::Value).collect(),
        _ => Vec::new(),
    }
}

impl Pick {
    /// That there is such a move, and that it satisfies `test`.
    pub fn exists(&self, clause: &Clause, test: Formula) -> Formula {
        match (self, clause.binders.first()) {
            (Self::Value(value), Some(binder)) => {
                let power = if let Set::Powers(base) = binder.set {
                    power_of(base, value) & Formula::ge(value, 1)
                } else {
                    Formula::TRUE
                };
                (binder.constraint() & clause.guard.clone() & test).substitute(binder.var, value) & power
            }
            (&Self::Top(top), Some(binder)) => clause
                .exists(Formula::equal(binder.term().unary(Function::Depth), 1).iff(&Formula::Constant(top)) & test),
            _ => clause.exists(test),
        }
    }
}

/// For a Grundy law, one move that reaches the smaller value of [`Model::smaller`](crate::model::Model), whichever it is.
pub fn to_each_value<'a>(theorem: &'a Established, budget: &Budget) -> Option<(&'a Clause, Pick)> {
    let (model, Assertion::Grundy(value)) = (&*theorem.model, &theorem.law) else { return None };
    let (smaller, mut decider) = (Term::from(model.smaller), Decider::light(budget));
    decider.work /= 16;
    let from = theorem.domain.clone() & !model.rules.over() & Formula::ge(&smaller, 0) & Formula::lt(&smaller, value);
    let is_plain = |clause: &&Clause| clause.binders.len() == 1 && model.layout.tree.is_none() && !value.exceeds(12);
    let picks = [smaller.clone(), value - &smaller].map(Pick::Value);
    model.rules.clauses.iter().filter(is_plain).take(2).cartesian_product(picks).find(|(clause, pick)| {
        let reaches = pick.exists(clause, Formula::equal(xor(value, &clause.parts), &smaller));
        decider.suspect(&(from.clone() & !reaches)) == Ok(None)
    })
}

/// The positions for which a rule has to give a move.
pub fn needs_move(theorem: &Established) -> Formula {
    let model = &theorem.model;
    let playing = theorem.domain.clone() & !model.rules.over();
    match &theorem.law {
        Assertion::Score(_) if model.is_for_points => playing & model.can_move(),
        Assertion::Score(outcome) => playing & Formula::ge(outcome, 0) & model.can_move(),
        law if model.misere => playing & law.winning() & model.can_move(),
        law => playing & law.winning(),
    }
}

/// Looks for a short rule on small positions, and then proves it.
pub fn rule<'a>(theorem: &'a Established, budget: &Budget) -> Option<Strategy<'a>> {
    let (model, law) = (&*theorem.model, &theorem.law);
    let winning = needs_move(theorem);
    let mut samples = samples(&model.layout, &winning, 96);
    // For each candidate: where it is legal, and where it wins.
    let mut candidates = Vec::new();
    for clause in model.rules.clauses.iter().take(32) {
        let loses = match law {
            Assertion::Score(score) => scores::attains(model, score, clause),
            _ => law.surely_loses(&clause.parts, model.misere),
        };
        for pick in picks(theorem, clause) {
            budget.check().ok()?;
            let tests = [Formula::TRUE, loses.clone()].map(|test| pick.exists(clause, test));
            let seen = tests
                .each_ref()
                .map(|test| samples.iter_mut().map(|sample| sample.at.holds(test) == Some(true)).collect_vec());
            candidates.push((clause, pick, seen, loses.clone()));
        }
    }
    let attempt = |in_order: bool, is_plain: bool| {
        let (mut open, mut moves) = ((0..samples.len()).collect_vec(), Vec::new());
        let (mut uncovered, mut misleading) = (winning.clone(), Formula::FALSE);
        while !open.is_empty() {
            let count = |seen: &[bool]| open.iter().filter(|&&sample| seen[sample]).count();
            let usable = candidates.iter().filter(|(_, _, [legal, wins], _)| !in_order || count(legal) == count(wins));
            let is_formula = |pick: &Pick| matches!(pick, Pick::Value(value) if value.as_constant().is_none());
            let usable = usable.filter(|(_, pick, ..)| !is_plain || !is_formula(pick));
            let (clause, pick, [_, wins], loses) = usable.rev().max_by_key(|candidate| count(&candidate.2[1]))?;
            if count(wins) == 0 || moves.len() == LONGEST {
                return None;
            }
            open.retain(|&sample| !wins[sample]);
            if in_order {
                misleading = misleading | (uncovered.clone() & pick.exists(clause, !loses));
            }
            uncovered = uncovered & !pick.exists(clause, if in_order { Formula::TRUE } else { loses.clone() });
            moves.push((*clause, pick.clone()));
        }
        if !in_order {
            moves.sort_by_key(|(clause, _)| model.rules.clauses.iter().position(|other| other == *clause));
        }
        let mut decider = Decider::light(budget);
        decider.attend_to(&law.winning());
        let mut faults = misleading.disjuncts().iter().chain([&uncovered]);
        (!moves.is_empty() && faults.all(|fault| decider.suspect(fault) == Ok(None)))
            .then_some(Strategy { moves, in_order })
    };
    let best = |is_plain| [true, false].into_iter().find_map(|in_order| attempt(in_order, is_plain));
    // Constants are easier to follow than formulas, unless it takes more of them.
    let any = best(false)?;
    let plain = (any.moves.len() > 1).then(|| best(true)).flatten();
    Some(plain.filter(|plain| plain.moves.len() <= any.moves.len()).unwrap_or(any))
}
