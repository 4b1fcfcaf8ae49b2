//! Recognises games of slides and leaps towards a corner.

use std::collections::BTreeSet;

use lastmove_rules::Machine;
use lastmove_terms::{Binder, Formula, Set, Term, Var};

use super::{Relation, at_least, listed, valid_box};
use crate::slides::Slides;

const MOST_FIELDS: usize = 4;
const MOST_VECTORS: usize = 32;
/// The most that one vector may take from a field.
const LONGEST: usize = 12;
/// How far from the corner the rules are sampled.
const SIDE: usize = 4 * LONGEST;

/// Boards are numbered from 0, or from wherever `valid` says.
pub fn recognise(relation: &Relation) -> Option<Slides> {
    let mut machine = (relation.fields <= MOST_FIELDS).then(|| relation.sampler())??;
    let zero = vec![0; relation.fields];
    let valid = valid_box(relation.game, &vec![0..=i32::MAX.into(); relation.fields])
        .filter(|valid| !valid.iter().any(|range| range.is_empty()));
    let least = valid.map(|valid| valid.iter().map(|range| *range.start()).collect()).filter(|least| *least != zero);
    let suggested: Vec<_> =
        [zero].into_iter().chain(least).filter_map(|corner| suggest(&mut machine, corner)).collect();
    suggested.into_iter().find(|slides| is_equivalent(relation, slides))
}

fn is_equivalent(relation: &Relation, slides: &Slides) -> bool {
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
    relation.equals(&slides.corner, leaves, &(Formula::any(slides.slides.iter().map(slide).chain(leaps)) & on_board))
}

/// Rules that fit the moves of three positions. The two near the corner spare the automata most games that do not fit,
/// and come first, as the third may be beyond reach in such a game.
fn suggest(machine: &mut Machine, corner: Vec<i64>) -> Option<Slides> {
    let near = &[5, 2, 7, 3][..corner.len()];
    let few = taken(machine, &corner, near)?;
    let fits = |vector: &&Vec<usize>| vector.iter().zip(near).all(|(step, room)| step <= room);
    let mut agreeing =
        |side| taken(machine, &corner, &vec![side; corner.len()]).filter(|all| all.iter().filter(fits).eq(&few));
    agreeing(8)?;
    let all = agreeing(SIDE).filter(|all| !all.is_empty())?;
    // A vector sorts before its multiples.
    let (mut left, mut slides) = (all.clone(), Slides { corner, ..Slides::default() });
    while let Some(vector) = left.pop_first() {
        let longest = vector.iter().copied().max().filter(|longest| (1..=LONGEST).contains(longest))?;
        let multiples = (2..=SIDE / longest).map(|times| vector.iter().map(|step| step * times).collect::<Vec<_>>());
        if multiples.clone().all(|multiple| all.contains(&multiple)) {
            multiples.for_each(|multiple| _ = left.remove(&multiple));
            slides.slides.push(vector);
        } else {
            slides.leaps.push(vector);
        }
    }
    (slides.slides.len() + slides.leaps.len() <= MOST_VECTORS).then_some(slides)
}

/// What the moves take from the position that lies `away` from the corner, unless one adds.
fn taken(machine: &mut Machine, corner: &[i64], away: &[usize]) -> Option<BTreeSet<Vec<usize>>> {
    let position: Vec<i64> = corner.iter().zip(away).map(|(&low, &away)| low + away as i64).collect();
    let vector =
        |target: &[i64]| position.iter().zip(target).map(|(from, &to)| from.checked_sub(to)?.try_into().ok()).collect();
    listed(machine, &position, 4 * SIDE * MOST_VECTORS)?.chunks_exact(corner.len()).map(vector).collect()
}
