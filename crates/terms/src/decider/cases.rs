//! Refutes a formula with many variables, by splitting it into cases.
//!
//! Each track doubles an automaton's alphabet, so a dozen variables are too many. But most of a long formula is linear,
//! and [`inequalities`] solves that part. A case is split only on a disjunction that the solution so far makes false,
//! and its siblings are skipped if its contradiction did not use it. Each contradiction is kept among the [`Nogoods`], which
//! rule cases out unseen. The disjunction with the fewest cases left goes first, or else the one that has been of most use
//! lately, and the search starts again now and then so that this order can take hold.
//!
//! The atoms that are not linear, such as an xor or a statement about all values, wait until all else is met. By then
//! the choices inside them are made, and they have few variables left. If automata refute them together with some linear
//! atoms, then one of those is false, which is one more disjunction to split on.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use itertools::Itertools;

use super::inequalities::{self, Constraint, Unsolved};
use super::nogoods::{Assumption, Nogoods, Reasons};
use super::{Decider, NoVerdict, power_of};
use crate::{Assignment, Binder, Factor, Formula, Function, Rewrite, Set, Subexpression, Symbolic, Term, Var};

/// The most questions that one formula may put to the automata.
const MOST_QUESTIONS: u64 = 200;
/// The search first starts again after so many contradictions, and then after half as many more each time.
const FIRST_RESTART: u32 = 60;

/// Why a case has no further splits.
enum Leaf {
    Refuted(Reasons),
    /// It may well be true.
    Open,
    Undecided(NoVerdict),
    Restart,
}

const TOO_MANY: Leaf = Leaf::Undecided(NoVerdict::OutOfReach("there are too many cases"));

impl From<Unsolved> for Leaf {
    fn from(why: Unsolved) -> Self {
        if let Unsolved::Impossible(reasons) = why { Self::Refuted(reasons) } else { TOO_MANY }
    }
}

#[derive(Clone)]
struct Disjunction {
    formula: Formula,
    parts: Rc<[Assumption]>,
    is_linear: bool,
    reasons: Reasons,
}

/// What one case assumes.
#[derive(Clone, Default)]
struct Case {
    /// The linear atoms, and the same with a variable for each compound factor.
    atoms: Vec<Formula>,
    constraints: Vec<Constraint>,
    /// Those of these variables whose definitions it has.
    defined: Vec<Var>,
    disjunctions: Vec<Disjunction>,
    nonlinear: Vec<(Formula, Reasons)>,
}

struct Splitter<'a> {
    decider: &'a mut Decider,
    steps: u64,
    vars: BTreeSet<Var>,
    names: HashMap<Factor, Var>,
    /// For each statement that a value exists, the variable that stands for one.
    witnesses: HashMap<Formula, Var>,
    refuted: HashSet<Formula>,
    nogoods: Nogoods,
    /// How many more contradictions there may be before the search starts again.
    patience: u32,
}

fn is_positive(term: &Term) -> bool {
    term.as_constant().is_some_and(|constant| constant > 0)
}

/// Whether the formula needs only sums, choices, and division by constants.
fn is_linear(formula: &Formula) -> bool {
    !formula.find(&mut |node| match node {
        Subexpression::Factor(Factor::Apply(Function::Div | Function::Mod, pair)) => !is_positive(&pair[1]),
        Subexpression::Factor(Factor::Var(_) | Factor::If(_)) => false,
        Subexpression::Factor(factor) => {
            !matches!(factor, Factor::Apply(Function::Min | Function::Max | Function::Abs, _))
        }
        Subexpression::Formula(Formula::Divides(divisor, _)) => !is_positive(divisor),
        Subexpression::Formula(formula) => {
            matches!(formula, Formula::Prime(_) | Formula::Square(_) | Formula::Accepts(..) | Formula::Exists(_))
        }
    })
}

fn variables(formula: &Formula) -> BTreeSet<Var> {
    let mut vars = BTreeSet::new();
    formula.find(&mut |node| {
        if let Subexpression::Factor(Factor::Var(var)) = node {
            vars.insert(*var);
        }
        false
    });
    vars
}

