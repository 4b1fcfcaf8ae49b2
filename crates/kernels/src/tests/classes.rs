//! Each class is recognised however it is written, and rules that only look like it are not.

use itertools::Itertools;

use super::*;
use crate::Theorem;

const STEPS: &str = "sieve from the losses";
const SLIDES: &str = "running sets along lines";
const DIVISORS: &str = "divisor sieve";
const FILTER: &str = "bit-table filter";

fn heap_game(body: &str, misere: bool) -> Game {
    compile(&format!("def moves(n):| {}", body.replace('|', "| ")), misere)
}

fn is_tuned(game: &Game) -> bool {
    Kernels::new(game).unwrap().is_tuned(&Budget::unlimited())
}

fn recognised(bodies: &[&str], method: &str) {
    for (index, body) in bodies.iter().enumerate() {
        assert_eq!(check(&heap_game(body, false), &[0..=250])[0], method, "{body}");
        if index % 2 == 0 && method != FILTER {
            assert_eq!(check(&heap_game(body, true), &[0..=200])[0], method, "misère {body}");
        }
    }
}

#[test]
fn steps_are_recognised() {
    let bodies = [
        "for k in range(1, isqrt(n) + 1):| yield n - k * k",
        "for k in itertools.count(1):| if k ** 2 > n:|  break| yield n - k ** 2",
        "k = 1|while k * k <= n:| yield n - k * k| k += 1",
        "return [n - k ** 3 for k in range(1, n + 1) if k ** 3 <= n]",
        "for k in range(1, n + 1):| if k * (k + 1) // 2 <= n:|  yield n - k * (k + 1) // 2",
        "yield from (n - p for p in range(1, n) if p == 1 or is_prime(p))",
        "return [m for m in range(n) if is_prime(n - m)]",
        "k = 1|while k <= n:| yield n - k| k *= 3",
        "return [n - (1 << k) for k in range(n.bit_length())]",
        "for k in range(1, min(n, 70) + 1):| yield n - k",
        "yield from range(max(0, n - 5), n)",
        "for k in range(1, n + 1, 2):| yield n - k",
        "for k in range(1, n // 3 + 1):| if k % 4:|  yield n - 3 * k",
        "if n:| yield n - 1|if n > 6:| yield n - 7",
        "for k in (2, 5, 7):| if n - k >= 3:|  yield n - k",
    ];
    recognised(&bodies, STEPS);
}

#[test]
fn divisor_games_are_recognised() {
    let bodies = [
        "for d in divisors(n):| if d < n:|  yield n - d",
        "return [n - d for d in range(1, n) if n % d == 0]",
        "return [n - d for d in divisors(n) if d != 1 and d != n]",
        "return [d for d in divisors(n) if d < n and d % 3 != 1]",
        "return [n - d for d in divisors(n) if is_prime(d)]",
        "return [n // p for p in prime_factors(n)]",
        "if n > 1:| yield n - 1|for d in range(3, n + 1, 2):| if n % d == 0:|  yield n // d",
        "for d in range(2, isqrt(n) + 1):| if n % d == 0:|  yield n - d|  yield n - n // d",
        "for d in range(1, n // 2 + 1):| if n % d == 0 and d * d != n:|  yield n - 2 * d",
    ];
    recognised(&bodies, DIVISORS);
}

#[test]
fn take_and_break_games_are_recognised() {
    let bodies = [
        "for down in (1, 2):| for left in range(n - down + 1):|  yield split(left, n - down - left)",
        "for cell in range(n):| yield split(max(cell - 1, 0), max(n - cell - 2, 0))",
        "for a in range(1, n):| if a < n - a:|  yield split(a, n - a)",
        "return [split(a, n - a) for a in range(1, (n + 1) // 2)]",
        "if n == 2:| yield END|if n > 3:| yield n - 3|for a in range(1, n - 1):| yield split(n - 1 - a, a)",
    ];
    recognised(&bodies, FILTER);
}

