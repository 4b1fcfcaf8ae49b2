//! Turns any formula into one that automata can decide, and that is weaker or stronger in a known direction.
//!
//! A value that no automaton computes becomes an unknown, of which only lemmas speak. To weaken, say that some value
//! of the unknown satisfies the formula; to strengthen, that all do. Negation swaps the two.

use std::collections::BTreeSet;

use itertools::Itertools;
use lastmove_automata::Numeration;

use super::exponent::stand_in;
use super::lemma::{self, Lemma};
use crate::symbolic::Room;
use crate::{Binder, Factor, Formula, Function, Rewrite, Set, Subexpression, Symbolic, Term, Var};

/// A range with at most this many values is written out if the formula is not linear in its variable.
const MOST_VALUES: i128 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The result follows from the formula.
    Weaker,
    /// The formula follows from the result.
    Stronger,
}

impl std::ops::Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        if self == Self::Weaker { Self::Stronger } else { Self::Weaker }
    }
}

pub struct Approximation<'a> {
    numeration: Numeration,
    /// The small numbers whose multiples the lemmas on divisors speak of.
    moduli: &'a [i128],
    /// Whether to use the lemmas on powers of two, which cost more and are seldom needed.
    thorough: bool,
    pub used: BTreeSet<Lemma>,
    /// Whether the result is equivalent after all.
    pub exact: bool,
    /// The remainders in scope: a modulus, a number and the unknown.
    remainders: Vec<[Term; 3]>,
    room: Room,
}

/// An automaton needs a state for each residue, so a large modulus is better treated as an unknown one.
pub fn is_small_modulus(modulus: &Term) -> bool {
    modulus
        .as_constant()
        .map(i128::unsigned_abs)
        .is_some_and(|size| (1..=4096).contains(&size) || size.is_power_of_two())
}

/// Whether automata compute this factor from its arguments.
fn is_automatic(factor: &Factor) -> bool {
    use Function::*;
    match factor {
        Factor::Var(_) | Factor::If(_) | Factor::Apply(Min | Max | Abs | And | Or | Xor, _) => true,
        Factor::Apply(Div, arguments) => arguments[1].as_constant().is_some_and(|divisor| divisor != 0),
        Factor::Apply(Mod, arguments) => is_small_modulus(&arguments[1]),
        _ => stand_in(factor).is_some(),
    }
}

fn is_free(var: Var, term: &Term) -> bool {
    term.mentions(var) && (!term.bound().contains(&var) || term.substitute(var, Var::fresh()) != *term)
}

/// Gives an unknown to each outermost factor that is not automatic, unless it depends on a variable bound within.
struct Unknowns {
    bound: Vec<Var>,
    found: Vec<(Factor, Term)>,
}

impl Rewrite for Unknowns {
    fn factor(&mut self, factor: &Factor) -> Term {
        let term = Term::from(factor.clone());
        if let Some((x, _)) = stand_in(factor) {
            x.rewrite(self);
        } else if is_automatic(factor) || self.bound.iter().any(|&var| is_free(var, &term)) {
            factor.descend(self);
        } else if !self.found.iter().any(|pair| pair.0 == *factor) {
            self.found.push((factor.clone(), Var::fresh().into()));
        }
        term
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        if !matches!(formula, Formula::Square(term) if lemma::five_squares(term).is_some()) {
            formula.descend(self);
        }
        formula.clone()
    }
}

/// Replaces factors as [`Symbolic::replace`] does, but leaves the length inside a stand-in, and a Fibonacci test.
struct ByUnknowns<'a>(&'a [(Factor, Term)]);

impl Rewrite for ByUnknowns<'_> {
    fn factor(&mut self, factor: &Factor) -> Term {
        match (self.0.iter().find(|pair| pair.0 == *factor), stand_in(factor)) {
            (Some(pair), _) => pair.1.clone(),
            (_, Some((x, c))) => Term::from(2).binary(Function::Pow, x.rewrite(self).unary(Function::BitLength) + c),
            _ => factor.descend(self),
        }
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        match formula {
            Formula::Square(term) if lemma::five_squares(term).is_some() => formula.clone(),
            _ => formula.descend(self),
        }
    }
}