/// Whether linear atoms that are true at these values make the formula true. If so, they are added to `atoms`.
fn is_met<'f>(formula: &'f Formula, at: &mut Assignment, atoms: &mut Vec<&'f Formula>) -> bool {
    let known = atoms.len();
    let is_met = match formula {
        Formula::All(parts) => parts.iter().all(|part| is_met(part, at, atoms)),
        Formula::Any(parts) => parts.iter().any(|part| is_met(part, at, atoms)),
        atom => {
            atoms.push(atom);
            is_linear(atom) && at.holds(atom) == Some(true)
        }
    };
    if !is_met {
        atoms.truncate(known);
    }
    is_met
}

/// Replaces each linear atom that has no bound variable by its truth at some values.
struct Deciding<'a> {
    at: &'a mut Assignment,
    bound: Vec<Var>,
    /// What that took for granted.
    assumed: Vec<Formula>,
}

impl Rewrite for Deciding<'_> {
    fn factor(&mut self, factor: &Factor) -> Term {
        factor.descend(self)
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        let formula = formula.descend(self);
        let is_atom = matches!(formula, Formula::Zero(_) | Formula::NonNegative(_) | Formula::Divides(..));
        if is_atom
            && is_linear(&formula)
            && !self.bound.iter().any(|&var| formula.mentions(var))
            && let Some(truth) = self.at.holds(&formula)
        {
            self.assumed.push(if truth { formula } else { !formula });
            return Formula::Constant(truth);
        }
        formula
    }

    fn bound<T: Symbolic>(&mut self, binder: &Binder, scope: &T) -> (Binder, T) {
        let set = binder.set.rewrite(self);
        self.bound.push(binder.var);
        let scope = scope.rewrite(self);
        self.bound.pop();
        (Binder { var: binder.var, set }, scope)
    }
}

/// The same for the tests within an atom, which itself stays.
struct Choosing<'a>(Deciding<'a>);

impl Rewrite for Choosing<'_> {
    fn factor(&mut self, factor: &Factor) -> Term {
        self.0.factor(factor)
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        formula.descend(self)
    }
}

impl Decider {
    /// Whether the formula is shown to be never true. It suits more variables than [`Decider::suspect`] does.
    pub fn refutes(&mut self, formula: &Formula) -> Result<bool, NoVerdict> {
        if formula.exceeds(super::LARGEST) {
            return Err(NoVerdict::OutOfReach("there are too many cases"));
        }
        let (steps, vars) = (self.work, variables(formula));
        let (names, witnesses, refuted, nogoods, patience) = Default::default();
        let mut splitter = Splitter { decider: self, steps, vars, names, witnesses, refuted, nogoods, patience };
        let (whole, mut patience) = (splitter.nogoods.number(formula), FIRST_RESTART);
        loop {
            splitter.patience = patience;
            match splitter.split(Case::default(), formula, whole) {
                Leaf::Refuted(_) => return Ok(true),
                Leaf::Open => return Ok(false),
                Leaf::Undecided(why) => return Err(why),
                Leaf::Restart => patience += patience / 2,
            }
        }
    }
}