#[test]
fn near_misses_are_not_recognised() {
    let bodies = [
        // Each differs from a class only far beyond any sample, or only in a corner.
        "for k in (1, 3, 4):| if k <= n and n != 10 ** 9:|  yield n - k",
        "for k in range(1, isqrt(n) + 1):| if n < 10 ** 12 or k > 1:|  yield n - k * k",
        "for k in range(1, isqrt(n)):| yield n - k * k",
        "a, b = 1, 2|while a <= n:| if a < 10 ** 9 or n % 2:|  yield n - a| a, b = b, a + b",
        "k = 1|while k * k <= 2 * n:| yield n - (k * k + 1) // 2 + k // 2| k += 1",
        "for k in range(1, n // 2 + 1):| yield n - k",
        "for k in range(1, n // 5):| if k * k <= n:|  yield n - k * k",
        "if n >= 1:| yield n - 1|if n >= 30:| yield n - 20",
        "for k in range(1, n + 1):| if (n + k) % 3:|  yield n - k",
        "for k in range(1, n + 1):| if k != 10 ** 6 or n % 2:|  yield n - k",
        "for a in range(1, n):| if a != 1000 or n != 3001:|  yield split(a, n - 1 - a)|if n == 5000:| yield END",
        "for a in range(1, n):| if a <= 1000:|  yield split(a, n - a)",
        "for a in range(2, n - 1):| yield split(a, n - a)",
        "yield from range(n)|for a in range(1, n):| yield split(a, n - a)",
        "for b in range(1, n // 2 + 1):| yield split(n - 2 * b, n - b)",
        "return [n - d for d in range(1, n) if (n + 1) % d == 0]",
        "return [n - d for d in divisors(n + 2) if d <= n]",
    ];
    for body in bodies {
        let game = heap_game(body, false);
        assert!(!is_tuned(&game), "{body}");
        assert_eq!(check(&game, &[0..=120]), ["dense table"; 2], "{body}");
    }
    let others = [
        "def moves(n):| if n:|  yield n - 1|def result(n):| return WIN if n == 10 ** 6 else None",
        "def moves(n):| assert n != 10 ** 6| if n:|  yield n - 1",
        "def moves(a, b):| for k in range(1, min(a, 500) + 1):|  yield a - k, b| for k in range(b):|  yield a, k",
        "def moves(a, b):| for k in range(1, min(a, b)):|  yield a - k, b - k",
    ];
    others.iter().for_each(|text| assert!(!is_tuned(&compile(text, false)), "{text}"));
}

/// Many of the variations take the game out of its class.
fn variations(pattern: &str, seed: u64) {
    let (mut rng, mut tuned, rounds) = (fastrand::Rng::with_seed(seed), 0, 60);
    for _ in 0..rounds {
        let body = vary(pattern, &mut rng);
        let game = heap_game(&body, !body.contains("split") && rng.u8(..4) == 0);
        tuned += usize::from([STEPS, SLIDES, DIVISORS, FILTER].contains(&check(&game, &[0..=130])[0]));
    }
    assert!(tuned > rounds / 10 && tuned < rounds, "{tuned} of {rounds} were recognised");
}

#[test]
fn variations_on_steps_match_plain_search() {
    variations(
        "for k in range({1;1;2;3}, {n + 1;n + 1;n;n + 2;isqrt(n) + 1;isqrt(n) + 2;n // 2 + 1;min(n, 9);7}, {1;1;2;3}):\
         | s = {k;k;k * k;2 * k - 1;k * (k + 1) // 2;2 ** k;k * k - k + 1;k // 2 + 1;3 * k}\
         | if s {<=;<=;<} n{;; - 2} and {True;True;k % 3 != 1;is_prime(k);n > 1;n != 4;k < n}:|  yield n - s\
         {;;;|if n > 4:| yield n - 5;|if n > 5:| yield n - 5}",
        9,
    );
}

