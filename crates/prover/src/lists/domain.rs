//! What holds of every list that play reaches, and why play ends.

use itertools::Itertools;
use lastmove_game::Budget;
use lastmove_terms::{Decider, Factor, Formula, Function, Knowledge, Set, Subexpression, Symbolic, Term, Var};

use super::game::ListGame;
use super::step::{Goal, Step};
use super::tally::{INDEX, Tally, everywhere, has_loop_variable, indices, is_inside, item, item_tests, places_read};
use super::tallying::tallied;
use super::weakening::Region;
use crate::Unproved;
use crate::domain::without_repeats;
use crate::heaps::{LENGTH, is_item};
use crate::obligation::MAY_NOT_END;
use crate::strategy::residues;
use crate::unproved::Result;

/// Something that moves lower, and that cannot fall for ever.
#[derive(Clone, Debug)]
pub enum Measure {
    Natural(Term),
    Order(Order),
}

/// Lists of one length are compared at the last place where they differ, or else at the first.
#[derive(Clone, Copy, Debug)]
pub struct Order {
    pub from_last: bool,
    /// Whether moves raise the item there, which is bounded.
    pub rises: bool,
}

pub fn is_natural() -> Formula {
    Formula::ge(item(INDEX), 0)
}

/// The test of [`INDEX`] that the fact makes of every item, if it is such a fact.
fn of_each_item(fact: &Formula, is_sorted: bool) -> Option<Formula> {
    let test = match fact {
        Formula::Not(inner) if let Formula::Exists(search) = &**inner => {
            let Set::Range { .. } = search.binder.set else { return None };
            let test = search.binder.constraint().implies(!&search.body).substitute(search.binder.var, INDEX);
            Knowledge::of([&is_inside(&INDEX.into())]).simplify(&test)
        }
        Formula::Any(parts)
            if let Ok(only) = parts.iter().filter(|it| **it != Formula::le(LENGTH, 0)).exactly_one() =>
        {
            return of_each_item(only, is_sorted);
        }
        Formula::NonNegative(term) => match term.parts() {
            [(Factor::Fold(Function::Min, fold), times @ 1) | (Factor::Fold(Function::Max, fold), times @ -1)]
                if fold.binder.set == indices() =>
            {
                Formula::ge(fold.body.substitute(fold.binder.var, INDEX) * *times + term.offset(), 0)
            }
            _ if is_sorted && term - term.offset() == item(0) => Formula::ge(item(INDEX) + term.offset(), 0),
            _ => return None,
        },
        _ => return None,
    };
    (test.bound().is_empty() && !has_loop_variable(&test)).then_some(test)
}

/// As much of what is known of a question as the prover can use.
pub fn of_questions(known: &Formula, is_sorted: bool, budget: &Budget) -> Region {
    let mut region = Region { facts: Formula::TRUE, everywhere: vec![is_natural()], is_sorted };
    for fact in known.conjuncts().iter().sorted_by_key(|fact| fact.has(is_item)) {
        for fact in Knowledge::of([&region.facts]).simplify(fact).conjuncts() {
            if let Some(test) = of_each_item(fact, is_sorted) {
                region.everywhere.extend_from_slice(test.conjuncts());
            } else if let fact = tallied(fact, budget)
                && fact.bound().iter().all(|&var| var == INDEX)
            {
                region.facts = region.facts & fact;
            }
        }
    }
    region.tidied()
}

impl Region {
    /// The same, without what evidently follows from the rest.
    fn tidied(self) -> Self {
        let facts = without_repeats(self.facts.conjuncts().to_vec());
        Self { facts, everywhere: without_repeats(self.everywhere).conjuncts().to_vec(), ..self }
    }

