//! Turns terms and formulas about a list into automata that compute them.
//!
//! An automaton has finitely many values. So a term is asked for only as finely as its context needs, which is its
//! [`Grain`]: `sum(i for i in range(len(s)) if s[i] == "x") % 2` needs the sum modulo 2, and so each `i` modulo 2.
//! Where an automaton cannot tell a value it has `None`, and that spreads to all that depends on it. Nothing is guessed.

use std::collections::HashMap;

use itertools::Itertools;
use lastmove_automata::{Allowance, Output, WordAutomaton};
use lastmove_game::{Budget, Limit};
use lastmove_terms::{Decider, Factor, Formula, Function, Recurrence, Symbolic, Term, Var};

use super::alphabet::{Alphabet, value_for};
use super::loops::{Scheme, passing};
use crate::heaps::LENGTH;
use crate::lists::tally::{INDEX, at_index, item, of_one_item};

pub type Result<T> = std::result::Result<T, Limit>;

/// It gives `None` where the value is not known.
pub type Partial<T> = WordAutomaton<Option<T>>;

/// How far a count is followed where its exact value is asked for, and where it is compared with a number.
const EXACT_COUNT: i128 = 8;
const COMPARED_COUNT: i128 = 40;
const LARGEST_MODULUS: i128 = 64;

/// What is wanted of a term.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Grain {
    Exact,
    Modulo(i128),
    /// 1 if it is at least zero, and else 0.
    IsNatural,
}

impl Grain {
    fn of(self, term: &Term) -> Term {
        match self {
            Self::Exact => term.clone(),
            Self::Modulo(modulus) => term.modulo(modulus),
            Self::IsNatural => Formula::ge(term, 0).into(),
        }
    }

    fn reduced(self, value: i128) -> i128 {
        if let Self::Modulo(modulus) = self { value.rem_euclid(modulus) } else { value }
    }

    /// What is needed of the arguments of a function.
    fn through(self, function: Function) -> Self {
        match (self, function) {
            (Self::Modulo(_), Function::Add | Function::Mul) => self,
            (Self::Modulo(modulus), Function::And | Function::Or | Function::Xor) if modulus.count_ones() == 1 => self,
            _ => Self::Exact,
        }
    }
}

/// The least and the greatest value that a sum may have, where it has such.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Interval {
    least: Option<i128>,
    most: Option<i128>,
}

impl Interval {
    fn only(value: Option<i128>) -> Self {
        Self { least: value, most: value }
    }

    fn plus(self, amount: Option<i128>) -> Self {
        let add = |end: Option<i128>| end?.checked_add(amount?);
        Self { least: add(self.least), most: add(self.most) }
    }

    /// One that holds this, and has no end further from zero than `reach`.
    fn widened(self, reach: i128) -> Self {
        Self {
            least: self.least.filter(|&it| it >= -reach).map(|it| it.min(reach)),
            most: self.most.filter(|&it| it <= reach).map(|it| it.max(-reach)),
        }
    }

    fn value(self, grain: Grain) -> Option<i128> {
        match (grain, self.least, self.most) {
            (Grain::IsNatural, Some(0..), _) => Some(1),
            (Grain::IsNatural, _, Some(..0)) => Some(0),
            _ => self.least.filter(|_| self.least == self.most).map(|value| grain.reduced(value)),
        }
    }
}

pub struct Compiler {
    pub alphabet: Alphabet,
    pub work: Allowance,
    budget: Budget,
    /// The variables that stand for a place in the list, and for any natural number. Nothing is known of others.
    pub places: Vec<Var>,
    pub naturals: Vec<Var>,
    compiled: HashMap<(Term, Grain), Partial<i128>>,
    /// For a term about one item, its value for each letter.
    by_letter: HashMap<Term, Vec<Option<i128>>>,
    pub recurrences: HashMap<(Recurrence, Scheme), Partial<Term>>,
}

impl Compiler {
    pub fn new(alphabet: Alphabet, budget: &Budget) -> Self {
        let (places, naturals, compiled, by_letter, recurrences) = Default::default();
        let work = Allowance::new(budget, Decider::FULL);
        Self { alphabet, work, budget: budget.clone(), places, naturals, compiled, by_letter, recurrences }
    }

    pub fn constant<T: Output>(&self, value: T) -> WordAutomaton<T> {
        WordAutomaton::constant(self.alphabet.classes.len(), value)
    }

