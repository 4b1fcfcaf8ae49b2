//! Laws that fold a list, a string or a tree, and laws for the middle of a game.

use itertools::Itertools;
use lastmove_game::{Budget, Position, Value};
use lastmove_prover::{Claim, Proof, ShortLists, Unproved};
use lastmove_rules::{Entry, Game};

use crate::random::rounds;
use crate::search::{Search, rows};
use crate::soundness::mutants;
use crate::{claiming, game, prover};

const GAMES: &str = include_str!("folds.txt");

/// The name and the text of each game in a file of them.
pub fn games(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.split("\n# ").skip(1).filter_map(|block| block.split_once('\n'))
}

pub fn stated(game: &Game) -> Entry {
    if game.has(Entry::Wins) { Entry::Wins } else { Entry::Grundy }
}

/// Proves the file's law as it stands, or else by way of a law for the middle of the game or an automaton.
pub fn prove(game: &Game) -> Result<Proof, Unproved> {
    let (mut prover, claim) = (prover(game)?, Claim::read(game, stated(game))?);
    let direct = prover.prove(&claim).or_else(|why| prover.prove_in_play(&claim)?.ok_or(why));
    direct.or_else(|why| prover.prove_by_automaton(&claim)?.ok_or(why))
}

/// Whether the law is proved. If so, search confirms it.
pub fn is_proved_and_true(game: &Game) -> bool {
    match prove(game) {
        Ok(proof) => {
            Search::new(game).confirm(&proof, Some(stated(game)));
            true
        }
        Err(why) => {
            assert!(!why.to_string().contains("wrongly"), "{why}\n{}", game.source().text());
            false
        }
    }
}

pub fn are_all_proved(file: &str) {
    let failure = |(name, text)| {
        let game = game(text);
        prove(&game)
            .map(|proof| Search::new(&game).confirm(&proof, Some(stated(&game))))
            .err()
            .map(|why| format!("{name}: {why}"))
    };
    assert_eq!(games(file).filter_map(failure).join("\n"), "");
}

/// Each change is the name of a game, a part of its text, and what replaces that.
pub fn are_none_proved(file: &str, changes: &[(&str, &str, &str)]) {
    for (name, old, new) in changes {
        let (_, text) = games(file).find(|game| game.0 == *name).unwrap();
        assert!(text.contains(old), "{name}");
        assert!(matches!(prove(&game(&text.replace(old, new))), Err(Unproved::Stuck { .. })), "{name}: {new}");
    }
}

#[test]
fn true_laws_are_proved() {
    are_all_proved(GAMES);
}

#[test]
fn no_slip_in_a_law_or_a_rule_proves_a_false_claim() {
    let more = [("[1:", "[0:"), ("len(a)", "len(a) - 1"), ("any(", "all("), ("not ", ""), ("^", "+"), ("WIN", "LOSE")];
    let counts = mutants(games(GAMES).map(|(_, text)| text), &more, 60).map(|game| is_proved_and_true(&game)).counts();
    assert!(counts[&true] > 2 && counts[&false] > 25, "{counts:?}");
}

