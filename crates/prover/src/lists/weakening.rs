//! Turns a formula about a list into a weaker one about integers, and refutes that.
//!
//! Each tally becomes a variable, and so does each item that the formula reads. What the formula says of all indices is
//! kept only for those that it has named. In return it learns what every list satisfies: a sum is its named items plus a
//! rest that is no less than the other items allow, and no item exceeds the greatest. The difference of two prefixes is
//! the sum of a stretch, and learns the same.

use itertools::Itertools;
use lastmove_game::{Budget, Span};
use lastmove_terms::{Binder, Decider, Factor, Formula, Function, Knowledge, NoVerdict, Set, Symbolic, Term, Var};

use super::digits::is_chosen;
use super::edit::{Removed, distinct};
use super::kinds::{self, Counted};
use super::tally::{
    ByTally, COLUMN, INDEX, Tally, always, everywhere, has_loop_variable, indices, is_bit, is_inside, item, places_read,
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

/// What each item adds to a tally lies between these.
#[derive(Clone, Copy, Default)]
struct Bounds {
    floor: Option<i128>,
    ceiling: Option<i128>,
}

/// A tally that is no prefix, with its variable.
struct Total {
    tally: Tally,
    value: Term,
    bounds: Bounds,
}

#[derive(Clone, Default)]
struct Scope {
    /// The indices that statements about all indices are kept for.
    anchors: Vec<Term>,
    /// The indices whose items have variables.
    places: Vec<Term>,
    /// The prefixes that have variables.
    prefixes: Vec<Tally>,
    names: Vec<(Factor, Term)>,
    known: Knowledge,
}

struct Weakening<'a> {
    list: &'a Region,
    totals: Vec<Total>,
    /// The terms whose prefixes occur.
    stretches: Vec<(Term, Bounds)>,
    /// Whether the order of `Heaps` is worth its cases: the formula reads a fixed place.
    uses_order: bool,
}

