//! Automata for loops: quantifiers, searches, and variables that are carried along the list.
//!
//! A loop over a few values is written out, and any other goes over the places of the list. A carried variable with
//! few values is the state of an automaton. A counter is made to have few: beyond a threshold only its remainder is
//! kept, and the rest of it is an unknown multiple of the period. If a result depends on that, it is not known.

use std::cell::Cell;

use itertools::Itertools;
use lastmove_automata::Output;
use lastmove_terms::{Binder, Formula, Recurrence, Scoped, Set, Symbolic, Term, Var};

use super::compiler::{Compiler, Grain, Partial, Result};
use crate::heaps::LENGTH;

/// The most values of a loop that is written out, and the most states of its variables.
const MOST_ROUNDS: i128 = 32;
const MOST_STATES: usize = 64;
/// The most transitions that are composed for one loop. Stretches of a list can act on the states in very many ways.
const MOST_COMPOSED: usize = 1 << 18;
/// The thresholds and periods that are tried for counters.
const COUNTERS: [(i128, i128); 6] = [(8, 1), (8, 2), (4, 3), (4, 4), (4, 6), (4, 12)];

/// What a round gives, for a value of the loop's variable.
pub type Body<'a, T> = &'a mut dyn FnMut(&mut Compiler, &Term) -> Result<Partial<T>>;

/// For each state, the one that it leads to, if that is known.
pub type Transitions = Vec<Option<usize>>;

/// How much is kept of the variables of a recurrence.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scheme {
    /// If there is one, the first variable is kept only modulo this.
    modulus: Option<i128>,
    /// The threshold and the period for each variable that depends on itself.
    counters: Option<(i128, i128)>,
}

/// What a scheme does with one variable.
enum Kept {
    Whole,
    /// The variable is any integer, of which the modulus is a multiple.
    Remainder(i128, Var),
    /// The variable is a natural number of periods.
    Counter(i128, i128, Var),
}

impl Kept {
    /// What is kept of a value.
    fn of(&self, value: &Term) -> Term {
        match *self {
            Self::Whole => value.clone(),
            Self::Remainder(modulus, _) => value.modulo(modulus),
            Self::Counter(threshold, period, _) => Term::choose(
                Formula::ge(value, threshold),
                (value - threshold).modulo(period) + threshold,
                value.clone(),
            ),
        }
    }

    /// All the values of which this is kept.
    fn values(&self, kept: i128) -> Term {
        match *self {
            Self::Remainder(modulus, times) => Term::from(times) * modulus + kept,
            Self::Counter(threshold, period, times) if kept >= threshold => Term::from(times) * period + kept,
            _ => kept.into(),
        }
    }
}

/// The values of a variable that may pass a test. A `while` loop has the end of its range in that.
pub fn passing(binder: &Binder, test: &Formula) -> Set {
    let end = |part: &Formula| match part {
        Formula::NonNegative(term) => Some(term + binder.var + 1).filter(|end| !end.mentions(binder.var)),
        _ => None,
    };
    match &binder.set {
        Set::Range { start, stop: None, step: 1 } if let Some(end) = test.conjuncts().iter().find_map(end) => {
            Set::range(start, end)
        }
        set => set.clone(),
    }
}

fn is_member(value: &Term, set: &Set) -> Formula {
    let binder = Binder::fresh(set.clone());
    binder.constraint().substitute(binder.var, value)
}

impl Compiler {
    /// Folds what the rounds give, from the least value of the variable up, whichever way the loop goes.
    pub fn fold<T: Output, A: Output>(
        &mut self,
        set: &Set,
        body: Body<'_, T>,
        first: A,
        add: impl Fn(&A, &T) -> Option<A>,
    ) -> Result<Partial<A>> {
        let add = |total: &Option<A>, round: &Option<Option<T>>| match round.as_ref()? {
            Some(value) => add(total.as_ref()?, value),
            None => total.clone(),
        };
        let Some(values) = self.few_values(set)? else {
            let place = self.place();
            return self.rounds(set, place, body)?.fold(place, &mut self.work, Some(first), add);
        };
        values.into_iter().try_fold(self.constant(Some(first)), |total, value| {
            let round = self.round(set, &value.into(), body)?;
            total.zip(&round, &mut self.work, add)
        })
    }

    /// Some numbers, ascending, among which are all members of a set, if a few will do for every list.
    pub fn few_values(&mut self, set: &Set) -> Result<Option<Vec<i128>>> {
        let Set::Range { start, stop: Some(stop), .. } = set else { return Ok(None) };
        let ends = self.terms(&[start.clone(), stop.clone()], Grain::Exact)?;
        let ends: Option<Vec<_>> = ends.values().iter().cloned().collect();
        let span = ends.and_then(|ends| ends.into_iter().flatten().minmax().into_option());
        Ok(span
            .filter(|(low, high)| high.saturating_sub(*low) <= MOST_ROUNDS)
            .map(|(low, high)| (low..=high).collect()))
    }

    /// What the round for a value gives, or `Some(None)` if there is no such round.
    fn round<T: Output>(&mut self, set: &Set, value: &Term, body: Body<'_, T>) -> Result<Partial<Option<T>>> {
        let given = |this: &mut Self| body(this, value)?.map(&mut this.work, |it| it.clone().map(Some));
        self.only_if(&is_member(value, set), given, None)
    }

