//! Decides a formula by compiling it to an automaton, from its atoms up.
//!
//! Each track multiplies the alphabet by the radix. So a conjunction is never built whole: a bound variable is projected
//! away as soon as the parts that mention it have been intersected.

use std::sync::Arc;

use hashbrown::HashMap;
use lastmove_game::{Budget, Limit};

use crate::dfa::Dfa;
use crate::quantifiers::{Elimination, eliminate};
use crate::work::Allowance;
use crate::{Automatic, Automaton, Connective, Linear, Numeration, Var, atoms};

/// A larger constant goes on a track of its own, where it costs a state for each digit rather than for each unit.
const SMALL_CONSTANT: u128 = 32;

/// Why a formula was neither proved nor refuted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undecided {
    /// The budget ran out or, with [`Limit::Work`], the solver's own allowance did.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// An atom is no automaton in this numeration, such as a bit operation in base 3.
    #[error("the formula needs other digits")]
    Numeration,
}

/// Values of a formula's free variables that make it true.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness(Vec<(Var, i128)>);

impl Witness {
    /// The value of `var`, which is zero if the formula does not mention it.
    pub fn get(&self, var: Var) -> i128 {
        self.0.iter().find(|entry| entry.0 == var).map_or(0, |entry| entry.1)
    }
}

/// Decides formulas in one numeration. It remembers what it has compiled, so keep it for related questions.
pub struct AutomataSolver {
    numeration: Numeration,
    work: Allowance,
    compiled: HashMap<Automatic, Arc<Dfa>>,
}

impl AutomataSolver {
    /// The allowance of a new solver. A unit is one transition built, and takes some 20 ns.
    pub const WORK: u64 = 50_000_000;

    pub fn new(numeration: Numeration, budget: &Budget) -> Self {
        Self { numeration, work: Allowance::new(budget, Self::WORK), compiled: HashMap::new() }
    }

    /// Sets the work that all later calls together may do.
    pub fn allow(&mut self, work: u64) {
        self.work.allow(work);
    }

    /// The smallest values that make `formula` true: those with the fewest digits, natural numbers first.
    pub fn witness(&mut self, formula: &Automatic) -> Result<Option<Witness>, Undecided> {
        // Most formulas have none, and that is much cheaper to learn with every variable quantified.
        if formula.free().len() > 1 && !self.satisfiable(formula)? {
            return Ok(None);
        }
        let dfa = self.compile(formula)?;
        Ok(dfa.smallest()?.map(|values| Witness(dfa.vars.iter().copied().zip(values).collect())))
    }

    pub fn satisfiable(&mut self, formula: &Automatic) -> Result<bool, Undecided> {
        Ok(!self.compile(&Automatic::exists(formula.free().iter().copied(), formula.clone()))?.is_empty())
    }

    /// The set of `vars` for which `formula` is true. They must be distinct, and include its free variables.
    pub fn automaton(&mut self, formula: &Automatic, vars: &[Var]) -> Result<Arc<Automaton>, Undecided> {
        let dfa = self.compile(formula)?;
        let track = |var: &Var| vars.iter().position(|other| other == var).expect("every free variable is listed");
        let tracks: Vec<Var> = dfa.vars.iter().map(|var| Var(track(var) as u64)).collect();
        Ok(Arc::new(Automaton(dfa.rewired(&tracks, (0..vars.len() as u64).map(Var).collect(), &mut self.work)?)))
    }

    /// The automaton's tracks are some of the formula's free variables; the others do not matter.
    fn compile(&mut self, formula: &Automatic) -> Result<Arc<Dfa>, Undecided> {
        if let Some(known) = self.compiled.get(formula) {
            return Ok(known.clone());
        }
        self.work.spend(64)?;
        let (numeration, work) = (self.numeration, &mut self.work);
        let dfa = match formula.node() {
            Connective::Constant(truth) => Dfa::constant(numeration, *truth).into(),
            Connective::Zero(sum) => self.compare(sum, true)?.into(),
            Connective::NonNegative(sum) => self.compare(sum, false)?.into(),
            Connective::Divisible(sum, modulus) => self.divisible(sum, *modulus)?,
            Connective::Bits(op, sums) if numeration == Numeration::BINARY => {
                let table = atoms::bits(*op, work)?;
                self.apply(&table, sums)?
            }
            Connective::Power(sum, base) => {
                let stride = numeration.weights().position(|weight| weight == i128::from(*base));
                let stride = stride.filter(|_| numeration != Numeration::Zeckendorf).ok_or(Undecided::Numeration)?;
                let powers = atoms::power(numeration, stride as u32, work)?;
                self.apply(&powers, std::slice::from_ref(sum))?
            }
            Connective::Member(set, sums) if set.numeration() == numeration => self.apply(&set.0, sums)?,
            Connective::Bits(..) | Connective::Member(..) => return Err(Undecided::Numeration),
            Connective::Not(inner) => self.compile(inner)?.complement(&mut self.work)?.into(),
            Connective::All(parts) => self.conjoin(parts, &[], Vec::new())?,
            Connective::Any(parts) => {
                let mut union = Dfa::constant(numeration, false);
                for part in parts {
                    union = union.join(&*self.compile(part)?, false, &mut self.work)?;
                }
                union.into()
            }
            Connective::Exists(vars, body) => match eliminate(vars, body) {
                Elimination::Simpler(simpler) => self.compile(&simpler)?,
                Elimination::Left(vars, parts) => self.conjoin(&parts, &vars, Vec::new())?,
            },
        };
        self.work.keep(dfa.next.len());
        self.compiled.insert(formula.clone(), dfa.clone());
        Ok(dfa)
    }