#[test]
fn variations_on_sequences_of_steps_match_plain_search() {
    variations(
        "s, d = {1;1;2;5}, {1;2;3}|while {s <= n;s <= n;s < n;2 * s <= n;s + d <= n;2 * s <= 2 * n + 1}:\
         | if {True;True;s != n;s % 3;d != 4;n != 9;n > 2 * d}:|  yield n - s\
         | s, d = {s + d, d + 1;s + d, d + 2;s + 2 * d + 1, d + 3;d + s, s;s * d + 1, d + 1;s + d + n % 2, d + 1}",
        14,
    );
    variations(
        "for a in range({0;1;1}, {n + 1;isqrt(n) + 1;n // 2;4}):| for b in range({1;a + 1;2}, {n + 1;isqrt(n) + 1;a + 2}, {1;2}):\
         |  s = {a + b;a * a + b * b;a * b + b;b * (b + 1) // 2;3 * a + b * b}|  if s {<=;<=;<} n:|   yield n - s",
        15,
    );
}

#[test]
fn variations_on_divisors_match_plain_search() {
    variations(
        "for d in {divisors(n);divisors(n);range(1, n + 1);range(2, n);range(1, isqrt(n) + 1);range(n, 0, -1)}:\
         | if n % d == 0 and {d < n;d != n;1 < d;2 * d <= n;d * d < n;n // d > 2;d + 3 < n} \
         and {True;True;d % 2;n % 3 == 1;not is_prime(n // d);d != 6;(n - d) % 4;d & 2;(d < 3 or d % 5 == 0);\
         all(d % i for i in range(2, d));any(d % i == 0 for i in range(2, isqrt(d)))}:\
         |  yield {n - d;n - d;n // d;d;n - n // d;n - d - 1;d - 1}{;;|if n > 2:| yield n - 3}",
        10,
    );
}

#[test]
fn variations_on_breaking_match_plain_search() {
    variations(
        "for t in {(1,);(1, 2);(2, 3);(3,);range(1, 4)}:| for a in range({0;0;1;1;2}, {n - t + 1;n - t;(n - t) // 2 + 1}):\
         |  if {True;True;2 * a != n - t;a % 7 != 5;n != 90}:|   yield split(a, n - t - a)\
         {;|if n == 4:| yield END;|if n > 2:| yield n - 2;|if n > 3:| yield n - 2}",
        11,
    );
}

#[test]
fn divisor_moves_that_do_not_lead_down_are_left_to_the_dense_table() {
    let game = heap_game("return [n + d for d in divisors(n) if n + d <= 150]", false);
    assert_eq!(check(&game, &[0..=150]), ["dense table"; 2]);
}

#[test]
fn a_class_need_hold_only_where_valid_says() {
    let halving = "def moves(n):| if n != 1:|  yield n - 1|  yield from (n // d for d in divisors(n) if 1 < d < n)";
    assert_eq!(check(&compile(&format!("{halving}|def valid(n):| return n > 0"), false), &[0..=300]), [DIVISORS; 2]);
    let queen = "def moves(x, y):| yield from ((a, y) for a in range(1, x))| yield from ((x, b) for b in range(3, y))\
        | for k in range(1, min(x, y - 2)):|  yield x - k, y - k|def valid(x, y):| return x >= 1 and y > 2";
    for board in [[0..=40, 0..=50], [0..=2, 0..=600]] {
        assert_eq!(check(&compile(queen, false), &board), [SLIDES; 2]);
    }
}

#[test]
fn random_slides_match_plain_search() {
    let mut rng = fastrand::Rng::with_seed(5);
    for round in 0..18 {
        let names = &["a", "b", "c"][..1 + round % 3];
        let mut text = format!("def moves({}):", names.join(", "));
        for index in 0..rng.usize(1..5) {
            let mut vector: Vec<u32> = names.iter().map(|_| rng.u32(..3)).collect();
            vector[rng.usize(..names.len())] = rng.u32(1..3);
            let moved = || names.iter().zip(&vector).filter(|(_, step)| **step > 0);
            let target = names.iter().zip(&vector).map(|(name, step)| format!("{name} - {step} * k")).join(", ");
            text += &if index == 0 || rng.bool() {
                let most =
                    moved().map(|(name, step)| format!("{name} // {step}")).reduce(|a, b| format!("min({a}, {b})"));
                format!("| for k in range(1, {} + 1):|  yield {target}", most.unwrap())
            } else {
                let fits = moved().map(|(name, step)| format!("{name} >= {step}")).join(" and ");
                format!("| k = 1| if {fits}:|  yield {target}")
            };
        }
        let region: Vec<_> = names.iter().map(|_| 0..=[400, 40, 10][round % 3] - rng.i64(0..6)).collect();
        assert_eq!(check(&compile(&text, rng.u8(..4) == 0), &region), [SLIDES; 2], "{text}");
        let mut thin = vec![0..=rng.i64(0..5); names.len()];
        thin[rng.usize(..names.len())] = 3..=50;
        assert_eq!(check(&compile(&text, false), &thin), [SLIDES; 2], "{text}");
    }
}

