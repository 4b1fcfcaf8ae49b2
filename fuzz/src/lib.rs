//! Properties that must hold for any bytes. Each is a fuzz target, and `inputs/NAME/` holds inputs worth keeping.
//!
//! With `cargo install --locked cargo-fuzz`, and a folder of game files, positions or judge input to start from:
//!
//! ```sh
//! cargo fuzz run --sanitizer none --features libfuzzer any_text_runs_or_is_refused FOLDER
//! ```

use std::sync::LazyLock;
use std::time::Duration;

use lastmove_contest::layout::Format;
use lastmove_contest::{Layout, Reading, judge};
use lastmove_game::{Budget, Error, Field, Kind, Position, Result, Tree, Value, notation};
use lastmove_laws::{Engine, Options};
use lastmove_rules::{Game, Settings, Source};

fn example(kind: &Kind) -> Value {
    match kind {
        Kind::Int => Value::Int(5),
        Kind::Bool => Value::Bool(true),
        Kind::Str => Value::Str("ab.1a".into()),
        Kind::Sequence(item) => Value::Tuple(vec![example(item); 2]),
        Kind::Record(items) => Value::Tuple(items.iter().map(example).collect()),
        Kind::Set(member) => Value::set(vec![example(member)]),
        Kind::Heaps => Value::ints([1, 2, 4]),
        Kind::Tree => Value::Tree(Tree::from_parents(vec![0, 0, 0, 1], None)),
    }
}

fn play(source: &Source, budget: &Budget) -> Result<()> {
    let game = Game::compile(source.clone(), &Settings::default(), budget)?;
    let mut machine = game.machine(budget)?;
    let question = Position(game.question().iter().map(|field| example(&field.kind)).collect());
    let mut waiting = machine.start(&question)?.0;
    for _ in 0..8 {
        let Some(position) = waiting.pop() else { break };
        let key = machine.key(&position)?;
        assert_eq!(machine.position(&key)?, position);
        machine.key_moves(&key, 20)?;
        waiting.extend(machine.moves(&position, 20)?.1.into_iter().flat_map(|sum| sum.0));
    }
    machine.valid(&question).and_then(|_| machine.wins(&question)).map(drop)
}

/// Fields called `a`, `b` and so on.
fn lettered(kinds: Vec<Kind>) -> Vec<Field> {
    kinds.into_iter().zip('a'..).map(|(kind, name)| Field { name: name.into(), kind }).collect()
}

/// A game file compiles and runs, or gets a message that can be shown. The code generator itself never fails.
pub fn any_text_runs_or_is_refused(data: &[u8]) {
    let source = Source::new("game.py", &String::from_utf8_lossy(data));
    if let Err(Error::Rules(fault)) = play(&source, &Budget::new(Some(Duration::from_millis(200)), 8 << 20)) {
        let message = source.render(&fault, false);
        assert!(!fault.message.starts_with("cannot generate machine code"), "{message}");
    }
}

/// Whatever reads as a position prints as text that reads as the same one.
pub fn positions_read_back(data: &[u8]) {
    let pairs = || Box::new(Kind::Record(vec![Kind::Int, Kind::Str]));
    let shapes = [
        vec![Kind::Int],
        vec![Kind::Int, Kind::Int, Kind::Bool],
        vec![Kind::Heaps, Kind::Int],
        vec![Kind::Str],
        vec![Kind::Tree],
        vec![Kind::Sequence(pairs()), Kind::Set(pairs())],
    ];
    for fields in shapes.map(lettered) {
        if let Ok(position) = notation::position(&String::from_utf8_lossy(data), &fields) {
            assert_eq!(notation::position(&position.to_string(), &fields), Ok(position));
        }
    }
}

/// A judge's input is answered or refused, and in the same way whether it is read whole or typed.
pub fn judges_answer_or_refuse(data: &[u8]) {
    static GAMES: LazyLock<Vec<Game>> = LazyLock::new(|| {
        let games = [
            ("n", "n % 2", ""),
            ("t: Tree", "t.degree(t.root) < 2", ""),
            ("s: str, k", "len(s) > k", "INPUT = '{len(s)} {k}\\n{s}'"),
            ("a: tuple[tuple[int, int], ...], h: Heaps", "len(a) > len(h)", "TEST_COUNT = False"),
            ("a, b", "a < b", "UNTIL = '0 0'\nOUTPUT = 'Case #{case}: {answer}'"),
            ("g: tuple[str, ...], k", "len(g) > k", "HEADER = '{cases} {k}'\nINPUT = '{n} {m}\\n{g:n,m}'"),
            (
                "a: tuple[int, ...], g: tuple[tuple[int, ...], ...], t: Tree",
                "len(a) > len(g)",
                "HEADER = '{a}'\nINPUT = '{n} {g:n - 1,sum(a) // n} {t:2 ** n % 7}'\nUNTIL = 'END'",
            ),
        ];
        let text = |(fields, law, layout)| {
            // The law must be true, or `judge` would refuse it before it read much.
            let rules = format!("def moves({fields}): pass\ndef result({fields}): return WIN if {law} else LOSE");
            format!("from lastmove import *\n{layout}\n{rules}\ndef wins({fields}): return {law}")
        };
        games.map(|game| Game::from_text(&text(game)).expect("these games are valid")).into()
    });
    for game in GAMES.iter() {
        let answers = |typed| {
            let budget = Budget::new(None, 64 << 20);
            let mut engine = Engine::new(game, Options { trust: true, ..Options::default() }, &budget)?;
            let mut output = Vec::new();
            judge(&mut engine, &Layout::of(game)?, data, Reading { threads: 1, typed }, |lines| {
                output.extend_from_slice(lines);
                Ok::<(), Error>(())
            })
            .map(|_| output)
        };
        if let Ok(whole) = answers(false) {
            assert_eq!(answers(true), Ok(whole));
        }
    }
}

/// Any `INPUT|input|HEADER|UNTIL|OUTPUT` is refused, or is a layout to which the input's line breaks do not matter.
pub fn layouts_read_or_refuse(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let part = |at| text.split('|').nth(at);
    let input = part(1).unwrap_or_default();
    let (header, until, output) = (part(2), part(3).filter(|until| !until.is_empty()), part(4));
    let format = Format { input: part(0), header, until, output, ..Format::default() };

    let row = |item| Kind::Sequence(Box::new(item));
    let shapes = [
        vec![row(Kind::Int)],
        vec![row(row(Kind::Int)), Kind::Int],
        vec![row(Kind::Str), Kind::Bool],
        vec![Kind::Tree, Kind::Heaps],
        vec![Kind::Str, Kind::Set(Box::new(Kind::Record(vec![Kind::Int, Kind::Str])))],
    ];
    for fields in shapes.map(lettered) {
        let Ok(layout) = Layout::new(&fields, format) else { continue };
        let read = |input: &str| layout.read(input.as_bytes(), &Budget::new(None, 64 << 20)).ok();
        assert_eq!(read(input), read(&input.replace(' ', "\r\n")));
        layout.output(1, "First");
    }
}

#[test]
fn the_kept_inputs_pass() {
    let targets = [
        ("any_text_runs_or_is_refused", any_text_runs_or_is_refused as fn(&[u8])),
        ("positions_read_back", positions_read_back),
        ("judges_answer_or_refuse", judges_answer_or_refuse),
        ("layouts_read_or_refuse", layouts_read_or_refuse),
    ];
    for (name, target) in targets {
        for input in std::fs::read_dir(format!("{}/inputs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
            target(&std::fs::read(input.unwrap().path()).unwrap());
        }
    }
}
