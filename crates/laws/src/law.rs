//! A law, and the reason to believe it.

use lastmove_game::{Budget, Error, Goal, Limit, Result};
use lastmove_prover::Proof;
use lastmove_rules::Game;

use crate::inquiry::{Aim, Inquiry, Warrant};
use crate::{Clues, Expr, period};

/// What [`find`] came to.
#[derive(Clone, Debug)]
pub enum Finding {
    Law(Law),
    Nothing(Clues),
}

/// Looks for the shortest law of a game from its rules alone, and proves or checks it.
///
/// It takes a few seconds at most, unless it is after the Grundy values of an octal game whose period comes late.
/// A limit is no error: it gives the best that was found by then.
pub fn find(game: &Game, goal: Goal, budget: &Budget) -> Result<Finding> {
    let mut inquiry = match Inquiry::new(game, goal, budget) {
        Err(Error::Limit(limit)) => return Ok(Finding::Nothing(Clues::stopped(limit))),
        inquiry => inquiry?,
    };
    let (found, stopped) = match inquiry.discover(Aim::BEST) {
        Err(Error::Limit(limit)) => (inquiry.standing.take(), Some(limit)),
        found => (found?, None),
    };
    let Some(found) = found else { return Ok(Finding::Nothing(Clues::of(&inquiry, stopped))) };
    let mut evidence = match &found.warrant {
        Warrant::Proof(proof) => Evidence::of(proof, budget),
        Warrant::Period(period) => period::evidence(period, &inquiry.fields[0].name),
        Warrant::Checked => inquiry.evidence(),
    };
    if let Some(shorter) = inquiry.standing.as_ref().filter(|_| evidence.proved) {
        let formula = &shorter.formula;
        evidence.steps.push(format!("A shorter form: `{formula}` agrees with search too, but it is not proved."));
    }
    let period = inquiry.period.as_ref().and_then(|period| period::repetition(period, goal));
    let draws = inquiry.survey.has_draws();
    let omits_negatives = matches!(found.warrant, Warrant::Period(_)) && period::omits_negatives(game, budget);
    let (formula, source) = (found.formula, found.source);
    Ok(Finding::Law(Law { goal, formula, source, evidence, period, draws, omits_negatives }))
}

#[derive(Clone, Debug)]
pub struct Law {
    pub goal: Goal,
    pub formula: Expr,
    /// Python that defines `wins` or `grundy`, imports included.
    pub source: String,
    pub evidence: Evidence,
    /// The period of a one-heap game, where a theorem certifies one.
    pub period: Option<Repetition>,
    /// Whether some questions are draws. The formula is then false for draws and losses alike.
    pub draws: bool,
    /// Whether `valid` may accept negative heaps, of which the period that proves this law says nothing.
    pub omits_negatives: bool,
}

/// Heap `n + period` is like heap `n` for every `n >= preperiod`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repetition {
    pub preperiod: usize,
    pub period: usize,
}

impl Law {
    /// The words that the formula follows.
    pub fn lead(&self) -> &'static str {
        self.goal.lead()
    }
}

/// Why a law is believed, in words for its reader.
#[derive(Clone, Debug)]
pub struct Evidence {
    /// Whether it is proved for every question. Otherwise it is only checked.
    pub proved: bool,
    /// Such as `proved for every n >= 1`, or `checked for every n up to 100,000; not proved`.
    pub scope: String,
    /// The proof, a sentence or two for each step; or how it was checked and what stopped the proof. Each
    /// step is a title, a colon and the text, in which a line that starts with "- " is an item of a list.
    pub steps: Vec<String>,
}

impl Evidence {
    pub(crate) fn of(proof: &Proof, budget: &Budget) -> Self {
        let steps = proof.sections(budget).into_iter().map(|section| format!("{}: {}", section.title, section.text));
        Self { proved: true, scope: format!("proved {}", proof.domain()), steps: steps.collect() }
    }

    /// The evidence for a claim when a limit came before any question was settled.
    pub fn unchecked(limit: Limit) -> Self {
        let steps = vec![format!("Stopped: No question was settled, because {limit}.")];
        Self { proved: false, scope: "neither proved nor checked".to_owned(), steps }
    }

    /// `proved` or `checked`.
    pub fn status(&self) -> &'static str {
        if self.proved { "proved" } else { "checked" }
    }
}
