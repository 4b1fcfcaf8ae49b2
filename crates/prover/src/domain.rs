//! The domain: a set of positions that holds every opening, that moves never leave, and on which nothing fails.

use itertools::Itertools;
use lastmove_game::Span;
use lastmove_reader::{Clause, Obstacle, RuleFailure, SequenceField, WordLayout};
use lastmove_terms::{Choice, Decider, Formula, Knowledge, NoVerdict, Symbolic, Term, Var};

use crate::Unproved;
use crate::heaps::LENGTH;
use crate::lists::tally::has_loop_variable;
use crate::model::Model;
use crate::unproved::Result;

/// The greatest upper bound that is tried for a word.
pub const SMALL: i128 = 9;

/// That some move of the clause leaves a part that satisfies `test`.
pub fn reaches(clause: &Clause, test: &Formula) -> Formula {
    clause.exists(Formula::any(clause.parts.iter().map(|part| test.at(part))))
}

/// Whether every part that these clauses leave, from where `from` holds, satisfies `test`.
fn keeps(decider: &mut Decider, clauses: &[Clause], from: &Formula, test: &Formula) -> Result<bool> {
    let (known, broken) = (Knowledge::of([from]), !test);
    for clause in clauses {
        let bounds = clause.binders.iter().fold(known.clone(), |known, binder| known.and(&binder.constraint()));
        let evident = bounds.and(&clause.guard);
        if !clause.parts.iter().all(|part| evident.shows(&test.at(part)))
            && decider.suspect(&(from.clone() & reaches(clause, &broken)))?.is_some()
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// What might be true of every position: the conditions on the question that `start` passes on, and simple bounds.
fn candidates(model: &Model) -> Vec<Formula> {
    let (words, mut all) = (model.layout.terms(), model.passed_on(&model.asked).conjuncts().to_vec());
    all.retain(|part| !has_loop_variable(part));
    for (at, word) in words.iter().enumerate() {
        all.extend([2, 1, 0, -1].map(|least| Formula::ge(word, least)));
        // A word that `start` adds is often a flag or a remainder.
        if model.openings.iter().flat_map(|opening| &opening.parts).all(|part| part[at].as_constant().is_some()) {
            all.extend([1, 2, 3, 4, SMALL].map(|most| Formula::le(word, most)));
        }
        let others = words[..at].iter().filter(|_| words.len() <= 4);
        all.extend(others.flat_map(|other| [Formula::le(word, other), Formula::ge(word, other)]));
    }
    // Some contradict others, so they are not joined.
    all.iter().flat_map(Formula::conjuncts).unique().cloned().collect()
}

/// The domain, apart from the positions at which `result` ends the game, which may lie anywhere.
pub fn find(model: &Model, decider: &mut Decider) -> Result<Formula> {
    let (rules, shape, over) = (&model.rules, &model.layout.shape, model.rules.over());
    let closed = |decider: &mut Decider, domain: &Formula, part: &Formula| {
        keeps(decider, &rules.clauses, &(domain.clone() & !&over), &(part.clone() | over.clone()))
    };
    if !model.has_start && closed(decider, &model.asked, &model.asked)? {
        return Ok(model.asked.clone());
    }
    // The strongest conjunction of candidates that is closed, by dropping those that are not (Houdini).
    let mut kept = Vec::new();
    for candidate in candidates(model) {
        if keeps(decider, &model.openings, &model.asked, &(candidate.clone() | over.clone()))? {
            kept.push(candidate);
        }
    }
    loop {
        let (domain, before) = (Formula::all(kept.clone()) & shape.clone(), kept.len());
        for part in std::mem::take(&mut kept) {
            if closed(decider, &domain, &part)? {
                kept.push(part);
            }
        }
        if kept.len() == before {
            return Ok(without_repeats(kept) & shape.clone());
        }
    }
}

/// The conjunction, without the parts that evidently follow from the others.
pub fn without_repeats(mut parts: Vec<Formula>) -> Formula {
    for at in (0..parts.len()).rev() {
        let part = parts.remove(at);
        if !Knowledge::of(&parts).shows(&part) {
            parts.insert(at, part);
        }
    }
    Formula::all(parts)
}

/// Shows that the formula is never true, or gives `reason` with a position at which it may be.
pub fn exclude(decider: &mut Decider, layout: &WordLayout, formula: &Formula, span: Span, reason: &str) -> Result<()> {
    exclude_by_choices(decider, layout, formula, span, reason).map(drop)
}

/// Values for the variables of clauses, among which there is one that wins.
pub type Choices = Vec<(Var, Choice)>;

/// The same, and it gives the choices that this took, if any.
pub fn exclude_by_choices(
    decider: &mut Decider,
    layout: &WordLayout,
    formula: &Formula,
    span: Span,
    reason: &str,
) -> Result<Choices> {
    let stuck = match decider.suspect(formula) {
        Ok(None) => return Ok(Choices::new()),
        Ok(Some(witness)) => {
            let words: Vec<i128> = layout.indices().map(|word| witness.get(Var(word as u64))).collect();
            Unproved::Stuck { obstacle: Obstacle::new(span, reason), near: layout.position(&words) }
        }
        Err(NoVerdict::OutOfReach(reason)) => Unproved::at(span, reason),
        Err(NoVerdict::Limit(limit)) => return Err(limit.into()),
    };
    match decider.refute_by_choices(formula) {
        Ok(Some(choices)) => Ok(choices),
        Err(NoVerdict::Limit(limit)) => Err(limit.into()),
        Ok(None) | Err(NoVerdict::OutOfReach(_)) => Err(stuck),
    }
}

/// Shows that none of these failures happens at a question.
pub fn exclude_failures(decider: &mut Decider, model: &Model, failures: &[RuleFailure]) -> Result<()> {
    let mut questions = vec![model.asked.clone()];
    if let Some(SequenceField { word: heap, .. }) = model.question.sequence {
        questions[0] = model.asked.clone() & Formula::ge(LENGTH, 1);
        // Without heaps, the other fields may be ones that allow no heap at all.
        let others = model.asked.conjuncts().iter().filter(|part| !part.mentions(Var(heap as u64)));
        questions.extend((!model.nonempty).then(|| Formula::all(others.cloned()) & Formula::equal(LENGTH, 0)));
    }
    for within in questions {
        let known = Knowledge::of([&within]);
        for failure in failures.iter().filter(|failure| !known.shows(&!&failure.when)) {
            let fails = within.clone() & failure.when.clone();
            exclude(decider, &model.question, &fails, failure.span, &failure.obstacle().reason)?;
        }
    }
    Ok(())
}

/// Shows that no position in play satisfies `test`: none of the domain, and no ending that an opening or a move reaches.
pub fn exclude_everywhere(
    decider: &mut Decider,
    model: &Model,
    domain: &Formula,
    test: &Formula,
    span: Span,
    reason: &str,
) -> Result<()> {
    let (layout, over) = (&model.layout, model.rules.over());
    exclude(decider, layout, &(domain.clone() & test.clone()), span, reason)?;
    let ending = over.clone() & test.clone();
    for clause in model.rules.clauses.iter().filter(|_| ending != Formula::FALSE) {
        exclude(decider, layout, &(domain.clone() & !&over & reaches(clause, &ending)), span, reason)?;
    }
    for opening in model.openings.iter().filter(|_| ending != Formula::FALSE) {
        exclude(decider, &model.question, &(model.asked.clone() & reaches(opening, &ending)), span, reason)?;
    }
    Ok(())
}

/// Shows that nothing fails, and that a game on heaps is the sum that it was taken for.
pub fn check(model: &Model, domain: &Formula, decider: &mut Decider) -> Result<()> {
    let (rules, nowhere) = (&model.rules, Span::default());
    exclude_failures(decider, model, &model.start_failures)?;
    let known = Knowledge::of([domain]);
    for failure in &rules.failures {
        if rules.over() != Formula::FALSE || !known.shows(&!&failure.when) {
            exclude_everywhere(decider, model, domain, &failure.when, failure.span, &failure.obstacle().reason)?;
        }
    }
    if let Some(SequenceField { word, .. }) = model.layout.sequence {
        exclude_failures(decider, model, &rules.failures)?;
        let heap = Term::field(word);
        let stray = Formula::Constant(model.drops_zeros) & Formula::equal(heap, 0) & model.can_move();
        let reason = "a move may drop an empty heap that has moves";
        exclude(decider, &model.layout, &(domain.clone() & stray), nowhere, reason)?;
        for clause in &rules.clauses {
            let negative = domain.clone() & reaches(clause, &Formula::lt(Term::field(word), 0));
            exclude(decider, &model.layout, &negative, clause.span, "this move may make a heap negative")?;
        }
    }
    Ok(())
}