#[test]
fn a_few_long_rows_of_slides_take_little_memory() {
    let rook = compile(
        "def moves(a, b):| yield from ((k, b) for k in range(a))| yield from ((a, k) for k in range(b))",
        false,
    );
    let table = Kernels::new(&rook).unwrap().table(&[0..=3, 0..=100_000], Goal::Grundy, &Budget::new(None, 8 << 20));
    let table = table.unwrap().unwrap();
    assert!(
        (0..=3).cartesian_product(0..=100_000).all(|(a, b)| table.get(&[a, b]).unwrap().grundy == Some((a ^ b) as u64))
    );
}

#[test]
fn random_subtraction_sets_have_the_period_that_search_sees() {
    let (mut rng, budget) = (fastrand::Rng::with_seed(6), Budget::unlimited());
    for _ in 0..12 {
        let steps: Vec<usize> = (0..4).map(|_| rng.usize(1..14)).sorted().dedup().collect();
        let body = format!("return [n - k for k in {steps:?} if n - k >= {}]", rng.u8(..3));
        let (game, goal) = (heap_game(&body, rng.bool()), if rng.bool() { Goal::Grundy } else { Goal::Wins });
        let period = Kernels::new(&game).unwrap().period(goal, 10_000, &budget).unwrap().unwrap();
        assert_eq!(
            (&period.theorem, period.grundy),
            (&Theorem::Window { steps }, goal == Goal::Grundy && !game.misere())
        );
        for (heap, answer) in plain(&game, &[0..=600]) {
            let entry = answer.grundy.filter(|_| period.grundy).unwrap_or((answer.outcome == Outcome::Win).into());
            assert_eq!(u64::from(period.at(heap[0] as u64)), entry, "{body} at {heap:?}");
        }
    }
}

#[test]
fn only_octal_games_and_finite_sets_have_periods() {
    let budget = Budget::unlimited();
    let period = |body| Kernels::new(&heap_game(body, false)).unwrap().period(Goal::Grundy, 2000, &budget).unwrap();
    let dawson = period("for cell in range(n):| yield split(max(cell - 1, 0), max(n - cell - 2, 0))").unwrap();
    assert_eq!((dawson.preperiod, dawson.period), (52, 34));
    assert_eq!(dawson.theorem, Theorem::GuySmith { code: "0.137".into(), most_taken: 3 });
    let unsplit = period("if n == 1:| yield 0|if n > 2:| yield n - 2").unwrap();
    assert_eq!((unsplit.period, unsplit.theorem), (4, Theorem::GuySmith { code: "0.12".into(), most_taken: 2 }));
    assert_eq!(period("for a in range(1, (n + 1) // 2):| yield split(a, n - a)"), None);
    assert_eq!(period("for k in range(1, n + 1):| if k == 1 or k > 10 ** 6:|  yield n - k"), None);
    assert_eq!(period("a, b = 1, 2|while a <= n:| if a < 5 or a > 10 ** 12:|  yield n - a| a, b = b, a + b"), None);
    assert_eq!(period("for k in (1, 10 ** 6):| if k <= n:|  yield n - k"), None);
}

#[test]
fn rules_that_are_slow_far_from_the_table_are_not_waited_for() {
    let games: [(&str, &Region); 2] = [
        ("def moves(n, set):| for s in range(1, 1 << n):|  if s & set == s:|   yield n, set ^ s", &[0..=5, 0..=31]),
        ("def moves(n):| for k in range(1, 1 << n):|  if k * k * k == n + k:|   yield n - k", &[0..=10]),
    ];
    for (text, region) in games {
        assert_eq!(check(&compile(text, false), region), ["dense table"; 2], "{text}");
    }
}