    /// For each value that `selector` has, the automaton that `case` gives.
    pub fn select<K: Output, T: Output>(
        &mut self,
        selector: &Partial<K>,
        mut case: impl FnMut(&mut Self, &K) -> Result<Partial<T>>,
    ) -> Result<Partial<T>> {
        let mut chosen = selector.map(&mut self.work, |open| (open.clone(), None))?;
        for key in selector.values().iter().flatten().unique() {
            let value = case(self, key)?;
            chosen = chosen.zip(&value, &mut self.work, |old, new| match &old.0 {
                Some(open) if open == key => (None, new.clone()),
                _ => old.clone(),
            })?;
        }
        chosen.map(&mut self.work, |(_, value)| value.clone())
    }

    /// What `then` gives where the test holds, and `otherwise` elsewhere.
    pub fn only_if<T: Output>(
        &mut self,
        test: &Formula,
        mut then: impl FnMut(&mut Self) -> Result<Partial<T>>,
        otherwise: T,
    ) -> Result<Partial<T>> {
        let test = self.formula(test)?;
        self.select(&test, |this, &holds| if holds { then(this) } else { Ok(this.constant(Some(otherwise.clone()))) })
    }

    /// Runs several automata at once.
    pub fn together<T: Output>(&mut self, all: &[WordAutomaton<T>]) -> Result<WordAutomaton<Vec<T>>> {
        all.iter().try_fold(self.constant(Vec::new()), |earlier, one| {
            earlier.zip(one, &mut self.work, |earlier, last| [&earlier[..], std::slice::from_ref(last)].concat())
        })
    }

    pub fn terms(&mut self, terms: &[Term], grain: Grain) -> Result<Partial<Vec<i128>>> {
        let each: Vec<_> = terms.iter().map(|term| self.term(term, grain)).try_collect()?;
        self.together(&each)?.map(&mut self.work, |values| values.iter().copied().collect())
    }

    pub fn formula(&mut self, formula: &Formula) -> Result<Partial<bool>> {
        let (atom, wanted) = match formula {
            &Formula::Constant(truth) => return Ok(self.constant(Some(truth))),
            Formula::Not(inner) => return self.formula(inner)?.map(&mut self.work, |it| it.map(|holds| !holds)),
            Formula::All(parts) => return self.joined(parts, false),
            Formula::Any(parts) => return self.joined(parts, true),
            Formula::Exists(search) => {
                let body =
                    &mut |this: &mut Self, at: &Term| this.formula(&search.body.substitute(search.binder.var, at));
                return self
                    .fold(&passing(&search.binder, &search.body), body, false, |some, holds| Some(some | holds));
            }
            _ if let Some((test, place)) = of_one_item(&formula.clone().into()) => (self.of_item(&test, &place)?, 1),
            Formula::NonNegative(term) => (self.term(term, Grain::IsNatural)?, 1),
            Formula::Zero(term) => return self.joined(&[Formula::ge(term, 0), Formula::le(term, 0)], false),
            Formula::Divides(modulus, term) => (self.term(&term.modulo(modulus), Grain::Exact)?, 0),
            _ => return Ok(self.constant(None)),
        };
        atom.map(&mut self.work, |value| value.map(|value| value == wanted))
    }

    /// A conjunction or a disjunction, which one part with the `decisive` truth settles even if others are not known.
    fn joined(&mut self, parts: &[Formula], decisive: bool) -> Result<Partial<bool>> {
        parts.iter().try_fold(self.constant(Some(!decisive)), |earlier, part| {
            if earlier.values() == [Some(decisive)] {
                return Ok(earlier);
            }
            let part = self.formula(part)?;
            earlier.zip(
                &part,
                &mut self.work,
                |&a, &b| if [a, b].contains(&Some(decisive)) { Some(decisive) } else { a.and(b) },
            )
        })
    }

    pub fn term(&mut self, term: &Term, grain: Grain) -> Result<Partial<i128>> {
        if let Some(constant) = grain.of(term).as_constant() {
            return Ok(self.constant(Some(constant)));
        }
        self.work.spend(32 * term.size(usize::MAX))?;
        if let Some(known) = self.compiled.get(&(term.clone(), grain)) {
            return Ok(known.clone());
        }
        let compiled = match of_one_item(&grain.of(term)) {
            Some((each, place)) => self.of_item(&each, &place)?,
            None if grain == Grain::IsNatural => self.is_natural(term)?,
            None => self.sum(term, grain)?,
        };
        self.compiled.insert((term.clone(), grain), compiled.clone());
        Ok(compiled)
    }

