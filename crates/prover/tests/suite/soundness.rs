//! Whatever is proved is true.

use std::cell::RefCell;

use lastmove_automata::{Automaton, Numeration, learn};
use lastmove_game::Position;
use lastmove_prover::{Claim, Proof, Unproved};
use lastmove_rules::{Entry, Game};
use lastmove_terms::{Formula, Term};

use crate::claims::proved;
use crate::random::{Writer, rounds};
use crate::search::Search;
use crate::{IMPORTS, game, prove, prover};

const SLIPS: [(&str, &str); 22] = [
    (" + 1", ""),
    (" + ", " - "),
    (" - ", " + "),
    ("1", "2"),
    ("1", "0"),
    ("2", "3"),
    ("3", "4"),
    ("0", "1"),
    ("0", "-1"),
    ("<=", "<"),
    (">=", ">"),
    (" > ", " >= "),
    (" < ", " <= "),
    ("==", "!="),
    ("!=", "=="),
    (" and ", " or "),
    (" or ", " and "),
    ("min(", "max("),
    ("break", "continue"),
    ("continue", "break"),
    ("MISERE = True", ""),
    ("def moves", "MISERE = True\ndef moves"),
];

/// A seeded choice of about `count` games, each of which is one of `texts` with one of [`SLIPS`] or `more`.
pub fn mutants<'a>(
    texts: impl Iterator<Item = &'a str>,
    more: &[(&str, &str)],
    count: u64,
) -> impl Iterator<Item = Game> {
    let mut mutants = Vec::new();
    for (text, &(old, new)) in itertools::iproduct!(texts, SLIPS.iter().chain(more)) {
        let slipped = |(at, _)| format!("{IMPORTS}{}{new}{}", &text[..at], &text[at + old.len()..]);
        mutants.extend(text.match_indices(old).map(slipped));
    }
    fastrand::Rng::with_seed(1).shuffle(&mut mutants);
    mutants.into_iter().take(rounds(count) as usize).filter_map(|text| Game::from_text(&text).ok())
}

#[test]
fn no_slip_in_a_law_or_a_rule_proves_a_false_claim() {
    let (mut accepted, mut refused) = (0, 0);
    for game in mutants(proved().map(|(_, text)| text), &[], 250) {
        let entry = if game.has(Entry::Wins) { Entry::Wins } else { Entry::Grundy };
        match prove(&game, entry) {
            Ok(proof) => {
                Search::new(&game).confirm(&proof, Some(entry));
                accepted += 1;
            }
            Err(why) => {
                assert!(!why.to_string().contains("wrongly"), "{why}\n{}", game.source().text());
                refused += 1;
            }
        }
    }
    assert!(accepted > 10 && refused > 100, "{accepted} proved, {refused} not");
}

/// Laws that fit the first few positions, and so are often false.
fn guesses(search: &RefCell<Search>, fields: usize) -> Vec<Claim> {
    let value = |words: &[i64]| search.borrow_mut().value(&Position::ints(words).into());
    let learnt =
        |digits, test: &dyn Fn(u64) -> bool| learn(Numeration::BINARY, fields, digits, |words| test(value(words)));
    let mut claims = Vec::new();
    for digits in [[5, 7], [3, 4]][fields - 1] {
        claims.extend(learnt(digits, &|value| value != 0).as_ref().map(Claim::winning_set));
        let classes: Option<Vec<std::sync::Arc<Automaton>>> =
            (0..3).map(|class| learnt(digits, &|value| value == class)).collect();
        claims.extend(classes.as_deref().map(Claim::grundy_classes));
    }
    for period in (1..=6).filter(|_| fields == 1) {
        let wins = (0..period).filter(|&n| value(&[n]) != 0);
        claims.push(Claim::wins(Formula::any(
            wins.map(|n| Formula::equal(Term::field(0).modulo(i128::from(period)), i128::from(n))),
        )));
    }
    claims
}

