//! Recognises take-and-break games.

use std::collections::BTreeSet;

use lastmove_rules::Machine;
use lastmove_terms::{Formula, Term, Var};

use super::{Relation, listed};
use crate::breaking::{Break, TakeAndBreak};

/// The most counters that a move may take.
const MOST_TAKEN: usize = 100;

pub fn recognise(relation: &Relation) -> Option<TakeAndBreak> {
    if relation.game.misere() || relation.clauses.iter().any(|clause| clause.parts.len() > 2) {
        return None;
    }
    let rules = suggest(&mut relation.sampler()?, relation.game.splits())?;
    // The class gives the empty heap no move, so a part of 0 is the same as none.
    let [a, b] = [Var::fresh(), Var::fresh()].map(Term::from);
    let leaves = |parts: &[Vec<Term>]| {
        let [first, second] = [0, 1].map(|part| parts.get(part).map_or(0.into(), |fields| fields[0].clone()));
        let are = |a: &Term, b: &Term| Formula::equal(&first, a) & Formula::equal(&second, b);
        are(&a, &b) | are(&b, &a)
    };
    relation.equals(&[0], leaves, &leaving(&rules, &a, &b)).then_some(rules)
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
fn suggest(machine: &mut Machine, splits: bool) -> Option<TakeAndBreak> {
    let [mut takes, mut breaks, mut halves] = [(); 3].map(|()| BTreeSet::new());
    // One of two neighbouring heaps can leave equal parts, whatever is taken.
    for heap in [2 * MOST_TAKEN, 2 * MOST_TAKEN + 1] {
        for [smaller, larger] in moves(machine, splits, heap)? {
            let taken = heap.checked_sub(smaller + larger).filter(|&taken| taken <= MOST_TAKEN)?;
            if smaller == 0 { &mut takes } else { &mut breaks }.insert(taken);
            halves.extend((smaller == larger).then_some(taken));
        }
    }
    let breaks = breaks.into_iter().map(|taken| Break { taken, unequal: !halves.contains(&taken) }).collect();
    let mut rules = TakeAndBreak { wholes: Vec::new(), takes: takes.into_iter().collect(), breaks };
    for heap in 1..=MOST_TAKEN {
        let moves = moves(machine, splits, heap)?;
        rules.wholes.extend(moves.contains(&[0, 0]).then_some(heap));
        // This spares the automata most games that do not fit.
        if moves.len() != rules.count_moves(heap) {
            return None;
        }
    }
    // Taking nothing and leaving one heap would be a pass.
    (!rules.takes.contains(&0)).then_some(rules)
}

/// Each move of a heap as two parts, the smaller first.
fn moves(machine: &mut Machine, splits: bool, heap: usize) -> Option<BTreeSet<[usize; 2]>> {
    let (mut words, mut moves) = (listed(machine, &[heap as i64], 1 << 16)?, BTreeSet::new());
    while !words.is_empty() {
        let count = if splits { *words.split_off_first()? } else { 1 };
        let parts = words.split_off(..count as usize)?;
        let [a, b] = [0, 1].map(|part| u16::try_from(parts.get(part).copied().unwrap_or(0)).ok());
        moves.insert([a?.min(b?), a?.max(b?)].map(usize::from));
    }
    Some(moves)
}
