//! A game file means what it means in CPython: both must give the same moves.

mod values;

use std::collections::BTreeSet;
use std::process::{Command, Stdio};

use lastmove_game::{Budget, Error, Position, Result, Sum, notation};
use lastmove_rules::{Game, Listing, Machine};
use serde_json::Value;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// What the rules say of a position: how the game ended or else the moves, or nothing if they fail.
type Said = Option<std::result::Result<BTreeSet<Sum>, String>>;

fn ours(machine: &mut Machine, position: &Position) -> Result<Said> {
    let (listing, moves) = machine.moves(position, usize::MAX)?;
    let keys: Vec<Vec<_>> =
        moves.iter().map(|sum| sum.iter().map(|part| machine.key(part).unwrap()).collect()).collect();
    let key = machine.key(position)?;
    let (_, packed) = machine.key_moves(&key, usize::MAX)?;
    let packed =
        (0..packed.count()).map(|at| packed.parts(at).map(|part| packed.key(part).to_vec()).collect::<Vec<_>>());
    assert_eq!(packed.collect::<BTreeSet<_>>(), keys.into_iter().collect(), "the keys of the moves from {position}");
    Ok(Some(match listing {
        Listing::Over(outcome) => Err(outcome.to_string()),
        _ => Ok(moves.into_iter().collect()),
    }))
}

fn theirs(game: &Game, said: &Value) -> Said {
    let part = |text: &Value| notation::position(text.as_str().unwrap(), game.fields()).unwrap();
    let sum = |parts: &Value| Sum(parts.as_array().unwrap().iter().map(part).collect());
    match said {
        Value::Array(moves) => Some(Ok(moves.iter().map(sum).collect())),
        _ => said.as_str().map(|outcome| Err(outcome.to_owned())),
    }
}

fn difference(case: &Value) -> Result<Option<String>> {
    if case["listings"].is_null() {
        let fails = matches!(Game::from_text(case["source"].as_str().unwrap()), Err(Error::Rules(_)));
        return Ok((!fails).then(|| "CPython cannot run the module".to_owned()));
    }
    let game = Game::from_text(case["source"].as_str().unwrap())?;
    // Half of the programs run as code that also tests every type that was inferred.
    let mut machine = match game.source().text().len() % 2 {
        0 => game.machine(&Budget::unlimited())?,
        _ => Machine::new(&lastmove_jit::Compiled::checked(game.program().clone()), &Budget::unlimited())?,
    };
    for listing in case["listings"].as_array().unwrap() {
        let position = notation::position(listing[0].as_str().unwrap(), game.fields())?;
        match (ours(&mut machine, &position), theirs(&game, &listing[1])) {
            (Err(Error::Rules(_)), None) => {}
            (Ok(ours), theirs) if ours == theirs => {}
            (ours, theirs) => return Ok(Some(format!("from {position}:\nlastmove {ours:?}\nCPython  {theirs:?}"))),
        }
    }
    Ok(None)
}

fn compare(arguments: &[&str]) {
    let mut python = Command::new("python3")
        .args(["-B", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/cpython/cases.py")])
        .args(arguments)
        .env("PYTHONPATH", format!("{ROOT}/python"))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut cases, mut differences) = (0, 0);
    for case in
        serde_json::Deserializer::from_reader(std::io::BufReader::new(python.stdout.take().unwrap())).into_iter()
    {
        let case: Value = case.unwrap();
        cases += 1;
        if let Some(difference) = difference(&case).unwrap_or_else(|error| Some(format!("{error:?}"))) {
            differences += 1;
            eprintln!("{}\n{} {difference}", case["source"].as_str().unwrap(), case["name"]);
        }
    }
    assert!(python.wait().unwrap().success());
    assert!(cases > 0 && differences == 0, "{differences} of {cases} programs differ");
}

#[test]
#[ignore = "needs Python"]
fn the_test_games_have_the_same_moves() {
    compare(&["games", &format!("{ROOT}/tests/games")]);
}

/// For a longer run, set `LASTMOVE_SEEDS` to the first seed and the count.
fn compare_random(kind: &str) {
    let seeds = std::env::var("LASTMOVE_SEEDS").unwrap_or("0 1000".into());
    compare(&Vec::from_iter([kind].into_iter().chain(seeds.split(' '))));
}

#[test]
#[ignore = "needs Python"]
fn random_programs_have_the_same_moves() {
    compare_random("random");
}

#[test]
#[ignore = "needs Python"]
fn random_modules_have_the_same_moves() {
    compare_random("modules");
}
