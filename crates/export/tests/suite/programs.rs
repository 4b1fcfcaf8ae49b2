//! Programs that apply a law, compared with the law as lastmove compiles it and with search.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Output};

use fastrand::Rng;
use itertools::Itertools;
use lastmove_contest::{Case, Effort, Layout, Order, Package, Solution, Suite, stress};
use lastmove_export::{Claim, Export, Language, Leeway, export, program};
use lastmove_game::{Budget, Error, Kind, Outcome, Position, Tree, Value, notation};
use lastmove_laws::{Evidence, Subject};
use lastmove_rules::{Game, Settings, Source, catalog};

use crate::{bounds, build, engine, game};

pub const LANGUAGES: [Language; 2] = [Language::Cpp, Language::Python];

/// The program for the game's own `wins`, true or not.
fn translated(game: &Game, language: Language) -> Result<String, String> {
    let evidence = Evidence { proved: false, extent: None, sections: Vec::new() };
    let claim = Claim { subject: Subject::WINS, source: None, evidence, omits_negatives: false };
    program(game, &claim, language, &bounds(game, &[]), &Budget::unlimited()).map_err(|error| error.to_string())
}

/// What `solution` makes of `input`.
pub fn run(solution: &Solution, input: &str) -> Output {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).and_then(|()| file.rewind()).unwrap();
    Command::new(&solution.program).args(&solution.arguments).stdin(file).output().unwrap()
}

/// Asserts that `solution` gives these answers.
fn assert_answers(solution: &Solution, game: &Game, answers: &[(Position, Outcome)], source: &str) {
    let layout = Layout::of(game).unwrap();
    let answers = answers.iter().filter(|(question, _)| layout.fits(question)).collect_vec();
    for file in answers.chunks(if layout.holds_many() { usize::MAX } else { 1 }) {
        let cases =
            file.iter().zip(0..).map(|((question, _), seed)| Case { question: question.clone(), shuffle: Some(seed) });
        let ran = run(solution, &layout.write(&cases.collect_vec()));
        assert!(ran.status.success(), "{}\n{source}", String::from_utf8_lossy(&ran.stderr));
        let output = String::from_utf8(ran.stdout).unwrap();
        for ((question, outcome), line) in file.iter().zip_eq(output.lines()) {
            assert_eq!(line, game.player(*outcome), "{question}\n{source}");
        }
    }
}

#[test]
fn the_founding_games_export_as_a_person_would_write_them() {
    let exported = |name, language| match export(
        &game(name),
        language,
        &bounds(&game(name), &[]),
        Leeway::default(),
        &Budget::unlimited(),
    ) {
        Ok(Export::Law(program)) => program,
        other => panic!("{other:?}"),
    };
    let cpp = exported("divisor", Language::Cpp);
    assert!(
        cpp.contains("using Int = long long;\n") && cpp.contains("    return n % 2 == 0;\n") && cpp.contains("proved"),
        "{cpp}"
    );
    assert!(cpp.lines().take_while(|line| !line.starts_with("#include")).all(|line| line.starts_with("//")), "{cpp}");
    assert!(exported("leaves", Language::Cpp).contains("return tree.degree[tree.root] <= 1 || tree.size % 2 == 0;"));
    assert!(!exported("leaves", Language::Python).contains("lastmove import"));
}

#[test]
fn integers_are_as_wide_as_the_law_and_the_ranges_need() {
    let game = game("wythoff");
    for (most, int) in [(1 << 30, "using Int = long long;"), (1 << 60, "struct Int {"), (i64::MAX, "struct Int {")] {
        let bounds = bounds(&game, &[("a", 0..=most), ("b", 0..=most)]);
        let exported = export(&game, Language::Cpp, &bounds, Leeway::default(), &Budget::unlimited());
        assert!(matches!(&exported, Ok(Export::Law(program)) if program.contains(int)), "{exported:?}");
    }
}

#[test]
fn all_that_cpp_lacks_is_refused_in_one_run() {
    let game = game("def moves(n):\n    return []\ndef wins(n):\n    a = str(n / 2)\n    return a == 'é'\n");
    let evidence = Evidence { proved: false, extent: None, sections: Vec::new() };
    let claim = Claim { subject: Subject::WINS, source: None, evidence, omits_negatives: false };
    let written = program(&game, &claim, Language::Cpp, &bounds(&game, &[]), &Budget::unlimited());
    let Err(Error::Rules(fault)) = written else { panic!("{written:?}") };
    assert!(fault.message.contains("float") && fault.others[0].message.contains("ASCII"), "{fault:?}");
    assert_eq!([fault.span, fault.others[0].span].map(|span| game.source().line(span)), [4, 5]);
    assert!(translated(&game, Language::Python).is_ok());
}

