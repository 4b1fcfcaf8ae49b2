use std::collections::HashSet;
use std::ops::RangeInclusive;

use itertools::Itertools;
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
        let printed = |(question, case)| layout.output(case, &engine.printed(question).unwrap().join("\n")) + "\n";
        assert_eq!(test.answer, questions.iter().zip(1..).map(printed).collect::<String>());
        all.push(questions);
    }
    (suite, all)
}

#[test]
fn both_outcomes_are_common_even_where_one_is_rare() {
    for name in ["divisor", "leaves", "nim", "wythoff", "bachet", "chomp"] {
        let (suite, _) = generate(name, &[], ORDER);
        let [wins, losses] =
            [Outcome::Win, Outcome::Loss].map(|outcome| suite.answers.count(game(name).player(outcome)));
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
    assert!(
        suite.tests.len() == 20 && ["First", "Second"].iter().all(|name| suite.answers.count(name) >= 5),
        "{}",
        suite.answers
    );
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
    assert!(suite.answers.count("Ashish") >= 3, "{}", suite.answers);
}

#[test]
fn a_grid_is_never_written_with_empty_rows() {
    let rules = "INPUT = '{len(g)} {len(g[0])} {g}'\ndef moves(g: tuple[tuple[int, ...], ...]):\n    return []";
    assert_eq!(generate(rules, &[], Order { tests: 4, ..ORDER }).0.tests.len(), 4);
}

/// A game that is over at once, so that questions of any size have an answer.
fn idle(head: &str, fields: &str) -> String {
    format!("from lastmove import *\n{head}\ndef start({fields}):\n    return 0\ndef moves(z):\n    return []")
}

const FEW: Order = Order { tests: 8, cases: 1, seed: 1 };

#[test]
fn what_valid_spells_out_is_generated_at_full_size() {
    let cases = [
        ("a: tuple[int, ...]", "sorted(a) == list(range(1, len(a) + 1))"),
        ("a: tuple[int, ...]", "len(set(a)) == len(a) and min(a) >= 1"),
        ("a: tuple[int, ...]", "all(x < y for x, y in zip(a, a[1:]))"),
        ("a: tuple[int, ...]", "all(1 <= parent < node for node, parent in enumerate(a, 2))"),
        ("a: tuple[tuple[int, int], ...], n", "all(1 <= left < right <= n for left, right in a)"),
        ("a: tuple[int, ...], b: tuple[int, ...]", "len(a) == len(b) and all(x * x == x for x in b)"),
    ];
    for (fields, valid) in cases {
        let rules = idle(&format!("def valid({fields}):\n    return {valid}"), fields);
        let (_, tests) = generate(&rules, &[("len(a)", 1..=600), ("a", 1..=1000)], FEW);
        let long = tests.iter().flatten().filter(|question| question[0].items().len() > 500).count();
        assert!(long >= 3, "{valid}: {long}");
    }
}

#[test]
fn graphs_come_in_every_shape_at_full_size() {
    let rules = idle("", "n, edges: Digraph[tuple[int, int, int]], tokens: tuple[Vertex, ...]");
    let ranges = [("n", 1..=200), ("len(edges)", 0..=500), ("edges[i][2]", -5..=5)];
    let (suite, tests) = generate(&rules, &ranges, Order { tests: 12, ..FEW });
    let large =
        suite.tests.iter().zip(&tests).skip(5).take(6).map(|(test, cases)| (test.theme, &cases[0])).collect_vec();
    assert_eq!(large.iter().map(|(theme, _)| theme).join(" "), "path star random dense connected acyclic");
    for (theme, question) in large {
        let (nodes, edges) = (question[0].measure() as usize, question[1].items());
        let ends: Vec<_> = edges.iter().flat_map(|edge| &edge.items()[..2]).collect();
        let (touched, most) = (ends.iter().unique().count(), ends.iter().counts().into_values().max().unwrap());
        let is_shaped = match theme {
            "path" => touched == nodes && most == 2,
            "star" => most == nodes - 1,
            "dense" => edges.len() == 500 && touched < 30,
            "connected" => touched == nodes,
            _ => true,
        };
        assert!(is_shaped && edges.len() > 100, "{theme}: {nodes} nodes and {} edges", edges.len());
    }
}

#[test]
fn the_cases_of_a_test_keep_to_their_number_and_their_total() {
    let rules = idle("", "p: Permutation");
    let (_, tests) = generate(
        &rules,
        &[("len(p)", 1..=500), ("sum(len(p))", 1..=600), ("cases", 2..=40)],
        Order { tests: 10, ..ORDER },
    );
    let lengths: Vec<Vec<_>> = tests.iter().map(|cases| cases.iter().map(|case| case[0].measure()).collect()).collect();
    assert!(
        lengths.iter().all(|lens| (2..=40).contains(&lens.len()) && lens.iter().sum::<i64>() <= 600),
        "{lengths:?}"
    );
    assert!(
        lengths.iter().any(|lens| lens.len() == 40) && lengths.iter().flatten().any(|&len| len >= 290),
        "{lengths:?}"
    );
}

#[test]
fn a_shared_header_a_computed_length_and_an_answer_of_several_lines() {
    let rules = "
from lastmove import solve
HEADER = '{cases} {k}'
INPUT = '{n}\\n{a:2 * n}'
OUTPUT = 'Case #{case}: {answer}'
def start(k, n, a: tuple[int, ...]):
    global most
    most = k
def moves(heap):
    return range(max(heap - most, 0), heap)
def answer(k, n, a):
    for heap in a:
        yield int(solve(heap).wins)
";
    let (_, tests) = generate(rules, &[("k", 1..=5), ("n", 1..=150)], Order { tests: 6, cases: 4, seed: 1 });
    assert!(tests.iter().all(|cases| cases.len() == 4));
    assert!(tests.iter().flatten().any(|question| question[1] == Value::Int(150)));
}
