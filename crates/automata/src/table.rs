//! Building and minimising a dense table of transitions, whatever its letters stand for.

use std::hash::Hash;

use hashbrown::HashMap;
use lastmove_game::Limit;

use crate::work::Allowance;

/// The states that some first ones lead to, numbered as they are met.
pub struct Explored<S> {
    pub states: Vec<S>,
    pub starts: Vec<u32>,
    /// A row for each state, and a column for each letter.
    pub next: Vec<u32>,
}

/// Follows `step` from the first states. One step counts as `effort` transitions, and a state as so many more words.
pub fn explore<S: Clone + Eq + Hash>(
    starts: impl IntoIterator<Item = S>,
    letters: usize,
    effort: usize,
    work: &mut Allowance,
    mut step: impl FnMut(&S, usize) -> S,
) -> Result<Explored<S>, Limit> {
    let (mut states, mut indices) = (Vec::new(), HashMap::new());
    let mut index = |state: S, states: &mut Vec<S>| {
        *indices.entry(state).or_insert_with_key(|state| {
            states.push(state.clone());
            states.len() as u32 - 1
        })
    };
    let starts = starts.into_iter().map(|state| index(state, &mut states)).collect();
    let (mut next, mut done) = (Vec::new(), 0);
    while let Some(state) = states.get(done).cloned() {
        work.spend(letters * effort + 4)?;
        work.hold(next.len() + letters + states.len() * (size_of::<S>() / 4 + effort - 1))?;
        next.extend((0..letters).map(|letter| index(step(&state, letter), &mut states)));
        done += 1;
    }
    Ok(Explored { states, starts, next })
}

/// A table in which no two states are equivalent.
pub struct Merged {
    /// The new number of each old state.
    pub class: Vec<u32>,
    /// The first old state of each new one.
    pub kept: Vec<usize>,
    pub next: Vec<u32>,
}

/// Merges the states that no word leads to different classes. It is `None` if there are no such states.
///
/// This is Moore's refinement. It takes as many rounds as the longest distinguishing word has letters, which for
/// numbers is about the length of the largest constant, and each round reads the table in order.
pub fn merge(next: &[u32], mut class: Vec<u32>, work: &mut Allowance) -> Result<Option<Merged>, Limit> {
    let (states, letters) = (class.len(), next.len() / class.len());
    let (mut rows, mut count) = (Vec::with_capacity(states * (letters + 1)), 0);
    loop {
        work.spend(next.len() / 8 + states)?;
        rows.clear();
        for (row, &own) in next.chunks_exact(letters).zip(&class) {
            rows.push(own);
            rows.extend(row.iter().map(|&to| class[to as usize]));
        }
        let mut classes = HashMap::with_capacity(count * 2);
        for (row, class) in rows.chunks_exact(letters + 1).zip(&mut class) {
            let fresh = classes.len() as u32;
            *class = *classes.entry(row).or_insert(fresh);
        }
        if classes.len() == states {
            return Ok(None);
        } else if std::mem::replace(&mut count, classes.len()) == classes.len() {
            break;
        }
    }
    let (mut merged, mut kept) = (Vec::with_capacity(count * letters), Vec::with_capacity(count));
    for (state, row) in next.chunks_exact(letters).enumerate() {
        if class[state] as usize == kept.len() {
            merged.extend(row.iter().map(|&to| class[to as usize]));
            kept.push(state);
        }
    }
    Ok(Some(Merged { class, kept, next: merged }))
}
