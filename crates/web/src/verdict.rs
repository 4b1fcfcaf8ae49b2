//! A law that is found, or a claim that is tried, with how far it can be believed.

use lastmove_game::{Budget, Goal, Result};
use lastmove_rules::Game;
use lastmove_session::{Evidence, Finding, Judgement, Section, Tried};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "LawDetails"))]
pub struct Details {
    #[serde(default)]
    grundy: bool,
    /// Without one, the file's own law is tried.
    #[cfg_attr(test, ts(optional))]
    claim: Option<String>,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Verdict {
    status: Status,
    formula: Option<Formula>,
    scope: String,
    steps: Vec<Step>,
    /// Python that defines the law, with any helpers that the formula calls.
    source: Option<String>,
    counterexample: Option<String>,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
enum Status {
    Proved,
    Checked,
    Refuted,
    #[default]
    None,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Formula {
    /// The words that it follows.
    lead: &'static str,
    text: String,
}

/// A paragraph, and perhaps a list after it. Python stands between backticks.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Step {
    title: Option<String>,
    text: String,
    items: Vec<String>,
}

impl Step {
    fn plain(text: String) -> Self {
        Self { title: None, text, items: Vec::new() }
    }
}

impl Details {
    fn goal(&self) -> Option<Goal> {
        self.grundy.then_some(Goal::Grundy)
    }
}

impl Verdict {
    fn holding(formula: Formula, evidence: Evidence) -> Self {
        let status = if evidence.proved { Status::Proved } else { Status::Checked };
        let scope = evidence.extent.clone().unwrap_or_else(|| evidence.scope());
        let step = |Section { title, text, items }| Step { title: Some(title.into()), text, items };
        let steps = evidence.sections.into_iter().map(step).collect();
        Self { status, formula: Some(formula), scope, steps, ..Self::default() }
    }
}

pub fn find(game: &Game, details: Details, budget: &Budget) -> Result<Verdict> {
    let found = lastmove_session::find(game, details.goal(), budget)?;
    Ok(match found.finding {
        Finding::Law(law) => {
            let formula = Formula { lead: law.lead(), text: law.formula.to_string() };
            Verdict { source: Some(law.source), ..Verdict::holding(formula, law.evidence) }
        }
        Finding::Nothing(clues) => {
            let clue = |(label, line)| Step { title: Some(label), ..Step::plain(format!("`{line}`")) };
            let steps = [Step::plain(clues.summary)].into_iter().chain(clues.lines.into_iter().map(clue)).collect();
            let scope = found.stopped.map(|limit| limit.to_string()).unwrap_or_default();
            Verdict { scope, steps, ..Verdict::default() }
        }
    })
}

pub fn prove(game: &Game, details: Details, budget: &Budget) -> Result<Verdict> {
    let Tried { subject, judgement } = lastmove_session::prove(game, details.claim.as_deref(), details.goal(), budget)?;
    let fields: Vec<_> = game.question().iter().map(|field| field.name.as_str()).collect();
    let text = details.claim.unwrap_or_else(|| format!("{}({})", subject.name(), fields.join(", ")));
    let formula = Formula { lead: subject.lead(), text };
    Ok(match judgement {
        Judgement::Holds(evidence) => Verdict::holding(formula, evidence),
        Judgement::Refuted(refutation) => {
            let counterexample = refutation.counterexample.to_string();
            Verdict {
                status: Status::Refuted,
                formula: Some(formula),
                scope: format!("the claim fails at `{counterexample}`"),
                steps: refutation.steps.into_iter().chain(refutation.hint).map(Step::plain).collect(),
                source: None,
                counterexample: Some(counterexample),
            }
        }
    })
}
