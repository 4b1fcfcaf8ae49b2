//! Automata that read a word of any length, and give it a value.
//!
//! The value may also depend on some variables, each of which is a place in the word: from 0 up to its length. A
//! variable has a track of marks beside the letters. Its place is that of the first mark, or the length if there is none.
//! This is the method of MONA (Klarlund and Møller) for logic on words, with values in the place of truth.
//!
//! There is one way to get rid of a variable: [`WordAutomaton::fold`] goes through its places in order. Quantifiers,
//! sums and the run of another automaton are all such folds.

use std::hash::Hash;

use hashbrown::HashMap;
use lastmove_game::Limit;

use crate::table::{Explored, Merged, explore, merge};
use crate::{Allowance, Var};

/// Each variable doubles the table.
const MOST_VARS: usize = 6;

/// What an automaton can give a word.
pub trait Output: Clone + Eq + Hash {}

impl<T: Clone + Eq + Hash> Output for T {}

/// State 0 is the first, and all can be reached. Letters are the numbers below some count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WordAutomaton<T> {
    letters: usize,
    /// The variable on each track, ascending.
    vars: Vec<Var>,
    /// A row for each state. A column is a letter, plus `letters << i` for a mark on track i.
    next: Vec<u32>,
    values: Vec<T>,
}

/// Gives equal things one number.
struct Numbering<T> {
    things: Vec<T>,
    numbers: HashMap<T, u32>,
}

impl<T: Output> Numbering<T> {
    fn new() -> Self {
        Self { things: Vec::new(), numbers: HashMap::new() }
    }

    fn number(&mut self, thing: T) -> u32 {
        *self.numbers.entry(thing).or_insert_with_key(|thing| {
            self.things.push(thing.clone());
            self.things.len() as u32 - 1
        })
    }

    fn all(&mut self, things: &[T]) -> Vec<u32> {
        things.iter().map(|thing| self.number(thing.clone())).collect()
    }
}

impl WordAutomaton<Option<usize>> {
    /// The letter at a place. There is none at the end.
    pub fn letter_at(letters: usize, place: Var) -> Self {
        let seeking = (0..letters).map(|_| 0).chain(1..=letters as u32);
        let found = (1..=letters as u32).flat_map(|state| std::iter::repeat_n(state, 2 * letters));
        let values = [None].into_iter().chain((0..letters).map(Some)).collect();
        Self { letters, vars: vec![place], next: seeking.chain(found).collect(), values }
    }
}

impl WordAutomaton<bool> {
    /// Whether one place lies before another. The variables differ.
    pub fn precedes(letters: usize, early: Var, late: Var) -> Self {
        let alone = if early < late { 1 } else { 2 };
        let by_marks = (0..4).map(|marks| if marks == alone { 1 } else { 2 * u32::from(marks != 0) });
        let rows = by_marks.chain([1; 4]).chain([2; 4]);
        let next = rows.flat_map(|to| std::iter::repeat_n(to, letters)).collect();
        Self { letters, vars: vec![early.min(late), early.max(late)], next, values: vec![false, true, false] }
    }
}

impl<T: Output> WordAutomaton<T> {
    pub fn constant(letters: usize, value: T) -> Self {
        Self::from_table(vec![0; letters], vec![value])
    }

    /// One without variables. `next` has a row for each state.
    pub(crate) fn from_table(next: Vec<u32>, values: Vec<T>) -> Self {
        Self { letters: next.len() / values.len(), vars: Vec::new(), next, values }
    }

    pub fn letters(&self) -> usize {
        self.letters
    }

    /// The value of each state.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The state after a letter that has no mark.
    pub fn next(&self, state: usize, letter: usize) -> usize {
        self.next[state * self.columns() + letter] as usize
    }

    /// The value of a word, with every variable at its end.
    pub fn value(&self, word: &[usize]) -> &T {
        &self.values[word.iter().fold(0, |state, &letter| self.next(state, letter))]
    }

    /// For each state that a word without marks leads to, the first such word and its value. The shortest come first.
    pub fn examples(&self) -> Vec<(Vec<usize>, &T)> {
        let (mut found, mut is_met, mut done) = (vec![(Vec::new(), 0)], vec![false; self.values.len()], 0);
        is_met[0] = true;
        while let Some((word, state)) = found.get(done).cloned() {
            for letter in 0..self.letters {
                let to = self.next(state, letter);
                if !std::mem::replace(&mut is_met[to], true) {
                    found.push(([&word[..], &[letter]].concat(), to));
                }
            }
            done += 1;
        }
        found.into_iter().map(|(word, state)| (word, &self.values[state])).collect()
    }

    pub fn map<U: Output>(&self, work: &mut Allowance, how: impl FnMut(&T) -> U) -> Result<WordAutomaton<U>, Limit> {
        let (letters, vars, next) = (self.letters, self.vars.clone(), self.next.clone());
        WordAutomaton { letters, vars, next, values: self.values.iter().map(how).collect() }.minimised(work)
    }