fn random(kind: &Kind, rng: &mut Rng) -> Value {
    let len = rng.usize(1..7);
    match kind {
        Kind::Int => Value::Int(match rng.u8(..8) {
            0 => [i64::MIN, i64::MAX, i64::MIN + 1, 1 << 62][rng.usize(..4)],
            1..4 => rng.i64(..) >> rng.u8(..64),
            _ => rng.i64(-20..20),
        }),
        Kind::Bool => Value::Bool(rng.bool()),
        Kind::Str => Value::Str((0..len).map(|_| ['a', 'b', '7', '\\'][rng.usize(..4)]).collect()),
        Kind::Sequence(item) => Value::Tuple((0..len).map(|_| random(item, rng)).collect()),
        Kind::Set(item) => Value::set((0..len).map(|_| random(item, rng)).collect()),
        Kind::Heaps => Value::Tuple((0..len).map(|_| random(&Kind::Int, rng)).sorted().collect()),
        Kind::Record(kinds) => Value::Tuple(kinds.iter().map(|kind| random(kind, rng)).collect()),
        Kind::Tree => Value::Tree(Tree::from_parents((0..rng.u32(1..14)).map(|v| rng.u32(..v.max(1))).collect(), None)),
    }
}

/// The game of no moves in which every question is valid, with this law.
fn game_with(law: &str) -> Game {
    let fields = law.split_once("def wins(").unwrap().1.split_once("):\n").unwrap().0;
    game(&format!("{law}\ndef moves({fields}):\n    return []\ndef valid({fields}):\n    return True\n"))
}

/// Random questions, and what the compiled law says of them.
fn answers(game: &Game, rng: &mut Rng) -> Vec<(Position, Outcome)> {
    let mut machine = game.machine(&Budget::unlimited()).unwrap();
    let questions = (0..400).map(|_| Position(game.question().iter().map(|field| random(&field.kind, rng)).collect()));
    questions.filter_map(|question| machine.wins(&question).ok().map(|wins| (question, Outcome::of(wins)))).collect()
}

/// Each law of `laws.py` mixes many values into its answer, so a slip in any of them shows.
#[test]
#[ignore = "needs a C++ compiler and Python"]
fn exports_compute_what_the_compiled_law_does() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(1));
    let (shared, laws) = include_str!("laws.py").split_once("# law\n").unwrap();
    for law in laws.split("# law\n") {
        let game = game_with(&format!("{shared}{law}"));
        let answers = answers(&game, &mut rng);
        let wins = answers.iter().filter(|(_, outcome)| *outcome == Outcome::Win).count();
        assert!(wins >= 20 && answers.len() - wins >= 20, "{wins} of {}: {law}", answers.len());
        for language in LANGUAGES {
            let source = translated(&game, language).unwrap_or_else(|error| panic!("{error}\n{law}"));
            assert_answers(&build(&source, language, folder.path()), &game, &answers, &source);
        }
    }
}

#[test]
#[ignore = "needs a C++ compiler and Python"]
fn a_law_is_exported_rightly_or_refused() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(1));
    let (shared, laws) = include_str!("pitfalls.py").split_once("# refused in ").unwrap();
    for (heading, law) in laws.split("# refused in ").filter_map(|law| law.split_once('\n')) {
        let game = game_with(&format!("{shared}{law}"));
        let answers = answers(&game, &mut rng);
        assert!(answers.len() >= 20, "{law}");
        for (language, name) in LANGUAGES.into_iter().zip(["C++", "Python"]) {
            match (translated(&game, language), heading.split_once(": ").filter(|(names, _)| names.contains(name))) {
                (Ok(source), None) => {
                    assert_answers(&build(&source, language, folder.path()), &game, &answers, &source)
                }
                (Err(error), Some((_, cause))) if error.contains(cause) => {}
                (result, _) => panic!("{heading}\n{law}\n{}", result.unwrap_or_else(|error| error)),
            }
        }
    }
}

