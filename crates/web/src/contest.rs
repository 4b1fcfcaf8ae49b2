//! A problem's sample, and the solution to submit.

use lastmove_game::{Budget, Result, abridged};
use lastmove_rules::Game;
use lastmove_session::{Comparison, Difference, Export, Options, SampleCase, Session, Standing};
use serde::{Deserialize, Serialize};

/// The most characters of a case, or of an answer.
const WIDEST: usize = 200;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sample {
    input: String,
    answer: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SampleReport {
    cases: usize,
    matched: usize,
    /// Why some cases were not compared.
    unfinished: Option<String>,
    mismatch: Option<Mismatch>,
    /// Changes to the rules, each of which would make the sample match.
    hints: Vec<String>,
}

/// Where the sample first departs from the rules.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Mismatch {
    /// There is none where the sample's answer goes on after the last case.
    case: Option<Case>,
    /// Nothing, where it ends too soon.
    sample_says: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Case {
    /// Both count from 1.
    number: usize,
    line: u64,
    question: String,
    rules_say: String,
}

pub fn check(game: &Game, Sample { input, answer }: Sample, budget: &Budget) -> Result<SampleReport> {
    let Comparison { cases, difference, hints } =
        Session::new(game, Options::default(), budget)?.check_sample(&input, &answer)?;
    let case = |index: usize| {
        let SampleCase { line, question, printed, .. } = &cases[index];
        let rules_say = abridged(printed.as_deref().unwrap_or_default(), WIDEST);
        Case { number: index + 1, line: *line, question: abridged(&question.to_string(), WIDEST), rules_say }
    };
    let mismatch = difference.map(|difference| {
        let sample_says = match &difference {
            Difference::Wrong { found, .. } | Difference::Capitals { found, .. } | Difference::Extra { found } => {
                Some(abridged(found, WIDEST))
            }
            Difference::Missing { .. } => None,
        };
        Mismatch { case: difference.case().map(case), sample_says }
    });
    let unfinished = cases.iter().find_map(|case| match case.standing {
        Standing::NotReached(limit) => Some(limit.to_string()),
        Standing::Matched | Standing::NotCompared => None,
    });
    let matched = cases.iter().filter(|case| case.standing == Standing::Matched).count();
    Ok(SampleReport { cases: cases.len(), matched, unfinished, mismatch, hints })
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Order {
    language: Language,
    /// The problem's limits, such as `n=1..1e9`.
    ranges: Vec<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
enum Language {
    Cpp,
    Python,
}

/// Only a proved law or an exact solver is exported.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Submission {
    Program(String),
    /// Why there is none.
    Obstacle(String),
}

pub fn export(game: &Game, Order { language, ranges }: Order, budget: &Budget) -> Result<Submission> {
    let language = match language {
        Language::Cpp => lastmove_session::Language::Cpp,
        Language::Python => lastmove_session::Language::Python,
    };
    Ok(Submission::Obstacle(match lastmove_session::export(game, language, &ranges, false, budget)? {
        Export::Law(program) | Export::Solver(program, _) => return Ok(Submission::Program(program)),
        Export::OutOfReach(reach, Some(evidence)) => {
            format!("{reach}. The law is {}: `lastmove export --trust` exports it all the same.", evidence.scope())
        }
        Export::OutOfReach(reach, None) => {
            format!("{reach}, and no law was found. If you know one, write it as `wins` in the rules.")
        }
    }))
}
