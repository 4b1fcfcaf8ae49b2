//! Laws that are found, and claims that are tried. Neither needs a session's engine.

use lastmove_game::{Bounds, Budget, Error, Goal, Limit, Result};
use lastmove_laws::{Clues, Evidence, Finding, Judgement, Law, Subject};
use lastmove_rules::Game;

use crate::verdict::goal_in;

/// What [`find`] came to.
#[derive(Clone, Debug)]
pub struct Found {
    pub finding: Finding,
    /// The limit that came before a law was found, or before it was proved.
    pub stopped: Option<Limit>,
}

impl Found {
    /// For a limit that came before the game was compiled.
    pub fn stopped(limit: Limit) -> Self {
        Self { finding: Finding::Nothing(Clues::stopped(limit)), stopped: Some(limit) }
    }
}

/// Looks for a game's law. Without a `goal` it is of what the game is about: see [`Subject::sought`].
pub fn find(game: &Game, goal: Option<Goal>, budget: &Budget) -> Result<Found> {
    let subject = checked(game, goal)?.unwrap_or_else(|| Subject::sought(game, budget));
    let finding = lastmove_laws::find(game, subject, budget)?;
    let stopped = match &finding {
        Finding::Law(law) => budget.check().err().filter(|_| !law.evidence.proved),
        // Running out of memory leaves the budget running.
        Finding::Nothing(clues) => clues.stopped.or(budget.check().err()),
    };
    Ok(Found { finding, stopped })
}

/// As [`find`], for the questions within `bounds` alone.
///
/// Bounds can stand in the way of a proof, by induction or by a period, that the whole game has. Such a proof holds
/// within them too, so it is preferred to a law that is only checked.
pub fn find_within(game: &Game, bounds: &Bounds, goal: Option<Goal>, budget: &Budget) -> Result<Found> {
    if bounds.conditions(game.question()).is_empty() {
        return find(game, goal, budget);
    }
    let mut found = match game.within(bounds, budget) {
        Err(Error::Limit(limit)) => return Ok(Found::stopped(limit)),
        narrowed => find(&narrowed?, goal, budget)?,
    };
    let is_proved = |found: &Found| matches!(&found.finding, Finding::Law(law) if law.evidence.proved);
    if !is_proved(&found)
        && found.stopped.is_none()
        && let Ok(whole) = find(game, goal, budget)
        && is_proved(&whole)
    {
        return Ok(whole);
    }
    if let Finding::Law(Law { evidence: Evidence { proved: false, extent: Some(extent), .. }, .. }) = &mut found.finding
    {
        extent.push_str(" within the ranges");
    }
    Ok(found)
}

/// What [`prove`] came to.
#[derive(Clone, Debug)]
pub struct Tried {
    /// What the claim was taken to speak of.
    pub subject: Subject,
    pub judgement: Judgement,
}

impl Tried {
    /// For a limit that came before the game was compiled.
    pub fn stopped(goal: Option<Goal>, limit: Limit) -> Self {
        Self { subject: goal.unwrap_or_default().into(), judgement: Judgement::Holds(Evidence::unchecked(limit)) }
    }
}

/// Tries a Python expression over the question's fields or, for `None`, the file's own law. Without a `goal`, its
/// type says what it speaks of: see [`Subject::claimed`].
pub fn prove(game: &Game, claim: Option<&str>, goal: Option<Goal>, budget: &Budget) -> Result<Tried> {
    let subject = checked(game, goal)?.unwrap_or_else(|| Subject::claimed(game, claim, budget));
    match lastmove_laws::prove(game, claim, subject, budget) {
        // The claim is compiled after the rules, so a fault past their end is the claim's.
        Err(Error::Rules(fault)) if fault.span.start as usize >= game.source().text().len() => {
            Err(Error::Input(format!("in the claim: {}", fault.message)))
        }
        judgement => Ok(Tried { subject, judgement: judgement? }),
    }
}

/// The subject that the user has named, if the game has such a thing. Who wins is one in any game.
fn checked(game: &Game, asked: Option<Goal>) -> Result<Option<Subject>> {
    asked.map(|goal| goal_in(game, goal).map(|_| goal.into())).transpose()
}