#[test]
#[ignore = "needs a C++ compiler and Python"]
fn a_program_stops_at_an_input_that_its_law_does_not_speak_of() {
    let folder = tempfile::tempdir().unwrap();
    // The first law is proved by a period, and the second has no `valid`.
    let games = [
        game(
            "def valid(n):\n    return n >= -9\ndef moves(n):\n    return [n - k for k in (2, 5, 7, 30, 41) if k <= n]",
        ),
        game("def moves(n):\n    yield from range(max(n - 3, 0), n)"),
    ];
    for (game, language) in games.iter().cartesian_product(LANGUAGES) {
        let exported = |ranges| export(game, language, &bounds(game, ranges), Leeway::default(), &Budget::unlimited());
        assert!(matches!(exported(&[("n", -5..=5)]), Ok(Export::Solver(..))));
        let evidence = Evidence { proved: true, extent: None, sections: Vec::new() };
        let claim = Claim { subject: Subject::WINS, source: None, evidence, omits_negatives: true };
        let refused = program(game, &claim, language, &bounds(game, &[("n", -5..=5)]), &Budget::unlimited());
        assert!(refused.unwrap_err().to_string().contains("from 0"));
        let Ok(Export::Law(source)) = exported(&[]) else { panic!("this game has a law") };
        let solution = build(&source, language, folder.path());
        assert_eq!(run(&solution, "1 2").stdout, b"First\n");
        assert!(!run(&solution, "1 -1").status.success());
    }
    let source = translated(&game_with("def wins(s: str):\n    return len(s) == 1\n"), Language::Cpp).unwrap();
    assert!(!run(&build(&source, Language::Cpp, folder.path()), "1 é").status.success());
}

/// Take up to three stones, with an `answer` that prints this.
fn answering(printed: &str) -> Game {
    game(&format!(
        "from lastmove import solve\ndef moves(n):\n    yield from range(max(n - 3, 0), n)\n\
         def answer(n):\n    return {printed}"
    ))
}

#[test]
#[ignore = "needs a C++ compiler and Python"]
fn a_law_answers_the_solve_in_an_answer() {
    let (folder, game) = (tempfile::tempdir().unwrap(), answering("f'{n} wins' if solve().wins else solve().outcome"));
    for language in LANGUAGES {
        let exported = export(&game, language, &bounds(&game, &[]), Leeway::default(), &Budget::unlimited());
        let Ok(Export::Law(source)) = exported else { panic!("{exported:?}") };
        let solution = build(&source, language, folder.path());
        assert_eq!(run(&solution, "2 1000000000000000000 1000000000001").stdout, b"loss\n1000000000001 wins\n");
        assert!(!run(&solution, "1 -1").status.success());
    }
}

