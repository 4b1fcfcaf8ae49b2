//! A law that is found, or a claim that is tried, with how far it can be believed.

use lastmove_game::{Budget, Error, Result};
use lastmove_laws::{Evidence, Finding, Goal, Judgement};
use lastmove_rules::Game;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub struct Details {
    #[serde(default)]
    grundy: bool,
    /// Without one, the file's own law is tried.
    claim: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Verdict {
    /// `proved`, `checked`, `refuted` or `none`.
    status: &'static str,
    formula: Option<String>,
    scope: String,
    steps: Vec<String>,
    /// Python that defines the law, with any helpers that the formula calls.
    source: Option<String>,
    counterexample: Option<String>,
}

impl Details {
    fn goal(&self) -> Goal {
        Goal::grundy_if(self.grundy)
    }
}

impl Verdict {
    fn holding(formula: String, evidence: Evidence) -> Self {
        let (status, steps) = (evidence.status(), evidence.steps());
        let scope = evidence.extent.clone().unwrap_or_else(|| evidence.scope());
        Self { status, formula: Some(formula), scope, steps, ..Self::default() }
    }
}

pub fn find(game: &Game, details: Details, budget: &Budget) -> Result<Verdict> {
    Ok(match lastmove_laws::find(game, details.goal(), budget)? {
        Finding::Law(law) => {
            Verdict { source: Some(law.source), ..Verdict::holding(law.formula.to_string(), law.evidence) }
        }
        Finding::Nothing(clues) => {
            let lines = clues.lines.iter().map(|(label, line)| format!("{label}: `{line}`"));
            let steps = [clues.summary].into_iter().chain(lines).collect();
            let scope = clues.stopped.map(|limit| limit.to_string()).unwrap_or_default();
            Verdict { status: "none", scope, steps, ..Verdict::default() }
        }
    })
}

pub fn prove(game: &Game, details: Details, budget: &Budget) -> Result<Verdict> {
    let judgement = lastmove_laws::prove(game, details.claim.as_deref(), details.goal(), budget);
    // The claim is compiled after the rules, so a fault past their end is the claim's and not the editor's.
    let judgement = judgement.map_err(|error| match error {
        Error::Rules(fault) if fault.span.start as usize >= game.source().text().len() => {
            Error::Input(format!("in the claim: {}", fault.message))
        }
        other => other,
    })?;
    let fields: Vec<_> = game.question().iter().map(|field| field.name.as_str()).collect();
    let own = format!("{}({})", details.goal().name(), fields.join(", "));
    let claim = details.claim.unwrap_or(own);
    Ok(match judgement {
        Judgement::Holds(evidence) => Verdict::holding(claim, evidence),
        Judgement::Refuted(refutation) => {
            let counterexample = refutation.counterexample.to_string();
            Verdict {
                status: "refuted",
                formula: Some(claim),
                scope: format!("the claim fails at `{counterexample}`"),
                steps: refutation.steps.into_iter().chain(refutation.hint).collect(),
                source: None,
                counterexample: Some(counterexample),
            }
        }
    })
}