    fn compare(&mut self, sum: &Linear, equal: bool) -> Result<Dfa, Limit> {
        let (numeration, work, constant) = (self.numeration, &mut self.work, sum.constant());
        if constant.unsigned_abs() <= SMALL_CONSTANT {
            return atoms::compare(numeration, sum, equal, work);
        }
        let track = Var::fresh();
        let open = atoms::compare(numeration, &(sum.clone() - constant + track), equal, work)?;
        open.join(&atoms::constant(numeration, track, constant, work)?, true, work)?.project(track, work)
    }

    /// A large power of the base is better read off the last digits than tracked as a residue.
    fn divisible(&mut self, sum: &Linear, modulus: i128) -> Result<Arc<Dfa>, Undecided> {
        let places = self.numeration.weights().position(|weight| weight == modulus);
        match places.filter(|_| modulus > 64 && self.numeration != Numeration::Zeckendorf) {
            None => Ok(atoms::divisible(self.numeration, sum, modulus, &mut self.work)?.into()),
            Some(places) => {
                let step = |&zeros: &usize, digit| if digit == 0 { places.min(zeros + 1) } else { 0 };
                let start = |signs| if signs == 0 { places } else { 0 };
                let round = Dfa::explore(self.numeration, vec![Var(0)], &mut self.work, start, step, |&z| z == places)?;
                self.apply(&round, std::slice::from_ref(sum))
            }
        }
    }

    /// `set` holds of these sums. Each that is no variable gets one, tied to it by an equation.
    fn apply(&mut self, set: &Dfa, sums: &[Linear]) -> Result<Arc<Dfa>, Undecided> {
        let tracks: Vec<Var> = sums.iter().map(|sum| sum.as_var().unwrap_or_else(Var::fresh)).collect();
        let named = tracks.iter().zip(sums).filter(|(_, sum)| sum.as_var().is_none());
        let (bound, equations): (Vec<_>, Vec<_>) = named.map(|(&var, sum)| (var, Automatic::eq(var, sum))).unzip();
        let mut vars = tracks.clone();
        vars.sort_unstable();
        vars.dedup();
        let applied = set.rewired(&tracks, vars, &mut self.work)?;
        self.conjoin(&equations, &bound, vec![applied.into()])
    }

    /// Intersects `parts` and `pool`, and projects `bound` away, by bucket elimination: each round takes the
    /// variable whose automata together have the fewest tracks.
    fn conjoin(&mut self, parts: &[Automatic], bound: &[Var], mut pool: Vec<Arc<Dfa>>) -> Result<Arc<Dfa>, Undecided> {
        for part in parts {
            let dfa = self.compile(part)?;
            if dfa.is_empty() {
                return Ok(Dfa::constant(self.numeration, false).into());
            }
            pool.push(dfa);
        }
        let mut bound = bound.to_vec();
        loop {
            let reach = |var: Var, pool: &[Arc<Dfa>]| {
                let bucket = pool.iter().filter(|dfa| dfa.vars.contains(&var));
                let mut tracks: Vec<Var> = bucket.flat_map(|dfa| dfa.vars.iter().copied()).collect();
                tracks.sort_unstable();
                tracks.dedup();
                tracks
            };
            let Some(at) = (0..bound.len()).min_by_key(|&at| reach(bound[at], &pool).len()) else {
                return Ok(self.intersect(pool)?);
            };
            // Automata that add no track join the bucket, since they can only cut its product down.
            let var = bound.swap_remove(at);
            let tracks = reach(var, &pool);
            let bucket = pool.extract_if(.., |dfa| dfa.vars.iter().all(|var| tracks.contains(var))).collect();
            let projected = self.intersect(bucket)?.project(var, &mut self.work)?;
            if projected.is_empty() {
                return Ok(Dfa::constant(self.numeration, false).into());
            }
            pool.push(projected.into());
        }
    }

    /// Takes next the automaton that adds the fewest tracks, and among those the smallest.
    fn intersect(&mut self, mut pool: Vec<Arc<Dfa>>) -> Result<Arc<Dfa>, Limit> {
        let mut product: Option<Arc<Dfa>> = None;
        loop {
            let known = product.as_ref().map_or(&[][..], |product| &product.vars);
            let cost = |dfa: &Dfa| (dfa.vars.iter().filter(|var| !known.contains(var)).count(), dfa.accepts.len());
            let Some(at) = (0..pool.len()).min_by_key(|&at| cost(&pool[at])) else { break };
            let next = pool.swap_remove(at);
            product = Some(match product {
                Some(product) if product.is_empty() => return Ok(Dfa::constant(self.numeration, false).into()),
                Some(product) => product.join(&next, true, &mut self.work)?.into(),
                None => next,
            });
        }
        Ok(product.unwrap_or_else(|| Dfa::constant(self.numeration, true).into()))
    }
}