fn integers(unknowns: impl IntoIterator<Item = Var>) -> Vec<Binder> {
    unknowns.into_iter().map(|var| Binder { var, set: Set::Integers }).collect()
}

impl<'a> Approximation<'a> {
    pub fn new(numeration: Numeration, moduli: &'a [i128], thorough: bool) -> Self {
        Self {
            numeration,
            moduli,
            thorough,
            used: BTreeSet::new(),
            exact: true,
            remainders: Vec::new(),
            room: Room::default(),
        }
    }

    fn lemma<T>(&mut self, lemma: Lemma, facts: T) -> T {
        self.exact &= matches!(lemma, Lemma::Golden | Lemma::Fibonacci);
        self.used.insert(lemma);
        facts
    }

    fn binary(&self) -> bool {
        self.thorough && self.numeration == Numeration::BINARY
    }

    /// Approximates a formula all of whose free variables are in scope.
    pub fn scope(&mut self, formula: &Formula, side: Side) -> Formula {
        let mut unknowns = Unknowns { bound: Vec::new(), found: Vec::new() };
        if formula.has(|factor| !is_automatic(factor)) {
            unknowns.bound = formula.bound();
            formula.rewrite(&mut unknowns);
        }
        let found = unknowns.found;
        if found.is_empty() {
            return self.formula(formula, side);
        }
        let (outer, vars) = (self.remainders.len(), || found.iter().filter_map(|pair| pair.1.as_var()));
        let facts = Formula::all(found.iter().map(|(factor, unknown)| self.facts(factor, unknown, formula, &found)));
        let named = formula.rewrite(&mut ByUnknowns(&found));
        let related = |factor: &Factor| match factor {
            Factor::Var(var) => vars().contains(var),
            _ => self.remainders.len() > outer && factor.as_applied(Function::Mod).is_some() && !is_automatic(factor),
        };
        let (inside, outside): (Vec<_>, Vec<_>) = named.conjuncts().iter().cloned().partition(|part| part.has(related));
        let (inside, facts) = (Formula::all(inside), facts.rewrite(&mut ByUnknowns(&found)));
        let inside = match side {
            Side::Weaker => Formula::exists(&integers(vars()), self.scope(&(facts & inside), side)),
            Side::Stronger => !Formula::exists(&integers(vars()), self.scope(&(facts & !inside), !side)),
        };
        // The other conjuncts are outside the scope of these unknowns.
        self.remainders.truncate(outer);
        self.scope(&Formula::all(outside), side) & inside
    }

    /// What is known of `unknown`, the value of `factor`, wherever `context` can be true.
    fn facts(&mut self, factor: &Factor, unknown: &Term, context: &Formula, found: &[(Factor, Term)]) -> Formula {
        let known = match factor {
            Factor::First(search) if let Some(direction) = search.binder.set.direction() => {
                let some = |also| Formula::exists(std::slice::from_ref(&search.binder), search.body.clone() & also);
                let earlier = some(Formula::gt((unknown - search.binder.var) * direction, 0));
                let first = some(Formula::equal(search.binder.var, unknown)) & !earlier;
                return first | (Formula::equal(unknown, 0) & !some(Formula::TRUE));
            }
            Factor::Apply(Function::Isqrt, n) if let Some(d) = self.golden(&n[0], 0) => {
                Some((Lemma::Golden, lemma::golden(d, unknown)))
            }
            Factor::Apply(function, arguments) => {
                // Such a conjunct stays outside the scope of the unknown, so it may be assumed inside.
                let given =
                    |test: Formula| context.conjuncts().contains(&test) && !test.has(|part| !is_automatic(part));
                let exact = matches!(&arguments[..], [a, b] if given(Formula::divides(b, a)));
                lemma::value(*function, arguments, unknown, exact)
            }
            _ => None,
        };
        self.exact &= known.is_some();
        let mut facts = known.map_or(Formula::TRUE, |(lemma, facts)| self.lemma(lemma, facts));
        if let Some([a, m]) = factor.as_applied(Function::Mod) {
            let [a, m] = [a, m].map(|term| term.rewrite(&mut ByUnknowns(found)));
            for [modulus, b, other] in &self.remainders {
                facts = facts & Formula::equal(modulus, &m).implies(lemma::remainders(&m, (&a, unknown), (b, other)));
            }
            self.remainders.push([m, a, unknown.clone()]);
        }
        facts
    }

