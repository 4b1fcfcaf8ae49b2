//! Why play ends: a list of quantities that moves lower, in lexicographic order, and that cannot fall for ever.
//!
//! This is not optional: a cycle of two positions meets every other obligation. Where a move leaves several parts,
//! each is lower than the whole was, which is enough by the multiset order of Dershowitz and Manna.

use itertools::Itertools;
use lastmove_reader::Clause;
use lastmove_terms::{Assignment, Decider, Formula, Function, Symbolic, Term};

use crate::Unproved;
use crate::model::Model;
use crate::obligation::MAY_NOT_END;
use crate::sample::samples;

/// A bound that any quantity made of fields and constants respects, if it has one at all.
const FAR_BELOW: i128 = -(1 << 70);

#[derive(Clone, Debug)]
pub struct FallingQuantity {
    pub term: Term,
    /// Whether it is never negative before a move that lowers it. Otherwise it has some other bound.
    pub natural: bool,
}

/// One part of what one clause leaves.
struct MovePart<'a> {
    clause: &'a Clause,
    part: &'a [Term],
    /// Words before and after, from small positions.
    seen: Vec<(Vec<i128>, Vec<i128>)>,
}

fn candidates(model: &Model) -> Vec<Term> {
    let words = model.layout.terms();
    let total = |words: &[Term]| words.iter().fold(Term::from(0), |sum, word| sum + word);
    let sizes: Vec<Term> = words.iter().map(|word| word.unary(Function::Abs)).collect();
    let pairs = || words.iter().array_combinations().map(|[a, b]| (a, b)).filter(|_| words.len() <= 5);
    let mut all: Vec<Term> =
        model.layout.tree.map(Term::field).into_iter().chain([total(&words[..model.layout.own_words()])]).collect();
    all.extend(words.iter().cloned().chain(pairs().map(|(a, b)| a + b)));
    all.extend([-total(&words)].into_iter().chain(words.iter().map(|word| -word)));
    all.extend(pairs().flat_map(|(a, b)| [a - b, b - a]));
    all.extend(words.iter().flat_map(|word| [word * 2 - total(&words), total(&words) + word]));
    all.extend(words.iter().cloned().reduce(|a, b| a.binary(Function::Max, b)));
    all.extend([total(&sizes)].into_iter().chain(sizes));
    all.into_iter().unique().collect()
}

pub fn find(model: &Model, domain: &Formula, decider: &mut Decider) -> Result<Vec<FallingQuantity>, Unproved> {
    let (over, mut steps) = (model.rules.over(), Vec::new());
    let playing = domain.clone() & !&over;
    let mut samples = samples(&model.layout, &playing, 16);
    for clause in &model.rules.clauses {
        let mut seen = vec![Vec::new(); clause.parts.len()];
        for sample in &mut samples {
            for parts in clause.moves(&mut sample.at).unwrap_or_default().into_iter().take(8) {
                let goes_on = |words: &[i128]| Assignment::new(words).holds(&over) == Some(false);
                for (seen, after) in seen.iter_mut().zip(parts).filter(|(_, after)| goes_on(after)) {
                    seen.push((sample.words.clone(), after));
                }
            }
        }
        steps.extend(clause.parts.iter().zip(seen).map(|(part, seen)| MovePart { clause, part, seen }));
    }

    // A move to a position at which `result` ends the game needs no measure.
    let mut never = |step: &MovePart<'_>, test: Formula| -> Result<bool, Unproved> {
        let test = test & !over.at(step.part);
        Ok(decider.suspect(&(playing.clone() & step.clause.exists(test)))?.is_none())
    };
    let (candidates, mut measures) = (candidates(model), Vec::new());
    while let Some(first) = steps.first() {
        let span = first.clause.span;
        // The measure that settles the most steps by the samples is tried first.
        let settled = |term: &Term| steps.iter().filter(|step| step.seems(term, 1)).count();
        let plausible = candidates.iter().filter(|term| steps.iter().all(|step| step.seems(term, 0)));
        let mut found = None;
        'measures: for term in plausible.sorted_by_cached_key(|term| std::cmp::Reverse(settled(term))) {
            let (mut lowered, mut natural) = (Vec::new(), true);
            for step in &steps {
                let after = term.at(step.part);
                let falls = step.seems(term, 1) && never(step, Formula::ge(&after, term))?;
                let above_zero = falls && never(step, Formula::lt(term, 0))?;
                let bounded = above_zero || (falls && never(step, Formula::lt(term, FAR_BELOW))?);
                if !falls && !never(step, Formula::gt(after, term))? {
                    continue 'measures;
                }
                natural &= above_zero == bounded;
                lowered.push(bounded);
            }
            if lowered.contains(&true) {
                found = Some((FallingQuantity { term: term.clone(), natural }, lowered));
                break;
            }
        }
        let (measure, lowered) = found.ok_or_else(|| Unproved::at(span, MAY_NOT_END))?;
        let mut lowered = lowered.into_iter();
        steps.retain(|_| lowered.next() == Some(false));
        measures.push(measure);
    }
    Ok(measures)
}

impl MovePart<'_> {
    /// Whether the term falls by at least `by` in all the moves seen.
    fn seems(&self, term: &Term, by: i128) -> bool {
        let value = |words: &[i128]| Assignment::new(words).term(term).unwrap_or(0);
        self.seen.iter().all(|(before, after)| value(after).saturating_add(by) <= value(before))
    }
}
