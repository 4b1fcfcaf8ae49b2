//! Weakens a formula about a list by sorting the items into kinds, as in a Venn diagram.
//!
//! Each loop over the list comes down to counts of the indices that pass some test, which may read the item, a move's
//! choices for it, and numbers such as the least item. A *kind* is a way for all those tests to come out. Each kind that
//! is possible gets a variable for its size, every count is a sum of sizes, and a kind that is not empty has a member.
//! That is a formula about integers. See Kuncak, Nguyen and Rinard, *Deciding Boolean algebra with Presburger
//! arithmetic* (2006).
//!
//! A sum is compared with counts too: if no term is below -1, it is at least the positive terms' number less the
//! negative ones'. The same goes for the difference of two sums.

use itertools::Itertools;
use lastmove_game::Budget;
use lastmove_terms::{
    Binder, Decider, Factor, Formula, Function, Knowledge, NoVerdict, Rewrite, Set, Symbolic, Term, Var,
};

use super::digits::{choices_in, chosen, reads_list};
use super::ranks::{self, Ranked, in_scope};
use super::tally::{INDEX, LARGEST_MODULUS, Tally, always, everywhere, indices, is_inside, item, places_read};
use super::weakening::Region;
use crate::heaps::LENGTH;

/// The most kinds that are taken without looking for cases, and the most in all.
const FEW_KINDS: usize = 16;
const MOST_KINDS: usize = 40;
/// The most disjunctions that are split into cases, and the most unknowns whose order is.
const MOST_SPLITS: usize = 2;
const MOST_ORDERED: usize = 4;

/// Gives a free variable to each number that is said to exist, unless it is an index.
fn opened(formula: &Formula) -> Formula {
    match formula {
        Formula::All(parts) => Formula::all(parts.iter().map(opened)),
        Formula::Any(parts) => Formula::any(parts.iter().map(opened)),
        Formula::Exists(search) if search.binder.set == Set::Integers => {
            opened(&search.body.substitute(search.binder.var, Var::fresh()))
        }
        _ => formula.clone(),
    }
}

/// Formulas of which one holds where this one does. Each unknown that is said to exist in some case is then known to
/// exist outright, and what defines it leaves fewer kinds.
pub fn cases(formula: &Formula) -> Vec<Formula> {
    let has_unknown = |part: &Formula| matches!(part, Formula::Any(_)) && opened(part) != *part;
    let (open, plain): (Vec<_>, Vec<_>) = formula.conjuncts().iter().partition(|part| has_unknown(part));
    let ways = open.iter().take(MOST_SPLITS).map(|part| part.disjuncts()).multi_cartesian_product();
    let rest = Formula::all(plain.into_iter().chain(open.iter().skip(MOST_SPLITS).copied()).cloned());
    ways.map(|way| rest.clone() & Formula::all(way.into_iter().cloned())).collect()
}

/// Makes each loop over some of the indices one over all, where the others add nothing.
struct OverAll<'a>(&'a Budget);

impl OverAll<'_> {
    /// When the variable of a loop over all indices is one of these.
    fn member(&self, binder: &Binder) -> Option<(Binder, Formula)> {
        let (inside, own) = (is_inside(&binder.term()), binder.constraint());
        let is_part = matches!(binder.set, Set::Range { .. }) && !binder.set.mentions(binder.var);
        let is_part = is_part && binder.set != indices() && always(&own.implies(inside.clone()), self.0);
        let member = || if always(&inside.implies(own.clone()), self.0) { Formula::TRUE } else { own.clone() };
        is_part.then(|| (Binder { var: binder.var, set: indices() }, member()))
    }
}

impl Rewrite for OverAll<'_> {
    fn factor(&mut self, factor: &Factor) -> Term {
        let term = factor.descend(self);
        let Some(&Factor::Fold(function, ref fold)) = term.as_factor() else { return term };
        match self.member(&fold.binder) {
            Some((all, member)) if function == Function::Add || member == Formula::TRUE => {
                Term::fold(function, all, Term::choose(member, fold.body.clone(), 0.into()))
            }
            _ => term,
        }
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        match formula.descend(self) {
            Formula::Exists(search) if let Some((all, member)) = self.member(&search.binder) => {
                Formula::exists(&[all], member & search.body.clone())
            }
            other => other,
        }
    }
}

