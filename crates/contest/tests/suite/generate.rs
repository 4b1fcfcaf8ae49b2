use std::collections::HashSet;
use std::ops::RangeInclusive;

use lastmove_contest::{Layout, Order, Package, Suite};
use lastmove_game::{Budget, Outcome, Position, Value};

use crate::{bounds, engine, game};

const ORDER: Order = Order { tests: 20, cases: 10, seed: 1 };

/// The tests, and each one's questions, which are checked to be distinct, within the ranges and rightly answered.
fn generate(name: &str, ranges: &[(&str, RangeInclusive<i64>)], order: Order) -> (Suite, Vec<Vec<Position>>) {
    let game = game(name);
    let (layout, bounds, mut engine) = (Layout::of(&game).unwrap(), bounds(&game, ranges), engine(&game));
    let suite = Suite::generate(&mut engine, &layout, &bounds, order).unwrap();
    let (mut seen, mut all) = (HashSet::new(), Vec::new());
    for test in &suite.tests {
        let questions = layout.read(test.input.as_bytes(), &Budget::unlimited()).unwrap();
        assert!(
            questions
                .iter()
                .all(|question| bounds.contains(game.question(), question) && seen.insert(question.to_string()))
        );
        let answers: Vec<_> = questions.iter().map(|question| game.player(engine.outcome(question).unwrap())).collect();
        assert_eq!(test.answer.lines().collect::<Vec<_>>(), answers);
        all.push(questions);
    }
    (suite, all)
}

#[test]
fn both_outcomes_are_common_even_where_one_is_rare() {
    for name in ["divisor", "leaves", "nim", "wythoff", "bachet", "chomp"] {
        let (suite, _) = generate(name, &[], ORDER);
        let [wins, losses, _] = suite.outcomes;
        assert!(wins + losses == 194 && wins.min(losses) >= 40, "{name}: {wins} and {losses}");
    }
}

#[test]
fn the_rare_outcome_reaches_the_limits() {
    let (game, (_, tests)) = (game("wythoff"), generate("wythoff", &[("a", 1..=1 << 40), ("b", 1..=1 << 40)], ORDER));
    let mut engine = engine(&game);
    let losses = tests.iter().flatten().filter(|question| engine.outcome(question) == Ok(Outcome::Loss));
    assert!(losses.filter(|question| question[0] > Value::Int(1 << 34)).count() >= 20);
}

#[test]
fn trees_come_in_every_shape_with_shuffled_labels() {
    let (suite, tests) = generate("leaves", &[("tree", 1..=300)], ORDER);
    let of_theme = |theme| suite.tests.iter().zip(&tests).find(|(test, _)| test.theme == theme).unwrap();
    for (theme, is_shaped) in
        [("path", (|leaves, _| leaves == 2) as fn(usize, usize) -> bool), ("star", |leaves, n| leaves == n - 1)]
    {
        let (test, questions) = of_theme(theme);
        for question in questions {
            let Value::Tree(tree) = &question[0] else { panic!("{question}") };
            let degree = |node| tree.edges().filter(|&(u, v)| u == node || v == node).count();
            assert!(
                is_shaped((1..=tree.size() as i64).filter(|&node| degree(node) == 1).count(), tree.size()),
                "{tree}"
            );
        }
        let descends =
            |line: &str| line.split_once(' ').is_some_and(|(u, v)| u.parse::<u32>().unwrap() > v.parse().unwrap());
        assert!(test.input.lines().filter(|line| descends(line)).count() > test.input.lines().count() / 3);
    }
    assert!(["caterpillar", "random"].into_iter().all(|theme| of_theme(theme).1.len() == 10));
}

#[test]
fn the_seed_decides_the_tests() {
    let tests = |seed| generate("nim", &[], Order { seed, ..ORDER }).0.tests;
    assert_eq!(tests(7), tests(7));
    assert_ne!(tests(7), tests(8));
}

#[test]
fn a_small_range_is_used_up_without_repeats() {
    let (_, tests) = generate("divisor", &[("n", 1..=25)], ORDER);
    assert_eq!(tests.iter().flatten().count(), 25);
}

#[test]
fn tied_lengths_and_a_strict_valid_are_met() {
    let rules = "
INPUT = '{n}\\n{a:n}\\n{s:n}'
TEST_COUNT = False
def valid(n, a: tuple[int, ...], s: str):
    return n >= 1 and all(x <= y for x, y in zip(a, a[1:])) and set(s) <= set('LR')
def moves(n, a: tuple[int, ...], s: str):
    if n:
        yield n - 1, a, s
";
    let (suite, _) = generate(rules, &[], ORDER);
    assert!(suite.tests.len() == 20 && suite.outcomes[..2].iter().all(|&count| count >= 5), "{:?}", suite.outcomes);
}

/// The rules for names and text are those of the format's `legacy-icpc` specification.
#[test]
fn the_kattis_layout_follows_the_package_format() {
    let (suite, _) = generate("divisor", &[], Order { tests: 120, cases: 2, seed: 1 });
    let files = suite.files(Package::Kattis);
    assert!(files[0].0.ends_with("data/sample/001-sample.in") && files[239].0.ends_with("data/secret/120-large.ans"));
    assert!(files.iter().step_by(2).map(|(path, _)| path).is_sorted());
    for [(input, question), (answer, text)] in files.as_chunks().0 {
        assert_eq!((input.extension().unwrap(), &input.with_extension("ans")), ("in".as_ref(), answer));
        assert!(
            input
                .file_name()
                .unwrap()
                .to_str()
                .unwrap()
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
        );
        assert!([question, text].iter().all(|text| text.ends_with('\n') && !text.contains(['\r', '\u{feff}'])));
    }
}

#[test]
fn outcomes_are_level_where_no_question_is_small() {
    let (suite, _) = generate("leaves", &[("tree", 2100..=2200)], Order { tests: 4, cases: 5, seed: 1 });
    assert!(suite.outcomes[Outcome::Loss as usize] >= 3, "{:?}", suite.outcomes);
}

#[test]
fn a_grid_is_never_written_with_empty_rows() {
    let rules = "INPUT = '{len(g)} {len(g[0])} {g}'\ndef moves(g: tuple[tuple[int, ...], ...]):\n    return []";
    assert_eq!(generate(rules, &[], Order { tests: 4, ..ORDER }).0.tests.len(), 4);
}