    /// Runs two automata over the same letters side by side.
    pub fn zip<U: Output, V: Output>(
        &self,
        other: &WordAutomaton<U>,
        work: &mut Allowance,
        mut how: impl FnMut(&T, &U) -> V,
    ) -> Result<WordAutomaton<V>, Limit> {
        let mut vars = [&self.vars[..], &other.vars].concat();
        vars.sort_unstable();
        vars.dedup();
        if vars.len() > MOST_VARS {
            return Err(Limit::Work);
        }
        let (own, others) = (self.columns_for(&vars), other.columns_for(&vars));
        let step = |&(a, b): &(usize, usize), column: usize| (self.next(a, own[column]), other.next(b, others[column]));
        let Explored { states, next, .. } = explore([(0, 0)], own.len(), 1, work, step)?;
        let values = states.into_iter().map(|(a, b)| how(&self.values[a], &other.values[b])).collect();
        WordAutomaton { letters: self.letters, vars, next, values }.minimised(work)
    }

    /// Folds the values for each place of `var`, from 0 up to the length, into `first`.
    ///
    /// The value for a place may depend on letters that are yet to be read. All that matters of those is the *future*:
    /// which value they would lead to from each state. There are finitely many futures, so the new automaton keeps a
    /// total for each, and at the end takes that of the empty rest.
    pub fn fold<A: Output>(
        &self,
        var: Var,
        work: &mut Allowance,
        first: A,
        mut add: impl FnMut(&A, &T) -> A,
    ) -> Result<WordAutomaton<A>, Limit> {
        let vars: Vec<Var> = self.vars.iter().copied().filter(|&other| other != var).collect();
        let columns = self.columns_for(&vars);
        let mark = self.vars.iter().position(|&other| other == var).map_or(0, |track| self.letters << track);
        let unmarked = |&state: &usize, column: usize| self.next(state, columns[column]);
        let before = explore([0], columns.len(), 1, work, unmarked)?;
        let marked = before.states.iter().flat_map(|&state| columns.iter().map(move |it| self.next(state, it + mark)));
        let after = explore(marked, columns.len(), 1, work, unmarked)?;

        let mut values = Numbering::new();
        let numbers = values.all(&self.values);
        let empty: Vec<u32> = after.states.iter().map(|&state| numbers[state]).collect();
        let longer = |future: &Vec<u32>, column: usize| {
            after.next.chunks_exact(columns.len()).map(|row| future[row[column] as usize]).collect()
        };
        let futures = explore([empty], columns.len(), 4 + after.states.len() / 8, work, longer)?;

        let (mut totals, mut sums) = (Numbering::new(), HashMap::new());
        let start = (0, vec![totals.number(first); futures.states.len()]);
        let mut sum = |total: u32, value: u32| {
            *sums.entry((total, value)).or_insert_with(|| {
                let sum = add(&totals.things[total as usize], &values.things[value as usize]);
                totals.number(sum)
            })
        };
        let step = |(state, so_far): &(usize, Vec<u32>), column: usize| {
            let at = state * columns.len() + column;
            let rows = futures.states.iter().zip(futures.next.chunks_exact(columns.len()));
            let new = rows.map(|(future, row)| sum(so_far[row[column] as usize], future[after.starts[at] as usize]));
            (before.next[at] as usize, new.collect())
        };
        let Explored { states, next, .. } = explore([start], columns.len(), 4 + futures.states.len(), work, step)?;
        let last: Vec<u32> = states.iter().map(|(at, so_far)| sum(so_far[0], numbers[before.states[*at]])).collect();
        let values = last.into_iter().map(|total| totals.things[total as usize].clone()).collect();
        WordAutomaton { letters: self.letters, vars, next, values }.minimised(work)
    }

    fn columns(&self) -> usize {
        self.letters << self.vars.len()
    }

    /// For each column of a table over `vars`, the column of this one. Its other tracks get no mark.
    fn columns_for(&self, vars: &[Var]) -> Vec<usize> {
        let mut columns: Vec<usize> = (0..self.letters).collect();
        for var in vars {
            let mark = self.vars.iter().position(|own| own == var).map_or(0, |track| self.letters << track);
            columns.extend(columns.clone().into_iter().map(|column| column + mark));
        }
        columns
    }

    fn minimised(self, work: &mut Allowance) -> Result<Self, Limit> {
        // Small automata are many, and cost more than their transitions.
        work.spend(128)?;
        Ok(match merge(&self.next, Numbering::new().all(&self.values), work)? {
            Some(Merged { kept, next, .. }) => {
                Self { next, values: kept.into_iter().map(|state| self.values[state].clone()).collect(), ..self }
            }
            None => self,
        })
    }
}
