//! Deterministic automata with a dense table, and the operations on them.
//!
//! A letter holds one digit of each track, the first track least significant. The table has a row for each state and
//! a column for each letter, so the cost is exponential in the number of tracks; quantifying early keeps them few.

use std::hash::Hash;

use hashbrown::HashMap;
use lastmove_game::Limit;

use crate::table::{Explored, Merged, explore, merge};
use crate::work::Allowance;
use crate::{Numeration, Var};

/// More letters than this would not leave room for a useful number of states.
const MOST_LETTERS: usize = 1 << 16;

/// Every state is reachable, no two are equivalent, and padding after the signs changes nothing. In Zeckendorf's
/// system no word with two neighbouring ones on a track is accepted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dfa {
    pub numeration: Numeration,
    /// The variable on each track, ascending.
    pub vars: Vec<Var>,
    /// The first state for each pattern of signs: bit i is set if track i is negative.
    pub starts: Vec<u32>,
    pub next: Vec<u32>,
    pub accepts: Vec<bool>,
}

/// The digits of every letter, one row for each.
pub fn alphabet(numeration: Numeration, tracks: usize) -> Result<Vec<Vec<u8>>, Limit> {
    let radix = numeration.radix();
    let digits = |letter: usize| (0..tracks as u32).map(|i| (letter / radix.pow(i) % radix) as u8).collect();
    Ok((0..letter_count(radix, tracks)?).map(digits).collect())
}

fn letter_count(radix: usize, tracks: usize) -> Result<usize, Limit> {
    radix.checked_pow(tracks as u32).filter(|&letters| letters <= MOST_LETTERS).ok_or(Limit::Work)
}

/// For each letter over `vars`, the letter that an automaton over `inner` reads. Its tracks may repeat a variable.
fn restriction(radix: usize, vars: &[Var], inner: &[Var]) -> Result<Vec<usize>, Limit> {
    let mut letters = Vec::with_capacity(letter_count(radix, vars.len())?);
    letters.push(0);
    for var in vars {
        let weight: usize = inner.iter().zip(0..).filter(|track| track.0 == var).map(|(_, i)| radix.pow(i)).sum();
        for at in 0..letters.len() * (radix - 1) {
            letters.push(letters[at] + weight);
        }
    }
    Ok(letters)
}

