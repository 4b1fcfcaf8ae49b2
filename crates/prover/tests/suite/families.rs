//! Seeded random games for each reduction, with laws that fit their smallest questions and so are often false.
//! Whatever is proved must agree with search.

use itertools::Itertools;
use lastmove_game::{Position, Tree, Value};
use lastmove_prover::{Claim, Unproved};
use lastmove_rules::{Entry, Game};

use crate::random::rounds;
use crate::search::Search;
use crate::{claiming, game, prover};

fn one_of<'a>(rng: &mut fastrand::Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// Tries each law on each game that it fits at the `smallest` questions. The `stub` is a game with the same questions.
/// It gives how many were proved, and how many were not.
fn trial(games: impl Iterator<Item = String>, stub: &str, laws: &[String], smallest: &[Position]) -> (usize, usize) {
    let stub = game(stub);
    let stated = laws.iter().map(|law| claiming(&stub, Entry::Wins, law)).collect_vec();
    let read = |stated: &Game| Some((Claim::read(stated, Entry::Wins).ok()?, Search::new(stated)));
    let (mut claims, mut counts) = (stated.iter().map(read).collect_vec(), (0, 0));
    for text in games {
        let game = game(&text);
        let misread = |why: &Unproved| assert!(!why.to_string().contains("wrongly"), "{why}\n{text}");
        // Play may go round in circles, and then there is no prover.
        let Ok(mut prover) = prover(&game).inspect_err(misread) else { continue };
        let mut search = Search::new(&game);
        let wins = smallest.iter().map(|question| {
            let opening = search.machine.start(question).unwrap();
            Ok(search.value(&opening) != 0)
        });
        let wins = wins.collect_vec();
        let fitting = claims.iter_mut().zip(laws).filter_map(|(claim, law)| {
            let (claim, stated) = claim.as_mut()?;
            (smallest.iter().map(|question| stated.machine.wins(question)).collect_vec() == wins)
                .then_some((claim, law))
        });
        for (claim, law) in fitting.take(4) {
            match prover.prove(claim).or_else(|why| prover.prove_in_play(claim)?.ok_or(why)).inspect_err(misread) {
                Ok(proof) => {
                    Search::new(&claiming(&game, Entry::Wins, law)).confirm(&proof, Some(Entry::Wins));
                    counts.0 += 1;
                }
                Err(_) => counts.1 += 1,
            }
        }
    }
    counts
}

fn seeded(count: u64, write: fn(&mut fastrand::Rng) -> String) -> impl Iterator<Item = String> {
    (0..rounds(count)).map(move |seed| write(&mut fastrand::Rng::with_seed(seed))).unique()
}

fn tests_of(quantities: &[&str], tests: &[&str]) -> Vec<String> {
    quantities.iter().cartesian_product(tests).map(|(quantity, test)| format!("{quantity} {test}")).collect()
}

fn lists(lists: &[&[i64]]) -> Vec<Position> {
    lists.iter().map(|items| Position(vec![Value::ints(items.iter().copied())])).collect()
}

#[test]
fn moves_on_stretches_and_neighbours() {
    let write = |rng: &mut fastrand::Rng| {
        let ends =
            one_of(rng, &["range(i + 1, len(a) + 1)", "range(i + 1, min(i + 3, len(a) + 1))", "[i + 1]", "[len(a)]"]);
        let guards = [
            "sum(a[i:j]) % 2 == 1",
            "sum(a[i:j]) == 1",
            "a[i:j].count(0) == 1",
            "a[i] == 1",
            "i > 0 and a[i - 1] == a[i]",
            "j < len(a) and a[j] == a[i]",
            "i == 0",
            "not any(a[:i])",
        ];
        let (guard, misere) = (one_of(rng, &guards), one_of(rng, &["False", "False", "True"]));
        let moves = format!("[a[:i] + a[j:] for i in range(len(a)) for j in {ends} if {guard}]");
        format!("MISERE = {misere}\ndef moves(a: tuple[int, ...]): return {moves}")
    };
    let quantities = [
        "sum(a)",
        "len(a)",
        "a.count(0)",
        "a.count(1)",
        "sum(a[:-1])",
        "sum(x == y for x, y in zip(a, a[1:]))",
        "next((i for i, x in enumerate(a) if x), len(a))",
    ];
    let laws = tests_of(&quantities, &["% 2 == 1", "% 2 == 0", "% 3 != 0", "> 0", "!= 1"]);
    let smallest = lists(&[&[], &[0], &[1], &[0, 1], &[1, 1]]);
    let counts = trial(seeded(40, write), "def moves(a: tuple[int, ...]): return []", &laws, &smallest);
    assert!(counts.0 > 5 && counts.1 > 15, "{counts:?}");
}