#[test]
fn what_is_proved_of_random_games_agrees_with_search() {
    let (mut accepted, mut refused) = (0, 0);
    for seed in 0..rounds(80) {
        let game = Game::from_text(&Writer::new(seed, true).game()).unwrap();
        let Ok(mut prover) = prover(&game) else { continue };
        let search = RefCell::new(Search::new(&game));
        for claim in guesses(&search, game.fields().len()) {
            match prover.establish(&claim).and_then(|theorem| prover.adopt(&theorem)) {
                Ok(proof) => {
                    search.borrow_mut().confirm(&proof, None);
                    let far = Position::ints(&[16; 2][..game.fields().len()]).into();
                    assert!(
                        proof.grundy(&far).is_none_or(|value| value == search.borrow_mut().value(&far)),
                        "seed {seed}"
                    );
                    accepted += 1;
                }
                Err(Unproved::Stuck { .. }) => refused += 1,
                Err(why) => panic!("seed {seed}: {why}"),
            }
        }
    }
    assert!(accepted > 50 && refused > 50, "{accepted} proved, {refused} not");
}

const TAKE_ONE: &str = "
def moves(a: Heaps):
    for i in range(len(a)):
        if a[i]: yield a[:i] + (a[i] - 1,) + a[i + 1:]
";

/// Each law is false, or fails, only at questions that are too large to be searched.
#[test]
fn laws_that_break_far_out_are_not_proved() {
    let far = "def moves(n):\n    if n > 0 or n < -10**12: yield abs(n) - 1\ndef wins(n): return n % 2 == 1 and n > 0";
    let lost = "p = 0\n    for k in range(n % 1000): p = k\n    if n > -10**12: p = -1";
    let files = [
        format!("def valid(n): return n >= 0 or n < -10**12 and any(c == '-' for c in str(n))\n{far}"),
        format!("def valid(n):\n    {lost}\n    return n >= 0 or p >= 0\n{far}"),
        format!(
            "{TAKE_ONE}def wins(a): return any(sum(h + (2 * k if h > 10**6 else 0) for h in a) % 4 == 2 * k + 1 for k in range(2))"
        ),
        format!(
            "{TAKE_ONE}def wins(a):\n    assert not all(k in a for k in range(10**6, 10**6 + 2))\n    return sum(a) % 2 == 1"
        ),
    ];
    for file in files {
        assert!(matches!(prove(&game(&file), Entry::Wins), Err(Unproved::Stuck { .. })), "{file}");
    }
}

/// A game of taking one stone, in which these lines also run for heaps that are too large to be searched.
fn far_out(module: &str, lines: &str) -> Result<Proof, Unproved> {
    let lines = lines.replace('\n', "\n        ");
    let moves = format!("def moves(n):\n    if n > 0: yield n - 1\n    if n > 10**12:\n        {lines}");
    prove(&game(&format!("{module}\n{moves}\ndef wins(n): return n % 2 == 1")), Entry::Wins)
}

#[test]
fn no_order_is_assumed_of_items_whose_order_is_not_known() {
    let bodies = [
        "for k in ITEMS: break\nyield n - k",
        "for k in ITEMS:\n    if k == 1: break\n    yield n - k",
        "if any(1 // (2 - k) for k in ITEMS): yield n - 1",
        "x = [1]\nfor k in ITEMS:\n    yield n - len(x)\n    if k == 2: x = [1, 1]",
        "for k in ITEMS:\n    if len((0,) * k) == 1: break\n    yield n - k",
    ];
    let descending = ["sorted([1, 2], key=operator.neg)", "[k for k in range(1, 3) if k < n][::-1]", "{1, 2}"];
    for (body, items) in itertools::iproduct!(bodies, descending) {
        let lines = body.replace("ITEMS", items);
        assert!(matches!(far_out("", &lines), Err(Unproved::Stuck { .. })), "{lines}");
    }
    for lines in [
        "if any(k > 1 for k in {1, 2}): yield n - 3\nelse: yield n - 2",
        "x = y = []\nfor k in {1, 3}:\n    x += [k]\n    y = [k]\nyield from (n - k for k in x)",
    ] {
        assert!(far_out("", lines).is_ok(), "{lines}");
    }
}

#[test]
fn a_cache_that_the_module_fills_is_not_taken_for_its_function() {
    let cached = "K = 2\n@functools.cache\ndef f(x): return [K]\n";
    for module in ["f(0)\nK = 1", "K = 1\nf(0)[0] = 2", "def g(): f(0)\ng()\nK = 1"] {
        let proof = far_out(&format!("{cached}{module}"), "yield n - f(0)[0]");
        assert!(matches!(proof, Err(Unproved::Stuck { .. })), "{module}");
    }
    assert!(far_out(&format!("{cached}K = 1"), "yield n - f(0)[0]").is_ok());
}

