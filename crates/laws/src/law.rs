//! A law, and the reason to believe it.

use lastmove_game::{Budget, Error, Result};
use lastmove_prover::Section;
use lastmove_rules::{Entry, Game};

use crate::inquiry::{Aim, Inquiry, Warrant};
use crate::{Clues, Evidence, Expr, Subject, period};

/// What [`find`] came to.
#[derive(Clone, Debug)]
pub enum Finding {
    Law(Law),
    Nothing(Clues),
}

/// Looks for the shortest law of a game from its rules alone, and proves or checks it.
///
/// It takes about ten seconds at most, unless it is after the Grundy values of an octal game whose period comes late.
/// A limit is no error: it gives the best that was found by then.
///
/// The law may be of [`Subject::Outcome`] in place of `subject`: where who wins leaves draws and losses apart, or where
/// no formula gives a score whose sign is all that the game asks for.
pub fn find(game: &Game, subject: impl Into<Subject>, budget: &Budget) -> Result<Finding> {
    let subject = subject.into();
    let mut inquiry = match Inquiry::new(game, subject, budget) {
        Err(Error::Limit(limit)) => return Ok(Finding::Nothing(Clues::stopped(limit))),
        inquiry => inquiry?,
    };
    let finding = conclude(&mut inquiry, budget)?;
    let wants_outcome = match &finding {
        Finding::Law(law) => subject == Subject::WINS && law.draws && !law.evidence.proved,
        Finding::Nothing(_) if subject == Subject::SCORE => !game.prints_score(),
        Finding::Nothing(_) => subject == Subject::WINS && inquiry.survey.has_draws(),
    };
    drop(inquiry);
    if wants_outcome
        && budget.check().is_ok()
        && let Ok(law @ Finding::Law(_)) = find(game, Subject::Outcome, budget)
    {
        return Ok(law);
    }
    Ok(finding)
}

fn conclude(inquiry: &mut Inquiry, budget: &Budget) -> Result<Finding> {
    let (game, subject) = (&inquiry.game.clone(), inquiry.subject);
    let (found, stopped) = match inquiry.discover(Aim::BEST) {
        Err(Error::Limit(limit)) => (inquiry.take_standing(), Some(limit)),
        found => (found?, None),
    };
    let Some(found) = found else { return Ok(Finding::Nothing(Clues::of(inquiry, stopped))) };
    let mut evidence = match &found.warrant {
        Warrant::Proof(proof) => Evidence::of(proof, budget),
        Warrant::Period(period) => period::evidence(period, &inquiry.fields[0].name),
        Warrant::Computed(evidence, _) => evidence.clone(),
        Warrant::Checked => inquiry.evidence(),
    };
    if let Some(statement) = found.statement.as_ref().filter(|_| !evidence.proved) {
        evidence.sections.extend(inquiry.partial_proof(statement));
    }
    if let Some(limit) = stopped.or(budget.check().err()).filter(|_| !evidence.proved) {
        evidence.note_stop(limit);
    }
    if let Some(shorter) = inquiry.standing.as_ref().filter(|_| evidence.proved) {
        let text = format!("`{}` agrees with search too, but it is not proved.", shorter.formula);
        evidence.sections.push(Section::new("A shorter form", text));
    }
    if game.has(Entry::Answer) && subject != Subject::Answer {
        let text = "This law is about the opening. It does not say what the file's `answer` prints.";
        evidence.sections.push(Section::new("The answer", text));
    }
    let period = inquiry.repetition(&found);
    let draws = subject.is_about_outcome() && inquiry.survey.has_draws();
    let may_draw = (!evidence.proved || subject == Subject::Outcome) && inquiry.may_draw();
    let omits_negatives =
        matches!(found.warrant, Warrant::Period(_) | Warrant::Computed(..)) && period::omits_negatives(game, budget);
    let (formula, source) = (found.formula, found.source);
    Ok(Finding::Law(Law { subject, formula, source, evidence, period, draws, may_draw, omits_negatives }))
}

#[derive(Clone, Debug)]
pub struct Law {
    pub subject: Subject,
    pub formula: Expr,
    /// Python that defines the law under the [name](Subject::name) of its subject, imports included.
    pub source: String,
    pub evidence: Evidence,
    /// The period of a one-heap game, where the law has one. It is proved if the law is.
    pub period: Option<Repetition>,
    /// Whether some questions are draws. A formula of who wins is then false for draws and losses alike.
    pub draws: bool,
    /// Whether some may be, although search may have met none. A proof of who wins rules that out.
    pub may_draw: bool,
    /// Whether `valid` may accept negative heaps, of which the period that proves this law says nothing.
    pub omits_negatives: bool,
}

/// Heap `n + period` is like heap `n` for every `n >= preperiod`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repetition {
    pub preperiod: usize,
    pub period: usize,
    /// How much greater its value is.
    pub saltus: i64,
}

impl Law {
    /// The words that the formula follows.
    pub fn lead(&self) -> &'static str {
        self.subject.lead()
    }
}