fn small_modulus(factor: &Factor) -> Option<i128> {
    factor.as_applied(Function::Mod)?[1].as_constant().filter(|it| (1..=LARGEST_MODULUS).contains(it))
}

/// Whether a factor has only a few values, so that its sum is made of counts.
fn is_counted(factor: &Factor) -> bool {
    let Factor::If(choice) = factor else { return small_modulus(factor).is_some() };
    choice.then.parts().iter().chain(choice.otherwise.parts()).all(|(factor, _)| is_counted(factor))
}

/// The variable for something, which is added if it is new.
fn named<T: PartialEq>(thing: T, names: &mut Vec<(T, Term)>) -> Term {
    let at = names.iter().position(|(known, _)| *known == thing).unwrap_or(names.len());
    names.extend((at == names.len()).then(|| (thing, Var::fresh().into())));
    names[at].1.clone()
}

/// Puts variables in the place of counts and sums.
struct Counting {
    /// These stand for an index, for the item there, and for each choice there.
    member: Vec<Var>,
    /// The variables of the loops around this place.
    bound: Vec<Var>,
    counts: Vec<(Formula, Term)>,
    /// The sums that are not made of counts, and each loop's whole sum if it has such a part.
    sums: Vec<(Term, Term)>,
    totals: Vec<(Term, Term)>,
    xors: Vec<(Term, Term)>,
}

impl Counting {
    /// The body of a loop over all indices as a term in the member, if it depends on no other loop.
    fn body<T: Symbolic>(&self, binder: &Binder, body: &T) -> Option<T> {
        let choices = (0..self.member.len() - 2).map(|choice| chosen(choice, binder.var));
        let read = [binder.term(), item(binder.var)].into_iter().chain(choices);
        let pairs = read.zip(&self.member).filter_map(|(read, &var)| Some((read.as_factor()?.clone(), var.into())));
        let body = body.replace(&pairs.collect_vec());
        let is_closed = !reads_list(&body) && !self.bound.iter().any(|&var| body.mentions(var));
        (binder.set == indices() && is_closed).then_some(body)
    }

    fn count(&mut self, test: Formula) -> Term {
        match test {
            Formula::Constant(holds) => Term::from(LENGTH) * i128::from(holds),
            _ if self.counts.iter().any(|(known, _)| *known == !&test) => Term::from(LENGTH) - self.count(!test),
            _ => named(test, &mut self.counts),
        }
    }

    /// The sum of a term over the members that pass a test.
    fn sum(&mut self, each: &Term, test: &Formula) -> Term {
        let offset = if each.offset() == 0 { 0.into() } else { self.count(test.clone()) * each.offset() };
        each.parts().iter().fold(offset, |sum, (factor, times)| sum + self.sum_of(factor, test) * *times)
    }

    fn sum_of(&mut self, factor: &Factor, test: &Formula) -> Term {
        let each = Term::from(factor.clone());
        match factor {
            Factor::If(choice) if is_counted(factor) => {
                let [then, otherwise] = [choice.test.clone(), !&choice.test].map(|own| test.clone() & own);
                self.sum(&choice.then, &then) + self.sum(&choice.otherwise, &otherwise)
            }
            _ if let Some(modulus) = small_modulus(factor) => {
                let share = |value| self.count(test.clone() & Formula::equal(&each, value)) * value;
                (1..modulus).map(share).fold(0.into(), |sum, share| sum + share)
            }
            _ => named(Term::choose(test.clone(), each, 0.into()), &mut self.sums),
        }
    }

    /// An xor of zeros and ones is the parity of the ones.
    fn of_xors(&mut self) -> Formula {
        Formula::all(self.xors.clone().into_iter().map(|(each, xor)| {
            let others = self.count(Formula::lt(&each, 0) | Formula::gt(&each, 1));
            Formula::ge(others, 1) | Formula::equal(xor, self.count(Formula::equal(each, 1)).modulo(2))
        }))
    }