#[test]
fn a_turn_and_a_total_beside_a_list() {
    let write = |rng: &mut fastrand::Rng| {
        let (ending, left) = (one_of(rng, &["total == 0", "total == 1", "sum(a) % 2 == total"]), rng.usize(..2));
        let total = one_of(rng, &["(total + x) % 2 if first else total", "(total + x) % 2", "x % 2", "total"]);
        format!(
            "def start(a: Heaps): return a, 0, True
def result(a: Heaps, total, first: bool):
    if len(a) <= {left}: return WIN if ({ending}) == first else LOSE
def moves(a: Heaps, total, first: bool):
    return [(a[:i] + a[i + 1:], {total}, not first) for i, x in enumerate(a)]"
        )
    };
    let quantities = ["sum(a)", "sum(x % 2 for x in a)", "sum(1 - x % 2 for x in a)", "len(a)"];
    let laws =
        tests_of(&quantities, &["% 2 == 1", "% 2 == 0", "% 4 in (0, 3)", "% 4 in (1, 2)", ">= 0", "< 0", "<= 1"]);
    let counts = trial(seeded(8, write), "def moves(a: Heaps): return []", &laws, &lists(&[&[], &[0], &[1]]));
    assert!(counts.0 > 2 && counts.1 > 5, "{counts:?}");
}

#[test]
fn a_turn_beside_integers() {
    let write = |rng: &mut fastrand::Rng| {
        let [own, other] = [(); 2].map(|()| one_of(rng, &["(1,)", "(1, 2)", "(2,)", "(1, 3)", "(2, 3)", "(1, 4)"]));
        format!(
            "def start(n): return n, True
def moves(n, first: bool): return [(n - k, not first) for k in ({own} if first else {other}) if k <= n]"
        )
    };
    let laws = tests_of(&["n % 2", "n % 3", "n % 4", "n % 5", "n"], &["!= 0", "== 1", "> 1", "== 2"]);
    let smallest = (0..3).map(|n| Position::ints(&[n])).collect_vec();
    let counts = trial(seeded(20, write), "def moves(n): return []", &laws, &smallest);
    assert!(counts.0 > 3 && counts.1 > 10, "{counts:?}");
}

#[test]
fn moves_by_divisors() {
    let write = |rng: &mut fastrand::Rng| {
        let guard = one_of(
            rng,
            &["d > 1", "1 < d < n", "d % 2 and d > 1", "is_prime(d)", "d > 2", "d > 1 and not is_prime(d)"],
        );
        let (less, misere) =
            (one_of(rng, &["[]", "[]", "([n - 1] if n > 1 else [])"]), one_of(rng, &["False", "True"]));
        format!(
            "MISERE = {misere}\ndef valid(n): return n >= 1
def moves(n): return [n // d for d in divisors(n) if {guard}] + {less}"
        )
    };
    let omega = "sum(len(prime_factors(d)) == 1 for d in divisors(n))";
    let mut laws = tests_of(&[omega], &["% 2 == 1", "% 2 == 0", "> 0", "> 1", "!= 1", "!= 2"]);
    laws.extend(tests_of(&["n & (n - 1) != 0", "not is_prime(n)"], &["", "or n == 2", "and n > 1", "and n % 4 != 2"]));
    let smallest = (1..5).map(|n| Position::ints(&[n])).collect_vec();
    let counts = trial(seeded(40, write), "def moves(n): return []", &laws, &smallest);
    assert!(counts.0 > 8 && counts.1 > 3, "{counts:?}");
}

#[test]
fn folds_of_a_tree() {
    let moves = ["[t.remove(v) for v in t.nodes() if v != t.root]", "[t.subtree(c) for c in t.children(t.root)]"];
    let games = moves.into_iter().cartesian_product(["False", "True"]);
    let games = games.map(|(moves, misere)| format!("MISERE = {misere}\ndef moves(t: Tree): return {moves}"));
    let folds =
        ["functools.reduce(operator.xor, _, 0)", "sum(_)", "max(_, default=0)", "min(_, default=1)", "sum(_) % 2"];
    let terms = ["x + 1", "x", "1 - x % 2", "x ^ 1", "(x == 0) * 1", "2 * x + 1", "x % 3 + 1"];
    let law = |(fold, term): (&str, &str)| {
        let value = fold.replace('_', &format!("({} for c in t.children(v))", term.replace('x', "g(g, c)")));
        format!("(lambda g: g(g, t.root))(lambda g, v: {value}) != 0")
    };
    let mut laws = folds.into_iter().cartesian_product(terms).map(law).collect_vec();
    let smallest = [vec![0], vec![0, 0]].map(|parents| Position(vec![Value::Tree(Tree::from_parents(parents, None))]));
    fastrand::Rng::with_seed(0).shuffle(&mut laws);
    let counts = laws.chunks(4).map(|laws| trial(games.clone(), "def moves(t: Tree): return []", laws, &smallest));
    let counts = counts.fold((0, 0), |all, one| (all.0 + one.0, all.1 + one.1));
    assert!(counts.0 > 1 && counts.1 > 20, "{counts:?}");
}