    /// Drops each fact that one of the steps may break, when it is made from `source` where `from` holds.
    fn kept_by(&self, steps: &[Step], source: &Self, from: &Formula, decider: &mut Decider) -> Result<Self> {
        let mut keeps = |fact: &Formula, is_of_each: bool| -> Result<bool> {
            for (step, edit) in steps.iter().filter_map(|step| Some((step, step.edit.as_ref()?))) {
                let broken = match is_of_each {
                    true => {
                        edit.breaks(fact, source.everywhere.contains(fact)).or_else(|| edit.after(&!everywhere(fact)))
                    }
                    false => edit.after(&!fact),
                };
                let Some(broken) = broken else { return Ok(false) };
                if !source.excludes(&(from.clone() & step.is_legal() & broken), decider)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        let mut kept = |facts: &[Formula], is_of_each| -> Result<Vec<Formula>> {
            facts
                .iter()
                .filter_map(|fact| keeps(fact, is_of_each).map(|is| is.then(|| fact.clone())).transpose())
                .collect()
        };
        let facts = Formula::all(kept(self.facts.conjuncts(), false)?);
        Ok(Self { facts, everywhere: kept(&self.everywhere, true)?, is_sorted: self.is_sorted })
    }
}

/// For each parity among the facts and each truth value among the fields, that the two change together.
fn turn_parities(game: &ListGame, facts: &[Formula]) -> Vec<Formula> {
    let typed = Knowledge::of([&game.position.shape()]);
    let turns = game.position.words().into_iter().filter(|word| typed.shows(&Formula::le(word, 1))).collect_vec();
    let counted = facts.iter().flat_map(residues).filter(|(_, modulus)| *modulus == 2.into());
    let sums = counted.cartesian_product(turns).map(|((count, _), turn)| count + turn);
    sums.flat_map(|sum| [Formula::divides(2, &sum), Formula::divides(2, sum + 1)]).collect()
}

/// The strongest region among simple candidates that holds every opening, and that no move leaves (Houdini).
pub fn find(
    game: &ListGame,
    asked: &Region,
    openings: &[Step],
    steps: &[Step],
    decider: &mut Decider,
) -> Result<Region> {
    let passed_on = |facts: &[Formula]| facts.iter().filter_map(|fact| game.passed_on(fact)).collect_vec();
    let (mut facts, mut everywhere) = (passed_on(asked.facts.conjuncts()), passed_on(&asked.everywhere));
    everywhere.extend([is_natural(), Formula::ge(item(INDEX), 1)]);
    facts.extend([1, 2].map(|least| Formula::ge(LENGTH, least)));
    for word in game.position.words() {
        facts.extend([1, 0, -1].map(|least| Formula::ge(&word, least)));
        facts.extend([1.into(), 2.into(), Term::from(LENGTH)].map(|most| Formula::le(&word, most)));
    }
    facts.extend(turn_parities(game, &facts));
    // Play often counts down to the equation at which `result` ends it.
    game.endings.over().find(&mut |node| {
        if let Subexpression::Formula(Formula::Zero(term)) = node
            && !term.has(is_item)
            && !has_loop_variable(term)
        {
            facts.extend([Formula::ge(term, 0), Formula::le(term, 0)]);
        }
        false
    });
    let (facts, everywhere) = (facts.into_iter().unique(), everywhere.into_iter().unique().collect());
    let is_sorted = game.position.is_sorted();
    let opened = |fact: Formula| Region { facts: fact, everywhere: Vec::new(), is_sorted };
    // Each is tried alone, since some contradict each other.
    let facts = facts.map(|fact| Ok(opened(fact).kept_by(openings, asked, &Formula::TRUE, decider)?.facts));
    let facts = Formula::all(facts.collect::<Result<Vec<_>>>()?);
    let mut region =
        Region { everywhere, ..opened(Formula::TRUE) }.kept_by(openings, asked, &Formula::TRUE, decider)?;
    region.facts = facts;
    let (shape, playing) = (game.position.shape(), tallied(&!game.endings.over(), decider.budget()));
    loop {
        if !region.everywhere.contains(&is_natural()) {
            return Err(Unproved::because("the prover cannot show that no item of the list becomes negative"));
        }
        let kept = region.kept_by(steps, &region, &(shape.clone() & playing.clone()), decider)?;
        if kept == region {
            return Ok(Region { facts: region.facts & shape, ..region }.tidied());
        }
        region = kept;
    }
}

/// Measures of which each move lowers one, and raises none before that.
pub fn measures(game: &ListGame, region: &Region, steps: &[Step], decider: &mut Decider) -> Result<Vec<Measure>> {
    let playing = tallied(&!game.endings.over(), decider.budget());
    let mut open = steps.iter().filter(|step| step.edit.is_some()).collect_vec();
    let mut candidates = vec![LENGTH.into(), Tally::over_all(Function::Add, item(INDEX)).term()];
    let with_words = game.position.words().into_iter().flat_map(|word| [&candidates[1] + &word, word]).collect_vec();
    candidates.extend(with_words);
    // A move often uses up the kind of item that it needs.
    for step in &open {
        let tests = item_tests(&step.rule.guard).into_iter().filter(|_| step.has_choices());
        let counts =
            tests.flat_map(|test| [!&test, test]).map(|test| Tally::over_all(Function::Add, test.into()).term());
        candidates.extend(counts);
        for (var, test) in step.indices().into_iter().cartesian_product(step.rule.guard.conjuncts()) {
            let count = Tally::over_all(Function::Add, test.substitute(var, INDEX).into());
            let is_of_one = count.is_symmetric() && count.each.bound().is_empty() && !has_loop_variable(&count.each);
            candidates.extend((is_of_one && places_read(&count.each) == [INDEX.into()]).then(|| count.term()));
        }
    }
    let mut never = |step: &Step, what: Option<Formula>| match what {
        Some(what) => region.excludes(&(playing.clone() & step.is_legal() & what), decider),
        None => Ok(false),
    };

    let mut measures = Vec::new();
    'measures: while let Some(first) = open.first() {
        for term in candidates.iter().unique() {
            let old = Var::fresh();
            let ends =
                |step: &Step, test| Some(step.may_meet(&Goal::new(test, false)).ok()? & Formula::equal(old, term));
            let mut others = Vec::new();
            for &step in &open {
                if !never(step, ends(step, Formula::ge(term, old) | Formula::lt(old, 0)))? {
                    others.push(step);
                }
            }
            let mut is_measure = others.len() < open.len();
            for step in &others {
                is_measure = is_measure && never(step, ends(step, Formula::gt(term, old)))?;
            }
            if is_measure {
                measures.push(Measure::Natural(term.clone()));
                open = others;
                continue 'measures;
            }
        }
        for from_last in [true, false] {
            let mut rises =
                open.iter().map(|step| (step, step.edit.as_ref().and_then(|it| it.falls_in_order(from_last))));
            if rises.try_fold(true, |falls, (step, it)| Ok::<_, Unproved>(falls && never(step, it.map(|it| !it))?))? {
                measures.push(Measure::Order(Order { from_last, rises: false }));
                break 'measures;
            }
        }
        return Err(Unproved::at(first.rule.span, MAY_NOT_END));
    }
    Ok(measures)
}
