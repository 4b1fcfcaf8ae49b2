//! A built-in's law answers with no proof at run time, because these tests prove it.

use lastmove_game::{Outcome, Position, Value};
use lastmove_laws::{Basis, Engine, Goal, Judgement, Options, prove};
use lastmove_rules::catalog::{self, BUILT_INS};
use lastmove_rules::{Entry, Game, Settings};
use lastmove_solve::{Solver, trees};

use crate::{budget, is_proved, question};

fn built_in(name: &str, settings: &Settings) -> Game {
    Game::compile(catalog::named(name).unwrap(), settings, &budget()).unwrap()
}

#[test]
fn every_marked_law_is_proved_from_the_rules() {
    for (game, goal) in BUILT_INS.iter().flat_map(|game| [(game, Goal::Wins), (game, Goal::Grundy)]) {
        if game.proved.contains(&Entry::law(goal)) {
            let judgement = prove(&built_in(game.name, &Settings::default()), None, goal, &budget()).unwrap();
            assert!(is_proved(&judgement), "{}: {judgement:?}", game.name);
        }
    }
}

fn agrees_with_search(name: &str, questions: impl Iterator<Item = Position>) -> usize {
    let game = built_in(name, &Settings::default());
    let mut engine = Engine::new(&game, Options::default(), &budget()).unwrap();
    let mut solver = Solver::new(&game, &budget()).unwrap();
    let agrees = |question: &Position| {
        let (answer, basis) = engine.answer(question, Goal::Wins).unwrap();
        assert_eq!((answer.outcome, basis), (solver.outcome(question).unwrap(), Basis::Proof), "{question}");
    };
    questions.inspect(agrees).count()
}

#[test]
fn the_divisor_law_agrees_with_search_to_100_000() {
    assert_eq!(agrees_with_search("divisor", (1..=100_000).map(|n| Position::ints(&[n]))), 100_000);
}

#[test]
fn the_leaves_law_agrees_with_search_to_14_nodes() {
    let questions = (1..=14).flat_map(trees).map(|tree| Position(vec![Value::Tree(tree)]));
    assert_eq!(agrees_with_search("leaves", questions), 53_272);
}

#[test]
fn a_changed_built_in_does_not_answer_by_its_old_law() {
    let game = built_in("divisor", &Settings { misere: true, ..Settings::default() });
    let mut engine = Engine::new(&game, Options::default(), &budget()).unwrap();
    assert_eq!(engine.law(Goal::Wins), None);
    assert_eq!(engine.outcome(&question(&game, "1")), Ok(Outcome::Win));
}

#[test]
fn the_proof_of_a_law_on_a_list_says_what_the_law_is() {
    let laws = [
        (
            "staircase-nim",
            "winning if `X != 0`, and losing otherwise. Here `X` is the xor of all `steps[i]` with `i % 2 == 0`",
        ),
        ("moores-nim", "the number of ones is no multiple of 3"),
    ];
    for (name, words) in laws {
        let judgement = prove(&built_in(name, &Settings::default()), None, Goal::Wins, &budget()).unwrap();
        assert!(matches!(&judgement, Judgement::Holds(it) if it.steps()[0].contains(words)), "{judgement:?}");
    }
}