impl Splitter<'_> {
    /// Refutes the case together with one more formula, which has this number.
    fn split(&mut self, mut case: Case, formula: &Formula, number: Assumption) -> Leaf {
        let depth = self.nogoods.depth();
        if depth + 1 == Reasons::DEEPEST {
            return TOO_MANY;
        }
        self.nogoods.assume(number);
        let leaf = match self
            .assume(&mut case, formula, Reasons::of(depth))
            .and_then(|()| self.false_disjunction(&mut case))
        {
            Ok(disjunction) => self.split_on(&case, &disjunction),
            Err(leaf) => {
                self.patience = self.patience.saturating_sub(1);
                leaf
            }
        };
        if let Leaf::Refuted(reasons) = leaf
            && reasons.has(depth)
        {
            self.nogoods.learn(reasons);
        }
        self.nogoods.retract();
        leaf
    }

    fn split_on(&mut self, case: &Case, disjunction: &Disjunction) -> Leaf {
        let (depth, mut reasons) = (self.nogoods.depth(), disjunction.reasons);
        for (part, &number) in disjunction.formula.disjuncts().iter().zip(disjunction.parts.iter()) {
            reasons |= match self.nogoods.against(number) {
                Some(known) => known,
                None if self.patience == 0 => return Leaf::Restart,
                None => match self.split(case.clone(), part, number) {
                    Leaf::Refuted(used) if used.has(depth) => used.without(depth),
                    settled => return settled,
                },
            };
        }
        Leaf::Refuted(reasons)
    }

    fn disjunction(&mut self, formula: Formula, reasons: Reasons) -> Disjunction {
        let parts = formula.disjuncts().iter().map(|part| self.nogoods.number(part)).collect();
        Disjunction { is_linear: is_linear(&formula), formula, parts, reasons }
    }

    /// The lower, the sooner a disjunction is split on.
    fn rank(&self, disjunction: &Disjunction) -> (usize, bool, f64) {
        let parts = disjunction.parts.iter().copied();
        let open = parts.clone().filter(|&part| self.nogoods.against(part).is_none()).take(2).count();
        (open, !disjunction.is_linear, -parts.map(|part| self.nogoods.activity(part)).fold(0.0, f64::max))
    }

    /// Something that follows from the case, but that a solution of its linear atoms does not meet.
    fn false_disjunction(&mut self, case: &mut Case) -> Result<Disjunction, Leaf> {
        self.decider.budget.check().map_err(|limit| Leaf::Undecided(NoVerdict::Limit(limit)))?;
        self.steps = self.steps.checked_sub(8 * case.disjunctions.len() as u64).ok_or(TOO_MANY)?;
        let values = inequalities::solve(case.constraints.clone(), &mut self.steps)?;
        let mut at = Assignment::new(&[]);
        self.vars.iter().for_each(|var| at.set(*var, values.get(var).copied().unwrap_or(0)));

        case.disjunctions.retain(|it| !it.parts.iter().any(|&part| self.nogoods.is_assumed(part)));
        let mut atoms = case.atoms.iter().collect_vec();
        let unmet = case.disjunctions.iter().positions(|it| !is_met(&it.formula, &mut at, &mut atoms));
        let ranked = unmet.map(|index| (self.rank(&case.disjunctions[index]), index));
        match ranked.reduce(|best, next| if next.0 < best.0 { next } else { best }) {
            Some((_, index)) => Ok(case.disjunctions.remove(index)),
            None if case.nonlinear.is_empty() => Err(Leaf::Open),
            None => {
                let hard = Formula::all(case.nonlinear.iter().map(|(atom, _)| atom.clone()));
                let reasons = case.nonlinear.iter().fold(Reasons::NONE, |all, (_, reasons)| all | *reasons);
                let excluded = self.refuted_with(&hard, &atoms, &mut at)?;
                Ok(self.disjunction(!excluded, reasons))
            }
        }
    }

    /// Linear atoms that are true at these values, and that contradict `hard`. Those about its own variables are tried
    /// first, and then all that have any bearing on those.
    fn refuted_with(&mut self, hard: &Formula, atoms: &[&Formula], at: &mut Assignment) -> Result<Formula, Leaf> {
        let mut chosen = |formula: &Formula| {
            let mut choosing = Choosing(Deciding { at, bound: Vec::new(), assumed: Vec::new() });
            (formula.rewrite(&mut choosing), choosing.0.assumed)
        };
        let is_own = |atom: &&&Formula| !self.names.values().any(|&name| atom.mentions(name));
        let mut pool = atoms.iter().filter(is_own).unique().map(|&atom| chosen(atom)).collect_vec();
        let mut deciding = Deciding { at, bound: Vec::new(), assumed: Vec::new() };
        let (mut question, mut assumed) = (hard.rewrite(&mut deciding), deciding.assumed);
        pool.extend(assumed.iter().map(|atom| (atom.clone(), Vec::new())));

        let (mut vars, mut leaf) = (variables(&question), Leaf::Open);
        for is_last_try in [false, true] {
            let before = question.clone();
            let bears = |atom: &Formula, vars: &BTreeSet<Var>| {
                let own = variables(atom);
                let is_alias = matches!(atom, Formula::Zero(_)) && own.len() == 2;
                !own.is_disjoint(vars) && (is_last_try || is_alias || own.is_subset(vars))
            };
            while let Some(index) = pool.iter().position(|(atom, _)| bears(atom, &vars)) {
                let (atom, tests) = pool.remove(index);
                vars.extend(variables(&atom));
                question = question & atom.clone();
                assumed.extend(tests.into_iter().chain([atom]));
            }
            if is_last_try && question == before {
                break;
            }
            if !self.refuted.contains(&question) {
                self.steps = self.steps.checked_sub(self.decider.work / MOST_QUESTIONS).ok_or(TOO_MANY)?;
                match self.decider.suspect(&question) {
                    Ok(None) => drop(self.refuted.insert(question.clone())),
                    Ok(Some(_)) => continue,
                    Err(why) => {
                        leaf = Leaf::Undecided(why);
                        break;
                    }
                }
            }
            return Ok(Formula::all(assumed));
        }
        Err(leaf)
    }

    fn assume(&mut self, case: &mut Case, formula: &Formula, reasons: Reasons) -> Result<(), Leaf> {
        let (sum, is_equation) = match formula {
            Formula::Constant(false) => return Err(Leaf::Refuted(reasons)),
            Formula::Constant(true) | Formula::All(_) => {
                return formula.conjuncts().iter().try_for_each(|part| self.assume(case, part, reasons));
            }
            Formula::Any(_) => {
                case.disjunctions.push(self.disjunction(formula.clone(), reasons));
                return Ok(());
            }
            Formula::Exists(search) if !matches!(search.binder.set, Set::Nodes { .. }) => {
                let var = *self.witnesses.entry(formula.clone()).or_insert_with(Var::fresh);
                self.vars.insert(var);
                if let Set::Powers(base) = search.binder.set {
                    case.nonlinear.push((power_of(base, &var.into()), reasons));
                }
                let binder = Binder { var, set: search.binder.set.clone() };
                return self.assume(
                    case,
                    &(binder.constraint() & search.body.substitute(search.binder.var, var)),
                    reasons,
                );
            }
            _ if !is_linear(formula) => {
                case.nonlinear.push((formula.clone(), reasons));
                return Ok(());
            }
            Formula::Zero(term) => (term.clone(), true),
            Formula::NonNegative(term) => (term.clone(), false),
            Formula::Divides(divisor, term) => (term.modulo(divisor), true),
            Formula::Not(inner) if let Formula::Divides(divisor, term) = &**inner => (term.modulo(divisor) - 1, false),
            Formula::Not(inner) if let Formula::Zero(term) = &**inner => {
                return self.assume(case, &(Formula::gt(term, 0) | Formula::lt(term, 0)), reasons);
            }
            _ => return Err(Leaf::Open),
        };
        case.atoms.push(formula.clone());
        self.constrain(case, &sum, is_equation, reasons)
    }

    fn constrain(&mut self, case: &mut Case, term: &Term, is_equation: bool, reasons: Reasons) -> Result<(), Leaf> {
        let mut sum = Term::from(term.offset());
        for (factor, times) in term.parts() {
            sum = sum + Term::from(self.name(case, factor)?) * *times;
        }
        case.constraints.extend(Constraint { sum, is_equation, reasons }.reduced()?);
        Ok(())
    }

    /// The variable for a factor. Every factor has a value, so its definition needs no reason.
    fn name(&mut self, case: &mut Case, factor: &Factor) -> Result<Var, Leaf> {
        if let Factor::Var(var) = factor {
            return Ok(*var);
        }
        let name = *self.names.entry(factor.clone()).or_insert_with(Var::fresh);
        if case.defined.contains(&name) {
            return Ok(name);
        }
        case.defined.push(name);
        self.vars.insert(name);
        let choice = |test: Formula, then: &Term, otherwise: &Term| {
            Formula::choose(test, Formula::equal(name, then), Formula::equal(name, otherwise))
        };
        let definition = match factor {
            Factor::If(it) => choice(it.test.clone(), &it.then, &it.otherwise),
            Factor::Apply(function, arguments) => match (function, &arguments[..]) {
                (Function::Min, [a, b]) => choice(Formula::le(a, b), a, b),
                (Function::Max, [a, b]) => choice(Formula::ge(a, b), a, b),
                (Function::Abs, [a]) => choice(Formula::ge(a, 0), a, &-a),
                (Function::Div, [a, b]) => {
                    return self.constrain(case, &(a - b * name - a.modulo(b)), true, Reasons::NONE).map(|()| name);
                }
                (Function::Mod, [_, b]) => {
                    self.name(case, &Factor::Apply(Function::Div, arguments.clone()))?;
                    Formula::ge(name, 0) & Formula::lt(name, b)
                }
                _ => Formula::TRUE,
            },
            _ => Formula::TRUE,
        };
        self.assume(case, &definition, Reasons::NONE).map(|()| name)
    }
}

