//! Judges a claim: proved, refuted or checked.

use itertools::Itertools;
use lastmove_game::{Budget, Error, Limit, Result};
use lastmove_rules::{Entry, Game, Source};

use crate::inquiry::{Aim, Inquiry, Trial};
use crate::question::size;
use crate::statement::Statement;
use crate::survey::Contradiction;
use crate::{Evidence, Refutation, Subject, words};

const MODULES: [&str; 4] = ["functools", "itertools", "math", "operator"];
/// The names that a claim may use bare, with their modules.
const NAMES: [(&str, &str); 7] = [
    ("lastmove", "divisors"),
    ("lastmove", "is_prime"),
    ("lastmove", "prime_factors"),
    ("functools", "reduce"),
    ("math", "gcd"),
    ("math", "isqrt"),
    ("operator", "xor"),
];

/// What [`prove`] came to.
#[derive(Clone, Debug)]
pub enum Judgement {
    /// The claim is proved, or it is checked.
    Holds(Evidence),
    Refuted(Refutation),
}

/// Judges a Python expression over the question's fields or, for `None`, the file's own law.
/// A limit is no error: the claim is then checked as far as the budget went.
pub fn prove(game: &Game, claim: Option<&str>, subject: impl Into<Subject>, budget: &Budget) -> Result<Judgement> {
    let subject = subject.into();
    let prepared = stated(game, claim, subject, budget).and_then(|it| Ok((it, Inquiry::new(game, subject, budget)?)));
    let (mut statement, mut inquiry) = match prepared {
        Err(Error::Limit(limit)) => return Ok(Judgement::Holds(Evidence::unchecked(limit))),
        prepared => prepared?,
    };
    let trial = match settle(&mut inquiry, &mut statement, claim) {
        Err(Error::Limit(limit)) => match inquiry.recheck(&mut statement) {
            Some(wrong) if !wrong.is_empty() => Trial::Wrong(wrong),
            Some(_) if !inquiry.survey.rows.is_empty() => {
                let mut evidence = inquiry.evidence();
                evidence.note_stop(limit);
                return Ok(Judgement::Holds(evidence));
            }
            _ => return Ok(Judgement::Holds(Evidence::unchecked(limit))),
        },
        Ok((trial, None)) => trial,
        Ok((_, Some(contradiction))) => return Ok(Judgement::Refuted(contradiction.into())),
        Err(error) => return Err(error),
    };
    let survey = &inquiry.survey;
    let (counterexample, is_smallest) = match trial {
        Trial::Proved(proof) => return Ok(Judgement::Holds(Evidence::of(&proof, budget))),
        Trial::Stands => match &survey.valueless {
            Some(question) => (question.clone(), survey.is_complete && size(question) <= survey.frontier),
            None if survey.rows.is_empty() => return Ok(Judgement::Holds(Evidence::unchecked(Limit::Work))),
            None => {
                let mut evidence = inquiry.evidence();
                evidence.sections.extend(inquiry.partial_proof(&statement));
                return Ok(Judgement::Holds(evidence));
            }
        },
        Trial::Refuted(question) => (question, true),
        Trial::Wrong(rows) => {
            let row = rows.into_iter().min_by_key(|&row| size(&survey.rows[row].question)).unwrap_or(0);
            (survey.rows[row].question.clone(), survey.is_complete && survey.listed.contains(&row))
        }
    };
    let at = words::assignment(game.question(), &counterexample);
    match Refutation::new(&mut statement, counterexample, is_smallest, survey, budget) {
        Err(Error::Rules(fault)) if claim.is_some() => {
            Err(Error::Input(format!("the claim fails at {at}: {}", fault.message)))
        }
        refutation => refutation.map(Judgement::Refuted),
    }
}

/// Tries the claim directly, then against the game's own law, on all that search can reach, and against itself.
fn settle(
    inquiry: &mut Inquiry,
    statement: &mut Statement,
    claim: Option<&str>,
) -> Result<(Trial, Option<Contradiction>)> {
    let spelt = claim.map_or_else(|| statement.call(), str::to_owned);
    let mut trial = inquiry.try_statement(statement, &spelt)?;
    if matches!(trial, Trial::Stands) {
        // The obstacle worth telling is that of the claim, so it is tried last even if no law is found.
        inquiry.discover(Aim::PROOF)?;
        trial = inquiry.prove(statement, &spelt)?;
    }
    let Trial::Stands = trial else { return Ok((trial, None)) };
    let (wrong, contradiction) = inquiry.attack(statement)?;
    Ok(if wrong.is_empty() { (Trial::Stands, contradiction) } else { (Trial::Wrong(wrong), None) })
}

/// The claim, or the file's own law, ready to run.
fn stated(game: &Game, claim: Option<&str>, subject: Subject, budget: &Budget) -> Result<Statement> {
    let stating = match claim {
        _ if subject == Subject::SCORE && !game.scores() => {
            return Err(Error::Input("the game has no score, since its rules do not call `gain`".into()));
        }
        Some(claim) => with_claim(game, claim, subject.entry(), budget)?,
        None if matches!(subject, Subject::Goal(_)) && game.has(subject.entry()) => game.clone(),
        None => {
            let (name, example) = (subject.name(), if subject == Subject::WINS { "n % 2 == 0" } else { "n % 2" });
            let lack = if subject == Subject::Answer { "states no law for its" } else { "has no" };
            return Err(Error::Input(format!("the game {lack} `{name}`, so give a claim, such as '{example}'")));
        }
    };
    Statement::of(stating, subject, budget)
}

/// The game with the claim as a function at the end of its file, where it sees the file's constants and helpers.
pub(crate) fn with_claim(game: &Game, claim: &str, entry: Entry, budget: &Budget) -> Result<Game> {
    let name = entry.name();
    let fields = game.question().iter().map(|field| &field.name).join(", ");
    if claim.trim().is_empty() {
        return Err(Error::Input(format!("the claim is empty; write a Python expression in {fields}")));
    }
    let is_used = |name: &str| claim.split(|c: char| !c.is_alphanumeric() && c != '_').contains(&name);
    let modules = MODULES.iter().filter(|module| is_used(module)).map(|module| format!("import {module}\n"));
    let names = NAMES.iter().filter(|it| is_used(it.1)).map(|(module, name)| format!("from {module} import {name}\n"));
    // The imports come first, so that a name which the file defines keeps the file's meaning.
    let (imports, file) = (modules.chain(names).join(""), game.source().text());
    // A default is evaluated before the name is bound again, so the claim can call the law that it replaces.
    let own = if is_used(name) && game.has(entry) { format!(", *, {name}={name}") } else { String::new() };
    let text = format!("{imports}{file}\ndef {name}({fields}{own}):\n    return (\n{claim}\n    )\n");
    match Game::compile(Source::new(game.source().name(), &text), game.settings(), budget) {
        Err(Error::Rules(fault)) => {
            let help = fault.help.or_else(|| has_lone_equals(claim).then(|| "write `==` to compare".to_owned()));
            let help = help.map(|help| format!("; {help}")).unwrap_or_default();
            Err(Error::Input(format!("in the claim `{claim}`, whose fields are {fields}: {}{help}", fault.message)))
        }
        claimed => claimed,
    }
}

/// Whether an `=` stands between spaces or after a digit, as that of a keyword argument seldom does.
fn has_lone_equals(claim: &str) -> bool {
    claim.contains(" = ")
        || claim.as_bytes().windows(3).any(|it| it[0].is_ascii_digit() && it[1] == b'=' && it[2] != b'=')
}
