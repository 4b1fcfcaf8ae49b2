//! Laws that rest on a certified period.

use itertools::Itertools;
use lastmove_game::Budget;
use lastmove_kernels::{Period, Theorem};
use lastmove_reader::valid_formula;
use lastmove_rules::{Entry, Game};
use lastmove_terms::{Formula, Term, is_theorem};

use crate::fit::Periodic;
use crate::words::count;
use crate::{Evidence, Goal, Section};

/// What a law for `goal` says of each heap, if the period tells.
pub fn sequence(period: &Period, goal: Goal) -> Option<Periodic> {
    let value = |&value: &u16| i64::from(if goal == Goal::Wins { value.min(1) } else { value });
    let values = (period.grundy || goal == Goal::Wins).then(|| period.values.iter().map(value).collect())?;
    Some(Periodic { first: 0, values, period: period.period, saltus: 0 }.reduced())
}

/// Whether a game of one heap may have valid questions below zero, where a period does not reach.
pub fn omits_negatives(game: &Game, budget: &Budget) -> bool {
    let rules_them_out = |valid: Formula| is_theorem(&(!valid | Formula::ge(Term::field(0), 0)), budget);
    game.has(Entry::Valid) && !valid_formula(game.program()).is_ok_and(rules_them_out)
}

/// What was seen, and why it goes on for ever.
pub fn argument(period: &Period) -> [String; 2] {
    let what = if period.grundy { "Grundy value" } else { "outcome" };
    let (length, first, last) =
        (count(period.period), count(period.preperiod), count(period.checked.saturating_sub(1)));
    let seen =
        format!("Heap n + {length} has the {what} of heap n for every n from {first} to {last}, by computation.");
    let why = match &period.theorem {
        Theorem::GuySmith { code, most_taken } => format!(
            "The moves are those of the octal game {code}, which take at most {most_taken}. By Guy and Smith's \
             periodicity theorem, a period p that holds from heap e up to heap 2e + p + {most_taken} holds for ever: \
             past that point each move leaves a part that is large enough to be shortened by p."
        ),
        Theorem::Window { steps } => format!(
            "A move takes {} stones, so a heap's {what} depends only on the {} heaps below it. A window of that many \
             has repeated, so all that follows it repeats too.",
            steps.iter().join(" or "),
            steps.iter().max().unwrap_or(&0)
        ),
    };
    [seen, why]
}

pub fn evidence(period: &Period, field: &str) -> Evidence {
    let [seen, why] = argument(period);
    let sections = vec![Section::new("The period", seen), Section::new("Why it lasts", why)];
    Evidence { proved: true, extent: Some(format!("for every {field} >= 0")), sections }
}
