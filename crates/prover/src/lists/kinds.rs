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
use lastmove_terms::{Binder, Decider, Factor, Formula, Function, Knowledge, Rewrite, Set, Symbolic, Term, Var};

use super::digits::{choices_in, chosen, is_chosen};
use super::ranks::{self, Ranked};
use super::tally::{INDEX, Tally, always, everywhere, indices, is_inside, item, places_read};
use super::weakening::Region;
use crate::heaps::{LENGTH, is_item};

/// A test that would make more kinds is left out, and then nothing is known of its count.
const MOST_KINDS: usize = 40;
const LARGEST_MODULUS: i128 = 8;

fn reads_list(expression: &impl Symbolic) -> bool {
    expression.has(|factor| is_item(factor) || is_chosen(factor))
}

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

/// Puts variables in the place of counts and sums.
struct Counting {
    /// These stand for an index, for the item there, and for each choice there.
    member: Vec<Var>,
    /// The variables of the loops around this place.
    bound: Vec<Var>,
    counts: Vec<(Formula, Term)>,
    sums: Vec<(Term, Term)>,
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
        let known =
            |test: &Formula| self.counts.iter().find(|(known, _)| known == test).map(|(_, count)| count.clone());
        match &test {
            Formula::Constant(holds) => Term::from(LENGTH) * i128::from(*holds),
            _ if let Some(count) = known(&test) => count,
            _ if let Some(others) = known(&!&test) => Term::from(LENGTH) - others,
            _ => {
                self.counts.push((test, Var::fresh().into()));
                self.counts[self.counts.len() - 1].1.clone()
            }
        }
    }

    /// The sum of a term over the members that pass a test.
    fn sum(&mut self, each: &Term, test: &Formula) -> Term {
        let offset = if each.offset() == 0 { 0.into() } else { self.count(test.clone()) * each.offset() };
        each.parts().iter().fold(offset, |sum, (factor, times)| sum + self.sum_of(factor, test) * *times)
    }

    fn sum_of(&mut self, factor: &Factor, test: &Formula) -> Term {
        let each = Term::from(factor.clone());
        let is_constant = |term: &Term| term.as_constant().is_some();
        match factor {
            Factor::If(choice)
                if is_constant(&choice.then) && is_constant(&choice.otherwise)
                    || choice.otherwise == 0.into()
                        && choice.then.has(|it| matches!(it, Factor::If(_) | Factor::Apply(Function::Mod, _))) =>
            {
                let [then, otherwise] = [choice.test.clone(), !&choice.test].map(|own| test.clone() & own);
                self.sum(&choice.then, &then) + self.sum(&choice.otherwise, &otherwise)
            }
            Factor::Apply(Function::Mod, pair) if let Some(modulus @ 1..=LARGEST_MODULUS) = pair[1].as_constant() => (1
                ..modulus)
                .fold(0.into(), |sum, value| sum + self.count(test.clone() & Formula::equal(&each, value)) * value),
            _ => {
                let each = Term::choose(test.clone(), each, 0.into());
                if !self.sums.iter().any(|(known, _)| *known == each) {
                    self.sums.push((each.clone(), Var::fresh().into()));
                }
                self.sums.iter().find(|(known, _)| *known == each).map(|(_, sum)| sum.clone()).unwrap_or_default()
            }
        }
    }

    /// What counts say of each sum, and of the difference of any two.
    fn of_sums(&mut self) -> Formula {
        let differences = self.sums.iter().array_combinations().map(|[a, b]| (&a.0 - &b.0, &a.1 - &b.1));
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
                self.sum(&each, &Formula::TRUE)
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
        let new = Binder::fresh(binder.set.rewrite(self));
        self.bound.push(new.var);
        let scope = scope.substitute(binder.var, new.var).rewrite(self);
        self.bound.pop();
        (new, scope)
    }
}

/// The tests that a kind passes or fails, and which of those with a count it passes.
#[derive(Clone)]
struct Kind {
    test: Formula,
    counted_in: Vec<Term>,
}