/// Each change to the rules of a true law shows only in lists that are too long, or items that are too large, to search.
#[test]
fn laws_that_break_far_out_are_not_proved() {
    let changes = [
        ("staircase Nim", "q[k - 1] += c", "q[k - 1] += c - (k == 1000)"),
        ("staircase Nim", "q[k] -= c", "q[k] -= c if c < 10**9 or k % 2 == 0 else 0"),
        ("staircase Nim", "range(1, len(p))", "range(1, min(len(p), 1000))"),
        ("staircase Nim", "p[1::2]", "p[1:1000:2]"),
        ("every move wins, where a stone moves one step to the right", "a[i] > 0", "0 < a[i] != 10**9 + 1"),
        ("every move wins, where a stone moves one step to the right", "len(a) - 1)", "min(len(a) - 1, 1000))"),
        ("every move wins, where the greatest heap loses a stone", "a[-1] > 0", "a[-1] > len(a) // 1000"),
        ("Moore's Nim", "max(a, default=0).bit_length()", "63"),
        ("Moore's Nim", "range(a[i])", "range(a[i] // 10**9, a[i])"),
        ("two heaps are merged", "range(len(a)), 2", "range(len(a) % 1000), 2"),
        ("a move at either end", "a[:-2]", "a[:-2 - (a[0] == 10**9)]"),
        ("a field beside the list, and an ending", "len(a) == k:", "len(a) == k or sum(a) == 10**9:"),
        ("misère play on a row", "(0,)", "(1,)"),
        ("a letter between two others that differ", "zip(s, s[1:])", "zip(s[:1000], s[1:])"),
        ("a letter is overwritten", "c == \"a\"", "c == \"a\" or c == \"z\" and i > 1000"),
        ("a turn and a running total beside the list", "(parity + x) % 2", "(parity + x + (x == 10**9)) % 2"),
        ("green Hackenbush, by a dict", "value[child] + 1", "min(value[child] + 1, 1000)"),
        ("green Hackenbush, by a dict", "v != tree.root", "v != tree.root and tree.depth(v) < 1000"),
        ("green Hackenbush, by recursion", "tree.children(v))", "tree.children(v)[:1000])"),
        ("a walk down a tree", "tree.children(tree.root)", "tree.children(tree.root)[:1000]"),
        ("a short list, all of whose items move at once", "(1, 3)", "(1, 3, 1000)"),
        ("a short list, all of whose items move at once", "range(x)", "range(x // 10**9, x)"),
        ("a short list that loses a layer", "x > 1", "1 < x != 10**9"),
        ("an odd divisor, or one less", "if n % d == 0:", "if n % d == 0 and d < 10**9:"),
        ("a proper divisor, or one less", "1 < d < n", "1 < d < n != 1009 * 1013"),
        ("a heap becomes a proper divisor", "if d != x:", "if d != x and d != 1009:"),
        ("the amount taken lies between two fields", "min(hi, n)", "min(hi, n, 10**9)"),
        ("a count over a prefix that moves shift", "range(len(s))]", "range(min(len(s), 1000))]"),
        ("a count over a prefix that moves shift", "s[:-2].count", "s[:-2][:1000].count"),
        ("the heap of the last move is barred", "i != last", "(i != last or i == 1000)"),
        ("a stretch with one mark is removed", "== 1: yield", "in (1, 1000): yield"),
        ("equal neighbours are counted", "zip(s, s[1:])", "zip(s, s[1:1000])"),
        ("two different neighbours are removed", "\"b\"}", "\"b\", \"z\"}"),
        ("only the first heap may be played", "range(1, a[0])", "range(1 + a[0] // 10**9, a[0])"),
        ("coins slide on a strip", "a[i - 1] + 1 if i", "a[i - 1] + 1 + (i == 1001) if i"),
        ("fields that never move together", "if k <= c:", "if k <= c and a != 10**9:"),
        ("a turn and a running total beside integers", "if a and total:", "if a and total and b != 10**9:"),
        (
            "a ring of coins, where the second player copies the first",
            "range(n - k + 1)",
            "range(min(n - k + 1, 1000))",
        ),
    ];
    are_none_proved(GAMES, &changes);
}

#[test]
fn a_list_may_have_a_board_beside_it() {
    let text = "
def valid(a, k): return 0 <= k <= len(a)
def start(a: Heaps, k):
    global keep
    keep = k
    return a
def result(a):
    if len(a) == keep: return WIN
def moves(a: Heaps): return [a[:i] + a[i + 1:] for i in range(len(a))]
def wins(a, k): return (len(a) - k) % 2 == 0
";
    assert!(prove(&game(text)).is_ok());
    for (old, new) in [("keep = k", "keep = k % 1000"), ("keep = k", "keep = 0"), ("== 0", "== 1")] {
        assert!(matches!(prove(&game(&text.replace(old, new))), Err(Unproved::Stuck { .. })), "{new}");
    }
}

#[test]
fn a_law_without_a_whole_proof_is_proved_for_the_lengths_at_which_it_is_true() {
    let longest = |law: &str| {
        let layers = "def moves(a: Heaps): return [tuple(x - 1 for x in a if x > 1)] if any(a) else []";
        let game = claiming(&game(layers), Entry::Wins, law);
        ShortLists::tried(&game, &Claim::read(&game, Entry::Wins).unwrap(), &Budget::unlimited()).longest_proved
    };
    assert_eq!(longest("max(a, default=0) % 2 == 1"), Some(4));
    assert_eq!(longest("max(a, default=0) % 2 == 1 or len(a) == 3 and a[0] == 10**9"), Some(2));
    assert_eq!(longest("sum(a) % 2 == 1"), None);
}

#[test]
fn a_proof_that_fails_for_a_short_length_names_the_list() {
    let doubt = |law: &str| {
        let layers = "def moves(a: Heaps): return [tuple(x - 1 for x in a if x > 1)] if any(a) else []";
        let game = claiming(&game(layers), Entry::Wins, law);
        let list = ShortLists::tried(&game, &Claim::read(&game, Entry::Wins).unwrap(), &Budget::unlimited()).doubtful;
        list.map(|list| list.to_string())
    };
    assert_eq!(doubt("max(a, default=0) % 2 == 1"), None);
    let rare = "max(a, default=0) % 2 == 1 or len(a) == 2 and a[0] == 1 and a[1] == 7654";
    assert_eq!(doubt(rare).as_deref(), Some("(1, 7654)"));
}