#[cfg(test)]
mod tests {
    use lastmove_game::Budget;

    use super::*;

    const WALL: i128 = 3;

    fn term(rng: &mut fastrand::Rng, vars: &[Var], depth: u32) -> Term {
        if depth == 0 {
            return Term::from(vars[rng.usize(..vars.len())]) * rng.i128(-2..3) + rng.i128(-3..4);
        }
        let [a, b] = [(); 2].map(|()| term(rng, vars, depth - 1));
        match rng.u8(..10) {
            0 => a.binary(Function::Min, b),
            1 => a.binary(Function::Max, b),
            2 => a.unary(Function::Abs),
            3 => a.modulo(rng.i128(2..5)),
            4 => a.binary(Function::Div, rng.i128(2..5)),
            5 => a.binary(Function::Xor, b),
            6 => Term::choose(formula(rng, vars, 0), a, b),
            _ => a + b,
        }
    }

    fn formula(rng: &mut fastrand::Rng, vars: &[Var], depth: u32) -> Formula {
        let (size, kind) = (rng.u32(..3), rng.u8(..if depth == 0 { 3 } else { 10 }));
        let formula = match kind {
            0 => Formula::equal(term(rng, vars, size), 0),
            1 => Formula::ge(term(rng, vars, size), 0),
            2 => Formula::divides(rng.i128(2..4), term(rng, vars, size)),
            3 => {
                let binder = Binder::fresh(Set::range(0, term(rng, vars, 0)));
                let body = formula(rng, &[vars, &[binder.var]].concat(), depth - 1);
                Formula::exists(&[binder], body)
            }
            _ => formula(rng, vars, depth - 1) & formula(rng, vars, depth - 1),
        };
        if rng.bool() { !formula } else { formula }
    }

    #[test]
    fn random_formulas_are_refuted_exactly_when_no_values_meet_them() {
        let (vars, mut refuted, mut undecided) = ([0, 1, 2].map(Var), 0, 0);
        let walls = Formula::all(vars.map(|var| Formula::ge(var, -WALL) & Formula::le(var, WALL)));
        for seed in 0..400 {
            let rng = &mut fastrand::Rng::with_seed(seed);
            let formula = walls.clone() & Formula::all((0..4).map(|_| formula(rng, &vars, 2)));
            let mut points = vars.map(|_| -WALL..=WALL).into_iter().multi_cartesian_product();
            let is_met = points.any(|point| Assignment::new(&point).holds(&formula) == Some(true));
            match Decider::light(&Budget::unlimited()).refutes(&formula) {
                Ok(is_refuted) => {
                    assert_eq!(is_refuted, !is_met, "seed {seed}");
                    refuted += usize::from(is_refuted);
                }
                Err(_) => undecided += 1,
            }
        }
        assert!(refuted > 80 && undecided < 40, "{refuted} refuted, {undecided} undecided");
    }
}