/// The kinds that are possible where `given` holds, and the counts that they settle.
fn kinds(counts: &[(Formula, Term)], given: &Formula, decider: &mut Decider) -> (Vec<Kind>, Vec<Term>) {
    let (mut kinds, mut settled) = (vec![Kind { test: Formula::TRUE, counted_in: Vec::new() }], Vec::new());
    for (test, count) in counts {
        let mut finer = Vec::new();
        for kind in &kinds {
            let [passes, fails] = [test.clone(), !test].map(|own| kind.test.clone() & own);
            let [may_pass, may_fail] =
                [&passes, &fails].map(|it| decider.refutes(&(given.clone() & it.clone())) != Ok(true));
            let own = |test: Formula| if may_pass && may_fail { test } else { kind.test.clone() };
            let counted_in = [&kind.counted_in[..], std::slice::from_ref(count)].concat();
            finer.extend(may_pass.then(|| Kind { test: own(passes), counted_in }));
            finer.extend(may_fail.then(|| Kind { test: own(fails), counted_in: kind.counted_in.clone() }));
        }
        if finer.len() <= MOST_KINDS {
            kinds = finer;
            settled.push(count.clone());
        }
    }
    (kinds, settled)
}

impl Region {
    /// A formula about integers that can be true if this one can in the region. It is `None` if this one reads the list
    /// in another way.
    pub(super) fn by_kinds(&self, formula: &Formula, budget: &Budget) -> Option<Formula> {
        let is_of_one = |test: &&Formula| places_read(*test) == [INDEX.into()];
        let facts = self.facts.conjuncts().iter().filter(|fact| Tally::all_in(*fact).iter().all(|it| it.reach() == 0));
        let given = Formula::all(facts.cloned().chain(self.everywhere.iter().filter(is_of_one).map(everywhere)));
        let formula = opened(&(given & formula.clone())).rewrite(&mut OverAll(budget));
        let Ranked { facts, formula, .. } = ranks::as_it_is(&formula, self.is_sorted);
        let member = (0..2 + choices_in(&(facts.clone() & formula.clone()))).map(|_| Var::fresh()).collect();
        let mut counting = Counting { member, bound: Vec::new(), counts: Vec::new(), sums: Vec::new() };
        let formula = (formula & facts).rewrite(&mut counting) & counting.of_sums();
        if reads_list(&formula) {
            return None;
        }
        let Counting { member, counts, .. } = counting;

        // A test that all items pass, or none, makes no kinds.
        let known = Knowledge::of([&formula]);
        let of_all = |(test, count): &(Formula, Term)| match () {
            () if known.shows(&Formula::le(count, 0)) => Some(!test),
            () => known.shows(&Formula::ge(count, LENGTH)).then(|| test.clone()),
        };
        let is_member = Formula::all(counts.iter().filter_map(of_all)) & is_inside(&member[0].into());
        let is_plain = |part: &&Formula| {
            part.bound().is_empty() && !counts.iter().any(|it| it.1.as_var().is_some_and(|var| part.mentions(var)))
        };
        let given = Formula::all(formula.conjuncts().iter().filter(is_plain).cloned()) & is_member.clone();
        let (kinds, settled) = kinds(&counts, &given, &mut Decider::light(budget));

        let sizes = kinds.iter().map(|_| Term::from(Var::fresh())).collect_vec();
        let size_of = |is_in: &dyn Fn(&Kind) -> bool| {
            kinds.iter().zip(&sizes).filter(|(kind, _)| is_in(kind)).fold(Term::from(0), |sum, (_, size)| sum + size)
        };
        let sums = settled.iter().map(|count| Formula::equal(count, size_of(&|kind| kind.counted_in.contains(count))));
        let members = kinds.iter().zip(&sizes).map(|(kind, size)| {
            let own = member.iter().map(|&var| (Factor::Var(var), Var::fresh().into())).collect_vec();
            Formula::ge(size, 0) & Formula::ge(size, 1).implies((is_member.clone() & kind.test.clone()).replace(&own))
        });
        Some(formula & Formula::equal(LENGTH, size_of(&|_| true)) & Formula::all(sums.chain(members)))
    }
}