fn is_index(binder: &Binder, body: &Formula) -> bool {
    let is_cut = Tally::all_in(body).iter().any(|prefix| prefix.set.mentions(binder.var));
    is_cut || places_read(body).iter().any(|place| place.mentions(binder.var))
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

/// Gives a free variable to each index that the formula outright says exists, so that all its parts know of it.
fn opened(formula: &Formula) -> Formula {
    Formula::all(formula.conjuncts().iter().map(|part| match part {
        Formula::Exists(search) if matches!(search.binder.set, Set::Range { .. } | Set::Integers) => {
            opened(&(search.binder.constraint() & search.body.clone()).substitute(search.binder.var, Var::fresh()))
        }
        _ => part.clone(),
    }))
}

fn shown(is_refuted: Result<bool, NoVerdict>, span: Span, reason: &str) -> Result<(), Unproved> {
    match is_refuted {
        Ok(true) => Ok(()),
        Ok(false) => Err(Unproved::at(span, reason)),
        Err(NoVerdict::OutOfReach(why)) => Err(Unproved::at(span, why)),
        Err(NoVerdict::Limit(limit)) => Err(limit.into()),
    }
}

impl Region {
    /// All lists, whatever their items and their order.
    pub fn any() -> Self {
        Self { facts: Formula::TRUE, everywhere: Vec::new(), is_sorted: false }
    }

    pub fn formula(&self) -> Formula {
        self.facts.clone() & Formula::all(self.everywhere.iter().map(everywhere))
    }

    /// Shows that no position of the region satisfies the formula, or gives `reason`.
    pub fn exclude(&self, formula: &Formula, span: Span, reason: &str, decider: &mut Decider) -> Result<(), Unproved> {
        if *formula == Formula::FALSE {
            return Ok(());
        }
        let by_tallies = || self.weakened(&opened(&(self.facts.clone() & formula.clone())), decider.budget());
        match if formula.has(is_chosen) { None } else { by_tallies() } {
            Some(weaker) => shown(decider.refutes(&weaker), span, reason),
            None => self.exclude_by_kinds(formula, span, reason, decider),
        }
    }

    /// The same by [sorting the items into kinds](kinds).
    pub fn exclude_by_kinds(
        &self,
        formula: &Formula,
        span: Span,
        reason: &str,
        decider: &mut Decider,
    ) -> Result<(), Unproved> {
        let strange = "the prover cannot follow a loop over the list that is no sum, count, xor or extreme";
        kinds::cases(formula).iter().try_for_each(|formula| {
            let counted = Counted::new(self, formula, decider.budget()).ok_or_else(|| Unproved::at(span, strange))?;
            shown(counted.is_refuted(decider), span, reason)
        })
    }

    /// Whether that is shown.
    pub fn excludes(&self, formula: &Formula, decider: &mut Decider) -> Result<bool, Unproved> {
        match self.exclude(formula, Span::default(), "", decider) {
            Err(Unproved::Stuck { .. }) => Ok(false),
            shown => shown.map(|()| true),
        }
    }

    /// Whether something holds at each index. For a prefix, that need only be where its term reads inside the list.
    fn holds_at_each(&self, tally: &Tally, test: Formula, budget: &Budget) -> bool {
        let reach = if tally.is_prefix() { tally.reach() } else { 0 };
        let own = self.everywhere.iter().filter(|test| tally.reach() > 0 || places_read(*test) == [INDEX.into()]);
        let own = Formula::all(own.cloned()) & is_inside(&INDEX.into());
        let given = (0..=reach).map(|ahead| own.substitute(INDEX, Term::from(INDEX) + ahead));
        always(&Formula::all(given).implies(test), budget)
    }

    /// The best of the usual bounds on what one item adds to a tally.
    fn bounds(&self, tally: &Tally, budget: &Budget) -> Bounds {
        let holds = |test: Formula| self.holds_at_each(tally, test, budget);
        Bounds {
            floor: FLOORS.into_iter().find(|&floor| holds(Formula::ge(&tally.each, floor))),
            ceiling: CEILINGS.into_iter().find(|&ceiling| holds(Formula::le(&tally.each, ceiling))),
        }
    }

    /// The difference or the sum of two totals, where that has a bound which theirs do not give: no item counts as both
    /// `a` and `b`, and each that counts as above 2 counts as above 0.
    fn relations(&self, first: &Total, second: &Total, budget: &Budget) -> Vec<Total> {
        let are_counts = is_bit(&first.tally.each) && is_bit(&second.tally.each);
        let combined = |[a, b]: [i128; 2], bounds: Bounds| {
            let tally = Tally::over_all(Function::Add, &first.tally.each * a + &second.tally.each * b);
            let above = bounds.floor.map(|floor| Formula::ge(&tally.each, floor));
            let below = bounds.ceiling.map(|ceiling| Formula::le(&tally.each, ceiling));
            let holds = self.holds_at_each(&tally, Formula::all(above.into_iter().chain(below)), budget);
            holds.then(|| Total { tally, value: &first.value * a + &second.value * b, bounds })
        };
        let at_least = |floor| Bounds { floor: Some(floor), ceiling: None };
        let mut tried = vec![([1, -1], at_least(0)), ([-1, 1], at_least(0))];
        if are_counts {
            tried.extend([([1, 1], at_least(1)), ([1, 1], Bounds { floor: None, ceiling: Some(1) })]);
        }
        tried.into_iter().filter_map(|(times, bounds)| combined(times, bounds)).collect()
    }

    /// A formula about integers that can be true if this one can. It is `None` if a loop over the list is no tally.
    fn weakened(&self, formula: &Formula, budget: &Budget) -> Option<Formula> {
        let (prefixes, tallies): (Vec<_>, Vec<_>) = Tally::all_in(formula).into_iter().partition(Tally::is_prefix);
        let varies = |tally: &Tally| {
            has_loop_variable(&tally.term()) || tally.term().mentions(COLUMN) && tally.column_modulus().is_none()
        };
        if tallies.iter().any(varies) || prefixes.iter().any(|it| varies(&Tally { set: indices(), ..it.clone() })) {
            return None;
        }
        let attained = tallies.iter().filter(|tally| tally.is_extreme()).map(|tally| {
            let index = Term::from(Var::fresh());
            Formula::ge(tally.members(), 1)
                .implies(tally.takes(&index) & Formula::equal(tally.at(&index), tally.term()))
        });
        let formula = formula.clone() & Formula::all(attained);
        let mut totals = tallies.into_iter().map(|tally| self.total(tally, budget)).collect_vec();
        let value =
            |tally: &Tally| totals.iter().find(|it| it.tally == *tally).map_or(tally.term(), |it| it.value.clone());
        let formula = formula.rewrite(&mut ByTally(value));
        let sums = totals.iter().filter(|it| it.tally.function == Function::Add && it.tally.column_modulus().is_none());
        let related = sums.array_combinations().flat_map(|[a, b]| self.relations(a, b, budget)).collect_vec();
        totals.extend(related);
        let stretches = prefixes.iter().unique_by(|it| &it.each).map(|it| (it.each.clone(), self.bounds(it, budget)));
        let anchors = closed_places(&formula);
        let weakening = Weakening {
            list: self,
            totals,
            stretches: stretches.collect(),
            uses_order: self.is_sorted && !anchors.iter().all(has_loop_variable),
        };
        let weaker = weakening.scope(&formula, Scope { anchors, ..Scope::default() }) & weakening.of_totals();
        (!weaker.has(is_item)).then_some(weaker)
    }

    fn total(&self, tally: Tally, budget: &Budget) -> Total {
        // The counts of all columns are the digits of a few numbers, one for each bit of a remainder.
        let Some(modulus) = tally.column_modulus() else {
            return Total { bounds: self.bounds(&tally, budget), tally, value: Var::fresh().into() };
        };
        let plane = |bit: u32| {
            Term::from(Formula::unequal(Term::from(Var::fresh()).binary(Function::And, COLUMN), 0)) * (1 << bit)
        };
        let value = (0..=(modulus - 1).ilog2()).fold(Term::from(0), |sum, bit| sum + plane(bit));
        Total { tally, value, bounds: Bounds::default() }
    }
}

impl Weakening<'_> {
    /// Weakens a formula whose free variables are all in scope.
    fn scope(&self, formula: &Formula, mut scope: Scope) -> Formula {
        let formula = instantiated(formula, &scope.anchors, true);
        let (old, mut binders) = (scope.places.len(), Vec::new());
        let (mut places, bound) = (closed_places(&formula), formula.bound());
        for prefix in Tally::all_in(&formula) {
            let is_closed = !bound.iter().any(|&var| prefix.set.mentions(var)) && !scope.prefixes.contains(&prefix);
            let (true, Some(stop), Some(factor)) = (is_closed, prefix.stop(), prefix.term().as_factor().cloned())
            else {
                continue;
            };
            // The terms that a cut goes through are told by their items.
            places.extend((0..=prefix.reach()).filter(|_| prefix.reach() > 0).map(|ahead| stop + ahead));
            binders.push(Binder::fresh(Set::Integers));
            scope.names.push((factor, binders[binders.len() - 1].term()));
            scope.prefixes.push(prefix);
        }
        for place in places {
            if let Some(factor) = item(&place).as_factor().filter(|_| !scope.places.contains(&place)) {
                binders.push(Binder::fresh(Set::Integers));
                scope.names.push((factor.clone(), binders[binders.len() - 1].term()));
                scope.places.push(place);
            }
        }
        scope.known = with_plain(&scope.known, formula.conjuncts());
        let facts = match binders.is_empty() {
            true => Formula::TRUE,
            false => self.of_places(&scope.places, old) & self.of_prefixes(&scope),
        };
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
        let facts = self.totals.iter().map(|total @ Total { tally, value, bounds }| match tally.function {
            Function::Add => total.of_rest(&[]),
            _ if bounds.floor.is_some_and(|floor| floor >= 0) => {
                Formula::ge(value, 0) & Formula::le(tally.members(), 0).implies(Formula::equal(value, 0))
            }
            _ => Formula::le(tally.members(), 0).implies(Formula::equal(value, 0)),
        });
        // A sum of remainders leaves the remainder that the sum does.
        let sums = || self.totals.iter().filter(|total| total.tally.function == Function::Add);
        let alike = sums().cartesian_product(sums()).filter_map(|(whole, reduced)| {
            let pair = reduced.tally.each.as_applied(Function::Mod)?;
            let is_of_whole = pair[0] == whole.tally.each && pair[1].as_constant().is_some();
            is_of_whole.then(|| Formula::divides(&pair[1], &whole.value - &reduced.value))
        });
        Formula::all(facts.chain(alike)) & Formula::ge(LENGTH, 0)
    }

    /// What holds of the stretch between any two prefixes of one term.
    fn of_prefixes(&self, scope: &Scope) -> Formula {
        let (named, mut facts) = (distinct(&scope.places), Vec::new());
        for (each, bounds) in &self.stretches {
            let whole = Tally::over_all(Function::Add, each.clone());
            let own = scope.prefixes.iter().filter(|prefix| prefix.each == *each);
            let cuts = own.filter_map(|prefix| Some((prefix.stop()?.clone(), prefix.term()))).collect_vec();
            facts.extend(cuts.iter().map(|(stop, sum)| Formula::le(stop, 0).implies(Formula::equal(sum, 0))));
            let start = (Term::from(0), Term::from(0));
            let end = self.totals.iter().find(|it| it.tally == whole).map(|it| (LENGTH.into(), it.value.clone()));
            let from_start = cuts.iter().map(|to| (&start, to));
            let to_end = cuts.iter().cartesian_product(&end);
            let between = cuts.iter().cartesian_product(&cuts).filter(|(from, to)| from != to);
            for ((from, before), (to, sum)) in from_start.chain(to_end).chain(between) {
                let is_stretch = Formula::ge(from, 0) & Formula::le(from, to) & Formula::le(to + whole.reach(), LENGTH);
                let within = |Removed { index, counts }: &Removed| Removed {
                    counts: counts.clone() & Formula::ge(index, from) & Formula::lt(index, to),
                    index: index.clone(),
                };
                let named = named.iter().filter(|it| is_named(&whole, &it.index, &scope.places)).map(within);
                facts.push(is_stretch.implies(of_rest(&whole, *bounds, sum - before, to - from, named)));
            }
        }
        Formula::all(facts)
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
                let margin = (value - tally.at(place)) * tally.direction();
                facts.push(tally.takes(place).implies(Formula::ge(margin, 0)));
            }
        }
        let sums = self.totals.iter().filter(|total| total.tally.function == Function::Add);
        Formula::all(facts) & Formula::all(sums.map(|total| total.of_rest(places)))
    }
}

