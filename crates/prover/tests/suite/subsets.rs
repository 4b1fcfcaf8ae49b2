//! Moves that choose something for every item at once.

use itertools::Itertools;
use lastmove_game::{Budget, Position, Sum, Value};
use lastmove_prover::Claim;
use lastmove_rules::Entry;

use crate::folds::{are_all_proved, are_none_proved, games, is_proved_and_true, prove};
use crate::random::rounds;
use crate::search::Search;
use crate::soundness::mutants;
use crate::{claiming, game, prover};

const GAMES: &str = include_str!("subsets.txt");

#[test]
fn true_laws_are_proved() {
    are_all_proved(GAMES);
}

#[test]
fn no_slip_in_a_law_or_a_rule_proves_a_false_claim() {
    let more = [
        ("any(", "all("),
        ("all(", "any("),
        ("not ", ""),
        (">> i", ">> i + 1"),
        ("<< i", "<< i + 1"),
        ("b[i]", "b[i - 1]"),
        ("len(a))", "len(a) - 1)"),
    ];
    let counts = mutants(games(GAMES).map(|(_, text)| text), &more, 90).map(|game| is_proved_and_true(&game)).counts();
    assert!(counts[&true] > 2 && counts[&false] > 45, "{counts:?}");
}

#[test]
fn laws_that_break_far_out_are_not_proved() {
    let changes = [
        ("one from each of any heaps", "if any(take)", "if 0 < sum(take) < 1000"),
        ("one from each of any heaps", "t <= x for", "t <= x % (10**9 + 1) for"),
        ("one from each of any heaps", "if any(take)", "if any(take[:1000])"),
        ("the same by a mask, in a copy of the list", "1 << n", "1 << min(n, 1000)"),
        ("the same by a mask, in a copy of the list", "1 << n)", "1 << n, 1 + n // 1000)"),
        ("the same by a mask, in a copy of the list", "if all(", "if mask != 12345 and all("),
        ("the same by a mask, in a copy of the list", "if all(", "if (n < 1000 or mask >> 2000 & 1) and all("),
        ("the same by a mask, in a copy of the list", "b[i] -= 1", "b[i] -= 1 + (i == 1000 and b[i] > 1)"),
        ("the same by a mask, in a copy of the list", "b[i] -= 1", "b[i] -= 1\n                    if i > 1000: break"),
        ("the same by a mask, in a copy of the list", "b[i] -= 1", "b[i] -= 1 if i < 1000 else b[i - 1] == a[i - 1]"),
        ("half of the heaps are lowered", "range(x) if", "range(x // 10**9, x) if"),
        ("half of the heaps are lowered", "len(a) // 2):", "min(len(a) // 2, 1000)):"),
        ("some heaps are lowered, but not all", "< len(a):", "< min(len(a), 1000):"),
        ("one from each of up to five odd heaps", "range(1, 6)", "range(1, 5)"),
        ("heaps with an odd sum are removed", "% 2 == 1:", "% 2 == 1 or len(a) == 1000:"),
        ("up to three letters are turned, in misère play", "s[i] == \"a\"", "s[i] in \"aλ\""),
    ];
    are_none_proved(GAMES, &changes);
}

#[test]
fn the_winning_move_is_named_and_made_however_many_moves_there_are() {
    let (_, text) = games(GAMES).find(|game| game.0 == "half of the heaps are lowered").unwrap();
    let (proof, budget) = (prove(&game(text)).unwrap(), Budget::unlimited());
    let sections = proof.sections(&budget).iter().join("\n");
    assert!(sections.contains("by replacing `len(a) // 2` of the heaps with `M != a[i]` by `M`"), "{sections}");

    let after = proof.winning_move(&Position(vec![Value::ints(5..2005)]).into(), &budget).unwrap();
    let lowered = Position(vec![Value::ints([5; 1001].into_iter().chain(1006..2005))]);
    assert_eq!(after, Some(Sum::from(lowered)));
}

/// Something is done to each heap of a subset that passes some tests.
fn random_rules(rng: &mut fastrand::Rng) -> String {
    let subsets = [
        ("for mask in range(1, 1 << len(a))", "mask >> i & 1"),
        ("for mask in range(1, (1 << len(a)) - 1)", "mask & 1 << i"),
        ("for take in itertools.product((False, True), repeat=len(a))", "take[i]"),
        ("for k in range(1, len(a) + 1) for some in itertools.combinations(range(len(a)), k)", "i in some"),
    ];
    let changes = [("x > 0", Some("x - 1")), ("x > 0", Some("0")), ("x > 1", Some("x - 2")), ("True", None)];
    let ((loops, is_chosen), (test, new)) = (rng.choice(subsets).unwrap(), rng.choice(changes).unwrap());
    let own = rng.choice(["True", "True", "x % 2 == 1", "x == max(a)", "x > min(a)"]).unwrap();
    let size = rng.choice([">= 1", ">= 1", "in (1, 2)", "% 2 == 1", "== 2"]).unwrap();
    let chosen = format!("for i, x in enumerate(a) if {is_chosen}");
    let after = match new {
        Some(new) => format!("[{new} if {is_chosen} else x for i, x in enumerate(a)]"),
        None => format!("[x for i, x in enumerate(a) if not ({is_chosen})]"),
    };
    let (guard, misere) = (format!("all({test} and {own} {chosen}) and sum(1 {chosen}) {size}"), rng.u8(..4) == 0);
    let misere = if misere { "True" } else { "False" };
    format!("MISERE = {misere}\ndef moves(a: Heaps): return [{after} {loops} if {guard}]")
}

/// The laws fit the shortest lists only, and so are often false.
#[test]
fn what_is_proved_of_random_games_on_subsets_agrees_with_search() {
    let counted = ["True", "x > 0", "x > 1", "x % 2", "x // 2 % 2", "x > min(a)", "x", "x == max(a) > 0"];
    let tests = ["> 0", "> 1", "% 2 == 1", "% 2 == 0", "% 3 != 0", "% 3 != 1", "!= 1", "// 2 % 2 == 1"];
    let laws = counted.iter().cartesian_product(tests).map(|(each, test)| format!("sum({each} for x in a) {test}"));
    let laws = laws.map(|law| claiming(&game("def moves(a: Heaps): return []"), Entry::Wins, &law));
    let mut laws = laws.map(|it| (Claim::read(&it, Entry::Wins).unwrap(), Search::new(&it))).collect_vec();
    let shortest = [&[][..], &[0], &[1], &[2], &[0, 1], &[1, 1]];
    let shortest = shortest.map(|items| Position(vec![Value::ints(items.iter().copied())]));
    let (mut accepted, mut refused) = (0, 0);
    for seed in 0..rounds(50) {
        let text = random_rules(&mut fastrand::Rng::with_seed(seed));
        let (game, mut search) = (game(&text), Search::new(&game(&text)));
        let mut prover = prover(&game).unwrap_or_else(|why| panic!("{why}\n{text}"));
        for (claim, law) in &mut laws {
            if shortest.iter().all(|it| law.machine.wins(it) == Ok(search.value(&it.clone().into()) != 0)) {
                match prover.prove(claim) {
                    Ok(proof) => {
                        search.confirm(&proof, None);
                        accepted += 1;
                    }
                    Err(_) => refused += 1,
                }
            }
        }
    }
    assert!(accepted > 10 && refused > 10, "{accepted} proved, {refused} not");
}
