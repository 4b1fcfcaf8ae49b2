//! Turns a formula about a list into a weaker one about integers, and refutes that.
//!
//! Each tally becomes a variable, and so does each item that the formula reads. What the formula says of all indices is
//! kept only for those that it has named. In return it learns what every list satisfies: a sum is its named items plus a
//! rest that is no less than the other items allow, and no item exceeds the greatest.

use itertools::Itertools;
use lastmove_game::{Budget, Span};
use lastmove_terms::{Binder, Decider, Factor, Formula, Function, Knowledge, NoVerdict, Set, Symbolic, Term, Var};

use super::edit::{Removed, distinct};
use super::tally::{
    ByTally, COLUMN, INDEX, Tally, always, everywhere, has_loop_variable, is_inside, item, places_read,
};
use crate::Unproved;
use crate::heaps::{LENGTH, is_item};

/// The bounds that are tried for what one item adds to a tally.
const FLOORS: [i128; 3] = [1, 0, -1];
const CEILINGS: [i128; 5] = [1, 2, 3, 4, 9];

/// A set of positions.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    /// What holds of the words and the tallies.
    pub facts: Formula,
    /// Tests of [`INDEX`] that hold at every index.
    pub everywhere: Vec<Formula>,
    pub is_sorted: bool,
}

/// A tally with its variable, and bounds on what each item adds to it.
struct Total {
    tally: Tally,
    value: Term,
    floor: Option<i128>,
    ceiling: Option<i128>,
}

#[derive(Clone, Default)]
struct Scope {
    /// The indices that statements about all indices are kept for.
    anchors: Vec<Term>,
    /// The indices whose items have variables.
    places: Vec<Term>,
    names: Vec<(Factor, Term)>,
    known: Knowledge,
}

struct Weakening<'a> {
    list: &'a Region,
    totals: Vec<Total>,
    /// Whether the order of `Heaps` is worth its cases: the formula reads a fixed place.
    uses_order: bool,
}

fn is_index(binder: &Binder, body: &Formula) -> bool {
    places_read(body).iter().any(|place| place.mentions(binder.var))
}

/// The indices that the formula reads and that do not depend on its own loops.
fn closed_places(formula: &Formula) -> Vec<Term> {
    let bound = formula.bound();
    let is_closed = |place: &Term| !bound.iter().any(|&var| place.mentions(var)) && !place.has(is_item);
    places_read(formula).into_iter().filter(is_closed).collect()
}

/// Keeps each statement about all indices only for the anchors. `holds` is false under a negation.
fn instantiated(formula: &Formula, anchors: &[Term], holds: bool) -> Formula {
    match formula {
        Formula::Not(inner) => !instantiated(inner, anchors, !holds),
        Formula::All(parts) => Formula::all(parts.iter().map(|part| instantiated(part, anchors, holds))),
        Formula::Any(parts) => Formula::any(parts.iter().map(|part| instantiated(part, anchors, holds))),
        Formula::Exists(search) if !is_index(&search.binder, &search.body) => {
            Formula::exists(std::slice::from_ref(&search.binder), instantiated(&search.body, anchors, holds))
        }
        Formula::Exists(search) if !holds && matches!(search.binder.set, Set::Range { .. } | Set::Integers) => {
            let body = search.binder.constraint() & search.body.clone();
            Formula::any(
                anchors.iter().map(|anchor| instantiated(&body.substitute(search.binder.var, anchor), anchors, holds)),
            )
        }
        _ => formula.clone(),
    }
}

impl Region {
    pub fn formula(&self) -> Formula {
        self.facts.clone() & Formula::all(self.everywhere.iter().map(everywhere))
    }

    /// Shows that no position of the region satisfies the formula, or gives `reason`.
    pub fn exclude(&self, formula: &Formula, span: Span, reason: &str, decider: &mut Decider) -> Result<(), Unproved> {
        if *formula == Formula::FALSE {
            return Ok(());
        }
        let weaker = self.weakened(&(self.facts.clone() & formula.clone()), decider.budget());
        let strange = || {
            Unproved::at(span, "the prover cannot follow a loop over the list that is no sum, count, xor or extreme")
        };
        match decider.refutes(&weaker.ok_or_else(strange)?) {
            Ok(true) => Ok(()),
            Ok(false) => Err(Unproved::at(span, reason)),
            Err(NoVerdict::OutOfReach(why)) => Err(Unproved::at(span, why)),
            Err(NoVerdict::Limit(limit)) => Err(limit.into()),
        }
    }

