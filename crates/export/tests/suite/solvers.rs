//! Programs that search, compared with what `judge` prints.

use std::path::Path;
use std::process::Command;

use lastmove_contest::{Case, Layout};
use lastmove_export::{Export, Language, Leeway, Reach, export, solver};
use lastmove_game::{Bounds, Budget, Position, notation};
use lastmove_laws::{Engine, Options};
use lastmove_rules::{Game, Settings, Source};
use lastmove_solve::{Questions, Region};

use crate::programs::{LANGUAGES, run};
use crate::{bounds, build, game};

/// Asserts that the program prints what search does, for every `stride`th of the smallest questions.
fn assert_agrees(game: &Game, language: Language, stride: usize) {
    let (layout, budget, folder) = (Layout::of(game).unwrap(), Budget::unlimited(), tempfile::tempdir().unwrap());
    let source = solver(game, language, &Reach::Untried("this is a test".into()));
    let source = source.unwrap_or_else(|error| panic!("{error}\n{}", game.source().text()));
    let solution = build(&source, language, folder.path());

    let mut engine = Engine::new(game, Options { search_only: true, ..Options::default() }, &budget).unwrap();
    let listing = Questions::smallest_first(game, &Region::from(Bounds::default()), &budget).unwrap().impatient();
    let count = if layout.holds_many() { 40 } else { 6 };
    let questions = listing.map_while(Result::ok).take(400).filter(|question| layout.fits(question));
    let questions: Vec<Position> = questions.step_by(stride).take(count).collect();
    for file in questions.chunks(if layout.holds_many() && layout.header.slots().count() < 2 { count } else { 1 }) {
        let mut printed = |(question, case)| layout.output(case, &engine.printed(question).unwrap().join("\n")) + "\n";
        let expected: String = file.iter().zip(1..).map(&mut printed).collect();
        let input = layout.write(&file.iter().cloned().map(Case::from).collect::<Vec<_>>());
        let ran = run(&solution, &input);
        let (output, errors) = (String::from_utf8_lossy(&ran.stdout), String::from_utf8_lossy(&ran.stderr));
        assert!(ran.status.success() && output == expected, "{source}\n{input}\n{expected}\n{output}\n{errors}");
    }
}

/// Each game of `games.py` prints all that can be asked, or many values that it has computed.
#[test]
#[ignore = "needs a C++ compiler and Python"]
fn every_kind_of_play_and_of_value_is_exported() {
    let (shared, games) = include_str!("games.py").split_once("# game\n").unwrap();
    for rules in games.split("# game\n") {
        let game = game(&format!("{shared}{rules}"));
        LANGUAGES.into_iter().for_each(|language| assert_agrees(&game, language, 1));
    }
}

fn compiled(text: &str, settings: &Settings) -> Game {
    Game::compile(Source::new("game.py", text), settings, &Budget::unlimited()).unwrap()
}

#[test]
#[ignore = "needs a C++ compiler and Python"]
fn a_solver_obeys_what_is_set_from_outside() {
    let moves = "from lastmove import *\ndef moves(n):\n    return range(max(n - 3, 0), n)\n";
    let misere = Settings { misere: true, ..Settings::default() };
    let unmentioned = Settings { constants: vec![("MISERE".into(), "True".into())], misere: false };
    let games = [
        ("def result(n):\n    return LOSE if n == 0 else WIN if n == 6 else DRAW if n == 20 else None", &misere),
        ("MISERE, K = False, 3\ndef result(n):\n    return (WIN if MISERE else LOSE) if n == K else None", &misere),
        ("", &unmentioned),
    ];
    for (rules, settings) in games {
        let game = compiled(&format!("{moves}{rules}"), settings);
        LANGUAGES.into_iter().for_each(|language| assert_agrees(&game, language, 1));
    }
}

