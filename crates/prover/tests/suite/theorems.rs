//! The textbook theorems and the traps.

use std::path::{Path, PathBuf};

use lastmove_automata::{Numeration, learn};
use lastmove_game::{Budget, Position, Sum, Value};
use lastmove_prover::{Claim, Unproved};
use lastmove_rules::{Entry, Game};

use crate::search::Search;
use crate::{claiming, game, prove, prover};

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/games").join(name)
}

/// A test game, with the expression under `key` in its description as a claim.
fn stated(folder: &Path, key: &str, entry: Entry) -> Option<Game> {
    let read = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    let about: serde_json::Value = serde_json::from_str(&read("about.json")).unwrap();
    Some(claiming(&game(&read("game.py")), entry, about[key].as_str()?))
}

#[test]
fn the_theorems_follow_from_the_rules_alone() {
    // Those two need a law about positions first.
    let later = ["dawsons_chess", "fibonacci_nim_opening"];
    for folder in folder("theorems").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        for (key, entry) in [("law", Entry::Wins), ("grundy", Entry::Grundy)] {
            if let Some(game) = stated(&folder, key, entry).filter(|_| !later.iter().any(|name| folder.ends_with(name)))
            {
                let proof = prove(&game, entry).unwrap_or_else(|why| panic!("{}: {why}", folder.display()));
                Search::new(&game).confirm(&proof, Some(entry));
            }
        }
    }
}

#[test]
fn no_trap_is_proved() {
    for folder in folder("traps").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let verdict = prove(&stated(&folder, "claim", Entry::Wins).unwrap(), Entry::Wins);
        assert!(matches!(verdict, Err(Unproved::Stuck { .. })), "{}", folder.display());
    }
}

#[test]
fn a_learnt_law_of_positions_proves_a_law_of_questions() {
    let game = stated(&folder("theorems/fibonacci_nim_opening"), "law", Entry::Wins).unwrap();
    let search = std::cell::RefCell::new(Search::new(&game));
    let wins = |words: &[i64]| search.borrow_mut().value(&Position::ints(words).into()) != 0;
    let learnt = learn(Numeration::Zeckendorf, 2, 9, wins).unwrap();
    let mut prover = prover(&game).unwrap();
    let theorem = prover.establish(&Claim::winning_set(&learnt)).unwrap();
    let proof = prover.conclude(&theorem, &Claim::read(&game, Entry::Wins).unwrap()).unwrap();
    search.into_inner().confirm(&proof, Some(Entry::Wins));
}

#[test]
fn a_certified_period_settles_claims() {
    let game = stated(&folder("theorems/dawsons_chess"), "law", Entry::Wins).unwrap();
    let mut search = Search::new(&game);
    let values: Vec<u32> = (0..52 + 34).map(|n| search.value(&Position::ints(&[n]).into()) as u32).collect();
    let mut prover = prover(&game).unwrap();
    prover.periodic(&values, 34, true, "By the theorem of Guy and Smith.").unwrap();
    search.confirm(&prover.prove(&Claim::read(&game, Entry::Wins).unwrap()).unwrap(), Some(Entry::Wins));
    let hasty = claiming(&game, Entry::Wins, "n not in (0, 14) and n % 34 not in (4, 8, 20, 24, 28)");
    let verdict = prover.prove(&Claim::read(&hasty, Entry::Wins).unwrap());
    assert_eq!(verdict.unwrap_err(), Unproved::Refuted(Position::ints(&[34])));
}

#[test]
fn far_positions_have_winning_moves() {
    const FAR: i64 = 1_000_000_000_000_000_000;
    let cases: [(&str, &[i64], &[i64]); 6] = [
        ("take_up_to_100", &[FAR], &[FAR - FAR % 101]),
        ("divisor_by_trial", &[FAR], &[FAR - 1]),
        ("subtract_nontrivial_divisor", &[FAR], &[FAR - 5]),
        ("take_at_most_half", &[FAR], &[(1 << 59) - 1]),
        ("nim_three_heaps", &[FAR, 5, 9], &[12, 5, 9]),
        ("wythoff", &[258_831_602_965_718_325, FAR], &[]),
    ];
    for (name, from, to) in cases {
        let game = stated(&folder(&format!("theorems/{name}")), "law", Entry::Wins).unwrap();
        let proof = prove(&game, Entry::Wins).unwrap();
        let after: Sum = proof.winning_move(&Position::ints(from).into(), &Budget::unlimited()).unwrap().unwrap();
        assert_eq!(Search::new(&game).machine.wins(&after[0]), Ok(false), "{name}");
        match to {
            [] => assert_eq!(after[0][0], Value::Int(from[0])),
            _ => assert_eq!(after[0], Position::ints(to), "{name}"),
        }
    }
}
