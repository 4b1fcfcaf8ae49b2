//! Runs the finder on the test games.

use std::fs;
use std::path::Path;

use lastmove_game::Outcome;
use lastmove_laws::{Basis, Engine, Goal, Law, Options, prove};
use lastmove_rules::{Game, catalog};
use serde_json::Value;

use crate::{budget, compile, find, is_turned_down, question};

const GAMES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/games");

struct Case {
    name: String,
    game: Game,
    about: Value,
    /// Each question with whether it is a win. The far ones come first.
    answers: Vec<(String, bool)>,
}

fn load(folder: &Path) -> Case {
    let read = |file| fs::read_to_string(folder.join(file)).unwrap();
    let about: Value = serde_json::from_str(&read("about.json")).unwrap();
    let answer = |position: &Value, outcome: &Value| (position.as_str().unwrap().to_owned(), outcome == "win");
    let mut answers: Vec<_> = about["far"].as_array().unwrap().iter().map(|far| answer(&far[0], &far[1])).collect();
    let rows = read("expected.jsonl");
    let rows = rows.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    answers.extend(rows.map(|row| answer(&row["position"], &row["outcome"])));
    Case { name: folder.display().to_string(), game: compile(&read("game.py")), about, answers }
}

fn cases(kind: &str) -> impl Iterator<Item = Case> {
    fs::read_dir(Path::new(GAMES).join(kind)).unwrap().map(|folder| load(&folder.unwrap().path()))
}

fn assert_right(case: &Case, law: &Law) {
    let mut machine = case.game.with_appended(&law.source, &budget()).unwrap().machine(&budget()).unwrap();
    for (text, wins) in &case.answers {
        assert_eq!(machine.wins(&question(&case.game, text)), Ok(*wins), "{} at {text}", case.name);
    }
}

#[test]
fn every_theorem_is_found_and_proved() {
    for case in cases("theorems") {
        let law = find(&case.game, Goal::Wins).expect(&case.name);
        assert!(law.evidence.proved, "{}: {:?}", case.name, law.evidence);
        assert_right(&case, &law);
        if case.about["grundy"].is_string() {
            assert!(find(&case.game, Goal::Grundy).is_some_and(|law| law.evidence.proved), "{}", case.name);
        }
    }
}

#[test]
fn an_engine_reaches_far_questions_by_itself() {
    for case in cases("theorems") {
        let mut engine = Engine::new(&case.game, Options::default(), &budget()).unwrap();
        for (text, wins) in &case.answers[..case.about["far"].as_array().unwrap().len()] {
            let (answer, basis) = engine.answer(&question(&case.game, text), Goal::Wins).unwrap();
            assert_eq!(answer.outcome == Outcome::Win, *wins, "{} at {text}", case.name);
            assert_ne!(basis, Basis::Trusted);
        }
    }
}

#[test]
fn no_trap_is_turned_down() {
    for case in cases("traps") {
        let judgement = prove(&case.game, case.about["claim"].as_str(), Goal::Wins, &budget()).unwrap();
        assert!(is_turned_down(&judgement), "{}: {judgement:?}", case.name);
        if let Some(law) = find(&case.game, Goal::Wins).filter(|law| law.evidence.proved) {
            assert_right(&case, &law);
        }
    }
}

#[test]
fn laws_of_other_families_are_found() {
    for name in [
        "add_missing_difference",
        "fibonacci_nim",
        "laskers_nim",
        "nim_no_repeated_amount",
        "pull_coins_towards_vertex",
    ] {
        let case = load(&Path::new(GAMES).join("corpus").join(name));
        assert_right(&case, &find(&case.game, Goal::Wins).expect(name));
    }
}

#[test]
fn octal_games_get_their_published_periods() {
    for (code, preperiod, period) in
        [("0.77", 71, 12), ("0.137", 52, 34), ("0.644", 3256, 442), ("subtract:2,5,7", 0, 22)]
    {
        let game = Game::compile(catalog::named(code).unwrap(), &Default::default(), &budget()).unwrap();
        let law = find(&game, Goal::Grundy).unwrap();
        assert_eq!(law.period.map(|it| (it.preperiod, it.period)), Some((preperiod, period)), "{code}");
        let mut machine = game.with_appended(&law.source, &budget()).unwrap().machine(&budget()).unwrap();
        let mut solver = lastmove_solve::Solver::new(&game, &budget()).unwrap();
        for heap in (0..4000).step_by(13).map(|n| lastmove_game::Position::ints(&[n])) {
            assert_eq!(machine.grundy(&heap).ok(), solver.grundy(&heap).unwrap(), "{code} at {heap}");
        }
    }
}
