use std::ops::ControlFlow;
use std::time::Duration;

use lastmove_game::{Budget, Error, Limit, Outcome, Position, Value};
use lastmove_laws::{Basis, Engine, Goal, Options};
use lastmove_solve::{Detail, Region, explain};

use crate::{TAKE_THREE, budget, compile};

const FAR: i64 = 1_000_000_000_000_000_000;
const TRUST: Options = Options { search_only: false, trust: true, threads: None };
/// It takes one stone, but the prover follows no recursion, so its law is only ever checked.
const OBSCURE: &str = "
def one(k):
    return one(k - 1) if k else 1
def moves(n):
    return [n - one(n % 7)] if n > 0 else []
";

fn engine(text: &str, options: Options) -> Engine {
    Engine::new(&compile(text), options, &budget()).unwrap()
}

fn answer(engine: &mut Engine, n: i64) -> Result<(Outcome, Basis), Error> {
    engine.answer(&Position::ints(&[n]), Goal::Wins).map(|(answer, basis)| (answer.outcome, basis))
}

#[test]
fn a_far_question_is_answered_by_a_proof_that_forks_share() {
    let mut engine = engine(TAKE_THREE, Options::default());
    assert_eq!(answer(&mut engine, FAR), Ok((Outcome::Loss, Basis::Proof)));
    let mut fork = engine.fork().unwrap();
    assert_eq!(fork.law(Goal::Wins), Some("n % 4 != 0"));
    let mut outcomes = Vec::new();
    (0..2).for_each(|_| fork.outcomes_of_rows(&[i64::MAX, 8, -3], &mut outcomes).unwrap());
    assert_eq!(outcomes, [Outcome::Win, Outcome::Loss, Outcome::Loss].repeat(2));
    assert_eq!(engine.answer(&Position::ints(&[FAR + 2]), Goal::Grundy).unwrap().0.grundy, Some(2));
}

#[test]
fn a_law_that_is_not_proved_answers_only_on_trust() {
    let text = format!("{OBSCURE}def wins(n):\n    return n % 2 == 1");
    assert_eq!(answer(&mut engine(&text, TRUST), FAR), Ok((Outcome::Loss, Basis::Trusted)));
    for options in [Options::default(), Options { search_only: true, ..Options::default() }] {
        let mut engine = engine(if options.search_only { TAKE_THREE } else { &text }, options);
        assert_eq!(engine.seek_law(Goal::Wins), Ok(None));
        engine.set_budget(&Budget::new(Some(Duration::from_millis(50)), 1 << 30));
        assert_eq!(answer(&mut engine, FAR), Err(Error::Limit(Limit::Time)));
    }
}

#[test]
fn a_wrong_law_in_the_file_answers_nothing() {
    let wrong = "def wins(n):\n    return n % 2 == 0";
    assert_eq!(answer(&mut engine(&format!("{TAKE_THREE}{wrong}"), TRUST), FAR), Ok((Outcome::Loss, Basis::Proof)));
    let refused = Error::Input("cannot trust the file's `wins`: it is wrong at n = 0".to_owned());
    assert_eq!(answer(&mut engine(&format!("{OBSCURE}{wrong}"), TRUST), FAR), Err(refused));
}

#[test]
fn the_files_grundy_is_not_trusted_where_search_has_met_a_loop() {
    let text = "def moves(n):\n    if n > 0:\n        yield n - (n != 7)\ndef grundy(n):\n    return n % 2";
    let refused = Error::Input("cannot trust the file's `grundy`: it is wrong at n = 7".to_owned());
    assert_eq!(engine(text, TRUST).seek_law(Goal::Grundy), Err(refused));
}

#[test]
fn the_files_grundy_says_who_wins() {
    // Wins are scattered, so no formula is found for them.
    let text = "
def grundy(n):
    return pow(n, 5, 1000003) % 2
def moves(n):
    return [0] * grundy(n)
";
    assert_eq!(engine(text, Options::default()).seek_law(Goal::Wins), Ok(None));
    assert_eq!(engine(text, TRUST).seek_law(Goal::Wins), Ok(Some(Basis::Trusted)));
}

#[test]
fn a_trusted_law_does_not_call_a_draw_a_loss() {
    let text =
        "def moves(n):\n    if n % 3:\n        yield n if n % 3 == 1 else 0\ndef wins(n):\n    return n % 3 == 2";
    let mut engine = engine(text, TRUST);
    assert_eq!(engine.seek_law(Goal::Wins), Ok(Some(Basis::Trusted)));
    assert_eq!(answer(&mut engine, 4), Ok((Outcome::Draw, Basis::Search)));
}

#[test]
fn a_draw_is_expected_from_what_the_rules_do_and_not_from_their_words() {
    let may_draw = |module: &str, ending: &str| {
        let result = format!("def result(n):\n    if n == 10**15: return {ending}");
        compile(&format!("from lastmove import *\n{module}\n{result}\n{TAKE_THREE}")).program().may_declare_draw()
    };
    assert!(may_draw("", "DRAW"));
    assert!(may_draw("", "'draw'"));
    assert!(may_draw("ENDINGS = [WIN, DRAW]", "ENDINGS[n % 3]"));
    assert!(may_draw("def tie(n): return DRAW if n < 0 else tie(-n)", "tie(n)"));
    assert!(!may_draw("from lastmove import DRAW  # There is no DRAW.\nWITHDRAWN = 1", "(WIN, LOSE)[n % 2]"));
}