    /// Which letter a value would be in a list.
    pub fn letter(&mut self, value: &Term) -> Result<Partial<usize>> {
        let own = at_index(&INDEX.into(), std::slice::from_ref(value));
        let features = self.alphabet.features.iter().map(|feature| feature.replace(&own)).collect_vec();
        self.terms(&features, Grain::Exact)?.map(&mut self.work, |it| self.alphabet.with_features(it.as_ref()?))
    }

    /// A term about the item at [`INDEX`], said of that at a place.
    fn of_item(&mut self, each: &Term, place: &Term) -> Result<Partial<i128>> {
        let letters = self.alphabet.classes.len();
        let found = match place.as_var().filter(|var| self.places.contains(var)) {
            Some(var) => WordAutomaton::letter_at(letters, var).map(&mut self.work, |&letter| Some(letter))?,
            None => {
                let var = self.place();
                let here = |this: &mut Self| WordAutomaton::letter_at(letters, var).map(&mut this.work, |&it| Some(it));
                let only_here = self.only_if(&Formula::equal(var, place), here, None)?;
                only_here.fold(var, &mut self.work, Some(None), |&found, &letter| Some(found?.or(letter?)))?
            }
        };
        let values = self
            .by_letter
            .entry(each.clone())
            .or_insert_with(|| (0..letters).map(|letter| self.alphabet.value(each, letter, &self.budget)).collect());
        let outside = value_for(each, 0);
        found.map(&mut self.work, |&letter| letter?.map_or(outside, |letter| values[letter]))
    }

    /// A new variable for a place.
    pub fn place(&mut self) -> Var {
        self.places.push(Var::fresh());
        self.places[self.places.len() - 1]
    }

    /// A choice between unbounded values, as in `min(i + 2, len(s)) - j`, is made before they are compared.
    fn is_natural(&mut self, term: &Term) -> Result<Partial<i128>> {
        for (factor, times) in term.parts() {
            let with = |value: &Term| term + (value - factor.clone()) * *times;
            let is_plain = matches!(factor, Factor::Var(_) | Factor::Fold(..));
            let is_finite =
                |this: &mut Self| Ok(!this.term(&factor.clone().into(), Grain::Exact)?.values().contains(&None));
            match factor {
                _ if is_plain || !matches!(factor, Factor::Carried(_)) && is_finite(self)? => {}
                Factor::Apply(function @ (Function::Min | Function::Max), pair) => {
                    let cases = pair.iter().map(|value| Formula::ge(with(value), 0)).collect_vec();
                    let holds = self.joined(&cases, (*function == Function::Max) == (*times > 0))?;
                    return holds.map(&mut self.work, |holds| holds.map(i128::from));
                }
                _ => {
                    let then = &mut |this: &mut Self, value: &Term| this.term(&with(value), Grain::IsNatural);
                    if let Some(answer) = self.by_cases(factor, Grain::IsNatural, then)? {
                        return Ok(answer);
                    }
                }
            }
        }
        self.sum(term, Grain::IsNatural)
    }

    /// What `then` gives for the value of a factor, if that is one of several terms.
    fn by_cases(
        &mut self,
        factor: &Factor,
        grain: Grain,
        then: &mut dyn FnMut(&mut Self, &Term) -> Result<Partial<i128>>,
    ) -> Result<Option<Partial<i128>>> {
        let (test, cases) = match factor {
            Factor::If(choice) => (choice.test.clone(), [choice.otherwise.clone(), choice.then.clone()]),
            Factor::Apply(Function::Min, pair) => (Formula::gt(&pair[0], &pair[1]), [pair[0].clone(), pair[1].clone()]),
            Factor::Apply(Function::Max, pair) => (Formula::lt(&pair[0], &pair[1]), [pair[0].clone(), pair[1].clone()]),
            Factor::Apply(Function::Abs, only) => (Formula::lt(&only[0], 0), [only[0].clone(), -&only[0]]),
            Factor::First(search) => return self.first(search, then).map(Some),
            Factor::Carried(recurrence) => return self.carried(recurrence, grain, then).map(Some),
            _ => return Ok(None),
        };
        let test = self.formula(&test)?;
        self.select(&test, |this, &holds| then(this, &cases[usize::from(holds)])).map(Some)
    }