    fn golden<'t>(&self, term: &'t Term, offset: i128) -> Option<&'t Term> {
        lemma::five_squares(term).filter(|_| self.numeration == Numeration::Zeckendorf && term.offset() == offset)
    }

    /// The same, once only automatic factors are left outside quantifiers.
    fn formula(&mut self, formula: &Formula, side: Side) -> Formula {
        let either = |(follows, suffices)| if side == Side::Weaker { follows } else { suffices };
        let replaced = match formula {
            Formula::Not(inner) => return !self.formula(inner, !side),
            Formula::All(parts) => return Formula::all(parts.iter().map(|part| self.formula(part, side))),
            Formula::Any(parts) => return Formula::any(parts.iter().map(|part| self.formula(part, side))),
            Formula::Exists(search) => return self.exists(&search.binder, &search.body, side),
            Formula::Divides(d, n) if d.as_constant().is_none() => match side {
                Side::Weaker => self.divisor(d, n),
                Side::Stronger if self.binary() => {
                    self.lemma(Lemma::SmallDivisor, lemma::small_divisor(d, n, self.moduli))
                        | self.lemma(Lemma::BinaryDivisor, lemma::binary_small_divisor(d, n))
                }
                Side::Stronger => self.lemma(Lemma::SmallDivisor, lemma::small_divisor(d, n, self.moduli)),
            },
            Formula::Prime(n) => either(self.lemma(Lemma::Prime, lemma::prime(n))),
            Formula::Square(n) => match self.golden(n, 4).or(self.golden(n, -4)) {
                Some(root) => self.lemma(Lemma::Fibonacci, lemma::fibonacci(root, n.offset() > 0)),
                None => either(self.lemma(Lemma::Root, lemma::square(n))),
            },
            // The test of a choice is on both sides at once, so a hard one is taken out of the atom. Without room for
            // that, the translation refuses it.
            _ => match formula.factors().into_iter().find(|factor| has_hard_test(factor)) {
                Some(factor @ Factor::If(choice)) if self.room.take(2, formula) => {
                    let case = |value: &Term| formula.replace(&[(factor.clone(), value.clone())]);
                    let (then, otherwise) = (case(&choice.then), case(&choice.otherwise));
                    if then == *formula {
                        return then;
                    }
                    // The last way lets the atom hold when the test is left open.
                    let both = if side == Side::Stronger { then.clone() & otherwise.clone() } else { Formula::FALSE };
                    Formula::choose(choice.test.clone(), then, otherwise) | both
                }
                _ => return formula.clone(),
            },
        };
        self.scope(&replaced, side)
    }

    fn divisor(&mut self, d: &Term, n: &Term) -> Formula {
        let more =
            if self.binary() { self.lemma(Lemma::BinaryDivisor, lemma::binary_divisor(d, n)) } else { Formula::TRUE };
        self.lemma(Lemma::Divisor, lemma::divisor(d, n, self.moduli)) & more
    }

    fn exists(&mut self, binder: &Binder, body: &Formula, side: Side) -> Formula {
        // A new name keeps the variable from capturing one in the facts about an outer remainder.
        let var = Var::fresh();
        let (binder, body) = (&Binder { var, set: binder.set.clone() }, &body.substitute(binder.var, var));
        let set = match &binder.set {
            Set::Nodes { leaves, size, degree } => return self.node(var, *leaves, [size, degree], body, side),
            Set::Range { start, stop: Some(stop), step }
                if let Some((start, stop)) = start.as_constant().zip(stop.as_constant())
                    && let Some(count @ ..=MOST_VALUES) =
                        stop.checked_sub(start).and_then(|span| span.checked_div(*step))
                    && depends_hard(body, var)
                    && self.room.take(count.max(0) as usize, body) =>
            {
                let case = |value| (binder.constraint() & body.clone()).substitute(var, value);
                return Formula::any((0..=count).map(|at| self.scope(&case(Term::from(start) + at * step), side)));
            }
            Set::Powers(_) => binder.set.clone(),
            _ => Set::Integers,
        };
        let body = binder.constraint() & body.clone();
        let plain = Formula::exists(&[Binder { var, set: set.clone() }], self.scope(&body, side));
        let dividend = body.conjuncts().iter().find_map(|part| match part {
            Formula::Divides(d, n) if d.as_var() == Some(var) && !n.mentions(var) => Some((part, n)),
            _ => None,
        });
        match dividend.filter(|_| side == Side::Stronger && set == Set::Integers && self.binary()) {
            None => plain,
            Some((divides, n)) => {
                let (d, prime) = (binder.term(), Formula::prime(binder.term()));
                let (when, found) = self.lemma(Lemma::OddDivisor, lemma::odd_divisor(&d, n));
                let rest =
                    Formula::all(body.conjuncts().iter().filter(|&part| part != divides && *part != prime).cloned());
                let exception = self.scope(&(found & divides.clone() & !rest), Side::Weaker);
                plain | (self.scope(&when, side) & !Formula::exists(&integers([var]), exception))
            }
        }
    }

    fn node(&mut self, var: Var, leaf: bool, [size, degree]: [&Term; 2], body: &Formula, side: Side) -> Formula {
        let vars = [(); 3].map(|()| Var::fresh());
        let node = if leaf { [vars[0].into(), 0.into(), 1.into()] } else { vars.map(Term::from) };
        let functions = [Function::Depth, Function::Children, Function::Size];
        let factors = functions.map(|function| Factor::Apply(function, [var.into()].into()));
        let body = body.replace(&factors.into_iter().zip(node.clone()).collect::<Vec<_>>());
        let facts =
            self.lemma(Lemma::Node, lemma::node(size, degree, &node)) & Formula::ge(&node[1], i128::from(!leaf));
        let some = |body| Formula::exists(&integers(vars.into_iter().chain([var])), facts.clone() & body);
        let replaced = match side {
            Side::Weaker => some(body),
            Side::Stronger => {
                let ways = self.lemma(Lemma::Leaf, lemma::some_node(leaf, size, degree, &node[0]));
                Formula::any(ways.into_iter().map(|(when, found)| when & !some(found & !&body)))
            }
        };
        self.scope(&replaced, side)
    }
}

fn is_hard(node: Subexpression<'_>) -> bool {
    match node {
        Subexpression::Factor(factor) => !is_automatic(factor) && factor.as_applied(Function::BitLength).is_none(),
        Subexpression::Formula(Formula::Divides(d, _)) => d.as_constant().is_none(),
        Subexpression::Formula(Formula::Exists(search)) => {
            matches!(search.binder.set, Set::Divisors(_) | Set::Nodes { .. })
        }
        Subexpression::Formula(formula) => matches!(formula, Formula::Prime(_) | Formula::Square(_)),
    }
}

fn has_hard_test(factor: &Factor) -> bool {
    matches!(factor, Factor::If(choice) if choice.test.find(&mut is_hard))
}

fn depends_hard(body: &Formula, var: Var) -> bool {
    body.find(&mut |node| match node {
        Subexpression::Factor(factor) => !is_automatic(factor) && Term::from(factor.clone()).mentions(var),
        Subexpression::Formula(formula) => is_hard(node) && formula.mentions(var),
    })
}
