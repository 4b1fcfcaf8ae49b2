//! What a formula says of a list that is made from the old one item by item, in loops over the old one.
//!
//! A sum over `[x - 1 for x in a if x > 1]` is a sum over `a`. An extreme, or an item of `Heaps`, is told by its *rank*:
//! the item at place k is the number with at most k items below it, and more than k that are no greater. So it becomes an
//! unknown, of which two counts speak.

use lastmove_terms::{Binder, Factor, Formula, Function, Rewrite, Set, Symbolic, Term, Var};

use super::digits::reads_list;
use super::game::{Run, Target};
use super::tally::{indices, item};
use crate::heaps::LENGTH;

/// Which of some numbers is meant.
#[derive(Clone, PartialEq)]
enum Rank {
    Least,
    Greatest,
    At(Term),
}

/// A formula with unknowns, what defines those, and whether that is all there is to say.
pub struct Ranked {
    pub unknowns: Vec<Binder>,
    pub facts: Formula,
    pub formula: Formula,
    /// If not, some loop or item has been left as it was, and so speaks of the old list.
    pub is_whole: bool,
}

struct Ranking<'a> {
    target: &'a Target,
    /// Whether each item stays at its index, so that a loop may use that.
    keeps_places: bool,
    /// In the body of a loop, these stand for the index and for the item there.
    index: Var,
    value: Var,
    /// The variables of the loops around this place.
    bound: Vec<Var>,
    ranks: Vec<((Rank, Term), Binder)>,
    facts: Vec<Formula>,
    is_whole: bool,
}

/// Says a formula of the position that a move leaves.
pub fn after(target: &Target, formula: &Formula) -> Ranked {
    let keeps_places = !target.is_sorted
        && matches!(&target.runs[..], [Run { binders, guard: Formula::Constant(true), .. }]
            if matches!(&binders[..], [only] if only.set == indices()));
    ranked(target, keeps_places, formula)
}

/// Says it of the list as it is. The result is the same formula, whether or not it is whole.
pub fn as_it_is(formula: &Formula, is_sorted: bool) -> Ranked {
    let index = Binder::fresh(indices());
    let runs = vec![Run { value: item(index.var), guard: Formula::TRUE, binders: vec![index] }];
    ranked(&Target { words: Vec::new(), runs, is_sorted }, true, formula)
}

fn ranked(target: &Target, keeps_places: bool, formula: &Formula) -> Ranked {
    let (bound, ranks, facts) = Default::default();
    let (index, value) = (Var::fresh(), Var::fresh());
    let mut ranking = Ranking { target, keeps_places, index, value, bound, ranks, facts, is_whole: true };
    let formula = formula.rewrite(&mut ranking);
    let unknowns = ranking.ranks.into_iter().map(|(_, unknown)| unknown).collect();
    Ranked { unknowns, facts: Formula::all(ranking.facts), formula, is_whole: ranking.is_whole }
}

/// Rewrites a loop, whose variable is among those `bound` meanwhile. It gets a new one, which captures no other.
pub fn in_scope<R: Rewrite, T: Symbolic>(
    how: &mut R,
    bound: fn(&mut R) -> &mut Vec<Var>,
    binder: &Binder,
    scope: &T,
) -> (Binder, T) {
    let new = Binder::fresh(binder.set.rewrite(how));
    bound(how).push(new.var);
    let scope = scope.substitute(binder.var, new.var).rewrite(how);
    bound(how).pop();
    (new, scope)
}

