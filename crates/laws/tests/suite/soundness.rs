//! No false claim is proved, and every proved law agrees with search.

use fastrand::Rng;
use lastmove_game::{Outcome, Position};
use lastmove_laws::{Basis, Engine, Goal, Judgement, Options, prove};
use lastmove_solve::Solver;

use crate::{budget, compile, find, is_proved, is_turned_down};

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
        if engine.seek_law(Goal::Wins).unwrap().is_some() {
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
    let judged = |moves: &str, claim: &str| {
        prove(&compile(&format!("def moves(n):\n    {moves}")), Some(claim), Goal::Wins, &budget()).unwrap()
    };
    for (moves, law, far_loss) in laws {
        assert!(is_proved(&judged(moves, law)), "{law}");
        for claim in [format!("{law} or n == {far_loss}"), format!("{law} and n != {far_loss} + 1")] {
            assert!(matches!(judged(moves, &claim), Judgement::Refuted(_)), "{claim}");
        }
        for change in [format!("if n == {far_loss}: yield 0"), format!("if n == {far_loss} + 1: return")] {
            assert!(is_turned_down(&judged(&format!("{change}\n    {moves}"), law)), "{law} with `{change}`");
        }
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