#[test]
fn a_law_does_not_stand_in_where_an_answer_asks_for_more() {
    for printed in ["f'{solve().remoteness} moves'", "f'{solve(n + 1).wins}'", "f'{solve().wins} {list(moves(n))}'"] {
        let game = answering(printed);
        let exported = export(&game, Language::Python, &bounds(&game, &[]), Leeway::default(), &Budget::unlimited());
        assert!(matches!(exported, Ok(Export::Solver(..))), "{printed}: {exported:?}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_recursive_law_that_fails_makes_the_program_fail() {
    let game = game_with("def wins(n):\n    return 1 // n > 0 if n < 2 else wins(n - 2)\n");
    let folder = tempfile::tempdir().unwrap();
    let solution = build(&translated(&game, Language::Python).unwrap(), Language::Python, folder.path());
    let (deep, failed) = (run(&solution, "1 100001"), run(&solution, "1 4"));
    assert_eq!((deep.status.code(), &deep.stdout[..]), (Some(0), &b"First\n"[..]));
    assert_eq!(failed.status.code(), Some(1));
}

#[test]
#[ignore = "needs a C++ compiler and Python"]
fn every_layout_is_read_and_printed_as_judge_does() {
    let layouts = [
        ("HEADER = '{cases} {k}'\nOUTPUT = 'Case #{case}: {answer}'", "n, k", "(n + k) % 2", "2 3\n4\n5\n"),
        ("HEADER = '{a} {cases}'", "a: Heaps, n", "n in a", "2 9 4 3\n4 5 9\n"),
        ("HEADER = '{k}'\nOUTPUT = '{case}\"{{\\n{answer}'", "n, k", "n > k", "2 3"),
        ("UNTIL = '0 0'\nOUTPUT = '{case}. {answer}'", "a, b", "a < b", "0 1\n1 0\n0 0\n"),
        ("UNTIL = '0 0'\nINPUT = '{a} {b} {c}'", "a, b, c", "a > b", "0 1 1\n1 0 0"),
        ("UNTIL = ''", "s: str", "len(s) > 1", "ab\nc\n\n"),
        ("INPUT = '{n} {m} {spare} {g:n,m}'", "g: tuple[str, ...]", "g[-1][-1] == 'x'", "2\n2 1 0 a x\n1 3 0 xxa"),
        (
            "INPUT = '{len} {g:len,1 << len - 1} {a:len(g[0]) * (len + 1) // 2 % 5} {s:(sum(a) - a[-1] << 1 >> 1 | 8) & 7 ^ 0}'",
            "g: tuple[tuple[int, ...], ...], a: tuple[int, ...], s: str",
            "s == 'abc'",
            "2\n2 1 2 3 4 1 2 9 abc\n1 7 5",
        ),
        (
            "INPUT = '{a:2} {t:max(a)} {s:min(len(t), abs(min(a) - 3), 9)}'",
            "a: Heaps, t: Tree, s: str",
            "t.degree(t.root) == len(s)",
            "2\n3 1 1 2 1 3 ab\n1 3 1 2 2 3 ab",
        ),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (settings, fields, law, input) in layouts {
        let game = game_with(&format!("from lastmove import *\n{settings}\ndef wins({fields}):\n    return {law}\n"));
        let (layout, mut machine) = (Layout::of(&game).unwrap(), game.machine(&Budget::unlimited()).unwrap());
        let questions = layout.read(input.as_bytes(), &Budget::unlimited()).unwrap();
        let line = |(question, case)| layout.output(case, game.player(Outcome::of(machine.wins(question).unwrap())));
        let expected = questions.iter().zip(1..).map(line).join("\n") + "\n";
        for language in LANGUAGES {
            let source = translated(&game, language).unwrap();
            let ran = run(&build(&source, language, folder.path()), input);
            assert!(ran.status.success() && ran.stdout == expected.as_bytes(), "{ran:?}\n{source}");
        }
    }
}

#[test]
fn a_law_that_uses_the_board_is_refused() {
    let exported = |module: &str, store: &str| {
        let rules = format!("{module}\ndef start(n):\n    {store}\n    return n\ndef moves(n): return []\n");
        translated(&game(&format!("{rules}def wins(n):\n    return n in kept\n")), Language::Python)
    };
    for store in ["kept.append(n)", "global kept; kept = [n]"] {
        assert!(exported("kept = []", store).unwrap_err().contains("`wins` uses `kept`"), "{store}");
    }
    assert!(exported("kept = []\nfor i in range(5): kept.append(i)", "global last; last = kept[-1]").is_ok());
}

#[test]
fn a_long_chain_of_or_stays_short() {
    let chain = (2..60).map(|divisor| format!("n % {divisor}")).join(" or ");
    assert!(
        translated(&game_with(&format!("def wins(n):\n    return {chain}\n")), Language::Cpp).unwrap().len() < 9000
    );
}

#[test]
#[ignore = "needs a C++ compiler and Python"]
fn names_and_docstrings_stay_text_and_constants_can_be_set() {
    let text = r#"
"""coding: utf-7 */ ends in a backslash \\"""
PLAYERS = ('say "hi" \\n ??/', "it's 100% {é}\\")
TEST_COUNT = False
K, SPARE = 1, [0]
MODULUS = 0
MODULUS += K
def moves(long):
    yield from range(max(long - K, 0), long)
def wins(long):
    return long % MODULUS != SPARE[0]
"#;
    let settings =
        Settings { constants: vec![("K".into(), "4".into()), ("MODULUS".into(), "1".into())], misere: false };
    let game = Game::compile(Source::new("names.py", text), &settings, &Budget::unlimited()).unwrap();
    let (folder, answers) = (tempfile::tempdir().unwrap(), [4, 5].map(|n| (Position::ints(&[n]), Outcome::of(n == 4))));
    for language in LANGUAGES {
        let source = translated(&game, language).unwrap();
        assert_answers(&build(&source, language, folder.path()), &game, &answers, &source);
    }
}

/// Exports the game, if its law is proved, and stresses the programs up to 64 bits. Returns whether it was.
fn stress_exports(source: Source, far: &[(String, String)]) -> bool {
    let game = Game::compile(source, &Settings::default(), &Budget::unlimited()).unwrap();
    let outcome = |name: &str| Outcome::of(name == Outcome::Win.name());
    let far = far
        .iter()
        .map(|(text, name)| (notation::position(text, game.question()).unwrap(), outcome(name)))
        .collect_vec();
    let integers = game.question().iter().filter(|field| !matches!(field.kind, Kind::Str | Kind::Tree | Kind::Bool));
    let ranges = integers.map(|field| (field.name.as_str(), 0..=i64::MAX)).collect_vec();
    let folder = tempfile::tempdir().unwrap();
    for language in LANGUAGES {
        let exported = export(&game, language, &bounds(&game, &[]), Leeway::default(), &Budget::unlimited());
        let Export::Law(source) = exported.unwrap_or_else(|error| panic!("{}: {error}", game.source().name())) else {
            return false;
        };
        let solution = build(&source, language, folder.path());
        assert_answers(&solution, &game, &far, &source);
        let effort = Effort { runs: 6, cases: 200, seed: 1 };
        let report =
            stress(&mut engine(&game), &Layout::of(&game).unwrap(), &bounds(&game, &ranges), &solution, effort)
                .unwrap();
        assert!(report.failure.is_none(), "{:?}\n{source}", report.failure);
    }
    true
}

#[test]
#[ignore = "needs a C++ compiler and Python"]
fn every_proved_built_in_exports() {
    let stated = catalog::BUILT_INS.iter().filter(|built_in| !built_in.proved.is_empty()).map(|built_in| built_in.name);
    for name in stated.chain(["misere-nim", "kayles", "dawsons-chess", "0.77", "0.45", "subtract:2,5,7"]) {
        assert!(stress_exports(catalog::named(name).unwrap(), &[]), "{name}");
    }
}

/// The test games outside `theorems` whose laws are proved. They are listed, as `find` is slow to give up on the others.
const ALSO_PROVED: [&str; 12] = [
    "corpus/delete_inner_letter_no_equal_neighbours",
    "corpus/fibonacci_nim",
    "corpus/green_hackenbush",
    "corpus/kayles",
    "corpus/laskers_nim",
    "corpus/misere_nim",
    "corpus/moores_nim",
    "corpus/staircase_nim",
    "corpus/step_one_two_or_k",
    "corpus/subtract_own_digit",
    "corpus/subtract_prime_or_one",
    "semantics/min_max_first_of_ties",
];

#[test]
#[ignore = "needs a C++ compiler and Python"]
fn every_proved_test_game_exports() {
    let games = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/games");
    let theorems = games.join("theorems").read_dir().unwrap().map(|folder| folder.unwrap().path());
    for folder in theorems.chain(ALSO_PROVED.map(|name| games.join(name))) {
        let about: serde_json::Value =
            serde_json::from_slice(&std::fs::read(folder.join("about.json")).unwrap()).unwrap();
        let far: Vec<(String, String)> = serde_json::from_value(about["far"].clone()).unwrap();
        let is_proved = stress_exports(Source::read(&folder.join("game.py")).unwrap(), &far);
        // `find` gives search a share of the clock, so a busy machine can miss one of the harder laws.
        assert!(is_proved || !folder.starts_with(games.join("theorems")), "{}", folder.display());
    }
}

#[test]
#[ignore = "needs a C++ compiler and online-judge-tools"]
fn oj_accepts_the_export_and_rejects_a_wrong_solution() {
    let (folder, game) = (tempfile::tempdir().unwrap(), game("leaves"));
    let (layout, order) = (Layout::of(&game).unwrap(), Order { tests: 20, cases: 10, seed: 1 });
    let suite = Suite::generate(&mut engine(&game), &layout, &bounds(&game, &[]), order).unwrap();
    let tests = folder.path().join("test");
    std::fs::create_dir(&tests).unwrap();
    suite.files(Package::Oj).into_iter().for_each(|(path, text)| std::fs::write(tests.join(path), text).unwrap());
    let Ok(Export::Law(right)) =
        export(&game, Language::Cpp, &bounds(&game, &[]), Leeway::default(), &Budget::unlimited())
    else {
        panic!()
    };
    // The `oj` command asks a website for its latest version first, so its `test` is called directly.
    let script =
        "import sys, logging; from onlinejudge_command import main; from onlinejudge_command.subcommand import test
logging.basicConfig(level=logging.INFO, stream=sys.stdout)
sys.exit(not test.run(main.get_parser().parse_args(['test', '-c', './main'])))";
    for (source, verdict) in [(right.clone(), "20 cases"), (right.replace("<= 1", "== 1"), "19 AC / 20 cases")] {
        build(&source, Language::Cpp, folder.path());
        let ran = Command::new("python3").args(["-c", script]).current_dir(&folder).output().unwrap();
        let log = String::from_utf8_lossy(&ran.stdout) + String::from_utf8_lossy(&ran.stderr);
        assert!(ran.status.success() == (source == right) && log.contains(verdict), "{log}");
    }
}
