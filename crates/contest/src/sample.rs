//! Checks the rules against a problem's official sample.

use std::io::Read;
use std::time::Duration;

use itertools::Itertools;
use lastmove_game::{Error, Limit, Outcome, Position, Result, quote};
use lastmove_laws::{Engine, Options};
use lastmove_rules::decode;
use lastmove_rules::{Game, Settings};

use crate::{Difference, Layout};

/// How long the other convention of play is given to answer the sample.
const PATIENCE: Duration = Duration::from_secs(5);

/// One case of a sample, and what the rules make of it.
#[derive(Clone, Debug)]
pub struct SampleCase {
    pub line: u64,
    /// The case as it is written.
    pub text: String,
    pub question: Position,
    pub outcome: Outcome,
}

/// How the rules fare on a sample.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub cases: Vec<SampleCase>,
    /// Where the sample's answer departs from the rules. `None` if they agree.
    pub difference: Option<Difference>,
    /// Changes to the game file, each of which would make the whole sample match.
    pub hints: Vec<String>,
}

/// Answers `input` and compares with `answer`. Both are held in memory. `options` are those of `engine`.
pub fn compare(
    engine: &mut Engine,
    options: Options,
    layout: &Layout,
    input: impl Read + Send,
    answer: impl Read,
) -> Result<Comparison> {
    let (game, budget) = (engine.game().clone(), engine.budget().clone());
    let (mut cases, mut memory) = (Vec::new(), budget.reservation());
    layout.read_each(input, &budget, |question, place| {
        let (outcome, text) = (engine.outcome(&question)?, place.text());
        memory.resize(memory.bytes() + size_of::<SampleCase>() + 16 * text.len())?;
        cases.push(SampleCase { line: place.line(), text, question, outcome });
        Ok(())
    })?;

    let mut official = String::new();
    let enough = (cases.len() as u64 + 1024) * 1024;
    let read = decode(answer).take(enough).read_to_string(&mut official);
    read.map_err(|error| Error::Input(format!("cannot read the expected answer: {error}")))?;
    let lines = (1..).zip(&cases).map(|(number, case)| layout.output(number, game.player(case.outcome))).collect_vec();
    let difference = Difference::between(lines.iter().map(String::as_str), &official);
    let hints = if difference.is_some() { hints(engine, options, layout, &cases, &official)? } else { Vec::new() };
    Ok(Comparison { cases, difference, hints })
}

fn hints(
    engine: &Engine,
    options: Options,
    layout: &Layout,
    cases: &[SampleCase],
    official: &str,
) -> Result<Vec<String>> {
    let game = engine.game();
    let matches = |outcomes: &[Outcome], swapped: bool| {
        let name = |&outcome: &Outcome| game.player(if swapped { outcome.opposite() } else { outcome });
        let lines = outcomes.iter().zip(1..).map(|(outcome, case)| layout.output(case, name(outcome))).collect_vec();
        Difference::between(lines.iter().map(String::as_str), official).is_none()
    };
    let outcomes: Vec<_> = cases.iter().map(|case| case.outcome).collect();
    let swap = players(game, |outcome| game.player(outcome.opposite()));
    let (play, change) = match (game.misere(), game.settings().misere) {
        (false, _) => ("misère play", "MISERE = True"),
        (true, false) => ("normal play", "MISERE = False"),
        (true, true) => ("normal play", "leave out --misere"),
    };

    let mut hints = Vec::new();
    if matches(&outcomes, true) {
        hints.push(format!("The sample matches with the players swapped: {swap}"));
    } else if let Some(renamed) = renaming(game, &outcomes, official) {
        hints.push(format!("The sample matches with other names: {renamed}"));
    }
    match other_convention(engine, options, cases) {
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
fn other_convention(engine: &Engine, options: Options, cases: &[SampleCase]) -> Result<Vec<Outcome>> {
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
    let mut engine = Engine::new(&other, Options { trust: false, ..options }, &budget)?;
    cases.iter().map(|case| engine.outcome(&case.question)).collect()
}

/// The `PLAYERS` under which the sample matches, if it has one line for each case and a name for each outcome.
fn renaming(game: &Game, outcomes: &[Outcome], official: &str) -> Option<String> {
    let lines: Vec<_> = official.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let pairs: Vec<_> = outcomes.iter().copied().zip(lines.iter().copied()).unique().collect();
    let name = |outcome| pairs.iter().find(|pair| pair.0 == outcome).map_or(game.player(outcome), |pair| pair.1);
    let one_to_one = pairs.iter().map(|pair| pair.0).all_unique()
        && [Outcome::Win, Outcome::Loss, Outcome::Draw].map(name).iter().all_unique();
    (lines.len() == outcomes.len() && one_to_one).then(|| players(game, name))
}

fn players<'a>(game: &Game, name: impl Fn(Outcome) -> &'a str) -> String {
    let draw = Some(Outcome::Draw).filter(|&draw| name(draw) != "Draw" || game.player(draw) != "Draw");
    format!("PLAYERS = ({})", [Outcome::Win, Outcome::Loss].into_iter().chain(draw).map(name).map(quote).join(", "))
}
