//! Recognises take-and-break games.

use std::collections::BTreeSet;

use lastmove_terms::{Formula, Term, Var};

use super::relation::{Mismatch, Relation, Sampler};
use crate::breaking::{Break, TakeAndBreak};

/// The most counters that a move may take.
const MOST_TAKEN: usize = 100;
/// The most moves of a sampled heap.
const MOST_MOVES: usize = 1 << 16;

pub fn recognise(relation: &Relation) -> Result<TakeAndBreak, Mismatch> {
    relation.require_one_heap()?;
    if relation.game.misere() {
        return Err(Mismatch::because("play is misère"));
    }
    if let Some(clause) = relation.clauses.iter().find(|clause| clause.parts.len() > 2) {
        return Err(Mismatch::at(clause.span, "a move leaves more than two heaps"));
    }
    let rules = suggest(&mut relation.sampler()?, relation.game.splits())?;
    // The class gives the empty heap no move, so a part of 0 is the same as none.
    let [a, b] = [Var::fresh(), Var::fresh()].map(Term::from);
    let leaves = |parts: &[Vec<Term>]| {
        let [first, second] = [0, 1].map(|part| parts.get(part).map_or(0.into(), |fields| fields[0].clone()));
        let are = |a: &Term, b: &Term| Formula::equal(&first, a) & Formula::equal(&second, b);
        are(&a, &b) | are(&b, &a)
    };
    relation.prove_equal(&[0], leaves, &leaving(&rules, &a, &b))?;
    Ok(rules)
}

/// That a move of these rules leaves heaps `a` and `b`, either of which may be empty.
fn leaving(rules: &TakeAndBreak, a: &Term, b: &Term) -> Formula {
    let takes = |taken: usize| Formula::equal(Term::field(0) - a - b, taken as i128);
    let (empty, filled) = (|heap: &Term| Formula::equal(heap, 0), |heap: &Term| Formula::ge(heap, 1));
    let cut = |cut: &Break| takes(cut.taken) & if cut.unequal { Formula::unequal(a, b) } else { Formula::TRUE };
    Formula::any([
        empty(a) & empty(b) & Formula::any(rules.wholes.iter().copied().map(takes)),
        (empty(a) & filled(b) | filled(a) & empty(b)) & Formula::any(rules.takes.iter().copied().map(takes)),
        filled(a) & filled(b) & Formula::any(rules.breaks.iter().map(cut)),
    ])
}

/// The only rules that can fit, going by the moves of some heaps.
fn suggest(sampler: &mut Sampler, splits: bool) -> Result<TakeAndBreak, Mismatch> {
    let [mut takes, mut breaks, mut halves] = [(); 3].map(|()| BTreeSet::new());
    // One of two neighbouring heaps can leave equal parts, whatever is taken.
    for heap in [2 * MOST_TAKEN, 2 * MOST_TAKEN + 1] {
        for [smaller, larger] in moves(sampler, splits, heap)? {
            let taken = heap.checked_sub(smaller + larger).ok_or(Mismatch::because("a move adds to the heap"))?;
            if taken > MOST_TAKEN {
                return Err(Mismatch::because(format!("a move takes more than {MOST_TAKEN}")));
            }
            if smaller == 0 { &mut takes } else { &mut breaks }.insert(taken);
            halves.extend((smaller == larger).then_some(taken));
        }
    }
    let breaks = breaks.into_iter().map(|taken| Break { taken, unequal: !halves.contains(&taken) }).collect();
    let mut rules = TakeAndBreak { wholes: Vec::new(), takes: takes.into_iter().collect(), breaks };
    for heap in 1..=MOST_TAKEN {
        let moves = moves(sampler, splits, heap)?;
        rules.wholes.extend(moves.contains(&[0, 0]).then_some(heap));
        // This spares the automata most games that do not fit.
        if moves.len() != rules.count_moves(heap) {
            return Err(Mismatch::because(format!("heap {heap} does not take and break as larger heaps do")));
        }
    }
    if rules.takes.contains(&0) {
        return Err(Mismatch::because("a move leaves the heap as it is"));
    }
    Ok(rules)
}

/// Each move of a heap as two parts, the smaller first.
fn moves(sampler: &mut Sampler, splits: bool, heap: usize) -> Result<BTreeSet<[usize; 2]>, Mismatch> {
    let mut words = sampler.moves(&[heap as i64], MOST_MOVES)?;
    let mut moves = BTreeSet::new();
    while !words.is_empty() {
        let parts = next_move(&mut words, splits);
        moves.insert(parts.ok_or(Mismatch::because("a move leaves a negative heap, or a larger one"))?);
    }
    Ok(moves)
}

/// Takes one move off the front of a listing.
fn next_move(words: &mut &[i64], splits: bool) -> Option<[usize; 2]> {
    let count = if splits { *words.split_off_first()? } else { 1 };
    let parts = words.split_off(..count as usize)?;
    let size = |part: usize| u16::try_from(parts.get(part).copied().unwrap_or(0)).ok().map(usize::from);
    let (first, second) = (size(0)?, size(1)?);
    Some([first.min(second), first.max(second)])
}
