//! Laws that a finite automaton computes.

use itertools::Itertools;
use lastmove_game::{Budget, Kind, Position, Value};
use lastmove_prover::{Claim, Proof, Unproved};
use lastmove_rules::{Entry, Game};

use crate::folds::{are_all_proved, are_none_proved, games, stated};
use crate::random::rounds;
use crate::search::{Search, rows};
use crate::soundness::mutants;
use crate::{claiming, game, prover};

const GAMES: &str = include_str!("regular.txt");

fn by_automaton(game: &Game) -> Result<Option<Proof>, Unproved> {
    prover(game)?.prove_by_automaton(&Claim::read(game, stated(game))?)
}

/// Also looks at longer strings than other proofs are held against.
fn confirm(game: &Game, proof: &Proof) {
    let mut search = Search::new(game);
    search.confirm(proof, Some(stated(game)));
    for letters in (6..=9).flat_map(|length| rows(length, &['a', 'b'])).filter(|_| game.question()[0].kind == Kind::Str)
    {
        let question = Position(vec![Value::Str(letters.into_iter().collect())]);
        if search.machine.valid(&question) == Ok(true) {
            let opening = search.machine.start(&question).unwrap();
            assert_eq!(proof.wins(&opening), Some(search.value(&opening) != 0), "{question}\n{}", game.source().text());
        }
    }
}

#[test]
fn true_laws_are_proved() {
    are_all_proved(GAMES);
    for (name, text) in games(GAMES) {
        confirm(&game(text), &by_automaton(&game(text)).ok().flatten().expect(name));
    }
}

#[test]
fn no_slip_in_a_law_or_a_rule_proves_a_false_claim() {
    let more =
        [("\"a\"", "\"b\""), ("\"b\"", "\"c\""), ("[:i]", "[1:i]"), ("not ", ""), ("LOSE", "WIN"), ("True", "False")];
    let is_proved = |game: Game| by_automaton(&game).ok().flatten().map(|proof| confirm(&game, &proof)).is_some();
    let counts = mutants(games(GAMES).map(|(_, text)| text), &more, 120).map(is_proved).counts();
    assert!(counts[&true] > 5 && counts[&false] > 60, "{counts:?}");
}

#[test]
fn laws_that_break_far_out_are_not_proved() {
    let changes = [
        ("a coin slides one step", "== \"ba\"", "== \"ba\" and i != 30"),
        ("a coin slides one step", "== \"ba\"", "== \"ba\" and i != 1000"),
        ("a coin slides one step", "== \"ba\"", "== \"ba\" and s.count(\"a\") != s.count(\"b\") + 50"),
        ("turning one coin, or also one of the two before it", "i - 2)", "i - 2 + (i % 60 == 59))"),
        ("a pair is removed, and the law counts along runs", "run > 0 and", "0 < run < 100 and"),
        ("a pair is removed, and the law counts along runs", "s[i + 1] == \"a\"", "s[i + 1] in \"aλ\""),
        ("any letters, and a table of states", "[c in \"aeiou\"]", "[(c in \"aeiou\") + 2 * (c == \"λ\")]"),
        ("a law that reads from the right", "a[0] % 2 == 0", "a[0] % 2 == 0 and a[0] != 10**9"),
        ("a law that reads from the right", "a[0] % 2 == 0", "a[0] % 2 == 0 and a[0] != a[-1] + 1000"),
        ("each player cuts at a letter of their own", "1 - turn", "1 - turn if i < 1000 else turn"),
        ("any part of the first run is removed", "while i < len(s)", "while i < min(len(s), 1000)"),
        ("a length goes with each place, in misère play", "== 1:", "in (1, 1000):"),
        (
            "a move writes a letter that no question has, and one ends the game",
            "+ \"c\" +",
            "+ (\"c\" if i < 99 else \"d\") +",
        ),
    ];
    are_none_proved(GAMES, &changes);
}

/// Each of these can go on for ever, though only from long strings, or with letters that the small ones lack.
#[test]
fn play_that_may_not_end_gets_no_prover() {
    let letters = "def valid(s): return set(s) <= {'a', 'b'}\ndef moves(s: str):\n    i = s.find('ba')\n    if i >= 0:";
    for text in [
        format!("{letters} yield s[:i] + ('ab' if i < 30 else 'ba') + s[i + 2:]"),
        format!("{letters} yield s[:i] + 'ab' + s[i + 2:]\n    if s.endswith('aaaaaaaaab'): yield s[:-2] + 'ba'"),
        format!("{letters} yield s[:i] + ('ab' if i < 1000 else 'aba') + s[i + 2:]"),
        "def moves(a: tuple[int, ...]): return [(a[0] + 1,) + a[1:]] if a and a[0] > 1000 else []".into(),
    ] {
        assert!(prover(&game(&text)).is_err_and(|why| why.to_string().contains("play ends")), "{text}");
    }
}

