//! Decides formulas: picks the digits, approximates, and asks the automata.
//!
//! Automata decide linear arithmetic with residues and bit operations. A formula gets there in four steps:
//!
//! 1. `parameter` makes variables of large constants, which would need a state for each of their values.
//! 2. `exponent` rewrites bit lengths, bit counts and powers, exactly.
//! 3. `approximation` replaces what is left, such as a product, by an unknown of which only a `lemma` speaks.
//! 4. `translation` writes the result in the language of the automata.
//!
//! So `n % d == 0 and n % 2 == 1 and d % 2 == 0` is shown to be never true, although no automaton divides by a
//! variable: step 3 puts "if 2 divides d, then 2 divides n" in the place of the first part.
//!
//! A formula with too many variables for that is first split up by `cases`, with the help of `inequalities`. One
//! that needs more about divisors and remainders than step 3 knows gets there by way of `choices` and `division`.

mod approximation;
mod cases;
mod choices;
mod division;
mod exponent;
mod inequalities;
mod lemma;
mod nogoods;
mod parameter;
mod translation;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use lastmove_automata::{AutomataSolver, Automatic, Automaton, Numeration, Undecided, Witness};
use lastmove_game::{Budget, Limit};

use self::approximation::{Approximation, Side, is_small_modulus};
pub use self::choices::Choice;
use self::exponent::Exponents;
pub use self::exponent::natural_like;
pub use self::lemma::{Lemma, power_of, tree_shape};
use self::parameter::generalise;
use self::translation::translate;
use crate::{Factor, Formula, Function, Rewrite, Set, Subexpression, Symbolic, Term, Var};

type Result<T> = std::result::Result<T, NoVerdict>;

/// Why a formula was not decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoVerdict {
    /// No budget would help. The reason is a clause, such as "the automata grow too large".
    OutOfReach(&'static str),
    Limit(Limit),
}

/// The most nodes of a formula.
const LARGEST: usize = 200_000;

/// Whether `formula` is shown to hold for all integers. `false` means that it is false, or out of reach.
pub fn is_theorem(formula: &Formula, budget: &Budget) -> bool {
    Decider::new(budget).valid(formula) == Ok(true)
}

/// Decides formulas, and keeps the automata that it has built for later ones.
pub struct Decider {
    budget: Budget,
    solvers: HashMap<Numeration, AutomataSolver>,
    moduli: Vec<i128>,
    /// The allowance for each formula.
    pub work: u64,
    /// The lemmas behind what has been shown so far.
    pub lemmas: BTreeSet<Lemma>,
}

/// The digits in which the formula is decided.
pub fn numeration(formula: &Formula) -> Numeration {
    digits_called_for(&formula.rewrite(&mut Exponents::default()))
}

fn digits_called_for(formula: &Formula) -> Numeration {
    let (mut needed, mut golden) = (None, false);
    formula.find(&mut |node| {
        needed = match node {
            Subexpression::Formula(Formula::Accepts(acceptor, _)) => Some(acceptor.0.numeration()),
            Subexpression::Formula(Formula::Exists(search)) | Subexpression::Factor(Factor::First(search)) => {
                match search.binder.set {
                    Set::Powers(power) => {
                        let is_root = |&base: &u8| u32::from(base).pow(power.ilog(base.into())) == power;
                        (2..=36).find(is_root).map(Numeration::Base)
                    }
                    _ => None,
                }
            }
            Subexpression::Factor(Factor::Apply(Function::And | Function::Or | Function::Xor, _)) => {
                Some(Numeration::BINARY)
            }
            Subexpression::Formula(Formula::Square(n)) => {
                golden |= lemma::five_squares(n).is_some();
                None
            }
            Subexpression::Factor(Factor::Apply(Function::Isqrt, n)) => {
                golden |= lemma::five_squares(&n[0]).is_some();
                None
            }
            _ => None,
        };
        needed.is_some()
    });
    needed.unwrap_or(if golden { Numeration::Zeckendorf } else { Numeration::BINARY })
}

/// A divisor that is the same for every move is better known through the remainders that it leaves.
struct FixedModuli;

impl Rewrite for FixedModuli {
    fn factor(&mut self, factor: &Factor) -> Term {
        factor.descend(self)
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        let varies = |factor: &Factor| matches!(factor, Factor::Var(var) if var.is_fresh());
        match formula.descend(self) {
            Formula::Divides(d, n) if !is_small_modulus(&d) && !d.has(varies) => {
                Formula::ge(n.modulo(&d), 0) & Formula::le(n.modulo(d), 0)
            }
            other => other,
        }
    }
}

fn undecided(why: Undecided) -> NoVerdict {
    match why {
        Undecided::Limit(Limit::Work) => NoVerdict::OutOfReach("the automata grow too large"),
        Undecided::Limit(limit) => NoVerdict::Limit(limit),
        Undecided::Numeration => NoVerdict::OutOfReach("no one kind of digits suits both the rules and the law"),
    }
}

struct Prepared {
    formula: Automatic,
    numeration: Numeration,
    used: BTreeSet<Lemma>,
    exact: bool,
}

impl Decider {
    /// The allowance for an obligation of a law.
    pub const FULL: u64 = AutomataSolver::WORK / 4;