#[test]
#[ignore = "needs a C++ compiler and Python"]
fn a_law_answers_a_misere_answer() {
    let text = "from lastmove import solve\ndef moves(n):\n    return range(max(n - 3, 0), n)\n\
                def answer(n):\n    return f'{solve().wins}!'";
    let (game, folder) =
        (compiled(text, &Settings { misere: true, ..Settings::default() }), tempfile::tempdir().unwrap());
    for language in LANGUAGES {
        let exported = export(&game, language, &Bounds::default(), Leeway::default(), &Budget::unlimited());
        let Ok(Export::Law(source)) = exported else { panic!("{exported:?}") };
        assert_eq!(run(&build(&source, language, folder.path()), "3 0 1 4").stdout, b"True!\nFalse!\nTrue!\n");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_name_for_an_annotation_does_no_harm() {
    let text = "from typing import Annotated\nfrom lastmove import Graph, Permutation, Vertex, With\n\
                Edges = Annotated[Graph[tuple[int, int, int]], With(connected=True)]\n\
                Order = Annotated[Permutation, With(first=0)]\nSTEPS = list(range(1, 3))\n\
                def start(n, edges: Edges, order: Order, v: Vertex):\n    return n + len(order)\n\
                def moves(n):\n    return [n - k for k in STEPS if k <= n]";
    assert_agrees(&game(text), Language::Python, 1);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_solver_has_wide_integers_where_they_are_seen_to_be_needed() {
    let folder = tempfile::tempdir().unwrap();
    // An `answer` that asks for a remoteness rules out a law.
    let with_step = |module: &str, step: &str| {
        game(&format!(
            "from lastmove import solve\n{module}\ndef moves(n):\n    return [n - 1 - {step} % 7 % n] if n else []\n\
             def answer(n):\n    return solve().remoteness"
        ))
    };
    assert_agrees(&with_step("POWERS = [3 ** k for k in range(60)]", "POWERS[-1 - n % 60]"), Language::Cpp, 1);

    let game = with_step("", "n ** 9");
    let mut engine = Engine::new(&game, Options::default(), &Budget::unlimited()).unwrap();
    let expected = engine.printed(&Position::ints(&[900])).unwrap().join("") + "\n";
    for (most, is_wide) in [(100, false), (1000, true)] {
        let bounds = bounds(&game, &[("n", 0..=most)]);
        let exported = export(&game, Language::Cpp, &bounds, Leeway::default(), &Budget::unlimited());
        let Ok(Export::Solver(source, _)) = exported else { panic!("{exported:?}") };
        let ran = run(&build(&source, Language::Cpp, folder.path()), "1 900");
        assert_eq!(ran.stdout == expected.as_bytes(), is_wide, "{ran:?}");
        assert_eq!(String::from_utf8_lossy(&ran.stderr).contains("too large"), !is_wide);
    }
}

/// Compiling is what takes the time, so only some of the C++ is run.
#[test]
#[ignore = "needs a C++ compiler and Python"]
fn the_contest_games_search_as_judge_does() {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/games/contests").read_dir().unwrap();
    let mut files: Vec<_> = folders.map(|folder| folder.unwrap().path().join("game.py")).collect();
    files.sort();
    let mut refused = Vec::new();
    for (at, file) in files.iter().filter(|file| file.exists()).enumerate() {
        let game = Game::compile(Source::read(file).unwrap(), &Settings::default(), &Budget::unlimited()).unwrap();
        for language in LANGUAGES {
            match solver(&game, language, &Reach::Untried("this is a test".into())) {
                Ok(_) if language == Language::Python || at % 6 == 0 => assert_agrees(&game, language, 3),
                Ok(_) => {}
                Err(error) => refused.push(format!("{}: {error}", file.display())),
            }
        }
    }
    // A few use `groupby`, store an endless generator or pop from a set.
    assert!(10 * refused.len() <= files.len(), "{refused:#?}");
}

/// The programs are those that the compiler is tested with. Most hold something that C++ refuses.
#[test]
#[ignore = "needs a C++ compiler and Python"]
fn a_random_program_prints_what_judge_does_or_stops() {
    let (folder, budget, mut agreed) = (tempfile::tempdir().unwrap(), Budget::unlimited(), 0);
    for seed in 0..16 {
        let written = Command::new("python3")
            .args(["-B", "-c", &format!("import programs; print(programs.answering({seed}))")])
            .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../rules/tests/suite/cpython"))
            .output();
        let game = Game::from_text(&String::from_utf8(written.unwrap().stdout).unwrap()).unwrap();
        let Ok(source) = solver(&game, Language::Cpp, &Reach::Untried("this is a test".into())) else { continue };
        let (solution, layout) = (build(&source, Language::Cpp, folder.path()), Layout::of(&game).unwrap());
        let mut engine = Engine::new(&game, Options { search_only: true, ..Options::default() }, &budget).unwrap();
        for question in ["0, 'a', ()", "3, 'abba', (2, 0, 1)", "-2, 'b_a1', (5, 5, -1, 300)"] {
            let question = notation::position(question, game.question()).unwrap();
            let Ok(expected) = engine.printed(&question) else { continue };
            let ran = run(&solution, &layout.write(&[Case::from(question.clone())]));
            let (output, errors) = (String::from_utf8_lossy(&ran.stdout), String::from_utf8_lossy(&ran.stderr));
            assert!(!errors.contains("runtime error"), "seed {seed} at {question}: {errors}");
            if ran.status.success() {
                assert_eq!(output, expected.join("\n") + "\n", "seed {seed} at {question}");
                agreed += u32::from(expected.len() > 1);
            }
        }
    }
    assert!(agreed >= 9, "only {agreed} answers were compared");
}
