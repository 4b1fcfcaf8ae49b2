//! Decides which kernel a game's rules fall under.
//!
//! Every verdict rests on the rules as logic, and holds for all positions that a kernel is given. For two classes
//! a few listings suggest the parameters, and the prover's automata then show the rules equivalent to the class.

mod breaking;
mod divisors;
mod inequality;
mod slides;
mod steps;

use std::ops::RangeInclusive;
use std::time::Duration;

use lastmove_game::{Budget, Kind};
use lastmove_reader::{Clause, Rules, valid_formula};
use lastmove_rules::{Game, Listing, Machine};
use lastmove_terms::{Factor, Formula, Term, Var, is_theorem};

use crate::Region;
use crate::breaking::TakeAndBreak;
use crate::divisors::Divisors;
use crate::slides::Slides;
pub use steps::StepRule;

/// The field of a game that has one.
const HEAP: Var = Var(0);

/// The rules of a class list a sample in microseconds. Others may need for ever, at positions that nobody asked about.
const LONGEST_SAMPLING: Duration = Duration::from_secs(1);

pub enum Class {
    TakeAndBreak(TakeAndBreak),
    Steps(StepRule),
    Slides(Slides),
    Divisors(Divisors),
}

impl Class {
    /// `None` also if the budget runs out.
    pub fn of(game: &Game, budget: &Budget) -> Option<Self> {
        let relation = Relation::read(game, budget)?;
        let breaking = || breaking::recognise(&relation).map(Self::TakeAndBreak);
        let slides = || slides::recognise(&relation).map(Self::Slides);
        match (relation.fields, game.splits()) {
            (1, false) => match steps::recognise(&relation) {
                // Taking any number is both, and a slide is the cheaper.
                Some(steps) if steps.linear && steps.largest.is_none() => slides().or(Some(Self::Steps(steps))),
                Some(steps) => Some(Self::Steps(steps)),
                None => divisors::recognise(&relation).map(Self::Divisors).or_else(breaking).or_else(slides),
            },
            (1, true) => breaking(),
            (_, false) => slides(),
            (_, true) => None,
        }
    }
}

/// All the moves of a game that never fails, and that ends only where a player is stuck.
struct Relation<'a> {
    game: &'a Game,
    budget: &'a Budget,
    fields: usize,
    clauses: Vec<Clause>,
}

impl<'a> Relation<'a> {
    fn read(game: &'a Game, budget: &'a Budget) -> Option<Self> {
        let fields = game.fields().len();
        let rules =
            game.fields().iter().all(|field| field.kind == Kind::Int).then(|| Rules::read(game.program()))?.ok()?;
        // A result that is the same as being stuck only takes moves away.
        let (stuck, opposite) = if game.misere() { (&rules.won, &rules.lost) } else { (&rules.lost, &rules.won) };
        let plain = *opposite == Formula::FALSE && rules.drawn == Formula::FALSE;
        let guarded = |clause: &Clause| Clause { guard: clause.guard.clone() & !stuck, ..clause.clone() };
        let relation = Self { game, budget, fields, clauses: rules.clauses.iter().map(guarded).collect() };
        (plain && rules.never_fails(&at_least((0..).map(Term::field), &vec![0; fields]))).then_some(relation)
    }

    fn sampler(&self) -> Option<Machine> {
        self.game.machine(&self.budget.slice(Some(LONGEST_SAMPLING))).ok()
    }

    /// Whether, from `corner` up, `leaves` holds of the parts of some move exactly when `class` holds.
    fn equals(&self, corner: &[i64], leaves: impl Fn(&[Vec<Term>]) -> Formula, class: &Formula) -> bool {
        let by = |clause: &Clause| clause.exists(leaves(&clause.parts));
        let domain = at_least((0..).map(Term::field), corner);
        is_theorem(&domain.implies(Formula::any(self.clauses.iter().map(by)).iff(class)), self.budget)
    }
}

fn at_least(fields: impl Iterator<Item = Term>, corner: &[i64]) -> Formula {
    Formula::all(fields.zip(corner).map(|(field, &least)| Formula::ge(field, i128::from(least))))
}

/// The words of a position's moves, unless there are more than `limit`.
fn listed<'m>(machine: &'m mut Machine, position: &[i64], limit: usize) -> Option<&'m [i64]> {
    let (listing, words) = machine.word_moves(position, limit).ok()?;
    (listing != Listing::Cut).then_some(words)
}

/// The part of `region` that `valid` accepts, if `valid` does no more than bound single fields.
pub fn valid_box(game: &Game, region: &Region) -> Option<Vec<RangeInclusive<i64>>> {
    let mut bounds: Vec<[i128; 2]> =
        region.iter().map(|range| [*range.start(), *range.end()].map(i128::from)).collect();
    for conjunct in valid_formula(game.program()).ok()?.conjuncts() {
        let Formula::NonNegative(term) = conjunct else { return None };
        let &[(Factor::Var(Var(field)), sign)] = term.parts() else { return None };
        let [low, high] = bounds.get_mut(usize::try_from(field).ok()?)?;
        match sign {
            1 => *low = (*low).max(-term.offset()),
            -1 => *high = (*high).min(term.offset()),
            _ => return None,
        }
    }
    bounds.into_iter().map(|[low, high]| Some(low.try_into().ok()?..=high.try_into().ok()?)).collect()
}