#[test]
fn a_false_claim_is_met_with_the_shortest_question_that_shows_it() {
    let (_, text) = games(GAMES).find(|game| game.0 == "each player cuts at a letter of their own").unwrap();
    let wrong = claiming(&game(text), Entry::Wins, "s.startswith('a') != (s.count('b') == 14)");
    let Err(Unproved::Stuck { near: Some(near), .. }) = by_automaton(&wrong) else { panic!("no question was named") };
    assert_eq!(near[0], Value::Str("b".repeat(14).as_str().into()));
}

#[test]
fn the_proof_lists_the_states_and_shows_a_move_of_each_kind() {
    let (_, text) = games(GAMES).next().unwrap();
    let proof = by_automaton(&game(text)).unwrap().unwrap();
    let text = proof.sections(&Budget::unlimited()).iter().join("\n");
    for part in ["which of 4 kinds", "`'ba'` is winning", "takes the losing `'baa'` to the winning `'aba'`", "Any move"]
    {
        assert!(text.contains(part), "{part}\n{text}");
    }
}

/// One or two rules that rewrite a few letters. Each shortens the string, or moves it back in the dictionary.
fn random_rules(rng: &mut fastrand::Rng) -> String {
    let word = |rng: &mut fastrand::Rng, length| (0..length).map(|_| ['a', 'b'][rng.usize(..2)]).collect::<String>();
    let places = ["range(len(s))", "range(len(s))", "range(min(len(s), 1))", "range(0, len(s), 2)"];
    let guards = ["True", "True", "True", "s[-1] == 'a'", "'b' not in s[:i]", "s[i:].count('a') % 2 == 0"];
    let misere = ["False", "False", "True"][rng.usize(..3)];
    let mut text = format!("MISERE = {misere}\ndef valid(s): return set(s) <= {{'a', 'b'}}\ndef moves(s: str):\n");
    for _ in 0..rng.usize(1..=2) {
        let length = rng.usize(1..=3);
        let (old, new) = (word(rng, length), word(rng, length));
        let new = if new < old { &new } else { &new[rng.usize(1..=length)..] };
        let rest = [format!("s[i + {length}:]"), format!("s[i + {length}:]"), "''".into()][rng.usize(..3)].clone();
        let (places, guard) = (places[rng.usize(..places.len())], guards[rng.usize(..guards.len())]);
        text += &format!("    for i in {places}:\n        if s[i:i + {length}] == '{old}' and {guard}:\n");
        text += &format!("            yield s[:i] + '{new}' + {rest}\n");
    }
    text
}

/// A claim that is refused comes with a question that refutes it, which is so only if the learnt law is true there.
#[test]
fn what_is_learnt_of_random_games_on_strings_agrees_with_search() {
    let quantities = ["len(s)", "s.count('a')", "s.count('b')", "s[1::2].count('b')", "s.find('b')"];
    let laws = quantities.iter().cartesian_product(["% 2 == 1", "% 2 == 0", "> 0"]).map(|(a, b)| format!("{a} {b}"));
    let laws = laws.map(|law| claiming(&game("def moves(s: str): return []"), Entry::Wins, &law));
    let mut laws = laws.map(|it| (Claim::read(&it, Entry::Wins).unwrap(), Search::new(&it))).collect_vec();
    let (mut accepted, mut refuted) = (0, 0);
    for seed in 0..rounds(60) {
        let text = random_rules(&mut fastrand::Rng::with_seed(seed));
        let (game, mut search) = (game(&text), Search::new(&game(&text)));
        let Ok(mut prover) = prover(&game) else { continue };
        for (claim, law) in &mut laws {
            match prover.prove_by_automaton(claim) {
                Ok(Some(proof)) => {
                    search.confirm(&proof, None);
                    for letters in rows(8, &['a', 'b']) {
                        let question = Position(vec![Value::Str(letters.into_iter().collect())]);
                        assert_eq!(law.machine.wins(&question), Ok(search.value(&question.into()) != 0), "{text}");
                    }
                    accepted += 1;
                }
                Err(Unproved::Stuck { near: Some(near), .. }) => {
                    assert_eq!(law.machine.wins(&near), Ok(search.value(&near.clone().into()) == 0), "{near}\n{text}");
                    refuted += 1;
                }
                _ => {}
            }
        }
    }
    assert!(accepted > 3 && refuted > 300, "{accepted} proved, {refuted} refuted");
}