/// A game of one or two kinds of edit, each of which lowers the sum or the length.
fn random_rules(rng: &mut fastrand::Rng) -> String {
    let edits = [
        ("range(len(a))", "True", "a[:i] + a[i + 1:]"),
        ("range(len(a))", "a[i] > 0", "a[:i] + (a[i] - 1,) + a[i + 1:]"),
        ("range(len(a))", "a[i] > 0", "a[:i] + (0,) + a[i + 1:]"),
        ("range(len(a))", "a[i] > 1", "a[:i] + (a[i] - 2,) + a[i + 1:]"),
        ("range(len(a))", "a[i] > 0", "a[:i] + (a[i] // 2,) + a[i + 1:]"),
        ("range(len(a) - 1)", "True", "a[:i] + a[i + 2:]"),
        ("range(len(a) - 1)", "True", "a[:i] + (a[i] + a[i + 1],) + a[i + 2:]"),
        ("range(1, len(a))", "a[i] > 0", "a[:i - 1] + (a[i - 1] + 1, a[i] - 1) + a[i + 1:]"),
        ("range(min(len(a), 1))", "True", "a[1:]"),
        ("range(len(a))", "a[i] == max(a)", "a[:i] + a[i + 1:]"),
    ];
    let guards = ["True", "True", "True", "a[i] % 2 == 1", "a[i] > 0", "i % 2 == 0", "len(a) > 1", "a[i] >= a[0]"];
    let (kind, misere) = (["Heaps", "tuple[int, ...]"][rng.usize(..2)], ["False", "False", "True"][rng.usize(..3)]);
    let mut text = format!("MISERE = {misere}\ndef moves(a: {kind}):\n");
    for _ in 0..rng.usize(1..=2) {
        let ((places, test, after), guard) = (edits[rng.usize(..edits.len())], guards[rng.usize(..guards.len())]);
        text += &format!("    for i in {places}:\n        if {test} and {guard}: yield {after}\n");
    }
    text
}

/// The laws fit the shortest lists only, and so are often false.
#[test]
fn what_is_proved_of_random_games_on_lists_agrees_with_search() {
    let quantities = [
        "len(a)",
        "sum(a)",
        "sum(a[1::2])",
        "sum(x > 0 for x in a)",
        "sum(x % 2 for x in a)",
        "sum(x // 2 for x in a)",
        "max(a, default=0)",
        "max(len(a), 1)",
    ];
    let laws = quantities.iter().cartesian_product(["% 2 == 1", "% 2 == 0", "% 3 != 0", "% 3 != 1", "> 0"]);
    let laws = laws.map(|(quantity, test)| format!("{quantity} {test}")).collect_vec();
    let mut stubs = ["Heaps", "tuple[int, ...]"].map(|kind| {
        let stub = game(&format!("def moves(a: {kind}): return []"));
        let stated = laws.iter().map(|law| claiming(&stub, Entry::Wins, law));
        stated.map(|it| (Claim::read(&it, Entry::Wins).unwrap(), Search::new(&it))).collect_vec()
    });
    let (mut accepted, mut refused) = (0, 0);
    for seed in 0..rounds(80) {
        let text = random_rules(&mut fastrand::Rng::with_seed(seed));
        let game = game(&text);
        // Play may go round in circles, and then there is no prover.
        let Ok(mut prover) = prover(&game).inspect_err(|why| assert!(!why.to_string().contains("wrongly"), "{text}"))
        else {
            continue;
        };
        let mut search = Search::new(&game);
        let shortest = [&[][..], &[0], &[1], &[2], &[0, 1], &[1, 1]];
        let shortest = shortest.map(|items| Position(vec![Value::ints(items.iter().copied())]));
        for (claim, law) in &mut stubs[usize::from(!text.contains("Heaps"))] {
            if shortest.iter().all(|it| law.machine.wins(it) == Ok(search.value(&it.clone().into()) != 0)) {
                match prover.prove(claim) {
                    Ok(proof) => {
                        search.confirm(&proof, None);
                        accepted += 1;
                    }
                    Err(_) => {
                        let longest = ShortLists::tried(&game, claim, &Budget::unlimited()).longest_proved;
                        for items in (0..longest.map_or(0, |it| it + 1)).flat_map(|length| rows(length, &[0, 1, 2, 3]))
                        {
                            let items =
                                if text.contains("Heaps") { items.into_iter().sorted().collect() } else { items };
                            let list = Position(vec![Value::ints(items)]);
                            assert_eq!(
                                law.machine.wins(&list),
                                Ok(search.value(&list.clone().into()) != 0),
                                "{list}\n{text}"
                            );
                        }
                        refused += 1;
                    }
                }
            }
        }
    }
    assert!(accepted > 15 && refused > 15, "{accepted} proved, {refused} not");
}
