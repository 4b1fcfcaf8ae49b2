//! A set of integer tuples as the rest of lastmove holds it: built from a step function, run, and asked for a member.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::{Arc, LazyLock};

use lastmove_game::Budget;

use crate::dfa::{Dfa, alphabet};
use crate::work::Allowance;
use crate::{AutomataSolver, Automatic, Linear, Numeration, Var};

/// A set of integer tuples, as a minimal deterministic automaton over their digits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Automaton(pub(crate) Dfa);

impl Automaton {
    /// The tuples of natural numbers whose digits, one of each at a time and most significant first, lead from `start`
    /// to a state that `accepts`. Leading zeros must not matter, and the states reached must be few.
    ///
    /// # Panics
    /// If leading zeros do matter, or if a letter has more than 16 bits.
    pub fn of_naturals<S: Clone + Eq + Hash>(
        numeration: Numeration,
        arity: usize,
        start: S,
        step: impl Fn(&S, &[u8]) -> S,
        accepts: impl Fn(&S) -> bool,
    ) -> Arc<Self> {
        let (work, vars) = (&mut Allowance::unlimited(), (0..arity as u64).map(Var).collect());
        let dfa = alphabet(numeration, arity).and_then(|letters| {
            let start = |signs| (signs == 0).then(|| start.clone());
            let step = |state: &Option<S>, letter: usize| Some(step(state.as_ref()?, &letters[letter]));
            let accepts = |state: &Option<S>| state.as_ref().is_some_and(&accepts);
            Dfa::explore(numeration, vars, work, start, step, accepts)?.well_formed(work)
        });
        let dfa = dfa.expect("few tracks");
        assert_eq!(dfa.row(dfa.starts[0])[0], dfa.starts[0], "leading zeros must not matter");
        Arc::new(Self(dfa))
    }

    /// The pairs (x, y) with x >= 0 and y = floor(x * (1 + sqrt 5) / 2), in Zeckendorf digits.
    ///
    /// For x >= 1, y - 1 is x - 1 with a zero appended.
    pub fn golden() -> Arc<Self> {
        static GOLDEN: LazyLock<Arc<Automaton>> = LazyLock::new(|| {
            let step = |due: &Option<u8>, digits: &[u8]| (*due == Some(digits[0])).then_some(digits[1]);
            let shift = Automaton::of_naturals(Numeration::Zeckendorf, 2, Some(0), step, |&due| due == Some(0));
            let vars = [Var(0), Var(1)];
            let zero = Automatic::all(vars.map(|var| Automatic::eq(var, 0)));
            let formula = Automatic::any([zero, Automatic::member(&shift, vars.map(|var| Linear::from(var) - 1))]);
            AutomataSolver::new(Numeration::Zeckendorf, &Budget::unlimited())
                .automaton(&formula, &vars)
                .expect("it is small")
        });
        GOLDEN.clone()
    }

    pub fn numeration(&self) -> Numeration {
        self.0.numeration
    }

    pub fn arity(&self) -> usize {
        self.0.vars.len()
    }

    pub fn states(&self) -> usize {
        self.0.accepts.len()
    }

    /// The state in which natural numbers start.
    pub fn start(&self) -> u32 {
        self.0.starts[0]
    }

    /// The state after each letter, which is the sum of each track's digit times radix^track.
    pub fn successors(&self, state: u32) -> &[u32] {
        self.0.row(state)
    }

    pub fn accepts(&self, state: u32) -> bool {
        self.0.accepts[state as usize]
    }

    pub fn contains(&self, tuple: &[i128]) -> bool {
        let numeration = self.numeration();
        let digits: Vec<Vec<u8>> = tuple.iter().map(|&n| numeration.digits(n)).collect();
        let signs = tuple.iter().rev().fold(0, |signs, &n| 2 * signs + usize::from(n < 0));
        let letter = |place: usize| {
            digits.iter().zip(tuple).rev().fold(0, |letter, (digits, &n)| {
                let digit = digits.iter().nth_back(place).copied().unwrap_or(numeration.padding(n < 0));
                letter * numeration.radix() + usize::from(digit)
            })
        };
        let places = (0..digits.iter().map(Vec::len).max().unwrap_or(0)).rev();
        self.accepts(places.fold(self.0.starts[signs], |state, place| self.successors(state)[letter(place)]))
    }

    /// An accepted tuple of natural numbers with these values on some tracks, and at most four more digits on the others.
    ///
    /// The given numbers are read digit by digit. As constants in a formula they would cost a state for each unit.
    pub fn complete(&self, given: &[Option<i128>]) -> Option<Vec<i128>> {
        if given.iter().flatten().any(|&value| value < 0) {
            return None;
        }
        let numeration = self.numeration();
        let letters = alphabet(numeration, self.arity()).ok()?;
        let given: Vec<Option<Vec<u8>>> = given.iter().map(|value| Some(numeration.digits((*value)?))).collect();
        let length = given.iter().flatten().map(Vec::len).max().unwrap_or(0) + 4;
        // No word of that length adds up to the weight two places further, so nothing overflows if that does not.
        let weights: Vec<i128> = numeration.weights().take(length + 3).collect();
        weights.get(length + 2)?;
        let mut reached = BTreeMap::from([(self.start(), vec![0; given.len()])]);
        for place in (0..length).rev() {
            let fits = |(digits, &digit): (&Option<Vec<u8>>, &u8)| {
                digits.as_ref().is_none_or(|digits| digits.iter().nth_back(place).copied().unwrap_or(0) == digit)
            };
            for (state, values) in std::mem::take(&mut reached) {
                for (letter, &next) in letters.iter().zip(self.successors(state)) {
                    if given.iter().zip(letter).all(fits) {
                        let longer = |(value, &digit): (&i128, &u8)| value + i128::from(digit) * weights[place];
                        reached.entry(next).or_insert_with(|| values.iter().zip(letter).map(longer).collect());
                    }
                }
            }
        }
        reached.into_iter().find(|&(state, _)| self.accepts(state)).map(|(_, values)| values)
    }
}