    /// The same for the round that belongs to each place. Nothing is known where some round belongs to none.
    pub fn rounds<T: Output>(&mut self, set: &Set, place: Var, body: Body<'_, T>) -> Result<Partial<Option<T>>> {
        let Set::Range { start, stop: Some(stop), step } = set else { return Ok(self.constant(None)) };
        let (low, high) = if *step > 0 { (start.clone(), stop - 1) } else { (stop + 1, start.clone()) };
        // A length that goes up to `len(s) - i` belongs to the place where it ends.
        let origin = self.places.iter().find(|&&other| high.coefficient(other) == -1).map_or(0.into(), |&it| it.into());
        let fits = Formula::gt(&low, &high) | (Formula::ge(low + &origin, 0) & Formula::le(high + &origin, LENGTH));
        let (fits, round) = (self.formula(&fits)?, self.round(set, &(Term::from(place) - origin), body)?);
        fits.zip(&round, &mut self.work, |&fits, round| round.clone().filter(|_| fits == Some(true)))
    }

    /// What `then` gives for the first value that a search finds.
    pub fn first(&mut self, search: &Scoped<Formula>, then: Body<'_, i128>) -> Result<Partial<i128>> {
        // A `while` loop that finds nothing in the list may go on beyond it.
        let (set, otherwise) = match &search.binder.set {
            Set::Range { start, stop: None, step: 1 } => {
                (Set::range(start, Term::from(LENGTH) + 1), self.constant(None))
            }
            set => (set.clone(), then(self, &0.into())?),
        };
        let body = &mut |this: &mut Self, at: &Term| {
            let found = |this: &mut Self| then(this, at)?.map(&mut this.work, |&value| Some(Some(value)));
            this.only_if(&search.body.substitute(search.binder.var, at), found, None)
        };
        let ascends = set.direction() == Some(1);
        let found =
            self.fold(&set, body, None, |&low, &high| Some(if ascends { low.or(high) } else { high.or(low) }))?;
        found.zip(&otherwise, &mut self.work, |&found, &otherwise| found?.unwrap_or(otherwise))
    }

    /// The state that the rounds of a loop lead to from `start`.
    pub fn run(&mut self, start: &Partial<usize>, set: &Set, body: Body<'_, Transitions>) -> Result<Partial<usize>> {
        let ascends = set.direction() == Some(1);
        let follow = |transitions: &Transitions, state: Option<usize>| *transitions.get(state?)?;
        let left = Cell::new(MOST_COMPOSED);
        let whole = self.fold(set, body, None, |low: &Option<Transitions>, high| {
            left.set(left.get().checked_sub(high.len())?);
            let Some(low) = low else { return Some(Some(high.clone())) };
            let (earlier, later) = if ascends { (low, high) } else { (high, low) };
            Some(Some(earlier.iter().map(|&state| follow(later, state)).collect()))
        })?;
        start
            .zip(&whole, &mut self.work, |&state, whole| whole.as_ref()?.as_ref().map_or(state, |it| follow(it, state)))
    }

    /// What `then` gives for the value that a recurrence leaves. Of its result, only the grain is wanted.
    pub fn carried(&mut self, recurrence: &Recurrence, grain: Grain, then: Body<'_, i128>) -> Result<Partial<i128>> {
        let moduli = if let Grain::Modulo(modulus) = grain { vec![Some(modulus), None] } else { vec![None] };
        let mut known = self.constant(None);
        for (counters, modulus) in [None].into_iter().chain(COUNTERS.map(Some)).cartesian_product(moduli) {
            let key = (recurrence.clone(), Scheme { modulus, counters });
            let last = match self.recurrences.get(&key) {
                Some(last) => last.clone(),
                None => self.last_values(recurrence, key.1)?,
            };
            let found = self.select(&last, &mut *then)?;
            self.recurrences.insert(key, last);
            known = known.zip(&found, &mut self.work, |old, &new| old.or(new))?;
            if !known.values().contains(&None) {
                break;
            }
        }
        Ok(known)
    }

    fn kept(&mut self, recurrence: &Recurrence, at: usize, scheme: Scheme) -> Kept {
        match scheme {
            Scheme { modulus: Some(modulus), .. } if at == 0 => Kept::Remainder(modulus, Var::fresh()),
            Scheme { counters: Some((threshold, period)), .. }
                if recurrence.next[at].mentions(recurrence.carried[at]) =>
            {
                self.naturals.push(Var::fresh());
                Kept::Counter(threshold, period, self.naturals[self.naturals.len() - 1])
            }
            _ => Kept::Whole,
        }
    }

    /// A term for the values that the first variable may be left with.
    fn last_values(&mut self, recurrence: &Recurrence, scheme: Scheme) -> Result<Partial<Term>> {
        let kept = (0..recurrence.carried.len()).map(|at| self.kept(recurrence, at, scheme)).collect_vec();
        let state_of = |this: &mut Self, values: &[Term], states: &mut Vec<Vec<i128>>| {
            let values = kept.iter().zip(values).map(|(kept, value)| kept.of(value)).collect_vec();
            this.terms(&values, Grain::Exact)?.map(&mut this.work, |state| {
                let state = state.as_ref()?;
                states.extend((!states.contains(state)).then(|| state.clone()));
                states.iter().position(|it| it == state)
            })
        };
        let mut states = Vec::new();
        let start = state_of(self, &recurrence.first, &mut states)?;
        let body = &mut |this: &mut Self, index: &Term| {
            let mut rows = Vec::new();
            while let Some(state) = states.get(rows.len()) {
                if states.len() > MOST_STATES {
                    return Ok(this.constant(None));
                }
                let before = kept.iter().zip(state).map(|(kept, &value)| kept.values(value)).collect_vec();
                rows.push(state_of(this, &recurrence.round(index, &before), &mut states)?);
            }
            this.together(&rows)?.map(&mut this.work, |transitions| Some(transitions.clone()))
        };
        let last = self.run(&start, &recurrence.binder.set, body)?;
        last.map(&mut self.work, |&state| Some(kept[0].values(states[state?][0])))
    }
}