impl Ranking<'_> {
    /// Each run with new variables, and what a body says of its item.
    fn rounds<T: Symbolic>(&self, body: &T) -> Vec<(Run, T)> {
        let round = |run: &Run| {
            let mut run = run.clone();
            for at in 0..run.binders.len() {
                let (old, new) = (run.binders[at].var, Var::fresh());
                run = run.substitute(old, new);
                run.binders[at].var = new;
            }
            let index = run.binders.first().map_or(0.into(), Binder::term);
            let body = body.replace(&[(Factor::Var(self.index), index), (Factor::Var(self.value), run.value.clone())]);
            (run, body)
        };
        self.target.runs.iter().map(round).collect()
    }

    /// The sum, or the xor, of a body over the new list.
    fn total(&self, function: Function, body: &Term) -> Term {
        let of_run = |(run, body): (Run, Term)| match body.as_constant() {
            Some(each)
                if function == Function::Add
                    && run.guard == Formula::TRUE
                    && run.range() == Some((&0.into(), &LENGTH.into())) =>
            {
                Term::from(LENGTH) * each
            }
            _ => {
                let each = Term::choose(run.guard, body, 0.into());
                run.binders.into_iter().rfold(each, |inner, binder| Term::fold(function, binder, inner))
            }
        };
        self.rounds(body).into_iter().map(of_run).fold(0.into(), |total, part| total.binary(function, part))
    }

    fn some(&self, test: &Formula) -> Formula {
        Formula::any(self.rounds(test).into_iter().map(|(run, test)| Formula::exists(&run.binders, run.guard & test)))
    }

    /// The body of a loop over all indices, if the new list can be put in for the items that it reads.
    fn body<T: Symbolic>(&mut self, binder: &Binder, body: &T) -> Option<T> {
        if binder.set != indices() || !reads_list(body) {
            return None;
        }
        let (index, value) = (Var::fresh(), Var::fresh());
        let own = [(item(binder.var).as_factor()?.clone(), value.into()), (Factor::Var(binder.var), index.into())];
        let body = Some(body.replace(&own)).filter(|body| self.keeps_places || !body.mentions(index))?;
        self.bound.extend([index, value]);
        let body = body.rewrite(self);
        self.bound.truncate(self.bound.len() - 2);
        Some(body.replace(&[(Factor::Var(index), self.index.into()), (Factor::Var(value), self.value.into())]))
    }

    /// An unknown for the value of this rank among those of a body. Like an item, it is zero if there is none.
    fn unknown(&mut self, rank: Rank, each: Term) -> Option<Term> {
        let is_open = |term: &Term| self.bound.iter().any(|&var| term.mentions(var));
        if is_open(&each) || matches!(&rank, Rank::At(place) if is_open(place)) {
            return None;
        }
        let key = (rank, each);
        if let Some((_, known)) = self.ranks.iter().find(|(known, _)| *known == key) {
            return Some(known.term());
        }
        let (unknown, (rank, each)) = (Binder::fresh(Set::Integers), &key);
        let (value, length) = (unknown.term(), self.total(Function::Add, &1.into()));
        let [below, equal, above] =
            [Formula::lt(each, &value), Formula::equal(each, &value), Formula::gt(each, &value)];
        let count = |test: Formula| self.total(Function::Add, &test.into());
        let (always, is_there, if_there) = match rank {
            Rank::Least => (!self.some(&below), Formula::ge(length, 1), self.some(&equal)),
            Rank::Greatest => (!self.some(&above), Formula::ge(length, 1), self.some(&equal)),
            Rank::At(place) => (
                Formula::TRUE,
                Formula::ge(place, 0) & Formula::lt(place, length),
                Formula::le(count(below), place) & Formula::gt(count(!above), place),
            ),
        };
        self.facts.push(always & Formula::choose(is_there, if_there, Formula::equal(&value, 0)));
        self.ranks.push((key, unknown));
        Some(value)
    }

    fn translated(&mut self, factor: &Factor) -> Option<Term> {
        match factor {
            Factor::Var(LENGTH) => Some(self.total(Function::Add, &1.into())),
            Factor::Var(var) => self.target.words.get(var.0 as usize).cloned(),
            Factor::Apply(Function::Item, place) => {
                let rank = Rank::At(place[0].rewrite(self));
                let found = if self.target.is_sorted { self.unknown(rank, self.value.into()) } else { None };
                self.is_whole &= found.is_some();
                found
            }
            Factor::Fold(function, fold) => {
                let body = self.body(&fold.binder, &fold.body)?;
                match function {
                    Function::Min => self.unknown(Rank::Least, body),
                    Function::Max => self.unknown(Rank::Greatest, body),
                    _ => Some(self.total(*function, &body)),
                }
            }
            _ => None,
        }
    }
}

impl Rewrite for Ranking<'_> {
    fn factor(&mut self, factor: &Factor) -> Term {
        self.translated(factor).unwrap_or_else(|| factor.descend(self))
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        match formula {
            Formula::Exists(search) if let Some(test) = self.body(&search.binder, &search.body) => self.some(&test),
            _ => formula.descend(self),
        }
    }

    fn bound<T: Symbolic>(&mut self, binder: &Binder, scope: &T) -> (Binder, T) {
        in_scope(self, |this| &mut this.bound, binder, scope)
    }
}
