//! What a user is told about a file that is wrong. The cases are in `faults.txt`.

use lastmove_game::{Budget, Error, Position};
use lastmove_ir::Entry;
use lastmove_rules::{Game, Settings, Source};

fn report(text: &str) -> String {
    let run = || Game::from_text(text)?.machine(&Budget::new(None, 64 << 20))?.moves(&Position::ints(&[5]), 100);
    match run() {
        Err(Error::Rules(fault)) => {
            let underlined = &text[fault.span.start as usize..fault.span.end as usize];
            format!("[{}] {} ({})", underlined.escape_debug(), fault.message, fault.help.unwrap_or_default())
        }
        other => format!("{other:?}"),
    }
}

#[test]
fn each_fault_has_its_place_its_cause_and_its_help() {
    for case in include_str!("faults.txt").split("\n=== ").skip(1) {
        let (name, (text, expected)) =
            case.split_once('\n').map(|(name, rest)| (name, rest.split_once("--- ").unwrap())).unwrap();
        assert_eq!(report(text), expected.trim(), "{name}");
    }
}

#[test]
fn a_failure_shows_the_line_and_the_position() {
    let game = Game::from_text("def moves(a, b):\n    yield a // (b - 2), b\n").unwrap();
    let Err(Error::Rules(fault)) = game.machine(&Budget::unlimited()).unwrap().word_moves(&[7, 2], 9).map(drop) else {
        panic!()
    };
    let expected = "\
error: division by zero
 --> game.py:2:11
  |
2 |     yield a // (b - 2), b
  |           ^^^^^^^^^^^^
  |
  = note: while running moves(7, 2)";
    assert_eq!(game.source().render(&fault, false), expected);
}

#[test]
fn a_setting_must_name_a_constant_and_be_python() {
    let error = |name: &str, value: &str| {
        let settings = Settings { constants: vec![(name.into(), value.into())], misere: false };
        let source = Source::new("game.py", "LIMIT = 3\ndef moves(n):\n    yield n - LIMIT");
        Game::compile(source, &settings, &Budget::unlimited()).err().unwrap().to_string()
    };
    assert_eq!(error("LIMT", "4"), "the game has no constant `LIMT` to set");
    assert_eq!(error("LIMIT", "four"), "cannot set LIMIT: unknown name `four`");
    assert!(error("LIMIT", "(4").starts_with("cannot read the value for LIMIT"));
}

#[test]
fn a_setting_replaces_a_constant_in_whichever_branch_runs() {
    let settings = Settings { constants: vec![("K".into(), "4".into())], ..Settings::default() };
    let text = "if len(''):\n    K = 1\nelse:\n    K = 2\nK += 1\ndef moves(n):\n    yield n - K";
    let game = Game::compile(Source::new("game.py", text), &settings, &Budget::unlimited()).unwrap();
    assert_eq!(game.machine(&Budget::unlimited()).unwrap().word_moves(&[9], 9).unwrap().1, [4]);
}

#[test]
fn an_entry_is_the_def_that_ran_last() {
    let text = "def moves(n):\n    yield 1\nif len('a'):\n    def moves(a, b):\n        yield b, a\n\
                else:\n    def result(n):\n        return 'win'";
    let game = Game::from_text(text).unwrap();
    assert!(!game.has(Entry::Result));
    assert_eq!(game.machine(&Budget::unlimited()).unwrap().word_moves(&[1, 2], 9).unwrap().1, [2, 1]);
}

#[test]
fn an_outcome_is_no_answer_from_valid_wins_or_grundy() {
    let header = "from lastmove import *\nTABLE = [WIN, LOSE]\ndef moves(n):\n    return range(n)\n";
    for entry in [Entry::Valid, Entry::Wins, Entry::Grundy] {
        for body in ["return WIN if n % 2 else LOSE", "return DRAW", "return TABLE[n]", "yield n > 0"] {
            let text = format!("{header}def {}(n):\n    {body}", entry.name());
            let ask = || Game::from_text(&text)?.machine(&Budget::unlimited())?.ask_words(entry, &[1]);
            assert!(matches!(ask(), Err(Error::Rules(_))), "{text}");
        }
    }
    let game = Game::from_text(&format!("{header}def wins(n):\n    return TABLE[n] == WIN")).unwrap();
    let mut machine = game.machine(&Budget::unlimited()).unwrap();
    assert_eq!([0, 1].map(|n| machine.ask_words(Entry::Wins, &[n]).unwrap()), [1, 0]);
}