    /// Whether that is shown.
    pub fn excludes(&self, formula: &Formula, decider: &mut Decider) -> Result<bool, Unproved> {
        match self.exclude(formula, Span::default(), "", decider) {
            Err(Unproved::Stuck { .. }) => Ok(false),
            shown => shown.map(|()| true),
        }
    }

    /// The best of the usual bounds on what one item adds to a tally.
    fn bounds(&self, tally: &Tally, budget: &Budget) -> (Option<i128>, Option<i128>) {
        let own = self.everywhere.iter().filter(|test| places_read(*test) == [INDEX.into()]);
        let given = Formula::all(own.cloned()) & is_inside(&INDEX.into());
        let holds = |test: Formula| always(&given.implies(test), budget);
        let floor = FLOORS.into_iter().find(|&floor| holds(Formula::ge(&tally.each, floor)));
        (floor, CEILINGS.into_iter().find(|&ceiling| holds(Formula::le(&tally.each, ceiling))))
    }

    /// A formula about integers that can be true if this one can. It is `None` if a loop over the list is no tally.
    fn weakened(&self, formula: &Formula, budget: &Budget) -> Option<Formula> {
        let tallies = Tally::all_in(formula);
        let varies = |tally: &Tally| {
            has_loop_variable(&tally.term()) || tally.term().mentions(COLUMN) && tally.column_modulus().is_none()
        };
        if tallies.iter().any(varies) {
            return None;
        }
        let attained = tallies.iter().filter(|tally| tally.is_extreme()).map(|tally| {
            let index = Term::from(Var::fresh());
            Formula::ge(tally.members(), 1)
                .implies(tally.takes(&index) & Formula::equal(tally.at(&index), tally.term()))
        });
        let formula = formula.clone() & Formula::all(attained);
        let totals = tallies.into_iter().map(|tally| self.total(tally, budget)).collect_vec();
        let value =
            |tally: &Tally| totals.iter().find(|it| it.tally == *tally).map(|it| it.value.clone()).unwrap_or_default();
        let formula = formula.rewrite(&mut ByTally(value));
        let anchors = closed_places(&formula);
        let weakening =
            Weakening { list: self, totals, uses_order: self.is_sorted && !anchors.iter().all(has_loop_variable) };
        let weaker = weakening.scope(&formula, Scope { anchors, ..Scope::default() }) & weakening.of_totals();
        (!weaker.has(is_item)).then_some(weaker)
    }

    fn total(&self, tally: Tally, budget: &Budget) -> Total {
        // The counts of all columns are the digits of a few numbers, one for each bit of a remainder.
        let Some(modulus) = tally.column_modulus() else {
            let (floor, ceiling) = self.bounds(&tally, budget);
            return Total { tally, value: Var::fresh().into(), floor, ceiling };
        };
        let plane = |bit: u32| {
            Term::from(Formula::unequal(Term::from(Var::fresh()).binary(Function::And, COLUMN), 0)) * (1 << bit)
        };
        let value = (0..=(modulus - 1).ilog2()).fold(Term::from(0), |sum, bit| sum + plane(bit));
        Total { tally, value, floor: None, ceiling: None }
    }
}

