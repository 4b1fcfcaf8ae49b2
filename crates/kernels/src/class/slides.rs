//! Recognises games of slides and leaps towards a corner.

use std::collections::BTreeSet;

use lastmove_terms::{Binder, Formula, Set, Term, Var};

use super::relation::{Mismatch, Relation, Sampler, at_least};
use crate::slides::Slides;
use crate::valid::valid_box;

const MOST_FIELDS: usize = 4;
const MOST_VECTORS: usize = 32;
/// The most that one vector may take from a field.
const LONGEST: usize = 12;
/// How far from the corner the rules are sampled.
const SIDE: usize = 4 * LONGEST;
/// Two positions nearer the corner, which are sampled first: one with unlike fields, and the side of another.
const NEAR: [usize; MOST_FIELDS] = [5, 2, 7, 3];
const NEAR_SIDE: usize = 8;

/// Boards are numbered from 0, or from wherever `valid` says.
pub fn recognise(relation: &Relation) -> Result<Slides, Mismatch> {
    relation.require_no_splits()?;
    if relation.fields > MOST_FIELDS {
        return Err(Mismatch::because(format!("a position has more than {MOST_FIELDS} fields")));
    }
    let from = |corner: Vec<i64>| {
        let slides = suggest(&mut relation.sampler()?, corner)?;
        prove_equal(relation, &slides)?;
        Ok(slides)
    };
    from(vec![0; relation.fields]).or_else(|mismatch| other_corner(relation).map_or(Err(mismatch), from))
}

/// The least position that `valid` accepts, unless that is zero.
fn other_corner(relation: &Relation) -> Option<Vec<i64>> {
    let valid = valid_box(relation.game, &vec![0..=i32::MAX.into(); relation.fields])?;
    if valid.iter().any(|range| range.is_empty()) || valid.iter().all(|range| *range.start() == 0) {
        return None;
    }
    Some(valid.iter().map(|range| *range.start()).collect())
}

fn prove_equal(relation: &Relation, slides: &Slides) -> Result<(), Mismatch> {
    let target: Vec<Term> = (0..relation.fields).map(|_| Var::fresh().into()).collect();
    let leaves = |parts: &[Vec<Term>]| Formula::all(parts[0].iter().zip(&target).map(|(a, b)| Formula::equal(a, b)));
    let subtracts = |vector: &[usize], times: &Term| {
        let field = |field: usize| Formula::equal(Term::field(field) - times * vector[field] as i128, &target[field]);
        Formula::all((0..relation.fields).map(field))
    };
    let slide = |vector: &Vec<usize>| {
        let times = Binder::fresh(Set::Range { start: 1.into(), stop: None, step: 1 });
        Formula::exists(std::slice::from_ref(&times), subtracts(vector, &times.term()))
    };
    let leaps = slides.leaps.iter().map(|vector| subtracts(vector, &1.into()));
    let on_board = at_least(target.iter().cloned(), &slides.corner);
    relation.prove_equal(
        &slides.corner,
        leaves,
        &(Formula::any(slides.slides.iter().map(slide).chain(leaps)) & on_board),
    )
}

/// Rules that fit the moves of three positions. The two near the corner spare the automata most games that do not fit,
/// and come first, as the third may be beyond reach in such a game.
fn suggest(sampler: &mut Sampler, corner: Vec<i64>) -> Result<Slides, Mismatch> {
    let near = &NEAR[..corner.len()];
    let from_near = vectors(sampler, &corner, near)?;
    let fits = |vector: &&Vec<usize>| vector.iter().zip(near).all(|(step, room)| step <= room);
    let mut agreeing = |side| {
        let all = vectors(sampler, &corner, &vec![side; corner.len()])?;
        if !all.iter().filter(fits).eq(&from_near) {
            return Err(Mismatch::because("what a move may subtract differs from one position to another"));
        }
        Ok(all)
    };
    agreeing(NEAR_SIDE)?;
    let all = agreeing(SIDE)?;
    if all.is_empty() {
        return Err(Mismatch::because("a position far from the corner has no move"));
    }

    // A vector sorts before its multiples.
    let (mut left, mut slides) = (all.clone(), Slides { corner, ..Slides::default() });
    while let Some(vector) = left.pop_first() {
        let longest = vector.iter().copied().max().unwrap_or(0);
        if !(1..=LONGEST).contains(&longest) {
            return Err(Mismatch::because(format!(
                "a move is no multiple of one that takes 1 to {LONGEST} from a field"
            )));
        }
        let multiples = (2..=SIDE / longest).map(|times| vector.iter().map(|step| step * times).collect::<Vec<_>>());
        if multiples.clone().all(|multiple| all.contains(&multiple)) {
            multiples.for_each(|multiple| _ = left.remove(&multiple));
            slides.slides.push(vector);
        } else {
            slides.leaps.push(vector);
        }
    }
    if slides.slides.len() + slides.leaps.len() > MOST_VECTORS {
        return Err(Mismatch::because(format!("the moves go in more than {MOST_VECTORS} ways")));
    }
    Ok(slides)
}

/// What the moves take from the position that lies `away` from the corner.
fn vectors(sampler: &mut Sampler, corner: &[i64], away: &[usize]) -> Result<BTreeSet<Vec<usize>>, Mismatch> {
    let position: Vec<i64> = corner.iter().zip(away).map(|(&low, &away)| low + away as i64).collect();
    let vector = |target: &[i64]| -> Option<Vec<usize>> {
        position.iter().zip(target).map(|(from, &to)| from.checked_sub(to)?.try_into().ok()).collect()
    };
    let targets = sampler.moves(&position, 4 * SIDE * MOST_VECTORS)?.chunks_exact(corner.len());
    targets.map(vector).collect::<Option<_>>().ok_or(Mismatch::because("a move adds to a field"))
}
