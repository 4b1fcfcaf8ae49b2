//! The ways in which people write rules and laws.

use itertools::Itertools;
use lastmove_game::{Position, Span};
use lastmove_prover::{Claim, Unproved};
use lastmove_reader::{Obstacle, Rules};
use lastmove_rules::Entry;

use crate::search::Search;
use crate::{claiming, game, prove, prover};

pub fn proved() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("proved.txt").split("\n# ").skip(1).filter_map(|block| block.split_once('\n'))
}

#[test]
fn true_laws_are_proved() {
    for (name, text) in proved() {
        let game = game(text);
        let mut prover = prover(&game).unwrap_or_else(|why| panic!("{name}: {why}"));
        for entry in [Entry::Grundy, Entry::Wins].into_iter().filter(|&entry| game.has(entry)) {
            let proof = prover.prove(&Claim::read(&game, entry).unwrap()).unwrap_or_else(|why| panic!("{name}: {why}"));
            Search::new(&game).confirm(&proof, Some(entry));
        }
    }
}

#[test]
fn a_false_claim_is_refuted_at_its_smallest_question() {
    let game = game("def valid(n): return n >= 1\ndef moves(n): return [n - d for d in divisors(n)[:-1]]");
    let mut prover = prover(&game).unwrap();
    let mut attempt = |claim| prover.prove(&Claim::read(&claiming(&game, Entry::Wins, claim), Entry::Wins).unwrap());
    attempt("n % 2 == 0").unwrap();
    let claims = [("False", 2), ("n % 2 == 0 or n % 91 == 0", 91), ("n % 2 == 0 and n < 10**12", 1_000_000_000_000)];
    for (claim, n) in claims {
        assert_eq!(attempt(claim).unwrap_err(), Unproved::Refuted(Position::ints(&[n])));
    }
    // This one is true wherever it has a value.
    assert!(matches!(attempt("n % 2 == 0 * (1 // (n - 10**15))"), Err(Unproved::Stuck { .. })));
}

fn obstacle(text: &str) -> (String, String) {
    let game = game(text);
    let Err(Unproved::Stuck { obstacle: Obstacle { reason, span }, .. }) = prover(&game) else { panic!("{text}") };
    let Span { start, end } = span;
    (reason, game.source().text()[start as usize..end as usize].into())
}

#[test]
fn what_stops_a_proof_is_named_with_its_place() {
    let cases = [
        ("if n > 0: yield n - 1 + 0 * (1 // (n - 10**9))", "divide by zero", "1 // (n - 10**9)"),
        ("if n > 0: yield n - (1, 1)[n // 10**9]", "out of range", "(1, 1)[n // 10**9]"),
        ("if n > 0: yield n - int(n ** 0.5)", "floats", "n ** 0.5"),
        (
            "k = n\n    while k != 0 and n > 10**9: k -= 2\n    if n > 0: yield n - 1",
            "loop for ever",
            "k != 0 and n > 10**9",
        ),
        ("if n > 0: yield n - 1\n    if n == 10**9: yield n", "play ends", "n"),
    ];
    for (body, reason, place) in cases {
        let found = obstacle(&format!("def moves(n):\n    {body}\n"));
        assert!(found.0.contains(reason) && found.1 == place, "{body}: {found:?}");
    }
    assert!(
        obstacle("def result(n): return DRAW if n == 10**9 else None\ndef moves(n): return range(n)")
            .0
            .contains("draw")
    );
}

#[test]
fn an_ending_counts_even_if_only_a_question_reaches_it() {
    for ending in ["DRAW", "1 // (n + 10**9) and LOSE"] {
        let result = format!(
            "def result(n):\n    if n <= -10**9: return LOSE if n < -10**9 else {ending}\n    if n <= 0: return LOSE"
        );
        let (reason, _) = obstacle(&format!("def valid(n): return n != 5\n{result}\ndef moves(n): yield n - 1"));
        assert!(reason.contains("draw") || reason.contains("cannot show"), "{reason}");
    }
}

#[test]
fn rules_that_depend_on_hidden_state_are_not_read() {
    let bodies = [
        "S.append(n)\n    yield from S",
        "for k in {n, 1, 2}:\n        yield n - k\n        break",
        "out = [1]\n    for k in range(n):\n        out.append(len(out))\n    yield from out",
        "a = [n]\n    b = [a]\n    a.append(0)\n    yield from b[0]",
        "total = 0\n    for k in range(n):\n        total += k * k\n        yield n - total",
        "yield n - len({n, 1})",
    ];
    for body in bodies {
        assert!(Rules::read(game(&format!("S = [1]\ndef moves(n):\n    {body}\n")).program()).is_err(), "{body}");
    }
}

#[test]
fn heaps_that_affect_each_other_are_no_sum() {
    let moves = [
        "if a[i] > 0 and i > 0: yield a[:i] + (a[i] - 1,) + a[i + 1:]",
        "if 0 < a[i] and len(a) != 50: yield a[:i] + (a[i] - 1,) + a[i + 1:]",
        "if a[i] > 0: yield a[:i] + (a[i] - 1,) + a[i + 1:50]",
        "if a[i] > 0: yield a[:i] + (a[i] - 1,) + tuple(x for x in a[i + 1:] if x != 10**9 + 1)",
        "if a[i] > 0 and a[0] != 10**9: yield a[:i] + (a[i] - 1,) + a[i + 1:]",
    ];
    for line in moves {
        let rules = format!("def moves(a: Heaps):\n    for i in range(len(a)):\n        {line}\n");
        let verdict = prove(&game(&format!("{rules}def wins(a): return sum(a) % 2 == 1")), Entry::Wins);
        assert!(matches!(verdict, Err(Unproved::Stuck { .. })), "{line}");
    }
}

#[test]
fn values_that_double_are_given_up_on() {
    let rounds = [
        "a = a + a",
        "a = [a, a]",
        "a.extend(a)",
        "a = a * 2",
        "x = x * x",
        "x = x + x // k",
        "x = x * k if x % 3 else x - k",
    ];
    for (round, head) in itertools::iproduct!(rounds, ["while True", "while x <= n", "for _ in range(200)"]) {
        let text =
            format!("def moves(n, k):\n    a, x = [n], k\n    {head}:\n        {round}\n        yield x, len(a)\n");
        // Nesting lists changes a variable's type, which the compiler may refuse.
        if let Ok(game) = lastmove_rules::Game::from_text(&text) {
            assert!(Rules::read(game.program()).is_err(), "{text}");
        }
    }
}

#[test]
fn large_numbers_and_many_cases_neither_panic_nor_hang() {
    let lengths = (0..30).map(|k| format!("((n + {k}).bit_length() if n % {} else 0)", k + 2)).join(" + ");
    let tests = [
        "len(() * 10**18) == 0".into(),
        "functools.reduce(lambda p, k: p * p % 7, range(0, n, 10**38), 2)".into(),
        format!("{lengths} == 40"),
        "any(n * a * b * c * d * e == 49 for a in range(60) for b in range(60) for c in range(60) for d in range(60) for e in range(60))".into(),
    ];
    for test in tests {
        let game = game(&format!("def moves(n): return range(n)\ndef wins(n): return n > 0 and not ({test})"));
        assert!(prove(&game, Entry::Wins).is_err(), "{test}");
    }
}
