//! The cases of `values.txt`, which say what lastmove must compute even where there is no CPython to ask.

use std::process::Command;

use lastmove_game::{Budget, Position, Result, Value};
use lastmove_rules::Game;

struct Case {
    title: String,
    /// A game whose one move is the text of the value.
    source: String,
    expected: &'static str,
}

fn cases() -> impl Iterator<Item = Case> {
    include_str!("values.txt").split("\n=== ").skip(1).flat_map(|section| {
        let mut parts = section.split("\n--- ");
        let head = parts.next().unwrap();
        let (name, module) = head.split_once('\n').unwrap_or((head, ""));
        parts.map(move |line| {
            let (expression, expected) = line.trim().split_once(" ⇒ ").unwrap();
            let source = format!("{module}\ndef moves(_: str):\n    yield repr(({expression}))\n");
            Case { title: format!("{name}: {expression}"), source, expected }
        })
    })
}

fn value(source: &str) -> Result<String> {
    let mut machine = Game::from_text(source)?.machine(&Budget::unlimited())?;
    let (_, moves) = machine.moves(&Position(vec![Value::Str(String::new())]), 1)?;
    let Value::Str(text) = &moves[0].0[0][0] else { panic!("the field is a string") };
    Ok(text.clone())
}

#[test]
fn each_expression_has_its_value() {
    let complaint = |case: Case| {
        let message = case.expected.strip_prefix("raises: ").or(case.expected.strip_prefix("refused: "));
        match (value(&case.source), message) {
            (Ok(value), None) if value == case.expected => None,
            (Err(error), Some(message)) if error.to_string().contains(message) => None,
            (found, _) => Some(format!("{} gives {found:?}", case.title)),
        }
    };
    let complaints: Vec<_> = cases().filter_map(complaint).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

#[test]
#[ignore = "needs Python"]
fn the_values_are_those_of_cpython() {
    const PRINT_EACH: &str = r#"
import sys
for source in sys.argv[1:]:
    try:
        exec(source + "print(*moves(''))", {"__name__": "game"})
    except Exception:
        print("raises: ")
"#;
    let mut python = Command::new("python3");
    python.args(["-B", "-W", "ignore", "-c", PRINT_EACH]).args(cases().map(|case| case.source));
    let printed = python.env("PYTHONPATH", format!("{}/python", super::ROOT)).output().unwrap().stdout;
    let printed = String::from_utf8(printed).unwrap();
    assert_eq!(printed.lines().count(), cases().count());
    for (case, printed) in cases().zip(printed.lines()) {
        let agrees = match printed {
            "raises: " => case.expected.starts_with(printed),
            _ => case.expected == printed || case.expected.starts_with("refused: "),
        };
        assert!(agrees, "{} gives {printed}", case.title);
    }
}