#[test]
fn far_tables_and_far_moves_come_from_the_law() {
    let mut engine =
        engine("def moves(n):\n    for k in range(1, n // 2 + 1):\n        yield n - k", Options::default());
    let (loss, mut outcomes) = ((1 << 60) - 1, Vec::new());
    let region = Region::of_words([loss - 1..=loss + 1]);
    let row = |_: &Position, answer: lastmove_solve::Answer, _| {
        outcomes.push(answer.outcome);
        ControlFlow::Continue(())
    };
    engine.table(&region, Goal::Wins, row).unwrap();
    assert_eq!(outcomes, [Outcome::Win, Outcome::Loss, Outcome::Win]);
    assert_eq!(
        engine.summary(&region, Goal::Wins).map(|(summary, basis)| (summary.losses, basis)),
        Ok((1, Basis::Proof))
    );
    let explanation = explain(&mut engine, &Position::ints(&[loss + FAR]).into(), Detail::default()).unwrap();
    assert_eq!(explanation.winning_moves().next().map(|play| play.to.to_string()), Some(loss.to_string()));
}

#[test]
fn a_game_for_points_takes_only_a_law_of_its_score() {
    // Read as a normal game, it would be won exactly at the odd heaps, and that could be proved.
    let rules = |moves: &str| format!("from lastmove import gain\n{moves}\ndef wins(n):\n    return n % 2 == 1\n");
    let plain = rules("def moves(n):\n    if n > 0: yield gain(-3, n - 1)");
    let obscure = rules(&OBSCURE.replace("n - one(n % 7)", "gain(-3, n - one(n % 7))"));

    let mut searching = engine(&obscure, Options::default());
    assert_eq!(searching.seek_law(Goal::Wins), Ok(None));
    assert_eq!(
        [answer(&mut searching, 5), answer(&mut searching, 6)],
        [Ok((Outcome::Loss, Basis::Search)), Ok((Outcome::Draw, Basis::Search))]
    );
    for law in ["", "def score(n):\n    return -3 * (n % 2)"] {
        for (rules, options, sure) in [(&plain, Options::default(), Basis::Proof), (&obscure, TRUST, Basis::Trusted)] {
            let mut engine = engine(&format!("{rules}{law}"), options);
            assert_eq!(engine.seek_law(Goal::Score), Ok(Some(sure)), "{law}");
            let (far, basis) = engine.answer(&Position::ints(&[FAR + 1]), Goal::Wins).unwrap();
            assert_eq!((far.score, far.outcome, basis), (Some(-3), Outcome::Loss, sure), "{law}");
        }
    }
}

#[test]
fn a_best_move_among_too_many_to_list_comes_from_the_proof() {
    let text = "from lastmove import gain\ndef moves(n):\n    for k in range(1, n + 1): yield gain(k, n - k)";
    let mut engine = engine(text, Options::default());
    let detail = Detail { goal: Goal::Score, ..Detail::default() };
    let explanation = explain(&mut engine, &Position::ints(&[FAR]).into(), detail).unwrap();
    let best = explanation.best_moves().map(|play| (play.points, play.to.to_string())).collect::<Vec<_>>();
    assert_eq!(best, [(FAR, "0".to_owned())]);
}

#[test]
fn a_proof_of_three_outcomes_tells_far_draws_from_losses() {
    let text = "
from lastmove import DRAW
def result(n):
    if n == 1: return DRAW
def moves(n):
    return [n - k for k in (2, 3) if k <= n]
";
    let mut engine = engine(text, Options::default());
    for (rest, outcome) in [(0, Outcome::Loss), (1, Outcome::Draw), (2, Outcome::Win), (4, Outcome::Draw)] {
        assert_eq!(answer(&mut engine, FAR + rest), Ok((outcome, Basis::Proof)));
    }
    let mut outcomes = Vec::new();
    engine.outcomes_of_rows(&[FAR, FAR + 1], &mut outcomes).unwrap();
    assert_eq!(outcomes, [Outcome::Loss, Outcome::Draw]);

    let explanation = explain(&mut engine, &Position::ints(&[FAR + 4]).into(), Detail::default()).unwrap();
    let outcomes = explanation.choices.iter().map(|choice| choice.outcome).collect::<Vec<_>>();
    assert_eq!(outcomes, [Some(Outcome::Loss), Some(Outcome::Draw)]);
}

#[test]
fn a_proof_names_the_winning_subset_among_more_than_can_be_listed() {
    let mut engine = engine(
        "from itertools import product
def moves(a: tuple[int, ...]):
    for take in product((0, 1), repeat=len(a)):
        if any(take) and all(t <= x for t, x in zip(take, a)): yield tuple(x - t for x, t in zip(a, take))",
        Options::default(),
    );
    let list = |item: fn(i64) -> i64| Position(vec![Value::ints((1..=100).map(item))]);
    let explanation = explain(&mut engine, &list(|at| at).into(), Detail::default()).unwrap();
    assert_eq!(explanation.winning_moves().next().map(|play| play.to.clone()), Some(list(|at| at - at % 2).into()));
}