    /// What counts say of each sum, and of the difference of any two.
    fn of_sums(&mut self) -> Formula {
        let differences = self.totals.iter().unique().array_combinations().map(|[a, b]| (&a.0 - &b.0, &a.1 - &b.1));
        let all = differences.chain(self.sums.iter().cloned()).collect_vec();
        Formula::all(all.into_iter().map(|(each, sum)| {
            let [rises, falls, leaps, drops] =
                [(1, 1), (-1, 1), (1, 2), (-1, 2)].map(|(sign, least)| self.count(Formula::ge(&each * sign, least)));
            let excess = sum - rises + falls;
            (Formula::ge(drops, 1) | Formula::ge(&excess, 0)) & (Formula::ge(leaps, 1) | Formula::le(excess, 0))
        }))
    }
}

impl Rewrite for Counting {
    fn factor(&mut self, factor: &Factor) -> Term {
        let term = factor.descend(self);
        match term.as_factor() {
            Some(Factor::Fold(Function::Add, fold)) if let Some(each) = self.body(&fold.binder, &fold.body) => {
                let total = self.sum(&each, &Formula::TRUE);
                let is_plain = each.parts().iter().all(|(factor, _)| is_counted(factor));
                self.totals.extend((!is_plain).then(|| (each, total.clone())));
                total
            }
            Some(Factor::Fold(Function::Xor, fold)) if let Some(each) = self.body(&fold.binder, &fold.body) => {
                named(each, &mut self.xors)
            }
            _ => term,
        }
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        let Formula::Exists(search) = formula else { return formula.descend(self) };
        let (binder, body) = self.bound(&search.binder, &search.body);
        match self.body(&binder, &body) {
            Some(test) => Formula::ge(self.count(test), 1),
            None => Formula::exists(&[binder], body),
        }
    }

    fn bound<T: Symbolic>(&mut self, binder: &Binder, scope: &T) -> (Binder, T) {
        in_scope(self, |this| &mut this.bound, binder, scope)
    }
}

/// The tests that a kind passes or fails, and the counts of those that it passes.
#[derive(Clone)]
struct Kind {
    test: Formula,
    counted_in: Vec<Term>,
}

/// A formula about integers, some of which are counts.
pub struct Counted {
    formula: Formula,
    member: Vec<Var>,
    counts: Vec<(Formula, Term)>,
    /// What holds of every member.
    is_member: Formula,
    /// The parts of the formula that speak of no count.
    given: Formula,
}

impl Counted {
    /// One that can be true if the formula can in the region. It is `None` if that reads the list in another way.
    pub fn new(region: &Region, formula: &Formula, budget: &Budget) -> Option<Self> {
        let is_of_one = |test: &&Formula| places_read(*test) == [INDEX.into()];
        let is_plain = |fact: &&Formula| Tally::all_in(*fact).iter().all(|tally| tally.reach() == 0);
        let facts = region.facts.conjuncts().iter().filter(is_plain).cloned();
        let facts = Formula::all(facts.chain(region.everywhere.iter().filter(is_of_one).map(everywhere)));
        let formula = opened(&(facts & formula.clone())).rewrite(&mut OverAll(budget));
        let Ranked { facts, formula, .. } = ranks::as_it_is(&formula, region.is_sorted);
        let formula = formula & facts;

        let member = (0..2 + choices_in(&formula)).map(|_| Var::fresh()).collect();
        let (bound, counts, sums, totals, xors) = Default::default();
        let mut counting = Counting { member, bound, counts, sums, totals, xors };
        let formula = Some(formula.rewrite(&mut counting) & counting.of_sums() & counting.of_xors())
            .filter(|it| !reads_list(it))?;
        let Counting { member, counts, .. } = counting;

        // A test that all items pass, or none, makes no kinds.
        let known = Knowledge::of([&formula]);
        let of_all = |(test, count): &(Formula, Term)| match known.shows(&Formula::le(count, 0)) {
            true => Some(!test),
            false => known.shows(&Formula::ge(count, LENGTH)).then(|| test.clone()),
        };
        let is_member = Formula::all(counts.iter().filter_map(of_all)) & is_inside(&member[0].into());
        let is_count = |factor: &Factor| counts.iter().any(|(_, count)| count.as_factor() == Some(factor));
        let given = formula.conjuncts().iter().filter(|part| part.bound().is_empty() && !part.has(is_count));
        Some(Self { given: Formula::all(given.cloned()), formula, member, counts, is_member })
    }