/// Whether all that a tally reads at this index is among the places.
fn is_named(tally: &Tally, index: &Term, places: &[Term]) -> bool {
    places_read(&tally.at(index)).iter().all(|place| places.contains(place))
}

/// The bounds on what the items that are not named add to a `sum` of so many terms of a tally.
fn of_rest(tally: &Tally, bounds: Bounds, sum: Term, count: Term, named: impl Iterator<Item = Removed>) -> Formula {
    let less = |(rest, others): (Term, Term), Removed { index, counts }: Removed| {
        (rest - Term::choose(counts.clone(), tally.at(&index), 0.into()), others - counts)
    };
    let (rest, others) = named.fold((sum, count), less);
    let above = bounds.floor.map(|floor| Formula::ge(&rest, &others * floor));
    let below = bounds.ceiling.map(|ceiling| Formula::le(&rest, &others * ceiling));
    let none_left = || Formula::ge(&others, 1) | Formula::equal(&rest, 0);
    Formula::all([above, below].map(|bound| bound.unwrap_or_else(none_left)))
}

impl Total {
    /// What holds of this sum, given the items at these places.
    fn of_rest(&self, places: &[Term]) -> Formula {
        let named = distinct(places).into_iter().filter(|it| is_named(&self.tally, &it.index, places));
        of_rest(&self.tally, self.bounds, self.value.clone(), LENGTH.into(), named)
    }
}

/// Adds those of the facts that read no item. Weakening leaves them as they are.
fn with_plain(known: &Knowledge, facts: &[Formula]) -> Knowledge {
    facts.iter().filter(|fact| !fact.has(is_item)).fold(known.clone(), Knowledge::and)
}