impl Weakening<'_> {
    /// Weakens a formula whose free variables are all in scope.
    fn scope(&self, formula: &Formula, mut scope: Scope) -> Formula {
        let formula = instantiated(formula, &scope.anchors, true);
        let (old, mut binders) = (scope.places.len(), Vec::new());
        for place in closed_places(&formula) {
            if let Some(factor) = item(&place).as_factor().filter(|_| !scope.places.contains(&place)) {
                binders.push(Binder::fresh(Set::Integers));
                scope.names.push((factor.clone(), binders[binders.len() - 1].term()));
                scope.places.push(place);
            }
        }
        scope.known = with_plain(&scope.known, formula.conjuncts());
        let facts = if binders.is_empty() { Formula::TRUE } else { self.of_places(&scope.places, old) };
        let facts = scope.known.simplify(&facts.replace(&scope.names));
        Formula::exists(&binders, facts & self.within(&formula, &scope, true))
    }

    /// Names the items, and opens a scope for each index that is said to exist.
    fn within(&self, formula: &Formula, scope: &Scope, holds: bool) -> Formula {
        match formula {
            _ if !formula.has(is_item) => formula.clone(),
            Formula::Not(inner) => !self.within(inner, scope, !holds),
            Formula::All(parts) => {
                let scope = Scope { known: with_plain(&scope.known, parts), ..scope.clone() };
                Formula::all(parts.iter().map(|part| self.within(part, &scope, holds)))
            }
            Formula::Any(parts) => Formula::any(parts.iter().map(|part| self.within(part, scope, holds))),
            Formula::Exists(search) => {
                let binder = Binder::fresh(search.binder.set.clone());
                let (body, mut inner) = (search.body.substitute(search.binder.var, binder.var), scope.clone());
                inner.known = with_plain(&inner.known, binder.constraint().conjuncts());
                let body = if holds && is_index(&binder, &body) {
                    inner.anchors.push(binder.term());
                    self.scope(&body, inner)
                } else {
                    self.within(&body, &inner, holds)
                };
                Formula::exists(&[Binder { set: binder.set.replace(&scope.names), ..binder }], body)
            }
            _ => formula.replace(&scope.names),
        }
    }

    /// What holds of the tallies of every list.
    fn of_totals(&self) -> Formula {
        let facts = self.totals.iter().map(|total @ Total { tally, value, floor, .. }| match tally.function {
            Function::Add => self.of_rest(total, &[]),
            _ if floor.is_some_and(|floor| floor >= 0) => {
                Formula::ge(value, 0) & Formula::le(tally.members(), 0).implies(Formula::equal(value, 0))
            }
            _ => Formula::le(tally.members(), 0).implies(Formula::equal(value, 0)),
        });
        Formula::all(facts) & Formula::ge(LENGTH, 0)
    }

    /// The bounds on what the items that are not named add to a sum.
    fn of_rest(&self, Total { tally, value, floor, ceiling }: &Total, named: &[Removed]) -> Formula {
        let less = |(rest, others): (Term, Term), Removed { index, counts }: &Removed| {
            (rest - Term::choose(counts.clone(), tally.at(index), 0.into()), others - counts.clone())
        };
        let (rest, others) = named.iter().fold((value.clone(), LENGTH.into()), less);
        let above = floor.map(|floor| Formula::ge(&rest, &others * floor));
        Formula::all(above.into_iter().chain(ceiling.map(|ceiling| Formula::le(&rest, &others * ceiling))))
    }

    /// What holds of the items at these indices. That of the first `old` alone has been said already.
    fn of_places(&self, places: &[Term], old: usize) -> Formula {
        let mut facts = Vec::new();
        for (at, place) in places.iter().enumerate() {
            // A test of an item and its neighbours is of use only once all of those are named.
            for test in self.list.everywhere.iter().map(|test| test.substitute(INDEX, place)) {
                let read = places_read(&test);
                if read.iter().all(|it| places.contains(it))
                    && (at >= old || read.iter().any(|it| places[old..].contains(it)))
                {
                    facts.push(is_inside(place).implies(test));
                }
            }
            if at < old {
                continue;
            }
            facts.push(is_inside(place) | Formula::equal(item(place), 0));
            for other in &places[..at] {
                facts.push(Formula::equal(place, other).implies(Formula::equal(item(place), item(other))));
                for (low, high) in [(place, other), (other, place)].into_iter().filter(|_| self.uses_order) {
                    let is_before = Formula::ge(low, 0) & Formula::lt(low, high) & Formula::lt(high, LENGTH);
                    facts.push(is_before.implies(Formula::le(item(low), item(high))));
                }
            }
            for Total { tally, value, .. } in self.totals.iter().filter(|total| total.tally.is_extreme()) {
                let margin = (value - tally.at(place)) * if tally.function == Function::Max { 1 } else { -1 };
                facts.push(tally.takes(place).implies(Formula::ge(margin, 0)));
            }
        }
        let sums = self.totals.iter().filter(|total| total.tally.function == Function::Add);
        Formula::all(facts) & Formula::all(sums.map(|total| self.of_rest(total, &distinct(places))))
    }
}

/// Adds those of the facts that read no item. Weakening leaves them as they are.
fn with_plain(known: &Knowledge, facts: &[Formula]) -> Knowledge {
    facts.iter().filter(|fact| !fact.has(is_item)).fold(known.clone(), Knowledge::and)
}
