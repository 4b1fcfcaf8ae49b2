//! Changes to a game file under which a sample of winners' names would match.

use std::time::Duration;

use itertools::Itertools;
use lastmove_game::{Error, Limit, Outcome, Result, quote};
use lastmove_laws::{Engine, Options};
use lastmove_rules::{Entry, Game, Settings};

use super::SampleCase;
use super::alignment::align;
use crate::Layout;

/// How long the other convention of play is given to answer the sample.
const PATIENCE: Duration = Duration::from_secs(5);

/// A case that was not reached has no outcome, and so agrees with every hint.
pub fn hints(engine: &Engine, layout: &Layout, cases: &[SampleCase], official: &str) -> Result<Vec<String>> {
    let game = engine.game();
    let matches = |outcomes: &[Option<Outcome>], swapped: bool| {
        let name = |outcome: Outcome| game.player(if swapped { outcome.opposite() } else { outcome });
        let lines = outcomes.iter().zip(1..).map(|(outcome, case)| Some(layout.output(case, name((*outcome)?))));
        align(&lines.collect_vec(), official).is_ok()
    };
    let outcomes: Vec<_> = cases.iter().map(|case| case.outcome).collect();
    let swap = players(game, |outcome| game.player(outcome.opposite()));
    let (play, change) = match (game.misere(), game.settings().misere) {
        // The option may also turn `result` round, which the constant never does.
        (false, _) if game.has(Entry::Result) => ("misère play", "pass --misere"),
        (false, _) => ("misère play", "MISERE = True"),
        (true, false) => ("normal play", "MISERE = False"),
        (true, true) => ("normal play", "leave out --misere"),
    };

    let mut hints = Vec::new();
    if matches(&outcomes, true) {
        hints.push(format!("The sample matches with the players swapped: {swap}"));
    } else if let Some(renamed) = renaming(game, layout, &outcomes, official) {
        hints.push(format!("The sample matches with other names: {renamed}"));
    }
    match other_convention(engine, cases) {
        Ok(other) if matches(&other, false) => hints.push(format!("The sample matches under {play}: {change}")),
        Ok(other) if hints.is_empty() && matches(&other, true) => {
            hints.push(format!("The sample matches under {play} with the players swapped: {change} and {swap}"));
        }
        Err(Error::Limit(Limit::Interrupt)) => return Err(Limit::Interrupt.into()),
        _ => {}
    }
    Ok(hints)
}

/// The outcomes under misère play, or under normal play for a misère game.
fn other_convention(engine: &Engine, cases: &[SampleCase]) -> Result<Vec<Option<Outcome>>> {
    let (game, budget) = (engine.game(), engine.budget().slice(Some(PATIENCE)));
    let mut constants = game.settings().constants.clone();
    constants.retain(|(name, _)| name != "MISERE");
    let mut other = Game::compile(
        game.source().clone(),
        &Settings { constants: constants.clone(), misere: !game.misere() },
        &budget,
    )?;
    if other.misere() == game.misere() {
        constants.push(("MISERE".into(), "False".into()));
        other = Game::compile(game.source().clone(), &Settings { constants, misere: false }, &budget)?;
    }
    // The file's own law speaks of the file's own convention.
    let mut engine = Engine::new(&other, Options { trust: false, ..engine.options() }, &budget)?;
    cases.iter().map(|case| case.outcome.map(|_| engine.outcome(&case.question)).transpose()).collect()
}

/// The `PLAYERS` under which the sample matches, if it has one line for each case and a name for each outcome.
fn renaming(game: &Game, layout: &Layout, outcomes: &[Option<Outcome>], official: &str) -> Option<String> {
    let lines: Vec<_> = official.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let answers: Vec<_> =
        lines.iter().zip(1..).map(|(line, case)| layout.output.answer_in(case, line)).collect::<Option<_>>()?;
    let pairs: Vec<_> =
        outcomes.iter().zip(answers).filter_map(|(outcome, name)| outcome.zip(Some(name))).unique().collect();
    let name = |outcome| pairs.iter().find(|pair| pair.0 == outcome).map_or(game.player(outcome), |pair| pair.1);
    let one_to_one = pairs.iter().map(|pair| pair.0).all_unique()
        && [Outcome::Win, Outcome::Loss, Outcome::Draw].map(name).iter().all_unique();
    (lines.len() == outcomes.len() && one_to_one).then(|| players(game, name))
}

fn players<'a>(game: &Game, name: impl Fn(Outcome) -> &'a str) -> String {
    let draw = Some(Outcome::Draw).filter(|&draw| name(draw) != "Draw" || game.player(draw) != "Draw");
    format!("PLAYERS = ({})", [Outcome::Win, Outcome::Loss].into_iter().chain(draw).map(name).map(quote).join(", "))
}