impl Dfa {
    /// Builds the states that `step` reaches from `start`, which takes a pattern of signs.
    pub fn explore<S: Clone + Eq + Hash>(
        numeration: Numeration,
        vars: Vec<Var>,
        work: &mut Allowance,
        start: impl Fn(usize) -> S,
        step: impl FnMut(&S, usize) -> S,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Self, Limit> {
        let letters = letter_count(numeration.radix(), vars.len())?;
        let Explored { states, starts, next } = explore((0..1 << vars.len()).map(start), letters, 1, work, step)?;
        Self { numeration, vars, starts, next, accepts: states.iter().map(accepts).collect() }.minimised(work)
    }

    pub fn constant(numeration: Numeration, truth: bool) -> Self {
        Self { numeration, vars: Vec::new(), starts: vec![0], next: vec![0], accepts: vec![truth] }
    }

    pub fn letters(&self) -> usize {
        self.next.len() / self.accepts.len()
    }

    pub fn row(&self, state: u32) -> &[u32] {
        let letters = self.letters();
        &self.next[state as usize * letters..][..letters]
    }

    pub fn is_empty(&self) -> bool {
        !self.accepts.contains(&true)
    }

    /// The state that never leaves itself and has this verdict, or one past all states.
    fn sink(&self, accepts: bool) -> u32 {
        let is_sink = |&s: &u32| self.accepts[s as usize] == accepts && self.row(s).iter().all(|&to| to == s);
        (0..self.accepts.len() as u32).find(is_sink).unwrap_or(u32::MAX)
    }

    fn minimised(self, work: &mut Allowance) -> Result<Self, Limit> {
        let verdicts = self.accepts.iter().map(|&accepts| accepts.into()).collect();
        let Some(Merged { class, kept, next }) = merge(&self.next, verdicts, work)? else { return Ok(self) };
        let starts = self.starts.iter().map(|&state| class[state as usize]).collect();
        Ok(Self { starts, next, accepts: kept.into_iter().map(|state| self.accepts[state]).collect(), ..self })
    }

    /// Rejects the words that are no numerals.
    pub fn well_formed(self, work: &mut Allowance) -> Result<Self, Limit> {
        if self.numeration != Numeration::Zeckendorf {
            return Ok(self);
        }
        let (dead, letters) = (self.sink(false), self.letters());
        let alive = |state: u32, letter: usize| (state != dead).then_some((state, letter as u32));
        let step = |from: &Option<(u32, u32)>, letter: usize| {
            let (state, _) = from.filter(|&(_, last)| last as usize & letter == 0)?;
            alive(self.next[state as usize * letters + letter], letter)
        };
        let accepts = |at: &Option<(u32, u32)>| at.is_some_and(|(state, _)| self.accepts[state as usize]);
        Self::explore(self.numeration, self.vars.clone(), work, |signs| alive(self.starts[signs], 0), step, accepts)
    }

    pub fn complement(&self, work: &mut Allowance) -> Result<Self, Limit> {
        Self { accepts: self.accepts.iter().map(|accepts| !accepts).collect(), ..self.clone() }.well_formed(work)
    }

    /// The intersection if `all`, else the union.
    pub fn join(&self, other: &Self, all: bool, work: &mut Allowance) -> Result<Self, Limit> {
        const SETTLED: (u32, u32) = (u32::MAX, u32::MAX);
        let mut vars = [&self.vars[..], &other.vars].concat();
        vars.sort_unstable();
        vars.dedup();
        let both =
            |radix| Ok::<_, Limit>((restriction(radix, &vars, &self.vars)?, restriction(radix, &vars, &other.vars)?));
        let (signs, letters) = (both(2)?, both(self.numeration.radix())?);
        let (sinks, widths) = ((self.sink(!all), other.sink(!all)), (self.letters(), other.letters()));
        let pair = |a: u32, b: u32| if a == sinks.0 || b == sinks.1 { SETTLED } else { (a, b) };
        let start = |pattern: usize| pair(self.starts[signs.0[pattern]], other.starts[signs.1[pattern]]);
        let step = |&(a, b): &(u32, u32), letter: usize| match (a, b) {
            SETTLED => SETTLED,
            _ => pair(
                self.next[a as usize * widths.0 + letters.0[letter]],
                other.next[b as usize * widths.1 + letters.1[letter]],
            ),
        };
        let accepts = |&(a, b): &(u32, u32)| match (a, b) {
            SETTLED => !all,
            _ if all => self.accepts[a as usize] && other.accepts[b as usize],
            _ => self.accepts[a as usize] || other.accepts[b as usize],
        };
        let joined = Self::explore(self.numeration, vars, work, start, step, accepts)?;
        if all || self.vars == other.vars { Ok(joined) } else { joined.well_formed(work) }
    }

    /// The automaton over `vars` that gives track i of this one the variable `tracks[i]`.
    pub fn rewired(&self, tracks: &[Var], vars: Vec<Var>, work: &mut Allowance) -> Result<Self, Limit> {
        let (signs, letters) = (restriction(2, &vars, tracks)?, restriction(self.numeration.radix(), &vars, tracks)?);
        let (unread, width) = (vars.iter().any(|var| !tracks.contains(var)), self.letters());
        let step = |&state: &u32, letter: usize| self.next[state as usize * width + letters[letter]];
        let start = |pattern: usize| self.starts[signs[pattern]];
        let rewired = Self::explore(self.numeration, vars, work, start, step, |&state| self.accepts[state as usize])?;
        if unread { rewired.well_formed(work) } else { Ok(rewired) }
    }

    /// Drops the track of `var` by the subset construction. Its value may have more digits than the others, so the
    /// first subset holds every state that their padding reaches.
    pub fn project(&self, var: Var, work: &mut Allowance) -> Result<Self, Limit> {
        let Some(track) = self.vars.iter().position(|&other| other == var) else { return Ok(self.clone()) };
        let vars: Vec<Var> = self.vars.iter().copied().filter(|&other| other != var).collect();
        let radix = self.numeration.radix();
        let (signs, letters) = (restriction(2, &vars, &self.vars)?, restriction(radix, &vars, &self.vars)?);
        let (dead, full, width, weight) = (self.sink(false), self.sink(true), self.letters(), radix.pow(track as u32));
        let successors = |state: u32, letter: usize| {
            let first = state as usize * width + letters[letter];
            (0..radix).map(move |digit| self.next[first + digit * weight]).filter(move |&to| to != dead)
        };

        let mut subsets = Subsets::new(self.accepts.len(), full);
        let mut starts = Vec::with_capacity(signs.len());
        for (pattern, &wide) in signs.iter().enumerate() {
            let digit = |i: usize| usize::from(self.numeration.padding(pattern >> i & 1 == 1)) * radix.pow(i as u32);
            let padding = (0..vars.len()).map(digit).sum();
            subsets.add([wide, wide | 1 << track].map(|at| self.starts[at]).into_iter().filter(|&to| to != dead));
            let mut done = 0;
            while let Some(&state) = subsets.open.get(done) {
                subsets.add(successors(state, padding));
                done += 1;
            }
            starts.push(subsets.close());
        }
        let (mut next, mut accepts) = (Vec::new(), Vec::new());
        while let Some(subset) = subsets.all.get_mut(accepts.len()).map(std::mem::take) {
            work.spend(letters.len() * (2 + subset.len() * radix / 4))?;
            work.hold(next.len() + letters.len() + subsets.members)?;
            accepts.push(subset.iter().any(|&state| self.accepts[state as usize]));
            for letter in 0..letters.len() {
                subset.iter().for_each(|&state| subsets.add(successors(state, letter)));
                next.push(subsets.close());
            }
        }
        Self { numeration: self.numeration, vars, starts, next, accepts }.minimised(work)
    }

    /// The accepted tuple with the fewest digits, and among those the first by signs and then by digits.
    /// It is `Limit::Work` if that outgrows 128 bits.
    pub fn smallest(&self) -> Result<Option<Vec<i128>>, Limit> {
        let (radix, tracks) = (self.numeration.radix(), self.vars.len());
        let mut patterns: Vec<usize> = (0..self.starts.len()).collect();
        patterns.sort_by_key(|signs| signs.count_ones());
        // The entries are a state, its signs, the entry before it and the letter between them.
        let mut seen = vec![false; self.accepts.len()];
        let mut is_new = |state: u32| !std::mem::replace(&mut seen[state as usize], true);
        let first = patterns.into_iter().filter(|&signs| is_new(self.starts[signs]));
        let mut queue: Vec<_> = first.map(|signs| (self.starts[signs], signs, None, 0)).collect();
        let mut at = 0;
        while let Some(&(state, signs, ..)) = queue.get(at) {
            if self.accepts[state as usize] {
                let path = std::iter::successors(Some(at), |&at| queue[at].2).filter(|&at| queue[at].2.is_some());
                let word: Vec<usize> = path.map(|at| queue[at].3).collect();
                let value = |i: usize| {
                    let digits = word.iter().rev().map(|letter| (letter / radix.pow(i as u32) % radix) as u8);
                    self.numeration.value(signs >> i & 1 == 1, &digits.collect::<Vec<_>>())
                };
                return (0..tracks).map(value).collect::<Option<_>>().map(Some).ok_or(Limit::Work);
            }
            let moves = self.row(state).iter().enumerate().filter(|&(_, &to)| is_new(to));
            queue.extend(moves.map(|(letter, &to)| (to, signs, Some(at), letter)));
            at += 1;
        }
        Ok(None)
    }
}

/// The sets of states met so far, and one that is being gathered.
struct Subsets {
    all: Vec<Vec<u32>>,
    indices: HashMap<Vec<u32>, u32>,
    members: usize,
    open: Vec<u32>,
    is_open: Vec<bool>,
    /// The state that accepts everything, which makes the rest of a set irrelevant.
    full: u32,
}

impl Subsets {
    fn new(states: usize, full: u32) -> Self {
        let (all, indices, open) = Default::default();
        Self { all, indices, members: 0, open, is_open: vec![false; states], full }
    }

    fn add(&mut self, states: impl Iterator<Item = u32>) {
        self.open.extend(states.filter(|&state| !std::mem::replace(&mut self.is_open[state as usize], true)));
    }

    /// The index of the set gathered.
    fn close(&mut self) -> u32 {
        let is_full = self.is_open.get(self.full as usize) == Some(&true);
        self.open.iter().for_each(|&state| self.is_open[state as usize] = false);
        self.open.retain(|&state| !is_full || state == self.full);
        self.open.sort_unstable();
        let index = self.indices.get(&self.open).copied().unwrap_or_else(|| {
            self.members += self.open.len() + 8;
            self.all.push(self.open.clone());
            self.indices.insert(self.open.clone(), self.all.len() as u32 - 1);
            self.all.len() as u32 - 1
        });
        self.open.clear();
        index
    }
}