    /// Whether it is shown that no list makes the formula true.
    pub fn is_refuted(&self, decider: &mut Decider) -> Result<bool, NoVerdict> {
        let tests = self.counts.iter().fold(Term::from(0), |all, (test, _)| all + test.clone());
        let is_unknown = |var: &Var| var.is_fresh() && !self.member.contains(var) && !tests.bound().contains(var);
        let vars = tests.factors().into_iter().filter_map(|factor| Term::from(factor.clone()).as_var());
        let pairs = vars.filter(is_unknown).take(MOST_ORDERED).array_combinations().collect_vec();
        self.is_refuted_where(&Formula::TRUE, &pairs, decider)
    }

    /// Where the kinds are many, each way that two unknowns can compare is a case of its own, which has fewer.
    fn is_refuted_where(&self, order: &Formula, pairs: &[[Var; 2]], decider: &mut Decider) -> Result<bool, NoVerdict> {
        let most = if pairs.is_empty() { MOST_KINDS } else { FEW_KINDS };
        let (kinds, settled) = self.kinds(order, most, decider.budget())?;
        let (&[[a, b], ref later @ ..], false) = (pairs, settled.len() == self.counts.len()) else {
            return decider.refutes(&(order.clone() & self.in_sizes(&kinds, &settled)));
        };
        for case in [Formula::equal(a, b), Formula::lt(a, b), Formula::gt(a, b)] {
            if !self.is_refuted_where(&(order.clone() & case), later, decider)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The kinds that are possible in a case, and the counts that they settle. A test that would make too many is left
    /// out, and then nothing is known of its count.
    fn kinds(&self, case: &Formula, most: usize, budget: &Budget) -> Result<(Vec<Kind>, Vec<Term>), NoVerdict> {
        let (given, mut decider) = (self.given.clone() & self.is_member.clone() & case.clone(), Decider::light(budget));
        decider.work /= MOST_KINDS as u64;
        let (mut kinds, mut settled) = (vec![Kind { test: Formula::TRUE, counted_in: Vec::new() }], Vec::new());
        for (test, count) in &self.counts {
            let mut finer = Vec::new();
            for kind in &kinds {
                let [passes, fails] = [test.clone(), !test].map(|own| kind.test.clone() & own);
                let may_pass = !decider.refutes(&(given.clone() & passes.clone()))?;
                let may_fail = !decider.refutes(&(given.clone() & fails.clone()))?;
                let own = |test: Formula| if may_pass && may_fail { test } else { kind.test.clone() };
                let counted_in = [&kind.counted_in[..], std::slice::from_ref(count)].concat();
                finer.extend(may_pass.then(|| Kind { test: own(passes), counted_in }));
                finer.extend(may_fail.then(|| Kind { test: own(fails), counted_in: kind.counted_in.clone() }));
            }
            if finer.len() <= most {
                kinds = finer;
                settled.push(count.clone());
            }
        }
        Ok((kinds, settled))
    }

    /// The formula, with what ties its counts to the sizes of the kinds.
    fn in_sizes(&self, kinds: &[Kind], settled: &[Term]) -> Formula {
        let sizes = kinds.iter().map(|_| Term::from(Var::fresh())).collect_vec();
        let size_of = |is_in: &dyn Fn(&Kind) -> bool| {
            kinds.iter().zip(&sizes).filter(|(kind, _)| is_in(kind)).fold(Term::from(0), |sum, (_, size)| sum + size)
        };
        let sums = settled.iter().map(|count| Formula::equal(count, size_of(&|kind| kind.counted_in.contains(count))));
        let members = kinds.iter().zip(&sizes).map(|(kind, size)| {
            let own = self.member.iter().map(|&var| (Factor::Var(var), Var::fresh().into())).collect_vec();
            let has_member = (self.is_member.clone() & kind.test.clone()).replace(&own);
            Formula::ge(size, 0) & Formula::ge(size, 1).implies(has_member)
        });
        self.formula.clone() & Formula::equal(LENGTH, size_of(&|_| true)) & Formula::all(sums.chain(members))
    }
}