#[test]
fn true_and_one_are_not_confused() {
    let same = "@functools.cache\ndef same(x, y): return x\n";
    let tests = "if same(n > 0, 0) is not True: yield 0";
    for module in ["def valid(n): return same(1, 0) > 0 <= n", "def grundy(n): return same(1.0, 0)"] {
        assert!(matches!(far_out(&format!("{same}{module}"), tests), Err(Unproved::Stuck { .. })), "{module}");
    }
    for lines in [
        &format!("same(1, 0)\n{tests}"),
        &format!("if n > 10**30: same(1, 0)\n{tests}"),
        "same((1, n), 0)\nif same((n > 0, n), 0)[0] is not True: yield 0",
        "for k in {n > 0} & {1}:\n    if k is not True: yield 0",
    ] {
        assert!(matches!(far_out(same, lines), Err(Unproved::Stuck { .. })), "{lines}");
    }
    assert!(far_out(same, &format!("same(n < 0, n)\n{tests}")).is_ok());
}

#[test]
fn a_variable_without_a_value_is_not_read() {
    for (module, lines) in [
        ("", "k = 1\ndel k\nif k is None: yield 0"),
        ("", "k = 1\nif n > 10**13: del k\nj = k"),
        ("", "k = 1\nfor j in range(n): del k"),
        ("K = [1]\ndel K", "k = K"),
        ("if len('a') > 1: K = [1]", "k = K"),
        ("K = 1\ndef valid(n):\n    global K\n    if n > 10**13: del K\n    return n >= 0", "k = K"),
    ] {
        assert!(matches!(far_out(module, lines), Err(Unproved::Stuck { .. })), "{module}\n{lines}");
    }
    assert!(far_out("", "k = 2\ndel k\nk = 1\nyield n - k").is_ok());
}

#[test]
fn a_cached_list_that_another_function_changes_is_not_read() {
    let cached = "@functools.cache\ndef steps(): return [k for k in range(1, 2)]\ndef grundy(n): ";
    let lines = "yield n - steps()[-1]";
    assert!(matches!(far_out(&format!("{cached}steps().append(2)"), lines), Err(Unproved::Stuck { .. })));
    assert!(far_out(&format!("{cached}return len(steps())"), lines).is_ok());
}

#[test]
fn rules_that_hash_a_list_or_a_set_fail() {
    let module = "S = {1}\nD = {'a': 1}\n@functools.cache\ndef f(x): return 1";
    let lists = ["{(1, [n])}", "set().add([n])", "set().update([[n]])", "[n] in D", "D.get([n])", "f([n])"];
    let sets = ["{[{n}][0]}", "{S}", "f(S)", "S in D", "set([{n}])", "{D.items()}"];
    for line in lists.into_iter().chain(sets) {
        assert!(matches!(far_out(module, line), Err(Unproved::Stuck { .. })), "{line}");
    }
}

/// For a large `k` the only valid question is the one without heaps.
#[test]
fn a_failure_without_heaps_is_noticed() {
    let moves = "def moves(a: Heaps, k):
    MOVES
    for i in range(len(a)):
        if a[i]: yield a[:i] + (a[i] - 1,) + a[i + 1:], k";
    let start = "def start(a: Heaps, k):
    START
    return split(*[(h, k) for h in a])
def moves(n, k): return [(n - 1, k)] if n else []";
    let wins = "def wins(a, k):\n    WINS\n    return sum(a) % 2 == 1";
    for (rules, place) in [(moves, "MOVES"), (moves, "WINS"), (start, "START")] {
        for (some, is_proved) in [("True", false), ("len(a) > 0", true)] {
            let valid = format!("def valid(a, k): return {some} and all(0 <= h <= 10**12 - k for h in a)");
            let file = format!("{valid}\n{rules}\n{wins}").replace(place, "1 // (k <= 10**12)");
            let file = ["MOVES", "START", "WINS"].iter().fold(file, |file, place| file.replace(place, "pass"));
            assert_eq!(prove(&game(&file), Entry::Wins).is_ok(), is_proved, "{file}");
        }
    }
}

#[test]
fn a_proof_says_nothing_of_an_ending_that_it_cannot_read() {
    let result = "def result(n):\n    if n < 0: return WIN if any(c == '-' for c in str(n)) else LOSE";
    let proof =
        prove(&game(&format!("{result}\ndef moves(n): return range(n)\ndef wins(n): return n > 0")), Entry::Wins);
    assert_eq!(proof.unwrap().wins(&Position::ints(&[-5]).into()), None);
}