    /// The length, a place and a sum over the list are all sums over its places, and are added up as one.
    fn sum(&mut self, term: &Term, grain: Grain) -> Result<Partial<i128>> {
        let (own, letters) =
            (if grain == Grain::IsNatural { Grain::Exact } else { grain }, self.alphabet.classes.len());
        let (place, mut is_open) = (self.place(), [false; 2]);
        let (mut each, mut rest) = (self.constant(Some(0)), self.constant(Some(own.reduced(term.offset()))));
        for &(ref factor, times) in term.parts().iter().filter(|part| own.reduced(part.1) != 0) {
            let (total, amount) = match factor {
                Factor::Var(LENGTH) => {
                    let letter = WordAutomaton::letter_at(letters, place);
                    (&mut each, letter.map(&mut self.work, |letter| Some(letter.is_some().into()))?)
                }
                Factor::Var(var) if self.places.contains(var) => {
                    let precedes = WordAutomaton::precedes(letters, place, *var);
                    (&mut each, precedes.map(&mut self.work, |&is| Some(is.into()))?)
                }
                Factor::Var(var) if self.naturals.contains(var) && grain == Grain::IsNatural => {
                    is_open[usize::from(times > 0)] = true;
                    continue;
                }
                Factor::Fold(Function::Add, fold) if self.few_values(&fold.binder.set)?.is_none() => {
                    let body =
                        &mut |this: &mut Self, at: &Term| this.term(&fold.body.substitute(fold.binder.var, at), own);
                    let rounds = self.rounds(&fold.binder.set, place, body)?;
                    (&mut each, rounds.map(&mut self.work, |round| round.map(|it| it.unwrap_or(0)))?)
                }
                _ if term.as_factor().is_some() && grain == own => return self.factor(factor, own),
                _ => (&mut rest, self.term(&factor.clone().into(), own)?),
            };
            let add = |&total: &Option<i128>, &amount: &Option<i128>| amount?.checked_mul(times)?.checked_add(total?);
            *total =
                total.zip(&amount, &mut self.work, |total, amount| add(total, amount).map(|it| own.reduced(it)))?;
        }

        let largest = rest.values().iter().flatten().map(|value| value.saturating_abs()).max().unwrap_or(0);
        let reach = if grain == Grain::Exact { EXACT_COUNT } else { largest.min(COMPARED_COUNT) + 1 };
        let total = each.fold(place, &mut self.work, Interval::only(Some(0)), |total, &amount| match grain {
            Grain::Modulo(_) => Interval::only(total.plus(amount).value(grain)),
            _ => total.plus(amount).widened(reach),
        })?;
        total.zip(&rest, &mut self.work, |total, &rest| {
            let Interval { least, most } = total.plus(rest);
            Interval { least: least.filter(|_| !is_open[0]), most: most.filter(|_| !is_open[1]) }.value(grain)
        })
    }

    /// The grain is exact, or a modulus.
    fn factor(&mut self, factor: &Factor, grain: Grain) -> Result<Partial<i128>> {
        let modulus = |term: &Term| term.as_constant().filter(|it| (1..=LARGEST_MODULUS).contains(it));
        let value = match (factor, grain) {
            _ if let Some(value) = self.by_cases(factor, grain, &mut |this, value| this.term(value, grain))? => value,
            (Factor::Apply(Function::Item, place), _) => self.of_item(&grain.of(&item(INDEX)), &place[0])?,
            (Factor::Apply(Function::Mod, pair), _) if let Some(modulus) = modulus(&pair[1]) => {
                self.term(&pair[0], Grain::Modulo(modulus))?
            }
            (Factor::Apply(Function::Div, pair), Grain::Modulo(wanted))
                if let Some(wider) = modulus(&(&pair[1] * wanted)) =>
            {
                self.term(&pair[0], Grain::Modulo(wider))?.map(&mut self.work, |it| it.map(|it| it * wanted / wider))?
            }
            (Factor::Apply(function, arguments), _) => self
                .terms(arguments, grain.through(*function))?
                .map(&mut self.work, |all| function.of(all.as_ref()?))?,
            (&Factor::Fold(function, ref fold), _) => {
                let inner = grain.through(function);
                let body =
                    &mut |this: &mut Self, at: &Term| this.term(&fold.body.substitute(fold.binder.var, at), inner);
                let add = |total: &Option<i128>, &new: &i128| {
                    total.map_or(Some(new), |old| function.of(&[old, new])).map(Some)
                };
                self.fold(&fold.binder.set, body, None, add)?.map(&mut self.work, |it| it.map(|it| it.unwrap_or(0)))?
            }
            _ => self.constant(None),
        };
        value.map(&mut self.work, |value| value.map(|value| grain.reduced(value)))
    }
}
