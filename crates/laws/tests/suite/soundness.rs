//! No false claim is proved, and every proved law agrees with search.

use std::time::Duration;

use fastrand::Rng;
use lastmove_game::{Budget, Outcome, Position};
use lastmove_laws::{Basis, Engine, Goal, Options, prove};
use lastmove_solve::Solver;

use crate::{budget, compile, find, is_proved};

fn random_game(rng: &mut Rng) -> String {
    let mut text = format!("MISERE = {}\ndef moves(n):\n", if rng.u8(..4) == 0 { "True" } else { "False" });
    for _ in 0..rng.u8(1..4) {
        let (k, m) = (rng.i64(1..6), rng.i64(2..5));
        text += &match rng.u8(..5) {
            0 => format!("    if n >= {k}:\n        yield n - {k}\n"),
            1 => format!("    if n >= {k} and n % {m} == {}:\n        yield n - {k}\n", rng.i64(0..m)),
            2 => "    if n > 0:\n        yield n // 2\n".to_owned(),
            3 => format!("    for k in range(1, min(n, {k}) + 1):\n        yield n - k\n"),
            _ => format!("    if n == {}:\n        yield {k}\n", rng.i64(10..4000)),
        };
    }
    text
}

#[test]
fn proved_laws_of_random_games_agree_with_search() {
    let mut proved = 0;
    for seed in 0..16 {
        let text = random_game(&mut Rng::with_seed(seed));
        let game = compile(&text);
        let mut engine = Engine::new(&game, Options::default(), &budget()).unwrap();
        // A game whose law is hard to find tells nothing here, so it is given up early.
        let patience = if proved < 6 { None } else { Some(Duration::from_millis(200)) };
        engine.set_budget(&Budget::new(patience, 1 << 30));
        if let Ok(Some(_)) = engine.seek_law(Goal::Wins) {
            engine.set_budget(&budget());
            let mut solver = Solver::new(&game, &budget()).unwrap();
            let (heaps, mut outcomes) = (Vec::from_iter(0..10_000), Vec::new());
            engine.outcomes_of_rows(&heaps, &mut outcomes).unwrap();
            for n in heaps {
                assert_eq!(solver.outcome(&Position::ints(&[n])), Ok(outcomes[n as usize]), "at {n} in\n{text}");
            }
            proved += 1;
        }
    }
    assert!(proved >= 6);
}

#[test]
fn a_law_or_a_rule_that_is_changed_far_out_is_never_proved() {
    let laws = [
        ("for k in range(1, min(n, 5) + 1):\n        yield n - k", "n % 6 != 0", "6 * 10**11"),
        ("for k in range(1, n // 2 + 1):\n        yield n - k", "n & (n + 1) != 0", "2**45 - 1"),
        ("for d in range(1, n):\n        if n % d == 0:\n            yield n - d", "n % 2 == 0 and n > 0", "10**9 + 7"),
    ];
    let holds = |moves: &str, claim: &str, patience| {
        let game = compile(&format!("def moves(n):\n    {moves}"));
        is_proved(&prove(&game, Some(claim), Goal::Wins, &Budget::new(patience, 1 << 30)).unwrap())
    };
    let brief = Some(Duration::from_millis(250));
    for (moves, law, far_loss) in laws {
        assert!(holds(moves, law, None), "{law}");
        assert!(!holds(moves, &format!("{law} or n == {far_loss}"), brief), "{law}");
        assert!(!holds(moves, &format!("{law} and n != {far_loss} + 1"), brief), "{law}");
        assert!(!holds(&format!("if n == {far_loss}:\n        yield 0\n    {moves}"), law, brief), "{law}");
        assert!(!holds(&format!("if n == {far_loss} + 1:\n        return\n    {moves}"), law, brief), "{law}");
    }
}

#[test]
fn a_period_answers_no_negative_heap() {
    let game = |least: i64| {
        let moves = "def moves(n):\n    return [n - k for k in (2, 5, 7, 30, 41) if k <= n]";
        compile(&format!("def valid(n):\n    return n >= {least}\n{moves}"))
    };
    assert_eq!([-9, 0].map(|least| find(&game(least), Goal::Wins).unwrap().omits_negatives), [true, false]);
    let mut engine = Engine::new(&game(-9), Options::default(), &budget()).unwrap();
    assert_eq!(engine.seek_law(Goal::Wins), Ok(Some(Basis::Proof)));
    let mut outcomes = Vec::new();
    engine.outcomes_of_rows(&Vec::from_iter(-9..0), &mut outcomes).unwrap();
    assert_eq!(outcomes, [Outcome::Loss; 9]);
}