    pub fn new(budget: &Budget) -> Self {
        let (solvers, lemmas) = Default::default();
        Self { budget: budget.clone(), solvers, moduli: vec![2], work: Self::FULL, lemmas }
    }

    /// One for formulas that are small if they can be decided at all.
    pub fn light(budget: &Budget) -> Self {
        Self { work: Self::FULL / 4, ..Self::new(budget) }
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Lets the lemmas on divisors speak of the small moduli in `law`, and of their factors.
    pub fn attend_to(&mut self, law: &impl Symbolic) {
        law.find(&mut |node| {
            let modulus = match node {
                Subexpression::Formula(Formula::Divides(modulus, _)) => modulus.as_constant(),
                Subexpression::Formula(Formula::Accepts(..)) => Some(12),
                Subexpression::Factor(Factor::Apply(Function::Mod, pair)) => pair[1].as_constant(),
                _ => None,
            };
            for factor in (3..=9).filter(|factor| modulus.is_some_and(|modulus| modulus % factor == 0)) {
                if !self.moduli.contains(&factor) && self.moduli.len() < 5 {
                    self.moduli.push(factor);
                }
            }
            false
        });
    }

    fn prepare(&mut self, formula: &Formula, side: Side, thorough: bool) -> Result<Prepared> {
        self.budget.check().map_err(NoVerdict::Limit)?;
        let beyond = || NoVerdict::OutOfReach("the arithmetic is beyond what automata can decide");
        if formula.exceeds(LARGEST) {
            return Err(beyond());
        }
        let formula = formula.rewrite(&mut Exponents::default()).rewrite(&mut FixedModuli);
        let (numeration, moduli) = (digits_called_for(&formula), &self.moduli);
        let mut approximation = Approximation::new(numeration, moduli, thorough);
        let formula = translate(&approximation.scope(&formula, side)).ok_or_else(beyond)?;
        Ok(Prepared { formula, numeration, used: approximation.used, exact: approximation.exact })
    }

    fn solver(&mut self, numeration: Numeration) -> &mut AutomataSolver {
        let solver = self.solvers.entry(numeration).or_insert_with(|| AutomataSolver::new(numeration, &self.budget));
        solver.allow(self.work);
        solver
    }

    /// `None` if the formula is shown to be never true. Otherwise values at which it may be, unless lemmas blur it.
    pub fn suspect(&mut self, formula: &Formula) -> Result<Option<Witness>> {
        if *formula == Formula::FALSE {
            return Ok(None);
        }
        let Some(general) = generalise(formula) else { return self.search(formula) };
        match self.search(&general) {
            Ok(None) => Ok(None),
            stopped @ Err(NoVerdict::Limit(_)) => stopped,
            doubt => match self.search(formula) {
                Err(NoVerdict::OutOfReach(_)) => doubt,
                exact => exact,
            },
        }
    }

    fn search(&mut self, formula: &Formula) -> Result<Option<Witness>> {
        let mut found = None;
        for thorough in [false, true] {
            let Prepared { formula, numeration, used, .. } = self.prepare(formula, Side::Weaker, thorough)?;
            found = self.solver(numeration).witness(&formula).map_err(undecided)?;
            if found.is_none() {
                self.lemmas.extend(used);
                break;
            } else if !used.contains(&Lemma::Divisor) && !used.contains(&Lemma::SmallDivisor) {
                break;
            }
        }
        Ok(found)
    }

    pub fn valid(&mut self, formula: &Formula) -> Result<bool> {
        Ok(self.suspect(&!formula)?.is_none())
    }

    /// Values at which the formula is certainly true.
    pub fn example(&mut self, formula: &Formula) -> Result<Option<Witness>> {
        let Prepared { formula, numeration, .. } = self.prepare(formula, Side::Stronger, true)?;
        self.solver(numeration).witness(&formula).map_err(undecided)
    }

    /// The formula as one automaton, if it is exactly one, so that it is not built again for each move.
    pub fn compile(&mut self, formula: &Formula) -> Result<Formula> {
        let prepared = self.prepare(formula, Side::Weaker, false)?;
        if prepared.exact { self.build(prepared) } else { Ok(formula.clone()) }
    }

    /// One automaton that accepts at least where the formula holds.
    pub fn widen(&mut self, formula: &Formula) -> Result<Formula> {
        let prepared = self.prepare(formula, Side::Weaker, false)?;
        self.build(prepared)
    }

    /// An automaton that accepts only where the formula holds, and the variables of its tracks.
    pub fn narrow(&mut self, formula: &Formula) -> Result<(Arc<Automaton>, Vec<Var>)> {
        let prepared = self.prepare(formula, Side::Stronger, true)?;
        Ok((self.automaton(&prepared)?, prepared.formula.free().to_vec()))
    }

    fn automaton(&mut self, Prepared { formula, numeration, .. }: &Prepared) -> Result<Arc<Automaton>> {
        self.solver(*numeration).automaton(formula, formula.free()).map_err(undecided)
    }

    fn build(&mut self, prepared: Prepared) -> Result<Formula> {
        let automaton = self.automaton(&prepared)?;
        self.lemmas.extend(prepared.used);
        Ok(Formula::accepts(&automaton, prepared.formula.free().iter().map(|&var| var.into())))
    }
}
